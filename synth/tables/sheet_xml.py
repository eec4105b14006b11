"""Setting cells in the XML of a worksheet, leaving every other character as it is.

Loading and saving a workbook with openpyxl would drop the stored results of formulas, shapes and
much else, and would hold the whole sheet in memory.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import TextIO

from synth.tables.xlsx_cells import escape_text

_CHUNK = 1 << 16
_ROW = re.compile(
    r"<(?P<prefix>(?:\w+:)?)row\b(?P<attributes>[^>]*?)(?:/>|>(?P<cells>.*?)</\1row>)", re.S
)
_CELL = re.compile(r"<((?:\w+:)?)c\b(?P<attributes>[^>]*?)(?:/>|>.*?</\1c>)", re.S)
_REFERENCE = re.compile(r"""\sr=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_FORMULA = re.compile(r"<(\w+:)?f\b")
_VALUE = re.compile(r"<(\w+:)?[vt](\s[^>]*)?(?<!/)>[^<]")
# Both are optional hints of where the cells end, and would be wrong once a column is added.
_DIMENSION = re.compile(r"<(\w+:)?dimension\b[^>]*/>")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
# A cell that adds up a stretch of its own column; SUBTOTAL is what an Excel table's totals row has.
_SUMMING = re.compile(
    r"""\sr=["']([A-Z]+)(\d+)["'][^>]*><(?:\w+:)?f\b[^>]*>"""
    r"(?:SUBTOTAL\(|(?:SUM|AVERAGE|COUNTA?)\(\$?\1\$?\d+:\$?\1\$?\d+\))"
)
_LONGEST_MATCH = 1000


class SheetRow:
    """A `<row>` element. Positions count columns from 0."""

    def __init__(self, element: re.Match[str], previous_line: int) -> None:
        from openpyxl.utils import column_index_from_string

        self._prefix = element["prefix"]
        self._attributes = _SPANS.sub("", element["attributes"])
        self._rest = _CELL.sub("", element["cells"] or "").strip()
        number = _REFERENCE.search(self._attributes)
        self.line = int(number[2]) if number else previous_line + 1
        self._cells: dict[int, str] = {}
        position = -1
        for cell in _CELL.finditer(element["cells"] or ""):
            reference = _REFERENCE.search(cell["attributes"])
            position = column_index_from_string(reference[1]) - 1 if reference else position + 1
            self._cells[position] = cell[0]

    def has_formula(self, position: int) -> bool:
        return bool(_FORMULA.search(self._cells.get(position, "")))

    def is_occupied(self, position: int) -> bool:
        return self.has_formula(position) or bool(_VALUE.search(self._cells.get(position, "")))

    def style(self, position: int) -> str:
        """The style attribute of a cell, or nothing."""
        style = _STYLE.search(self._cells.get(position, "").partition(">")[0])
        return style[0] if style else ""

    def set_text(self, position: int, text: str, style: str) -> None:
        """Store an inline string, which no spreadsheet takes for a formula."""
        p, content = self._prefix, escape(escape_text(text, self.line), quote=False)
        string = f'<{p}is><{p}t xml:space="preserve">{content}</{p}t></{p}is>'
        self._set(position, f'{style} t="inlineStr"', string)

    def set_number(self, position: int, number: str, style: str) -> None:
        self._set(position, style, f"<{self._prefix}v>{number}</{self._prefix}v>")

    def clear(self, position: int) -> None:
        if position in self._cells:
            self._set(position, self.style(position), "")

    def _set(self, position: int, attributes: str, content: str) -> None:
        from openpyxl.utils import get_column_letter

        p, reference = self._prefix, f"{get_column_letter(position + 1)}{self.line}"
        self._cells[position] = f'<{p}c r="{reference}"{attributes}>{content}</{p}c>'

    def xml(self) -> str:
        cells = "".join(cell for _, cell in sorted(self._cells.items()))
        return f"<{self._prefix}row{self._attributes}>{cells}{self._rest}</{self._prefix}row>"


def edit_rows(source: TextIO, destination: TextIO) -> Iterator[SheetRow]:
    """Copy a worksheet, yielding each row to be changed just before it is written."""
    pending, line = "", 0
    while chunk := source.read(_CHUNK):
        pending += chunk
        copied = 0
        for element in _ROW.finditer(pending):
            destination.write(_DIMENSION.sub("", pending[copied : element.start()]))
            row = SheetRow(element, line)
            yield row
            destination.write(row.xml())
            copied, line = element.end(), row.line
        pending = pending[copied:]
    destination.write(pending)


def summing_rows(source: TextIO) -> frozenset[int]:
    """The lines with a formula that sums up a column, unless most rows have one."""
    lines: set[int] = set()
    text, rows = "", 0
    while chunk := source.read(_CHUNK):
        text = text[-_LONGEST_MATCH:] + chunk
        rows += chunk.count("row>")
        if "f>" in text:
            lines.update(int(cell[2]) for cell in _SUMMING.finditer(text))
    return frozenset(lines if 2 * len(lines) < rows else ())


def with_recalculation(workbook_xml: bytes) -> bytes:
    """Ask for formulas to be computed on opening, since some may read the filled cells."""
    return re.sub(
        rb"<(\w+:)?calcPr\b(?![^>]*fullCalcOnLoad)", rb'\g<0> fullCalcOnLoad="1"', workbook_xml
    )
