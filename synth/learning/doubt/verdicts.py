"""What is said of one filled row."""

from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from synth.learning.doubt.features import Feature
from synth.learning.doubt.paths import Path


class Status(StrEnum):
    SURE = "sure"
    AMBIGUOUS = "ambiguous"  # the examples do not settle which program is right here
    UNFAMILIAR = "unfamiliar"  # the row has something that no example had
    FAILED = "failed"


class Unseen(NamedTuple):
    """A feature of a cell, or its absence, that no example on the path shows."""

    path: Path
    column: int
    feature: Feature
    is_absent: bool = False


class OutOfRange(NamedTuple):
    """A quantity beyond the nearest example's, which is `edge`."""

    path: Path
    quantity: int
    edge: int | Decimal
    distance: float
    is_above: bool


class Unsupported(NamedTuple):
    path: Path
    examples: int  # that take it


class Disputed(NamedTuple):
    rival: int


class Unanswered(NamedTuple):
    """The program fails on rows of this shape."""

    shape: str


Gap = Unseen | OutOfRange | Unsupported | Disputed | Unanswered
"""Evidence that a row lacks, and that its label would give."""


class Verdict(NamedTuple):
    output: str | None
    status: Status
    reason: str = ""
    gaps: tuple[Gap, ...] = ()  # empty where no answer could settle the row
