"""A table in delimited text, read a block at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat, starmap
from pathlib import Path

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.language.packed import (
    all_filled,
    any_filled,
    differing,
    has_none,
    separated,
    woven,
    woven_text,
)
from synth.tables.batch import Batch, Edits
from synth.tables.decimals import comma_columns, with_point
from synth.tables.delimited.dialect import Grid, Record, find_dialect
from synth.tables.delimited.spelling import Spelling
from synth.tables.filling import Filler
from synth.tables.layout import find_layout
from synth.tables.options import ReadOptions
from synth.tables.source import Block, Source
from synth.tables.table import Table
from synth.tables.writing import Format


@dataclass(kw_only=True)
class _Records(Batch):
    """With the text of its rows; `others` are the records that are no rows, such as the header."""

    block: Block
    grid: Grid | None = None  # where the block's lines are its rows; otherwise there are these:
    texts: Sequence[str] = ()
    counts: Sequence[int] = ()  # of each row's cells, unless all are as wide as the table
    others: list[Record] = field(default_factory=list)


class DelimitedTable(Table):
    """Filling splices text into each record, so every other character of the file is kept."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._dialect = find_dialect(source, options)
        sample = self._dialect.sample(source)
        self._layout = find_layout(source.name, [(n, cells) for n, _, cells in sample], options)
        self.name = source.name
        self.columns = self._layout.columns
        self.format = "tsv" if self._dialect.delimiter == "\t" else "csv"
        self._sample = [record for record in sample if self._is_row(record[0], record[2])]
        self._comma_columns = self._find_comma_columns(options.decimal)

    def _read(self) -> Iterator[_Records]:
        return starmap(self._batch, self._dialect.blocks(self._source, self._layout.width))

    def _batch(self, block: Block, grid: Grid | None) -> _Records:
        is_ascii = block.text.isascii()
        if grid and block.line >= self._layout.first_line:
            lines, cells = range(block.line, block.line + block.breaks), self._cleaned(grid.cells)
            return _Records(lines=lines, cells=cells, block=block, grid=grid, is_ascii=is_ascii)
        rows: list[Record] = []
        others: list[Record] = []
        for record in self._dialect.records_in(block, self.name):
            (rows if self._is_row(record[0], record[2]) else others).append(record)
        return _Records(
            lines=[line for line, _, _ in rows],
            cells=self._cleaned(self._grid(rows)),
            block=block,
            texts=[text for _, text, _ in rows],
            counts=[len(cells) for _, _, cells in rows],
            others=others,
            is_ascii=is_ascii,
        )

    def _is_row(self, line: int, cells: list[str]) -> bool:
        """Whether a record is data, as opposed to a title, the header or a blank row.

        It may lack blank cells at its end, or have too many.
        """
        layout = self._layout
        if line < layout.first_line:
            return False
        if len(cells) == layout.width:
            return any(cells) or layout.width == 1
        if any(map(str.strip, cells[layout.width :])) or (layout.width == 1 and any(cells)):
            raise InputError(
                f"{self.name}, line {line} has {len(cells)} cells where line "
                f"{layout.header_line or layout.first_line} has {layout.width}. Put quotes around "
                f"a cell that holds {self._dialect.delimiter!r}; or give --delimiter for another "
                "separator, or --skip for lines above the table"
            )
        return any(map(str.strip, cells))

    def _grid(self, records: Sequence[Record]) -> Columnar:
        width = self._layout.width
        return Columnar.of([(*cells, *[""] * width)[:width] for _, _, cells in records], width)

    def _cleaned(self, grid: Columnar) -> Columnar:
        """The cells that a clean file would hold: without margins, and with decimal points."""
        columns = [grid.columns[slot] for slot in self._layout.positions]
        for position in self._comma_columns:
            columns[position] = list(map(with_point, columns[position]))
        return Columnar(columns, len(grid))

    def _find_comma_columns(self, decimal: str | None) -> list[int]:
        if decimal == "." or (decimal is None and self._dialect.delimiter == ","):
            return []
        columns = self._grid(self._sample).picked(self._layout.positions).columns
        return comma_columns(self.name, columns, certain=decimal == ",")

    def _format_at(self, destination: str | Path) -> Format:
        if Path(destination).suffix.lower() == self._source.suffix:
            return self.format  # a .csv file that holds tabs keeps them
        return super()._format_at(destination)

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        spelling = Spelling(self._dialect, [text for _, text, _ in self._sample])
        with self._source.write_text(destination) as file:
            for batch, edits in filler.edited(self._tidied(self._read())):
                file.write(self._filled(batch, edits, spelling, filler.added))

    def _filled(
        self, batch: _Records, edits: Edits, spelling: Spelling, added: Sequence[str]
    ) -> str:
        if batch.grid:
            parts = self._edited(batch.grid.bodies, batch, edits, spelling)
            return woven_text([*parts, batch.block.end], len(batch.lines))
        bodies = [text.rstrip("\r\n") for text in batch.texts]
        ends = [text[len(body) :] for text, body in zip(batch.texts, bodies, strict=True)]
        for n, count in enumerate(batch.counts):
            is_written = added or any(texts[n] for texts in edits.values())
            if count != self._layout.width and is_written:
                bodies[n] = self._squared(bodies[n])
        texts = woven([*self._edited(bodies, batch, edits, spelling), ends], len(ends))
        placed = list(zip(batch.lines, texts, strict=True))
        placed += [(record[0], self._widened(record, added)) for record in batch.others]
        return "".join(text for _, text in sorted(placed))

    def _edited(
        self, bodies: Sequence[str], batch: _Records, edits: Edits, spelling: Spelling
    ) -> list[Sequence[str]]:
        """The parts to weave the records from. Only one that has quotes may need to be parsed."""
        delimiter, layout = self._dialect.delimiter, self._layout
        bare = list(batch.grid.cells.columns) if batch.grid and batch.grid.is_bare else None
        appended = []
        for position, texts in sorted(edits.items()):
            is_new = position >= len(self.columns)
            cells = [text or "" for text in texts] if has_none(texts) else texts
            commas = bool(self._comma_columns) and (is_new or position in self._comma_columns)
            written = spelling.column(cells, decimal_comma=commas)
            if is_new:
                appended.append(written)
                continue
            slot, olds = layout.positions[position], batch.cells.columns[position]
            is_whole, is_last = all_filled(texts) and not any_filled(olds), slot == layout.width - 1
            if is_whole and bare:
                bare[slot] = written
            elif is_whole and is_last and all(map(str.endswith, bodies, repeat(delimiter))):
                bodies = woven([bodies, written], len(bodies))
            elif bare:
                bare[slot] = spliced = list(bare[slot])
                for n in _changes(texts, olds):
                    spliced[n] = written[n]
            else:
                bodies = list(bodies)
                for n in _changes(texts, olds):
                    bodies[n] = self._changed(bodies[n], slot, written[n])
        is_spliced = len(appended) < len(edits)
        return separated([*(bare if bare and is_spliced else [bodies]), *appended], delimiter)

    def _changed(self, body: str, slot: int, text: str) -> str:
        parts = self._dialect.cell_texts(body)
        parts[slot] = text if slot else text.lstrip(" " * self._dialect.spaced)
        return self._dialect.delimiter.join(parts)

    def _squared(self, body: str) -> str:
        """A record with just as many cells as the table."""
        width = self._layout.width
        return self._dialect.delimiter.join((self._dialect.cell_texts(body) + [""] * width)[:width])

    def _widened(self, record: Record, added: Sequence[str]) -> str:
        """A record that is not data: the header gains names, and padded rows stay padded."""
        line, text, cells = record
        body = text.rstrip("\r\n")
        if line == self._layout.header_line:
            new = Spelling(self._dialect, [text]).column(added)
        elif len(cells) == self._layout.width > 1 and not body.lower().startswith("sep="):
            new = [""] * len(added)
        else:
            return text
        return self._dialect.delimiter.join([body, *new]) + text[len(body) :]


def _changes(texts: Sequence[str | None], olds: Sequence[str]) -> list[int]:
    return [n for n in differing(texts, olds) if texts[n] is not None]
