"""Halving over thresholds, however many: the version space of each column is an interval."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from synth.language.codes import DecimalCode
from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.language.rule_codes import GridCode
from synth.language.rulers import ORDERED_CODES, Ruler
from synth.language.types import READERS, Type
from synth.learning.examples import Example
from synth.learning.selectors.halving import Fate, Tally, report
from synth.learning.selectors.selection import Selection
from synth.learning.task import Domain, Task
from synth.operators.declaration import Number
from synth.search.budget import Budget
from synth.search.strategies.rules.cuts import shortest_between

MOST_BITS = 4096
_CUTS = {
    **dict.fromkeys(("at_least", "reaches"), (True, True)),
    "greater": (False, True),
    "at_most": (False, False),
    "less": (True, False),
}
"""For a test of x: whether the threshold x goes with the lower ones, and whether those hold."""


class Family(NamedTuple):
    """The programs that differ in their threshold alone."""

    choice: Choice
    column: str


def families(task: Task) -> list[Family]:
    """None, unless every program compares a column with a number."""
    terminals, found = task.grammar.terminals, []
    for choice in task.grammar.sorts[task.grammar.start]:
        operator = task.semantics.operators[choice.production]
        if operator.guard or operator.name not in _CUTS or not terminals.keys() >= {*choice.slots}:
            return []
        column, threshold = (terminals[slot] for slot in choice.slots)
        is_numeric = column.is_column and column.type in (Type.NUMBER, Type.INT, Type.ANY)
        if not (is_numeric and type(threshold.code) in ORDERED_CODES):
            return []
        found += [Family(choice, name) for name in column.code.values(column.code.longest or 0)]
    return found if task.settings.limits.max_bits <= MOST_BITS else []


def halve_thresholds(task: Task, examples: Sequence[Example], budget: Budget) -> Selection:
    """The same figures as `halve` would give, in time that grows with lg|H|."""
    examples, tally, domain = sorted(examples), Tally(), None
    for domain in task.domains(examples):
        tally = Tally()
        for family in families(task):
            tally.add(_Interval(task, domain, family, budget).tally(examples))
        if tally.survivors:
            break
    survivors = [domain.hypothesis(program) for program in tally.survivors] if domain else []
    return report(tally, sorted(survivors, key=lambda survivor: survivor.bits), len(examples))


class _Interval:
    """A family's thresholds that no example has ruled out lie between `low` and `high`."""

    def __init__(self, task: Task, domain: Domain, family: Family, budget: Budget) -> None:
        self.domain, self.family, self.budget = domain, family, budget
        (choice, column), semantics = family, task.semantics
        self.inclusive, self.lower_hold = _CUTS[semantics.operators[choice.production].name]
        self.index = task.columns.index(column)
        self.read = READERS[semantics.column_type(choice.production, 0)]
        self.code = task.grammar.terminals[choice.slots[1]].code
        left = (
            task.settings.limits.max_bits - choice.bits - task.grammar.bits(column, choice.slots[0])
        )
        self.rulers = [Ruler(self.code, left, weighted=weighted) for weighted in (False, True)]
        self.low: Number | None = None
        self.high: Number | None = None

    def tally(self, examples: Sequence[Example]) -> Tally:
        tally = Tally()
        start, stop = [0, 0], [ruler.total for ruler in self.rulers]
        for fate, cut, drops_lower in self._cuts(examples):
            self.budget.spend(20 * self.rulers[0].most_bits)
            counters: tuple[Counter[Fate], ...] = tally.programs, tally.mass
            for n, (ruler, counter) in enumerate(zip(self.rulers, counters, strict=True)):
                at = start[n] if cut is None else ruler.below(cut, inclusive=self.inclusive)
                at = min(max(at, start[n]), stop[n])
                counter[fate] += at - start[n] if drops_lower else stop[n] - at
                start[n], stop[n] = (at, stop[n]) if drops_lower else (start[n], at)
            if start[0] == stop[0]:
                return tally
        survived = len(examples), None
        tally.programs[survived], tally.mass[survived] = stop[0] - start[0], stop[1] - start[1]
        if stop[0] > start[0]:
            tally.survivors.append(self._program(self._shortest()))
        return tally

    def _cuts(self, examples: Sequence[Example]) -> Iterator[tuple[Fate, Number | None, bool]]:
        """Where examples narrow it, and whether the lower part goes. With no cut, all goes."""
        notation = self.domain.notation
        written = {holds: notation.writer(holds, *notation.settings) for holds in (True, False)}
        for number, (_, row, label) in enumerate(examples):
            value = self.read(row[self.index])
            if value is None:
                if label != written[False]:
                    yield (number, written[False]), None, False
                continue
            if label != written[self.lower_hold] and (self.low is None or value > self.low):
                self.low = value
                yield (number, written[self.lower_hold]), value, True
            if label != written[not self.lower_hold] and (self.high is None or value < self.high):
                self.high = value
                yield (number, written[not self.lower_hold]), value, False

    def _shortest(self) -> Node:
        reach = 10 * ceil(max(abs(Fraction(end or 1)) for end in (self.low, self.high)))
        low = -reach if self.low is None else self.low
        high = reach if self.high is None else self.high
        if isinstance(self.code, DecimalCode):
            mantissas = self.code.mantissas
            return shortest_between(low, high, takes_high=self.inclusive, mantissas=mantissas)
        steps = self.code.steps if isinstance(self.code, GridCode) else 1
        first, beyond = (
            Fraction(end) * steps // 1 + 1 if self.inclusive else ceil(Fraction(end) * steps)
            for end in (low, high)
        )
        nearest_zero = min(max(first, 0), beyond - 1)
        return (nearest_zero, steps) if isinstance(self.code, GridCode) else nearest_zero

    def _program(self, threshold: Node) -> Program:
        return self.family.choice(self.family.column, threshold)
