"""`synth grammars`."""

from typing import Annotated

from typer import Argument

from synth.api.choices import built_in_grammars, built_in_path


def grammars(name: Annotated[str | None, Argument(help="Print this one.")] = None) -> None:
    """List the built-in grammars, or print one."""
    if name is not None:
        print(built_in_path(name).read_text(encoding="utf-8"), end="")
        return
    for listed, path in built_in_grammars().items():
        first_line = path.read_text(encoding="utf-8").partition("\n")[0]
        print(f"{listed:16}{first_line.removeprefix('// ')}")
