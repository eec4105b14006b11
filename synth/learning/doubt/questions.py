"""The row whose label would settle the most others: greedy set cover over the rows' gaps."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.verdicts import Gap, OutOfRange, Unanswered, Unsupported, Verdict


class Judged(NamedTuple):
    line: int
    row: Row
    verdict: Verdict


def most_telling(doubtful: Sequence[Judged]) -> Judged | None:
    """Each row shares one vote among its gaps, and a candidate wins the votes of those it fills.

    A row beyond a range fills the gap of every row that is less far out. A failure votes twice.
    A further example adds the less to a path's support, the more it has.
    """
    votes: dict[Hashable, float] = defaultdict(float)
    beyond: dict[Hashable, dict[float, float]] = defaultdict(lambda: defaultdict(float))
    for _, _, verdict in doubtful:
        for gap in verdict.gaps:
            if isinstance(gap, OutOfRange):
                beyond[_side(gap)][gap.distance] += 1 / len(verdict.gaps)
            else:
                votes[gap] += _weight(gap) / len(verdict.gaps)
    for side, counts in beyond.items():
        total = 0.0
        for distance in sorted(counts):
            total += counts[distance]
            votes[side, distance] = total

    def worth(gap: Gap) -> float:
        return votes[(_side(gap), gap.distance) if isinstance(gap, OutOfRange) else gap]

    def merit(candidate: Judged) -> tuple[float, int]:
        """Ties go to the first row, but support is sought far from the examples at the top:
        neighbours are often alike for no good reason.
        """
        gaps = candidate.verdict.gaps
        seeks_support = any(isinstance(gap, Unsupported) for gap in gaps)
        return round(sum(map(worth, gaps)), 6), candidate.line * (1 if seeks_support else -1)

    return max((judged for judged in doubtful if judged.verdict.gaps), key=merit, default=None)


def _weight(gap: Gap) -> float:
    if isinstance(gap, Unsupported):
        return 1 / max(gap.examples, 1) ** 3
    return 1 + isinstance(gap, Unanswered)


def _side(gap: OutOfRange) -> Hashable:
    return gap.path, gap.quantity, gap.edge, gap.is_above
