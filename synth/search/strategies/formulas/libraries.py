"""The terms that a sum is sought among, from the everyday to the rare."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np

from synth.language.types import Type
from synth.search.strategies.formulas.formula import (
    ONE,
    ZERO,
    Formula,
    apply,
    column,
    constant,
    excess,
    product_of,
)
from synth.search.strategies.formulas.polynomials import UNIT, Monomial
from synth.search.strategies.formulas.sample import FOCUS, PAIRED, Sample

MOST_KNOTS = 36
PACK_SIZES = (*range(1, 11), 12, 15, 16, 20, 24, 25, 30, 40, 50, 60, 100, 250, 500, 1000, 1024)
VOLUME_DIVISORS = (139, 166, 194, 250, 366, 1728, 3000, 4000, 5000, 6000, 7000, 8000)
PART_SIZES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 5), Fraction(1, 10))


def linear(sample: Sample) -> Iterator[Monomial]:
    yield from (UNIT, *(Monomial((variable,)) for variable in sample.variables))


def pairs(variables: Sequence[Formula]) -> Iterator[Monomial]:
    yield from map(Monomial, combinations_with_replacement(variables, 2))
    yield from (Monomial((a,), (b,)) for a, b in permutations(variables, 2))


def products(sample: Sample) -> Iterator[Monomial]:
    """Products and quotients of up to four variables."""
    focus = sample.focus(FOCUS)
    yield from (*linear(sample), *pairs(sample.focus(PAIRED)))
    yield from (Monomial((), (variable,)) for variable in focus)
    yield from map(Monomial, (*combinations_with_replacement(focus, 3), *combinations(focus, 4)))
    for pair, variable in product(combinations_with_replacement(focus, 2), focus):
        if variable not in pair:
            yield from (Monomial(pair, (variable,)), Monomial((variable,), pair))


def flags(sample: Sample) -> Iterator[Monomial]:
    """Amounts and rates that apply to one category."""
    for term in _multiples(sample, 4, sample.flags, 2) if sample.flags else ():
        if not any(test[1] in term.factors for test in term.tests):
            yield term


def steps(sample: Sample) -> Iterator[Monomial]:
    """Multiples of `parts`, and digits."""
    yield from _multiples(sample, 3, parts(sample))
    for variable in sample.focus(3):
        if variable.operator == "column" and sample.is_whole(variable):
            text = column(variable[1], Type.TEXT)
            yield Monomial((apply("digit_sum", text),))
            yield from (Monomial((apply("digit_at", text, i),)) for i in range(-3, 3))


def ratios(sample: Sample) -> Iterator[Monomial]:
    """Quotients by sums and differences, roots, compound growth, π and logarithms."""
    focus = sample.focus(4)
    roots = [*focus, *(x for a, b in combinations(focus, 2) for x in (a * b, a * a + b * b))]
    curves = [apply("square_root", root) for root in roots] + list(_growths(sample, focus))
    yield from _multiples(sample, 4, curves)
    yield from (Monomial((apply(log, v),)) for log in ("natural_log", "common_log") for v in focus)
    tops = _groups(focus, 2)
    yield from (Monomial((*top, apply("pi"))) for top in (*tops, *((v, v) for v in focus)))
    sums = [sum(group, ZERO) for size in (2, 3, 4) for group in combinations(focus, size)]
    sums += [a - b for a, b in permutations(focus, 2)]
    sums += [whole + v * sign for sign in (1, -1) for whole in (1, 100) for v in focus]
    yield from (Monomial(top, (below,)) for below in sums for top in tops)


def subtotals(sample: Sample) -> Iterator[Monomial]:
    """Amounts that were rounded to the cent on the way: after a discount, or for one item."""
    found = (
        x for a, b in combinations(sample.focus(3), 2) for x in (a * b, a * b / 100, a / b, b / a)
    )
    return _multiples(sample, 3, [apply("round_places", amount, 2) for amount in found])


def tiers(sample: Sample) -> Iterator[Monomial]:
    """Rates and amounts that start or stop at a round number."""
    yield from _multiples(sample, 3, ())
    groups = _groups(sample.focus(3), 2)
    for measured in groups[1 : len(sample.focus(3)) + 2]:
        amount, others = product_of(measured), [g for g in groups if not set(g) & set(measured)]
        for knot in _knots(sample, amount):
            limited = excess(amount, knot), apply("minimum", amount, knot)
            yield from (Monomial((*group, part)) for part in limited for group in others)
            yield from (Monomial((*group, apply("at_least", amount, knot))) for group in groups)


def parts(sample: Sample) -> list[Formula]:
    """Whole packs and what they leave over, and one variable limited by another."""
    focus, found = sample.focus(FOCUS), []
    for a, b in combinations(focus, 2):
        found += [apply("minimum", a, b), apply("maximum", a, b), excess(a, b), excess(b, a)]
        found += [abs(a - b), *_packs(a, b), *_packs(b, a)]
    spans = [b - a for a, b in combinations(sample.focus(3), 2) if a.operator != "column"]
    for amount in (*sample.focus(3), *spans):
        is_whole, largest = sample.is_whole(amount), abs(sample.levels(amount)).max(initial=0)
        sizes = PACK_SIZES[1:] if is_whole else (*PACK_SIZES, *PART_SIZES)
        found += [p for size in sizes if size < largest for p in _packs(amount, constant(size))]
    for sides, weight in product(combinations(focus, 3), focus):
        usual = float(np.median(sample.values(product_of(sides)) / sample.values(weight)))
        for divisor in (d for d in VOLUME_DIVISORS if usual / 4 < d < 4 * usual):
            if weight not in sides:
                most = apply("maximum", weight, product_of(sides) / divisor)
                found += [
                    most,
                    apply("ceil_whole", most),
                    apply("ceil_multiple", most, PART_SIZES[0]),
                ]
    return found


def _packs(amount: Formula, size: Formula) -> list[Formula]:
    return [apply("ceil_whole", amount / size), apply("floor_whole", amount / size), amount % size]


def _growths(sample: Sample, focus: Sequence[Formula]) -> Iterator[Formula]:
    """Powers with a column as exponent. A constant base is read off the logarithms."""
    for exponent in focus:
        if not sample.is_whole(exponent) or not abs(sample.levels(exponent)).max(initial=0) < 500:
            continue
        others = [variable for variable in focus if variable != exponent]
        bases = [constant(2), *others, *(1 + rate / whole for rate in others for whole in (1, 100))]
        for start in (ONE, *others):
            logs = np.log(sample.goal / sample.values(start))
            slopes = np.diff(logs) / np.diff(sample.values(exponent))
            if len(slopes := np.sort(slopes[abs(slopes) < 5])):
                base = Fraction(math.exp(slopes[len(slopes) // 2]))
                bases += [constant(round(base, places)) for places in (2, 3, 4)]
        yield from (apply("real_power", base, exponent) for base in bases)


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


def _groups(variables: Sequence[Formula], most: int) -> list[tuple[Formula, ...]]:
    return [group for size in range(most + 1) for group in combinations(variables, size)]


def _multiples(
    sample: Sample, variables: int, factors: Sequence[Formula], degree: int = 1
) -> Iterator[Monomial]:
    """The plainest terms, and each factor times up to `degree` of the first so many variables."""
    focus = sample.focus(variables)
    yield from (*linear(sample), *map(Monomial, _groups(focus, 2)))
    yield from (Monomial((*group, f)) for f, group in product(factors, _groups(focus, degree)))
