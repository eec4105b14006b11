"""Recognising dates, form by form as `operators.dates.reading` does."""

from datetime import datetime, timedelta
from typing import NamedTuple

from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.calendar import (
    DAYS,
    FIRST_DAY,
    as_integer,
    at_day,
    date_part,
    day_from_parts,
    first_of_month,
    in_range,
)
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.date_patterns import (
    CLOCK_START,
    DAY_AND_MONTH,
    END,
    GAP,
    MARKS,
    MONTH,
    MONTH_END,
    MONTH_START,
    NAMED_FORMS,
    NO_MORE_DIGITS,
    ORDINAL,
    SPACE,
    START,
    WORD_END,
    WORD_START,
    YEAR,
    YEAR_END,
    DateForm,
    numbers_form,
)
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.time_reading import find_clock, time_after_date, time_of_day
from synth.export.sql.operands import Fixed, Text, When
from synth.operators.dates.moment import WHOLE_DATE
from synth.operators.dates.reading import (
    CENTURY_PIVOT,
    EPOCHS,
    MONTH_NUMBERS,
    PACKED_YEARS,
    STAND_IN_YEAR,
    WEEKDAY_NAME,
    WEEKDAY_NUMBERS,
    _field_orders,
)

STAND_IN = f"'{STAND_IN_YEAR}'"
STAND_IN_DAY = datetime(STAND_IN_YEAR, 1, 1).toordinal() - 1
PACKED = f"BETWEEN {PACKED_YEARS[0]} AND {PACKED_YEARS[-1]}"


@form()
def parse_date(sql: Sql, text: Text, order: Fixed[str]) -> When:
    if order in EPOCHS:
        return When(_since_epoch(sql, text, *EPOCHS[order]), f"'{WHOLE_DATE}T'")
    text = sql.let(lower_but_for_sigma(sql, text), "lower")
    has_clock, time, rest = find_clock(sql, text)
    day, its_time, known = _DateReader(sql, _without_later_dates(sql, rest), order).first_date()
    is_mistyped = sql.search(text, rf"{CLOCK_START}\d\d?:\d")
    # A time among packed digits must be a real one, even where the clock overrules it.
    time = cases([(has_clock, f"{time} + 0 * {its_time}"), (f"NOT {is_mistyped}", its_time)])
    known = sql.let(f"{known} || {when(has_clock, _text('T'), _text(''))}", "known")
    return When(sql.let(f"{at_day(day)} + {time}", "at"), known)


@form()
def parse_time(sql: Sql, text: Text) -> When:
    text = sql.let(lower_but_for_sigma(sql, text), "lower")
    has_clock, time, _ = find_clock(sql, text)
    bare = (
        rf"^{SPACE}*(\d\d?)(?:[.h ]?(\d\d)(?:[.m ]?(\d\d)s?)?)?{SPACE}?"
        rf"(?:h|hrs|([ap])\.?m?\.?)?{SPACE}*$"
    )
    time = when(has_clock, time, time_of_day(sql, *sql.groups(text, bare, 4)))
    return When(sql.let(f"{at_day(str(STAND_IN_DAY))} + {time}", "at"), "'T'")


@form()
def make_date(sql: Sql, year: Text, month: Text, day: Text) -> When:
    parts = " || '|' || ".join(map(sql.strip, (year, month, day)))
    regex = rf"^{YEAR}\|(?:(\d\d?)|{MONTH}\.?)\|(\d\d?){ORDINAL}?$"
    year, number, name, day = sql.groups(lower_but_for_sigma(sql, parts), regex, 4)
    month = f"coalesce({_place_in(MONTH_NUMBERS, name)}, {as_integer(number)})"
    days = day_from_parts(sql, _full_year(sql, year, as_integer(year)), month, as_integer(day))
    return When(sql.let(at_day(days), "at"), f"'{WHOLE_DATE}'")


def _text(word: str) -> str:
    return f"'{word}'"


def _place_in(names: dict[str, int], name: str) -> str:
    return f"array_position(ARRAY[{', '.join(map(_text, names))}], left({name}, 3))"


def _full_year(sql: Sql, text: str, number: str) -> str:
    number = sql.let(number, "year")
    century = when(f"{number} < {CENTURY_PIVOT}", "2000", "1900")
    return cases(
        [(f"length({text}) = 4", number), (f"length({text}) = 2", f"{number} + {century}")]
    )


