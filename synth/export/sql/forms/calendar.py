"""The calendar, on whole numbers: days and microseconds since the year 1 began."""

from datetime import date

from synth.export.sql.dialects.base import Sql, when

SECOND = 10**6
DAY = 86400 * SECOND
FIRST_DAY = "DATE '0001-01-01'"
DAYS = date.max.toordinal()


def as_integer(digits: str) -> str:
    return f"CAST({digits} AS integer)"


def first_of_month(sql: Sql, months: str) -> str:
    """The day that starts the month with this count from the year 0, even in the year 10000."""
    months = sql.let(f"CAST({months} AS integer)", "months")
    day = f"make_date({sql.divided(months, 12)}, {months} % 12 + 1, 1) - {FIRST_DAY}"
    return when(f"{months} BETWEEN 12 AND 120000", day)


def day_from_parts(sql: Sql, year: str, month: str, day: str) -> str:
    """NULL where there is no such date."""
    year, month, day = sql.let(year, "year"), sql.let(month, "month"), sql.let(day, "day")
    is_leap = f"{year} % 4 = 0 AND ({year} % 100 <> 0 OR {year} % 400 = 0)"
    longest = when(f"{month} IN (4, 6, 9, 11)", "30", "31")
    longest = when(f"{month} = 2", when(is_leap, "29", "28"), longest)
    exists = f"{year} >= 1 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {longest}"
    return when(exists, f"make_date({year}, {month}, {day}) - {FIRST_DAY}")


def at_day(day: str) -> str:
    return f"CAST({day} AS bigint) * {DAY}"


def in_range(sql: Sql, at: str) -> str:
    at = sql.let(at, "at")
    return sql.let(when(f"{at} >= 0 AND {at} < {DAYS * DAY}", at), "at")


def date_part(sql: Sql, at: str, part: str) -> str:
    day = sql.let(f"{FIRST_DAY} + CAST({sql.divided(at, DAY)} AS integer)", "date")
    return f"CAST(extract({part} FROM {day}) AS integer)"
