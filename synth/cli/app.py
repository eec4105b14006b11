"""The commands, put together for typer."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

import synth


def build_app(commands: Iterable[str]) -> typer.Typer:
    """Each command is the function of its name, in the module of its name."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_synth)
    for name in commands:
        module = import_module(f"synth.cli.{name}")
        app.command(name)(getattr(module, name, None) or getattr(module, f"{name}_"))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"synth {synth.__version__}")
        raise typer.Exit


def _synth(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Learn a program from examples, with an error bound that is true."""
