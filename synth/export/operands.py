"""What the walk hands to an operator's form, in any language."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar

from synth.operators.declaration import is_lambda

LARGEST_INT = 10**6  # of a constant that is held as an integer, so that no sum overflows


class InexactError(Exception):
    """The language cannot say it exactly. The message names the operator, or the use of it."""


class MismatchError(Exception):
    """An argument of a kind that the operator has no form for. The message describes it."""


class Kind(Enum):
    TEXT = "text"
    BOOL = "a test"
    INT = "a count"  # the database's own integer
    WHOLE = "a whole number"  # an exact decimal that is an int in Python
    NUMBER = "a decimal"
    WORD = "a word"
    TEXTS = "a list of texts"
    BYTES = "a list of bytes"
    INTS = "a list of numbers"


@dataclass(frozen=True)
class Constant:
    """A value that is the same on every row. None is a failure."""

    value: Any
    is_word: bool = False

    @property
    def kind(self) -> Kind | None:
        value = self.value
        if self.is_word:
            return Kind.WORD
        if type(value) is int:
            return Kind.INT if abs(value) <= LARGEST_INT else Kind.WHOLE
        if type(value) is not tuple:
            return {str: Kind.TEXT, bool: Kind.BOOL, Decimal: Kind.NUMBER}.get(type(value))
        if all(type(item) is str for item in value):
            return Kind.TEXTS
        if all(type(item) is int and 0 <= item <= LARGEST_INT for item in value):
            return Kind.BYTES if max(value) < 256 else Kind.INTS
        return None


@dataclass(frozen=True)
class Listed:
    """A list that is written out in the program. Its missing items are left out."""

    items: tuple[Any, ...]


@dataclass(frozen=True)
class Piece:
    """A part of a pattern: a class, or literal text."""

    operator: str
    regex: str  # as synth matches it
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Pattern:
    """Either pieces in sequence, or text that differs from row to row."""

    pieces: tuple[Piece, ...] = ()
    regex: str | None = None
    text: str | None = None


T = TypeVar("T")
Fixed: TypeAlias = Annotated[T, Constant]
"""The Python value of an argument that must be the same on every row."""


def taken_as(
    argument: Any,
    annotation: Any,
    convert: Callable[[Any, Kind], Any],
    build: Callable[[Any], Any],
    operand: Any,
) -> Any:
    """An argument as a form's annotation asks for it.

    `convert` gives a value of a kind in the language, and `build` makes a constant a structure.
    `operand` is the language's annotation for an argument of any kind.
    """
    (wanted,) = getattr(annotation, "__metadata__", (annotation,))
    if isinstance(wanted, Kind):
        return convert(argument, wanted)
    if wanted is Constant:
        if not isinstance(argument, Constant) or argument.value is None:
            raise MismatchError("an argument that differs from row to row")
        return argument.value
    if wanted is operand or is_lambda(wanted):
        return argument
    if isinstance(argument, Constant):
        argument = build(argument.value)
    if not isinstance(argument, wanted):
        raise MismatchError("such an argument")
    return argument
