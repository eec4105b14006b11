"""Growing a decision list one case at a time, and improving it by local changes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from synth.language.types import Value
from synth.search.strategies.rules.conjunctions import (
    CONNECTIVE_BITS,
    Conjunction,
    Effort,
    covered,
    find_conjunction,
)
from synth.search.strategies.rules.decision_lists import Case, DecisionList
from synth.search.strategies.rules.features import Steps, Test
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.rowsets import Labelling, Rows

REPLACEMENTS_TRIED = 3
OVERGROWTH = 1.6  # how much longer than the labels themselves a list may grow before it is pruned
LABEL_BITS_PER_CHARACTER = 9


@dataclass(frozen=True)
class Shape:
    """Which lists the grammar can say."""

    defaults: Sequence[Value]
    labels: Sequence[Value]  # of cases
    most_cases: int
    most_tests: int  # in one case


class Coverer:
    """Minimises a list's bits plus the `price` of its misses."""

    def __init__(
        self,
        predicates: Predicates,
        classes: dict[Value, Rows],
        shape: Shape,
        price: Callable[[int], float],
    ) -> None:
        self.predicates, self.context = predicates, predicates.context
        self.classes, self.shape, self.price = classes, shape, price
        problem = self.context.problem
        exceptions = self.context.size - max(rows.bit_count() for rows in classes.values())
        self._most_bits = OVERGROWTH * min(problem.limits.max_bits, self.context.price(exceptions))

    def right(self, rule: DecisionList, start: int = 0) -> Rows:
        """The rows that the list gets right when it is entered at this case."""
        right = self.classes[rule.default]
        self.context.spend(1 + len(rule.cases) * (1.2 + 2 * self.context.count_work))
        for term, label in reversed(rule.cases[start:]):
            rows = covered(term, self.context.everything)
            right = right & ~rows | rows & self.classes[label]
        return right

    def misses(self, rule: DecisionList) -> int:
        return self.context.size - self.right(rule).bit_count()

    def cost(self, rule: DecisionList) -> float:
        """Nearly the list's cost as a program, less that of naming each class once."""
        bits, previous, named = 0, None, {rule.default}
        for term, label in rule.cases:
            bits += _term_bits(term, label is False)
            if label != previous and label in named:
                bits += _label_bits(label)
            previous = label
            named.add(label)
        return bits + self.price(self.misses(rule))

    def labelling(self, rule: DecisionList, position: int, label: Value) -> Labelling:
        """Where a new case for this class, at this position, would help and where it would harm."""
        reached = self.context.everything
        for term, _ in rule.cases[:position]:
            reached &= ~covered(term, reached)
        right, rows = self.right(rule, position), self.classes[label]
        return Labelling(reached & rows & ~right, reached & right & ~rows)

    def peel(self, order: Sequence[Sequence[Value]], effort: Effort) -> Steps[DecisionList]:
        """For each group of classes, split off its best case for as long as it has one."""
        cases: list[Case] = []
        left = self.context.everything
        for labels in order:
            while self._has_room(cases):
                options: dict[Case, float] = {}
                for label in labels:
                    labelling = Labelling(left & self.classes[label], left & ~self.classes[label])
                    if term := self._find(labelling, label, effort):
                        holds, fails = labelling.within(covered(term, left))
                        gain = holds.bit_count() - effort.caution * fails.bit_count()
                        options[Case(term, label)] = gain / _term_bits(term, label is False) ** 2
                    yield None
                if not options:
                    break
                cases.append(max(options, key=options.__getitem__))
                left &= ~covered(cases[-1].term, left)
        default = max(self.shape.defaults, key=lambda d: (self.classes[d] & left).bit_count())
        return DecisionList(tuple(cases), default)

    def cover(self, rule: DecisionList, effort: Effort) -> Steps[DecisionList]:
        """Add cases for each class in turn, for as long as they put rows right."""
        for label in self.shape.labels:
            while self._has_room(rule.cases):
                position = self._best_position(rule, label)
                term = self._find(self.labelling(rule, position, label), label, effort)
                yield None
                if not term:
                    break
                grown = rule.spliced(position, position, Case(term, label))
                if self.misses(grown) >= self.misses(rule):
                    break
                rule = grown
        return rule

    def improve(self, rule: DecisionList) -> Steps[DecisionList]:
        """Make the changes to single cases that lower the cost, until none does."""
        cost, settled = self.cost(rule), False
        while not settled:
            settled = True
            for position in reversed(range(len(rule.cases))):
                for change in self._changes(rule, position):
                    if (changed_cost := self.cost(change)) < cost:
                        rule, cost, settled = change, changed_cost, False
                        break
                yield None
        return rule

    def closed(self, rule: DecisionList) -> DecisionList:
        """The list with `<` and `>` turned into `<=` and `>=` where a case bounds both sides."""
        for position, (term, label) in enumerate(rule.cases):
            labelling = self.labelling(rule.spliced(position, position + 1), position, label)
            for index, test in enumerate(term):
                others = term[:index] + term[index + 1 :]
                if test.feature and _is_strict(test.sketches[label is False][0]):
                    part = labelling.within(covered(others, self.context.everything))
                    fits = test.feature.fit(part)
                    fits = [t for t in fits if not _is_strict(t.sketches[label is False][0])]
                    if best := self.context.cheapest(fits, part, label is False):
                        term = (*term[:index], best, *term[index + 1 :])
            rule = rule.spliced(position, position + 1, Case(term, label))
        return rule

    def _has_room(self, cases: Sequence[Case]) -> bool:
        bits = sum(_term_bits(term, label is False) for term, label in cases)
        return len(cases) < self.shape.most_cases and bits < self._most_bits

    def _best_position(self, rule: DecisionList, label: Value) -> int:
        """The last place, where least can go wrong, that most of the class's misses still reach."""
        counts = [
            self.labelling(rule, p, label).holds.bit_count() for p in range(len(rule.cases) + 1)
        ]
        return max(p for p, count in enumerate(counts) if 2 * count >= counts[0])

    def _find(self, labelling: Labelling, label: Value, effort: Effort) -> Conjunction | None:
        if not labelling.is_mixed:
            return None
        negated = label is False
        odds = labelling.holds.bit_count() / labelling.fails.bit_count()
        depth = min(effort.depth, self.shape.most_tests)
        effort = effort._replace(depth=depth, caution=effort.caution * max(1, odds))
        tests = self.predicates.plain if effort.plain else self.predicates.tests
        found = find_conjunction(self.context, tests, labelling, negated, effort)
        term = list(found or ())
        for test in reversed(found or ()):
            others = [other for other in term if other is not test]
            part = labelling.within(covered(others, self.context.everything))
            best = self.context.cheapest(self._variants(test, part), part, negated, effort.caution)
            term = [*others, best] if best else others
        return tuple(term)

    def _variants(self, test: Test, labelling: Labelling) -> list[Test]:
        """The test, and the same with other literals."""
        return [
            *(test.feature.fit(labelling) if test.feature else ()),
            *([] if test.rough else [test]),
        ]

    def _changes(self, rule: DecisionList, position: int) -> Iterator[DecisionList]:
        """Neighbours of the list that differ at one case, the easiest to try first."""
        case, without = rule.cases[position], rule.spliced(position, position + 1)
        yield without
        if position == len(rule.cases) - 1 and case.label in self.shape.defaults:
            yield without._replace(default=case.label)
            if len(case.term) == 1 and rule.default in self.shape.labels:
                turned = Case((self.context.opposite(case.term[0]),), rule.default)
                yield DecisionList((*without.cases, turned), case.label)
        for place, other in enumerate(without.cases):
            if other.label != case.label:
                yield from (without.spliced(p, p, case) for p in (place, place + 1))
        labelling = self.labelling(without, position, case.label)
        for term in self._edits(case.term, labelling, case.label is False):
            yield without.spliced(position, position, Case(term, case.label))

    def _edits(
        self, term: Conjunction, labelling: Labelling, negated: bool
    ) -> Iterator[Conjunction]:
        """The term with a test dropped, refitted, replaced or added."""
        everything = self.context.everything
        rests = [term[:index] + term[index + 1 :] for index in range(len(term))]
        yield from filter(None, rests)
        for test, rest in zip(term, rests, strict=True):
            for variant in self._variants(test, labelling.within(covered(rest, everything))):
                yield (*rest, variant)
        for feature, count in Counter(test.feature for test in term).items():
            if feature and count > 1:  # one set may do for several tests
                rest = tuple(test for test in term if test.feature is not feature)
                for test in feature.fit(labelling.within(covered(rest, everything))):
                    yield (*rest, test)
        for rest in [*rests, term] if len(term) < self.shape.most_tests else rests:
            part = labelling.within(covered(rest, everything))
            for test in self._closest(part, negated):
                yield from ((*rest, variant) for variant in self._variants(test, part))

    def _closest(self, labelling: Labelling, negated: bool) -> list[Test]:
        """The predicates' best few tests for a labelling."""
        if not labelling.is_mixed:
            return []
        if (labelling, negated) not in self.predicates.closest:
            tests, miss_bits = self.predicates.tests, self.context.miss_bits
            self.context.spend(len(tests) * (0.2 + 1.5 * self.context.count_work))
            holds, matters = labelling.holds, labelling.holds | labelling.fails
            costs = [
                (test.rows & matters ^ holds).bit_count() * miss_bits + test.bits[negated]
                for test in tests
            ]
            chosen: dict[object, Test] = {}
            for index in sorted(range(len(tests)), key=costs.__getitem__):
                chosen.setdefault(tests[index].feature or tests[index], tests[index])
                if len(chosen) == REPLACEMENTS_TRIED:
                    break
            self.predicates.closest[labelling, negated] = list(chosen.values())
        return self.predicates.closest[labelling, negated]


def _is_strict(operator: str) -> bool:
    return operator in ("less", "greater")


def _term_bits(term: Conjunction, negated: bool) -> int:
    return 1 + sum([test.bits[negated] + CONNECTIVE_BITS for test in term])


def _label_bits(label: Value) -> int:
    return 0 if isinstance(label, bool) else LABEL_BITS_PER_CHARACTER * len(str(label)) + 3
