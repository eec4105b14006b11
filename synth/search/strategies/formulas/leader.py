"""The best formula so far, and whether it is right, is right but for noise, or only comes near."""

import math

import numpy as np

from synth.language.codes import decimal_parts
from synth.language.program import Program
from synth.search.budget import SECOND
from synth.search.strategies.formulas.finishing import with_an_end, with_defaults
from synth.search.strategies.formulas.floats import ENDLESS, ranks
from synth.search.strategies.formulas.formula import Formula
from synth.search.strategies.formulas.sample import FEW_ROWS, GLANCE, Sample, nearly_all

RIVAL_BITS = 4  # formulas this close to the best are offered too, as runners-up
LONG_CONSTANTS = 6  # digits in all, after the first of each
PIECEWISE = ("if_else", "maximum", "minimum", "brackets")
NEAR_FIT = 0.85  # of the rows: a selector would soon settle for it
FEW_WRONG = 0.96  # with less right, a rule is more likely to be missing than labels to be wrong
LOOK_ON = 0.8 * SECOND  # at most, after a doubtful formula: later stages need time too
AFTER_WHITE_NOISE = 0.7 * SECOND  # to look on for an exact formula


class Leader:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.problem = sample, sample.problem
        self.explained = 0  # rows
        self.is_doubtful = False  # whether it may only approximate another
        self._found_at = 0
        self._measured_bits = self._measured_at = math.inf

    @property
    def is_settled(self) -> bool:
        return self.explained == self.sample.size >= FEW_ROWS and not self.is_doubtful

    @property
    def is_close(self) -> bool:
        return self.sample.size >= FEW_ROWS and nearly_all(self.explained, self.sample.size)

    def challenged(self, formula: Formula) -> Program | None:
        """The finished formula, if it is the cheapest so far, or nearly."""
        sample = self.sample
        cost = sample.cost(formula := with_an_end(sample, with_defaults(sample, formula)))
        if cost < sample.best_cost:
            sample.best_cost, self.explained = cost, int(sample.right(formula).sum())
            self._found_at, self.is_doubtful = self.problem.budget.work, self._may_be_near(formula)
        return sample.writer.program(formula) if cost < sample.best_cost + RIVAL_BITS else None

    def consider_as_measured(self, formula: Formula) -> None:
        """Keep in the problem's progress the formula that is shortest together with its noise."""
        problem, bits = self.problem, self.sample.writer.bits(formula)
        is_allowed = bits <= problem.limits.max_bits and not problem.limits.max_size
        if problem.tolerance is not None or not problem.noisy or not is_allowed:
            return
        if (bits := bits + self._noise_bits(formula)) < self._measured_bits:
            problem.progress.approximation = self.sample.writer.program(formula)
            patience = AFTER_WHITE_NOISE if self._is_white(formula) else math.inf
            self._measured_bits, self._measured_at = bits, problem.budget.work + patience

    def report(self, *, is_last: bool) -> None:
        """Tell the selector whether a better formula is still worth waiting for."""
        progress, work = self.problem.progress, self.problem.budget.work
        share = self.explained / self.sample.size
        may_improve = share >= NEAR_FIT and (self.is_doubtful or share < FEW_WRONG)
        progress.look_on = may_improve and not is_last and work < self._found_at + LOOK_ON
        has_stood = is_last or (work > self._measured_at and not self.sample.exact_fits)
        progress.is_measured = bool(progress.approximation) and share < 0.5 and has_stood

    def _may_be_near(self, formula: Formula) -> bool:
        """A curve that only passes near the rows misses some narrowly, or needs long constants."""
        sample, parts, tolerance = self.sample, list(formula.parts()), self.problem.tolerance
        if not tolerance and any(part.operator in PIECEWISE for part in parts):
            return False
        errors = abs(sample.values(formula) - sample.goal)
        narrowly = ~sample.right(formula) & (errors < 5 * sample.slack + 10 * sample.precision)
        numbers = [p for p in parts if p.operator == "literal" and not isinstance(p[1], str)]
        is_long = sum(len(str(decimal_parts(n[1])[0])) - 1 for n in numbers) >= LONG_CONSTANTS
        is_curved = any(
            p[0] in ENDLESS and (p[0] != "divide" or p[2] not in numbers) for p in parts
        )
        is_loose = (errors > 2.5 * sample.precision).mean() > 0.5
        if tolerance and is_loose and sample.size >= FEW_ROWS and self._is_white(formula):
            return False
        if narrowly.sum() > 2:
            return is_long or bool(tolerance)
        return is_long and bool(is_curved or is_loose)

    def _noise_bits(self, formula: Formula) -> float:
        """The bits of the errors, if they are small, of one size or share, and unbiased."""
        sample = self.sample
        errors = np.nan_to_num(sample.values(formula) - sample.goal, nan=math.inf)
        spread, least = np.median(abs(sample.goal - np.median(sample.goal))), math.inf
        if sample.size < FEW_ROWS or not np.median(abs(errors)) < spread / 8:
            return least
        for scales in (np.ones(sample.size), abs(sample.goal) + sample.precision):
            sizes = np.sort((abs(errors) + sample.precision) / scales)
            usual, large = sizes[sample.size // 2], sizes[sample.size * 9 // 10]
            if large < 4.5 * usual and abs(np.median(errors / scales)) < usual:
                least = min(least, float(np.log2(scales * np.fmin(sizes, large).mean()).sum()))
        return least

    def _is_white(self, formula: Formula) -> bool:
        """Whether neighbouring rows' errors are unrelated, unlike those of a wrong shape."""
        sample, parts = self.sample, set(formula.parts())
        used = [variable for variable in sample.variables if variable in parts]
        points = [ranks(sample.values(variable)[:GLANCE]) for variable in used or [formula]]
        distances = sum((point - point[:, None]) ** 2.0 for point in points)
        sample.spend(20, 3 * len(points) * GLANCE**2)
        nearest = (distances + np.diag(np.full(len(points[0]), math.inf))).argmin(axis=1)
        signs = np.sign(np.nan_to_num(sample.values(formula) - sample.goal)[:GLANCE])
        return bool((signs * signs[nearest]).mean() < 2.5 / math.sqrt(len(signs)))
