"""The shape of a cell: `Ada-07` and `Grace-1906` are both `Aa-9`."""

import re

from synth.language.types import Row

LONGEST_ROW = 1000  # characters looked at: rows of more seldom share a shape
_RUNS = re.compile(r"(?<=A)A+|(?<=a)a+|(?<=9)9+")


class _Classes(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        letter = "A" if character.isupper() else "a"
        self[point] = "9" if character.isdigit() else letter if character.isalpha() else character
        return self[point]


_CLASSES = _Classes()


def outline(text: str) -> str:
    """Each character's class: a shape that still shows lengths, and is quicker to find."""
    return text.translate(_CLASSES)


def shape(text: str) -> str:
    return _RUNS.sub("", outline(text))


def row_shape(row: Row) -> str:
    return shape("\0".join(row)[:LONGEST_ROW])
