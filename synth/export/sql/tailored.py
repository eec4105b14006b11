"""Reading dates, times and amounts in the layouts of one table. Each gives None where it cannot."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from synth.export.layouts import one_of
from synth.export.layouts.amounts import AmountLayouts, amount_layouts
from synth.export.layouts.clocks import clock_layouts
from synth.export.layouts.dates import date_layouts
from synth.export.operands import Kind
from synth.export.sql.cells import SHORT_NUMBER, short_number, unless_unread
from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.forms.calendar import DAY, as_integer
from synth.export.sql.forms.date_reading import STAND_IN_DAY
from synth.export.sql.forms.lists import nth_item
from synth.export.sql.forms.time_reading import time_of_day
from synth.export.sql.operands import Value, When
from synth.operators.dates.reading import EPOCHS

MOST_PLACES = 12  # of a factor


class Reading(NamedTuple):
    text: str
    specimens: Sequence[str]
    read: Callable[[str], Any]  # the operator
    settings: Sequence[Any]  # its arguments after the text

    def check(self, sql: Sql, value: str) -> None:
        if all(self.read(text) is not None for text in self.specimens if re.search("[0-9]", text)):
            unless_unread(sql, self.text, value)


def parse_date(sql: Sql, reading: Reading) -> When | None:
    text, specimens, read, (order,) = reading
    if order in EPOCHS or not (layouts := date_layouts(specimens, read, order)):
        return None
    if not (clocks := clock_layouts(specimens, read, has_date=True)):
        return None
    days = []
    for layout in layouts:
        regex = f"{'(?i)' * layout.has_letters}{layout.regex}|.+"
        plain = sql.substitute(text, regex, f"{layout.year}-{layout.month}-{layout.day}")
        days.append(sql.let(sql.parsed_day(sql.let(plain, "ymd"), is_named=layout.is_named), "day"))
    sql.pinned.update(days * (len(days) > 1))  # a line for each
    day = sql.let(f"coalesce({', '.join(days)})" if days[1:] else days[0], "day")
    reading.check(sql, day)
    knowns = [(f"{d} IS NOT NULL", f"'{own.known}'") for d, own in zip(days, layouts, strict=True)]
    known = cases(knowns) if len({own.known for own in layouts}) > 1 else knowns[0][1]
    if any("T" in moment.known for moment in filter(None, map(read, specimens))):
        at = f"{sql.microseconds(day)} + {_time(sql, text, clocks, '0')}"
    else:
        at = when(
            f"NOT {sql.search(text, '(?i)[0-9]:[0-9]|[0-9] ?[ap][.]?m')}", sql.microseconds(day)
        )
    return When(sql.let(at, "at"), sql.let(known, "known"), day)


def parse_time(sql: Sql, reading: Reading) -> When | None:
    if not (clocks := clock_layouts(reading.specimens, reading.read, has_date=False)):
        return None
    time = _time(sql, reading.text, clocks, None)
    reading.check(sql, time)
    return When(sql.let(f"{STAND_IN_DAY * DAY} + {time}", "at"), "'T'")


def _time(sql: Sql, text: str, layouts: Sequence[str], otherwise: str | None) -> str:
    branches = []
    for regex in layouts:
        hour, minute, second, fraction, half = sql.groups(f"lower({text})", regex, 5)
        time = time_of_day(sql, hour, minute, second, sql.let(half, "half"))
        if r"(\d+)" in regex:
            time += " + " + as_integer(f"rpad(coalesce({fraction}, ''), 6, '0')")
        branches.append((f"{hour} IS NOT NULL", time))
    return sql.let(
        cases(branches, otherwise) if otherwise or branches[1:] else branches[0][1], "time"
    )


def _amount(sql: Sql, reading: Reading, nth: int | None) -> Value | None:
    text, specimens, read, _ = reading
    numerals = [own for own in specimens if re.search("[0-9]", own)]
    is_plain = (re.fullmatch(f" *{SHORT_NUMBER} *", n) and read(n) == Decimal(n) for n in numerals)
    if numerals and all(is_plain) and all(read(t) is None for t in specimens if t not in numerals):
        number: Value | None = short_number(sql, text, numerals)
    else:
        layouts = amount_layouts(specimens, read, nth)
        number = layouts and _by_layout(sql, reading, layouts)
    if number:
        reading.check(sql, number.sql)
    return number and (number if nth is not None else Value(Kind.NUMBER, number.sql))


def _by_layout(sql: Sql, reading: Reading, layouts: AmountLayouts) -> Value | None:
    numerals, skeletons, decimals = layouts.numerals, layouts.skeletons, sql.decimals
    every = [f for own in skeletons.values() for f in (*own.factors, own.constant)]
    if "e" in numerals.regex or any(10**MOST_PLACES % factor.denominator for factor in every):
        return None
    found = [n for text in reading.specimens for n in re.findall(numerals.regex, text)]
    if not found or any(numeral.lstrip("-")[0] in ".," for numeral in found):
        return None
    seen = [numerals.plain(numeral) for numeral in found]

    def number(nth: int) -> Value:
        numeral = sql.first_match(reading.text, numerals.regex)
        if nth:
            numeral = nth_item(sql, sql.matches(reading.text, numerals.regex), integer(nth))
        numeral = sql.let(numeral, "numeral")
        point, comma = (sql.substitute(numeral, one_of(m + numerals.groups), "") for m in ",.")
        readings = {".": point, ",": f"replace({comma}, ',', '.')"}
        either = when(sql.search(numeral, numerals.has_comma), readings[","], point)
        return short_number(sql, sql.let(readings.get(numerals.mark, either), "numeral"), seen)

    if not skeletons:
        return number(layouts.nth)
    marked = sql.substitute(f"lower({reading.text})", numerals.regex, "#")
    skeleton = sql.let(sql.substitute(marked, layouts.idle, ""), "skeleton")

    def chosen(values: dict[str, str]) -> str:
        listed = " ".join(f"WHEN {sql.literal(name)} THEN {code}" for name, code in values.items())
        return sql.let(f"CASE {skeleton} {listed} END", "factor")

    def literal(factor: Fraction) -> str:
        return decimals.literal(Decimal(factor.numerator) / factor.denominator)

    if all(own.factors and not any((*own.factors[1:], own.constant)) for own in skeletons.values()):
        factor = chosen({name: literal(own.factors[0]) for name, own in skeletons.items()})
        exponent = number(0).exponent if {abs(f) for f in every} <= {0, 1} else None
        return Value(Kind.NUMBER, sql.let(decimals.product(number(0).sql, factor)), exponent)
    sums = {}
    for name, own in skeletons.items():
        terms = [
            decimals.product(number(n).sql, literal(f)) for n, f in enumerate(own.factors) if f
        ]
        sums[name] = " + ".join(terms + [literal(own.constant)] * bool(own.constant or not terms))
    return Value(Kind.NUMBER, chosen(sums))


def _first_numeral(sql: Sql, reading: Reading) -> Value | None:
    return _amount(sql, reading, 0)


def _numeral_at(sql: Sql, reading: Reading) -> Value | None:
    return _amount(sql, reading, reading.settings[0])


def _scaled(sql: Sql, reading: Reading) -> Value | None:
    return _amount(sql, reading, None)


TAILORED: dict[str, Callable[[Sql, Reading], Value | When | None]] = {
    "parse_date": parse_date,
    "parse_time": parse_time,
    **dict.fromkeys(("parse_number", "parse_decimal_comma"), _first_numeral),
    "numeral_at": _numeral_at,
    **dict.fromkeys(("parse_abbreviated", "parse_money", "parse_rate"), _scaled),
    **dict.fromkeys(("parse_measure", "parse_measure_from", "parse_duration"), _scaled),
}
