"""Judging every output of a row. The row is as doubtful as its most doubtful cell."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, starmap
from typing import Any, NamedTuple

from synth.language.types import Row
from synth.learning.doubt.review import Question, Review, Reviewer
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.doubt.verdicts import Status, Verdict
from synth.learning.learned import Learned
from synth.learning.outputs.applying import Judges, Wanted
from synth.wording import name_text

_DOUBT = {status: rank for rank, status in enumerate(Status)}

Asked = tuple[Sequence[int], Sequence[Row], Wanted]  # a batch of lines and their rows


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
        self._judges = Judges(outputs, table)
        self.reviewers = list(map(Reviewer, self._judges.each))
        self._answers = answers or [Answers({}, {})] * len(outputs)
        self._not_data = not_data
        self._statuses = dict.fromkeys(Status, 0)

    def verdicts(
        self, asked: Iterable[Asked], spread: Callable[..., Iterator[Any]] = starmap
    ) -> Iterator[tuple[Asked, list[VerdictColumn]]]:
        """Each batch with each output's verdicts: None where it is not wanted, or is typed.

        `spread` may run the judges on several batches at once. They are counted here, in order.
        """
        waiting: deque[Asked] = deque()

        def sent() -> Iterator[Asked]:
            for batch in asked:
                waiting.append(batch)
                yield batch

        for columns in spread(self._judges, sent()):
            lines, rows, _ = batch = waiting.popleft()
            found = [self._counted(n, lines, rows, column) for n, column in enumerate(columns)]
            if len(found) > 1:
                worst = row_verdicts(self.targets, found)
                for line, verdict in zip(lines, worst, strict=True):
                    if verdict and line not in self._not_data:
                        self._statuses[verdict.status] += 1
            yield batch, found

    def review(self) -> TableReview:
        reviews = [reviewer.review() for reviewer in self.reviewers]
        statuses = self._statuses if len(reviews) > 1 else reviews[0].statuses
        return TableReview(statuses, dict(zip(self.targets, reviews, strict=True)))

    def _counted(
        self, output: int, lines: Sequence[int], rows: Sequence[Row], judged: VerdictColumn
    ) -> VerdictColumn:
        """The verdicts as a person's answers leave them."""
        typed, repeats = self._answers[output]
        answered = list(compress(count(), map(repeats.__contains__, rows if repeats else ())))
        left_out = [lines.index(line) for line in self._not_data if line in lines]
        open_rows = judged.others | dict.fromkeys(answered + left_out)
        self.reviewers[output].count(lines, rows, VerdictColumn(judged.outputs, open_rows))
        if not answered:
            return judged
        outputs, others = list(judged.outputs), dict(judged.others)
        for n in answered:
            if lines[n] in typed or judged[n] is None:
                outputs[n] = others[n] = None
            else:
                outputs[n] = repeats[rows[n]]
                others.pop(n, None)
        return VerdictColumn(outputs, others)


def row_verdicts(targets: Sequence[str], columns: Sequence[VerdictColumn]) -> VerdictColumn:
    """The `row_verdict` of each row, but for the output of a sure one."""
    if len(columns) == 1:
        return columns[0]
    places = set[int]().union(*(column.others for column in columns))
    worst = {n: row_verdict(targets, [column[n] for column in columns]) for n in places}
    others = {n: v for n, v in worst.items() if not v or v.status is not Status.SURE}
    return VerdictColumn(columns[0].outputs, others)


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
