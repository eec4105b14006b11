"""Plain numbers on a whole column at once: reading, arithmetic and writing.

Each gives just what its one-row definition does, or None where it has no quicker way.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from synth.language.types import Value
from synth.operators import arithmetic

_WHOLE = "-?[0-9]{1,30}+"

EXACT_FORMS: dict[Callable[..., Any], Callable[[Any, Any], Decimal]] = {
    arithmetic.add: arithmetic.EXACT.add,
    arithmetic.subtract: arithmetic.EXACT.subtract,
    arithmetic.multiply: arithmetic.EXACT.multiply,
}
"""What each meaning comes to, unless both of its arguments are ints."""


def read_numbers(cells: Sequence[str]) -> list[Value] | None:
    """As `read_number`, if all are whole numbers or all have a point."""
    if _all_match(_WHOLE, cells):
        return list(map(int, cells))
    return list(map(Decimal, cells)) if _all_match(rf"{_WHOLE}\.[0-9]{{1,30}}+", cells) else None


def write_numbers(values: Sequence[Value], places: int) -> list[str | None] | None:
    """As `write_number`, if each has just that many places already."""
    if not set(map(type, values)) <= {int, Decimal}:
        return None
    texts: list[Any] = list(map(str, map(Decimal, values)))
    fraction = rf"\.[0-9]{{{places}}}" if places else ""
    return texts if _all_match(rf"(?!-0\.?0*\n)-?[0-9]++{fraction}", texts) else None


def _all_match(pattern: str, texts: Sequence[str]) -> bool:
    lines = "\n".join(texts) + "\n"
    return bool(re.fullmatch(f"(?:{pattern}\n)++", lines)) and lines.count("\n") == len(texts)
