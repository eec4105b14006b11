"""How a grammar writes a conditional, told from what its operators do."""

from collections.abc import Callable
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.language.types import Type, Value
from synth.operators.semantics import Semantics
from synth.search.literals import spells
from synth.search.problem import UNWRITABLE, Problem

MOST_COLUMNS = 24
TRIAL_NUMBERS = (1, 0, 2, 3, 6, 127, 128, 255)
TRIAL_TESTS: dict[Type, tuple[Value, ...]] = {
    Type.WORD: TRIAL_NUMBERS,
    Type.INT: (*TRIAL_NUMBERS, -1, -2),
    Type.NUMBER: (*TRIAL_NUMBERS, -1, -2),
    Type.TEXT: ("", "a", "b c"),
    Type.LIST: ((), (1,), (2, 3)),
}


class Conditional(NamedTuple):
    """A production that returns one of two operands, as a third decides."""

    choice: Choice
    positions: tuple[int, ...]  # of the test, the `then` branch and the other branch
    holds: Callable[[Value], bool]  # whether this value of the test picks the `then` branch
    trigger: Value  # the only value that does, or None if there are several

    @property
    def test_sort(self) -> str:
        return self.choice.slots[self.positions[0]]

    @property
    def branch_sorts(self) -> tuple[str, str]:
        return self.choice.slots[self.positions[1]], self.choice.slots[self.positions[2]]

    def __call__(self, test: Program, then: Program, otherwise: Program) -> Program:
        parts = (test, then, otherwise)
        return self.choice(*(parts[self.positions.index(slot)] for slot in range(3)))


def conditional(problem: Problem) -> Conditional | None:
    """The cheapest conditional at the top of the problem's sort, if the goal has a use for one."""
    outputs = list(dict.fromkeys(g for g in problem.goal[:100] if g not in (None, UNWRITABLE)))
    if len(outputs) < 2:
        return None
    for choice in problem.grammar.sorts[problem.sort]:
        takes_values = not problem.semantics.operators[choice.production].lambdas
        if takes_values and len(choice.slots) == 3 and {*choice.slots} <= {*problem.grammar.sorts}:
            for positions in permutations(range(3)):
                if found := _behaviour(problem.semantics, choice, positions, outputs[:3]):
                    return found
    return None


def _behaviour(
    semantics: Semantics, choice: Choice, positions: tuple[int, ...], outputs: list[Value]
) -> Conditional | None:
    """The choice as a conditional with its slots in these roles, if it acts as one on trials."""
    meaning = semantics.meaning(choice.production)

    def run(*parts: Value) -> Value:
        with suppress(Exception):
            return meaning(*(parts[positions.index(slot)] for slot in range(3)))

    def holds(test: Value) -> bool:
        return bool(run(test, outputs[0], outputs[1]) == outputs[0])

    trials = TRIAL_TESTS.get(semantics.likely_type(choice.slots[positions[0]]), (True, False))
    passing = [test for test in trials if holds(test)]
    if not passing or 2 * len(passing) > len(trials) or passing[0] is False:
        return None  # with the branches swapped, it may pass
    for then, otherwise in permutations(outputs, 2):
        if any(run(t, then, otherwise) != (then if t in passing else otherwise) for t in trials):
            return None
    if passing[0] is True:
        return Conditional(choice, positions, bool, True)
    return Conditional(choice, positions, holds, passing[0] if len(passing) == 1 else None)


def columns(problem: Problem, sort: str) -> list[Program]:
    """The first few columns that a sort can read and whose cells suit it."""
    found = []
    for choice in problem.grammar.sorts.get(sort, ()):
        if not problem.semantics.operators[choice.production].is_identity:
            continue
        terminal = problem.grammar.terminals.get(choice.slots[0])
        if terminal and terminal.is_column:
            kind = problem.semantics.column_type(choice.production, 0)
            names = problem.columns(Type.TEXT if kind is Type.ANY else kind)
            found += [choice(name) for name in names if spells(terminal, name)]
    return found[:MOST_COLUMNS]
