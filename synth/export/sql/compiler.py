"""From a program to SQL, node by node, as `operators.semantics` runs it."""

from typing import Any

from synth.export.sql.cells import read_cell, write_cell
from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, holds
from synth.export.sql.forms import sql_forms
from synth.export.sql.forms.patterns import PATTERNS, pattern_of
from synth.export.sql.operands import (
    Constant,
    InexactError,
    Kind,
    Lambda,
    Listed,
    Operand,
    Pattern,
    Value,
)
from synth.language.codes import SignsCode
from synth.language.program import Node, Production, Program
from synth.language.types import Type
from synth.learning.hypothesis import Hypothesis
from synth.operators.declaration import Operator
from synth.operators.semantics import Semantics, applied

Variables = tuple[Value, ...]  # the arguments of the innermost lambda


def output_cell(sql: Sql, hypothesis: Hypothesis) -> str:
    value = _Compiler(sql, hypothesis.semantics).operand(hypothesis.program, ())
    try:
        return write_cell(sql, value, hypothesis.notation)
    except MismatchError as error:
        raise InexactError(f"the output, which is {error},") from None


def has_sql(operator: Operator, dialect: str) -> bool:
    is_plain = operator.is_identity or operator.name in PATTERNS or not operator.takes
    return is_plain or operator.name in sql_forms(dialect)


class _Compiler:
    def __init__(self, sql: Sql, semantics: Semantics) -> None:
        self.sql, self.semantics = sql, semantics

    def operand(self, program: Program, variables: Variables) -> Operand:
        production = program.production
        operator = self.semantics.operators[production]
        if operator.variable is not None:
            return variables[operator.variable] if variables else Constant(None)
        form = sql_forms(self.sql.name).get(operator.name)
        if not has_sql(operator, self.sql.name):
            raise InexactError(operator.name)
        arguments: list[Any] = [
            self._argument(production, position, child, variables)
            for position, child in enumerate(program.children)
        ]
        if operator.is_identity:
            result: Operand = arguments[0]
            return result
        if operator.strict and any(map(_always_fails, arguments)):
            return Constant(None)
        constant = self._constant(production, arguments)
        self.sql.topic = operator.name
        try:
            if operator.name in PATTERNS:
                return pattern_of(self.sql, operator.name, arguments, constant)
            if constant is not None:
                return constant
            assert form is not None
            return form.apply(self.sql, arguments, self.semantics.width)
        except MismatchError as error:
            raise InexactError(f"{operator.name} of {error}") from None

    def _constant(self, production: Production, arguments: list[Any]) -> Constant | None:
        """The operator's value, where its arguments are the same on every row."""
        values = []
        for argument in arguments:
            if isinstance(argument, Constant):
                values.append(argument.value)
            elif isinstance(argument, Pattern) and argument.regex is not None:
                values.append(argument.regex)
            else:
                return None
        operator, meaning = self.semantics.operators[production], self.semantics.meaning(production)
        value = applied(lambda: meaning(*values), (), operator.strict)(())
        has_words = any(isinstance(a, Constant) and a.is_word for a in arguments)
        is_word = operator.returns is Type.WORD or (operator.returns is None and has_words)
        return Constant(value, is_word and value is not None)

    def _argument(
        self, production: Production, position: int, node: Node, variables: Variables
    ) -> Operand | Lambda:
        terminal = self.semantics.grammar.terminals.get(production.slots[position])
        if terminal is None:
            if position in self.semantics.operators[production].lambdas:
                return lambda item, place: self.operand(node, (item, place))
            return self.operand(node, variables)
        if isinstance(terminal.code, SignsCode):
            flags = ((read_cell(self.sql, name, Type.BOOL).sql, sign) for name, sign in node)
            tests = (holds(flag if sign else f"NOT {flag}") for flag, sign in flags)
            return Listed(tuple(Value(Kind.BOOL, test) for test in tests))
        if terminal.is_column:
            return read_cell(self.sql, node, self.semantics.column_type(production, position))
        return Constant(node, terminal.type is Type.WORD)


def _always_fails(argument: Any) -> bool:
    return isinstance(argument, Constant) and argument.value is None
