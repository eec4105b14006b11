"""The operators on lists that texts and frames use."""

from synth.export.sql.conversions import MismatchError, common_kind, converted, kind_of
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import (
    Constant,
    Fixed,
    Int,
    Kind,
    Lambda,
    Operand,
    Texts,
    Value,
)

ITEM_KINDS = {Kind.TEXTS: Kind.TEXT, Kind.BYTES: Kind.INT, Kind.INTS: Kind.INT}


def position_of_nth(sql: Sql, items: str, nth: str) -> str:
    """From Python's index to SQL's; NULL where there is no such item."""
    size = sql.size(items)
    if nth.isdigit():
        return sql.let(when(f"{size} > {nth}", str(int(nth) + 1)), "position")
    if nth.startswith("(-"):
        return sql.let(when(f"{size} + {nth} >= 0", f"{size} + {nth} + 1"), "position")
    position = when(f"{nth} < 0", f"{size} + {nth}", nth)
    return sql.let(when(f"{nth} >= -{size} AND {nth} < {size}", f"{position} + 1"), "position")


def nth_item(sql: Sql, items: str, nth: str) -> str:
    items = sql.let(items)
    if nth.startswith("(-"):
        return sql.from_end(items, int(nth.strip("()")))
    return f"{items}[{int(nth) + 1 if nth.isdigit() else position_of_nth(sql, items, nth)}]"


def backwards(sql: Sql, items: str) -> str:
    items = sql.let(items)
    return sql.each(items, lambda _, i: f"{items}[{sql.size(items)} + 1 - {i}]")


def _list(sql: Sql, operand: Operand) -> tuple[Kind, str]:
    kind = kind_of(operand)
    if kind not in ITEM_KINDS:
        raise MismatchError(kind.value)
    return kind, converted(sql, operand, kind)


@form()
def length(sql: Sql, items: Operand) -> Int:
    if kind_of(items) is Kind.TEXT:
        return f"length({converted(sql, items, Kind.TEXT)})"
    return sql.size(_list(sql, items)[1])


@form()
def index(sql: Sql, items: Operand, place: Int) -> Value:
    kind, listed = _list(sql, items)
    return Value(ITEM_KINDS[kind], nth_item(sql, listed, place))


@form()
def concat_lists(sql: Sql, left: Operand, right: Operand) -> Value:
    kind = common_kind(left, right)
    if kind not in ITEM_KINDS:
        raise MismatchError(kind.value)
    a, b = converted(sql, left, kind), converted(sql, right, kind)
    return Value(kind, when(f"{a} IS NOT NULL AND {b} IS NOT NULL", f"{a} || {b}"))


@form()
def drop(sql: Sql, items: Operand, count: Fixed[int]) -> Operand:
    return _sliced(sql, items, count, 0)


@form()
def drop_last(sql: Sql, items: Operand, count: Fixed[int]) -> Operand:
    return _sliced(sql, items, 0, count)


def _sliced(sql: Sql, items: Operand, head: int, tail: int) -> Operand:
    kind, listed = _list(sql, items)
    start, end = (converted(sql, Constant(max(n, 0)), Kind.INT) for n in (head, tail))
    return Value(kind, f"{listed}[{start} + 1:greatest({sql.size(listed)} - {end}, 0)]")


@form()
def reverse_list(sql: Sql, items: Operand) -> Value:
    kind, listed = _list(sql, items)
    return Value(kind, backwards(sql, listed))


@form()
def sort(sql: Sql, items: Operand) -> Value:
    kind, listed = _list(sql, items)
    return Value(kind, sql.sorted(listed, kind))


@form()
def unique(sql: Sql, items: Operand) -> Value:
    kind, listed = _list(sql, items)
    firsts = sql.each(listed, lambda item, i: when(f"array_position({listed}, {item}) = {i}", item))
    return Value(kind, sql.present(firsts))


@form()
def map_(sql: Sql, items: Texts, function: Lambda) -> Texts:
    return _all_or_none(sql, _for_each(sql, items, function, Kind.TEXT))


@form()
def filter_(sql: Sql, items: Texts, test: Lambda) -> Texts:
    passes = sql.let(_all_or_none(sql, _for_each(sql, items, test, Kind.BOOL)), "passes")
    return sql.present(sql.each(passes, lambda passed, i: when(passed, f"{items}[{i}]")))


def _for_each(sql: Sql, items: str, function: Lambda, kind: Kind) -> str:
    def body(item: str, position: str) -> str:
        value = function(Value(Kind.TEXT, item), Value(Kind.INT, f"{position} - 1"))
        return converted(sql, value, kind)

    topic = sql.topic
    results = sql.each(items, body)
    sql.topic = topic
    return results


def _all_or_none(sql: Sql, results: str) -> str:
    """A failure on one item is a failure of the whole."""
    return when(f"{sql.size(sql.present(results))} = {sql.size(results)}", results)
