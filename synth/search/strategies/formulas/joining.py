"""Joining pieces into one formula: by min and max where they cross, otherwise by tests."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import Formula, apply, constant, replaced
from synth.search.strategies.formulas.literals import decimals
from synth.search.strategies.formulas.pieces import Piece, rounded
from synth.search.strategies.formulas.polynomials import UNIT
from synth.search.strategies.formulas.sample import Sample
from synth.search.strategies.formulas.tidying import tidied

MOST_SPLITS = 24
COMPARED = 4  # variables that are also compared with each other
SIGNS = {"maximum": 1, "minimum": -1}


def joined(sample: Sample, pieces: Sequence[Piece], ranked: Sequence[Formula]) -> list[Formula]:
    """The pieces as one formula: each rounded by itself, or all at once in any of their ways."""
    tree = _Joiner(sample, pieces, ranked).tree(np.arange(sample.size))
    bare = replaced(tree, {piece.formula: piece.body for piece in pieces})
    roundings = dict.fromkeys(piece.rounding for piece in pieces if piece.rounding)
    inner = tidied(sample.writer, bare)
    return [tidied(sample.writer, tree), *(rounded(inner, rounding) for rounding in roundings)]


class _Joiner:
    def __init__(self, sample: Sample, pieces: Sequence[Piece], ranked: Sequence[Formula]) -> None:
        self.sample = sample
        self.formulas = [piece.formula for piece in pieces]
        self.right = np.array([sample.right(formula) for formula in self.formulas])
        self.values = np.array([sample.values(formula) for formula in self.formulas])
        amounts = [term.formula for p in pieces for term, _ in p.polynomial if term != UNIT]
        amounts += [piece.body for piece in pieces if len(piece.polynomial) > 1]
        pairs = list(combinations(ranked[:COMPARED], 2))
        amounts += [apply(op, *pair) for op in ("subtract", "multiply", "add") for pair in pairs]
        keys = dict.fromkeys([*ranked, *amounts])
        self.keys = [key for key in keys if sample.writer.bits(key) < math.inf]
        self.splits = MOST_SPLITS

    def tree(self, rows: Array) -> Formula:
        """The cheapest formula found for these rows."""
        self.sample.spend(15, 2 * len(self.formulas) * len(rows))
        counts = self.right[:, rows].sum(axis=1)
        best = self.formulas[int(counts.argmax())]
        explained = rows[self.right[:, rows].any(axis=0)]
        if counts.max() == len(explained) or self.splits <= 0:
            return best
        self.splits -= 1
        found = [best, *self._limited(explained)]
        if not self.sample.right(found[-1])[explained].all():
            found += self._split(rows, explained)
        return min(found, key=lambda formula: self.sample.cost(formula, rows))

    def _limited(self, rows: Array) -> Iterator[Formula]:
        """The max of a piece that no goal is below and a formula for the rest; or such a min."""
        right, gaps = self.right[:, rows], self.values[:, rows] - self.sample.goal[rows]
        present = np.flatnonzero(right.any(axis=1)).tolist()
        allowed = len(rows) // 25 if self.sample.problem.noisy else 0
        for index in sorted(present, key=lambda i: self.sample.writer.bits(self.formulas[i])):
            others = [other for other in present if other != index]
            for operator, sign in SIGNS.items():
                self.sample.spend(10, 3 * gaps.size)
                beyond = (sign * gaps > 0) & ~right
                faults = beyond[index] | (right[index] & beyond[others].all(axis=0))
                if faults.sum() <= min(allowed, int(right[index].sum()) // 2):
                    rest = self.tree(rows[~right[index]])
                    yield apply(operator, self.formulas[index], rest)
                    return

    def _split(self, rows: Array, explained: Array) -> Iterator[Formula]:
        """A choice by the test that best tells the pieces apart."""
        right = self.right[:, explained]
        for index in np.argsort(right.sum(axis=1), kind="stable"):  # drop pieces that add nothing
            if not (right[index] & (right.sum(axis=0) == 1)).any():
                right[index] = False
        is_clear = right.sum(axis=0) == 1
        scored = list(self._tests(explained[is_clear], right[:, is_clear]))
        if not scored:
            return
        test = min(scored, key=lambda pair: pair[0])[1]
        holds = self.sample.values(test)[rows]
        if holds.any() and not holds.all():
            then, otherwise = self.tree(rows[holds]), self.tree(rows[~holds])
            yield apply("if_else", test, then, otherwise)
            if test.operator != "equal":
                for rival in self._thresholds(test.arguments[0], rows, then, otherwise):
                    yield apply("if_else", rival, then, otherwise)

    def _tests(self, rows: Array, right: Array) -> Iterator[tuple[float, Formula]]:
        """Each category, and the best threshold on each key, with a score: less is better."""
        sample, total = self.sample, right.sum(axis=1)[:, None]
        for tests in sample.categories:
            sample.spend(20, right.size * len(tests))
            inside = right @ np.array([sample.values(t)[rows] for t in tests], dtype=float).T
            scores = _entropy(inside) + _entropy(total - inside)
            for score, test in zip(scores.tolist(), tests, strict=True):
                yield score + sample.writer.test_bits(test) / 8, test
        for key in self.keys:
            sample.spend(45, 40 * right.size)
            order = np.argsort(sample.values(key)[rows], kind="stable")
            values, below = sample.values(key)[rows][order], right[:, order].cumsum(axis=1)
            cuts = np.flatnonzero(np.diff(values) > 1e-12 * abs(values[1:]))
            if len(cuts):
                scores = _entropy(below[:, cuts]) + _entropy(total - below[:, cuts])
                cut = cuts[scores.argmin()]
                for test in between(key, float(values[cut]), float(values[cut + 1])):
                    yield float(scores.min()) + sample.writer.test_bits(test) / 8, test

    def _thresholds(
        self, key: Formula, rows: Array, then: Formula, otherwise: Formula
    ) -> Iterator[Formula]:
        """The shortest thresholds that get the most rows right, or all but one of them."""
        sample = self.sample
        sample.spend(30, 20 * len(rows))
        votes = sample.right(otherwise)[rows].astype(int) - sample.right(then)[rows]
        values = sample.values(key)[rows]
        order = [
            i for i in np.argsort(values, kind="stable") if votes[i] and np.isfinite(values[i])
        ]
        if len(order) > 1:
            cut = int(votes[order].cumsum()[:-1].argmax())
            for low, high in ((cut, cut + 1), (max(cut - 1, 0), min(cut + 2, len(order) - 1))):
                yield from between(key, float(values[order[low]]), float(values[order[high]]))


def between(key: Formula, low: float, high: float) -> Iterator[Formula]:
    """Short tests that fail at `low` and hold at `high`."""
    margin = (high - low) / 1e4
    for operator, shift in (("at_least", margin), ("greater", -margin)):
        for _, value in decimals(low + shift, high + shift):
            yield apply(operator, key, constant(value))


def _entropy(counts: Array) -> Array:
    """For each column of counts, the bits to say which piece each of its rows belongs to."""
    totals = counts.sum(axis=0)
    spread = (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)
    return np.asarray(totals * np.log2(np.maximum(totals, 1)) - spread)
