"""A table as the learner sees it: one pass keeps a shuffled sample, and the rest is streamed."""

import random
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import compress, count, groupby, repeat
from operator import is_, not_
from typing import NamedTuple

from synth.errors import InputError
from synth.language.packed import all_filled, cells_at, has_none, separated, woven, woven_text
from synth.language.types import Row
from synth.learning.record_batches import BatchedRecords, Checksum, RecordBatch, batches_of
from synth.learning.record_batches import Record as Record
from synth.learning.settings import Sample
from synth.search.shapes import row_shape

KEPT_LABELLED = 20_000
KEPT_UNLABELLED = 2_000
VARIED_UNLABELLED = 64
FEWEST_RANDOM = 30
FOOTER_ROWS = 3
_TOTAL = re.compile(r"\s*((grand |sub-?)?totals?|sum)\s*:?\s*", re.IGNORECASE)


class Example(NamedTuple):
    line: int
    row: Row
    label: str


class Marked(NamedTuple):
    """An output cell with a status beside it: synth's own fill, or a correction of one."""

    line: int
    row: Row
    label: str
    status: str


@dataclass(frozen=True)
class Dataset:
    name: str
    columns: tuple[str, ...]  # the inputs
    target: str
    records: Callable[[], Iterator[Record]]
    marked: Callable[[], Iterator[Marked]] | None = None  # in a filled table; `records` omits them
    status_column: str | None = None  # where those cells have their statuses
    asides: Callable[[], Mapping[int, str]] = dict  # the lines read that are no data, and why
    is_one_of_several: bool = False  # outputs, which share one status
    passed_over: str | None = None  # the last column, where a filled one became the target instead
    places: tuple[int, ...] = ()  # of the inputs among the table's columns, from 0

    def marked_cells(self) -> Iterator[Marked]:
        return self.marked() if self.marked else iter(())

    def with_labels(self, labels: Mapping[int, str | None]) -> "Dataset":
        """The same rows, with these labels on these lines."""

        def batches() -> Iterator[RecordBatch]:
            for batch in batches_of(self.records):
                yield batch._replace(labels=list(map(labels.get, batch.lines, batch.labels)))

        return replace(self, records=BatchedRecords(batches)) if labels else self

    def records_except(self, lines: frozenset[int]) -> Iterator[Record]:
        return (record for record in self.records() if record[0] not in lines)


class Survey(NamedTuple):
    labelled: int
    blank: int
    shuffled: list[Example]  # the first rows of one seeded shuffle of all the labelled ones
    unlabelled: list[Row]  # a uniform sample of the blank ones, in random order
    runs: int  # of consecutive rows that are all labelled, or all blank
    gappy: frozenset[int]  # the columns that are empty in some labelled row
    checksum: int  # of the labelled rows in order, to recognise them on a second reading
    not_data: frozenset[int] = frozenset()  # the lines of totals, which are never asked about
    places: tuple[int, ...] = ()  # the dataset's

    @property
    def likely_sample(self) -> Sample:
        is_typed = self.blank > self.labelled or self.labelled < FEWEST_RANDOM
        return Sample.TYPED if is_typed else Sample.RANDOM

    def varied_unlabelled(self) -> list[Row]:
        """A few distinct blank rows: the commonest shapes first, each in turn."""
        by_shape: dict[str, list[Row]] = {}
        for row in dict.fromkeys(self.unlabelled):
            by_shape.setdefault(row_shape(row), []).append(row)
        groups = sorted(by_shape.values(), key=len, reverse=True)
        turns = (g[turn] for turn in range(VARIED_UNLABELLED) for g in groups if turn < len(g))
        return [row for row, _ in zip(turns, range(VARIED_UNLABELLED), strict=False)]


def salted_random(seed: int, purpose: str) -> random.Random:
    """A stream of its own. The plain seed's would sort rows that were generated with that seed."""
    return random.Random(f"synth {purpose} {seed}")


