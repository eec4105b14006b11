"""Classes that are bands of a number, with the roundest cut-offs that the examples allow."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations, groupby, pairwise
from typing import NamedTuple

from synth.operators.declaration import Number
from synth.operators.numerals.reading import parse_abbreviated
from synth.search.sketches import listed
from synth.search.strategies.dates_and_numbers import number_sources
from synth.search.strategies.dates_and_numbers.date_sources import date_sources, settled
from synth.search.strategies.dates_and_numbers.examples import Evaluated, Examples, columns_of
from synth.search.strategies.tables import Proposal

MOST_BANDS = 12
MOST_OPERANDS = 4
FEWEST_FOR_ARITHMETIC = 6  # examples
STEPS = (Decimal(1), Decimal("0.5"))  # within each power of ten
CODES = ("character_code", "parse_letters", "parse_hex", "parse_base")  # their order means nothing
DATE_FIELDS = ("YYYYMMDD", "M", "D")

_IDENTIFIER = re.compile(r"[A-Za-z]+[-_#]?\d{3,}")
_NUMERAL = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:[kKM]\b)?")


class Band(NamedTuple):
    name: str
    least: Number  # of its examples
    most: Number


def bands(examples: Examples) -> Iterator[Proposal | None]:
    """One class may be for the rows that have no number."""
    problem = examples.problem
    for fallback in dict.fromkeys([None, *_numberless(examples)]):
        rows = [row for row, goal in enumerate(problem.goal) if goal != fallback]
        labels = [problem.goal[row] for row in rows]
        are_numbers = all(re.fullmatch(r"[-+$]?[\d.,]+\D*", label) for label in labels)
        if not 1 < len(set(labels)) <= min(MOST_BANDS, len(labels) - are_numbers):
            continue
        for number in _numbers(Examples(problem.narrowed(rows)) if rows else examples):
            examples.spend(10 + 2 * len(labels))
            found = _bands(number.values, labels)
            if found and (len(found) < len(labels) or _are_names(found)):
                sketch = _sketch(number, found)
                whole = sketch if fallback is None else ("or_else", sketch, fallback)
                yield Proposal(whole, len(labels) - len(found))
            yield None


def _numberless(examples: Examples) -> Iterator[str]:
    for cells in zip(*examples.problem.rows, strict=True):
        pairs = zip(cells, examples.problem.goal, strict=True)
        labels = {label for cell, label in pairs if not re.search("[0-9]", cell)}
        yield from labels if len(labels) == 1 else ()


def _numbers(examples: Examples) -> Iterator[Evaluated]:
    """Those in the cells; the time between dates, and their parts; and what two numbers make."""
    sources = [r for r in number_sources.number_sources(examples) if r[0].sketch[0] not in CODES]
    names = (c for c in examples.columns if all(map(_IDENTIFIER.fullmatch, c.values)))
    identifiers = frozenset().union(*(columns_of(cells.sketch) for cells in names))
    sources = [r for r in sources if identifiers.isdisjoint(columns_of(r[0].sketch))]
    yield from map(examples.fullest, sources)
    dates = date_sources(examples)
    yield from number_sources.elapsed(examples, dates)
    for moment in (settled(examples, readings)[0] for readings in dates[:MOST_OPERANDS]):
        known = moment.values[0].known
        fields = DATE_FIELDS * ("D" in known) + ("HHmm",) * ("T" in known)
        yield from number_sources.as_numbers(examples, moment, *fields)
    whole = [r[0] for r in sources if r[0].sketch[0] == "parse_number"][:MOST_OPERANDS]
    for a, b in combinations(whole, 2) if len(examples.outputs) >= FEWEST_FOR_ARITHMETIC else ():
        calls = (a, "subtract", b), (a, "divide", b), (b, "divide", a), (a, "multiply", b)
        yield from filter(None, (examples.then(*call) for call in (*calls, (a, "add", b))))


def _bands(numbers: Sequence[Number], labels: Sequence[str]) -> list[Band]:
    """In order; none unless each class is one band. The first may also be the last."""
    pairs = sorted(zip(numbers, labels, strict=True))
    runs = ((name, [n for n, _ in run]) for name, run in groupby(pairs, lambda pair: pair[1]))
    found = [Band(name, run[0], run[-1]) for name, run in runs]
    is_apart = all(low.most < high.least for low, high in pairwise(found))
    return (
        found if is_apart and len(found) <= len(set(labels)) + (found[0][0] == found[-1][0]) else []
    )


def _are_names(found: Sequence[Band]) -> bool:
    """Whether the classes are words, or name their own cut-offs; a computed output does not."""
    is_worded = not any(_NUMERAL.search(band.name) for band in found)
    return is_worded or all(_named_cuts(low, high, True) for low, high in pairwise(found))


def _sketch(number: Evaluated, found: Sequence[Band]) -> tuple[object, ...]:
    options = []
    for operator, is_inclusive in (("band_below", False), ("band_up_to", True)):
        costs, cuts = zip(*(_cut(*pair, is_inclusive) for pair in pairwise(found)), strict=True)
        table = listed([(cut, band.name) for cut, band in zip(cuts, found, strict=False)])
        options.append((sum(costs), (operator, number.sketch, table, found[-1].name)))
    return min(options, key=lambda option: option[0])[1]


def _parts(cut: Decimal, low: Band, high: Band, is_inclusive: bool) -> bool:
    return low.most <= cut < high.least if is_inclusive else low.most < cut <= high.least


def _named_cuts(low: Band, high: Band, is_inclusive: bool) -> list[Decimal]:
    """The end of `0-30` and the start of `31-60`, whichever part the two bands' examples."""
    ends = _NUMERAL.findall(low.name)[-1:], _NUMERAL.findall(high.name)[:1]
    named = [Decimal(n) for n in map(parse_abbreviated, chain(*ends)) if n is not None]
    if len(named) == 2 and 0 < named[1] - named[0] <= 1:
        named = [named[not is_inclusive]]
    return [cut for cut in named if _parts(cut, low, high, is_inclusive)]


def _cut(low: Band, high: Band, is_inclusive: bool) -> tuple[int, Decimal]:
    """A cut-off that the classes name, or else the roundest; after a rank of how unlikely it is."""
    if named := _named_cuts(low, high, is_inclusive):
        return bool(named[0] % 5) - 2, named[0]
    middle = (Decimal(low.most) + high.least) / 2
    scale = Decimal(10) ** (Decimal(max(-low.most, high.least)).adjusted() + 1)
    for rank in range(len(STEPS) * 12):
        step = scale * STEPS[rank % len(STEPS)] / 10 ** (rank // len(STEPS))
        nearest = round(middle / step) * step
        for cut in (nearest, nearest - step, nearest + step):
            if _parts(cut, low, high, is_inclusive):
                return rank, cut.normalize() + 0
    return rank, Decimal(low.most if is_inclusive else high.least)
