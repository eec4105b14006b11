"""Sketches of formulas, rules and checksums, as programs of whatever grammar the problem has."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import inf

from synth.language.grammar import NEVER, Choice
from synth.language.program import Program
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.sketches import UNWRITTEN, Leaf, SketchWriter, Written
from synth.search.strategies.formulas.formula import ZERO, Sketch, literal

ALSO_READS = {Type.NUMBER: (Type.INT, Type.ANY), Type.TEXT: (Type.ANY,), Type.WORD: (Type.ANY,)}
LITERAL_TYPES: dict[type, set[Type]] = {str: {Type.TEXT}, tuple: {Type.LIST}}
ANY_TYPE = set(Type)
OTHER_TYPES = ANY_TYPE - {Type.TEXT, Type.LIST}


class Writer(SketchWriter[Sketch]):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.semantics, problem.budget.spend)
        self._sort = problem.sort
        sorts = [s for s in self.grammar.below(problem.sort) if s in self.grammar.sorts]
        self._test_sorts = [s for s in sorts if self.semantics.likely_type(s) is Type.BOOL]
        self._offered = frozenset().union(*map(self.semantics.offered, sorts))

    def offers(self, operator: str) -> bool:
        """Whether it may stand anywhere in an answer."""
        return operator in self._offered

    def program(self, *alternatives: Sketch) -> Program | None:
        """The shortest of these as a whole answer, or None if the grammar has none of them."""
        program: Program | None = self.write(self._sort, min(alternatives, key=self.bits)).node
        return program

    def bits(self, sketch: Sketch) -> float:
        """As a whole answer. Infinite where the grammar has no way to say it."""
        return bits if (bits := self.write(self._sort, sketch).bits) < NEVER else inf

    def can_write(self, sketch: Sketch) -> bool:
        return self.bits(sketch) < inf

    def test(self, test: Sketch) -> Written:
        """A test in its cheapest place."""
        ways = (self.write(sort, test) for sort in self._test_sorts)
        return min(ways, key=lambda way: way.bits, default=UNWRITTEN)

    def test_bits(self, test: Sketch) -> int:
        """NEVER where the grammar has no way to say it."""
        return self.test(test).bits

    def leaf(self, sketch: Sketch) -> Leaf | None:
        if sketch[0] == "literal":
            return Leaf(sketch[1], False, LITERAL_TYPES.get(type(sketch[1]), OTHER_TYPES))
        return Leaf(sketch[1], True, ANY_TYPE) if sketch[0] == "column" else None

    def calls(self, sketch: Sketch) -> list[tuple[str, Sequence[Sketch]]]:
        return [(sketch[0], sketch[1:])]

    def ways(self, slot: str, sketch: Sketch) -> Iterator[Written]:
        for synonym in self._synonyms(sketch) if slot in self.grammar.sorts else ():
            yield self.write(slot, synonym)
        yield from super().ways(slot, sketch)

    def suits(self, choice: Choice, arguments: Sequence[Sketch]) -> bool:
        """Whether the production reads each column as the type that the sketch means."""
        if len(choice.slots) != len(arguments):
            return False
        for position, argument in enumerate(arguments):
            if argument[0] == "column" and choice.slots[position] in self.grammar.terminals:
                kind = self.semantics.column_type(choice.production, position)
                if kind is not argument[2] and kind not in ALSO_READS.get(argument[2], ()):
                    return False
        return True

    def _synonyms(self, sketch: Sketch) -> Iterator[Sketch]:
        """Other ways to say the top operator. They win ties."""
        match sketch:
            case "is_true", flag:  # a bare column may be a test
                yield flag
            case "round_places" | "floor_places" | "ceil_places" as name, number, ("literal", 0):
                yield name.replace("places", "whole"), number
            case "floor_whole", ("divide", dividend, divisor):
                yield "quotient", dividend, divisor
            case "ceil_whole", ("divide", dividend, divisor):
                yield "negate", ("quotient", ("negate", dividend), divisor)
            case "at_least" | "greater" as name, left, right if not self.offers(name):
                yield "less" if name == "greater" else "at_most", right, left
            case "negate", number:
                if number[0] == "literal":
                    yield literal(-n if type(n := number[1]) is int else Decimal(n).copy_negate())
                yield "subtract", ZERO, number