def _since_epoch(sql: Sql, text: str, epoch: datetime, unit: int) -> str:
    digits = sql.group(text, rf"^{SPACE}*(\d{{5,13}}(?:\.\d{{1,12}})?){SPACE}*$")
    elapsed = sql.let(f"CAST({digits} AS double precision) * {unit}", "milliseconds")
    rounded = f"CAST({when(f'{elapsed} < 1e15', elapsed)} AS bigint)"
    return in_range(sql, f"{rounded} * 1000 + {(epoch - datetime.min) // timedelta.resolution}")


def _without_later_dates(sql: Sql, text: str) -> str:
    any_named = "|".join(map("".join, NAMED_FORMS))
    for start, parts, end in (numbers_form(MARKS), *NAMED_FORMS[:-1]):
        before = sql.let(sql.substitute(text, f"({start}){parts}{end}.*", r"\1"), "before")
        text = sql.let(when(sql.search(before, any_named), before, text), "first_dates")
    return text


class _Found(NamedTuple):
    part: str  # NULL where the form is not in the text
    day: str  # NULL where there is no such date
    rest: str  # of the text


def _written(year: str, month: str, day: str) -> str:
    """A date that is still to be checked, as one text."""
    return f"{year} || ' ' || {month} || ' ' || {day}"


def _partial(year: str | None, month: str, day: str | None) -> str:
    known = "Y" * bool(year) + "QM" + "D" * bool(day)
    return f"{_written(year or STAND_IN, month, day or _text('1'))} || ' {known}'"


