"""The commonest text operators on a whole column at once. Each gives just what its meaning does.

A form takes the column of texts, and then the other arguments, which are the same on every row.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, cast

from synth.language.packed import Packed, pack
from synth.operators.text import case, cutting, rewriting
from synth.operators.text.patterns import compiled, matched_texts, spans

Texts = Sequence[str]
Cut = Sequence[str | None]

_RUN = re.compile(r"(\[[^\[\]]+\]|\\[SdwW])\+")  # of the characters in one class


def _slices(texts: Texts, start: int | None, end: int | None) -> Cut:
    bounds = slice(start, end)
    return packed.sliced(bounds) if (packed := pack(texts)) else [text[bounds] for text in texts]


def _nth(lists: Iterable[Sequence[str]], nth: int) -> list[str | None]:
    fewest = nth + 1 if nth >= 0 else -nth
    return [items[nth] if len(items) >= fewest else None for items in lists]


def _match(texts: Texts, pattern: str, nth: int) -> Cut | None:
    regex = compiled(pattern, True)
    if regex.groups:
        return None
    if (members := _members(pattern)) and (packed := pack(texts)):
        texts, found = packed, cast(Cut, packed.run(members, nth))
    else:
        found = _nth(map(regex.findall, texts), nth)
    if not (places := _beyond_ascii(texts)):
        return found
    mended = list(found)
    for n in places:
        (mended[n],) = _nth([matched_texts(texts[n], pattern)], nth)
    return mended


def _field(texts: Texts, separator: str, nth: int) -> Cut | None:
    if (mark := _one_character(separator)) is not None:
        if packed := pack(texts):
            return packed.field(mark, nth)
        return _nth((text.split(mark) for text in texts), nth)
    regex = compiled(separator, True)
    if regex.groups:
        return None
    found = _nth(map(regex.split, texts), nth)
    for n in _beyond_ascii(texts):
        gaps = cutting.gaps(spans(texts[n], separator), len(texts[n]))
        (found[n],) = _nth([[texts[n][a:b] for a, b in gaps]], nth)
    return found


def _beside(texts: Texts, pattern: str, nth: int, *, is_after: bool) -> Cut | None:
    mark = _one_character(pattern)
    return packed.beside(mark, nth, is_after) if mark and (packed := pack(texts)) else None


def _beyond_ascii(texts: Texts) -> list[int]:
    if isinstance(texts, Packed):
        return texts.beyond_ascii()
    return [n for n, text in enumerate(texts) if not text.isascii()]


def _one_character(pattern: str) -> str | None:
    mark = pattern[-1:]
    return mark if mark.isascii() and mark and re.escape(mark) == pattern else None


@lru_cache(maxsize=256)
def _members(pattern: str) -> bytes | None:
    """For a pattern of runs, whether each ASCII character may be in one."""
    if not _RUN.fullmatch(pattern):
        return None
    return bytes(bool(compiled(pattern, True).fullmatch(chr(c))) for c in range(128))


def _mapped(method: Callable[[str], str]) -> Callable[[Texts], list[str]]:
    return lambda texts: list(map(method, texts))


COLUMN_FORMS: dict[Callable[..., Any], Callable[..., Cut | None]] = {
    cutting.match: _match,
    cutting.field: _field,
    cutting.before: partial(_beside, is_after=False),
    cutting.after: partial(_beside, is_after=True),
    cutting.prefix: lambda texts, end: _slices(texts, None, end),
    cutting.suffix: lambda texts, start: _slices(texts, start, None),
    cutting.slice_text: _slices,
    case.upper: _mapped(str.upper),
    case.lower: _mapped(str.lower),
    case.capitalize: _mapped(str.capitalize),
    rewriting.trim: _mapped(str.strip),
}
"""By meaning. A form gives None for arguments that it has no quicker way with."""
