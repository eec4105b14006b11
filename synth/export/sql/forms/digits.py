"""Numbers read out of a cell's digits."""

from synth.export.sql.cells import number_written
from synth.export.sql.conversions import MismatchError, converted
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.calendar import as_integer, at_day, date_part, day_from_parts
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.lists import backwards, nth_item
from synth.export.sql.operands import Constant, Fixed, Int, Kind, Text, Value, Whole
from synth.operators.digits import CLOCK, DOUBLED, HOUR, ISO_DATE, LONGEST_RUN

DAYS_BEFORE_1970 = 719162


def listed_digits(sql: Sql, text: str) -> str:
    found = sql.matches(when(sql.search(text, r"\d"), text), r"\d")
    return sql.let(sql.cast(found, Kind.INTS), "digits")


@form()
def digit_at(sql: Sql, text: Text, index: Int) -> Int:
    return nth_item(sql, listed_digits(sql, text), index)


@form()
def digit_sum(sql: Sql, text: Text) -> Int:
    return sql.cast(sql.total(listed_digits(sql, text)), Kind.INT)


def weighted_sum(sql: Sql, digits: str, weights: tuple[int, ...]) -> str:
    if not weights:
        raise MismatchError("no weights")
    listed = converted(sql, Constant(weights), Kind.INTS)
    terms = sql.each(digits, lambda digit, i: f"{digit} * {listed}[({i} - 1) % {len(weights)} + 1]")
    return sql.decimals.from_integer(sql.total(terms))


@form()
def weighted_digits(sql: Sql, text: Text, weights: Fixed[tuple[int, ...]]) -> Whole:
    return weighted_sum(sql, listed_digits(sql, text), weights)


@form()
def weighted_digits_from_right(sql: Sql, text: Text, weights: Fixed[tuple[int, ...]]) -> Whole:
    return weighted_sum(sql, backwards(sql, listed_digits(sql, text)), weights)


@form()
def luhn_sum(sql: Sql, text: Text) -> Int:
    doubled = converted(sql, Constant(DOUBLED), Kind.INTS)
    digits = backwards(sql, listed_digits(sql, text))
    terms = sql.each(digits, lambda d, i: when(f"{i} % 2 = 1", f"{doubled}[{d} + 1]", d))
    return sql.cast(sql.total(terms), Kind.INT)


@form()
def nth_number(sql: Sql, text: Text, index: Int) -> Value:
    """A comma that does not group digits is marked first, since DuckDB cannot look ahead."""
    sql.give_up(sql.search(text, r"\d{101}|(?:,\d{3}){31}"))
    parted = sql.substitute(text, r",(\d{4})", r" \1")
    found = sql.matches(parted, r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?")
    return number_written(sql, f"replace({nth_item(sql, found, index)}, ',', '')")


@form()
def digit_run(sql: Sql, text: Text, index: Int) -> Whole:
    run = sql.let(nth_item(sql, sql.let(sql.matches(text, r"\d+"), "runs"), index), "run")
    return sql.decimals.from_integer(
        f"CAST({when(f'length({run}) <= {LONGEST_RUN}', run)} AS bigint)"
    )


@form()
def clock_minutes(sql: Sql, text: Text) -> Int:
    hours, minutes = (sql.cast(g, Kind.INT) for g in sql.groups(text, f"^{CLOCK.pattern}$", 2))
    return f"{hours} * 60 + {minutes}"


@form()
def day_number(sql: Sql, text: Text) -> Int:
    return f"{_iso_day(sql, text)} - {DAYS_BEFORE_1970}"


@form()
def date_digits(sql: Sql, text: Text) -> Int:
    at = at_day(_iso_day(sql, text))
    year, month, day = (date_part(sql, at, part) for part in ("year", "month", "day"))
    return f"{year} * 10000 + {month} * 100 + {day}"


@form()
def weekday_of(sql: Sql, text: Text) -> Int:
    return f"{_iso_day(sql, text)} % 7 + 1"


@form()
def month_of(sql: Sql, text: Text) -> Int:
    return date_part(sql, at_day(_iso_day(sql, text)), "month")


@form()
def hour_of(sql: Sql, text: Text) -> Int:
    return as_integer(sql.group(text, f"^{HOUR.pattern}$"))


def _iso_day(sql: Sql, text: str) -> str:
    year, month, day = map(as_integer, sql.groups(text, f"^{ISO_DATE.pattern}$", 3))
    return sql.let(day_from_parts(sql, year, month, day), "day")
