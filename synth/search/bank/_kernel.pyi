"""The compiled kernel, built from kernel/. Vectors pass as bytes: a 64-bit cell for each row."""

class Table:
    """Distinct vectors, numbered in the order in which they came."""

    def __init__(self, rows: int, /) -> None: ...
    def __len__(self) -> int: ...
    def bytes_with(self, more: int, /) -> int:
        """The memory that the table will hold once it has room for this many more entries."""

    def add(self, vectors: bytes, origins: bytes, /) -> None:
        """Keep the vectors that are new, each with a 64-bit number that says where it came from."""

    def find(self, vectors: bytes, /) -> list[tuple[int, int]]:
        """The position of each vector that the table holds, and its entry."""

    def read(self, start: int, stop: int, /) -> bytes: ...
    def origin(self, entry: int, /) -> int: ...
    def matches(self, start: int, stop: int, goal: bytes, care: int, /) -> list[tuple[bytes, int]]:
        """Each non-empty set of rows on which `cell & care` is the goal's, and its first entry."""

class Texts:
    """Interned texts. A cell is valid only with the Texts that made it."""

    def cell(self, text: str, /) -> int: ...
    def text(self, cell: int, /) -> str: ...
    def bytes(self) -> int: ...

class Job:
    """`count` candidates of a block, stored from number `origin` on or, without one, looked up."""

    def __init__(
        self,
        steps: tuple[tuple[str, tuple[int, ...]], ...],
        result: int,
        strict: bool,
        width: int,
        texts: Texts,
        operands: tuple[tuple[object, int, int], ...],
        start: int,
        count: int,
        table: object,
        origin: int | None,
        /,
    ) -> None: ...
    def run(self) -> list[int]:
        """The positions that escaped, or that equal the table's first entry. Releases the GIL."""

    def help(self) -> None:
        """Share the work, from another thread."""

# Deduction for words: kernel/descent.h has the terms.

_Cells = tuple[object, int, int]
_Pairs = tuple[str, int, int, _Cells, _Cells, int, int]
"""A move, the width, the rows, goals, operands, and the start and stop among their pairs."""
_Outcome = tuple[list[tuple[int, int, int]], int, float]
"""The first hits (position, hole, bits of a constant that matter), where it stopped, its work."""

class Index:
    def __init__(self, table: object, count: int, width: int, /) -> None: ...
    def __len__(self) -> int: ...

def index_size(count: int, /) -> int: ...
def store_goals(pairs: _Pairs, table: object, origin: int, /) -> _Outcome: ...
def look_up_holes(pairs: _Pairs, index: Index, limit: int, /) -> _Outcome: ...
def scan_for_holes(pairs: _Pairs, index: Index, first: int, limit: int, /) -> _Outcome: ...
def solve_holes(pairs: _Pairs, /) -> _Outcome: ...
