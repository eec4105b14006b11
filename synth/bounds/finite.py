"""Bounds for a finite class, fixed before the i.i.d. rows are drawn.

`class_size` is counted from the grammar, never from the programs that a search visited or kept.
It is an integer of any size. See Shalev-Shwartz and Ben-David (2014), chapters 2 and 4.

These are the Occam bounds for a code that gives every program lg H bits. The agnostic ones pay
one more bit, to bound the deviation on both sides.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_at_least, check_rate
from synth.bounds.numerics import as_sample_size, surprise_of
from synth.bounds.occam import occam_hoeffding, occam_m, occam_realizable


@with_plain_numbers
def finite_m(class_size: int, epsilon: float, delta: float) -> int:
    """⌈ln(H/δ)/ε⌉: rows after which every program with no misses has error at most ε."""
    return occam_m(_class_bits(class_size), epsilon, delta)


@with_plain_numbers
def finite_eps(class_size: int, rows: int, delta: float) -> float:
    """ln(H/δ)/m: the error of every program with no misses. The target need not be in the class."""
    return occam_realizable(_class_bits(class_size), rows, delta)


@with_plain_numbers
def agnostic_m(class_size: int, epsilon: float, delta: float) -> int:
    """⌈2·ln(2H/δ)/ε²⌉: rows after which exact ERM is within ε of the best program in the class."""
    return agnostic_rows(_class_bits(class_size), epsilon, delta)


def agnostic_rows(bits: float, epsilon: float, delta: float) -> int:
    """`agnostic_m` from lg H, for a class too large to write its size out."""
    check_rate("epsilon", epsilon)
    return as_sample_size(2 * surprise_of(delta, bits + 1) / epsilon**2)


@with_plain_numbers
def agnostic_eps(
    class_size: int, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """k/m + √(ln(2H/δ)/(2m)): the error of every program in the class.

    `capped=False` lets the value pass 1, so that a selector can still rank by it.
    """
    return occam_hoeffding(_class_bits(class_size) + 1, rows, misses, delta, capped=capped)


def _class_bits(class_size: int) -> float:
    check_at_least("class_size", class_size, 1)
    return math.log2(class_size)
