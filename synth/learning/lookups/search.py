"""Selecting a program that may read lookup tables.

The fields of likely joins become further columns, and the engine searches as it always does. In
what it finds, each such column is replaced by its lookup, and the program is scored afresh.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from synth.errors import InputError
from synth.language.notation import Notation, infer_notations
from synth.language.program import Program
from synth.language.types import Row, Type, read_number
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.lookups.absence import duplicate_text
from synth.learning.lookups.grammar import (
    COLUMN_AS_KEY,
    FOUND_AS_KEY,
    Writer,
    without_lookups,
)
from synth.learning.lookups.joins import MOSTLY, Join, JoinFinder, Source
from synth.learning.lookups.keys import key_programs
from synth.learning.selectors.objectives import Candidate, objective, scored
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.sketches import Column, TextWriter
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.operators.lookups import KEYWORDS
from synth.operators.semantics import Semantics
from synth.search.budget import SECOND, Budget, OutOfTimeError, Stopped

EXAMPLES_JOINED = 48
KEY_WORK = 0.25 * SECOND  # for each search for a key program
CONFIRMING_WORK = 0.2 * SECOND  # for a program without lookups, once a field is the output
NEARLY_ALL = 0.85  # of noisy labels
MOST_FIELDS, JOINS_OF_A_TABLE, PROGRAMS_KEPT, ALTERNATIVES = 8, 3, 24, 8
CLOSE_BITS = 3  # a join this far behind its table's best still gives the engine its fields
CUT_BITS, CHAIN_BITS, KEY_BITS_SHARE = 1, 3, 0.1  # against a key that is no plain column
LOOKUP_BITS = -2  # a table was given in order to be read

Select = Callable[[Task, Sequence[Example], Selector, Budget, float], Selection]


class Field(NamedTuple):
    join: Join
    name: str
    values: tuple[str | None, ...]  # on the examples that joins are sought with


def select_with_lookups(
    task: Task,
    examples: Sequence[Example],
    selector: Selector,
    budget: Budget,
    work: float,
    select: Select,
) -> Selection:
    """`select` searches a grammar without lookups."""
    if selector is Selector.HALVING:
        raise InputError("halving votes over every program, which --lookup makes far too many")
    search = _Search(task, examples, selector, budget, select)
    try:
        return search.select(work)
    except OutOfTimeError:
        return Selection([], Stopped.TIMEOUT)


class _Search:
    def __init__(
        self,
        task: Task,
        examples: Sequence[Example],
        selector: Selector,
        budget: Budget,
        select: Select,
    ) -> None:
        self.task, self.examples, self.selector, self.budget = task, examples, selector, budget
        self._select, self.writer = select, Writer(task.grammar)
        self.plain = replace(task, dsl=Dsl(without_lookups(task.dsl.syntax), task.dsl.functions))
        self.text = TextWriter(self.plain.semantics)
        self.joined = list({e.row: e for e in examples}.values())[:EXAMPLES_JOINED]
        self.rows = [*(example.row for example in self.joined), *task.unlabelled]
        self.score = objective(selector, task, [example.label for example in examples])

    def select(self, work: float) -> Selection:
        fields = self._fields()
        if outputs := list(filter(self._is_output, fields)):
            searches = [self._widened([], min(work, CONFIRMING_WORK)), *self._copies(outputs)]
        else:
            self._refuse_duplicates(fields)
            searches = [self._widened(self._likely(fields), work)]
        ranked = {c.hypothesis: c for selection in searches for c in selection.ranked}
        return Selection(sorted(ranked.values(), key=lambda c: c.score), searches[0].stopped)

    # Joins

    def _fields(self) -> list[Field]:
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
        if not any(map(self._is_output, fields)):
            links = [group[0] for group in self._likely(fields) if group[0].join.is_equality]
            for link in links:
                key = Program(FOUND_AS_KEY, (self._program(link),))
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
        task = replace(self.plain, dsl=self._text_only(self.plain))

        def learn(wanted: Sequence[Example]) -> list[Hypothesis]:
            found = self._select(task, wanted, Selector.AUTO, self.budget, KEY_WORK)
            return [c.hypothesis for c in found.ranked if not c.fit.misses]

        programs = list(
            key_programs(finder.table, finder.key_columns, self.joined, task.unlabelled, learn)
        )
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
        return self._is_output(field) or (is_key and 2 * join.found > len(self.rows))

    def _is_output(self, field: Field) -> bool:
        pairs = zip(field.values, field.join.picked, self.joined, strict=False)
        tolerance = self.task.settings.tolerance
        right = [agrees(value, e.label, tolerance) for value, rows, e in pairs if rows]
        if self.selector is not Selector.AUTO:
            return sum(right) >= NEARLY_ALL * len(right)
        absent = self._absent(field.join)
        return all(right) and (not absent or self._fallback(absent) is not None)

    def _absent(self, join: Join) -> list[Example]:
        return [e for e, rows in zip(self.joined, join.picked, strict=False) if not rows]

    def _refuse_duplicates(self, fields: Sequence[Field]) -> None:
        """Raises where a field would be the output, but for a key that is listed twice."""
        for join, name, values in fields:
            table = self.task.dsl.tables[join.table]
            cells, picked = table.columns[name], join.picked[: len(self.joined)]
            held = ({cells[row] for row in rows} for rows in picked)
            is_output = all(
                e.label in options for e, options in zip(self.joined, held, strict=True)
            )
            is_key = sum(len(rows) == 1 for rows in join.picked) >= join.found / 2
            if self.selector is Selector.AUTO and join.is_equality and is_output and is_key:
                message = duplicate_text(table, join.lookup(name), picked[values.index(None)])
                raise InputError(f"{message}. An example has that key, so keep one of them")

    def _likely(self, fields: Sequence[Field]) -> list[list[Field]]:
        """The fields to search with, each with those that the examples cannot tell from it."""
        groups: dict[tuple[str | None, ...], list[Field]] = {}
        chosen: dict[str, list[Join]] = {}
        for field in sorted(fields, key=lambda field: field.join.bits):
            join, others = field.join, chosen.setdefault(field.join.table, [])
            if sum(map(bool, field.values)) < MOSTLY * sum(
                map(bool, join.picked[: len(self.joined)])
            ):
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

    # Programs

    def _program(self, field: Field) -> Program:
        return self.writer.lookup(field.join.lookup(field.name))

    def _copies(self, fields: Sequence[Field]) -> Iterator[Selection]:
        """The programs that give a field as it is."""
        name, column = self.task.columns[0], self.text.text(Column(self.task.columns[0]))
        if column is None:
            yield self._widened(self._likely(fields), CONFIRMING_WORK)
            return
        rows, labels = [e.row for e in self.joined], [e.label for e in self.joined]
        copy, notation = (
            self.text.whole(column),
            next(iter(infer_notations(Type.TEXT, rows, labels))),
        )
        bits = Hypothesis(copy, notation, self.plain.semantics).charged_bits + LOOKUP_BITS
        ranked = [
            candidate
            for field in fields[:PROGRAMS_KEPT]
            for candidate in self._candidates(
                copy, notation, {name: field}, bits + field.join.bits - fields[0].join.bits
            )
        ]
        yield Selection(ranked, Stopped.SETTLED)

    def _widened(self, groups: Sequence[Sequence[Field]], work: float) -> Selection:
        """The engine's programs over the columns and the first field of each group."""
        named = {self._free_name(number): group for number, group in enumerate(groups)}
        readers = [self.task.semantics.compile(self._program(group[0])) for group in groups]

        def widened(row: Row) -> Row:
            return (*row, *(read(row) or "" for read in readers))

        def is_joined(row: Row) -> bool:
            return not readers or readers[0](row) is not None

        blank = [widened(row) for row in self.task.unlabelled if is_joined(row)]
        task = replace(self.plain, columns=(*self.task.columns, *named), unlabelled=blank)
        examples = self.examples
        absent = [example for example in examples if not is_joined(example.row)]
        if absent and self._fallback(absent):
            examples = [example for example in examples if is_joined(example.row)]
            task = replace(task, dsl=self._text_only(task))
        examples = [example._replace(row=widened(example.row)) for example in examples]
        selection = self._select(task, examples, self.selector, self.budget, work)
        ranked = [
            candidate
            for found in selection.ranked[:PROGRAMS_KEPT]
            for candidate in self._with_alternatives(found, named)
        ]
        return Selection(ranked, selection.stopped)

    def _with_alternatives(
        self, found: Candidate, named: Mapping[str, Sequence[Field]]
    ) -> Iterator[Candidate]:
        """The program with the likeliest field for each column, and with each rival of one."""
        program, notation = found.hypothesis.program, found.hypothesis.notation
        groups = {name: named[name] for name in found.hypothesis.columns if name in named}
        best = {name: group[0] for name, group in groups.items()}
        bits = found.fit.charged_bits + found.fit.penalty + LOOKUP_BITS * bool(best)
        yield from self._candidates(program, notation, best, bits)
        for name, (first, *others) in groups.items():
            for field in others[:ALTERNATIVES]:
                behind = field.join.bits - first.join.bits
                yield from self._candidates(program, notation, best | {name: field}, bits + behind)

    def _candidates(
        self, program: Program, notation: Notation, fields: Mapping[str, Field], bits: float
    ) -> Iterator[Candidate]:
        """The program with lookups for these columns, ranked as if it had this many bits."""
        task = self.task
        semantics = Semantics(task.grammar, task.dsl.operators, notation.word_width)
        with suppress(LookupError):  # the grammar has no place for one of them
            found = {name: self._program(field) for name, field in fields.items()}
            hypothesis = Hypothesis(self.writer.substituted(program, found), notation, semantics)
            if fields:
                hypothesis = self._with_fallback(hypothesis)
            if task.grammar.admits(hypothesis.program, task.settings.limits):
                fit = scored(hypothesis, self.examples, self.score, task).fit
                fit = fit._replace(penalty=bits - fit.charged_bits)
                yield Candidate(self.score(fit), fit, hypothesis)

    def _with_fallback(self, hypothesis: Hypothesis) -> Hypothesis:
        failed = [example for example in self.examples if hypothesis.predict(example.row) is None]
        otherwise = self._fallback(failed) if failed else None
        body = self.text.body(hypothesis.program)
        if not (otherwise and body):
            return hypothesis
        return replace(hypothesis, program=self.text.whole(otherwise.with_child(0, body)))

    def _fallback(self, absent: Sequence[Example]) -> Program | None:
        """`… or else` a column or a constant that is the label of all the examples with no key."""
        labels = [example.label for example in absent]
        columns = zip(self.task.columns, zip(*(e.row for e in absent), strict=True), strict=True)
        options: list[Column | str] = [
            Column(n) for n, cells in columns if list(cells) == labels and any(cells)
        ]
        options += labels[:1] * (len(set(labels)) == 1)
        return self.text.text(("or_else", "", options[0])) if options else None

    def _text_only(self, task: Task) -> Dsl:
        others = self.text.other_domains()
        kept = tuple(p for p in task.dsl.syntax.productions if p not in others)
        return Dsl(replace(task.dsl.syntax, productions=kept), task.dsl.functions)

    def _free_name(self, number: int) -> str:
        return f"{max(self.task.columns, key=len)}_{number}"


def _leads_on(link: Field, join: Join) -> bool:
    """Whether a join by a looked-up key is more than a way back to the same rows."""
    is_same = join.table == link.join.table and join.conditions[0].column == link.name
    return not is_same and len(join.conditions) == 1


def _is_numeric(field: Field) -> bool:
    return all(read_number(value) is not None for value in field.values if value)
