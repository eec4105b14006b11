"""A scan statistic: the region of one column that holds more of the misses than chance allows.

The null hypothesis is that labels go wrong at random: among the rows with one output, any are as
likely to be missed as any others. (Outputs differ, since a label redrawn at random often lands on
a common one.) The misses of a region are then a sum of hypergeometric counts, whose tail obeys
Chernoff's bound (Hoeffding 1963). Every region has a weight that no label affects, and the weights
sum to 1 at most. By the union bound, random noise is reported with chance FALSE_ALARMS at most.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from synth.language.types import Row
from synth.learning.diagnosis.causes.groupings import (
    Grouping,
    Ordering,
    Partition,
    column_groupings,
    line_groupings,
)

FALSE_ALARMS = 0.01
FEWEST_MISSES = 4
CONCENTRATION = 4  # the least odds ratio worth reporting, however sure
COMMON_OUTPUT = 0.05  # of the rows; rarer outputs are taken together
EXCESSES = (1.2, 2, 4, 10, 30, 100)  # multiples of chance at which the best interval is sought


class Case(NamedTuple):
    line: int
    row: Row
    output: str | None


class Cause(NamedTuple):
    """`misses` of the `misses_examined` lie in the region, and `fits` of the `fits_examined`."""

    where: str
    kind: str
    column: str | None  # None where it is the rows' place in the table
    misses: int
    misses_examined: int
    fits: int
    fits_examined: int


class _Tally(NamedTuple):
    rows: int
    misses: int
    expected: float  # misses, by chance


class _Region(NamedTuple):
    where: str
    cells: list[str]
    tally: _Tally
    weight: float  # among the regions of its grouping


class _Observation(NamedTuple):
    cells: Row  # the inputs, then the line
    is_miss: bool
    output: str | None


def shared_cause(
    columns: Sequence[str], misses: Sequence[Case], fits: Sequence[Case]
) -> Cause | None:
    """Either list may be a uniform sample of its kind. A second condition may narrow the first."""
    everything = [
        _Observation((*case.row, str(case.line)), is_miss, case.output)
        for cases, is_miss in ((misses, True), (fits, False))
        for case in cases
    ]
    if (first := _scan(columns, everything)) is None:
        return None
    position, kind, region = first
    where, tally, cells = region.where, region.tally, set(region.cells)
    second = _scan(columns, [o for o in everything if o.cells[position] in cells])
    if second and 2 * second[2].tally.misses > tally.misses:
        where, tally = f"{where} and {second[2].where}", second[2].tally
    column = columns[position] if position < len(columns) else None
    inside = tally.rows - tally.misses
    return Cause(where, kind, column, tally.misses, len(misses), inside, len(fits))


def _scan(
    columns: Sequence[str], observations: Sequence[_Observation]
) -> tuple[int, str, _Region] | None:
    """The likeliest of the significant regions, with its column's position and its kind."""
    rows, misses = len(observations), sum(o.is_miss for o in observations)
    if not FEWEST_MISSES <= misses < rows:
        return None
    chances = _chances(observations)
    tallies = [_by_cell(observations, chances, at) for at in range(len(columns) + 1)]
    groupings: list[tuple[int, Grouping]] = [
        (at, grouping)
        for at, name in enumerate(columns)
        for grouping in column_groupings(name, sorted(tallies[at]))
    ]
    groupings += [(len(columns), grouping) for grouping in line_groupings()]
    kinds = Counter(grouping.kind for _, grouping in groupings)
    best, most = None, -math.inf
    for at, grouping in groupings:
        needed = math.log(len(kinds) * kinds[grouping.kind] / FALSE_ALARMS)
        for region in _regions(grouping, tallies[at], rows):
            if _is_concentrated(region.tally, rows, misses):
                evidence = _surprise(region.tally, misses) + math.log(region.weight)
                if evidence >= needed and evidence > most + 1e-9:
                    best, most = (at, grouping.kind, region), evidence
    return best


def _chances(observations: Sequence[_Observation]) -> list[float]:
    """For each row, the miss rate of the rows with its output."""
    outputs = Counter(o.output for o in observations)
    common = {output for output, n in outputs.items() if n >= COMMON_OUTPUT * len(observations)}
    strata = [o.output if o.output in common else None for o in observations]
    rows = Counter(strata)
    misses = Counter(s for s, o in zip(strata, observations, strict=True) if o.is_miss)
    return [misses[stratum] / rows[stratum] for stratum in strata]


