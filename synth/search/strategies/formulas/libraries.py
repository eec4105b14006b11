"""The terms that a formula is sought among, from the everyday to the rare."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np

from synth.search.strategies.formulas.formula import (
    COLUMN,
    ONE,
    TEXT_COLUMN,
    Formula,
    apply,
    constant,
    excess,
    over,
    plus,
    times,
)
from synth.search.strategies.formulas.polynomials import UNIT, Monomial
from synth.search.strategies.formulas.sample import Sample

FOCUS = 5  # variables that may meet in products of three
PAIRED = 9  # and in products of two
MOST_KNOTS = 36
MOST_FLAGS = 40
PACK_SIZES = (*range(1, 11), 12, 15, 16, 20, 24, 25, 30, 40, 50, 60, 100, 250, 500, 1000, 1024)
VOLUME_DIVISORS = (139, 166, 194, 250, 366, 1728, 3000, 4000, 5000, 6000, 7000, 8000)
PART_SIZES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 5), Fraction(1, 10))


def products(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Products and quotients of up to four variables."""
    focus = in_order(sample, ranked[:FOCUS])
    yield from linear(sample.variables)
    yield from pairs(in_order(sample, ranked[:PAIRED]))
    yield from (Monomial((), (variable,)) for variable in focus)
    yield from map(Monomial, combinations_with_replacement(focus, 3))
    yield from map(Monomial, combinations(focus, 4))
    for pair, variable in product(combinations_with_replacement(focus, 2), focus):
        if variable not in pair:
            yield from (Monomial(pair, (variable,)), Monomial((variable,), pair))


