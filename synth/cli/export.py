"""`synth export`."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Option

from synth.api import load
from synth.atomic import atomic_write, check_outputs
from synth.cli import options as o
from synth.errors import InputError
from synth.wording import escaped


class Language(StrEnum):
    PYTHON = "python"
    SQL = "sql"
    EXCEL = "excel"


class Dialect(StrEnum):
    DUCKDB = "duckdb"
    POSTGRES = "postgres"


def export(
    model: o.ModelFile,
    to: Annotated[
        Language, Option(help="Python defines predict(row); SQL is one SELECT; Excel, a formula.")
    ] = Language.PYTHON,
    dialect: Annotated[Dialect, Option(help="Of SQL.")] = Dialect.DUCKDB,
    table: Annotated[str, Option(metavar="NAME", help="The table that SQL reads.")] = "input",
    column: Annotated[
        str | None, Option(metavar="NAME", help="SQL's output column, if not the model's target.")
    ] = None,
    general: Annotated[
        bool, Option("--general", help="SQL that reads every layout of dates and numbers.")
    ] = False,
    cell: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=C2", help="Where the formula finds a column; may repeat."),
    ] = None,
    like: Annotated[
        str | None, Option(metavar="FILE", help="Suit this table, not the one learned from.")
    ] = None,
    lookup: o.Lookups = None,
    output: Annotated[str, Option("--output", "-o", metavar="OUT", help="A file.")] = "-",
    operators: o.Operators = None,
) -> None:
    """Print the program as code that stands alone."""
    read = {"the model": model, "the operators": operators, "the table of --like": like}
    check_outputs("-", {"-o": output}, {}, read | o.lookup_files(lookup, "-"))
    cells = dict(map(_column_and_cell, cell or ()))
    loaded = load(model, operators, lookup=lookup)
    code = loaded.export(
        to, dialect=dialect, table=table, column=column, cells=cells, like=like, general=general
    )
    with atomic_write(output) as file:
        file.write(code.encode())
    if to is Language.EXCEL:
        from synth.api.formulas import needed_version

        targets = escaped(", ".join(loaded.targets))
        print(f"synth: for {targets} in row 2; it needs {needed_version(code)}", file=sys.stderr)


def _column_and_cell(moved: str) -> tuple[str, str]:
    column, _, cell = moved.rpartition("=")
    if not column.strip():
        raise InputError(f"--cell takes COLUMN=C2, not {moved!r}")
    return column, cell
