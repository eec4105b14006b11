"""Tests joined by and, or and exclusive or, made to order when no single test will do."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.operators.roles import Role
from synth.operators.semantics import Semantics
from synth.search.unification.pool import Pool, Source
from synth.search.unification.trees import Test

MOST_PAIRED = 40  # operands of `and` or `or` that are tried with all the others
TABLES = ((False, False, False, True), (False, True, True, True), (False, True, True, False))
Pair = tuple[Test, Test]


class Compounds:
    """For tests of a word's lowest bit, the words are joined, inside one test."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        semantics, sort = pool.problem.semantics, pool.form.test_sort
        self._and, self._or, self._xor = (_connective(semantics, sort, table) for table in TABLES)
        self._wrap: Callable[[Program], Program] = lambda test: test
        self._wrap_bits = 0
        words = pool.word_test
        if words and words.lowest_bit and words.value == 1:
            self._and, self._or, self._xor = words.connectives
            self._wrap, self._wrap_bits = words.lowest_bit, words.lowest_bit_bits
        joins = words is None or (words.lowest_bit and words.value == 1)
        operands = [test for test in pool.tests.values() if joins and test.source.operand]
        self._operands = sorted(operands, key=lambda test: test.cost)

    def separate(self, first: int, second: int) -> Test | None:
        """The cheapest pair of tests that together tell one set of rows from the other."""
        if not first or not second or not (self._and or self._or or self._xor):
            return None
        rows = first | second
        distinct: dict[int, Test] = {}
        for test in self._operands:
            distinct.setdefault(test.holds & rows, test)
        self.pool.problem.budget.spend(0.15 * len(self._operands) + 0.6 * len(distinct))
        made = [test for side in (first, second) for test in self._holding_on(side, rows, distinct)]
        return min(made, key=lambda test: test.cost, default=None)

    def _holding_on(self, side: int, rows: int, tests: dict[int, Test]) -> Iterator[Test]:
        """Compounds that, among these rows, hold on exactly one side."""
        other = rows & ~side
        if self._and:
            parts = [(other & ~holds, t) for holds, t in tests.items() if not side & ~holds]
            if pair := self._covering(other, parts):
                yield self._joined(self._and, pair, pair[0].holds & pair[1].holds)
        if self._or:
            parts = [(holds, t) for holds, t in tests.items() if not holds & other]
            if pair := self._covering(side, parts):
                yield self._joined(self._or, pair, pair[0].holds | pair[1].holds)
        if self._xor:
            pairs = [
                (t, tests[holds ^ side]) for holds, t in tests.items() if holds ^ side in tests
            ]
            if pair := min(pairs, key=_cost, default=None):
                yield self._joined(self._xor, pair, pair[0].holds ^ pair[1].holds)

    def _covering(self, rows: int, parts: list[tuple[int, Test]]) -> Pair | None:
        """The cheapest two parts whose union is these rows: one of them has at least half."""
        large = [part for part in parts if 2 * part[0].bit_count() >= rows.bit_count()]
        pairs = []
        for covered, test in large[:MOST_PAIRED]:
            rest = rows & ~covered
            if partner := next((t for more, t in parts if not rest & ~more), None):
                pairs.append((test, partner))
        self.pool.problem.budget.spend(0.07 * len(parts) * (2 + len(large[:MOST_PAIRED])))
        return min(pairs, key=_cost, default=None)

    def _joined(self, choice: Choice, pair: Pair, holds: int) -> Test:
        cost = choice.bits + _cost(pair) - self._wrap_bits
        doubtful = self.pool.likeness.parted(holds) if self.pool.unlabelled else 0
        return Test(cost, holds, Source(partial(self._program, choice, pair)), doubtful)

    def _program(self, choice: Choice, pair: Pair) -> Program:
        return self._wrap(choice(*(test.source.operand() for test in pair)))


def _connective(semantics: Semantics, sort: str, table: tuple[bool, ...]) -> Choice | None:
    for choice in semantics.playing(sort, Role.CONNECTIVE):
        meaning, cases = semantics.meaning(choice.production), product((False, True), repeat=2)
        if choice.slots == (sort, sort) and tuple(meaning(*case) for case in cases) == table:
            return choice
    return None


def _cost(pair: Pair) -> float:
    return pair[0].cost + pair[1].cost
