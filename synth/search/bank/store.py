"""The entries of one sort, by cost: packed where cells can hold their values, else as objects."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from synth.language.program import Node
from synth.language.types import Type
from synth.search.bank.blocks import Block, Cells, Entry, Listed, Segment, Vector
from synth.search.bank.cells import ALL_ONES, Packing
from synth.search.bank.engine import Engine

BATCH = 256  # candidates computed from their one-row meaning in one step
ENTRY_BYTES, VALUE_BYTES = 250, 60  # as Python objects
MOST_REMEMBERED = 20_000  # packed entries that are also kept as objects

Candidate = tuple[int, Sequence[Entry]]  # its position in its block, and its operands


class _Source(NamedTuple):
    """A block whose candidates have the numbers from `first` on."""

    first: int
    cost: int
    block: Block


class Store:
    def __init__(self, engine: Engine, kind: Type) -> None:
        """A kind that the engine cannot pack, such as ANY, makes a store of objects only."""
        self.engine = engine
        self.packing = engine.packings.get(kind)
        self.type = kind if self.packing else Type.ANY
        self.levels: list[list[Segment]] = []
        """For each finished cost, its segments, none of them empty."""
        self.candidates = 0
        self._objects: dict[Vector, int] = {}  # places in `_listed`: a vector is slow to hash twice
        self._listed: list[Entry] = []
        self._sources: list[_Source] = []
        self._firsts: list[int] = []
        self._remembered: dict[int, Entry] = {}
        self._ends: list[int] = []  # the table's length after each level
        self._table_bytes = 0
        if self.packing:
            self.table = engine.new_table()

    def __len__(self) -> int:
        return len(self._objects) + (len(self.table) if self.packing else 0)

    def clear(self) -> None:
        """Segments and their store refer to each other: this frees them without a collection."""
        self.levels, self._sources = [], []

    def find(self, values: Vector) -> Entry | None:
        """It sees the unfinished level too."""
        if self.packing and (vector := self.packing.pack(values)):
            return next((self.entry(index) for _, index in self.table.find(vector)), None)
        return None if (place := self._objects.get(values)) is None else self._listed[place]

    def entry(self, index: int) -> Entry:
        """The table's entry at this index, as an object."""
        return self._remembered.get(index) or next(self.entries(index, index + 1))

    def entries(self, start: int, stop: int) -> Iterator[Entry]:
        """Some consecutive ones, read a batch at a time."""
        assert self.packing
        rows, remembered = self.engine.rows, self._remembered
        for low in range(start, stop, BATCH):
            cells = self.packing.unpack(self.table.read(low, min(low + BATCH, stop)))
            for index, values in enumerate(zip(*[iter(cells)] * rows, strict=True), low):
                origin = self.table.origin(index)
                first, cost, block = self._sources[bisect_right(self._firsts, origin) - 1]
                entry = Entry(cost, values, block.program(block.operands(origin - first)))
                self.engine.budget.work += 6
                if len(remembered) == MOST_REMEMBERED:
                    remembered.clear()
                remembered[index] = entry
                yield entry

    def fill(self, blocks: Iterable[Block]) -> Iterator[None]:
        """Make the next level of the blocks' new candidates. It stays unfinished if memory ends."""
        cost, objects = len(self.levels), Listed()
        start = len(self.table) if self.packing else 0
        for block in blocks:
            source = _Source(self.candidates, cost, block)
            self.candidates += block.size
            if self.packing:
                self._sources.append(source)
                self._firsts.append(source.first)
            for candidates in self._runs(block, source.first):
                self._add(source, candidates, objects)
                if self.engine.is_full:
                    return
                yield
        stop = len(self.table) if self.packing else 0
        self._ends.append(stop)
        self.levels.append([s for s in (Packed(self, start, stop), objects) if len(s)])

    def packed_within(self, cost: int) -> int:
        """How many of the table's entries cost at most this: they come first."""
        if cost >= len(self.levels):
            return len(self.table)
        return self._ends[cost] if cost >= 0 else 0

    def meet(self, block: Block) -> Iterator[Node]:
        """The program of each candidate that equals the one entry; None every few milliseconds."""
        for candidates in self._runs(block, None):
            for (_, operands), values in _computed(block, candidates):
                if self.find(values):
                    yield block.program(operands)
            yield None

    def matches(self, cost: int, goal: Vector, care: int | None) -> dict[int, int]:
        """Each non-empty set of rows that a level's entries get right, and the first's index."""
        found: dict[int, int] = {}
        offset = 0
        for segment in self.levels[cost]:
            for rows, index in self._matches(segment, goal, care):
                found.setdefault(rows, offset + index)
            offset += len(segment)
        found.pop(0, None)
        return found

    def _matches(self, segment: Segment, goal: Vector, care: int | None) -> list[tuple[int, int]]:
        if (
            isinstance(segment, Packed)
            and self.packing
            and (care is None or self.type is not Type.TEXT)
        ):
            self.engine.budget.spend(10 + len(segment) * (0.01 + 0.001 * len(goal)))
            wanted = b"".join(
                self.packing.pack([v]) or self.packing.pack([None]) or b"" for v in goal
            )
            cared = ALL_ONES if care is None else care & ALL_ONES
            found = self.table.matches(segment.start, segment.stop, wanted, cared)
            return [(int.from_bytes(rows, "little"), i - segment.start) for rows, i in found]
        self.engine.budget.spend(len(segment) * (1 + 0.1 * len(goal)))
        return [(_right_rows(entry.values, goal, care), i) for i, entry in enumerate(segment)]

    def _runs(self, block: Block, first: int | None) -> Iterator[list[Candidate]]:
        """Stores the block packed from the origin `first` on or, without one, looks it up.

        Gives batches of the candidates that are left for their one-row meaning: those that
        escaped or were found, or all of a block that cannot be packed.
        """
        runner = self.engine.runner(block, self.type) if self.packing else None
        if runner is None:
            yield from self._batches(enumerate(block.all_operands()))
            return
        run, count = runner
        for start in range(0, block.size, count):
            positions, left = range(start, min(start + count, block.size)), []
            try:
                if first is None or self._reserve_table(len(positions)):
                    left = run(positions, self.table, None if first is None else first + start)
            except MemoryError:  # the system's limit came before the cap
                self.engine.is_full = self.engine.budget.ran_out_of_memory = True
            yield []
            yield from self._batches((position, block.operands(position)) for position in left)

    def _batches(self, candidates: Iterator[Candidate]) -> Iterator[list[Candidate]]:
        work = 3 + self.engine.rows * (0.9 if self.packing else 0.5)
        while batch := list(islice(candidates, BATCH)):
            self.engine.budget.spend(len(batch) * work)
            yield batch

    def _add(self, source: _Source, candidates: Sequence[Candidate], objects: Listed) -> None:
        block, index, packing = source.block, self._objects, self.packing
        before, vectors, origins = len(objects), [], array("Q")
        for (position, operands), values in _computed(block, candidates):
            if packing and (vector := packing.pack(values)):
                vectors.append(vector)
                origins.append(source.first + position)
            elif index.setdefault(values, len(index)) == len(self._listed):
                self._listed.append(entry := Entry(source.cost, values, block.program(operands)))
                objects.append(entry)
        if vectors and self._reserve_table(len(vectors)):
            self.table.add(b"".join(vectors), origins.tobytes())
        self.engine.reserve(
            (len(objects) - before) * (ENTRY_BYTES + VALUE_BYTES * self.engine.rows)
        )

    def _reserve_table(self, more: int) -> bool:
        needed = max(self.table.bytes_with(more), self._table_bytes)
        growth, self._table_bytes = needed - self._table_bytes, needed
        return self.engine.reserve(growth)


class Packed:
    """A segment of a store's table."""

    def __init__(self, store: Store, start: int, stop: int) -> None:
        self.store, self.start, self.stop = store, start, stop
        self._listed: Listed | None = None

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, index: int) -> Entry:
        return self.store.entry(self.start + index)

    def __iter__(self) -> Iterator[Entry]:
        return self.store.entries(self.start, self.stop)

    def cells(self, packing: Packing) -> Cells | None:
        if packing is self.store.packing:
            return Cells(self.store.table, self.start, self.stop)
        if len(self) > MOST_REMEMBERED:
            return None
        self._listed = self._listed or Listed(self)
        return self._listed.cells(packing)


def _computed(block: Block, candidates: Sequence[Candidate]) -> Iterable[tuple[Candidate, Vector]]:
    vectors = candidates and block.form.apply([operands for _, operands in candidates])
    return zip(candidates, vectors or (), strict=True)


def _right_rows(values: Vector, goal: Vector, care: int | None) -> int:
    if care is not None:
        values = tuple([value & care if isinstance(value, int) else None for value in values])
    pairs = enumerate(zip(values, goal, strict=True))
    return sum(
        [1 << row for row, (value, wanted) in pairs if value == wanted and value is not None]
    )
