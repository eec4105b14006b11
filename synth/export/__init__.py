"""A learned program as code that stands alone."""

from collections.abc import Sequence

from synth.errors import InputError
from synth.export.comments import Output
from synth.learning.learned import Learned


def export(model: Sequence[Learned], to: str, dialect: str, table: str, column: str | None) -> str:
    """The dialect, the table that is read and the name of the output's column are for SQL."""
    for learned in model:
        for node in learned.hypothesis.program.walk():
            if learned.dsl.is_users(node.production):
                name = node.production.operator
                raise InputError(f"cannot export {name}: it is your own operator")
    outputs = [Output(each.hypothesis, each.target, str(each.certificate)) for each in model]
    if to == "python":
        from synth.export.python import python_module

        return python_module(outputs)
    if to == "sql":
        from synth.export.sql import sql_query

        return sql_query(outputs, dialect, table, column)
    raise InputError(f"cannot export to {to!r}: choose python or sql")
