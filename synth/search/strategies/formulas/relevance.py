"""Which variables the goal depends on, if any."""

import numpy as np

from synth.search.strategies.formulas.floats import ranks
from synth.search.strategies.formulas.formula import Formula
from synth.search.strategies.formulas.libraries import linear, pairs
from synth.search.strategies.formulas.sample import FOCUS, GLANCE, PAIRED, Sample
from synth.search.strategies.formulas.subsets import Library

MOST_VARIABLES = 48  # whose products are considered
TELLING_ROWS = 80  # with fewer, a trend may not show
BANDS = 5
TREND = 15  # χ² over the bands, which chance exceeds once in 200 times


def has_trend(sample: Sample) -> bool:
    """False only if there are rows enough to see that the goal follows no variable or category."""
    if sample.size < TELLING_ROWS:
        return True
    order = ranks(sample.goal)
    scores = (order - order.mean()) / order.std()
    groupings = [ranks(sample.values(v)) * BANDS // sample.size for v in sample.variables]
    groupings += [sample.values(test) for tests in sample.categories for test in tests]
    sample.spend(10 * len(groupings), 40 * len(groupings) * sample.size)
    return any(
        np.nansum(np.bincount(groups, scores) ** 2 / np.bincount(groups)) > TREND
        for groups in groupings
    )


def by_relevance(sample: Sample) -> list[Formula]:
    """The variables; where there are many, first those that a trimmed regression takes up."""
    variables = sample.variables
    if len(variables) <= FOCUS or sample.size < 2 * FOCUS:
        return variables
    library = Library(sample, [*linear(sample), *pairs(variables[:MOST_VARIABLES])])
    rows = np.arange(min(sample.size, GLANCE))
    matrix, goal = np.nan_to_num(library.on(rows), posinf=0, neginf=0), sample.goal[rows]
    chosen, kept = [0], rows
    for _ in range(min(PAIRED, len(rows) // 3)):
        sample.spend(40, 8 * matrix.size)
        weights = np.linalg.lstsq(matrix[chosen][:, kept].T, goal[kept], rcond=None)[0]
        errors = goal - weights @ matrix[chosen]
        kept = np.argsort(abs(errors), kind="stable")[: len(rows) - len(rows) // 12]
        basis, candidates = np.linalg.qr(matrix[chosen][:, kept].T)[0], matrix[:, kept]
        lengths = (candidates**2).sum(axis=1)
        novelty = lengths * (1 + 1e-9) - ((candidates @ basis) ** 2).sum(axis=1)
        residual = goal[kept] - basis @ (basis.T @ goal[kept])
        left = residual @ residual - np.nan_to_num((candidates @ residual) ** 2 / novelty)
        scores = len(kept) / 2 * np.log2(np.fmax(left, 1e-12)) + library.bits
        chosen.append(int(scores.argmin()))
    taken = [v for i in chosen for v in (*library.terms[i].factors, *library.terms[i].divisors)]
    return list(dict.fromkeys([*taken, *variables]))
