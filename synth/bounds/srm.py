"""Structural risk minimisation over classes numbered `index` = 1, 2, … before the rows are drawn.

Class n spends δ/(2n²) (the *square* weights) or δ·2^−n (the *geometric* ones). Either way the
shares sum to at most δ, so on i.i.d. rows the bounds of all classes hold together.

The `_m` functions are the non-uniform sample complexity: the rows at which class n's deviation
falls to ε/2, after which exact SRM is within ε of every program in that class. See
Shalev-Shwartz and Ben-David (2014), chapter 7.
"""

import math

from synth.arguments import with_plain_numbers
from synth.bounds.checks import check_at_least, check_rate
from synth.bounds.finite import agnostic_eps, agnostic_m
from synth.bounds.vc import vc_agnostic, vc_agnostic_m


@with_plain_numbers
def srm_square(
    class_size: int, index: int, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """`agnostic_eps` at δ/(2n²)."""
    return agnostic_eps(_charged(class_size, _square(index)), rows, misses, delta, capped=capped)


@with_plain_numbers
def srm_geometric(
    class_size: int, index: int, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """`agnostic_eps` at δ·2^−n."""
    return agnostic_eps(_charged(class_size, _geometric(index)), rows, misses, delta, capped=capped)


@with_plain_numbers
def srm_square_m(class_size: int, index: int, epsilon: float, delta: float) -> int:
    """`agnostic_m` at δ/(2n²)."""
    return agnostic_m(_charged(class_size, _square(index)), epsilon, delta)


@with_plain_numbers
def srm_geometric_m(class_size: int, index: int, epsilon: float, delta: float) -> int:
    """`agnostic_m` at δ·2^−n."""
    return agnostic_m(_charged(class_size, _geometric(index)), epsilon, delta)


@with_plain_numbers
def srm_vc_square(
    dimension: int, index: int, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """`vc_agnostic` at δ/(2n²)."""
    return vc_agnostic(
        dimension, rows, misses, delta, bits=math.log2(_square(index)), capped=capped
    )


@with_plain_numbers
def srm_vc_geometric(
    dimension: int, index: int, rows: int, misses: int, delta: float, *, capped: bool = True
) -> float:
    """`vc_agnostic` at δ·2^−n."""
    return vc_agnostic(
        dimension, rows, misses, delta, bits=math.log2(_geometric(index)), capped=capped
    )


@with_plain_numbers
def srm_vc_square_m(dimension: int, index: int, epsilon: float, delta: float) -> int:
    """`vc_agnostic_m` at ε/2 and δ/(2n²)."""
    check_rate("epsilon", epsilon)
    return vc_agnostic_m(dimension, epsilon / 2, delta, bits=math.log2(_square(index)))


@with_plain_numbers
def srm_vc_geometric_m(dimension: int, index: int, epsilon: float, delta: float) -> int:
    """`vc_agnostic_m` at ε/2 and δ·2^−n."""
    check_rate("epsilon", epsilon)
    return vc_agnostic_m(dimension, epsilon / 2, delta, bits=math.log2(_geometric(index)))


def _charged(class_size: int, parts: int) -> int:
    """Dividing δ into `parts` costs the same as multiplying H by it, which cannot underflow."""
    check_at_least("class_size", class_size, 1)
    return int(class_size) * parts


def _square(index: int) -> int:
    check_at_least("index", index, 1)
    return 2 * int(index) ** 2


def _geometric(index: int) -> int:
    check_at_least("index", index, 1)
    return 1 << int(index)
