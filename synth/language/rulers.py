"""Numeric literals in order of value: how many lie below a number, without listing them."""

import math
from bisect import bisect_right
from decimal import Decimal
from itertools import accumulate

from synth.language.codes import INTEGERS, Code, DecimalCode, IntegerCode, gamma_range
from synth.language.rule_codes import GridCode

ORDERED_CODES = (GridCode, IntegerCode, DecimalCode)


class Ruler:
    """Measures the literals of up to `most_bits`.

    Each counts 1; or, if `weighted`, its Kraft weight times 2^most_bits, which is whole.
    """

    def __init__(self, code: Code, most_bits: int, *, weighted: bool) -> None:
        self.code, self.most_bits, self.weighted = code, most_bits, weighted
        if isinstance(code, GridCode):
            self.total = (code.steps + 1) * self._weight(code.width)
            return
        self._is_decimal = isinstance(code, DecimalCode)
        self._is_signed: bool = getattr(code, "mantissas", code).signed  # type: ignore[union-attr]
        self._lengths = range(3, most_bits + 1, 2)
        self._spans = list(map(self._positive_mantissas, self._lengths))
        sizes = map(self._measure, self._spans, self._lengths)
        self._so_far = [0, *accumulate(sizes)]
        self._zero = self._weight(code.bits(0))
        self._positives = self._with_exponents_below(math.inf)
        self.total = self._zero + self._positives * (1 + self._is_signed)

    def below(self, number: int | Decimal, *, inclusive: bool) -> int:
        if isinstance(self.code, GridCode):
            points = _first_beyond(number, self.code.steps, 1, inclusive)
            return min(max(points, 0), self.code.steps + 1) * self._weight(self.code.width)
        negatives = self._positives * self._is_signed
        if number < 0:
            opposite = Decimal(number).copy_negate()
            return negatives and negatives - self._positives_below(opposite, not inclusive)
        if number == 0:
            return negatives + self._zero * inclusive
        return negatives + self._zero + self._positives_below(number, inclusive)

    def _weight(self, bits: int) -> int:
        if bits > self.most_bits:
            return 0
        return 1 << self.most_bits - bits if self.weighted else 1

    def _positive_mantissas(self, bits: int) -> range:
        ranks = gamma_range(bits)
        if self._is_signed:
            return range(ranks.start // 2, ranks.stop // 2)
        return range(ranks.start - 1, ranks.stop - 1)

    def _measure(self, span: range, bits: int) -> int:
        """A decimal's mantissa ends in no zero."""
        tens = (span.stop - 1) // 10 - (span.start - 1) // 10
        return (span.stop - span.start - tens * self._is_decimal) * self._weight(bits)

    def _mantissas(self, below: float, spent: int) -> int:
        """The positive ones under a bound, in the bits that an exponent leaves."""
        whole = bisect_right(self._spans, below, key=lambda span: span.stop)
        affordable = bisect_right(self._lengths, self.most_bits - spent)
        total = self._so_far[min(whole, affordable)]
        if whole < affordable and below > (start := self._spans[whole].start):
            total += self._measure(range(start, int(below)), self._lengths[whole])
        return total >> spent * self.weighted

    def _with_exponents_below(self, limit: float) -> int:
        if not self._is_decimal:
            return self._mantissas(math.inf, 0)
        total = self._mantissas(math.inf, 1) * (limit > 0)
        for bits in self._lengths:
            low, high = gamma_range(bits).start // 2, gamma_range(bits).stop // 2
            spans = (low, high), (1 - high, 1 - low)
            count = sum(int(max(min(stop, limit) - start, 0)) for start, stop in spans)
            total += count * self._mantissas(math.inf, bits)
        return total

    def _positives_below(self, number: int | Decimal, inclusive: bool) -> int:
        if not self._is_decimal:
            return self._mantissas(_first_beyond(number, 1, 1, inclusive), 0)
        highest = Decimal(number).adjusted()
        lowest = highest - self.most_bits // 6 - 1  # with a lower exponent, no mantissa reaches it
        return self._with_exponents_below(lowest) + sum(
            self._mantissas(
                _first_beyond(number, 10 ** max(-e, 0), 10 ** max(e, 0), inclusive),
                INTEGERS.bits(e),
            )
            for e in range(lowest, highest + 1)
        )


def _first_beyond(number: int | Decimal, times: int, over: int, inclusive: bool) -> int:
    """The least whole number above `number * times / over`; or, unless `inclusive`, at it."""
    numerator, denominator = number.as_integer_ratio()
    numerator, denominator = numerator * times, denominator * over
    return numerator // denominator + 1 if inclusive else -(-numerator // denominator)
