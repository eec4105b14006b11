"""Choosing a value without a test: fallbacks and lookup tables."""

from typing import Any

from synth.operators.declaration import Items, Same, operator
from synth.operators.roles import Role


@operator(role=Role.FALLBACK, strict=False)
def or_else(first: Same | None, second: Same | None) -> Same | None:
    """The first value, or the second where the first fails."""
    return second if first is None else first


@operator(role=Role.LOOKUP)
def lookup(key: str, table: Items) -> str | None:
    """The value listed first for the key. It fails on a key that is not listed."""
    return next((value for listed, value in table if listed == key), None)


@operator(role=Role.TABLE)
def table_entry(key: Any, value: Any, rest: Items) -> Items:
    """A key and its value, before the rest of a table."""
    return ((key, value), *rest)


@operator(role=Role.TABLE)
def last_entry(key: Any, value: Any) -> Items:
    """The key and value that end a table."""
    return ((key, value),)


@operator()
def is_blank(text: str) -> bool:
    """Whether the text is empty or only white space."""
    return not text.strip()
