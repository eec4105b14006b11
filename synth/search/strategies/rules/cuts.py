"""Where to cut a line of numbers, and which literal to write there."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from synth.language.codes import INTEGERS, IntegerCode, decimal_from
from synth.operators.declaration import Number

_EXPONENTS_TRIED = 2  # the coarsest that has a multiple in the gap, and the next
_ROUND = (25, 5)  # what people's thresholds tend to be multiples of


class Gap(NamedTuple):
    """Two neighbouring values, and the errors of a test that changes between them."""

    misses: int
    rising: bool  # the test holds above the gap
    low: Number
    high: Number


def best_gaps(values: Sequence[Number], wanted: Sequence[bool], slack: int, most: int) -> list[Gap]:
    """The gaps in sorted values whose errors are within `slack` of the fewest, best first."""
    count = len(values)
    misses, found = count - sum(wanted), []  # of the rising test that holds everywhere
    bar = count
    for low, high, is_wanted in zip(values, values[1:], wanted, strict=False):
        misses += 1 if is_wanted else -1
        if (misses <= bar or count - misses <= bar) and low != high:
            fewer = min(misses, count - misses)
            found.append((fewer, misses == fewer, low, high))
            bar = min(bar, fewer + slack)
    return [Gap(*gap) for gap in sorted(gap for gap in found if gap[0] <= bar)[:most]]


@lru_cache(maxsize=1 << 12)
def shortest_between(
    low: Number, high: Number, *, takes_high: bool, mantissas: IntegerCode = INTEGERS
) -> Number:
    """The shortest decimal in (low, high] or [low, high): the roundest, then the most central."""
    if (low < 0 <= high) if takes_high else (low <= 0 < high):
        return 0
    coarsest = _coarsest_exponent(low, high, takes_high)
    exponents = {*range(coarsest, coarsest - _EXPONENTS_TRIED, -1), min(coarsest, 0)}
    ranked = []
    for exponent in sorted(exponents):
        span = _mantissas(low, high, exponent, takes_high)
        for mantissa in _worth_trying(span):
            bits = mantissas.bits(mantissa) + INTEGERS.bits(exponent)
            roundness = [mantissa % step > 0 for step in _ROUND]
            off_centre = abs(2 * mantissa - span.start - span.stop + 1)
            ranked.append((bits, -exponent, roundness, off_centre, mantissa, exponent))
    return decimal_from(*min(ranked)[-2:])


def _worth_trying(span: range) -> list[int]:
    """Of the mantissas nearest zero, which are the cheapest, those that end in no zero."""
    step = 1 if span.start > 0 else -1
    return [mantissa for mantissa in span[::step][:10] if mantissa % 10]


def _coarsest_exponent(low: Number, high: Number, takes_high: bool) -> int:
    """The greatest e with a multiple of 10^e in the gap, by halving the range of exponents."""
    ends = [Decimal(low), Decimal(high)]
    inside = min(int(end.as_tuple().exponent) for end in ends)
    outside = max(end.adjusted() for end in ends) + 1
    while outside - inside > 1:
        middle = (inside + outside) // 2
        if _mantissas(low, high, middle, takes_high):
            inside = middle
        else:
            outside = middle
    return inside


def _mantissas(low: Number, high: Number, exponent: int, takes_high: bool) -> range:
    """Every a with a·10^exponent in the gap."""

    def first_beyond(end: Number) -> int:
        numerator, denominator = end.as_integer_ratio()
        numerator *= 10 ** max(-exponent, 0)
        denominator *= 10 ** max(exponent, 0)
        return int(numerator // denominator + 1 if takes_high else -(-numerator // denominator))

    return range(first_beyond(low), first_beyond(high))
