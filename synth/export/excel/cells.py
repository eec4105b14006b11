"""Reading cells as `language.types` does, and writing them as `language.notation` does."""

import re

from synth.datasets.shown_columns import shown_codes, source_of
from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.conversions import passed_on, shown, value_of
from synth.export.excel.operands import Operand, Value
from synth.export.operands import Constant, InexactError, Kind
from synth.language.notation import BoolNotation, Notation, NumberNotation
from synth.language.types import NUMBER, TRUTH, Type, read_number
from synth.operators.semantics import attempt

TYPED_SHAPES = {  # of the texts that Excel keeps as numbers
    "9999-99-99": "yyyy-mm-dd",
    "9999-99-99 99:99": "yyyy-mm-dd hh:mm",
    "9999-99-99 99:99:99": "yyyy-mm-dd hh:mm:ss",
    "99:99": "hh:mm",
    "99:99:99": "hh:mm:ss",
}
NUDGE = "+1E-9"  # of a day, so that a time just short of its second is not shown as the one before
FEW_PLACES = 4


def read_cell(xl: Excel, column: str, kind: Type) -> Value:
    cell = _cell(xl, column)
    shapes = set(xl.specimens.shapes.get(column, ()) if xl.specimens else ()) - {""}
    if kind is Type.TEXT:
        return _text(xl, cell, shapes)
    if kind is Type.BOOL:
        true, false = (spells(xl, column, truth) for truth in (True, False))
        code = xl.let(f"IFS({true},TRUE,{false},FALSE)", "test")
        return Value(Kind.BOOL, code, holds=true)
    if kind not in (Type.INT, Type.NUMBER):
        raise InexactError(f"the {kind.value} column {column!r}")
    number = _number(xl, cell, shapes)
    if kind is Type.NUMBER:
        return number
    return xl.number(f"IF({number}=INT({number}),{number},{FAILURE})", "whole", places=0)


def _cell(xl: Excel, column: str) -> str:
    """A column may be the text that a number format shows of another."""
    if column in xl.cells:
        return xl.cells[column]
    columns = [*xl.cells, column]
    cell, code = xl.cells[source_of(column, columns)], shown_codes(columns)[len(xl.cells)]
    shown = f"TEXT(VALUE(TRIM({cell})),{xl.literal(code)})"
    return xl.or_else(shown, f'{cell}&""', "shown")


def spells(xl: Excel, column: str, truth: bool) -> str:
    """Whether the cell is one of the words for true, or for false."""
    words = xl.array([word for word in TRUTH if TRUTH[word] is truth])
    return xl.let(f"OR(TRIM({_cell(xl, column)})={words})", "test")


def written_places(xl: Excel, numeral: str) -> str:
    return xl.let(f'LEN(TEXTAFTER({numeral},".",1,0,0,""))', "places")


def _text(xl: Excel, cell: str, shapes: set[str]) -> Value:
    """Excel keeps a date, a time or 02139 as a number, where synth reads the text."""
    shape = min(shapes) if len(shapes) == 1 else ""
    is_padded = shape[1:].isdigit() and xl.specimens and "0" in xl.specimens.initials
    if not (
        layout := "0" * len(shape) if is_padded and shape.isdigit() else TYPED_SHAPES.get(shape)
    ):
        return Value(Kind.TEXT, cell)
    shown = f'TEXT({cell}{NUDGE * (":" in layout)},"{layout}")'
    text = xl.caught(f'IF(ISNUMBER({cell}),{shown},{cell}&"")', "text")
    return Value(Kind.TEXT, text, cell=cell if shape in TYPED_SHAPES else None)


def _number(xl: Excel, cell: str, shapes: set[str]) -> Value:
    """TRIM makes an empty cell fail, as it does in synth, and not count as 0."""
    text = xl.let(f"TRIM({cell})", "text")
    code = f"VALUE({text})"
    if any("9" in shape and read_number(shape.replace("a", "e")) is None for shape in shapes):
        plain = xl.literal(f"^{NUMBER.pattern}$")  # VALUE would also read 5% and 1/2
        code = f"IF(REGEXTEST({text},{plain}),{code},{FAILURE})"
    is_fine = not shapes or any(re.search(rf"9a|\.9{{{FEW_PLACES + 1}}}", s) for s in shapes)
    return xl.number(code, "number", written=written_places(xl, text), is_endless=is_fine)


def write_cell(xl: Excel, output: Operand, notation: Notation, as_number: bool | None) -> str:
    xl.topic = "output"
    if isinstance(output, Constant):
        cell = None if output.value is None else attempt(notation.write, output.value)
        output, notation = Constant(cell), Notation()
    if isinstance(notation, BoolNotation):
        labels = map(xl.literal, (notation.true, notation.false))
        return f"IF({value_of(xl, output, Kind.BOOL)},{','.join(labels)})"
    if isinstance(notation, NumberNotation):
        number = shown(xl, value_of(xl, output, Kind.NUMBER))
        is_bare = not notation.places if as_number is None else as_number
        return number.code if is_bare else _fixed(number, notation.places)
    if notation.type is not Type.TEXT:
        raise InexactError(f"a {notation.type.value} as the output")
    text = value_of(xl, output)
    if text.kind is Kind.NUMBER and text.places == 0:
        return text.code if as_number else f'{text}&""'
    text = value_of(xl, text, Kind.TEXT)
    if as_number:
        return text.number.code if text.number else f"VALUE({passed_on(text)})"
    return passed_on(text)


def _fixed(number: Value, least: int) -> str:
    if not least:
        return f'{number}+0&""'
    fixed = f"FIXED({number},{least},TRUE)"
    if number.places is not None and number.places <= least:
        return fixed
    return f'IF({number}=ROUND({number},{least}),{fixed},{number}&"")'
