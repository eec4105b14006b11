"""The order in which kinds of formula are tried, and when to stop."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile
from typing import TypeAlias

import numpy as np

from synth.language.program import Program
from synth.search.budget import SECOND
from synth.search.problem import Problem
from synth.search.strategies.formulas import libraries
from synth.search.strategies.formulas.approximations import Nearest, may_be_an_approximation
from synth.search.strategies.formulas.congruences import congruences, with_check_digits
from synth.search.strategies.formulas.covering import Covering
from synth.search.strategies.formulas.finishing import with_an_end, with_defaults
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import Formula
from synth.search.strategies.formulas.grids import grids
from synth.search.strategies.formulas.joining import joined
from synth.search.strategies.formulas.pieces import FEW_ROWS, Fitter, Piece, Request
from synth.search.strategies.formulas.polynomials import Monomial, Polynomial
from synth.search.strategies.formulas.regression import Library
from synth.search.strategies.formulas.relevance import by_relevance, has_fine_fractions, has_trend
from synth.search.strategies.formulas.sample import Sample, distinct, nearly_all
from synth.search.strategies.formulas.stepwise.search import LEAST_ROWS, Stepwise

Terms: TypeAlias = Callable[[Sample, Sequence[Formula]], Iterator[Monomial]]
Stream: TypeAlias = Iterator[Formula | None]

KEYS = 4  # variables along which pieces are sought
LISTING_BITS = 24  # a formula may be this much longer than the few goals it explains
COVERING_WORK = 0.075 * SECOND
LOOK_ON = 0.8 * SECOND  # at most, after a doubtful formula: later stages need time too
NEAR_FIT = 0.85  # of the rows: a selector would soon settle for it
FEW_WRONG = 0.96  # with less right, a rule is more likely to be missing than labels to be wrong
LAW_ODDS, FAVOURED = 5, 10  # times the share of the other methods
RARE_LIMIT = 0.01  # of the rows
RIVAL_BITS = 4  # formulas this close to the best are offered too, as runners-up
SMALL, MEDIUM, LARGE = 12, 24, 42  # windows: small ones dodge noise, large ones hold more terms


def formulas(problem: Problem) -> Iterator[Program | None]:
    sample = Sample(problem)
    if not sample.size:
        return
    stream = chain(with_check_digits(sample), _programs(sample))
    while True:
        before = problem.budget.work
        with np.errstate(all="ignore"):  # set and reset within a turn, since others run between
            try:
                program = next(stream)
            except StopIteration:
                return
        sample.work += problem.budget.work - before
        yield program


def _programs(sample: Sample) -> Iterator[Program | None]:
    """Each formula that is the cheapest so far, or nearly."""
    if not sample.variables and not sample.categories:
        return
    is_a_rule = sample.size >= FEW_ROWS and len(distinct(sample.goal)) <= 2  # or else a parity
    for formula in congruences(sample) if is_a_rule else _Search(sample).formulas():
        formula = formula and with_an_end(sample, with_defaults(sample, formula))
        if formula is None or (cost := sample.cost(formula)) >= sample.best_cost + RIVAL_BITS:
            yield None
            continue
        if cost < sample.best_cost:
            sample.best_cost, sample.explained = cost, int(sample.right(formula).sum())
            sample.best_at = sample.problem.budget.work
            sample.is_doubtful = may_be_an_approximation(sample, formula)
        yield sample.writer.program(formula)


class _Search:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.ranked = by_relevance(sample)
        self.covering = Covering(sample, self.ranked[:KEYS])
        self.fitters = [Fitter(sample, grid) for grid in grids(sample)]
        self.nearest = Nearest(sample)
        if sample.size < FEW_ROWS:  # then a coarse grid may well be chance
            self.fitters.reverse()

    def formulas(self) -> Stream:
        if len(self.ranked) > 2:  # among products, a plain sum of many columns is easily lost
            yield from self._whole(
                Library(self.sample, libraries.linear(self.sample.variables)), MEDIUM
            )
            if self._is_settled:
                return
        plain = self._library(libraries.products)
        yield from self._whole(plain, SMALL, MEDIUM)
        limits = self.covering.limits(RARE_LIMIT)
        is_free = self.sample.complete & ~np.any([self.sample.right(p.formula) for p in limits], 0)
        stepwise = Stepwise(self.sample, self.ranked, np.flatnonzero(is_free))
        yield from self._fitted(stepwise.power_law(), limits)
        if self._is_settled:
            return
        if not self._is_close:
            yield from congruences(self.sample)
            if self._is_close or not has_trend(self.sample):
                yield from self._whole(self._library(libraries.steps), MEDIUM)
                if self._is_close or not has_fine_fractions(self.sample):
                    return
        if len(stepwise.rows) < LEAST_ROWS:
            yield from self._beyond(plain)
            return
        products, sums = (
            self._fitted(takewhile(self._may_be_a_law, found), limits)
            for found in (stepwise.products(), stepwise.sums())
        )
        odds = LAW_ODDS if has_fine_fractions(self.sample) else 1  # which no tariff has
        tariffs = self._fitted(stepwise.tariffs(), limits)
        yield from self._side_by_side(
            {self._beyond(plain): 1, tariffs: 1, products: odds, sums: (1 + odds) / 2}
        )

    def _may_be_a_law(self, _: object) -> bool:
        return self.sample.is_doubtful or not self._is_close

    def _side_by_side(self, shares: dict[Stream, float]) -> Stream:
        """Each in turn, by its share of the work, but mostly one that has fitted most rows exactly.

        Each sees only its own work in `sample.work`.
        """
        sample, spent = self.sample, dict.fromkeys(shares, 0)
        while spent:
            stream = min(spent, key=lambda stream: spent[stream] / shares[stream])
            sample.work, before = spent[stream], sample.exact_fits
            try:
                yield next(stream)
                spent[stream] = sample.work
            except StopIteration:
                del spent[stream]
            shares[stream] = FAVOURED if sample.exact_fits > before else shares[stream]
            may_improve = sample.is_doubtful or sample.explained < FEW_WRONG * sample.size
            is_a_near_fit = sample.explained >= NEAR_FIT * sample.size
            is_recent = bool(spent) and sample.problem.budget.work < sample.best_at + LOOK_ON
            sample.problem.progress.look_on = may_improve and is_a_near_fit and is_recent
            self.nearest.report(is_last=not spent)

    def _fitted(self, polynomials: Iterator[Polynomial | None], limits: list[Piece]) -> Stream:
        """The sums that stepwise regression finds, rounded, and within their floor or cap."""
        for polynomial in polynomials:
            for piece in (p for f in self.fitters if polynomial for p in f.tuned(polynomial)):
                self.covering.add(piece)
                limited = joined(self.sample, [*limits, piece], self.ranked) if limits else []
                for formula in (piece.formula, *limited):
                    self.nearest.consider(formula)
                    yield formula
            yield None

    def _beyond(self, plain: Library) -> Stream:
        """Pieces; then rarer terms, alone, as they may be shorter, and among the pieces."""
        yield from self._piecewise(plain, COVERING_WORK)
        flags = self._library(libraries.flags)
        yield from self._whole(flags, *self._windows)
        steps = self._library(libraries.steps)
        yield from self._whole(steps, *self._windows)
        yield from self._whole(self._library(libraries.ratios), *self._windows)
        if self.sample.size <= LARGE:  # with more rows, stepwise regression fits any knots
            yield from self._whole(self._library(libraries.tiers), *self._windows, joinable=False)
        if not self._is_settled:
            yield from self._piecewise(plain, COVERING_WORK)
        if not self._is_close and self.sample.size >= FEW_ROWS:
            yield from self._whole(plain, LARGE, SMALL)
            yield from self._whole(self._library(libraries.subtotals), LARGE, MEDIUM)
            for library in (flags, steps):
                yield from self._piecewise(library, COVERING_WORK / 2)

    @property
    def _is_settled(self) -> bool:
        return self.sample.explained == self.sample.size >= FEW_ROWS and not self.sample.is_doubtful

    @property
    def _is_close(self) -> bool:
        return self.sample.size >= FEW_ROWS and nearly_all(self.sample.explained, self.sample.size)

    @property
    def _windows(self) -> tuple[int, ...]:
        return (MEDIUM,) if self._is_close else (MEDIUM, SMALL)

    def _library(self, terms: Terms) -> Library:
        return Library(self.sample, terms(self.sample, self.ranked))

    def _whole(self, library: Library, *windows: int, joinable: bool = True) -> Stream:
        """Single pieces, found on windows of these sizes until one explains nearly every row.

        A piece with tiers of its own is not `joinable`: more tests would only patch its knots.
        """
        sample = self.sample
        for size in windows:
            window, widest = (
                sample.draw(np.flatnonzero(sample.complete), size),
                np.zeros(0, dtype=int),
            )
            for is_retry in (False, True):
                for piece in self._pieces(library, window):
                    if piece is not None:
                        widest = max(widest, np.flatnonzero(sample.right(piece.formula)), key=len)
                        if joinable:
                            self.covering.add(piece)
                    yield piece and piece.formula
                is_wide = nearly_all(len(widest), sample.size)
                if is_retry or not is_wide or set(window.tolist()) <= set(widest.tolist()):
                    break
                window = sample.draw(widest, size)  # wrong labels may have hidden a shorter sum
            if is_wide or size >= sample.size:
                return

    def _pieces(self, library: Library, window: Array) -> Iterator[Piece | None]:
        everywhere = np.ones(self.sample.size, dtype=bool)
        request = Request(window, everywhere, max(6, 4 + len(window) // 6), self._worth)
        for fitter in self.fitters:
            before = self.sample.best_cost
            yield from fitter.fit(library, request)
            if self._is_close and self.sample.best_cost < before:
                return

    def _worth(self, rows: Array) -> float:
        """The most bits to pay for a single piece that is right on these rows."""
        sample = self.sample
        is_wide = 4 * len(rows) >= sample.size and nearly_all(len(rows), sample.explained)
        return is_wide * (len(rows) * sample.row_bits + LISTING_BITS)

    def _piecewise(self, library: Library, work: float) -> Stream:
        """Several pieces joined."""
        sample = self.sample
        for fitter in self.fitters:
            pieces = yield from self.covering.cover(fitter, library, work / len(self.fitters))
            if not 1 < len(pieces) <= max(2, (sample.size + 1) // 2):
                continue
            yield from joined(sample, pieces, self.ranked)
            if self._is_close:
                return
