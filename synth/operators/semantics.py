"""What a program computes on one row. This is the definition that every fast path must match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

from synth.language.codes import Signs, SignsCode
from synth.language.grammar import Choice, Grammar
from synth.language.notation import DEFAULT_WIDTH
from synth.language.program import Node, Production, Program
from synth.language.types import READERS, Row, Type, Value, read_bool
from synth.operators.declaration import Operator
from synth.operators.roles import Role

Evaluator = Callable[[Row], Value]

SURPRISES = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What code raises on meeting a value of a kind that it was not written for."""


class Semantics:
    """A grammar with an operator for each production, at one word width."""

    def __init__(
        self, grammar: Grammar, operators: Mapping[Production, Operator], width: int = DEFAULT_WIDTH
    ) -> None:
        self.grammar = grammar
        self.operators = operators
        self.width = width

    def choices(self, sort: str, name: str) -> list[Choice]:
        """The ways, cheapest first, that a sort offers the operator of this name."""
        offered = self.grammar.sorts.get(sort, ())
        return [choice for choice in offered if self.operators[choice.production].name == name]

    def playing(self, sort: str, role: Role) -> list[Choice]:
        """The same for the operators with a role, and their arguments in its order."""
        operators = ((c, self.operators[c.production]) for c in self.grammar.sorts.get(sort, ()))
        return [choice for choice, o in operators if role in o.roles and not o.order]

    def offered(self, sort: str) -> frozenset[str]:
        """The names of the operators that may stand at the top of a program of this sort."""
        offered = self.grammar.sorts.get(sort, ())
        return frozenset(self.operators[choice.production].name for choice in offered)

    def type(self, slot: str) -> Type:
        """The type of every value of a sort or terminal; ANY where that is not certain."""
        return self._certain_types.get(slot, Type.ANY)

    def likely_type(self, slot: str) -> Type:
        """The same, supposing that operators of unknown type agree with their neighbours."""
        return self._likely_types.get(slot, Type.ANY)

    def written_type(self, sort: str) -> Type:
        """The type as which a sort's values are written. It takes no annotation of a user's on
        trust: where those would decide, it is ANY, and each type is tried and charged for."""
        return self._written_types.get(sort, Type.ANY)

    def output_type(self, program: Program) -> Type:
        """The written type of a whole program: that of its domain, where the grammar has them."""
        top = program.production
        is_domain = self.operators[top].name == "domain"
        return self.written_type(
            self.grammar.sort_of(top.slots[0]) if is_domain else self.grammar.start
        )

    def meaning(self, production: Production) -> Callable[..., Value]:
        """The production's function of its arguments' values. It may raise."""
        operator = self.operators[production]
        return partial(operator.meaning, width=self.width) if operator.sized else operator.meaning

    def compile(self, program: Program) -> Evaluator:
        """A function from a row to the program's value, or to None where it fails."""
        production, operator = program.production, self.operators[program.production]
        if operator.variable is not None:
            return _variable(operator.variable, len(self.grammar.columns.names))
        arguments = [self.argument(production, *child) for child in enumerate(program.children)]
        if operator.is_identity:
            return arguments[0]
        return applied(self.meaning(production), arguments, strict=operator.strict)

    def argument(self, production: Production, position: int, node: Node) -> Evaluator:
        """What the operator receives on each row, for one filled slot."""
        terminal = self.grammar.terminals.get(production.slots[position])
        if terminal is None:
            body = self.compile(node)
            is_lambda = position in self.operators[production].lambdas
            return (lambda row: partial(_call, body, row)) if is_lambda else body
        if isinstance(terminal.code, SignsCode):
            return _signs(node, self.grammar.columns.names)
        if not terminal.is_column:
            return Fixed(node)
        index = self.grammar.columns.names.index(node)
        kind = self.column_type(production, position)
        read = READERS[kind]
        return itemgetter(index) if kind is Type.TEXT else lambda row: read(row[index])

    def column_type(self, production: Production, position: int) -> Type:
        """How a column is read. An untyped one takes the type that its place calls for."""
        kind = self.grammar.terminals[production.slots[position]].type
        if kind is Type.ANY:
            operator = self.operators[production]
            wanted = operator.takes[position]
            kind = wanted or self._leaf_type(self.grammar.sort_of(production.rule))
            return Type.NUMBER if kind is Type.INT and (operator.guard or not wanted) else kind
        return kind

    def _leaf_type(self, sort: str) -> Type:
        """A user's annotations decide it only where all that give or take the sort agree."""
        if (kind := self.written_type(sort)) is not Type.ANY:
            return kind
        taken = {
            operator.takes[position] if operator.guard else Type.ANY
            for production, operator in self.operators.items()
            for position, slot in enumerate(production.slots)
            if self.grammar.sort_of(slot) == sort
        }
        kinds = taken | {self.likely_type(sort)} - {Type.ANY}
        return (kinds.pop() if taken and len(kinds) == 1 else None) or Type.ANY

    @cached_property
    def _certain_types(self) -> dict[str, Type]:
        return self._infer_types(ignoring=None, trusting=False)

    @cached_property
    def _likely_types(self) -> dict[str, Type]:
        has_users = any(operator.guard for operator in self.operators.values())
        return self._infer_types(Type.ANY, trusting=True) if has_users else self._written_types

    @cached_property
    def _written_types(self) -> dict[str, Type]:
        return self._infer_types(ignoring=Type.ANY, trusting=False)

    def _infer_types(self, ignoring: Type | None, *, trusting: bool) -> dict[str, Type]:
        types = {name: terminal.type for name, terminal in self.grammar.terminals.items()}
        while True:
            before = dict(types)
            for sort, choices in reversed(self.grammar.sorts.items()):
                found = {t for c in choices for t in self._results(c, types, trusting)}
                found -= {ignoring}
                if found == {Type.INT, Type.NUMBER}:
                    types[sort] = Type.NUMBER
                elif found == {Type.INT, Type.WORD}:  # integer literals among words
                    types[sort] = Type.WORD
                elif found:
                    is_mixed = len(found) > 1 or types.get(sort) is Type.ANY
                    types[sort] = Type.ANY if is_mixed else found.pop()
            if types == before:
                return types

    def _results(self, choice: Choice, types: Mapping[str, Type], trusting: bool) -> Iterator[Type]:
        operator = self.operators[choice.production]
        if operator.returns is not None:
            yield operator.returns if trusting or not operator.guard else Type.ANY
            return
        for slot, taken in zip(choice.slots, operator.takes, strict=True):
            if taken is None and slot in types:
                yield types[slot]


