"""The scaling, arithmetic and rounding that may lead from some numbers to others."""

import math
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from synth.language.codes import decimal_from, decimal_parts
from synth.operators.arithmetic import remainder
from synth.operators.numerals.units import Unit
from synth.search.strategies.dates_and_numbers.sketches import Change

MODES = ("round_multiple", "floor_multiple", "ceil_multiple", "truncate_multiple", "away_multiple")
FINEST_DIRECTED = Decimal("0.0001")  # a finer step is only rounded to the nearest, or cut off
MOST_DIRECTED = 4  # significant digits; more are only rounded to the nearest
ROUND_STEPS = tuple(map(Decimal, ("1", "0.5", "0.25", "0.2")))  # times a power of ten
PRICE_STEPS = tuple(map(Decimal, ("0.05", "0.1", "0.25", "0.5", "1", "5", "10", "50", "100")))
FEWEST_FOR_EVEN_STEPS = 3  # distinct numbers; fewer are too often all even by chance
UNIT_FACTORS = (60, 3600, 24, 12, 1024, 1024**2, 2)  # likely enough to be guessed from one example
USUAL_SCALES = (1, 100, 0.01, 1000, 0.001, 60, 1 / 60, 0.5, 1 / 12, 10_000)
TEN = Decimal(10)
MOST_STEPS = 4
SPARE_DIGITS = 2  # that the outputs must have beyond those of a constant fitted to them
FITTING_BITS = 8  # that the outputs must have for a constant, beyond those that chose the term
MOST_DIGITS = 10  # of a constant
LARGEST_POWER = 12

Numbers = Sequence[Decimal]


