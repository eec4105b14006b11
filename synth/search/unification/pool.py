"""The terms and tests found so far for one set of rows, and the programs made of them."""

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import NamedTuple

from synth.language.program import Program
from synth.language.types import Type, Value
from synth.operators.roles import Role
from synth.search.bitsets import bitset, members
from synth.search.plausibility import Expectations
from synth.search.problem import Problem
from synth.search.strategies.words.tests import word_test
from synth.search.unification import literal_costs
from synth.search.unification.forms import Conditional
from synth.search.unification.likeness import Likeness, rough_shape
from synth.search.unification.trees import Prices, Term, Test, Tree

MOST_UNLABELLED = 40
DOUBT_BITS = 60  # against a program that looks wrong on every unlabelled row
MOST_DOUBT_BITS = 6  # for one such row
NOISY_SUPPORT = 3  # a few wrong labels must never earn a branch


class Source(NamedTuple):
    """A program, built only if it is used."""

    program: Callable[[], Program]
    operand: Callable[[], Program] | None = None  # what connectives join, if they take this test


class Pool:
    """Bit i of a set of rows is the problem's row i; its unlabelled rows come after those."""

    def __init__(self, problem: Problem, form: Conditional) -> None:
        self.problem, self.form = problem, form
        self.sort = form.branch_sorts[0]
        self.unlabelled = () if problem.noisy else problem.unlabelled[:MOST_UNLABELLED]
        self.rows = [*problem.rows, *self.unlabelled]
        self.labelled = (1 << len(problem.rows)) - 1
        self.everything = (1 << len(self.rows)) - 1
        self.terms: dict[tuple[int, int, int], Term] = {}
        self.tests: dict[int, Test] = {}
        self.covered = 0
        self.changes = 0
        self.fallback = next(iter(problem.semantics.playing(problem.sort, Role.FALLBACK)), None)
        self.word_test = word_test(problem.semantics, form)
        self.has_plain_tests = form.trigger is True and not self.word_test
        self.prices = self._prices()
        self._programs: set[Program] = set()

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.rows, self.problem.goal, self.problem.budget)

    def add_term(self, program: Program) -> None:
        if program in self._programs:
            return
        self._programs.add(program)
        values = self.problem.values(program, self.rows)
        wrong = self.problem.wrong(values[: len(self.problem.rows)])
        right = self.labelled & ~sum(1 << row for row in wrong)
        fails = bitset(value is None for value in values) if self.fallback else 0
        doubtful = bitset(map(self._is_odd, values)) & ~self.labelled if self.unlabelled else 0
        bits: float = self.problem.grammar.bits(program, self.sort)
        if self.unlabelled and right:
            examples = [self.rows[row] for row in members(right)]
            bits += literal_costs.for_term(
                self.problem.semantics, program, examples, self.unlabelled
            )
        self.offer_term(Term(bits, right, Source(lambda: program), doubtful, fails))

    def offer_term(self, term: Term) -> None:
        key = term.right, term.fails, term.doubtful
        if term.right and (key not in self.terms or term.cost < self.terms[key].cost):
            self.terms[key] = term
            self.changes += 1
            if term.right.bit_count() >= self.prices.support:
                self.covered |= term.right

    def add_test(self, program: Program) -> None:
        values = self.problem.values(program)
        holds = bitset(map(self.form.holds, values))
        if holds in (0, self.labelled):
            return
        bits: float = self.problem.grammar.bits(program, self.form.test_sort)
        if self.unlabelled:
            more = self.problem.values(program, self.unlabelled)
            holds |= bitset(map(self.form.holds, more)) << len(values)
            bits += literal_costs.for_test(self.problem.semantics, program, self._expected)
        source = Source(lambda: program, (lambda: program) if self.has_plain_tests else None)
        self.offer_test(Test(bits, holds, source))

    def offer_test(self, test: Test) -> None:
        splits = 0 != test.holds & self.labelled != self.labelled
        if splits and (test.holds not in self.tests or test.cost < self.tests[test.holds].cost):
            if self.unlabelled:
                test = test._replace(doubtful=self.likeness.parted(test.holds))
            self.tests[test.holds] = test
            self.changes += 1

    def reads_row(self, program: Program) -> bool:
        return bool(list(self.problem.grammar.columns_read(program)))

    def program(self, tree: Tree) -> Program:
        if tree.test and tree.then and tree.otherwise:
            branches = self.program(tree.then), self.program(tree.otherwise)
            return self._factored(tree.test.source.program(), *branches)
        assert tree.term
        term: Program = tree.term.source.program()
        if tree.otherwise and self.fallback:
            return self.fallback(term, self.program(tree.otherwise))
        return term

    def _factored(self, test: Program, then: Program, otherwise: Program) -> Program:
        """The conditional, moved inward past whatever its two branches have in common."""
        pairs = enumerate(zip(then.children, otherwise.children, strict=False))
        differing = [position for position, (one, other) in pairs if one != other]
        if then.production == otherwise.production and len(differing) == 1:
            position, problem = differing[0], self.problem
            sort = problem.grammar.sort_of(then.production.slots[position])
            is_lambda = position in problem.semantics.operators[then.production].lambdas
            if not is_lambda and (sort, sort) == self.form.branch_sorts and all(self.prices.nests):
                inner = self._factored(test, then.children[position], otherwise.children[position])
                return then.with_child(position, inner)
        return self.form(test, then, otherwise)

    def _prices(self) -> Prices:
        problem, choice = self.problem, self.form.choice
        fallback = self.fallback.bits if self.fallback else inf
        nests = tuple(problem.grammar.offers(s, choice.production) for s in self.form.branch_sorts)
        prices = Prices(choice.bits, fallback, nests=(nests[0], nests[1]))
        if problem.noisy:
            rows = len(problem.rows)
            miss = (problem.price(rows // 8 + 1) - problem.price(0)) / (rows // 8 + 1)
            return prices._replace(miss=miss, support=NOISY_SUPPORT)
        doubt = min(DOUBT_BITS / max(len(self.unlabelled), 1), MOST_DOUBT_BITS)
        return prices._replace(doubt=doubt)

    def _is_odd(self, value: Value) -> bool:
        """Whether a value on an unlabelled row is missing, or shaped like no example's."""
        if value is None:
            return True
        return self.problem.type is Type.TEXT and rough_shape(value) not in self._shapes

    @cached_property
    def _expected(self) -> Expectations:
        return Expectations(self.problem.rows, self.unlabelled)

    @cached_property
    def _shapes(self) -> set[str]:
        return {rough_shape(goal) for goal in self.problem.goal if isinstance(goal, str)}
