"""Tariffs: amounts and rates that start at a threshold, or apply to a category, all at once."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations

import numpy as np

from synth.search.strategies.formulas import libraries
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import (
    ONE,
    ZERO,
    Formula,
    apply,
    constant,
    excess,
    times,
)
from synth.search.strategies.formulas.joining import between
from synth.search.strategies.formulas.sample import distinct
from synth.search.strategies.formulas.stepwise.regression import Factor, Model, Regression, Shape
from synth.search.strategies.formulas.stepwise.selection import Candidates, Family, Product
from synth.search.strategies.formulas.tidying import THRESHOLDS

KNOTS = 24  # tried along each key, before they are fitted
LEAST_LEVELS = 5  # of a count of packs: with fewer, it would only stand in for thresholds
LEAST_ROWS = 3  # on either side of a knot
HINGE = Shape(lambda u, k: np.maximum(u - k, 0), excess, is_multiplier=False)


class Tariffs(Family):
    tried, polished, patience = 4, 2, 3

    def __init__(self, regression: Regression, ranked: Sequence[Formula]) -> None:
        sample = regression.sample
        variables = libraries.in_order(sample, ranked[: libraries.PAIRED])
        super().__init__(regression, variables)
        pairs = [times(*pair) for pair in combinations(libraries.in_order(sample, ranked[:4]), 2)]
        flags = [test for tests in sample.categories for test in tests][: libraries.MOST_FLAGS]
        orders = [apply("greater", *pair) for pair in combinations(ranked[:4], 2)]
        parts = [
            part
            for part in libraries.parts(sample, ranked)
            if part.operator != "remainder" and len(sample.levels(part)) >= LEAST_LEVELS
        ]
        plain = [ONE, *variables, *flags, *orders, *parts]
        self._parents = [(), *((Factor(f),) for f in (*variables, *flags, *pairs))]
        self._plain = Candidates.listed(regression, list(map(Factor, plain)))
        self._knots: dict[Formula, Candidates] = {}
        self.keys = [*variables, *pairs]
        """What a threshold may measure."""

    def offers(self, model: Model) -> Iterator[tuple[Sequence[Product], Candidates]]:
        own = [term.factors for term in model.structure.terms]
        own += [factors[:i] + factors[i + 1 :] for factors in own for i in range(len(factors))]
        parents = list(dict.fromkeys([*self._parents, *own]))
        factors = model.structure.factors
        packs = [f.argument for f in factors if f.argument.operator.endswith("_whole")]
        yield parents, self._plain
        yield parents, Candidates.listed(self.regression, [*factors, *map(Factor, self.keys)])
        for key in dict.fromkeys([*self.keys, *packs]):
            if key not in self._knots:
                self._knots[key] = self._along(key)
            yield parents, self._knots[key]

    def refined(self, model: Model) -> Model:
        model = self.with_best_thresholds(self.regression, model)
        model = self.regression.polished(model)
        straight = {
            factor: Factor(factor.argument)
            for factor in model.structure.free
            if factor.k < self.regression.argument(factor.argument).min()
        }
        if straight:
            model = self.regression.fit(model.structure.with_factors(straight), model.trust)
        return model

    def _along(self, key: Formula) -> Candidates:
        """A hinge and a step at evenly spaced ranks."""
        values = self.regression.argument(key)
        ordered = np.sort(values[np.isfinite(values)])[LEAST_ROWS:-LEAST_ROWS]
        knots = distinct(ordered[:: len(ordered) // KNOTS + 1]).tolist()
        steps = [apply("at_least", key, constant(Fraction(f"{knot:.12g}"))) for knot in knots]
        hinges = [Factor(key, HINGE, knot) for knot in knots if knot]
        return Candidates.listed(self.regression, [*hinges, *map(Factor, steps)])

    @staticmethod
    def with_best_thresholds(
        regression: Regression, model: Model, keys: Sequence[Formula] = ()
    ) -> Model:
        """Each threshold in turn where it suits the rows best: on its own key, or one of these."""
        for factor in model.structure.factors:
            test = factor.argument
            if test.operator not in THRESHOLDS or test.arguments[1] in regression.sample.variables:
                continue
            losses = []
            for holds in (ZERO, ONE):
                structure = model.structure.with_factors({factor: Factor(holds)})
                errors = regression.errors(model._replace(structure=structure))
                losses.append(np.log1p(np.fmax(abs(errors) / model.scale, 2) ** 2))
            cuts = (
                _cuts(regression, key, losses[0] - losses[1]) for key in (test.arguments[0], *keys)
            )
            *_, best = min(chain(*cuts), key=lambda cut: cut[:2], default=(0, 0, test))
            if best != test:
                moved = model.structure.with_factors({factor: Factor(best)})
                model = regression.fit(moved, model.trust)
        return model


def _cuts(
    regression: Regression, key: Formula, costs: Array
) -> Iterator[tuple[int, float, Formula]]:
    """The shortest tests under which the rows that fail cost least, with that cost and the bits."""
    order = np.argsort(regression.argument(key), kind="stable")
    values, totals = regression.argument(key)[order], costs[order].cumsum()
    cuts = np.flatnonzero(np.diff(values) > 1e-12 * abs(values[1:]))
    regression.sample.spend(60, 60 * len(values))
    if len(cuts):
        best = cuts[totals[cuts] <= totals[cuts].min() + 1e-6]
        for test in between(key, float(values[best[0]]), float(values[best[-1] + 1])):
            yield round(totals[best[0]]), regression.sample.writer.test_bits(test), test
