"""The ways that lookup tables may be given."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synth.api.choices import file_and_sheet
from synth.api.table import Table, is_file
from synth.datasets.lookup_tables import lookup_table, plain_name
from synth.datasets.python_values import is_frame, python_cells
from synth.errors import InputError
from synth.operators.lookups import LookupTable
from synth.tables.layout import unique_names


def lookup_tables(given: Any, beside: Table | None = None) -> dict[str, LookupTable]:
    """From a path, `Table`, DataFrame or list of dicts; a list of those; or a dict of them by name.

    A file that cannot be read without options is given those of the table `beside` it.
    """
    if isinstance(given, Mapping):
        names, sources = list(map(str, given)), list(given.values())
    else:
        is_one = is_file(given) or is_frame(given) or isinstance(next(iter(given), None), Mapping)
        sources = (
            [given] if is_one else list(dict.fromkeys(given) if all(map(is_file, given)) else given)
        )
        names = list(map(_name, sources))
    names = list(unique_names([plain_name(name) for name in names]))
    return {n: _read(n, source, beside) for n, source in zip(names, sources, strict=True)}


def _name(source: Any) -> str:
    if isinstance(source, Table):
        return source._options.sheet or Path(source._path).stem
    if not is_file(source):
        return "lookup"
    path, sheet = file_and_sheet(source)
    return sheet or Path(path).stem


def _read(name: str, source: Any, beside: Table | None) -> LookupTable:
    if not is_file(source):
        return lookup_table(name, *python_cells(source))
    if isinstance(source, Table):
        return lookup_table(source.name, source.columns, source.rows())
    path, sheet = file_and_sheet(source)
    if path == "-":
        raise InputError("--lookup must be a file, not standard input")
    try:
        return _read(name, Table(path, sheet=sheet), None)
    except InputError:
        if beside is None:
            raise
    options = beside._options
    table = Table(path, options.encoding, options.delimiter, sheet=sheet, decimal=options.decimal)
    return _read(name, table, None)
