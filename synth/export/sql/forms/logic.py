"""Conditionals, comparisons and the tests of rules."""

from decimal import Decimal
from typing import Any

from synth.export.sql.conversions import (
    NUMERIC,
    MismatchError,
    common_kind,
    converted,
)
from synth.export.sql.dialects.base import Sql, cases, holds, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import (
    Bool,
    Constant,
    Fixed,
    Int,
    Kind,
    Listed,
    Number,
    Operand,
    Text,
    Value,
)
from synth.language.types import MISSING


@form()
def if_else(sql: Sql, test: Bool, then: Operand, otherwise: Operand) -> Operand:
    if then == otherwise == Constant(None):
        return then
    kind = common_kind(then, otherwise)
    return Value(kind, when(test, converted(sql, then, kind), converted(sql, otherwise, kind)))


@form()
def or_else(sql: Sql, first: Operand, second: Operand) -> Value:
    kind = common_kind(first, second)
    return Value(kind, f"coalesce({converted(sql, first, kind)}, {converted(sql, second, kind)})")


@form()
def lookup(sql: Sql, key: Text, table: Fixed[tuple[tuple[str, str], ...]]) -> Text:
    if not all(isinstance(text, str) for entry in table for text in entry):
        raise MismatchError("a table that is not of texts")
    return cases((f"{key} = {sql.literal(listed)}", sql.literal(value)) for listed, value in table)


@form()
def is_true(sql: Sql, flag: Bool) -> Bool:
    return holds(flag)


@form()
def not_(sql: Sql, test: Bool) -> Bool:
    return f"{test} IS NOT TRUE"


@form()
def and_(sql: Sql, left: Bool, right: Bool) -> Bool:
    return holds(f"{left} AND {right}")


@form()
def or_(sql: Sql, left: Bool, right: Bool) -> Bool:
    return holds(f"{left} OR {right}")


def compared(sql: Sql, left: Operand, sign: str, right: Operand) -> str:
    """False where either is missing."""
    if Constant(None) in (left, right):
        return "false"
    kind = common_kind(left, right)
    if kind not in (*NUMERIC, Kind.WORD) and (sign != "=" or kind not in (Kind.TEXT, Kind.BOOL)):
        raise MismatchError(kind.value)
    return holds(f"{converted(sql, left, kind)} {sign} {converted(sql, right, kind)}")


def _declare_comparison(name: str, sign: str) -> None:
    @form(name)
    def comparison(sql: Sql, left: Operand, right: Operand) -> Bool:
        return compared(sql, left, sign, right)


SIGNS = {"equal": "=", "less": "<", "at_most": "<=", "greater": ">", "at_least": ">="}
for _name, _sign in SIGNS.items():
    _declare_comparison(_name, _sign)


@form()
def unequal(sql: Sql, left: Operand, right: Operand) -> Bool:
    return f"NOT {compared(sql, left, '=', right)}"


@form()
def within(sql: Sql, low: Number, number: Number, high: Number) -> Bool:
    return holds(f"{number} BETWEEN {low} AND {high}")


@form()
def reaches(sql: Sql, number: Number, point: Fixed[tuple[int, int]]) -> Bool:
    numerator, denominator = (sql.decimals.literal(Decimal(part)) for part in point)
    return holds(f"{sql.decimals.product(number, denominator)} >= {numerator}")


@form()
def is_blank(sql: Sql, text: Text) -> Bool:
    return sql.search(text, r"^\s*$")


@form()
def is_missing(sql: Sql, cell: Text) -> Bool:
    return f"{sql.strip(cell)} IN ({', '.join(map(sql.literal, sorted(MISSING)))})"


@form()
def is_present(sql: Sql, cell: Text) -> Bool:
    return f"NOT ({is_missing(sql, cell)})"


@form()
def member_of(sql: Sql, value: Operand, members: Fixed[tuple[Any, ...]]) -> Bool:
    if not members:
        return "false"
    constants = list(map(Constant, members))
    kind = common_kind(value, *constants)
    listed = ", ".join(converted(sql, constant, kind) for constant in constants)
    return holds(f"{converted(sql, value, kind)} IN ({listed})")


@form()
def not_member_of(sql: Sql, value: Operand, members: Fixed[tuple[Any, ...]]) -> Bool:
    return f"NOT {member_of(sql, value, members)}"


@form()
def award(sql: Sql, points: Int, test: Bool) -> Int:
    return when(test, points, "0")


@form()
def award_and(sql: Sql, points: Int, test: Bool, others: Int) -> Int:
    return f"{award(sql, points, test)} + {others}"


# Lists that are written out in the program


@form()
def singleton(sql: Sql, item: Operand) -> Listed:
    return Listed((item,))


@form()
def prepend(sql: Sql, item: Operand, items: Listed) -> Listed:
    return Listed((item, *items.items))


@form()
def all_equal(sql: Sql, cells: Listed, text: Text) -> Bool:
    same = [f"coalesce({converted(sql, cell, Kind.TEXT)} = {text}, true)" for cell in cells.items]
    return when(f"{text} IS NOT NULL", " AND ".join(same) or "true")


@form()
def count_true(sql: Sql, tests: Listed) -> Int:
    return (
        " + ".join(when(converted(sql, test, Kind.BOOL), "1", "0") for test in tests.items) or "0"
    )


@form()
def all_hold(sql: Sql, tests: Listed) -> Bool:
    each = (f"{converted(sql, test, Kind.BOOL)} IS NOT FALSE" for test in tests.items)
    return " AND ".join(each) or "true"


def _declare_constant_list(name: str) -> None:
    """These are computed while exporting, so the form is reached only where that cannot be."""

    @form(name)
    def constant_list(sql: Sql) -> Operand:
        raise MismatchError("an argument that differs from row to row")


for _name in ("table_entry", "last_entry", "more_weights", "last_weight"):
    _declare_constant_list(_name)
