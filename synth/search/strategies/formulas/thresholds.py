"""The best place to cut the rows along a number, by one sorted pass."""

from collections.abc import Callable, Iterator

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import Formula, apply
from synth.search.strategies.formulas.literals import decimals
from synth.search.strategies.formulas.sample import Sample


def best_thresholds(
    sample: Sample,
    key: Formula,
    rows: Array,
    costs: Array,
    score: Callable[[Array], Array] = np.asarray,
    slack: float = 0,
) -> Iterator[tuple[float, Formula]]:
    """The least score of the failing rows' summed costs, and the shortest tests within `slack`."""
    sample.spend(45, 40 * costs.size)
    order = np.argsort(sample.values(key)[rows], kind="stable")
    values = sample.values(key)[rows][order]
    if not len(cuts := np.flatnonzero(np.diff(values) > 1e-12 * abs(values[1:]))):
        return
    scores = score(costs[..., order].cumsum(axis=-1)[..., cuts])
    best = int(scores.argmin())
    worse = np.flatnonzero(scores > scores[best] + slack + 1e-6)
    first, last = (
        worse[worse < best].max(initial=-1) + 1,
        worse[worse > best].min(initial=len(cuts)) - 1,
    )
    low, high = float(values[cuts[first]]), float(values[cuts[last] + 1])
    for operator, shift in (("at_least", (high - low) / 1e4), ("greater", (low - high) / 1e4)):
        for _, value in decimals(low + shift, high + shift):
            yield float(scores[best]), apply(operator, key, value)
