"""An index's entries by their values on some rows, for a search that asks very many times."""

from collections.abc import Iterable, Sequence

from synth.language.types import Value
from synth.operators.trials.roughness import is_inexact, rough
from synth.search.bank import Entry, Vector
from synth.search.deduction.index import Index
from synth.search.deduction.specification import FREE

SIFTING_ROWS, LOOSE_SIFTING_ROWS = 4, 2
MOST_ALIKE, GLANCE = 4, 24


class Fillings:
    """Inexact values go by rough keys. The first rows sift out most of what is not there."""

    def __init__(self, index: Index, rows: Sequence[int], modulus: int, *, is_loose: bool) -> None:
        """Given a modulus, integers go by their residues.

        With `is_loose`, a row may be asked for FREE, so each row sifts by itself.
        """
        self._modulus = modulus
        self.is_rough = any(is_inexact(entry.values) for entry in index.entries[:GLANCE])
        sifting = rows[: LOOSE_SIFTING_ROWS if is_loose else SIFTING_ROWS * (2 if modulus else 1)]
        self.sieves: list[set[Value]] = [{FREE} for _ in sifting]
        """For each of the first rows, the entries' `marks` there."""
        self._by_keys: dict[Vector, list[Entry]] = {}
        self._index, self._rows, self._count, self._is_loose = index, rows, 0, is_loose

    def marks(self, earlier: Iterable[Value], values: Iterable[Value]) -> list[Value]:
        """What stands for each value together with those on the rows before, as in a trie."""
        return self._marks(earlier, self._keys(values))

    def with_values(self, values: Vector) -> Sequence[Entry]:
        return self._by_keys.get(tuple(self._keys(values)), ())

    def update(self, most: int | None) -> float:
        """Takes in the first so many entries. Gives the work that it took."""
        index = self._index
        fresh = [*index.entries[self._count : most], *index.promoted]
        self._count = len(index.entries)
        columns = [list(self._keys([entry.values[row] for entry in fresh])) for row in self._rows]
        marks: list[Value] = [None] * len(fresh)
        for sieve, column in zip(self.sieves, columns, strict=False):
            sieve.update(marks := self._marks(marks, column))
        for entry, keys in zip(fresh, zip(*columns, strict=True), strict=False):
            if len(alike := self._by_keys.setdefault(keys, [])) < MOST_ALIKE and entry not in alike:
                alike.append(entry)
        return len(fresh) * (5 if self.is_rough else 1.5)

    def _keys(self, values: Iterable[Value]) -> Iterable[Value]:
        if modulus := self._modulus:
            return [value % modulus if type(value) is int else value for value in values]
        return map(rough, values) if self.is_rough else values

    def _marks(self, earlier: Iterable[Value], keys: Iterable[Value]) -> list[Value]:
        return list(keys if self._is_loose else map(hash, zip(earlier, keys, strict=True)))
