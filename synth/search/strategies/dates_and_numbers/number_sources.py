"""The numbers that the inputs hold, and simple arithmetic between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from synth.operators.numerals.reading import numeral_pattern, parse_number
from synth.search.shapes import row_shape
from synth.search.strategies.dates_and_numbers.date_sources import Readings, settled
from synth.search.strategies.dates_and_numbers.examples import Examples
from synth.search.strategies.dates_and_numbers.sketches import Evaluated

MOST_IN_A_CELL = 8
MOST_SOURCES = 24
MOST_OPERANDS = 6
MOST_DATES = 4
CLOCK_UNITS = ("minutes", "hours", "seconds")
CALENDAR_UNITS = ("days", "weeks", "months", "years")


def number_sources(examples: Examples) -> list[Readings]:
    by_values: dict[object, Readings] = {}
    for cells in examples.columns:
        for term in _readings(examples, cells):
            by_values.setdefault(term.values, []).append(term)
    return list(by_values.values())[:MOST_SOURCES]


def distinct(examples: Examples, readings: Readings) -> Readings:
    """One reading for each behaviour on the unlabelled rows."""
    kept: dict[object, Evaluated] = {}
    for term in readings:
        kept.setdefault(examples.elsewhere(term) if len(readings) > 1 else (), term)
    return list(kept.values())


def combinations(examples: Examples, sources: Sequence[Readings]) -> Iterator[Evaluated]:
    """Any two numbers' sum, difference, product, quotient and relative change; the sum of all."""
    plain = [r[0] for r in sources if r[0].sketch[0] != "parse_duration"][:MOST_OPERANDS]
    for (i, left), (j, right) in permutations(enumerate(plain), 2):
        for operator in ("subtract", "divide", *(("add", "multiply") if i < j else ())):
            if term := examples.then(left, operator, right):
                yield term
        if (gain := examples.then(right, "subtract", left)) and i < j:
            yield from filter(None, [examples.then(gain, "divide", left)])
    if len(plain) > 2:
        total: Evaluated | None = plain[0]
        for term in plain[1:]:
            total = total and examples.then(total, "add", term)
        yield from filter(None, [total])


def elapsed(examples: Examples, dates: Sequence[Readings]) -> Iterator[Evaluated]:
    """The time from one of the inputs' dates to another."""
    for starts, ends in permutations(dates[:MOST_DATES], 2):
        first, second = starts[0], ends[0]
        known = first.values[0].known
        if first.sketch[1] == second.sketch[1] or known != second.values[0].known:
            continue
        start, end = settled(examples, starts)[0], settled(examples, ends)[0]
        for unit in CLOCK_UNITS * ("T" in known) + CALENDAR_UNITS * ("D" in known):
            if term := examples.then(start, "time_between", end, unit):
                yield term


def date_parts(examples: Examples, dates: Sequence[Readings]) -> Iterator[Readings]:
    """Years, days and so on as numbers, where no one position holds them in every row."""
    rows = [*examples.problem.rows, *examples.problem.unlabelled]
    for readings in dates[:MOST_DATES] if len(set(map(row_shape, rows))) > 1 else ():
        moment = settled(examples, readings)[0]
        for field in ("YYYY", "M", "D", *(("H", "m") if "T" in moment.values[0].known else ())):
            if part := examples.changed(moment, (("format_date", field), ("parse_number",))):
                yield [part]


def _has_garbled(examples: Examples, cells: Evaluated) -> bool:
    """Whether some row has digits but no number, so that `numeral_at` would read a fragment."""
    others = filter(None, examples.elsewhere(cells))
    return any(parse_number(cell) is None and re.search("[0-9]", cell) for cell in others)


def _readings(examples: Examples, cells: Evaluated) -> Iterator[Evaluated]:
    first = cells.values[0]
    numerals = list(numeral_pattern(".").finditer(first))[:MOST_IN_A_CELL]
    everywhere = "\n".join([*cells.values, *filter(None, examples.elsewhere(cells))])
    calls: list[tuple[object, ...]] = [("parse_number",)]
    if len(numerals) > 1 or not _has_garbled(examples, cells):
        calls += [("numeral_at", index) for index in range(1, len(numerals))]
        calls += [("numeral_at", -index) for index in range(1, len(numerals) + 1)]
    if len(numerals) > 1:
        calls.append(("numeral_at", 0))
    if re.search(r"\d,\d|\d[. ]\d{3}\b", everywhere):
        calls.append(("parse_decimal_comma",))
    if re.search(r"(?i)\d ?([kmbt]|bn|thousand|[mb]illion)\b", everywhere):
        calls.append(("parse_abbreviated",))
    if re.search(r"(?im)^(0x|#)?[0-9a-f]*[a-f]|^0x", everywhere):
        calls.append(("parse_hex",))
    if re.search(r"(?i)\d(:\d| ?[wdhms])", first):
        calls += [("parse_duration", unit) for unit in (*CLOCK_UNITS, "days")]
    yield from filter(None, (examples.then(cells, str(name), *rest) for name, *rest in calls))
    labels = (
        re.search(r"([^\W\d]+\W{0,3}|[^\w\s.,])$", first[: n.start("whole")]) for n in numerals[1:]
    )
    for rest in examples.parts_of(cells, [label[0] for label in labels if label], "after"):
        yield from filter(None, [examples.then(rest, "parse_number")])
