"""Texts and lists whose items are placeholders, to see where an operator moves each.

A placeholder is one character of a private-use plane. In a list it stands for any item.
"""

import re
from collections.abc import Iterator
from typing import Any

from synth.language.types import Value

BLANK = "\U000f0000"
_CONTENT = re.compile(r"[^\W_]")

Bindings = dict[str, Value]


def is_sequence(value: Value) -> bool:
    return type(value) is str or type(value) is tuple


def skeleton(value: Value) -> Any:
    """A text with only its punctuation, or a list with only its nesting."""
    if type(value) is str:
        return _CONTENT.sub(BLANK, value)
    return tuple([skeleton(item) if type(item) is tuple else BLANK for item in value])


def flat_skeleton(like: Value, length: int) -> Any:
    return BLANK * length if type(like) is str else (BLANK,) * length


def blanks(shape: Any) -> int:
    return shape.count(BLANK) if type(shape) is str else sum(map(blanks, shape))


def numbered(shape: Any, numbers: Iterator[int]) -> Any:
    """The skeleton with a placeholder of its own for each blank."""
    if type(shape) is str:
        return "".join([chr(ord(BLANK) + next(numbers)) if c == BLANK else c for c in shape])
    return tuple([numbered(item, numbers) for item in shape])


def match(pattern: Any, value: Value, bindings: Bindings) -> bool:
    """Whether the value is the pattern with some item for each placeholder. It notes those."""
    if type(pattern) is not type(value) or not is_sequence(value):
        return bool(pattern == value)
    if len(pattern) != len(value):
        return False
    for part, item in zip(pattern, value, strict=True):
        if type(part) is str and len(part) == 1 and part >= BLANK:
            if bindings.setdefault(part, item) != item:
                return False
        elif part != item and not (type(part) is tuple and match(part, item, bindings)):
            return False
    return True


def filled(pattern: Any, bindings: Bindings) -> Value:
    """Raises KeyError for a placeholder that is not bound."""
    if type(pattern) is str:
        return "".join([bindings[c] if c >= BLANK else c for c in pattern])
    return tuple([filled(p, bindings) if type(p) is tuple else bindings[p] for p in pattern])
