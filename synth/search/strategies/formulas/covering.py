"""Greedy set cover by pieces, each found on a few rows that are likely to share it."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np

from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.pieces import Fitter, Piece, Request, constant_piece
from synth.search.strategies.formulas.sample import CASE_BITS, Sample, nearly_all
from synth.search.strategies.formulas.subsets import Library

KEYS = 4  # variables along which pieces are sought
MOST_PIECES = 12
MOST_WINDOWS = 20
MOST_LEVELS = 40  # of the goal, among which its limits are sought
WINDOW = 9
LONGEST = {False: 3, True: 5}  # terms in a piece; under noise, rows set aside count too


class Covering:
    """Every piece found so far, and the search for those that are missing."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.keys = [sample.goal, *map(sample.values, sample.ranked[:KEYS])]
        self.pieces: dict[Piece, tuple[float, Array]] = {}  # with their bits, and where right
        self._searched: set[tuple[Fitter, Library, bytes]] = set()

    def add(self, piece: Piece) -> None:
        formula = piece.formula
        self.pieces[piece] = self.sample.writer.bits(formula), self.sample.right(formula)

    def cover(
        self, fitter: Fitter, library: Library, work: float
    ) -> Generator[None, None, list[Piece]]:
        """Pieces that explain the most rows, one by one, looking for new ones while work lasts."""
        sample, chosen = self.sample, self.limits()
        end = sample.work + work
        left = np.ones(sample.size, dtype=bool)
        for limit in chosen:
            left &= ~self.pieces[limit][1]
        while left.any() and len(chosen) < MOST_PIECES:
            rows = np.flatnonzero(left)
            commonest = Counter(sample.exact_goal[i] for i in rows.tolist()).most_common(1)[0][0]
            self.add(constant_piece(Fraction(commonest)))
            sample.spend(20 + len(rows) / 10)
            for tried, window in enumerate(islice(self._windows(rows), MOST_WINDOWS)):
                if sample.work >= end or self._is_evident(self._best(left)[1], left, tried):
                    break
                if (key := (fitter, library, np.sort(window).tobytes())) not in self._searched:
                    self._searched.add(key)
                    longest, worth = LONGEST[sample.problem.noisy], partial(self._worth, left)
                    for found in fitter.fit(library, Request(window, left, longest, worth)):
                        if found is not None:
                            self.add(found)
                        yield None
            gain, piece = self._best(left)
            is_lone = np.count_nonzero(self.pieces[piece][1] & left) < min(3, sample.size / 20)
            if (gain <= 0 or is_lone) and sample.problem.noisy:
                break
            chosen.append(piece)
            left &= ~self.pieces[piece][1]
        return chosen

    def limits(self, share: float = 0.05) -> list[Piece]:
        """A floor and a cap, which would bend a fit: goals that recur with hardly any beyond."""
        sample, limits = self.sample, dict[bool, Piece]()
        for goal, count in Counter(sample.exact_goal).most_common(MOST_LEVELS):
            below = np.count_nonzero(sample.goal < float(goal))
            above = sample.size - count - below
            is_extreme = min(below, above) <= min(sample.size / 25, count / 2)
            if count >= max(3, share * sample.size) and is_extreme:
                limits.setdefault(bool(below < above), constant_piece(Fraction(goal)))
        for limit in limits.values():
            self.add(limit)
        return list(limits.values())

    def _best(self, left: Array) -> tuple[float, Piece]:
        """The piece that saves the most bits on the rows that are left, and how many."""
        self.sample.spend(len(self.pieces), len(self.pieces) * len(left) / 4)
        gains = {
            piece: count * self.sample.row_bits - bits - CASE_BITS
            for piece, (bits, right) in self.pieces.items()
            if (count := int(np.count_nonzero(right & left)))
        }
        best = max(gains, key=gains.__getitem__)
        return gains[best], best

    def _worth(self, left: Array, rows: Array) -> float:
        """The most bits at which a piece that is right on these rows would be chosen next."""
        count = int(np.count_nonzero(left[rows]))
        if MOST_PIECES * count < np.count_nonzero(left):
            return 0
        return count * self.sample.row_bits - max(self._best(left)[0] + CASE_BITS, 0)

    def _is_evident(self, piece: Piece, left: Array, windows: int) -> bool:
        """Whether to take this piece after so many windows, or look for a better one."""
        count, total = np.count_nonzero(self.pieces[piece][1] & left), np.count_nonzero(left)
        if count < 2 * WINDOW:
            return bool(count == total >= len(piece.polynomial) + 2)
        return bool(windows * count >= total) or nearly_all(int(count), int(total))

    def _windows(self, rows: Array) -> Iterator[Array]:
        """A few of the rows: any, those of one category, and those at either end of each key."""
        sample = self.sample
        least = 5 if sample.problem.noisy else 2
        if len(rows) < least:
            return
        yield sample.draw(rows, WINDOW)
        tests = [test for tests in sample.categories for test in tests[:3]]
        groups = [rows[sample.values(test)[rows]] for test in tests[:8]]
        groups = [group for group in groups if least <= len(group) < len(rows)]
        yield from (sample.draw(group, WINDOW) for group in groups)
        shares = (4, 12) if len(rows) > 2 * WINDOW else (3, 2, 5)
        for among, share in [(rows, shares[0]), *((g, 3) for g in groups[:2])] + [
            (rows, share) for share in shares[1:]
        ]:
            count = max(math.ceil(len(among) / share), least + sample.problem.noisy)
            for key in self.keys:
                ordered = among[np.argsort(key[among], kind="stable")]
                yield from (sample.draw(end, WINDOW) for end in (ordered[:count], ordered[-count:]))
