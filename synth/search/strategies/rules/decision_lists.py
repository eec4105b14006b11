"""Decision lists, the one shape in which every rule is learned, and how each is said in a grammar.

A yes-or-no rule is a list over two classes: a DNF has only cases for yes, a CNF only cases for no.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, groupby
from typing import Any, NamedTuple

from synth.language.program import Program
from synth.language.types import Value
from synth.search.strategies.formulas.formula import Sketch, chained, literal
from synth.search.strategies.formulas.writer import Writer
from synth.search.strategies.rules.conjunctions import Conjunction
from synth.search.strategies.rules.features import listed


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
        sketch: Sketch = literal(rule.default)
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
        plain: list[Sketch] = [
            chained(inner, self._merged(g) if inner == "and" else g) for g in groups
        ]
        if outer == "and" and len(plain) > 1:
            plain = self._merged(plain)
        counts = Counter(test for group in groups if len(group) > 1 for test in group)
        shared = [test for test, count in counts.items() if count > 1]
        if not compact or not shared:
            return plain
        test = max(shared, key=lambda each: (counts[each] - 1) * self.writer.test_bits(each))
        rests = [[t for t in group if t != test] for group in groups if test in group]
        others = [group for group in groups if test not in group]
        if not all(rests):
            return plain
        taken_out = inner, test, chained(outer, self._joined(rests, outer, inner, compact))
        factored = [*self._joined(others, outer, inner, compact), taken_out]
        return min(plain, factored, key=lambda parts: self.writer.test_bits(chained(outer, parts)))

    def _merged(self, tests: list[Sketch]) -> list[Sketch]:
        """A conjunction, with tests that the grammar can say as one said so."""
        for group, one in list(_merges(tests)):
            is_shorter = self.writer.test_bits(one) < self.writer.test_bits(chained("and", group))
            if is_shorter and all(test in tests for test in group):
                tests = [
                    one if test == group[0] else test for test in tests if test not in group[1:]
                ]
        return tests


def _runs(rule: DecisionList) -> list[tuple[Value, list[Conjunction]]]:
    """Neighbouring cases of one class, whose order does not matter. Idle last ones are left out."""
    runs = [
        (label, [case.term for case in cases])
        for label, cases in groupby(rule.cases, key=lambda case: case.label)
    ]
    return runs[:-1] if runs and runs[-1][0] == rule.default else runs


def _merges(tests: list[Sketch]) -> Iterator[tuple[list[Sketch], Sketch]]:
    """Two bounds on a number, or several columns that hold one text, with the test for both."""
    tests = [test for test in tests if len(test) == 3 and test[2][0] == "literal"]
    for low, high in combinations(tests, 2):
        if (low[0], high[0]) == ("at_least", "at_most") and low[1] == high[1]:
            yield [low, high], ("within", low[2], low[1], high[2])
    for value in dict.fromkeys(test[2] for test in tests):
        if len(group := [test for test in tests if test[::2] == ("equal", value)]) > 1:
            yield group, ("all_equal", listed([test[1] for test in group]), value)
