"""The scaling, arithmetic and rounding that may lead from some numbers to others."""

import math
from collections.abc import Collection, Iterator
from decimal import Decimal

from synth.operators.arithmetic import remainder
from synth.operators.numerals.units import Unit
from synth.search.strategies.dates_and_numbers.examples import Change
from synth.search.strategies.dates_and_numbers.fitted_constants import (
    MODES,
    MOST_STEPS,
    addition,
    as_literal,
    factors,
    fitted_digits,
)
from synth.search.strategies.dates_and_numbers.shown_numbers import (
    TEN,
    Numbers,
    ShownNumbers,
    dividing_steps,
)

FINEST_DIRECTED = Decimal("0.0001")  # a finer step is only rounded to the nearest, or cut off
MOST_DIRECTED = 4  # significant digits; more are only rounded to the nearest
UNIT_FACTORS = (60, 3600, 24, 12, 1024, 1024**2, 2)  # likely enough to be guessed from one example
SPARE_DIGITS = 2  # that the outputs must have beyond those of a constant fitted to them
LARGEST_POWER = 12


class NumberChanges(ShownNumbers):
    """Candidates only: whoever uses one checks it."""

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
                yield (*change, ("multiply", as_literal(TEN**power))), scaled

    def conversions(
        self, numbers: Numbers, units: Collection[Unit], given: str = ""
    ) -> Iterator[Change]:
        """From one of the units, or the given one, to another of its dimension."""
        floats, (low, high) = list(map(float, numbers)), self.bounds[self.probe]
        for source in (unit for unit in units if given in ("", unit.name)):
            for unit in (u for u in units if u.dimension == source.dimension and u is not source):
                scale = float(source.size) / float(unit.size)
                shift = float(source.zero - unit.zero) / float(unit.size)
                is_near = low <= floats[self.probe] * scale + shift <= high
                if is_near and self.holds([x * scale + shift for x in floats]):
                    yield (("convert_unit", source.name, unit.name),)

    def limits(self, numbers: Numbers) -> Iterator[Change]:
        """The floor or the cap that some examples were held to."""
        pairs = enumerate(zip(numbers, self.goal, strict=True))
        passed = {(side, y) for row, (x, y) in pairs if (side := self.limit(row)) * (x - y) > 1}
        if len(passed) == 1:
            ((side, limit),) = passed
            yield (("minimum" if side > 0 else "maximum", as_literal(limit)),)

    def roundings(self, numbers: Numbers) -> Iterator[Change]:
        errors = [abs(x - y) for x, y in zip(numbers, self.goal, strict=True)]
        if not (largest := max(errors)):
            return
        for step in [step for step in self.steps if step > largest][:MOST_STEPS]:
            modes = MODES if step >= FINEST_DIRECTED else MODES[::3]
            yield from (((mode, as_literal(step)),) for mode in modes)
        if largest <= max(self.slack):
            yield (("round_even", max(0, -round(math.log10(2 * min(self.slack))))),)
        is_near = all(error < abs(y) for error, y in zip(errors, self.goal, strict=True) if error)
        if is_near and self.digits > SPARE_DIGITS:
            ways = ("nearest", "down", "up") if self.longest <= MOST_DIRECTED else ("nearest",)
            yield from ((("round_significant", self.longest, way),) for way in ways)
            if len(set(self.powers)) > 1:
                yield (
                    ("round_to_width", max(len(f"{abs(y):f}".replace(".", "")) for y in self.goal)),
                )
        yield from self._offset_roundings(largest)

    def arithmetic(self, numbers: Numbers) -> Iterator[list[Change]]:
        """Each with its rivals. Any constant fits one example, so an unusual one takes two."""
        x, y = max(zip(numbers, self.goal, strict=True), key=lambda pair: abs(pair[0]))
        if x != y and (self.is_varied or abs(y - x) == 1):
            yield [(addition(y - x),)]
        for factor in UNIT_FACTORS:
            if abs(x * factor - y) <= max(self.slack):
                yield [(("multiply", factor),)]
            if y and abs(x / factor - y) <= max(self.slack):
                yield [(("divide", factor),)]
        fitted = list(factors(self, numbers)) if self.is_varied else []
        if len(set(numbers)) > 1:
            (x0, y0), *_, (x1, y1) = sorted(zip(numbers, self.goal, strict=True))
            slope = (y1 - y0) / (x1 - x0)
            if (shift := y0 - slope * x0) and (slope > 0 or slope == -1):
                scaling = ("multiply", as_literal(slope)) if slope > 0 else ("negate",)
                fitted.append([(scaling, addition(shift))])
        yield from (f for f in fitted if fitted_digits(f[0]) + SPARE_DIGITS <= self.digits)

    def _offset_roundings(self, largest_error: Decimal) -> Iterator[Change]:
        """Onto a grid that misses zero, such as prices that end in .99."""
        for step in dividing_steps([y - self.goal[0] for y in self.goal])[:MOST_STEPS]:
            if step >= largest_error and (offset := remainder(self.goal[0], step)):
                for mode in MODES[:3]:
                    rounding = (mode, as_literal(step))
                    yield rounding, addition(offset)
                    yield rounding, addition(offset - step)
                    yield addition(-offset), rounding, addition(offset)
