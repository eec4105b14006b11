"""The order in which kinds of formula are tried."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TypeAlias

import numpy as np

from synth.language.program import Program
from synth.search.budget import SECOND
from synth.search.problem import Problem
from synth.search.strategies.formulas import libraries
from synth.search.strategies.formulas.congruences import congruences, with_check_digits
from synth.search.strategies.formulas.covering import Covering
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import Formula
from synth.search.strategies.formulas.grids import grids
from synth.search.strategies.formulas.joining import joined
from synth.search.strategies.formulas.leader import Leader
from synth.search.strategies.formulas.pieces import Fitter, Piece, Request
from synth.search.strategies.formulas.polynomials import Monomial, Polynomial
from synth.search.strategies.formulas.relevance import by_relevance, has_trend
from synth.search.strategies.formulas.sample import FEW_ROWS, Sample, distinct, nearly_all
from synth.search.strategies.formulas.stepwise.search import LEAST_ROWS, Found, Stepwise
from synth.search.strategies.formulas.subsets import Library

Terms: TypeAlias = Callable[[Sample], Iterator[Monomial]]
Stream: TypeAlias = Iterator[Formula | None]

LISTING_BITS = 24  # a formula may be this much longer than the few goals it explains
COVERING_WORK = 0.075 * SECOND
TARIFF_ODDS, LAW_ODDS, FAVOURED = 3, 5, 10  # times the share of the other methods
RARE_LIMIT = 0.01  # of the rows
SMALL, MEDIUM, LARGE = 12, 24, 42  # windows: small ones dodge noise, large ones hold more terms


def formulas(problem: Problem) -> Iterator[Program | None]:
    sample = Sample(problem)
    if sample.size and (sample.variables or sample.categories):
        yield from sample.turns(_programs(sample))


def _programs(sample: Sample) -> Iterator[Program | None]:
    yield from with_check_digits(sample)
    leader = Leader(sample)
    is_a_rule = sample.size >= FEW_ROWS and len(distinct(sample.goal)) <= 2  # or else a parity
    for formula in congruences(sample) if is_a_rule else _Search(sample, leader).formulas():
        yield leader.challenged(formula) if formula else None


class _Search:
    def __init__(self, sample: Sample, leader: Leader) -> None:
        self.sample, self.leader = sample, leader
        sample.ranked = by_relevance(sample)
        self.covering = Covering(sample)
        self.fitters = [Fitter(sample, grid) for grid in grids(sample)]
        if sample.size < FEW_ROWS:  # then a coarse grid may well be chance
            self.fitters.reverse()
        self._libraries: dict[Terms, Library] = {}

    def formulas(self) -> Stream:
        sample, leader = self.sample, self.leader
        if len(sample.variables) > 2:  # among products, a plain sum of many is easily lost
            yield from self._whole(libraries.linear, MEDIUM)
            if leader.is_settled:
                return
        yield from self._whole(libraries.products, SMALL, MEDIUM)
        limits = self.covering.limits(RARE_LIMIT)
        is_free = sample.complete & ~np.any([sample.right(p.formula) for p in limits], 0)
        stepwise = Stepwise(sample, np.flatnonzero(is_free))
        yield from self._fitted(stepwise.power_law(), limits)
        if leader.is_settled:
            return
        # A wave has fractions of many digits and shows no trend. No tariff has such fractions.
        is_fine = np.median(sample.precision) < 1e-3 * np.median(np.fmin(abs(sample.goal), 1))
        if not leader.is_close:
            yield from congruences(sample)
            if leader.is_close or not has_trend(sample):
                yield from self._whole(libraries.steps, MEDIUM)
                if leader.is_close or not is_fine:
                    return
        if len(stepwise.rows) < LEAST_ROWS:
            yield from self._beyond()
            return
        laws = LAW_ODDS if is_fine else 1
        shares = {
            self._beyond(): 1.0,
            self._fitted(stepwise.tariffs(), limits): TARIFF_ODDS if sample.categories else 1,
            self._fitted(takewhile(self._may_be_a_law, stepwise.products()), limits): laws,
            self._fitted(takewhile(self._may_be_a_law, stepwise.sums()), limits): (1 + laws) / 2,
        }
        yield from self._side_by_side(shares)

    def _may_be_a_law(self, found: Polynomial | None) -> bool:
        return bool(found) or self.leader.is_doubtful or not self.leader.is_close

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
            self.leader.report(is_last=not spent)

    def _fitted(self, polynomials: Found, limits: list[Piece]) -> Stream:
        """The sums that stepwise regression finds, rounded, and within their floor or cap."""
        for polynomial in polynomials:
            for piece in (p for f in self.fitters if polynomial for p in f.tuned(polynomial)):
                self.covering.add(piece)
                limited = joined(self.sample, [*limits, piece]) if limits else []
                for formula in (piece.formula, *limited):
                    self.leader.consider_as_measured(formula)
                    yield formula
            yield None

    def _beyond(self) -> Stream:
        """Pieces; then rarer terms, alone, as they may be shorter, and among the pieces."""
        yield from self._piecewise(libraries.products, COVERING_WORK)
        rarer = [libraries.flags, libraries.steps, libraries.ratios]
        rarer += [libraries.tiers] * (self.sample.size <= LARGE)  # else `stepwise` fits any knots
        for terms in rarer:
            yield from self._whole(terms, *(MEDIUM,) if self.leader.is_close else (MEDIUM, SMALL))
        if not self.leader.is_settled:
            yield from self._piecewise(libraries.products, COVERING_WORK)
        if not self.leader.is_close and self.sample.size >= FEW_ROWS:
            yield from self._whole(libraries.products, LARGE, SMALL)
            yield from self._whole(libraries.subtotals, LARGE, MEDIUM)
            for terms in (libraries.flags, libraries.steps):
                yield from self._piecewise(terms, COVERING_WORK / 2)

    def _library(self, terms: Terms) -> Library:
        if terms not in self._libraries:
            self._libraries[terms] = Library(self.sample, terms(self.sample))
        return self._libraries[terms]

    def _whole(self, terms: Terms, *windows: int) -> Stream:
        """Single pieces, found on windows of these sizes until one explains nearly every row."""
        sample = self.sample
        for size in windows:
            window, widest = sample.draw(np.flatnonzero(sample.complete), size), 0
            for piece in self._pieces(self._library(terms), window):
                if piece is not None:
                    widest = max(widest, int(sample.right(piece.formula).sum()))
                    if terms is not libraries.tiers:  # more tests would only patch its knots
                        self.covering.add(piece)
                yield piece and piece.formula
            if nearly_all(widest, sample.size) or size >= sample.size:
                return

    def _pieces(self, library: Library, window: Array) -> Iterator[Piece | None]:
        everywhere = np.ones(self.sample.size, dtype=bool)
        request = Request(window, everywhere, max(6, 4 + len(window) // 6), self._worth)
        for fitter in self.fitters:
            before = self.sample.best_cost
            yield from fitter.fit(library, request)
            if self.leader.is_close and self.sample.best_cost < before:
                return

    def _worth(self, rows: Array) -> float:
        """The most bits to pay for a single piece that is right on these rows."""
        is_wide = 4 * len(rows) >= self.sample.size and nearly_all(len(rows), self.leader.explained)
        return is_wide * (len(rows) * self.sample.row_bits + LISTING_BITS)

    def _piecewise(self, terms: Terms, work: float) -> Stream:
        """Several pieces joined."""
        library, work = self._library(terms), work / len(self.fitters)
        for fitter in self.fitters:
            pieces = yield from self.covering.cover(fitter, library, work)
            if 1 < len(pieces) <= max(2, (self.sample.size + 1) // 2):
                yield from joined(self.sample, pieces)
                if self.leader.is_close:
                    return
