"""Choosing the reader for a file. Those of other formats than CSV are imported on demand."""

import re
from pathlib import Path

from synth.errors import InputError
from synth.tables.delimited import DelimitedTable
from synth.tables.options import ReadOptions
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.writing import ONLY_READ, format_of

_AUTOMATIC = ReadOptions()
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"vnd.oasis.opendocument"
_PARQUET_SIGNATURE = b"PAR1\x15"


def open_table(path: str | Path, options: ReadOptions = _AUTOMATIC) -> Table:
    """The table in a file, or on standard input if `path` is `-`."""
    is_only_read = Path(path).suffix.lower() in ONLY_READ
    named = None if is_only_read else format_of(path)
    source = Source(path, options.encoding)
    is_archive = source.head.startswith(_ZIP_SIGNATURE)
    is_other = is_archive and (is_only_read or _OPEN_DOCUMENT in source.head)
    if is_other or source.head.startswith(_OLD_OFFICE_SIGNATURE):
        from synth.tables.other_workbooks import OtherWorkbookTable

        return OtherWorkbookTable(source, options)
    if is_archive:
        from synth.tables.workbook.table import WorkbookTable

        return WorkbookTable(source, options)
    if (named == "xlsx" or is_only_read) and source.head:
        raise InputError(f"{source.name} is not a workbook; if it holds text, name it .csv")
    if options.sheet is not None:
        raise InputError(f"--sheet is for workbooks, and {source.name} is not one")
    if named == "parquet" or (named is None and source.head.startswith(_PARQUET_SIGNATURE)):
        from synth.tables.parquet import ParquetTable

        return ParquetTable(source)
    if named == "jsonl" or (named is None and re.match(r'\s*\{\s*".*"\s*:', source.start)):
        from synth.tables.json_lines import JsonLinesTable

        return JsonLinesTable(source)
    return DelimitedTable(source, options)