class NumberChanges:
    """Candidates only: whoever uses one checks it."""

    def __init__(self, goal: Numbers, *, is_exact: bool = True) -> None:
        """A goal that is not exact shows nothing by its decimal places."""
        self.goal = goal
        self.is_varied = len(set(self.goal)) > 1
        self._powers = [int(value.as_tuple().exponent) * is_exact for value in goal]
        self.slack = [TEN**power / 2 for power in self._powers]
        """How far a number may be from each goal, and still be written as it."""
        self._steps = _steps(self.goal)
        self._longest = max(map(digit_count, self.goal))
        self.digits = sum(map(digit_count, set(self.goal)))
        self.probe = max(range(len(goal)), key=lambda row: (not self._limit(row), abs(goal[row])))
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

    def is_near(self, numbers: Sequence[float], choices: int = 1) -> bool:
        """A quick test: whether a usual change may lead to the goal, or else a fitted constant.

        `choices` counts the terms that are tested, of which some will fit by chance.
        """
        x, (low, high) = numbers[self.probe], self._bounds[self.probe]
        if not x:
            return low <= 0 <= high and self._holds(numbers)
        for scale in USUAL_SCALES:
            if low <= scale * x <= high and self._holds([scale * n for n in numbers]):
                return True
        y, reach = self._floats[self.probe], self._reach[self.probe]
        if self._holds([abs(n) for n in numbers]) or self._holds([n + 1 for n in numbers]):
            return True
        if self.bits - math.log2(2 + abs(y) / reach) < math.log2(choices) + FITTING_BITS / 2:
            return False
        scaled, shifted = [n * y / x for n in numbers], [n + y - x for n in numbers]
        return self._holds(scaled, reach) or self._holds(shifted, reach)

    def weights(
        self, base: Sequence[float], numbers: Sequence[float], choices: int
    ) -> Iterator[tuple[str, Decimal]]:
        """The shortest factor and divisor that make the numbers what the base lacks of the goal."""
        low, high = -math.inf, math.inf
        for y, slack, b, x in zip(self._floats, map(float, self.slack), base, numbers, strict=True):
            ends = sorted(((y - b - slack) / x, (y - b + slack) / x)) if x else (low, high)
            low, high = max(low, ends[0]), min(high, ends[1])
            if low > high or (not x and abs(y - b) > slack):
                return
        if low * high > 0 and self.is_varied:
            ends = sorted(abs(end) for end in (low, high))
            for name, (constant, *_) in _factors_between(*map(Decimal, ends)).items():
                if math.log2(choices * 10 ** digit_count(constant)) + FITTING_BITS <= self.bits:
                    yield name, constant if low > 0 else -constant

    def constants(self, numbers: Sequence[float], rows: Sequence[int]) -> dict[str, Numbers]:
        """For each operation that has one, the shortest constant for these rows, and its rivals."""
        triples = [(Decimal(f"{numbers[r]:.15g}"), self.goal[r], min(self.slack)) for r in rows]
        ratios = [sorted(((y - s) / x, (y + s) / x)) for x, y, s in triples if x]
        low, high = (f((r[n] for r in ratios), default=TEN * 0) for n, f in enumerate((max, min)))
        found = _factors_between(low, high)
        if len(shifts := {y - x for x, y, _ in triples}) == 1:
            found["add"] = [_decimal(*shifts)]
        return found | {"multiply": [TEN * 0]} if not any(y for _, y, _ in triples) else found

    def conversions(
        self, numbers: Numbers, units: Collection[Unit], given: str = ""
    ) -> Iterator[Change]:
        """From one of the units, or the given one, to another of its dimension."""
        floats, (low, high) = list(map(float, numbers)), self._bounds[self.probe]
        for source in (unit for unit in units if given in ("", unit.name)):
            for unit in (u for u in units if u.dimension == source.dimension and u is not source):
                scale = float(source.size) / float(unit.size)
                shift = float(source.zero - unit.zero) / float(unit.size)
                is_near = low <= floats[self.probe] * scale + shift <= high
                if is_near and self._holds([x * scale + shift for x in floats]):
                    yield (("convert_unit", source.name, unit.name),)

    def limits(self, numbers: Numbers) -> Iterator[Change]:
        """The floor or the cap that some examples were held to."""
        pairs = enumerate(zip(numbers, self.goal, strict=True))
        passed = {(side, y) for row, (x, y) in pairs if (side := self._limit(row)) * (x - y) > 1}
        if len(passed) == 1:
            ((side, limit),) = passed
            yield (("minimum" if side > 0 else "maximum", _decimal(limit)),)

    def is_met(self, numbers: Sequence[int | Decimal]) -> bool:
        triples = zip(numbers, self.goal, self.slack, strict=True)
        return all(goal - slack <= number <= goal + slack for number, goal, slack in triples)

    def scalings(self, numbers: Numbers) -> Iterator[tuple[Change, Numbers]]:
        """Changes of sign and powers of ten, with the numbers that they give."""
        signs: list[tuple[Change, Numbers]] = [((), numbers)]
        if any(x * y < 0 for x, y in zip(numbers, self.goal, strict=True)):
            signs = [
                ((("absolute",),), [abs(x) for x in numbers]),
                ((("negate",),), [-x for x in numbers]),
            ]
        for change, signed in signs:
            yield change, signed
            x, y = max(zip(signed, self.goal, strict=True), key=lambda pair: abs(pair[1]))
            power = round(math.log10(y / x)) if x * y > 0 else 0
            if 0 < abs(power) <= LARGEST_POWER:
                scaled = [x * TEN**power for x in signed]
                if power < 0:
                    yield (*change, ("divide", 10**-power)), scaled
                yield (*change, ("multiply", _decimal(TEN**power))), scaled

    def roundings(self, numbers: Numbers) -> Iterator[Change]:
        errors = [abs(x - y) for x, y in zip(numbers, self.goal, strict=True)]
        if not (largest := max(errors)):
            return
        for step in [step for step in self._steps if step > largest][:MOST_STEPS]:
            modes = MODES if step >= FINEST_DIRECTED else MODES[::3]
            yield from (((mode, _decimal(step)),) for mode in modes)
        if largest <= max(self.slack):
            yield (("round_even", max(0, -round(math.log10(2 * min(self.slack))))),)
        is_near = all(error < abs(y) for error, y in zip(errors, self.goal, strict=True) if error)
        if is_near and self.digits > SPARE_DIGITS:
            ways = ("nearest", "down", "up") if self._longest <= MOST_DIRECTED else ("nearest",)
            yield from ((("round_significant", self._longest, way),) for way in ways)
            if len(set(self._powers)) > 1:
                yield (
                    ("round_to_width", max(len(f"{abs(y):f}".replace(".", "")) for y in self.goal)),
                )
        yield from self._offset_roundings(largest)

    def arithmetic(self, numbers: Numbers) -> Iterator[list[Change]]:
        """Each with its rivals. Any constant fits one example, so an unusual one takes two."""
        x, y = max(zip(numbers, self.goal, strict=True), key=lambda pair: abs(pair[0]))
        if x != y and (self.is_varied or abs(y - x) == 1):
            yield [(_addition(y - x),)]
        for factor in UNIT_FACTORS:
            if abs(x * factor - y) <= max(self.slack):
                yield [(("multiply", factor),)]
            if y and abs(x / factor - y) <= max(self.slack):
                yield [(("divide", factor),)]
        fitted = list(self._factors(numbers)) if self.is_varied else []
        if len(set(numbers)) > 1:
            (x0, y0), *_, (x1, y1) = sorted(zip(numbers, self.goal, strict=True))
            slope = (y1 - y0) / (x1 - x0)
            if (shift := y0 - slope * x0) and (slope > 0 or slope == -1):
                scaling = ("multiply", _decimal(slope)) if slope > 0 else ("negate",)
                fitted.append([(scaling, _addition(shift))])
        yield from (f for f in fitted if fitted_digits(f[0]) + SPARE_DIGITS <= self.digits)

    def _factors(self, numbers: Numbers) -> Iterator[list[Change]]:
        """The shortest factor and divisor within the intervals that rounding allows."""
        for rounding, middles, slack in self._final_roundings():
            triples = zip(numbers, middles, slack, strict=True)
            if bounds := [sorted(((y - s) / x, (y + s) / x)) for x, y, s in triples if x]:
                low, high = max(low for low, _ in bounds), min(high for _, high in bounds)
                for name, constants in _factors_between(low, high).items():
                    yield [((name, constant), *rounding) for constant in constants]

    def _final_roundings(self) -> Iterator[tuple[Change, Numbers, Numbers]]:
        """Each with the middles and half widths of the intervals that it takes to the goal.

        Outputs of unequal places have lost trailing zeros, or keep so many significant digits.
        Prices go to a step, which may miss zero.
        """
        goal, count = self.goal, len(self.goal)
        yield (), goal, [min(self.slack)] * count
        if len(set(self._powers)) > 1:
            yield (("round_significant", self._longest, "nearest"),), goal, self._last_digits(2)
        steps = (
            _steps([y - goal[0] for y in goal]) if len(set(goal)) >= FEWEST_FOR_EVEN_STEPS else []
        )
        for step in [s for s in steps[:MOST_STEPS] if s in PRICE_STEPS and s > 2 * min(self.slack)]:
            offset = remainder(goal[0], step)
            for mode, lean in zip(MODES, (0 * step, step / 2, -step / 2), strict=False):
                rounding: Change = ((mode, _decimal(step)), *[_addition(offset)] * bool(offset))
                yield rounding, [y - offset + lean for y in goal], [step / 2] * count

    def _last_digits(self, parts: int = 1) -> Numbers:
        """A part of each goal's last significant digit, if all have as many as the longest."""
        return [TEN ** (y.adjusted() + 1 - self._longest) / parts for y in self.goal]

    def _limit(self, row: int) -> int:
        """-1 where the goal may be a floor, and 1 a cap: an extreme that is zero or recurs."""
        y = self.goal[row]
        is_marked = len(set(self.goal)) > 2 and (not y or self.goal.count(y) > 1)
        return is_marked and (y == max(self.goal)) - (y == min(self.goal))

    @cached_property
    def _floats(self) -> list[float]:
        return list(map(float, self.goal))

    @cached_property
    def _reach(self) -> list[float]:
        """How far rounding of any usual kind may have moved each goal."""
        fine = [step for step in self._steps if 4 * step <= max(map(abs, self.goal))]
        step = fine[0] if fine and len(set(self.goal)) >= FEWEST_FOR_EVEN_STEPS else 0
        pairs = zip(self.slack, self._last_digits(2), strict=True)
        return [float(max(2 * slack, last, step)) for slack, last in pairs]

    @cached_property
    def _bounds(self) -> list[tuple[float, float]]:
        sides = map(self._limit, range(len(self.goal)))
        return [
            (-math.inf if side < 0 else y - reach, math.inf if side > 0 else y + reach)
            for y, reach, side in zip(self._floats, self._reach, sides, strict=True)
        ]

    def _holds(self, numbers: Sequence[float], more: float = 0) -> bool:
        pairs = zip(numbers, self._bounds, strict=True)
        return all(low - more <= x <= high + more for x, (low, high) in pairs)

    def _offset_roundings(self, largest_error: Decimal) -> Iterator[Change]:
        """Onto a grid that misses zero, such as prices that end in .99."""
        for step in _steps([y - self.goal[0] for y in self.goal])[:MOST_STEPS]:
            if step >= largest_error and (offset := remainder(self.goal[0], step)):
                for mode in MODES[:3]:
                    rounding = (mode, _decimal(step))
                    yield rounding, _addition(offset)
                    yield rounding, _addition(offset - step)
                    yield _addition(-offset), rounding, _addition(offset)


