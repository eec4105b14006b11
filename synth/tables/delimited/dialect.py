"""How delimited text is split into cells, and how to tell that from the text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TextIO

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.language.packed import split_grid
from synth.tables.layout import SAMPLE_ROWS, find_start
from synth.tables.limits import MAX_CELL_LENGTH
from synth.tables.options import ReadOptions
from synth.tables.source import Block, Source

_DELIMITERS = ",;\t|"
FIRST_BLOCK = 1 << 13  # characters: the block with the header is split the slow way
BLOCK = 1 << 17  # each later one, which the CPU's cache holds with the spans of its cells
FEWEST_LINES = 32  # of a block, where lines are long: each block has a cost for each column
_LONGEST_QUOTED = 3 * MAX_CELL_LENGTH  # any longer is sure to be over the limit

Record = tuple[int, str, list[str]]  # first line, text with its line end, cells


class Grid(NamedTuple):
    """A block of which every line is a row."""

    cells: Columnar
    bodies: Sequence[str]  # the lines without their ends
    is_bare: bool  # no quotes or padding: a line is its cells, with delimiters between


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    spaced: bool = False  # a space follows each delimiter and is no part of the cell

    def blocks(self, source: Source, width: int = 0) -> Iterator[tuple[Block, Grid | None]]:
        """The file's text, cut between records; and its cells, where each line has `width`."""
        with source.read_text() as file:
            line, size, usual = 1, FIRST_BLOCK, BLOCK if width else FIRST_BLOCK
            while text := source.next_lines(file, size):
                if grid := self._packed_grid(text, width):
                    end = "\r\n" if text.endswith("\r\n") else "\n"
                    block = Block(line, text, len(grid.cells), end)
                else:
                    block = Block.of(line, self._with_quotes_closed(text, source, file))
                    grid = self._regular_grid(block, width) if width else None
                yield block, grid
                line, length = line + block.breaks, len(text) // max(block.breaks, 1)
                size = min(max(usual, FEWEST_LINES * length), FEWEST_LINES * BLOCK)

    def _with_quotes_closed(self, text: str, source: Source, file: TextIO) -> str:
        start = self._open_quote(text, 0)
        while 0 <= start > len(text) - _LONGEST_QUOTED and (
            more := source.next_lines(file, len(text) - start)
        ):
            text += more
            start = self._open_quote(text, start)
        return text

    def _open_quote(self, text: str, start: int) -> int:
        """Where a quoted cell starts that has not ended with the text; or -1."""
        found = self._open_quote_pattern.match(text, start) if '"' in text else None
        return found.start(1) if found else -1

    def records_in(self, block: Block, name: str) -> Iterator[Record]:
        """Every record of a block. Their texts, joined, are the block."""
        lines = io.StringIO(block.text, newline="").readlines()
        reader, read = self._reader(lines), 0
        try:
            for cells in reader:
                yield block.line + read, "".join(lines[read : reader.line_num]), cells
                read = reader.line_num
        except csv.Error as error:
            raise MalformedRecord(f"{name}, line {block.line + read}: {_explain(error)}") from error

    def _packed_grid(self, text: str, width: int) -> Grid | None:
        found = None if self.spaced else split_grid(text, self.delimiter, width, MAX_CELL_LENGTH)
        if found is None:
            return None
        return Grid(Columnar(found[:-1], len(found[-1])), found[-1], '"' not in text)

    def _regular_grid(self, block: Block, width: int) -> Grid | None:
        """The cells of a block, quickly, if each line is a row of this width and ends alike."""
        (_, text, count, end), delimiter = block, self.delimiter
        if not (end and text.endswith(end)):
            return None
        lines = text.split(end)[:-1]
        if max(map(len, lines)) > MAX_CELL_LENGTH:
            return None
        if '"' in text or self.spaced:
            try:
                rows = list(self._reader(lines))
            except csv.Error:
                return None
            is_regular = len(rows) == count and set(map(len, rows)) == {width}
            is_regular = is_regular and all(map(any, rows))
            return Grid(Columnar.of(rows), lines, is_bare=False) if is_regular else None
        # Each line end becomes a cell, and these must then stand evenly apart.
        cells = text.replace(end, f"{delimiter}\n{delimiter}").split(delimiter)
        step = width + 1
        if len(cells) != count * step + 1 or cells[width::step].count("\n") != count:
            return None
        grid = Columnar([cells[slot:-1:step] for slot in range(width)], count)
        is_regular = all(grid.columns[0]) or all(map(any, grid))
        return Grid(grid, lines, is_bare=True) if is_regular else None

    def records(self, source: Source) -> Iterator[Record]:
        for block, _ in self.blocks(source):
            yield from self.records_in(block, source.name)

    def _reader(self, lines: list[str]) -> Any:
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.spaced, strict=True
        )

    def sample(self, source: Source) -> list[Record]:
        """The first records, apart from a line such as `sep=;`."""
        return _without_declaration(source, list(islice(self.records(source), SAMPLE_ROWS)))

    def cell_texts(self, body: str) -> list[str]:
        """The cells of a record as they are written, with their quotes and padding."""
        if '"' not in body:
            return body.split(self.delimiter)
        return self._cell_pattern.findall(body + self.delimiter)

    @cached_property
    def _open_quote_pattern(self) -> re.Pattern[str]:
        ends, quote = rf"{re.escape(self.delimiter)}\r\n", ' *"' if self.spaced else '"'
        inside = '(?:[^"]++|"")*+'
        cell = rf'(?:{quote}{inside}"|(?!{quote})[^{ends}]*+)[{ends}]'
        return re.compile(rf"(?:{cell})*+({quote}{inside})\Z")

    @cached_property
    def _cell_pattern(self) -> re.Pattern[str]:
        delimiter = re.escape(self.delimiter)
        padding = " *" if self.spaced else ""
        return re.compile(rf'({padding}"[^"]*(?:""[^"]*)*"|[^{delimiter}]*){delimiter}')


