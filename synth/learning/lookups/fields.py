"""The values that a row could take from the lookup tables, and which are worth searching with."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.errors import InputError
from synth.language.program import Program
from synth.language.types import read_number
from synth.learning.examples import Example
from synth.learning.hypothesis import agrees
from synth.learning.lookups.absence import duplicate_text
from synth.learning.lookups.grammar import (
    COLUMN_AS_KEY,
    FOUND_AS_KEY,
    Writer,
)
from synth.learning.lookups.joins import MOSTLY, Join, JoinFinder, Source
from synth.learning.lookups.keys import LearnText, key_programs
from synth.learning.sketches import Column, TextWriter
from synth.learning.task import Task
from synth.operators.lookups import KEYWORDS
from synth.search.budget import Budget

EXAMPLES_JOINED = 48
NEARLY_ALL = 0.85  # of noisy labels
MOST_FIELDS, JOINS_OF_A_TABLE = 8, 3
CLOSE_BITS = 3  # a join this far behind its table's best still gives the engine its fields
CUT_BITS, CHAIN_BITS, KEY_BITS_SHARE = 1, 3, 0.1  # against a key that is no plain column


class Field(NamedTuple):
    join: Join
    name: str
    values: tuple[str | None, ...]  # on the examples that joins are sought with


class FieldFinder:
    def __init__(
        self,
        task: Task,
        examples: Sequence[Example],
        budget: Budget,
        text: TextWriter,
        learn_key: LearnText,
        *,
        exact: bool,
    ) -> None:
        """`text` writes in the grammar without lookups. `exact` says that no label is wrong."""
        self.task, self.budget, self.text, self.exact = task, budget, text, exact
        self.writer, self._learn_key = Writer(task.grammar), learn_key
        self.joined = list({e.row: e for e in examples}.values())[:EXAMPLES_JOINED]
        self.rows = [*(example.row for example in self.joined), *task.unlabelled]

    def fields(self) -> list[Field]:
        """Those of whole cells; then, as far as they are needed, of computed and chained keys."""
        tables = self.task.dsl.tables.items()
        finders = [JoinFinder(n, table, len(self.joined), self.budget) for n, table in tables]
        cells = [self._source(Program(COLUMN_AS_KEY, (name,))) for name in self.task.columns]
        fields: list[Field] = []
        for finder in finders:
            found = self._fields_of(finder.joins(cells, thorough=False))
            if not any(map(self._settles, found)) and not finder.is_small:
                finder.narrow([example.row for example in self.joined])
                found = self._fields_of(finder.joins(cells, thorough=True))
            if not any(map(self._settles, found)) and (cut := self._computed_keys(finder)):
                found += self._fields_of(finder.joins(cut, thorough=False))
            fields += found
        if not any(map(self.is_output, fields)):
            links = [group[0] for group in self.likely(fields) if group[0].join.is_equality]
            for link in links:
                key = Program(FOUND_AS_KEY, (self.program(link),))
                source = self._source(key, CHAIN_BITS + link.join.bits / 2)
                for finder in finders:
                    joins = finder.joins([source], thorough=False)
                    fields += self._fields_of([j for j in joins if _leads_on(link, j)])
        return sorted(fields, key=lambda field: field.join.bits)

    def _source(self, key: Program, bits: float = 0) -> Source:
        return Source(key, list(map(self.task.semantics.compile(key), self.rows)), bits)

    def _computed_keys(self, finder: JoinFinder) -> list[Source]:
        if self.text.sort is None:
            return []
        blank, columns = self.task.unlabelled, finder.key_columns
        programs = list(key_programs(finder.table, columns, self.joined, blank, self._learn_key))
        least = min((program.bits for program in programs), default=0)
        return [
            self._source(
                self.writer.key(self.text.body(p.program) or p.program),
                CUT_BITS + KEY_BITS_SHARE * (p.bits - least),
            )
            for p in programs
        ]

    def _fields_of(self, joins: Sequence[Join]) -> list[Field]:
        fields = []
        for join in joins:
            table, picked = self.task.dsl.tables[join.table], join.picked[: len(self.joined)]
            keys = [column for column, relation, _ in join.conditions if relation == "is"]
            for name in (name for name in table.columns if name not in keys):
                fields.append(Field(join, name, tuple(table.value(name, rows) for rows in picked)))
        return fields

    def _settles(self, field: Field) -> bool:
        """Whether there is no need to look for another key. A keyword may stand for a cut."""
        join = field.join
        if any(relation in KEYWORDS for _, relation, _ in join.conditions):
            return False
        is_key = join.is_equality and None not in field.values
        return self.is_output(field) or (is_key and 2 * join.found > len(self.rows))

    def is_output(self, field: Field) -> bool:
        pairs = zip(field.values, field.join.picked, self.joined, strict=False)
        tolerance = self.task.settings.tolerance
        right = [agrees(value, e.label, tolerance) for value, rows, e in pairs if rows]
        if not self.exact:
            return sum(right) >= NEARLY_ALL * len(right)
        absent = self._absent(field.join)
        return all(right) and (not absent or self.fallback(absent) is not None)

    def _absent(self, join: Join) -> list[Example]:
        return [e for e, rows in zip(self.joined, join.picked, strict=False) if not rows]

    def refuse_duplicates(self, fields: Sequence[Field]) -> None:
        """Raises where a field would be the output, but for a key that is listed twice."""
        for join, name, values in fields:
            table = self.task.dsl.tables[join.table]
            cells, picked = table.columns[name], join.picked[: len(self.joined)]
            held = ({cells[row] for row in rows} for rows in picked)
            is_output = all(
                e.label in options for e, options in zip(self.joined, held, strict=True)
            )
            is_key = sum(len(rows) == 1 for rows in join.picked) >= join.found / 2
            if self.exact and join.is_equality and is_output and is_key and None in values:
                message = duplicate_text(table, join.lookup(name), picked[values.index(None)])
                raise InputError(f"{message}. An example has that key, so keep one of them")

    def likely(self, fields: Sequence[Field]) -> list[list[Field]]:
        """The fields to search with, each with those that the examples cannot tell from it."""
        groups: dict[tuple[str | None, ...], list[Field]] = {}
        chosen: dict[str, list[Join]] = {}
        for field in sorted(fields, key=lambda field: field.join.bits):
            join, others = field.join, chosen.setdefault(field.join.table, [])
            found = sum(map(bool, join.picked[: len(self.joined)]))
            if sum(map(bool, field.values)) < MOSTLY * found:
                continue
            is_close = not others or join.bits <= others[0].bits + CLOSE_BITS
            if field.values not in groups and not any(join is other for other in others):
                if not (is_close and len(others) < JOINS_OF_A_TABLE) and not self._is_shown(field):
                    continue
                others.append(join)
            groups.setdefault(field.values, []).append(field)
        ranked = sorted(
            groups.values(), key=lambda g: (not self._is_shown(g[0]), not _is_numeric(g[0]))
        )
        return ranked[:MOST_FIELDS]

    def _is_shown(self, field: Field) -> bool:
        """Whether each label holds the field's value, and its row does not."""
        pairs = [(v.lower(), e) for v, e in zip(field.values, self.joined, strict=True) if v]
        is_new = any(value not in "\n".join(e.row).lower() for value, e in pairs)
        return is_new and all(len(value) > 1 and value in e.label.lower() for value, e in pairs)

    def program(self, field: Field) -> Program:
        return self.writer.lookup(field.join.lookup(field.name))

    def fallback(self, absent: Sequence[Example]) -> Program | None:
        """`… or else` a column or a constant that is the label of all the examples with no key."""
        labels = [example.label for example in absent]
        columns = zip(self.task.columns, zip(*(e.row for e in absent), strict=True), strict=True)
        options: list[Column | str] = [
            Column(n) for n, cells in columns if list(cells) == labels and any(cells)
        ]
        options += labels[:1] * (len(set(labels)) == 1)
        return self.text.text(("or_else", "", options[0])) if options else None


def _leads_on(link: Field, join: Join) -> bool:
    """Whether a join by a looked-up key is more than a way back to the same rows."""
    is_same = join.table == link.join.table and join.conditions[0].column == link.name
    return not is_same and len(join.conditions) == 1


def _is_numeric(field: Field) -> bool:
    return all(read_number(value) is not None for value in field.values if value)
