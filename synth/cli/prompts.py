"""Asking a person for a row's output. Questions go to standard error; answers come by line."""

import sys
from collections.abc import Mapping
from contextlib import suppress

from synth.errors import InputError
from synth.wording import cell_text, name_text

LONGEST_ASKED = 2000  # characters of a cell: a person must see it to answer
NO_TEXT = '""'
HOW_TO_ANSWER = (
    f"Enter accepts the output shown; or type the right one ({NO_TEXT} for none). Ctrl-D stops."
)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def refuse_standard_input(file: str) -> None:
    if file == "-":
        raise InputError("the answers come from standard input, so the table must be a file")


def cells_text(cells: Mapping[str, str]) -> str:
    return ", ".join(
        f"{name_text(n)} = {cell_text(cell, LONGEST_ASKED)}" for n, cell in cells.items()
    )


def ask_output(target: str, shown: str | None, empty: str | None = None) -> str:
    """Raises EOFError when the person stops. Where nothing is shown, Enter accepts nothing."""
    offer = "(the program fails here)" if shown is None else f"[{cell_text(shown, LONGEST_ASKED)}]"
    while True:
        try:
            answer = _read_line(f"  {name_text(target)} {offer}: ")
        except (EOFError, KeyboardInterrupt):
            say("")
            raise
        if answer:
            return "" if answer in (NO_TEXT, empty) else answer
        if shown is not None:
            return shown


def _read_line(prompt: str) -> str:
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` the arrow keys)
        return input(prompt)
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.rstrip("\r\n")
