"""The tests that a learner chooses among: first those on plain columns, then on derived numbers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from operator import eq
from typing import Any

from synth.language.grammar import NEVER
from synth.language.types import MISSING, Type, Value, read_bool, read_number
from synth.search.strategies.rules.combinations import (
    Combination,
    Numbers,
    most_telling,
    pairs,
    triples,
)
from synth.search.strategies.rules.features import Category, Context, Feature, Quantity, Test
from synth.search.strategies.rules.rowsets import Labelling, rows_where
from synth.search.strategies.rules.sketches import COLUMN, Sketch, column, is_leaf, literal
from synth.search.strategies.rules.text_parts import Use, readings, recurring_words

CUTS = 20  # rough thresholds on a column
DERIVED_CUTS = 10
MOST_CATEGORIES = 40
CODED_UP_TO = 24  # numbers that take so few values may be codes for categories
MOST_PAIRED = 12  # columns that are compared with each other
ALIKE_VALUES = 4  # two columns of texts that share these, or most of their few, are compared
MOST_COMBINED = 6  # and added, multiplied or divided
MOST_CROSSED = 4  # for sums and products on both sides of a comparison
DIVISORS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 60, 100, 400, 1000)
WIDEST_EXPONENT = 100  # larger and smaller numbers are only compared, never combined


class Predicates:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.quantities: list[Quantity] = []  # numeric columns, then numbers within texts
        self.categories: list[Category] = []
        self.flags: list[Test] = []  # one for each Boolean column
        self.tests: list[Test] = []
        self.plain: list[Test] = []  # those of the tests that read one column as it is
        self.closest: dict[tuple[Labelling, bool], list[Test]] = {}
        """A place to remember searches of `tests`. It is emptied when they change."""
        self._names = context.problem.grammar.columns.names
        self._flagged: set[Sketch] = set()  # columns of 0s and 1s, which read better as tests
        self._places: dict[int, int] = {}
        self._texts: list[Category] = []
        self._parts: list[Quantity] = []  # numbers within texts
        self._instants: list[Numbers] = []  # dates and times, of which only differences matter

    def add(self, tests: Iterable[Test]) -> None:
        """Of tests that hold on the same rows, only the cheapest is kept."""
        self.closest.clear()
        for test in tests:
            if min(test.bits) < NEVER and 0 < test.rows < self.context.everything:
                place = self._places.setdefault(test.rows, len(self.tests))
                if place == len(self.tests):
                    self.tests.append(test)
                elif sum(test.bits) < sum(self.tests[place].bits):
                    self.tests[place] = test

    def read_columns(self) -> Iterator[None]:
        problem = self.context.problem
        numeric, boolean = problem.columns(Type.NUMBER), problem.columns(Type.BOOL)
        for name, cells in zip(self._names, zip(*self.context.rows, strict=True), strict=False):
            distinct = dict.fromkeys(cells)
            self.context.spend(0.2 * len(cells) + 2 * len(distinct))
            if len(distinct) > 1:
                if name in boolean:
                    self._add_flag(name, _read(cells, read_bool))
                if name in numeric:
                    self._add_numbers(name, _read(cells, read_number))
                if name not in numeric or not self.context.writer.offers("at_least"):
                    self._add_text(name, cells)
                    self._add_readings(name, cells)
                if not MISSING.isdisjoint(distinct):
                    missing = rows_where(cell.strip() in MISSING for cell in cells)
                    self._add_both(missing, ("is_missing", column(name, Type.TEXT)))
            yield None
        self.quantities += self._parts
        self.plain = list(self.tests)

    def compare_columns(self) -> Iterator[None]:
        for left, right in combinations(self._numbers()[:MOST_PAIRED], 2):
            self._add_comparisons(
                left, right, ordered=self._flagged.isdisjoint((left[0], right[0]))
            )
            yield None
        for early, late in combinations(self._instants[:MOST_COMBINED], 2):
            if early[0][0] == late[0][0]:
                self._add_comparisons(early, late)
                self._add_combination(Combination("subtract", late, early), CUTS)
                yield None
        for first, second in combinations(self._texts[:MOST_PAIRED], 2):
            shared = (rows & second.groups.get(value, 0) for value, rows in first.groups.items())
            fewer = min(len(first.groups), len(second.groups))
            if len(first.groups.keys() & second.groups.keys()) >= min(0.75 * fewer, ALIKE_VALUES):
                self._add_both(sum(shared), ("equal", first.sketch, second.sketch))

    def take_remainders(self) -> Iterator[None]:
        """Divisibility, and the remainders that cycles such as weekdays go by."""
        for quantity in self.quantities[:MOST_COMBINED]:
            distinct = set(quantity.ascending)
            if any(type(value) is not int for value in distinct):
                continue
            for divisor in DIVISORS:
                sketch = "remainder", quantity.sketch, literal(divisor)
                if len(distinct) < min(3 * divisor, CODED_UP_TO) or not self.context.can_test(
                    sketch
                ):
                    continue
                values = [None if value is None else value % divisor for value in quantity.values]
                self.context.spend(0.3 * len(values))
                self._add_both(rows_where(v == 0 for v in values), ("equal", sketch, literal(0)))
                if divisor <= CODED_UP_TO:
                    self.add(Category(self.context, sketch, values).samples(divisor))
                if divisor > 3:
                    self.add(Quantity(self.context, sketch, values).samples(DERIVED_CUTS))
                yield None

    def combine_columns(self, favoured: Sequence[Feature | None]) -> Iterator[None]:
        """Sums, differences, products and ratios of two columns, the `favoured` ones first."""
        for combination in pairs(self._combinable(favoured, MOST_COMBINED)):
            self._add_combination(combination, DERIVED_CUTS)
            yield None
        crossed = self._combinable(favoured, MOST_CROSSED)
        for name in ("multiply", "add"):
            sides: dict[tuple[Sketch, ...], Numbers] = {
                (a[0], b[0]): Combination(name, a, b).computed(self.context)
                for a, b in combinations(crossed, 2)
            }
            sides |= {(single[0],): single for single in crossed}
            for left, right in combinations(sides, 2):
                if len(left) == 2 and set(left).isdisjoint(right):
                    self._add_comparisons(sides[left], sides[right])
                    yield None

    def combine_three(
        self, favoured: Sequence[Feature | None], labellings: Sequence[Labelling]
    ) -> Iterator[None]:
        """Formulas with two operators are many, so only those that tell most are added."""
        numbers = self._combinable(favoured, MOST_CROSSED)
        sayable = [c for c in triples(numbers) if self.context.can_test(c.sketch)]
        for labelling in labellings if sayable else ():
            for combination in most_telling(self.context, sayable, labelling):
                self._add_combination(combination, CUTS)
            yield None

    def measures(self) -> list[Quantity]:
        """The numeric columns that are safe to do arithmetic on."""
        return [
            quantity
            for quantity in self.quantities
            if all(abs(Decimal(end).adjusted()) < WIDEST_EXPONENT for end in _extremes(quantity))
        ]

    def order(self, sketch: Sketch) -> tuple[list[int], str]:
        """By the columns read, as the table has them; lower bounds come before upper ones."""
        return self._columns(sketch), repr((sketch[0] in ("less", "at_most"), sketch))

    def _columns(self, sketch: Sketch) -> list[int]:
        if is_leaf(sketch):
            return [self._names.index(sketch[1])] if sketch[0] == COLUMN else []
        return [position for part in sketch[1:] for position in self._columns(part)]

    def _numbers(self) -> list[Numbers]:
        return [(q.sketch, q.values) for q in self.quantities if q.sketch[0] != "digit_run"]

    def _combinable(self, favoured: Sequence[Feature | None], most: int) -> list[Numbers]:
        measures = [q for q in self.measures() if q.sketch not in self._flagged]
        kept = sorted(measures, key=lambda quantity: quantity not in favoured)[:most]
        return [(q.sketch, q.values) for q in measures if q in kept]

    def _add_combination(self, combination: Combination, cuts: int) -> None:
        if self.context.can_test(combination.sketch):
            self.add(Quantity(self.context, *combination.computed(self.context)).samples(cuts))

    def _add_both(self, rows: int, sketch: Sketch) -> None:
        test = self.context.test(rows, sketch)
        self.add([test, self.context.opposite(test)])

    def _add_flag(self, name: str, values: Sequence[bool | None]) -> None:
        test = self.context.test(
            rows_where(map(bool, values)), ("is_true", column(name, Type.BOOL))
        )
        if test.bits[0] < NEVER:
            self.flags.append(test)
            self._flagged.add(column(name, Type.NUMBER))
        self.add([test, self.context.opposite(test)])

    def _add_numbers(self, name: str, values: Sequence[Value]) -> None:
        quantity = Quantity(self.context, column(name, Type.NUMBER), values)
        distinct = len(set(quantity.ascending))
        if distinct > 1:
            self.quantities.append(quantity)
            self.add(quantity.samples(CUTS))
        category = Category(self.context, quantity.sketch, values)
        if distinct <= CODED_UP_TO:
            self.categories.append(category)
        if distinct <= CODED_UP_TO or not self.context.can_test(quantity.sketch):
            self.add(category.samples(MOST_CATEGORIES))
        else:  # a value that recurs among measurements, such as 0, may have a meaning of its own
            self.add(category.samples(3))

    def _add_text(self, name: str, cells: Sequence[str]) -> None:
        category = Category(self.context, column(name, Type.TEXT), cells)
        self.categories.append(category)
        self._texts.append(category)
        self.add(category.samples(MOST_CATEGORIES))
        if len(category.groups) > CODED_UP_TO and self.context.writer.offers("literal_pattern"):
            for rows, sketch in recurring_words(self.context, category.sketch, cells):
                self._add_both(rows, sketch)

    def _add_readings(self, name: str, cells: Sequence[str]) -> None:
        for sketch, values, use in readings(self.context, column(name, Type.TEXT), cells):
            if use is Use.INSTANT:
                self._instants.append((sketch, values))
                continue
            quantity = Quantity(self.context, sketch, values)
            self.add(quantity.samples(CODED_UP_TO))
            is_coded = len(set(quantity.ascending)) <= CODED_UP_TO
            self.add(Category(self.context, sketch, values).samples(CODED_UP_TO if is_coded else 3))
            if use is Use.MEASURE:
                self._parts.append(quantity)

    def _add_comparisons(self, left: Numbers, right: Numbers, *, ordered: bool = True) -> None:
        if self.context.writer.bits(("at_least", left[0], right[0])) >= NEVER:
            return
        self.context.spend(0.5 * self.context.size)
        both = list(zip(left[1], right[1], strict=True))
        known = rows_where(a is not None and b is not None for a, b in both)
        above = rows_where(a is not None and b is not None and a > b for a, b in both)
        same = known & rows_where(map(eq, left[1], right[1]))
        total = known == self.context.everything
        for sketch, rows in (
            (("at_least", left[0], right[0]), above | same),
            (("at_least", right[0], left[0]), known ^ above),
            (("greater", left[0], right[0]), above),
            (("less", left[0], right[0]), known ^ above ^ same),
        ):
            if ordered:
                self.add([self.context.test(rows, sketch, total=total)])
        self._add_both(same, ("equal", left[0], right[0]))


def _read(cells: Sequence[str], reader: Callable[[str], Value]) -> list[Value]:
    values = {cell: reader(cell) for cell in dict.fromkeys(cells)}
    return list(map(values.__getitem__, cells))


def _extremes(quantity: Quantity) -> list[Any]:
    return [quantity.ascending[0], quantity.ascending[-1]]
