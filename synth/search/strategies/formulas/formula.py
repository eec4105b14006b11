"""Sketches: trees of operator names, which need no grammar until they are written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from synth.language.codes import decimal_from, decimal_parts
from synth.language.types import Type, Value

Sketch: TypeAlias = tuple[Any, ...]
"""An operator's name and its arguments' sketches; or else a `column` or a `literal`."""
Operand: TypeAlias = "Formula | int | Fraction | Decimal"

LEAVES = ("column", "literal")
THRESHOLDS = ("at_least", "greater")
TESTS = (*THRESHOLDS, "equal", "and")


class Formula(Sketch):
    """A sketch with Python's arithmetic, which leaves no needless brackets, zeros or signs."""

    __slots__ = ()

    @property
    def operator(self) -> str:
        name: str = self[0]
        return name

    @property
    def arguments(self) -> tuple["Formula", ...]:
        return () if self[0] in LEAVES else self[1:]

    def __neg__(self) -> "Formula":
        if self.operator == "negate":
            return self.arguments[0]
        return self if self == ZERO else apply("negate", self)

    def __add__(self, other: Operand) -> "Formula":  # type: ignore[override]
        left, right = self, constant(other)
        if ZERO in (left, right):
            return right if left == ZERO else left
        if right.operator == "negate":
            return (
                -(-left - right) if left.operator == "negate" else _node("subtract", left, -right)
            )
        if left.operator == "negate":
            return _node("subtract", right, -left)
        if right.operator in ("add", "subtract"):
            return _node(right.operator, left + right[1], right[2])
        return _node("add", left, right)

    def __radd__(self, other: Operand) -> "Formula":
        return constant(other) + self

    def __sub__(self, other: Operand) -> "Formula":
        return self + -constant(other)

    def __mul__(self, other: Operand) -> "Formula":  # type: ignore[override]
        """Division comes last, so that what it drops is never multiplied up."""
        left, right = self, constant(other)
        if ONE in (left, right):
            return right if left == ONE else left
        if "negate" in (left.operator, right.operator):
            return -(-left * right) if left.operator == "negate" else -(left * -right)
        if left.operator == "divide":
            return _node("divide", left[1] * right, left[2])
        if right.operator in ("multiply", "divide"):
            return _node(right.operator, left * right[1], right[2])
        return _node("multiply", left, right)

    def __truediv__(self, other: Operand) -> "Formula":
        left, right = self, constant(other)
        if "negate" in (left.operator, right.operator):
            return -(-left / right) if left.operator == "negate" else -(left / -right)
        return left if right == ONE else _node("divide", left, right)

    def __mod__(self, other: Operand) -> "Formula":
        return apply("remainder", self, other)

    def __pow__(self, exponent: int | Fraction) -> "Formula":
        if exponent in (1, 0.5):
            return self if exponent == 1 else _node("square_root", self)
        return apply("real_power" if exponent % 1 else "power", self, exponent)

    def __abs__(self) -> "Formula":
        return _node("absolute", self)

    def parts(self) -> Iterator["Formula"]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()

    def replaced(self, substitutes: Mapping["Formula", "Formula"]) -> "Formula":
        if self in substitutes or not self.arguments:
            return substitutes.get(self, self)
        return _node(self.operator, *(part.replaced(substitutes) for part in self.arguments))


def _node(*parts: Any) -> Formula:
    return Formula(parts)


def apply(operator: str, *arguments: Operand) -> Formula:
    return _node(operator, *map(constant, arguments))


def column(name: str, kind: Type = Type.NUMBER) -> Formula:
    return _node("column", name, kind)


def literal(value: Value) -> Formula:
    return _node("literal", value)


def constant(value: Operand) -> Formula:
    """A number as an unsigned literal, or a ratio of two, with its sign outside."""
    if isinstance(value, Formula):
        return value
    if value < 0:
        return -constant(-value)
    if not isinstance(value, Fraction):
        return literal(value if isinstance(value, int) else decimal_from(*decimal_parts(value)))
    decimal = as_decimal(value)
    return apply("divide", *value.as_integer_ratio()) if decimal is None else literal(decimal)


def as_decimal(value: Fraction) -> int | Decimal | None:
    """None where the decimal has no end."""
    places = value.denominator.bit_length()
    scaled, left_over = divmod(value.numerator * 10**places, value.denominator)
    if left_over:
        return None
    while places and not scaled % 10:
        scaled, places = scaled // 10, places - 1
    return decimal_from(scaled, -places)


ZERO, ONE = literal(0), literal(1)


def chained(operator: str, parts: Sequence[Sketch]) -> Formula:
    """`a and (b and c)`."""
    return Formula(reduce(lambda rest, part: _node(operator, part, rest), reversed(parts)))


def product_of(factors: Iterable[Formula]) -> Formula:
    return reduce(Formula.__mul__, factors, ONE)


def weighted_sum(terms: Sequence[Formula], weights: Sequence[Operand]) -> Formula:
    return sum((constant(w) * term for w, term in zip(weights, terms, strict=True) if w), ZERO)


def excess(amount: Formula, limit: Operand) -> Formula:
    """How far the amount is above the limit, or 0."""
    return apply("maximum", amount - limit, 0)
