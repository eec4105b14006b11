"""The moves of an office's calendar: by another column, to a working day, into a fiscal year."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import product

from synth.operators.dates.calculating import add_time
from synth.operators.dates.moment import MONTHS, WEEKDAYS, WHOLE_DATE
from synth.search.strategies.dates_and_numbers import keyed_constants
from synth.search.strategies.dates_and_numbers.examples import (
    Change,
    Evaluated,
    Examples,
    Readings,
    columns_of,
)

MOST_AMOUNTS = 6
WORKDAY_COUNTS = (*range(1, 11), 14, 15, 20, 21, 25, 30, 45, 60)
TERMS = (7, 10, 14, 15, 21, 28, 30, 45, 60, 90)  # days to pay
FISCAL = r"(?i)fy|fisc|\b[qhp] ?\d|\d[qhp]\d?\b|\d\d[-/](\d\d){1,2}\b(?![-/])"

MONTH_END: Change = (("period", "1 month"), ("inclusive_period",), ("period_end",))
DAY_BEFORE: Change = (("add_time", -1, "days"),)
ROLLS: tuple[Change, ...] = tuple((("roll_date", "workday", way),) for way in ("forward", "back"))

Move = tuple[Change, str]  # with the smallest unit that it alters


def by_columns(
    examples: Examples, source: Evaluated, amounts: Sequence[Readings]
) -> Iterator[Move]:
    """By a number or a term that the row holds, with what commonly follows."""
    known, own = source.values[0].known, columns_of(source.sketch)
    counts = [
        examples.fullest(readings)
        for readings in amounts
        if columns_of(readings[0].sketch).isdisjoint(own) or readings[0].sketch[0] == "utc_offset"
    ]
    counts = [count for count in counts if any(count.values)][:MOST_AMOUNTS]
    counts += filter(None, [examples.then(count, "negate") for count in counts])
    if "T" in known:
        for count, unit in product(counts, ("minutes", "hours", "seconds")):
            yield (("add_amount", count, unit),), "minute"
    if not known.startswith(WHOLE_DATE):
        return
    terms = [cells for cells in examples.columns if columns_of(cells.sketch).isdisjoint(own)]
    steps = [
        ("add_amount", *pair) for pair in product(counts, ("days", "months", "years", "weeks"))
    ]
    steps += [("add_workdays", count) for count in counts]
    steps += [("add_term", cells) for cells in terms if re.search(r"\d.?[a-z]", str(cells.values))]
    for step in steps:
        yield from (((step, *then), "day") for then in ((), DAY_BEFORE, MONTH_END, *ROLLS))
        yield (*MONTH_END, step), "day"
        if step[0] == "add_workdays":  # where the first day counts
            yield (*DAY_BEFORE, step), "day"


def by_keys(examples: Examples, source: Evaluated) -> Iterator[Move]:
    for change in keyed_constants.terms(examples, source):
        yield change, "hour" if change[0][-1] == "hours" else "day"


def by_rule(source: Evaluated) -> Iterator[Move]:
    """To a working day, a day of the week or a month's end, perhaps after a fixed term."""
    if not source.values[0].known.startswith(WHOLE_DATE):
        return
    changes: list[Change] = [*ROLLS]
    changes += [(("add_workdays", sign * n),) for n in WORKDAY_COUNTS for sign in (1, -1)]
    for day, (way, sign) in product(WEEKDAYS, (("forward", 1), ("back", -1))):
        roll = "roll_date", day, way
        changes += [(roll,), (("add_time", sign, "days"), roll)]
    for shift in [*((n, "days") for n in TERMS), *((n, "months") for n in (1, -1, 2, 3, 6, 12))]:
        later = "add_time", *shift
        changes += [(later, *then) for then in (MONTH_END, DAY_BEFORE, *ROLLS)]
        changes += [(*MONTH_END, later), (later, ("round_date", "1 month", "down"))]
        changes += [(later, ("period", "1 month"), ("period_end",))]
    changes += [(*MONTH_END, *ROLLS[1]), (*MONTH_END, ("add_workdays", 1))]
    changes += [(("round_date", "1 month", "down"), *ROLLS[0])]
    yield from ((change, "day") for change in changes)


def fiscal_years(examples: Examples, source: Evaluated) -> Iterator[Change]:
    if source.values[0].known.startswith("YQM") and re.search(FISCAL, examples.all_outputs):
        for month, naming in product(MONTHS[1:], ("end", "start")):
            yield (("fiscal_date", month, naming),)
        for naming in ("end", "start"):  # the British tax year, from 6 April
            yield ("add_time", -5, "days"), ("fiscal_date", "April", naming)


def unseen_exceptions(change: Change, source: Evaluated) -> Iterator[Change]:
    """What a move may really be, where no example falls on a weekend or in another season."""
    name, *options = change[-1]
    if source.values[0].known.startswith(WHOLE_DATE) and name in ("add_time", "add_amount"):
        count, unit = options
        if unit in ("days", "weeks", "months"):
            yield *change, *ROLLS[0]
        if unit == "days":
            yield *change[:-1], ("add_workdays", count)


def summer_times(source: Evaluated) -> Iterator[Move]:
    """From UTC to a zone that moves its clocks."""
    if source.values[0].known == WHOLE_DATE + "T":
        for hours in range(-9, -3):
            yield (("add_time", hours, "hours"), ("summer_time", "US")), "hour"
        for hours in range(3):
            yield (("summer_time", "EU"), *[("add_time", hours, "hours")] * bool(hours)), "hour"


def to_fixed_dates(
    examples: Examples, source: Evaluated, counts: Sequence[int]
) -> Iterator[Evaluated]:
    """The time between each date and one that no column holds, such as the day of a report.

    Counts of years leave a span of days for it: its ends are tried, and those of its months.
    """
    for unit, sign in product(("days", "years", "months"), (1, -1)):
        examples.spend(20 * len(counts))
        pairs = list(zip(source.values, counts, strict=True))
        near, far = (
            [add_time(moment, sign * (count + more), unit).at.date() for moment, count in pairs]
            for more in (0, 1)
        )
        first, last = (max(near), min(far)) if sign > 0 else (max(far), min(near))
        days = [first + timedelta(n + (sign < 0)) for n in range((last - first).days)]
        for day in dict.fromkeys([*filter(_bounds_a_month, days), *days[:1], *days[-1:]]):
            fixed = "fixed_date", day.year, day.month, day.day
            start, end = (source, Evaluated(fixed, examples.values(fixed)))[::sign]
            yield from filter(None, [examples.then(start, "time_between", end, unit)])


def _bounds_a_month(day: date) -> bool:
    return 1 in (day.day, (day + timedelta(1)).day)
