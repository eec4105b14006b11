"""Joining, trimming, replacing and padding."""

import unicodedata

from synth.operators.declaration import operator
from synth.operators.roles import Role
from synth.operators.text.cutting import gaps
from synth.operators.text.patterns import spans

WIDEST_PADDING = 1000
LONGEST_TEXT = 10_000_000
ACCENTS = dict.fromkeys(range(0x300, 0x370))


@operator(role=Role.CONCATENATION, kernel="concat")
def concat(left: str, right: str) -> str:
    """One text followed by another."""
    return left + right


@operator()
def replace(text: str, pattern: str, new: str) -> str | None:
    """The text with every match replaced."""
    kept = gaps(spans(text, pattern), len(text))
    if len(kept) * len(new) > LONGEST_TEXT:
        return None
    return new.join([text[start:end] for start, end in kept])


@operator()
def remove(text: str, pattern: str) -> str | None:
    """The text without the matches."""
    return replace(text, pattern, "")


@operator()
def keep(text: str, pattern: str) -> str:
    """Only the matches, run together."""
    return "".join([text[start:end] for start, end in spans(text, pattern)])


@operator()
def trim(text: str) -> str:
    """The text without white space at either end."""
    return text.strip()


@operator()
def squeeze(text: str) -> str:
    """The trimmed text, with one space for each run of white space."""
    return " ".join(text.split())


@operator()
def trim_start(text: str, pattern: str) -> str:
    """The text without the matches that it starts with, if any."""
    position = 0
    for start, end in spans(text, pattern):
        if start == position:
            position = end
    return text[position:]


@operator()
def trim_end(text: str, pattern: str) -> str:
    """The text without the matches that it ends with, if any."""
    position = len(text)
    for start, end in reversed(spans(text, pattern)):
        if end == position:
            position = start
    return text[:position]


@operator()
def pad_left(text: str, width: int, fill: str) -> str | None:
    """The text, with a character added on the left until it is this wide."""
    return text.rjust(width, fill) if width <= WIDEST_PADDING else None


@operator()
def pad_right(text: str, width: int, fill: str) -> str | None:
    """The text, with a character added on the right until it is this wide."""
    return text.ljust(width, fill) if width <= WIDEST_PADDING else None


@operator()
def unaccent(text: str) -> str:
    """The text without accents on its letters."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(ACCENTS))


@operator()
def int_text(number: int) -> str:
    """A whole number in decimal digits."""
    return str(number)
