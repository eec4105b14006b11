"""Files and Python values as lookup tables, and as the ones that a saved model reads."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from synth.errors import InputError
from synth.language.types import Row
from synth.operators.lookups import LookupTable, Tables
from synth.tables.layout import name_key, unique_names
from synth.wording import counted, shortened

MOST_ROWS, MOST_COLUMNS = 2_000_000, 1_000
LONGEST_NAME = 200  # characters


def lookup_table(name: str, columns: Sequence[str], rows: Iterable[tuple[int, Row]]) -> LookupTable:
    """`name` is for messages."""
    if not 2 <= len(columns) <= MOST_COLUMNS:
        raise InputError(
            f"lookup table {name} has {counted(len(columns), 'column')}, and needs from 2 to "
            f"{MOST_COLUMNS:,}: a key and a value"
        )
    records = list(islice(rows, MOST_ROWS + 1))
    if not 0 < len(records) <= MOST_ROWS:
        size = f"more than {MOST_ROWS:,} rows" if records else "no rows"
        raise InputError(f"lookup table {name} has {size}")
    lines, cells = zip(*records, strict=True)
    names = unique_names([plain_name(column) for column in columns])
    return LookupTable(dict(zip(names, zip(*cells, strict=True), strict=True)), lines)


def plain_name(name: str) -> str:
    """As a program spells it: on one line."""
    return shortened(" ".join(name.split()), LONGEST_NAME)


def assigned(
    given: Tables, headers: Mapping[str, Sequence[str]], columns: Mapping[str, Sequence[str]]
) -> dict[str, LookupTable]:
    """The given tables under a model's names for them, with its names for their columns.

    A table is known by the `columns` that are read, and only then by its name.
    """
    tables = {}
    for name, header in headers.items():
        read = columns.get(name)
        renamed = {title: _renamed(table, header) for title, table in given.items()}
        fitting = [t for t, table in renamed.items() if {*(read or header)} <= table.columns.keys()]
        if name in fitting or len(fitting) == 1:
            tables[name] = renamed[name if name in fitting else fitting[0]]
        elif fitting and read:
            raise InputError(
                f"the model's lookup table {name!r} could be {' or '.join(map(repr, fitting))}: "
                "give that file the same name"
            )
        elif read:
            lacking = ([c for c in read if c not in table.columns] for table in renamed.values())
            fewest = min(lacking, key=len)
            names = " and ".join(map(repr, fewest))
            raise InputError(
                f"the --lookup given lacks column {names}, which the model reads in {name!r}"
            )
    return tables


def _renamed(table: LookupTable, header: Sequence[str]) -> LookupTable:
    cells = {name_key(name): column for name, column in table.columns.items()}
    return LookupTable({n: cells[name_key(n)] for n in header if name_key(n) in cells}, table.lines)
