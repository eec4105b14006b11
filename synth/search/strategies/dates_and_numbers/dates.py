"""Pieces that write a date, a time or a period."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from synth.operators.dates.moment import MONTHS, WEEKDAYS, Moment
from synth.search.strategies.dates_and_numbers import date_formats, date_schedules
from synth.search.strategies.dates_and_numbers.date_changes import Changes
from synth.search.strategies.dates_and_numbers.date_customs import (
    PART,
    Chain,
    chain_bits,
    likeliest,
)
from synth.search.strategies.dates_and_numbers.date_sources import settled
from synth.search.strategies.dates_and_numbers.examples import (
    Change,
    Examples,
    Output,
    Readings,
    Texts,
    applied,
)
from synth.search.strategies.dates_and_numbers.proposals import Proposals

FIELDS_WORK = 40  # of writing every field of one moment
CHAIN_WORK = 15  # of judging one chain
FAILURE_BITS = 3  # against a reading that fails on unlabelled rows
FISCAL_FIELDS = ("YYYY", "YY", "Q", "MM", "M")
CASES: dict[str, Callable[[str], str]] = {"": str, "upper": str.upper, "lower": str.lower}
SHOWN_BY = {"second": "s", "minute": "H", "hour": "H", "day": "Dd", "week": "DW", "year": "Y"}
"""A change by one of these units shows only in a format with one of those parts; else MQY."""

_NAME = re.compile("|".join(name[:3] for name in (*MONTHS, *WEEKDAYS)), re.IGNORECASE)


class DatePieces:
    def __init__(self, examples: Examples, proposals: Proposals, readings: Readings) -> None:
        self.examples, self.proposals, self.readings = examples, proposals, readings
        self.source = readings[0]
        self._chains_of: dict[object, dict[Texts, list[Chain]]] = {}
        names = _NAME.findall(examples.outputs[0].text)
        self._cases = ["", *(c for c in ("upper", "lower") if any(CASES[c](n) == n for n in names))]

    def as_read(self) -> Iterator[None]:
        for case in self._cases:
            for texts, ways in self._chains(
                self.source.values, self.examples.outputs, case
            ).items():
                self._propose(texts, ways, (), case, "format_date")
            yield

    def as_periods(self) -> Iterator[None]:
        """Both ends have one format, so they are solved together, as twice as many examples."""
        outputs = self.examples.outputs
        for change, unit, term in self._changes.periods():
            ends = [span.start for span in term.values] + [span.end for span in term.values]
            for texts, ways, case in self._fullest(ends, [*outputs, *outputs], unit):
                starts, stops = texts[: len(outputs)], texts[len(outputs) :]
                separator = self.examples.separator(starts, stops)
                if starts != stops and separator and not re.search(r"\d", separator):
                    whole = tuple(a + separator + b for a, b in zip(starts, stops, strict=True))
                    self._propose(whole, ways, change, case, "format_period", separator)
            yield

    def as_moved(self) -> Iterator[None]:
        return self._moved(self._changes.usual())

    def as_scheduled(self, amounts: Sequence[Readings]) -> Iterator[None]:
        yield from self._moved(date_schedules.by_columns(self.examples, self.source, amounts))
        if len(self.examples.outputs) > 1 and not self.proposals.explains_all:
            yield from self._moved(date_schedules.by_rule(self.source))
            yield from self._moved(date_schedules.summer_times(self.source))
            yield from self._moved(date_schedules.by_keys(self.examples, self.source))

    def as_fiscal(self) -> Iterator[None]:
        """Each field is a piece of its own too, since a label may name two years."""
        if self.proposals.explains_all and not re.search("(?i)fy|fisc", self.examples.all_outputs):
            return
        for change in date_schedules.fiscal_years(self.examples, self.source):
            if term := self.examples.changed(self.source, change):
                for texts, ways in self._chains(term.values, self.examples.outputs, "").items():
                    ways = [way for way in ways if all(field in FISCAL_FIELDS for _, field in way)]
                    if ways and not _is_chance(texts, "month"):
                        self._propose(texts, ways, change, "", "format_date")
            yield

    def _moved(self, moves: Iterable[tuple[Change, str]]) -> Iterator[None]:
        for change, unit, term in self._changes.shown(moves):
            for texts, ways, case in self._fullest(term.values, self.examples.outputs, unit):
                if not (self.proposals.is_inside_another(texts) or _is_chance(texts, unit)):
                    self._propose(texts, ways, change, case, "format_date")
                    for rival in date_schedules.unseen_exceptions(change, self.source):
                        other = self.examples.changed(self.source, rival)
                        if other and other.values == term.values:
                            self._propose(texts, ways, rival, case, "format_date", like=change)
            yield

    def _fullest(
        self, moments: Sequence[Moment], outputs: Sequence[Output], unit: str
    ) -> Iterator[tuple[Texts, list[Chain], str]]:
        """The longest pieces whose formats show a change by the unit, with chains and case."""
        parts = SHOWN_BY.get(unit, "MQY")
        for case in self._cases:
            showing = {
                texts: [chain for chain in ways if any(PART[field] in parts for _, field in chain)]
                for texts, ways in self._chains(moments, outputs, case).items()
            }
            found = [texts for texts, ways in showing.items() if ways]
            for texts in found:
                if not any(other != texts and texts[0] in other[0] for other in found):
                    yield texts, showing[texts], case

    def _chains(
        self, moments: Sequence[Moment], outputs: Sequence[Output], case: str
    ) -> dict[Texts, list[Chain]]:
        if (key := (*moments, case)) not in self._chains_of:
            self.examples.spend(FIELDS_WORK + 8 * len(moments))
            fields = date_formats.field_texts(moments, outputs[0].text, CASES[case])
            self._chains_of[key] = date_formats.chains(self.examples, fields, outputs)
        return self._chains_of[key]

    def _propose(
        self,
        texts: Texts,
        ways: list[Chain],
        change: Change,
        case: str,
        writer: str,
        *rest: str,
        like: Change = (),
    ) -> None:
        """A rival is kept as if it were as short as the change that it is `like`."""
        own, unformatted = (
            self.examples.bits(applied(self.source.sketch, (*steps, (writer, "", *rest))))
            for steps in (change, like or change)
        )
        if not self.proposals.is_promising(texts, unformatted + min(map(chain_bits, ways))):
            return
        self.examples.spend(CHAIN_WORK * len(ways))
        before = self.examples.outputs[0].text.partition(texts[0])[0]
        is_decimal = re.fullmatch(r"\d+\.\d+", texts[0])
        is_telling = (len(ways[0]) > 1 and not is_decimal) or writer == "format_period"
        for oddity, layout in likeliest(ways, before, pads_hours=self._pads_hours):
            for reading in self._settled:
                sketch = applied(reading.sketch, (*change, (writer, layout, *rest)))
                against = oddity + FAILURE_BITS * bool(self.examples.failures(reading))
                against += unformatted - own
                sketch = (case, sketch) if case else sketch
                self.proposals.add(texts, sketch, against, is_telling=is_telling and oddity < 3)

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self.examples, self.source, max(self.proposals.telling, key=len, default=""))

    @cached_property
    def _settled(self) -> Readings:
        return settled(self.examples, self.readings)

    @cached_property
    def _pads_hours(self) -> bool:
        """Whether no input has an hour of one digit, except on the 12-hour clock."""
        rows = [*self.examples.problem.rows, *self.examples.problem.unlabelled]
        return not re.search(r"(?i)(?<![\d:])\d:\d\d(?![\d:]* ?[ap])", str(rows))


def _is_chance(texts: Texts, unit: str) -> bool:
    """Some move through the calendar gives any one small number."""
    is_one_number = len(set(texts)) == 1 and texts[0].isdigit() and len(texts[0]) <= 2
    return is_one_number and unit not in ("second", "minute", "hour")
