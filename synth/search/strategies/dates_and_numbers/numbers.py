"""Pieces that write a number: one that is read, or one that is calculated from several."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations

from synth.operators.dates.moment import WHOLE_DATE
from synth.operators.roles import Role
from synth.search.strategies.dates_and_numbers import (
    date_schedules,
    keyed_constants,
    number_goals,
    number_sources,
    number_spans,
)
from synth.search.strategies.dates_and_numbers.calculations import Calculations, Term
from synth.search.strategies.dates_and_numbers.date_sources import settled
from synth.search.strategies.dates_and_numbers.examples import (
    Evaluated,
    Examples,
    Readings,
    columns_of,
)
from synth.search.strategies.dates_and_numbers.number_fitting import Fitter
from synth.search.strategies.dates_and_numbers.number_goals import Goal, NumeralGoal
from synth.search.strategies.dates_and_numbers.proposals import Proposals

MOST_CALCULATIONS = 24  # that are run exactly, for one goal in one stage
MOST_RIVALS = 4  # of those, once the goal is explained
TO_ROUND_CALCULATED = 7  # bits that a goal must hold
PACKED_WRITERS = ("to_base", "to_hex_bytes")  # whose texts may run into their neighbours
# These read the name of a number, with which nobody calculates.
CODES = ("parse_base", "parse_letters", "character_code", "parse_roman", "calculate", "utc_offset")


class NumberPieces:
    def __init__(self, examples: Examples, proposals: Proposals) -> None:
        self.examples, self.proposals = examples, proposals
        self.goals, self._fitter = number_goals.goals(examples), Fitter(examples, proposals)

    @cached_property
    def amounts(self) -> list[Readings]:
        return number_sources.number_sources(self.examples)

    def open_goals(self) -> list[Goal]:
        """Those that are neither copied, nor explained, nor a part of a date."""
        dated = re.findall(r"\d+", " ".join(self.proposals.telling))
        goals = (goal for goal in self.goals if not (goal.is_copied or goal.is_explained))
        return [goal for goal in goals if goal.lead not in dated and any(goal.changes.goal)]

    def from_source(self, readings: Readings) -> Iterator[None]:
        is_code = readings[0].sketch[0] in CODES
        for goal in self.goals:
            if goal.is_copied or is_code or not any(goal.changes.goal):
                self._fitter.check(readings, (), goal)
            else:
                self._fitter.fit(readings, goal)
            yield
        self._write_by_cues(readings)
        if not is_code:
            numerals = [goal for goal in self.goals if isinstance(goal, NumeralGoal)]
            for low, high in combinations(numerals, 2):
                number_spans.write_ranges(self.proposals, readings, low, high)
            number_spans.write_durations(self.proposals, readings)
        yield

    def from_calculation(self, term: Evaluated) -> None:
        self.examples.spend(5 * len(self.goals))
        for goal in self.goals:
            if not goal.is_copied and goal.changes.is_near(list(map(float, term.values))):
                self._fitter.fit([term], goal, may_round=goal.changes.bits > TO_ROUND_CALCULATED)
        if term.sketch[0] == "time_between":
            number_spans.write_durations(self.proposals, [term])

    def calculated(
        self, dates: Sequence[Readings], spans: Sequence[Evaluated]
    ) -> Iterator[Iterable[None]]:
        """Stages of ever longer calculations, for the goals that have no explanation yet."""
        days = [d for d in dates if d[0].values[0].known.startswith(WHOLE_DATE)]
        calculations = Calculations(self.examples, self._operands(days, spans))
        yield chain(
            *(self._try_terms(calculations, calculations.small(), g) for g in self.open_goals()),
            map(self.from_calculation, number_sources.summaries(self.examples)),
            *map(self._from_calendar, days),
        )
        for goal in self.open_goals():
            terms = chain(calculations.reciprocals(goal.changes), calculations.larger(goal.changes))
            yield self._try_terms(calculations, terms, goal)
        for goal in self.open_goals():
            yield self._by_keys(calculations, goal)

    def _operands(self, days: Sequence[Readings], spans: Sequence[Evaluated]) -> list[Readings]:
        """The digits of a date or a time are none, but the time from one to another is."""
        forward = [s for s in spans if min(s.values) >= 0 and s.sketch[1][0] != "round_date"]
        minutes = [span for span in forward if span.sketch[-1] == "minutes"][:1]
        hours = filter(None, (self.examples.then(span, "divide", 60) for span in minutes))
        lengths = [*hours, *minutes, *(s for s in forward if s.sketch[-1] in ("days", "both"))]
        dated = {name for term in chain(minutes, *days) for name in columns_of(term.sketch)}
        clocks = [c.sketch for c in self.examples.columns if re.search(r"\d:\d\d", c.values[0])]
        amounts = [
            list(map(self._as_quotient, readings))
            for readings in self.amounts
            if readings[0].sketch[0] not in CODES
            and not columns_of(readings[0].sketch) & dated
            and (readings[0].sketch[0] == "parse_duration" or readings[0].sketch[1] not in clocks)
        ]
        if days and not spans:
            lengths += number_sources.days_of_month(
                self.examples, settled(self.examples, days[0])[0]
            )
        return [[length] for length in lengths] + amounts

    def _as_quotient(self, term: Evaluated) -> Evaluated:
        """Hours as minutes over 60, so that a product of them can be exact."""
        if term.sketch[::2] == ("parse_duration", "hours"):
            return Evaluated(("divide", (*term.sketch[:2], "minutes"), 60), term.values)
        return term

    def _try_terms(
        self, calculations: Calculations, terms: Iterable[Term | None], goal: Goal
    ) -> Iterator[None]:
        left, may_round = MOST_CALCULATIONS, goal.changes.bits > TO_ROUND_CALCULATED
        for term in terms:
            self.examples.spend(5)
            if term and not goal.changes.is_near(term.values):
                continue
            if term and (readings := calculations.readings(term)):
                self._fitter.fit(readings, goal, may_round=may_round)
                left -= MOST_CALCULATIONS // MOST_RIVALS if goal.is_explained else 1
            if left <= 0 or (goal.is_explained and not term):
                return
            yield

    def _by_keys(self, calculations: Calculations, goal: Goal) -> Iterator[None]:
        for readings in keyed_constants.calculations(self.examples, calculations, goal.changes):
            if readings:
                self._fitter.check(readings, (), goal)
            yield

    def _from_calendar(self, readings: Readings) -> Iterator[None]:
        """An age on a fixed day, or a half of the year."""
        examples = self.examples
        for goal in self.open_goals():
            counts = [int(value) for value in goal.changes.goal]
            if len(set(counts)) == 1 or not goal.changes.is_met(counts):
                continue
            moment = settled(examples, readings)[0]
            if set(counts) == {1, 2}:
                for change in ((), *date_schedules.fiscal_years(examples, moment)):
                    self._fitter.check([moment], (*change, ("half_of_year",)), goal)
            with suppress(OverflowError, ValueError):  # beyond the calendar
                for term in date_schedules.to_fixed_dates(examples, moment, counts):
                    self._fitter.check([term], (), goal)
            yield

    def _write_by_cues(self, readings: Readings) -> None:
        """In the notations that the outputs suggest, such as ordinals and other bases."""
        examples, term = self.examples, readings[0]
        for writer in examples.playing(Role.WRITER):
            for call in examples.calls(writer, examples.all_outputs, term.values[0]):
                for change, texts in number_goals.spellings(examples, term, call):
                    if writer.name in PACKED_WRITERS or examples.are_pieces(texts):
                        self.proposals.add_each(readings, change, texts)
