"""One round of a session: the programs, and what they make of the table's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from synth.api.results import Cell, FilledRow, Kind, Question, Review
from synth.language.types import Row
from synth.learning.doubt.review import BATCH_ROWS
from synth.learning.doubt.verdicts import Verdict
from synth.learning.examples import Dataset, Record
from synth.learning.learned import Learned
from synth.learning.outputs.reviewing import Answers, TableReview, TableReviewer, row_verdict
from synth.learning.record_batches import batches_of
from synth.learning.result import Result

Judged = tuple[Sequence[Record], Sequence[Verdict | None]]  # one row, in each output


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
        for _ in self._judged(reviewer):
            pass
        return reviewer.review()

    def rows(self) -> Iterator[FilledRow]:
        """Going through them all spares the review its own pass."""
        reviewer = self._reviewer()
        targets = reviewer.targets
        for batch in self._judged(reviewer):
            for records, verdicts in batch:
                (line, row, _), worst = records[0], row_verdict(targets, verdicts)
                cells = {
                    target: _cell(v, column.first_alike(row, v)) if v else Cell(record[2], "", "")
                    for target, column, record, v in zip(
                        targets, reviewer.reviewers, records, verdicts, strict=True
                    )
                }
                status, reason = (str(worst.status), str(worst.reason)) if worst else ("", "")
                yield FilledRow(line, self._named(row), cells, status, reason)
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
            if any(line == asked.line and label is None for line, _, label in dataset.records())
        }
        others = tuple(output for output in asked.outputs if output != asked.verdict.output)
        inputs = self._named(asked.row)
        return Question(asked.line, inputs, target, _cell(asked.verdict), others, blanks)

    def _reviewer(self) -> TableReviewer:
        def table() -> Iterator[Row]:
            return (row for _, row, _ in self.datasets[0].records())

        return TableReviewer(self.outputs, table, self.answers(), self.not_data)

    def _judged(self, reviewer: TableReviewer) -> Iterator[Iterator[Judged]]:
        """A batch of rows at a time."""
        readers = [dataset.records() for dataset in self.datasets]
        while (columns := [list(islice(reader, BATCH_ROWS)) for reader in readers])[0]:
            lines, rows, _ = zip(*columns[0], strict=True)
            wanted = [[label is None for _, _, label in column] for column in columns]
            verdicts = reviewer.verdicts(lines, rows, wanted)
            yield zip(zip(*columns, strict=True), zip(*verdicts, strict=True), strict=True)

    def _named(self, row: Row) -> dict[str, str]:
        return dict(zip(self.datasets[0].columns, row, strict=True))


def _cell(verdict: Verdict, kind: int | None = None) -> Cell:
    return Cell(verdict.output, str(verdict.status), str(verdict.reason), kind)
