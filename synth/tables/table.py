"""What every table offers, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain, count, starmap
from pathlib import Path

from synth.errors import InputError
from synth.tables.filling import Filler, FillReport, Marks, Predict, Row
from synth.tables.layout import name_key
from synth.tables.writing import Format, format_of, write_table

_COLUMNS_LISTED = 30


class Table(ABC):
    """A table in a file. Its rows are streamed, and every cell is text."""

    name: str
    columns: tuple[str, ...]
    format: Format

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, Row]]:
        """The line number and cells of each row that is not blank, read anew on every call."""

    def totals(self) -> frozenset[int]:
        """The lines that the file itself shows to be rows of totals."""
        return frozenset()

    def find(self, name: str) -> int | None:
        """The position of a column, forgiving stray spaces and letter case."""
        if name.strip() in self.columns:
            return self.columns.index(name.strip())
        key = name_key(name)
        matches = [column for column in self.columns if name_key(column) == key]
        if len(matches) > 1:
            raise InputError(f"{self.name}: {name!r} could be {' or '.join(map(repr, matches))}")
        return self.columns.index(matches[0]) if matches else None

    def index(self, name: str) -> int:
        """The position of a column that must be there."""
        position = self.find(name)
        if position is None:
            listed = ", ".join(map(repr, self.columns[:_COLUMNS_LISTED]))
            if len(self.columns) > _COLUMNS_LISTED:
                listed += f" and {len(self.columns) - _COLUMNS_LISTED:,} more"
            raise InputError(f"{self.name} has no column {name!r}; its columns are {listed}")
        return position

    def fill(
        self,
        destination: str | Path,
        target: str,
        predict: Predict,
        *,
        status: bool = False,
        why: bool = False,
        marks: Marks | None = None,
    ) -> FillReport:
        """Write the table to `destination`, with the empty cells of `target` predicted.

        The column is added if it is absent. A prediction of None leaves the cell empty. With
        `status`, each prediction's status goes in a new column; with `marks`, in the old one.
        With `why`, its reason goes just before that.
        Everything else stays as it is, unless the destination's extension names another format.
        After filling a file in place, open it again to read it.
        """
        position = self.find(target)
        added: Row = (target,) if position is None else ()
        if marks and why and marks.reason is None:
            raise InputError(
                f"{self.name} was filled without --why, so it has no column for reasons: insert "
                f"an empty one named why before {self.columns[marks.status]!r}"
            )
        wanted = ["why"] * why + ["status"] * (status or why)
        notes = () if marks else tuple(self._free_name(name, target) for name in wanted)
        report = FillReport(status_column=notes[-1] if notes else None)
        added, written = added + notes, self._format_at(destination)
        noted = 1 + (marks.reason is not None) if marks else len(notes)
        filler = Filler(position, added, predict, noted, written in ("csv", "tsv"), report, marks)
        if written == self.format:
            self._rewrite(destination, filler)
        else:
            write_table(destination, self.columns + added, starmap(filler.completed, self.rows()))
        return report

    @abstractmethod
    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        """Copy the file, changing only what `filler` adds."""

    def _format_at(self, destination: str | Path) -> Format:
        return format_of(destination) or self.format

    def _free_name(self, plain: str, target: str) -> str:
        taken = {name_key(name) for name in (*self.columns, target)}
        names = chain([plain], (f"{plain}_{number}" for number in count(2)))
        return next(name for name in names if name not in taken)
