"""Columns of text in compiled code, from packing/*.c. Any cell may be None, and then stays so."""

from collections.abc import Sequence
from typing import Any, overload

class Packed(Sequence[Any]):
    """Spans of one text. A string is made only for a cell that is asked for. Pickles as a list."""

    text: str
    shortest: int  # of the cells' lengths, where None has -1
    longest: int
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> Packed: ...
    def at(self, places: Sequence[int]) -> Packed: ...
    def sliced(self, bounds: slice) -> Packed:
        """Each cell's slice."""
    def run(self, members: bytes, nth: int) -> Packed:
        """Each cell's nth run of the ASCII characters whose flags are set."""
    def field(self, mark: str, nth: int) -> Packed:
        """`cell.split(mark)[nth]`, for one character."""
    def beside(self, mark: str, nth: int, is_after: bool) -> Packed:
        """What stands before or after the nth of a character."""
    def beyond_ascii(self) -> list[int]:
        """The places of the cells that are not ASCII."""
    def differing(self, other: Packed) -> list[int]: ...
    def digest(self, before: int) -> int:
        """A hash of the cells, which goes on from that of those before them."""
    def masks(self, longest: int) -> list[str]:
        """Each cell of at most this length with A for an ASCII capital, a for a small letter but
        two at most in a row, and 9 for a digit but a leading 0. None gives no text."""
    def find_words(self, words: Packed) -> list[int]:
        """A cell's place and then a word's, for each run of ASCII letters that is a word once it
        is in lower case."""
    def decimals(self) -> tuple[bytes, int]:
        """Each cell as a 64-bit count of units, and their decimal places. The least integer
        stands for unknown: here, for a cell that is no plain number or is too long."""

def split_grid(text: str, delimiter: str, width: int, longest: int) -> list[Packed] | None:
    """The columns and then the whole lines, if every line ends alike and has just so many cells,
    not all empty, none over `longest`, and none with a quote or a line break inside quotes."""

def split_repeats(text: str, literals: Packed, banned: bytes) -> list[Packed] | None:
    """What stands between the literals, if the text is just them again and again. A gap ends where
    the next literal's first character comes, and holds no ASCII character whose flag is set."""

def pack(cells: Sequence[Any]) -> Packed | None:
    """None unless each is a str or None."""

def weave(parts: list[Packed | str], count: int) -> Packed:
    """The parts joined on each of so many rows. Its `text` is just its cells, in order."""

def combine(step: int, left: bytes, right: bytes) -> bytes:
    """A `Step` of arithmetic on two columns of units; unknown where it overflows or fails."""

def write_decimals(units: bytes, places: int, fewest_places: int) -> Packed:
    """As `write_number` does; None for what is unknown."""
