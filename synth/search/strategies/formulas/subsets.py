"""Best-subset regression as in RANSAC: a few terms that fit a few rows, then all that agree."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import TESTS, Formula
from synth.search.strategies.formulas.polynomials import Monomial
from synth.search.strategies.formulas.sample import Sample

TERM_BITS = 8  # a sign and a coefficient, roughly
FACTOR_BITS, CHOICE_BITS = 3, 5
STRAY_BITS = 24  # to set a row aside
BEAM = (12, 48)  # the least and the most sums kept at each length
BEAM_ELEMENTS = 36_000
INDEPENDENT = 1e-11  # the least squared sine between a new term and those chosen
GROWTH_ROUNDS = 5
NEARBY = 3.5  # radii


class Library:
    """The terms that the grammar can write, ready to be evaluated on any rows."""

    def __init__(self, sample: Sample, terms: Iterable[Monomial]) -> None:
        positions: dict[tuple[Formula, bool], int] = {}
        columns, prices, self.terms, indices = [np.ones(sample.size)], [0.0], [], []
        for term in dict.fromkeys(terms):
            parts = [(f, False) for f in term.factors] + [(f, True) for f in term.divisors]
            for factor, inverted in parts:
                if positions.setdefault((factor, inverted), len(columns)) == len(columns):
                    values = sample.values(factor)
                    columns.append(1 / values if inverted else values)
                    prices.append(_factor_bits(sample, factor) + 2 * inverted)
            self.terms.append(term)
            indices.append([positions[part] for part in parts])
        width = max(map(len, indices), default=0)
        self._indices = np.array([row + [0] * (width - len(row)) for row in indices], dtype=int)
        self._indices = self._indices.reshape(len(indices), width)
        self._columns = np.array(columns, dtype=float)
        self.bits = TERM_BITS + np.array(prices)[self._indices].sum(axis=1)
        sample.spend(2 * len(indices), self._columns.size)

    def on(self, rows: Array) -> Array:
        """Each term's values on these rows."""
        return np.asarray(self._columns[:, rows][self._indices].prod(axis=1))


def _factor_bits(sample: Sample, factor: Formula) -> float:
    if factor.operator in TESTS:
        return FACTOR_BITS + CHOICE_BITS + sample.writer.test_bits(factor)
    return FACTOR_BITS + sample.writer.bits(factor)


def term_values(sample: Sample, term: Monomial) -> Array:
    product = reduce(np.multiply, map(sample.values, term.factors), np.ones(sample.size))
    return np.asarray(reduce(np.divide, map(sample.values, term.divisors), product))


class Support(NamedTuple):
    terms: tuple[Monomial, ...]
    rows: Array  # on which some sum of the terms is near the goal
    least_bits: float  # about the least that the terms take to write, with no constants


class _Beam(NamedTuple):
    """Sums under construction, one to a row of each array."""

    members: Array
    bits: Array
    basis: Array  # orthonormal, spanning the members
    residual: Array
    novelty: Array  # of every term: its squared length outside that span

    def only(self, kept: Array) -> "_Beam":
        return _Beam(*(part[kept] for part in self))


def supports(
    sample: Sample, library: Library, rows: Array, goal: Array, radius: float, longest: int
) -> Iterator[list[Support]]:
    """For one term, two and so on: the best sets of terms that fit these rows within the radius.

    A beam search. Under noise a row may be set aside, as if by a term that is 1 on it alone.
    """
    matrix, size = library.on(rows), len(rows)
    lengths = np.sqrt((matrix**2).sum(axis=1))
    usable = np.flatnonzero((lengths > 0) & (lengths + library.bits < math.inf))
    matrix, bits = matrix[usable] / lengths[usable, None], library.bits[usable]
    if sample.problem.noisy:
        matrix, bits = np.vstack([matrix, np.eye(size)]), np.append(bits, [STRAY_BITS] * size)
    sample.spend(20, 12 * matrix.size)
    members, basis = np.zeros((1, 0), dtype=int), np.zeros((1, 0, size))
    beam = _Beam(members, np.zeros(1), basis, goal[None, rows], np.ones((1, len(bits))))
    for length in range(1, longest + 1):
        limit = (size - length + 1) * radius**2
        sample.spend(85, 14 * beam.novelty.size)
        beam = _extended(beam, matrix, bits, limit)
        if not sample.problem.noisy:
            beam = beam.only(_least_bits(beam.bits, length, 0) < sample.ceiling)
        fitting = (beam.residual**2).sum(axis=1) <= limit
        found = []
        for chosen, total in zip(beam.members[fitting].tolist(), beam.bits[fitting], strict=True):
            terms = tuple(library.terms[usable[i]] for i in chosen if i < len(usable))
            strays = [i - len(usable) for i in chosen if i >= len(usable)]
            if terms:
                kept = np.delete(rows, strays) if strays else rows
                found.append(Support(terms, kept, _least_bits(total, length, len(strays))))
        yield found
        if len(rows) > length + 2:  # a sum that fits with rows to spare needs no more terms
            beam = beam.only(~fitting)
        if not len(beam.bits):
            return


