"""Exponentials, logarithms and trigonometry, in radians, to 14 significant digits.

They are computed in IEEE doubles, as databases and spreadsheets do. The digits that are dropped
hide the last bit, in which libraries differ, and make log10(1000) exactly 3.
"""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Context, Decimal

from synth.operators.declaration import Number, operator

KEPT_DIGITS = 14
LARGEST_SIZE = 80  # a result beyond 10^80 fails, and one below 10^-80 is 0
INEXACT = Context(KEPT_DIGITS, ROUND_HALF_EVEN, -999, 999, clamp=0, traps=[])


def in_doubles(function: Callable[..., float], *arguments: Number) -> Number | None:
    value = function(*map(float, arguments))
    if not abs(value) < 10.0**LARGEST_SIZE:
        return None
    return INEXACT.create_decimal(repr(value)) if abs(value) > 10.0**-LARGEST_SIZE else Decimal(0)


@operator()
def pi() -> Number:
    """The ratio of a circle's circumference to its diameter."""
    return Decimal("3.1415926535898")


@operator()
def exponential(number: Number) -> Number | None:
    """Euler's number to this power."""
    return in_doubles(math.exp, number)


@operator()
def real_power(base: Number, exponent: Number) -> Number | None:
    """The base to any exponent. A negative base needs a whole one."""
    return in_doubles(math.pow, base, exponent)


@operator()
def natural_log(number: Number) -> Number | None:
    """The logarithm to the base e."""
    return in_doubles(math.log, number)


@operator()
def common_log(number: Number) -> Number | None:
    """The logarithm to the base 10."""
    return in_doubles(math.log10, number)


@operator()
def sine(angle: Number) -> Number | None:
    """The sine."""
    return in_doubles(math.sin, angle)


@operator()
def cosine(angle: Number) -> Number | None:
    """The cosine."""
    return in_doubles(math.cos, angle)


@operator()
def tangent(angle: Number) -> Number | None:
    """The tangent."""
    return in_doubles(math.tan, angle)


@operator()
def arcsine(number: Number) -> Number | None:
    """The angle from −π/2 to π/2 that has this sine."""
    return in_doubles(math.asin, number)


@operator()
def arccosine(number: Number) -> Number | None:
    """The angle from 0 to π that has this cosine."""
    return in_doubles(math.acos, number)


@operator()
def arctangent(number: Number) -> Number | None:
    """The angle between −π/2 and π/2 that has this tangent."""
    return in_doubles(math.atan, number)


@operator()
def hyperbolic_tangent(number: Number) -> Number | None:
    """The hyperbolic tangent."""
    return in_doubles(math.tanh, number)
