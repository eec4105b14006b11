"""Terms checked for sorts, with helpers and `let` expanded and constant parts worked out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, pairwise, starmap
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from synth.errors import InputError
from synth.language.types import LONGEST_NUMBER, Type
from synth.operators import declaration
from synth.operators.declaration import Operator
from synth.operators.semantics import Evaluator, applied
from synth.sygus.terms import Term, quote
from synth.sygus.theory import (
    SORT_NAMES,
    SYMBOLS,
    Literal,
    Many,
    Symbol,
    Theory,
    find_symbol,
    operator_of,
)

MOST_STEPS = 20_000  # in expanding one term: helpers that call helpers can double it each time
LONGEST_STRING = 1_000_000  # that a term of constants may work out to
_TOO_LARGE = 10**LONGEST_NUMBER


class Hole(NamedTuple):
    """A place that a program fills."""

    number: int
    type: Type


class Call(NamedTuple):
    operator: Operator
    arguments: tuple["Expression", ...]
    type: Type


Expression: TypeAlias = Literal | Hole | Call
Scope: TypeAlias = Mapping[str, Expression]


class Helper(NamedTuple):
    """A define-fun."""

    parameters: dict[str, Type]
    body: Term


class Expander:
    def __init__(self) -> None:
        self.theory = Theory()
        self.helpers: dict[str, Helper] = {}
        self._steps = 0

    def define(self, name: str, parameters: dict[str, Type], returns: Type, body: Term) -> None:
        if name in self.helpers:
            raise InputError(f"{name} is defined twice")
        scope = {p: Hole(number, kind) for number, (p, kind) in enumerate(parameters.items())}
        self.expand(body, scope, returns)
        self.helpers[name] = Helper(parameters, body)

    def expand(self, term: Term, scope: Scope, wanted: Type) -> Expression:
        self._steps = 0
        expression = self._expand(term, scope)
        self._steps = 0
        for _ in walk(expression):  # an argument that is used twice was expanded once
            self._step()
        if expression.type is not wanted:
            found = SORT_NAMES[expression.type]
            raise InputError(f"it has the sort {found} where {SORT_NAMES[wanted]} is needed")
        return expression

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise InputError(f"a term has more than {MOST_STEPS:,} nodes once helpers are expanded")

    def _expand(self, term: Term, scope: Scope) -> Expression:
        self._step()
        if isinstance(term, Hole):
            return term
        if term in scope:
            return scope[term]
        if literal := self.theory.read_literal(term):
            return literal
        if term in self.helpers:
            return self._call_helper(term, [])
        match term:
            case ("let", tuple(bindings), body) if all(len(b) > 1 for b in bindings):
                bound = {binding[0]: self._expand(binding[-1], scope) for binding in bindings}
                return self._expand(body, {**scope, **bound})
            case (name, *terms) if name in self.helpers:
                return self._call_helper(name, [self._expand(t, scope) for t in terms])
            case (name, *terms):
                symbol = find_symbol(name, len(terms))
                arguments = [self._expand(t, scope) for t in terms]
                if symbol.many and len(arguments) > 2:
                    return self._call_with_many(name, symbol, arguments)
                return self._call(name, symbol, arguments)
        raise InputError(f"{quote(term)} is not defined, or is a literal of an unsupported sort")

    def _call_helper(self, name: str, arguments: Sequence[Expression]) -> Expression:
        parameters, body = self.helpers[name]
        _check_sorts(name, tuple(parameters.values()), arguments)
        return self._expand(body, dict(zip(parameters, arguments, strict=True)))

    def _call_with_many(self, name: str, symbol: Symbol, arguments: list[Expression]) -> Expression:
        def call(first: Expression, second: Expression) -> Expression:
            self._step()
            return self._call(name, symbol, [first, second])

        if symbol.many is Many.LEFT:
            return reduce(call, arguments)
        if symbol.many is Many.RIGHT:
            return reduce(lambda rest, first: call(first, rest), reversed(arguments))
        pairs = pairwise(arguments) if symbol.many is Many.CHAINABLE else combinations(arguments, 2)
        return self._call_with_many("and", SYMBOLS["and"], list(starmap(call, pairs)))

    def _call(self, name: str, symbol: Symbol, arguments: Sequence[Expression]) -> Expression:
        open_sorts = (a.type for a, kind in zip(arguments, symbol.takes, strict=False) if not kind)
        same = next(open_sorts, Type.INT)
        _check_sorts(name, tuple(kind or same for kind in symbol.takes), arguments)
        call = Call(operator_of(symbol), tuple(arguments), symbol.returns or same)
        if not all(isinstance(argument, Literal) for argument in arguments):
            return call
        value = evaluator(call, self.theory.width)(())
        if call.type is Type.TEXT and len(value or "") > LONGEST_STRING:
            raise InputError(f"a constant string may have at most {LONGEST_STRING:,} characters")
        if call.type is Type.INT and abs(value or 0) >= _TOO_LARGE:
            raise InputError(f"a constant number may have at most {LONGEST_NUMBER} digits")
        return call if value is None else Literal(value, call.type)


def evaluator(expression: Expression, width: int | None) -> Evaluator:
    """A function from the values of the holes, in order, to that of the expression."""
    if isinstance(expression, Literal):
        return lambda _: expression.value
    if isinstance(expression, Hole):
        return itemgetter(expression.number)
    operator = without_guessing(expression.operator)
    keywords = {"width": width} if operator.sized else {}
    arguments = [evaluator(argument, width) for argument in expression.arguments]
    return applied(
        lambda *values: operator.meaning(*values, **keywords), arguments, operator.strict
    )


def for_kernel(expression: Expression) -> declaration.Expression | None:
    """The expression in the kernel's operations, if it has them all."""
    if isinstance(expression, Literal):
        return "const", expression.value
    if isinstance(expression, Hole):
        return expression.number
    arguments = [part for a in expression.arguments if (part := for_kernel(a)) is not None]
    if expression.operator.kernel is None or len(arguments) < len(expression.arguments):
        return None
    return declaration.inlined(expression.operator.kernel, arguments)


def without_guessing(operator: Operator) -> Operator:
    """The operator, but failing where a test does: SMT-LIB leaves a division by zero open."""
    if operator.strict:
        return operator
    if operator.name != "if_else":
        return replace(operator, strict=True, kernel=None)
    return replace(operator, meaning=_choose, kernel=None)


def walk(expression: Expression) -> Iterator[Expression]:
    """Every part, in preorder."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from walk(argument)


def _choose(test: bool | None, then: object, otherwise: object) -> object:
    return None if test is None else then if test else otherwise


def _check_sorts(name: str, wanted: tuple[Type, ...], arguments: Sequence[Expression]) -> None:
    given = tuple(argument.type for argument in arguments)
    if given != wanted:
        takes, got = (" ".join(SORT_NAMES[kind] for kind in kinds) for kinds in (wanted, given))
        raise InputError(f"{name} takes ({takes}), not ({got})")
