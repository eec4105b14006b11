"""Where a table starts in a grid of cells, and what its columns are called.

The first row is the header unless there is plain evidence against it.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synth.errors import InputError
from synth.tables.limits import check_column_count
from synth.tables.options import ReadOptions

SAMPLE_ROWS = 1000  # every guess about a file rests on this many of its first rows
_MAX_TITLE_ROWS = 30

Grid = Sequence[Sequence[str]]
Sample = Sequence[tuple[int, Sequence[str]]]  # line numbers and cells, blank rows included

_NUMERIC = r"[\W_]*\d[\W\d_]*|0[xX][0-9a-fA-F]+|[-+]?[\d.]+[eE][-+]?\d+"  # dates and phones too
_VALUE_LIKE = r"\W*\d.*|\S+@\S+\.\w+"
_YEAR = r"(19|20)\d\d"


class Layout(NamedTuple):
    """The place of a table in its grid."""

    header_line: int | None
    first_line: int  # no data row starts before it
    width: int  # cells in a row of the grid
    positions: tuple[int, ...]  # of the table's columns in such a row
    columns: tuple[str, ...]


def find_layout(name: str, sample: Sample, options: ReadOptions) -> Layout:
    """The layout of the file `name`, judged from its first rows."""
    start = find_start(sample, options.skip)
    if start is None:
        raise InputError(f"{name} is empty" + (" below the skipped lines" if options.skip else ""))
    line, first = sample[start]
    check_column_count(name, len(first))
    body = [cells for _, cells in sample[start + 1 :] if len(cells) == len(first)]
    has_header = options.header
    if has_header is None:
        has_header = _is_header(f"{name}, line {line}", first, body)
    if has_header and options.skip is None:
        _refuse_group_names(name, line, first, body)
    # A column with neither name nor values is a margin, or comes from a trailing separator.
    positions = tuple(
        position
        for position, cell in enumerate(first)
        if cell.strip() or any(cells[position] for cells in body)
    )
    names = unique_names(first[position] if has_header else "" for position in positions)
    if has_header:
        return Layout(line, line + 1, len(first), positions, names)
    return Layout(None, line, len(first), positions, names)


def find_start(sample: Sample, skip: int | None) -> int | None:
    """The index of the table's first row, below any title; None if every row is blank."""
    filled = [i for i, (line, cells) in enumerate(sample) if line > (skip or 0) and _count(cells)]
    if not filled:
        return None
    if skip is None:
        rows = [sample[index][1] for index in filled[: 2 * _MAX_TITLE_ROWS]]
        for n in range(1, min(len(rows) - 1, _MAX_TITLE_ROWS)):
            set_apart = filled[n] > filled[n - 1] + 1
            if _starts_a_table(rows[:n], rows[n], rows[n + 1 :], set_apart=set_apart):
                return filled[n]
    return filled[0]


def name_key(name: str) -> str:
    """What two spellings of one column name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    """Stripped names, where a blank one becomes `column3` and a repeated one `name_2`."""
    wanted = [name.strip() or f"column{number}" for number, name in enumerate(names, 1)]
    reserved = set(wanted)
    copies: dict[str, int] = {}
    unique = []
    for name in wanted:
        copies[name] = copies.get(name, 0) + 1
        while copies[name] > 1 and f"{name}_{copies[name]}" in reserved:
            copies[name] += 1
        unique.append(name if copies[name] == 1 else f"{name}_{copies[name]}")
    return tuple(unique)


def _count(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _starts_a_table(above: Grid, cells: Sequence[str], below: Grid, *, set_apart: bool) -> bool:
    """Whether `cells` is a header, so that the rows above it are a title or export details."""
    widest = max(map(_count, above))
    if _count(cells) <= widest or len(below[0]) != len(cells) or not _could_be_names(cells):
        return False
    stays_wider = len(cells) > max(map(len, above)) or any(_count(row) > widest for row in below)
    if set_apart:
        return stays_wider or widest == len(above) == 1
    has_index_column = len(above[0]) == len(cells) == 2 and not above[0][0]  # `,name`
    return stays_wider and widest == 1 and not has_index_column


def _could_be_names(cells: Sequence[str]) -> bool:
    names = [cell.strip() for cell in cells]
    return not any(re.fullmatch(_NUMERIC, n) and not re.fullmatch(_YEAR, n) for n in names)


def _is_header(place: str, first: Sequence[str], body: Grid) -> bool:
    cells = [cell.strip() for cell in first]
    values = [
        cell
        for position, cell in enumerate(cells)
        if re.fullmatch(_VALUE_LIKE, cell)
        and _resembles(cell, [row[position].strip() for row in body if row[position].strip()])
    ]
    if not values:
        return True
    counts_up = any(cells == [str(n + base) for n in range(len(cells))] for base in (0, 1))
    if len(values) == _count(cells) and not counts_up:
        return False
    raise InputError(
        f"{place} could be column names or data, since {values[0]!r} looks like the values "
        "below it. Say which with --header or --no-header"
    )


def _resembles(cell: str, below: Sequence[str]) -> bool:
    """Whether most cells of a column are of the same kind as its first."""
    for kind in (_YEAR, _NUMERIC):
        if re.fullmatch(kind, cell):
            return 2 * sum(bool(re.fullmatch(kind, other)) for other in below) > len(below)
    shape = _shape(cell)
    return 2 * sum(_shape(other) == shape for other in below) > len(below)


def _shape(cell: str) -> str:
    return "@" if "@" in cell else re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))


def _refuse_group_names(name: str, line: int, first: Sequence[str], body: Grid) -> None:
    """Stop where a row with gaps stands above a row that could name every column."""
    gaps = len(first) - _count(first)
    if gaps > 1 and body and _count(body[0]) == len(first) and _could_be_names(body[0]):
        raise InputError(
            f"{name}, line {line} leaves {gaps} columns without a name. If the names are on the "
            f"next line, give --skip {line}; if this is the header, --skip {line - 1}"
        )
