"""Classes from a table: by the band that a number is in, by a keyword, or by a whole text."""

from functools import lru_cache

from synth.operators.declaration import Items, Number, operator
from synth.operators.roles import Role
from synth.operators.text.phrases import marked


def plain(text: str) -> str:
    """Without stray spaces or capitals."""
    return " ".join(text.lower().split())


@lru_cache(maxsize=256)
def keys_with_classes(groups: Items) -> tuple[tuple[str, str], ...]:
    return tuple([(plain(key), name) for name, keys in groups for key in keys])


@lru_cache(maxsize=256)
def marked_keywords(groups: Items) -> tuple[str, ...]:
    return tuple([marked(key) for key, _ in keys_with_classes(groups)])


def keyword_entry(text: str, groups: Items) -> int:
    """The number of the first keyword that the text holds, or -1."""
    words = marked(text.lower())
    found = (key in words if key else not words for key in marked_keywords(groups))
    return next((entry for entry, is_there in enumerate(found) if is_there), -1)


def recode_entry(text: str, groups: Items) -> int:
    text = plain(text)
    return next((n for n, (key, _) in enumerate(keys_with_classes(groups)) if key == text), -1)


def entry_below(number: Number, bands: Items) -> int:
    return next((n for n, (cut, _) in enumerate(bands) if number < cut), len(bands))


def entry_up_to(number: Number, bands: Items) -> int:
    return next((n for n, (cut, _) in enumerate(bands) if number <= cut), len(bands))


@operator(role=Role.BANDS)
def band_below(number: Number, bands: Items, last: str) -> str:
    """The class of the first cut-off that the number is below, or else the last class."""
    entry = entry_below(number, bands)
    return bands[entry][1] if entry < len(bands) else last


@operator(role=Role.BANDS)
def band_up_to(number: Number, bands: Items, last: str) -> str:
    """The class of the first cut-off that the number does not exceed, or else the last class."""
    entry = entry_up_to(number, bands)
    return bands[entry][1] if entry < len(bands) else last


@operator(role=Role.CLASSES)
def by_keyword(text: str, groups: Items) -> str | None:
    """The first class with a keyword that the text holds as whole words, in any case. An empty
    keyword stands for a blank text. It fails where there is none."""
    entry = keyword_entry(text, groups)
    return keys_with_classes(groups)[entry][1] if entry >= 0 else None


@operator(role=Role.CLASSES)
def recode(text: str, groups: Items) -> str | None:
    """The first class that lists the text, whatever its case and stray spaces. It fails on a text
    that is not listed."""
    entry = recode_entry(text, groups)
    return keys_with_classes(groups)[entry][1] if entry >= 0 else None
