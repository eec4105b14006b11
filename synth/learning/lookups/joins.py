"""Which rows of a lookup table the input rows belong with: discovery of inclusion dependencies.

No label is needed. A join is believed as far as the rows' keys are found in the table.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, permutations
from statistics import median
from typing import NamedTuple

from synth.language.program import Program
from synth.language.types import Row
from synth.learning.lookups.grammar import Lookup
from synth.operators.lookups import BANDS, EQUALITIES, KEYWORDS, LookupTable, quantity
from synth.search.budget import Budget

SMALL_TABLE = 5_000  # rows: every relation is tried on every column
CELLS_EXAMINED = 200
SHORT_KEYWORD = 3  # characters; shorter ones are found everywhere
END = 6  # characters at each end of a word or a number
MOSTLY = 0.8

# What tells against a join, in bits.
ABSENT_BITS = 30  # if no key at all were found
SHARED_BITS = 10  # if every key had several rows
RELATION_BITS = {
    **dict(zip(EQUALITIES, (0, 0.5, 1, 1.5), strict=True)),
    **dict(zip(BANDS, (5, 5.5, 8, 8), strict=True)),
    **dict(zip(KEYWORDS, (6, 7, 7, 5.5, 6.5, 6.5, 5), strict=True)),
}
UNSORTED_BITS, SHORT_BITS, SHADOWED_BITS, SECOND_CONDITION_BITS = 4, 6, 2, 1
RANGE_BITS = -4  # for reading both ends of bands that have them


class Source(NamedTuple):
    """A possible key, with its value on each row: the examples, and then blank ones."""

    key: Program
    values: Sequence[str | None]
    bits: float = 0


class Condition(NamedTuple):
    column: str
    relation: str
    source: Source


class Join(NamedTuple):
    table: str
    conditions: tuple[Condition, ...]
    picked: Sequence[Sequence[int]]  # for each row, the table's
    bits: float

    @property
    def found(self) -> int:
        return sum(map(bool, self.picked))

    @property
    def is_equality(self) -> bool:
        return all(condition.relation in EQUALITIES for condition in self.conditions)

    def lookup(self, field: str) -> Lookup:
        return Lookup(field, self.table, tuple((c, r, s.key) for c, r, s in self.conditions))


class JoinFinder:
    """For one table. A join must find at least half of the first `examples` rows."""

    def __init__(self, name: str, table: LookupTable, examples: int, budget: Budget) -> None:
        self.name, self.table, self.examples, self.budget = name, table, examples, budget
        self.is_small = len(table.lines) <= SMALL_TABLE
        self.key_columns = list(table.columns)
        self.equal: list[Join] = []

    def narrow(self, rows: Sequence[Row]) -> None:
        """In a large table, try only the columns that share some text with most of these rows."""
        runs = (re.findall(r"[^\W\d_]{3,}|[1-9]\d{2,}", " ".join(row).lower()) for row in rows)
        ends = [{end for run in found for end in (run[:END], run[-END:])} for found in runs]
        for column in [] if self.is_small else list(self.key_columns):
            text = "\n".join(self.table.columns[column]).lower()
            if 2 * sum(any(end in text for end in some) for some in ends) < len(rows):
                self.key_columns.remove(column)

    def joins(self, sources: Sequence[Source], *, thorough: bool) -> list[Join]:
        """Unless `thorough`, a column of a large table is tried only if it has some key exactly."""
        found: list[Join] = []
        for column in self.table.columns:
            for source in sources:
                is_likely = self.is_small or (thorough and column in self.key_columns)
                if is_likely or self._has_any(column, source):
                    equal = list(self._equalities(column, source))
                    self.equal += equal
                    found += equal
                    if any(join.found >= MOSTLY * len(source.values) for join in equal):
                        continue
                    if is_likely:
                        found += self._keywords(column, source)
                if not any(map(self._explains_keys, found)) or self.is_small:
                    found += self._bands((), column, source)
        return found + list(self._pairs(sources))

    def _has_any(self, column: str, source: Source) -> bool:
        return not frozenset(filter(None, source.values)).isdisjoint(self.table.columns[column])

    def _explains_keys(self, join: Join) -> bool:
        return join.is_equality and all(join.picked[: self.examples])

    def _equalities(self, column: str, source: Source) -> Iterator[Join]:
        """A looser one only where it finds more."""
        most = 0
        for relation in EQUALITIES:
            if relation == "is the number" and not self._has_numbers(column, source):
                continue
            for join in self._tried([Condition(column, relation, source)]):
                if join.found > most:
                    most = join.found
                    yield join
            if most == sum(map(bool, source.values)):
                return

    def _keywords(self, column: str, source: Source) -> Iterator[Join]:
        cells = self.table.columns[column][:CELLS_EXAMINED]
        if not any(self._tried([Condition(column, "is the first within", source)])):
            return
        bits = SHORT_BITS * (median(map(len, cells)) < SHORT_KEYWORD)
        has_letters = any(any(map(str.isalpha, cell)) for cell in cells)
        for relation, (_, winner) in KEYWORDS.items():
            if has_letters or winner == "start":
                is_shadowed = winner == "first" and self._has_shadowed(column, relation, cells)
                yield from self._tried(
                    [Condition(column, relation, source)], bits + SHADOWED_BITS * is_shadowed
                )

    def _has_shadowed(self, column: str, relation: str, cells: Sequence[str]) -> bool:
        """Whether some keyword could never win, as an earlier one is a part of it."""
        winners = (self.table.rows([(column, relation, cell)]) for cell in cells)
        return any(rows and row not in rows for row, rows in enumerate(winners))

    def _bands(self, first: Sequence[Condition], column: str, source: Source) -> Iterator[Join]:
        if not self._has_numbers(column, source):
            return
        limits = [n for n in self._numbers(column) if n is not None]
        is_sorted = bool(first) or limits in (sorted(limits), sorted(limits, reverse=True))
        if not (is_sorted or self.is_small):
            return
        for relation in BANDS:
            conditions = [*first, Condition(column, relation, source)]
            for join in self._tried(conditions, 0 if is_sorted else UNSORTED_BITS):
                if len({rows[0] for rows in join.picked if rows}) > 1 or len(join.picked) == 1:
                    yield join
        for upper in () if first else self._upper_ends(column):
            for lower_end, upper_end in (("at or ", "at or "), ("at or ", ""), ("", "at or ")):
                ends = [
                    Condition(column, f"is nearest {lower_end}below", source),
                    Condition(upper, f"is nearest {upper_end}above", source),
                ]
                bits = RANGE_BITS - RELATION_BITS[ends[1].relation] + (lower_end != upper_end)
                yield from self._tried(ends, bits)

    def _upper_ends(self, column: str) -> Iterator[str]:
        """The columns whose numbers lie between each limit and the next."""
        for other in self.table.columns:
            ends = zip(self._numbers(column), self._numbers(other), strict=True)
            bands = sorted((a, b) for a, b in ends if a is not None and b is not None)
            is_ordered = all(a <= b for a, b in pairwise(end for band in bands for end in band))
            if len(bands) > 1 and is_ordered and any(a < b for a, b in bands):
                yield other

    def _pairs(self, sources: Sequence[Source]) -> Iterator[Join]:
        """A key that has several rows is narrowed by a second key, or by a band."""
        shared = [join for join in self.equal if any(len(rows) > 1 for rows in join.picked)]
        order = list(self.table.columns).index
        for (a,), (b,) in permutations((join.conditions for join in shared), 2):
            if order(a.column) < order(b.column) and a.source.key != b.source.key:
                yield from self._tried([a, b])
        for (first,) in (join.conditions for join in shared):
            for column in self.table.columns:
                for source in sources:
                    if column != first.column and source.key != first.source.key:
                        yield from self._bands([first], column, source)

    def _numbers(self, column: str) -> list[Decimal | None]:
        return list(map(quantity, self.table.columns[column][:CELLS_EXAMINED]))

    def _has_numbers(self, column: str, source: Source) -> bool:
        keys = [quantity(value or "") for value in source.values[: self.examples]]
        if 2 * keys.count(None) > len(keys):
            return False
        limits = self._numbers(column)
        return limits.count(None) <= max((1 - MOSTLY) * len(limits), 1) < len(limits)

    def _tried(self, conditions: Sequence[Condition], bits: float = 0) -> Iterator[Join]:
        """The join, if it finds enough of the examples."""
        keys = zip(*(condition.source.values for condition in conditions), strict=True)
        picked = [
            self.table.rows(
                (c, r, key or "") for (c, r, _), key in zip(conditions, row, strict=True)
            )
            for row in keys
        ]
        self.budget.spend(3 * len(picked))
        if 2 * sum(map(bool, picked[: self.examples])) < self.examples:
            return
        absent = sum(not rows for rows in picked) / len(picked)
        shared = sum(len(rows) > 1 for rows in picked) / len(picked)
        is_band = all(condition.relation in BANDS for condition in conditions)
        # A band finds nearly any number, which proves nothing.
        bits += ABSENT_BITS * (max(absent, 1 - MOSTLY) if is_band else absent)
        bits += SHARED_BITS * shared + SECOND_CONDITION_BITS * (len(conditions) - 1)
        bits += sum(RELATION_BITS[relation] + source.bits for _, relation, source in conditions)
        yield Join(self.name, tuple(conditions), picked, bits)
