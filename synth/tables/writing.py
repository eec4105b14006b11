"""New tables, in the format that their file's extension names."""

import csv
import json
from collections.abc import Container, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

from synth.errors import InputError
from synth.tables.source import atomic_text

Format = Literal["csv", "tsv", "xlsx", "jsonl", "parquet"]

FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}
ONLY_READ = (".xls", ".xlsb", ".ods")
_UNSUPPORTED = (".numbers", ".gz", ".zip")


def format_of(path: str | Path) -> Format | None:
    """The format that a file's extension names, if it names one."""
    suffix = Path(path).suffix.lower()
    if suffix in ONLY_READ:
        raise InputError(f"cannot write {path}: {suffix} files are only read; use .xlsx or .csv")
    if suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files are not supported; use .csv, .xlsx or .jsonl")
    return FORMATS.get(suffix)


def check_formats(*destinations: str | None) -> None:
    """Refuse an unsupported extension before the work that would be written there."""
    for destination in filter(None, destinations):
        format_of(destination)


def write_table(
    destination: str | Path,
    columns: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Container[int] = (),
) -> None:
    """Write a new table of text cells atomically: as UTF-8 CSV, unless the extension differs.

    A workbook gets numbers in the columns at the `numeric` positions.
    """
    written = format_of(destination)
    if written == "xlsx":
        from synth.tables.workbook.new import write_workbook

        write_workbook(destination, chain([columns], rows), numeric)
        return
    if written == "parquet":
        from synth.tables.parquet import write_parquet

        write_parquet(destination, columns, rows)
        return
    with atomic_text(destination, "utf-8") as file:
        if written == "jsonl":
            encode = json.JSONEncoder(ensure_ascii=False).encode
            file.writelines(encode(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
        else:
            writer = csv.writer(file, "excel-tab" if written == "tsv" else "excel")
            writer.writerows(chain([columns], rows))
