"""A problem's rows as arrays, and what any formula costs on them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from random import Random
from typing import TypeVar

import numpy as np

from synth.language.codes import DecimalCode
from synth.language.tolerances import allowance
from synth.language.types import Type, Value, read_number
from synth.operators.digits import CLOCK, ISO_DATE, UNSIGNED
from synth.search.problem import Problem
from synth.search.strategies.formulas.floats import OPERATORS, Array
from synth.search.strategies.formulas.formula import Formula, apply, column, literal
from synth.search.strategies.formulas.writer import Writer

MOST_ROWS = 4000
GLANCE = 200  # rows enough to see what a column holds
FEW_ROWS = 20  # up to here, rival formulas are told apart by their constants, not by rows
FOCUS, PAIRED = 5, 9  # variables that may meet in products of three, and of two
MOST_CATEGORIES, MOST_FLAGS = 16, 40  # values in a column, and in all
CASE_BITS = 12  # about the least that it costs to tell some rows from the others
LEAST_COMPLETE = 16
MOST_PARTS = 4  # numbers in one cell
LARGEST = 1e40  # beyond this, products of a few values and their squares leave a float's range
PRECISION = 1e-13  # of a short computation in floats
DECIMALS = DecimalCode(signed=True)
T = TypeVar("T")


class Sample:
    """The first rows whose goal is a number."""

    def __init__(self, problem: Problem) -> None:
        pairs = zip(problem.rows, problem.goal, strict=True)
        kept = [pair for pair in pairs if _is_number(pair[1])][:MOST_ROWS]
        self.problem = problem
        self.rows = [row for row, _ in kept]
        self.exact_goal: list[int | Decimal] = [goal for _, goal in kept]
        self.goal: Array = np.array(self.exact_goal, dtype=float)
        self.size = len(kept)
        self.writer = Writer(problem)
        self.random = Random(0)
        self.best_cost = math.inf
        self.ranked: list[Formula] = []  # the variables, the most relevant first
        self.exact_fits = 0  # stepwise models so far that are exact on most rows
        self.work = 0  # spent on this sample alone; the budget counts other strategies' too
        self.tolerances = np.array([float(allowance(problem.tolerance, g)) for _, g in kept])
        self.slack = self.tolerances + PRECISION * (100 + abs(self.goal))
        self._values: dict[Formula, Array] = {}
        self.price = cache(problem.price)
        problem.budget.spend(300 + 2 * self.size)

    @property
    def ceiling(self) -> float:
        """The most bits of a formula that is worth finding."""
        return min(self.best_cost, self.problem.progress.ceiling)

    def spend(self, calls: float, elements: float = 0) -> None:
        """Count the work of NumPy calls that touch this many elements in all."""
        self.problem.budget.spend(3.2 * calls + elements / 500)

    def turns(self, stream: Iterator[T | None]) -> Iterator[T | None]:
        """The stream with its work counted, and NumPy's warnings off while it has the turn."""
        while True:
            before = self.problem.budget.work
            try:
                with np.errstate(all="ignore"):
                    item = next(stream)
            except StopIteration:
                return
            self.work += self.problem.budget.work - before
            yield item

    def focus(self, count: int) -> list[Formula]:
        """So many of the most relevant variables, in the table's order."""
        return [variable for variable in self.variables if variable in self.ranked[:count]]

    def cells(self, name: str) -> list[str]:
        index = self.problem.grammar.columns.names.index(name)
        return [row[index] for row in self.rows]

    def values(self, formula: Formula) -> Array:
        values = self._values.get(formula)
        if values is None:
            values = self._values[formula] = self._compute(formula)
            self.spend(3, 2 * self.size)
        return values

    def right(self, formula: Formula) -> Array:
        """Whether the formula meets the goal, on each row."""
        self.spend(4, 3 * self.size)
        return np.asarray(abs(self.values(formula) - self.goal) <= self.slack)

    def cost(self, formula: Formula, rows: Array | None = None) -> float:
        """Its bits and the price of its misses: on all rows, or on those with these indices."""
        bits = self.writer.bits(formula)
        if bits == math.inf:
            return bits
        right = self.right(formula) if rows is None else self.right(formula)[rows]
        return bits + self.price(len(right) - int(np.count_nonzero(right)))

    def draw(self, rows: Array, count: int) -> Array:
        """At most `count` of these rows, at random."""
        if len(rows) <= count:
            return rows
        return np.asarray(rows[self.random.sample(range(len(rows)), count)])

    @cached_property
    def row_bits(self) -> float:
        """About what a formula saves by explaining one more row."""
        if self.problem.noisy:
            return self.price(2) - self.price(1) if self.size > 2 else self.price(1)
        bits = [DECIMALS.bits(goal) for goal in self.exact_goal[:GLANCE]]
        return CASE_BITS / 2 + sum(bits) / len(bits)

    @cached_property
    def precision(self) -> Array:
        """Half a unit in each label's last place. Where zeros were dropped, that of most labels."""
        exponents = np.array([Decimal(goal).as_tuple().exponent for goal in self.exact_goal], float)
        usual = np.sort(exponents)[self.size // 10]
        magnitudes = np.floor(np.log10(abs(self.goal) + 10.0**usual))
        digits = np.sort(magnitudes - exponents)[self.size * 9 // 10]
        has_fixed_places = np.count_nonzero(exponents == usual) >= np.count_nonzero(
            magnitudes - exponents == digits
        )
        units = 10.0 ** (usual if has_fixed_places else magnitudes - digits)
        return np.asarray(np.fmax(units / 2, 100 * PRECISION * abs(self.goal)))

    @cached_property
    def variables(self) -> list[Formula]:
        """The numbers that vary from row to row: columns, and numbers inside text."""
        numeric = self.problem.columns(Type.NUMBER)
        found = [self._filled(name) for name in numeric]
        found += [part for name in self._text_columns for part in self._numbers_inside(name)]
        usable = list(filter(self.writer.can_write, found))
        varied = [variable for variable in usable if len(self.levels(variable)) > 1]
        return varied if self.problem.noisy else usable

    @cached_property
    def complete(self) -> Array:
        """The rows with no blank variable; if those are few, then also the others."""
        bare = [v[1] if v.operator == "or_else" else v for v in self.variables]
        complete = np.isfinite(sum(map(self.values, bare), self.goal))
        if np.count_nonzero(complete) >= max(self.size / 3, LEAST_COMPLETE):
            return np.asarray(complete)
        return np.asarray(np.isfinite(sum(map(self.values, self.variables), self.goal)))

    @cached_property
    def categories(self) -> list[list[Formula]]:
        """For each column of a few repeated values, a test for each value, commonest first."""
        found = []
        for name in (*self._text_columns, *self.problem.columns(Type.NUMBER)):
            is_text = name in self._text_columns
            counts = Counter(self.cells(name))
            if not 1 < len(counts) <= min(MOST_CATEGORIES, self.size if is_text else self.size / 2):
                continue
            cells = [cell for cell, _ in counts.most_common()]
            values = cells if is_text else [n for n in map(read_number, cells) if _is_number(n)]
            found.append(self._equalities(name, values))
        for name in (v[1][1] for v in self.variables if v.operator == "or_else"):
            blank = next(cell for cell in self.cells(name) if read_number(cell) is None)
            found.append(self._equalities(name, [blank]))
        return [tests for tests in found if tests]

    @cached_property
    def flags(self) -> list[Formula]:
        return [test for tests in self.categories for test in tests][:MOST_FLAGS]

    def levels(self, formula: Formula) -> Array:
        """The formula's distinct values, in order."""
        values = self.values(formula)
        self.spend(6, 10 * self.size)
        return distinct(values[np.isfinite(values)])

    def is_whole(self, formula: Formula) -> bool:
        return not (self.values(formula) % 1 > 0).any()

    @cached_property
    def _text_columns(self) -> list[str]:
        others = {*self.problem.columns(Type.NUMBER), *self.problem.columns(Type.LIST)}
        return [name for name in self.problem.grammar.columns.names if name not in others]

    def _equalities(self, name: str, values: Sequence[Value]) -> list[Formula]:
        sides = (
            (column(name, Type.TEXT), literal(v)) if type(v) is str else (column(name), v)
            for v in values
        )
        tests = (apply("equal", *pair) for pair in sides)
        return [test for test in tests if self.writer.can_write(apply("if_else", test, 0, 0))]

    def _filled(self, name: str) -> Formula:
        """The column with 0 for its blank cells, if it has any and the grammar can say so."""
        filled = apply("or_else", column(name), 0)
        has_blanks = any(read_number(cell) is None for cell in set(self.cells(name)))
        return filled if has_blanks and self.writer.can_write(filled) else column(name)

    def _numbers_inside(self, name: str) -> Iterator[Formula]:
        cells, text = self.cells(name)[:GLANCE], column(name, Type.TEXT)
        self.spend(len(cells))
        for operator, pattern in (("clock_minutes", CLOCK), ("day_number", ISO_DATE)):
            if nearly_all(sum(bool(pattern.fullmatch(cell)) for cell in cells), len(cells)):
                yield apply(operator, text)
                return
        counts = sorted(len(UNSIGNED.findall(cell)) for cell in cells)
        for index in range(min(counts[len(counts) // 10], MOST_PARTS)):
            yield apply("nth_number", text, index)

    def _compute(self, formula: Formula) -> Array:
        match formula:
            case "literal", number:
                return np.full(self.size, float(number))
            case "equal", ("column", name, Type.TEXT), ("literal", label):
                return np.array([cell == label for cell in self.cells(name)])
            case operator, *arguments if operator in OPERATORS:
                values = list(map(self.values, arguments))
                if operator != "remainder" or not (abs(values[0]) > 1 / PRECISION).any():
                    return OPERATORS[operator](*values)
        program = self.writer.program(formula)
        if program is None:
            return np.full(self.size, math.nan)
        self.problem.budget.spend(self.size)
        exact = self.problem.values(program, self.rows)
        return np.array([float(n) if _is_number(n) else math.nan for n in exact])


def distinct(values: Array) -> Array:
    """The distinct values in order. NumPy's own function imports masked arrays, which is slow."""
    ordered = np.sort(values)
    return np.asarray(ordered[np.diff(ordered, prepend=-math.inf) > 0])


def nearly_all(count: int, total: int) -> bool:
    return 10 * count >= 9 * total


def _is_number(value: Value) -> bool:
    return type(value) in (int, Decimal) and -LARGEST < value < LARGEST
