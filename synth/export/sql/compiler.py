"""The walk over a program, giving SQL."""

from typing import Any

from synth.export.operands import InexactError, Kind, MismatchError
from synth.export.sql.cells import read_cell, write_cell
from synth.export.sql.conversions import converted
from synth.export.sql.dialects.base import Sql, holds
from synth.export.sql.forms import sql_forms
from synth.export.sql.operands import Operand, Value
from synth.export.sql.tailored import TAILORED, Reading
from synth.export.walk import Walk, needs_no_form
from synth.language.program import Program
from synth.language.types import Type
from synth.learning.hypothesis import Hypothesis
from synth.learning.specimens import reader_of
from synth.operators.declaration import Operator
from synth.operators.semantics import Semantics


def output_cell(sql: Sql, hypothesis: Hypothesis) -> str:
    operators = hypothesis.semantics.operators
    sql.has_branches = not all(operators[n.production].strict for n in hypothesis.program.walk())
    value = _SqlWalk(sql, hypothesis.semantics).operand(hypothesis.program)
    try:
        return write_cell(sql, value, hypothesis.notation)
    except MismatchError as error:
        raise InexactError(f"the output, which is {error},") from None


def has_sql(operator: Operator, dialect: str) -> bool:
    return needs_no_form(operator) or operator.name in sql_forms(dialect)


class _SqlWalk(Walk[Value]):
    def __init__(self, sql: Sql, semantics: Semantics) -> None:
        super().__init__(semantics)
        self.sql = sql

    def has_form(self, operator: Operator) -> bool:
        return operator.name in sql_forms(self.sql.name) or operator.name in TAILORED

    def form(self, node: Program, operator: Operator, arguments: list[Any]) -> Operand:
        self.sql.topic = operator.name
        specimens, read = self.sql.specimens, reader_of(self.semantics, node)
        if specimens and read and operator.name in TAILORED and specimens.texts.get(node):
            text = converted(self.sql, arguments[0], Kind.TEXT)
            settings = [argument.value for argument in arguments[1:]]
            reading = Reading(text, specimens.texts[node], read, settings)
            if found := TAILORED[operator.name](self.sql, reading):
                self.sql.is_tailored = True
                return found
        if not (form := sql_forms(self.sql.name).get(operator.name)):
            raise InexactError(operator.name)
        return form.apply(self.sql, arguments, self.semantics.width)

    def cell(self, column: str, kind: Type) -> Value:
        return read_cell(self.sql, column, kind)

    def flag(self, column: str, sign: bool) -> Value:
        flag = self.cell(column, Type.BOOL).sql
        return Value(Kind.BOOL, holds(flag if sign else f"NOT {flag}"))

    def sought(self, text: Value) -> str:
        return self.sql.let(f"nullif({converted(self.sql, text, Kind.TEXT)}, '')", "sought")
