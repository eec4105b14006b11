"""The unit in which every table is read and written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from synth.language.columnar import Columnar
from synth.language.packed import has_none

Row = tuple[str, ...]
Edits = dict[int, Sequence[Any]]
"""For some columns, old or added, the new text on each row; None where a cell stays as it is."""


@dataclass(kw_only=True)
class Batch:
    """Some consecutive rows that are not blank. A format adds what it needs to write them back."""

    lines: Sequence[int]
    cells: Columnar
    asides: dict[int, str] = field(default_factory=dict)  # lines that are no data, and what each is
    formulas: dict[int, set[int]] = field(default_factory=dict)  # by position, lines that have one
    covered: dict[int, set[int]] = field(default_factory=dict)  # those under a merged cell
    is_ascii: bool = False  # known to be

    def data(self) -> tuple[Sequence[int], Columnar]:
        """The lines and cells, less the asides."""
        if not self.asides:
            return self.lines, self.cells
        flags = [line not in self.asides for line in self.lines]
        return list(compress(self.lines, flags)), self.cells.where(flags)

    def completed(self, edits: Edits) -> list[Sequence[str]]:
        """Every column, old or added, as the edits leave it."""
        columns = list(self.cells.columns)
        for position, texts in sorted(edits.items()):
            if position == len(columns):
                columns.append([""] * len(texts))
            if has_none(texts):
                pairs = zip(texts, columns[position], strict=True)
                texts = [old if new is None else new for new, old in pairs]
            columns[position] = texts
        return columns


def without_blank_rows(lines: Sequence[int], cells: Columnar) -> tuple[Sequence[int], Columnar]:
    if any(map(all, cells.columns)):
        return lines, cells
    flags = list(map(any, cells))
    return list(compress(lines, flags)), cells.where(flags)
