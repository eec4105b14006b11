"""The walk over a program, giving a formula."""

from typing import Any

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.cells import read_cell, spells, write_cell
from synth.export.excel.conversions import value_of
from synth.export.excel.forms import excel_forms
from synth.export.excel.operands import Operand, Value
from synth.export.operands import InexactError, Kind, MismatchError
from synth.export.walk import Walk, needs_no_form
from synth.language.program import Program
from synth.language.types import Type
from synth.learning.hypothesis import Hypothesis
from synth.learning.specimens import reader_of
from synth.operators.declaration import Operator
from synth.operators.semantics import Semantics


def output_cell(xl: Excel, hypothesis: Hypothesis, as_number: bool | None) -> str:
    output = _ExcelWalk(xl, hypothesis.semantics).operand(hypothesis.program)
    try:
        return write_cell(xl, output, hypothesis.notation, as_number)
    except MismatchError as error:
        raise InexactError(f"the output, which is {error},") from None


def has_excel(operator: Operator) -> bool:
    return needs_no_form(operator) or operator.name in excel_forms()


class _ExcelWalk(Walk[Value]):
    def __init__(self, xl: Excel, semantics: Semantics) -> None:
        super().__init__(semantics)
        self.xl = xl

    def has_form(self, operator: Operator) -> bool:
        return operator.name in excel_forms()

    def form(self, node: Program, operator: Operator, arguments: list[Any]) -> Operand:
        xl = self.xl
        xl.topic = operator.name
        if read := reader_of(self.semantics, node):
            xl.read, xl.texts = read, xl.specimens.texts.get(node, ()) if xl.specimens else ()
        elif operator.name.startswith("parse_"):
            raise MismatchError("a setting that differs from row to row")
        return excel_forms()[operator.name].apply(xl, arguments)

    def cell(self, column: str, kind: Type) -> Value:
        return read_cell(self.xl, column, kind)

    def flag(self, column: str, sign: bool) -> Value:
        return Value(Kind.BOOL, spells(self.xl, column, sign))

    def sought(self, text: Value) -> str:
        text = value_of(self.xl, text, Kind.TEXT)
        return self.xl.let(f'IF({text}="",{FAILURE},{text})', "sought")
