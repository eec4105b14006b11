"""Pieces that write a number as the range that holds it, or as a length of time."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from synth.operators.arithmetic import add, remainder, subtract
from synth.search.strategies.dates_and_numbers import date_formats
from synth.search.strategies.dates_and_numbers.date_customs import likeliest
from synth.search.strategies.dates_and_numbers.examples import (
    LONGEST_SEPARATOR,
    Change,
    Evaluated,
    Examples,
    Readings,
)
from synth.search.strategies.dates_and_numbers.number_formats import Target
from synth.search.strategies.dates_and_numbers.number_goals import NumeralGoal
from synth.search.strategies.dates_and_numbers.number_sources import CLOCK_UNITS
from synth.search.strategies.dates_and_numbers.proposals import Proposals

RANGE_FORMATS = 3
DURATION_FIELDS = ("Hm", "Hms", "ms", "DH", "DHm", "DHms")


def write_ranges(
    proposals: Proposals, readings: Readings, low: NumeralGoal, high: NumeralGoal
) -> None:
    first, second = low.target.numerals[0], high.target.numerals[0]
    triples = zip(low.target.values, readings[0].values, high.target.values, strict=True)
    is_near = 0 < second.start() - first.end() <= LONGEST_SEPARATOR
    is_in_clock = first.string.endswith(":", 0, first.start())
    if is_in_clock or not is_near or not all(a <= x < b + 1 and a < b for a, x, b in triples):
        return
    layouts = list(high.formats | low.formats)[:RANGE_FORMATS]
    for changes in _buckets(low.target, high.target):
        if sum(_try_range(proposals, readings, *pair) for pair in product(changes, layouts)):
            return


def write_durations(proposals: Proposals, readings: Readings) -> None:
    if re.search(r"\d(:| ?[dhm])\D{0,9}\d", proposals.examples.outputs[0].text, re.IGNORECASE):
        for unit, letters in product(CLOCK_UNITS, DURATION_FIELDS):
            for layout in _duration_formats(proposals.examples, readings[0], unit, letters):
                proposals.try_piece(readings, (("format_duration", unit, layout),))


def _try_range(proposals: Proposals, readings: Readings, change: Change, layout: str) -> bool:
    span = proposals.examples.changed(readings[0], change)
    if not (ends := span and proposals.examples.then(span, "format_range", layout, "\0")):
        return False
    starts, stops = zip(*(text.split("\0") for text in ends.values), strict=True)
    if separator := proposals.examples.separator(starts, stops):
        texts = tuple(text.replace("\0", separator) for text in ends.values)
        proposals.add_each(readings, (*change, ("format_range", layout, separator)), texts)
    return bool(separator)


def _duration_formats(
    examples: Examples, term: Evaluated, unit: str, letters: str
) -> Iterator[str]:
    """Those with just these fields, in this order."""
    outputs = examples.outputs
    written = examples.then(term, "format_duration", unit, " ".join(letters))
    if not written or not all(count in outputs[0].text for count in written.values[0].split()):
        return
    fields = dict(zip(letters, zip(*map(str.split, written.values), strict=True), strict=True))
    fields |= {f * 2: tuple(n.zfill(2) for n in counts) for f, counts in fields.items()}
    for ways in date_formats.chains(examples, fields, outputs).values():
        if full := [way for way in ways if [f[0] for _, f in way] == list(letters)]:
            yield from (layout for _, layout in likeliest(full, "", pads_hours=False))


def _buckets(low: Target, high: Target) -> Iterator[list[Change]]:
    """The ranges that end at the high number, and those one unit longer: the rounder size first."""
    start, width = low.values[0], subtract(high.values[0], low.values[0])
    unit = Decimal(f"1E-{max(high.places)}")
    sizes: list[tuple[Decimal, Change]] = [
        (width, ()),
        (add(width, unit), (("inclusive_bucket",),)),
    ]
    for size, ending in sorted(sizes, key=lambda entry: bool(remainder(entry[0], 5 * unit))):
        if offset := remainder(start, size):
            is_round = size < 10 * unit or not remainder(size, 5 * unit)
            if is_round or len(set(low.values)) > 1:
                yield [(("offset_bucket", size, offset), *ending)]
        else:
            yield [((name, size), *ending) for name in ("bucket", "upper_bucket")]
