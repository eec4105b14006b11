"""The parts of a workbook's archive: its sheets, shared strings and number formats."""

import io
import json
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from synth.errors import InputError
from synth.tables.source import Source
from synth.tables.workbook.number_formats import BUILT_IN
from synth.tables.workbook.xml_text import decoded, rich_text, without_cdata

PIECE = 1 << 18  # characters of XML read at a time
LONGEST_ELEMENT = 1 << 26  # characters in one row, one string, or a part that is read whole
_NEAR_ZIP_LIMIT = 1 << 30  # bytes: a part that may grow past 2 GB needs ZIP64
# What a damaged archive, a missing part or broken XML raises.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    ValueError,
)


class Sheet(NamedTuple):
    title: str
    part: str
    is_visible: bool
    is_active: bool


class Package:
    def __init__(self, source: Source) -> None:
        self._source = source
        with self.reading(), zipfile.ZipFile(source.path) as archive:
            self._names = {name.lower(): name for name in archive.namelist()}
            main = self._related(archive, "", "officeDocument").values()
            self._main = next(iter(main), "xl/workbook.xml")
            book = _parsed(archive, self._main)
            self.sheets = list(self._sheets(book, self._related(archive, self._main, "worksheet")))
            self._strings = list(self._related(archive, self._main, "sharedStrings").values())
            styles = self._related(archive, self._main, "styles").values()
            self.formats = [code for part in styles for code in _formats(_parsed(archive, part))]
            """The number format of each cell style."""
        systems = (p.get("date1904") for p in book.iterfind("{*}workbookPr"))
        self.counts_from_1904 = any(system in ("1", "true") for system in systems)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{self._source.name} is not a readable .xlsx file: it is damaged, or another kind "
                "of archive. Open it in a spreadsheet and save it again"
            ) from error

    @cached_property
    def strings(self) -> list[str]:
        """The shared strings: each distinct text of the workbook, held in memory."""
        strings: list[str] = []
        for part in self._strings:
            p = self.prefix(part)
            item = re.compile(
                rf'<{p}si(?:><{p}t(?: xml:space="preserve")?>([^<]*)</{p}t></{p}si>'
                rf"|\s*/>|([\s>].*?)(?:</{p}si\s*>|\Z))",
                re.S,
            )
            for xml in self.pieces(part, f"</{p}si>"):
                found = item.findall(xml)
                strings += [rich_text(rich) if rich else decoded(plain) for plain, rich in found]
        return strings

    def prefix(self, part: str) -> str:
        """What a part's tags start with: nothing, or a namespace's prefix such as `x:`."""
        with self._text(part) as file:
            root = re.search(r"<([\w.-]+:)?\w", without_cdata(file.read(4096)))
        return root[1] or "" if root else ""

    def pieces(self, part: str, end: str) -> Iterator[str]:
        """A part's XML, cut after an `end` tag."""
        with self._text(part) as file:
            pending, read, size = "", 0, self._size(part)
            while more := file.read(max(PIECE, len(pending))):
                pending, read = pending + more, read + len(more)
                self._source.progress = read / size
                whole, found, pending = pending.rpartition(end)
                if found:
                    yield without_cdata(whole + found)
                _check_length(self._source.name, len(pending))
            yield without_cdata(pending)

    def copy(self, file: BinaryIO, part: str, xml: Iterable[str]) -> None:
        """Write the workbook with new XML for one part. Its formulas are computed on opening."""
        with (
            zipfile.ZipFile(self._source.path) as old,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
        ):
            for name in dict.fromkeys(old.namelist()):
                is_large = old.getinfo(name).file_size > _NEAR_ZIP_LIMIT
                with new.open(name, "w", force_zip64=is_large) as writer:
                    if name == part:
                        with io.TextIOWrapper(writer, self._encoding(part), newline="") as text:
                            text.writelines(xml)
                    elif name == self._main:
                        writer.write(_with_recalculation(old.read(name)))
                    else:
                        writer.writelines(self._bytes(old, name))

    def _bytes(self, archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
        with self.reading(), archive.open(part) as file:
            while piece := file.read(PIECE):
                yield piece

    @contextmanager
    def _text(self, part: str) -> Iterator[io.TextIOWrapper]:
        with zipfile.ZipFile(self._source.path) as archive, archive.open(part) as binary:
            yield io.TextIOWrapper(binary, self._encoding(part), newline="")

    def _encoding(self, part: str) -> str:
        with zipfile.ZipFile(self._source.path) as archive, archive.open(part) as binary:
            return json.detect_encoding(binary.read(4))

    def _size(self, part: str) -> int:
        with zipfile.ZipFile(self._source.path) as archive:
            return archive.getinfo(part).file_size

    def _related(self, archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part refers to, by the identifiers that it uses."""
        folder, name = posixpath.split(part)
        related = {}
        for link in _parsed(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
            if link.get("Type", "").endswith(f"/{kind}"):
                target = unquote(link.get("Target", "")).replace("\\", "/")
                path = posixpath.normpath(posixpath.join(folder, target)).lstrip("/").lower()
                if path in self._names:
                    related[link.get("Id", "")] = self._names[path]
        return related

    def _sheets(self, book: ElementTree.Element, parts: dict[str, str]) -> Iterator[Sheet]:
        views = book.iterfind("{*}bookViews/{*}workbookView")
        active = next((view.get("activeTab", "0") for view in views), "0")
        for number, sheet in enumerate(book.iterfind("{*}sheets/{*}sheet")):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            if link in parts:  # otherwise it is a chart
                is_visible = sheet.get("state", "visible") == "visible"
                yield Sheet(sheet.get("name", ""), parts[link], is_visible, str(number) == active)


def _parsed(archive: zipfile.ZipFile, part: str) -> ElementTree.Element:
    _check_length(str(archive.filename), archive.getinfo(part).file_size)
    return ElementTree.fromstring(archive.read(part))


def _check_length(name: str, length: int) -> None:
    if length > LONGEST_ELEMENT:
        raise InputError(f"{name} has a row or a part over the limit of {LONGEST_ELEMENT:,} bytes")


def _formats(styles: ElementTree.Element) -> list[str]:
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {int(f.get("numFmtId", "0")): f.get("formatCode", "") for f in own}
    used = (int(style.get("numFmtId", "0")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [codes.get(number, "General") for number in used]


def _with_recalculation(workbook_xml: bytes) -> bytes:
    """Some formulas may read the filled cells."""
    return re.sub(
        rb"<(\w+:)?calcPr\b(?![^>]*fullCalcOnLoad)", rb'\g<0> fullCalcOnLoad="1"', workbook_xml
    )
