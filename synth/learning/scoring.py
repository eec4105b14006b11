"""Running a hypothesis over every labelled row of a table, a shard of rows at a time."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple, cast

from synth.language.packed import cells_at, differing
from synth.language.types import Row
from synth.learning.examples import Dataset
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.parallel import streamed
from synth.learning.record_batches import RecordBatch, batches_of
from synth.learning.result import Miss


class Missed(NamedTuple):
    """The records of one shard that a hypothesis misses, and its outputs on them."""

    records: RecordBatch
    outputs: Sequence[str | None]

    def misses(self) -> Iterator[Miss]:
        return map(Miss, self.records.lines, cast(Sequence[str], self.records.labels), self.outputs)


def missed_records(
    dataset: Dataset, hypothesis: Hypothesis, tolerance: Decimal | None
) -> Iterator[Missed]:
    """In the table's order. Sending a row to a local worker costs more than scoring it here."""
    shards = ([batch.labelled()] for batch in batches_of(dataset.records))
    work = partial(_missed_in_shard, hypothesis, tolerance)
    return streamed(work, shards, jobs=1, progress=lambda: 0)


def find_misses(
    dataset: Dataset, hypothesis: Hypothesis, tolerance: Decimal | None
) -> Iterator[tuple[Miss, Row]]:
    for missed in missed_records(dataset, hypothesis, tolerance):
        yield from zip(missed.misses(), missed.records.rows, strict=True)


def _missed_in_shard(
    hypothesis: Hypothesis, tolerance: Decimal | None, shard: RecordBatch
) -> Missed:
    outputs, labels = hypothesis.predict_column(shard.rows), shard.labels
    places = differing(outputs, labels)
    if tolerance is not None:
        places = [n for n in places if not agrees(outputs[n], labels[n] or "", tolerance)]
    return Missed(shard.at(places), cells_at(outputs, places))
