"""Arithmetic and rounding."""

from decimal import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    Decimal,
)

from synth.export.sql.conversions import (
    NUMERIC,
    MismatchError,
    common_kind,
    converted,
    exponent_of,
)
from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.dialects.decimals import MOST_DIGITS
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import Constant, Fixed, Kind, Number, Operand, Value, Whole
from synth.operators.arithmetic import EXACT, NEAREST
from synth.operators.numerals.rounding import SIGNIFICANT_MODES

HIGHEST_POWER = 1000


def _alike(sql: Sql, *operands: Operand, least: Kind = Kind.INT) -> tuple[Kind, list[str]]:
    kind = common_kind(*operands)
    if kind not in NUMERIC:
        raise MismatchError(kind.value)
    kind = max(kind, least, key=NUMERIC.index)
    return kind, [converted(sql, operand, kind) for operand in operands]


def _exponent(template: str, *operands: Operand) -> str | None:
    exponents = list(map(exponent_of, operands))
    return None if None in exponents else template.format(*exponents)


@form()
def add(sql: Sql, left: Operand, right: Operand) -> Value:
    kind, (a, b) = _alike(sql, left, right)
    return Value(kind, f"{a} + {b}", _exponent("least({}, {})", left, right))


@form()
def subtract(sql: Sql, left: Operand, right: Operand) -> Value:
    kind, (a, b) = _alike(sql, left, right)
    return Value(kind, f"{a} - {b}", _exponent("least({}, {})", left, right))


@form()
def multiply(sql: Sql, left: Operand, right: Operand) -> Value:
    kind, (a, b) = _alike(sql, left, right, least=Kind.WHOLE)
    return Value(kind, sql.decimals.product(a, b), _exponent("({} + {})", left, right))


@form()
def negate(sql: Sql, number: Operand) -> Value:
    kind, (a,) = _alike(sql, number)
    return Value(kind, f"-{a}", exponent_of(number))


@form()
def absolute(sql: Sql, number: Operand) -> Value:
    kind, (a,) = _alike(sql, number)
    return Value(kind, sql.decimals.absolute(a), exponent_of(number))


@form()
def minimum(sql: Sql, left: Operand, right: Operand) -> Value:
    kind, (a, b) = _alike(sql, left, right)
    return Value(kind, cases([(f"{a} <= {b}", a), (f"{a} > {b}", b)]))


@form()
def maximum(sql: Sql, left: Operand, right: Operand) -> Value:
    kind, (a, b) = _alike(sql, left, right)
    return Value(kind, cases([(f"{a} >= {b}", a), (f"{a} < {b}", b)]))


@form()
def divide(sql: Sql, dividend: Number, divisor: Number) -> Number:
    return sql.decimals.quotient(dividend, divisor, NEAREST.prec)


@form()
def quotient(sql: Sql, dividend: Number, divisor: Number) -> Whole:
    return sql.decimals.limited(sql.decimals.floor_division(dividend, divisor)[0])


@form()
def remainder(sql: Sql, dividend: Operand, divisor: Operand) -> Value:
    kind, (a, b) = _alike(sql, dividend, divisor)
    if kind is Kind.INT:
        return Value(kind, f"({a} % nullif({b}, 0) + {b}) % nullif({b}, 0)")
    return Value(kind, sql.decimals.floor_division(a, b)[1])


@form()
def power(sql: Sql, base: Number, exponent: Fixed[int | Decimal]) -> Operand:
    """Squares and multiplies with the few spare digits that Python's `decimal` uses."""
    decimals, times = sql.decimals, int(exponent)
    if times != exponent:
        return Constant(None)
    if not 0 <= times <= HIGHEST_POWER:
        raise MismatchError(f"an exponent below 0 or above {HIGHEST_POWER}")
    if not times:
        return Value(Kind.NUMBER, when(f"{base} <> 0", decimals.literal(1)))
    result, digits = base, NEAREST.prec + len(str(times)) + 2
    for bit in f"{times:b}"[1:]:
        for factor in (result, base)[: 1 + int(bit)]:
            product = decimals.product(result, factor)
            result = sql.let(decimals.significant(product, digits, ROUND_HALF_EVEN))
    return Value(Kind.NUMBER, decimals.significant(result, NEAREST.prec, ROUND_HALF_EVEN))


