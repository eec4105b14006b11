"""Tariffs: amounts and rates that start at a threshold, or apply to a category, all at once."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from synth.search.strategies.formulas import libraries
from synth.search.strategies.formulas.formula import ONE, THRESHOLDS, ZERO, Formula, apply, excess
from synth.search.strategies.formulas.sample import distinct
from synth.search.strategies.formulas.stepwise.regression import Factor, Model, Regression, Shape
from synth.search.strategies.formulas.stepwise.selection import Candidates, Family, Offers
from synth.search.strategies.formulas.thresholds import best_thresholds

KNOTS = 24  # tried along each key, before they are fitted
LEAST_LEVELS = 5  # of a count of packs: with fewer, it would only stand in for thresholds
LEAST_ROWS = 3  # on either side of a knot
HINGE = Shape(
    lambda u, k: excess(u, k) if isinstance(u, Formula) else np.maximum(u - k, 0),
    is_multiplier=False,
)


class Tariffs(Family):
    tried, polished, patience = 4, 2, 3

    def __init__(self, regression: Regression) -> None:
        super().__init__(regression)
        sample, variables = self.sample, self.variables
        pairs = [a * b for a, b in combinations(sample.focus(4), 2)]
        orders = [apply("greater", *pair) for pair in combinations(sample.ranked[:4], 2)]
        parts = [part for part in libraries.parts(sample) if part.operator != "remainder"]
        parts = [part for part in parts if len(sample.levels(part)) >= LEAST_LEVELS]
        self._parents = [(), *((Factor(f),) for f in (*variables, *sample.flags, *pairs))]
        self._plain = self.listed([ONE, *variables, *sample.flags, *orders, *parts])
        self._knots: dict[Formula, Candidates] = {}
        self.keys = [*variables, *pairs]
        """What a threshold may measure."""

    def offers(self, model: Model) -> Offers:
        own = [term.factors for term in model.structure.terms]
        own += [factors[:i] + factors[i + 1 :] for factors in own for i in range(len(factors))]
        parents = list(dict.fromkeys([*self._parents, *own]))
        factors = model.structure.factors
        packs = [f.argument for f in factors if f.argument.operator.endswith("_whole")]
        yield parents, self._plain
        yield parents, self.listed([*factors, *self.keys])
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
        steps = [apply("at_least", key, Fraction(f"{knot:.12g}")) for knot in knots]
        return self.listed([*(Factor(key, HINGE, knot) for knot in knots if knot), *steps])

    @staticmethod
    def with_best_thresholds(
        regression: Regression,
        model: Model,
        others: Callable[[Formula], Sequence[Formula]] = lambda _: (),
    ) -> Model:
        """Each threshold in turn where it suits the rows best: on its own key, or on `others`."""
        sample = regression.sample
        for factor in model.structure.factors:
            test = factor.argument
            if test.operator not in THRESHOLDS or test[2] in sample.variables:
                continue
            losses = []
            for holds in (ZERO, ONE):
                structure = model.structure.with_factors({factor: Factor(holds)})
                errors = regression.errors(model._replace(structure=structure))
                losses.append(np.log1p(np.fmax(abs(errors) / model.scale, 2) ** 2))
            cuts = [
                (round(loss), rank, sample.writer.test_bits(cut), cut)
                for rank, key in enumerate((test[1], *others(test)))
                for loss, cut in best_thresholds(sample, key, regression.rows, np.subtract(*losses))
            ]
            *_, best = min(cuts, key=lambda cut: cut[:3], default=(0, 0, 0, test))
            if best != test:
                moved = model.structure.with_factors({factor: Factor(best)})
                model = regression.fit(moved, model.trust)
        return model
