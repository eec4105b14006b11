"""`synth export`."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from synth.api import load
from synth.atomic import atomic_write, check_outputs
from synth.cli import options as o


class Language(StrEnum):
    PYTHON = "python"
    SQL = "sql"


class Dialect(StrEnum):
    DUCKDB = "duckdb"
    POSTGRES = "postgres"


def export(
    model: o.ModelFile,
    to: Annotated[
        Language, Option(help="Python defines predict(row); SQL is one SELECT.")
    ] = Language.PYTHON,
    dialect: Annotated[Dialect, Option(help="Of SQL.")] = Dialect.DUCKDB,
    table: Annotated[str, Option(metavar="NAME", help="The table that SQL reads.")] = "input",
    column: Annotated[
        str | None, Option(metavar="NAME", help="SQL's output column, if not the model's target.")
    ] = None,
    output: Annotated[str, Option("--output", "-o", metavar="OUT", help="A file.")] = "-",
    operators: o.Operators = None,
) -> None:
    """Print the program as code that stands alone."""
    check_outputs("-", {"-o": output}, {}, {"the model": model, "the operators": operators})
    code = load(model, operators).export(to, dialect=dialect, table=table, column=column)
    with atomic_write(output) as file:
        file.write(code.encode())
