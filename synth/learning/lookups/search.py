"""Selecting a program that may read lookup tables.

The fields of likely joins become further columns, and the engine searches as it always does. In
what it finds, each such column is replaced by its lookup, and the program is scored afresh.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from synth.errors import InputError
from synth.language.notation import Notation, infer_notations
from synth.language.program import Program
from synth.language.types import Row, Type
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.lookups.fields import Field, FieldFinder
from synth.learning.lookups.grammar import (
    without_lookups,
)
from synth.learning.selectors.objectives import Candidate, objective, scored
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.sketches import Column, TextWriter
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.search.budget import SECOND, Budget, OutOfTimeError, Stopped

KEY_WORK = 0.25 * SECOND  # for each search for a key program
CONFIRMING_WORK = 0.2 * SECOND  # for a program without lookups, once a field is the output
PROGRAMS_KEPT, ALTERNATIVES = 24, 8
LOOKUP_BITS = -2  # a table was given in order to be read

Select = Callable[[Task, Sequence[Example], Selector, Budget, float], Selection]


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
    except KeyboardInterrupt:
        return Selection([], Stopped.INTERRUPTED)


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
        self._select = select
        self.plain = replace(task, dsl=Dsl(without_lookups(task.dsl.syntax), task.dsl.functions))
        self.text = TextWriter(self.plain.semantics)
        exact = selector is Selector.AUTO
        self.finder = FieldFinder(task, examples, budget, self.text, self._learn_key, exact=exact)
        self.score = objective(selector, task, [example.label for example in examples])

    def select(self, work: float) -> Selection:
        fields = self.finder.fields()
        if outputs := list(filter(self.finder.is_output, fields)):
            searches = [self._widened([], min(work, CONFIRMING_WORK)), *self._copies(outputs)]
        else:
            self.finder.refuse_duplicates(fields)
            searches = [self._widened(self.finder.likely(fields), work)]
        ranked = {c.hypothesis: c for selection in searches for c in selection.ranked}
        return Selection(sorted(ranked.values(), key=lambda c: c.score), searches[0].stopped)

    def _learn_key(self, wanted: Sequence[Example]) -> list[Hypothesis]:
        found = self._select(self._key_task, wanted, Selector.AUTO, self.budget, KEY_WORK)
        if found.stopped is Stopped.INTERRUPTED:
            raise KeyboardInterrupt
        return [candidate.hypothesis for candidate in found.ranked if not candidate.fit.misses]

    @cached_property
    def _key_task(self) -> Task:
        return replace(self.plain, dsl=self._text_only(self.plain))

    def _copies(self, fields: Sequence[Field]) -> Iterator[Selection]:
        """The programs that give a field as it is."""
        name, column = self.task.columns[0], self.text.text(Column(self.task.columns[0]))
        if column is None:
            yield self._widened(self.finder.likely(fields), CONFIRMING_WORK)
            return
        rows, labels = [e.row for e in self.finder.joined], [e.label for e in self.finder.joined]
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
        readers = [self.task.semantics.compile(self.finder.program(group[0])) for group in groups]

        def widened(row: Row) -> Row:
            return (*row, *(read(row) or "" for read in readers))

        def is_joined(row: Row) -> bool:
            return not readers or readers[0](row) is not None

        blank = [widened(row) for row in self.task.unlabelled if is_joined(row)]
        task = replace(self.plain, columns=(*self.task.columns, *named), unlabelled=blank)
        examples = self.examples
        absent = [example for example in examples if not is_joined(example.row)]
        if absent and self.finder.fallback(absent):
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
            found = {name: self.finder.program(field) for name, field in fields.items()}
            hypothesis = Hypothesis(
                self.finder.writer.substituted(program, found), notation, semantics
            )
            if fields:
                hypothesis = self._with_fallback(hypothesis)
            if task.grammar.admits(hypothesis.program, task.settings.limits):
                fit = scored(hypothesis, self.examples, self.score, task).fit
                fit = fit._replace(penalty=bits - fit.charged_bits)
                yield Candidate(self.score(fit), fit, hypothesis)

    def _with_fallback(self, hypothesis: Hypothesis) -> Hypothesis:
        failed = [example for example in self.examples if hypothesis.predict(example.row) is None]
        otherwise = self.finder.fallback(failed) if failed else None
        body = self.text.body(hypothesis.program)
        if not (otherwise and body):
            return hypothesis
        return replace(hypothesis, program=self.text.whole(otherwise.with_child(0, body)))

    def _text_only(self, task: Task) -> Dsl:
        others = self.text.other_domains()
        kept = tuple(p for p in task.dsl.syntax.productions if p not in others)
        return Dsl(replace(task.dsl.syntax, productions=kept), task.dsl.functions)

    def _free_name(self, number: int) -> str:
        return f"{max(self.task.columns, key=len)}_{number}"
