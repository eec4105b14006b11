"""Formulas as trees of operator names, which need no grammar until they are written."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from synth.language.codes import decimal_from

COLUMN, TEXT_COLUMN, CONSTANT, LABEL = "<column>", "<text column>", "<constant>", "<label>"
LEAVES = (COLUMN, TEXT_COLUMN, CONSTANT, LABEL)
TESTS = ("at_least", "greater", "equal", "and")


class Formula(NamedTuple):
    operator: str
    arguments: tuple[Any, ...]  # formulas; for a leaf, its column name or literal


def apply(operator: str, *arguments: Any) -> Formula:
    return Formula(operator, arguments)


def parts_of(formula: Formula) -> Iterator[Formula]:
    yield formula
    for argument in () if formula.operator in LEAVES else formula.arguments:
        yield from parts_of(argument)


def replaced(formula: Formula, substitutes: Mapping[Formula, Formula]) -> Formula:
    if formula in substitutes or formula.operator in LEAVES:
        return substitutes.get(formula, formula)
    return apply(formula.operator, *(replaced(part, substitutes) for part in formula.arguments))


def as_decimal(value: Fraction) -> int | Decimal | None:
    """None where the decimal has no end."""
    places = value.denominator.bit_length()
    scaled, left_over = divmod(value.numerator * 10**places, value.denominator)
    if left_over:
        return None
    while places and not scaled % 10:
        scaled, places = scaled // 10, places - 1
    return decimal_from(scaled, -places)


def constant(value: int | Fraction) -> Formula:
    if value < 0:
        return negated(constant(-value))
    if isinstance(value, int):
        return apply(CONSTANT, value)
    if (decimal := as_decimal(value)) is None:
        return apply("divide", constant(value.numerator), constant(value.denominator))
    return apply(CONSTANT, decimal)


ZERO, ONE = constant(0), constant(1)


def negated(formula: Formula) -> Formula:
    if formula.operator == "negate":
        inner: Formula = formula.arguments[0]
        return inner
    return apply("negate", formula)


def plus(left: Formula, right: Formula) -> Formula:
    """A sum without needless brackets, zeros or signs."""
    if ZERO in (left, right):
        return right if left == ZERO else left
    if right.operator == "negate":
        if left.operator == "negate":
            return negated(plus(negated(left), negated(right)))
        return apply("subtract", left, negated(right))
    if left.operator == "negate":
        return apply("subtract", right, negated(left))
    if right.operator in ("add", "subtract"):
        return apply(right.operator, plus(left, right.arguments[0]), right.arguments[1])
    return apply("add", left, right)


def times(left: Formula, right: Formula) -> Formula:
    """A product. Division comes last, so that what it drops is never multiplied up."""
    if ONE in (left, right):
        return right if left == ONE else left
    if left.operator == "negate":
        return negated(times(negated(left), right))
    if right.operator == "negate":
        return negated(times(left, negated(right)))
    if left.operator == "divide":
        return apply("divide", times(left.arguments[0], right), left.arguments[1])
    if right.operator in ("multiply", "divide"):
        return apply(right.operator, times(left, right.arguments[0]), right.arguments[1])
    return apply("multiply", left, right)


def over(dividend: Formula, divisor: Formula) -> Formula:
    if dividend.operator == "negate":
        return negated(over(negated(dividend), divisor))
    if divisor.operator == "negate":
        return negated(over(dividend, negated(divisor)))
    return dividend if divisor == ONE else apply("divide", dividend, divisor)


def raised(base: Formula, exponent: int | Fraction) -> Formula:
    if exponent in (1, Fraction(1, 2)):
        return base if exponent == 1 else apply("square_root", base)
    return apply("real_power" if exponent % 1 else "power", base, constant(exponent))


def exponential(power: Formula) -> Formula:
    """e to the power; if that is a multiple of ln(b), then a power of b."""
    base, rest = _without_logarithm(power)
    return apply("real_power", base, rest) if base else apply("exponential", power)


def _without_logarithm(product: Formula) -> tuple[Formula | None, Formula]:
    operator, arguments = product
    if operator == "natural_log":
        return arguments[0], ONE
    for position in {"negate": (0,), "multiply": (0, 1), "divide": (0,)}.get(operator, ()):
        base, rest = _without_logarithm(arguments[position])
        if base:
            build: Any = {"negate": negated, "multiply": times, "divide": over}[operator]
            return base, build(*arguments[:position], rest, *arguments[position + 1 :])
    return None, product


def excess(formula: Formula, limit: Formula) -> Formula:
    """How far the formula is above the limit, or 0."""
    return apply("maximum", plus(formula, negated(limit)), ZERO)


def as_hinge(formula: Formula) -> tuple[Formula, Fraction] | None:
    """The amount and the constant limit of an `excess`."""
    if formula.operator == "maximum" and formula.arguments[1] == ZERO:
        operator, arguments = formula.arguments[0]
        if operator == "subtract" and arguments[1].operator == CONSTANT:
            return arguments[0], Fraction(*arguments[1].arguments)
    return None
