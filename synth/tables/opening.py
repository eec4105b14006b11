"""Choosing the reader for a file. Those of other formats than CSV are imported on demand."""

import re
from pathlib import Path

from synth.errors import InputError
from synth.tables.delimited import DelimitedTable
from synth.tables.options import ReadOptions
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.writing import format_of

_AUTOMATIC = ReadOptions()
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def open_table(path: str | Path, options: ReadOptions = _AUTOMATIC) -> Table:
    """The table in a file, or on standard input if `path` is `-`."""
    named = format_of(path)
    source = Source(path, options.encoding)
    if source.head.startswith(_ZIP_SIGNATURE):
        from synth.tables.workbook import WorkbookTable

        return WorkbookTable(source, options)
    if source.head.startswith(_OLD_OFFICE_SIGNATURE):
        raise InputError(
            f"{source.name} is an .xls file or has a password; save it as a plain .xlsx or as CSV"
        )
    if named == "xlsx" and source.head:
        raise InputError(f"{source.name} is not a workbook; if it holds text, name it .csv")
    if options.sheet is not None:
        raise InputError(f"--sheet is for .xlsx files, and {source.name} is not one")
    if named == "jsonl" or (named is None and re.match(r'\s*\{\s*".*"\s*:', source.start)):
        from synth.tables.json_lines import JsonLinesTable

        return JsonLinesTable(source)
    return DelimitedTable(source, options)
