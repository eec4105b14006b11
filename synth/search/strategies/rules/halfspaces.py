"""Thresholds on sums of columns, or of their products, with small whole weights."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, combinations_with_replacement, compress
from math import gcd, prod

from synth.language.codes import gamma_bits
from synth.search.strategies.rules.features import Context, Quantity, Steps
from synth.search.strategies.rules.logistic import Regression, weighted_sum
from synth.search.strategies.rules.rowsets import Labelling, flags_of
from synth.search.strategies.rules.sketches import Sketch, literal

Monomial = tuple[Quantity, ...]
Weights = tuple[int, ...]

MOST_ROWS = 600  # to find the weights from; the threshold is then set on all of them
MOST_MONOMIALS = 20
TERM_BITS = 10
SCALES = (*range(1, 13), 15, 20, 30, 50, 100, 300, 1000)  # tried for the smallest weight
LEAST_SHARE = 1e-9  # of the largest weight, for another to count
CLIMBS = 6


def monomials(columns: Sequence[Quantity], degree: int) -> list[Monomial]:
    """Every product of up to `degree` columns, the highest powers first."""
    powers = range(degree, 0, -1)
    return [m for power in powers for m in combinations_with_replacement(columns, power)]


def weigh(
    context: Context, terms: Sequence[Monomial], labelling: Labelling, to_beat: float
) -> Steps[Quantity | None]:
    """The weighted sum that best separates the labelling, unless it must make `to_beat` errors."""
    for term in terms:
        labelling = labelling.within(term[0].present)
    if not labelling.is_mixed or not 1 < len(terms) <= MOST_MONOMIALS:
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
    return _quantity(context, terms, weights)


class _Sample:
    """Some of a labelling's rows, in floating point."""

    def __init__(self, context: Context, terms: Sequence[Monomial], labelling: Labelling) -> None:
        self.context = context
        matters = flags_of(labelling.holds | labelling.fails, context.size)
        rows = list(compress(range(context.size), matters))
        self.weight = max(1.0, len(rows) / MOST_ROWS)  # how many rows each stands for
        rows, holds = rows[:MOST_ROWS], flags_of(labelling.holds, context.size)
        self.signs = [1.0 if holds[row] else -1.0 for row in rows]
        context.spend(len(rows) * len(terms))
        factors = {q: [float(q.values[row] or 0) for row in rows] for t in terms for q in t}
        self.columns = [list(map(prod, zip(*map(factors.get, t), strict=True))) for t in terms]
        self._costs: dict[Sequence[float], float] = {}

    def misses(self, weights: Sequence[float]) -> float:
        """With the best threshold."""
        self.context.spend(len(self.signs) * (0.45 + 0.06 * sum(map(bool, weights))))
        # Among equal sums the wanted rows come first, so that a cut between them never gains.
        ranked = sorted(
            zip(weighted_sum(weights, self.columns), map(float.__neg__, self.signs), strict=True)
        )
        saved = max(accumulate([sign for _, sign in ranked], initial=0.0))
        return (self.signs.count(-1.0) - saved) * self.weight

    def cost(self, weights: Weights) -> float:
        if weights not in self._costs:
            bits = sum(TERM_BITS + _weight_bits(abs(weight)) for weight in weights if weight)
            self._costs[weights] = bits + self.misses(weights) * self.context.miss_bits
        return self._costs[weights]

    def direction(self, to_beat: float) -> Steps[list[float] | None]:
        """Real weights, on as few columns as will do."""
        regression = Regression(self.columns, self.signs, self.context.spend)
        best, least = None, float("inf")
        while True:
            for steps in (5, 4, 5) if best is None else (3, 3):
                regression.fit(steps)
                if self.context.problem.noisy:
                    regression.distrust_outliers()
                yield None
            misses = self.misses(regression.weights)
            if best is None and misses >= to_beat:
                return None
            cost = misses * self.context.miss_bits + 2 * TERM_BITS * regression.columns_used
            if cost < least:
                best, least = regression.weights, cost
            if cost > least + 2 * TERM_BITS or regression.columns_used <= 2:
                return best if best and any(best) else None
            regression.drop_weakest()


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


def _quantity(context: Context, terms: Sequence[Monomial], weights: Weights) -> Quantity:
    """The exact sum, turned so that it starts with a positive term."""
    used = [(weight, term) for weight, term in zip(weights, terms, strict=True) if weight]
    if used[0][0] < 0:
        used = [(-weight, term) for weight, term in used]
    sketch = _product(*used[0])
    for weight, term in used[1:]:
        sketch = "add" if weight > 0 else "subtract", sketch, _product(abs(weight), term)
    context.spend(0.6 * context.size * len(used))
    products = [
        [
            None if None in row else prod(row, start=weight)
            for row in zip(*(q.values for q in term), strict=True)
        ]
        for weight, term in used
    ]
    values = [None if None in row else sum(row) for row in zip(*products, strict=True)]
    return Quantity(context, sketch, values)


def _product(weight: int, term: Monomial) -> Sketch:
    factors = [literal(weight)] * (weight != 1) + [quantity.sketch for quantity in term]
    return reduce(lambda left, right: ("multiply", left, right), factors)
