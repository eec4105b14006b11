"""Robust least squares for link(goal) = Σ coefficient · term, where terms hold constants too.

Wrong labels are weighted down by iteratively reweighted least squares. The inner constants are
fitted by variable projection, with Gauss–Newton steps in a trust region.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np

from synth.language.tolerances import RelativeTolerance
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ONE, Formula
from synth.search.strategies.formulas.polynomials import UNIT, Monomial
from synth.search.strategies.formulas.sample import Sample

TERM_BITS, CONSTANT_BITS, NODE_BITS, OUTLIER_BITS = 16, 14, 3, 7
FITTED_SHARE = 0.7  # of the rows: their largest error is the scale
ROUNDING_SCALE = 0.8  # the scale when rounding is the only error
REWEIGHTINGS, NEWTON_STEPS = 8, 12
STEP = 1e-6  # relative, for derivatives


class Constant(NamedTuple):
    """A ratio times a symbol, such as π."""

    value: float
    ratio: Fraction
    symbol: Monomial = UNIT


class Shape(NamedTuple):
    """A function of an argument u and a constant k, which are both arrays or both formulas."""

    of: Callable[[Any, Any], Any]
    is_rate: bool = False  # k multiplies an exponent, so another base may hide it
    is_multiplier: bool = True  # so k may be written as a divisor, or with π


class Factor(NamedTuple):
    argument: Formula
    shape: Shape | None = None
    k: float = 0
    snapped: Constant | None = None  # k, once it is no longer fitted
    is_logged: bool = False  # the regression sees ln|factor|, so its coefficient is an exponent

    @property
    def is_free(self) -> bool:
        return self.shape is not None and self.snapped is None


class Term(NamedTuple):
    factors: tuple[Factor, ...] = ()
    snapped: Constant | None = None  # the coefficient, once it is no longer fitted
    is_given: bool = False  # it stays in the model, at no charge


class Link(NamedTuple):
    """An outer function, and how to undo it."""

    undo: Callable[[Array], Array]
    write: Callable[[Formula], Formula]
    is_product: bool = False  # its argument is a product, so the logarithm of that is fitted


IDENTITY = Link(lambda goal: goal, lambda formula: formula)
OFFSET = Shape(lambda _, k: k, is_multiplier=False)
NO_OFFSET = Factor(ONE)


class Structure(NamedTuple):
    terms: tuple[Term, ...]
    offset: Factor = NO_OFFSET  # added outside the outer function

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(f for term in self.terms for f in term.factors))

    @property
    def free(self) -> list[Factor]:
        return [factor for factor in (*self.factors, self.offset) if factor.is_free]

    @property
    def open_terms(self) -> list[Term]:
        return [term for term in self.terms if term.snapped is None]

    @property
    def bits(self) -> float:
        """An estimate."""
        charged = [term.factors for term in self.terms if not term.is_given]
        used = [factor.argument for factors in charged for factor in factors]
        nodes = 2 * len(used) + sum(map(size, set(used)))
        constants = len(self.free) + 2 * sum(a.operator == "at_least" for a in set(used))
        return TERM_BITS * len(charged) + NODE_BITS * nodes + CONSTANT_BITS * constants

    def with_factors(self, new: Mapping[Factor, Factor]) -> "Structure":
        terms = (Term(tuple([new.get(f, f) for f in t.factors]), *t[1:]) for t in self.terms)
        return Structure(tuple(dict.fromkeys(terms)), new.get(self.offset, self.offset))

    def with_term(self, old: Term | None, *new: Term) -> "Structure":
        return Structure((*(term for term in self.terms if term != old), *new), self.offset)


class Model(NamedTuple):
    structure: Structure
    coefficients: Array  # of the open terms
    errors: Array  # in units of the labels' precision
    scale: float
    score: float  # the bits of the structure and of the errors

    @property
    def is_exact(self) -> bool:
        """Whether most rows are as near as their rounding allows."""
        return self.scale < 1.5 * ROUNDING_SCALE

    @property
    def trust(self) -> Array:
        return trust_in(self.errors, self.scale)


def trust_in(errors: Array, scale: float) -> Array:
    """The root of each row's weight under Cauchy's loss."""
    return np.asarray((1 + (errors / (2.5 * scale)) ** 2) ** -0.5)


@cache
def size(formula: Formula) -> int:
    return 1 + sum(map(size, formula.arguments))


class Regression:
    """Fits on some rows. Unless `is_exact`, the most precise labels count for no more than most."""

    def __init__(self, sample: Sample, link: Link, rows: Array, *, is_exact: bool = False) -> None:
        self.sample, self.link, self.rows, self._is_exact = sample, link, rows, is_exact
        self.goal, self._precision = sample.goal[rows], sample.precision[rows]
        if isinstance(sample.problem.tolerance, RelativeTolerance):  # then so are the errors
            sizes = abs(self.goal) + self._precision
            self._precision, self._is_exact = sizes * np.median(self._precision / sizes), True
        self._targets: dict[float, tuple[Array, Array]] = {}
        self._arguments: dict[Formula, Array] = {}
        self._columns: dict[tuple[Factor, ...], Array] = {(): np.ones(len(rows))}

    def argument(self, formula: Formula) -> Array:
        if formula not in self._arguments:
            self._arguments[formula] = self.sample.values(formula)[self.rows].astype(float)
        return self._arguments[formula]

    def column(self, factors: tuple[Factor, ...]) -> Array:
        """The product of the factors, with 0 where it has no value."""
        values = self._columns.get(factors)
        if values is None:
            self.sample.spend(4 * len(factors), 8 * len(factors) * len(self.rows))
            values = reduce(np.multiply, map(self._values, factors))
            values = self._columns[factors] = np.where(abs(values) < 1e100, values, 0)
        return values

    def target(self, offset: float) -> tuple[Array, Array]:
        """The goal with the link undone, and one over its precision."""
        if offset not in self._targets:
            self.sample.spend(25, 30 * len(self.rows))
            goal = self.goal - offset
            step = STEP * (abs(goal) + self._precision)
            undone = self.link.undo(np.array([goal, goal + step]))
            undone = np.log(abs(undone)) if self.link.is_product else undone
            weights = step / abs(undone[1] - undone[0]) / self._precision
            weights = np.where((weights < math.inf) & np.isfinite(undone[0]), weights, 0)
            if not self._is_exact:
                weights = np.minimum(weights, np.sort(weights)[len(weights) // 2])
            self._targets[offset] = np.where(weights > 0, undone[0], 0), weights
        return self._targets[offset]

    def fit(self, structure: Structure, trust: Array, rounds: int = REWEIGHTINGS) -> Model:
        """The coefficients, starting from this trust in each row."""
        matrix, target = self._system(structure)
        count, scale = len(target), math.inf
        unknowns = min(matrix.shape[1] + len(structure.free), count - 1)
        rank = unknowns + int(FITTED_SHARE * (count - 1 - unknowns))
        for _ in range(rounds):
            coefficients = self.solved(matrix, target, trust)
            errors, before = target - matrix @ coefficients, scale
            scale = max(float(np.partition(abs(errors), rank)[rank]), ROUNDING_SCALE)
            trust = trust_in(errors, scale)
            if scale > 0.9 * before:
                break
        self.sample.spend(20, 30 * count)
        sizes = abs(errors) / scale
        bits = np.minimum(2.5 * np.log2(1 + sizes**2 / 4), OUTLIER_BITS + np.log2(1 + sizes))
        score = structure.bits + count * math.log2(scale) + float(bits.sum())
        return Model(structure, coefficients, errors, scale, score)

    def polished(self, model: Model) -> Model:
        """With the inner constants fitted too."""
        for _ in range(3 if model.structure.free else 0):
            before, model = model, min(model, self._optimised(model), key=lambda m: m.score)
            if model.scale > 0.5 * before.scale:
                break
        return model

    def errors(self, model: Model) -> Array:
        """Those of a model that may have been fitted on other rows."""
        matrix, target = self._system(model.structure)
        return np.asarray(target - matrix @ model.coefficients)

    def trust_in(self, model: Model) -> Array:
        return trust_in(self.errors(model), model.scale)

    def design(self, model: Model) -> Array:
        """The errors' derivatives by each open coefficient, and then by each free constant."""
        structure, columns = model.structure, [self._system(model.structure)[0]]
        for factor in structure.free:
            step = STEP * (abs(factor.k) or 1)
            moved = structure.with_factors({factor: factor._replace(k=factor.k + step)})
            columns.append((model.errors - self.errors(model._replace(structure=moved))) / step)
        return np.column_stack(columns)

    def _optimised(self, model: Model) -> Model:
        """No constant moves by more than `reach` times its size in one step."""
        trust, reach, moves = model.trust, 0.5, None
        model = self.fit(model.structure, trust, 1)
        for _ in range(NEWTON_STEPS):
            free, loss = model.structure.free, float(((model.errors * trust) ** 2).sum())
            ks = np.array([factor.k for factor in free])
            if moves is None:
                moves = self.solved(self.design(model), model.errors, trust)[-len(free) :]
            if not 1e-11 < (stride := float(abs(moves / ks).max())) < math.inf:
                break
            pairs = zip(free, (ks + moves * min(1, reach / stride)).tolist(), strict=True)
            moved = model.structure.with_factors({f: f._replace(k=k) for f, k in pairs})
            trial = self.fit(moved, trust, 1)
            gain = 1 - ((trial.errors * trust) ** 2).sum() / (loss + 1e-300)
            reach = min(reach, stride) * (2.1 if gain > 0 else 0.25)
            model, moves = (trial, None) if gain > 0 else (model, moves)
            if abs(gain) < 1e-4:
                break
        return self.fit(model.structure, trust)

    def _values(self, factor: Factor) -> Array:
        values = self.argument(factor.argument)
        values = factor.shape.of(values, factor.k) if factor.shape else values
        return np.asarray(np.log(abs(values)) if factor.is_logged else values)

    def _system(self, structure: Structure) -> tuple[Array, Array]:
        target, weights = self.target(structure.offset.k)
        self.sample.spend(6 + 1.5 * len(structure.terms), 4 * len(structure.terms) * len(target))
        columns = []
        for term in structure.terms:
            if term.snapped is None:
                columns.append(self.column(term.factors))
            else:
                target = target - term.snapped.value * self.column(term.factors)
        return np.reshape(columns, (-1, len(target))).T * weights[:, None], target * weights

    def solved(self, matrix: Array, target: Array, trust: Array) -> Array:
        self.sample.spend(22, matrix.size * (10 + matrix.shape[1] / 2))
        matrix = matrix * trust[:, None]
        lengths = np.sqrt((matrix**2).sum(axis=0)) + 1e-300
        return np.asarray(np.linalg.lstsq(matrix / lengths, target * trust, 1e-11)[0] / lengths)
