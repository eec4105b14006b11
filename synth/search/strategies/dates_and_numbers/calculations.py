"""Arithmetic between the numbers of a row.

Expressions that use each number once are enumerated bottom-up in floating point, and merged where
they agree on the examples. Longer ones meet in the middle: an outer operation is inverted on the
goal's intervals, and the rest is looked up. All are candidates only, to be run exactly.
"""

import math
import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from synth.search.strategies.dates_and_numbers.examples import (
    Evaluated,
    Examples,
    Readings,
    columns_of,
)
from synth.search.strategies.dates_and_numbers.fitted_constants import weights
from synth.search.strategies.dates_and_numbers.shown_numbers import ShownNumbers

MOST_OPERANDS = 10
MOST_TERMS = 6000  # of one size
SPARE_BITS = 2  # that the goal must hold, beyond those that choose among the expressions
RADIXES = (12, 14, 16, 60)  # feet and inches, stone and pounds, and so on, in two columns
LARGEST = 1e30  # of an operand, so that no term overflows
TERM_WORK = 4

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "divide": operator.truediv,
}
# An outer operation; whether the known operand is on its left; the other, from result and known.
INVERSES: tuple[tuple[str, bool, Callable[[float, float], float]], ...] = (
    ("multiply", False, operator.truediv),
    ("add", False, operator.sub),
    ("subtract", False, operator.add),
    ("divide", False, operator.mul),
    ("subtract", True, lambda result, known: known - result),
    ("divide", True, lambda result, known: known / result),
)


class Term(NamedTuple):
    values: tuple[float, ...]
    used: int  # a bit for each of the row's numbers
    tree: Any  # the readings of an operand, a constant, or an operation's name and two terms


