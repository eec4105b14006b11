"""Scoring a learned program on labelled rows, with a hold-out bound for those that are new."""

from collections import Counter
from dataclasses import dataclass

from synth import bounds
from synth.errors import InputError
from synth.learning.certification.fingerprint import row_hash
from synth.learning.examples import Dataset
from synth.learning.hypothesis import agrees
from synth.learning.learned import Learned
from synth.learning.result import MISSES_KEPT, Miss


@dataclass(frozen=True)
class Check:
    rows: int
    misses: int
    seen_before: int  # rows like those that the program was learned from
    error_bound: float | None
    delta: float
    first_misses: list[Miss]
    earlier_fills: int  # cells that have a status, and so are no labels
    differing_fills: int  # those of them that the program does not give


def check(
    learned: Learned, dataset: Dataset, delta: float, *, whole_rows: bool, fresh: bool
) -> Check:
    """`whole_rows` says that the table has every column that was offered, read or not.

    A row that matches a training row may be a copy or a natural repeat. Leaving it out when it
    is right, and counting it when it is wrong, can only raise the bound.
    """
    hypothesis, fingerprint = learned.hypothesis, learned.fingerprint
    names = learned.columns if whole_rows else hypothesis.columns
    positions = [learned.columns.index(name) for name in names]
    known = Counter(
        () if fresh else fingerprint.whole_rows if whole_rows else fingerprint.read_columns
    )
    trained_on = known.total()
    read = [learned.columns.index(name) for name in hypothesis.columns]
    as_read: list[int] = []  # the training table is still itself if only unread columns changed
    rows = misses = discounted = 0
    first_misses: list[Miss] = []
    for line, row, label in dataset.records():
        if label is None:
            continue
        rows += 1
        if rows <= trained_on:
            as_read.append(row_hash(row, read, label))
        is_right = agrees(output := hypothesis.predict(row), label, learned.settings.tolerance)
        if known.get(digest := row_hash(row, positions, label)):
            known[digest] -= 1
            discounted += is_right
        if not is_right:
            misses += 1
            first_misses += [Miss(line, label, output)] * (misses <= MISSES_KEPT)
    fills = Counter(hypothesis.predict(c.row) == c.label for c in dataset.marked_cells())
    if not rows:
        state = "is blank"
        if fills:
            state = "was filled by synth. Clear the status of the rows that you have checked"
        raise InputError(f"{dataset.name} has no labelled rows: column {dataset.target!r} {state}")
    seen = trained_on - known.total()
    has_them_all = seen == trained_on or tuple(sorted(as_read)) == fingerprint.read_columns
    is_training_table = not fresh and has_them_all and rows == learned.figures["examples"]
    withheld = seen == rows or is_training_table
    bound = None if withheld else bounds.holdout(rows - discounted, misses, delta)
    seen = rows if withheld else seen
    return Check(rows, misses, seen, bound, delta, first_misses, fills.total(), fills[False])
