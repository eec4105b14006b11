"""Reading and setting cells in a stretch of a worksheet's XML, leaving all else as it is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import compress, count, repeat
from operator import is_not
from typing import NamedTuple

from synth.language.packed import all_filled, differing, split_repeats, woven, woven_text
from synth.tables.workbook.formulas import formula_cell
from synth.tables.workbook.package import Package
from synth.tables.workbook.xml_text import encoded, need_no_encoding, rich_text

Reader = Callable[[str], Callable[[str], str]]  # from a cell's attributes, then its value, to text
Element = Callable[[str, str, str, str], str]  # from a cell's letters, number, text and style

_TAG_MARKS = bytes(chr(c) in "<>" for c in range(128))
_REFERENCE = re.compile(r"""\sr\s*=\s*["']\$?([A-Za-z]*)\$?0*(\d+)["']""")
_STYLE = re.compile(r"""\ss\s*=\s*["']0*(\d*)["']""")


@cache
def slot_of(letters: str) -> int:
    """A column's place, from 0."""
    return sum(26**n * (ord(letter) - 64) for n, letter in enumerate(reversed(letters))) - 1


@cache
def letters_of(slot: int) -> str:
    return (letters_of(slot // 26 - 1) if slot >= 26 else "") + chr(65 + slot % 26)


def text_cell(p: str, letters: str, number: str, text: str, style: str) -> str:
    """An inline string, which no spreadsheet takes for a formula. `p` is the tags' prefix."""
    style = style and f' s="{style}"'
    if not text:
        return f'<{p}c r="{letters}{number}"{style}/>'
    return (
        f'<{p}c r="{letters}{number}"{style} t="inlineStr"><{p}is><{p}t xml:space="preserve">'
        f"{encoded(text, number)}</{p}t></{p}is></{p}c>"
    )


def value_cell(p: str, letters: str, number: str, kind: str, value: str, style: str) -> str:
    style = style and f' s="{style}"'
    return f'<{p}c r="{letters}{number}"{style} t="{kind}"><{p}v>{value}</{p}v></{p}c>'


class ColumnEdit(NamedTuple):
    slot: int
    numbers: Sequence[str]  # of the rows
    texts: Sequence[str]
    element: Element
    text_style: str | None = None  # where `element` gives each new cell as text, in this style


@dataclass
class Stretch:
    """Whole rows of XML. Rows go by their numbers as those are written."""

    xml: str
    numbers: list[str]  # of the rows that have an end tag
    texts: dict[str, list[str | None]]  # by letters, for each row; None where it has no element
    formulas: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


class SheetXml:
    """Each tag starts with the prefix that the part gives it."""

    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        p = self._p = package.prefix(part)
        self.text_cell, self.value_cell = partial(text_cell, p), partial(value_cell, p)
        self.formula_cell = partial(formula_cell, p)
        self._row_end = f"</{p}row>"
        self._row = re.compile(rf'<{p}row r="(\d+)"[^<>]*+(?<!/)>')
        self._cell = re.compile(
            rf'<{p}c r="([A-Z]{{1,3}})(\d+)"([^<>]*+)(?:(?<=/)>|>(?:'
            rf'<{p}v>([^<]++)</{p}v></{p}c>|<{p}is><{p}t(?: xml:space="preserve")?>([^<]*+)'
            rf"</{p}t></{p}is></{p}c>|(.*?)(?:</{p}c>|\Z)))",
            re.S,
        )
        self._value = re.compile(rf"<{p}v(?:\s[^<>]*)?(?<!/)>([^<]+)")
        self._formula = re.compile(rf"<{p}f[\s/>]")
        self._irregular = re.compile(
            rf'<(?:{p}c(?! r="[A-Z]{{1,3}}[1-9])[\s/>]|{p}row(?! r="[1-9])[\s/>]|/{p}(?:c|row)\s)'
        )
        self._is_regular = False  # known from a whole reading
        self._tag = re.compile(rf"<(/?){p}(row|c)(?=[\s/>])([^<>]*)>")
        # Both are optional hints of where the cells end, and would be wrong once a column is added.
        self._dimension = re.compile(rf"<{p}dimension\b[^<>]*/>")
        self._spans = re.compile(r' spans="[\d: ]*"(?=[^<>]*>)')

    def raw_pieces(self) -> Iterator[str]:
        return self._package.pieces(self._part, self._row_end)

    def pieces(self) -> Iterator[str]:
        """The XML in whole rows, in which each row and cell names its place first."""
        previous, xml = "", ""
        is_regular = True
        for xml in self.raw_pieces():
            if not self._is_regular and self._irregular.search(xml):
                is_regular = False
                last = self._row.findall(previous)[-1:]
                xml = self._with_references(xml, int(last[0]) if last else 0)
            yield (previous := xml)
        if f"</{self._p}worksheet" not in xml:
            raise ValueError("the sheet is cut short")
        self._is_regular = is_regular

    def stretch(self, xml: str, reader: Reader) -> Stretch:
        if found := self._repeated(xml, reader):
            return found
        found = Stretch(xml, self._row.findall(xml), {})
        texts: dict[str, dict[str, str]] = defaultdict(dict)
        for letters, number, attributes, value, inline, content in self._cell.findall(xml):
            if value or inline:
                texts[letters][number] = reader(attributes)(value or inline)
            elif content:
                texts[letters][number] = self._text(content, reader(attributes))
                if self._formula.search(content):
                    found.formulas[letters].add(int(number))
            else:
                texts[letters][number] = ""
        found.texts = {letters: list(map(own.get, found.numbers)) for letters, own in texts.items()}
        return found

    def _repeated(self, xml: str, reader: Reader) -> Stretch | None:
        """By column, if the rows differ from the first in their numbers and plain values alone."""
        first = "".join(xml.partition(self._row_end)[:2])
        row, cells = self._row.match(first), list(self._cell.finditer(first))
        if not row or len(self._row.findall(first)) > 1 or any(c[6] is not None for c in cells):
            return None
        gaps = [row.span(1), *(c.span(n) for c in cells for n in (2, 4, 5) if c[n] is not None)]
        if not (found := split_repeats(xml, gaps, len(first), _TAG_MARKS)):
            return None
        numbers, columns = found[0], iter(found[1:])
        if not (all(map(all_filled, found)) and woven_text([numbers], len(numbers)).isdecimal()):
            return None
        texts: dict[str, list[str | None]] = {}
        for cell in cells:
            if differing(next(columns), numbers):
                return None
            has_value = cell[4] or cell[5]
            values = map(reader(cell[3]), next(columns)) if has_value else [""] * len(numbers)
            texts[cell[1]] = list(values)
        return Stretch(xml, list(numbers), texts)

    def attributes(self, xml: str) -> Iterator[tuple[int, int, str]]:
        """The line, slot and attributes of each cell that has content."""
        for letters, number, attributes, *contents in self._cell.findall(xml):
            if any(contents):
                yield int(number), slot_of(letters), attributes

    def edited(self, stretch: Stretch, columns: Iterable[ColumnEdit]) -> str:
        """The XML with new cells. The columns come from left to right."""
        xml = self._spans.sub("", stretch.xml)
        xml = self._dimension.sub("", xml) if "dimension" in xml else xml
        rows = xml.split(self._row_end)
        if len(rows) != len(stretch.numbers) + 1:
            raise ValueError("the rows' tags do not match")
        for slot, numbers, texts, element, text_style in columns:
            letters = letters_of(slot)
            later = (cells for other, cells in stretch.texts.items() if slot_of(other) >= slot)
            held = (compress(stretch.numbers, map(is_not, cells, repeat(None))) for cells in later)
            inside = set(stretch.numbers if "extLst" in xml else ()).union(*held)
            is_whole = not inside and numbers == stretch.numbers
            if is_whole and text_style is not None and all(texts) and need_no_encoding(texts):
                # One element is made, with tabs where the number and the text go.
                opening, middle, closing = self.text_cell(letters, "\t", "\t", text_style).split(
                    "\t"
                )
                parts = [rows[:-1], opening, numbers, middle, texts, closing]
                rows[:-1] = woven(parts, len(numbers))
                continue
            index = dict(zip(stretch.numbers, count()))
            for number, text in zip(numbers, texts, strict=True):
                n = index[number]
                if number in inside:
                    start, end, style = self._place(rows[n], letters, number)
                    rows[n] = (
                        rows[n][:start] + element(letters, number, text, style) + rows[n][end:]
                    )
                else:
                    rows[n] += element(letters, number, text, "")
        return self._row_end.join(rows)

    def _place(self, row: str, letters: str, number: str) -> tuple[int, int, str]:
        """The span of a cell's element, or the empty one where it belongs; and its style."""
        start = row.find(f'<{self._p}c r="{letters}{number}"')
        if start >= 0 and (cell := self._cell.match(row, start)):
            style = _STYLE.search(cell[3])
            return start, cell.end(), style[1] if style else ""
        end = max(opening.end() for opening in self._row.finditer(row))
        for cell in self._cell.finditer(row):
            if slot_of(cell[1]) > slot_of(letters):
                break
            end = cell.end()
        return end, end, ""

    def _text(self, content: str, read: Callable[[str], str]) -> str:
        value = self._value.search(content)
        return read(value[1]) if value else rich_text(content)

    def _with_references(self, xml: str, line: int) -> str:
        """A row or cell that names no place follows the one before it."""
        slot = -1

        def regular(tag: re.Match[str]) -> str:
            nonlocal line, slot
            is_end, name, attributes = tag.groups()
            if is_end:
                return f"</{self._p}{name}>"
            given = _REFERENCE.search(attributes)
            if name == "row":
                line, slot = int(given[2]) if given else line + 1, -1
            else:
                slot = slot_of(given[1].upper()[:3]) if given and given[1] else slot + 1
            place = f"{letters_of(slot)}{line}" if name == "c" else line
            return f'<{self._p}{name} r="{place}"{_REFERENCE.sub("", attributes)}>'

        return self._tag.sub(regular, xml)
