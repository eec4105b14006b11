"""Decision lists, the one shape in which every rule is learned, and how each is said in a grammar.

A yes-or-no rule is a list over two classes: a DNF has only cases for yes, a CNF only cases for no.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.language.types import Value
from synth.search.strategies.rules.conjunctions import Conjunction
from synth.search.strategies.rules.sketches import (
    LITERAL,
    Sketch,
    Writer,
    chained,
    listed,
    literal,
)


class Case(NamedTuple):
    term: Conjunction
    label: Value


class DecisionList(NamedTuple):
    cases: tuple[Case, ...]
    default: Value

    def spliced(self, start: int, stop: int, *cases: Case) -> "DecisionList":
        return DecisionList((*self.cases[:start], *cases, *self.cases[stop:]), self.default)

    def negated(self) -> "DecisionList":
        return DecisionList(tuple(Case(t, not label) for t, label in self.cases), not self.default)


class Phrasing:
    """Says a list briefly, and in one way only, so that two samples give the very same program."""

    def __init__(self, writer: Writer, order: Callable[[Sketch], Any]) -> None:
        self.writer = writer
        self._order = order

    def program(self, rule: DecisionList) -> Program | None:
        if not isinstance(rule.default, bool):
            return self.writer.program(*(self._conditional(rule, c) for c in (True, False)))
        denial = "not", self._boolean(rule.negated(), compact=False)
        return self.writer.program(self._boolean(rule, True), self._boolean(rule, False), denial)

    def _boolean(self, rule: DecisionList, compact: bool) -> Sketch:
        sketch: Sketch | None = None
        for label, terms in reversed(_runs(rule)):
            outer, inner = ("or", "and") if label else ("and", "or")
            groups = [[test.sketches[not label] for test in term] for term in terms]
            parts = self._joined(groups, outer, inner, compact)
            sketch = chained(outer, [*parts, sketch] if sketch else parts)
        return sketch or ("true" if rule.default else "false",)

    def _conditional(self, rule: DecisionList, compact: bool) -> Sketch:
        sketch = literal(rule.default)
        for label, terms in reversed(_runs(rule)):
            groups = [[test.sketches[0] for test in term] for term in terms]
            parts = self._joined(groups, "or", "and", compact)
            for test in [chained("or", parts)] if compact else reversed(parts):
                sketch = "if_else", test, literal(label), sketch
        return sketch

    def _joined(
        self, groups: list[list[Sketch]], outer: str, inner: str, compact: bool
    ) -> list[Sketch]:
        """The parts that `outer` joins: each group joined by `inner`, or shared tests taken out."""
        groups = [sorted(group, key=self._order) for group in groups]
        groups.sort(key=lambda group: (len(group), list(map(self._order, group))))
        plain = [chained(inner, self._merged(g) if inner == "and" else g) for g in groups]
        if outer == "and" and len(plain) > 1:
            plain = self._merged(plain)
        counts = Counter(test for group in groups if len(group) > 1 for test in group)
        shared = [test for test, count in counts.items() if count > 1]
        if not compact or not shared:
            return plain
        test = max(shared, key=lambda each: (counts[each] - 1) * self.writer.bits(each))
        rests = [[t for t in group if t != test] for group in groups if test in group]
        others = [group for group in groups if test not in group]
        if not all(rests):
            return plain
        taken_out = inner, test, chained(outer, self._joined(rests, outer, inner, compact))
        factored = [*self._joined(others, outer, inner, compact), taken_out]
        return min(plain, factored, key=lambda parts: self.writer.bits(chained(outer, parts)))

    def _merged(self, tests: list[Sketch]) -> list[Sketch]:
        """A conjunction, with tests that the grammar can say as one said so."""
        for merge in (_interval, _same_text):
            alike = defaultdict(list)
            for test in tests:
                alike[_subject(test, merge)].append(test)
            for subject, group in alike.items():
                one = merge(group) if subject and len(group) > 1 else None
                apart = min(self.writer.bits(chained("and", group)), NEVER)
                if one and self.writer.bits(one) < apart:
                    tests = [one if t == group[0] else t for t in tests if t not in group[1:]]
        return tests


def _runs(rule: DecisionList) -> list[tuple[Value, list[Conjunction]]]:
    """Neighbouring cases of one class, whose order does not matter. Idle last ones are left out."""
    runs = [
        (label, [case.term for case in cases])
        for label, cases in groupby(rule.cases, key=lambda case: case.label)
    ]
    return runs[:-1] if runs and runs[-1][0] == rule.default else runs


def _subject(test: Sketch, merge: Callable[[list[Sketch]], Sketch | None]) -> Sketch | None:
    """What tests must share for `merge` to make one of them."""
    if len(test) != 3 or test[2][0] != LITERAL:
        return None
    subject: Sketch = test[1] if merge is _interval else test[2]
    kinds = ("at_least", "at_most") if merge is _interval else ("equal",)
    return subject if test[0] in kinds else None


def _interval(tests: list[Sketch]) -> Sketch | None:
    if [test[0] for test in tests] != ["at_least", "at_most"]:
        return None
    return "within", tests[0][2], tests[0][1], tests[1][2]


def _same_text(tests: list[Sketch]) -> Sketch | None:
    return "all_equal", listed([test[1] for test in tests]), tests[0][2]
