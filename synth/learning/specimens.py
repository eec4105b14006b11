"""How a table writes its dates and amounts, so that an export need read only those ways."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from synth.language.program import Program
from synth.language.types import Row, Type, read_number
from synth.learning.hypothesis import Hypothesis
from synth.learning.lookups.grammar import Lookup, lookups_in
from synth.operators.lookups import BANDS, Tables, folded
from synth.operators.semantics import Semantics, attempt

MOST_TEXTS = 200  # for one reader
MOST_TRIES = 2000  # of one shape, for a text that cannot be read
LONGEST_TEXT = 500
MOST_WORDINGS = 80  # such as 9 kg and 9 lb, which have one shape
MOST_SHAPES = 120  # of a column's cells; more say nothing
READER_PACKAGES = ("synth.operators.dates.", "synth.operators.numerals.")

_WORD = re.compile(r"[^\W\d_]+")
_NUMERAL = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_YEAR = re.compile(r"(?<!\d)(?!1900)(?:19|2\d)\d\d")  # that a spreadsheet knows
_NINES = str.maketrans("012345678", "9" * 9)


class Specimens(NamedTuple):
    texts: dict[Program, tuple[str, ...]]  # one of each shape, for each node that reads a text
    shapes: dict[str, tuple[str, ...]]  # of each column that has few, such as 9999-99-99
    characters: str  # all that the cells hold
    initials: str  # those that a cell starts with
    untidy: tuple[str, ...] = ()  # each column of a lookup table that is not plain, as table!column

    @classmethod
    def of(
        cls, hypothesis: Hypothesis, rows: Iterable[Row], tables: Tables | None = None
    ) -> "Specimens":
        names = hypothesis.semantics.grammar.columns.names
        readers = {node: _Variety(*found) for node, *found in _readers(hypothesis)}
        shapes: dict[int, set[str]] = {names.index(name): set() for name in hypothesis.columns}
        characters, initials = set(hypothesis.text), set()
        for row in rows:
            for variety in readers.values():
                variety.add(row)
            for column, seen in shapes.items():
                characters.update(row[column])
                initials.add(row[column][:1])
                if len(seen) <= MOST_SHAPES:
                    seen.add(_shape(row[column][:LONGEST_TEXT]))
        return cls(
            {node: tuple(variety.texts.values()) for node, variety in readers.items()},
            {names[c]: tuple(sorted(s)) for c, s in shapes.items() if len(s) <= MOST_SHAPES},
            "".join(sorted(characters)),
            "".join(sorted(initials)),
            tuple(_untidy(hypothesis.program, tables)) if tables else (),
        )


def reader_of(semantics: Semantics, node: Program) -> Callable[[str], Any] | None:
    """The node as a function of its text, where it reads a date or an amount out of one."""
    production, operator = node.production, semantics.operators[node.production]
    if operator.takes[:1] != (Type.TEXT,) or operator.guard or operator.reads_tables:
        return None
    others = [semantics.argument(production, *child) for child in enumerate(node.children)][1:]
    settings = [getattr(argument, "value", None) for argument in others]
    if None in settings or not operator.meaning.__module__.startswith(READER_PACKAGES):
        return None
    return lambda text: attempt(operator.meaning, text, *settings)


def _readers(hypothesis: Hypothesis) -> Iterator[tuple[Program, Any, Any]]:
    semantics = hypothesis.semantics
    for node in hypothesis.program.walk():
        if read := reader_of(semantics, node):
            yield node, semantics.argument(node.production, 0, node.children[0]), read


def _untidy(program: Program, tables: Tables) -> Iterator[str]:
    """The keys of a plain column differ in more than case, and its quantities are bare numbers."""
    for lookup in map(Lookup.of, lookups_in(program)):
        for column, relation, _ in lookup.conditions:
            cells = set(tables[lookup.table].columns[column])
            if relation in BANDS or relation == "is the number":
                is_plain = None not in map(read_number, cells)
            else:
                is_plain = set(map(folded, cells)) == set(map(str.lower, cells))
                is_plain &= len(set(map(str.lower, cells))) == len(cells)
            if not is_plain:
                yield f"{lookup.table}!{column}"


class _Variety:
    """The first text of each shape, both read and unread, and the first of each wording."""

    def __init__(self, text_of: Callable[[Row], Any], read: Callable[[str], Any]) -> None:
        self.texts: dict[Sequence[Any], str] = {}
        self._text_of, self._read = text_of, read
        self._wordings: set[str] = set()
        self._tries: Counter[str] = Counter()

    def add(self, row: Row) -> None:
        text = self._text_of(row)
        if not isinstance(text, str) or len(text) > LONGEST_TEXT or len(self.texts) >= MOST_TEXTS:
            return
        wording, shape = _NUMERAL.sub("9", text.lower()), _shape(_YEAR.sub("\0", text))
        is_new = len(self._wordings) < MOST_WORDINGS and wording not in self._wordings
        self._wordings.update([wording] * is_new)
        self._tries[shape] += 1
        if is_new or self._tries[shape] <= MOST_TRIES:
            key = shape, self._read(text) is None
            self.texts.setdefault((wording,) if is_new and key in self.texts else key, text)


def _shape(text: str) -> str:
    return _WORD.sub("a", text).translate(_NINES)
