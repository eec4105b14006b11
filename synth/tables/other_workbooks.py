"""One sheet of an .xls, .xlsb or .ods workbook, through python-calamine. These are only read."""

from collections.abc import Container, Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.tables.batch import Batch, without_blank_rows
from synth.tables.decimals import with_point
from synth.tables.extras import extra
from synth.tables.layout import SAMPLE_ROWS, Sample
from synth.tables.options import ReadOptions
from synth.tables.sheets import choose_sheet, sheet_layout, sheet_name
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.workbook.structure import Merge, Unmerger
from synth.tables.workbook.values import duration_text, moment_text, number_text

BATCH_ROWS = 4096


class OtherWorkbookTable(Table):
    """The sheet is held in memory. The library gives values, and none of their number formats."""

    format = "csv"  # where the destination names none

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._decimal_comma = source, options.decimal == ","
        calamine = extra("python_calamine", "workbooks", f"Reading {source.name}")
        try:
            with source.path.open("rb") as file:
                self._load(calamine.CalamineWorkbook.from_filelike(file), calamine, options)
        except calamine.CalamineError as error:
            raise InputError(
                f"{source.name} has a password, is damaged or is not a workbook. Open it in a "
                "spreadsheet and save it as a plain .xlsx"
            ) from error
        self.columns = self._layout.columns

    def _load(self, book: Any, calamine: Any, options: ReadOptions) -> None:
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        titles = [sheet.name for sheet in sheets]
        shown = [n for n, s in enumerate(sheets) if s.visible == calamine.SheetVisibleEnum.Visible]

        @cache
        def loaded(n: int) -> tuple[Any, Sequence[Any]]:
            """A sheet and its merged ranges, which the library cannot read from an .ods."""
            try:
                sheet = book.get_sheet_by_name(titles[n], load_merged_cells=True)
            except calamine.MergedCellsNotSupported:
                return book.get_sheet_by_name(titles[n], load_merged_cells=False), ()
            return sheet, sheet.merged_cell_ranges

        def values_of(n: int, count: int | None = None) -> Any:
            return loaded(n)[0].to_python(skip_empty_area=False, nrows=count, preserve_errors=True)

        def sample(n: int) -> Sample:
            rows = values_of(n, SAMPLE_ROWS)
            return [(line, [self._text(v, False) for v in row]) for line, row in enumerate(rows, 1)]

        chosen = choose_sheet(self._source.name, titles, shown, options.sheet, sample)
        self.name = sheet_name(self._source.name, titles, chosen)
        self.sheet, self.sheets = titles[chosen], titles
        _, ranges = loaded(chosen)
        merges = [Merge(top + 1, low + 1, left, right) for (top, left), (low, right) in ranges]
        grouping = {merge.top for merge in merges if merge.left < merge.right}
        layout = self._layout = sheet_layout(self.name, sample(chosen), options, grouping)
        values = Columnar.of(values_of(chosen))
        columns = list(map(self._texts, values.columns))
        Unmerger(merges).spread(range(1, len(values) + 1), columns)
        self._cells = Columnar(columns, len(values)).picked(layout.positions)
        body = values[layout.first_line - 1 :].picked(layout.positions).columns
        self._numeric = {p for p, column in enumerate(body) if _holds_numbers(column)}

    def _read(self) -> Iterator[Batch]:
        for start in range(self._layout.first_line - 1, len(self._cells), BATCH_ROWS):
            self._source.progress = start / len(self._cells)
            cells = self._cells[start : start + BATCH_ROWS]
            lines, cells = without_blank_rows(range(start + 1, start + 1 + len(cells)), cells)
            yield Batch(lines=lines, cells=cells)

    def _numeric_positions(self) -> Container[int]:
        return self._numeric

    def _texts(self, values: Sequence[object]) -> list[str]:
        """A moment at midnight comes as a date, so the rest of its column tells which it is."""
        has_times = any(isinstance(value, datetime) for value in values)
        return [self._text(value, has_times) for value in values]

    def _text(self, value: object, has_times: bool) -> str:
        match value:
            case str():
                return with_point(value) if self._decimal_comma else value
            case bool():
                return str(value).upper()
            case int() | float():
                return number_text(repr(value))
            case date():
                return moment_text(datetime.fromisoformat(value.isoformat()), has_times)
            case timedelta():
                return duration_text(value)
        return str(getattr(value, "value", value))  # an error such as #N/A, or a time of day


def _holds_numbers(values: Sequence[object]) -> bool:
    kinds = {type(value) for value in values if value != ""}
    return bool(kinds) and kinds <= {int, float}
