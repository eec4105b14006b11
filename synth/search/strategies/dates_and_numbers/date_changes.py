"""The roundings, shifts and periods of a moment that the outputs may be showing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain

from synth.operators.dates.calculating import UNIT_SECONDS, read_step
from synth.operators.dates.moment import MONTHS, WEEKDAYS, Moment
from synth.search.strategies.dates_and_numbers.date_sources import USUAL_READINGS, may_hold_date
from synth.search.strategies.dates_and_numbers.examples import Change, Evaluated, Examples

# Of steps that fit equally, the one that people use most comes first.
CLOCK_STEPS = (
    "1 hour", "30 minutes", "2 hours", "15 minutes", "10 minutes", "3 hours", "4 hours",
    "6 hours", "20 minutes", "5 minutes", "1 minute", "12 hours", "8 hours", "2 minutes",
    "45 minutes", "90 minutes", "30 seconds", "15 seconds", "10 seconds", "20 seconds",
    "5 seconds", "1 second",
)  # fmt: skip
CALENDAR_STEPS = (
    "1 month",
    "1 week",
    "1 quarter",
    "1 year",
    "1 day",
    "6 months",
    "10 years",
    "5 years",
)
MODES = {"down": 0, "nearest": 2, "up": 4}  # how many places further down that list each counts
OFFSETS = {
    "second": ("5 seconds", "10 seconds", "15 seconds"),
    "minute": ("15 minutes", "5 minutes", "10 minutes", "30 minutes"),
    "hour": ("30 minutes", "1 hour", "15 minutes", "45 minutes", "2 hours", "3 hours", "6 hours"),
    "week": ("6 days",),  # weeks from Sunday
}
CLOCK_SHIFTS = {"hours": range(1, 13), "minutes": (1, 5, 10, 15, 20, 30, 45, 90)}
CALENDAR_SHIFTS = {
    "days": (1, 2, 3, 4, 5, 7, 10, 14, 30, 60, 90),
    "months": (1, 2, 3, 6, 9),
    "years": (1, 2, 3, 5, 10),
}


class Changes:
    """Each change is tried on the first example, and kept if that output shows its result."""

    def __init__(self, examples: Examples, source: Evaluated, explained: str) -> None:
        """`explained` is a piece of the first output that the moment gives unchanged."""
        self.examples, self.source = examples, source
        self._first = Evaluated(source.sketch, source.values[:1])
        known = source.values[0].known
        self._has_clock, self._has_date = "T" in known, "Q" in known or "Y" in known
        self._shown = [_Shown(output.text, explained) for output in examples.outputs]
        self._has_date &= self._shown[0].has_more_dates
        self._steps = CLOCK_STEPS * self._has_clock + CALENDAR_STEPS * self._has_date

    def periods(self) -> Iterator[tuple[Change, str, Evaluated]]:
        """Each with the unit of its step, and its result."""
        for step in self._steps if self._shown[0].count > 1 else ():
            unit = read_step(step)[1]
            for base in self._periods_of(step):
                first = self.examples.changed(self._first, (base,))
                if not first or not self._shown[0].shows(first.values[0].start.at, unit):
                    continue
                for change in ((base,), (base, ("inclusive_period",))):
                    term = self.examples.changed(self.source, change)
                    if term and self._are_shown([span.end for span in term.values], unit):
                        yield change, unit, term

    def usual(self) -> Iterator[tuple[Change, str]]:
        """Roundings and shifts, each with its unit."""
        return chain(self._roundings(), self._shifts(), self._period_ends())

    def shown(self, moves: Iterable[tuple[Change, str]]) -> Iterator[tuple[Change, str, Evaluated]]:
        """Those that the outputs show, and that move the moment on some example; with results."""
        for change, unit in moves:
            first = self.examples.changed(self._first, change)
            is_shown = first and self._shown[0].shows(first.values[0].at, unit)
            term = self.examples.changed(self.source, change) if is_shown else None
            if term and term.values != self.source.values and self._are_shown(term.values, unit):
                yield change, unit, term

    def _are_shown(self, moments: Sequence[Moment], unit: str) -> bool:
        return all(shown.shows(m.at, unit) for shown, m in zip(self._shown, moments, strict=True))

    def _periods_of(self, step: str) -> Iterator[tuple[str, ...]]:
        yield "period", step
        for offset in OFFSETS.get(read_step(step)[1], ()):
            if _seconds(offset) < _seconds(step):
                yield "offset_period", step, offset

    def _roundings(self) -> Iterator[tuple[Change, str]]:
        ranked = [
            (rank + delay, step, mode)
            for mode, delay in MODES.items()
            for rank, step in enumerate(self._steps)
            if mode != "nearest" or read_step(step)[1] not in ("quarter", "year")
        ]
        for _, step, mode in sorted(ranked, key=lambda entry: entry[0]):
            yield (("round_date", step, mode),), read_step(step)[1]

    def _period_ends(self) -> Iterator[tuple[Change, str]]:
        for step in self._steps:
            unit = read_step(step)[1]
            for base in self._periods_of(step):
                yield (base, ("period_end",)), unit
                if base[0] == "period":
                    yield (base, ("inclusive_period",), ("period_end",)), unit
                else:
                    yield (base, ("period_start",)), unit

    def _shifts(self) -> Iterator[tuple[Change, str]]:
        usual = (CLOCK_SHIFTS if self._has_clock else {}) | (
            CALENDAR_SHIFTS if self._has_date else {}
        )
        shifts = [(sign * n, unit) for unit, ns in usual.items() for n in ns for sign in (1, -1)]
        for count, unit in dict.fromkeys([*shifts, *self._exact_shifts()]):
            yield (("add_time", count, unit),), unit.removesuffix("s")

    def _exact_shifts(self) -> Iterator[tuple[int, str]]:
        """The distance to whatever date or time the first output can be read as."""
        output = Evaluated((), (self.examples.outputs[0].text,))
        for read in self.examples.each(output, USUAL_READINGS):
            start, end = self.source.values[0], read.values[0]
            if "T" in end.known and self._has_clock:
                minutes = 60 * (end.at.hour - start.at.hour) + end.at.minute - start.at.minute
                yield (minutes + 720) % 1440 - 720, "minutes"  # the nearer way round the clock
                if "Y" in end.known and "Y" in start.known:
                    yield (end.at - start.at) // timedelta(minutes=1), "minutes"
            if "Y" in end.known and "Y" in start.known:
                yield (end.at.date() - start.at.date()) // timedelta(days=1), "days"
                yield end.at.year - start.at.year, "years"
                yield 12 * (end.at.year - start.at.year) + end.at.month - start.at.month, "months"


class _Shown:
    """The numbers and names in an output."""

    def __init__(self, text: str, explained: str) -> None:
        self.count = len(re.findall(r"[0-9]+|[A-Za-z]{3,}", text))
        self.numbers = _numbers(text)
        clocks = re.findall(r"(?<![\d:])(\d\d?):(\d\d)", text)
        self.clocks = {(int(hour) % 12, int(minute)) for hour, minute in clocks}
        # A change of date has to explain something new, outside the times of day.
        self.rest = re.sub(
            r"\d\d?:[\d:]+", "", text.replace(explained, " ", bool(explained))
        ).lower()
        self.rest_numbers = _numbers(self.rest)
        self.has_more_dates = may_hold_date(self.rest)

    def shows(self, at: datetime, unit: str) -> bool:
        """Whether it could hold the part of a moment that a change by this unit decides."""
        if unit == "second":
            return at.second in self.numbers
        if unit in ("minute", "hour"):
            if self.clocks:
                return (at.hour % 12, at.minute) in self.clocks
            has_hour = at.hour in self.numbers or (at.hour % 12 or 12) in self.numbers
            return has_hour and (unit == "hour" or at.minute in self.numbers)
        if unit in ("day", "week"):
            return at.day in self.rest_numbers or WEEKDAYS[at.weekday()][:3].lower() in self.rest
        if unit == "year":
            return at.year % 100 in self.rest_numbers
        names = (f"q{(at.month + 2) // 3}", MONTHS[at.month - 1][:3].lower())
        has_number = not self.rest_numbers.isdisjoint((at.month, at.day, at.year % 100))
        return has_number or any(name in self.rest for name in names)


def _numbers(text: str) -> set[int]:
    """Each run of digits, and the pairs that a long one may be packed from."""
    runs = re.findall(r"[0-9]{1,14}", text)
    packed = [run.zfill(len(run) + len(run) % 2) for run in runs if len(run) > 2]
    return set(
        map(int, runs + [run[at : at + 2] for run in packed for at in range(0, len(run), 2)])
    )


def _seconds(step: str) -> int:
    count, unit = read_step(step)
    return count * UNIT_SECONDS[unit]
