"""One sheet of an Excel workbook."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import compress, repeat
from pathlib import Path

from synth.atomic import STANDARD_OUTPUT, atomic_write
from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.tables.asides import TOTALS
from synth.tables.batch import Batch, Edits, without_blank_rows
from synth.tables.filling import Filler
from synth.tables.layout import SAMPLE_ROWS, Sample, name_key
from synth.tables.limits import check_column_count
from synth.tables.options import ReadOptions
from synth.tables.sheets import choose_sheet, sheet_layout, sheet_name
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.workbook.formulas import Computed
from synth.tables.workbook.number_formats import adds_text
from synth.tables.workbook.package import Package
from synth.tables.workbook.sheet_xml import ColumnEdit, SheetXml, Stretch, letters_of, slot_of
from synth.tables.workbook.structure import Unmerger, survey_sheet
from synth.tables.workbook.values import Look, Values
from synth.tables.writing import Format


@dataclass(kw_only=True)
class _Rows(Batch):
    stretch: Stretch


class WorkbookTable(Table):
    """Formulas are read as the results that the spreadsheet last stored."""

    format = "xlsx"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._package = source, Package(source)
        self._values = Values(self._package, decimal_comma=options.decimal == ",")
        self.reads_decimal_commas = options.decimal == ","
        sheets = self._package.sheets
        titles = [sheet.title for sheet in sheets]
        shown = [n for n, sheet in enumerate(sheets) if sheet.is_visible]
        shown.sort(key=lambda n: not sheets[n].is_active)
        with self._package.reading():
            sample = cache(lambda n: self._first_rows(SheetXml(self._package, sheets[n].part)))
            chosen = choose_sheet(source.name, titles, shown, options.sheet, sample)
            self.name, self._part = sheet_name(source.name, titles, chosen), sheets[chosen].part
            self.sheet, self.sheets = titles[chosen], titles
            self._xml = SheetXml(self._package, self._part)
            self._merges, self._totals = survey_sheet(self._xml.raw_pieces())
            grouping = {merge.top for merge in self._merges if merge.left < merge.right}
            self._layout = sheet_layout(self.name, sample(chosen), options, grouping)
        self.columns = self._layout.columns

    def place(self, position: int) -> int:
        return self._layout.positions[position]

    def other_sheet(self, title: str) -> Table | None:
        is_there = name_key(title) in (name_key(sheet.title) for sheet in self._package.sheets)
        return WorkbookTable(self._source, ReadOptions(sheet=title)) if is_there else None

    def number_formats(self) -> Mapping[int, str]:
        formats = {}
        for position, slot in enumerate(self._layout.positions):
            codes = {look.code for look in self._looks[slot] if look.type == "n"}
            if len(codes) == 1 and adds_text(code := codes.pop()):
                formats[position] = code
        return formats

    def _first_rows(self, sheet: SheetXml) -> Sample:
        """With a blank row wherever the sheet leaves some out."""
        sample: list[tuple[int, Sequence[str]]] = []
        for xml in sheet.pieces():
            stretch = sheet.stretch(xml, self._values.reader)
            used = (slot_of(c) + 1 for c, texts in stretch.texts.items() if any(texts))
            check_column_count(self._source.name, width := max(used, default=0))
            rows = Columnar(_columns(stretch, width), len(stretch.numbers))
            for line, row in zip(map(int, stretch.numbers), rows, strict=True):
                is_apart = bool(sample) and sample[-1][0] < line - 1
                sample += [(line - 1, ())] * is_apart + [(line, row)] if any(row) else []
                if len(sample) >= SAMPLE_ROWS:
                    return sample
        return sample

    @cached_property
    def _looks(self) -> dict[int, list[Look]]:
        """For each slot, those of its values in the first rows of data: from the top, once each."""
        found: dict[tuple[int, str], None] = {}
        slots, rows = self._layout.positions, 0
        for batch in self._tidied(self._read()):
            lines, cells = batch.data()
            columns = zip(slots, cells.columns, strict=True)
            filled = {(line, slot) for slot, texts in columns for line in compress(lines, texts)}
            described = self._xml.attributes(batch.stretch.xml)
            found |= dict.fromkeys(cell[1:] for cell in described if cell[:2] in filled)
            if (rows := rows + len(lines)) >= SAMPLE_ROWS:
                break
        looks = defaultdict(list)
        for slot, attributes in found:
            looks[slot].append(self._values.look(attributes))
        return looks

    def _read(self) -> Iterator[_Rows]:
        unmerger = Unmerger(self._merges)
        with self._package.reading():
            for xml in self._xml.pieces():
                yield self._batch(self._xml.stretch(xml, self._values.reader), unmerger)

    def _batch(self, stretch: Stretch, unmerger: Unmerger) -> _Rows:
        layout, every = self._layout, list(map(int, stretch.numbers))
        columns = _columns(stretch, layout.width)
        covered = unmerger.spread(every, columns)
        flags = [line >= layout.first_line for line in every]
        cells = Columnar(columns, len(every)).picked(layout.positions).where(flags)
        lines, cells = without_blank_rows(list(compress(every, flags)), cells)
        slots = list(enumerate(layout.positions))
        formulas = {slot_of(letters): found for letters, found in stretch.formulas.items()}
        return _Rows(
            lines=lines,
            cells=cells,
            stretch=stretch,
            asides=dict.fromkeys(self._totals.intersection(lines), TOTALS),
            formulas={position: formulas[slot] for position, slot in slots if slot in formulas},
            covered={position: covered[slot] for position, slot in slots if slot in covered},
        )

    def _format_at(self, destination: str | Path) -> Format:
        return "csv" if str(destination) in STANDARD_OUTPUT else super()._format_at(destination)

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        if {self._source.suffix, Path(destination).suffix.lower()} == {".xlsx", ".xlsm"}:
            raise InputError(f"cannot write {destination}: it must end in {self._source.suffix}")
        check_column_count(str(destination), self._layout.width + len(filler.added))
        edited = filler.edited(self._tidied(self._read()))
        with atomic_write(destination) as file:
            xml = (self._filled(batch, edits, filler) for batch, edits in edited)
            self._package.copy(file, self._part, xml)

    def _filled(self, batch: _Rows, edits: Edits, filler: Filler) -> str:
        layout, stretch = self._layout, batch.stretch
        slots = [*layout.positions, *range(layout.width, layout.width + len(filler.added))]
        numbers = list(map(str, batch.lines))
        columns: list[ColumnEdit] = []
        for position, texts in sorted(edits.items()):
            slot, is_new = slots[position], position >= len(self.columns)
            olds = [""] * len(texts) if is_new else batch.cells.columns[position]
            is_computed = any(map(isinstance, texts, repeat(Computed)))
            changed = numbers
            if not all(texts) or any(olds):
                flags = list(map(_differs, texts, olds))
                changed = list(compress(numbers, flags))
                texts = [text or "" for text in compress(texts, flags)]
            if is_new:
                self._check_free(stretch, slot, numbers)
                columns += self._heading(stretch, slot, filler.added[position - len(self.columns)])
            if position in filler.targets:
                texts = _without_blind_formulas(changed, texts, batch) if batch.covered else texts
                example = next(iter(self._looks[slot]), None)
                style = None if is_computed else self._values.text_style(texts, example)
                element = partial(self._element, example)
                columns.append(ColumnEdit(slot, changed, texts, element, style))
            else:
                columns.append(ColumnEdit(slot, changed, texts, self._xml.text_cell, ""))
        with self._package.reading():
            return self._xml.edited(stretch, columns)

    def _heading(self, stretch: Stretch, slot: int, name: str) -> list[ColumnEdit]:
        """A new column's name, in the style of the last one, if this stretch has the header."""
        line = self._layout.header_line
        if str(line) not in stretch.numbers:
            return []
        *_, last = (
            attributes for n, _, attributes in self._xml.attributes(stretch.xml) if n == line
        )
        style = self._values.look(last).style

        def element(letters: str, number: str, text: str, _style: str) -> str:
            return self._xml.text_cell(letters, number, text, style)

        return [ColumnEdit(slot, [str(line)], [name], element)]

    def _element(
        self, example: Look | None, letters: str, number: str, text: str, style: str
    ) -> str:
        """A filled cell. It takes after the column's first value, where that loses nothing."""
        usual = example.style if example else ""
        stored = self._values.stored(text, example)
        if isinstance(text, Computed):
            kept = stored if stored and stored[0] == "n" else None
            style = usual if kept and kept[2] else style or usual
            return self._xml.formula_cell(letters, number, text, kept and kept[1], style)
        if stored:
            kind, value, needs_style = stored
            style = usual if needs_style else style or usual
            return self._xml.value_cell(letters, number, kind, value, style)
        return self._xml.text_cell(letters, number, text, style or usual)

    def _check_free(self, stretch: Stretch, slot: int, numbers: Sequence[str]) -> None:
        letters = letters_of(slot)
        taken = set(compress(stretch.numbers, stretch.texts.get(letters, ())))
        taken.update(map(str, stretch.formulas.get(letters, ())))
        for number in filter(taken.__contains__, numbers):
            raise InputError(
                f"{self.name}: a new column would overwrite cell {letters}{number}. Give that "
                "cell's column a name"
            )


def _differs(new: str | None, old: str) -> bool:
    return new not in (None, old) or isinstance(new, Computed)


def _without_blind_formulas(
    numbers: Sequence[str], texts: Sequence[str], batch: Batch
) -> list[str]:
    """A formula would find a cell empty that a merged one covers, so there a value must do."""

    def is_blind(number: str, text: str) -> bool:
        reads = text.formula.reads if isinstance(text, Computed) else ()
        return any(int(number) in batch.covered.get(position, ()) for position in reads)

    return [str(t) if is_blind(n, t) else t for n, t in zip(numbers, texts, strict=True)]


def _columns(stretch: Stretch, width: int) -> list[list[str]]:
    """The texts in the first slots, with one for each row."""
    found = (stretch.texts.get(letters_of(slot)) for slot in range(width))
    return [
        [text or "" for text in texts] if texts else [""] * len(stretch.numbers) for texts in found
    ]
