"""A file of rows as users hold it."""

import os
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from synth import tables
from synth.errors import InputError


class Table:
    """A CSV, workbook, JSON Lines or Parquet file, as the command reads it. `-` is standard input.

    The options settle what the file leaves open. The rows are streamed, unless they are held.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        sheet: str | None = None,
        decimal: str | None = None,
        skip: int | None = None,
    ) -> None:
        self._path = os.fspath(path)
        self._options = tables.ReadOptions(encoding, delimiter, header, sheet, decimal, skip)
        self._file = tables.open_table(self._path, self._options)

    @property
    def name(self) -> str:
        return self._file.name

    @property
    def columns(self) -> tuple[str, ...]:
        return self._file.columns

    @property
    def sheet(self) -> str:
        """The one that is read; empty unless the file is a workbook."""
        return self._file.sheet

    @property
    def sheets(self) -> tuple[str, ...]:
        return tuple(self._file.sheets)

    def hold(self, most_rows: int) -> bool:
        """Keep the rows in memory, to be read again and again. False if there are too many."""
        return self._file.hold(most_rows)

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line in the file, and its cells."""
        return self._file.rows()

    @property
    def progress(self) -> float:
        """From 0 to 1: how far the latest pass over the file has come."""
        return self._file.progress

    def __repr__(self) -> str:
        return f"synth.Table({self.name!r})"


File: TypeAlias = Table | str | os.PathLike[str]


def is_file(data: Any) -> bool:
    return isinstance(data, Table | str | os.PathLike)


def opened(file: File, reading: Mapping[str, Any]) -> tables.Table:
    if not is_file(file):
        raise InputError(f"give a file's path or a synth.Table, not a {type(file).__name__}")
    return (file if isinstance(file, Table) else Table(file, **reading))._file
