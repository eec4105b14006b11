"""Comparing a program's formula, as IronCalc computes it in a workbook, with its meaning."""

import tempfile
from pathlib import Path

import ironcalc

from synth.export.excel import excel_formula
from synth.export.excel.functions import stored_pieces
from synth.learning.specimens import Specimens
from synth.tables.workbook.formulas import Computed, Formula
from synth.tables.workbook.new import write_workbook
from synth.tables.workbook.sheet_xml import letters_of


def formula_for(hypothesis, columns, rows):
    """For a table of these rows, from column A on."""
    cells = {name: f"{letters_of(place)}2" for place, name in enumerate(columns)}
    return excel_formula(hypothesis, cells, Specimens.of(hypothesis, rows))


def recomputed_book(path):
    book = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
    book.evaluate()
    return book


def recomputed(path, column, lines):
    """The values of a workbook's column, counted from 1, on its first sheet."""
    book = recomputed_book(path)
    return [book.get_cell_value(0, line, column) for line in lines]


def computed(formula, rows):
    """A formula for row 2, filled down beside rows of text in a workbook's file."""
    pieces = stored_pieces(formula, 2)
    cell = Computed.by(Formula(pieces, pieces, False, frozenset()), "stale")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.xlsx")
        write_workbook(path, [["heading"], *([*row, cell] for row in rows)], ())
        return recomputed(path, len(rows[0]) + 1, range(2, len(rows) + 2))


def is_same(value, cell):
    """A number has 15 digits, of which the last may be lost in computing it."""
    if isinstance(value, float) and cell:
        return abs(value - float(cell)) <= abs(value) * 1e-13
    return value == (cell or "")


def disagreements(hypothesis, columns, rows):
    values = computed(formula_for(hypothesis, columns, rows), rows)
    found = zip(rows, map(hypothesis.predict, rows), values, strict=True)
    return [(row, cell, value) for row, cell, value in found if not is_same(value, cell)]


def check(hypotheses, columns):
    """Every program must agree on every row, and give more than one output."""
    rows = list(zip(*columns.values(), strict=True))
    wrong = {h.text: disagreements(h, columns, rows)[:3] for h in hypotheses}
    assert not any(wrong.values()), [item for item in wrong.items() if item[1]]
    constant = [h.text for h in hypotheses if len(set(map(h.predict, rows))) < 2]
    assert not constant, constant
