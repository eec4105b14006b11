"""Changing a text character by character: folding, a table of characters, percent-encoding."""

import re
import unicodedata
from functools import cache
from urllib.parse import quote, unquote

from synth.operators.declaration import Items, operator
from synth.operators.roles import Role

LATIN = (range(0xC0, 0x250), range(0x1E00, 0x1F00))
COMBINING = range(0x300, 0x370)
# Letters that Unicode does not take apart, and the punctuation that word processors put in.
STROKED = dict(zip("øØłŁđĐðÐħĦŧŦı‘’“”–—\xa0", "oOlLdDdDhHtTi''\"\"-- ", strict=True))
LIGATURES = {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"}
_TAIL = "%[89abAB][0-9a-fA-F]"
ENCODED = (  # one character in UTF-8, but not NUL
    f"%0[1-9a-fA-F]|%[1-7][0-9a-fA-F]|%(?:[cC][2-9a-fA-F]|[dD][0-9a-fA-F]){_TAIL}"
    f"|%[eE](?:0%[abAB][0-9a-fA-F]|[dD]%[89][0-9a-fA-F]|[1-9a-cefA-CEF]{_TAIL}){_TAIL}"
    f"|%[fF](?:0%[9abAB][0-9a-fA-F]|[1-3]{_TAIL}|4%8[0-9a-fA-F]){_TAIL}{_TAIL}"
)


@cache
def folding() -> dict[int, str]:
    table = dict.fromkeys(COMBINING, "") | {ord(c): s for c, s in (STROKED | LIGATURES).items()}
    for point in (point for block in LATIN for point in block):
        bare = unicodedata.normalize("NFD", chr(point)).translate(table)
        if bare.isascii():
            table[point] = bare
    return table


@operator()
def fold(text: str) -> str:
    """Latin letters as plain ones: `é`, `ø`, `ł` and `ß` become `e`, `o`, `l` and `ss`. Curly
    quotes and dashes become straight."""
    return text if text.isascii() else text.translate(folding())


@operator()
def fold_german(text: str) -> str:
    """As `fold`, but `ä`, `ö` and `ü` become `ae`, `oe` and `ue`."""
    return text if text.isascii() else fold(text.translate(str.maketrans(UMLAUTS)))


def _translated(result: str, text: str) -> list[Items]:
    """Character for character; or else only those beyond ASCII change, each to a few letters."""
    if len(result) == len(text):
        pairs = list(zip(text, result, strict=True))
    else:
        foreign = [c for c in text if not c.isascii()]
        layout = "".join(re.escape(c) if c.isascii() else r"(\w{1,2})" for c in text)
        found = re.fullmatch(layout, result) if len(foreign) <= 12 else None
        if not found:
            return []
        pairs = list(zip(foreign, found.groups(), strict=True))
    return [tuple(pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1])]


@operator(role=Role.CHARACTER_LIST, witnesses=(None, _translated))
def translate(text: str, table: Items) -> str:
    """Each listed character replaced, in one pass."""
    return text.translate({ord(old): new for old, new in reversed(table) if len(old) == 1})


@operator()
def url_decode(text: str) -> str:
    """The text with each `%20` or the like read as UTF-8, and each `+` as a space."""
    return re.sub(ENCODED, lambda found: unquote(found[0]), text.replace("+", " "))


@operator()
def url_encode(text: str) -> str:
    """All but ASCII letters, digits and `-._~` written as `%20` or the like."""
    return quote(text, safe="")
