"""Recognising the columns that `--status` and `--why` wrote, in a table that comes back."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.language.types import Row
from synth.learning.doubt.verdicts import Status
from synth.tables.layout import SAMPLE_ROWS, name_key

MOSTLY_BLANK = 0.9  # a column this empty on the rows that have a status was not the one filled
_STATUSES = frozenset(Status)

Rows = Callable[[], Iterable[tuple[int, Row]]]


def own_columns(columns: Sequence[str], rows: Rows, output: int | None) -> frozenset[int]:
    """The status columns, and the reasons beside them. `output` is the target, if it is known."""
    found = [p for p in _named("status", columns) if p != output]
    found = [p for p in found if _is_status(columns, rows, p, output)]
    return frozenset(found) | {p for p in _named("why", columns) if p + 1 in found and p != output}


def statuses_of(
    output: int, columns: Sequence[str], rows: Rows, own: frozenset[int], *, has_empty: bool
) -> tuple[int, ...]:
    """The columns that hold statuses, and may be about this output column.

    `has_empty` says that empty text is a usual output, so that many fills may look blank.
    """
    share = 1 if has_empty else MOSTLY_BLANK
    statuses = [p for p in _named("status", columns) if p in own]
    return tuple(p for p in statuses if _is_about(rows, p, output, share))


def default_output(
    columns: Sequence[str], rows: Rows, offered: Sequence[int], own: frozenset[int]
) -> int:
    """The last column on offer; but in a filled table, the last before its statuses."""
    filled = [p for p in offered if p < max(own, default=0)][-1:]
    if filled and statuses_of(filled[0], columns, rows, own, has_empty=False)[-1:] == (max(own),):
        return filled[0]
    return max(offered, default=0)


def only_status(
    statuses: tuple[int, ...], columns: Sequence[str], ignored: Container[int], output: int
) -> tuple[int, ...]:
    """At most one of them: where two columns were filled, the user must say whose is whose."""
    if len(statuses) > 1:
        statuses = tuple(p for p in statuses if p not in ignored) or statuses
    if len(statuses) > 1:
        names = " or ".join(repr(columns[p]) for p in statuses)
        raise InputError(
            f"the statuses of {columns[output]!r} could be in {names}: --ignore all but its own"
        )
    return statuses


def unused_status(columns: Sequence[str], rows: Rows, own: frozenset[int]) -> tuple[int, ...]:
    """The last column, if it is a status column with nothing left in it."""
    last = len(columns) - 1
    is_unused = last in own and not any(cells[last].strip() for _, cells in rows())
    return (last,) if is_unused else ()


def reason_beside(status: int, columns: Sequence[str]) -> int | None:
    return status - 1 if status - 1 in _named("why", columns) else None


def status_in(cells: Row, positions: Sequence[int]) -> str:
    return next((name_key(cells[p]) for p in reversed(positions) if cells[p].strip()), "")


def statuses_in(cells: Columnar, positions: Sequence[int]) -> list[str]:
    """Each row's `status_in`, worked out once for the few distinct cells."""
    marks = list(cells.picked(positions))
    return list(map({m: status_in(m, range(len(m))) for m in set(marks)}.__getitem__, marks))


def _named(name: str, columns: Sequence[str]) -> list[int]:
    return [p for p, c in enumerate(columns) if re.fullmatch(rf"{name}(_\d+)?", name_key(c))]


def _is_status(columns: Sequence[str], rows: Rows, position: int, output: int | None) -> bool:
    """The first fill may be far down, and a person may have written `fixed` on a few rows."""
    words: Counter[str] = Counter()
    has_gaps = has_outputs = False
    for _, cells in rows():
        if word := name_key(cells[position]):
            words[word] += 1
            has_outputs |= output is not None and bool(cells[output])
            if words.total() == SAMPLE_ROWS:
                break
        else:
            has_gaps = True
    if words.keys() <= {Status.FAILED}:  # anyone's own column may hold that
        return position == len(columns) - 1 > 1 and not has_outputs
    ours = sum(words[status] for status in _STATUSES)
    others = words.total() - ours
    return ours > words[Status.FAILED] and (not others or (has_gaps and ours > 2 * others))


def _is_about(rows: Rows, position: int, output: int, blank_share: float) -> bool:
    """Whether the rows that have this status were filled in this column, and not in another."""
    marked = ((name_key(c[position]), c[output]) for _, c in rows() if c[position].strip())
    sample = list(islice(marked, SAMPLE_ROWS))
    filled = [cell for status, cell in sample if status != Status.FAILED]
    return filled.count("") < blank_share * len(filled) if filled else bool(sample)
