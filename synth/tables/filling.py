"""What filling a table means, whatever its format."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import NamedTuple

Row = tuple[str, ...]
Note = tuple[str, ...]  # the reason that a row is in doubt, and its status
Predictions = tuple[Sequence[str | None], Sequence[Note]]  # outputs, or None for none; notes
Predict = Callable[[Sequence[int], Sequence[Row]], Predictions]  # from rows' lines and cells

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
    """Answers for the blank target cells of one table, and counts what it did."""

    position: int | None  # of the target among the table's columns; None if it is to be added
    added: Row  # names of the new columns: the target if it is absent, then those of the notes
    predict: Predict
    notes: int  # how many have a column: none, the status, or the reason too
    warn_of_formulas: bool
    report: FillReport
    marks: Marks | None = None

    def answer(self, line: int, row: Row) -> tuple[str, Note]:
        return next(self.answers([line], [row]))

    def answers(self, lines: Sequence[int], rows: Sequence[Row]) -> Iterator[tuple[str, Note]]:
        """For each row, the text to fill in and its notes; each is empty where there is none."""
        if self.position is None:
            return self._predicted(lines, rows)
        blank = [not row[self.position] for row in rows]
        found = self._predicted(list(compress(lines, blank)), list(compress(rows, blank)))
        nothing = "", ("",) * self.notes
        return found if all(blank) else (next(found) if b else nothing for b in blank)

    def changes(self, lines: Sequence[int], rows: Sequence[Row]) -> list[dict[int, str]]:
        """For each row of a table that was filled before, the new text of the cells that change.

        A correction loses its status, which makes it an example from then on. Where corrections
        are not known, only blank cells are filled.
        """
        assert self.marks is not None
        assert self.position is not None
        position, (column, reason, corrections) = self.position, self.marks
        cleared = {p: "" for p in (reason, column) if p is not None}

        def is_open(line: int, row: Row) -> bool:
            is_fill = corrections is not None and line not in corrections
            return not row[position] or (is_fill and bool(row[column].strip()))

        opened = list(map(is_open, lines, rows))
        found = self._predicted(list(compress(lines, opened)), list(compress(rows, opened)))
        changes = []
        for row, is_filled in zip(rows, opened, strict=True):
            cells = {} if corrections is None else cleared
            if is_filled:
                value, note = next(found)
                cells = dict(zip(cleared, note, strict=True)) | {position: value}
                self.report.changed += row[position] not in ("", value)
            changes.append({p: text for p, text in cells.items() if text != row[p]})
        return changes

    def _predicted(self, lines: Sequence[int], rows: Sequence[Row]) -> Iterator[tuple[str, Note]]:
        values, notes = self.predict(lines, rows)
        report, failed = self.report, values.count(None)
        report.filled += len(values) - failed
        report.failed += failed
        if failed:
            report.first_failed_line = report.first_failed_line or lines[values.index(None)]
        texts = [value or "" for value in values]
        if self.warn_of_formulas and not _FORMULA_STARTS.isdisjoint([text[:1] for text in texts]):
            for line, text in zip(lines, texts, strict=True):
                if text[:1] in _FORMULA_STARTS and not _HARMLESS.fullmatch(text):
                    report.formulas += 1
                    report.first_formula_line = report.first_formula_line or line
        written = (note[-self.notes :] for note in notes) if self.notes else repeat(())
        return zip(texts, written, strict=False)

    def completed(self, line: int, row: Row) -> Row:
        """The row with its target filled and its new columns."""
        if self.marks:
            (changes,) = self.changes([line], [row])
            return tuple(changes.get(p, cell) for p, cell in enumerate(row))
        value, note = self.answer(line, row)
        if self.position is None:
            row = (*row, value)
        elif value:
            row = (*row[: self.position], value, *row[self.position + 1 :])
        return (*row, *note)
