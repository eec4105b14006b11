"""Undo invertible operators from the top, and look what is left up in the bank."""

from collections.abc import Iterator
from functools import partial

from synth.language.program import Program
from synth.search.bank import Vector
from synth.search.bank.blocks import Form, rowwise
from synth.search.bank.store import Store
from synth.search.problem import Problem
from synth.search.strategies.general.contexts import Found, Meeting, Step, deduce


def invert(problem: Problem) -> Iterator[Program | None]:
    return deduce(problem, Inversion)


class Inversion(Meeting):
    def form(self, step: Step) -> Form | None:
        semantics, bank = self.problem.semantics, self.bank
        operator = semantics.operators[step.choice.production]
        if (
            operator.inverse is None
            or operator.guard
            or step.hole not in self.problem.grammar.sorts
        ):
            return None
        width = {"width": semantics.width} if operator.sized else {}
        apply = rowwise(partial(operator.inverse, step.position, **width), strict=True)
        others = [p for p in range(len(step.choice.slots)) if p != step.position]
        slots = [bank.store(step.sort).type, *(bank.slot_type(step.choice, p) for p in others)]
        code = None
        if operator.kernel_inverse:
            expression = operator.kernel_inverse[step.position]
            code = bank.engine.code(expression, slots, bank.store(step.hole).type)
        return Form(step.deepen, apply, code, total=True)

    def new_store(self, sort: str) -> Store:
        return Store(self.bank.engine, self.bank.store(sort).type)

    def root(self) -> Vector:
        return self.goal

    def fill_holes(self, allowance: int) -> Iterator[Found | None]:
        for cost in self.costs(allowance):
            for step in self.last_steps if cost else ():
                yield from self._look_up(step, cost or 0)
            yield None

    def _look_up(self, step: Step, cost: int) -> Iterator[Found | None]:
        for block, _ in self.blocks(step, cost):
            for hit in self.bank.store(step.hole).meet(block, self.ceiling - cost):
                yield hit and Found(hit[0], hit[1].program)
                if hit and cost + hit[1].cost > self.ceiling:  # the rest were chosen too loosely
                    yield from self._look_up(step, cost)
                    return
