"""A program as one SQL query that needs no extension and no function of its own.

`compiler` walks the program, `forms/` says what each operator is in SQL, and `dialects/` gives the
forms what DuckDB and PostgreSQL spell differently.
"""

from synth.errors import InputError
from synth.export.comments import header_comment
from synth.export.sql.compiler import output_cell
from synth.export.sql.dialects.duckdb import DuckDb
from synth.export.sql.dialects.postgres import Postgres
from synth.export.sql.operands import InexactError
from synth.learning.hypothesis import Hypothesis

DIALECTS: dict[str, type[DuckDb | Postgres]] = {"duckdb": DuckDb, "postgres": Postgres}


def sql_query(
    hypothesis: Hypothesis, target: str, certificate: str, dialect: str, table: str, column: str
) -> str:
    """A SELECT of the table's columns, and then of the output as this column."""
    if dialect not in DIALECTS:
        raise InputError(f"unknown SQL dialect {dialect!r}: choose {' or '.join(DIALECTS)}")
    sql = DIALECTS[dialect]()
    try:
        query = sql.query(output_cell(sql, hypothesis), table, column)
    except InexactError as error:
        raise InputError(
            f"cannot export {error} to {dialect}: its SQL would not always agree with synth. "
            "The Python export has every operator"
        ) from None
    return f"{header_comment('--', target, hypothesis.text, certificate)}\n{query}\n"
