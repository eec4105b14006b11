"""A tolerance for measured labels, read from the rows that a stage learned from.

It is part of that stage's answer. The rows held out had no say in it, so they can certify it.
"""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from synth.language.tolerances import RelativeTolerance
from synth.language.types import read_number
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.selection import Selection
from synth.search.budget import Stopped

ROUND_STEPS = tuple(map(Decimal, ("1", "1.5", "2", "3", "4", "5", "7.5", "10")))
MARGIN = Decimal("1.1")  # over the largest error seen, as fresh rows will have larger ones
OUTLYING = 2.5  # times the error that nine rows in ten stay within: beyond lie wrong labels


class Measurement(NamedTuple):
    hypothesis: Hypothesis
    tolerance: Decimal


def measurement(selection: Selection, examples: Sequence[Example]) -> Measurement | None:
    """None unless a search of these rows found no exact program, but a formula that comes near."""
    near, best = selection.approximation, selection.best
    if not near or selection.stopped is Stopped.INTERRUPTED:  # at a time that no prefix settled
        return None
    if best and 2 * best.fit.misses <= len(examples):
        return None
    tolerance = inferred_tolerance(near, examples)
    return Measurement(near, tolerance) if tolerance else None


def inferred_tolerance(hypothesis: Hypothesis, examples: Sequence[Example]) -> Decimal | None:
    """A round number that covers the errors: absolute or relative, whichever is the narrower."""
    pairs = [(read_number(hypothesis.predict(e.row) or ""), read_number(e.label)) for e in examples]
    errors = [(abs(Decimal(a - b)), abs(Decimal(b))) for a, b in pairs if a is not None and b]
    if 10 * len(errors) < 9 * len(examples):
        return None
    absolute = _covering([error for error, _ in errors])
    relative = _covering([100 * error / size for error, size in errors])
    is_relative = relative * median(size for _, size in errors) / 100 < absolute
    return (RelativeTolerance(relative) if is_relative else absolute) or None


def _covering(errors: list[Decimal]) -> Decimal:
    bar = Decimal(OUTLYING) * sorted(errors)[len(errors) * 9 // 10]
    needed = MARGIN * max(error for error in errors if error <= bar)
    steps = (step.scaleb(needed.adjusted()) for step in ROUND_STEPS)
    return needed and Decimal(f"{next(step for step in steps if step >= needed):f}")
