"""Candidates come in blocks: one operator over every combination of a few runs of entries."""

import math
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, product
from typing import Any, NamedTuple, Protocol

from synth.language.program import Node
from synth.language.types import Value
from synth.operators.columnwise import over_columns
from synth.search.bank.cells import Packing
from synth.search.bank.expressions import Code

Vector = tuple[Value, ...]


class Reads(IntEnum):
    """The innermost thing that a program's value depends on."""

    NOTHING = 0
    COLUMNS = 1
    ITEM = 2


class Entry(NamedTuple):
    cost: int  # its bits, less any discount on mined literals
    values: Vector
    program: Node
    reads: Reads = Reads.COLUMNS  # the bank does not keep track of it


class Cells(NamedTuple):
    """Some consecutive packed vectors."""

    source: Any  # a table, or bytes
    start: int
    stop: int


class Segment(Protocol):
    """A run of entries of one cost."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Entry: ...
    def __iter__(self) -> Iterator[Entry]: ...
    def cells(self, packing: Packing, /) -> Cells | None:
        """None unless every entry can be packed so."""


class Listed(list[Entry]):
    """A segment of Python objects."""

    _cells: dict[Packing, Cells | None] | None = None

    def cells(self, packing: Packing) -> Cells | None:
        self._cells = self._cells or {}
        if packing not in self._cells:
            vectors = packing.pack([value for entry in self for value in entry.values])
            self._cells[packing] = None if vectors is None else Cells(vectors, 0, len(self))
        return self._cells[packing]


Apply = Callable[[Sequence[Sequence[Entry]]], list[Vector]]
"""From the operands of some candidates to their values."""


class Form(NamedTuple):
    """An operator in each of the ways that a block can run it."""

    build: Callable[[tuple[Node, ...]], Node]  # the candidate's program, from its operands'
    apply: Apply
    fast: Code | None = None
    strict: bool = True


class Block:
    """Its candidates are numbered from 0, with the last operand changing fastest."""

    def __init__(self, form: Form, segments: Sequence[Segment]) -> None:
        self.form, self.segments = form, segments
        self._from_the_last = [(segment, len(segment)) for segment in reversed(segments)]
        self.size = math.prod([length for _, length in self._from_the_last])

    def operands(self, position: int) -> Sequence[Entry]:
        operands = []
        for segment, length in self._from_the_last:
            position, index = divmod(position, length)
            operands.append(segment[index])
        return operands[::-1]

    def all_operands(self) -> Iterator[Sequence[Entry]]:
        listed = [segment for segment in self.segments if isinstance(segment, Listed)]
        if len(listed) == len(self.segments):
            return product(*listed)
        return map(self.operands, range(self.size))

    def program(self, operands: Sequence[Entry]) -> Node:
        return self.form.build(tuple([operand.program for operand in operands]))


def rowwise(meaning: Callable[..., Value], strict: bool) -> Apply:
    """A meaning applied on each row of each candidate, failing as `Semantics` has it fail."""
    apply = over_columns(meaning, strict)

    def together(candidates: Sequence[Sequence[Entry]]) -> list[Vector]:
        slots, rows = zip(*candidates, strict=True), len(candidates[0][0].values)
        values = apply([[*chain.from_iterable([e.values for e in slot])] for slot in slots])
        if not values or values[0] is values[-1] is None:  # one of them may have been abandoned
            return [apply([operand.values for operand in operands]) for operands in candidates]
        return list(zip(*[iter(values)] * rows, strict=True))

    return together
