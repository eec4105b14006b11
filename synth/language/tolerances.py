"""How far a number may be from its label and still count as right."""

from decimal import Decimal
from typing import Any


class RelativeTolerance(Decimal):
    """A percentage of the label's size. Any other `Decimal` is an absolute tolerance."""

    def __str__(self) -> str:
        return f"{self:f}"

    def __format__(self, *specification: Any) -> str:
        return f"{Decimal(self).__format__(*specification)}%"


def read_tolerance(text: str) -> Decimal:
    """The inverse of `str`. Raises InvalidOperation."""
    text = text.strip()
    return RelativeTolerance(text[:-1]) if text.endswith("%") else Decimal(text)


def allowance(tolerance: Decimal | None, label: int | Decimal) -> Decimal:
    if isinstance(tolerance, RelativeTolerance):
        return tolerance * abs(Decimal(label)) / 100
    return tolerance or Decimal(0)
