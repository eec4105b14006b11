"""Arithmetic on integers and exact decimals, whatever the thread's decimal context."""

from decimal import (
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    DivisionByZero,
    Inexact,
    InvalidOperation,
    Overflow,
)
from typing import Any

from synth.operators.declaration import Items, Number, Numeric, operator
from synth.operators.roles import Role

MOST_DIGITS = 1200  # a longer result fails, so that no program exhausts time or memory
LARGEST = 10**MOST_DIGITS
FAULTS = [InvalidOperation, DivisionByZero, Overflow]
EXACT: Any = Context(MOST_DIGITS, ROUND_HALF_EVEN, -9999, 9999, clamp=0, traps=[*FAULTS, Inexact])
NEAREST = Context(34, ROUND_HALF_EVEN, -9999, 9999, clamp=0, traps=[*FAULTS])
"""For results that may have no end: the 34 significant digits of IEEE decimal128."""


def missing_addend(_position: int, total: Any, other: Any) -> Any:
    return subtract(total, other)


def missing_factor(_position: int, product: Any, other: Any) -> Any:
    """Of two whole numbers, only a whole factor."""
    if product == int(product) and other == int(other):
        return None if int(product) % int(other) else int(product) // int(other)
    return NEAREST.divide(product, other)


def missing_in_difference(position: int, difference: Any, other: Any) -> Any:
    return subtract(other, difference) if position else add(difference, other)


@operator(role=Role.SUM, commutative=True, inverse=missing_addend, kernel="add")
def add(left: Numeric, right: Numeric) -> Numeric:
    """The exact sum."""
    total: Numeric = left + right if type(left) is type(right) is int else EXACT.add(left, right)
    return total


@operator(role=Role.DIFFERENCE, inverse=missing_in_difference, kernel="subtract")
def subtract(left: Numeric, right: Numeric) -> Numeric:
    """The exact difference."""
    whole = type(left) is type(right) is int
    difference: Numeric = left - right if whole else EXACT.subtract(left, right)
    return difference


@operator(role=Role.PRODUCT, commutative=True, inverse=missing_factor, kernel="multiply")
def multiply(left: Numeric, right: Numeric) -> Numeric:
    """The exact product."""
    whole = type(left) is type(right) is int
    product: Numeric = left * right if whole else EXACT.multiply(left, right)
    if whole and abs(product) >= LARGEST:
        raise OverflowError
    return product


@operator(inverse=lambda _, result: subtract(0, result), kernel="negate")
def negate(number: Numeric) -> Numeric:
    """The number with its sign changed."""
    return number.copy_negate() if isinstance(number, Decimal) else -number


@operator(kernel="absolute")
def absolute(number: Numeric) -> Numeric:
    """The number without its sign."""
    return negate(number) if number < 0 else number


@operator()
def divide(dividend: Number, divisor: Number) -> Number:
    """The quotient, to 34 significant digits."""
    return NEAREST.divide(dividend, divisor)


@operator(role=Role.QUOTIENT, kernel="floor_divide")
def quotient(dividend: Number, divisor: Number) -> int:
    """The quotient, rounded down to a whole number."""
    if type(dividend) is type(divisor) is int:
        return dividend // divisor
    whole, left_over = EXACT.divmod(dividend, divisor)
    return int(whole) - bool(left_over and (left_over < 0) != (divisor < 0))


@operator(role=Role.REMAINDER, kernel="modulo")
def remainder(dividend: Numeric, divisor: Numeric) -> Numeric:
    """What whole division leaves. It has the divisor's sign."""
    if type(dividend) is type(divisor) is int:
        return dividend % divisor
    return subtract(dividend, EXACT.multiply(quotient(dividend, divisor), divisor))


@operator()
def power(base: Number, exponent: Number) -> Number | None:
    """The base to a whole exponent, to 34 significant digits."""
    return NEAREST.power(base, exponent) if exponent == int(exponent) else None


@operator()
def square_root(number: Number) -> Number:
    """The square root, to 34 significant digits."""
    return NEAREST.sqrt(number)


@operator(role=Role.JOIN, commutative=True, kernel="minimum")
def minimum(left: Numeric, right: Numeric) -> Numeric:
    """The smaller of two numbers."""
    return left if left <= right else right


@operator(role=Role.JOIN, commutative=True, kernel="maximum")
def maximum(left: Numeric, right: Numeric) -> Numeric:
    """The larger of two numbers."""
    return left if left >= right else right


@operator()
def fee_below(amount: Number, limit: Number, fee: Number) -> Number:
    """The amount, with the fee added if it is under the limit."""
    return add(Decimal(amount), Decimal(fee)) if amount < limit else amount


@operator()
def brackets(amount: Number, rates: Items) -> Number:
    """Marginal rates: each applies to what lies above its threshold, up to the next one."""
    total = before = zero = Decimal(0)
    for threshold, rate in rates:
        above = maximum(subtract(Decimal(amount), threshold), zero)
        total, before = add(total, multiply(above, subtract(rate, before))), rate
    return total
