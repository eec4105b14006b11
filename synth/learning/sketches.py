"""Text programs written as nested tuples: `("upper", Column("name"))`, in any grammar that can."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from synth.language.program import Production, Program
from synth.language.types import Type, type_of
from synth.operators.semantics import Semantics
from synth.search.sketches import Leaf, SketchWriter


class Column(NamedTuple):
    name: str


class TextWriter(SketchWriter[Any]):
    def __init__(self, semantics: Semantics) -> None:
        super().__init__(semantics)
        start = self.grammar.start
        self._wrappers = {w.slots[0]: w for w in semantics.choices(start, "domain")}
        texts = (s for s in (start, *self._wrappers) if semantics.written_type(s) is Type.TEXT)
        self.sort = next((sort for sort in texts if "concat" in semantics.offered(sort)), None)
        """The domain that builds text, if the grammar has one."""

    def leaf(self, sketch: Any) -> Leaf | None:
        if isinstance(sketch, Column):
            return Leaf(sketch.name, True, (Type.TEXT,))
        return None if isinstance(sketch, tuple) else Leaf(sketch, False, (type_of(sketch),))

    def calls(self, sketch: Any) -> Iterable[tuple[str, Sequence[Any]]]:
        return [(sketch[0], sketch[1:])]

    def text(self, sketch: Any) -> Program | None:
        """None where the grammar cannot say it."""
        return self.write(self.sort, sketch).node if self.sort else None

    def whole(self, text: Program) -> Program:
        """As a program of the whole grammar."""
        return self._wrappers[self.sort](text) if self.sort in self._wrappers else text

    def body(self, whole: Program) -> Program | None:
        """The inverse of `whole`; None for a program of another domain."""
        if self.sort not in self._wrappers:
            return whole if self.sort else None
        return (
            whole.children[0] if whole.production == self._wrappers[self.sort].production else None
        )

    def other_domains(self) -> set[Production]:
        return {w.production for sort, w in self._wrappers.items() if sort != self.sort}
