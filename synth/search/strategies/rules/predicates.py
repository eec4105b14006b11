"""The tests that a learner chooses among: first those on plain columns, then on derived numbers."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce
from itertools import combinations, product
from operator import add, mul

from synth.language.grammar import NEVER
from synth.language.types import MISSING, Type
from synth.search.strategies.formulas.formula import LEAVES, Formula, Sketch, column, literal
from synth.search.strategies.rules.features import Category, Context, Feature, Quantity, Test
from synth.search.strategies.rules.numbers import most_telling, pairs, triples
from synth.search.strategies.rules.rowsets import Labelling, rows_where
from synth.search.strategies.rules.text_parts import Use, readings, recurring_words

CUTS = 20  # rough thresholds on a column
DERIVED_CUTS = 10
MOST_CATEGORIES = 40
RECURRING = 3  # values among measurements, such as 0, that may have a meaning of their own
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
        self._instants: list[Formula] = []  # dates and times, of which only differences matter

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
        for name in self._names:
            cells = self.context.values[text := column(name, Type.TEXT)]
            if len(distinct := set(cells)) > 1:
                if name in boolean:
                    self._add_flag(name)
                if name in numeric:
                    self._add_numbers(column(name))
                if name not in numeric or not self.context.writer.offers("at_least"):
                    self._add_text(text)
                if not MISSING.isdisjoint(distinct):
                    missing = rows_where(cell.strip() in MISSING for cell in cells)
                    self._add_both(missing, ("is_missing", text))
            yield None
        self.quantities += self._parts
        self.plain = list(self.tests)

    def compare_columns(self) -> Iterator[None]:
        numbers = [q.sketch for q in self.quantities if q.sketch.operator != "digit_run"]
        for pair in combinations(numbers[:MOST_PAIRED], 2):
            self._add_comparisons(*pair)
            yield None
        for early, late in combinations(self._instants[:MOST_COMBINED], 2):
            if early.operator == late.operator:
                self._add_comparisons(early, late)
                self._add_cuts(late - early, CUTS)
                yield None
        for first, second in combinations(self._texts[:MOST_PAIRED], 2):
            shared = (rows & second.groups.get(value, 0) for value, rows in first.groups.items())
            fewer = min(len(first.groups), len(second.groups))
            if len(first.groups.keys() & second.groups.keys()) >= min(0.75 * fewer, ALIKE_VALUES):
                self._add_both(sum(shared), ("equal", first.sketch, second.sketch))

    def take_remainders(self) -> Iterator[None]:
        """Divisibility, and the remainders that cycles such as weekdays go by."""
        whole = (q for q in self.quantities[:MOST_COMBINED] if {*map(type, q.ascending)} == {int})
        for quantity, divisor in product(whole, DIVISORS):
            left = quantity.sketch % divisor
            if quantity.levels >= min(3 * divisor, CODED_UP_TO) and self.context.can_test(left):
                divides = "equal", left, literal(0)
                self._add_both(self.context.values.where(divides), divides)
                if divisor <= CODED_UP_TO:
                    self.add(Category(self.context, left).samples(divisor))
                if divisor > 3:
                    self._add_cuts(left, DERIVED_CUTS)
                yield None

    def combine_columns(self, favoured: Sequence[Feature | None]) -> Iterator[None]:
        """Sums, differences, products and ratios of two columns, the `favoured` ones first."""
        for formula in pairs(self._combinable(favoured, MOST_COMBINED)):
            self._add_cuts(formula, DERIVED_CUTS)
            yield None
        crossed = self._combinable(favoured, MOST_CROSSED)
        sides = [*combinations(crossed, 2), *combinations(crossed, 1)]
        for join, (left, right) in product((mul, add), combinations(sides, 2)):
            if len(left) == 2 and set(left).isdisjoint(right):
                self._add_comparisons(reduce(join, left), reduce(join, right))
                yield None

    def combine_three(
        self, favoured: Sequence[Feature | None], labellings: Sequence[Labelling]
    ) -> Iterator[None]:
        """Formulas with two operators are many, so only those that tell most are added."""
        sayable = list(
            filter(self.context.can_test, triples(self._combinable(favoured, MOST_CROSSED)))
        )
        for labelling in labellings if sayable else ():
            for formula in most_telling(self.context.values, sayable, labelling):
                self._add_cuts(formula, CUTS)
            yield None

    def measures(self) -> list[Quantity]:
        """The numeric columns that are safe to do arithmetic on."""
        return [
            q
            for q in self.quantities
            if all(abs(Decimal(q.ascending[end]).adjusted()) < WIDEST_EXPONENT for end in (0, -1))
        ]

    def order(self, sketch: Sketch) -> tuple[list[int], str]:
        """By the columns read, as the table has them; lower bounds come before upper ones."""
        return self._columns(sketch), repr((sketch[0] in ("less", "at_most"), sketch))

    def _columns(self, sketch: Sketch) -> list[int]:
        if sketch[0] in LEAVES:
            return [self._names.index(sketch[1])] if sketch[0] == "column" else []
        return [position for part in sketch[1:] for position in self._columns(part)]

    def _combinable(self, favoured: Sequence[Feature | None], most: int) -> list[Formula]:
        measures = [q for q in self.measures() if q.sketch not in self._flagged]
        kept = sorted(measures, key=lambda quantity: quantity not in favoured)[:most]
        return [q.sketch for q in measures if q in kept]

    def _add_cuts(self, number: Formula, cuts: int) -> None:
        if self.context.can_test(number):
            self.add(Quantity(self.context, number).samples(cuts))

    def _add_both(self, rows: int, sketch: Sketch) -> Test:
        test = self.context.test(rows, sketch)
        self.add([test, self.context.opposite(test)])
        return test

    def _add_flag(self, name: str) -> None:
        flag = column(name, Type.BOOL)
        test = self._add_both(self.context.values.where(flag), ("is_true", flag))
        if test.bits[0] < NEVER:
            self.flags.append(test)
            self._flagged.add(column(name))

    def _add_numbers(self, number: Formula) -> None:
        quantity, category = Quantity(self.context, number), Category(self.context, number)
        if quantity.levels > 1:
            self.quantities.append(quantity)
            self.add(quantity.samples(CUTS))
        if is_coded := quantity.levels <= CODED_UP_TO:
            self.categories.append(category)
        is_measured = not is_coded and self.context.can_test(number)
        self.add(category.samples(RECURRING if is_measured else MOST_CATEGORIES))

    def _add_text(self, text: Formula) -> None:
        category = Category(self.context, text)
        self.categories.append(category)
        self._texts.append(category)
        self.add(category.samples(MOST_CATEGORIES))
        if len(category.groups) > CODED_UP_TO and self.context.writer.offers("literal_pattern"):
            for rows, sketch in recurring_words(self.context, text):
                self._add_both(rows, sketch)
        for number, use in readings(self.context, text):
            if use is Use.INSTANT:
                self._instants.append(number)
                continue
            quantity = Quantity(self.context, number)
            values = CODED_UP_TO if quantity.levels <= CODED_UP_TO else RECURRING
            self.add(quantity.samples(CODED_UP_TO) + Category(self.context, number).samples(values))
            if use is Use.MEASURE:
                self._parts.append(quantity)

    def _add_comparisons(self, left: Formula, right: Formula) -> None:
        if self.context.writer.test_bits(("at_least", left, right)) >= NEVER:
            return
        orders = ("greater", left, right), ("equal", left, right), ("greater", right, left)
        above, same, below = map(self.context.values.where, orders)
        test = partial(self.context.test, total=above | same | below == self.context.everything)
        if self._flagged.isdisjoint((left, right)):
            self.add([test(above | same, ("at_least", left, right))])
            self.add([test(below | same, ("at_least", right, left))])
            self.add([test(above, ("greater", left, right)), test(below, ("less", left, right))])
        self._add_both(same, ("equal", left, right))
