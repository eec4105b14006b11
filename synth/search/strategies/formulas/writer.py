"""Formulas as programs of whatever grammar the problem has."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.sketches import Leaf, SketchWriter
from synth.search.strategies.formulas.formula import (
    COLUMN,
    CONSTANT,
    LABEL,
    LEAVES,
    TEXT_COLUMN,
    ZERO,
    Formula,
    apply,
    negated,
)

MIRRORED = {"at_least": "at_most", "greater": "less"}
WHOLE = {"round_places": "round_whole", "floor_places": "floor_whole", "ceil_places": "ceil_whole"}
NUMERIC = (Type.INT, Type.NUMBER, Type.ANY)
TERMINALS = {  # whether a leaf's terminal is a column, and the types that it may have
    COLUMN: (True, NUMERIC),
    TEXT_COLUMN: (True, (Type.TEXT, Type.ANY)),
    CONSTANT: (False, NUMERIC),
    LABEL: (False, (Type.TEXT,)),
}


class Writer(SketchWriter[Formula]):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.semantics, problem.budget.spend)
        self._sort = problem.sort

    def program(self, formula: Formula) -> Program | None:
        """None where the grammar has no way to say it."""
        program: Program | None = self.write(self._sort, formula).node
        return program

    def bits(self, formula: Formula) -> float:
        """Infinite where the grammar has no way to say it."""
        bits = self.write(self._sort, formula).bits
        return bits if bits < NEVER else math.inf

    def test_bits(self, test: Formula) -> float:
        """The bits of a choice by this test, less those of its branches."""
        bits = self.bits(apply("if_else", test, ZERO, ZERO))
        return bits - 2 * self.bits(ZERO) if bits < math.inf else bits

    def shortest(self, formulas: Iterable[Formula]) -> Formula:
        return min(formulas, key=self.bits)

    def leaf(self, sketch: Formula) -> Leaf | None:
        kind = TERMINALS.get(sketch.operator)
        return kind and Leaf(sketch.arguments[0], *kind)

    def calls(self, sketch: Formula) -> Iterator[tuple[str, Sequence[Any]]]:
        for same in _spellings(sketch):
            yield ("leaf", (same,)) if same.operator in LEAVES else same


def _spellings(formula: Formula) -> Iterator[Formula]:
    """The formula and other ways to say its top operator, the most readable first."""
    operator, arguments = formula
    if operator in WHOLE and arguments[1] == ZERO:
        yield from _spellings(apply(WHOLE[operator], arguments[0]))
    yield formula
    if operator in MIRRORED:
        yield apply(MIRRORED[operator], *arguments[::-1])
    elif operator == "negate":
        yield apply("subtract", ZERO, arguments[0])
        if arguments[0].operator == CONSTANT:
            value = arguments[0].arguments[0]
            yield apply(CONSTANT, -value if isinstance(value, int) else value.copy_negate())
    elif operator == "floor_whole" and arguments[0].operator == "divide":
        yield apply("quotient", *arguments[0].arguments)
    elif operator == "ceil_whole" and arguments[0].operator == "divide":
        dividend, divisor = arguments[0].arguments
        yield negated(apply("quotient", negated(dividend), divisor))
