"""The course of learning a rule: plain tests first, then derived ones, then a longer search."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, islice
from math import inf
from operator import and_

from synth.language.codes import TEXTS
from synth.language.program import Program
from synth.language.types import Value, read_number
from synth.search.budget import SECOND
from synth.search.problem import UNWRITABLE, Problem
from synth.search.strategies.formulas.formula import literal
from synth.search.strategies.rules.bands import banded
from synth.search.strategies.rules.conjunctions import Effort
from synth.search.strategies.rules.counts import Counting
from synth.search.strategies.rules.covering import Coverer, Shape
from synth.search.strategies.rules.decision_lists import Case, DecisionList, Phrasing
from synth.search.strategies.rules.features import Context, Test
from synth.search.strategies.rules.predicates import CUTS, Predicates
from synth.search.strategies.rules.rowsets import Labelling, Rows

Stream = Iterator[Program | None]

MOST_CASES, MOST_TESTS = 40, 8
QUICK = Effort(width=3, depth=5, caution=3)
THOROUGH = (Effort(8, MOST_TESTS, 8, plain=True), Effort(8, MOST_TESTS, 2))
FIRST_LOOK = 0.25 * SECOND  # with plain tests, before scores and derived tests get their turn
ROUGH = 0.2  # a share of misses at which derived tests must show their worth as quickly
NEARLY_EXACT = 0.005  # a share of misses that no score would improve on
EXACT_CAUTION = 1000
PLAIN_BITS = 32  # no derived test is shorter
FEW_TESTS = 1  # a fit with more may be a staircase along a line, which a derived test would beat
EAGERNESS = 1.4
"""How much dearer than usual the explorer takes a miss to be."""
NEARLY = 1.4  # times the cost of no rule at all: a list this cheap may yet be made to pay
DERIVED_MARGIN = 16
"""The bits that an inexact rule must gain by each formula. Literals are dear in the code, so among
the thousands of formulas that need none, one often beats a plain threshold by chance."""
FEW_AMOUNTS = 12  # more numbers than this are seldom classes: a formula need not wait for a rule
MOST_SUBGOALS = 5
DECIDING_TESTS = 3
PURE, SIZEABLE = 0.95, 0.1  # a side that is this pure, with this share of the rows, is decided
SHAKES = 40  # cases, and pairs of them, that are taken out and learned again


def learn_rule(problem: Problem, *, briefly: bool = False) -> Stream:
    """`briefly` goes on to the shorter rules without the longer search."""
    labels = set(problem.goal) - {UNWRITABLE}
    are_amounts = len(labels) > FEW_AMOUNTS and all(read_number(str(y)) is not None for y in labels)
    problem.progress.look_on = problem.noisy and not are_amounts
    predicates = Predicates(Context(problem))
    yield from predicates.read_columns()
    yield from predicates.compare_columns()
    classes = predicates.context.classes()
    if classes and predicates.tests:
        yield from _Learner(predicates, classes).run(() if briefly else THOROUGH)
    problem.progress.look_on = False


class _Learner:
    def __init__(self, predicates: Predicates, classes: dict[Value, Rows]) -> None:
        self.predicates, self.context, self.classes = predicates, predicates.context, classes
        self.problem = self.context.problem
        self.phrasing = Phrasing(self.context.writer, predicates.order)
        self.shape = self._shape()
        self.coverer = Coverer(predicates, classes, self.shape, cache(self.context.price))
        # Half of a long rule does not pay for its bits, as misses are cheap while they are many.
        # So the search prices each as if they were few, and only its findings are pruned.
        miss_bits = EAGERNESS * self.context.miss_bits
        self.explorer = Coverer(predicates, classes, self.shape, lambda misses: misses * miss_bits)
        self.best = DecisionList((), max(classes, key=lambda label: classes[label].bit_count()))
        self.program = self.phrasing.program(self.best)
        self.least = self.coverer.cost(self.best) if self.program else inf
        self.frontier = self.best  # the explorer's best

    def run(self, efforts: Sequence[Effort]) -> Stream:
        yield from self._attempts(QUICK, FIRST_LOOK)
        if not self.coverer.misses(self.best) and len(self._tests()) <= FEW_TESTS:
            self.problem.progress.look_on = False
        yield self.program
        scores = self._scores()
        for program in scores:
            self.problem.progress.second_opinion = program
            yield program
            if program:
                break
        if min(self.least, self.problem.progress.ceiling) > PLAIN_BITS:
            yield from self._derive()
            is_rough = self.coverer.misses(self.best) > ROUGH * self.context.size
            yield from self._attempts(QUICK, FIRST_LOOK if is_rough else inf)
        if not self.context.writer.offers("award"):  # a class for teaching, as SRM weighs them
            yield from self._smaller()
        elif self.program and self.program.size > (most := self.context.most_nodes):
            yield next((p for p in self._smaller() if p and p.size <= most), None)
        self.problem.progress.look_on = False
        yield self.program
        for effort in efforts:
            yield from self._attempts(effort)
            yield self.program
            if not self._is_promising():
                break
            yield from self._shake()
        yield from self._smaller()
        yield from scores

    def _scores(self) -> Stream:
        is_exact = self.coverer.misses(self.best) + 1 < NEARLY_EXACT * self.context.size
        if self.problem.progress.look_on and self.context.writer.offers("award") and not is_exact:
            from synth.search.strategies.rules.scores import Scoring

            yield from Scoring(self.predicates, self.classes).programs()

    def _shape(self) -> Shape:
        """Ask the grammar what it can say, with the cheapest test standing for any."""
        labels = list(self.classes)
        test = min(self.predicates.tests, key=lambda each: each.bits[0]).sketches[0]
        both, either = ("and", test, test), ("or", test, test)

        says = self.context.writer.can_write
        if not isinstance(labels[0], bool):
            label = literal(labels[0])
            most_tests = MOST_TESTS if says(("if_else", both, label, label)) else 1
            return Shape(labels, labels, MOST_CASES, most_tests)
        if says(("and", either, either)):
            return Shape(labels, labels, MOST_CASES, MOST_TESTS)
        most_tests = MOST_TESTS if says(both) else 2 if "within" in self.problem.offered else 1
        return Shape([False], [True], MOST_CASES if says(either) else 1, most_tests)

    def _tests(self) -> list[Test]:
        return [test for case in self.best.cases for test in case.term]

    def _effort(self, effort: Effort) -> Effort:
        return effort if self.problem.noisy else effort._replace(caution=EXACT_CAUTION)

    def _consider(self, rule: DecisionList) -> None:
        """Keep the list if, as a program, it is the cheapest so far."""
        misses = self.coverer.misses(rule)
        if self.coverer.price(misses) >= self.least:
            return
        tests = [test for case in rule.cases for test in case.term]
        derived = {test.feature or test for test in tests if test.is_derived}
        margin = len(derived) * DERIVED_MARGIN * self.context.repeats * bool(misses)
        margin += sum(self.context.surcharge(test.sketches[0]) for test in tests)
        for variant in dict.fromkeys((rule, self.coverer.closed(rule))):
            program = self.phrasing.program(variant)
            if program and (bits := self.problem.bits(program)) <= self.problem.limits.max_bits:
                price = self.coverer.price(self.coverer.misses(variant))
                if (cost := bits - self._naming_bits(variant) + price + margin) < self.least:
                    self.best, self.least, self.program = rule, cost, program
                    if True in self.classes and (other := self.phrasing.program(variant.negated())):
                        self.problem.progress.negations[program] = other

    def _naming_bits(self, rule: DecisionList) -> int:
        """A class that the list leaves out would have to be named among the corrections."""
        names = {rule.default, *(case.label for case in rule.cases)}
        return sum(TEXTS.bits(name) for name in names if isinstance(name, str))

    def _polish(self, rule: DecisionList) -> Stream:
        self._consider(rule)
        rule = yield from self.explorer.improve(rule)
        self.frontier = min(self.frontier, rule, key=self.explorer.cost)
        self._consider(rule)
        if self.problem.noisy:
            self._consider((yield from self.coverer.improve(rule)))

    def _attempts(self, effort: Effort, work: float = inf) -> Stream:
        """Learn lists afresh: as bands, and then taking the classes in several orders."""
        end, before = self.problem.budget.work + work, self.program
        for rule in banded(self.predicates, self.classes) if len(self.shape.labels) > 2 else ():
            yield from self._polish(rule)
        for order in self._orders():
            if self.program is not before:
                yield (before := self.program)
            rule = yield from self.coverer.peel(order, self._effort(effort))
            yield from self._polish(rule)
            if self.problem.budget.work > end:
                return

    def _orders(self) -> Iterator[Sequence[Sequence[Value]]]:
        """Each is a series of groups of classes; those of one group may be taken in any order."""
        labels = self.shape.labels
        if len(self.classes) == 2:
            yield from ([[label]] for label in labels)
        if len(labels) > 1:
            yield [labels]
        if len(labels) > 2:
            rarest_first = sorted(labels, key=lambda label: self.classes[label].bit_count())
            yield [[label] for label in rarest_first[:-1]]

    def _is_promising(self) -> bool:
        """Whether the explorer has found more than chance would give it."""
        cost = self.coverer.cost(self.frontier)
        return bool(self.best.cases) or (bool(self.frontier.cases) and cost < NEARLY * self.least)

    def _shake(self) -> Stream:
        """Take cases out, let the others spread over their rows, and cover what is left."""
        effort, shaken = self._effort(QUICK), set()
        for _ in range(SHAKES):
            rule = self.frontier
            groups = [(), *combinations(rule.cases, 1), *combinations(rule.cases, 2)]
            taken = next((group for group in groups if group not in shaken), None)
            if taken is None:
                return
            shaken.add(taken)
            rule = rule._replace(cases=tuple(case for case in rule.cases if case not in taken))
            if len(taken) == 1:
                rule = yield from self.explorer.improve(rule)
            rule = yield from self.explorer.cover(rule, effort)
            yield from self._polish(rule)
            yield self.program

    def _smaller(self) -> Stream:
        """A good list with each smaller number of cases, for a selector that weighs sizes."""
        rule = self.best
        while len(rule.cases) > 1:
            shorter = (rule.spliced(at, at + 1) for at in range(len(rule.cases)))
            rule = yield from self.coverer.improve(min(shorter, key=self.coverer.cost))
            yield self.phrasing.program(self.coverer.closed(rule))

    def _derive(self) -> Stream:
        """Widen the predicates with remainders, pairs of columns, weighted sums and counts."""
        predicates, subgoals = self.predicates, self._subgoals()
        yield from predicates.take_remainders()
        favoured = [test.feature for test in self._tests()]
        yield from predicates.combine_columns(favoured)
        if self.coverer.misses(self.best) or len(favoured) > FEW_TESTS:
            yield from predicates.combine_three(favoured, [pair[0] for pair in subgoals[:3]])
        for labelling, label in subgoals:
            yield from self._weigh(labelling, label)
        if self.context.writer.offers("count_true"):
            for labelling, label in subgoals[:2]:
                tests = yield from Counting(predicates, labelling).tests()
                yield from self._adopt(tests, labelling, label)

    def _weigh(self, labelling: Labelling, label: Value) -> Stream:
        """Polynomials of each degree. Where rules are joined too, the second is high enough."""
        columns = [q for q in self.predicates.measures() if q.sketch.operator == "column"]
        if not columns:
            return
        from synth.search.strategies.rules import halfspaces

        to_beat = min(labelling.holds.bit_count(), labelling.fails.bit_count()) / 2
        known = labelling.within(reduce(and_, (q.present for q in columns)))
        degrees = None if self.shape.most_cases == 1 else 2
        for terms in islice(
            halfspaces.polynomials(self.context, [q.sketch for q in columns]), degrees
        ):
            if quantity := (yield from halfspaces.weigh(self.context, terms, known, to_beat)):
                tests = quantity.fit(labelling)
                yield from self._adopt([*tests, *quantity.samples(CUTS)], labelling, label)
                to_beat = min([to_beat, *(labelling.misses(test.rows) for test in tests)])
                if not to_beat:
                    return

    def _adopt(self, tests: Sequence[Test], labelling: Labelling, label: Value) -> Stream:
        """Add derived tests to the predicates. The best may be the whole of a yes-or-no rule."""
        self.predicates.add([*tests, *map(self.context.opposite, tests)])
        best = self.context.cheapest([test for test in tests if not test.rough], labelling)
        if best and label is True:
            rule = DecisionList((Case((best,), True),), False)
            self._consider(rule)
            if self.shape.most_cases == 1:
                yield self.phrasing.program(rule)

    def _subgoals(self) -> list[tuple[Labelling, Value]]:
        """What a derived test might be for: a whole class, or a part that plain tests set apart."""
        everything = self.context.everything
        labels = list(dict.fromkeys([*(case.label for case in self.best.cases), *self.classes]))
        labels = [True] if True in self.classes else [labels[0], self.best.default, labels[1]]
        parts = [everything]
        if self.shape.most_cases > 1:
            parts += self._undecided_parts()
        subgoals = [
            (Labelling(self.classes[label] & part, part & ~self.classes[label]), label)
            for part in parts
            for label in labels
        ]
        return [pair for pair in dict.fromkeys(subgoals) if pair[0].is_mixed][:MOST_SUBGOALS]

    def _undecided_parts(self) -> list[Rows]:
        """The rows left when the purest tests have decided, or one of those in the best list."""
        everything = left = self.context.everything
        sides = [side for test in self._tests() for side in (test.rows, everything ^ test.rows)]
        parts = [everything ^ side for side in sides if self._is_decided(side)]
        for _ in range(DECIDING_TESTS):
            sides = [left & test.rows for test in self.predicates.plain]
            self.context.spend(len(sides) * (1 + len(self.classes) * self.context.count_work))
            left ^= max(filter(self._is_decided, sides), key=int.bit_count, default=0)
        return [left, *parts]

    def _is_decided(self, rows: Rows) -> bool:
        purest = max((rows & members).bit_count() for members in self.classes.values())
        return purest >= PURE * rows.bit_count() >= PURE * SIZEABLE * self.context.size
