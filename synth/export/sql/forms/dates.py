"""Moving, rounding and writing dates and durations."""

import re
from decimal import ROUND_HALF_UP
from itertools import groupby

from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.forms.calendar import (
    DAY,
    DAYS,
    SECOND,
    at_day,
    date_part,
    first_of_month,
    in_range,
)
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.digits import DAYS_BEFORE_1970
from synth.export.sql.forms.numerals import with_ordinal_ending
from synth.export.sql.operands import (
    Constant,
    Fixed,
    Interval,
    Kind,
    Number,
    Operand,
    Text,
    Value,
    When,
    Whole,
)
from synth.operators.dates.calculating import UNIT_MONTHS, UNIT_SECONDS, read_step
from synth.operators.dates.durations import DURATION_CONTEXT, DURATION_FIELDS, LETTER_SECONDS
from synth.operators.dates.moment import WEEKDAYS, WHOLE_DATE
from synth.operators.dates.writing import DATE_FIELDS, format_parts

# Calculating


def unit_name(unit: str) -> str:
    unit = unit.removesuffix("s")
    if unit not in UNIT_SECONDS | UNIT_MONTHS:
        raise MismatchError(f"the unit {unit!r}")
    return unit


def _month_count(sql: Sql, at: str) -> str:
    return sql.let(
        f"12 * {date_part(sql, at, 'year')} + {date_part(sql, at, 'month')} - 1", "months"
    )


def _month_start(sql: Sql, months: str) -> str:
    return in_range(sql, at_day(first_of_month(sql, months)))


def _moved(sql: Sql, at: str, count: int, unit: str) -> str:
    if unit in UNIT_SECONDS:
        span = max(-DAYS * DAY, min(count * UNIT_SECONDS[unit] * SECOND, DAYS * DAY))
        return in_range(sql, f"{at} + {integer(span)}")
    return months_later(sql, at, integer(max(-(10**6), min(count * UNIT_MONTHS[unit], 10**6))))


def months_later(sql: Sql, at: str, count: str) -> str:
    month = sql.let(f"{_month_count(sql, at)} + {count}", "months")
    start, following = _month_start(sql, month), _month_start(sql, f"{month} + 1")
    same = sql.let(f"{start} + {at_day(date_part(sql, at, 'day'))} - {DAY}", "same_day")
    last = sql.let(f"{following} - {DAY}", "last_day")
    day = cases([(f"{same} <= {last}", same), (f"{same} > {last}", last)])
    return sql.let(f"{day} + {at} % {DAY}", "at")


def _enclosing(sql: Sql, at: str, step: str) -> tuple[str, str]:
    """Both ends are NULL where either would be out of range."""
    count, unit = read_step(step)
    if not 0 < count <= 10**4:
        raise MismatchError(f"the step {step!r}")
    if unit_name(unit) in UNIT_SECONDS:
        length = count * UNIT_SECONDS[unit] * SECOND
        start = sql.let(f"{at} - {at} % {length}", "start")
        return _together(sql, start, in_range(sql, f"{start} + {length}"))
    months, month = count * UNIT_MONTHS[unit], _month_count(sql, at)
    first = f"{month} - {month} % {months}"
    return _together(sql, _month_start(sql, first), _month_start(sql, f"{first} + {months}"))


def _together(sql: Sql, start: str, end: str) -> tuple[str, str]:
    both = f"{start} IS NOT NULL AND {end} IS NOT NULL"
    return sql.let(when(both, start), "start"), sql.let(when(both, end), "end")


def has_part(moment: When, part: str) -> str:
    if moment.known.startswith("'"):
        return str(part in moment.known).lower()
    return f"strpos({moment.known}, '{part}') > 0"


