"""Telling a person's corrections from synth's own fills, in a table that has a status column.

The table does not say which cells were edited, so the program that filled it is found again by
replaying the learning from the rows that have no status. Cells that differ from its outputs are
corrections. No replay is chosen for agreeing with more cells alone, since a program that agrees
with the corrections would pass them off as fills, to be overwritten.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from synth.errors import InputError, NoProgramError
from synth.language.types import Row
from synth.learning.doubt.verdicts import Status
from synth.learning.examples import KEPT_LABELLED, Dataset, Marked, Record
from synth.learning.learned import Learned
from synth.learning.outputs.reviewing import is_more_doubtful
from synth.learning.record_batches import BATCH_RECORDS
from synth.learning.result import Result
from synth.learning.settings import Sample, Selector, Settings
from synth.search.budget import Stopped

FEW = 10  # cells: a person may well have corrected this many, however small the table
FILLS_STUDIED = 60  # of those that a replay gives, and of those that it does not
SECOND_OPINION = 0.25  # of the timeout
_WITH_OUTPUT = frozenset(Status) - {Status.FAILED}  # under any other, a person typed the value

Learn = Callable[[Dataset, Settings], Result]


@dataclass(frozen=True)
class Fills:
    """What the cells that have both a status and a value turned out to be."""

    corrections: dict[int, str] = field(default_factory=dict)  # the label of each such line
    untouched: int = 0
    undecided: int = 0  # neither labels, nor safe to overwrite
    replay: Result | None = None  # the run that gives the untouched fills
    later_lines: frozenset[int] = frozenset()  # examples that the replay had to leave out


class _Replay(NamedTuple):
    """A program held against the filled cells."""

    result: Result | None
    differing: dict[int, str]
    other_statuses: int
    failures: int  # on rows that were filled, which the program that filled them cannot have
    left_out: frozenset[int] = frozenset()


def sort_fills(
    dataset: Dataset, learn: Learn, settings: Settings, filled_by: Learned | None, *, refill: bool
) -> Fills:
    """`filled_by` spares the replay. `refill` says that no cell with a status was corrected."""
    typed, count = {}, 0
    for cell in dataset.marked_cells():
        if cell.status in _WITH_OUTPUT:
            count += 1
        else:
            typed[cell.line] = cell.label
    if refill or not count:
        return Fills(typed, untouched=count)
    if filled_by is not None:
        found: _Replay | None = _compared(dataset, filled_by)
    else:
        found = _find_replay(dataset, learn, settings, count)
    if found is None or found.failures or len(found.differing) > max(count / 2, FEW):
        return Fills(typed, undecided=count)
    untouched = count - len(found.differing)
    return Fills(typed | found.differing, untouched, 0, found.result, found.left_out)


def _find_replay(dataset: Dataset, learn: Learn, settings: Settings, count: int) -> _Replay | None:
    """None where it stays open which program filled the table's `count` cells."""

    def replayed(settings: Settings, left_out: frozenset[int] = frozenset()) -> _Replay | None:
        examples = dataset.with_labels(dict.fromkeys(left_out))
        if any(label is not None for _, _, label in examples.records()):
            with suppress(NoProgramError):
                result = learn(examples, settings)
                if result.stopped is Stopped.INTERRUPTED:  # the best so far is no replay
                    raise KeyboardInterrupt
                compared = _compared(dataset, Learned.of(result))
                return compared._replace(result=result, left_out=left_out)
        return None

    first = replayed(settings)
    if first is None or first.result is None or not first.differing:
        return first
    is_few = len(first.differing) <= min(FEW, (count + 1) / 2)
    if is_few and not first.other_statuses:
        return first
    survey = first.result.survey
    if settings.sample is None and first.result.sample is Sample.RANDOM:
        # An earlier round's corrections, or `--ask`, made the examples exact.
        as_typed = replace(settings, sample=Sample.TYPED)
        exact = replayed(as_typed) if survey.labelled <= KEPT_LABELLED else None
        if exact and _is_likelier(exact, first):
            return exact
    later = _later_examples(dataset, learn, settings, first.result, first.differing)
    if not later:
        return first
    earlier = replayed(settings, later)
    if earlier and _is_likelier(earlier, first):
        return earlier
    return first if is_few else None


def _is_likelier(replay: _Replay, other: _Replay) -> bool:
    """People correct values and not statuses, so the statuses must speak for it too."""
    is_closer = len(replay.differing) < len(other.differing)
    return is_closer and replay.other_statuses < other.other_statuses


def _later_examples(
    dataset: Dataset, learn: Learn, settings: Settings, replay: Result, differing: dict[int, str]
) -> frozenset[int]:
    """The examples that go against the rule of the filled cells, as if typed after the filling."""
    studied: list[Record] = []
    for differs in (True, False):
        alike = (c[:3] for c in _filled(dataset) if (c.line in differing) == differs)
        studied += islice(alike, FILLS_STUDIED)
    timeout = SECOND_OPINION * settings.timeout
    noisy = replace(settings, sample=Sample.TYPED, selector=Selector.MDL, timeout=timeout)
    try:
        rule = learn(replace(dataset, records=sorted(studied).__iter__), noisy).hypothesis
    except NoProgramError:
        return frozenset()
    if sum(rule.predict(cell.row) != cell.label for cell in _filled(dataset)) >= len(differing):
        return frozenset()
    examples, tolerance = replay.survey.shuffled, settings.tolerance
    later = {*rule.missed(examples, tolerance)} - {*replay.hypothesis.missed(examples, tolerance)}
    return frozenset(example.line for example in later)


def _filled(dataset: Dataset) -> Iterator[Marked]:
    return (cell for cell in dataset.marked_cells() if cell.status in _WITH_OUTPUT)


def _compared(dataset: Dataset, learned: Learned) -> _Replay:
    if absent := [name for name in learned.hypothesis.columns if name not in dataset.columns]:
        raise InputError(f"the model reads column {absent[0]!r}, which {dataset.name} lacks")

    def inputs(row: Row) -> Row:
        return rearranged(row, dataset.columns, learned.columns)

    judge = learned.judge(inputs(row) for _, row, _ in dataset.records())
    differing, other_statuses, failures = {}, 0, 0
    remaining = _filled(dataset)
    while cells := list(islice(remaining, BATCH_RECORDS)):
        verdicts = judge.column([inputs(cell.row) for cell in cells])
        for cell, (output, status, _, _) in zip(cells, verdicts, strict=True):
            is_anothers = dataset.is_one_of_several and is_more_doubtful(cell.status, status)
            other_statuses += status != cell.status and not is_anothers
            failures += output is None
            if output != cell.label:
                differing[cell.line] = cell.label
    return _Replay(None, differing, other_statuses, failures)


def rearranged(row: Row, columns: Sequence[str], wanted: Sequence[str]) -> Row:
    """The row's cells under other columns; empty where it has none."""
    if columns == wanted:
        return row
    cells = dict(zip(columns, row, strict=True))
    return tuple(cells.get(name, "") for name in wanted)
