"""Rows held by column, so that work on many of them runs in the interpreter's own loops."""

from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import itemgetter
from typing import Any, overload

from synth.language.packed import cells_at
from synth.language.types import Row


class Columnar(Sequence[Row]):
    def __init__(self, columns: Sequence[Sequence[Any]], length: int) -> None:
        self.columns, self._length = columns, length

    @classmethod
    def of(cls, rows: Sequence[Row], width: int = 0) -> "Columnar":
        """`width` is needed only where there may be no rows."""
        if isinstance(rows, Columnar):
            return rows
        return cls(list(zip(*rows, strict=True)) or [()] * width, len(rows))

    def where(self, flags: Sequence[object]) -> "Columnar":
        """The rows whose flags are true."""
        return self if all(flags) else self.at(list(compress(range(self._length), flags)))

    def at(self, places: Sequence[int]) -> "Columnar":
        """The rows with these indices."""
        return Columnar([cells_at(column, places) for column in self.columns], len(places))

    def picked(self, positions: Sequence[int | None]) -> "Columnar":
        """These columns, with an empty one for each None."""
        empty = [""] * self._length
        return Columnar([empty if p is None else self.columns[p] for p in positions], self._length)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        return zip(*self.columns, strict=True) if self.columns else repeat((), self._length)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Columnar": ...
    def __getitem__(self, index: int | slice) -> "Row | Columnar":
        cells = [column[index] for column in self.columns]
        if isinstance(index, slice):
            return Columnar(cells, len(range(self._length)[index]))
        return tuple(cells)


def column_of(rows: Sequence[Row], position: int) -> Sequence[Any]:
    if isinstance(rows, Columnar):
        return rows.columns[position]
    return list(map(itemgetter(position), rows))
