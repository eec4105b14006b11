"""One round of a session: the programs, and what they make of the table's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat
from operator import is_

from synth.api.results import Cell, FilledRow, Kind, Question, Review, Stretch
from synth.language.types import Row
from synth.learning.doubt.review import Reviewer
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.doubt.verdicts import Verdict
from synth.learning.examples import Dataset
from synth.learning.learned import Learned
from synth.learning.outputs.reviewing import (
    Answers,
    Asked,
    TableReview,
    TableReviewer,
    row_verdicts,
)
from synth.learning.parallel import streamed
from synth.learning.record_batches import RecordBatch, batches_of, in_step
from synth.learning.result import Result


@dataclass
class Outcome:
    """Each sequence has an item for each output."""

    outputs: Sequence[Learned]
    results: Sequence[Result]
    datasets: Sequence[Dataset]  # with the labels below
    labels: Sequence[Mapping[int, str | None]]  # those that the session was given, by line
    is_filled: bool = False

    @property
    def not_data(self) -> frozenset[int]:
        return self.results[0].survey.not_data

    def answers(self, empty: str = "") -> list[Answers]:
        """`empty` is written for a label of no text."""
        found = []
        for dataset, labels in zip(self.datasets, self.labels, strict=True):
            batches = batches_of(dataset.records) if labels else ()
            records = (r for batch in batches for r in zip(*batch.labelled(), strict=True))
            given = [(n, row, y or "") for n, row, y in records if n in labels]
            typed = {line: label or empty for line, _, label in given}
            found.append(Answers(typed, {row: label for _, row, label in given}))
        return found

    @cached_property
    def table_review(self) -> TableReview:
        if not any(result.survey.blank for result in self.results):
            return TableReviewer(self.outputs, tuple).review()
        reviewer = self._reviewer()
        survey, seen = self.results[0].survey, 0
        spread = partial(
            streamed,
            jobs=self.results[0].settings.jobs,
            progress=lambda: seen / (survey.labelled + survey.blank),
        )
        for (lines, _, _), _ in reviewer.verdicts(map(_asked, self._batches()), spread):
            seen += len(lines)
        return reviewer.review()

    def rows(self) -> Iterator[FilledRow]:
        for lines, rows, columns, *notes in self.stretches():
            each = zip(lines, rows, zip(*columns.values(), strict=True), *notes, strict=True)
            for line, row, cells, status, reason in each:
                named = dict(zip(columns, cells, strict=True))
                yield FilledRow(line, self._named(row), named, status, reason)

    def stretches(self) -> Iterator[Stretch]:
        """Going through them all spares the review its own pass."""
        reviewer = self._reviewer()
        for batches in self._batches():
            (lines, rows, _), columns = next(reviewer.verdicts([_asked(batches)]))
            cells = map(_cells, reviewer.reviewers, batches, columns)
            named = dict(zip(reviewer.targets, cells, strict=True))
            reasons, statuses = row_verdicts(reviewer.targets, columns).notes()
            yield Stretch(lines, rows, named, statuses, reasons)
        self.table_review = reviewer.review()

    def review(self) -> Review:
        found = self.table_review
        kinds = [
            Kind(t, k.rows, k.shape, k.first.line, self._named(k.first.row), _cell(k.first.verdict))
            for t, review in found.columns.items()
            for k in review.kinds
        ]
        return Review({str(s): n for s, n in found.statuses.items()}, kinds, self._question())

    def _question(self) -> Question | None:
        if self.table_review.question is None:
            return None
        target, asked = self.table_review.question
        blanks = {
            learned.target: learned.hypothesis.predict(asked.row)
            for learned, dataset in zip(self.outputs, self.datasets, strict=True)
            if _is_blank(dataset, asked.line)
        }
        others = tuple(output for output in asked.outputs if output != asked.verdict.output)
        inputs = self._named(asked.row)
        return Question(asked.line, inputs, target, _cell(asked.verdict), others, blanks)

    def _reviewer(self) -> TableReviewer:
        def table() -> Iterator[Row]:
            return (row for _, row, _ in self.datasets[0].records())

        return TableReviewer(self.outputs, table, self.answers(), self.not_data)

    def _batches(self) -> Iterator[Sequence[RecordBatch]]:
        """The same rows of each output's dataset."""
        return in_step([dataset.records for dataset in self.datasets])

    def _named(self, row: Row) -> dict[str, str]:
        return dict(zip(self.datasets[0].columns, row, strict=True))


def _asked(batches: Sequence[RecordBatch]) -> Asked:
    wanted = [list(map(is_, batch.labels, repeat(None))) for batch in batches]
    return batches[0].lines, batches[0].rows, wanted


def _is_blank(dataset: Dataset, line: int) -> bool:
    batches = (batch for batch in batches_of(dataset.records) if line in batch.lines)
    return any(batch.labels[batch.lines.index(line)] is None for batch in batches)


def _cells(reviewer: Reviewer, batch: RecordBatch, verdicts: VerdictColumn) -> list[Cell]:
    (reasons, statuses), kinds = verdicts.notes(), reviewer.firsts_alike(batch.rows, verdicts)
    fields = zip(verdicts.outputs, statuses, reasons, kinds, strict=True)
    cells = list(map(tuple.__new__, repeat(Cell), fields))  # spares a call of Python for each
    for n, verdict in verdicts.others.items():
        if verdict is None:
            cells[n] = Cell(batch.labels[n], "", "")
    return cells


def _cell(verdict: Verdict) -> Cell:
    return Cell(verdict.output, str(verdict.status), str(verdict.reason))