def ratios(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Quotients by sums and differences, roots, compound growth, π and logarithms."""
    focus = in_order(sample, ranked[: FOCUS - 1])
    tops = _multipliers(focus)
    yield from linear(sample.variables)
    yield from map(Monomial, tops)
    sums = [reduce(plus, group) for size in (2, 3, 4) for group in combinations(focus, size)]
    differences = [apply("subtract", *pair) for pair in permutations(focus, 2)]
    shares = [plus(constant(whole), v) for whole in (1, 100) for v in focus]
    shares += [apply("subtract", constant(whole), v) for whole in (1, 100) for v in focus]
    yield from (Monomial(top, (below,)) for below in sums + differences + shares for top in tops)
    roots = [*focus, *(times(a, b) for a, b in combinations(focus, 2))]
    roots += [plus(times(a, a), times(b, b)) for a, b in combinations(focus, 2)]
    yield from _multiples([apply("square_root", root) for root in roots], focus)
    yield from _multiples(list(_growths(sample, focus)), focus)
    yield from (Monomial((*top, apply("pi"))) for top in (*tops, *((v, v) for v in focus)))
    yield from (
        Monomial((apply(name, v),)) for name in ("natural_log", "common_log") for v in focus
    )


def _growths(sample: Sample, focus: Sequence[Formula]) -> Iterator[Formula]:
    """Powers with a column as exponent. A constant base is read off the logarithms."""
    for exponent in focus:
        if not sample.is_whole(exponent) or not abs(sample.levels(exponent)).max(initial=0) < 500:
            continue
        others = [variable for variable in focus if variable != exponent]
        bases = [constant(2), *others]
        bases += [plus(ONE, over(rate, constant(whole))) for rate in others for whole in (1, 100)]
        for start in (ONE, *others):
            logs = np.log(sample.goal / sample.values(start))
            slopes = np.diff(logs) / np.diff(sample.values(exponent))
            slopes = np.sort(slopes[abs(slopes) < 5])
            if len(slopes):
                base = Fraction(math.exp(slopes[len(slopes) // 2]))
                bases += [constant(round(base, places)) for places in (2, 3, 4)]
        yield from (apply("real_power", base, exponent) for base in bases)


def subtotals(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Amounts that were rounded to the cent on the way: after a discount, or for one item."""
    focus = in_order(sample, ranked[:3])
    yield from map(Monomial, _multipliers(focus))
    parts = [times(a, b) for a, b in combinations(focus, 2)]
    parts += [over(part, constant(100)) for part in parts]
    parts += [over(a, b) for a, b in permutations(focus, 2)]
    yield from _multiples([apply("round_places", part, constant(2)) for part in parts], focus)


def flags(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Amounts and rates that apply to one category."""
    tests = [test for tests in sample.categories for test in tests][:MOST_FLAGS]
    if tests:
        multipliers = _multipliers(in_order(sample, ranked[: FOCUS - 1]))
        yield from linear(sample.variables)
        yield from map(Monomial, multipliers)
        for test, factors in product(tests, multipliers):
            if test.arguments[0] not in factors:
                yield Monomial((*factors, test))


def steps(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Multiples of `parts`, and digits."""
    focus = in_order(sample, ranked[:3])
    yield from linear(sample.variables)
    yield from map(Monomial, _multipliers(focus))
    yield from _multiples(parts(sample, ranked), focus)
    for variable in focus:
        if variable.operator == COLUMN and sample.is_whole(variable):
            text = apply(TEXT_COLUMN, *variable.arguments)
            yield Monomial((apply("digit_sum", text),))
            yield from (Monomial((apply("digit_at", text, constant(i)),)) for i in range(-3, 3))


def parts(sample: Sample, ranked: Sequence[Formula]) -> list[Formula]:
    """Whole packs and what they leave over, and one variable limited by another."""
    focus, parts = in_order(sample, ranked[:3]), []
    for a, b in combinations(in_order(sample, ranked[:FOCUS]), 2):
        parts += [apply("minimum", a, b), apply("maximum", a, b), excess(a, b), excess(b, a)]
        parts += [apply("absolute", apply("subtract", a, b)), *_packs(a, b), *_packs(b, a)]
    spans = [apply("subtract", b, a) for a, b in combinations(focus, 2) if a.operator != COLUMN]
    for variable in (*focus, *spans):
        is_whole, largest = sample.is_whole(variable), abs(sample.levels(variable)).max(initial=0)
        sizes = PACK_SIZES[1:] if is_whole else (*PACK_SIZES, *PART_SIZES)
        parts += [p for size in sizes if size < largest for p in _packs(variable, constant(size))]
    return parts + list(_chargeable(sample, in_order(sample, ranked[:FOCUS])))


def _chargeable(sample: Sample, focus: Sequence[Formula]) -> Iterator[Formula]:
    """The greater of a weight and a volume over a round divisor, as it is or rounded up."""
    for sides in combinations(focus, 3):
        volume = reduce(times, sides)
        for weight in (v for v in focus if v not in sides):
            usual = float(np.median(sample.values(volume) / sample.values(weight)))
            for divisor in (d for d in VOLUME_DIVISORS if usual / 4 < d < 4 * usual):
                greater = apply("maximum", weight, over(volume, constant(divisor)))
                yield from (greater, apply("ceil_whole", greater))
                yield apply("ceil_multiple", greater, constant(PART_SIZES[0]))


def _packs(amount: Formula, size: Formula) -> list[Formula]:
    share = over(amount, size)
    return [
        apply("ceil_whole", share),
        apply("floor_whole", share),
        apply("remainder", amount, size),
    ]


def tiers(sample: Sample, ranked: Sequence[Formula]) -> Iterator[Monomial]:
    """Rates and amounts that start or stop at a round number."""
    focus = in_order(sample, ranked[:3])
    multipliers = _multipliers(focus)
    yield from linear(sample.variables)
    yield from map(Monomial, multipliers)
    for measured in multipliers[1 : len(focus) + 2]:
        amount = Monomial(measured).formula
        others = [factors for factors in multipliers if not set(factors) & set(measured)]
        for knot in map(constant, _knots(sample, amount)):
            limited = (excess(amount, knot), apply("minimum", amount, knot))
            yield from (Monomial((*factors, part)) for part in limited for factors in others)
            test = apply("at_least", amount, knot)
            yield from (Monomial((*factors, test)) for factors in multipliers)


def _knots(sample: Sample, amount: Formula) -> list[Fraction]:
    """The multiples, within the amount's range, of the finest round step that gives few enough."""
    levels = sample.levels(amount)
    if len(levels) < 3:
        return []
    low, high = float(levels[0]), float(levels[-1])
    step = Fraction(10) ** math.ceil(math.log10((high - low) / MOST_KNOTS))
    if (high - low) / step * 2 <= MOST_KNOTS:
        step /= 2
    if sample.is_whole(amount):
        step = max(step, Fraction(1))
    return [step * count for count in range(math.floor(low / step) + 1, math.ceil(high / step))]


def in_order(sample: Sample, variables: Sequence[Formula]) -> list[Formula]:
    return [variable for variable in sample.variables if variable in variables]


def linear(variables: Sequence[Formula]) -> list[Monomial]:
    return [UNIT, *(Monomial((variable,)) for variable in variables)]


def pairs(variables: Sequence[Formula]) -> Iterator[Monomial]:
    yield from map(Monomial, combinations_with_replacement(variables, 2))
    yield from (Monomial((a,), (b,)) for a, b in permutations(variables, 2))


def _multipliers(variables: Sequence[Formula]) -> list[tuple[Formula, ...]]:
    return [group for size in range(3) for group in combinations(variables, size)]


def _multiples(parts: Sequence[Formula], variables: Sequence[Formula]) -> Iterator[Monomial]:
    for part in parts:
        yield Monomial((part,))
        yield from (Monomial((variable, part)) for variable in variables)
