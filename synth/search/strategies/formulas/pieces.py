"""A piece is one sum of terms, rounded or not, with the rows on which it is right."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from synth.search.budget import SECOND
from synth.search.strategies.formulas.constants import Solution, solve
from synth.search.strategies.formulas.floats import SNAP, Array
from synth.search.strategies.formulas.formula import Formula, apply, constant
from synth.search.strategies.formulas.grids import Grid
from synth.search.strategies.formulas.polynomials import (
    UNIT,
    Factoriser,
    Monomial,
    Polynomial,
    collected,
    scaled,
)
from synth.search.strategies.formulas.sample import FEW_ROWS, PRECISION, Sample
from synth.search.strategies.formulas.subsets import Library, Support, grown, supports, term_values

SHIFTS = {"round": 0.0, "floor": 0.5, "ceil": -0.5}
"""In steps: the middle of the values that are rounded to a goal, less that goal."""
TIE_BREAKS = {"round": ["round_even"], "floor": ["truncate_places"], "ceil": []}
SPARE_ROWS = 3  # a fit with this many more rows than terms is unlikely to be chance
SUPPORTS_TRIED = 5
ROUNDING_BITS = 6
FIT_WORK = SECOND // 30  # for solving constants, on one window


class Request(NamedTuple):
    window: Array  # the few rows on which terms are chosen
    among: Array  # a mask of the rows that the piece may go on to explain
    longest: int  # terms
    worth: Callable[[Array], float]  # the most bits to pay for a piece that explains these rows


class Piece(NamedTuple):
    polynomial: Polynomial
    body: Formula
    rounding: tuple[str, int | Fraction] | None = None  # the operator, and its places or step

    @property
    def formula(self) -> Formula:
        return apply(self.rounding[0], self.body, self.rounding[1]) if self.rounding else self.body


def constant_piece(value: Fraction) -> Piece:
    return Piece(collected((UNIT, value)), constant(value))


class Fitter:
    """Finds pieces whose values lie on one grid. On a coarse one, it works in whole steps."""

    def __init__(self, sample: Sample, grid: Grid) -> None:
        self.sample, self.grid = sample, grid
        self.goal, self.step = sample.goal, float(grid.step)
        if grid.is_coarse:
            self.goal, self.step = (sample.goal - float(grid.offset)) / float(grid.step), 1.0
        self._fuzz = 10 * PRECISION * (1 + float(np.sort(abs(self.goal))[sample.size * 9 // 10]))
        self._tolerance = float(np.median(sample.tolerances))
        self._radius = max(self.step / 2, self._tolerance, self._fuzz)
        self._factoriser = Factoriser(sample)
        self._solved: dict[tuple[tuple[Monomial, ...], bytes], Piece | None] = {}

    def fit(self, library: Library, request: Request) -> Iterator[Piece | None]:
        """Pieces that suit the window, shortest first, each tuned on all the rows that agree."""
        sample, window = self.sample, request.window
        if not library.terms:
            return
        longest = min(request.longest, len(window) - 2 * sample.problem.noisy)
        levels = supports(sample, library, window, self.goal, self._radius, longest)
        end = sample.work + FIT_WORK
        for length, found in enumerate(levels, start=1):
            yield None
            is_sure = False
            for support, matrix in self._widest(found, request.among):
                worth = min(request.worth(support.rows), sample.ceiling)
                if sample.work < end and worth > support.least_bits:
                    piece = self._solve(support, matrix, worth)
                    yield piece
                    right = np.count_nonzero(sample.right(piece.formula)) if piece else 0
                    is_sure |= bool(right >= max(length + SPARE_ROWS, 0.9 * len(support.rows)))
                if sample.size > FEW_ROWS:
                    break
            if sample.work >= end or (is_sure and sample.size > length + SPARE_ROWS):
                return

    def tuned(self, polynomial: Polynomial) -> Iterator[Piece]:
        """A sum that was fitted elsewhere, rounded. If it misses rows narrowly, solved again."""
        sample, terms = self.sample, [term for term, _ in polynomial]
        values = sum(float(c) * term_values(sample, term) for term, c in polynomial)
        if not self.grid.is_coarse:
            modes = [None] if self._tolerance >= self.step / 2 else list(SHIFTS)
            ways = (piece for mode in modes for piece in self._spellings(polynomial, mode))
            best = min(ways, key=lambda piece: sample.cost(piece.formula))
            if modes[0] and 2 * np.count_nonzero(sample.right(best.formula)) < sample.size // 2:
                body = self._factoriser.formula(polynomial)
                best = Piece(polynomial, body, ("round_places", self.grid.places))
            yield best
        rows = np.flatnonzero(abs(values - sample.goal) <= 1.5 * self.grid.step)
        if self._tolerance or 2 * len(rows) < sample.size // 2:
            return
        if self.grid.is_coarse or not sample.right(best.formula)[rows].all():
            terms += [UNIT] * (self.grid.is_coarse and UNIT not in terms)
            matrix = np.column_stack([term_values(sample, term) for term in terms])
            rows = grown(sample, matrix, rows, self.goal, self._radius)
            if len(rows) > len(terms) + SPARE_ROWS:
                support = Support(tuple(terms), rows, 0)
                yield from filter(None, [self._solve(support, matrix[rows], sample.ceiling)])

    def _widest(self, found: list[Support], among: Array) -> list[tuple[Support, Array]]:
        """The first few supports with their terms' values, grown, and those of most rows first."""
        widened, goal = [], np.where(among, self.goal, math.nan)
        most = np.count_nonzero(among)
        for terms, rows, least_bits in found[:SUPPORTS_TRIED]:
            matrix = np.column_stack([term_values(self.sample, term) for term in terms])
            if len(rows) < most:
                rows = grown(self.sample, matrix, rows, goal, self._radius)
            if len(rows) >= len(terms) + self.sample.problem.noisy * (SPARE_ROWS - 1):
                widened.append((Support(terms, rows, least_bits), matrix[rows]))
            if len(rows) == most > FEW_ROWS:
                break
        return sorted(widened, key=lambda pair: -len(pair[0].rows))

    def _solve(self, support: Support, matrix: Array, worth: float) -> Piece | None:
        """The cheapest piece of these terms, unless it is plainly not worth its bits."""
        key = (support.terms, support.rows.tobytes())
        if key not in self._solved:
            best, least = None, math.inf
            for mode, goal, radius in self._modes(self.goal[support.rows]):
                spent = support.least_bits + ROUNDING_BITS * bool(mode)
                bound = min(least, worth) - spent
                for solution in solve(self.sample, matrix, goal, radius, bound):
                    if solution.cost + spent < least and 5 * solution.misses <= len(goal):
                        cost, piece = self._written(support, solution, mode)
                        best, least = (piece, cost) if cost < least else (best, least)
                if best is not None and self._is_final(best, support, mode):
                    break
            self._solved[key] = best
        return self._solved[key]

    def _written(
        self, support: Support, solution: Solution, mode: str | None
    ) -> tuple[float, Piece]:
        """The cheapest way to write and round a solution, with its cost."""
        polynomial = collected(*zip(support.terms, solution.coefficients, strict=True))
        ways = []
        for piece in self._spellings(polynomial, mode):
            ways.append((self.sample.cost(piece.formula, support.rows), piece))
            right = np.count_nonzero(self.sample.right(piece.formula)[support.rows])
            if ways[-1][0] < math.inf and right + solution.misses >= len(support.rows):
                break
        return min(ways, key=lambda way: way[0])

    def _is_final(self, piece: Piece, support: Support, mode: str | None) -> bool:
        """Whether another mode of rounding could do no better. One may stand in for an offset."""
        spare = len(support.rows) - len(support.terms)
        if not self.sample.right(piece.formula)[support.rows].all():
            return False
        if mode is None:
            return spare > 0
        offset = dict(piece.polynomial).get(UNIT, 0)
        return spare >= 4 * SPARE_ROWS and not self.grid.is_coarse and not offset % self.grid.step

    def _modes(self, goal: Array) -> Iterator[tuple[str | None, Array, float]]:
        """For no rounding and for each kind: the middle and radius of the values it allows."""
        yield None, goal, self._tolerance + self._fuzz
        if self._tolerance < self.step / 2:
            margin = SNAP * self.step
            for mode, shift in SHIFTS.items():
                # Halves may go either way, but a whole step always belongs to the next value.
                centre = goal + shift * (self.step - 4 * margin)
                yield mode, centre, self.step / 2 + margin * (not shift) + self._tolerance

    def _spellings(self, polynomial: Polynomial, mode: str | None) -> Iterator[Piece]:
        """The ways to round a polynomial in this mode, the likeliest first."""
        if self.grid.is_coarse:
            ways = self._in_steps(polynomial, mode)
            yield from sorted(ways, key=lambda piece: self.sample.writer.bits(piece.formula))
            return
        body, places = self._factoriser.formula(polynomial), self.grid.places
        yield Piece(polynomial, body)
        if mode is not None:
            for operator in (f"{mode}_places", *TIE_BREAKS[mode]):
                yield Piece(polynomial, body, (operator, places))
        if mode == "round":  # an amount less a rounded discount, whose halves go the other way
            for term in (term for term, coefficient in polynomial if 0 < coefficient <= 1):
                discount = collected((term, Fraction(1)), *scaled(polynomial, -1))
                deducted = apply("round_places", self._factoriser.formula(discount), places)
                yield Piece(polynomial, term.formula - deducted)

    def _in_steps(self, polynomial: Polynomial, mode: str | None) -> Iterator[Piece]:
        """The polynomial counts steps of a coarse grid."""
        _, step, offset = self.grid
        write = self._factoriser.formula
        whole = collected(*scaled(polynomial, step), (UNIT, offset))
        yield Piece(whole, write(whole))
        if mode is None:
            return
        if not offset:
            yield Piece(whole, write(whole), (f"{mode}_multiple", step))
        for moved in dict.fromkeys((0, 1, math.floor(dict(polynomial).get(UNIT, 0)))):
            count = write(collected(*polynomial, (UNIT, Fraction(-moved))))
            term = Monomial((apply(f"{mode}_whole", count),))
            outer = collected((term, step), (UNIT, offset + moved * step))
            yield Piece(outer, write(outer))
