"""The productions that a grammar offers for text, found by operator, and programs made of them."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from synth.language.grammar import NEVER, Choice
from synth.language.program import Node, Program
from synth.operators.declaration import DECLARED
from synth.operators.semantics import Semantics
from synth.search.sketches import Writer


class Vocabulary(Writer):
    def __init__(self, semantics: Semantics, sort: str) -> None:
        super().__init__(semantics)
        self.concat = next(iter(semantics.choices(sort, "concat")), None)
        others = [slot for slot in self.concat.slots if slot != sort] if self.concat else []
        self.sort = next((slot for slot in others if slot in self.grammar.sorts), sort)
        """The sort of the pieces that are concatenated."""
        self.offered = self.by_operator(self.sort)

    def by_operator(self, sort: str) -> dict[str, Choice]:
        """The cheapest way that a sort offers each built-in operator."""
        choices = reversed(self.grammar.sorts.get(sort, ()))
        named = ((self.semantics.operators[choice.production], choice) for choice in choices)
        return {o.name: choice for o, choice in named if o.name in DECLARED}

    def slot(self, position: int, *operators: str) -> str:
        """What fills this slot of the first of these operators that is offered; else empty."""
        return next((self.offered[o].slots[position] for o in operators if o in self.offered), "")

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


@lru_cache(maxsize=8)
def vocabulary_of(semantics: Semantics, sort: str) -> Vocabulary:
    return Vocabulary(semantics, sort)
