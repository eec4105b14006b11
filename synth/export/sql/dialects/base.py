"""A query being built. Methods take and give SQL expressions, and give NULL for NULL."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from textwrap import indent
from typing import ClassVar

from synth.errors import InputError
from synth.export.sql.dialects.decimals import Decimals
from synth.export.sql.operands import InexactError, Kind
from synth.export.sql.steps import QuerySteps
from synth.export.steps import Layer, Scope
from synth.learning.specimens import Specimens

ROW = "_synth_row"
WHITE_SPACE = "\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"  # Python's
REGEX_PART = re.compile(r"\[(?:\\.|[^\]])*\]|\\.", re.DOTALL)  # a set of characters, or an escape

BEFORE_1970 = 62_135_596_800 * 10**6  # microseconds since the year 1 began

Body = Callable[[str, str], str]


def when(test: str, then: str, otherwise: str | None = None) -> str:
    return cases([(test, then)], otherwise)


def cases(branches: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    tests = " ".join(f"WHEN {test} THEN {then}" for test, then in branches)
    return f"CASE {tests} END" if otherwise is None else f"CASE {tests} ELSE {otherwise} END"


def holds(test: str) -> str:
    return f"coalesce({test}, false)"


def integer(number: int) -> str:
    return f"({number})" if number < 0 else str(number)


def identifier(name: str) -> str:
    if not name or "\0" in name:
        raise InputError(f"{name!r} cannot be a name in SQL")
    return '"' + name.replace('"', '""') + '"'


class Sql(QuerySteps, ABC):
    name: ClassVar[str]
    types: ClassVar[dict[Kind, str]]
    has_lookaround: ClassVar[bool]
    decimals: Decimals
    _collation: ClassVar[str]  # under which only the same characters are equal
    _fence: ClassVar[str]  # stops the planner from writing steps into each other
    _whole_row: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.specimens: Specimens | None = None  # the query may give up on rows unlike these
        self.knows_characters = True  # no text holds a character that is not among them
        self.is_tailored = False  # it has made use of them
        self.has_branches = True  # in which a failure could pass unseen
        self._cells: dict[str, None] = {}  # the steps of those that the output reads
        self._avoided: dict[str, None] = {}  # ranges of characters
        self._sources: dict[str, str] = {}  # the name of each query that is joined
        self._joins: dict[str, str] = {}  # the clause that each joined step needs

    def output(self, text: str) -> str:
        """An output cell. It takes the limits that were met since the last one."""
        if self._avoided and self._cells:
            ranges = "".join(self._avoided)
            members = "".join(c if c.isascii() else self._code_point(ord(c)) for c in ranges)
            cells = self.let(" || ".join(self._cells), "cells")
            self.give_up(self.search(cells, f"[{members}]"))
        self._cells, self._avoided = {}, {}
        text, limits, self.row.limits = f"nullif({text}, '')", self.row.limits, []
        return when(" OR ".join(limits), "NULL", text) if limits else text

    def avoids(self, ranges: str) -> bool:
        """Whether the table has none of these characters. If so, it gives up on rows that do."""
        known = self.specimens if self.knows_characters else None
        if not known or re.search(f"[{ranges}]", known.characters):
            return False
        self.is_tailored, self._avoided[ranges] = True, None
        return True

    def select(self, outputs: Mapping[str, str], table: str) -> str:
        """The table's columns, and then these."""
        source = f"{'.'.join(map(identifier, table.split('.')))} AS {ROW}"
        added = ",\n  ".join(f"{text} AS {identifier(name)}" for name, text in outputs.items())
        layers, added = self.resolved(self.row, added)
        kept = ROW
        stages = [f"{name} AS (\n{indent(query, '  ')}\n)" for query, name in self._sources.items()]
        for number, layer in enumerate(layers or [{}], start=1):
            joins = "".join(f"\n  LEFT JOIN {self._joins[n]}" for n in layer if n in self._joins)
            columns = ",\n    ".join([f"{source}.*" if joins else kept, *named(layer)])
            stages.append(
                f"step_{number} AS (\n  SELECT {columns}\n  FROM {source}{joins}{self._fence}\n)"
            )
            kept, source = "*", f"step_{number}"
        return f"WITH {', '.join(stages)}\nSELECT {self._whole_row}, {added}\nFROM {source}"

    def source(self, query: str, name: str) -> str:
        """A name for a query that is to be joined."""
        return self._sources.setdefault(query, self.fresh_name(f"{name} by key"))

    def joined(self, clause: str, keys: Sequence[str], column: str) -> str:
        """A step that takes a column by a left join on the steps `keys`."""
        name = self.let(when(" AND ".join(f"{key} IS NOT NULL" for key in keys), column), "found")
        self.pinned.update([name, *keys])
        self._joins[name] = clause
        return name

    def cell(self, column: str) -> str:
        text = f"coalesce(CAST({ROW}.{identifier(column)} AS text), '')"
        name = self.let(f"{text} COLLATE {self._collation}", column)
        self.pinned.add(name)  # only the first step sees the table
        self._cells[name] = None
        return name

    def cast(self, value: str, kind: Kind) -> str:
        return f"CAST({value} AS {self.types[kind]})"

    # Text

    def literal(self, text: str) -> str:
        if any("\ud800" <= c <= "\udfff" for c in text):
            raise InexactError("a text that is not Unicode")
        parts: list[str] = []
        for is_printable, run in groupby(text, str.isprintable):
            piece = "".join(run)
            parts += [self._quoted(piece)] if is_printable else map(self._character, piece)
        return f"({' || '.join(parts)})" if len(parts) > 1 else "".join(parts) or "''"

    def _quoted(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def _character(self, character: str) -> str:
        return f"chr({ord(character)})"

    def strip(self, text: str) -> str:
        return self.substitute(text, r"^\s+|\s+$", "")

    def padded(self, text: str, width: str | int, fill: str = "'0'") -> str:
        """Filled on the left. Unlike lpad, it never cuts."""
        text = self.let(text)
        return f"(repeat({fill}, {width} - length({text})) || {text})"

    def characters(self, text: str) -> str:
        return self.matches(text, ".")

    # Regexes, in Python's syntax with \p{…} in sets. \d is an ASCII digit.

    def substitute(self, text: str, regex: str, template: str) -> str:
        return f"regexp_replace({text}, {self._regex(regex)}, {self.literal(template)}, 'g')"

    def fields(self, text: str, regex: str) -> str:
        return f"regexp_split_to_array({text}, {self._regex(regex)})"

    def group(self, text: str, regex: str) -> str:
        """The first match's one group; NULL where it is empty or there is none."""
        return self.groups(text, regex, 1)[0]

    @abstractmethod
    def groups(self, text: str, regex: str, count: int) -> list[str]:
        """As `group`, for a regex with this many."""

    @abstractmethod
    def matches(self, text: str, regex: str) -> str:
        """Every match of a regex without groups."""

    @abstractmethod
    def first_match(self, text: str, regex: str) -> str:
        """Of a regex without groups, which matches no empty text."""

    @abstractmethod
    def search(self, text: str, regex: str) -> str:
        """Whether the regex matches anywhere."""

    @abstractmethod
    def _regex(self, regex: str) -> str: ...

    @abstractmethod
    def _code_point(self, point: int) -> str:
        """A character as an escape in a regex."""

    def _spelled(self, regex: str, classes: dict[str, str], escape: str) -> str:
        """With each class replaced, and each invisible character written by the `escape` format."""
        classes = classes | {r"\s": WHITE_SPACE, r"\d": "0-9"}
        alone = {r"\s": f"[{WHITE_SPACE}]", r"\S": f"[^{WHITE_SPACE}]", r"\d": "[0-9]"}
        members = re.compile("|".join([*map(re.escape, classes), r"\\."]))

        def spelled(part: re.Match[str]) -> str:
            if part[0].startswith("["):
                return members.sub(lambda member: classes.get(member[0], member[0]), part[0])
            return alone.get(part[0], part[0])

        regex = REGEX_PART.sub(spelled, regex)
        return "".join(c if c.isprintable() or c > "\uffff" else escape % ord(c) for c in regex)

    # Lists. Positions count from 1.

    def array(self, items: Sequence[str], kind: Kind) -> str:
        listed = f"ARRAY[{', '.join(items)}]"
        return listed if items else self.cast(listed, kind)

    def each(self, items: str, body: Body) -> str:
        """The list of `body(item, position)`."""
        items = self.let(items)
        with self.inner_scope("item", "position") as scope:
            result = body(*scope.variables)
        if scope.limits:
            beyond = self._each(items, scope, " OR ".join(scope.limits))
            self.give_up(f"array_position({beyond}, true) > 0")
        return self.let(self._each(items, scope, result))

    def fold(self, items: str, initial: str, body: Body) -> str:
        """The last `body(state, item)`. The state has the type of the items."""
        items, initial = self.let(items), self.let(initial)
        with self.inner_scope("state", "item") as scope:
            result = body(*scope.variables)
        if scope.limits:
            raise ValueError("a fold cannot give up")
        return self.let(self._fold(items, initial, scope, result))

    @abstractmethod
    def _each(self, items: str, scope: Scope, result: str) -> str: ...

    @abstractmethod
    def _fold(self, items: str, initial: str, scope: Scope, result: str) -> str: ...

    def from_end(self, items: str, nth: int) -> str:
        """The item at a negative index, or NULL."""
        return f"{items}[{nth}]"

    @abstractmethod
    def size(self, items: str) -> str: ...

    @abstractmethod
    def present(self, items: str) -> str:
        """The items that are not NULL."""

    @abstractmethod
    def sorted(self, items: str, kind: Kind) -> str:
        """Texts go by code point."""

    @abstractmethod
    def total(self, integers: str) -> str:
        """The sum, as a bigint; 0 for none."""

    @abstractmethod
    def split(self, text: str, separator: str) -> str:
        """The fields between copies of a text that is not empty."""

    def join(self, texts: str, separator: str = "''") -> str:
        return f"array_to_string({texts}, {separator})"

    # Timestamps

    time_codes: ClassVar[dict[str, str]]  # for the fields of a date's format

    @abstractmethod
    def parsed_day(self, text: str, *, is_named: bool) -> str:
        """The timestamp of 2020-1-31, or else of 2020-jan-31. NULL if there is no such date."""

    @abstractmethod
    def timestamp(self, at: str) -> str:
        """From the microseconds since the year 1 began."""

    @abstractmethod
    def microseconds(self, timestamp: str) -> str:
        """Since the year 1 began."""

    @abstractmethod
    def time_text(self, timestamp: str, parts: Sequence[tuple[str, str]]) -> str:
        """By fields that have `time_codes`, and plain ASCII text without quotes or backslashes."""

    # Integers and words

    @abstractmethod
    def divided(self, dividend: str, divisor: str | int) -> str:
        """The quotient of two integers, rounded towards zero."""

    @abstractmethod
    def xor(self, left: str, right: str) -> str:
        """Of two integers."""

    @abstractmethod
    def word_quotient(self, dividend: str, divisor: str | int) -> str: ...

    @abstractmethod
    def bitwise(self, combine: Callable[[str, str], str], left: str, right: str) -> str:
        """Two words, combined by an operation on the bits of integers."""

    @abstractmethod
    def word_from_hex(self, digits: str) -> str: ...

    @abstractmethod
    def word_to_hex(self, word: str) -> str:
        """In small letters, without leading zeros."""

    @abstractmethod
    def word_from_bits(self, digits: str) -> str: ...

    @abstractmethod
    def word_to_bits(self, word: str) -> str:
        """All 64 binary digits."""

    @abstractmethod
    def utf8_hex(self, text: str) -> str: ...


def named(layer: Layer) -> list[str]:
    return [f"{expression} AS {name}" for name, expression in layer.items()]
