"""A few rows to solve on, and the means to write programs in whatever grammar the problem has."""

from collections.abc import Sequence

from synth.language.program import Node, Program
from synth.search.problem import Problem

LEAST_AGREEMENT = 0.7  # of noisy probes, for a program to be worth scoring on every row
USUAL_SIZES = (4, 8, 16, 32, 64)


class Probes:
    def __init__(self, problem: Problem, most: int) -> None:
        self.problem = problem
        chosen = [i for i, value in enumerate(problem.goal[: 2 * most]) if type(value) is int][
            :most
        ]
        self.rows = [problem.rows[i] for i in chosen]
        self.goal: list[int] = [problem.goal[i] for i in chosen]
        self.spare = int((1 - LEAST_AGREEMENT) * len(chosen)) if problem.noisy else 0
        """How many of them a program may miss."""

    @property
    def are_telling(self) -> bool:
        """Whether there is anything but a constant to explain."""
        return len(self.goal) == 1 or len(set(self.goal)) > 1

    def sizes(self) -> list[int]:
        """How many bits the outputs may have: the usual size that holds them, or just enough."""
        width, needed = self.problem.semantics.width, max(self.goal).bit_length()
        usual = [size for size in (*USUAL_SIZES, width) if needed <= size <= width]
        return list(dict.fromkeys([*sorted(usual)[: 2 if needed <= 4 else 1], max(needed, 1)]))

    def agree_with(self, values: Sequence[int | None]) -> bool:
        return sum(a != b for a, b in zip(values, self.goal, strict=True)) <= self.spare

    def are_fit_by(self, program: Program) -> bool:
        problem = self.problem
        is_short = problem.bits(program) <= problem.progress.ceiling
        return is_short and self.agree_with(problem.values(program, self.rows))

    def write(self, operator: str, *operands: Node, sort: str | None = None) -> Program | None:
        """The shortest way to apply the operator; None if there is none, or an operand is None.

        An operand is a program, or the value of a literal or the name of a column.
        """
        sort = sort or self.problem.sort
        programs = []
        for choice in self.problem.semantics.choices(sort, operator):
            children = list(map(self._filling, choice.slots, operands))
            if None not in children:
                programs.append(choice(*children))
        self.problem.budget.spend(15)
        return min(programs, key=lambda p: self.problem.grammar.bits(p, sort), default=None)

    def _filling(self, slot: str, operand: Node) -> Node:
        grammar = self.problem.grammar
        if operand is None:
            return None
        if isinstance(operand, Program):
            is_offered = slot in grammar.sorts and grammar.offers(slot, operand.production)
            return operand if is_offered else None
        if slot in grammar.sorts:
            return self.write("leaf", operand, sort=slot)
        try:
            grammar.terminals[slot].code.bits(operand)
        except (ValueError, TypeError):  # not a literal of this terminal
            return None
        return operand
