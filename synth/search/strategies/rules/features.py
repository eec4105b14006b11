"""Tests, and the features they are drawn from: quantities to cut, categories to choose among."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, compress, pairwise
from typing import TypeAlias, TypeVar

from synth.language.grammar import NEVER
from synth.language.types import Type, Value
from synth.operators.declaration import Number
from synth.search.problem import UNWRITABLE, Problem
from synth.search.strategies.formulas.formula import LEAVES, Formula, Sketch, chained, literal
from synth.search.strategies.formulas.writer import Writer
from synth.search.strategies.rules import MOST_CLASSES, READABLE_NODES
from synth.search.strategies.rules.cuts import best_gaps, shortest_between
from synth.search.strategies.rules.numbers import Values
from synth.search.strategies.rules.rowsets import (
    Labelling,
    Rows,
    flags_of,
    rows_by_value,
    rows_where,
)

T = TypeVar("T")
Steps: TypeAlias = Generator[None, None, T]
"""A computation that pauses now and then, for other strategies to run."""

OPPOSITE = {
    "at_least": "less",
    "greater": "at_most",
    "equal": "unequal",
    "member_of": "not_member_of",
    "is_missing": "is_present",
    "is_true": "not",
}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}

PICKING = ("equal", "unequal", "member_of", "not_member_of")
ARITHMETIC = ("add", "subtract", "multiply", "divide", "absolute", "remainder")

CHANCE_BITS = 10
TYPICAL_MISS_BITS = 6  # what one wrong row costs when a few per cent are wrong
ROUGH_LITERAL_BITS = 12
NOISE_SLACK = 2  # a shorter literal may be worth this many more misses
MOST_LISTED = 100  # values in a set
GAPS_TRIED = 4
PAIRED_UP_TO = 5  # values in a column for all its pairs to be listed as sets


def listed(items: Sequence[Sketch]) -> Sketch:
    return chained("prepend", [*items[:-1], ("singleton", items[-1])])


@dataclass(frozen=True, eq=False, slots=True)
class Test:
    """A condition on one row. `sketches` and `bits` are of the test, then of its opposite."""

    rows: Rows
    sketches: tuple[Sketch, Sketch]
    bits: tuple[int, int]
    feature: "Feature | None" = None
    rough: bool = False  # only a pointer to a feature: its literal has yet to be chosen

    @property
    def is_derived(self) -> bool:
        """Whether it does arithmetic on columns."""
        comparison = min(self.sketches, key=lambda sketch: sketch[0] == "not")
        return any(side[0] in ARITHMETIC for side in comparison[1:])


class Context:
    """What every part of the learner needs of the problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.writer, self.spend = problem, Writer(problem), problem.budget.spend
        half = len(problem.rows) // 2
        # A stage gives its rows twice, so that they weigh more. Once is enough to search.
        is_twice = all(part[:half] == part[half:] for part in (problem.rows, problem.goal))
        self.repeats = 2 if is_twice else 1
        self.size = len(problem.rows) // self.repeats
        self.rows, self.goal = problem.rows[: self.size], problem.goal[: self.size]
        self.values = Values(problem, self.rows)
        self.most_nodes = problem.limits.max_size or READABLE_NODES - 1  # a domain takes one
        self.everything: Rows = (1 << self.size) - 1
        self.count_work = 0.07 + self.size / 7000  # of intersecting two sets and counting
        self.miss_bits = TYPICAL_MISS_BITS * self.repeats if problem.noisy else self.price(1)

    def price(self, misses: int) -> float:
        return self.problem.price(self.repeats * misses)

    @cached_property
    def yes_and_no(self) -> Labelling:
        return Labelling(
            *(rows_where(goal is side for goal in self.goal) for side in (True, False))
        )

    def classes(self) -> dict[Value, Rows]:
        """The rows of yes and of no, or of each of the commonest labels."""
        classes = rows_by_value(self.goal)
        classes.pop(UNWRITABLE, None)
        if isinstance(next(iter(classes), None), bool):
            return {label: classes.get(label, 0) for label in (True, False)}
        common = sorted(classes, key=lambda label: -classes[label].bit_count())[:MOST_CLASSES]
        return {label: classes[label] for label in sorted(common, key=str)}

    def can_test(self, number: Sketch) -> bool:
        return self.writer.test_bits(("at_least", number, literal(1))) < NEVER

    def test(
        self, rows: Rows, sketch: Sketch, feature: "Feature | None" = None, *, total: bool = True
    ) -> Test:
        """Unless the test is `total`, missing values fail both it and its plain opposite."""
        opposite = OPPOSITE.get(sketch[0], ""), *sketch[1:]
        if not total or self.writer.test_bits(opposite) >= NEVER:
            opposite = "not", sketch
        extra = self.surcharge(sketch)
        bits = self.writer.test_bits(sketch) + extra, self.writer.test_bits(opposite) + extra
        return Test(rows, (sketch, opposite), bits, feature)

    def surcharge(self, sketch: Sketch) -> int:
        """For comparing two columns, or picking numbers out: on a sample, many fit by chance."""
        operator, *sides = (
            sketch[1] if sketch[0] == "not" and sketch[1][0] not in LEAVES else sketch
        )
        if not self.problem.noisy or len(sides) != 2:
            return 0
        (kind, *rest), other = sides
        picks_numbers = kind == "column" and rest[1] is Type.NUMBER and operator in PICKING
        is_needless = picks_numbers and self.writer.offers("at_least")
        return CHANCE_BITS * (is_needless or kind in ("subtract", "divide") or other[0] == "column")

    def cheapest(
        self, tests: Sequence[Test], labelling: Labelling, negated: bool = False, caution: float = 1
    ) -> Test | None:
        """By bits and errors. A row wrongly let in counts `caution` times."""

        def cost(test: Test) -> float:
            lost = (labelling.holds & ~test.rows).bit_count()
            let_in = (labelling.fails & test.rows).bit_count()
            return (lost + caution * let_in) * self.miss_bits + test.bits[negated]

        return min((test for test in tests if test.bits[negated] < NEVER), key=cost, default=None)

    def opposite(self, test: Test) -> Test:
        rows = self.everything ^ test.rows
        return Test(rows, test.sketches[::-1], test.bits[::-1], test.feature, test.rough)


