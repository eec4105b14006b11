"""Terms and tests from the bank, a level at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from synth.language.program import Program
from synth.language.types import Type, Value
from synth.search.bank import Bank
from synth.search.bitsets import bitset
from synth.search.probes import spread
from synth.search.problem import Problem
from synth.search.strategies.words.tests import WordTest
from synth.search.unification.pool import Pool, Source
from synth.search.unification.trees import Term, Test

PROBES = 16  # rows of a bank whose values are not packed
MOST_EVALUATED = 100  # entries of one level that are run on the rows that the bank lacks
MOST_TESTS = 30_000


class Enumerated:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        problem = pool.problem
        self.probed: Problem = problem
        if problem.type is not Type.WORD and not problem.is_novel and len(problem.rows) > PROBES:
            self.probed = problem.narrowed(spread(range(len(problem.rows)), PROBES))
        self._has_every_row = len(self.probed.rows) == len(pool.rows)
        self._taken: dict[str, int] = {}  # the first level not yet read

    @property
    def bank(self) -> Bank:
        return self.probed.bank

    def gather(self, work: float) -> Iterator[None]:
        """Grow the sorts of terms and of tests by this much work each; take their new levels."""
        pool, words = self.pool, self.pool.word_test
        test_sort = words.sort if words else pool.form.test_sort
        yield from self._grow(pool.sort, work)
        yield from self._grow(test_sort, work)
        for cost in self._new_levels("terms", pool.sort):
            self._terms(cost)
            yield None
        for cost in self._new_levels("tests", test_sort):
            if len(pool.tests) < MOST_TESTS:
                self._word_tests(words, cost) if words else self._plain_tests(cost)
                yield None

    def _grow(self, sort: str, work: float) -> Iterator[None]:
        bank, budget = self.bank, self.probed.budget
        while work > 0 and bank.level(sort) < self.pool.problem.progress.ceiling:
            before = budget.work
            if not bank.step(sort):
                return
            work -= budget.work - before + 1
            yield None

    def _new_levels(self, purpose: str, sort: str) -> list[int]:
        first, self._taken[purpose] = self._taken.get(purpose, 0), self.bank.level(sort) + 1
        return [cost for cost in range(first, self._taken[purpose]) if self.bank.count(sort, cost)]

    def _terms(self, cost: int) -> None:
        pool = self.pool
        for rows, program in self._matching(pool.sort, cost, self.probed.goal):
            if self._has_every_row and not pool.fallback:
                pool.offer_term(Term(self._bits(pool.sort, cost, program), rows, Source(program)))
            else:
                pool.add_term(program())

    def _plain_tests(self, cost: int) -> None:
        form = self.pool.form
        if form.trigger is None:
            entries = list(islice(self.bank.entries(form.test_sort, cost), MOST_TESTS))
            self.probed.budget.spend(len(entries) * len(self.probed.rows))
            distinct = {bitset(map(form.holds, e.values)): e.program for e in reversed(entries)}
            for test in islice(distinct.values(), MOST_EVALUATED):
                self.pool.add_test(test)
            return
        wanted = (form.trigger,) * len(self.probed.rows)
        for rows, program in self._matching(form.test_sort, cost, wanted):
            bits = self._bits(form.test_sort, cost, program)
            self._offer_test(
                Test(bits, rows, Source(program, program if self.pool.has_plain_tests else None))
            )

    def _word_tests(self, test: WordTest, cost: int) -> None:
        """A word's lowest bit makes a far larger test than the bank could hold whole."""
        wanted = (test.value,) * len(self.probed.rows)
        for rows, word in self._matching(test.sort, cost, wanted):
            source = Source(partial(_wrapped, test.whole, word))
            self._offer_test(Test(cost + test.whole_bits, rows, source))
        if test.lowest_bit:
            for rows, word in self._matching(test.sort, cost, wanted, care=1):
                source = Source(partial(_wrapped, test.lowest_bit, word), word)
                self._offer_test(Test(cost + test.lowest_bit_bits, rows, source))

    def _offer_test(self, test: Test) -> None:
        if self._has_every_row:
            self.pool.offer_test(test)
        else:
            self.pool.add_test(test.source.program())

    def _matching(
        self, sort: str, cost: int, wanted: tuple[Value, ...], care: int | None = None
    ) -> Iterator[tuple[int, Callable[[], Program]]]:
        bank = self.bank
        found = bank.matches(sort, cost, wanted, care)
        self.probed.budget.spend(2 * len(found))
        most = MOST_TESTS if self._has_every_row else MOST_EVALUATED
        for rows, index in islice(found.items(), most):
            yield rows, partial(_program, bank, sort, cost, index)

    def _bits(self, sort: str, cost: int, program: Callable[[], Program]) -> int:
        """An entry's cost is its length, unless it may hold a mined literal."""
        is_length = cost < self.bank.complete_below
        return cost if is_length else self.probed.grammar.bits(program(), sort)


def _program(bank: Bank, sort: str, cost: int, index: int) -> Program:
    program: Program = bank.entry(sort, cost, index).program
    return program


def _wrapped(wrap: Callable[[Program], Program], word: Callable[[], Program]) -> Program:
    return wrap(word())