def attempt(function: Callable[..., Value], *arguments: Value) -> Value:
    """The function's value, or None where it raises."""
    try:
        return function(*arguments)
    except Exception:
        return None


class Fixed:
    """An evaluator that gives the same value on every row."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def __call__(self, row: Row) -> Value:
        return self.value


def applied(
    meaning: Callable[..., Value], arguments: Sequence[Evaluator], strict: bool
) -> Evaluator:
    """The meaning applied to its arguments on a row. The usual cases are written out, for speed."""

    def run_first(row: Row) -> Value:
        a = first(row)
        try:
            return None if a is None else meaning(a, *fixed)
        except Exception:
            return None

    def run_two(row: Row) -> Value:
        a, b = first(row), second(row)
        try:
            return None if a is None or b is None else meaning(a, b)
        except Exception:
            return None

    def run(row: Row) -> Value:
        values = [argument(row) for argument in arguments]
        try:
            return None if strict and None in values else meaning(*values)
        except Exception:
            return None

    fixed = tuple(argument.value for argument in arguments if isinstance(argument, Fixed))
    if len(fixed) == len(arguments):
        return Fixed(run(()))
    if not strict or None in fixed:
        return run
    first, second = arguments[0], arguments[-1]
    if len(fixed) == len(arguments) - 1 and not isinstance(first, Fixed):
        return run_first
    return run_two if len(arguments) == 2 else run


def _call(body: Evaluator, row: Row, *bound: Any) -> Value:
    value = body((*row, bound))
    if value is None:
        raise ValueError("the lambda's body failed")
    return value


def _variable(position: int, columns: int) -> Evaluator:
    return lambda row: row[-1][position] if len(row) > columns and len(row[-1]) > position else None


def _signs(signs: Signs, columns: Sequence[str]) -> Evaluator:
    """Whether each named column has its sign."""
    wanted = [(columns.index(name), sign) for name, sign in signs]
    return lambda row: tuple([read_bool(row[index]) is sign for index, sign in wanted])
