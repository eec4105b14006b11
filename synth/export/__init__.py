"""A learned program as code that stands alone."""

from synth.errors import InputError
from synth.learning.learned import Learned


def export(learned: Learned, to: str, dialect: str, table: str, column: str | None) -> str:
    """The dialect, the table that is read and the name of the output's column are for SQL."""
    for node in learned.hypothesis.program.walk():
        if learned.dsl.is_users(node.production):
            raise InputError(f"cannot export {node.production.operator}: it is your own operator")
    hypothesis, target, certificate = learned.hypothesis, learned.target, str(learned.certificate)
    if to == "python":
        from synth.export.python import python_module

        return python_module(hypothesis, target, certificate)
    if to == "sql":
        from synth.export.sql import sql_query

        name = target if column is None else column
        return sql_query(hypothesis, target, certificate, dialect, table, name)
    raise InputError(f"cannot export to {to!r}: choose python or sql")
