"""The office's calendar: terms, working days and fiscal years."""

import re
from datetime import datetime

from synth.operators.arithmetic import EXACT
from synth.operators.dates.calculating import UNIT_MONTHS, UNIT_SECONDS, add_time
from synth.operators.dates.moment import MONTHS, WEEKDAYS, WHOLE_DATE, Moment
from synth.operators.declaration import Number, operator
from synth.operators.numerals.measures import parse_measure
from synth.operators.rounding import round_whole

WORKDAYS = 5  # from Monday
LONG_TERM = "[0-9][- ]?(?:y|mo|mth|q|m$)"
SHORT_TERM = "[0-9][- ]?[wdh]"


@operator()
def add_amount(moment: Moment, count: Number, unit: str) -> Moment | None:
    """As `add_time`, by a number that the row holds: whole months, or to the nearest second."""
    if (name := unit.removesuffix("s")) in UNIT_SECONDS:
        return add_time(moment, round_whole(EXACT.multiply(count, UNIT_SECONDS[name])), "seconds")
    months = EXACT.multiply(count, UNIT_MONTHS[name])
    return add_time(moment, int(months), "months") if months == int(months) else None


@operator()
def add_term(moment: Moment, term: str) -> Moment | None:
    """Later by a term such as "2 weeks" or "1 year 6 months". A bare number counts days.

    It fails on a term of both months and days.
    """
    is_long, is_short = (re.search(units, term.lower()) for units in (LONG_TERM, SHORT_TERM))
    unit = "months" if is_long else "days"
    count = None if is_long and is_short else parse_measure(term, unit)
    return None if count is None else add_amount(moment, count, unit)


@operator()
def add_workdays(moment: Moment, count: Number) -> Moment | None:
    """So many days from Monday to Friday later, or earlier, as a spreadsheet's WORKDAY."""
    if count != int(count) or not moment.known.startswith(WHOLE_DATE):
        return None
    day = moment.at.toordinal() - 1
    weeks, rest = divmod(_workdays_before(day + (count > 0)) + int(count) - (count > 0), WORKDAYS)
    return add_time(moment, 7 * weeks + rest - day, "days") if count else moment


@operator()
def workdays_between(start: Moment, end: Moment, counted: str) -> int | None:
    """The days from Monday to Friday between two dates, counting "both", the "first" or "last"."""
    if not all(moment.known.startswith(WHOLE_DATE) for moment in (start, end)):
        return None
    early, late = sorted(moment.at.toordinal() - 1 for moment in (start, end))
    count = _workdays_before(late + (counted != "first"))
    count -= _workdays_before(early + (counted == "last"))
    return -count if end.at.date() < start.at.date() else count


@operator()
def roll_date(moment: Moment, day: str, direction: str) -> Moment | None:
    """The day itself or the next "workday" or "Friday", say, going "forward" or "back"."""
    if not moment.known.startswith(WHOLE_DATE):
        return None
    return add_time(moment, rolls(day, direction)[moment.at.weekday()], "days")


@operator()
def fiscal_date(moment: Moment, first_month: str, naming: str) -> Moment:
    """The date in a year that begins with this month, and is named by its "end" or its "start"."""
    return add_time(moment, fiscal_shift(first_month, naming), "months")


@operator()
def half_of_year(moment: Moment) -> int | None:
    """1 up to June, and 2 from July."""
    return (moment.at.month + 5) // 6 if "Q" in moment.known else None


@operator()
def fixed_date(year: int, month: int, day: int) -> Moment:
    """The same date on every row, such as the one on which ages are counted."""
    return Moment(datetime(year, month, day), WHOLE_DATE)


def rolls(day: str, direction: str) -> list[int]:
    """The days to move from each day of the week."""
    wanted = range(WORKDAYS) if day == "workday" else [WEEKDAYS.index(day)]
    sign = {"forward": 1, "back": -1}[direction]
    return [sign * min(sign * (other - own) % 7 for other in wanted) for own in range(7)]


def fiscal_shift(first_month: str, naming: str) -> int:
    return {"end": 12, "start": 0}[naming] - MONTHS.index(first_month)


def _workdays_before(day: int) -> int:
    """Days are counted from a Monday."""
    return WORKDAYS * (day // 7) + min(day % 7, WORKDAYS)
