"""Bounds from i.i.d. rows that had no part in making the program."""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.binomial import binomial_upper
from synth.bounds.checks import check_training_rows


@with_plain_numbers
def holdout(rows: int, misses: int, delta: float) -> float:
    """U(k, m, δ), for one program fixed before these rows were seen (Clopper and Pearson 1934)."""
    return binomial_upper(rows, misses, delta)


@with_plain_numbers
def compression(kept: int, rows: int, misses: int, delta: float) -> float:
    """U(k, m−s, δ/((s+1)(s+2)·m^s)), for a program that s = `kept` of the m rows determine.

    Replaying those rows alone, in order and mining constants included, must reproduce the
    program. `misses` is counted on the others (Littlestone and Warmuth 1986).
    """
    check_training_rows("kept", kept, rows)
    bits = math.log2((kept + 1) * (kept + 2)) + (kept * math.log2(rows) if kept else 0)
    return binomial_upper(rows - kept, misses, delta, bits)
