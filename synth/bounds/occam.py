"""Occam bounds: a program of `bits` bits spends δ·2^−bits (Blumer et al. 1987; Langford 2005).

They assume i.i.d. rows and a prefix-free code fixed before the rows are drawn. By Kraft's
inequality the shares sum to at most δ, so a bound covers every program at once, however it
was found.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.binomial import binomial_upper
from synth.bounds.checks import check_at_least, check_rate, check_sample
from synth.bounds.numerics import as_error_bound, as_sample_size, surprise_of


@with_plain_numbers
def occam_m(bits: float, epsilon: float, delta: float) -> int:
    """⌈(bits·ln2 + ln(1/δ))/ε⌉: rows that certify ε for a program this long with no misses."""
    check_rate("epsilon", epsilon)
    return as_sample_size(surprise_of(delta, bits) / epsilon)


@with_plain_numbers
def occam_realizable(bits: float, rows: int, delta: float) -> float:
    """(bits·ln2 + ln(1/δ))/m: the error of a program with no misses."""
    check_sample(rows, 0)
    surprise = surprise_of(delta, bits)
    return as_error_bound(surprise / rows) if rows else 1.0


@with_plain_numbers
def occam_lecture(
    bits: float, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """k/m + √((bits + ln(1/δ))/(2m)): the textbook form, loose because it adds bits to nats.

    `capped=False` lets the value pass 1, so that a selector can still rank by it.
    """
    check_at_least("bits", bits, 0)
    return _hoeffding(rows, misses, bits + surprise_of(delta), capped)


@with_plain_numbers
def occam_hoeffding(
    bits: float, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """k/m + √((bits·ln2 + ln(1/δ))/(2m))."""
    return _hoeffding(rows, misses, surprise_of(delta, bits), capped)


@with_plain_numbers
def occam_exact(bits: float, rows: int, misses: int, delta: float) -> float:
    """U(k, m, δ·2^−bits): the tightest of the Occam bounds."""
    return binomial_upper(rows, misses, delta, bits)


def _hoeffding(rows: int, misses: int, surprise: float, capped: bool) -> float:
    """k/m + √(surprise/(2m)), which fails with chance at most e^−surprise (Hoeffding 1963)."""
    check_sample(rows, misses)
    if not rows:
        return 1.0
    return as_error_bound(misses / rows + math.sqrt(surprise / (2 * rows)), capped)
