"""Filling a workbook with formulas, each beside its value."""

from collections.abc import Sequence
from dataclasses import replace

from synth.datasets.from_tables import picked_rows, row_picker
from synth.datasets.shown_columns import source_of
from synth.errors import InputError
from synth.export import check_built_in
from synth.export.excel import FIRST_ROW, excel_formula, whole_column
from synth.export.excel.functions import needed_version as needed_version
from synth.export.excel.functions import stored_pieces
from synth.language.columnar import Columnar
from synth.language.notation import NumberNotation
from synth.learning.learned import Learned
from synth.learning.lookups.grammar import table_columns
from synth.learning.specimens import Specimens
from synth.tables import Table
from synth.tables.filling import Predict, Predictions, Wanted
from synth.tables.workbook.formulas import Computed, Formula
from synth.tables.workbook.sheet_xml import letters_of


def with_formulas(predict: Predict, table: Table, outputs: Sequence[Learned]) -> Predict:
    """What a person typed, and the program does not give, stays a plain value."""
    if table.reads_decimal_commas:
        raise InputError(f"--formulas cannot read the decimal commas of {table.name}")
    formulas = [_formula(learned, table) for learned in outputs]

    def computed(lines: Sequence[int], rows: Columnar, wanted: Wanted) -> Predictions:
        values, notes = predict(lines, rows, wanted)
        return [
            [
                Computed.by(formula, text) if text and text == own else text
                for text, own in zip(texts, learned.hypothesis.predict_all(rows), strict=True)
            ]
            for texts, formula, learned in zip(values, formulas, outputs, strict=True)
        ], notes

    return computed


def tailored(learned: Learned, table: Table) -> Learned:
    """With the places of this table's columns, and specimens from its every row."""
    pick = row_picker(table, learned.columns, learned.hypothesis.columns)
    specimens = Specimens.of(learned.hypothesis, picked_rows(table, pick), learned.dsl.tables)
    places = tuple(table.place(table.find(name) or 0) for name in learned.columns)
    return replace(learned, places=places, surveyed=(), saved_specimens=specimens)


def _formula(learned: Learned, table: Table) -> Formula:
    check_built_in(learned)
    hypothesis, is_copy = learned.hypothesis, table.format == "xlsx"
    sources = [source_of(name, learned.columns) for name in hypothesis.columns]
    positions = {name: table.index(name) for name in sources}
    places = {name: table.place(at) if is_copy else at for name, at in positions.items()}
    cells = {name: f"{letters_of(place)}{FIRST_ROW}" for name, place in places.items()}
    for title, names in table_columns([hypothesis.program]).items():
        if not (sheet := table.other_sheet(title)):
            raise InputError(
                f"--formulas needs the lookup table {title!r} as a sheet of that name in "
                "the workbook that is filled: put it there, and give --lookup BOOK.xlsx:SHEET"
            )
        cells |= {f"{title}!{n}": whole_column(title, sheet.place(sheet.index(n))) for n in names}
    specimens = tailored(learned, table).specimens
    text, number = (
        stored_pieces(excel_formula(hypothesis, cells, specimens, as_number), FIRST_ROW)
        for as_number in (False, True)
    )
    is_number = hypothesis.notation == NumberNotation(0)
    return Formula(text, number, is_number, frozenset(positions.values()))
