"""Mistake bounds for voting over the whole class, one row at a time.

They hold for any rows in any order, with no δ. With more than two outputs, the vote goes to
the heaviest. They count the vote's mistakes, and say nothing of any one program's error.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_at_least, check_probability
from synth.bounds.numerics import LN2, round_up


@with_plain_numbers
def halving(class_size: int) -> int:
    """⌊lg H⌋: the most mistakes of halving, if some program is perfect (Littlestone 1988).

    With Kraft weights the bound is that program's bits instead.
    """
    check_at_least("class_size", class_size, 1)
    return int(class_size).bit_length() - 1


@with_plain_numbers
def weighted_majority(bits: float, misses: int, beta: float) -> float:
    """(bits·ln2 + k·ln(1/β))/ln(2/(1+β)): the most mistakes, given any program with k misses.

    Voters start at their Kraft weights, and a wrong voter's weight is multiplied by β
    (Littlestone and Warmuth 1994).
    """
    check_at_least("bits", bits, 0)
    check_at_least("misses", misses, 0)
    check_probability("beta", beta)
    return round_up((bits * LN2 - misses * math.log(beta)) / math.log1p((1 - beta) / (1 + beta)))
