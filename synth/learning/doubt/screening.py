"""Column-wide forms of the judge's tests, by which most rows are passed without a closer look."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat

from synth.learning.doubt.coverage import Fact
from synth.learning.doubt.fates import KEEPS
from synth.learning.doubt.features import INNER_ZERO, LONGEST_CELL, mask

_LONG_WORD = re.compile("aaa+")
_ASCII_MASK = bytes(ord("0" if c == ord("0") else mask(chr(c))) for c in range(128)) * 2
_LETTERS = bytes(c if chr(c).isalpha() or chr(c) == "\n" else ord(" ") for c in range(128)) * 2


def short_masks(cells: Sequence[str]) -> list[str]:
    """Masks with each run of small letters cut to two, which leaves them the same features."""
    text = "\n".join(cells)
    masks = text.encode("ascii", "replace").translate(_ASCII_MASK).decode()
    found = INNER_ZERO.sub("9", _LONG_WORD.sub("aa", masks)).split("\n")
    if len(found) != len(cells) or max(map(len, cells)) > LONGEST_CELL:
        return [_LONG_WORD.sub("aa", mask(cell)) for cell in cells]
    for n in () if text.isascii() else range(len(cells)):
        if not cells[n].isascii():
            found[n] = _LONG_WORD.sub("aa", mask(cells[n]))
    return found


def usual_fates(cells: Sequence[str], outputs: Sequence[str], odd: Iterable[Fact]) -> list[bool]:
    """For each cell, whether it is plain to see that none of its words meets an odd fate."""
    pairs = {(fate.slot, fate.value == KEEPS) for _, fate in odd}
    words, text = {word for word, _ in pairs}, "\n".join(cells)
    lines = text.encode("ascii", "replace").lower().translate(_LETTERS).decode().split("\n")
    if len(lines) != len(cells) or max(map(len, cells)) > LONGEST_CELL:
        return [False] * len(cells)
    usual = list(map(words.isdisjoint, map(str.split, lines)))
    for n in [n for n, is_usual in enumerate(usual) if not is_usual]:
        met = words.intersection(lines[n].split())
        kept = map(str.__contains__, repeat(outputs[n].casefold()), met)
        usual[n] = pairs.isdisjoint(zip(met, kept, strict=True))
    if not text.isascii():
        usual = [is_usual and cell.isascii() for is_usual, cell in zip(usual, cells, strict=True)]
    return usual
