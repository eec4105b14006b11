"""Recognising times of day, as `operators.dates.reading` does."""

from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.calendar import (
    SECOND,
    as_integer,
)
from synth.export.sql.forms.date_patterns import (
    CLOCK,
    CLOCK_END,
    CLOCK_START,
    HOUR,
    SPACE,
    WORD_END,
)


def time_of_day(sql: Sql, hour: str, minute: str, second: str, half: str = "NULL") -> str:
    """In microseconds; NULL where there is no such time."""
    hour = sql.let(as_integer(hour), "hour")
    minute = sql.let(f"coalesce({as_integer(minute)}, 0)", "minute")
    second = sql.let(f"coalesce({as_integer(second)}, 0)", "second")
    afternoon = when(f"{half} = 'p'", "12", "0")
    shifted = when(f"{half} IS NULL OR {hour} > 12", hour, f"{hour} % 12 + {afternoon}")
    seconds = f"CAST(({shifted} * 60 + {minute}) * 60 + {second} AS bigint)"
    last_hour = when(f"{half} = 'a'", "12", "23")
    exists = f"{hour} <= {last_hour} AND {minute} < 60 AND {second} < 60"
    return sql.let(when(exists, f"{seconds} * {SECOND}"), "time")


def find_clock(sql: Sql, text: str) -> tuple[str, str, str]:
    """Whether the text has a time of day; that time; and the text with a space in its place."""
    start = rf"{CLOCK_START}((?:{CLOCK}{CLOCK_END}|{HOUR}{SPACE}?[ap]\.?m{WORD_END}).*)"
    rest = onward = sql.let(sql.group(text, start), "clock")
    taken = []
    for name, *regexes in (
        ("digits", f"^({CLOCK}){CLOCK_END}", f"^({HOUR})"),
        ("half", rf"^({SPACE}?[ap]\.?m\.)", rf"^({SPACE}?[ap](?:\.?m)?){WORD_END}"),
        ("zone", f"^({SPACE}?(?:z|utc|gmt|[a-z]{{1,2}}[sd]t|cet)){WORD_END}"),
        ("offset", rf"^({SPACE}?[-+]\d{{4}}){WORD_END}"),
    ):
        found = ", ".join(sql.group(rest, regex) for regex in regexes)
        taken.append(sql.let(f"coalesce({found}, '')", name))
        rest = sql.let(f"substr({rest}, length({taken[-1]}) + 1)", "rest")
    *parts, fraction = sql.groups(taken[0], r"^(\d+)(?:[:.](\d+)(?::(\d+)(?:[.,:](\d+))?)?)?", 4)
    half = sql.let(sql.group(taken[1], "([ap])"), "half")
    microseconds = as_integer(f"rpad(coalesce({fraction}, ''), 6, '0')")
    time = f"{time_of_day(sql, parts[0], parts[1], parts[2], half)} + {microseconds}"
    without = f"left({text}, length({text}) - length({onward})) || ' ' || {rest}"
    return f"{onward} IS NOT NULL", time, sql.let(f"coalesce({without}, {text})", "undated")


def time_after_date(sql: Sql, rest: str) -> str:
    """The time that the whole rest of a cell spells, or 0."""
    hour, lone_hour, minute, second, name = sql.groups(
        rest,
        r"^(?:[t_]|,? +(?:at )?)(?:(?:([01]\d|2[0-3])[.h]?|(\d)[.h])([0-5]\d)(?:[.m]?([0-5]\d))?"
        rf" ?(?:z|h|hrs)?|(?:12 )?(noon|midnight)){SPACE}*$",
        5,
    )
    named = when(f"{name} = 'noon'", "'12'", "'0'")
    return time_of_day(sql, f"coalesce({hour}, {lone_hour}, {named})", minute, second)
