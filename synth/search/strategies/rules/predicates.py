"""The tests that a learner chooses among: first those on plain columns, then on derived numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations
from operator import add, eq, itemgetter, mul, sub
from typing import Any

from synth.language.grammar import NEVER
from synth.language.types import MISSING, Type, Value, read_bool, read_number
from synth.operators.declaration import DECLARED
from synth.operators.semantics import applied
from synth.search.strategies.rules.features import Category, Context, Feature, Quantity, Test
from synth.search.strategies.rules.rowsets import Labelling, rows_where
from synth.search.strategies.rules.sketches import COLUMN, Sketch, column, is_leaf, literal

CUTS = 20  # rough thresholds on a column
DERIVED_CUTS = 10
MOST_CATEGORIES = 40
CODED_UP_TO = 24  # numbers that take so few values may be codes for categories
MOST_PAIRED = 12  # columns that are compared with each other
MOST_COMBINED = 6  # and added, multiplied or divided
MOST_CROSSED = 4  # for sums and products on both sides of a comparison
DIVISORS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 24, 60, 100, 400, 1000)
TIME_PARTS = ("weekday_of", "month_of", "hour_of")
WIDEST_EXPONENT = 100  # larger and smaller numbers are only compared, never combined
CELLS_MINED, LONGEST_MINED, MOST_PARTS = 400, 200, 30
_WORD = re.compile(r"[^\W\d_]+|\d+")

Numbers = tuple[Sketch, Sequence[Any]]
"""A sketch of a number, with its value or None on each row."""


class Predicates:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.quantities: list[Quantity] = []  # one for each numeric column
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
        for name, cells in zip(self._names, zip(*problem.rows, strict=True), strict=False):
            distinct = dict.fromkeys(cells)
            self.context.spend(0.2 * len(cells) + 2 * len(distinct))
            if len(distinct) > 1:
                if name in boolean:
                    self._add_flag(name, _read(cells, read_bool))
                if name in numeric:
                    self._add_numbers(name, _read(cells, read_number))
                if name not in numeric or not self.context.writer.offers("at_least"):
                    self._add_text(name, cells)
                    self._add_time_parts(name, cells)
                if not MISSING.isdisjoint(distinct):
                    missing = rows_where(cell.strip() in MISSING for cell in cells)
                    self._add_both(missing, ("is_missing", column(name, Type.TEXT)))
            yield None
        self.plain = list(self.tests)

    def compare_columns(self) -> Iterator[None]:
        for left, right in combinations(self._numbers()[:MOST_PAIRED], 2):
            self._add_comparisons(
                left, right, ordered=self._flagged.isdisjoint((left[0], right[0]))
            )
            yield None
        for first, second in combinations(self._texts[:MOST_PAIRED], 2):
            shared = (rows & second.groups.get(value, 0) for value, rows in first.groups.items())
            self._add_both(sum(shared), ("equal", first.sketch, second.sketch))

    def take_remainders(self) -> Iterator[None]:
        """Divisibility, and the remainders that cycles such as weekdays go by."""
        for quantity in self.quantities[:MOST_COMBINED]:
            distinct = set(quantity.ascending)
            if any(type(value) is not int for value in distinct):
                continue
            for divisor in DIVISORS:
                sketch = "remainder", quantity.sketch, literal(divisor)
                if len(distinct) < min(3 * divisor, CODED_UP_TO) or not self._can_test(sketch):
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
        measures = [
            quantity for quantity in self.measures() if quantity.sketch not in self._flagged
        ]
        ranked = sorted(measures, key=lambda quantity: quantity not in favoured)
        kept = [(q.sketch, q.values) for q in measures if q in ranked[:MOST_COMBINED]]
        for sketch, function, parts in _combinations(kept):
            if self._can_test(sketch):
                values = self._combined(function, *parts)
                self.add(Quantity(self.context, sketch, values).samples(DERIVED_CUTS))
                yield None
        crossed = [(q.sketch, q.values) for q in measures if q in ranked[:MOST_CROSSED]]
        for name, function in (("multiply", mul), ("add", add)):
            sides: dict[tuple[Sketch, ...], Numbers] = {
                (a[0], b[0]): ((name, a[0], b[0]), self._combined(function, a[1], b[1]))
                for a, b in combinations(crossed, 2)
            }
            sides |= {(single[0],): single for single in crossed}
            for left, right in combinations(sides, 2):
                if len(left) == 2 and set(left).isdisjoint(right):
                    self._add_comparisons(sides[left], sides[right])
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
        return [(quantity.sketch, quantity.values) for quantity in self.quantities]

    def _can_test(self, number: Sketch) -> bool:
        return self.context.writer.bits(("at_least", number, literal(1))) < NEVER

    def _combined(self, function: Callable[[Any, Any], Any], *parts: Sequence[Any]) -> list[Any]:
        self.context.spend(0.2 * self.context.size)
        return [
            None if a is None or b is None else function(a, b) for a, b in zip(*parts, strict=True)
        ]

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
        if distinct <= CODED_UP_TO or not self._can_test(quantity.sketch):
            self.add(category.samples(MOST_CATEGORIES))
        else:  # a value that recurs among measurements, such as 0, may have a meaning of its own
            self.add(category.samples(3))

    def _add_text(self, name: str, cells: Sequence[str]) -> None:
        category = Category(self.context, column(name, Type.TEXT), cells)
        self.categories.append(category)
        self._texts.append(category)
        self.add(category.samples(MOST_CATEGORIES))
        if len(category.groups) > CODED_UP_TO and self.context.writer.offers("literal_pattern"):
            self._add_parts(category.sketch, cells)

    def _add_time_parts(self, name: str, cells: Sequence[str]) -> None:
        for operator in TIME_PARTS:
            sketch = operator, column(name, Type.TEXT)
            part = applied(DECLARED[operator].meaning, [itemgetter(0)], strict=True)
            if any(part((cell,)) is not None for cell in cells[:4]) and self._can_test(sketch):
                self.context.spend(3 * len(cells))
                values = [part((cell,)) for cell in cells]
                self.add(Quantity(self.context, sketch, values).samples(CODED_UP_TO))
                self.add(Category(self.context, sketch, values).samples(CODED_UP_TO))

    def _add_parts(self, text: Sketch, cells: Sequence[str]) -> None:
        """Free text is tested for the words, beginnings and endings that recur in it."""
        sample = [cell[:LONGEST_MINED] for cell in cells[:CELLS_MINED]]
        self.context.spend(12 * len(sample))
        words = [_WORD.findall(cell) or [""] for cell in sample]
        starts = (part for w in words for part in dict.fromkeys((w[0], w[0][:1], w[0][:2])))
        for operator, holds, parts in (
            ("contains", str.__contains__, (part for w in words for part in dict.fromkeys(w))),
            ("starts_with", str.startswith, starts),
            ("ends_with", str.endswith, (w[-1] for w in words)),
        ):
            for part, count in Counter(parts).most_common(MOST_PARTS):
                if part and count > 1:
                    self.context.spend(0.15 * len(cells))
                    rows = rows_where(holds(cell, part) for cell in cells)
                    self._add_both(rows, (operator, text, ("literal_pattern", literal(part))))

    def _add_comparisons(self, left: Numbers, right: Numbers, *, ordered: bool = True) -> None:
        if self.context.writer.bits(("at_least", left[0], right[0])) >= NEVER:
            return
        self.context.spend(0.5 * self.context.size)
        pairs = list(zip(left[1], right[1], strict=True))
        known = rows_where(a is not None and b is not None for a, b in pairs)
        above = rows_where(a is not None and b is not None and a > b for a, b in pairs)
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


def _ratio(dividend: Any, divisor: Any) -> Decimal | None:
    return Decimal(dividend) / divisor if divisor else None


def _combinations(
    numbers: Sequence[Numbers],
) -> Iterator[tuple[Sketch, Callable[[Any, Any], Any], tuple[Sequence[Any], Sequence[Any]]]]:
    for (a, left), (b, right) in combinations(numbers, 2):
        yield ("add", a, b), add, (left, right)
        yield ("subtract", a, b), sub, (left, right)
        yield ("multiply", a, b), mul, (left, right)
        yield ("absolute", ("subtract", a, b)), lambda x, y: abs(x - y), (left, right)
    for (a, left), (b, right) in permutations(numbers, 2):
        yield ("divide", a, b), _ratio, (left, right)
        yield ("divide", a, ("multiply", b, b)), lambda x, y: _ratio(x, y * y), (left, right)
