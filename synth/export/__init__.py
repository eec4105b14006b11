"""A learned program as code that stands alone.

`walk` goes over a program for both `sql/` and `excel/`, which name its values by `steps`, and read
dates and amounts by the `layouts/` of the table. `python` copies the operators' own source.
"""

from collections.abc import Mapping, Sequence

from synth.errors import InputError
from synth.export.comments import Output
from synth.learning.learned import Learned


def export(
    model: Sequence[Learned],
    to: str,
    dialect: str,
    table: str,
    column: str | None,
    cells: Mapping[str, str],
    *,
    general: bool,
) -> str:
    """The dialect, the table that is read and the name of the output's column are for SQL."""
    for learned in model:
        check_built_in(learned)
    if cells and to != "excel":
        raise InputError("--cell is for --to excel")
    if general and to == "excel":
        raise InputError("--general is for SQL: a formula reads the layouts of one table (--like)")
    outputs = [Output(each.hypothesis, each.target, str(each.certificate)) for each in model]
    if to == "python":
        from synth.export.python import python_module

        return python_module(outputs)
    if to == "sql":
        from synth.export.sql import sql_query

        specimens = None if general else [learned.specimens for learned in model]
        return sql_query(outputs, dialect, table, column, specimens)
    if to == "excel":
        from synth.export.excel import excel_formulas

        return excel_formulas(model, cells)
    raise InputError(f"cannot export to {to!r}: choose python, sql or excel")


def check_built_in(learned: Learned) -> None:
    for node in learned.hypothesis.program.walk():
        if learned.dsl.is_users(node.production):
            raise InputError(f"cannot export {node.production.operator}: it is your own operator")
