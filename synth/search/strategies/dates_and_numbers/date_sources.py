"""The dates and times that the inputs hold, with day-first settled against month-first."""

import re
from collections.abc import Iterator
from itertools import pairwise, permutations

from synth.search.strategies.dates_and_numbers.examples import (
    Evaluated,
    Examples,
    Readings,
    grouped,
)

USUAL_ORDERS = ("M/D/Y", "D/M/Y", "Y/M/D")
USUAL_READINGS = (("parse_date", "M/D/Y"), ("parse_date", "D/M/Y"), ("parse_time",))
DOTS, DASHES, SLASHES = (rf"(?<!\d)\d\d?{mark}\d\d?{mark}\d" for mark in (r"\.", "-", "/"))
OTHER_ORDERS = {  # each is tried on a column that has its sign
    "M/D/Y or D.M.Y": DOTS,
    "D/M/Y or M.D.Y": DOTS,
    "M/D/Y or D-M-Y": DASHES,
    "D/M/Y or M-D-Y": DASHES,
    "M/D/Y or Y-M-D": DASHES,
    "D/M/Y or Y-M-D": DASHES,
    "M/D/Y or D/M/Y": SLASHES,
    "D/M/Y or M/D/Y": SLASHES,
    "Y/D/M": r"\d{4}\D\d\d?\D\d",
    "M/Y": r"^\w{1,9}\W{0,2}\d\d$",
    "Y/M": r"^\d\d(\W|\d\d)\d\d$",
    "M": r"^\d\d?$",
    "unix": r"^\d{9,10}(\.\d+)?$",
    "unix ms": r"^\d{12,13}$",
    "excel": r"^[2-5]\d{4}(\.\d+)?$",
}
DIVIDERS = (" - ", " to ", " – ", "–", ";", "|", "\t", ",", " ", "-", "/")  # between two dates
MOST_SOURCES = 12
MOST_PARTS = 6  # columns that may each hold a part of a date

_HAS_DATE = re.compile(
    r"(?i)\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
)
_HAS_CLOCK = re.compile(r"(?i)\d(:\d|h| ?[ap]\.?m)|^\d{3,4}\D+\d{3,4}$")


def may_hold_date(text: str) -> bool:
    return bool(_HAS_DATE.search(text))


def date_sources(examples: Examples) -> list[Readings]:
    columns = [cells for cells in examples.columns if all(map(may_hold_date, cells.values))]
    terms = [*_with_times(examples, columns), *(t for c in columns for t in _readings(examples, c))]
    by_values = grouped([*terms, *_from_parts(examples, columns)])
    for term in (term for cells in columns for term in _second_dates(examples, cells)):
        by_values.setdefault(term.values, [term])
    return list(by_values.values())[:MOST_SOURCES]


def settled(examples: Examples, readings: Readings) -> Readings:
    """The readings that fail on the fewest unlabelled rows, one for each behaviour there.

    An order with exceptions stays only if it reads more than every plain order does.
    """
    kept: dict[object, Evaluated] = {}
    fewest, has_plain = len(examples.problem.unlabelled) + 1, False
    for term in readings:
        is_plain = term.sketch[-1] not in OTHER_ORDERS
        if has_plain and not is_plain and not fewest:
            continue
        failures = examples.failures(term)
        if failures < fewest:
            fewest, kept, has_plain = failures, {}, is_plain
        elif failures > fewest or (has_plain and not is_plain):
            continue
        kept.setdefault(examples.elsewhere(term), term)
    return list(kept.values())


def _readings(examples: Examples, cells: Evaluated) -> Iterator[Evaluated]:
    everywhere = "\n".join([*cells.values, *filter(None, examples.elsewhere(cells))])
    likeliest = _likeliest_order(everywhere)
    orders = sorted(USUAL_ORDERS, key=lambda order: order != likeliest)
    orders += [order for order, sign in OTHER_ORDERS.items() if re.search(sign, everywhere, re.M)]
    yield from examples.each(cells, [("parse_date", order) for order in orders])
    if not all(map(str.isdigit, cells.values)) or _HAS_CLOCK.search(examples.outputs[0].text):
        yield from filter(None, [examples.then(cells, "parse_time")])


def _likeliest_order(cells: str) -> str:
    """Where every order reads the column alike, the program names the one that is written."""
    signs = (
        (r"(?<![\d-])\d\d?([-/])\d\d?\1\d\d|\b\d{6}", "M/D/Y"),
        (r"\b\d\d?\.\d\d?\.\d\d|\b\d\d?[- ]?[A-Za-z]{3,9}[- ]?\d\d", "D/M/Y"),
        (r"\d{4}[-/.年]\d\d?[-/.月]", "Y/M/D"),
    )
    return next((order for sign, order in signs if re.search(sign, cells)), "M/D/Y")


def _second_dates(examples: Examples, cells: Evaluated) -> Iterator[Evaluated]:
    """A date or time after the first, as in `1 May 2020 to 3 June 2020`."""
    if len(re.findall(r"\d+", cells.values[0])) < 4:
        return
    firsts = {call: first for call in USUAL_READINGS if (first := examples.then(cells, *call))}
    for rest in examples.after_each(cells, DIVIDERS):
        heads = Evaluated((), tuple(map(str.removesuffix, cells.values, rest.values)))
        for call, first in firsts.items():
            second = examples.then(rest, *call)
            if second and second.values[0].known == first.values[0].known:
                head = examples.then(heads, *call)  # the first must lie wholly before the divider
                yield from [second] if head and head.values == first.values else ()


def _with_times(examples: Examples, columns: list[Evaluated]) -> Iterator[Evaluated]:
    """A date, at the time in the next column."""
    for day, time in pairwise(columns):
        is_time = all(re.fullmatch(r"(?i)\s*\d\d?:[\d:]+ ?([ap]m)?\s*", v) for v in time.values)
        if is_time and ":" not in day.values[0] and (cells := examples.joined(day, time)):
            yield from (t for t in _readings(examples, cells) if "D" in t.values[0].known)


def _from_parts(examples: Examples, columns: list[Evaluated]) -> Iterator[Evaluated]:
    parts = [c for c in columns if all(re.fullmatch(r"\s*\w{1,9}\s*", v) for v in c.values)]
    by_length = sorted(parts[:MOST_PARTS], key=lambda c: not re.fullmatch(r"\d{4}", c.values[0]))
    for year, month, day in permutations(by_length, 3):
        if year is by_length[0] and (term := examples.then(year, "make_date", month, day)):
            yield term
