"""Which families are fitted under which outer functions, and on which rows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ONE, THRESHOLDS, Formula
from synth.search.strategies.formulas.polynomials import (
    Factoriser,
    Polynomial,
    choice,
    collected,
    scaled,
)
from synth.search.strategies.formulas.sample import Sample
from synth.search.strategies.formulas.stepwise import laws, shapes
from synth.search.strategies.formulas.stepwise.regression import (
    IDENTITY,
    OFFSET,
    Factor,
    Link,
    Model,
    Regression,
    Structure,
)
from synth.search.strategies.formulas.stepwise.snapping import polynomials
from synth.search.strategies.formulas.stepwise.tariffs import Tariffs

LEAST_ROWS, MOST_CASES, MOST_TERMS = 12, 6, 40
PRODUCT_ROWS, SUM_ROWS, TARIFF_ROWS, SNAPPED_ROWS = 48, 100, 320, 1000
NEAR, FAR = 200, 1600  # monomials that may be arguments
EXPLAINED = 0.25  # of the goal's spread: the most that a model worth writing leaves
Found = Iterator[Polynomial | None]


class Stepwise:
    def __init__(self, sample: Sample, rows: Array) -> None:
        self.sample, self.rows, self._least_error = sample, rows, math.inf
        self._factoriser = Factoriser(sample)

    def power_law(self) -> Found:
        family = self._law(laws.Products, shapes.PRODUCT, 0)
        if family and (model := self._start(family)).is_exact:
            yield from self._written(family.regression, model, self.rows)

    def products(self) -> Found:
        """Short ones under each outer function first."""
        largest = np.sort(abs(self.sample.goal[self.rows]))[len(self.rows) * 9 // 10]
        for reach in (NEAR, FAR) if len(self.sample.variables) > 3 else (NEAR,):
            yield from self._grown(laws.Products, shapes.PRODUCT, reach, 2)
        for link in shapes.RADIANS if largest <= math.pi else shapes.DEGREES * int(largest <= 180):
            yield from self._grown(laws.Products, link, 0, 1)
        for offset in self._offsets():
            yield from self._grown(laws.Products, shapes.PRODUCT, NEAR // 8, 1, offset)
        yield from self._grown(laws.Products, shapes.PRODUCT, FAR, 4)

    def sums(self) -> Found:
        yield from self._grown(laws.Sums, IDENTITY, NEAR, 3)
        for link in (shapes.ROOT, shapes.RECIPROCAL):
            yield from self._grown(laws.Sums, link, NEAR, 4)
        for offset in self._offsets()[-3:-1]:
            yield from self._grown(laws.Sums, shapes.RECIPROCAL, NEAR // 8, 2, offset)
        yield from self._grown(laws.Sums, IDENTITY, NEAR, 12)
        if abs(self.sample.goal[self.rows]).max() < 30:
            yield from self._grown(laws.Sums, shapes.LOGARITHM, NEAR, 4)
        if len(self.sample.variables) > 3:
            yield from self._grown(laws.Sums, IDENTITY, FAR, 4)
            yield from self._grown(laws.Sums, shapes.ROOT, NEAR, 8)

    def tariffs(self) -> Found:
        """One for all rows. If that leans on a category, then also one for each of its values."""
        uses = Counter[Formula]()
        for polynomial in self._tariffs(self.rows):
            yield polynomial
            if polynomial:
                flags = (f for term, _ in polynomial for f in term.tests if f.operator == "equal")
                uses = Counter(flag[1] for flag in flags)
        for tests in sorted(self.sample.categories, key=lambda tests: -uses[tests[0][1]]):
            if 1 < len(tests) <= MOST_CASES and uses[tests[0][1]] >= 2 * bool(uses):
                yield from self._by_cases(tests)
                return

    def _by_cases(self, tests: Sequence[Formula]) -> Found:
        cases: list[Polynomial] = []
        for test in tests:
            rows, last = self.rows[self.sample.values(test)[self.rows]], None
            for polynomial in self._tariffs(rows, is_exact=True) if len(rows) >= LEAST_ROWS else ():
                last = polynomial or last
                yield None
            if last is None:
                return
            cases.append(last)
        total = cases[0]  # the commonest value's is also that of any other
        for test, case in zip(tests[1:], cases[1:], strict=True):
            total = collected(*total, *choice(test, case, cases[0]), *scaled(cases[0], -1))
        yield total

    def _tariffs(self, rows: Array, *, is_exact: bool = False) -> Found:
        """Once most rows fit, thresholds are also sought on the total so far, and on more rows."""
        structure, total = None, collected()
        wide = Regression(self.sample, IDENTITY, rows[:SNAPPED_ROWS])
        for regression in (Regression(self.sample, IDENTITY, rows[:TARIFF_ROWS]), wide):
            family = Tariffs(regression)
            family.keys += self._subtotals(total)
            start = structure or Structure(tuple(family.given()))
            model = regression.fit(start, np.ones(len(regression.rows)))
            model = yield from family.grown(model, MOST_TERMS)
            if structure == model.structure or (is_exact and not model.is_exact):
                return
            model = family.pruned(model, all_terms=True)
            model = wide.fit(model.structure, wide.trust_in(model))
            model = family.with_best_thresholds(wide, model)
            total = next(self._written(wide, model, rows), total)
            yield total
            if not model.is_exact or (abs(model.errors) < 3).all():
                return
            moved = family.with_best_thresholds(wide, model, partial(self._subtotals, total))
            if (abs(moved.errors) < 3).sum() > (abs(model.errors) < 3).sum() + 1:
                model = moved
                yield from self._written(wide, model, rows)
            structure = model.structure

    def _subtotals(self, total: Polynomial, test: Formula | None = None) -> list[Formula]:
        """The sum as if this threshold were always met, and as if none were."""
        smooth = tuple(p for p in total if not any(t[0] in THRESHOLDS for t in p[0].tests))
        met = collected(*((term.without(test) if test else term, c) for term, c in total))
        sums = dict.fromkeys([met, smooth])
        return [self._factoriser.formula(part) for part in sums if len(part) > 1]

    def _offsets(self) -> list[float]:
        """Whence the goal may be measured: as a change from 1 or 100%, or from beyond its range."""
        ordered = np.sort(self.sample.goal[self.rows])
        low, high = float(ordered[0]), float(ordered[-1])
        changes = [whole for whole in (-1, -100) if whole < low < -whole and high < -20 * whole]
        return [*changes, low - (high - low) * 2, high + (high - low) / 10, low - (high - low) / 10]

    def _law(self, kind: type[laws.Law], link: Link, reach: int) -> laws.Law | None:
        if not self.sample.variables or len(self.rows) < LEAST_ROWS:
            return None
        rows = self.rows[Regression(self.sample, link, self.rows).target(0)[1] > 0]
        if len(rows) < max(LEAST_ROWS, 0.7 * len(self.rows)):
            return None
        count = PRODUCT_ROWS if link.is_product else SUM_ROWS
        return kind(Regression(self.sample, link, rows[:count]), reach)

    def _start(self, family: laws.Law, offset: float = 0) -> Model:
        structure = Structure(
            tuple(family.given()), Factor(ONE, OFFSET if offset else None, offset)
        )
        regression = family.regression
        return regression.polished(regression.fit(structure, np.ones(len(regression.rows))))

    def _grown(
        self, kind: type[laws.Law], link: Link, reach: int, longest: int, offset: float = 0
    ) -> Found:
        if family := self._law(kind, link, reach):
            model = start = self._start(family, offset)
            if _is_rough(start) or not link.is_product:
                model = yield from family.grown(start, longest)
            if isinstance(family, laws.Products) and reach and not offset and _is_rough(model):
                model = min(model, family.paired(start), key=lambda m: m.score)
            if not link.is_product:
                model = family.pruned(model, all_terms=True)
            yield from self._written(family.regression, model, self.rows)

    def _written(self, regression: Regression, model: Model, rows: Array) -> Iterator[Polynomial]:
        """Unless it explains little, or is clearly further from the goal than another was."""
        target, weights = regression.target(model.structure.offset.k)
        spread = np.median(abs(target - np.median(target)) * weights)
        exact = Regression(self.sample, regression.link, regression.rows, is_exact=True)
        error = float(np.median(abs(exact.errors(model))))
        if model.is_exact or (model.scale < EXPLAINED * spread and error < 1.5 * self._least_error):
            self._least_error = min(self._least_error, error)
            yield from polynomials(regression, model, rows[:SNAPPED_ROWS])


def _is_rough(model: Model) -> bool:
    return bool((abs(model.errors) > 2).mean() > 0.1)
