"""Where a table starts in a grid of cells, and what its columns are called.

The first row is the header unless there is plain evidence against it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from synth.errors import InputError
from synth.language.types import MISSING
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


def find_layout(
    name: str, sample: Sample, options: ReadOptions, grouping_lines: Container[int] = ()
) -> Layout:
    """The layout of the file `name`, judged from its first rows.

    The `grouping_lines` have a cell that is merged across columns.
    """
    start = find_start(sample, options.skip)
    if start is None:
        raise InputError(f"{name} is empty" + (" below the skipped lines" if options.skip else ""))
    line, first = sample[start]
    check_column_count(name, len(first))
    below = [(n, cells) for n, cells in sample[start + 1 :] if not _count(cells[len(first) :])]
    body = [[*cells, *[""] * len(first)][: len(first)] for _, cells in below]
    has_header = options.header
    if has_header is None:
        has_header = _is_header(f"{name}, line {line}", first, body)
    is_next_full = bool(below) and len(below[0][1]) == len(first) and below[0] == sample[start + 1]
    may_be_groups = has_header and options.skip is None and is_next_full
    if may_be_groups and _are_group_names(name, line, first, body, line in grouping_lines):
        line, first = below[0][0], _joined_names(first, body.pop(0))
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
    filled = [i for i, (line, cells) in enumerate(sample) if line > (skip or 0) and _has(cells)]
    if not filled:
        return None
    if skip is None:
        rows = [sample[index][1] for index in filled[: 2 * _MAX_TITLE_ROWS]]
        counts = list(map(_count, rows[:_MAX_TITLE_ROWS]))
        for n in range(1, min(len(rows) - 1, _MAX_TITLE_ROWS)):
            set_apart = filled[n] > filled[n - 1] + 1
            if counts[n] > max(counts[:n]) and _starts_a_table(
                rows[:n], rows[n], rows[n + 1 :], set_apart=set_apart
            ):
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


def _has(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _starts_a_table(above: Grid, cells: Sequence[str], below: Grid, *, set_apart: bool) -> bool:
    """Whether `cells` is a header, so that the rows above it are a title or export details."""
    widest = max(map(_count, above))
    if len(below[0]) != len(cells) or not _could_be_names(cells):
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


def _are_group_names(
    name: str, line: int, first: Sequence[str], body: Grid, is_merged: bool
) -> bool:
    """Whether a row with gaps is the upper one of a header of two rows."""
    second, rest = body[0], body[1:]
    used = [p for p in range(len(first)) if first[p].strip() or any(row[p] for row in body)]
    gaps = [position for position in used if not first[position].strip()]
    names = {position: second[position].strip() for position in used if second[position].strip()}
    if not gaps or not names.keys() >= set(gaps) or not _could_be_names(second):
        return False
    columns = {p: [row[p].strip() for row in rest if row[p].strip()] for p in names}
    if any(names[p] in MISSING or names[p] in cells for p, cells in columns.items()):
        return False
    numeric = [position for position, cells in columns.items() if _resembles("0", cells)]
    if is_merged or any(not _resembles(names[p], columns[p]) for p in numeric):
        return True
    if len(gaps) == 1:  # such as the nameless index of a data frame
        return False
    unlike = [_case_shape(names[p]) not in map(_case_shape, c) for p, c in columns.items() if c]
    if 2 * sum(unlike) > len(unlike):
        return True
    if len(names) < len(used):
        return False
    raise InputError(
        f"{name}, line {line} leaves {len(gaps)} columns without a name. If the names are on the "
        f"next line, give --skip {line}; if this is the header, --skip {line - 1}"
    )


def _case_shape(cell: str) -> str:
    return _shape(cell) + str(cell.istitle())


def _joined_names(groups: Sequence[str], names: Sequence[str]) -> list[str]:
    """The lower names. One that recurs has its group's before it, and a blank one is the upper."""
    counts = Counter(map(name_key, names))
    spanning: Iterable[str] = accumulate(groups, lambda left, own: own if own.strip() else left)
    joined = []
    for group, upper, name in zip(spanning, groups, map(str.strip, names), strict=True):
        recurs = name and counts[name_key(name)] > 1
        joined.append(f"{group.strip()} {name}" if recurs else name or upper)
    return joined
