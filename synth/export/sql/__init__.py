"""A program as one SQL query that needs no extension and no function of its own.

`compiler` walks the program, `forms/` says what each operator is in SQL, and `dialects/` gives the
forms what DuckDB and PostgreSQL spell differently. `tailored` reads just the dates and amounts
that one table has.
"""

from collections.abc import Sequence
from contextlib import suppress

from synth.errors import InputError
from synth.export.comments import Output, outputs_comment
from synth.export.sql.compiler import output_cell
from synth.export.sql.dialects.base import Sql
from synth.export.sql.dialects.duckdb import DuckDb
from synth.export.sql.dialects.postgres import Postgres
from synth.export.sql.operands import InexactError
from synth.learning.specimens import Specimens

DIALECTS: dict[str, type[DuckDb | Postgres]] = {"duckdb": DuckDb, "postgres": Postgres}
# Their texts may hold characters that no cell does.
WITH_NEW_CHARACTERS = {
    "look_up",
    "look_up_both",
    "url_decode",
    "json_value",
    "value_of",
    "to_character",
}
TAILORING = "-- NULL for layouts and scripts that the examples' table lacked: see --general.\n"


def sql_query(
    outputs: Sequence[Output],
    dialect: str,
    table: str,
    column: str | None = None,
    specimens: Sequence[Specimens | None] | None = None,
) -> str:
    """A SELECT of the table's columns, and then of the outputs. One alone may be this `column`.

    With `specimens` for each output, the query is tailored to them as far as that is exact.
    """
    if column is not None and len(outputs) > 1:
        raise InputError("--column names one output, and the model has several")
    if dialect not in DIALECTS:
        raise InputError(f"unknown SQL dialect {dialect!r}: choose {' or '.join(DIALECTS)}")
    for is_short in (True, False) if specimens and all(specimens) else ():
        with suppress(InexactError):
            return _query(DIALECTS[dialect](is_short=is_short), outputs, table, column, specimens)
    try:
        return _query(DIALECTS[dialect](), outputs, table, column, None)
    except InexactError as error:
        raise InputError(
            f"cannot export {error} to {dialect}: its SQL would not always agree with synth. "
            "The Python export has every operator"
        ) from None


def _query(
    sql: Sql,
    outputs: Sequence[Output],
    table: str,
    column: str | None,
    specimens: Sequence[Specimens | None] | None,
) -> str:
    cells = {}
    for place, (hypothesis, target, _) in enumerate(outputs):
        operators = hypothesis.semantics.operators
        used = {operators[node.production].name for node in hypothesis.program.walk()}
        sql.specimens = specimens[place] if specimens else None
        sql.knows_characters = used.isdisjoint(WITH_NEW_CHARACTERS)
        cells[target if column is None else column] = sql.output(output_cell(sql, hypothesis))
    query = sql.select(cells, table)
    return f"{outputs_comment('--', outputs)}\n{TAILORING * sql.is_tailored}{query};\n"
