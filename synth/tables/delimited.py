"""CSV, TSV and their relatives."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from synth.errors import InputError
from synth.tables.decimals import comma_columns, with_comma, with_point
from synth.tables.dialect import Record, find_dialect
from synth.tables.filling import Filler, Row
from synth.tables.layout import find_layout
from synth.tables.options import ReadOptions
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.writing import Format

Spell = Callable[[str], str]  # from a cell to its text in the file

BATCH_ROWS = 256
_PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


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

    def rows(self) -> Iterator[tuple[int, Row]]:
        first_line, width, to_row = self._layout.first_line, self._layout.width, self._row_reader()
        for line, _, cells in self._dialect.records(self._source):
            # The first test spares the usual row a call.
            if (len(cells) == width and cells[0] and line >= first_line) or self._is_row(
                line, cells
            ):
                yield line, to_row(cells)

    def _is_row(self, line: int, cells: list[str]) -> bool:
        """Whether a record is data, as opposed to a title, the header or a blank row."""
        layout = self._layout
        if line < layout.first_line:
            return False
        if len(cells) == layout.width:
            return any(cells) or layout.width == 1
        if any(map(str.strip, cells)):
            raise self._ragged(line, len(cells))
        return False

    def _ragged(self, line: int, count: int) -> InputError:
        width, delimiter = self._layout.width, self._dialect.delimiter
        if count > width:
            advice = f"Put quotes around a cell that holds {delimiter!r}"
        else:
            advice = f"An empty cell still needs its {delimiter!r}"
        return InputError(
            f"{self.name}, line {line} has {count} cell{'s' * (count != 1)} where line "
            f"{self._layout.header_line or self._layout.first_line} has {width}. {advice}; "
            "or give --delimiter for another separator, or --skip for lines above the table"
        )

    def _find_comma_columns(self, decimal: str | None) -> list[int]:
        if decimal == "." or (decimal is None and self._dialect.delimiter == ","):
            return []
        columns = [[cells[p] for _, _, cells in self._sample] for p in self._layout.positions]
        return comma_columns(self.name, columns, certain=decimal == ",")

    def _row_reader(self) -> Callable[[list[str]], Row]:
        """The function from a record's cells to the row that a clean file would hold."""
        positions = self._layout.positions
        has_margins = len(positions) < self._layout.width
        numeric = [positions[index] for index in self._comma_columns]
        if not has_margins and not numeric:
            return tuple

        def to_row(cells: list[str]) -> Row:
            for position in numeric:
                cells[position] = with_point(cells[position])
            return tuple([cells[position] for position in positions] if has_margins else cells)

        return to_row

    def _format_at(self, destination: str | Path) -> Format:
        if Path(destination).suffix.lower() == self._source.suffix:
            return self.format  # a .csv file that holds tabs keeps them
        return super()._format_at(destination)

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        first_line, width = self._layout.first_line, self._layout.width
        models = [text for _, text, _ in self._sample]
        spell = self._spellers(models, (*filler.targets, *filler.notes))
        batch: list[Record] = []
        with self._source.write_text(destination) as file:
            for record in self._dialect.records(self._source):
                line, text, cells = record
                usual = len(cells) == width and cells[0] and line >= first_line
                if is_row := usual or self._is_row(line, cells):
                    batch.append(record)
                if not is_row or len(batch) == BATCH_ROWS:
                    file.write(self._filled(batch, filler, spell))
                    batch.clear()
                if not is_row:
                    file.write(self._widened(line, text, len(cells), filler.added))
            file.write(self._filled(batch, filler, spell))

    def _filled(self, records: list[Record], filler: Filler, spell: Mapping[int, Spell]) -> str:
        """A column at a time. Cells at a record's end are appended, so it need not be parsed."""
        if not records:
            return ""
        lines, texts, cells = zip(*records, strict=True)
        rows = list(map(self._row_reader(), cells))
        edits, delimiter = filler.edits(lines, rows), self._dialect.delimiter
        bodies = [text.rstrip("\r\n") for text in texts]
        ends = [text[len(body) :] for text, body in zip(texts, bodies, strict=True)]
        inner: dict[int, dict[int, str]] = {}  # for some rows, the new text in each slot
        for position in sorted(edits):
            if position >= filler.width:
                written = (spell[position](new or "") for new in edits[position])
                bodies = [f"{b}{delimiter}{cell}" for b, cell in zip(bodies, written, strict=True)]
                continue
            slot = self._layout.positions[position]
            is_last = slot == self._layout.width - 1
            for n, new in enumerate(edits[position]):
                if new and is_last and bodies[n][-1] == delimiter:
                    bodies[n] += spell[position](new)
                elif new is not None and new != rows[n][position]:
                    inner.setdefault(n, {})[slot] = spell[position](new)
        for n, changes in inner.items():
            bodies[n] = self._changed(bodies[n], changes)
        return "".join(map(str.__add__, bodies, ends))

    def _changed(self, body: str, changes: Mapping[int, str]) -> str:
        """A record with new text in some of its slots."""
        dialect = self._dialect
        parts = dialect.cell_texts(body)
        for slot, text in changes.items():
            parts[slot] = text if slot else text.lstrip(" " * dialect.spaced)
        return dialect.delimiter.join(parts)

    def _widened(self, line: int, text: str, count: int, added: Row) -> str:
        """A record that is not data: the header gains names, and padded rows stay padded."""
        body = text.rstrip("\r\n")
        if line == self._layout.header_line:
            new: Sequence[str] = list(map(self._spellers([text], [0])[0], added))
        elif count == self._layout.width > 1 and not body.lower().startswith("sep="):
            new = [""] * len(added)
        else:
            return text
        return self._dialect.delimiter.join([body, *new]) + text[len(body) :]

    def _spellers(self, models: Sequence[str], positions: Sequence[int]) -> dict[int, Spell]:
        """The functions that write a cell of each column in the style of the records `models`."""
        delimiter, padding = self._dialect.delimiter, " " * self._dialect.spaced
        written = [c.strip() for m in models for c in self._dialect.cell_texts(m.rstrip("\r\n"))]
        bare = [cell for cell in written if cell and cell[0] != '"']
        needlessly_quoted = any(
            re.fullmatch(rf'"[^"\r\n{re.escape(delimiter)}]+"', c) for c in written
        )
        quote_text = needlessly_quoted and all(map(_PLAIN_NUMBER.fullmatch, bare))

        def spell(cell: str) -> str:
            if (
                delimiter in cell
                or '"' in cell
                or "\n" in cell
                or "\r" in cell
                or (padding and cell[:1] == " ")
                or (quote_text and not (bare and _PLAIN_NUMBER.fullmatch(cell)))
            ):
                cell = '"' + cell.replace('"', '""') + '"'
            return padding + cell

        def spell_number(cell: str) -> str:
            return spell(with_comma(cell))

        numeric, width = self._comma_columns, len(self.columns)
        return {
            p: spell_number if p in numeric or (numeric and p >= width) else spell
            for p in positions
        }
