"""What filling a table means, whatever its format."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

Row = tuple[str, ...]
Note = tuple[str, ...]  # the reason that a row is in doubt, and its status
Wanted = Sequence[Sequence[bool]]  # for each target, whether its cell on each row is to be filled
Predictions = tuple[Sequence[Sequence[str | None]], Sequence[Note]]
"""For each target, its output on each row, or None for none; and each row's note."""
Predict = Callable[[Sequence[int], Sequence[Row], Wanted], Predictions]  # from lines and cells
Edits = dict[int, list[str | None]]
"""For some columns, old or added, the new text on each row; None where a cell stays as it is."""

_FORMULA_STARTS = frozenset("=+-@\t\r")
_HARMLESS = re.compile(
    r"[-+]?((\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?%?)?"
)  # a number, or a lone sign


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
    formulas: int = 0  # filled cells of a CSV file that a spreadsheet would run
    first_formula_line: int | None = None
    status_column: str | None = None  # `status`, unless the table already has such a column
    changed: int = 0  # earlier fills that now have another value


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

    def edits(self, lines: Sequence[int], rows: Sequence[Row], kept: Container[int] = ()) -> Edits:
        """Targets at the positions `kept` are a person's, even if they look blank."""
        wanted = [
            [False] * len(rows) if position in kept else self._open(position, lines, rows)
            for position in self.targets
        ]
        for flags, retyped in zip(wanted, self.retyped, strict=False):
            flags[:] = [flag or line in retyped for flag, line in zip(flags, lines, strict=True)]
        is_open = wanted[0] if len(wanted) == 1 else list(map(any, zip(*wanted, strict=True)))
        asked = [list(compress(flags, is_open)) for flags in wanted]
        opened = list(compress(lines, is_open))
        outputs, notes = self.predict(opened, list(compress(rows, is_open)), asked)
        self._count(opened, outputs, asked)
        edits: Edits = {}
        for position, values, flags, chosen in zip(
            self.targets, outputs, wanted, asked, strict=True
        ):
            edits[position] = _spread([value or "" for value in compress(values, chosen)], flags)
        for part, position in enumerate(self.notes, start=-len(self.notes)):
            edits[position] = _spread([note[part] for note in notes], is_open)
        if self.marks:
            self._refresh(edits, lines, rows)
        return edits

    def changes(self, line: int, row: Row, kept: Container[int] = ()) -> dict[int, str]:
        """The new text of each cell of one row that changes."""
        before, edits = (*row, *[""] * len(self.added)), self.edits([line], [row], kept)
        return {p: text for p, (text,) in edits.items() if text is not None and text != before[p]}

    def completed(self, line: int, row: Row) -> Row:
        """The row with its targets filled and its new columns."""
        changes = self.changes(line, row)
        return tuple(changes.get(p, cell) for p, cell in enumerate((*row, *[""] * len(self.added))))

    def _open(self, position: int, lines: Sequence[int], rows: Sequence[Row]) -> list[bool]:
        """Where corrections are not known, only blank cells are filled."""
        if position >= self.width:
            return [True] * len(rows)
        if self.marks is None or self.marks.corrections is None:
            return [not row[position] for row in rows]
        status, corrections = self.marks.status, self.marks.corrections
        return [
            not row[position] or (line not in corrections and bool(row[status].strip()))
            for line, row in zip(lines, rows, strict=True)
        ]

    def _refresh(self, edits: Edits, lines: Sequence[int], rows: Sequence[Row]) -> None:
        """A corrected row loses its status, which makes it an example from then on."""
        corrections = self.marks.corrections if self.marks else None
        old_targets = [position for position in self.targets if position < self.width]
        for n, (line, row) in enumerate(zip(lines, rows, strict=True)):
            written = [edits[position][n] for position in self.targets]
            if corrections is not None and not any(written):
                is_example = line in corrections or set(written) == {None}
                for position in self.notes * is_example:
                    edits[position][n] = ""
            self.report.changed += sum(
                edits[p][n] is not None and row[p] not in ("", edits[p][n]) for p in old_targets
            )

    def _count(
        self, lines: Sequence[int], outputs: Sequence[Sequence[str | None]], wanted: Wanted
    ) -> None:
        report = self.report
        failed: set[int] = set()
        formulas: list[int] = []
        for values, flags in zip(outputs, wanted, strict=True):
            cells = compress(zip(lines, values, strict=True), flags)
            if None in values or self._has_formula_start(values):
                for line, text in cells:
                    if text is None:
                        failed.add(line)
                    elif self._has_formula_start([text]) and not _HARMLESS.fullmatch(text):
                        formulas.append(line)
        report.filled += len(lines) - len(failed)
        report.failed += len(failed)
        report.formulas += len(formulas)
        report.first_failed_line = report.first_failed_line or min(failed, default=None)
        report.first_formula_line = report.first_formula_line or min(formulas, default=None)

    def _has_formula_start(self, texts: Sequence[str | None]) -> bool:
        return self.warn_of_formulas and not _FORMULA_STARTS.isdisjoint([t[0] for t in texts if t])


def _spread(texts: Sequence[str], flags: Sequence[bool]) -> list[str | None]:
    """The texts in the flagged places."""
    if len(texts) == len(flags):
        return list(texts)
    remaining = iter(texts)
    return [next(remaining) if flag else None for flag in flags]
