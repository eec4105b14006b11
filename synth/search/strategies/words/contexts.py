"""The tops of programs on words, derived from the goal.

A context is a program with one hole, together with the bits that the hole must have. Contexts
are kept as the bank keeps programs: by cost, and one for each vector.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeAlias

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.language.types import Type
from synth.search.bank import Bank
from synth.search.bank.blocks import Block, Form
from synth.search.bank.store import Store
from synth.search.problem import Problem
from synth.search.strategies.words.goals import GoalEngine, Move
from synth.search.strategies.words.literals import constant_fillers

MOVES = {
    "bvnot": ("NOT",),
    "bvneg": ("NEGATE",),
    "bvxor": ("XOR", "XOR"),
    "bvand": ("AND", "AND"),
    "bvor": ("OR", "OR"),
    "bvadd": ("ADD", "ADD"),
    "bvsub": ("SUBTRACT", "SUBTRACT_FROM"),
    "bvmul": ("MULTIPLY", "MULTIPLY"),
    "bvshl": ("SHIFT_LEFT",),
    "bvlshr": ("SHIFT_RIGHT",),
    "rotate_left": ("ROTATE_LEFT",),
    "rotate_right": ("ROTATE_RIGHT",),
}
"""By the kernel's name for an operator: the move for a hole in each position."""


class Step(NamedTuple):
    """A production of one or two slots, with the hole in one of them."""

    sort: str
    choice: Choice
    position: int

    @property
    def hole(self) -> str:
        return self.choice.slots[self.position]

    @property
    def others(self) -> tuple[str, ...]:
        return self.choice.slots[: self.position] + self.choice.slots[self.position + 1 :]

    def deepen(self, nodes: tuple[Node, ...]) -> "Context":
        """The context one step deeper, from the outer one and any other operand."""
        return nodes[0], self, nodes[1:]


Context: TypeAlias = "tuple[()] | tuple[Context, Step, tuple[Node, ...]]"


def filled(context: Context, node: Node) -> Program:
    while context:
        context, step, others = context
        node = step.choice(*others[: step.position], node, *others[step.position :])
    program: Program = node
    return program


class Contexts:
    def __init__(self, problem: Problem, bank: Bank) -> None:
        self.problem, self.bank, self.sorts = problem, bank, problem.grammar.sorts
        self.engine = GoalEngine(bank.engine)
        self.forms: dict[Step, Form] = {}
        reached = [problem.sort]
        for sort in reached if self.engine.words.pack(bank.goal) else ():
            for step, move in self._steps(sort):
                self.forms[step] = Form(step.deepen, Move(move))
                reached += {step.hole}.intersection(self.sorts).difference(reached)
        self.stores = {sort: Store(self.engine, Type.WORD) for sort in reached}

    def keep(self, cost: int) -> Generator[None, None, bool]:
        """Store the contexts up to this cost. False if the bank lacks their operands, or memory."""
        needs = [(s, step) for step in self.forms for s in step.others if s in self.sorts]
        for level in range(min(len(store.levels) for store in self.stores.values()), cost + 1):
            if any(self.bank.level(slot) < level - step.choice.bits for slot, step in needs):
                return False
            for sort, store in self.stores.items():
                if len(store.levels) == level:
                    yield from store.fill(self._blocks_to_keep(sort, level))
                if store.engine.is_full:
                    return False
        return True

    def blocks(self, step: Step, cost: int) -> Iterator[tuple[Block, int]]:
        """The step's contexts of this cost, with what their operands cost, cheapest first."""
        outer, spare = self.stores[step.sort].levels, cost - step.choice.bits
        self.problem.budget.spend(2 + spare // 8)
        if not step.others:
            for segment in outer[spare] if 0 <= spare < len(outer) else ():
                yield Block(self.forms[step], [segment]), 0
            return
        dearest = self.bank.level(step.others[0]) if step.others[0] in self.sorts else spare
        for own in range(max(0, spare - len(outer) + 1), min(spare, dearest) + 1):
            for contexts in outer[spare - own]:
                for operands in self.bank.operands(step.choice, 1 - step.position, own):
                    yield Block(self.forms[step], [contexts, operands]), own

    def _steps(self, sort: str) -> Iterator[tuple[Step, str]]:
        for choice in self.sorts[sort]:
            operator = self.problem.semantics.operators[choice.production]
            moves = MOVES.get(operator.kernel, ()) if isinstance(operator.kernel, str) else ()
            is_symmetric = operator.commutative and len({*choice.slots}) == 1
            for position, move in enumerate(moves[:1] if is_symmetric else moves):
                step = Step(sort, choice, position)
                if step.hole in self.sorts or constant_fillers(self.problem, step.hole):
                    yield step, move

    def _blocks_to_keep(self, sort: str, cost: int) -> list[Block]:
        if (sort, cost) == (self.problem.sort, 0):
            goal, every_bit = self.bank.goal, (1 << self.problem.semantics.width) - 1
            return [Block(Form(tuple, lambda _: [(*goal, *[every_bit] * len(goal))]), ())]
        steps = (step for step in self.forms if step.hole == sort)
        return [block for step in steps for block, _ in self.blocks(step, cost)]
