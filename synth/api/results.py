"""Plain values that a model, a session or an audit hands back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Cell(NamedTuple):
    """One output of a row. `output` is None where the program fails."""

    output: str | None
    status: str  # `sure`, `ambiguous`, `unfamiliar` or `failed`; empty for an example
    reason: str  # for the doubt, if any
    kind: int | None = None  # the `line` of its kind


class FilledRow(NamedTuple):
    """`status` and `reason` are those of its most doubtful cell."""

    line: int
    inputs: dict[str, str]
    cells: dict[str, Cell]  # by target
    status: str
    reason: str


class Stretch(NamedTuple):
    """Some consecutive rows by column, with an item for each row in every sequence."""

    lines: Sequence[int]
    inputs: Sequence[tuple[str, ...]]  # in the order of the session's `inputs`
    cells: dict[str, list[Cell]]  # by target
    statuses: list[str]
    reasons: list[str]


class Kind(NamedTuple):
    """Sure cells whose inputs have one shape, or doubtful ones with one reason; and the first."""

    target: str
    rows: int
    shape: str
    line: int
    inputs: dict[str, str]
    cell: Cell


class Question(NamedTuple):
    """The row whose label would teach the most, and the cell for whose sake it is asked."""

    line: int
    inputs: dict[str, str]
    target: str
    cell: Cell
    alternatives: tuple[str, ...]  # what close rivals give instead
    blanks: dict[str, str | None]  # every target that the row lacks, with the program's output


class Review(NamedTuple):
    statuses: dict[str, int]  # how many blank rows have each
    kinds: list[Kind]  # target by target, the largest first
    question: Question | None  # None once no answer could settle a row


class Filled(NamedTuple):
    """Counts of rows in a file that was written."""

    rows: int
    failed: int
    changed: int  # earlier fills that have another value
    warnings: list[str]


@dataclass(frozen=True)
class Report:
    """What a command prints: `text` as it is, or `summary` with `--json`."""

    text: str
    summary: dict[str, Any]

    def __str__(self) -> str:
        return self.text