class MalformedRecord(InputError):
    """A record that cannot be split in this dialect, though it might in another."""


class _Reading(NamedTuple):
    """What the first rows look like under one delimiter."""

    dialect: Dialect
    table: list[Record]  # from the header down, without blank rows
    title_lines: int
    set_apart: bool  # a blank line stands above the header
    well_formed: bool

    @property
    def width(self) -> int:
        return len(self.table[0][2]) if self.table else 0

    @property
    def fit(self) -> float:
        """The share of rows that are as wide as the header."""
        fitting = sum(len(cells) == self.width for _, _, cells in self.table)
        return fitting / max(1, len(self.table) + (not self.well_formed))

    @property
    def is_plausible(self) -> bool:
        """Most rows fit; or some do, and the others only lack cells at their ends."""
        widths = [len(cells) for _, _, cells in self.table[1:]]
        return self.fit >= 0.5 or (self.well_formed and max(widths, default=0) == self.width)


def find_dialect(source: Source, options: ReadOptions) -> Dialect:
    """The file's dialect. A file that is a clean table under its usual delimiter is read so."""
    if given := options.delimiter or _declared_delimiter(source):
        return _read(source, given, options).dialect
    usual = _read(source, "\t" if source.suffix in (".tsv", ".tab") else ",", options)
    top = source.start + "".join(text for _, text, _ in usual.table[:2])
    rivals = [
        reading
        for delimiter in _DELIMITERS
        if delimiter != usual.dialect.delimiter and delimiter in top
        if (reading := _read(source, delimiter, options)).width > 1 and reading.is_plausible
    ]
    if usual.fit == 1 and usual.width == 1:
        # One column, whose cells may hold anything: its name is not the title of another table.
        rivals = [r for r in rivals if r.title_lines <= usual.title_lines or r.set_apart]
    elif usual.fit == 1:
        rivals = [r for r in rivals if r.fit == 1 and _could_displace(source, usual, r)]
    elif usual.width > 1 and usual.fit >= 0.5:
        rivals.insert(0, usual)
    best = max(rivals, key=lambda r: (r.set_apart, -r.title_lines, r.fit, r.width), default=usual)
    return best.dialect


def _could_displace(source: Source, usual: _Reading, rival: _Reading) -> bool:
    """Whether `rival` is the better of two readings that both give a regular table."""
    if rival.title_lines != usual.title_lines:
        return rival.title_lines < usual.title_lines
    commas_are_text = all(
        re.search(r"\d,\d|, ", text) and '"' not in text for _, text, _ in usual.table[1:]
    )
    if usual.dialect.delimiter == "," and len(usual.table) > 1 and commas_are_text:
        raise InputError(
            f"{source.name}: both ',' and {rival.dialect.delimiter!r} split every line evenly. "
            "Say which separates the columns with --delimiter"
        )
    return False


def _read(source: Source, delimiter: str, options: ReadOptions) -> _Reading:
    plain = _read_as(source, Dialect(delimiter), options)
    if plain.width > 1 and _is_spaced([cells for _, _, cells in plain.table]):
        return _read_as(source, Dialect(delimiter, spaced=True), options)
    return plain


def _is_spaced(rows: list[list[str]]) -> bool:
    """Whether a space follows every delimiter of the header, and most of those below it."""
    header = [cell[0] == " " for cell in rows[0][1:] if cell]
    body = [cell[0] == " " for cells in rows[1:] for cell in cells[1:] if cell]
    return any(header) and all(header) and 2 * sum(body) >= len(body)


def _read_as(source: Source, dialect: Dialect, options: ReadOptions) -> _Reading:
    records: list[Record] = []
    well_formed = True
    try:
        records.extend(islice(dialect.records(source), SAMPLE_ROWS))
    except MalformedRecord:
        well_formed = False
    records = _without_declaration(source, records)
    start = find_start([(line, cells) for line, _, cells in records], options.skip) or 0
    table = [record for record in records[start:] if any(map(str.strip, record[2]))]
    set_apart = start > 0 and not records[start - 1][1].strip()
    return _Reading(dialect, table, table[0][0] - 1 if table else 0, set_apart, well_formed)


def _declared_delimiter(source: Source) -> str | None:
    """The delimiter of a first line such as `sep=;`, which Excel obeys."""
    declaration = re.match(r'sep=([^"\r\n])[\r\n]', source.start, re.IGNORECASE)
    return declaration[1] if declaration else None


def _without_declaration(source: Source, records: list[Record]) -> list[Record]:
    return records[1:] if _declared_delimiter(source) else records


def _explain(error: csv.Error) -> str:
    if "limit" in str(error):
        return (
            f"a cell is over the limit of {MAX_CELL_LENGTH:,} characters, or a quote is left open"
        )
    if "end of data" in str(error):
        return "a quote is opened and never closed"
    return (
        'text follows a closing quote. Put the whole cell in quotes, and write a quote in it as ""'
    )
