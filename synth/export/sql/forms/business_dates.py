"""Terms, working days, fiscal years and offsets from UTC."""

from decimal import ROUND_HALF_UP

from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.forms.amounts import looked_up, one_of
from synth.export.sql.forms.calendar import (
    DAY,
    DAYS,
    SECOND,
    as_integer,
    at_day,
    date_part,
    day_from_parts,
    in_range,
)
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.dates import add_time, has_part, months_later, unit_name
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.measures import parse_measure
from synth.export.sql.operands import Fixed, Number, Text, When, Whole
from synth.operators.dates import business, zones
from synth.operators.dates.calculating import UNIT_MONTHS, UNIT_SECONDS
from synth.operators.dates.moment import MONTHS, WEEKDAYS, WHOLE_DATE


def _whole(sql: Sql, number: str, largest: int) -> str:
    """As a bigint; NULL where it has a fraction."""
    is_whole = f"{number} = {sql.decimals.truncated(number, 0)}"
    return sql.let(sql.decimals.to_integer(when(is_whole, number), largest), "count")


def _whole_date(sql: Sql, moment: When) -> str:
    return sql.let(when(f"left({moment.known}, 5) = '{WHOLE_DATE}'", moment.at), "at")


def _day(sql: Sql, moment: When) -> str:
    """Counted from a Monday; NULL for a part of a date."""
    return sql.let(sql.divided(_whole_date(sql, moment), DAY), "day")


def _workdays_before(sql: Sql, day: str) -> str:
    day = sql.let(day, "day")
    return sql.let(f"5 * {sql.divided(day, 7)} + least({day} % 7, 5)", "workdays")


@form()
def add_amount(sql: Sql, moment: When, count: Number, unit: Fixed[str]) -> When:
    decimals, unit = sql.decimals, unit_name(unit)
    amount = decimals.product(count, decimals.literal((UNIT_SECONDS | UNIT_MONTHS)[unit]))
    if unit in UNIT_MONTHS:
        return When(months_later(sql, moment.at, _whole(sql, amount, 10**6)), moment.known)
    seconds = decimals.to_integer(decimals.rounded(amount, 0, ROUND_HALF_UP), DAYS * 86400)
    return When(in_range(sql, f"{moment.at} + {seconds} * {SECOND}"), moment.known)


@form()
def add_term(sql: Sql, moment: When, term: Text) -> When:
    lower = sql.let(lower_but_for_sigma(sql, term), "lower")
    is_long, is_short = (sql.search(lower, r) for r in (business.LONG_TERM, business.SHORT_TERM))
    days, months = (
        add_amount(sql, moment, parse_measure(sql, term, unit).sql, unit).at
        for unit in ("days", "months")
    )
    at = cases([(f"NOT {is_long}", days), (f"NOT {is_short}", months)])
    return When(sql.let(at, "at"), moment.known)


@form()
def add_workdays(sql: Sql, moment: When, count: Number) -> When:
    day, count = _day(sql, moment), _whole(sql, count, DAYS)
    ahead = when(f"{count} > 0", "1", "0")
    index = sql.let(f"{_workdays_before(sql, f'{day} + {ahead}')} + {count} - {ahead}", "workday")
    days = when(f"{index} >= 0", f"7 * {sql.divided(index, 5)} + {index} % 5 - {day}")
    days = when(f"{count} = 0", f"0 * {day}", days)
    return When(in_range(sql, f"{moment.at} + {at_day(days)}"), moment.known)


@form()
def workdays_between(sql: Sql, start: When, end: When, counted: Fixed[str]) -> Whole:
    def count(early: str, late: str) -> str:
        through = _workdays_before(sql, f"{late} + {int(counted != 'first')}")
        before = _workdays_before(sql, f"{early} + {int(counted == 'last')}")
        return f"({through} - {before})"

    first, last = _day(sql, start), _day(sql, end)
    signed = when(f"{last} < {first}", f"-{count(last, first)}", count(first, last))
    return sql.decimals.from_integer(signed)


@form()
def roll_date(sql: Sql, moment: When, day: Fixed[str], direction: Fixed[str]) -> When:
    moves = business.rolls(
        one_of(day, ("workday", *WEEKDAYS)), one_of(direction, ("forward", "back"))
    )
    weekday = sql.let(f"{_day(sql, moment)} % 7", "weekday")
    days = cases((f"{weekday} = {n}", integer(move)) for n, move in enumerate(moves))
    return When(in_range(sql, f"{moment.at} + {at_day(days)}"), moment.known)


@form()
def fiscal_date(sql: Sql, moment: When, first_month: Fixed[str], naming: Fixed[str]) -> When:
    shift = business.fiscal_shift(one_of(first_month, MONTHS), one_of(naming, ("end", "start")))
    return add_time(sql, moment, shift, "months")


@form()
def half_of_year(sql: Sql, moment: When) -> Whole:
    half = sql.divided(f"{date_part(sql, moment.at, 'month')} + 5", 6)
    return sql.decimals.from_integer(when(has_part(moment, "Q"), half))


@form()
def fixed_date(sql: Sql, year: Fixed[int], month: Fixed[int], day: Fixed[int]) -> When:
    at = at_day(day_from_parts(sql, *map(integer, (year, month, day))))
    return When(sql.let(at, "at"), f"'{WHOLE_DATE}'")


@form()
def utc_offset(sql: Sql, text: Text) -> Whole:
    sign, hours, minutes = sql.groups(text, zones.OFFSET, 3)
    size = f"60 * {as_integer(hours)} + coalesce({as_integer(minutes)}, 0)"
    written = f"CAST({sign} || '1' AS integer) * ({size})"
    offsets = {name: integer(minutes) for name, minutes in zones.ZONE_MINUTES.items()}
    named = looked_up(sql, sql.group(text, zones.ZONE_NAME), offsets)
    return sql.decimals.from_integer(f"coalesce({written}, {named})")


@form()
def summer_time(sql: Sql, moment: When, rule: Fixed[str]) -> When:
    at, hour, changes = _whole_date(sql, moment), 3600 * SECOND, []
    for month, earliest, hours in zones.SUMMERS[one_of(rule, zones.SUMMERS)]:
        day = sql.let(day_from_parts(sql, date_part(sql, at, "year"), str(month), str(earliest)))
        changes.append(f"{at_day(f'{day} + 6 - {day} % 7')} + {hours * hour}")
    is_summer = f"{at} >= {changes[0]} AND {at} < {changes[1]}"
    return When(sql.let(when(is_summer, f"{at} + {hour}", at), "at"), moment.known)
