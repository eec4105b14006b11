"""A headline bound with even shares: five claims that hold together, each spending δ/5.

The i.i.d. rows are shuffled once. Four stages learn from a prefix and are scored on the rest;
the fifth claim is Occam's, and covers every program. The smallest claim about the very program
returned is valid. A stage that is skipped forfeits its share.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.binomial import binomial_upper
from synth.bounds.checks import check_at_least, check_sample, check_training_rows

_PREFIX_DIVISORS = (16, 8, 4, 2)

HEADLINE_CLAIMS = len(_PREFIX_DIVISORS) + 1


@with_plain_numbers
def headline_prefixes(rows: int) -> list[int]:
    """How many rows each stage learns from: ⌊m/16⌋, ⌊m/8⌋, ⌊m/4⌋ and ⌊m/2⌋, less any that is 0."""
    check_sample(rows, 0)
    return [rows // divisor for divisor in _PREFIX_DIVISORS if rows >= divisor]


@with_plain_numbers
def headline_stage(prefix: int, rows: int, misses: int, delta: float) -> float:
    """U(k, m−t, δ/5), for the one program learned from the first t = `prefix` of all m rows.

    `misses` is counted on the other rows, none of which may have influenced the program.
    """
    check_training_rows("prefix", prefix, rows)
    return binomial_upper(rows - prefix, misses, delta, math.log2(HEADLINE_CLAIMS))


@with_plain_numbers
def headline_occam(bits: float, rows: int, misses: int, delta: float) -> float:
    """U(k, m, (δ/5)·2^−bits), for any program, with `misses` counted on all the rows."""
    check_at_least("bits", bits, 0)
    return binomial_upper(rows, misses, delta, bits + math.log2(HEADLINE_CLAIMS))
