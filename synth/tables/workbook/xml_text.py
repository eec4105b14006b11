"""Text as a workbook's XML holds it: with entities, and `_x000D_` for what XML cannot hold."""

import re
from collections.abc import Sequence

from synth.errors import InputError
from synth.language.packed import woven_text

_MAX_TEXT_LENGTH = 32_767
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ENTITY = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SPECIAL = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_WRITTEN = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_PHONETIC = re.compile(r"<((?:\w+:)?rPh)\b.*?(?:</\1>|\Z)", re.S)  # furigana
_RUN = re.compile(r"<(?:\w+:)?t(?:\s[^<>]*)?(?<!/)>([^<]*)")
_UNPARSED = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.S)


def decoded(content: str) -> str:
    """The text that an element's content stands for (ST_Xstring)."""
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    if "&" in content:
        content = _ENTITY.sub(_character, content)
    elif "_x" not in content:
        return content
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), content)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def rich_text(content: str) -> str:
    """The runs of a string item, joined."""
    return "".join(map(decoded, _RUN.findall(_PHONETIC.sub("", content))))


def encoded(text: str, line: int | str) -> str:
    if len(text) > _MAX_TEXT_LENGTH:
        raise InputError(
            f"row {line}: a cell of {len(text):,} characters is over the limit of "
            f"{_MAX_TEXT_LENGTH:,} for .xlsx; write .csv instead"
        )
    return _SPECIAL.sub(_escape, text)


def need_no_encoding(texts: Sequence[str]) -> bool:
    is_short = max(map(len, texts), default=0) <= _MAX_TEXT_LENGTH
    return is_short and not _SPECIAL.search(woven_text([texts], len(texts)))


def without_cdata(xml: str) -> str:
    """The same XML with its CDATA sections written as plain content, and without comments."""

    def plain(section: re.Match[str]) -> str:
        return (section[1] or "").translate(str.maketrans(_WRITTEN))

    return _UNPARSED.sub(plain, xml) if "!" in xml and "<!" in xml else xml


def _character(entity: re.Match[str]) -> str:
    name, decimal, hexadecimal = entity.groups()
    return _ENTITIES[name] if name else chr(int(decimal) if decimal else int(hexadecimal, 16))


def _escape(special: re.Match[str]) -> str:
    return _WRITTEN.get(special[0]) or f"_x{ord(special[0]):04X}_"
