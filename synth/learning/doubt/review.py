"""A table's blank rows summed up by kind, with the one whose label would teach the most."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, islice
from operator import attrgetter, not_
from typing import NamedTuple

from synth.language.columnar import Columnar
from synth.language.types import Row
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.questions import Judged, most_telling
from synth.learning.doubt.verdicts import Disputed, OutOfRange, Status, Unseen, Verdict
from synth.learning.examples import Record
from synth.learning.memo import remembering
from synth.search.shapes import outline, shape

BATCH_ROWS = 2048
MOST_KINDS = 2000  # rows of any further kind are only counted by status
KEPT_OF_A_KIND = 500  # doubtful rows that may become the question
MOST_KEPT = 10_000

_shape = lru_cache(maxsize=1 << 12)(shape)


def _shapes(cells: Columnar) -> Iterable[str]:
    """Of each row, in one translation where no cell has a line break."""
    texts = list(map("\0".join, cells))
    outlines = outline("\n".join(texts)).split("\n")
    return map(_shape, outlines if len(outlines) == len(texts) else map(outline, texts))


class Kind(NamedTuple):
    """Sure rows of one shape, or doubtful rows that have one reason."""

    rows: int
    shape: str  # of the first
    first: Judged
    cells: Row  # those of the first that the program reads


class Question(NamedTuple):
    line: int
    row: Row
    verdict: Verdict
    cells: Row  # those that the program reads
    outputs: tuple[str, ...]  # the program's, unless it fails, and then its rivals'


@dataclass(frozen=True)
class Review:
    statuses: dict[Status, int]
    kinds: list[Kind]  # the largest first
    question: Question | None


class Reviewer:
    """Judges rows as they stream past, so that filling them and reviewing them is one pass."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._verdicts = remembering(self._kinds_and_verdicts)
        self._statuses = dict.fromkeys(Status, 0)
        self._counts: Counter[Hashable] = Counter()
        self._firsts: dict[Hashable, Judged] = {}
        self._doubtful: list[Judged] = []
        self._furthest: dict[Hashable, tuple[float, Judged]] = {}

    def judge(self, lines: Sequence[int], rows: Sequence[Row]) -> list[Verdict]:
        found, counts = self._verdicts(rows), self._counts
        kinds, verdicts = [kind for kind, _ in found], [verdict for _, verdict in found]
        for status, number in Counter(map(attrgetter("status"), verdicts)).items():
            self._statuses[status] += number
        # Rows of a known kind that can be no question are only counted.
        is_plain = [not verdict.gaps and kind in counts for kind, verdict in found]
        for n in compress(range(len(found)), map(not_, is_plain)):
            kind, judged = kinds[n], Judged(lines[n], rows[n], verdicts[n])
            if kind not in counts:
                if len(counts) == MOST_KINDS:
                    continue
                self._firsts[kind] = judged
            counts[kind] += 1
            if judged.verdict.gaps:
                self._keep(kind, judged)
        counts.update(compress(kinds, is_plain))
        return verdicts

    def first_alike(self, row: Row, verdict: Verdict) -> int | None:
        """The line of the first row of this one's kind."""
        first = self._firsts.get(self._kind(row, verdict))
        return first.line if first else None

    def review(self) -> Review:
        kinds = []
        for kind, count in self._counts.most_common():
            cells = self._judge.cells_read(self._firsts[kind].row)
            kinds.append(Kind(count, " ".join(map(shape, cells)), self._firsts[kind], cells))
        asked = most_telling([*self._doubtful, *(far for _, far in self._furthest.values())])
        if asked is None:
            return Review(self._statuses, kinds, None)
        judge = self._judge
        question = Question(*asked, judge.cells_read(asked.row), judge.outputs(asked.row))
        return Review(self._statuses, kinds, question)

    def _keep(self, kind: Hashable, judged: Judged) -> None:
        """The first rows of each kind may become the question, and so may the furthest out."""
        gap = judged.verdict.gaps[0]
        if self._counts[kind] <= KEPT_OF_A_KIND and len(self._doubtful) < MOST_KEPT:
            self._doubtful.append(judged)
        elif isinstance(gap, OutOfRange):
            beyond = gap.distance, judged
            self._furthest[kind] = max(self._furthest.get(kind, beyond), beyond)

    def _kinds_and_verdicts(self, rows: Sequence[Row]) -> list[tuple[Hashable, Verdict]]:
        verdicts = self._judge.verdicts(rows)
        shapes = _shapes(self._judge.columns_read(rows))
        return [
            (own if verdict.status is Status.SURE else self._kind((), verdict), verdict)
            for own, verdict in zip(shapes, verdicts, strict=True)
        ]

    def _kind(self, row: Row, verdict: Verdict) -> Hashable:
        if verdict.status is Status.SURE:
            return _shape(outline("\0".join(self._judge.cells_read(row))))
        gap = verdict.gaps[0] if verdict.gaps else None
        if isinstance(gap, Unseen):
            return gap.column, gap.feature, gap.is_absent
        return gap if isinstance(gap, Disputed) else (verdict.reason,)


def review(judge: Judge, records: Iterable[Record]) -> Review:
    reviewer = Reviewer(judge)
    blank = (record for record in records if record[2] is None)
    while batch := list(islice(blank, BATCH_ROWS)):
        lines, rows, _ = zip(*batch, strict=True)
        reviewer.judge(lines, rows)
    return reviewer.review()
