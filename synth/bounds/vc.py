"""Bounds from the VC dimension, for binary outputs, fixed features and i.i.d. rows.

Thresholds in one direction have dimension 1, intervals 2, axis-aligned boxes over r features 2r,
and affine halfspaces r + 1. S is Sauer's bound on the growth function.

`bits`, where a function takes it, spends only δ·2^−bits: the price of having picked this class
from several.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_at_least, check_rate, check_sample
from synth.bounds.numerics import (
    LN2,
    as_error_bound,
    least_integer,
    log_choose,
    series_sum,
    surprise_of,
)


@with_plain_numbers
def sauer(dimension: int, rows: int) -> int:
    """S(m) = C(m,0) + … + C(m,d): the most labellings that the class can give m rows.

    It is at most (em/d)^d once m ≥ d (Sauer 1972; Shelah 1972).
    """
    check_at_least("dimension", dimension, 0)
    check_sample(rows, 0)
    term = total = 1
    for size in range(min(dimension, rows)):
        term = term * (rows - size) // (size + 1)
        total += term
    return total


@with_plain_numbers
def vc_realizable(dimension: int, rows: int, delta: float) -> float:
    """(2/m)·lg(2·S(2m)/δ): the error of every program with no misses (Blumer et al. 1989)."""
    check_sample(rows, 0)
    surprise = _log_sauer(dimension, 2 * rows) + surprise_of(delta) + LN2
    return as_error_bound(2 * surprise / LN2 / rows) if rows else 1.0


@with_plain_numbers
def vc_agnostic(
    dimension: int, rows: int, misses: int, delta: float, *, bits: float = 0, capped: bool = True
) -> float:
    """k/m + √(8·ln(4·S(2m)/δ)/m): the error of every program (Anthony and Bartlett 1999).

    The root also bounds how far the true error can lie below k/m.
    """
    check_sample(rows, misses)
    surprise = _log_sauer(dimension, 2 * rows) + surprise_of(delta, bits) + math.log(4)
    return as_error_bound(misses / rows + math.sqrt(8 * surprise / rows), capped) if rows else 1.0


@with_plain_numbers
def vc_realizable_m(dimension: int, epsilon: float, delta: float) -> int:
    """The least rows at which `vc_realizable` reaches ε."""
    check_rate("epsilon", epsilon)
    return least_integer(lambda rows: vc_realizable(dimension, rows, delta) <= epsilon, 1)


@with_plain_numbers
def vc_agnostic_m(dimension: int, epsilon: float, delta: float, *, bits: float = 0) -> int:
    """The least rows at which `vc_agnostic` is within ε of the observed miss rate.

    To put ERM within ε of the best program in the class, ask for ε/2.
    """
    check_rate("epsilon", epsilon)
    return least_integer(
        lambda rows: vc_agnostic(dimension, rows, 0, delta, bits=bits) <= epsilon, 1
    )


def _log_sauer(dimension: int, rows: int) -> float:
    """ln S(m), without building an integer of d·lg(m) bits."""
    check_at_least("dimension", dimension, 0)
    every_labelling = rows * LN2
    if dimension >= rows:
        return every_labelling
    terms = series_sum(size / (rows + 1 - size) for size in range(dimension, 0, -1))
    return min(every_labelling, log_choose(rows, dimension) + math.log(terms))
