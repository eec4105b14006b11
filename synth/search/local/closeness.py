"""How far a wrong value is from the wanted one, from 0 to 1. It only steers, as in Brute.

No one measure suits every language, so there are several, and each run has its own mix.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import astuple, is_dataclass
from decimal import Decimal
from itertools import chain, pairwise
from math import log, log1p
from operator import eq, lt, mul
from re import compile

from synth.language.types import Value
from synth.search.budget import Budget

Grades = tuple[float, float, float, float]
"""Likeness by position, by content, by rise and fall, and by size. Each is 1 for equal values."""

UNLIKE = (0.0, 0.0, 0.0, 0.0)
MIXES = (
    (0.45, 0.3, 0.1, 0.15),
    (0.1, 0.75, 0.05, 0.1),
    (0.8, 0.05, 0.05, 0.1),
    (0.1, 0.1, 0.7, 0.1),
)
NUMBERS = frozenset(("int", "Fraction"))  # by name, as the last is slow to import
NEAREST_MISS = 0.9  # the most likeness of a wrong value
MOST_DIGITS = 100
LARGEST = 10**MOST_DIGITS
MOST_REMEMBERED = 10_000
_TOKEN = compile(r"-?\d{1,18}|[^,; ]")
_NUMERAL = compile(r"-?\d{1,18}")


class Closeness:
    def __init__(
        self, wanted: Mapping[int, Value], budget: Budget, mix: Grades | None = MIXES[0]
    ) -> None:
        """Without a mix, a value is just right or wrong."""
        self.budget = budget
        self.losses = {row: _Losses(want, budget, mix) for row, want in wanted.items()}

    def distance(self, values: tuple[Value, ...], rows: Collection[int] = ()) -> float:
        """The mean loss on these rows, or else on all."""
        rows = rows or self.losses
        self.budget.spend(1 + 0.2 * len(rows))
        return sum([self.losses[row][values[row]] for row in rows]) / len(rows)


class _Losses(dict[Value, float]):
    """Of each value on one row."""

    def __init__(self, want: Value, budget: Budget, mix: Grades | None) -> None:
        self.want, self.budget, self.mix = want, budget, mix
        self.grade, self.work = _grader(want), 3 if type(want) in (int, Decimal) else 11

    def __missing__(self, value: Value) -> float:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        loss = float(value != self.want)
        if loss and self.mix and value is not None:
            self.budget.work += self.work
            loss -= NEAREST_MISS * sum(map(mul, self.mix, self.grade(value)))
        self[value] = loss
        return loss


def _grader(want: Value) -> Callable[[Value], Grades]:
    if _is_modest(want):
        return lambda value: _of_numbers(want, value) if _is_modest(value) else UNLIKE
    if type(want) is frozenset:
        return lambda value: _of_sets(want, value) if type(value) is frozenset else UNLIKE
    if isinstance(want, dict):  # key by key, and then what is not wanted
        of_values = _sequence_grader(_items(tuple(want.values())))
        return lambda value: of_values(_by_keys(value, want)) if isinstance(value, dict) else UNLIKE
    numerals = _NUMERAL.findall(want) if type(want) is str else []
    are_numbers = all(len(n) <= 3 and n == str(int(n)) for n in numerals)
    if are_numbers and any(len(n) < 3 for n in numerals):
        of_tokens = _sequence_grader(_tokens(want))
        return lambda value: of_tokens(_tokens(value)) if type(value) is str else UNLIKE
    of_items, kind = (
        _sequence_grader(_items(want)),
        tuple if isinstance(want, tuple) else type(want),
    )
    return lambda value: of_items(_items(value)) if isinstance(value, kind) else UNLIKE


def _of_numbers(want: Value, value: Value) -> Grades:
    near = 1 / (1 + 2 * log1p(abs(float(value) - float(want))) / log(2 + abs(float(want))))
    if type(value) is not int or type(want) is not int:
        return near, near, near, near
    differing, width = value ^ want, max(value.bit_length(), want.bit_length(), 8)
    low_bits = (differing & -differing).bit_length() - 1
    return near, 1 - differing.bit_count() / width, low_bits / width, near


def _of_sets(want: frozenset[Value], value: frozenset[Value]) -> Grades:
    """The third favours a part of what is wanted, and the first a set that holds all of it."""
    shared = 1 + len(want & value)
    extra, missing = 1 + len(value) - shared, 1 + len(want) - shared
    alike = shared / (shared + extra + missing)
    holding = shared / (shared + extra / 2 + 2 * missing)
    return holding, alike, shared / (shared + 3 * extra + missing / 2), alike


def _tokens(text: str) -> tuple[Value, ...]:
    """A text such as `(12, -3) N`, with its numbers as numbers."""
    return tuple([int(t) if t[-1].isdecimal() else t for t in _TOKEN.findall(text)])


def _by_keys(value: dict[Value, Value], want: dict[Value, Value]) -> Value:
    return _items((*[value.get(key, 0) for key in want], *[None for k in value if k not in want]))


def _items(value: Value) -> Value:
    """A value as a flat sequence."""
    if isinstance(value, tuple):
        if tuple not in map(type, value):
            return value
        return tuple(chain(*[(*_items(v), None) if type(v) is tuple else (v,) for v in value]))
    if isinstance(value, frozenset):
        return tuple(sorted(value, key=repr))
    if is_dataclass(value) and not isinstance(value, type):
        return _items(astuple(value))
    return value if type(value) is str else (value,)


def _is_modest(value: Value) -> bool:
    if type(value) is Decimal:  # which is slow to compare with a long integer
        return value.adjusted() < MOST_DIGITS
    return type(value).__name__ in NUMBERS and -LARGEST < value < LARGEST


def _sequence_grader(want: Value) -> Callable[[Value], Grades]:
    length, backwards = len(want), want[::-1]
    items, pairs = set(want), set(pairwise(want))
    pairs |= {(b, a) for a, b in pairs}
    numbers = [(i, float(n)) for i, n in enumerate(want[:16]) if _is_modest(n)]
    is_ordered = type(want) is str or (len({*map(type, want)}) == 1 and bool(numbers))
    rises = list(map(lt, want, want[1:])) if is_ordered else []

    def grade(value: Value) -> Grades:
        size = len(value)
        if not size or not length:
            return 0.0, 0.0, 0.0, 0.5 / (1 + size + length)
        longest, own = max(size, length), set(value)
        placed: float = sum(map(eq, value, want))
        if size != length:
            placed = max(placed, sum(map(eq, value[::-1], backwards)))
        shared = len(own & items) / len(own | items)
        adjacent = sum(map(pairs.__contains__, pairwise(value))) / max(longest - 1, 1)
        course = placed / longest
        if numbers:
            gaps = [float(value[i]) - n for i, n in numbers if i < size and _is_modest(value[i])]
            course = sum([1 / (1 + 0.7 * log1p(abs(gap))) for gap in gaps]) / len(numbers)
            placed = 0.75 * placed + 0.25 * course * length
        if rises and (type(value) is str or {*map(type, value)} == {int}):
            course = (course + sum(map(eq, map(lt, value, value[1:]), rises)) / (longest - 1)) / 2
        fit = 1.0 if size == length else 0.6 * min(size, length) / longest
        return placed / longest, (shared + adjacent) / 2, course, fit

    return grade