def _least_bits(total: Any, length: int, strays: int) -> Any:
    """Less than the terms' own bits, since they may share factors."""
    return 0.8 * (total - STRAY_BITS * strays - TERM_BITS * (length - strays))


def _extended(beam: _Beam, matrix: Array, bits: Array, limit: float) -> _Beam:
    """The most promising sums of one more term, best first, and then the shortest."""
    squares = (beam.residual**2).sum(axis=1)[:, None]
    left = squares - (beam.residual @ matrix.T) ** 2 / beam.novelty
    spare = matrix.shape[1] - beam.members.shape[1] - 1
    total = np.where(beam.novelty > INDEPENDENT, beam.bits[:, None] + bits, math.inf)
    # Exact fits are preferred to those that need rounding, but only by a few bits a row.
    scores = total + spare / 2 * np.log2(np.fmax(left, limit / 50 + 1e-13 * squares))
    scores += np.where(left > limit + 1e-13 * squares, STRAY_BITS, 0)
    width = min(max(BEAM_ELEMENTS // len(bits), BEAM[0]), BEAM[1])
    if not beam.members.size:  # pairs of terms are few enough to try most of
        width = max(width, 2 * BEAM_ELEMENTS // len(bits))
    picks = np.concatenate([least(scores.ravel(), 2 * width), least(total.ravel(), width // 2)])
    parents, added = np.divmod(picks, len(bits))
    members = np.sort(np.column_stack([beam.members[parents], added]), axis=1)
    firsts = {key: index for index, key in reversed(list(enumerate(map(bytes, members))))}
    kept = sorted(firsts.values())
    parents, added, members = parents[kept], added[kept], members[kept]
    basis, direction = beam.basis[parents], matrix[added]
    for _ in range(2):  # a second pass restores what cancellation lost
        direction = direction - (direction[:, None] @ basis.transpose(0, 2, 1) @ basis)[:, 0]
        direction /= np.sqrt((direction**2).sum(axis=1))[:, None]
    residual = beam.residual[parents]
    return _Beam(
        members,
        total[parents, added],
        np.concatenate([basis, direction[:, None]], axis=1),
        residual - direction * (direction * residual).sum(axis=1)[:, None],
        beam.novelty[parents] - (direction @ matrix.T) ** 2,
    )


def least(scores: Array, count: int) -> Array:
    """The positions of the least finite scores, in order. Ties go to the first."""
    bar = np.partition(scores, count)[count] if len(scores) > count else math.inf
    within = np.flatnonzero((scores <= bar) & (scores < math.inf))
    return np.asarray(within[np.argsort(scores[within], kind="stable")[:count]])


def grown(sample: Sample, matrix: Array, rows: Array, goal: Array, radius: float) -> Array:
    """All the rows that agree with the least-squares fit on these, refitted as more join.

    None do if many others narrowly miss it: that is a curve passing through, not a formula.
    """
    errors = np.zeros(0)
    for _ in range(GROWTH_ROUNDS):
        sample.spend(30, 10 * matrix.size)
        if len(rows) < matrix.shape[1]:
            break
        orthonormal, triangle = np.linalg.qr(matrix[rows])
        if not triangle.diagonal().all():
            break
        whitened = matrix @ np.linalg.inv(triangle)
        errors = abs(whitened @ (orthonormal.T @ goal[rows]) - goal)
        leverage = np.sqrt((whitened**2).sum(axis=1))
        agreeing = np.flatnonzero((errors <= radius * (1.3 + 1.5 * leverage)) & (errors < math.inf))
        if np.array_equal(agreeing, rows):
            break
        rows = agreeing
    nearby = np.count_nonzero(errors <= NEARBY * radius) - len(rows)
    return rows if nearby <= 1 + len(rows) // 4 else rows[:0]
