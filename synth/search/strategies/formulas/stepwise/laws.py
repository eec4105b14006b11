"""Smooth laws: products of powers, by regression on logarithms, and sums under an outer function.

Taking logarithms separates a product into its factors, as in AI Feynman. Each factor is a shape of
one argument, a monomial or a difference, which is that work's symmetry.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, permutations, product

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ONE, ZERO, Formula, apply
from synth.search.strategies.formulas.polynomials import Monomial
from synth.search.strategies.formulas.stepwise import shapes
from synth.search.strategies.formulas.stepwise.regression import (
    NODE_BITS,
    Factor,
    Model,
    Regression,
    Shape,
    Term,
)
from synth.search.strategies.formulas.stepwise.selection import Candidates, Family, Offers
from synth.search.strategies.formulas.stepwise.shapes import (
    BINOMIAL,
    GAIN,
    SATURATION,
    cos,
    ln,
    sin,
)
from synth.search.strategies.formulas.subsets import least

PAIRED_ROWS, PAIRED_AXES, NEIGHBOURS = 32, 10, 24
PERIODS = (1, 100, 1200, 12, 400, 200, 36500, -1, -100)  # a rate is divided by one of these
TURNS = math.pi * np.array([1, 2, 0.5, 1 / 180, 1 / 90, 1 / 360])
FREQUENCIES = np.array([1, 2, 0.5, 1 / (2 * math.pi), *TURNS])
WAVES = (shapes.SINE, shapes.COSINE)


class Law(Family):
    def __init__(self, regression: Regression, reach: int) -> None:
        """`reach` is how many monomials may be arguments."""
        super().__init__(regression)
        self.reach = reach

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
            return Factor(Monomial(*sides).formula * (extra[which] if extra else ONE))

        sizes = (abs(table) - table / 100).sum(axis=1) + bool(extra)  # ln(u) before ln(1/u)
        bits = np.tile(2 * NODE_BITS * sizes, len(multipliers))
        values = (multipliers[:, None] * values).reshape(len(bits), -1)
        return Candidates.of(values, bits, factor)

    @cached_property
    def _spans(self) -> list[Formula]:
        """Sums and differences of two variables, alone or scaled by a third."""
        gaps = [a - b for a, b in combinations(self.variables, 2)]
        spans = gaps + [a + b for a, b in combinations(self.variables, 2)]
        for gap, c in product(gaps, self.variables if len(self.variables) < 7 else ()):
            spans += [gap * c, gap / c, (gap / c) ** 2]
        return spans + [gap**2 for gap in gaps]

    @cached_property
    def _compoundings(self) -> Candidates:
        """n·ln(1 + rate), whose exponential is compound growth; and so for other bases."""
        focus, values, found = self.variables[:5], self.regression.argument, []
        rates = [(v / period, v, ONE) for v in focus for period in PERIODS]
        for v, often in permutations(focus, 2):
            if self.sample.is_whole(often) and len(self.sample.levels(often)) < 10:
                rates += [(v / whole / often, v, often) for whole in (1, 100)]
        for rate, v, often in rates:
            if abs(values(rate)).max() < 1:
                found += [n * often * ln(1 + rate) for n in focus if n not in (v, often)]
        for base in (*focus, *(b / a for a, b in combinations(focus, 2))):
            if (values(base) > 0).all():
                found += [x for n in focus for x in (ln(base) * n, ln(base) / n)]
        return self.listed(found)

    def _shaped(
        self, arguments: Candidates, shape: Shape, usual: Sequence[float] | Array, *sizes: float
    ) -> Candidates:
        """At the usual values of k, and at those that make the largest k·u one of the sizes."""
        largest = abs(arguments.values).max(axis=1, initial=0)[:, None]
        ks = np.where((largest * abs(np.array(usual)) - 100.05) ** 2 < 100**2, usual, math.nan)
        if shape is shapes.POWER:
            ks = np.broadcast_to(usual, ks.shape)
        ks = np.hstack([ks, np.array(sizes) * largest ** (1 if shape is SATURATION else -1)])
        which, position = np.nonzero(np.isfinite(ks))
        chosen, is_logged = ks[which, position], self.regression.link.is_product
        is_logged &= shape is not SATURATION
        values = shape.of(arguments.values[which], chosen[:, None])
        self.sample.spend(30, 14 * values.size)

        def factor(index: int) -> Factor:
            argument = arguments.factor(int(which[index])).argument
            return Factor(argument, shape, float(chosen[index]), is_logged=is_logged)

        bits = arguments.bits[which] + 3 * NODE_BITS
        return Candidates.of(np.log(abs(values)) if is_logged else values, bits, factor)

    def _waves(self) -> list[Formula]:
        """The sine and cosine of each variable that could be an angle in radians."""
        small = (v for v in self.variables if abs(self.regression.argument(v)).max() < 50)
        return [wave(variable) for variable in small for wave in (sin, cos)]


class Products(Law):
    """Powers of the variables, times a few factors such as 1 + k·u, sin(k·u) and exp(k·u)."""

    width, tried, polished = 3, 8, 5

    def __init__(self, regression: Regression, reach: int) -> None:
        super().__init__(regression, reach)
        self._built: list[Candidates] = []
        self._unbuilt = self._candidates()

    def given(self) -> list[Term]:
        usable = (v for v in self.variables if self.regression.argument(v).all())
        powers = (Term((Factor(v, is_logged=True),), is_given=True) for v in usable)
        return [Term(is_given=True), *powers]

    def offers(self, model: Model) -> Offers:
        yield from (([()], candidates) for candidates in self._built)
        for candidates in self._unbuilt:
            self._built.append(candidates)
            yield [()], candidates
        for factor in (f for f in model.structure.factors if f.shape and self.reach):
            yield from (([()], candidates) for candidates in self._near(factor))

    def paired(self, start: Model) -> Model:
        """The best two factors of those offered so far, by meeting in the middle.

        Two factors complete the model if they are parallel once it and the goal are projected out.
        Sorted along any direction, parallel vectors are neighbours.
        """
        regression, rows = self.regression, np.argsort(abs(start.errors))[:PAIRED_ROWS]
        weights, design = regression.target(0)[1][rows], regression.design(start)[rows]
        if len(rows) < design.shape[1] + 6 or not self._built:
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
        single, shaped = self.listed(self.variables), self._shaped
        yield self.listed(self.sample.flags)
        yield self.listed(Factor(f, is_logged=True) for f in (*self._spans, *self._norms()))
        yield shaped(single, SATURATION, (), -2, 6, 1, 0.2, 0.03)
        yield shaped(single, BINOMIAL, (0.01, -0.01), -0.1, -0.7, -1.5, -2, -3, -5, 2, 10, 100)
        yield self._compoundings
        yield shaped(self._compoundings, GAIN, (1, -1, 12, -12, 4, -4, 2, -2, 365))
        for inner in (self._monomials(self.reach), self.listed(self._spans)):
            yield inner
            yield shaped(inner, BINOMIAL, (1, -1), -0.3, -0.9, 1, 8)
            yield shaped(inner, GAIN, (1, -1), -4, 4)
            yield from (shaped(inner, wave, FREQUENCIES) for wave in WAVES)
            yield shaped(inner, shapes.LOGISTIC, (), -4, 4)
            yield from (shaped(inner, shape, (1,), 2, 8) for shape in (shapes.TANH, shapes.COSH))
            yield from (shaped(inner, shape, (1,)) for shape in (shapes.LOG, shapes.LOG_BINOMIAL))
        yield shaped(single, shapes.LOG_BINOMIAL, (0.01, 1 / 1200))
        if waves := self._waves():
            yield self.listed(Factor(wave, is_logged=True) for wave in waves)
            yield shaped(self._monomials(self.reach, *waves), BINOMIAL, (1, -1))

    def _near(self, factor: Factor) -> Iterator[Candidates]:
        """Factors that share a part with one in the model."""
        assert factor.shape
        u = factor.argument
        moved = [Monomial.of(u, x).formula for v in self.variables for x in (v, ONE / v)]
        size = float(factor.k * abs(self.regression.argument(u)).max())
        yield self._shaped(self.listed([*moved, u, u * u]), factor.shape, (factor.k, 1, -1), size)
        if factor.shape in WAVES and round(factor.k):
            yield self._shaped(self._monomials(self.reach // 4, sin(u), cos(u)), BINOMIAL, (1, -1))

    def _norms(self) -> Iterator[Formula]:
        """Sums of three variables, and squared lengths and distances."""
        yield from (sum(group, ZERO) for group in combinations(self.variables, 3))
        for count in (3, 4):
            yield from (sum((v * v for v in g), ZERO) for g in combinations(self.variables, count))
        for count in (2, 3):
            for g in combinations(self.variables, 2 * count):
                for ends in ((g[::2], g[1::2]), (g[:count], g[count:])):
                    yield sum(((a - b) ** 2 for a, b in zip(*ends, strict=True)), ZERO)


class Sums(Law):
    """Sums of monomials, each perhaps times a logarithm, a power, an exponential or a wave."""

    width, tried, polished, patience = 2, 7, 5, 2

    def offers(self, model: Model) -> Offers:
        own = [term.factors for term in model.structure.terms]
        own += [factors[:-1] for factors in own]
        parents = list(dict.fromkeys([(), *((Factor(v),) for v in self.variables), *own]))
        shared = list(filter(_is_function, model.structure.factors))
        monomials, functions, *fitted, gains = self._candidates
        pairs = [a * b for a, b in combinations(self.variables[:5], 2)]
        means = [(Factor(f),) for pair in pairs for f in (pair, apply("square_root", pair))]
        yield list(dict.fromkeys([*parents, *((f,) for f in shared)])), monomials
        yield list(dict.fromkeys([*parents, *means])), functions
        yield from ((parents, candidates) for candidates in fitted)
        ratios = [a / b for a, b in permutations(self.variables[:5], 2)] or [ONE]
        yield [(Factor(ratio),) for ratio in ratios], gains
        if shared:
            yield parents, self.listed(shared)

    @cached_property
    def _candidates(self) -> list[Candidates]:
        variables, shaped = self.variables, self._shaped
        gaps, single = [a - b for a, b in combinations(variables, 2)], self.listed(variables)
        found = [x for v in variables for x in (ln(v), apply("square_root", v))]
        found += [x for gap in gaps for x in (sin(gap), cos(gap), gap**2)]
        found += [*self._waves(), *self.sample.flags]
        return [
            self._monomials(self.reach),
            self.listed(f for f in (ONE, *found) if np.isfinite(self.regression.argument(f)).all()),
            shaped(single, shapes.POWER, (-1.5, -0.4, 0.2, 0.7, 1.5, 2.5)),
            shaped(single, SATURATION, (), -2, 6, 1, 0.2, 0.03),
            shaped(self._monomials(2 * len(variables) ** 2), shapes.GROWTH, (), -1, -3, -9, 1, 4),
            shaped(self._compoundings, shapes.GROWTH, (1, -1, 12, 4)),
            shaped(single, shapes.TANGENT, (1, math.pi / 180)),
            *(shaped(single, wave, FREQUENCIES, *range(2, 60, 2)) for wave in WAVES),
            shaped(self._compoundings, GAIN, (1, -1, 12, -12)),
        ]


def _is_function(factor: Factor) -> bool:
    return bool(factor.shape) or factor.argument.operator in ("natural_log", "real_power")


def _exponents(count: int, most: int) -> Array:
    """The exponents of the simplest monomials in so many variables, each from −2 to 2."""
    found = []
    for used in range(1, min(count, 5) + 1):
        places = combinations(range(count), used)
        for positions, signs in product(places, product((1, -1), repeat=used)):
            row = [signs[positions.index(i)] if i in positions else 0 for i in range(count)]
            found += [(used, row), (1.25 * used + 0.2, [2 * e for e in row])]
            for position in positions if 1 < used <= 4 else ():
                found.append((used + 1.7, [e * (1 + (i == position)) for i, e in enumerate(row)]))
        if len(found) > 3 * most:
            break
    return np.array([row for _, row in sorted(found, key=lambda pair: pair[0])[: max(most, 1)]])
