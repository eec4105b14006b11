"""From fitted numbers to short literals, and from a model to a sum of terms.

Of all the numbers, that whose confidence interval holds the most surprisingly short literal is
fixed first. The others are fitted again, which narrows their intervals.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ONE, ZERO, Formula, apply, as_decimal
from synth.search.strategies.formulas.literals import coefficients, decimals
from synth.search.strategies.formulas.polynomials import UNIT, Monomial, Polynomial, collected
from synth.search.strategies.formulas.stepwise.regression import (
    IDENTITY,
    Constant,
    Factor,
    Link,
    Model,
    Regression,
    Structure,
    Term,
    size,
)
from synth.search.strategies.formulas.stepwise.selection import standard_errors
from synth.search.strategies.formulas.stepwise.shapes import BINOMIAL, PI, exp

DEVIATIONS = 3.5
BIASED, BIAS_BITS = 20, 12  # labels that were rounded down move a fit by many deviations
NORMS = (4, 4, 8, 8, 14, 14, 24, 24, 24, 24)
ODD_BITS = 8  # against a divisor where a decimal would do, but for a half-life or the like
LN_2, LN_10 = apply("natural_log", 2), apply("natural_log", 10)
ROOTS = [apply("square_root", square) for square in (2, 3, PI, ONE * 2 * PI)]
SYMBOLS = {  # with the bits that each must save
    **dict.fromkeys((Monomial((PI,)), Monomial((), (PI,))), 16),
    **dict.fromkeys((Monomial((PI, PI)), Monomial((), (PI, PI))), 26),
    **dict.fromkeys((Monomial((root,)) for root in ROOTS[:2]), 26),
    **dict.fromkeys((Monomial((), (root,)) for root in ROOTS[2:]), 30),
}
BASES = {Monomial((LN_2,)): 8, Monomial((LN_10,)): 8}  # of powers
LOG_BASES = {Monomial((), (LN_10,)): 0, Monomial((), (LN_2,)): 20}


def polynomials(regression: Regression, model: Model, rows: Array) -> Iterator[Polynomial]:
    """The model as the goal's own sum of terms, in a few spellings, fitted on these rows."""
    sample, link = regression.sample, regression.link
    wider = Regression(sample, link, rows, is_exact=model.is_exact)
    errors = wider.errors(model)
    bar = max(6 * float(np.sort(abs(errors))[len(rows) * 7 // 10]), 3)
    rows = rows[(abs(errors) <= bar) & (wider.target(model.structure.offset.k)[1] > 0)]
    if len(rows) < len(model.structure.terms) + len(model.structure.free) + 3:
        return

    def written(link: Link, structure: Structure) -> Iterator[Polynomial]:
        fits = Regression(sample, link, rows, is_exact=model.is_exact)
        structure = _snapped(fits, structure)
        if link == IDENTITY:
            yield _sum(structure)
        elif link.is_product:
            outer = link._replace(is_product=False)
            for product in dict.fromkeys(_products(fits, structure)):
                yield from written(outer, _around(product, structure.offset, outer))
        else:
            body = sum((t.formula * c for t, c in _sum(structure)), ZERO)
            yield from written(IDENTITY, _around(link.write(body), structure.offset, IDENTITY))

    yield from written(link, model.structure)


def _around(formula: Formula, offset: Factor, link: Link) -> Structure:
    term = Term((Factor(formula),))
    if link == IDENTITY and offset.shape:
        return Structure((term, Term()))
    return Structure((term,), offset)


def _snapped(regression: Regression, structure: Structure) -> Structure:
    """With every number fixed, but for the constant factor of a product."""
    everywhere, is_product = np.ones(len(regression.rows)), regression.link.is_product
    while True:
        if not structure.free and structure.open_terms in ([], [Term(is_given=True)] * is_product):
            return structure
        model = regression.fit(structure, everywhere)
        model = regression.polished(model) if structure.free else model
        structure, terms = model.structure, model.structure.open_terms
        numbers: list[Term | Factor] = [*terms, *structure.free]
        estimates, deviations = (array.tolist() for array in _estimates(regression, model))
        options = [
            (*_literal(regression, number, estimate, deviation), number)
            for number, estimate, deviation in zip(numbers, estimates, deviations, strict=True)
            if not (is_product and number == Term(is_given=True))
        ]
        _, literal, number = min(options, key=lambda option: option[0])
        if isinstance(number, Factor):
            fixed = number._replace(k=literal.value, snapped=literal)
            structure = structure.with_factors({number: fixed})
        elif literal.value:
            terms = [t._replace(snapped=literal) if t == number else t for t in structure.terms]
            structure = structure._replace(terms=tuple(terms))
        else:
            structure = structure.with_term(number)


def _estimates(regression: Regression, model: Model) -> tuple[Array, Array]:
    """Each open number and its standard error.

    Where rounding is the only error, a high norm is minimised by Newton's method: errors with a
    hard limit say several times more than least squares hears.
    """
    structure, design = model.structure, regression.design(model)
    estimates = np.append(model.coefficients, [factor.k for factor in structure.free])
    count, has_constant = len(estimates), any(not term.factors for term in structure.open_terms)
    if model.is_exact and (regression.link.is_product or not has_constant):
        design = np.column_stack([design, np.ones(len(design))])  # rounding may be biased
    moves = regression.solved(design, model.errors, model.trust)
    errors = model.errors - design @ moves
    deviations = standard_errors(regression, design, errors, model.trust)
    is_near = abs(errors) < 1.3
    if is_near.sum() >= max(12 * count, 0.98 * len(errors)) and errors[is_near].std() > 0.5:
        errors = errors * is_near
        for norm in NORMS:
            moves += regression.solved(design, errors, abs(errors) ** (norm / 2 - 1)) / (norm - 1)
            errors = (model.errors - design @ moves) * is_near
            if abs(errors).max() > 2 * DEVIATIONS:  # it diverges, where few rows fix some number
                return estimates, deviations[:count]
        deviations *= math.sqrt(3 / NORMS[-1])
    return estimates + moves[:count], deviations[:count]


def _literal(
    regression: Regression, number: Term | Factor, estimate: float, deviation: float
) -> tuple[float, Constant]:
    """The shortest constant near the estimate, after lg of the chance of one so short."""
    is_exponent = isinstance(number, Term) and any(f.is_logged for f in number.factors)
    found = []
    if isinstance(number, Factor):  # where no row tells, a linear estimate of the range is no guide
        deviation = min(deviation, abs(estimate) / 200)
    for deviations, extra in ((DEVIATIONS, 0), (BIASED, BIAS_BITS)):
        width = deviations * deviation + 1e-11 * abs(estimate)
        luck = math.log2(width / (1 if is_exponent else abs(estimate) + width) + 1e-300)
        for bits, literal in _constants(regression, number, estimate - width, estimate + width):
            if not extra or luck + bits / 2 < -BIAS_BITS / 2:
                found.append((bits + extra, luck + bits / 2, literal))
        if any(bits <= 2 * BIAS_BITS for bits, *_ in found):
            break
    nothing = 0.0, math.inf, Constant(0, Fraction(0))
    return min(found, key=lambda option: option[0], default=nothing)[1:]


def _constants(
    regression: Regression, number: Term | Factor, low: float, high: float
) -> Iterator[tuple[float, Constant]]:
    """The shortest way, in bits, to write a number of this range with each symbol that suits it."""
    if isinstance(number, Factor):
        assert number.shape
        is_multiplier, is_rate, has_log = number.shape.is_multiplier, number.shape.is_rate, False
    else:
        is_multiplier = any(not factor.is_logged for factor in number.factors)
        is_rate = is_multiplier and regression.link.is_product
        plain = Monomial.of(*(factor.argument for factor in number.factors if not factor.shape))
        has_log = any(factor.operator == "natural_log" for factor in plain.factors)
    symbols = {UNIT: 0} | (BASES if is_rate else LOG_BASES if has_log else {})
    least = math.inf
    for symbol, extra in (symbols | (SYMBOLS if is_multiplier else {})).items():
        if extra < least and (unit := float(regression.argument(symbol.formula)[0])) > 0:
            regression.sample.spend(25)
            for bits, ratio in coefficients(low / unit, high / unit, (), 2):
                is_odd = ratio.denominator > 12 and as_decimal(ratio) is None
                if is_multiplier or not is_odd:
                    bits += extra + ODD_BITS * (is_odd and isinstance(number, Term) and not is_rate)
                    least = min(least, bits)
                    yield bits, Constant(float(ratio) * unit, ratio, symbol)
    if is_rate and -5 < low < high < 5 and low * high > 0:
        for bits, base in decimals(math.exp(low), math.exp(high)):
            symbol = Monomial((apply("natural_log", base),))
            yield bits + 5, Constant(math.log(base), Fraction(1), symbol)


def _constant(number: Constant) -> Formula:
    ratio, symbol = number.ratio, number.symbol.formula
    is_divisor = abs(ratio.numerator) == 1 or (ratio.denominator > 12 and not as_decimal(ratio))
    return symbol / (1 / ratio) if is_divisor else ONE * ratio * symbol


def _formula(factor: Factor) -> Formula:
    if factor.shape and factor.snapped:
        return Formula(factor.shape.of(factor.argument, _constant(factor.snapped)))
    return factor.argument


def _sum(structure: Structure) -> Polynomial:
    parts = []
    for term in structure.terms:
        assert term.snapped
        whole = Monomial.of(*map(_formula, term.factors), term.snapped.symbol.formula)
        if LN_10 in whole.divisors:
            log = next(f for f in whole.factors if f.operator == "natural_log")
            change = apply("common_log", log[1]) * LN_10 / log
            whole = Monomial.of(*whole.tests, whole.formula, change)
        parts.append((whole, term.snapped.ratio))
    return collected(*sorted(parts, key=lambda part: size(part[0].formula)))


def _products(regression: Regression, structure: Structure) -> Iterator[Formula]:
    """Less its constant factor. 1 + k·a/b may also be written b + k·a, or b/k + a."""
    for style in range(3):
        powers: dict[Formula, Fraction] = defaultdict(Fraction)
        for term in structure.terms:
            if not term.snapped:
                continue
            factor, exponent = term.factors[0], term.snapped.ratio
            if not factor.is_logged:
                powers[exp(_formula(factor) * _constant(term.snapped))] += 1
            elif factor.shape is BINOMIAL and factor.snapped and factor.k and style:
                above, below = Monomial.of(factor.argument)
                top, bottom = Monomial(above).formula, Monomial(below).formula
                k = factor.snapped
                if style == 2 and k.symbol == UNIT:
                    powers[bottom * (1 / abs(k.ratio)) + (top if k.ratio > 0 else -top)] += exponent
                else:
                    powers[bottom + top * _constant(k)] += exponent
                for divisor in below:
                    powers[divisor] -= exponent
            else:
                powers[_formula(factor)] += exponent
        product = _product(regression, powers)
        signs = np.sign(regression.argument(product) * regression.link.undo(regression.goal))
        if signs.mean() < 0:
            odd = next((b for b, e in powers.items() if e % 2 and b.operator == "subtract"), None)
            product = product.replaced({odd: _reversed(odd)} if odd else {})
        is_signed = structure.offset.shape or abs(signs.mean()) > 0.9
        yield product if is_signed else abs(product)


def _reversed(base: Formula) -> Formula:
    return apply("subtract", base[2], base[1]) if base.operator == "subtract" else -base


def _product(regression: Regression, powers: dict[Formula, Fraction]) -> Formula:
    """Bases whose exponents have one size share a power."""
    groups: dict[Fraction, tuple[list[Formula], list[Formula]]] = defaultdict(lambda: ([], []))
    for base, exponent in powers.items():
        is_negative = regression.argument(base).max() <= 0
        if is_negative and (exponent.denominator > 1 or base.operator == "subtract"):
            base = _reversed(base)
        if exponent:
            groups[abs(exponent)][exponent < 0].append(base)
    factors = []
    for exponent, (above, below) in sorted(groups.items(), key=lambda g: (g[0] != 1, g[0])):
        power = Monomial(tuple(above or below), tuple(above and below)).formula ** exponent
        factors.append(power if above else ONE / power)
    return Monomial.of(*factors).formula
