"""Values as the 64-bit cells of packed vectors. A value that no cell holds stays an object."""

from array import array
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from synth.language.types import Type, Value

CELL_BITS = 64
CELL_BYTES = 8
ALL_ONES = (1 << CELL_BITS) - 1
FAILED = 0x9D3C5E71B84A26F3  # the cell for None; this and the limit are also in kernel/kernel.h
INTEGER_LIMIT = 1 << 62


class Packing(NamedTuple):
    """How the values of one type are held. Equal values have equal cells, and no others do."""

    type: Type
    encode: Callable[[Value], int | None]  # None for a value that no cell holds
    decode: Callable[[int], Value]

    def pack(self, values: Sequence[Value]) -> bytes | None:
        cells = array("Q")
        for value in values:
            cell = FAILED if value is None else self.encode(value)
            if cell is None:
                return None
            cells.append(cell)
        return cells.tobytes()

    def unpack(self, vector: bytes) -> tuple[Value, ...]:
        cells = array("Q", vector)
        values = {cell: None if cell == FAILED else self.decode(cell) for cell in {*cells}}
        return tuple(map(values.__getitem__, cells))


def words(width: int) -> Packing:
    def encode(value: Value) -> int | None:
        return value if isinstance(value, int) and not value >> width and value != FAILED else None

    return Packing(Type.WORD, encode, int)


def _encode_integer(value: Value) -> int | None:
    is_small = isinstance(value, int | Decimal) and -INTEGER_LIMIT < value < INTEGER_LIMIT
    return int(value) & ALL_ONES if is_small and value == int(value) else None


def _decode_integer(cell: int) -> int:
    return cell if cell < INTEGER_LIMIT else cell - (1 << CELL_BITS)


INTEGERS = Packing(Type.INT, _encode_integer, _decode_integer)
BOOLEANS = Packing(Type.BOOL, lambda value: int(value) if value in (False, True) else None, bool)
