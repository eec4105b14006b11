"""Columns held as spans of one text, in compiled code, and what is asked of any column of cells.

An install without a C compiler has no `Packed` columns, and gives the same answers from lists.
"""

from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import is_, ne
from typing import TYPE_CHECKING, Any

try:
    from synth.language import _packed as _packed
    from synth.language._packed import Packed as Packed
except ImportError:
    IS_COMPILED = False
    if not TYPE_CHECKING:
        Packed = type("Packed", (), {})
else:
    IS_COMPILED = True


def pack(cells: Sequence[Any]) -> Packed | None:
    """None without the compiled code, or where some cell is neither a text nor None."""
    return _packed.pack(cells) if IS_COMPILED else None


def split_grid(text: str, delimiter: str, width: int, longest: int) -> list[Packed] | None:
    return _packed.split_grid(text, delimiter, width, longest) if IS_COMPILED else None


def split_repeats(
    text: str, gaps: Sequence[tuple[int, int]], length: int, banned: bytes
) -> list[Packed] | None:
    """A column for each gap, if the text repeats its first `length` characters but for those."""
    edges = [0, *chain.from_iterable(gaps), length]
    literals = pack([text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])
    return _packed.split_repeats(text, literals, banned) if literals else None


def has_none(values: Sequence[object]) -> bool:
    """Several times quicker than `None in values`, which compares each for equality."""
    if isinstance(values, Packed):
        return values.shortest < 0
    return not all(values) and any(map(is_, values, repeat(None)))


def all_filled(cells: Sequence[str | None]) -> bool:
    return cells.shortest > 0 if isinstance(cells, Packed) else all(cells)


def any_filled(cells: Sequence[str | None]) -> bool:
    return cells.longest > 0 if isinstance(cells, Packed) else any(cells)


def cells_at(cells: Sequence[Any], places: Sequence[int]) -> Sequence[Any]:
    return cells.at(places) if isinstance(cells, Packed) else list(map(cells.__getitem__, places))


def differing(cells: Sequence[str | None], others: Sequence[str | None]) -> list[int]:
    """The places where two columns differ."""
    if (left := pack(cells)) and (right := pack(others)):
        return left.differing(right)
    return list(compress(count(), map(ne, cells, others)))


def initials(cells: Sequence[str]) -> str:
    """The first character of each cell that has one."""
    if packed := pack(cells):
        return _packed.weave([packed.sliced(slice(1))], len(packed)).text
    return "".join([cell[:1] for cell in cells])


def woven(parts: Sequence[Sequence[str]], rows: int) -> Sequence[str]:
    """Each row's parts, joined. A part is a column, or a text that is the same on every row."""
    strands: list[Any] = [part if isinstance(part, str) else pack(part) for part in parts]
    if IS_COMPILED and None not in strands:
        return _packed.weave(strands, rows)
    columns = (repeat(part, rows) if isinstance(part, str) else part for part in parts)
    return list(map("".join, zip(*columns, strict=True)))


def woven_text(parts: Sequence[Sequence[str]], rows: int) -> str:
    """The rows of `woven`, one after another."""
    joined = woven(parts, rows)
    return joined.text if isinstance(joined, Packed) else "".join(joined)


def separated(columns: Sequence[Sequence[str]], separator: str) -> list[Sequence[str]]:
    """The parts for `woven` that put a separator between the columns."""
    return list(chain.from_iterable(zip(repeat(separator), columns)))[1:]
