"""What filling a table means, whatever its format."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, starmap
from operator import not_
from typing import NamedTuple

from synth.language.columnar import Columnar
from synth.language.packed import any_filled, has_none, initials
from synth.tables.asides import AnyBatch
from synth.tables.batch import Batch, Edits, Row

Wanted = Sequence[Sequence[bool]]  # for each target, whether its cell on each row is to be filled
Predictions = tuple[Sequence[Sequence[str | None]], Sequence[Sequence[str]]]
"""For each target, its output on each row, or None for none; and two columns of notes: the
reason that each row is in doubt, and its status."""
Predict = Callable[[Sequence[int], Columnar, Wanted], Predictions]  # from lines and cells
Question = tuple[Sequence[int], Columnar, Wanted]
Spread = Callable[[Predict, Iterable[Question]], Iterator[Predictions]]  # as `starmap` does

_FORMULA_STARTS = "=+-@\t\r"
# After a NUL, the start of a formula that is not a number or a lone sign.
_FORMULA = re.compile(
    r"\0(?=[=+\-@\t\r])(?![-+](?:(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?%?)?(?:\0|\Z))"
)


class Marks(NamedTuple):
    """The columns that an earlier filling added, which are refreshed and not added again."""

    status: int
    reason: int | None
    corrections: Container[int] | None = None  # by line; other cells with a status are replaced


@dataclass
class FillReport:
    """Counts of rows, each with the first line of the source that it concerns."""

    filled: int = 0
    failed: int = 0
    first_failed_line: int | None = None
    formulas: int = 0  # cells of a CSV file, filled or not, that a spreadsheet would run
    first_formula_line: int | None = None
    status_column: str | None = None  # `status`, unless the table already has such a column
    changed: int = 0  # earlier fills that now have another value
    covered: list[int] = field(default_factory=list)  # lines left alone under a merged cell


@dataclass
class Filler:
    """Says what to write into the rows of one table, and counts what it did."""

    width: int  # the table's columns; the positions after them are of those added
    added: Row  # names of the new columns: any absent targets, then those of the notes
    targets: tuple[int, ...]
    notes: tuple[int, ...]  # where those go: nowhere, the status alone, or the reason and then it
    predict: Predict
    warn_of_formulas: bool
    report: FillReport
    marks: Marks | None = None
    retyped: Sequence[Container[int]] = ()  # for each target, lines to fill though not blank
    pick: Callable[[Columnar], Columnar] = Columnar.of
    spread: Spread = starmap

    def edited(self, batches: Iterable[AnyBatch]) -> Iterator[tuple[AnyBatch, Edits]]:
        """Each batch with its edits, in order."""
        waiting: deque[tuple[AnyBatch, Wanted, Sequence[bool], Question]] = deque()

        def question(batch: AnyBatch) -> Question:
            wanted = [self._wanted(batch, target) for target in range(len(self.targets))]
            is_open = wanted[0] if len(wanted) == 1 else list(map(any, zip(*wanted, strict=True)))
            cells = self.pick(batch.cells)
            asked: Question = batch.lines, cells, wanted
            if not all(is_open):
                flags = [list(compress(own, is_open)) for own in wanted]
                asked = list(compress(batch.lines, is_open)), cells.where(is_open), flags
            waiting.append((batch, wanted, is_open, asked))
            return asked

        for outputs, notes in self.spread(self.predict, map(question, batches)):
            batch, wanted, is_open, (lines, _, asked) = waiting.popleft()
            self._count(lines, outputs, asked)
            edits: Edits = {}
            for position, values, own, flags in zip(
                self.targets, outputs, asked, wanted, strict=True
            ):
                texts = values if all(own) else list(compress(values, own))
                texts = [text or "" for text in texts] if has_none(texts) else texts
                edits[position] = _placed(texts, flags)
            for part, position in enumerate(self.notes, start=-len(self.notes)):
                edits[position] = _placed(notes[part], is_open)
            if self.marks:
                self._refresh(edits, batch)
            if self.warn_of_formulas:
                self.count_formulas(batch.lines, batch.completed(edits))
            yield batch, edits

    def count_formulas(self, lines: Sequence[int], columns: Iterable[Sequence[str]]) -> None:
        """Note the cells that a spreadsheet would run."""
        found: list[int] = []
        for cells in columns if self.warn_of_formulas else ():
            starts = initials(cells)
            may_have = any(sign in starts for sign in _FORMULA_STARTS)
            if may_have and _FORMULA.search("\0" + "\0".join(cells)):
                found += compress(lines, (_FORMULA.match(f"\0{cell}") for cell in cells))
        self.report.formulas += len(found)
        self.report.first_formula_line = self.report.first_formula_line or min(found, default=None)

    def _wanted(self, batch: Batch, target: int) -> list[bool]:
        """A formula is a person's, even if it looks blank, and a covered cell cannot be seen."""
        position, lines = self.targets[target], batch.lines
        flags = self._open(position, batch)
        if target < len(self.retyped) and (retyped := self.retyped[target]):
            flags = [flag or line in retyped for flag, line in zip(flags, lines, strict=True)]
        covered = batch.covered.get(position, set())
        if kept := batch.asides.keys() | batch.formulas.get(position, set()) | covered:
            self.report.covered += filter(covered.__contains__, compress(lines, flags))
            flags = [flag and line not in kept for flag, line in zip(flags, lines, strict=True)]
        return flags

    def _open(self, position: int, batch: Batch) -> list[bool]:
        """Where corrections are not known, only blank cells are filled."""
        if position >= self.width:
            return [True] * len(batch.lines)
        cells = batch.cells.columns[position]
        if self.marks is None or self.marks.corrections is None:
            return list(map(not_, cells)) if any_filled(cells) else [True] * len(cells)
        statuses, corrections = batch.cells.columns[self.marks.status], self.marks.corrections
        return [
            not cell or (line not in corrections and bool(status.strip()))
            for line, cell, status in zip(batch.lines, cells, statuses, strict=True)
        ]

    def _refresh(self, edits: Edits, batch: Batch) -> None:
        """A corrected row loses its status, which makes it an example from then on."""
        corrections = self.marks.corrections if self.marks else None
        notes = {position: list(edits[position]) for position in self.notes}
        edits.update(notes)
        old_targets = [position for position in self.targets if position < self.width]
        for n, (line, row) in enumerate(zip(batch.lines, batch.cells, strict=True)):
            written = [edits[position][n] for position in self.targets]
            if corrections is not None and not any(written):
                is_example = line in corrections or set(written) == {None}
                for position in self.notes * is_example:
                    notes[position][n] = ""
            self.report.changed += sum(
                edits[p][n] is not None and row[p] not in ("", edits[p][n]) for p in old_targets
            )

    def _count(
        self, lines: Sequence[int], outputs: Sequence[Sequence[str | None]], wanted: Wanted
    ) -> None:
        failed: set[int] = set()
        for values, flags in zip(outputs, wanted, strict=True):
            if has_none(values):
                cells = compress(zip(lines, values, strict=True), flags)
                failed.update(line for line, text in cells if text is None)
        report = self.report
        report.filled += len(lines) - len(failed)
        report.failed += len(failed)
        report.first_failed_line = report.first_failed_line or min(failed, default=None)


def _placed(texts: Sequence[str | None], flags: Sequence[bool]) -> Sequence[str | None]:
    """The texts in the flagged places."""
    if len(texts) == len(flags):
        return texts
    remaining = iter(texts)
    return [next(remaining) if flag else None for flag in flags]
