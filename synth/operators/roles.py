"""What the search may know of an operator. All of it is a hint: every candidate is run."""

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from typing import Any, TypeAlias


class Role(StrEnum):
    """A kind of behaviour, with the arguments in the order shown."""

    CONCATENATION = "concatenation"  # (left, right), of texts or lists
    REARRANGEMENT = "rearrangement"  # moves the items of texts or lists, whatever they are
    CONDITIONAL = "conditional"  # (test, then, otherwise)
    FALLBACK = "fallback"  # (first, second): the second where the first fails
    LOOKUP = "lookup"  # (key, table)
    TABLE = "table"  # (key, value), or (key, value, rest)
    BANDS = "bands"  # (number, table of cut-offs and classes, last class)
    CLASSES = "classes"  # (text, table of classes and their keys)
    WORD_LIST = "word list"  # (text, list): it changes the listed words
    CHARACTER_LIST = "character list"  # (text, list): it changes the listed characters
    KEYED = "keyed"  # (text, key, ...): the value that the text gives that key
    NUMERAL = "numeral"  # (text, ...): a number that is written in it
    READER = "reader"  # (text, *options): what it says in a notation that has cues
    QUANTITY = "quantity"  # a reader that heeds the units and signs around the digits
    WRITER = "writer"  # (number, *options): the number in such a notation
    CONNECTIVE = "connective"  # any function of truth values
    RELATION = "relation"  # (left, right): a test of two values
    JOIN = "join"  # (part, rest), where joining a part again changes nothing: max, min, union

    SUM = "sum"
    DIFFERENCE = "difference"
    PRODUCT = "product"
    QUOTIENT = "quotient"  # rounded down
    REMAINDER = "remainder"
    MODULAR_SUM = "modular sum"
    MODULAR_PRODUCT = "modular product"

    SUBSTRING = "substring"  # (text, start, length)
    SEARCH = "search"  # (text, part, start): the part's position, or -1
    REPLACEMENT = "replacement"  # (text, old, new), of the first occurrence

    SINGLETON = "singleton"  # (item)
    PREPEND = "prepend"  # (item, list)
    SELECTION = "selection"  # (list, ...): some of its items, in any order
    EDIT = "edit"  # (list, position, operand): as long, and changed at that position
    SORT = "sort"  # (list)
    SUMMARY = "summary"  # (list): any other function of one list
    ITEMWISE = "itemwise"  # (list, function), called with each item and its position
    QUANTIFIER = "quantifier"  # (list, test): any or all


ARITIES: dict[Role, tuple[int, ...]] = {
    **dict.fromkeys(Role, (2,)),
    **dict.fromkeys((Role.SINGLETON, Role.SORT, Role.SUMMARY), (1,)),
    **dict.fromkeys((Role.CONDITIONAL, Role.SUBSTRING, Role.SEARCH, Role.REPLACEMENT), (3,)),
    **dict.fromkeys((Role.REARRANGEMENT, Role.CONNECTIVE, Role.SELECTION, Role.NUMERAL), (1, 2, 3)),
    **dict.fromkeys((Role.READER, Role.QUANTITY, Role.WRITER), (1, 2, 3, 4, 5)),
    Role.EDIT: (3,),
    Role.BANDS: (3,),
    **dict.fromkeys((Role.TABLE, Role.KEYED), (2, 3)),
}

Witness: TypeAlias = Callable[..., Collection[Any] | None]
"""`witness(result, *earlier_arguments)`: the values that the next argument may have, on one row.

As in FlashMeta (Polozov and Gulwani 2015). It is empty if none would do, and None if any might.
A `range` among the values stands for all of its integers.
"""

ItemWitness: TypeAlias = Callable[[Any, Any], Mapping[int, Any] | None]
"""`witness(result, items)`: what a function must give at some positions; None if none would do."""

ENDLESS = 1 << 62  # the end of a range that has none


def roles_of(given: str | Iterable[str]) -> tuple[Role, ...]:
    """Raises ValueError for a name that is no role."""
    return tuple(map(Role, [given] if isinstance(given, str) else given))
