"""The numbers that the inputs hold: in each notation that a column suggests, and between dates."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, permutations

from synth.language.types import Type
from synth.operators.numerals.reading import numeral_pattern, parse_number
from synth.search.shapes import row_shape
from synth.search.strategies.dates_and_numbers.date_schedules import MONTH_END
from synth.search.strategies.dates_and_numbers.date_sources import settled
from synth.search.strategies.dates_and_numbers.examples import (
    Evaluated,
    Examples,
    Readings,
    grouped,
)

MOST_IN_A_CELL = 8
MOST_SOURCES = 40
MOST_DATES = 4
MOST_JOINED = 6  # pairs of a number's column and its unit's
CLOCK_UNITS = ("minutes", "hours", "seconds")
CALENDAR_UNITS = ("days", "weeks", "months", "years")
SUMMARIES = ("sum_of", "mean_of", "greatest_of", "least_of", "median_of")
LIST_SEPARATORS = (";", "|", ", ", ",", "+", " to ", "–", "-", "/", " ")


def number_sources(examples: Examples) -> list[Readings]:
    """A cell with no digit counts as zero only where an example has one that does."""
    columns = [*examples.columns, *_joined(examples)]
    terms = chain.from_iterable(_readings(examples, cells) for cells in columns)
    if any(_is_sparse(cells.values) for cells in examples.all_columns):
        sparse = (c for c in examples.all_columns if _is_sparse(c.values + examples.elsewhere(c)))
        zeroed = filter(None, (examples.then(cells, "zero_if_blank") for cells in sparse))
        terms = chain(terms, *(_readings(examples, cells) for cells in zeroed))
    return list(grouped(terms).values())[:MOST_SOURCES]


def elapsed(examples: Examples, dates: Sequence[Readings]) -> Iterator[Evaluated]:
    """The time from one of the inputs' dates to another."""
    for starts, ends in permutations(dates[:MOST_DATES], 2):
        first, second = starts[0], ends[0]
        known = first.values[0].known
        is_alike = known.rstrip("T") == second.values[0].known.rstrip("T")
        if first.sketch[1] == second.sketch[1] or not is_alike:
            continue
        start, end = settled(examples, starts)[0], settled(examples, ends)[0]
        units = CLOCK_UNITS * ("T" in known) + CALENDAR_UNITS * ("D" in known)
        calls = [("time_between", end, unit) for unit in units]
        calls += [("workdays_between", end, counted) for counted in ("both", "last", "first")]
        yield from examples.each(start, calls)
        if "D" in known:  # the changes of month or of day that lie between
            for unit in ("month", *["day"] * ("T" in known)):
                low, high = (
                    examples.then(m, "round_date", f"1 {unit}", "down") for m in (start, end)
                )
                if low and high and (term := examples.then(low, "time_between", high, unit + "s")):
                    yield term


def date_parts(examples: Examples, dates: Sequence[Readings]) -> Iterator[Readings]:
    """Years, days and so on as numbers, where no one position holds them in every row."""
    rows = [*examples.problem.rows, *examples.problem.unlabelled]
    for readings in dates[:MOST_DATES] if len(set(map(row_shape, rows))) > 1 else ():
        moment = settled(examples, readings)[0]
        fields = ("YYYY", "M", "D") + ("H", "m") * ("T" in moment.values[0].known)
        yield from ([part] for part in as_numbers(examples, moment, *fields))


def as_numbers(examples: Examples, moment: Evaluated, *fields: str) -> Iterator[Evaluated]:
    changes = ((("format_date", field), ("parse_number",)) for field in fields)
    return filter(None, (examples.changed(moment, change) for change in changes))


def days_of_month(examples: Examples, moment: Evaluated) -> Iterator[Evaluated]:
    """The days that its month has, has had, and has left: what a charge is shared out by."""
    month = examples.then(moment, "period", "1 month")
    following = month and examples.then(month, "period_end")
    last = examples.changed(moment, MONTH_END)
    if last and following:
        yield from chain(as_numbers(examples, last, "D"), as_numbers(examples, moment, "D"))
        yield from examples.each(moment, [("time_between", e, "days") for e in (following, last)])


def summaries(examples: Examples) -> Iterator[Evaluated]:
    """Of the numbers listed in one cell, and of those in each run of neighbouring columns."""
    for numbers in chain(_listed_in_cells(examples), _listed_in_columns(examples)):
        yield from examples.each(numbers, zip(SUMMARIES))


