"""Minimum description length (Rissanen 1978): a score for choosing a program, not a bound."""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_at_least, check_sample
from synth.bounds.numerics import LN2, log_choose


@with_plain_numbers
def mdl(bits: float, rows: int, misses: int, payload: float = 0) -> float:
    """bits + γ(k+1) + lg C(m,k) + payload: the bits that spell out every label, given the inputs.

    The parts are the program, the number of misses in Elias's gamma code, which rows they are,
    and their recorded outputs.
    """
    check_at_least("bits", bits, 0)
    check_at_least("payload", payload, 0)
    check_sample(rows, misses)
    count_bits = 2 * math.floor(math.log2(misses + 1)) + 1
    return bits + count_bits + log_choose(rows, misses) / LN2 + payload


@with_plain_numbers
def class_payload(classes: int, misses: int) -> float:
    """k·lg(c−1): the `payload` when outputs are one of c classes. Booleans cost nothing."""
    check_at_least("classes", classes, 2)
    check_at_least("misses", misses, 0)
    return misses * math.log2(classes - 1)
