"""A few rows to solve on, and which of their bytes a checksum may cover."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from synth.language.program import Program
from synth.language.types import Type
from synth.operators.bits import swap_bytes
from synth.operators.declaration import Items
from synth.search.problem import Problem
from synth.search.strategies.formulas.formula import Formula, apply, chained, column
from synth.search.strategies.formulas.writer import Writer

LEAST_AGREEMENT = 0.7  # of noisy probes, for a program to be worth scoring on every row
USUAL_SIZES = (4, 8, 16, 32, 64)
LONGEST_HEADER, LONGEST_TRAILER = 8, 4  # bytes
MOST_COLUMNS = 32
FEW_COLUMNS = 5  # any subset of so many is tried; of more, only runs and all but one
DECIMAL = re.compile(r"\s*-?(0|[1-9][0-9]*)?(\.[0-9]*)?\s*")


class Frame(NamedTuple):
    sketch: Formula
    data: Sequence[Items]  # on each probe row


class Layout(NamedTuple):
    """A way to read the outputs."""

    size: int  # bits
    is_swapped: bool
    goal: list[int]


class Probes:
    def __init__(self, problem: Problem, most: int) -> None:
        self.problem, self.writer = problem, Writer(problem)
        chosen = [i for i, goal in enumerate(problem.goal[: 2 * most]) if type(goal) is int][:most]
        self.rows = [problem.rows[i] for i in chosen]
        self.goal: list[int] = [problem.goal[i] for i in chosen]
        self.spare = int((1 - LEAST_AGREEMENT) * len(chosen)) if problem.noisy else 0
        """How many of them a program may miss."""

    def layouts(self) -> list[Layout]:
        """The usual size that holds the outputs, or just enough bits; in either byte order."""
        if len(self.goal) != 1 and len(set(self.goal)) < 2:  # a constant explains them
            return []
        width, needed = self.problem.semantics.width, max(self.goal).bit_length()
        usual = [size for size in (*USUAL_SIZES, width) if needed <= size <= width]
        layouts = []
        for size in dict.fromkeys([*sorted(usual)[: 2 if needed <= 4 else 1], max(needed, 1)]):
            layouts.append(Layout(size, False, self.goal))
            if size in (16, 32):
                swapped = [swap_bytes(goal, size, width=size) for goal in self.goal]
                layouts.append(Layout(size, True, swapped))
        return layouts

    def fits(self, word: Formula, layout: Layout) -> Iterator[Program]:
        """The ways to lay the word out that are short enough, and right on the probes."""
        problem, mask = self.problem, (1 << layout.size) - 1
        cut = apply("low_bits", word, layout.size), apply("bvand", word, mask)
        ways = [word, next(filter(self.writer.can_write, cut), word)]
        for way in [apply("swap_bytes", word, layout.size)] if layout.is_swapped else ways:
            if self.writer.bits(way) <= problem.progress.ceiling and (
                p := self.writer.program(way)
            ):
                pairs = zip(problem.values(p, self.rows), self.goal, strict=True)
                if sum(value != goal for value, goal in pairs) <= self.spare:
                    yield p
                    return

    def frames(self, sort: str) -> Iterator[Frame]:
        """The likelier first, and one for each different content."""
        seen: set[tuple[Items, ...]] = set()
        for frame in self._frames(sort):
            self.problem.budget.spend(5 + len(self.rows))
            if any(frame.data) and tuple(frame.data) not in seen:
                seen.add(tuple(frame.data))
                yield frame

    def _frames(self, sort: str) -> Iterator[Frame]:
        """Columns, runs of them, and columns less a header and a trailer, or backwards."""
        names, rows = self.problem.grammar.columns.names, [*self.rows, *self.problem.unlabelled]
        evident = [n for i, n in enumerate(names) if not all(DECIMAL.fullmatch(r[i]) for r in rows)]
        # Beside a column that is plainly hex, one with only decimal digits may be hex as well.
        columns = self._read(sort, "hex_bytes", names[:MOST_COLUMNS] if evident else ())
        columns *= any(frame.sketch[1][1] in evident for frame in columns)
        wholes = columns + self._read(sort, "text_bytes", evident[:FEW_COLUMNS])
        if columns:  # a word's leading zeros may be unwritten
            wholes += self._read(sort, "word_bytes", evident[:FEW_COLUMNS], Type.WORD)
        yield from wholes
        for run in _runs(columns):
            data = [sum(parts, ()) for parts in zip(*(part.data for part in run), strict=True)]
            yield Frame(chained("concat_lists", [part.sketch for part in run]), data)
        cuts = sorted(product(range(LONGEST_HEADER + 1), range(LONGEST_TRAILER + 1)), key=sum)
        for (header, trailer), (sketch, whole) in product(cuts[1:], wholes):
            sketch = apply("drop", sketch, header) if header else sketch
            sketch = apply("drop_last", sketch, trailer) if trailer else sketch
            yield Frame(sketch, [data[header : -trailer or None] for data in whole])
        for sketch, whole in wholes:
            yield Frame(apply("reverse_list", sketch), [data[::-1] for data in whole])

    def _read(
        self, sort: str, reader: str, names: Sequence[str], kind: Type = Type.TEXT
    ) -> list[Frame]:
        """Those columns that have a value on every probe that must be right."""
        frames = []
        for sketch in (apply(reader, column(name, kind)) for name in names):
            if program := self.writer.write(sort, sketch).node:
                data = self.problem.values(program, self.rows)
                if data.count(None) <= self.spare:
                    frames.append(Frame(sketch, [each or () for each in data]))
        return frames


def _runs(columns: Sequence[Frame]) -> Iterator[Sequence[Frame]]:
    count = len(columns)
    for size in range(count, 1, -1):
        if count <= FEW_COLUMNS or size == count - 1:
            yield from combinations(columns, size)
        else:
            yield from (columns[start : start + size] for start in range(count - size + 1))
