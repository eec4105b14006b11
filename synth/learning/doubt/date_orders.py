"""Dates such as 04/03/2025, in a table whose other dates put the day and the month the other way.

That reading is a rival, whatever the examples say: they may come from another source.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from synth.language.program import Program
from synth.language.types import Row
from synth.learning.doubt.agreement import CloseRival
from synth.learning.doubt.paths import Part, Tracer
from synth.learning.hypothesis import Hypothesis
from synth.operators.dates.reading import parse_date

MONTHS = 12
_NUMERIC_DATE = re.compile(r"(?<![\d.])(\d\d?)([-/.\\ ])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)", re.ASCII)


def order_rivals(tracer: Tracer, rows: Iterable[Row]) -> Iterator[CloseRival]:
    """The program with one reading swapped, for each that some row shows to be in doubt.

    The rows are not looked at unless the program reads dates.
    """
    return (rival for _, rival in _doubts(tracer, rows))


def telling_rows(hypothesis: Hypothesis, rows: Iterable[Row]) -> list[Row]:
    """The few rows that give the same `order_rivals` as all of them."""
    return [row for row, _ in _doubts(Tracer(hypothesis), rows)]


def _doubts(tracer: Tracer, rows: Iterable[Row]) -> Iterator[tuple[Row, CloseRival]]:
    semantics = tracer.hypothesis.semantics
    texts = {
        part: semantics.compile(part.children[0].node)
        for part in tracer.parts
        if part.operator.meaning is parse_date and len(part.children) == 2
    }
    if not texts:
        return
    for row in rows:
        for part, text in list(texts.items()):
            is_day_first = _against(part, text(row) or "")
            if is_day_first is not None and part in dict(tracer.visits(tracer.path(row, ""))):
                del texts[part]
                yield row, _swapped(tracer, part, is_day_first)
        if not texts:
            return


def _against(reading: Part, text: str) -> bool | None:
    """Whether the date can only be day-first, if that goes against the way that it is read."""
    match = _NUMERIC_DATE.search(text)
    if not match or (int(match[1]) > MONTHS) == (int(match[3]) > MONTHS):
        return None
    is_day_first, order = int(match[1]) > MONTHS, reading.children[1].node.children[:1]
    probe = parse_date(match[2].join(["01", "02", "2000"]), *order) if order else None
    return is_day_first if probe and (probe.at.day == 1) != is_day_first else None


def _swapped(tracer: Tracer, reading: Part, is_day_first: bool) -> CloseRival:
    order = reading.children[1]

    def rebuilt(part: Part) -> Program:
        node = part.node
        if part is order:
            return node.with_child(0, "D/M/Y" if is_day_first else "M/D/Y")
        for position, child in part.children.items():
            node = node.with_child(position, rebuilt(child))
        return node

    first = "day" if is_day_first else "month"
    rival = replace(tracer.hypothesis, program=rebuilt(tracer.root))
    return CloseRival(rival, 0, f"other dates here have the {first} first, which")
