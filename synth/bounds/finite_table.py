"""The transductive bound: wrong rows in one finite table, from a uniform sample of it."""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_sample, check_training_rows
from synth.bounds.numerics import ROUNDING, least_integer, log_choose, series_sum, surprise_of


@with_plain_numbers
def transductive(table_rows: int, bits: float, rows: int, misses: int, delta: float) -> int:
    """The most rows of the table that can be wrong, the sample's own `misses` included.

    That is the largest K whose hypergeometric tail, P[at most k misses in m of N rows], exceeds
    δ·2^−bits. The sample is drawn without replacement; the table itself need not be i.i.d.
    Use `bits` = 0 for a program fixed before sampling. The code may depend on all the inputs,
    but on no sampled label.
    """
    check_sample(rows, misses)
    check_training_rows("rows", rows, table_rows)
    surprise = surprise_of(delta, bits)
    unchecked = table_rows - rows

    def ruled_out(wrong: int) -> bool:
        return wrong - misses > unchecked or _log_tail(table_rows, wrong, rows, misses) <= -surprise

    return least_integer(ruled_out, misses + 1) - 1


def _log_tail(table_rows: int, wrong: int, rows: int, misses: int) -> float:
    """An upper bound on ln P[the sample holds at most `misses` of the table's `wrong` rows]."""
    right = table_rows - wrong
    fewest = max(0, rows - right)
    tail = series_sum(
        count * (right - rows + count) / ((wrong + 1 - count) * (rows + 1 - count))
        for count in range(misses, fewest, -1)
    )
    parts = (
        log_choose(wrong, misses),
        log_choose(right, rows - misses),
        -log_choose(table_rows, rows),
        math.log(tail),
    )
    return math.fsum(parts) + ROUNDING * (1 + sum(map(abs, parts)))