def survey(dataset: Dataset, seed: int) -> Survey:
    """Each row draws a random key. Sorting by key is the shuffle, and the largest keys are kept."""
    draw = salted_random(seed, "survey").random
    labelled, blank = _Reservoir(KEPT_LABELLED), _Reservoir(KEPT_UNLABELLED)
    gappy: set[int] = set()
    runs, checksum, was_blank = 0, Checksum(), None
    footer: deque[Record] = deque(maxlen=FOOTER_ROWS)
    for batch in batches_of(dataset.records):
        examples = batch.labelled()
        if len(examples.lines) in (0, len(batch.lines)):
            are_blank = [not examples.lines]
            (labelled if examples.lines else blank).offer(batch, draw)
        else:
            keys = [draw() for _ in batch.lines]
            are_blank = list(map(is_, batch.labels, repeat(None)))
            blanks = batch.at(list(compress(count(), are_blank)))
            blank.offer(blanks, compress(keys, are_blank).__next__)
            labelled.offer(examples, compress(keys, map(not_, are_blank)).__next__)
        for is_blank, _ in groupby(are_blank):
            runs, was_blank = runs + (is_blank is not was_blank), is_blank
        checksum.add(examples)
        gappy.update(n for n, cells in enumerate(examples.rows.columns) if not all_filled(cells))
        ends = batch.at(range(len(batch.lines))[-FOOTER_ROWS:])
        footer.extend(zip(*ends, strict=True))
    return Survey(
        labelled=labelled.offered,
        blank=blank.offered,
        shuffled=[Example(line, cells[:-1], cells[-1]) for line, cells in labelled.kept()],
        unlabelled=[cells[:-1] for _, cells in blank.kept()],
        runs=runs,
        gappy=frozenset(gappy),
        checksum=checksum.value,
        not_data=frozenset(n for n, row, _ in footer if any(map(_TOTAL.fullmatch, row))),
        places=dataset.places,
    )


class _Reservoir:
    """The records with the largest keys. It gathers half as many again before it drops any.

    Each is kept as one text, since cells kept here and there would scatter the memory of all later
    ones. Only a row that holds the separator stays a tuple.
    """

    def __init__(self, room: int) -> None:
        self._room, self.offered, self._least = room, 0, -1.0
        self._keys: list[float] = []
        self._lines: list[int] = []
        self._cells: list[str | Row] = []

    def offer(self, batch: RecordBatch, next_key: Callable[[], float]) -> None:
        self.offered += len(batch.lines)
        least = self._least
        keys = {n: key for n in range(len(batch.lines)) if (key := next_key()) > least}
        if not (places := list(keys)):
            return
        lines, rows, labels = batch.at(places)
        columns = [*rows.columns, [""] * len(places) if has_none(labels) else labels]
        texts = woven(separated(columns, "\0"), len(places))
        is_clear = woven_text([texts], len(texts)).count("\0") == len(texts) * (len(columns) - 1)
        self._keys += keys.values()
        self._lines += lines
        self._cells += texts if is_clear else zip(*columns, strict=True)
        if len(self._keys) > 1.5 * self._room:
            self._least = least = sorted(self._keys)[-self._room]
            flags = [key >= least for key in self._keys]
            self._keys = list(compress(self._keys, flags))
            self._lines = list(compress(self._lines, flags))
            self._cells = list(compress(self._cells, flags))

    def kept(self) -> Iterator[tuple[int, Row]]:
        """Each one's line, and its inputs and then its label."""
        order = sorted(range(len(self._keys)), key=self._keys.__getitem__, reverse=True)
        del order[self._room :]
        rows = [
            tuple(c.split("\0")) if isinstance(c, str) else c for c in cells_at(self._cells, order)
        ]
        return zip(cells_at(self._lines, order), rows, strict=True)


def surveyed_batches(dataset: Dataset, table: Survey) -> Iterator[RecordBatch]:
    """The labelled rows once more, without any appended since. Raises if they have changed."""
    if table.labelled == len(table.shuffled):  # all in memory: spare the second reading
        yield from batches_of(lambda: iter(sorted(table.shuffled)))
        return
    checksum, left = Checksum(), table.labelled
    for batch in batches_of(dataset.records):
        examples = batch.labelled()
        examples = examples if len(examples.lines) <= left else examples.first(left)
        checksum.add(examples)
        yield examples
        if not (left := left - len(examples.lines)):
            break
    if checksum.value != table.checksum:
        raise InputError(f"{dataset.name} changed while it was being learned from: use a copy")


def contradictions(examples: list[Example]) -> list[list[Example]]:
    """The groups of examples that have the same inputs and different labels."""
    by_row: dict[Row, dict[str, Example]] = {}
    for example in sorted(examples):
        by_row.setdefault(example.row, {}).setdefault(example.label, example)
    return [list(labels.values()) for labels in by_row.values() if len(labels) > 1]
