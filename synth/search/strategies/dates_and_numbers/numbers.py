"""Pieces that write a number, a range or a length of time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import combinations, product
from operator import contains

from synth.language.types import Row
from synth.operators.arithmetic import add, remainder, subtract
from synth.operators.numerals.reading import numeral_pattern
from synth.search.strategies.dates_and_numbers import date_formats, number_formats
from synth.search.strategies.dates_and_numbers.date_customs import likeliest
from synth.search.strategies.dates_and_numbers.date_sources import Readings
from synth.search.strategies.dates_and_numbers.examples import (
    LONGEST_CELL,
    LONGEST_SEPARATOR,
    Examples,
    Texts,
)
from synth.search.strategies.dates_and_numbers.number_changes import NumberChanges
from synth.search.strategies.dates_and_numbers.number_formats import Target
from synth.search.strategies.dates_and_numbers.number_sources import CLOCK_UNITS, distinct
from synth.search.strategies.dates_and_numbers.proposals import Proposals
from synth.search.strategies.dates_and_numbers.sketches import Change, Evaluated, applied

CHANGES_WORK = 25  # of suggesting changes, for each example
LARGEST = 10**18
RANGE_FORMATS = 3
DURATION_FIELDS = ("Hm", "Hms", "ms", "DH", "DHm", "DHms")


class Goal:
    """A target, with what is worked out about it once for all sources."""

    def __init__(self, examples: Examples, target: Target) -> None:
        self.examples, self.target = examples, target
        self.changes = NumberChanges(target)
        pairs = zip(target.numerals, examples.problem.rows, strict=True)
        self.is_copied = all(numeral[0] in _numerals(row) for numeral, row in pairs)
        """Whether every input holds the numeral as it stands, which needs no explaining."""

    @cached_property
    def formats(self) -> dict[str, Texts]:
        return number_formats.formats(self.examples, self.target)


class NumberPieces:
    def __init__(self, examples: Examples, proposals: Proposals) -> None:
        self.examples, self.proposals = examples, proposals
        self.goals = [Goal(examples, target) for target in number_formats.targets(examples)]

    def from_source(self, readings: Readings) -> Iterator[None]:
        for goal in self.goals:
            with suppress(ArithmeticError, ValueError):  # numbers too far apart in size to compare
                self._write_numbers(readings, goal)
            yield
        for low, high in combinations(self.goals, 2):
            self._write_ranges(readings, low, high)
        self._write_specially(readings)
        self._write_durations(readings)
        yield

    def from_calculation(self, term: Evaluated) -> None:
        """The result of arithmetic is only scaled, and rounded by its format."""
        for goal in (goal for goal in self.goals if not goal.is_copied):
            self.examples.spend(15 * len(term.values))
            for change, _ in goal.changes.scalings(list(map(Decimal, term.values))):
                self._try_number([term], change, goal)
            if term.sketch[-1] == "minutes":
                self._try_number([term], (("divide", 60),), goal)
        if term.sketch[0] == "time_between":
            self._write_durations([term])

    def _write_numbers(self, readings: Readings, goal: Goal) -> None:
        if goal.is_copied:
            self._try_number(readings, (), goal)
            return
        changes, numbers = goal.changes, list(map(Decimal, readings[0].values))
        self.examples.spend(CHANGES_WORK * (1 + len(numbers)))
        for scaling, scaled in changes.scalings(numbers):
            for rounding in ((), *changes.roundings(scaled)):
                self._try_number(readings, (*scaling, *rounding), goal)
        for change in changes.arithmetic(numbers):
            self._try_number(readings, change, goal)

    def _try_number(self, readings: Readings, change: Change, goal: Goal) -> None:
        term = self.examples.changed(readings[0], change)
        if term and goal.changes.is_met(term.values):
            for layout, texts in self._fitting_formats(term, goal).items():
                written = self.examples.then(term, "format_number", layout)
                if written and written.values == texts:
                    self._propose(readings, (*change, ("format_number", layout)), texts)
                    if change[-1:] == (("multiply", 100),):
                        self._try(readings, (*change[:-1], ("format_number", layout + "%")))

    def _fitting_formats(self, term: Evaluated, goal: Goal) -> dict[str, Texts]:
        """Whole numbers that needed no rounding are no reason to round others."""
        if max(goal.target.places) or term.values != goal.target.values:
            return goal.formats
        keeps_places = any(n % 1 for n in self.examples.elsewhere(term) if n and abs(n) < LARGEST)
        return {
            f: texts
            for f, texts in goal.formats.items()
            if (".*" in f or ",*" in f) == keeps_places
        }

    def _write_ranges(self, readings: Readings, low: Goal, high: Goal) -> None:
        first, second = low.target.numerals[0], high.target.numerals[0]
        triples = zip(low.target.values, readings[0].values, high.target.values, strict=True)
        is_near = 0 < second.start() - first.end() <= LONGEST_SEPARATOR
        is_in_clock = first.string.endswith(":", 0, first.start())
        if is_in_clock or not is_near or not all(a <= x < b + 1 and a < b for a, x, b in triples):
            return
        layouts = list(high.formats | low.formats)[:RANGE_FORMATS]
        for changes in _buckets(low.target, high.target):
            if sum(self._try_range(readings, *pair) for pair in product(changes, layouts)):
                return

    def _try_range(self, readings: Readings, change: Change, layout: str) -> bool:
        span = self.examples.changed(readings[0], change)
        if not (ends := span and self.examples.then(span, "format_range", layout, "\0")):
            return False
        starts, stops = zip(*(text.split("\0") for text in ends.values), strict=True)
        if separator := self.examples.separator(starts, stops):
            texts = tuple(text.replace("\0", separator) for text in ends.values)
            self._propose(readings, (*change, ("format_range", layout, separator)), texts)
        return bool(separator)

    def _write_specially(self, readings: Readings) -> None:
        """Ordinals, abbreviations and other bases."""
        number, output = readings[0].values[0], self.examples.outputs[0].text
        if re.search(r"\d(st|nd|rd|th)", output):
            self._try(readings, (("ordinal",),))
        if re.search(r"\d[KMBT]\b", output):
            for layout in ("0.#", "0.0", "0", "0.##", "0.00"):
                self._try(readings, (("abbreviate", layout),))
        if isinstance(number, int) and number > 1:
            for writer in _other_bases(number, output):
                for change in ((writer,), (writer, ("lower",))):
                    written = self.examples.changed(readings[0], change)
                    if written and all(map(contains, self.examples.problem.goal, written.values)):
                        self._propose(readings, change, written.values)

    def _write_durations(self, readings: Readings) -> None:
        if re.search(r"\d(:| ?[dhm])\D{0,9}\d", self.examples.outputs[0].text, re.IGNORECASE):
            for unit, letters in product(CLOCK_UNITS, DURATION_FIELDS):
                for layout in self._duration_formats(readings[0], unit, letters):
                    self._try(readings, (("format_duration", unit, layout),))

    def _duration_formats(self, term: Evaluated, unit: str, letters: str) -> Iterator[str]:
        """Those with just these fields, in this order."""
        outputs = self.examples.outputs
        written = self.examples.then(term, "format_duration", unit, " ".join(letters))
        if not written or not all(count in outputs[0].text for count in written.values[0].split()):
            return
        fields = dict(zip(letters, zip(*map(str.split, written.values), strict=True), strict=True))
        fields |= {f * 2: tuple(n.zfill(2) for n in counts) for f, counts in fields.items()}
        for ways in date_formats.chains(self.examples, fields, outputs).values():
            if full := [way for way in ways if [f[0] for _, f in way] == list(letters)]:
                yield from (layout for _, layout in likeliest(full, "", pads_hours=False))

    def _try(self, readings: Readings, change: Change) -> None:
        written = self.examples.changed(readings[0], change)
        if written and self.examples.are_pieces(written.values):
            self._propose(readings, change, written.values)

    def _propose(self, readings: Readings, change: Change, texts: Texts) -> None:
        for reading in distinct(self.examples, readings):
            self.proposals.add(texts, applied(reading.sketch, change))


def _numerals(row: Row) -> list[str]:
    return [
        match[0] for cell in row for match in numeral_pattern(".").finditer(cell[:LONGEST_CELL])
    ]


def _buckets(low: Target, high: Target) -> Iterator[list[Change]]:
    """The ranges that end at the high number, and those one unit longer: the rounder size first."""
    start, width = low.values[0], subtract(high.values[0], low.values[0])
    unit = Decimal(f"1E-{max(high.places)}")
    sizes: list[tuple[Decimal, Change]] = [
        (width, ()),
        (add(width, unit), (("inclusive_bucket",),)),
    ]
    for size, ending in sorted(sizes, key=lambda entry: bool(remainder(entry[0], 5 * unit))):
        if offset := remainder(start, size):
            is_round = size < 10 * unit or not remainder(size, 5 * unit)
            if is_round or len(set(low.values)) > 1:
                yield [(("offset_bucket", size, offset), *ending)]
        else:
            yield [((name, size), *ending) for name in ("bucket", "upper_bucket")]


def _other_bases(number: int, output: str) -> Iterator[tuple[object, ...]]:
    for base, letter in ((16, "X"), (2, "b"), (8, "o")):
        digits = format(number, letter)
        if (digits != str(number) or re.search("#|0x", output)) and (
            match := re.search(f"0*{digits}", output.upper())
        ):
            yield from (("to_base", base, width) for width in (1, len(match[0]), 2))
    data = f"{number:X}".zfill((number.bit_length() + 7) // 8 * 2)
    for separator in "-: ":
        pairs = separator.join(re.findall("..", data))
        if separator in output and (
            match := re.search(f"(?:00{separator})*{pairs}", output.upper())
        ):
            most = match[0].count(separator) + 1
            yield from (("to_hex_bytes", count, separator) for count in range(most, 1, -1))