def _listed_in_cells(examples: Examples) -> Iterator[Evaluated]:
    for cells in examples.columns:
        for separator in LIST_SEPARATORS:
            if any(re.search(rf"\d.*{re.escape(separator)}.*\d", cell) for cell in cells.values):
                change = ("split", ("literal_pattern", separator)), ("amounts_in",)
                yield from filter(None, [examples.changed(cells, change)])


def _listed_in_columns(examples: Examples) -> Iterator[Evaluated]:
    """A cell with no number is left out of its row's list."""
    columns = [
        Evaluated(("parse_number", cells.sketch), tuple(map(parse_number, cells.values)))
        for cells in examples.all_columns
        if all(re.fullmatch(r"\W*[\d,.]*\W*|\D{1,8}", cell) for cell in cells.values)
    ]
    columns = [column for column in columns if set(column.values) != {None}]
    for end in range(len(columns) - 1, 0, -1):
        numbers: Evaluated | None = columns[end]
        for start in range(end - 1, -1, -1):
            name = "two_amounts" if start == end - 1 else "more_amounts"
            if numbers := numbers and examples.then(columns[start], name, numbers):
                yield numbers


def _is_sparse(cells: Sequence[str]) -> bool:
    return len({bool(re.search("[0-9]", cell)) for cell in cells}) > 1


def _joined(examples: Examples) -> list[Evaluated]:
    """A number, and then its unit or its sign from another column."""
    numbers = [c for c in examples.columns if all(re.search(r"\d\W?$", v) for v in c.values)]
    names = [c for c in examples.columns if all(re.fullmatch(r"\D{1,12}\d?", v) for v in c.values)]
    pairs = [(number, name) for number in numbers for name in names if number != name]
    return list(filter(None, (examples.joined(*pair) for pair in pairs[:MOST_JOINED])))


def _has_garbled(examples: Examples, cells: Evaluated) -> bool:
    """Whether some row has digits but no number, so that `numeral_at` would read a fragment."""
    others = filter(None, examples.elsewhere(cells))
    return any(parse_number(cell) is None and re.search("[0-9]", cell) for cell in others)


def _fields(examples: Examples, cells: Evaluated) -> Iterator[Evaluated]:
    """The bytes of a colour or a network address, which would pass for one numeral."""
    if all(re.fullmatch(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?", cell) for cell in cells.values):
        pairs = ((("slice_text", at, at + 2), ("parse_hex",)) for at in (1, 3, 5, 7))
        yield from filter(None, (examples.changed(cells, change) for change in pairs))
    for mark in ",.":
        count, *others = {cell.count(mark) for cell in cells.values}
        is_listed = all(re.fullmatch(rf"\D*\d+(\{mark}\d+)+\D*", cell) for cell in cells.values)
        if is_listed and not others and 1 < count < MOST_IN_A_CELL:
            cuts = (("match", ("digits_pattern",), n) for n in range(count + 1))
            fields = [f for cut in cuts if (f := examples.changed(cells, (cut, ("parse_number",))))]
            yield from fields
            as_bytes = tuple(step for f in fields[1:] for step in (("multiply", 256), ("add", f)))
            yield from filter(None, (examples.changed(first, as_bytes) for first in fields[:1]))


def _readings(examples: Examples, cells: Evaluated) -> Iterator[Evaluated]:
    first = cells.values[0]
    numerals = list(numeral_pattern(".").finditer(first))[:MOST_IN_A_CELL]
    calls: list[tuple[object, ...]] = [("parse_number",)]
    if len(numerals) > 1 or not _has_garbled(examples, cells):
        calls += [("numeral_at", index) for index in range(1, len(numerals))]
        calls += [("numeral_at", -index) for index in range(1, len(numerals) + 1)]
    if len(numerals) > 1:
        calls.append(("numeral_at", 0))
    yield from examples.each(cells, calls)
    yield from examples.read(cells, Type.INT, Type.NUMBER)
    yield from _fields(examples, cells)
    labels = (
        re.search(r"([^\W\d]+\W{0,3}|[^\w\s.,])$", first[: n.start("whole")]) for n in numerals[1:]
    )
    for rest in examples.after_each(cells, [label[0] for label in labels if label]):
        yield from filter(None, [examples.then(rest, "parse_number")])
        if re.search(r"\d ?[^\d\s.,]", rest.values[0]) and len(numerals) <= MOST_IN_A_CELL // 2:
            yield from examples.read(rest, Type.NUMBER)
