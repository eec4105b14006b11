"""A number in each output, as the interval of the numbers that may be written so."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

ROUND_STEPS = tuple(map(Decimal, ("1", "0.5", "0.25", "0.2")))  # times a power of ten
FEWEST_FOR_EVEN_STEPS = 3  # distinct numbers; fewer are too often all even by chance
USUAL_SCALES = (1, 100, 0.01, 1000, 0.001, 60, 1 / 60, 0.5, 1 / 12, 10_000)
FITTING_BITS = 8  # that the outputs must have for a constant, beyond those that chose the term
TEN = Decimal(10)

Numbers = Sequence[Decimal]


class ShownNumbers:
    def __init__(self, goal: Numbers, *, is_exact: bool = True) -> None:
        """A goal that is not exact shows nothing by its decimal places."""
        self.goal = goal
        self.is_varied = len(set(self.goal)) > 1
        self.powers = [int(value.as_tuple().exponent) * is_exact for value in goal]
        self.slack = [TEN**power / 2 for power in self.powers]
        """How far a number may be from each goal, and still be written as it."""
        self.steps = dividing_steps(self.goal)
        self.longest = max(map(digit_count, self.goal))
        self.digits = sum(map(digit_count, set(self.goal)))
        self.probe = max(range(len(goal)), key=lambda row: (not self.limit(row), abs(goal[row])))
        """The row that says the most."""

    @cached_property
    def bits(self) -> float:
        """How unlikely it is that some numbers come near the goal by chance."""
        rows = set(zip(self.goal, self._reach, strict=True))
        return sum(math.log2(2 + abs(float(y)) / reach) for y, reach in rows)

    @property
    def interval(self) -> tuple[float, float]:
        """Of the numbers that are near the goal on the probe row."""
        y, reach = float(self.goal[self.probe]), self._reach[self.probe]
        return y - reach, y + reach

    def is_met(self, numbers: Sequence[int | Decimal]) -> bool:
        triples = zip(numbers, self.goal, self.slack, strict=True)
        return all(goal - slack <= number <= goal + slack for number, goal, slack in triples)

    def is_near(self, numbers: Sequence[float], choices: int = 1) -> bool:
        """A quick test: whether a usual change may lead to the goal, or else a fitted constant.

        `choices` counts the terms that are tested, of which some will fit by chance.
        """
        x, (low, high) = numbers[self.probe], self.bounds[self.probe]
        if not x:
            return low <= 0 <= high and self.holds(numbers)
        for scale in USUAL_SCALES:
            if low <= scale * x <= high and self.holds([scale * n for n in numbers]):
                return True
        y, reach = self.floats[self.probe], self._reach[self.probe]
        if self.holds([abs(n) for n in numbers]) or self.holds([n + 1 for n in numbers]):
            return True
        if self.bits - math.log2(2 + abs(y) / reach) < math.log2(choices) + FITTING_BITS / 2:
            return False
        scaled, shifted = [n * y / x for n in numbers], [n + y - x for n in numbers]
        return self.holds(scaled, reach) or self.holds(shifted, reach)

    def holds(self, numbers: Sequence[float], more: float = 0) -> bool:
        pairs = zip(numbers, self.bounds, strict=True)
        return all(low - more <= x <= high + more for x, (low, high) in pairs)

    def last_digits(self, parts: int = 1) -> Numbers:
        """A part of each goal's last significant digit, if all have as many as the longest."""
        return [TEN ** (y.adjusted() + 1 - self.longest) / parts for y in self.goal]

    def limit(self, row: int) -> int:
        """-1 where the goal may be a floor, and 1 a cap: an extreme that is zero or recurs."""
        y = self.goal[row]
        is_marked = len(set(self.goal)) > 2 and (not y or self.goal.count(y) > 1)
        return is_marked and (y == max(self.goal)) - (y == min(self.goal))

    @cached_property
    def floats(self) -> list[float]:
        return list(map(float, self.goal))

    @cached_property
    def bounds(self) -> list[tuple[float, float]]:
        sides = map(self.limit, range(len(self.goal)))
        return [
            (-math.inf if side < 0 else y - reach, math.inf if side > 0 else y + reach)
            for y, reach, side in zip(self.floats, self._reach, sides, strict=True)
        ]

    @cached_property
    def _reach(self) -> list[float]:
        """How far rounding of any usual kind may have moved each goal."""
        fine = [step for step in self.steps if 4 * step <= max(map(abs, self.goal))]
        step = fine[0] if fine and len(set(self.goal)) >= FEWEST_FOR_EVEN_STEPS else 0
        pairs = zip(self.slack, self.last_digits(2), strict=True)
        return [float(max(2 * slack, last, step)) for slack, last in pairs]


def dividing_steps(numbers: Numbers) -> list[Decimal]:
    """Steps that divide all the numbers: the round ones, largest first, then any other."""
    scale = TEN ** min(int(number.as_tuple().exponent) for number in numbers)
    common = math.gcd(*(int(number / scale) for number in numbers)) * scale
    if not common:
        return []
    top = math.ceil(math.log10(common))
    usual = ROUND_STEPS if len(set(numbers)) >= FEWEST_FOR_EVEN_STEPS else ROUND_STEPS[:-1]
    sizes = (size * TEN**power for power in range(top, top - 6, -1) for size in usual)
    steps = [step for step in sizes if not common % step]
    return steps + [common] * (len(set(numbers)) > 1 and common not in steps)


def digit_count(number: Decimal) -> int:
    return len(number.normalize().as_tuple().digits)
