"""The sum, mean and extremes of several numbers, from the columns of a row or from one cell."""

import re
from decimal import Decimal
from functools import reduce

from synth.operators.arithmetic import EXACT, divide
from synth.operators.declaration import Items, Number, operator
from synth.operators.numerals.fractions import settled

LISTED_NUMBER = (  # its sign, its digits and a letter that scales it
    r"^(-?)[^0-9.]*([0-9]{1,30}(?:\.[0-9]{1,30})?)(?:([kKMB])(?:[^A-Za-z]|$)|[^0-9.]|\.?$)"
)
LETTER_POWERS = {"k": "e3", "K": "e3", "M": "e6", "B": "e9"}


@operator(strict=False)
def two_amounts(first: Number | None, second: Number | None) -> Items:
    """Those of two numbers that are there."""
    return tuple(number for number in (first, second) if number is not None)


@operator(strict=False)
def more_amounts(first: Number | None, rest: Items | None) -> Items | None:
    """A number, if it is there, and those after it."""
    return rest if first is None or rest is None else (first, *rest)


@operator()
def amounts_in(parts: Items) -> Items:
    """The number in each text that has one, scaled by any K, M or B after it."""
    found = (re.search(LISTED_NUMBER, part.replace(",", "").strip()) for part in parts)
    return tuple(Decimal(m[1] + m[2] + LETTER_POWERS.get(m[3], "")) for m in found if m)


@operator()
def sum_of(numbers: Items) -> Number:
    """The sum; 0 for no numbers."""
    return settled(reduce(EXACT.add, numbers, Decimal(0)))


@operator()
def mean_of(numbers: Items) -> Number:
    """The arithmetic mean."""
    return settled(divide(sum_of(numbers), len(numbers)))


@operator()
def median_of(numbers: Items) -> Number:
    """The middle number, or the mean of the two in the middle."""
    ordered, count = sorted(numbers), len(numbers)
    return mean_of((ordered[(count - 1) // 2], ordered[count // 2]))


@operator()
def least_of(numbers: Items) -> Number:
    """The smallest number."""
    return settled(min(numbers))


@operator()
def greatest_of(numbers: Items) -> Number:
    """The largest number."""
    return settled(max(numbers))
