"""Joining pieces into one formula: by min and max where they cross, otherwise by tests."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import Formula, apply
from synth.search.strategies.formulas.pieces import Piece
from synth.search.strategies.formulas.polynomials import UNIT, Factoriser, Polynomial, choice
from synth.search.strategies.formulas.sample import Sample
from synth.search.strategies.formulas.thresholds import best_thresholds

MOST_SPLITS, MOST_FACTORED = 24, 10
SIGNS = {"maximum": 1, "minimum": -1}


def joined(sample: Sample, pieces: Sequence[Piece]) -> list[Formula]:
    """The pieces as one formula: each rounded by itself, or all at once in any of their ways."""
    tree, write = _Joiner(sample, pieces).tree(np.arange(sample.size)), Factoriser(sample).formula
    sums = {piece.formula: piece.polynomial for piece in pieces}

    def as_sum(part: Formula) -> Polynomial | None:
        if part.operator != "if_else" or part in sums:
            return sums.get(part)
        then, otherwise = as_sum(part[2]), as_sum(part[3])
        return None if then is None or otherwise is None else choice(part[1], then, otherwise)

    def unrounded(part: Formula) -> Formula:
        """With whatever the branches share taken out."""
        if (total := as_sum(part)) is not None and (part in sums or len(total) <= MOST_FACTORED):
            return write(total)
        return apply(part.operator, *part.arguments[:-2], *map(unrounded, part.arguments[-2:]))

    bare, roundings = unrounded(tree), dict.fromkeys(p.rounding for p in pieces if p.rounding)
    return [bare, tree, *(apply(name, bare, step) for name, step in roundings)]


class _Joiner:
    """Grows a decision tree by information gain, with the pieces at its leaves."""

    def __init__(self, sample: Sample, pieces: Sequence[Piece]) -> None:
        self.sample, self.splits = sample, MOST_SPLITS
        self.formulas = [piece.formula for piece in pieces]
        self.right = np.array([sample.right(formula) for formula in self.formulas])
        self.values = np.array([sample.values(formula) for formula in self.formulas])
        keys = [term.formula for p in pieces for term, _ in p.polynomial if term != UNIT]
        keys += [piece.body for piece in pieces if len(piece.polynomial) > 1]
        keys += [x for a, b in combinations(sample.ranked[:4], 2) for x in (a - b, a * b, a + b)]
        self.keys = list(filter(sample.writer.can_write, dict.fromkeys([*sample.ranked, *keys])))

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
        return min(found, key=partial(self.sample.cost, rows=rows))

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
                    yield apply(operator, self.formulas[index], self.tree(rows[~right[index]]))
                    return

    def _split(self, rows: Array, explained: Array) -> Iterator[Formula]:
        """A choice by the test that best tells the pieces apart, and by its nearest rivals."""
        sample, right = self.sample, self.right[:, explained]
        for index in np.argsort(right.sum(axis=1), kind="stable"):  # drop pieces that add nothing
            if not (right[index] & (right.sum(axis=0) == 1)).any():
                right[index] = False
        is_clear = right.sum(axis=0) == 1
        scored = list(self._tests(explained[is_clear], right[:, is_clear]))
        if not scored:
            return
        _, test = min(scored, key=lambda pair: pair[0] + sample.writer.test_bits(pair[1]) / 8)
        holds = sample.values(test)[rows]
        if holds.any() and not holds.all():
            branches = self.tree(rows[holds]), self.tree(rows[~holds])
            yield apply("if_else", test, *branches)
            costs = sample.right(branches[0]).astype(int) - sample.right(branches[1])
            telling = rows[costs[rows] != 0]
            for slack in (0, 1) if test.operator != "equal" else ():
                rivals = best_thresholds(sample, test[1], telling, costs[telling], slack=slack)
                yield from (apply("if_else", rival, *branches) for _, rival in rivals)

    def _tests(self, rows: Array, right: Array) -> Iterator[tuple[float, Formula]]:
        """Each category, and the best thresholds on each key, with the entropy that it leaves."""
        sample, total = self.sample, right.sum(axis=1)[:, None]

        def entropy(counts: Array) -> Array:
            return np.asarray(_entropy(counts) + _entropy(total - counts))

        for tests in sample.categories:
            sample.spend(20, right.size * len(tests))
            inside = right @ np.array([sample.values(t)[rows] for t in tests], dtype=float).T
            yield from zip(entropy(inside).tolist(), tests, strict=True)
        for key in self.keys:
            yield from best_thresholds(sample, key, rows, right, entropy)


def _entropy(counts: Array) -> Array:
    """For each column of counts, the bits to say which piece each of its rows belongs to."""
    totals = counts.sum(axis=0)
    spread = (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)
    return np.asarray(totals * np.log2(np.maximum(totals, 1)) - spread)