def _boundary(sql: Sql, at: str, source: When) -> When:
    if source.known in (f"'{WHOLE_DATE}'", "'T'"):
        return When(sql.let(at, "at"), source.known)
    is_placed = f"left({source.known}, 2) = 'YQ' AND NOT {has_part(source, 'D')}"
    known = when(is_placed, f"{source.known} || 'MDW'", source.known)
    return When(sql.let(at, "at"), sql.let(known, "known"))


@form()
def add_time(sql: Sql, moment: When, count: Fixed[int], unit: Fixed[str]) -> When:
    return When(_moved(sql, moment.at, count, unit_name(unit)), moment.known)


@form()
def round_date(sql: Sql, moment: When, step: Fixed[str], mode: Fixed[str]) -> When:
    at = moment.at
    start, end = _enclosing(sql, at, step)
    stays = f"{at} - {start} < {end} - {at}" if mode == "nearest" else f"{at} = {start}"
    return _boundary(sql, start if mode == "down" else when(stays, start, end), moment)


@form()
def period(sql: Sql, moment: When, step: Fixed[str]) -> Interval:
    return Interval(*(_boundary(sql, at, moment) for at in _enclosing(sql, moment.at, step)))


@form()
def offset_period(sql: Sql, moment: When, step: Fixed[str], offset: Fixed[str]) -> Interval:
    count, unit = read_step(offset)
    ends = _enclosing(sql, _moved(sql, moment.at, -count, unit_name(unit)), step)
    moved = _together(sql, *(_moved(sql, at, count, unit) for at in ends))
    return Interval(*(_boundary(sql, at, moment) for at in moved))


@form()
def inclusive_period(sql: Sql, span: Interval) -> Interval:
    return Interval(span.start, When(sql.let(f"{span.end.at} - 1", "end"), span.end.known))


@form()
def period_start(sql: Sql, span: Interval) -> When:
    return span.start


@form()
def period_end(sql: Sql, span: Interval) -> When:
    return span.end


@form()
def time_between(sql: Sql, start: When, end: When, unit: Fixed[str]) -> Whole:
    unit = unit_name(unit)
    are_times = sql.let(f"{start.known} = 'T' AND {end.known} = 'T'", "are_times")
    is_backwards = sql.let(f"{end.at} < {start.at} AND NOT {are_times}", "is_backwards")
    early = sql.let(when(is_backwards, end.at, start.at), "early")
    late = sql.let(when(is_backwards, start.at, end.at), "late")
    if unit in UNIT_SECONDS:
        elapsed = f"({late} - {early})"
        elapsed = when(are_times, f"({elapsed} % {DAY} + {DAY}) % {DAY}", elapsed)
        count = sql.divided(elapsed, UNIT_SECONDS[unit] * SECOND)
    else:
        months = sql.let(f"{_month_count(sql, late)} - {_month_count(sql, early)}", "months")
        moved = months_later(sql, early, months)
        months = cases([(f"{moved} > {late}", f"{months} - 1"), (f"{moved} <= {late}", months)])
        count = _floored(sql, months, UNIT_MONTHS[unit])
    signed = f"{when(is_backwards, '-1', '1')} * {count}"
    return sql.decimals.from_integer(
        when(f"({has_part(start, 'Y')}) = ({has_part(end, 'Y')})", signed)
    )


def _floored(sql: Sql, number: str, divisor: int) -> str:
    number = sql.let(number)
    return sql.divided(f"{number} - ({number} % {divisor} + {divisor}) % {divisor}", divisor)


# Writing


