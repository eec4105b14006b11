"""Judging every output of a row. The row is as doubtful as its most doubtful cell."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.review import Question, Review, Reviewer
from synth.learning.doubt.verdicts import Status, Verdict
from synth.learning.learned import Learned
from synth.wording import name_text

_DOUBT = {status: rank for rank, status in enumerate(Status)}


class Answers(NamedTuple):
    """What a person has typed for one output, beside the table's own examples."""

    typed: Mapping[int, str]  # by line
    repeats: Mapping[Row, str]  # the output for other rows with the same inputs


class TableReview(NamedTuple):
    statuses: dict[Status, int]  # of whole rows
    columns: dict[str, Review]

    @property
    def question(self) -> tuple[str, Question] | None:
        """One at a time: that of the column with the most rows in doubt."""
        asked = [(target, r.question) for target, r in self.columns.items() if r.question]
        return max(asked, key=lambda pair: in_doubt(self.columns[pair[0]]), default=None)


class TableReviewer:
    def __init__(
        self,
        outputs: Sequence[Learned],
        table: Callable[[], Iterable[Row]],
        answers: Sequence[Answers] = (),
        not_data: frozenset[int] = frozenset(),
    ) -> None:
        """Rows that were answered, and lines that are `not_data`, stay out of the review."""
        self.targets = [learned.target for learned in outputs]
        self._judges = [learned.judge(table()) for learned in outputs]
        self.reviewers = list(map(Reviewer, self._judges))
        self._answers = answers or [Answers({}, {})] * len(outputs)
        self._not_data = not_data
        self._statuses = dict.fromkeys(Status, 0)

    def verdicts(
        self, lines: Sequence[int], rows: Sequence[Row], wanted: Sequence[Sequence[bool]]
    ) -> list[Sequence[Verdict | None]]:
        """For each output, those of the rows that it is wanted on; None too where it is typed."""
        found = [self._column(n, lines, rows, flags) for n, flags in enumerate(wanted)]
        if len(found) > 1:
            for line, cells in zip(lines, zip(*found, strict=True), strict=True):
                if line not in self._not_data and (worst := row_verdict(self.targets, cells)):
                    self._statuses[worst.status] += 1
        return found

    def review(self) -> TableReview:
        reviews = [reviewer.review() for reviewer in self.reviewers]
        statuses = self._statuses if len(reviews) > 1 else reviews[0].statuses
        return TableReview(statuses, dict(zip(self.targets, reviews, strict=True)))

    def _column(
        self, output: int, lines: Sequence[int], rows: Sequence[Row], wanted: Sequence[bool]
    ) -> Sequence[Verdict | None]:
        typed, repeats = self._answers[output]
        if all(wanted) and not repeats and self._not_data.isdisjoint(lines):
            return self.reviewers[output].judge(lines, rows)
        placed = list(zip(lines, rows, wanted, strict=True))
        is_open = [w and row not in repeats and n not in self._not_data for n, row, w in placed]
        reviewer = self.reviewers[output]
        judged = reviewer.judge(list(compress(lines, is_open)), list(compress(rows, is_open)))
        if len(judged) == len(rows):
            return judged

        def settled(line: int, row: Row, is_wanted: bool) -> Verdict | None:
            if line in typed or not is_wanted:
                return None
            if row in repeats:
                return Verdict(repeats[row], Status.SURE)
            return self._judges[output].verdicts([row])[0]

        remaining = iter(judged)
        return [next(remaining) if o else settled(*p) for o, p in zip(is_open, placed, strict=True)]


def row_verdict(targets: Sequence[str], cells: Sequence[Verdict | None]) -> Verdict | None:
    """That of the most doubtful cell, with its column named. None where no cell was judged."""
    if len(cells) == 1:
        return cells[0]
    judged = [(target, cell) for target, cell in zip(targets, cells, strict=True) if cell]
    if not judged:
        return None
    target, worst = max(judged, key=lambda pair: _DOUBT[pair[1].status])
    return worst._replace(reason=f"{name_text(target)}: {worst.reason}") if worst.reason else worst


def is_more_doubtful(status: str, other: str) -> bool:
    return _DOUBT[Status(status)] > _DOUBT[Status(other)]


def in_doubt(review: Review) -> int:
    return sum(review.statuses.values()) - review.statuses[Status.SURE]
