"""A dataset's records by column, some thousands at a time: how long tables are gone through."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from synth.language.columnar import Columnar
from synth.language.packed import cells_at, has_none, pack
from synth.language.types import Row

BATCH_RECORDS = 4096

Record = tuple[int, Row, str | None]  # a line, its inputs, and its label unless that is blank


class RecordBatch(NamedTuple):
    lines: Sequence[int]
    rows: Columnar
    labels: Sequence[str | None]

    @classmethod
    def of(cls, records: Sequence[Record]) -> "RecordBatch":
        lines, rows, labels = zip(*records, strict=True)
        return cls(lines, Columnar.of(rows), labels)

    def at(self, places: Sequence[int]) -> "RecordBatch":
        lines, labels = cells_at(self.lines, places), cells_at(self.labels, places)
        return RecordBatch(lines, self.rows.at(places), labels)

    def first(self, count: int) -> "RecordBatch":
        return RecordBatch(self.lines[:count], self.rows[:count], self.labels[:count])

    def labelled(self) -> "RecordBatch":
        if not has_none(self.labels):
            return self
        return self.at([n for n, label in enumerate(self.labels) if label is not None])


@dataclass(frozen=True)
class BatchedRecords:
    """A dataset's `records`, from a source that has them in batches."""

    batches: Callable[[], Iterator[RecordBatch]]

    def __call__(self) -> Iterator[Record]:
        return chain.from_iterable(zip(*batch, strict=True) for batch in self.batches())


def batches_of(records: Callable[[], Iterator[Record]]) -> Iterator[RecordBatch]:
    """None of them is empty."""
    if isinstance(records, BatchedRecords):
        return (batch for batch in records.batches() if batch.lines)
    remaining = records()
    return map(RecordBatch.of, iter(lambda: list(islice(remaining, BATCH_RECORDS)), []))


def in_step(sources: Sequence[Callable[[], Iterator[Record]]]) -> Iterator[Sequence[RecordBatch]]:
    """A batch of each source, all of one length, until the first of them ends."""
    readers = list(map(batches_of, sources))
    held: list[RecordBatch | None] = [None] * len(readers)
    while True:
        batches = [b for rest, r in zip(held, readers, strict=True) if (b := rest or next(r, None))]
        if len(batches) < len(readers):
            return
        size = min(len(batch.lines) for batch in batches)
        yield [batch.first(size) for batch in batches]
        held = [b.at(range(size, len(b.lines))) if len(b.lines) > size else None for b in batches]


class Checksum:
    """Of labelled records in order, however they are cut into batches."""

    def __init__(self) -> None:
        self._lines = 0
        self._columns: dict[int, int] = {}

    def add(self, batch: RecordBatch) -> None:
        lines = batch.lines
        is_run = isinstance(lines, range) and lines
        self._lines += (lines[0] + lines[-1]) * len(lines) // 2 if is_run else sum(lines)
        columns: list[Sequence[Any]] = [*batch.rows.columns, batch.labels]
        for n, cells in enumerate(columns if lines else ()):
            before = self._columns.get(n, 0)
            if packed := pack(cells):
                self._columns[n] = packed.digest(before)
            else:
                text = ("\0".join(cells) + "\0").encode("utf-8", "surrogatepass")
                self._columns[n] = zlib.crc32(text, before)

    @property
    def value(self) -> int:
        return hash((self._lines, *self._columns.values()))
