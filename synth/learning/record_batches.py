"""A dataset's records by column, some thousands at a time: how long tables are gone through."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, repeat
from operator import is_not
from typing import Any, NamedTuple

from synth.language.columnar import Columnar, has_none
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

    def records_at(self, places: Sequence[int]) -> Iterator[Record]:
        lines, labels = map(self.lines.__getitem__, places), map(self.labels.__getitem__, places)
        return zip(lines, self.rows.at(places), labels, strict=True)

    def first(self, count: int) -> "RecordBatch":
        return RecordBatch(self.lines[:count], self.rows[:count], self.labels[:count])

    def labelled(self) -> "RecordBatch":
        if not has_none(self.labels):
            return self
        flags = list(map(is_not, self.labels, repeat(None)))
        lines, labels = list(compress(self.lines, flags)), list(compress(self.labels, flags))
        return RecordBatch(lines, self.rows.where(flags), labels)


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


class Checksum:
    """Of labelled records in order, however they are cut into batches."""

    def __init__(self) -> None:
        self._lines = 0
        self._columns: dict[int, int] = {}

    def add(self, batch: RecordBatch) -> None:
        self._lines += sum(batch.lines)
        columns: list[Sequence[Any]] = [*batch.rows.columns, batch.labels]
        for n, cells in enumerate(columns if batch.lines else ()):
            text = ("\0".join(cells) + "\0").encode("utf-8", "surrogatepass")
            self._columns[n] = zlib.crc32(text, self._columns.get(n, 0))

    @property
    def value(self) -> int:
        return hash((self._lines, *self._columns.values()))
