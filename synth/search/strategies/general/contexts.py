"""Meeting in the middle: the top of a program is derived from the goal; the bank fills the rest.

A context is a program with one hole, together with the values that the hole must have. Contexts
are kept as the bank keeps programs: by cost, and one for each vector.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.search.bank import Vector
from synth.search.bank.blocks import Block, Form
from synth.search.bank.store import Store
from synth.search.probes import PROBES, bank_on, probe_rows
from synth.search.problem import Problem

FIRST_ALLOWANCE, GROWTH = 1_000, 3  # the work for each part of a round, and how it grows
ENTRIES_PER_WORK = 12
MOST_PROBES = 32
FALSE_FITS = 3  # programs that fit only the probes, before a row that they miss joins them
NOISY_SUBSETS, NOISY_PROBES = 4, 6
MOST_NOISE = 0.3  # a program that misses a larger share of the rows has not found the rule


class Step(NamedTuple):
    """A production of one or two slots, with the hole in one of them."""

    sort: str
    choice: Choice
    position: int

    @property
    def hole(self) -> str:
        return self.choice.slots[self.position]

    def deepen(self, nodes: tuple[Node, ...]) -> "Context":
        """The context one step deeper, from the outer one and any other operand."""
        return nodes[0], self, nodes[1:]


Context: TypeAlias = "tuple[()] | tuple[Context, Step, tuple[Node, ...]]"


class Found(NamedTuple):
    context: Context
    filling: Node

    def program(self) -> Program:
        context, node = self
        while context:
            context, step, others = context
            node = step.choice(*others[: step.position], node, *others[step.position :])
        program: Program = node
        return program


class Meeting(ABC):
    """Works in rounds: each grows the bank, and then tries contexts on it, cheapest first."""

    def __init__(self, problem: Problem, probes: Sequence[int]) -> None:
        self.problem, self.budget = problem, problem.budget
        self.bank = bank_on(problem, probes)
        self.goal = tuple(problem.goal[i] for i in probes)
        self.forms: dict[Step, Form] = {}
        self.contexts: dict[str, Store] = {}
        self.was_cut_short = False  # in this round, for want of allowance
        self._shortest = problem.progress.ceiling + 1

    @abstractmethod
    def form(self, step: Step) -> Form | None:
        """How the step turns a context, and any operand, into a deeper one; None if it cannot."""

    @abstractmethod
    def new_store(self, sort: str) -> Store: ...

    @abstractmethod
    def root(self) -> Vector:
        """The goal, as a context's values."""

    @abstractmethod
    def fill_holes(self, allowance: int) -> Iterator[Found | None]: ...

    @property
    def ceiling(self) -> int:
        return min(self.problem.progress.ceiling, self._shortest - 1)

    def search(self) -> Generator[Program | None, None, int | None]:
        """Returns a row that the probes lack, if programs keep fitting them and no other rows."""
        problem, false_fits = self.problem, set[Program]()
        for found in self._rounds():
            program = found and found.program()
            if not program or problem.bits(program) > self.ceiling:
                self.budget.spend(program.size if program else 0)
                yield None
                continue
            yield program
            misses = problem.misses(program)
            if len(misses) <= problem.noisy * MOST_NOISE * len(problem.rows):
                self._shortest = problem.bits(program)
                continue
            false_fits.add(program)
            if len(false_fits) == FALSE_FITS:
                return misses[0]
        return None

    def costs(self, allowance: int) -> Iterator[int | None]:
        """The costs of contexts to try in one part of a round, each once their parents are kept."""
        end = self.budget.work + allowance
        for cost in count(1):
            if cost > self.ceiling or not (yield from self.keep(cost - self.least_step)):
                return
            yield cost
            if self.budget.work > end:
                self.was_cut_short = True
                return

    def keep(self, cost: int) -> Generator[None, None, bool]:
        """Store the contexts up to this cost. False if the bank lacks their operands, or memory."""
        for level in range(min(len(store.levels) for store in self.contexts.values()), cost + 1):
            if any(self._lacks_operands(step, level) for step in self.forms):
                return False
            for sort, store in self.contexts.items():
                if len(store.levels) == level:
                    yield from store.fill(self._blocks_to_keep(sort, level))
                if store.engine.is_full:
                    return False
        return True

    def blocks(self, step: Step, cost: int) -> Iterator[tuple[Block, int]]:
        """The step's contexts of this cost, with what their operands cost, cheapest first."""
        outer, spare = self.contexts[step.sort].levels, cost - step.choice.bits
        self.budget.spend(2 + spare // 8)
        if len(step.choice.slots) == 1:
            for segment in outer[spare] if 0 <= spare < len(outer) else ():
                yield Block(self.forms[step], [segment]), 0
            return
        other = 1 - step.position
        slot = step.choice.slots[other]
        dearest = self.bank.level(slot) if slot in self.problem.grammar.sorts else spare
        for own in range(max(0, spare - len(outer) + 1), min(spare, dearest) + 1):
            for contexts in outer[spare - own]:
                for operands in self.bank.operands(step.choice, other, own):
                    yield Block(self.forms[step], [contexts, operands]), own

    def _rounds(self) -> Iterator[Found | None]:
        self._find_steps()
        allowance, has_grown = FIRST_ALLOWANCE, True
        try:
            while self.last_steps and (has_grown or self.was_cut_short):
                has_grown = yield from self._grow_bank(allowance)
                self.was_cut_short = False
                yield from self.fill_holes(allowance)
                allowance *= GROWTH
        finally:
            for store in self.contexts.values():
                store.clear()

    def _find_steps(self) -> None:
        grammar, reached = self.problem.grammar, [self.problem.sort]
        for sort in reached:
            for choice in grammar.sorts[sort]:
                operator = self.problem.semantics.operators[choice.production]
                if len(choice.slots) > 2 or operator.lambdas:
                    continue
                is_symmetric = operator.commutative and len({*choice.slots}) == 1
                for position in range(1 if is_symmetric else len(choice.slots)):
                    step = Step(sort, choice, position)
                    if form := self.form(step):
                        self.forms[step] = form
                        reached += {step.hole}.intersection(grammar.sorts).difference(reached)
        self.contexts = {sort: self.new_store(sort) for sort in reached}
        # A last step of one slot is left to the bank, which need only be one node larger.
        self.last_steps = [step for step in self.forms if len(step.choice.slots) == 2]
        costs = (
            s.choice.bits + grammar.least_bits(s.choice.slots[1 - s.position])
            for s in self.last_steps
        )
        self.least_step = min(costs, default=0)

    def _grow_bank(self, allowance: int) -> Generator[None, None, bool]:
        """Until it is as large as the round can use. False if it will never grow again."""
        bank, end = self.bank, self.budget.work + allowance
        slots = (slot for step in self.last_steps for slot in step.choice.slots)
        sorts = [slot for slot in dict.fromkeys(slots) if slot in self.problem.grammar.sorts]
        self.budget.spend(20)
        if not sorts or all(map(bank.is_exhausted, sorts)):
            return False
        while self.budget.work < end:
            sort = min(sorts, key=bank.level)
            if bank.level(sort) >= self.ceiling or bank.engine.is_full:
                return False
            if len(bank.store(sort)) >= ENTRIES_PER_WORK * allowance:
                break
            bank.step(sort)
            yield None
        return True

    def _lacks_operands(self, step: Step, cost: int) -> bool:
        slots = [
            slot for position, slot in enumerate(step.choice.slots) if position != step.position
        ]
        sorts = self.problem.grammar.sorts
        return any(self.bank.level(s) < cost - step.choice.bits for s in slots if s in sorts)

    def _blocks_to_keep(self, sort: str, cost: int) -> list[Block]:
        if (sort, cost) == (self.problem.sort, 0):
            root = self.root()
            return [Block(Form(tuple, lambda _: root), ())]
        steps = (step for step in self.forms if step.hole == sort)
        return [block for step in steps for block, _ in self.blocks(step, cost)]


def deduce(
    problem: Problem, meeting: Callable[[Problem, Sequence[int]], Meeting]
) -> Iterator[Program | None]:
    """One wrong label spoils a deduction, so noisy rows are tried in several small subsets."""
    if not problem.noisy:
        yield from _refined(problem, meeting, probe_rows(problem))
        return
    rows = probe_rows(problem, max(PROBES, NOISY_SUBSETS * NOISY_PROBES))
    subsets = [rows[start : start + NOISY_PROBES] for start in range(0, len(rows), NOISY_PROBES)]
    subsets = [subset for subset in subsets if len(subset) == NOISY_PROBES] or subsets
    searches = {n: _refined(problem, meeting, subset) for n, subset in enumerate(subsets)}
    spent = dict.fromkeys(searches, 0)
    while spent:
        # Labels are often clean, so the first subset has the largest share.
        turn, before = min(spent, key=lambda n: spent[n] * (n + 1)), problem.budget.work
        try:
            program = next(searches[turn])
        except StopIteration:
            del spent[turn]
            continue
        spent[turn] += problem.budget.work - before + 1
        yield program


def _refined(
    problem: Problem, meeting: Callable[[Problem, Sequence[int]], Meeting], probes: list[int]
) -> Iterator[Program | None]:
    while len(probes) <= MOST_PROBES:
        missed = yield from meeting(problem, probes).search()
        if missed is None or missed in probes:
            return
        probes = [*probes, missed]