def _steps(numbers: Numbers) -> list[Decimal]:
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


def _factors_between(low: Decimal, high: Decimal) -> dict[str, Numbers]:
    intervals = {"multiply": (low, high), "divide": (1 / high, 1 / low)} if 0 < low <= high else {}
    return {name: found for name, ends in intervals.items() if (found := _shortest(*ends))}


def _shortest(low: Decimal, high: Decimal) -> Numbers:
    """The shortest number in an interval. Where chance would give one so short, its ends follow."""
    top = math.floor(math.log10(high))
    for unit in (TEN**power for power in range(top, top - MOST_DIGITS, -1)):
        if low <= (nearest := round((low + high) / 2 / unit) * unit) <= high:
            finer = unit / 10
            ends = math.ceil(low / finer) * finer, math.floor(high / finer) * finer
            is_loose = high - low > 2 * finer and digit_count(nearest) > 1
            return list(dict.fromkeys(map(_decimal, (nearest, *ends * is_loose))))
    return []


def fitted_digits(change: Change) -> int:
    return sum(digit_count(c) for _, *options in change for c in options if type(c) is Decimal)


def _addition(amount: Decimal) -> tuple[str, Decimal]:
    return "add" if amount > 0 else "subtract", _decimal(abs(amount))


def digit_count(number: Decimal) -> int:
    return len(number.normalize().as_tuple().digits)


def _decimal(number: Decimal) -> Decimal:
    """As a literal of the grammar has it: with no trailing zeros after the point."""
    return Decimal(decimal_from(*decimal_parts(number)))
