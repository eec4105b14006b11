"""Last changes to a whole formula: what stands in for a blank cell, and digits that have no end."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from synth.search.strategies.formulas.floats import ENDLESS, Array
from synth.search.strategies.formulas.formula import Formula, apply, constant
from synth.search.strategies.formulas.literals import decimals
from synth.search.strategies.formulas.sample import Sample

SECANT_STEPS = 6


def with_defaults(sample: Sample, formula: Formula) -> Formula:
    """Formulas are found with 0 for a blank cell. This gives each column its best default."""
    for variable in (v for v in sample.variables if v.operator == "or_else"):
        if variable in formula.parts():
            column = variable.arguments[0]
            blank = np.isnan(sample.values(column))
            ways = [variable, column]
            if 2 * sample.right(formula)[blank].sum() <= blank.sum():
                defaults = _defaults(sample, formula, variable, blank)
                ways += [apply("or_else", column, default) for default in defaults]
            formula = min((formula.replaced({variable: way}) for way in ways), key=sample.cost)
    return formula


def _defaults(
    sample: Sample, formula: Formula, variable: Formula, blank: Array
) -> Iterator[Formula]:
    """Another column, no limit, a usual value, or what the secant method finds."""
    levels = sample.levels(variable.arguments[0])
    yield from (other for other in sample.variables if other != variable)
    yield from map(constant, (1, 10 ** math.ceil(math.log10(abs(levels).max() + 1) + 2)))
    yield from (constant(Fraction(f"{level:.12g}")) for level in levels if len(levels) <= 12)
    points: list[tuple[float, float]] = []
    guesses = [float(levels[0]), float(levels[-1])]
    for _ in range(SECANT_STEPS):
        filled = formula.replaced({variable: constant(Fraction(f"{guesses[0]:.12g}"))})
        errors = np.nan_to_num((sample.values(filled) - sample.goal)[blank])
        points.append((guesses.pop(0), float(np.median(errors))))
        if not guesses:
            (a, at_a), (b, at_b) = points[-2:]
            guesses.append(b - at_b * (b - a) / (at_b - at_a) if at_a != at_b else b)
        if not abs(guesses[0]) < 1e12:
            return
    for margin in abs(guesses[0]) * 10.0 ** np.arange(-5, 0):
        yield from (constant(n) for _, n in decimals(guesses[0] - margin, guesses[0] + margin))


def with_an_end(sample: Sample, formula: Formula) -> Formula:
    """Within a tolerance nothing needs rounding, but a cell should not run to 34 digits."""
    if not sample.problem.tolerance or formula.operator.endswith(("places", "whole", "multiple")):
        return formula
    if not any(part.operator in ENDLESS for part in formula.parts()):
        return formula
    places = math.ceil(-math.log10(2 * np.median(sample.precision)) - 1e-9)
    ways = (apply("round_places", formula, max(places, 0) + more) for more in (0, 2))
    return min(filter(sample.writer.can_write, ways), key=sample.cost, default=formula)
