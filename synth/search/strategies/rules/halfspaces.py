"""Thresholds on sums of columns, or of their products, with small whole weights."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, islice
from math import gcd, inf

import numpy as np

from synth.language.codes import gamma_bits
from synth.search.bitsets import members
from synth.search.strategies.formulas.formula import Formula, product_of, weighted_sum
from synth.search.strategies.rules.features import Context, Quantity, Steps
from synth.search.strategies.rules.logistic import Array, Regression
from synth.search.strategies.rules.rowsets import Labelling

Weights = tuple[int, ...]

MOST_ROWS = 1000  # to find the weights from; the threshold is then set on all of them
MOST_MONOMIALS = 20
HIGHEST_DEGREE = 6
TERM_BITS = 10
RIDGE = 1e-4  # keeps the weights finite where the classes can be separated
OUTLYING = 1.5  # log-odds against its own label at which a row is taken to be mislabelled
SCALES = (*range(1, 13), 15, 20, 30, 50, 100, 300, 1000)  # tried for the smallest weight
LEAST_SHARE = 1e-9  # of the largest weight, for another to count
CLIMBS = 6
HUGE = 10**150  # its square is still a float


def polynomials(context: Context, columns: Sequence[Formula]) -> Iterator[list[Formula]]:
    """For each degree that the grammar has, every product of up to that many columns."""
    terms: list[Formula] = []
    for degree in range(1, HIGHEST_DEGREE + 1):
        groups = combinations_with_replacement(columns[:MOST_MONOMIALS], degree)
        terms = [*map(product_of, groups), *terms]
        if len(terms) > MOST_MONOMIALS or not context.can_test(terms[0] + columns[0]):
            return
        yield terms


def weigh(
    context: Context, terms: Sequence[Formula], labelling: Labelling, to_beat: float
) -> Steps[Quantity | None]:
    """The weighted sum that best separates the labelling, unless it must make `to_beat` errors."""
    if not labelling.is_mixed or len(terms) < 2:
        return None
    sample = _Sample(context, terms, labelling)
    direction = yield from sample.direction(to_beat)
    if direction is None:
        return None
    weights = min(dict.fromkeys(_roundings(direction)), key=sample.cost)
    for _ in range(CLIMBS):
        yield None
        weights, before = min([weights, *_neighbours(weights)], key=sample.cost), weights
        if weights == before:
            break
    sign = 1 if next(filter(None, weights)) > 0 else -1
    return Quantity(context, weighted_sum(terms, [sign * weight for weight in weights]))


class _Sample:
    """Some of a labelling's rows, in floating point."""

    def __init__(self, context: Context, terms: Sequence[Formula], labelling: Labelling) -> None:
        self.context = context
        matters = labelling.holds | labelling.fails
        rows = list(islice(members(matters), MOST_ROWS))
        self.weight = matters.bit_count() / len(rows)  # how many rows each stands for
        self.wanted = np.array([labelling.holds >> row & 1 for row in rows])
        values = context.values.on(rows)
        context.spend(len(rows) * (1 + 0.15 * len(terms)))
        self.columns = (
            np.array([values[t] for t in terms], object).clip(-HUGE, HUGE).astype(float).T
        )

    def misses(self, weights: Sequence[float] | Array) -> float:
        """With the best threshold."""
        self.context.spend(25 + 0.12 * len(self.wanted))
        # Among equal sums the wanted rows come first, so that a cut between them never gains.
        ranked = self.wanted[np.lexsort((-self.wanted, self.columns @ np.array(weights, float)))]
        saved = np.cumsum(1 - 2 * ranked).max(initial=0)
        return float(len(ranked) - ranked.sum() - saved) * self.weight

    def cost(self, weights: Weights) -> float:
        bits = sum(TERM_BITS + _weight_bits(abs(weight)) for weight in weights if weight)
        return bits + self.misses(weights) * self.context.miss_bits

    def direction(self, to_beat: float) -> Steps[list[float] | None]:
        """Real weights, on as few columns as will do: backward elimination."""
        spreads = self.columns.std(axis=0)
        used = [position for position, spread in enumerate(spreads) if spread]
        regression = Regression(self.wanted, np.ones(len(self.wanted)), self.context.spend)
        for column in self.columns.T[used]:
            regression.add((column - column.mean()) / column.std(), RIDGE)
        best, least = None, inf
        while used:
            for _ in range(3 if best is None else 2):
                regression.fit()
                margins = (2 * self.wanted - 1) * (regression.design @ regression.weights)
                if self.context.problem.noisy:
                    regression.counts = 1.0 * (margins > -OUTLYING)
            yield None
            weights = np.zeros(len(spreads))
            weights[used] = regression.weights[1:] / spreads[used]
            misses = self.misses(weights)
            if best is None and misses >= to_beat:
                break
            cost = misses * self.context.miss_bits + 2 * TERM_BITS * len(used)
            if cost < least:
                best, least = weights.tolist(), cost
            if cost > least + 2 * TERM_BITS or len(used) <= 2:
                break
            weakest = int(regression.worths().argmin())
            regression.drop(weakest)
            regression.weights *= 0
            del used[weakest]
        return best if best and any(best) else None


def _weight_bits(weight: int) -> int:
    """About what a weight adds to its term. Trailing zeros are nearly free."""
    digits = str(weight).rstrip("0")
    return 0 if weight == 1 else 4 + gamma_bits(2 * int(digits)) + 2 * (weight % 10 == 0)


def _roundings(direction: Sequence[float]) -> Iterator[Weights]:
    largest = max(map(abs, direction))
    smallest = min(abs(w) for w in direction if abs(w) > LEAST_SHARE * largest)
    for scale in SCALES:
        scaled = [weight / smallest * scale for weight in direction]
        yield _reduced([round(weight) for weight in scaled])
        for digits in (1, 2):
            yield _reduced([round(float(f"{weight:.{digits}g}")) for weight in scaled])


def _neighbours(weights: Weights) -> Iterator[Weights]:
    for position, weight in enumerate(weights):
        if weight:
            second_digit = 10 ** max(len(str(abs(weight))) - 2, 0)
            for change in dict.fromkeys((1, -1, second_digit, -second_digit, -weight)):
                changed = [*weights[:position], weight + change, *weights[position + 1 :]]
                if any(changed):
                    yield _reduced(changed)


def _reduced(weights: Sequence[int]) -> Weights:
    divisor = gcd(*weights)
    return tuple(weight // divisor for weight in weights)
