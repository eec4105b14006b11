"""What every table offers, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, starmap
from pathlib import Path
from types import MappingProxyType

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.tables.asides import AnyBatch, with_asides
from synth.tables.batch import Batch, Row
from synth.tables.filling import Filler, FillReport, Marks, Predict, Spread
from synth.tables.full_width import with_ascii_numbers
from synth.tables.layout import name_key
from synth.tables.source import Source
from synth.tables.writing import Format, format_of, write_table

_COLUMNS_LISTED = 30


class Table(ABC):
    """A table in a file. Its rows are streamed, and every cell is text."""

    name: str
    columns: tuple[str, ...]
    format: Format
    sheet = ""  # of a workbook: the one that is read, and all that it has
    sheets: Sequence[str] = ()
    reads_decimal_commas = False  # in a workbook's texts, which stay as they are
    _source: Source
    _asides: Mapping[int, str] = MappingProxyType({})
    _held: list[Batch] | None = None
    _new_names: Mapping[str, str] = MappingProxyType({})

    def batches(self) -> Iterator[Batch]:
        """The rows that are not blank, read anew on every call unless they are held."""
        return self._tidied(self._read()) if self._held is None else iter(self._held)

    def rows(self) -> Iterator[tuple[int, Row]]:
        """The line number and cells of each row of data."""
        return chain.from_iterable(zip(*batch.data(), strict=True) for batch in self.batches())

    def hold(self, most_rows: int) -> bool:
        """Keep the rows in memory from now on, unless there are too many."""
        held = []
        for batch in self.batches():
            held.append(batch)
            if (most_rows := most_rows - len(batch.lines)) < 0:
                return False
        self._held = held
        return True

    @property
    def progress(self) -> float:
        """The share of the file that the latest reading has come through."""
        return self._source.progress

    def place(self, position: int) -> int:
        """Where a column stands when a spreadsheet shows the file, from 0."""
        return position

    def other_sheet(self, title: str) -> "Table | None":
        """The table on another sheet of the same .xlsx workbook."""
        return None

    def number_formats(self) -> Mapping[int, str]:
        """By position, the formats that show a column's numbers as more, such as 15% for 0.15."""
        return {}

    def asides(self) -> Mapping[int, str]:
        """The lines read so far that are no data, each with what it is."""
        return self._asides

    def rename(self, new_names: Mapping[str, str]) -> None:
        """From now on, asking for a column by one of these keys means its value."""
        self._new_names = {name_key(old): new for old, new in new_names.items()}

    def own_name(self, name: str) -> str:
        """What a column is called in this table, if it was renamed."""
        return self._new_names.get(name_key(name), name)

    def find(self, name: str) -> int | None:
        """The position of a column, forgiving stray spaces and letter case."""
        name = self.own_name(name)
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
            own_name = self.own_name(name)
            raise InputError(f"{self.name} has no column {own_name!r}; its columns are {listed}")
        return position

    def fill(
        self,
        destination: str | Path,
        targets: Sequence[str],
        predict: Predict,
        *,
        status: bool = False,
        why: bool = False,
        marks: Marks | None = None,
        retyped: Sequence[Container[int]] = (),
        pick: Callable[[Columnar], Columnar] = Columnar.of,
        spread: Spread = starmap,
    ) -> FillReport:
        """Write the table to `destination`, with the empty cells of `targets` predicted.

        A column is added if it is absent. A prediction of None leaves the cell empty. With
        `status`, each filled row's status goes in a new column; with `marks`, in the old one.
        With `why`, its reason goes just before that. `retyped` has each target's further lines.
        Everything else stays as it is, unless the destination's extension names another format.
        `pick` gives `predict` its cells, and `spread` may run it on several batches at once.
        After filling a file in place, open it again to read it.
        """
        found, width = list(map(self.find, targets)), len(self.columns)
        added = tuple(self.own_name(t) for t, p in zip(targets, found, strict=True) if p is None)
        free = count(width)
        positions = tuple(next(free) if position is None else position for position in found)
        if marks and why and marks.reason is None:
            raise InputError(
                f"{self.name} was filled without --why, so it has no column for reasons: insert "
                f"an empty one named why before {self.columns[marks.status]!r}"
            )
        wanted = ["why"] * why + ["status"] * (status or why)
        notes = () if marks else tuple(self._free_name(name, added) for name in wanted)
        report = FillReport(status_column=notes[-1] if notes else None)
        added, written = added + notes, self._format_at(destination)
        places = (marks.reason, marks.status) if marks else [next(free) for _ in notes]
        noted = tuple(place for place in places if place is not None)
        is_delimited = written in ("csv", "tsv")
        filler = Filler(
            width,
            added,
            positions,
            noted,
            predict,
            is_delimited,
            report,
            marks,
            retyped,
            pick,
            spread,
        )
        if written == self.format:
            self._rewrite(destination, filler)
        else:
            self._convert(destination, filler)
        return report

    @abstractmethod
    def _read(self) -> Iterator[Batch]:
        """The batches as the format gives them."""

    def _tidied(self, batches: Iterable[AnyBatch]) -> Iterator[AnyBatch]:
        """With what holds for every format: full-width digits read, and asides marked."""

        def narrowed(batch: AnyBatch) -> AnyBatch:
            batch.cells = batch.cells if batch.is_ascii else with_ascii_numbers(batch.cells)
            return batch

        for batch in with_asides(map(narrowed, batches)):
            self._asides = {**self._asides, **batch.asides} if batch.asides else self._asides
            yield batch

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        """Copy the file, changing only what `filler` adds, if the format allows that."""
        self._convert(destination, filler)

    def _convert(self, destination: str | Path, filler: Filler) -> None:
        names = self.columns + filler.added
        filler.count_formulas([1], [[name] for name in names])
        batches = (batch.completed(edits) for batch, edits in filler.edited(self.batches()))
        rows = chain.from_iterable(zip(*columns, strict=True) for columns in batches)
        write_table(destination, names, rows, self._numeric_positions())

    def _numeric_positions(self) -> Container[int]:
        """The columns that are sure to hold numbers, and not text that looks like them."""
        return ()

    def _format_at(self, destination: str | Path) -> Format:
        return format_of(destination) or self.format

    def _free_name(self, plain: str, added: Row) -> str:
        taken = {name_key(name) for name in (*self.columns, *added)}
        names = chain([plain], (f"{plain}_{number}" for number in count(2)))
        return next(name for name in names if name not in taken)
