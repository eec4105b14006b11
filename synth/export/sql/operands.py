"""What an operator's SQL form takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeAlias

from synth.export.operands import Constant as Constant
from synth.export.operands import Fixed as Fixed
from synth.export.operands import InexactError as InexactError
from synth.export.operands import Kind as Kind
from synth.export.operands import Listed as Listed
from synth.export.operands import Pattern as Pattern
from synth.export.operands import Piece as Piece


@dataclass(frozen=True)
class Value:
    """An SQL expression that is NULL where the program's value is missing."""

    kind: Kind
    sql: str
    exponent: str | None = None  # of a decimal as it was written, -2 for 1.50, where that is known


@dataclass(frozen=True)
class When:
    """A `Moment`."""

    at: str  # microseconds since the year 1 began; NULL for a failure
    known: str
    day: str | None = None  # its timestamp, at any time of its day, where that is shorter to write


@dataclass(frozen=True)
class Interval:
    """A `Period`. Where it fails, both ends do."""

    start: When
    end: When


@dataclass(frozen=True)
class Range:
    """A `Bucket`."""

    low: Value
    high: Value
    places: int  # that its size and start were written with


Operand: TypeAlias = Value | Constant | Listed | Pattern | When | Interval | Range
Lambda: TypeAlias = Callable[[Value, Value], Operand]

# The annotations of forms. An argument arrives as a name or a literal, so it may be repeated.
Text: TypeAlias = Annotated[str, Kind.TEXT]
Bool: TypeAlias = Annotated[str, Kind.BOOL]
Int: TypeAlias = Annotated[str, Kind.INT]
Whole: TypeAlias = Annotated[str, Kind.WHOLE]
Number: TypeAlias = Annotated[str, Kind.NUMBER]
Word: TypeAlias = Annotated[str, Kind.WORD]
Texts: TypeAlias = Annotated[str, Kind.TEXTS]
Bytes: TypeAlias = Annotated[str, Kind.BYTES]
Ints: TypeAlias = Annotated[str, Kind.INTS]
