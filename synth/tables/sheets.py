"""What the readers of all workbooks share: choosing a sheet, and finding the table on it."""

from collections.abc import Callable, Container, Sequence

from synth.errors import InputError
from synth.tables.layout import Layout, Sample, find_layout, name_key
from synth.tables.options import ReadOptions


def choose_sheet(
    name: str,
    titles: Sequence[str],
    shown: Sequence[int],
    wanted: str | None,
    sample: Callable[[int], Sample],
) -> int:
    """The sheet named or numbered `wanted`; by default the first of those `shown` with a table."""
    if not titles:
        raise InputError(f"{name} has no sheet of cells")
    if wanted is None:
        best, most = 0, -1
        for sheet in shown or range(len(titles)):
            if (likeness := _table_likeness(sample(sheet))) == 2:
                return sheet
            best, most = (sheet, likeness) if likeness > most else (best, most)
        return best
    numbered = {str(sheet + 1): sheet for sheet in range(len(titles))}
    named = numbered | {name_key(title): sheet for sheet, title in enumerate(titles)}
    if name_key(wanted) not in named:
        listed = ", ".join(map(repr, titles))
        raise InputError(f"{name} has no sheet {wanted!r}; --sheet can be {listed}")
    return named[name_key(wanted)]


def sheet_name(name: str, titles: Sequence[str], sheet: int) -> str:
    return f"{name} (sheet {titles[sheet]!r})" if len(titles) > 1 else name


def sheet_layout(
    name: str, sample: Sample, options: ReadOptions, grouping_lines: Container[int]
) -> Layout:
    """The table is as wide as the sample's values reach."""
    width = max((n for _, row in sample for n, cell in enumerate(row, 1) if cell), default=0)
    padded = [(line, [*row, *[""] * width][:width]) for line, row in sample]
    return find_layout(name, padded, options, grouping_lines)


def _table_likeness(sample: Sample) -> int:
    """0 for an empty sheet, 1 for one column or a cover page, 2 for rows of several cells."""
    counts = [sum(map(bool, row)) for _, row in sample]
    return 2 if sum(count > 1 for count in counts) > 1 else int(any(counts))
