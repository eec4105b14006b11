"""Comparisons of numbers. None holds of a missing value."""

from synth.operators.declaration import Number, operator
from synth.operators.roles import Role


@operator(role=Role.RELATION, strict=False, kernel="less")
def less(left: Number | None, right: Number | None) -> bool:
    """Whether the left number is smaller than the right."""
    return left is not None and right is not None and left < right


@operator(role=Role.RELATION, strict=False, kernel="at_most")
def at_most(left: Number | None, right: Number | None) -> bool:
    """Whether the left number is no larger than the right."""
    return left is not None and right is not None and left <= right


@operator(role=Role.RELATION, strict=False, kernel="greater")
def greater(left: Number | None, right: Number | None) -> bool:
    """Whether the left number is larger than the right."""
    return left is not None and right is not None and left > right


@operator(role=Role.RELATION, strict=False, kernel="at_least")
def at_least(left: Number | None, right: Number | None) -> bool:
    """Whether the left number is no smaller than the right."""
    return left is not None and right is not None and left >= right
