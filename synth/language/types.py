"""The types of values, and how a cell's text is read as each."""

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeAlias

Value: TypeAlias = Any
"""What a program computes on one row. None is failure, or a missing cell."""

Row: TypeAlias = tuple[Any, ...]
"""The input cells as text, in column order, then a tuple of values for each enclosing lambda."""


class Type(StrEnum):
    TEXT = "text"  # str
    INT = "int"  # int
    NUMBER = "number"  # int or Decimal
    WORD = "hex"  # an unsigned int of a fixed width
    BOOL = "bool"
    LIST = "list"  # tuple
    ANY = "any"  # anything else, or not known


TYPE_NAMES = {kind.value: kind for kind in Type} | {
    "str": Type.TEXT,
    "string": Type.TEXT,
    "integer": Type.INT,
    "num": Type.NUMBER,
    "decimal": Type.NUMBER,
    "float": Type.NUMBER,
    "word": Type.WORD,
    "boolean": Type.BOOL,
}

TRUTH_WORDS = (("1", "0"), ("true", "false"), ("yes", "no"), ("t", "f"), ("y", "n"), ("on", "off"))
TRUTH = {word: word == pair[0] for pair in TRUTH_WORDS for word in pair}
NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?\s*")
HEX = re.compile(r"\s*(?:0[xX]|#x?)?([0-9a-fA-F]{1,16})\s*")
LONGEST_NUMBER = 1000  # characters
MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "-"))


def read_number(cell: str) -> int | Decimal | None:
    if len(cell) > LONGEST_NUMBER or not NUMBER.fullmatch(cell):
        return None
    return Decimal(cell) if "." in cell or "e" in cell or "E" in cell else int(cell)


def read_int(cell: str) -> int | None:
    number = read_number(cell)
    return int(number) if number is not None and number == int(number) else None


def read_word(cell: str) -> int | None:
    match = HEX.fullmatch(cell)
    return int(match[1], 16) if match else None


def read_bool(cell: str) -> bool | None:
    return TRUTH.get(cell.strip().lower())


def as_tuples(value: Any) -> Any:
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


@lru_cache(1024)  # a lambda reads its row's lists again for each item
def read_list(cell: str) -> tuple[Any, ...] | None:
    if not cell.lstrip().startswith("[") or "{" in cell:
        return None
    try:
        return tuple(as_tuples(json.loads(cell, parse_float=Decimal)))
    except (ValueError, RecursionError):
        return None


def read_any(cell: str) -> Any:
    """A number or a list where the cell is one, otherwise its text."""
    number = read_number(cell)
    if number is not None:
        return number
    items = read_list(cell)
    return cell if items is None else items


READERS: dict[Type, Callable[[str], Value]] = {
    Type.TEXT: str,
    Type.INT: read_int,
    Type.NUMBER: read_number,
    Type.WORD: read_word,
    Type.BOOL: read_bool,
    Type.LIST: read_list,
    Type.ANY: read_any,
}


def type_of(value: Value) -> Type:
    """The type of a computed value. A word cannot be told from an int."""
    known = {str: Type.TEXT, bool: Type.BOOL, int: Type.INT, Decimal: Type.NUMBER, tuple: Type.LIST}
    return known.get(type(value), Type.ANY)


def hex_digits(cells: Sequence[str]) -> int | None:
    """The most digits in a column that is evidently hex: it mixes digits with letters."""
    matches = [match for cell in cells if (match := HEX.fullmatch(cell))]
    if 2 * len(matches) <= len(cells) or all(match[0].strip().isdigit() for match in matches):
        return None
    if all(match[0].strip().isalpha() for match in matches):  # such as grades from A to F
        return None
    return max(len(match[1]) for match in matches)


def column_types(cells: Sequence[str]) -> frozenset[Type]:
    """The types that nearly all of a column's filled cells can be read as. Text is always one."""
    filled = [cell for cell in cells if cell.strip() not in MISSING]
    readable = {
        kind
        for kind in (Type.INT, Type.NUMBER, Type.BOOL, Type.LIST)
        if 10 * sum(READERS[kind](cell) is not None for cell in filled) > 9 * len(filled)
    }
    return frozenset({Type.TEXT, *readable, *([Type.WORD] if hex_digits(filled) else [])})
