"""What it costs to write labels out: the yardstick that a program must beat to explain them."""

import math
from collections import Counter
from collections.abc import Sequence

from synth.language.codes import STRINGS, DecimalCode
from synth.language.types import hex_digits, read_number
from synth.search.corrections import correction_bits

REPEATS_OF_A_CLASS = 4  # labels are classes when each recurs this often, on average
LABELS_PRICED = 200
SHORT_ANYWAY = 64  # bits: too few to be a listing
_DECIMALS = DecimalCode(signed=True)


def class_names(labels: Sequence[str]) -> frozenset[str]:
    """The distinct labels where they recur as classes do; otherwise none."""
    names = frozenset(labels)
    most = max(min(2, len(labels) - 1), len(labels) / REPEATS_OF_A_CLASS)
    return names if len(names) <= most else frozenset()


def miss_bits(labels: Sequence[str]) -> float:
    """The bits to correct one wrong output: lg(c−1) among c classes, otherwise a literal."""
    if classes := len(class_names(labels)):
        return math.log2(max(classes - 1, 1))
    return literal_bits(labels)


def literal_bits(labels: Sequence[str]) -> float:
    """The mean length of a label as a literal."""
    labels = labels[:LABELS_PRICED]
    if digits := hex_digits(labels):
        return 4.0 * digits
    numbers = map(read_number, labels)
    total = sum(
        STRINGS.bits(label) if number is None else _DECIMALS.bits(number)
        for label, number in zip(labels, numbers, strict=True)
    )
    return total / len(labels)


def baseline_bits(labels: Sequence[str]) -> float:
    """The description length of the labels with no formula: the commonest, and every exception."""
    exceptions = len(labels) - max(Counter(labels).values())
    return correction_bits(len(labels), exceptions, miss_bits(labels))


def compresses(labels: Sequence[str], bits: int, misses: int) -> bool:
    """Whether a program with its corrections is shorter than the labels are without it."""
    return bits + correction_bits(len(labels), misses, miss_bits(labels)) < baseline_bits(labels)


def is_listing(labels: Sequence[str], bits: int) -> bool:
    """Whether a program that fits is long enough to hold its labels, instead of a rule."""
    listed = len(labels) * literal_bits(labels)
    return len(set(labels)) > 1 and bits > max(listed, SHORT_ANYWAY)
