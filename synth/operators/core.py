"""Operators that every domain shares: leaves, variables, conditionals and connectives."""

from typing import Any

from synth.operators.declaration import Same, operator
from synth.operators.roles import Role


@operator(kernel=0)
def leaf(value: Same) -> Same:
    """A column or a literal. An alternative that is just one terminal means this by default."""
    return value


@operator(kernel=0)
def domain(value: Same) -> Same:
    """Picks one of several unrelated languages at the top of a grammar, and pays for the choice."""
    return value


@operator(variable=0)
def item() -> Any:
    """The first argument of the innermost lambda: the item that is mapped or filtered."""


@operator(variable=1)
def position() -> int | None:
    """The second argument of the innermost lambda: the item's position, from 0."""


@operator(role=Role.CONDITIONAL, strict=False, kernel="if_else")
def if_else(test: bool | None, then: Same | None, otherwise: Same | None) -> Same | None:
    """One of two values, by a test. The other may fail, and a test that fails does not hold."""
    return then if test else otherwise


@operator()
def true() -> bool:
    """The test that always holds."""
    return True


@operator()
def false() -> bool:
    """The test that never holds."""
    return False


@operator(role=Role.CONNECTIVE, strict=False, kernel="not")
def not_(test: bool | None) -> bool:
    """Whether the test does not hold. A missing value does not."""
    return not test


@operator(role=Role.CONNECTIVE, commutative=True, strict=False, kernel="and")
def and_(left: bool | None, right: bool | None) -> bool:
    """Whether both tests hold."""
    return bool(left and right)


@operator(role=Role.CONNECTIVE, commutative=True, strict=False, kernel="or")
def or_(left: bool | None, right: bool | None) -> bool:
    """Whether either test holds, even if the other is missing."""
    return bool(left or right)


@operator(role=Role.RELATION, commutative=True, strict=False, kernel="equal")
def equal(left: Any, right: Any) -> bool:
    """Whether two values are the same. A missing value equals nothing."""
    return left is not None and bool(left == right)
