"""The cheapest decision tree over given terms and tests. Sets of rows are the bits of an int.

Nothing here knows what a program is: terms and tests carry theirs along unread.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf, log2
from typing import Any, NamedTuple

SHORTLIST = 12  # tests that get a careful estimate at a node, for each one that is tried
BITS_PER_CONFUSION = 2.0  # what tests cost for each bit of entropy that they must remove


class Term(NamedTuple):
    """What may stand at a leaf."""

    cost: float
    right: int  # the labelled rows that it gets right
    source: Any
    doubtful: int = 0  # the unlabelled rows on which it looks wrong
    fails: int = 0  # the rows of either kind on which it has no value


class Test(NamedTuple):
    cost: float
    holds: int
    source: Any
    doubtful: int = 0  # the unlabelled rows that it seems to send the wrong way


class Tree(NamedTuple):
    """A leaf (`term`), a split (`test`, two branches) or a fallback (`term`, `otherwise`)."""

    cost: float
    rows: int
    term: Term | None = None
    test: Test | None = None
    then: "Tree | None" = None
    otherwise: "Tree | None" = None

    def leaves(self) -> Iterator[tuple[Term, int]]:
        """Each term, with the rows that get its value."""
        if self.term:
            yield self.term, self.rows & ~(self.otherwise.rows if self.otherwise else 0)
        for branch in (self.then, self.otherwise):
            if branch:
                yield from branch.leaves()


class Prices(NamedTuple):
    split: float
    fallback: float = inf  # of `a or else b`, where the grammar has it
    miss: float = inf  # of a wrong labelled row
    doubt: float = 0  # of a doubtful unlabelled row
    support: int = 1  # the fewest right rows that justify a branch
    nests: tuple[bool, bool] = (True, True)  # whether each branch of a split may split again

    def of_test(self, test: Test) -> float:
        return test.cost + self.doubt * test.doubtful.bit_count()


Separator = Callable[[int, int], Test | None]
"""Makes a test that tells the first set of rows from the second."""


@dataclass
class TreeBuilder:
    """Branch and bound over sets of rows, trying the `width` most promising splits of each."""

    labelled: int
    prices: Prices
    spend: Callable[[float], None]
    width: int = 1
    separate: Separator | None = None

    def __post_init__(self) -> None:
        self._solved: dict[int, Tree] = {}
        self._floor: dict[int, float] = {}
        self._estimates: dict[int, float] = {}

    def build(
        self, rows: int, terms: Sequence[Term], tests: Sequence[Test], limit: float = inf
    ) -> Tree | None:
        """The best tree found for these rows that costs less than `limit`."""
        return self._build(rows, sorted(terms, key=_cost), sorted(tests, key=_cost), limit)

    def _build(self, rows: int, terms: list[Term], tests: list[Test], limit: float) -> Tree | None:
        if rows in self._solved:
            return self._solved[rows] if self._solved[rows].cost < limit else None
        if limit <= self._floor.get(rows, 0) or not (terms := self._useful(rows, terms)):
            return None
        best = min((self._leaf(rows, term) for term in terms), key=_cost)
        cheapest_test = tests[0].cost if tests else inf
        cheapest_node = min(self.prices.fallback, self.prices.split + cheapest_test)
        if cheapest_node + 2 * terms[0].cost < min(best.cost, limit) and self._covers(rows, terms):
            tests = self._distinct(rows, tests, min(best.cost, limit) - 2 * terms[0].cost)
            for term in self._fallbacks(rows, terms):
                best = self._fall_back(rows, term, terms, tests, min(best.cost, limit)) or best
            for test in self._promising(rows, terms, tests):
                best = self._split(rows, test, terms, tests, min(best.cost, limit)) or best
        if best.cost >= limit:
            self._floor[rows] = limit
            return None
        self._solved[rows] = best
        return best

    def _only_leaf(self, rows: int, terms: list[Term], _: list[Test], limit: float) -> Tree | None:
        leaves = (self._leaf(rows, term) for term in self._useful(rows, terms))
        return min((leaf for leaf in leaves if leaf.cost < limit), key=_cost, default=None)

    def _leaf(self, rows: int, term: Term) -> Tree:
        misses = (rows & self.labelled & ~term.right).bit_count()
        cost = self._cost_on(rows, term) + (misses and misses * self.prices.miss)
        return Tree(cost, rows, term)

    def _cost_on(self, rows: int, part: Term | Test) -> float:
        return part.cost + self.prices.doubt * (rows & part.doubtful).bit_count()

    def _split(
        self, rows: int, test: Test, terms: list[Term], tests: list[Test], limit: float
    ) -> Tree | None:
        own = self.prices.split + self._cost_on(rows, test)
        first, second = (self._build if nests else self._only_leaf for nests in self.prices.nests)
        then = first(rows & test.holds, terms, tests, limit - own - terms[0].cost)
        otherwise = then and second(rows & ~test.holds, terms, tests, limit - own - then.cost)
        if not then or not otherwise:
            return None
        return Tree(own + then.cost + otherwise.cost, rows, None, test, then, otherwise)

    def _fall_back(
        self, rows: int, term: Term, terms: list[Term], tests: list[Test], limit: float
    ) -> Tree | None:
        own = self.prices.fallback + self._leaf(rows & ~term.fails, term).cost
        otherwise = self._build(rows & term.fails, terms, tests, limit - own)
        return otherwise and Tree(own + otherwise.cost, rows, term, otherwise=otherwise)

    def _fallbacks(self, rows: int, terms: list[Term]) -> list[Term]:
        """The most promising terms that fail on some of the rows and are right on the rest."""
        if self.prices.fallback == inf:
            return []
        estimates = [
            (own + self._estimate(rows & term.fails, terms), position)
            for position, term in enumerate(terms)
            if term.fails & rows & self.labelled
            and (own := self._leaf(rows & ~term.fails, term).cost) < inf
        ]
        return [terms[position] for _, position in heapq.nsmallest(self.width, estimates)]

    def _useful(self, rows: int, terms: list[Term]) -> list[Term]:
        """Cheapest first, the terms that no cheaper one matches or beats on these rows."""
        kept: list[Term] = []
        seen = set()
        for term in terms:
            right, fails, doubtful = term.right & rows, term.fails & rows, term.doubtful & rows
            if right.bit_count() < self.prices.support or (right, fails, doubtful) in seen:
                continue
            seen.add((right, fails, doubtful))
            if not any(
                not right & ~other.right and not (fails | rows & other.doubtful) for other in kept
            ):
                kept.append(term)
        self.spend(10 + len(terms) * 0.5 + len(seen) * len(kept) * 0.05)
        return kept

    def _covers(self, rows: int, terms: list[Term]) -> bool:
        for term in terms:
            rows &= ~term.right
        return self.prices.miss < inf or not rows & self.labelled

    def _distinct(self, rows: int, tests: list[Test], limit: float) -> list[Test]:
        """The cheapest test for each way to split the rows that leaves examples on both sides."""
        labelled = rows & self.labelled
        is_symmetric = self.prices.nests[0] == self.prices.nests[1]
        flipped = rows & -rows if is_symmetric else 0  # a test and its negation are then alike
        first: dict[int, Test] = {}
        for test in tests:
            if test.cost >= limit:
                break
            if 0 != test.holds & labelled != labelled:
                side = rows & test.holds
                first.setdefault(rows ^ side if side & flipped else side, test)
        self.spend(len(tests) * 0.3)
        return list(first.values())

    def _promising(self, rows: int, terms: list[Term], tests: list[Test]) -> list[Test]:
        labelled = rows & self.labelled
        cover = cheap_cover(labelled, terms, self.prices)
        if not self.prices.nests[0]:
            sides = ((labelled & test.holds, test) for test in tests)
            widest = cover if self.prices.miss < inf else terms
            tests = [test for side, test in sides if _mostly_right(side, widest)]
        shortlist = self._purest(rows, cover, tests)
        if self.separate and len(cover) > 1:
            shortlist += self._separating(labelled, cover)
        estimates = [
            self._cost_on(rows, test)
            + self._estimate(labelled & test.holds, terms)
            + self._estimate(labelled & ~test.holds, terms)
            for test in shortlist
        ]
        order = heapq.nsmallest(self.width, range(len(shortlist)), key=estimates.__getitem__)
        return [shortlist[position] for position in order]

    def _purest(self, rows: int, cover: list[Term], tests: list[Test]) -> list[Test]:
        """A quick first cut: the tests that best tell apart the rows of the covering terms."""
        room = SHORTLIST * (self.width + 1)
        if len(tests) <= room:
            return list(tests)
        classes = [rows & _only(term, cover) for term in cover]
        everything = sum(classes)
        total = everything.bit_count()
        spread = [BITS_PER_CONFUSION * n * log2(n or 1) for n in range(total + 1)]
        masks = [test.holds for test in tests]
        scores = [self._cost_on(rows, test) for test in tests]
        for members, sign in [(everything, 1), *((members, -1) for members in classes)]:
            size = members.bit_count()
            change = [sign * (spread[n] + spread[size - n]) for n in range(size + 1)]
            pairs = zip(scores, masks, strict=True)
            scores = [score + change[(mask & members).bit_count()] for score, mask in pairs]
        self.spend(len(tests) * (0.4 + 0.12 * len(classes)))
        return [tests[i] for i in heapq.nsmallest(room, range(len(tests)), key=scores.__getitem__)]

    def _separating(self, rows: int, cover: list[Term]) -> list[Test]:
        """Compound tests that peel off all the rows of one term."""
        assert self.separate
        peeled = cover[:1] if len(cover) == 2 else cover[: self.width + 2]
        made = (self.separate(rows & _only(t, cover), rows & ~t.right) for t in peeled)
        return [test for test in made if test and 0 != test.holds & rows != rows]

    def _estimate(self, rows: int, terms: list[Term]) -> float:
        """Roughly what a tree for these rows will cost: its terms, and telling them apart."""
        rows &= self.labelled
        if rows not in self._estimates:
            cover = cheap_cover(rows, terms, self.prices)
            self.spend(5 + len(terms) * (len(cover) + 1) * 0.2)
            estimate, left, total = 0.0, rows, rows.bit_count()
            for term in cover:
                count = (left & term.right).bit_count()
                estimate += term.cost + BITS_PER_CONFUSION * count * log2(total / count)
                left &= ~term.right
            estimate += 2 * self.prices.split * max(len(cover) - 1, 0)
            self._estimates[rows] = estimate + (left and left.bit_count() * self.prices.miss)
        return self._estimates[rows]


def cheap_cover(rows: int, terms: Sequence[Term], prices: Prices) -> list[Term]:
    """Greedily, the terms that get the most of these rows right for their cost."""
    cover: list[Term] = []
    overhead = 3 * prices.split + 1  # a further branch needs a test as well
    while rows and terms:
        whole = next((term for term in terms if not rows & ~term.right), None)
        best = whole or max(terms, key=lambda t: (rows & t.right).bit_count() / (t.cost + overhead))
        if not rows & best.right or (cover and (rows & best.right).bit_count() < prices.support):
            break
        cover.append(best)
        rows &= ~best.right
    return cover


def _mostly_right(rows: int, terms: Sequence[Term]) -> bool:
    return any(4 * (rows & ~term.right).bit_count() <= rows.bit_count() for term in terms)


def _only(term: Term, cover: Sequence[Term]) -> int:
    """The rows that this term gets right and no other in the cover does."""
    rows = term.right
    for other in cover:
        if other is not term:
            rows &= ~other.right
    return rows


def _cost(part: Term | Test | Tree) -> float:
    return part.cost