class Calculations:
    def __init__(self, examples: Examples, operands: Sequence[Readings]) -> None:
        self.examples, self._count = examples, len(examples.outputs)
        self._seen: set[object] = set()
        self._atoms = list(self._as_terms(operands))[:MOST_OPERANDS]
        rates = [term for term in self._atoms if term.tree[0].sketch[0] == "parse_rate"]
        self._by_size = [[], self._atoms + [c for rate in rates for c in self._changes_by(rate)]]

    def small(self) -> Iterator[Term]:
        """Of two numbers, or of one that was itself counted."""
        yield from (term for term in self._atoms if term.tree[0].sketch[0] == "time_between")
        yield from self._of_size(2)
        yield from self._idioms()

    def larger(self, goal: ShownNumbers) -> Iterator[Term | None]:
        """Those that come near the goal, as far as its digits can tell them from chance."""
        few = len(self._of_size(1)) * len(self._of_size(2))
        if goal.bits < math.log2(1 + few) + SPARE_BITS:
            return
        terms = self._of_size(3)
        yield None
        self.examples.spend(TERM_WORK * len(terms))
        yield from (term for term in terms if goal.is_near(term.values, choices=len(terms)))
        yield from self._with_a_weight(goal)
        ordered = sorted(terms + self._of_size(2), key=lambda term: term.values[goal.probe])
        keys = [term.values[goal.probe] for term in ordered]
        for sizes in ((1,), (2,), (1, 1)):
            tried = len(terms) * math.prod(len(self._of_size(size)) for size in sizes)
            if goal.bits >= math.log2(1 + tried) + SPARE_BITS:
                for scale in (1, 100):
                    low, high = (end / scale for end in goal.interval)
                    for term in self._peeled(low, high, sizes, 0, goal.probe, (keys, ordered)):
                        yield term if term and goal.is_near(term.values, choices=tried) else None

    def reciprocals(self, goal: ShownNumbers) -> Iterator[Term]:
        """A constant over a number, as from miles a gallon to litres for 100 km."""
        for atom in (atom for atom in self._atoms if all(atom.values)):
            inverse, zeros = [1 / value for value in atom.values], [0.0] * self._count
            for name, constant in weights(goal, zeros, inverse, choices=1):
                if name == "multiply" and constant > 0:
                    yield self._apply("divide", self._constant(constant), atom)

    def products(self) -> list[Term]:
        """Each number, and the product of each two."""
        pairs = (pair for pair in combinations(self._atoms, 2) if not pair[0].used & pair[1].used)
        return self._atoms + [self._apply("multiply", *pair) for pair in pairs]

    def readings(self, term: Term) -> Readings:
        """Exactly: with the plainest reading of each operand, and with the fullest."""
        picks = (lambda readings: readings[0], self.examples.fullest)
        return list(filter(None, dict.fromkeys(self._exact(term, pick) for pick in picks)))

    def _exact(self, term: Term, pick: Callable[[Readings], Evaluated]) -> Evaluated | None:
        if isinstance(term.tree, list):
            return pick(term.tree)
        if not isinstance(term.tree, tuple):
            return Evaluated(term.tree, (term.tree,) * self._count)
        name, *operands = term.tree
        left, right = (self._exact(operand, pick) for operand in operands)
        return left and right and self.examples.then(left, name, right)

    def _as_terms(self, operands: Sequence[Readings]) -> Iterator[Term]:
        """Readings of the same number share a bit. Beside amounts, a percentage is a rate."""
        origins: list[object] = []
        calls = {reading.sketch[:2] for readings in operands for reading in readings}
        lists = {r[0].sketch[1] for r in operands if r[0].sketch[0] == "numeral_at"}
        has_amounts = any(("parse_rate", text) not in calls for _, text in calls)
        for readings in operands:
            name, text, *_ = sketch = readings[0].sketch
            origin: object = columns_of(sketch)
            if text in lists or text[0] in ("after", "match", "format_date"):
                origin = sketch if name == "numeral_at" else (name, text)
            origins += [origin] * (origin not in origins)
            values = tuple(map(float, readings[0].values))
            is_rate = name == "parse_number" and ("parse_rate", text) in calls and max(values) > 1
            is_usual = all(1 / LARGEST < abs(value) < LARGEST for value in values if value)
            if is_usual and any(values) and (text in lists or not (is_rate and has_amounts)):
                yield Term(values, 1 << origins.index(origin), readings)

    def _of_size(self, size: int) -> list[Term]:
        if size == len(self._by_size):
            terms = list(self._disguised_rates()) if size == 2 else list(self._idioms())
            for left_size in range(1, size):
                for left, right in product(
                    self._of_size(left_size), self._of_size(size - left_size)
                ):
                    if not left.used & right.used and len(terms) < MOST_TERMS:
                        names = list(OPERATIONS)[2 * (left.used > right.used) :]
                        terms += filter(self._is_new, (self._apply(n, left, right) for n in names))
            self._by_size.append(terms)
        return self._by_size[size]

    def _disguised_rates(self) -> Iterator[Term]:
        """What a bare number may stand for: a share, a percentage, or a side of a square."""
        for atom in self._atoms if len(self._atoms) > 1 else ():
            if min(atom.values) >= 0 and atom.tree[0].sketch[0] != "parse_rate":
                if max(atom.values) <= 1:
                    yield from self._changes_by(atom)
                elif max(atom.values) <= 100:
                    yield from self._changes_by(self._apply("divide", atom, self._constant(100)))
            yield self._apply("multiply", atom, atom)

    def _changes_by(self, rate: Term) -> list[Term]:
        one = self._constant(1)
        return [self._apply("subtract", one, rate), self._apply("add", rate, one)]

    def _idioms(self) -> Iterator[Term]:
        """Those that use a number twice: a relative change, a margin, a share of a total."""
        for a, b in permutations(self._atoms, 2):
            if not a.used & b.used:
                gain = self._apply("subtract", b, a)
                yield from (self._apply("divide", gain, base) for base in (a, b))
                yield self._apply("divide", a, self._apply("add", a, b))
        for a, b in combinations(self._atoms, 2):
            for radix in RADIXES if all(n.is_integer() for n in a.values) else ():
                if not a.used & b.used and 0 <= min(b.values) <= max(b.values) < radix:
                    yield self._apply("add", self._apply("multiply", a, self._constant(radix)), b)

    def _peeled(
        self,
        low: float,
        high: float,
        sizes: Sequence[int],
        used: int,
        probe: int,
        index: tuple[list[float], list[Term]],
    ) -> Iterator[Term | None]:
        """Those in the interval on the probe row, with outer operands of these sizes."""
        if not sizes:
            keys, ordered = index
            found = ordered[bisect_left(keys, low) : bisect_right(keys, high)]
            self.examples.spend(TERM_WORK + len(found) / 8)
            yield from (term for term in found if not term.used & used)
            return
        for known in (term for term in self._of_size(sizes[0]) if not term.used & used):
            for name, is_left, inverse in INVERSES:
                with suppress(ZeroDivisionError):
                    start, end = sorted(inverse(y, known.values[probe]) for y in (low, high))
                    for rest in self._peeled(
                        start, end, sizes[1:], used | known.used, probe, index
                    ):
                        yield rest and self._apply(
                            name, *((known, rest) if is_left else (rest, known))
                        )
            yield None

    def _with_a_weight(self, goal: ShownNumbers) -> Iterator[Term | None]:
        """A term, plus a constant times another: a fee and a price a mile, or a weighted mean."""
        ones, twos = self._atoms, self._of_size(2)
        pairs = [*product(ones, ones), *product(ones, twos), *product(twos, ones)]
        means = [(a, self._apply("subtract", b, a)) for a, b in combinations(ones, 2)]
        pairs = means + [(base, other) for base, other in pairs if not base.used & other.used]
        for count, (base, weighed) in enumerate(pairs):
            self.examples.spend(2 * TERM_WORK)
            for name, constant in weights(goal, base.values, weighed.values, count + 1):
                part = self._apply(name, weighed, self._constant(abs(constant)))
                yield self._apply("add" if constant > 0 else "subtract", base, part)
        yield None

    def _constant(self, number: int | Decimal) -> Term:
        return Term((float(number),) * self._count, 0, number)

    def _apply(self, name: str, left: Term, right: Term) -> Term:
        self.examples.spend(TERM_WORK)
        try:
            values = tuple(map(OPERATIONS[name], left.values, right.values))
        except ZeroDivisionError:
            values = (0.0,) * self._count  # which is near no goal
        return Term(values, left.used | right.used, (name, left, right))

    def _is_new(self, term: Term) -> bool:
        key = term.used, round(term.values[0], 9), round(sum(term.values), 9)
        is_new = key not in self._seen and any(term.values)
        self._seen.add(key)
        return is_new
