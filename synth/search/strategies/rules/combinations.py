"""Small formulas of two or three numbers, on which a rule may set thresholds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, combinations, compress, permutations
from math import log
from operator import add, mul, sub
from typing import Any, TypeAlias

from synth.search.strategies.rules.features import Context
from synth.search.strategies.rules.rowsets import Labelling, flags_of
from synth.search.strategies.rules.sketches import Sketch

Numbers: TypeAlias = tuple[Sketch, Sequence[Any]]
"""A sketch of a number, with its value or None on each row."""

SCREENED_ROWS = 250
MOST_KEPT = 3


def _ratio(dividend: Any, divisor: Any) -> Any:
    """Exact, unless the numbers are floats."""
    if not divisor:
        return None
    return (dividend if isinstance(dividend, float) else Decimal(dividend)) / divisor


_FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "add": add,
    "subtract": sub,
    "multiply": mul,
    "divide": _ratio,
    "distance": lambda left, right: abs(left - right),
}


@dataclass(frozen=True, eq=False)
class Combination:
    operator: str
    left: "Numbers | Combination"
    right: "Numbers | Combination"

    @property
    def sketch(self) -> Sketch:
        parts = (p.sketch if isinstance(p, Combination) else p[0] for p in (self.left, self.right))
        if self.operator == "distance":
            return "absolute", ("subtract", *parts)
        return self.operator, *parts

    def values(self, read: Callable[[Numbers], Sequence[Any]]) -> list[Any]:
        function = _FUNCTIONS[self.operator]
        parts = (
            p.values(read) if isinstance(p, Combination) else read(p)
            for p in (self.left, self.right)
        )
        return [
            None if a is None or b is None else function(a, b) for a, b in zip(*parts, strict=True)
        ]

    def computed(self, context: Context) -> Numbers:
        context.spend(0.2 * context.size)
        return self.sketch, self.values(lambda numbers: numbers[1])


def pairs(numbers: Sequence[Numbers]) -> Iterator[Combination]:
    for a, b in combinations(numbers, 2):
        yield from (Combination(name, a, b) for name in ("add", "subtract", "multiply", "distance"))
    for a, b in permutations(numbers, 2):
        yield Combination("divide", a, b)
        yield Combination("divide", a, Combination("multiply", b, b))


def triples(numbers: Sequence[Numbers]) -> Iterator[Combination]:
    """Volumes, densities, shares of a total, margins and relative differences."""
    for a, b in permutations(numbers, 2):
        yield Combination("multiply", Combination("multiply", a, a), b)
        yield Combination("divide", Combination("distance", a, b), b)
    for a, b in combinations(numbers, 2):
        product, total = Combination("multiply", a, b), Combination("add", a, b)
        difference = Combination("subtract", a, b)
        for c in (c for c in numbers if c is not a and c is not b):
            yield from (Combination(name, product, c) for name in ("add", "subtract", "divide"))
            for inner in (total, difference):
                yield from (Combination(name, inner, c) for name in ("multiply", "divide"))
    for a, b, c in combinations(numbers, 3):
        yield Combination("multiply", Combination("multiply", a, b), c)


def most_telling(
    context: Context, candidates: Sequence[Combination], labelling: Labelling
) -> list[Combination]:
    """Those whose best threshold leaves the least entropy, judged on some rows in floats."""
    matters = flags_of(labelling.holds | labelling.fails, context.size)
    rows = list(compress(range(context.size), matters))[:SCREENED_ROWS]
    holds = flags_of(labelling.holds, context.size)
    wanted = [holds[row] for row in rows]
    spread = [n and n * log(n) for n in range(len(rows) + 1)]
    floats: dict[Sketch, list[float]] = {}

    def read(numbers: Numbers) -> list[float]:
        if numbers[0] not in floats:
            floats[numbers[0]] = [float(numbers[1][row] or 0) for row in rows]
        return floats[numbers[0]]

    def entropy(combination: Combination) -> float:
        context.spend(0.8 * len(rows))
        values = [value or 0.0 for value in combination.values(read)]
        order = sorted(range(len(rows)), key=values.__getitem__)
        total, count = sum(wanted), len(rows)
        return min(
            spread[n] - spread[p] - spread[n - p]
            + spread[count - n] - spread[total - p] - spread[count - n - total + p]
            for n, p in enumerate(accumulate(map(wanted.__getitem__, order)), start=1)
        )  # fmt: skip

    return sorted(candidates, key=lambda each: round(entropy(each), 6))[:MOST_KEPT]
