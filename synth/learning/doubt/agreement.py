"""Agreement: the rival programs whose Kraft weights are close to the winner's."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.hypothesis import Hypothesis
from synth.learning.result import Result

MOST_RIVALS = 6
CLOSE_BITS = 10  # a rival that scores within this of the winner casts doubt where they differ


class CloseRival(NamedTuple):
    hypothesis: Hypothesis
    bits_behind: float
    subject: str = "a rule that fits as well"  # of the sentence that gives its output


def close_rivals(result: Result) -> list[CloseRival]:
    best = result.ranked[0].fit
    least = best.charged_bits + best.penalty
    close = {
        rival.hypothesis: behind
        for rival in result.ranked
        if rival.fit.misses <= best.misses
        and (behind := rival.fit.charged_bits + rival.fit.penalty - least) <= CLOSE_BITS
    }
    others = distinct(list(close), result.survey.unlabelled, MOST_RIVALS + 1)[1:]
    return sorted((CloseRival(rival, close[rival]) for rival in others), key=lambda r: r[1])


def distinct(hypotheses: Sequence[Hypothesis], rows: Sequence[Row], most: int) -> list[Hypothesis]:
    """The first of each group that gives the same outputs on these rows."""
    kept: dict[tuple[str | None, ...], Hypothesis] = {}
    for hypothesis in hypotheses:
        if len(kept) < most:
            kept.setdefault(tuple(hypothesis.predict_all(rows)), hypothesis)
    return list(kept.values())
