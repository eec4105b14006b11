"""The kernel's operations in NumPy, for installs without a C compiler.

A candidate escapes to the one-row meaning wherever a value is missing or an integer is large, so
the functions here need handle neither.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from synth.language.types import Type
from synth.search.bank.blocks import Cells
from synth.search.bank.cells import CELL_BITS, FAILED, INTEGER_LIMIT
from synth.search.bank.expressions import SIGNATURES, Code

Array: TypeAlias = NDArray[Any]
SMALL_INTEGER = 1 << 31  # the product of two such is still packed
NO_VALUE = np.uint64(FAILED).view(np.int64)


def _signed(word: Array, width: int) -> Array:
    return (word << CELL_BITS - width).view(np.int64) >> CELL_BITS - width


def _magnitude(word: Array, width: int) -> Array:
    return np.abs(_signed(word, width)).view(np.uint64)


def _quotient(a: Array, b: Array, _: int) -> Array:
    return np.where(b == 0, ~b, a // b)


def _remainder(a: Array, b: Array, _: int) -> Array:
    return np.where(b == 0, a, a % b)


def _signed_quotient(a: Array, b: Array, width: int) -> Array:
    quotient = _quotient(_magnitude(a, width), _magnitude(b, width), width)
    return np.where((a ^ b) >> width - 1, -quotient, quotient)


def _signed_remainder(a: Array, b: Array, width: int) -> Array:
    remainder = _remainder(_magnitude(a, width), _magnitude(b, width), width)
    return np.where(a >> width - 1, -remainder, remainder)


def _signed_modulus(a: Array, b: Array, width: int) -> Array:
    return _remainder(_signed(a, width), _signed(b, width), width).view(np.uint64)


def _arithmetic_shift(word: Array, distance: Array, width: int) -> Array:
    shifted: Array = _signed(word, width) >> np.minimum(distance, width - 1).view(np.int64)
    return shifted.view(np.uint64)


# NumPy shifts by 64 or more give 0, and results are cut to the width afterwards.
WORD_OPERATIONS: dict[str, Callable[..., Any]] = {
    "bvnot": lambda a, _: ~a,
    "bvneg": lambda a, _: -a,
    "bvand": lambda a, b, _: a & b,
    "bvor": lambda a, b, _: a | b,
    "bvxor": lambda a, b, _: a ^ b,
    "bvadd": lambda a, b, _: a + b,
    "bvsub": lambda a, b, _: a - b,
    "bvmul": lambda a, b, _: a * b,
    "bvudiv": _quotient,
    "bvurem": _remainder,
    "bvsdiv": _signed_quotient,
    "bvsrem": _signed_remainder,
    "bvsmod": _signed_modulus,
    "bvshl": lambda a, b, _: a << b,
    "bvlshr": lambda a, b, _: a >> b,
    "bvashr": _arithmetic_shift,
    "rotate_left": lambda a, b, width: a << b % width | a >> width - b % width,
    "rotate_right": lambda a, b, width: a >> b % width | a << width - b % width,
    "bvult": lambda a, b, _: a < b,
    "bvslt": lambda a, b, width: _signed(a, width) < _signed(b, width),
}
OTHER_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "negate": np.negative,
    "absolute": np.abs,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "floor_divide": lambda a, b: np.where(b == 0, NO_VALUE, a // b),
    "modulo": lambda a, b: np.where(b == 0, NO_VALUE, a % b),
    "exact_divide": lambda a, b: np.where((b == 0) | (a % b != 0), NO_VALUE, a // b),
    "less": np.less,
    "at_most": np.less_equal,
    "greater": np.greater,
    "at_least": np.greater_equal,
    "equal": np.equal,
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
    "if_else": np.where,
}


def supports(code: Code) -> bool:
    known = {"const", *WORD_OPERATIONS, *OTHER_OPERATIONS}
    return all(name in known for name, _ in code.steps)


class Evaluation:
    """The values of some consecutive candidates of a block."""

    def __init__(self, positions: range, rows: int, width: int) -> None:
        self._positions = np.arange(positions.start, positions.stop, dtype=np.uint64)
        self._rows, self._width = rows, width
        self._escaped = np.zeros(len(positions), bool)

    def run(self, code: Code, operands: Sequence[Cells]) -> tuple[bytes, Array, list[int]]:
        """The packed vectors, their candidates' positions, and the positions that escaped."""
        values = self._gathered(operands)
        with np.errstate(all="ignore"):
            for name, inputs in code.steps:
                values.append(self._step(name, inputs, values))
        cells, kept = values[code.result], ~self._escaped
        return cells[kept].tobytes(), self._positions[kept], self._positions[self._escaped].tolist()

    def _gathered(self, operands: Sequence[Cells]) -> list[Array]:
        gathered, rest = [], self._positions
        for source, start, stop in reversed(operands):
            rest, indices = np.divmod(rest, np.uint64(stop - start))
            low, high = int(indices.min()), int(indices.max()) + 1
            if isinstance(source, bytes):
                vectors = np.frombuffer(source, np.uint64).reshape(-1, self._rows)[start + low :]
            else:
                needed = source.read(start + low, start + high)
                vectors = np.frombuffer(needed, np.uint64).reshape(-1, self._rows)
            gathered.append(vectors[indices - np.uint64(low)])
            self._escape(gathered[-1] == FAILED)
        return gathered[::-1]

    def _step(self, name: str, inputs: Sequence[int], values: Sequence[Array]) -> Array:
        if name == "const":
            return np.full((len(self._positions), self._rows), inputs[0], np.uint64)
        *takes, returns = SIGNATURES[name]
        arguments = list(map(self._typed, [values[n] for n in inputs], takes))
        if name in WORD_OPERATIONS:
            return self._cells(WORD_OPERATIONS[name](*arguments, self._width), returns)
        return self._cells(OTHER_OPERATIONS[name](*arguments), returns)

    def _typed(self, cells: Array, kind: Type) -> Array:
        if kind is Type.INT:
            self._escape(np.abs(cells.view(np.int64)) >= SMALL_INTEGER)
            return cells.view(np.int64)
        return cells == 1 if kind is Type.BOOL else cells

    def _cells(self, values: Array, kind: Type) -> Array:
        cells = values.astype(np.uint64, copy=False)
        if kind is Type.WORD:
            cells = cells & np.uint64((1 << self._width) - 1)
            self._escape(cells == FAILED)
        elif kind is Type.INT:
            self._escape((values >= INTEGER_LIMIT) | (values <= -INTEGER_LIMIT))
        return cells

    def _escape(self, cells: Array) -> None:
        if cells.any():
            self._escaped |= cells.any(axis=1)
