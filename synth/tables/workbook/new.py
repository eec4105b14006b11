"""A new workbook of one sheet."""

import io
import zipfile
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

from openpyxl import Workbook

from synth.atomic import atomic_write
from synth.errors import InputError
from synth.tables.workbook.formulas import Computed, formula_cell
from synth.tables.workbook.sheet_xml import letters_of, text_cell, value_cell
from synth.tables.workbook.values import is_exact_number

MAX_SHEET_ROWS = 1_048_576
_SHEET = "xl/worksheets/sheet1.xml"
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def write_workbook(
    destination: str | Path, rows: Iterable[Sequence[str]], numeric: Container[int]
) -> None:
    """openpyxl makes an empty workbook, and the rows are streamed into its sheet."""
    if Path(destination).suffix.lower() != ".xlsx":
        raise InputError(f"cannot write {destination}: a new workbook must end in .xlsx")
    Workbook().save(empty := io.BytesIO())
    with (
        atomic_write(destination) as file,
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part in old.namelist():
            if part != _SHEET:
                new.writestr(part, old.read(part))
        with io.TextIOWrapper(new.open(_SHEET, "w"), "utf-8", newline="") as xml:
            xml.write(f'<worksheet xmlns="{_NAMESPACE}"><sheetData>')
            for line, row in enumerate(rows, 1):
                if line > MAX_SHEET_ROWS:
                    raise InputError(f"{destination} can hold {MAX_SHEET_ROWS:,} rows; use .csv")
                xml.write(f'<row r="{line}">{"".join(_cells(str(line), row, numeric))}</row>')
            xml.write("</sheetData></worksheet>")


def _cells(number: str, row: Sequence[str], numeric: Container[int]) -> Iterator[str]:
    for slot, text in enumerate(row):
        if isinstance(text, Computed):
            stored = text if text.formula.is_number and is_exact_number(text) else None
            yield formula_cell("", letters_of(slot), number, text, stored, "")
        elif slot in numeric and is_exact_number(text):
            yield value_cell("", letters_of(slot), number, "n", text, "")
        elif text:
            yield text_cell("", letters_of(slot), number, text, "")
