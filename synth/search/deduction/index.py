"""The cheapest fillings of one slot, as an inverted index of their values on each row.

A set of entries is an integer with one bit for each, cheapest lowest. So "right on all these
rows" is a few ANDs, whatever each row allows, and the cheapest such entry is the lowest bit.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import or_
from typing import Any

from synth.language.types import Value
from synth.operators.placeholders import is_sequence
from synth.search.bank import Entry
from synth.search.bitsets import members
from synth.search.budget import Budget
from synth.search.deduction.specification import OneOf, Specification, Want, Within, is_met

ENTRIES_PER_UNIT = 8_000  # an operation on a set this large is about one unit of work
LARGEST_RANGED = 2_000  # integers further from 0 are found only where a row wants just them
PROMOTED_SPACING = 8  # among operands, one in so many is a promoted one
FEW = 24  # so few entries are checked one by one, sooner than index another row


class Index:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.entries: list[Entry] = []
        self.promoted: list[Entry] = []
        """Longer programs that seem to be parts of the answer. They are in no set."""
        self.complete_below = 0
        """Whatever the index lacks costs at least this."""
        self._sets: dict[tuple[Any, ...], int]
        self._holders: dict[int, tuple[int, dict[Value, list[int]]]] = {}
        self.extend(())

    def extend(self, entries: Iterable[Entry]) -> None:
        """Add entries that cost no less than those before."""
        self.entries += entries
        self.everything = (1 << len(self.entries)) - 1
        self.step_work = 1 + len(self.entries) / ENTRIES_PER_UNIT
        self._sets = {}
        self._lengths: dict[int, list[int]] = {}
        self._ladders: dict[int, tuple[list[int], list[int]]] = {}

    def holders(self, row: int) -> dict[Value, list[int]]:
        """Each value on the row, that of the cheapest entry first, with the entries' numbers."""
        indexed, holders = self._holders.get(row) or (0, {})
        if indexed < len(self.entries):
            self._budget.spend(2 + 0.4 * (len(self.entries) - indexed))
            for number in range(indexed, len(self.entries)):
                holders.setdefault(self.entries[number].values[row], []).append(number)
            self._holders[row] = len(self.entries), holders
        return holders

    def meeting(self, row: int, want: Want) -> int:
        """The entries that give the row what it wants."""
        if (found := self._sets.get((row, want))) is not None:
            return found
        if type(want) is Within:
            found = 0
            for low, high in want.spans:
                found |= self.meeting(row, low) if low == high else self._between(row, low, high)
        elif type(want) is OneOf:
            found = self.any_of(row, want.values)
        elif len(numbers := self.holders(row).get(want, [])) <= 2:  # too sparse to keep
            return sum([1 << number for number in numbers])
        else:
            self._budget.spend(2 + 0.15 * len(numbers))
            bits = bytearray(numbers[-1] // 8 + 1)
            for number in numbers:
                bits[number >> 3] |= 1 << (number & 7)
            found = int.from_bytes(bits, "little")
        self._sets[row, want] = found
        return found

    def any_of(self, row: int, values: Iterable[Value]) -> int:
        found, holders = 0, self.holders(row)
        for value in values:
            if value in holders:
                found |= self.meeting(row, value)
        return found

    def at_an_end(self, row: int, whole: Value, *, start: bool) -> int:
        """The entries that a text or list starts with, or else ends with."""
        if (row, whole, start) not in self._sets:
            if row not in self._lengths:
                self._lengths[row] = sorted({len(v) for v in self.holders(row) if is_sequence(v)})
            lengths = self._lengths[row][: bisect_right(self._lengths[row], len(whole))]
            self._budget.spend(len(lengths) * 0.3 * self.step_work)
            parts = (whole[:n] if start else whole[len(whole) - n :] for n in lengths)
            self._sets[row, whole, start] = self.any_of(row, parts)
        return self._sets[row, whole, start]

    def matching(self, specification: Specification) -> int:
        found = self.everything
        for row, want in specification.items():
            if row not in self._holders and found.bit_count() <= FEW:
                self._budget.spend(found.bit_count() + len(specification) // 4)
                numbers = (
                    n for n in members(found) if is_met(specification, self.entries[n].values)
                )
                return sum([1 << number for number in numbers])
            if not (found := found & self.meeting(row, want)):
                break
        return found

    def count_below(self, cost: float) -> int:
        return bisect_left(self.entries, cost, key=lambda entry: entry.cost)

    def cheapest(self, entries: int) -> Entry | None:
        return self.entries[(entries & -entries).bit_length() - 1] if entries else None

    def each(self, entries: int) -> Iterator[Entry]:
        return (self.entries[number] for number in members(entries))

    def distinct(self, entries: int, rows: Sequence[int]) -> Iterator[Entry]:
        """Cheapest first, one for each vector of values on these rows."""
        while entry := self.cheapest(entries):
            self._budget.spend((2 + 0.4 * len(rows)) * self.step_work)
            yield entry
            alike, own = entries, entries & -entries
            for row in rows:
                if (alike := alike & self.meeting(row, entry.values[row]) | own) == own:
                    break
            entries ^= alike

    def _between(self, row: int, low: float, high: float) -> int:
        if row not in self._ladders:  # its values in order, and the entries below each
            values = sorted(
                v for v in self.holders(row) if type(v) is int and abs(v) <= LARGEST_RANGED
            )
            rungs = (self.meeting(row, value) for value in values)
            self._budget.spend(len(values) * self.step_work)
            self._ladders[row] = values, list(accumulate(rungs, or_, initial=0))
        values, below = self._ladders[row]
        return below[bisect_right(values, high)] ^ below[bisect_left(values, low)]
