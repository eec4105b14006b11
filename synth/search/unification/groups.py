"""Terms from searches on groups of rows: first a term for every row, then ever larger groups."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from synth.search import portfolio
from synth.search.bitsets import members
from synth.search.probes import spread
from synth.search.problem import Problem, Strategy
from synth.search.unification.pool import Pool
from synth.search.unification.trees import Tree, cheap_cover

MOST_ROWS = 8  # of a group, given to one search
POLISH = 1.0  # after a fit, a search looks on for this many times the work that it took
LEAST_POLISH = 4_000
SEED_ROWS = 3  # under noise, a first term must fit this many rows
SEED_EFFORT = 3  # a row with no term at all is worth this many times the work
MOST_FAILED_SEEDS = 3  # under noise, where the rows may be mislabelled
MOST_MERGED = 12  # terms of a cover that are tried in pairs


class Groups:
    """One pass, in which each search gets the same work."""

    def __init__(self, pool: Pool, strategies: Sequence[Strategy], work: float) -> None:
        self.pool, self.strategies, self.work = pool, strategies, work
        self._failed: list[int] = []
        self._tried: set[int] = set()

    def cover(self, spared: float) -> Iterator[None]:
        """Look for a term for each row that has none, until at most this share of them is left."""
        pool, failures = self.pool, 0
        for row in members(pool.labelled):
            uncovered = pool.labelled & ~pool.covered
            if uncovered.bit_count() <= spared * len(pool.problem.rows):
                return
            if uncovered >> row & 1:
                group = self._with_neighbours(row) if pool.problem.noisy else 1 << row
                failures += not (yield from self._solve(group, SEED_EFFORT))
                if failures > MOST_FAILED_SEEDS * pool.problem.noisy:
                    return

    def merge(self) -> Iterator[None]:
        """Look for one term in place of two, the most alike first, until no pair is left."""
        while pairs := self._untried_pairs():
            for pair in pairs:
                if (yield from self._solve(pair)):
                    break

    def follow_tests(self, most: int) -> Iterator[None]:
        """Look for a term for each side of the cheapest tests."""
        pool, sides = self.pool, set[int]()
        for test in sorted(pool.tests.values(), key=pool.prices.of_test):
            both = sorted((test.holds, pool.everything & ~test.holds), key=self._examples)
            if len(sides) < 2 * most and both[0] & pool.labelled not in sides:
                sides.update(side & pool.labelled for side in both)
                for side in both:
                    if not self._is_solved(side):
                        yield from self._solve(side)

    def refit(self, tree: Tree) -> Iterator[None]:
        """Search again for each leaf, now that it is known which unlabelled rows reach it."""
        for term, rows in list(tree.leaves()):
            yield from self._solve(rows & (term.right | ~self.pool.labelled))

    def _untried_pairs(self) -> list[int]:
        pool = self.pool
        terms = sorted(pool.terms.values(), key=lambda term: term.cost)
        left, groups = pool.labelled, []
        for term in cheap_cover(left, terms, pool.prices)[:MOST_MERGED]:
            groups.append(spread(list(members(left & term.right)), MOST_ROWS // 2))
            left &= ~term.right
        likeness = {
            sum(1 << row for row in first + second): max(
                pool.likeness.between(one, other) for one in first for other in second
            )
            for first, second in combinations(groups, 2)
        }
        untried = [rows for rows in likeness if self._is_open(rows)]
        return sorted(untried, key=lambda rows: -likeness[rows])

    def _with_neighbours(self, row: int) -> int:
        others = members(self.pool.labelled & ~self.pool.covered & ~(1 << row))
        nearest = sorted(others, key=lambda other: -self.pool.likeness.between(row, other))
        return sum(1 << member for member in [row, *nearest[: SEED_ROWS - 1]])

    def _examples(self, rows: int) -> int:
        return (rows & self.pool.labelled).bit_count()

    def _is_solved(self, rows: int) -> bool:
        return any(not rows & self.pool.labelled & ~t.right for t in self.pool.terms.values())

    def _is_open(self, rows: int) -> bool:
        """Whether a search may still succeed. The whole problem is left to other strategies."""
        if rows in self._tried or not 0 < self._examples(rows) < len(self.pool.problem.rows):
            return False
        return all(failed & ~rows for failed in self._failed)

    def _solve(self, rows: int, effort: float = 1) -> Generator[None, None, bool]:
        """Whether a term fits the group. Whatever the search turns up joins the pool."""
        if not self._is_open(rows):
            return False
        self._tried.add(rows)
        problem = self._posed(rows)
        budget, spent, end, fits = problem.budget, 0, effort * self.work, False
        before = budget.work
        for found in portfolio.candidates([problem]):
            if found:
                self.pool.add_term(found[1])
            spent += budget.work - before
            if found and not problem.misses(found[1]) and not fits:
                fits, end = True, spent + max(LEAST_POLISH, POLISH * spent)
            yield None
            before = budget.work
            if spent >= end:
                break
        if not fits:
            self._failed.append(rows & self.pool.labelled)
        return fits

    def _posed(self, rows: int) -> Problem:
        pool = self.pool
        examples = spread(list(members(rows & pool.labelled)), MOST_ROWS)
        blank = rows & ~pool.labelled or (pool.unlabelled and pool.likeness.following(rows))
        return replace(
            pool.problem.narrowed(examples, exact=True),
            sort=pool.sort,
            strategies=self.strategies,
            unlabelled=[pool.rows[row] for row in members(blank or 0)],
        )