class _DateReader:
    def __init__(self, sql: Sql, text: str, order: str) -> None:
        self.sql, self.text, self.order = sql, text, order
        if any(set(fields) - set("YMD") for fields in _field_orders(order, "")):
            raise MismatchError(f"the order {order!r}")

    def first_date(self) -> tuple[str, str, str]:
        """Its day, the time that was packed with it or follows it, and the parts that are known."""
        sql = self.sql
        packed, has_time, packed_time = self._packed()
        *parts, rest = self._find(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)(.*)", 4)
        eastern = _Found(parts[0], self._days([_written(*parts)])[0], rest)
        week, spaced = self._week_date(), self._separated_numbers([" "])
        spaced = spaced._replace(day=when(f"{week.part} IS NULL", spaced.day))
        early = [self._separated_numbers(MARKS), *self._named_forms()]
        forms = [*early, packed, eastern, week, spaced]
        looks_whole = f"coalesce({', '.join(found.part for found in forms)}) IS NOT NULL"
        looks_whole = sql.let(looks_whole, "looks_whole")
        whole = f"coalesce({', '.join(found.day for found in forms)})"
        rest = sql.let(cases((f"{found.day} IS NOT NULL", found.rest) for found in forms), "rest")
        is_packed = (
            f"coalesce({', '.join(f.day for f in early)}) IS NULL AND {packed.day} IS NOT NULL"
        )
        time = when(f"{is_packed} AND {has_time}", packed_time, time_after_date(sql, rest))
        partial_day, known = self._partial_date()
        return (
            sql.let(when(looks_whole, whole, partial_day), "day"),
            sql.let(time, "time"),
            when(looks_whole, _text(WHOLE_DATE), known),
        )

    def _find_form(self, found: DateForm) -> list[str]:
        """Its three parts, and the rest of the text."""
        return self._find(f"{found.start}{found.parts}({found.end}.*)", 4)

    def _find(self, regex: str, count: int) -> list[str]:
        return self.sql.groups(self.text, regex, count)

    def _days(self, dates: list[str]) -> list[str]:
        """The day of each written date, or NULL."""
        sql = self.sql

        def day_of(date: str, _position: str) -> str:
            year, month, day = (f"split_part({date}, ' ', {n})" for n in (1, 2, 3))
            digits = as_integer(sql.group(month, r"(\d+)"))
            month = f"coalesce({_place_in(MONTH_NUMBERS, month)}, {digits})"
            return day_from_parts(
                sql, _full_year(sql, year, as_integer(year)), month, as_integer(day)
            )

        days = sql.each(f"ARRAY[{', '.join(dates)}]", day_of)
        return [f"{days}[{position}]" for position in range(1, len(dates) + 1)]

    def _by_separator(self, separator: str, separators: str, by_orders: dict[str, str]) -> str:
        """Picks among expressions, one for each separator."""
        usual = by_orders[separators[-1]]
        others = [
            (f"{separator} = {self.sql.literal(s)}", by_orders[s])
            for s in separators
            if by_orders[s] != usual
        ]
        return cases(others, usual) if others else usual

    def _three_numbers(self, first: str, second: str, third: str, separator: str) -> list[str]:
        """The written dates to try, in turn."""

        def arranged(fields: str) -> str:
            if len(fields) < 3:
                return "CAST(NULL AS text)"
            parts = dict(zip(fields, (first, second, third), strict=False))
            return _written(parts["Y"], parts["M"], parts["D"])

        return [
            when(f"length({first}) = 4", arranged("YDM" if f == "YDM" else "YMD"), arranged(f))
            for f in _field_orders(self.order, separator)
        ]

    def _first_day(self, dates: list[str]) -> str:
        return f"coalesce({', '.join(self._days(dates))})"

    def _separated_numbers(self, separators: list[str]) -> _Found:
        sql = self.sql
        first, middle, third, rest = self._find_form(numbers_form(separators))
        numbers = [sql.let(part, "number") for part in (first, sql.group(middle, r"(\d+)"), third)]
        marks = "".join(dict.fromkeys(separator[0] for separator in separators))
        days = {
            mark: self._first_day(self._three_numbers(*numbers, mark))  # type: ignore[call-arg]
            for mark in {tuple(_field_orders(self.order, m)): m for m in marks}.values()
        }
        orders = {tuple(_field_orders(self.order, mark)): day for mark, day in days.items()}
        by_mark = {mark: orders[tuple(_field_orders(self.order, mark))] for mark in marks}
        day = sql.let(self._by_separator(f"left({middle}, 1)", marks, by_mark), "day")
        return _Found(numbers[0], day, rest)

    def _named_forms(self) -> list[_Found]:
        found = list(map(self._find_form, NAMED_FORMS))
        day, month, year, _ = found[0]
        day_first = _written(year, month, day)
        if self.order.startswith("Y"):
            day_first = when(f"length({year}) = 2", _written(day, month, year), day_first)
        month, day, year, _ = found[1]
        days = self._days([day_first, _written(year, month, day), _written(*found[2][:3])])
        return [_Found(parts[0], day, parts[3]) for parts, day in zip(found, days, strict=True)]

    def _packed(self) -> tuple[_Found, str, str]:
        """Eight digits; whether a time is packed with them; and that time."""
        sql = self.sql
        digits, hour, minute, second, rest = self._find(
            rf"(?:^|[^\d.])(\d{{8}})(?:[t_ -]?(\d\d)(\d\d)(\d\d)?)?({END}.*)", 5
        )
        digits, days = sql.let(digits, "packed"), []
        for a, b in ((4, 6), (2, 4)):
            parts = (
                f"left({digits}, {a})",
                f"substr({digits}, {a + 1}, 2)",
                f"substr({digits}, {b + 1})",
            )
            day = sql.let(self._first_day(self._three_numbers(*parts, "")), "day")
            days.append(when(f"{date_part(sql, at_day(day), 'year')} {PACKED}", day))
        found = _Found(digits, sql.let(f"coalesce({', '.join(days)})", "day"), rest)
        return found, f"{hour} IS NOT NULL", time_of_day(sql, hour, minute, second)

    def _week_date(self) -> _Found:
        sql = self.sql
        *found, rest = self._find_form(DateForm(START, r"(\d{4})-?w(\d\d)(?:-?([1-7]))?", END))
        year, week, weekday = map(as_integer, found)
        fourth = sql.let(f"{first_of_month(sql, f'{year} * 12')} + 3", "january_fourth")
        monday = sql.let(f"{fourth} - {fourth} % 7 + 7 * ({week} - 1)", "monday")
        day = sql.let(f"{monday} + coalesce({weekday}, 1) - 1", "day")
        its_year = f"extract(isoyear FROM {FIRST_DAY} + CAST({monday} AS integer))"
        exists = f"{its_year} = {year} AND {day} BETWEEN 0 AND {DAYS - 1}"
        return _Found(found[0], sql.let(when(exists, day), "day"), rest)

    def _partial_date(self) -> tuple[str, str]:
        """The first form that is found decides. Each gives a written date and its known parts."""
        sql, order, find = self.sql, self.order, self._find
        forms: list[tuple[str, str]] = []
        month, year = find(rf"{MONTH_START}{MONTH}{GAP}(\d{{4}}){WORD_END}", 2)
        forms.append((month, _partial(year, month, None)))
        year, month = find(rf"{START}(\d{{4}}){GAP}{MONTH}{MONTH_END}", 2)
        forms.append((month, _partial(year, month, None)))
        ends = "(?:[^\t-\r ,\\da-z]|$|[\t-\r ,]+(?:[^\t-\r ,\\d]|$))"
        day, month = find(START + DAY_AND_MONTH + ends, 2)
        forms.append((month, _partial(None, month, day)))
        month, day = find(rf"{MONTH_START}{MONTH}{GAP}(\d\d?){NO_MORE_DIGITS}", 2)
        forms.append(
            (month, _partial(day, month, None) if order == "M/Y" else _partial(None, month, day))
        )
        year, ordinal = find(rf"^{SPACE}*(\d{{4}})[-/. ]?(\d{{3}}){SPACE}*$", 2)
        of_year = sql.let(
            f"{first_of_month(sql, f'{as_integer(year)} * 12')} + {as_integer(ordinal)} - 1"
        )
        in_year = f"{date_part(sql, at_day(of_year), 'year')} = {as_integer(year)}"
        of_year = when(f"{in_year} AND {as_integer(year)} {PACKED}", of_year)
        forms.append((year, f"'0 0 0 {WHOLE_DATE}'"))
        six, of_six = self._six_digits()
        forms.append((six, of_six or f"'0 0 0 {WHOLE_DATE}'"))
        quarter, year = find(f"{WORD_START}q([1-4]){GAP}{YEAR}{YEAR_END}", 2)
        forms.append((year, self._quarter(year, quarter)))
        forms.append(self._two_numbers())
        year, quarter = find(rf"{START}(\d{{4}}){GAP}q([1-4]){WORD_END}", 2)
        forms.append((year, self._quarter(year, quarter)))
        month = sql.let(sql.group(self.text, MONTH_START + MONTH + MONTH_END), "month")
        forms.append((month, _partial(None, month, None)))
        names = WEEKDAY_NAME.replace(r"\b", "")
        weekday = sql.let(sql.group(self.text, WORD_START + names + WORD_END), "weekday")
        forms.append(
            (weekday, f"'{STAND_IN_YEAR} 1 ' || {_place_in(WEEKDAY_NUMBERS, weekday)} || ' W'")
        )
        alone = sql.let(sql.group(self.text, rf"^{SPACE}*(\d{{4}}|\d\d?){SPACE}*$"), "number")
        of_alone = when(f"length({alone}) = 4", f"{alone} || ' 1 1 Y'")
        forms.append((alone, _partial(None, alone, None) if order == "M" else of_alone))

        date = sql.let(cases((f"{found} IS NOT NULL", date) for found, date in forms), "partial")
        # No other form matches a cell of just six or seven digits, so these need no turn.
        days = [*self._days([date]), of_year]
        if not of_six:
            parts = f"left({six}, 2)", f"substr({six}, 3, 2)", f"right({six}, 2)"
            days.append(self._first_day(self._three_numbers(*parts, "")))
        return f"coalesce({', '.join(days)})", f"split_part({date}, ' ', 4)"

    def _six_digits(self) -> tuple[str, str | None]:
        """The digits, and the month that they are where the order has no day."""
        six = self.sql.let(self.sql.group(self.text, rf"^{SPACE}*(\d{{6}}){SPACE}*$"), "digits")
        months = {
            "Y/M": _partial(f"left({six}, 4)", f"right({six}, 2)", None),
            "M/Y": _partial(f"right({six}, 4)", f"left({six}, 2)", None),
        }
        return six, months.get(self.order)

    def _quarter(self, year: str, quarter: str) -> str:
        return f"{year} || ' ' || (3 * {as_integer(quarter)} - 2) || ' 1 YQ'"

    def _two_numbers(self) -> tuple[str, str]:
        first, separator, second = self._find(
            r"^[^\d]*(\d{4}|\d\d?)([-/. ])(\d{4}|\d\d?)[^\d]*$", 3
        )

        def arranged(mark: str) -> str:
            fields = _field_orders(self.order, mark)[0]
            fields = fields.replace("Y", "") if len(fields) == 3 else fields
            parts = dict(zip(fields, (first, second), strict=False))
            if len(parts) < 2 or "M" not in parts:
                return "NULL"
            return _partial(parts.get("Y"), parts["M"], parts.get("D"))

        by_order = self._by_separator(separator, "-/. ", {mark: arranged(mark) for mark in "-/. "})
        with_year = [
            (f"length({first}) = 4", _partial(first, second, None)),
            (f"length({second}) = 4", _partial(second, first, None)),
        ]
        return first, cases(with_year, by_order)
