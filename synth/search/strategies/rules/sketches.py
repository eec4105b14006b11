"""Sketches: rules in terms of operators alone, which a writer turns into any grammar's programs."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

from synth.language.codes import decimal_from, decimal_parts
from synth.language.grammar import NEVER, Choice
from synth.language.program import Program
from synth.language.types import Type, Value
from synth.operators.declaration import Number
from synth.search.problem import Problem
from synth.search.sketches import Leaf, SketchWriter, Written

Sketch: TypeAlias = tuple[Any, ...]
"""An operator's name, then its arguments' sketches; or else a `column` or a `literal`."""

COLUMN, LITERAL = "<column>", "<literal>"
_ALSO_READS = {Type.NUMBER: (Type.INT, Type.ANY), Type.TEXT: (Type.ANY,)}
_LITERAL_TYPES: dict[type, frozenset[Type]] = {
    str: frozenset([Type.TEXT]),
    tuple: frozenset([Type.LIST]),
}
_ANY_TYPE = frozenset(Type)
_OTHER_TYPES = _ANY_TYPE - {Type.TEXT, Type.LIST}


def column(name: str, kind: Type) -> Sketch:
    return COLUMN, name, kind


def literal(value: Value) -> Sketch:
    return LITERAL, value


def is_leaf(sketch: Sketch) -> bool:
    return sketch[0] in (COLUMN, LITERAL)


def chained(operator: str, parts: Sequence[Sketch]) -> Sketch:
    """`a and (b and c)`."""
    return reduce(lambda rest, part: (operator, part, rest), reversed(parts))


def listed(items: Sequence[Sketch]) -> Sketch:
    return chained("prepend", [*items[:-1], ("singleton", items[-1])])


def weighted_sum(terms: Sequence[tuple[Number, Sequence[Sketch]]]) -> Sketch:
    """`3 * a * b - c`, from each term's weight and factors."""

    def product(weight: Number, factors: Sequence[Sketch]) -> Sketch:
        parts = [literal(decimal_from(*decimal_parts(weight)))] * (weight != 1) + [*factors]
        return reduce(lambda left, right: ("multiply", left, right), parts)

    total = product(*terms[0])
    for weight, factors in terms[1:]:
        size = weight if weight > 0 else -weight
        total = "add" if weight > 0 else "subtract", total, product(size, factors)
    return total


class Writer(SketchWriter[Sketch]):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.semantics, problem.budget.spend)
        self._sort = problem.sort
        sorts = [slot for slot in self.grammar.below(problem.sort) if slot in self.grammar.sorts]
        self._offered = frozenset().union(*map(self.semantics.offered, sorts))
        self._test_sorts = [s for s in sorts if self.semantics.likely_type(s) is Type.BOOL]

    def offers(self, operator: str) -> bool:
        return operator in self._offered

    def program(self, *alternatives: Sketch) -> Program | None:
        """The cheapest of these as a whole answer, or None if the grammar has none of them."""
        written = (self.write(self._sort, sketch) for sketch in alternatives)
        program: Program | None = min(written, key=lambda each: each.bits).node
        return program

    def bits(self, test: Sketch) -> int:
        """The bits of a test in its cheapest place, or NEVER."""
        return min((self.write(sort, test).bits for sort in self._test_sorts), default=NEVER)

    def size(self, test: Sketch) -> int:
        """The nodes of a test that the grammar has."""
        written = (self.write(sort, test) for sort in self._test_sorts)
        program: Program = min(written, key=lambda each: each.bits).node
        return program.size

    def leaf(self, sketch: Sketch) -> Leaf | None:
        if sketch[0] == LITERAL:
            return Leaf(sketch[1], False, _LITERAL_TYPES.get(type(sketch[1]), _OTHER_TYPES))
        return Leaf(sketch[1], True, _ANY_TYPE) if sketch[0] == COLUMN else None

    def calls(self, sketch: Sketch) -> list[tuple[str, Sequence[Sketch]]]:
        return [(sketch[0], sketch[1:])]

    def ways(self, slot: str, sketch: Sketch) -> Iterator[Written]:
        if sketch[0] == "is_true" and slot in self.grammar.sorts:  # a bare column may be a test
            yield self.write(slot, sketch[1])
        yield from super().ways(slot, sketch)

    def suits(self, choice: Choice, arguments: Sequence[Sketch]) -> bool:
        """Whether the production reads each column as the type that the sketch means."""
        for position, argument in enumerate(arguments):
            if argument[0] == COLUMN and choice.slots[position] in self.grammar.terminals:
                kind = self.semantics.column_type(choice.production, position)
                if kind is not argument[2] and kind not in _ALSO_READS.get(argument[2], ()):
                    return False
        return True
