"""Real columns repeat themselves, so answers are kept, in bounded memory."""

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, TypeVar

from synth.language.types import Row

MOST_ROWS = 1 << 14
LONGEST_ROW = 400  # characters
SELDOM, FEWEST_JUDGED = 0.8, 100  # a batch with such a share and number of new rows seldom repeats
REST = 100  # batches that are then not looked up

Answers = TypeVar("Answers", bound=Iterable[Any])  # one for each row


def remembering(
    compute: Callable[[Sequence[Row]], Answers],
) -> Callable[[Sequence[Row]], Answers | list[Any]]:
    """The first rows are kept. Where that turns out not to pay, it is tried only now and then."""
    known: dict[Row, Any] = {}
    resting = 0

    def answers(rows: Sequence[Row]) -> Answers | list[Any]:
        nonlocal resting
        if resting:
            resting -= 1
            return compute(rows)
        fresh = list(filterfalse(known.__contains__, dict.fromkeys(rows)))
        computed = compute(rows if len(fresh) == len(rows) else fresh)
        if len(known) == MOST_ROWS and len(fresh) > SELDOM * len(rows) > FEWEST_JUDGED:
            resting = REST
        for row, answer in zip(fresh[: MOST_ROWS - len(known)], computed, strict=False):
            if sum(map(len, row)) <= LONGEST_ROW:
                known[row] = answer
        if len(fresh) == len(rows):
            return computed
        found = dict(zip(fresh, computed, strict=True))
        return [found[row] if row in found else known[row] for row in rows]

    return answers