def _date_fields(sql: Sql, at: str) -> dict[str, str]:
    """The text of each field of a format that some database has no code for."""

    def digits(number: str, least: int = 1) -> str:
        text = f"CAST({number} AS text)"
        return f"lpad({text}, {least}, '0')" if least > 1 else text

    def name(names: tuple[str, ...], number: str) -> str:
        return f"{sql.let(sql.array(list(map(sql.literal, names)), Kind.TEXTS), 'names')}[{number}]"

    month, day, ordinal, weekday, week, week_year = (
        date_part(sql, at, part) for part in ("month", "day", "doy", "isodow", "week", "isoyear")
    )
    hour = f"{sql.divided(at, 3600 * SECOND)} % 24"
    halves = {"a": ("am", "pm"), "P": ("A", "P"), "p": ("a", "p")}
    return {
        **{"W" * n: digits(week, n) for n in (1, 2)},
        **{letter: name(both, f"{sql.divided(hour, 12)} + 1") for letter, both in halves.items()},
        **{"S" * n: f"left({digits(f'{at} % {SECOND}', 6)}, {n})" for n in (1, 2, 3)},
        "dd": f"left({name(WEEKDAYS, weekday)}, 2)",
        "Q": digits(sql.divided(f"{month} + 2", 3)),
        "DDDD": digits(ordinal, 3),
        "DDD": digits(ordinal),
        "Do": with_ordinal_ending(sql, digits(day)),
        "E": digits(weekday),
        "F": digits(sql.divided(f"{day} + 6", 7)),
        "GGGG": digits(week_year, 4),
        "X": digits(f"{sql.divided(at, SECOND)} - {DAYS_BEFORE_1970 * 86400}"),
    }


@form()
def format_date(sql: Sql, moment: When, layout: Fixed[str]) -> Text:
    parts, fields = format_parts(layout), _date_fields(sql, moment.at)
    if not any(field for field, _ in parts):
        return sql.cast("NULL", Kind.TEXT)
    needed = {part for field, _ in parts if field for part in DATE_FIELDS[field][0]} - {"T"}
    is_timed = any("T" in DATE_FIELDS[field][0] for field, _ in parts if field)
    stamp = sql.let(sql.timestamp(moment.at) if is_timed or not moment.day else moment.day, "time")

    def has_code(part: tuple[str, str]) -> bool:
        return part[0] in sql.time_codes or bool(re.fullmatch(r"[ !#-&(-\[\]-~]+", part[1]))

    pieces = []
    for is_coded, run in groupby(parts, has_code):
        own = list(run)
        if is_coded and any(field for field, _ in own):
            pieces.append(sql.time_text(stamp, own))
        else:
            pieces += [fields[field] if field else sql.literal(plain) for field, plain in own]
    tests = [test for part in sorted(needed) if (test := has_part(moment, part)) != "true"]
    return when(" AND ".join(tests), " || ".join(pieces)) if tests else " || ".join(pieces)


@form()
def format_period(sql: Sql, span: Interval, layout: Fixed[str], separator: Text) -> Text:
    start, end = (sql.let(format_date(sql, end, layout)) for end in (span.start, span.end))
    return f"{start} || {separator} || {end}"


@form()
def format_duration(sql: Sql, number: Number, unit: Fixed[str], layout: Fixed[str]) -> Operand:
    parts, decimals, unit = format_parts(layout), sql.decimals, unit.removesuffix("s")
    if unit not in UNIT_SECONDS or any(f and f not in DURATION_FIELDS for f, _ in parts):
        return Constant(None)
    exact = decimals.product(number, decimals.literal(UNIT_SECONDS[unit]))
    seconds = decimals.significant(exact, DURATION_CONTEXT.prec, ROUND_HALF_UP)
    rest, counts = decimals.absolute(decimals.rounded(seconds, 0, ROUND_HALF_UP)), {}
    sizes = {field: LETTER_SECONDS[DURATION_FIELDS[field]] for field, _ in parts if field}
    for size in sorted(set(sizes.values()), reverse=True):
        counts[size], rest = decimals.division(rest, decimals.literal(size))
    written = [
        sql.padded(decimals.text(counts[sizes[field]]), len(field)) if field else sql.literal(plain)
        for field, plain in parts
    ]
    sign = cases([(f"{number} < 0", "'-'"), (f"{number} >= 0", "''")])
    return Value(Kind.TEXT, " || ".join([sign, *written]))
