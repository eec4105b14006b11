"""Rows in a table that are no data: units under the header, and totals or a footer at the end.

They are kept in the file, but never learned from, filled or asked about.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from synth.language.types import MISSING, NUMBER, read_number
from synth.tables.batch import Batch, Row

TOTALS, UNITS, FOOTER = "a row of totals", "a row of units", "a footer"
FOOTER_ROWS = 3
UNIT_EVIDENCE = range(3, 51)  # the rows below that show a column to hold numbers
_MOST_HELD = 8  # batches, while looking for the last rows

_TOTAL = re.compile(
    r"\s*((grand |sub-?)?total(s|e|es|t)?|totaal|sum|summe|gesamt(summe)?"
    r"|итого|合計|合计|总计|総計)"
    r"\s*(\(.*\))?:?\s*",
    re.IGNORECASE,
)
_MENTIONS_TOTAL = re.compile(r"\b(sub)?totals?\b|\ball\b", re.IGNORECASE)
_FOOTER = re.compile(r"\s*(```|\(\d+ rows?( affected)?\))\s*")  # as a chat or a database ends
_UNIT = re.compile(r"\s*([(\[].*[)\]]|[^\d\s]{1,8}[23]?)\s*")
_NO_UNIT = re.compile(r"\s*(-|[(\[].*[)\]])?\s*")
_WORD = re.compile(r"[^\W\d_]{4}")  # longer than a unit or the code of a currency

AnyBatch = TypeVar("AnyBatch", bound=Batch)


def with_asides(batches: Iterable[AnyBatch]) -> Iterator[AnyBatch]:
    """The batches with their asides marked. The last few are held until the end is known."""
    held: deque[AnyBatch] = deque()
    is_first = True
    for batch in batches:
        if is_first and batch.lines:
            _mark_units(batch)
            is_first = False
        while held and (len(batch.lines) > FOOTER_ROWS or len(held) == _MOST_HELD):
            yield held.popleft()
        held.append(batch)
    _mark_footer(held)
    yield from held


def _mark_units(batch: Batch) -> None:
    first, below = batch.cells[0], batch.cells[1 : UNIT_EVIDENCE.stop]
    units = []
    for cell, column in zip(first, below.columns, strict=True):
        values = list(filter(None, column))
        holds_numbers = len(values) in UNIT_EVIDENCE and all(map(NUMBER.fullmatch, values))
        if holds_numbers and cell.strip() not in MISSING and _UNIT.fullmatch(cell):
            units.append(cell)
        elif not _NO_UNIT.fullmatch(cell):
            return
    # A lone word beside a blank output is more likely a value, such as "free".
    if len(units) > 1 or (units and (len(first) > 2 or not units[0].strip().isalpha())):
        batch.asides[batch.lines[0]] = UNITS


def _mark_footer(batches: Iterable[Batch]) -> None:
    rows = [(b, line, row) for b in batches for line, row in zip(b.lines, b.cells, strict=True)]
    body = [row for _, _, row in rows[:-FOOTER_ROWS]]
    for batch, line, row in rows[1:][-FOOTER_ROWS:]:
        if _FOOTER.fullmatch("".join(row)):
            batch.asides[line] = FOOTER
        elif _is_total(row, body) or _sums_up(row, [other for _, n, other in rows if n < line]):
            batch.asides[line] = TOTALS


def _is_total(row: Row, body: list[Row]) -> bool:
    """A label such as "Total", with only figures beside it, that is not a value of its column."""
    labels = [position for position, cell in enumerate(row) if _TOTAL.fullmatch(cell)]
    if len(labels) != 1:
        return False
    (at,) = labels
    others = [cell for cell in row[:at] + row[at + 1 :] if cell.strip()]
    are_figures = all(re.search(r"\d", cell) and not _WORD.search(cell) for cell in others)
    return are_figures and all(other[at] != row[at] for other in body)


def _sums_up(row: Row, above: list[Row]) -> bool:
    """A label such as "Total for May", beside the sum of the three or more numbers above it."""
    if not any(map(_MENTIONS_TOTAL.search, row)):
        return False
    for cell, column in zip(row, zip(*above, strict=True), strict=True):
        numbers = list(filter(None, map(read_number, column)))
        if len(numbers) > 2 and sum(numbers) == read_number(cell):
            return True
    return False
