"""The tests that rules are made of. Each holds or does not: none fails on a missing value."""

from typing import Any

from synth.language.types import MISSING
from synth.operators.declaration import Items, Number, operator
from synth.operators.roles import Role


@operator(strict=False)
def is_true(flag: bool | None) -> bool:
    """Whether a Boolean cell says yes."""
    return bool(flag)


@operator()
def is_missing(cell: str) -> bool:
    """Whether the cell is blank or a mark such as `?`, `NA` or `null`."""
    return cell.strip() in MISSING


@operator()
def is_present(cell: str) -> bool:
    """Whether the cell is not missing."""
    return cell.strip() not in MISSING


@operator(role=Role.RELATION, commutative=True, strict=False)
def unequal(left: Any, right: Any) -> bool:
    """The opposite of `equal`, so it holds of a missing value."""
    return left is None or bool(left != right)


@operator(strict=False)
def within(low: Number | None, number: Number | None, high: Number | None) -> bool:
    """Whether the number lies from `low` to `high`, both included."""
    return low is not None and number is not None and high is not None and low <= number <= high


@operator(strict=False)
def reaches(number: Number | None, point: Items) -> bool:
    """Whether the number is at least the grid point k/n, compared exactly."""
    if number is None:
        return False
    numerator, denominator = number.as_integer_ratio()
    return bool(numerator * point[1] >= point[0] * denominator)


@operator(strict=False)
def member_of(value: Any, members: Items) -> bool:
    """Whether the value is one of those listed."""
    return value in members


@operator(strict=False)
def not_member_of(value: Any, members: Items) -> bool:
    """The opposite of `member_of`, so it holds of a missing value."""
    return value not in members


@operator()
def all_equal(cells: Items, text: str) -> bool:
    """Whether every one of the cells is this text."""
    return cells.count(text) == len(cells)


@operator()
def count_true(tests: Items) -> int:
    """How many of the tests hold."""
    return tests.count(True)


@operator(strict=False)
def award(points: int | None, test: bool | None) -> int | None:
    """The points if the test holds, and otherwise 0."""
    return points if test else 0


@operator(strict=False)
def award_and(points: int | None, test: bool | None, others: int | None) -> int | None:
    """The other points, with these added if the test holds."""
    if not test:
        return others
    return None if points is None or others is None else points + others


@operator()
def all_hold(tests: Items) -> bool:
    """Whether every one of the tests holds."""
    return all(tests)
