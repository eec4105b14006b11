"""New tables, in the format that their file's extension names."""

import csv
import json
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

from synth.atomic import atomic_write
from synth.errors import InputError
from synth.tables.source import atomic_text
from synth.tables.xlsx_cells import MAX_SHEET_ROWS, escape_text

Format = Literal["csv", "tsv", "xlsx", "jsonl"]

_FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".gz", ".zip")


def format_of(path: str | Path) -> Format | None:
    """The format that a file's extension names, if it names one."""
    suffix = Path(path).suffix.lower()
    if suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files are not supported; use .csv, .xlsx or .jsonl")
    return _FORMATS.get(suffix)


def check_formats(*destinations: str | None) -> None:
    """Refuse an unsupported extension before the work that would be written there."""
    for destination in filter(None, destinations):
        format_of(destination)


def write_table(
    destination: str | Path, columns: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    """Write a new table of text cells atomically: as UTF-8 CSV, unless the extension differs."""
    written = format_of(destination)
    if written == "xlsx":
        _write_workbook(destination, chain([columns], rows))
        return
    with atomic_text(destination, "utf-8") as file:
        if written == "jsonl":
            encode = json.JSONEncoder(ensure_ascii=False).encode
            file.writelines(encode(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
        else:
            writer = csv.writer(file, "excel-tab" if written == "tsv" else "excel")
            writer.writerows(chain([columns], rows))


def _write_workbook(destination: str | Path, rows: Iterable[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if Path(destination).suffix.lower() != ".xlsx":
        raise InputError(f"cannot write {destination}: a new workbook must end in .xlsx")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def text_cell(text: str, line: int) -> object:
        cell = WriteOnlyCell(sheet, escape_text(text, line))
        cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
        return cell

    with atomic_write(destination) as file:
        try:
            for line, row in enumerate(rows, 1):
                if line > MAX_SHEET_ROWS:
                    raise InputError(f"{destination} can hold {MAX_SHEET_ROWS:,} rows; use .csv")
                sheet.append([text_cell(text, line) if text else None for text in row])
        finally:
            sheet.close()
        workbook.save(file)
