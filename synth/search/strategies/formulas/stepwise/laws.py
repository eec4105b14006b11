"""Smooth laws: products of powers, by regression on logarithms, and sums under an outer function.

Taking logarithms separates a product into its factors, as in AI Feynman. Each factor is a shape of
one argument, a monomial or a difference, which is that work's symmetry.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import combinations, permutations, product

import numpy as np

from synth.search.strategies.formulas import libraries
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import (
    ONE,
    Formula,
    apply,
    constant,
    exponential,
    negated,
    over,
    plus,
    raised,
    times,
)
from synth.search.strategies.formulas.polynomials import Monomial
from synth.search.strategies.formulas.regression import least
from synth.search.strategies.formulas.stepwise.regression import (
    IDENTITY,
    NODE_BITS,
    Factor,
    Link,
    Model,
    Regression,
    Shape,
    Term,
)
from synth.search.strategies.formulas.stepwise.selection import Candidates, Family, Product
from synth.search.strategies.formulas.stepwise.snapping import BINOMIAL, PI

PAIRED_ROWS, PAIRED_AXES, NEIGHBOURS = 32, 10, 24
PERIODS = (1, 100, 1200, 12, 400, 200, 36500, -1, -100)  # a rate is divided by one of these
TURNS = math.pi * np.array([1, 2, 0.5, 1 / 180, 1 / 90, 1 / 360])
FREQUENCIES = np.array([1, 2, 0.5, 1 / (2 * math.pi), *TURNS])


def _of_multiple(name: str, function: np.ufunc) -> Shape:
    return Shape(lambda u, k: function(k * u), lambda u, k: apply(name, times(u, k)))


def _growth(u: Formula, k: Formula) -> Formula:
    return exponential(times(u, k))


SINE, COSINE = _of_multiple("sine", np.sin), _of_multiple("cosine", np.cos)
TANGENT = _of_multiple("tangent", np.tan)
TANH, LOG = _of_multiple("hyperbolic_tangent", np.tanh), _of_multiple("natural_log", np.log)
GROWTH = Shape(lambda u, k: np.exp(k * u), _growth, is_rate=True)
GAIN = Shape(lambda u, k: np.expm1(k * u), lambda u, k: plus(_growth(u, k), negated(ONE)), True)
LOGISTIC = Shape(lambda u, k: 1 + np.exp(k * u), lambda u, k: plus(ONE, _growth(u, k)), True)
COSH = Shape(
    lambda u, k: np.cosh(k * u), lambda u, k: plus(_growth(u, k), _growth(u, negated(k))), True
)
LOG_BINOMIAL = Shape(
    lambda u, k: np.log1p(k * u), lambda u, k: apply("natural_log", BINOMIAL.formula(u, k))
)
SATURATION = Shape(lambda u, k: u / (k + u), lambda u, k: over(u, plus(k, u)), is_multiplier=False)
POWER = Shape(np.power, lambda u, k: apply("real_power", u, k), is_multiplier=False)

ROOT = Link(np.square, partial(apply, "square_root"))
RECIPROCAL = Link(np.reciprocal, partial(over, ONE))
LOGARITHM = Link(np.exp, partial(apply, "natural_log"))


def _angle(name: str, undo: np.ufunc, half_turn: Formula) -> Link:
    """An inverse trigonometric function of a product, in radians or in degrees."""
    unit = over(half_turn, PI) if half_turn != PI else ONE
    size = 1 if half_turn == PI else math.pi / 180
    return Link(lambda y: undo(y * size), lambda x: times(apply(name, x), unit), is_product=True)


INVERSES = {"arcsine": np.sin, "arctangent": np.tan, "arccosine": np.cos}
RADIANS = [_angle(name, undo, PI) for name, undo in INVERSES.items()]
DEGREES = [_angle(name, undo, constant(180)) for name, undo in INVERSES.items()]
PRODUCT = IDENTITY._replace(is_product=True)


class Law(Family):
    def __init__(self, regression: Regression, variables: Sequence[Formula], reach: int) -> None:
        """`reach` is how many monomials may be arguments."""
        super().__init__(regression, variables)
        self.reach = reach

    def _plain(self, formulas: Sequence[Formula], *, is_logged: bool = False) -> Candidates:
        factors = [Factor(formula, is_logged=is_logged) for formula in formulas]
        return Candidates.listed(self.regression, factors)

    def _monomials(self, reach: int, *extra: Formula) -> Candidates:
        """The simplest products and quotients of variables; with `extra`, times each of those."""
        table = _exponents(len(self.variables), reach)
        bases = np.array([self.regression.argument(variable) for variable in self.variables])
        powers = bases[:, None] ** np.arange(-2, 3)[:, None]
        values = powers[np.arange(len(bases)), table + 2].prod(axis=1)
        multipliers = np.array([self.regression.argument(x) for x in extra or (ONE,)])
        self.sample.spend(10, (len(bases) + len(extra)) * values.size)

        def factor(index: int) -> Factor:
            which, row = divmod(index, len(table))
            pairs = list(zip(self.variables, table[row].tolist(), strict=True))
            sides = (tuple(v for v, e in pairs for _ in range(sign * e)) for sign in (1, -1))
            return Factor(times(Monomial(*sides).formula, extra[which] if extra else ONE))

        bits = np.tile(2 * NODE_BITS * (abs(table).sum(axis=1) + bool(extra)), len(multipliers))
        values = (multipliers[:, None] * values).reshape(len(bits), -1)
        return Candidates.of(values, bits, factor)

    @cached_property
    def _spans(self) -> list[Formula]:
        """Sums and differences of two variables, alone or scaled by a third."""
        pairs = list(combinations(self.variables, 2))
        spans = [apply(sign, *pair) for sign in ("subtract", "add") for pair in pairs]
        for (a, b), c in product(pairs, self.variables[:6] if len(self.variables) < 7 else ()):
            gap = apply("subtract", a, b)
            spans += [times(gap, c), over(gap, c), raised(over(gap, c), 2)]
        return spans + [raised(span, 2) for span in spans[: len(pairs)]]

    @cached_property
    def _compoundings(self) -> list[Formula]:
        """n·ln(1 + rate), whose exponential is compound growth; and so for other bases."""
        focus, found = self.variables[:5], []
        rates: list[tuple[Formula, Formula, tuple[Formula, ...]]]
        rates = [(over(v, constant(p)), ONE, (v,)) for v in focus for p in PERIODS]
        for v, often in permutations(focus, 2):
            if self.sample.is_whole(often) and len(self.sample.levels(often)) < 10:
                rates += [(over(over(v, constant(p)), often), often, (v, often)) for p in (1, 100)]
        for rate, often, used in rates:
            if abs(self.regression.argument(rate)).max() < 1:
                logarithm = apply("natural_log", plus(ONE, rate))
                found += [times(times(n, often), logarithm) for n in focus if n not in used]
        bases = [*focus, *(over(b, a) for a, b in combinations(focus, 2))]
        for base, n in product(
            (b for b in bases if (self.regression.argument(b) > 0).all()), focus
        ):
            found += [scale(apply("natural_log", base), n) for scale in (times, over)]
        return found

    def _shaped(
        self, arguments: Candidates, shape: Shape, usual: Sequence[float] | Array, *sizes: float
    ) -> Candidates:
        """At the usual values of k, and at those that make the largest k·u one of the sizes."""
        largest = abs(arguments.values).max(axis=1, initial=0)[:, None]
        ks = np.where((largest * abs(np.array(usual)) - 100.05) ** 2 < 100**2, usual, math.nan)
        ks = np.hstack([ks, np.array(sizes) * largest ** (1 if shape is SATURATION else -1)])
        is_logged = self.regression.link.is_product and shape is not SATURATION
        shaped = Candidates.shaped(arguments, shape, ks, is_logged=is_logged)
        self.sample.spend(30, 14 * shaped.values.size)
        return shaped

    def _waves(self) -> list[Formula]:
        """The sine and cosine of each variable that could be an angle in radians."""
        small = (v for v in self.variables if abs(self.regression.argument(v)).max() < 50)
        return [apply(name, variable) for variable in small for name in ("sine", "cosine")]


class Products(Law):
    """Powers of the variables, times a few factors such as 1 + k·u, sin(k·u) and exp(k·u)."""

    width, tried, polished = 3, 8, 5

    def __init__(self, regression: Regression, variables: Sequence[Formula], reach: int) -> None:
        super().__init__(regression, variables, reach)
        self._built: list[Candidates] = []
        self._unbuilt = self._candidates()

    def given(self) -> list[Term]:
        usable = (v for v in self.variables if self.regression.argument(v).all())
        powers = (Term((Factor(v, is_logged=True),), is_given=True) for v in usable)
        return [Term(is_given=True), *powers]

    def offers(self, model: Model) -> Iterator[tuple[Sequence[Product], Candidates]]:
        yield from (([()], candidates) for candidates in self._built)
        for candidates in self._unbuilt:
            self._built.append(candidates)
            yield [()], candidates
        for factor in (f for f in model.structure.factors if f.shape and self.reach):
            yield from (([()], candidates) for candidates in self._near(factor))

    def paired(self, start: Model) -> Generator[None, None, Model]:
        """The best two factors at once, by meeting in the middle.

        Two factors complete the model if they are parallel once it and the goal are projected out.
        Sorted along any direction, parallel vectors are neighbours.
        """
        regression, rows = self.regression, np.argsort(abs(start.errors))[:PAIRED_ROWS]
        for _ in self.offers(start):
            yield None
        weights, design = regression.target(0)[1][rows], regression.design(start)[rows]
        if len(rows) < design.shape[1] + 6:
            return start
        basis = np.linalg.qr(np.column_stack([design, start.errors[rows]]), mode="complete")[0]
        basis = basis[:, design.shape[1] :][:, :PAIRED_AXES] * weights[:, None]
        vectors = np.vstack([candidates.values[:, rows] @ basis for candidates in self._built])
        vectors /= np.linalg.norm(vectors, axis=1)[:, None] * np.sign(vectors[:, 1:2])
        bits = np.concatenate([candidates.bits for candidates in self._built])
        order = np.lexsort(
            (bits, (vectors[:, 1] / np.linalg.norm(vectors[:, 1:], axis=1)).round(9))
        )
        order = order[abs(np.diff(vectors[order, 0], prepend=2)) > 1e-8]  # one of each kind
        along, across = vectors[order, 0], vectors[order, 1:]
        lengths = (across**2).sum(axis=1)
        self.sample.spend(20 * NEIGHBOURS, 30 * NEIGHBOURS * len(order))
        pairs = []
        for gap in range(1, min(NEIGHBOURS, len(order))):
            dots = np.einsum("ij,ij->i", across[gap:], across[:-gap])
            area = 1 - (dots + along[gap:] * along[:-gap]) ** 2
            left = np.where(area > 1e-8, (lengths[gap:] * lengths[:-gap] - dots**2) / area, 1)
            costs = 3 * np.log2(np.fmax(left, 1e-13)) + (bits[order[gap:]] + bits[order[:-gap]]) / 8
            pairs += [(costs[i], order[i], order[i + gap]) for i in least(costs, 2)]
        models, ends = [start], np.cumsum([0, *(len(c.bits) for c in self._built)])
        for _, *pair in sorted(pairs)[: self.tried]:
            blocks = np.searchsorted(ends, pair, side="right") - 1
            new = (self._built[b].factor(i - ends[b]) for b, i in zip(blocks, pair, strict=True))
            structure = start.structure.with_term(None, *(Term((factor,)) for factor in new))
            models.append(self.pruned(regression.fit(structure, start.trust)))
        return min(models, key=lambda model: model.score)

    def _candidates(self) -> Iterator[Candidates]:
        single, spans = self._plain(self.variables), self._plain(self._spans)
        yield self._plain([test for tests in self.sample.categories for test in tests])
        yield self._plain([*self._spans, *self._norms()], is_logged=True)
        yield self._shaped(single, SATURATION, (), -2, 6, 1, 0.2, 0.03)
        yield self._shaped(
            single, BINOMIAL, (0.01, -0.01), -0.1, -0.7, -1.5, -2, -3, -5, 2, 10, 100
        )
        compoundings = self._plain(self._compoundings)
        yield compoundings
        yield self._shaped(compoundings, GAIN, (1, -1, 12, -12, 4, -4, 2, -2, 365))
        for arguments in (self._monomials(self.reach), spans):
            yield arguments
            yield self._shaped(arguments, BINOMIAL, (1, -1), -0.3, -0.9, 1, 8)
            yield self._shaped(arguments, GAIN, (1, -1), -4, 4)
            yield from (self._shaped(arguments, wave, FREQUENCIES) for wave in (SINE, COSINE))
            yield self._shaped(arguments, LOGISTIC, (), -4, 4)
            yield from (self._shaped(arguments, shape, (1,), 2, 8) for shape in (TANH, COSH))
            yield from (self._shaped(arguments, shape, (1,)) for shape in (LOG, LOG_BINOMIAL))
        yield self._shaped(single, LOG_BINOMIAL, (0.01, 1 / 1200))
        if waves := self._waves():
            yield self._plain(waves, is_logged=True)
            yield self._shaped(self._monomials(self.reach, *waves), BINOMIAL, (1, -1))

    def _near(self, factor: Factor) -> Iterator[Candidates]:
        """Factors that share a part with one in the model."""
        assert factor.shape
        u = factor.argument
        moved = [Monomial.of([u, x]).formula for v in self.variables for x in (v, over(ONE, v))]
        near = self._plain([*moved, u, times(u, u)])
        size = float(factor.k * abs(self.regression.argument(u)).max())
        yield self._shaped(near, factor.shape, (factor.k, 1, -1), size)
        if factor.shape in (SINE, COSINE) and round(factor.k):
            waves = [apply(name, u) for name in ("sine", "cosine")]
            yield self._shaped(self._monomials(self.reach // 4, *waves), BINOMIAL, (1, -1))

    def _norms(self) -> Iterator[Formula]:
        """Sums of three variables, and squared lengths and distances."""
        variables = self.variables
        yield from (reduce(plus, group) for group in combinations(variables, 3))
        for count in (3, 4):
            yield from (reduce(plus, map(times, g, g)) for g in combinations(variables, count))
        for count in (2, 3):
            for g in combinations(variables, 2 * count):
                for ends in ((g[::2], g[1::2]), (g[:count], g[count:])):
                    gaps = (apply("subtract", *pair) for pair in zip(*ends, strict=True))
                    yield reduce(plus, (raised(gap, 2) for gap in gaps))


class Sums(Law):
    """Sums of monomials, each perhaps times a logarithm, a power, an exponential or a wave."""

    width, tried, polished, patience = 2, 7, 5, 2

    def offers(self, model: Model) -> Iterator[tuple[Sequence[Product], Candidates]]:
        own = [term.factors for term in model.structure.terms]
        own += [factors[:-1] for factors in own]
        parents = list(dict.fromkeys([(), *((Factor(v),) for v in self.variables), *own]))
        shared = [factor for factor in model.structure.factors if self._is_function(factor)]
        yield list(dict.fromkeys([*parents, *((f,) for f in shared)])), self._products
        yield list(dict.fromkeys([*parents, *self._pairs])), self._functions
        for candidates in self._fitted:
            yield parents, candidates
        ratios: list[Product] = [
            (Factor(over(*pair)),) for pair in permutations(self.variables[:5], 2)
        ]
        yield ratios or [()], self._gains
        if shared:
            yield parents, Candidates.listed(self.regression, shared)

    def _is_function(self, factor: Factor) -> bool:
        return bool(factor.shape) or factor.argument.operator in ("natural_log", "real_power")

    @cached_property
    def _pairs(self) -> list[Product]:
        pairs = [times(*pair) for pair in combinations(self.variables[:5], 2)]
        return [(Factor(f),) for pair in pairs for f in (pair, apply("square_root", pair))]

    @cached_property
    def _products(self) -> Candidates:
        return self._monomials(self.reach)

    @cached_property
    def _functions(self) -> Candidates:
        gaps = self._spans[: math.comb(len(self.variables), 2)]
        found = [apply(name, v) for v in self.variables for name in ("natural_log", "square_root")]
        found += [apply(name, gap) for gap in gaps for name in ("sine", "cosine")]
        found += [raised(gap, 2) for gap in gaps] + self._waves()
        found += [raised(apply("natural_log", v), 3) for v in self.variables]
        found += [test for tests in self.sample.categories for test in tests][
            : libraries.MOST_FLAGS
        ]
        usable = [f for f in found if np.isfinite(self.regression.argument(f)).all()]
        return self._plain([ONE, *usable])

    @cached_property
    def _gains(self) -> Candidates:
        return self._shaped(self._plain(self._compoundings), GAIN, (1, -1, 12, -12))

    @cached_property
    def _fitted(self) -> list[Candidates]:
        single, pairs = self._plain(self.variables), self._monomials(2 * len(self.variables) ** 2)
        exponents = np.tile([-1.5, -0.4, 0.2, 0.7, 1.5, 2.5], (len(single.bits), 1))
        growths = self._plain(self._compoundings)
        return [
            Candidates.shaped(single, POWER, exponents),
            self._shaped(single, SATURATION, (), -2, 6, 1, 0.2, 0.03),
            self._shaped(pairs, GROWTH, (), -1, -3, -9, 1, 4),
            self._shaped(growths, GROWTH, (1, -1, 12, 4)),
            self._shaped(single, TANGENT, (1, math.pi / 180)),
            *(self._shaped(single, w, FREQUENCIES, *range(2, 60, 2)) for w in (SINE, COSINE)),
        ]


def _exponents(count: int, most: int) -> Array:
    """The exponents of the simplest monomials in so many variables, each from −2 to 2."""
    found = []
    for used in range(1, min(count, 5) + 1):
        for positions, signs in product(
            combinations(range(count), used), product((1, -1), repeat=used)
        ):
            row = [0] * count
            for position, sign in zip(positions, signs, strict=True):
                row[position] = sign
            found += [(used, row), (1.25 * used + 0.2, [2 * e for e in row])]
            for position in positions if 1 < used <= 4 else ():
                found.append((used + 1.7, [e * (1 + (i == position)) for i, e in enumerate(row)]))
        if len(found) > 3 * most:
            break
    return np.array([row for _, row in sorted(found, key=lambda pair: pair[0])[: max(most, 1)]])
