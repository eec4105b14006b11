"""Sets of rows as the bits of an int: bit i stands for row i."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

Rows: TypeAlias = int
Key = TypeVar("Key", bound=Hashable)

_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_TO_FLAGS = bytes.maketrans(b"01", b"\0\1")


def rows_where(flags: Iterable[bool]) -> Rows:
    return int(bytes(flags).translate(_TO_DIGITS)[::-1] or b"0", 2)


def flags_of(rows: Rows, count: int) -> bytes:
    """For each of `count` rows, 1 if it is in the set and 0 if not."""
    return f"{rows:0{count}b}".encode()[::-1].translate(_TO_FLAGS)


def rows_by_value(values: Sequence[Key]) -> dict[Key, Rows]:
    groups: dict[Key, Rows] = defaultdict(int)
    for row, value in enumerate(values):
        groups[value] |= 1 << row
    return dict(groups)


class Labelling(NamedTuple):
    """Where a test should hold and where it should fail. The other rows do not matter."""

    holds: Rows
    fails: Rows

    def within(self, rows: Rows) -> "Labelling":
        return Labelling(self.holds & rows, self.fails & rows)

    def misses(self, rows: Rows) -> int:
        """The errors of a test that holds on exactly these rows."""
        return (self.holds & ~rows | self.fails & rows).bit_count()

    @property
    def is_mixed(self) -> bool:
        return bool(self.holds and self.fails)
