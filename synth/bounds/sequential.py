"""Checks that label random rows one at a time and may stop as soon as they pass.

`attempt` numbers the programs tried, from 1. Every change of program raises it and restarts the
counts. Attempt j spends δⱼ = δ/(j(j+1)), and these shares sum to δ.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.binomial import binomial_upper
from synth.bounds.checks import check_at_least, check_rate
from synth.bounds.numerics import as_sample_size, surprise_of
from synth.errors import InputError


@with_plain_numbers
def streak(attempt: int, epsilon: float, delta: float) -> int:
    """⌈ln δⱼ/ln(1−ε)⌉: the correct rows in a row that certify ε."""
    check_rate("epsilon", epsilon)
    return as_sample_size(surprise_of(delta, _attempt_bits(attempt)) / -math.log1p(-epsilon))


@with_plain_numbers
def streak_eps(attempt: int, rows: int, delta: float) -> float:
    """U(0, m, δⱼ): the error after m correct rows in a row, whenever the labelling stops."""
    return binomial_upper(rows, 0, delta, _attempt_bits(attempt))


@with_plain_numbers
def tolerant(attempt: int, misses: int, miss_rate: float, epsilon: float, delta: float) -> int:
    """The least rows, k misses among them, that certify ε for a program kept through its misses.

    That is the least m with (q/ε)^k·((1−q)/(1−ε))^(m−k) ≥ 1/δⱼ, where q = `miss_rate` is fixed
    beforehand, below ε and near the rate expected. For a program with error above ε this
    likelihood ratio is a supermartingale, so it ever gets there with chance at most δⱼ
    (Ville 1939; Wald 1945).
    """
    check_at_least("misses", misses, 0)
    check_rate("miss_rate", miss_rate)
    check_rate("epsilon", epsilon)
    if miss_rate >= epsilon:
        raise InputError(f"miss_rate must be below epsilon ({epsilon}), not {miss_rate}")
    gap = epsilon - miss_rate
    needed = surprise_of(delta, _attempt_bits(attempt)) + misses * math.log1p(gap / miss_rate)
    return misses + as_sample_size(needed / math.log1p(gap / (1 - epsilon)))


def _attempt_bits(attempt: int) -> float:
    check_at_least("attempt", attempt, 1)
    return math.log2(attempt * (attempt + 1))
