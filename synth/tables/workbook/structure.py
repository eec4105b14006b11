"""What a sheet says of its own shape: merged cells, and rows that sum up those above them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synth.tables.workbook.sheet_xml import slot_of

_MERGE = re.compile(r"""mergeCell\s+ref\s*=\s*["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)""")
# A cell that sums up a stretch of its own column, or the totals row of an Excel table.
_SUMMING = re.compile(
    r""" r=["']([A-Z]+)(\d+)["'][^<>]*>\s*<(?:\w+:)?f\b[^<>]*>(?:SUBTOTAL\(10\d,[\w.]*\["""
    r"|(?:SUBTOTAL\(\d+,|(?:SUM|AVERAGE|COUNTA?)\()\$?\1\$?\d+:\$?\1\$?\d+\)<)"
)
_SUMMING_NAMES = ("SUM(", "SUBTOTAL(", "AVERAGE(", "COUNT")


class Merge(NamedTuple):
    top: int  # lines
    bottom: int
    left: int  # slots
    right: int


def survey_sheet(pieces: Iterable[str]) -> tuple[list[Merge], frozenset[int]]:
    """The merged ranges, and the lines of totals unless most rows look like one."""
    merges: list[Merge] = []
    totals: set[int] = set()
    rows = 0
    for xml in pieces:
        rows += xml.count("row>")
        if "(" in xml and any(name in xml for name in _SUMMING_NAMES):
            totals.update(int(cell[2]) for cell in _SUMMING.finditer(xml))
        for left, top, right, bottom in _MERGE.findall(xml) if "mergeCell" in xml else ():
            merges.append(Merge(int(top), int(bottom), slot_of(left), slot_of(right)))
    return merges, frozenset(totals if 2 * len(totals) < rows else ())


class Unmerger:
    """Gives a merged cell's value to each row that it spans, in one pass down a sheet."""

    def __init__(self, merges: Iterable[Merge]) -> None:
        self._waiting = deque(sorted(merges))
        self._open: dict[Merge, str] = {}

    def spread(self, lines: Sequence[int], columns: Sequence[list[str]]) -> dict[int, set[int]]:
        """Change the next rows, whose columns go by slot. It gives each slot's covered lines.

        The value stands in the range's first column, and whatever else it covers is blank.
        """
        covered: dict[int, set[int]] = defaultdict(set)
        while lines and self._waiting and self._waiting[0].top <= lines[-1]:
            merge = self._waiting.popleft()
            n = bisect_left(lines, merge.top)
            is_there = lines[n] == merge.top and merge.left < len(columns)
            self._open[merge] = columns[merge.left][n] if is_there else ""
        for merge, value in list(self._open.items()):
            for n in range(bisect_left(lines, merge.top), bisect_right(lines, merge.bottom)):
                for slot in range(merge.left, min(merge.right + 1, len(columns))):
                    if (lines[n], slot) != (merge.top, merge.left):
                        columns[slot][n] = value if slot == merge.left else ""
                        covered[slot].add(lines[n])
            if lines and merge.bottom <= lines[-1]:
                del self._open[merge]
        return covered
