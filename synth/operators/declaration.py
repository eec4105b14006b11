"""Declaring an operator: a plain function of one row's values, with its types as annotations.

    @operator()
    def upper(text: str) -> str:
        return text.upper()

A meaning fails by raising or by returning None. It uses only the standard library and helpers
in this package, because `synth export` copies its source.
"""

import collections.abc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, TypeVar, Union, get_args, get_origin

from synth.language.types import Type
from synth.operators.cues import Cues
from synth.operators.guard import Guard
from synth.operators.roles import ItemWitness, Role, Witness, roles_of

Number: TypeAlias = int | Decimal
Word: TypeAlias = Annotated[int, "word"]
Items: TypeAlias = tuple[Any, ...]
Same = TypeVar("Same")
"""The result has the type of the arguments marked `Same`."""
Numeric = TypeVar("Numeric", int, Decimal)
"""A number that is an int wherever the arguments marked `Numeric` are."""

Expression: TypeAlias = str | int | tuple[Any, ...]
"""A meaning in the kernel's operations: one's name, or a tree such as ("bvshl", 0, ("const", 4)).

In a tree, a bare integer is the argument at that position.
"""

Meaning = TypeVar("Meaning", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Operator:
    name: str
    meaning: Callable[..., Any]
    takes: tuple[Type | None, ...]  # None is `Same` or `Numeric`
    returns: Type | None
    lambdas: tuple[int, ...] = ()  # arguments annotated Callable: they are passed as functions
    sized: bool = False  # takes the keyword `width`: the bits in a word
    reads_tables: bool = False  # takes the keyword `tables`: those of `--lookup`
    strict: bool = True  # fails when an argument does; otherwise it receives None
    variable: int | None = None  # a leaf: this argument of the innermost enclosing lambda
    roles: tuple[Role, ...] = ()
    witnesses: tuple[Witness | None, ...] = ()  # for each argument, if it has any
    item_witnesses: tuple[ItemWitness, ...] = ()  # alternatives, for an itemwise operator
    cues: Cues | None = None  # of a reader or a writer
    commutative: bool = False
    inverse: Callable[..., Any] | None = None
    """`inverse(position, result, *other_arguments)`: the one argument that gives the result."""
    inverse_calls: tuple[
        float, ...
    ] = ()  # its cost at each position, if known; 0 where it has none
    inverse_is_partial: bool = False  # other arguments than its own may give the result too
    modulus: int = 0  # of a modular sum or product
    kernel: Expression | None = None
    guard: Guard | None = None  # of a user's function
    likeness: str = ""  # the built-in that trials found it to behave as
    seems_commutative: bool = False  # on trials, which prove nothing
    order: tuple[int, ...] = ()
    """Where each argument of its roles and witnesses stands, if not in the usual order."""

    @property
    def is_identity(self) -> bool:
        return self.name in ("leaf", "domain")


DECLARED: dict[str, Operator] = {}


def operator(
    name: str | None = None, role: Role | Sequence[Role] = (), **traits: Any
) -> Callable[[Meaning], Meaning]:
    """Declare a built-in operator, named after its function less any trailing underscore."""

    def declare(meaning: Meaning) -> Meaning:
        own_name = name or meaning.__name__.rstrip("_")
        declared = describe(own_name, meaning, roles=roles_of(role), **traits)
        if DECLARED.setdefault(declared.name, declared) is not declared:
            raise ValueError(f"operator {declared.name} is declared twice")
        return meaning

    return declare


def describe(name: str, meaning: Callable[..., Any], **traits: Any) -> Operator:
    """An operator with the types that a function's annotations give."""
    code, annotations = meaning.__code__, meaning.__annotations__
    arguments = [annotations.get(n, Any) for n in code.co_varnames[: code.co_argcount]]
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    return Operator(
        name,
        meaning,
        takes=tuple(map(annotated_type, arguments)),
        returns=annotated_type(annotations.get("return", Any)),
        lambdas=tuple(i for i, a in enumerate(arguments) if is_lambda(a)),
        sized="width" in keywords,
        reads_tables="tables" in keywords,
        **traits,
    )


def inlined(expression: Expression, arguments: Sequence[Expression]) -> Expression:
    """The expression as a tree, with these trees in place of its arguments."""
    if isinstance(expression, str):
        return (expression, *arguments)
    if isinstance(expression, int):
        return arguments[expression]
    name, *parts = expression
    return expression if name == "const" else (name, *(inlined(p, arguments) for p in parts))


def is_lambda(annotation: Any) -> bool:
    return (get_origin(annotation) or annotation) is collections.abc.Callable


def annotated_type(annotation: Any) -> Type | None:
    if isinstance(annotation, TypeVar):
        return None
    if get_origin(annotation) in (Union, UnionType):
        kinds = {annotated_type(part) for part in get_args(annotation) if part is not NoneType}
        if kinds == {Type.INT, Type.NUMBER}:
            return Type.NUMBER
        return kinds.pop() if len(kinds) == 1 else Type.ANY
    if annotation == Word:
        return Type.WORD
    known = {str: Type.TEXT, int: Type.INT, bool: Type.BOOL, Decimal: Type.NUMBER, tuple: Type.LIST}
    return known.get(get_origin(annotation) or annotation, Type.ANY)
