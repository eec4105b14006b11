"""From one number of the inputs to one of the outputs: the changes, checked exactly."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import chain

from synth.operators.numerals.measures import units_named
from synth.operators.numerals.units import EVERYDAY_UNITS, Unit, units
from synth.search.strategies.dates_and_numbers.examples import Change, Evaluated, Examples, Readings
from synth.search.strategies.dates_and_numbers.fitted_constants import fitted_digits
from synth.search.strategies.dates_and_numbers.number_goals import Goal
from synth.search.strategies.dates_and_numbers.proposals import Proposals

CHANGES_WORK = 40  # of suggesting changes, for each example
# The bits that a goal must hold, so that chance does not account for…
TO_GUESS_UNITS = 7  # a conversion between units that nothing names
TO_BE_EXPLAINED = 12  # one program that fits
TO_ROUND_CONVERTED = 10
DIGIT_BITS = 4  # more, for each digit of a constant that is fitted to it


class Fitter:
    def __init__(self, examples: Examples, proposals: Proposals) -> None:
        self.examples, self.proposals = examples, proposals

    def check(
        self, readings: Readings, change: Change, goal: Goal, rivals: Sequence[Evaluated] = ()
    ) -> None:
        """Propose the change in every way that writes its result as the goal, and its rivals."""
        term = self.examples.changed(readings[0], change)
        if term and goal.changes.is_met(term.values):
            fitted = DIGIT_BITS * fitted_digits(change)
            for writing, texts in goal.writings(term):
                self.proposals.add_each(readings, (*change, *writing), texts)
                if rivals:
                    self.proposals.add_each([term, *rivals], writing, texts)
                goal.is_explained |= goal.changes.bits > TO_BE_EXPLAINED + fitted
                if change[-1:] == (("multiply", 100),) and writing[0][0] == "format_number":
                    as_percent = "format_number", f"{writing[0][1]}%"
                    self.proposals.try_piece(readings, (*change[:-1], as_percent))

    def fit(self, readings: Readings, goal: Goal, *, may_round: bool = True) -> None:
        """Try every change that the numbers suggest. A format rounds in any case."""
        changes, numbers = goal.changes, list(map(Decimal, readings[0].values))
        self.examples.spend(CHANGES_WORK * (1 + len(numbers)))
        with suppress(ArithmeticError, ValueError):  # numbers too far apart in size to compare
            scalings = list(changes.scalings(numbers))
            if readings[0].sketch[-1] == "minutes":
                scalings.append(((("divide", 60),), [n / 60 for n in numbers]))
            for scaling, scaled in scalings:
                self._check_rounded(readings, scaling, scaled if may_round else (), goal)
            for converted, change in self._conversions(readings, goal):
                term = self.examples.changed(converted[0], change)
                exact = term.values if term and changes.bits > TO_ROUND_CONVERTED else ()
                self._check_rounded(converted, change, list(map(Decimal, exact)), goal)
            for change, *rivals in changes.arithmetic(numbers):
                others = (self.examples.changed(readings[0], rival) for rival in rivals)
                self.check(readings, change, goal, list(filter(None, others)))

    def _check_rounded(
        self, readings: Readings, change: Change, numbers: Sequence[Decimal], goal: Goal
    ) -> None:
        """The change alone, and with each rounding of the numbers that it gives, if any."""
        self.check(readings, change, goal)
        if numbers:
            for rounding in chain(goal.changes.limits(numbers), goal.changes.roundings(numbers)):
                self.check(readings, (*change, *rounding), goal)

    def _conversions(self, readings: Readings, goal: Goal) -> Iterator[tuple[Readings, Change]]:
        """A measure is read straight in the wanted unit."""
        changes, numbers = goal.changes, readings[0].values
        if changes.bits < TO_GUESS_UNITS:
            return
        self.examples.spend(10 * len(self._units))
        yield from ((readings, change) for change in changes.conversions(numbers, self._units))
        for reading in (reading for reading in readings if reading.sketch[0] == "parse_measure"):
            _, text, source = reading.sketch
            cells = Evaluated(text, self.examples.values(text))
            for ((_, start, unit),) in changes.conversions(numbers, units().values(), source):
                calls = ("parse_measure", unit), ("parse_measure_from", unit, start)
                yield from (([term], ()) for term in self.examples.each(cells, calls))

    @cached_property
    def _units(self) -> list[Unit]:
        """Those that an example names, and the everyday ones."""
        texts = ["\n".join(cells.values) for cells in self.examples.columns]
        named = chain.from_iterable(map(units_named, [*texts, self.examples.all_outputs]))
        return list(dict.fromkeys([*named, *map(units().__getitem__, EVERYDAY_UNITS)]))
