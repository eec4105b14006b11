"""Running a hypothesis over every labelled row of a table, a shard of rows at a time."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import chain, compress, count
from operator import ne

from synth.language.types import Row
from synth.learning.examples import Dataset
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.parallel import streamed
from synth.learning.record_batches import RecordBatch, batches_of
from synth.learning.result import Miss


def find_misses(
    dataset: Dataset, hypothesis: Hypothesis, tolerance: Decimal | None
) -> Iterator[tuple[Miss, Row]]:
    """In the table's order. Sending a row to a local worker costs more than scoring it here."""
    shards = ([batch.labelled()] for batch in batches_of(dataset.records))
    work = partial(_misses_in_shard, hypothesis, tolerance)
    return chain.from_iterable(streamed(work, shards, jobs=1, progress=lambda: 0))


def _misses_in_shard(
    hypothesis: Hypothesis, tolerance: Decimal | None, shard: RecordBatch
) -> list[tuple[Miss, Row]]:
    lines, rows, labels = shard
    outputs = hypothesis.predict_all(rows)
    return [
        (Miss(lines[n], labels[n] or "", outputs[n]), rows[n])
        for n in compress(count(), map(ne, outputs, labels))
        if not agrees(outputs[n], labels[n] or "", tolerance)
    ]
