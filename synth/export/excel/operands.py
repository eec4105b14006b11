"""What an operator's Excel form takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Annotated, Any, TypeAlias

from synth.export.operands import Kind

SHIFT_YEARS, SHIFT_DAYS = 2000, 730485  # after which the calendar repeats


class Noise(IntEnum):
    """How far binary arithmetic may have moved a number from its decimal value."""

    NONE = 0
    SLIGHT = 1  # by a product; Excel's own rounding and comparing overlook that
    CANCELLED = 2  # by a difference, which may make it large beside the result


@dataclass(frozen=True)
class Value:
    """A name, a reference or a literal, which may therefore be repeated."""

    kind: Kind  # text, a test or a number
    code: str
    places: int | None = None  # the most that a number has, where that is known
    written: str | None = None  # an expression for its places as it was written: 2 for 1.50
    noise: Noise = Noise.NONE
    is_endless: bool = False  # its digits may never end, as a quotient's
    number: "Value | None" = None  # that a text shows, with no other characters
    holds: str | None = None  # a test, but FALSE where it would fail
    cell: str | None = None  # the reference, where a text is a date cell written out

    def __str__(self) -> str:
        return self.code


Accepts: TypeAlias = Callable[[str], bool]
"""Whether a date will do that has only these parts, as in `Moment.known`."""


@dataclass(frozen=True)
class When:
    """A `Moment`. Its formula waits until it is known which of its parts are wanted."""

    serial: Callable[[Accepts, bool], str]  # with its time of day, or as a whole day
    knowns: frozenset[str]  # the parts that it may have, without the time
    has_time: bool  # whether any is expected not to be at midnight
    is_early: bool = False  # some are before 1900, where Excel has no dates, so all are shifted


@dataclass(frozen=True)
class Interval:
    """A `Period`."""

    start: When
    end: When


@dataclass(frozen=True)
class Range:
    """A `Bucket`."""

    low: Value
    high: Value
    size: Decimal
    start: Decimal  # of one of the ranges


Lambda: TypeAlias = Callable[[Value, Any], Any]


@dataclass(frozen=True)
class Parts:
    """A list of texts: an array, and what is still to be done to each item as it is joined."""

    array: str
    is_filled: str | None = None  # Excel has no empty array
    stages: tuple[tuple[Kind, Lambda], ...] = ()  # each gives a text, or a test that filters
    is_reversed: bool = False


Operand: TypeAlias = Any
Text: TypeAlias = Annotated[Value, Kind.TEXT]
Test: TypeAlias = Annotated[Value, Kind.BOOL]
Number: TypeAlias = Annotated[Value, Kind.NUMBER]
