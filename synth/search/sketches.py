"""Writing a sketch, which names operators and no grammar, as the shortest program that means it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from synth.language.grammar import NEVER, Choice
from synth.language.program import Node
from synth.language.types import Type, Value
from synth.operators.semantics import Semantics

S = TypeVar("S")
NODE_WORK = 8
LITERAL_TYPES = {str: (Type.TEXT,), int: (Type.INT, Type.NUMBER), Decimal: (Type.NUMBER,)}

Sketch: TypeAlias = tuple[Any, ...]
"""The usual kind: an operator's name, then its arguments: sketches, columns and literals."""


class Written(NamedTuple):
    bits: int
    node: Node


class Leaf(NamedTuple):
    value: Value  # a literal, or a column's name
    is_column: bool
    types: Collection[Type]  # that its terminal may have


UNWRITTEN = Written(NEVER, None)


class SketchWriter(ABC, Generic[S]):
    """Dynamic programming over slots and parts of the sketch. A subclass says what those are."""

    def __init__(self, semantics: Semantics, spend: Callable[[int], None] = lambda _: None) -> None:
        self.semantics, self.grammar, self._spend = semantics, semantics.grammar, spend
        self._choices: dict[tuple[str, str], list[Choice]] = {}
        self._written: dict[tuple[str, S], Written] = {}

    @abstractmethod
    def leaf(self, sketch: S) -> Leaf | None: ...

    @abstractmethod
    def calls(self, sketch: S) -> Iterable[tuple[str, Sequence[Any]]]:
        """The ways to say what is no leaf: each an operator's name, and its arguments."""

    def suits(self, choice: Choice, arguments: Sequence[S]) -> bool:
        return len(choice.slots) == len(arguments)

    def write(self, slot: str, sketch: S) -> Written:
        """NEVER bits where the grammar has no way to say it."""
        if (written := self._written.get((slot, sketch))) is None:
            self._spend(NODE_WORK)
            self._written[slot, sketch] = UNWRITTEN  # what a sort that is its own leaf will find
            written = min(self.ways(slot, sketch), key=lambda way: way.bits, default=UNWRITTEN)
            self._written[slot, sketch] = written
        return written

    def ways(self, slot: str, sketch: S) -> Iterator[Written]:
        leaf = self.leaf(sketch)
        if terminal := self.grammar.terminals.get(slot):
            if leaf and leaf.is_column == terminal.is_column and terminal.type in leaf.types:
                try:
                    if leaf.is_column:  # which fails for one that is declared as another type
                        terminal.read(terminal.spell(leaf.value))
                    yield Written(terminal.code.bits(leaf.value), leaf.value)
                except (KeyError, ValueError):
                    return
            return
        for name, arguments in [("leaf", [sketch])] if leaf else self.calls(sketch):
            if (slot, name) not in self._choices:
                self._choices[slot, name] = self.semantics.choices(slot, name)
            for choice in self._choices[slot, name]:
                if self.suits(choice, arguments):
                    parts = list(map(self.write, choice.slots, arguments))
                    if (bits := choice.bits + sum([part.bits for part in parts])) < NEVER:
                        yield Written(bits, choice(*[part.node for part in parts]))


class Writer(SketchWriter[Any]):
    def leaf(self, sketch: Any) -> Leaf | None:
        if isinstance(sketch, tuple):
            return None if sketch[0] else Leaf(sketch[1], True, (sketch[2], Type.ANY))
        value = int(sketch) if isinstance(sketch, Decimal) and sketch == int(sketch) else sketch
        return Leaf(value, False, LITERAL_TYPES[type(value)])

    def calls(self, sketch: Sketch) -> list[tuple[str, Sequence[Any]]]:
        return [(sketch[0], sketch[1:])]


def column(name: str, kind: Type = Type.TEXT) -> Sketch:
    return "", name, kind


def listed(items: Sequence[Any]) -> Sketch:
    """A list of texts, or a table of pairs whose values may be lists."""
    sketch: Sketch = ()
    for item in reversed(items):
        if isinstance(item, tuple):
            entry = item[0], listed(item[1]) if isinstance(item[1], tuple) else item[1]
            sketch = ("table_entry", *entry, sketch) if sketch else ("last_entry", *entry)
        else:
            sketch = ("prepend", item, sketch) if sketch else ("singleton", item)
    return sketch
