"""JSON Lines as a program writes them: each line is like the first, but for its values."""

import json
import re
from collections.abc import Sequence

from synth.language.packed import Packed, split_repeats, woven_text

_MEMBER = re.compile(r'"(?:[^"\\]|\\.)*+"\s*:\s*(?:"((?:[^"\\]|\\.)*+)"|([-+.\w]+))')
_BARE = re.compile(
    r"(?:(?:null|true|false|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?) )++"
)
_CONTROLS = bytes(c < ord(" ") for c in range(128))


def repeated_columns(text: str, first: str, keys: Sequence[str]) -> list[Sequence[str]] | None:
    """The cells of each key. `first` is the first line, and a flat object with just those keys."""
    members = list(_MEMBER.finditer(first))
    gaps = [member.span(member.lastindex or 0) for member in members]
    found = split_repeats(text, gaps, len(first), _CONTROLS) if len(gaps) == len(keys) else None
    if not found:
        return None
    columns = []
    for member, written in zip(members, found, strict=True):
        cells = _strings(written) if member.lastindex == 1 else _bare_values(written)
        if cells is None:
            return None
        columns.append(cells)
    return columns


def _strings(contents: Packed) -> Sequence[str] | None:
    if "\\" not in contents.text:
        return contents
    try:
        return [json.loads(f'"{cell}"') if "\\" in cell else cell for cell in contents]
    except ValueError:
        return None


def _bare_values(tokens: Packed) -> Sequence[str] | None:
    text = woven_text([tokens, " "], len(tokens))
    if text == "null " * len(tokens):
        return [""] * len(tokens)
    if text.count(" ") != len(tokens) or not _BARE.fullmatch(text):
        return None
    return ["" if token == "null" else token for token in tokens] if "n" in text else tokens
