"""Reading a second table, which `--lookup` gives. A key that is not in it is a failure.

A condition picks rows by how one of their cells relates to the key. A second condition picks among
the rows of the first. The rows that are left must agree on the value.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from synth.language.types import read_int, read_number
from synth.operators.declaration import operator

Finder = Callable[[str], Sequence[int]]  # from a key to the rows that it picks

ISO_DATE = r"^\s*([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T][0-9:]+)?\s*$"
AMOUNT = (
    r"^\s*[$€£¥]?\s*(-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,18})?)\s*[%+]?\s*$"
)


def folded(text: str) -> str:
    return " ".join(text.lower().split())


def loosened(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower()).lstrip("0")


def spaced_words(text: str) -> str:
    """With a space on each side of every word, so that a part of it is whole words."""
    words = re.sub(r"[\W_]+", " ", text.lower()).strip(" ")
    return f" {words} " if words else ""


def quantity(text: str) -> Decimal | None:
    """A number, or a date as the number YYYYMMDD."""
    if date := re.match(ISO_DATE, text):
        return Decimal(date[1].replace("-", ""))
    amount = re.match(AMOUNT, text)
    return Decimal(amount[1].replace(",", "")) if amount else None


EQUALITIES: dict[str, Callable[[str], Any]] = {
    "is": str,
    "is like": folded,
    "is the number": quantity,
    "is loosely": loosened,
}
BANDS = {  # the side of the key on which the limit lies, and whether it may equal the key
    "is nearest at or below": (-1, True),
    "is nearest at or above": (1, True),
    "is nearest below": (-1, False),
    "is nearest above": (1, False),
}
KEYWORDS = {  # how both texts are written, and which of several keywords wins
    "is the first within": (folded, "first"),
    "is the longest within": (folded, "longest"),
    "is the earliest within": (folded, "earliest"),
    "is the first word of": (spaced_words, "first"),
    "is the longest word of": (spaced_words, "longest"),
    "is the earliest word of": (spaced_words, "earliest"),
    "is the longest start of": (folded, "start"),
}


def normal_form(relation: str) -> Callable[[str], Any]:
    return KEYWORDS[relation][0] if relation in KEYWORDS else EQUALITIES.get(relation, quantity)


def grouped(cells: Sequence[str], rows: Iterable[int], relation: str) -> dict[Any, list[int]]:
    """The rows by what a relation makes of their cells. A blank limit is no limit."""
    normal = normal_form(relation)
    endless = Decimal("Infinity") * BANDS[relation][0] if relation in BANDS else None
    groups: dict[Any, list[int]] = {}
    for row in rows:
        groups.setdefault(normal(cells[row]) if cells[row].strip() else endless, []).append(row)
    return {key: group for key, group in groups.items() if key is not None and key != ""}


def band_finder(groups: Mapping[Decimal, list[int]], relation: str) -> Finder:
    limits, (side, is_inclusive) = sorted(groups), BANDS[relation]
    bisect = bisect_right if (side < 0) == is_inclusive else bisect_left

    def find(key: str) -> Sequence[int]:
        number = quantity(key)
        place = -1 if number is None else bisect(limits, number) - (side < 0)
        return groups[limits[place]] if 0 <= place < len(limits) else ()

    return find


def keyword_finder(groups: Mapping[str, list[int]], relation: str) -> Finder:
    """Keywords are filed by their first characters, so no text meets them all."""
    normal, winner = KEYWORDS[relation]
    head = min([4, *map(len, groups)])
    lengths: dict[str, set[int]] = {}
    for keyword in groups:
        lengths.setdefault(keyword[:head], set()).add(len(keyword))

    def find(key: str) -> Sequence[int]:
        text, found = normal(key), []
        for start in range(1 if winner == "start" else len(text)):
            for length in lengths.get(text[start : start + head], ()):
                if start + length <= len(text) and (
                    rows := groups.get(text[start : start + length])
                ):
                    place = start if winner == "earliest" else 0
                    found.append((place, 0 if winner == "first" else -length, rows[0], rows))
        return min(found)[-1] if found else ()

    return find


def finder(groups: Mapping[Any, list[int]], relation: str) -> Finder:
    if relation in EQUALITIES:
        normal = EQUALITIES[relation]
        return lambda key: groups.get(normal(key), ())
    return (band_finder if relation in BANDS else keyword_finder)(groups, relation)


class LookupTable:
    """Each column's cells as text, by its name. An index is built when it is first needed."""

    def __init__(self, columns: Mapping[str, Sequence[str]], lines: Sequence[int] = ()) -> None:
        self.columns = columns
        self.lines = lines  # of each row in its file, for messages
        self._finders: dict[tuple[Any, ...], Finder] = {}
        self._groups: dict[tuple[Any, ...], dict[Any, list[int]]] = {}  # relations share them
        self._values: dict[tuple[int, str], str | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.columns, self.lines)

    def rows(self, conditions: Iterable[tuple[str, str, str]]) -> Sequence[int]:
        """Those picked by each column, relation and key in turn."""
        rows: Sequence[int] = ()
        path: tuple[Any, ...] = ()
        for column, relation, key in conditions:
            cells, is_first = self.columns[column], not path
            path += (column, relation)
            if path not in self._finders:
                alike = *path[:-1], normal_form(relation), BANDS.get(relation, (0,))[0]
                if alike not in self._groups:
                    among = range(len(cells)) if is_first else rows
                    self._groups[alike] = grouped(cells, among, relation)
                self._finders[path] = finder(self._groups[alike], relation)
            if not (rows := self._finders[path](key)):
                break
            path += (rows[0],)
        return rows

    def value(self, field: str, rows: Sequence[int]) -> str | None:
        """What these `rows` hold in a column; None if there are none, or if they differ."""
        cells = self.columns[field]
        if len(rows) < 2:
            return cells[rows[0]] if rows else None
        key = id(rows), field  # an index keeps its lists alive
        if key not in self._values:
            is_agreed = all(cells[row] == cells[rows[0]] for row in rows)
            self._values[key] = cells[rows[0]] if is_agreed else None
        return self._values[key]


Tables = Mapping[str, LookupTable]


@operator()
def look_up(
    field: str, table: str, column: str, relation: str, key: str, *, tables: Tables
) -> str | None:
    """The field of the table's row whose column has this relation to the key."""
    return tables[table].value(field, tables[table].rows([(column, relation, key)]))


@operator()
def look_up_both(
    field: str,
    table: str,
    column: str,
    relation: str,
    key: str,
    second_column: str,
    second_relation: str,
    second_key: str,
    *,
    tables: Tables,
) -> str | None:
    """The same with a second condition, which picks among the rows of the first."""
    conditions = (column, relation, key), (second_column, second_relation, second_key)
    return tables[table].value(field, tables[table].rows(conditions))


@operator()
def cell_number(cell: str) -> int | Decimal | None:
    """A looked-up cell, read as a column of numbers is."""
    return read_number(cell)


@operator()
def cell_integer(cell: str) -> int | None:
    """A looked-up cell, read as a column of whole numbers is."""
    return read_int(cell)
