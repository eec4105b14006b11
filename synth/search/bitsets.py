"""Sets of rows, or of entries, as the bits of an integer."""

from collections.abc import Iterable, Iterator


def bitset(truths: Iterable[object]) -> int:
    return sum([1 << number for number, truth in enumerate(truths) if truth])


def members(numbers: int) -> Iterator[int]:
    """In rising order."""
    while numbers:
        lowest = numbers & -numbers
        yield lowest.bit_length() - 1
        numbers ^= lowest
