"""The strategy: gather terms and tests in rounds, and join them after each."""

from collections.abc import Iterator, Sequence
from math import inf

from synth.language.program import Program
from synth.language.types import Type
from synth.search import local, unification
from synth.search.budget import SECOND
from synth.search.probes import spread
from synth.search.problem import Problem, Strategy
from synth.search.strategies import general, tables
from synth.search.unification.compounds import Compounds
from synth.search.unification.enumerated import Enumerated
from synth.search.unification.forms import Conditional, conditional
from synth.search.unification.groups import Groups
from synth.search.unification.pool import Pool
from synth.search.unification.solved_tests import SolvedTests
from synth.search.unification.tables import add_tables
from synth.search.unification.trees import Tree, TreeBuilder

MOST_ROWS = 128
MOST_ADDED_ROWS = 32
ROUNDS = 24  # each has twice the work of the last
FIRST_BANK_WORK, FIRST_WORD_WORK = 4_000, 1_000
FIRST_GROUP_WORK = 32_000
FIRST_WORD_GROUPS = 2  # rounds for which words are left to the bank
LIKELY_NOISE = 0.1  # the share of rows that the first pass may leave without a term
WIDEST = 4
TESTS_FOLLOWED = 4
LONE_ROW_WAIT = 0.1 * SECOND  # for a tree with a branch that only one example takes
LISTING_WAIT = 0.8 * SECOND  # for one in which several such branches are constants
PARTIAL_WAIT = 0.3 * SECOND  # for a tree that leaves some examples unexplained
PARTIAL_MISS_BITS = 100
MOST_WAIT = 0.08  # of the timeout


def branch(problem: Problem) -> Iterator[Program | None]:
    """Works on a sample of the rows, and starts again with any exact rows that its tree misses."""
    form = conditional(problem)
    if form is None or unification.is_settled(problem):
        return
    rows = spread(range(len(problem.rows)), MOST_ROWS)
    known: list[Program] = []
    while True:
        sample = problem if len(rows) == len(problem.rows) else problem.narrowed(rows)
        search = Search(sample, form, known)
        for program in search.programs():
            yield program
            if unification.is_settled(problem):
                return
            missed = problem.misses(program) if program and not problem.noisy else []
            if missed and set(rows).isdisjoint(missed):
                rows += spread(missed, MOST_ADDED_ROWS)
                known = search.leaves()
                break
        else:
            return


class Search:
    def __init__(self, problem: Problem, form: Conditional, known: Sequence[Program]) -> None:
        self.problem, self.pool = problem, Pool(problem, form)
        self.solved_tests = SolvedTests(self.pool)
        self.best: Tree | None = None
        self._built = (-1, 0)
        self._due = inf
        for term in known:
            self.pool.add_term(term)

    def leaves(self) -> list[Program]:
        return [term.source.program() for term, _ in self.best.leaves()] if self.best else []

    def programs(self) -> Iterator[Program | None]:
        """Ever better trees. One that rests on few rows waits, lest it end the search too soon."""
        budget, work, shown = self.problem.budget, 0, None
        before, partial_due = budget.work, PARTIAL_WAIT
        for _ in self._rounds():
            work += budget.work - before
            if self.best and self.best is not shown and work >= self._due:
                shown = self.best
                yield self.pool.program(shown)
            if work >= partial_due:
                partial_due *= 2
                yield self._partial()
            yield None
            before = budget.work
        if self.best:
            yield self.pool.program(self.best)

    def _partial(self) -> Program | None:
        """While nothing fits every typed example: a tree for the kinds that have several."""
        problem, pool = self.problem, self.pool
        has_fit = problem.progress.best is not None and not problem.misses(problem.progress.best)
        if has_fit or problem.noisy or not pool.unlabelled:
            return None
        prices = pool.prices._replace(miss=PARTIAL_MISS_BITS, support=2)
        builder = TreeBuilder(pool.labelled, prices, problem.budget.spend)
        tree = builder.build(pool.everything, list(pool.terms.values()), list(pool.tests.values()))
        return tree and pool.program(tree)

    def _rounds(self) -> Iterator[None]:
        """Among words and in a user's language, the bank finds most terms. Elsewhere groups do."""
        enumerated = Enumerated(self.pool)
        is_words = self.problem.type is Type.WORD
        for number in range(ROUNDS):
            work = (FIRST_WORD_WORK if is_words else FIRST_BANK_WORK) * 2**number
            yield from enumerated.gather(work)
            if is_words or self.problem.is_novel:
                yield from self._show(min(1 + number // 2, WIDEST))
                if number >= FIRST_WORD_GROUPS:
                    yield from self._search_groups(work / 2, passes=1)
            else:
                yield from self._search_groups(FIRST_GROUP_WORK * 3**number, passes=number)
            yield from self._show(min(1 + number // 2 if is_words else 2 + number, WIDEST))

    def _show(self, width: int) -> Iterator[None]:
        self._join(width)
        self._due = self._wait()
        yield None

    def _wait(self) -> float:
        """The work to do before the best tree is shown."""
        if not self.best:
            return inf
        pool = self.pool
        leaves = self.best.leaves()
        lone = [term for term, rows in leaves if (rows & pool.labelled).bit_count() == 1]
        listed = [term for term in lone if not pool.reads_row(term.source.program())]
        is_thin = lone and not self.problem.may_memorise
        wait = LISTING_WAIT if len(listed) > 1 else LONE_ROW_WAIT if is_thin else 0
        return min(wait, self.problem.budget.timeout * SECOND * MOST_WAIT)

    def _search_groups(self, work: float, passes: int) -> Iterator[None]:
        pool, noisy = self.pool, self.problem.noisy
        groups = Groups(pool, self._strategies(passes), work)
        yield from groups.cover(spared=noisy * LIKELY_NOISE / (1 + passes))
        yield from add_tables(pool)
        if not pool.word_test:
            yield from self.solved_tests.of_columns(reads_numbers=passes > 0 or not noisy)
        if noisy:  # each term is borne out by several rows, so a first tree need not wait
            yield from self._show(2)
        yield from groups.merge()
        yield from add_tables(pool)
        if passes and not pool.word_test:
            yield from groups.follow_tests(TESTS_FOLLOWED * passes)
        self._join(2)
        if self.best and self.problem.type is Type.TEXT and (passes or not noisy):
            yield from self.solved_tests.of_parts(self.leaves())
            self._join(2)
        if self.best and pool.unlabelled:
            yield from groups.refit(self.best)

    def _strategies(self, passes: int) -> list[Strategy]:
        listing = (*unification.STRATEGIES, *tables.STRATEGIES)  # they fit any few rows
        others = [s for s in self.problem.strategies if s not in listing]
        special = [
            s
            for s in others
            if s not in (*general.STRATEGIES, *local.STRATEGIES) and s.suits(self.problem)
        ]
        return special if special and not passes else others

    def _join(self, width: int) -> None:
        pool = self.pool
        if (pool.changes, width) <= self._built:
            return
        if pool.covered != pool.labelled and not self.problem.noisy:
            return
        self._built = pool.changes, width
        spend, separate = self.problem.budget.spend, Compounds(pool).separate
        builder = TreeBuilder(pool.labelled, pool.prices, spend, width, separate)
        terms, tests = list(pool.terms.values()), list(pool.tests.values())
        limit = self.best.cost if self.best else inf
        if better := builder.build(pool.everything, terms, tests, limit):
            self.best, self._due = better, inf
