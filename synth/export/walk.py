"""From a program to an expression of another language, node by node as `operators.semantics` runs.

The walk computes what is the same on every row, and gathers patterns. A subclass reads the cells,
and has a form for each of the other operators.
"""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from synth.export.operands import Constant, InexactError, Listed, MismatchError, Pattern, Piece
from synth.language.codes import SignsCode
from synth.language.program import Production, Program
from synth.language.types import Type
from synth.operators.declaration import Operator
from synth.operators.semantics import Semantics, applied

Value = TypeVar("Value")
"""The language's expression for something that differs from row to row."""


def needs_no_form(operator: Operator) -> bool:
    return operator.is_identity or _is_pattern(operator) or not operator.takes


class Walk(ABC, Generic[Value]):
    def __init__(self, semantics: Semantics) -> None:
        self.semantics = semantics

    @abstractmethod
    def has_form(self, operator: Operator) -> bool: ...

    @abstractmethod
    def form(self, node: Program, operator: Operator, arguments: list[Any]) -> Any:
        """The operator's form, applied. A lambda arrives as a function of an item and its place."""

    @abstractmethod
    def cell(self, column: str, kind: Type) -> Value: ...

    @abstractmethod
    def flag(self, column: str, sign: bool) -> Value:
        """Whether a Boolean cell has this sign."""

    @abstractmethod
    def sought(self, text: Value) -> str:
        """A text that is to be searched for. It fails where it is empty."""

    def operand(self, node: Program, variables: tuple[Value, ...] = ()) -> Any:
        """`variables` are the arguments of the innermost lambda."""
        operator = self.semantics.operators[node.production]
        if operator.variable is not None:
            return variables[operator.variable] if variables else Constant(None)
        arguments = [self._argument(node, place, variables) for place in range(len(node.children))]
        if operator.is_identity:
            return arguments[0]
        if operator.strict and any(map(_always_fails, arguments)):
            return Constant(None)
        constant = self._constant(node.production, arguments)
        try:
            if _is_pattern(operator):
                return self._pattern(operator.name, arguments, constant)
            if constant is not None:
                return constant
            if not self.has_form(operator):
                raise InexactError(operator.name)
            return self.form(node, operator, arguments)
        except MismatchError as error:
            raise InexactError(f"{operator.name} of {error}") from None

    def _argument(self, node: Program, place: int, variables: tuple[Value, ...]) -> Any:
        production, child = node.production, node.children[place]
        terminal = self.semantics.grammar.terminals.get(production.slots[place])
        if terminal is None:
            if place in self.semantics.operators[production].lambdas:
                return lambda item, position: self.operand(child, (item, position))
            return self.operand(child, variables)
        if isinstance(terminal.code, SignsCode):
            return Listed(tuple(self.flag(name, sign) for name, sign in child))
        if terminal.is_column:
            return self.cell(child, self.semantics.column_type(production, place))
        return Constant(child, terminal.type is Type.WORD)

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

    def _pattern(
        self, name: str, arguments: list[Any], constant: Constant | None
    ) -> Pattern | Constant:
        if constant is None:
            if name != "literal_pattern":
                raise MismatchError("a column")
            return Pattern(text=self.sought(arguments[0]))
        if constant.value is None:
            return constant
        if name == "pattern_sequence":
            if not all(isinstance(part, Pattern) for part in arguments):
                raise MismatchError("such an argument")
            return Pattern(tuple(p for part in arguments for p in part.pieces), constant.value)
        values = tuple(a.value for a in arguments if isinstance(a, Constant))
        return Pattern((Piece(name, constant.value, values),), constant.value)


def _is_pattern(operator: Operator) -> bool:
    return operator.name == "pattern_sequence" or operator.name.endswith("_pattern")


def _always_fails(argument: Any) -> bool:
    return isinstance(argument, Constant) and argument.value is None
