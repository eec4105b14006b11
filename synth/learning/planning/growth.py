"""How a grammar's programs can label given points: the growth function, and a shattered set."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

from synth import bounds
from synth.errors import InputError
from synth.language.grammar import Limits
from synth.language.program import Program
from synth.language.types import Row
from synth.learning.planning.labellings import Closure
from synth.operators.semantics import Semantics

MOST_POINTS = 64
SUBSET_STEPS = 300_000  # for each number of points, and ten times that for a shattered set


class Growth(NamedTuple):
    """The most labellings of any `points` of those given, and what Sauer's lemma allows."""

    points: int
    labellings: int
    sauer: int
    exact: bool  # otherwise not every subset was tried


@dataclass(frozen=True)
class Shattering:
    labellings: dict[int, Program]  # each as the set of points that it accepts
    shattered: tuple[int, ...]  # a largest set found, by position
    growth: list[Growth]
    is_complete: bool  # every labelling was found
    is_largest: bool  # and no larger set is shattered

    def witnesses(self) -> dict[str, Program]:
        """A program for each labelling of the shattered set, which is written as 0s and 1s."""
        found: dict[str, Program] = {}
        for accepted, program in self.labellings.items():
            found.setdefault("".join(str(accepted >> n & 1) for n in self.shattered), program)
        return dict(sorted(found.items()))


def shatter(semantics: Semantics, limits: Limits, points: Sequence[Row], work: float) -> Shattering:
    if not 0 < len(points) <= MOST_POINTS:
        raise InputError(f"--points needs from 1 to {MOST_POINTS} rows")
    closure = Closure(semantics, limits, points, work)
    labellings = closure.labellings()
    if not labellings:
        raise InputError(
            "the growth function is about programs that say yes or no, and none was found that "
            "does so on every point"
        )
    is_complete = closure.is_complete or len(labellings) == 1 << len(points)
    shattered, is_largest = _largest_shattered(list(labellings), len(points))
    growth = [
        _growth(list(labellings), len(points), size, len(shattered), is_largest)
        for size in range(1, len(points) + 1)
    ]
    return Shattering(labellings, shattered, growth, is_complete, is_complete and is_largest)


def _patterns(labellings: Sequence[int], subset: Sequence[int]) -> int:
    mask = sum(1 << point for point in subset)
    return len({accepted & mask for accepted in labellings})


def _largest_shattered(labellings: Sequence[int], points: int) -> tuple[tuple[int, ...], bool]:
    """Depth first: every subset of a shattered set is shattered."""
    best: tuple[int, ...] = ()
    waiting, steps = [best], 10 * SUBSET_STEPS
    while waiting and len(labellings) >> len(best) > 1:
        if (steps := steps - len(labellings)) < 0:
            return best, False
        subset = waiting.pop()
        if _patterns(labellings, subset) == 1 << len(subset):
            best = max(best, subset, key=len)
            waiting += [(*subset, n) for n in range(points - 1, max(subset, default=-1), -1)]
    return best, True


def _growth(
    labellings: Sequence[int], points: int, size: int, d: int, is_dimension: bool
) -> Growth:
    tries, sauer, most = max(SUBSET_STEPS // len(labellings), 1), bounds.sauer(d, size), 0
    for subset in islice(combinations(range(points), size), tries):
        most = max(most, _patterns(labellings, subset))
        if is_dimension and most == min(sauer, len(labellings)):
            return Growth(size, most, sauer, True)
    return Growth(size, 1 << size if size <= d else most, sauer, comb(points, size) <= tries)
