"""What a part of the program must compute: a want for some of the rows. The others are free.

A want is one value, `OneOf` several, or any integer `Within` some spans. None wants a failure.
"""

from collections.abc import Collection, Iterable, Mapping
from math import inf
from typing import Any, NamedTuple, TypeAlias

from synth.language.types import Value
from synth.operators.roles import ENDLESS

Want: TypeAlias = Any
Specification: TypeAlias = Mapping[int, Want]

Spans: TypeAlias = tuple[tuple[float, float], ...]
"""Closed intervals of integers. An end may be infinite."""

FREE = object()
"""In place of a want, where there must be one for every row."""

MOST_OPTIONS = 32  # of a want, to be taken one by one
WIDEST_GAP = 200  # of the integers in a span, so many near its middle are weighed


class OneOf(NamedTuple):
    values: frozenset[Value]
    plainest: Value


class Within(NamedTuple):
    spans: Spans


def one_of(values: Collection[Value]) -> Want:
    """The first is the plainest. A `range` among them stands for its integers."""
    if type(values) is range:
        values = [values]
    first = next(iter(values))
    if len(values) == 1 and type(first) is not range:
        return first
    if {*map(type, values)} <= {int, range}:
        return Within(tuple([(n, n) if type(n) is int else _span(n) for n in values]))
    return OneOf(frozenset(values), first)


def _span(numbers: range) -> tuple[float, float]:
    low, high = numbers.start, numbers.stop
    return -inf if low <= -ENDLESS else low, inf if high >= ENDLESS else high - 1


def allows(want: Want, value: Value) -> bool:
    if type(want) is Within:
        return type(value) is int and any(low <= value <= high for low, high in want.spans)
    return value in want.values if type(want) is OneOf else bool(want == value)


def is_met(specification: Specification, values: tuple[Value, ...]) -> bool:
    return all(allows(want, values[row]) for row, want in specification.items())


def plainest(want: Want) -> Value:
    """One value that will do."""
    if type(want) is Within:
        low, high = want.spans[0]
        return int(low if low > -inf else min(high, 0))
    return want.plainest if type(want) is OneOf else want


def options(want: Want) -> list[Value]:
    """The values that will do, the plainest first; only that one, if there are very many."""
    if type(want) is Within and sum(high - low + 1 for low, high in want.spans) <= MOST_OPTIONS:
        return [n for low, high in want.spans for n in range(int(low), int(high) + 1)]
    if type(want) is OneOf and len(want.values) <= MOST_OPTIONS:
        return [want.plainest, *sorted(want.values - {want.plainest}, key=repr)]
    return [plainest(want)]


def spans_of(want: Want) -> Spans:
    """Empty unless integers are wanted."""
    return want.spans if type(want) is Within else ((want, want),) if type(want) is int else ()


def common_values(wants: Iterable[Want]) -> list[Value]:
    """Values that meet every want. Of a span: its roundest, then the one nearest to 0."""
    first, *others = wants
    spans = spans_of(first)
    if not spans:
        return [value for value in options(first) if all(allows(want, value) for want in others)]
    for want in others:
        if type(want) is OneOf:
            return []
        own = spans_of(want)
        same, wide = {*own}, [span for span in own if span[0] < span[1]]
        pairs = (
            (max(a, c), min(b, d))
            for a, b in spans
            for c, d in (own if a < b else [(a, b)] if (a, b) in same else wide)
        )
        if not (spans := tuple([(low, high) for low, high in pairs if low <= high])):
            return []
    return [n for low, high in spans for n in _likely_integers(low, high)]


def _likely_integers(low: float, high: float) -> list[int]:
    least = int(min(max(0, low), high))
    if low == high or high - low == inf:
        return [least]
    middle = int(low + high) // 2
    near = range(
        max(int(low), middle - WIDEST_GAP // 2), min(int(high), middle + WIDEST_GAP // 2) + 1
    )
    return [min(near, key=lambda n: (n % 10 > 0, n % 5 > 0, abs(n - middle))), least]
