"""The values of sketches on the rows, and small formulas on which a rule may set thresholds."""

import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import accumulate, combinations, islice, permutations
from math import log
from typing import Any

from synth.language.types import READERS, Row
from synth.operators.declaration import DECLARED
from synth.operators.semantics import attempt
from synth.search.bitsets import members
from synth.search.problem import Problem
from synth.search.strategies.formulas.formula import Formula, Sketch
from synth.search.strategies.rules.rowsets import Labelling, Rows, rows_where

SCREENED_ROWS, MOST_KEPT = 250, 3
QUICK: dict[str, Callable[[Any, Any], Any]] = {  # the meanings, less their guards
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda dividend, divisor: Decimal(dividend) / divisor if divisor else None,
    "remainder": operator.mod,
    "greater": operator.gt,
    "equal": operator.eq,
}


class Values(dict[Sketch, list[Any]]):
    """Each sketch's value or None on each row, computed a column at a time when first wanted."""

    def __init__(self, problem: Problem, rows: Sequence[Row]) -> None:
        self.problem, self.rows = problem, rows

    def __missing__(self, sketch: Sketch) -> list[Any]:
        self[sketch] = values = self._computed(sketch)
        return values

    def on(self, rows: Sequence[int]) -> "Values":
        return Values(self.problem, [self.rows[row] for row in rows])

    def where(self, test: Sketch) -> Rows:
        return rows_where(map(bool, self._computed(test)))

    def _computed(self, sketch: Sketch) -> list[Any]:
        self.problem.budget.spend(0.15 * len(self.rows))
        match sketch:
            case "literal", value:
                return [value] * len(self.rows)
            case "column", name, kind:
                index = self.problem.grammar.columns.names.index(name)
                return self._mapped(READERS[kind], [(row[index],) for row in self.rows])
            case name, left, right if function := QUICK.get(name):
                pairs = zip(self[left], self[right], strict=True)
                return [None if a is None or b is None else function(a, b) for a, b in pairs]
        meaning = partial(attempt, DECLARED[sketch[0]].meaning)
        return self._mapped(meaning, list(zip(*map(self.__getitem__, sketch[1:]), strict=True)))

    def _mapped(self, function: Callable[..., Any], arguments: list[tuple[Any, ...]]) -> list[Any]:
        results = {each: function(*each) for each in dict.fromkeys(arguments)}
        self.problem.budget.spend(len(results))
        return list(map(results.__getitem__, arguments))


def pairs(numbers: Sequence[Formula]) -> Iterator[Formula]:
    for a, b in combinations(numbers, 2):
        yield from (a + b, a - b, a * b, abs(a - b))
    for a, b in permutations(numbers, 2):
        yield from (a / b, a / (b * b))


def triples(numbers: Sequence[Formula]) -> Iterator[Formula]:
    """Volumes, densities, shares of a total, margins and relative differences."""
    for a, b in permutations(numbers, 2):
        yield from (a * a * b, abs(a - b) / b)
    for a, b in combinations(numbers, 2):
        for c in (c for c in numbers if c not in (a, b)):
            yield from (a * b + c, a * b - c, a * b / c)
            yield from ((a + b) * c, (a + b) / c, (a - b) * c, (a - b) / c)
    yield from (a * b * c for a, b, c in combinations(numbers, 3))


def most_telling(
    values: Values, formulas: Sequence[Formula], labelling: Labelling
) -> list[Formula]:
    """Those whose best threshold leaves the least entropy, on some of the rows."""
    rows = list(islice(members(labelling.holds | labelling.fails), SCREENED_ROWS))
    values, wanted = values.on(rows), [labelling.holds >> row & 1 for row in rows]
    spread, total, count = [n and n * log(n) for n in range(len(rows) + 1)], sum(wanted), len(rows)

    def entropy(formula: Formula) -> float:
        values.problem.budget.spend(0.6 * count)
        order = sorted(range(count), key=[value or 0 for value in values[formula]].__getitem__)
        return min(
            spread[n] - spread[p] - spread[n - p]
            + spread[count - n] - spread[total - p] - spread[count - n - total + p]
            for n, p in enumerate(accumulate(map(wanted.__getitem__, order)), start=1)
        )  # fmt: skip

    return sorted(formulas, key=lambda each: round(entropy(each), 6))[:MOST_KEPT]
