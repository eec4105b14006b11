"""A program as one SQL query that needs no extension and no function of its own.

`compiler` walks the program, `forms/` says what each operator is in SQL, and `dialects/` gives the
forms what DuckDB and PostgreSQL spell differently.
"""

from collections.abc import Sequence

from synth.errors import InputError
from synth.export.comments import Output, outputs_comment
from synth.export.sql.compiler import output_cell
from synth.export.sql.dialects.duckdb import DuckDb
from synth.export.sql.dialects.postgres import Postgres
from synth.export.sql.operands import InexactError

DIALECTS: dict[str, type[DuckDb | Postgres]] = {"duckdb": DuckDb, "postgres": Postgres}


def sql_query(
    outputs: Sequence[Output], dialect: str, table: str, column: str | None = None
) -> str:
    """A SELECT of the table's columns, and then of the outputs. One alone may be this `column`."""
    if column is not None and len(outputs) > 1:
        raise InputError("--column names one output, and the model has several")
    if dialect not in DIALECTS:
        raise InputError(f"unknown SQL dialect {dialect!r}: choose {' or '.join(DIALECTS)}")
    sql = DIALECTS[dialect]()
    try:
        cells = {
            target if column is None else column: sql.output(output_cell(sql, hypothesis))
            for hypothesis, target, _ in outputs
        }
        query = sql.select(cells, table)
    except InexactError as error:
        raise InputError(
            f"cannot export {error} to {dialect}: its SQL would not always agree with synth. "
            "The Python export has every operator"
        ) from None
    return f"{outputs_comment('--', outputs)}\n{query};\n"
