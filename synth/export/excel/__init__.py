"""A program as one Excel formula.

`compiler` walks the program, `forms/` says what each operator is in Excel, and `builder` puts the
formula together. Where the operator fails, its form is an error value such as #N/A.
"""

import re
from collections.abc import Mapping, Sequence

from synth.datasets.shown_columns import source_of
from synth.errors import InputError
from synth.export.excel.builder import Excel
from synth.export.excel.compiler import output_cell
from synth.export.operands import InexactError
from synth.learning.hypothesis import Hypothesis
from synth.learning.learned import Learned
from synth.learning.lookups.grammar import headers_of
from synth.learning.specimens import Specimens
from synth.tables.layout import name_key
from synth.tables.workbook.sheet_xml import letters_of, slot_of

FIRST_ROW = 2
LAST_ROW, LAST_COLUMN = 1_048_576, "XFD"
_CELL = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})")


def excel_formulas(model: Sequence[Learned], moved: Mapping[str, str]) -> str:
    """A line for each output."""
    lines = []
    for learned in model:
        specimens, typed = learned.specimens, [example.row for example in learned.typed_examples]
        if specimens is None and typed:  # as in a model of format 1
            specimens = Specimens.of(learned.hypothesis, typed)
        lines.append(excel_formula(learned.hypothesis, _references(learned, moved), specimens))
    return "\n".join([*lines, ""])


def excel_formula(
    hypothesis: Hypothesis,
    cells: Mapping[str, str],
    specimens: Specimens | None,
    as_number: bool | None = None,
) -> str:
    """`cells` has a reference for each column.

    Unless `as_number` says, it gives a number only where no format is needed to show the output.
    """
    xl = Excel(cells, specimens)
    try:
        return xl.formula(output_cell(xl, hypothesis, as_number))
    except InexactError as error:
        raise InputError(
            f"cannot export {error} to Excel: no formula would agree with synth. "
            "The Python export has every operator"
        ) from None


def _references(learned: Learned, moved: Mapping[str, str]) -> dict[str, str]:
    """Each column's cell in the first row: where it stood when learning, unless it is `moved`."""
    places = learned.places or range(len(learned.columns))
    own = [name for name in learned.columns if source_of(name, learned.columns) == name]
    cells = {name: f"{letters_of(p)}{FIRST_ROW}" for name, p in zip(own, places, strict=False)}
    names = {name_key(name): name for name in cells}
    for given, cell in moved.items():
        if not (name := given if given in cells else names.get(name_key(given))):
            known = ", ".join(map(repr, learned.columns))
            raise InputError(f"--cell: the model has no column {given!r}; its columns are {known}")
        parts = _CELL.fullmatch(cell.strip().upper())
        if not parts or slot_of(parts[1]) > slot_of(LAST_COLUMN) or int(parts[2]) > LAST_ROW:
            raise InputError(f"--cell: {cell!r} is not a cell such as C2")
        cells[name] = parts[0]
    for table, columns in headers_of(learned.dsl.syntax).items():
        for place, column in enumerate(columns):
            cells.setdefault(f"{table}!{column}", whole_column(table, place))
    return cells


def whole_column(sheet: str, place: int) -> str:
    title = re.sub(r"[][:*?/\\]", "_", sheet)[:31].replace("'", "''")  # as a sheet may be named
    return "'{0}'!${1}:${1}".format(title, letters_of(place))