@form()
def square_root(sql: Sql, number: Number) -> Number:
    """Two of Newton's steps from a double's root: too many digits for the last rounding to err."""
    decimals, zero = sql.decimals, sql.decimals.literal(0)
    double = f"CAST({decimals.text(when(f'{number} > 0', number))} AS double precision)"
    root = decimals.from_text(f"CAST(sqrt({double}) AS text)")
    for digits in (NEAREST.prec, 3 * NEAREST.prec // 2):
        total = f"{root} + {decimals.quotient(number, root, digits)}"
        root = sql.let(decimals.product(total, decimals.literal(Decimal("0.5"))), "root")
    return when(f"{number} = 0", zero, decimals.significant(root, NEAREST.prec, ROUND_HALF_EVEN))


@form()
def fee_below(sql: Sql, amount: Number, limit: Number, fee: Number) -> Number:
    return cases([(f"{amount} < {limit}", f"{amount} + {fee}"), (f"{amount} >= {limit}", amount)])


@form()
def brackets(sql: Sql, amount: Number, rates: Fixed[tuple[tuple[Decimal, Decimal], ...]]) -> Number:
    decimals, parts, before = sql.decimals, [], Decimal(0)
    for threshold, rate in rates:
        start, zero = decimals.literal(threshold), decimals.literal(0)
        above = cases(
            [(f"{amount} > {start}", f"{amount} - {start}"), (f"{amount} <= {start}", zero)]
        )
        parts.append(decimals.product(above, decimals.literal(EXACT.subtract(rate, before))))
        before = rate
    return " + ".join(parts)


# Rounding


def _declare_rounding(mode: str, to_places: str, to_whole: str | None = None) -> None:
    @form(to_places)
    def rounded(sql: Sql, number: Number, places: Fixed[int]) -> Value:
        return Value(Kind.NUMBER, sql.decimals.rounded(number, places, mode), f"({-places})")

    def whole(sql: Sql, number: Number) -> Whole:
        return sql.decimals.rounded(number, 0, mode)

    if to_whole:
        form(to_whole)(whole)


_declare_rounding(ROUND_HALF_UP, "round_places", "round_whole")
_declare_rounding(ROUND_FLOOR, "floor_places", "floor_whole")
_declare_rounding(ROUND_CEILING, "ceil_places", "ceil_whole")
_declare_rounding(ROUND_HALF_EVEN, "round_even")
_declare_rounding(ROUND_DOWN, "truncate_places")


@form()
def round_significant(sql: Sql, operand: Operand, digits: Fixed[int], mode: Fixed[str]) -> Value:
    if not 0 <= digits <= MOST_DIGITS or mode not in SIGNIFICANT_MODES:
        raise MismatchError(f"{digits} digits, {mode}")
    number, written = converted(sql, operand, Kind.NUMBER), exponent_of(operand)
    rounded = sql.decimals.significant(number, digits, SIGNIFICANT_MODES[mode])
    first = written and when(f"{number} = 0", written, _magnitude(sql, number))
    return Value(Kind.NUMBER, rounded, first and f"({first} - {integer(digits - 1)})")


@form()
def round_to_width(sql: Sql, number: Number, digits: Fixed[int]) -> Value:
    if not 0 <= digits < MOST_DIGITS:
        raise MismatchError(f"{digits} digits")
    places = f"greatest(0, {digits - 1} - greatest(0, {_magnitude(sql, number)}))"
    places = sql.let(places, "places")
    return Value(Kind.NUMBER, sql.decimals.rounded(number, places, ROUND_HALF_UP), f"(-{places})")


def _magnitude(sql: Sql, number: str) -> str:
    return sql.let(when(f"{number} <> 0", sql.decimals.magnitude(number), "0"), "magnitude")


def _steps(sql: Sql, count: str, step: Operand) -> Value:
    return multiply(sql, Value(Kind.WHOLE, count), step)


@form()
def round_multiple(sql: Sql, number: Number, step: Operand) -> Value:
    exact = divide(sql, number, converted(sql, step, Kind.NUMBER))
    return _steps(sql, sql.decimals.rounded(exact, 0, ROUND_HALF_UP), step)


@form()
def floor_multiple(sql: Sql, number: Number, step: Operand) -> Value:
    return _steps(sql, quotient(sql, number, converted(sql, step, Kind.NUMBER)), step)


@form()
def ceil_multiple(sql: Sql, number: Number, step: Operand) -> Value:
    return _steps(sql, f"-{quotient(sql, f'-{number}', converted(sql, step, Kind.NUMBER))}", step)


def _by_sign(number: str, negative: Value, positive: Value) -> Value:
    return Value(Kind.NUMBER, when(f"{number} < 0", negative.sql, positive.sql), positive.exponent)


@form()
def truncate_multiple(sql: Sql, number: Number, step: Operand) -> Value:
    return _by_sign(number, ceil_multiple(sql, number, step), floor_multiple(sql, number, step))


@form()
def away_multiple(sql: Sql, number: Number, step: Operand) -> Value:
    return _by_sign(number, floor_multiple(sql, number, step), ceil_multiple(sql, number, step))