class Feature(ABC):
    """A family of tests that differ in their literals."""

    def __init__(self, context: Context, sketch: Formula) -> None:
        self.context, self.sketch, self.values = context, sketch, context.values[sketch]
        self._fitted: dict[Labelling, list[Test]] = {}

    def fit(self, labelling: Labelling) -> list[Test]:
        """The few tests that trade errors for bits best."""
        if labelling not in self._fitted:
            self._fitted[labelling] = list(self._fit(labelling)) if labelling.is_mixed else []
        return self._fitted[labelling]

    @abstractmethod
    def _fit(self, labelling: Labelling) -> Iterator[Test]: ...


class Quantity(Feature):
    """A number on each row, tested against a threshold."""

    def __init__(self, context: Context, sketch: Formula) -> None:
        super().__init__(context, sketch)
        context.spend(0.35 * context.size)
        present = [row for row, value in enumerate(self.values) if value is not None]
        self._order = sorted(present, key=self.values.__getitem__)
        self.ascending: list[Number] = [self.values[row] for row in self._order]
        self.levels = len(set(self.ascending))
        self._is_total = len(present) == context.size
        self.present = self._from(0)

    def samples(self, most: int) -> list[Test]:
        """Rough tests, at up to `most` cuts that are spread evenly over the rows."""
        ascending = self.ascending
        starts = [i for i in range(1, len(ascending)) if ascending[i - 1] != ascending[i]]
        starts = starts[:: len(starts) // most + 1]
        self.context.spend(0.15 * self.context.size + 4 * len(starts))
        rising, falling = (
            self._compared(0, next(filter(self.context.writer.offers, names), names[0]), 1)
            for names in (("at_least", "greater"), ("at_most", "less"))
        )
        tests, above, end = [], 0, len(ascending)
        for start in reversed(starts):
            for row in self._order[start:end]:
                above |= 1 << row
            end = start
            for rows, model in ((above, rising), (self.present ^ above, falling)):
                bits = model.bits[0] + ROUGH_LITERAL_BITS, model.bits[1] + ROUGH_LITERAL_BITS
                tests.append(Test(rows, model.sketches, bits, self, rough=True))
        return tests

    def round_cuts(self, most: int) -> list[Test]:
        """Both sides of the shortest literal in each of `most` stretches of the rows."""
        last = len(self.ascending) - 1
        ends = dict.fromkeys(
            self.ascending[last * (2 * n + 1) // (2 * most + 2)] for n in range(most + 1)
        )
        self.context.spend(len(ends) * (60 + 0.05 * self.context.size))
        tests = []
        for low, high in pairwise(ends):
            cut = shortest_between(low, high, takes_high=True)
            above = self._from(bisect_left(self.ascending, cut))
            below = self.present ^ above
            tests += [self._compared(above, "at_least", cut), self._compared(below, "less", cut)]
        return tests

    def line(self, labelling: Labelling) -> tuple[list[Number], list[bool]]:
        """The values that matter in ascending order, and whether the test should hold on each."""
        size, mattering = self.context.size, labelling.holds | labelling.fails
        self.context.spend(10 + 0.12 * size + 0.2 * mattering.bit_count())
        holds, matters = flags_of(labelling.holds, size), flags_of(mattering, size)
        kept = [matters[row] for row in self._order]
        wanted = [holds[row] == 1 for row in compress(self._order, kept)]
        return list(compress(self.ascending, kept)), wanted

    def _fit(self, labelling: Labelling) -> Iterator[Test]:
        slack = NOISE_SLACK if self.context.problem.noisy else 0
        for gap in best_gaps(*self.line(labelling), slack, GAPS_TRIED):
            self.context.spend(60 + 0.04 * self.context.size)
            rows_from = cache(self._from)
            for operator, place in (("at_least", bisect_left), ("greater", bisect_right)):
                cut = shortest_between(gap.low, gap.high, takes_high=operator == "at_least")
                above = rows_from(place(self.ascending, cut))
                if gap.rising:
                    yield self._compared(above, operator, cut)
                else:
                    yield self._compared(self.present ^ above, OPPOSITE[operator], cut)

    def _compared(self, rows: Rows, operator: str, cut: Number) -> Test:
        sketch = operator, self.sketch, literal(cut)
        return self.context.test(rows, sketch, self, total=self._is_total)

    def _from(self, start: int) -> Rows:
        flags = [False] * self.context.size
        for row in self._order[start:]:
            flags[row] = True
        return rows_where(flags)


class Category(Feature):
    """A value on each row, tested for being one of a set."""

    def __init__(self, context: Context, sketch: Formula) -> None:
        super().__init__(context, sketch)
        context.spend(0.2 * context.size)
        groups = rows_by_value(self.values)
        self._listing_bits = cache(self._bits_in_a_set)
        self.groups = {value: groups[value] for value in sorted(groups.keys() - {None})}

    def samples(self, most: int) -> list[Test]:
        """Tests for the `most` commonest values, and for pairs where there are few."""
        common = sorted(self.groups, key=lambda value: -self.groups[value].bit_count())[:most]
        sets: list[Sequence[Value]] = [[value] for value in self.groups if value in common]
        if 3 < len(self.groups) <= PAIRED_UP_TO:
            sets += combinations(self.groups, 2)
        tests = list(map(self.among, sets))
        return [*tests, *map(self.context.opposite, tests)]

    def among(self, values: Sequence[Value]) -> Test:
        rows = sum(self.groups[value] for value in values)
        sketch: Sketch = "member_of", self.sketch, listed(list(map(literal, values)))
        if len(values) == 1 and self.context.writer.offers("equal"):
            sketch = "equal", self.sketch, literal(values[0])
        return self.context.test(rows, sketch, self)

    def _fit(self, labelling: Labelling) -> Iterator[Test]:
        context = self.context
        context.spend(15 + len(self.groups) * (0.5 + 2 * context.count_work))
        gains = {
            value: (rows & labelling.holds).bit_count() - (rows & labelling.fails).bit_count()
            for value, rows in self.groups.items()
        }
        for sign in (1, -1):
            helpful = [value for value, gain in gains.items() if sign * gain > 0]
            if not helpful or len(helpful) > MOST_LISTED:
                continue
            saved = {value: sign * gains[value] * context.miss_bits for value in helpful}
            worthwhile = [value for value in helpful if saved[value] > self._listing_bits(value)]
            strongest = [max(helpful, key=saved.__getitem__)]
            for values in dict.fromkeys(map(tuple, (helpful, worthwhile or strongest, strongest))):
                test = self.among(values)
                yield test if sign > 0 else context.opposite(test)

    def _bits_in_a_set(self, value: Value) -> int:
        """What the value adds to a set, or 0 where the grammar has no sets."""
        sets = (("member_of", self.sketch, listed([literal(value)] * n)) for n in (1, 2))
        once, twice = map(self.context.writer.test_bits, sets)
        return twice - once if twice < NEVER else 0
