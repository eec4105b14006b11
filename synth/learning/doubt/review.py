"""A table's blank rows summed up by kind, with the one whose label would teach the most."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from synth.language.columnar import Columnar
from synth.language.packed import separated, woven
from synth.language.types import Row
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.questions import Judged, most_telling
from synth.learning.doubt.screening import stand_ins
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.doubt.verdicts import Disputed, OutOfRange, Status, Unseen, Verdict
from synth.search.shapes import shape

MOST_KINDS = 2000  # rows of any further kind are only counted by status
KEPT_OF_A_KIND = 500  # doubtful rows that may become the question
MOST_KEPT = 10_000

_shape = lru_cache(maxsize=1 << 12)(shape)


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
        self._statuses = dict.fromkeys(Status, 0)
        self._counts: Counter[Hashable] = Counter()
        self._firsts: dict[Hashable, Judged] = {}
        self._doubtful: list[Judged] = []
        self._furthest: dict[Hashable, tuple[float, Judged]] = {}

    def judge(self, lines: Sequence[int], rows: Sequence[Row]) -> list[Verdict]:
        self.count(lines, rows, verdicts := self._judge.column(rows))
        return list(verdicts)

    def count(self, lines: Sequence[int], rows: Sequence[Row], verdicts: VerdictColumn) -> None:
        """Sure rows are counted in bulk, and only the first of a kind is looked at."""
        keys, kinds = self._keys(rows, verdicts), self._counts
        sure = Counter(keys)
        del sure[None]
        self._statuses[Status.SURE] += sure.total()
        singled = {n: (_doubt(v), v) for n, v in verdicts.others.items() if v}
        first = 0
        for key in sure if len(kinds) < MOST_KINDS else ():
            if _shape(key) not in kinds:
                first = keys.index(key, first)
                singled[first] = _shape(key), verdicts[first]
        places = sorted(singled)
        for n, row in zip(places, Columnar.of(rows).at(places), strict=True):
            kind, verdict = singled[n]
            is_doubtful = verdict.status is not Status.SURE
            self._statuses[verdict.status] += is_doubtful
            if kind not in kinds:
                if len(kinds) == MOST_KINDS:
                    continue
                self._firsts[kind] = Judged(lines[n], row, verdict)
            kinds[kind] += is_doubtful
            if verdict.gaps:
                self._keep(kind, Judged(lines[n], row, verdict))
        for key, number in sure.items():
            if _shape(key) in kinds:
                kinds[_shape(key)] += number

    def firsts_alike(self, rows: Sequence[Row], verdicts: VerdictColumn) -> list[int | None]:
        """For each row, the line of the first row of its kind."""

        def line(kind: Hashable) -> int | None:
            return self._firsts[kind].line if kind in self._firsts else None

        keys = self._keys(rows, verdicts)
        lines = list(map({k: line(_shape(k)) for k in set(keys) - {None}}.get, keys))
        for n, verdict in verdicts.others.items():
            lines[n] = line(_doubt(verdict)) if verdict else None
        return lines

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

    def _keys(self, rows: Sequence[Row], verdicts: VerdictColumn) -> list[Any]:
        """For each sure row, a text with the shape of the cells that are read; for others, None."""
        cells = separated(self._judge.columns_read(rows).columns, "\0")
        keys: list[Any] = stand_ins(woven(cells, len(rows)))
        for n in verdicts.others:
            keys[n] = None
        return keys


def _doubt(verdict: Verdict) -> Hashable:
    """The kind of a row that is not sure."""
    gap = verdict.gaps[0] if verdict.gaps else None
    if isinstance(gap, Unseen):
        return gap.column, gap.feature, gap.is_absent
    return gap if isinstance(gap, Disputed) else (verdict.reason,)
