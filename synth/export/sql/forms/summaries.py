"""Summaries of several numbers. A list of them is held as their texts."""

from synth.export.sql.conversions import converted
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.amounts import looked_up, settled
from synth.export.sql.forms.arithmetic import divide
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import Constant, Kind, Number, Operand, Texts, Value
from synth.operators.numerals.summaries import LETTER_POWERS, LISTED_NUMBER


def _written(sql: Sql, *numbers: str) -> str:
    return sql.present(sql.array(list(map(sql.decimals.text, numbers)), Kind.TEXTS))


def _texts(sql: Sql, numbers: Operand) -> str:
    if isinstance(numbers, Constant) and numbers.value is not None:
        numbers = Constant(tuple(map(str, numbers.value)))
    return converted(sql, numbers, Kind.TEXTS)


def _numbers(sql: Sql, numbers: Operand) -> str:
    return sql.each(_texts(sql, numbers), lambda text, _: sql.decimals.from_text(text))


def _sorted(sql: Sql, numbers: Operand) -> tuple[str, str]:
    """And how many they are."""
    ordered = sql.let(sql.sorted(_numbers(sql, numbers), Kind.NUMBER), "sorted")
    return ordered, sql.let(sql.size(ordered), "count")


@form()
def two_amounts(sql: Sql, first: Number, second: Number) -> Texts:
    return _written(sql, first, second)


@form()
def more_amounts(sql: Sql, first: Number, rest: Operand) -> Texts:
    others = _texts(sql, rest)
    return when(f"{others} IS NOT NULL", f"{_written(sql, first)} || {others}")


@form()
def amounts_in(sql: Sql, parts: Texts) -> Texts:
    def written(part: str, _position: str) -> str:
        plain = sql.strip(f"replace({part}, ',', '')")
        sign, digits, letter = sql.groups(plain, LISTED_NUMBER, 3)
        power = looked_up(sql, letter, {k: f"'{e}'" for k, e in LETTER_POWERS.items()}, "''")
        return f"coalesce({sign}, '') || {digits} || {power}"

    return sql.present(sql.each(parts, written))


@form()
def sum_of(sql: Sql, numbers: Operand) -> Value:
    zero = sql.decimals.literal(0)
    return settled(sql, sql.fold(_numbers(sql, numbers), zero, lambda a, b: f"{a} + {b}"))


@form()
def mean_of(sql: Sql, numbers: Operand) -> Value:
    count = sql.let(sql.decimals.from_integer(sql.size(_texts(sql, numbers))), "count")
    return settled(sql, divide(sql, sum_of(sql, numbers).sql, count))


@form()
def median_of(sql: Sql, numbers: Operand) -> Value:
    ordered, count = _sorted(sql, numbers)
    low, high = (f"{ordered}[{sql.divided(f'{count} + {n}', 2)}]" for n in (1, 2))
    return settled(sql, divide(sql, settled(sql, f"{low} + {high}").sql, sql.decimals.literal(2)))


@form()
def least_of(sql: Sql, numbers: Operand) -> Value:
    return settled(sql, f"{_sorted(sql, numbers)[0]}[1]")


@form()
def greatest_of(sql: Sql, numbers: Operand) -> Value:
    ordered, count = _sorted(sql, numbers)
    return settled(sql, f"{ordered}[{count}]")
