"""U(k, m, a): the largest error rate that shows k or fewer misses in m rows with chance a.

This is the one-sided limit of Clopper and Pearson (1934), which Langford (2005) calls the
binomial tail inversion. Every exact bound of this package is U at some share of δ.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_sample
from synth.bounds.numerics import ROUNDING, as_error_bound, log_choose, series_sum, surprise_of

# Convergence is quadratic, so a relative step this small leaves an error near its square.
_SETTLED = 1e-7


@with_plain_numbers
def binomial_upper(rows: int, misses: int, delta: float, bits: float = 0) -> float:
    """U(misses, rows, δ·2^−bits): the p at which P[Binomial(rows, p) ≤ misses] = δ·2^−bits.

    The result is never below the true value. `bits` carries shares too small for a float.
    """
    check_sample(rows, misses)
    surprise = surprise_of(delta, bits)
    if misses == rows:
        return 1.0
    hazard = _solve_hazard(rows, misses, surprise) if misses else surprise / rows
    return as_error_bound(-math.expm1(-hazard))


def _solve_hazard(rows: int, misses: int, surprise: float) -> float:
    """Find −ln(1−U) by Newton's method.

    As a function of the hazard −ln(1−p), the tail is the survival function of a sum of
    exponential variables, so its logarithm is concave. Every Newton step therefore lands at or
    above the root, and stopping anywhere after the first is safe.
    """
    hits = rows - misses
    mean = math.log1p((misses + 1) / (hits - 0.5))
    variance = (misses + 1) / (rows + 1) / hits
    hazard = mean + math.sqrt(2 * surprise * variance) + surprise / hits
    hazard += _newton_step(rows, misses, surprise, hazard)
    while True:
        step = _newton_step(rows, misses, surprise, hazard)
        hazard += step
        if not step < -_SETTLED * hazard:
            return hazard


def _newton_step(rows: int, misses: int, surprise: float, hazard: float) -> float:
    hits = rows - misses
    rate = -math.expm1(-hazard)
    odds = math.exp(-hazard) / rate
    # The tail in units of its last term, P[exactly `misses`].
    tail = series_sum(odds * count / (rows + 1 - count) for count in range(misses, 0, -1))
    parts = (
        log_choose(rows, misses),
        misses * math.log(rate),
        -hits * hazard,
        math.log(tail),
        surprise,
    )
    # The parts nearly cancel, so the allowance for rounding follows their sizes, not their sum.
    excess = math.fsum(parts) + ROUNDING * (misses + sum(map(abs, parts)))
    return excess * tail / hits