def _by_cell(
    observations: Sequence[_Observation], chances: Sequence[float], position: int
) -> dict[str, _Tally]:
    sums: dict[str, tuple[int, int, float]] = {}
    for (cells, is_miss, _), chance in zip(observations, chances, strict=True):
        rows, misses, expected = sums.get(cells[position], (0, 0, 0.0))
        sums[cells[position]] = rows + 1, misses + is_miss, expected + chance
    return dict(zip(sums, map(_Tally._make, sums.values()), strict=True))


def _regions(grouping: Grouping, tallies: dict[str, _Tally], rows: int) -> Iterator[_Region]:
    if isinstance(grouping, Partition):
        return _parts(grouping, tallies, rows)
    return _intervals(grouping, tallies)


def _parts(partition: Partition, tallies: dict[str, _Tally], rows: int) -> Iterator[_Region]:
    """Each part weighs its share of the rows."""
    misses: Counter[Any] = Counter()
    for cell, tally in tallies.items():
        if tally.misses:
            misses[partition.key(cell)] += tally.misses
    suspects = [key for key, count in misses.items() if count >= FEWEST_MISSES and key is not None]
    parts = _grouped(partition, tallies) if suspects else {}
    for cells in map(parts.__getitem__, suspects):
        tally = _total(cells, tallies)
        yield _Region(partition.describe(cells[0]), cells, tally, tally.rows / rows)


def _intervals(ordering: Ordering, tallies: dict[str, _Tally]) -> Iterator[_Region]:
    """Of n keys, the intervals with an open end share half of the weight, and the others half.

    One of the others, with length l, weighs in proportion to 1/l; the sum of these is below
    n·(1 + ln n).
    """
    grouped = _grouped(ordering, tallies)
    groups = [grouped[key] for key in sorted(grouped)]
    totals, n = [_total(cells, tallies) for cells in groups], len(groups)
    spans = (span for excess in EXCESSES for span in _richest_spans(totals, excess))
    for start, end in dict.fromkeys(spans):
        if 0 < end - start < n:
            cells = [cell for group in groups[start:end] for cell in group]
            low, high = cells[0] if start else None, cells[-1] if end < n else None
            is_open = low is None or high is None
            rivals = 2 * n if is_open else n * (1 + math.log(n)) * (end - start)
            yield _Region(ordering.describe(low, high), cells, _total(cells, tallies), 0.5 / rivals)


def _richest_spans(totals: Sequence[_Tally], excess: float) -> list[tuple[int, int]]:
    """The prefix, suffix and slice most above `excess` times their expected misses (Kadane)."""
    sums = list(accumulate([misses - excess * due for _, misses, due in totals], initial=0.0))
    lowest, best, most = 0, (0, 0), 0.0
    for end, so_far in enumerate(sums):
        if so_far < sums[lowest]:
            lowest = end
        elif so_far - sums[lowest] > most:
            best, most = (lowest, end), so_far - sums[lowest]
    return [(0, sums.index(max(sums))), (lowest, len(totals)), best]


def _grouped(grouping: Grouping, tallies: dict[str, _Tally]) -> dict[Any, list[str]]:
    groups: dict[Any, list[str]] = {}
    for cell in tallies:
        groups.setdefault(grouping.key(cell), []).append(cell)
    groups.pop(None, None)
    return groups


def _total(cells: Sequence[str], tallies: dict[str, _Tally]) -> _Tally:
    if len(cells) == 1:
        return tallies[cells[0]]
    rows, misses, expected = zip(*map(tallies.__getitem__, cells), strict=True)
    return _Tally(sum(rows), sum(misses), sum(expected))


def _is_concentrated(tally: _Tally, rows: int, misses: int) -> bool:
    fits = tally.rows - tally.misses
    other_misses, other_fits = misses - tally.misses, rows - misses - fits
    is_dense = tally.misses * other_fits >= CONCENTRATION * fits * other_misses
    return is_dense and tally.misses >= max(FEWEST_MISSES, tally.expected)


def _surprise(tally: _Tally, all_misses: int) -> float:
    """At most ln(1/P[so many misses]). The draws are the region's rows, or else the misses."""
    draws, count = min(tally.rows, all_misses), tally.misses
    surprise = count * math.log(count / tally.expected)
    if count < draws and tally.expected < draws:
        surprise += (draws - count) * math.log((draws - count) / (draws - tally.expected))
    return surprise
