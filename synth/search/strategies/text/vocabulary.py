"""The productions that a grammar offers for text, found by operator, and programs made of them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce

from synth.language.grammar import NEVER, Choice
from synth.language.program import Node, Program
from synth.language.types import Type, type_of
from synth.operators.declaration import DECLARED
from synth.operators.semantics import Semantics


class Vocabulary:
    def __init__(self, semantics: Semantics, sort: str) -> None:
        self.semantics, self.grammar = semantics, semantics.grammar
        self.concat = next(iter(semantics.choices(sort, "concat")), None)
        others = [slot for slot in self.concat.slots if slot != sort] if self.concat else []
        self.sort = next((slot for slot in others if slot in self.grammar.sorts), sort)
        """The sort of the pieces that are concatenated."""
        self.offered = self.by_operator(self.sort)
        self._literals: dict[tuple[str, int | str], tuple[int, Node]] = {}

    def by_operator(self, sort: str) -> dict[str, Choice]:
        """The cheapest way that a sort offers each built-in operator."""
        choices = reversed(self.grammar.sorts.get(sort, ()))
        named = ((self.semantics.operators[choice.production], choice) for choice in choices)
        return {o.name: choice for o, choice in named if o.name in DECLARED}

    def slot(self, position: int, *operators: str) -> str:
        """What fills this slot of the first of these operators that is offered; else empty."""
        return next((self.offered[o].slots[position] for o in operators if o in self.offered), "")

    def leaves(self, sort: str, *, columns: bool, operator: str = "leaf") -> Iterator[Choice]:
        for choice in self.semantics.choices(sort, operator):
            terminal = self.grammar.terminals.get(choice.slots[0])
            if terminal and terminal.is_column == columns:
                yield choice

    def column(self, slot: str, name: str, operator: str = "leaf") -> Program | None:
        return next(
            (leaf(name) for leaf in self.leaves(slot, columns=True, operator=operator)), None
        )

    def literal(self, slot: str, value: int | str) -> tuple[int, Node]:
        """The bits and the filling that put a value in a slot; NEVER bits where none does."""
        if (slot, value) not in self._literals:
            self._literals[slot, value] = self._spell(slot, value)
        return self._literals[slot, value]

    def bits(self, node: Node, slot: str) -> int:
        """NEVER for a program that this grammar's wiring does not allow."""
        try:
            return self.grammar.bits(node, slot)
        except (KeyError, ValueError, AttributeError):
            return NEVER

    def concatenate(self, pieces: Sequence[Program]) -> Program:
        """Nested on the side where the grammar needs no brackets."""
        if (concat := self.concat) is None:
            return pieces[0]
        if concat.production.slots[0] == concat.production.rule:
            return reduce(lambda start, piece: concat(start, piece), pieces)
        return reduce(lambda rest, piece: concat(piece, rest), reversed(pieces))

    def _spell(self, slot: str, value: int | str) -> tuple[int, Node]:
        if terminal := self.grammar.terminals.get(slot):
            kind = Type.INT if terminal.type is Type.NUMBER else terminal.type
            return (self.bits(value, slot) if kind is type_of(value) else NEVER), value
        for leaf in self.leaves(slot, columns=False):
            if (bits := self.literal(leaf.slots[0], value)[0]) < NEVER:
                return leaf.bits + bits, leaf(value)
        return NEVER, value


@lru_cache(maxsize=8)
def vocabulary_of(semantics: Semantics, sort: str) -> Vocabulary:
    return Vocabulary(semantics, sort)
