"""Column-wide forms of the judge's tests, by which most rows are passed without a closer look."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import compress, count
from string import ascii_letters
from typing import Any

from synth.language.packed import pack
from synth.learning.doubt.coverage import Fact, Range
from synth.learning.doubt.fates import KEEPS, fates
from synth.learning.doubt.features import LONGEST_CELL

_CLASSES = str.maketrans(ascii_letters + "12345678", "a" * 26 + "A" * 26 + "9" * 8)
_LONG_WORD = re.compile("aaa+")
_INNER_ZERO = re.compile("0(?<=[09]0)")
_LETTERS = re.compile("[a-z]+")


def stand_ins(cells: Sequence[str]) -> list[str]:
    """For each cell a text with the same features and shape, such as `Aaa 099` for `Grace 007`.

    Most cells of a column share a few of these, so whatever follows from one is worked out once.
    """
    if packed := pack(cells):
        return packed.masks(LONGEST_CELL)
    found = _stand_in("\n".join(cells)).split("\n")
    if len(found) == len(cells) and max(map(len, cells)) <= LONGEST_CELL:
        return found
    return [cell if len(cell) > LONGEST_CELL else _stand_in(cell) for cell in cells]


def _stand_in(text: str) -> str:
    return _INNER_ZERO.sub("9", _LONG_WORD.sub("aa", text.translate(_CLASSES)))


def places_where(is_suspect: Callable[[str], object], texts: Sequence[str]) -> Iterator[int]:
    """Each distinct text is tested once."""
    suspects = set(filter(is_suspect, set(texts)))
    return compress(count(), map(suspects.__contains__, texts if suspects else ()))


def with_odd_fates(
    cells: Sequence[str], column: int, outputs: Sequence[str], odd: Set[Fact]
) -> Iterator[int]:
    """The places of the cells in which some word may meet an odd fate."""
    pairs = {(fate.slot, fate.value == KEEPS) for own, fate in odd if own == column}
    if not (words := sorted({word for word, _ in pairs})):
        return
    if (packed := pack(cells)) and (listed := pack(words)):
        hits, others = packed.find_words(listed), packed.beyond_ascii()
        met = list(zip(hits[::2], map(words.__getitem__, hits[1::2]), strict=True))
        if packed.longest > LONGEST_CELL:
            others += [n for n, cell in enumerate(cells) if len(cell) > LONGEST_CELL]
    else:
        each = map(set(words).intersection, map(_LETTERS.findall, map(str.lower, cells)))
        met = [(n, word) for n, own in enumerate(each) if own for word in own]
        others = [n for n, c in enumerate(cells) if len(c) > LONGEST_CELL or not c.isascii()]
    yield from (n for n, word in met if (word, word in outputs[n].casefold()) in pairs)
    yield from (n for n in others if not odd.isdisjoint(fates(cells[n], column, outputs[n])))


def outside(numbers: Sequence[Any], ranges: Sequence[Range]) -> list[int]:
    """The places of the numbers that lie in none of the ranges. None is no number."""
    places: Sequence[int] = range(len(numbers))
    for low, high in ranges:
        places = [n for n in places if (x := numbers[n]) is not None and not low <= x <= high]
    return list(places)
