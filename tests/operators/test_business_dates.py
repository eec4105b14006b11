"""The office's calendar, against counting day by day."""

import random
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from synth.operators.dates import business, zones
from synth.operators.dates.moment import WHOLE_DATE, Moment

DRAW = random.Random(0)
DAYS = [datetime(2023, 1, 1) + timedelta(DRAW.randrange(800)) for _ in range(60)]


def moment(at):
    return Moment(at, WHOLE_DATE)


def test_working_days_are_added_and_counted():
    for day in DAYS:
        for step in (1, -1):
            walked = (day + timedelta(step * n) for n in range(1, 30))
            for count, reached in enumerate((d for d in walked if d.weekday() < 5), start=1):
                assert business.add_workdays(moment(day), step * count).at == reached
                counted = "last" if step > 0 else "first"
                found = business.workdays_between(moment(day), moment(reached), counted)
                assert found == step * count


@pytest.mark.parametrize(("name", "weekdays"), [("workday", range(5)), ("Friday", [4])])
def test_a_date_rolls_to_the_nearest_such_day(name, weekdays):
    for day in DAYS:
        for step, direction in ((1, "forward"), (-1, "back")):
            walked = (day + timedelta(step * n) for n in range(7))
            expected = next(d for d in walked if d.weekday() in weekdays)
            assert business.roll_date(moment(day), name, direction).at == expected


def test_fiscal_years_are_named_by_either_end():
    for day in DAYS:
        start, end = (business.fiscal_date(moment(day), "July", n).at for n in ("start", "end"))
        assert (start.year, end.year) == (day.year - (day.month < 7), day.year + (day.month >= 7))
        assert start.month == end.month == (day.month - 7) % 12 + 1


def test_terms():
    start = moment(datetime(2024, 1, 31))
    terms = ["1 month", "2 weeks", "10", "1 year 1 month"]
    assert [f"{business.add_term(start, term).at:%F}" for term in terms] == [
        *("2024-02-29", "2024-02-14", "2024-02-10", "2025-02-28")
    ]
    assert business.add_term(start, "1 month 2 days") is None
    assert business.add_amount(start, Decimal("1.5"), "months") is None


@pytest.mark.parametrize(
    ("rule", "start", "end"),
    [("US", (2024, 3, 10, 2), (2024, 11, 3, 1)), ("EU", (2024, 3, 31, 1), (2024, 10, 27, 1))],
)
def test_summer_time_begins_and_ends(rule, start, end):
    minute = timedelta(minutes=1)
    times = [datetime(*start) - minute, datetime(*start), datetime(*end) - minute, datetime(*end)]
    assert [(zones.summer_time(moment(t), rule).at - t) / minute for t in times] == [0, 60, 60, 0]
