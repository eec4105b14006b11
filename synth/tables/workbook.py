"""One sheet of an Excel workbook."""

import datetime
import io
import re
import shutil
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from synth.atomic import STANDARD_OUTPUT, atomic_write
from synth.errors import InputError
from synth.tables.decimals import with_point
from synth.tables.filling import Filler, Row
from synth.tables.layout import SAMPLE_ROWS, find_layout, name_key
from synth.tables.options import ReadOptions
from synth.tables.sheet_xml import SheetRow, edit_rows, summing_rows, with_recalculation
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.writing import Format
from synth.tables.xlsx_cells import cell_text, is_exact_number

# What a damaged archive, a missing part or broken XML raises from inside openpyxl.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    KeyError,
    IndexError,
    OSError,
    SyntaxError,
    TypeError,
    ValueError,
)


class _Example(NamedTuple):
    """A cell for filled cells to take after."""

    value: object
    style: str


class WorkbookTable(Table):
    """Formulas are read as the results that the spreadsheet last stored."""

    format = "xlsx"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._text = _text_with_point if options.decimal == "," else cell_text
        with self._workbook() as workbook:
            sheet = _choose_sheet(source.name, workbook, options.sheet)
            several = len(workbook.worksheets) > 1
            self.name = f"{source.name} (sheet {sheet.title!r})" if several else source.name
            self._title = sheet.title
            self._part = sheet._worksheet_path  # openpyxl has no public name for it
            self._epoch = workbook.epoch
            self._sample = list(islice(_values(sheet), SAMPLE_ROWS))
        grid = [list(map(cell_text, values)) for values in self._sample]
        width = max((i for row in grid for i, cell in enumerate(row, 1) if cell), default=0)
        padded = [(row + [""] * width)[:width] for row in grid]
        self._layout = find_layout(self.name, list(enumerate(padded, 1)), options)
        self.columns = self._layout.columns

    def rows(self) -> Iterator[tuple[int, Row]]:
        positions, first_line = self._layout.positions, self._layout.first_line
        with self._workbook() as workbook:
            for line, values in enumerate(_values(workbook[self._title]), 1):
                row = tuple(self._text(values[p]) if p < len(values) else "" for p in positions)
                if line >= first_line and any(row):
                    yield line, row

    def totals(self) -> frozenset[int]:
        with self._reading(), zipfile.ZipFile(self._source.path) as archive:
            return summing_rows(io.TextIOWrapper(archive.open(self._part), "utf-8"))

    @contextmanager
    def _workbook(self) -> Iterator[Any]:
        # openpyxl warns of the features that it would lose on saving, which it never does here.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        with (
            self._reading(),
            self._source.path.open("rb") as file,
            closing(load_workbook(file, read_only=True, data_only=True)) as workbook,
        ):
            yield workbook

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{self._source.name} is not a readable .xlsx file: {error}"
            ) from error

    def _format_at(self, destination: str | Path) -> Format:
        return "csv" if str(destination) in STANDARD_OUTPUT else super()._format_at(destination)

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        if {self._source.suffix, Path(destination).suffix.lower()} == {".xlsx", ".xlsm"}:
            raise InputError(f"cannot write {destination}: it must end in {self._source.suffix}")
        with (
            atomic_write(destination) as file,
            zipfile.ZipFile(self._source.path) as old,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for part in old.namelist():
                with old.open(part) as reader, new.open(part, "w") as writer:
                    if part == self._part:
                        original = io.TextIOWrapper(reader, "utf-8", newline="")
                        with io.TextIOWrapper(writer, "utf-8", newline="") as xml:
                            self._fill_rows(edit_rows(original, xml), filler)
                    elif part == "xl/workbook.xml":
                        writer.write(with_recalculation(reader.read()))
                    else:
                        shutil.copyfileobj(reader, writer)

    def _fill_rows(self, sheet_rows: Iterator[SheetRow], filler: Filler) -> None:
        layout = self._layout
        new_slots = range(layout.width, layout.width + len(filler.added))
        slots = [*layout.positions, *new_slots]
        examples = {position: self._first_example(slots[position]) for position in filler.targets}
        rows = self.rows()
        line, row = next(rows, (0, ()))
        for sheet_row in sheet_rows:
            if sheet_row.line == layout.header_line:
                for position, name in zip(new_slots, filler.added, strict=True):
                    sheet_row.set_text(position, name, sheet_row.style(layout.width - 1))
            if sheet_row.line != line:
                continue
            self._check_free(sheet_row, new_slots)
            formulas = [p for p in filler.targets if sheet_row.has_formula(slots[p])]
            for position, text in filler.changes(line, row, formulas).items():
                slot = slots[position]
                if not text:
                    sheet_row.clear(slot)
                elif position in examples:
                    self._store(sheet_row, slot, text, examples[position])
                else:
                    sheet_row.set_text(slot, text, sheet_row.style(slot))
            line, row = next(rows, (0, ()))

    def _first_example(self, slot: int) -> _Example:
        """The first value in a column of the sample."""
        for line, values in enumerate(self._sample, 1):
            if line >= self._layout.first_line and slot < len(values) and cell_text(values[slot]):
                with zipfile.ZipFile(self._source.path) as archive, archive.open(self._part) as xml:
                    rows = edit_rows(io.TextIOWrapper(xml, "utf-8"), io.StringIO())
                    style = next(row.style(slot) for row in rows if row.line == line)
                return _Example(values[slot], style)
        return _Example(None, "")

    def _check_free(self, sheet_row: SheetRow, slots: range) -> None:
        for slot in filter(sheet_row.is_occupied, slots):
            raise InputError(
                f"{self.name}: a new column would overwrite cell {get_column_letter(slot + 1)}"
                f"{sheet_row.line}. Give that cell's column a name"
            )

    def _store(self, row: SheetRow, slot: int, text: str, example: _Example) -> None:
        """Store `text` as the kind of value that the example is, where that loses nothing."""
        style = row.style(slot) or example.style
        if isinstance(example.value, datetime.date) and (serial := self._serial(text)):
            row.set_number(slot, serial, example.style)  # only its style makes a number a date
        elif is_exact_number(text) and (
            type(example.value) in (int, float)
            or (example.value is None and cell_text(float(text)) == text)
        ):
            row.set_number(slot, text, style)
        elif text:
            row.set_text(slot, text, style)

    def _serial(self, text: str) -> str | None:
        """The number that stands for an ISO date, if `text` is one that a workbook can hold."""
        if re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", text):
            with suppress(ValueError):
                serial = to_excel(datetime.datetime.fromisoformat(text), self._epoch)
                return str(serial) if serial >= 1 else None
        return None


def _text_with_point(value: object) -> str:
    return with_point(cell_text(value)) if isinstance(value, str) else cell_text(value)


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    yield from sheet.iter_rows(values_only=True)


def _choose_sheet(name: str, workbook: Any, wanted: str | None) -> Any:
    """The sheet named or numbered `wanted`; by default the one Excel shows, if it has a table."""
    sheets = workbook.worksheets
    if wanted is None:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not workbook.active)
        return max(visible or sheets, key=_table_likeness)
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    named = numbered | {name_key(sheet.title): sheet for sheet in sheets}
    if name_key(wanted) not in named:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise InputError(f"{name} has no sheet {wanted!r}; --sheet can be {titles}")
    return named[name_key(wanted)]


def _table_likeness(sheet: Any) -> int:
    """0 for an empty sheet, 1 for one column or a cover page, 2 for rows of several cells."""
    counts = [sum(v is not None for v in values) for values in islice(_values(sheet), SAMPLE_ROWS)]
    return 2 if sum(count > 1 for count in counts) > 1 else int(any(counts))
