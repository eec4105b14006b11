"""Formulas that only come near the labels: for want of the right shape, or because of noise."""

import math

import numpy as np

from synth.language.codes import decimal_parts
from synth.search.budget import SECOND
from synth.search.strategies.formulas.floats import ENDLESS
from synth.search.strategies.formulas.formula import CONSTANT, Formula, parts_of
from synth.search.strategies.formulas.relevance import ranks
from synth.search.strategies.formulas.sample import GLANCE, Sample

LONG_CONSTANTS = 6  # digits in all, after the first of each
PIECEWISE = ("if_else", "maximum", "minimum", "brackets")
LEAST_MEASURED = 20  # rows, to tell noise from a wrong formula
AFTER_WHITE_NOISE = 0.7 * SECOND  # to look on for an exact formula


def may_be_an_approximation(sample: Sample, formula: Formula) -> bool:
    """A curve that only passes near the rows misses some narrowly, or needs long constants."""
    parts, tolerance = list(parts_of(formula)), sample.problem.tolerance
    if not tolerance and any(part.operator in PIECEWISE for part in parts):
        return False
    errors = abs(sample.values(formula) - sample.goal)
    narrowly = ~sample.right(formula) & (errors < 5 * sample.slack + 10 * sample.precision)
    constants = [part for part in parts if part.operator == CONSTANT]
    is_long = sum(len(str(decimal_parts(*c.arguments)[0])) - 1 for c in constants) >= LONG_CONSTANTS
    is_curved = any(
        p.operator in ENDLESS and (p.operator != "divide" or p.arguments[1] not in constants)
        for p in parts
    )
    is_loose = (errors > 2.5 * sample.precision).mean() > 0.5
    if narrowly.sum() > 2:
        return is_long or bool(tolerance)
    return is_long and bool(is_curved or is_loose)


class Nearest:
    """Keeps in the problem's progress the formula that is shortest together with its noise."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.problem = sample, sample.problem
        self._bits = self._settled_at = math.inf

    def consider(self, formula: Formula) -> None:
        sample, problem, bits = self.sample, self.problem, self.sample.writer.bits(formula)
        is_allowed = bits <= problem.limits.max_bits and not problem.limits.max_size
        if problem.tolerance is not None or not problem.noisy or not is_allowed:
            return
        if (bits := bits + _noise_bits(sample, formula)) < self._bits:
            self._bits, problem.progress.approximation = bits, sample.writer.program(formula)
            patience = AFTER_WHITE_NOISE if _is_white(sample, formula) else math.inf
            self._settled_at = problem.budget.work + patience

    def report(self, *, is_last: bool) -> None:
        """Tell the selector whether an exact formula is still worth waiting for."""
        sample, progress = self.sample, self.problem.progress
        has_stood = self.problem.budget.work > self._settled_at and not sample.exact_fits
        is_inexact = bool(progress.approximation) and 2 * sample.explained < sample.size
        progress.is_measured = is_inexact and (is_last or has_stood)


def _noise_bits(sample: Sample, formula: Formula) -> float:
    """The bits of the formula's errors, if they are small, of one size or share, and unbiased."""
    errors = np.nan_to_num(sample.values(formula) - sample.goal, nan=math.inf)
    spread, least = np.median(abs(sample.goal - np.median(sample.goal))), math.inf
    if sample.size < LEAST_MEASURED or not np.median(abs(errors)) < spread / 8:
        return least
    for scales in (np.ones(sample.size), abs(sample.goal) + sample.precision):
        sizes = np.sort((abs(errors) + sample.precision) / scales)
        usual, large = sizes[sample.size // 2], sizes[sample.size * 9 // 10]
        if large < 4.5 * usual and abs(np.median(errors / scales)) < usual:
            least = min(least, float(np.log2(scales * np.fmin(sizes, large).mean()).sum()))
    return least


def _is_white(sample: Sample, formula: Formula) -> bool:
    """Whether neighbouring rows' errors are unrelated, as they are not where a shape is amiss."""
    rows = slice(GLANCE)
    used = [variable for variable in sample.variables if variable in parts_of(formula)]
    points = [ranks(sample.values(variable)[rows]) for variable in used or [formula]]
    distances = sum((point - point[:, None]) ** 2.0 for point in points)
    sample.spend(20, 3 * len(points) * GLANCE**2)
    nearest = (distances + np.diag(np.full(len(points[0]), math.inf))).argmin(axis=1)
    signs = np.sign(np.nan_to_num(sample.values(formula) - sample.goal)[rows])
    return bool((signs * signs[nearest]).mean() < 2.5 / math.sqrt(len(signs)))
