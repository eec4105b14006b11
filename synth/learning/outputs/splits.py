"""Splits that explain all the outputs at once: at one separator, or at fixed positions.

Each output's part of such a split is a sketch. The parts share one description, so together they
are far likelier than programs of the same length that have nothing to do with each other.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import Any

from synth.language.types import Row
from synth.learning.examples import Dataset
from synth.learning.selectors.proposals import Proposals
from synth.learning.sketches import Column

ROWS_EXAMINED, EXAMPLES_EXAMINED = 1000, 30
MOST_SEPARATORS = 24
PADDING = "  "  # as a separator, any run of white space
ALIGNED = 0.8  # of the rows must be as long as an example, unless the examples show padding

Sketch = Any
Parts = Sequence[str]  # an example's outputs
Span = tuple[int, int]


def split_sketches(datasets: Sequence[Dataset]) -> Mapping[str, Proposals]:
    """For each target, its part of each split that fits the examples, the likeliest first."""
    rows: list[Row] = []
    given: list[tuple[Row, list[str]]] = []
    for records in zip(*(dataset.records() for dataset in datasets), strict=True):
        row, labels = records[0][1], [label for _, _, label in records if label is not None]
        if len(rows) < ROWS_EXAMINED:
            rows.append(row)
        if len(labels) == len(datasets) and len(given) < EXAMPLES_EXAMINED:
            given.append((row, labels))
    sketches: dict[str, list[Sketch]] = defaultdict(list)
    for position, name in enumerate(datasets[0].columns if given else ()):
        cells = [row[position] for row in rows]
        examples = [(row[position], labels) for row, labels in given]
        # Outputs that come from elsewhere are left out.
        inside = [n for n in range(len(datasets)) if all(p[n] in cell for cell, p in examples)]
        if len(inside) < 2:
            continue
        for order in dict.fromkeys([tuple(inside), _as_in_text(inside, examples)]):
            ordered = [(cell, [parts[n] for n in order]) for cell, parts in examples]
            splits = [kind(Column(name), ordered, cells) for kind in (_separated, _aligned)]
            is_padded = any(PADDING in cell for cell, _ in examples)
            for split in chain(*reversed(splits) if is_padded else splits):
                for output, sketch in zip(order, split, strict=True):
                    sketches[datasets[output].target].append(sketch)
    return {target: Proposals(found, len(sketches)) for target, found in sketches.items()}


def _as_in_text(outputs: Sequence[int], examples: Sequence[tuple[str, Parts]]) -> tuple[int, ...]:
    cell, parts = max(examples, key=lambda example: sum(map(bool, example[1])))
    return tuple(sorted(outputs, key=lambda output: cell.find(parts[output])))


def _separated(
    column: Column, examples: Sequence[tuple[str, Parts]], cells: Sequence[str]
) -> Iterator[list[Sketch]]:
    """Of the separators that fit, those first that give other rows as many fields."""
    runs = [run for cell, _ in examples for run in re.findall(r"[\W_]+", cell)]
    runs = [PADDING if PADDING in run and run.isspace() else run for run in runs]
    options = dict.fromkeys([*sorted(runs, key=runs.count, reverse=True), *"".join(runs)])

    def regularity(separator: str) -> tuple[int, int]:
        counts = {len(_split(cell, separator)) for cell, _ in examples}
        return sum(len(_split(cell, separator)) in counts for cell in cells), len(separator)

    for separator in sorted(islice(options, MOST_SEPARATORS), key=regularity, reverse=True):
        is_padded = any(f != f.strip() for cell in cells for f in _split(cell, separator))
        for trims in (is_padded, not is_padded):
            if split := _fields(column, separator, examples, cells, trims):
                yield split
                break


def _split(cell: str, separator: str, fields: int = 0) -> list[str]:
    """Into at most this many fields, if any is given."""
    if separator == PADDING and fields != 1:
        return re.split(r"\s+", cell, maxsplit=max(fields - 1, 0))
    return cell.split(separator, fields - 1)


def _fields(
    column: Column,
    separator: str,
    examples: Sequence[tuple[str, Parts]],
    cells: Sequence[str],
    trims: bool,
) -> list[Sketch] | None:
    """Each output is a later field than the one before it. The last may be all that is left."""
    counts = [len(_split(cell, separator)) for cell, _ in examples]
    pattern = ("space_pattern",) if separator == PADDING else ("literal_pattern", separator)
    most, outputs = max(counts), len(examples[0][1])

    def gives(output: int, place: int, *, as_rest: bool = False) -> bool:
        rows = (_split(cell, separator, (place + 1) * as_rest) for cell, _ in examples)
        found = ("".join(fields[place : place + 1]) for fields in rows)
        wanted = (parts[output] for _, parts in examples)
        return all((f.strip() if trims else f) == w for f, w in zip(found, wanted, strict=True))

    split: list[Sketch] = []
    place = -1
    for output in range(outputs):
        is_last = output == outputs - 1
        later = range(place + 1, most)
        place = next(
            (n for n in later if gives(output, n) or (is_last and gives(output, n, as_rest=True))),
            -1,
        )
        if place < 0:
            return None
        sketch: Sketch = ("field", column, pattern, place)
        has_more = any(len(_split(cell, separator)) > place + 1 for cell in cells)
        if is_last and has_more and gives(output, place, as_rest=True):
            sketch = ("after", column, pattern, place - 1)
        sketch = ("trim", sketch) if trims else sketch
        split.append(("or_else", sketch, "") if place >= min(counts) else sketch)
    return split if most <= 2 * outputs else None


def _aligned(
    column: Column, examples: Sequence[tuple[str, Parts]], cells: Sequence[str]
) -> Iterator[list[Sketch]]:
    lengths = {len(cell) for cell, _ in examples}
    is_regular = sum(len(cell) in lengths for cell in cells) >= ALIGNED * len(cells)
    if not (is_regular or any(PADDING in cell for cell, _ in examples)):
        return
    _, parts = max(examples, key=lambda example: len(example[0]))
    cuts = [0, *accumulate(map(len, parts[:-1])), None]
    if all(p == [c[a:b] for a, b in pairwise(cuts)] for c, p in examples):
        yield [_slice(column, start or 0, end) for start, end in pairwise(cuts)]
    elif spans := _spans(examples):
        windows = [_window(span, examples, cells) for span in spans]
        for n, ((start, end), (following, _)) in enumerate(pairwise(windows)):
            if end is None or end > following:  # the gap between them goes to the one on the left
                windows[n] = start, following
        shown = [cell for cell, _ in examples]
        gutters = [start for start, _ in windows if not _cut_words(start, shown)]
        if any(_cut_words(start, cells) > (1 - ALIGNED) * len(cells) / 2 for start in gutters):
            return
        for trims in (True, False):
            pieces = (
                [c[a:b].strip() if trims else c[a:b] for a, b in windows] for c, _ in examples
            )
            if all(found == p for found, (_, p) in zip(pieces, examples, strict=True)):
                slices = [_slice(column, *window) for window in windows]
                is_padded = [any(c[a:b] != c[a:b].strip() for c in cells) for a, b in windows]
                yield [
                    ("trim", s) if trims and p else s
                    for s, p in zip(slices, is_padded, strict=True)
                ]
                return


def _spans(examples: Sequence[tuple[str, Parts]]) -> list[Span] | None:
    """The positions that each output takes up in some example, unless those of two overlap."""
    taken: list[list[int]] = [[] for _ in examples[0][1]]
    for cell, parts in examples:
        end = 0
        for positions, part in zip(taken, parts, strict=True):
            if (start := cell.find(part, end)) < 0:
                return None
            end = start + len(part)
            positions += [start, end] * bool(part)
    if not all(taken):
        return None
    spans = [(min(positions), max(positions)) for positions in taken]
    return spans if all(a[1] <= b[0] for a, b in pairwise(spans)) else None


def _window(
    span: Span, examples: Sequence[tuple[str, Parts]], cells: Sequence[str]
) -> tuple[int, int | None]:
    """Widened over the examples' padding, to where the fewest rows have a word cut in two."""
    longest = max(map(len, cells))

    def is_padding(position: int) -> bool:
        return 0 <= position < longest and not any(c[position:][:1].strip() for c, _ in examples)

    def begun(position: int) -> int:
        return sum(bool(cell[position:][:1].strip()) for cell in cells)

    first, last = span
    while is_padding(first - 1):
        first -= 1
    while is_padding(last):
        last += 1
    start = min(
        range(first, span[0] + 1), key=lambda p: (_cut_words(p, cells), begun(p - 1) * bool(p), -p)
    )
    return start if first else 0, None if last >= longest else last


def _cut_words(position: int, cells: Sequence[str]) -> int:
    return (
        sum(len(cell[: position + 1][position - 1 :].replace(" ", "")) == 2 for cell in cells)
        if position
        else 0
    )


def _slice(column: Column, start: int, end: int | None) -> Sketch:
    if end is None:
        return "suffix", column, start
    return ("slice_text", column, start, end) if start else ("prefix", column, end)
