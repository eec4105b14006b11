"""Forward selection and backward elimination by description length, as in MARS, with a beam.

A new term is a parent, which is a product that the family offers, times one candidate factor.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ONE, THRESHOLDS, Formula
from synth.search.strategies.formulas.sample import PAIRED
from synth.search.strategies.formulas.stepwise.regression import (
    NODE_BITS,
    TERM_BITS,
    Factor,
    Model,
    Regression,
    Term,
    size,
    trust_in,
)
from synth.search.strategies.formulas.subsets import INDEPENDENT, least

SPARE_ROWS = 3  # for each fitted number
Product = tuple[Factor, ...]
Offers = Iterator[tuple[Sequence[Product], "Candidates"]]
_score = attrgetter("score")


class Candidates(NamedTuple):
    """Factors, one to a row of the arrays. Only those that are tried get made."""

    values: Array
    squares: Array
    bits: Array
    factor: Callable[[int], Factor]

    @classmethod
    def of(cls, values: Array, bits: Array, factor: Callable[[int], Factor]) -> "Candidates":
        """Less those that have no value on some row."""
        squares = values**2
        usable = np.flatnonzero(squares.sum(axis=1) < 1e100)
        if len(usable) < len(values):
            values, squares, bits = values[usable], squares[usable], bits[usable]
        return cls(values, squares, bits, lambda index: factor(int(usable[index])))


class Family(ABC):
    """A kind of formula: the terms that may join a model, and how hard to look among them."""

    width = 1  # models kept at each step
    tried = 6  # terms fitted, for each of those
    polished = 2  # and optimised
    patience = 2  # steps without progress

    def __init__(self, regression: Regression) -> None:
        self.regression, self.sample = regression, regression.sample
        self.variables = self.sample.focus(PAIRED)

    def given(self) -> list[Term]:
        """The terms that every model has, until the last is pruned."""
        return [Term(is_given=True), *(Term((Factor(v),), is_given=True) for v in self.variables)]

    @abstractmethod
    def offers(self, model: Model) -> Offers:
        """Parents, and the factors that may multiply each."""

    def listed(self, factors: Iterable[Factor | Formula]) -> Candidates:
        made = [f if isinstance(f, Factor) else Factor(f) for f in factors]
        values = np.array([self.regression.column((factor,)) for factor in made])
        bits = np.array([NODE_BITS * size(factor.argument) for factor in made])
        return Candidates.of(values.reshape(-1, len(self.regression.rows)), bits, made.__getitem__)

    def refined(self, model: Model) -> Model:
        """With its inner constants fitted."""
        return self.regression.polished(model)

    def grown(self, start: Model, longest: int) -> Generator[None, None, Model]:
        """The best model found by adding at most so many terms to this one."""
        best, beam, stale, seen = start, [start], 0, set[frozenset[Any]]()
        for _ in range(longest):
            if stale >= self.patience or (abs(best.errors) < 2 * best.is_exact).all():
                break
            children = []
            for model in beam:
                children += yield from self._children(model)
                if any(child.is_exact for child in children):
                    break
            beam = []
            for child in sorted(children, key=_score):
                key = frozenset(_outline(term.factors) for term in child.structure.terms)
                is_new = key not in seen or child.score < best.score - 1
                if is_new and len(beam) < (1 if best.is_exact else self.width):
                    seen.add(key)
                    beam.append(child)
            stale = 0 if beam and beam[0].score < best.score - 1 else stale + 1 + best.is_exact
            best = min([best, *beam], key=_score)
            self.sample.exact_fits += best.is_exact
        return best

    def _children(self, model: Model) -> Generator[None, None, list[Model]]:
        regression, structure = self.regression, model.structure
        if SPARE_ROWS * (len(structure.terms) + len(structure.free)) >= len(regression.rows):
            return []
        # The model may fit most rows, and a term be wanted for the others: trust those too.
        wide = float(np.sort(abs(model.errors))[-1 - len(model.errors) // 16])
        fitted = []
        for scale in (wide, model.scale) if wide > 4 * model.scale else (max(wide, model.scale),):
            trust = trust_in(model.errors, scale)
            for term in (yield from self._promising(model, trust)):
                fitted.append(regression.fit(structure.with_term(None, term), trust))
            yield None
        fitted.sort(key=_score)
        if fitted and (abs(fitted[0].errors) < 2).mean() > 0.9:
            gain = model.score - structure.bits - fitted[0].score + fitted[0].structure.bits
            is_worth_it = model.is_exact and gain > TERM_BITS
            return [self.pruned(self.refined(fitted[0]) if is_worth_it else fitted[0])]
        children = []
        for child in fitted[: self.polished]:
            children.append(self.pruned(self.refined(child)))
            yield None
        return children

    def _promising(self, model: Model, trust: Array) -> Generator[None, None, list[Term]]:
        """The terms that most reduce the errors, once all that the model can fit is taken out."""
        regression = self.regression
        basis = np.linalg.qr(regression.design(model) * trust[:, None])[0]
        errors = model.errors * trust
        errors -= basis @ (basis.T @ errors)
        directions = np.column_stack([errors / (np.linalg.norm(errors) or 1), basis])
        weights = regression.target(model.structure.offset.k)[1] * trust
        ranked: list[tuple[float, int, Product, Callable[[int], Factor], int]] = []
        for parents, candidates in self.offers(model):
            for score, parent, index in self._scores(parents, candidates, weights, directions):
                ranked.append((score, len(ranked), parent, candidates.factor, index))
            yield None
        found: dict[frozenset[Any], Term] = {}
        for *_, parent, factor, index in sorted(ranked):
            new = factor(index)
            factors = parent if new == Factor(ONE) else (*parent, new)
            found.setdefault(_outline(factors), Term(factors))
            if len(found) == self.tried:
                break
        return list(found.values())

    def _scores(
        self, parents: Sequence[Product], candidates: Candidates, weights: Array, directions: Array
    ) -> Iterator[tuple[float, Product, int]]:
        rows, count = directions.shape
        scaled = np.array([self.regression.column(parent) for parent in parents]) * weights
        pairs = len(parents) * len(candidates.bits)
        self.sample.spend(30, pairs * (15 + rows * count / 25) + 1.5 * candidates.values.size)
        along = (scaled.T[:, :, None] * directions[:, None]).reshape(rows, -1)
        parts = (candidates.values @ along).reshape(-1, len(parents), count)
        lengths = candidates.squares @ (scaled**2).T
        novelty = lengths - np.einsum("ijk,ijk->ij", parts[..., 1:], parts[..., 1:])
        left = np.fmax(1 - parts[..., 0] ** 2 / novelty, 1e-9)
        bits = [NODE_BITS * sum(size(f.argument) + 1 for f in parent) for parent in parents]
        scores = (rows - count) / 2 * np.log2(left) + (candidates.bits[:, None] + bits) / 2
        scores = np.where(novelty > INDEPENDENT * lengths, scores, math.inf).ravel()
        for position in least(scores, 3 * self.tried).tolist():
            index, parent = divmod(position, len(parents))
            yield float(scores[position]), parents[parent], index

    def pruned(self, model: Model, *, all_terms: bool = False) -> Model:
        """Without the terms that do not pay for themselves, dropped in order of t-statistic.

        Until the model is exact its newest term stays, as that may pay together with the next.
        """
        while True:
            terms, design = model.structure.terms, self.regression.design(model)
            deviations = standard_errors(self.regression, design, model.errors, model.trust)
            sureness = abs(model.coefficients) / deviations[: len(terms)]
            optional = (i for i, t in enumerate(terms) if all_terms or not t.is_given)
            optional = (i for i in optional if i < len(terms) - (not (all_terms or model.is_exact)))
            weakest = min(((sureness[i], i) for i in optional), default=(math.inf, 0))
            if weakest[0] > 8 or len(terms) == 1:
                return model
            less = self.regression.fit(model.structure.with_term(terms[weakest[1]]), model.trust)
            bar = model.score + TERM_BITS * terms[weakest[1]].is_given
            if less.score >= bar and weakest[0] < 3:
                less = self.regression.polished(less)
            if less.score >= bar:
                return model
            model = less


def standard_errors(regression: Regression, design: Array, errors: Array, trust: Array) -> Array:
    """Of the number that each column of the design stands for."""
    design = design * trust[:, None]
    regression.sample.spend(30, 20 * design.size)
    lengths = np.sqrt((design**2).sum(axis=0)) + 1e-100
    _, sizes, axes = np.linalg.svd(design / lengths, full_matrices=False)
    variance = ((errors * trust) ** 2).sum() / max(len(design) - len(lengths), 1)
    spreads = ((axes / np.fmax(sizes, 1e-13)[:, None]) ** 2).sum(axis=0)
    return np.asarray(np.sqrt(spreads * max(variance, 1e-6)) / lengths)


def _outline(factors: Product) -> frozenset[Any]:
    """The same for terms that differ only in their constants."""
    tests = (f.argument for f in factors if f.argument.operator in THRESHOLDS)
    others = (f._replace(k=f.k > 0) for f in factors if f.argument.operator not in THRESHOLDS)
    return frozenset([*others, *((test[1],) for test in tests), len(factors)])
