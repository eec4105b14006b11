"""The commonest text operators on a whole column at once. Each gives just what its meaning does.

A form takes the column of texts, and then the other arguments, which are the same on every row.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from operator import getitem
from typing import Any

from synth.operators.text import case, cutting, rewriting
from synth.operators.text.patterns import compiled, spans

Texts = Sequence[str]
Cut = list[str | None]

_RUN = re.compile(r"(\[[^\[\]]+\]|\\[SdwW])\+")  # of the characters in one class


def _slices(texts: Texts, start: int | None, end: int | None) -> list[str]:
    return list(map(getitem, texts, repeat(slice(start, end))))


def _nth(lists: Iterable[Sequence[str]], nth: int) -> Cut:
    fewest = nth + 1 if nth >= 0 else -nth
    return [items[nth] if len(items) >= fewest else None for items in lists]


def _match(texts: Texts, pattern: str, nth: int) -> Cut | None:
    regex = compiled(pattern, True)
    if regex.groups:
        return None
    spaced = _runs_apart(texts, pattern)
    found = _nth(map(regex.findall, texts) if spaced is None else map(str.split, spaced), nth)
    for n in _beyond_ascii(texts):
        (found[n],) = _nth([[texts[n][a:b] for a, b in spans(texts[n], pattern)]], nth)
    return found


def _field(texts: Texts, separator: str, nth: int) -> Cut | None:
    if (mark := _one_character(separator)) is not None:
        if nth == 0:
            return [text.partition(mark)[0] for text in texts]
        if nth == -1:
            return [text.rpartition(mark)[2] for text in texts]
        return _nth(map(str.split, texts, repeat(mark)), nth)
    regex = compiled(separator, True)
    if regex.groups:
        return None
    found = _nth(map(regex.split, texts), nth)
    for n in _beyond_ascii(texts):
        gaps = cutting.gaps(spans(texts[n], separator), len(texts[n]))
        (found[n],) = _nth([[texts[n][a:b] for a, b in gaps]], nth)
    return found


def _beside(side: int) -> Callable[[Texts, str, int], Cut | None]:
    """What stands before (0) or after (2) the first or last of a character."""

    def form(texts: Texts, pattern: str, nth: int) -> Cut | None:
        if (mark := _one_character(pattern)) is None or nth not in (0, -1):
            return None
        parts = map(str.rpartition if nth else str.partition, texts, repeat(mark))
        return [part[side] if part[1] else None for part in parts]

    return form


def _beyond_ascii(texts: Texts) -> list[int]:
    if "".join(texts).isascii():
        return []
    return [n for n, text in enumerate(texts) if not text.isascii()]


def _one_character(pattern: str) -> str | None:
    mark = pattern[-1:]
    return mark if mark.isascii() and mark and re.escape(mark) == pattern else None


def _runs_apart(texts: Texts, pattern: str) -> list[str] | None:
    """For a pattern of runs, each ASCII text with spaces for all that it does not match."""
    table = _blanking(pattern)
    if table is None:
        return None
    lines = "\n".join(texts).encode("ascii", "replace").translate(table).decode().split("\n")
    return lines if len(lines) == len(texts) else None


@lru_cache(maxsize=256)
def _blanking(pattern: str) -> bytes | None:
    if not _RUN.fullmatch(pattern):
        return None
    members = [c for c in range(128) if compiled(pattern, True).fullmatch(chr(c))]
    if any(chr(c).isspace() for c in members):
        return None
    return bytes(c if c in members or chr(c) == "\n" else ord(" ") for c in range(256))


def _mapped(method: Callable[[str], str]) -> Callable[[Texts], list[str]]:
    return lambda texts: list(map(method, texts))


COLUMN_FORMS: dict[Callable[..., Any], Callable[..., list[Any] | None]] = {
    cutting.match: _match,
    cutting.field: _field,
    cutting.before: _beside(0),
    cutting.after: _beside(2),
    cutting.prefix: lambda texts, end: _slices(texts, None, end),
    cutting.suffix: lambda texts, start: _slices(texts, start, None),
    cutting.slice_text: _slices,
    case.upper: _mapped(str.upper),
    case.lower: _mapped(str.lower),
    case.capitalize: _mapped(str.capitalize),
    rewriting.trim: _mapped(str.strip),
}
"""By meaning. A form gives None for arguments that it has no quicker way with."""
