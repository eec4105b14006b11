"""Decimals of a few digits, as tables have them, on which a database's own arithmetic is exact."""

import re
from abc import ABC, abstractmethod
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple, NoReturn

from synth.export.expressions import QUOTED, names_in
from synth.export.operands import InexactError
from synth.export.sql.dialects.decimals import Decimals
from synth.export.sql.steps import QuerySteps

WIDEST = 36  # of DuckDB's 38 digits; the others are for sums
INTEGER_DIGITS = 19


class Short(Decimals, ABC):
    """Dividing by a constant such as 100 or 0.25 is a product."""

    def quotient(self, dividend: str, divisor: str, digits: int) -> str:
        if factor := _reciprocal(divisor):
            return self.product(dividend, self.literal(factor))
        return super().quotient(dividend, divisor, digits)

    def floor_division(self, dividend: str, divisor: str) -> tuple[str, str]:
        if not (factor := _reciprocal(divisor)):
            return super().floor_division(dividend, divisor)
        dividend = self.let(dividend)
        whole = self.rounded(self.product(dividend, self.literal(factor)), 0, ROUND_FLOOR)
        whole = self.let(whole, "whole")
        return whole, self.let(f"{dividend} - {self.product(whole, divisor)}", "rest")

    def absolute(self, number: str) -> str:
        return self.let(f"abs({number})", "absolute")

    def rounded(self, number: str, places: str | int, mode: str) -> str:
        functions = {ROUND_HALF_UP: "round", ROUND_DOWN: "trunc"}
        if places == 0 and mode in (ROUND_FLOOR, ROUND_CEILING):
            return self._with_places(f"{'floor' if mode == ROUND_FLOOR else 'ceil'}({number})", 0)
        if isinstance(places, int) and abs(places) < WIDEST // 2 and mode in functions:
            return self._with_places(f"{functions[mode]}({number}, {places})", max(places, 0))
        return super().rounded(number, places, mode)

    @abstractmethod
    def _with_places(self, number: str, places: int) -> str:
        """A name for a number that has no more places than these."""


def _reciprocal(number: str) -> Decimal | None:
    """Of a literal, where its digits soon end."""
    if not re.fullmatch(r"[0-9.]+", number) or not Decimal(number):
        return None
    inverse = 1 / Fraction(number)
    return None if 10**9 % inverse.denominator else Decimal(inverse.numerator) / inverse.denominator


class Size(NamedTuple):
    digits: int  # before the point
    places: int


class FixedPoint(Short):
    """DuckDB's DECIMAL. Each value's size is bounded while exporting, so that none can overflow.

    It raises `InexactError` where that fails, and the query is then written with wider numbers.
    """

    def __init__(self, steps: QuerySteps) -> None:
        super().__init__(steps)
        self._steps = steps
        self._sizes: dict[str, Size] = {}
        self._wide: set[str] = set()  # the steps that have all 38 digits

    def _size(self, number: str) -> Size:
        """No value in an expression is larger than its largest part, but for a carry."""
        if number in self._sizes:
            return self._sizes[number]
        code = re.sub(QUOTED, "", self._steps.row.steps.get(number, number))
        if self._steps.scope_of(number) is not self._steps.row or "lambda" in code:
            _too_wide()
        literals = re.findall(r"\b([0-9]+)\.([0-9]+)\b", code)
        sizes = [Size(len(whole), len(fraction)) for whole, fraction in literals]
        sizes += map(self._size, names_in(code))
        digits, places = (max(column) for column in zip(Size(1, 0), *sizes, strict=True))
        self._sizes[number] = Size(digits + (" + " in code or " - " in code), places)
        return self._sizes[number]

    def _sized(self, number: str, size: Size, *, is_wide: bool = True) -> str:
        if sum(size) > WIDEST or size.places > WIDEST // 2:
            _too_wide()
        name = self.let(number, "number")
        self._sizes[name] = size
        self._wide.update([name] * is_wide)
        return name

    def _with_places(self, number: str, places: int) -> str:
        size = self._size(number)
        return self._sized(
            number,
            Size(size.digits + 1, min(size.places, places)),
            is_wide=not self._wide.isdisjoint(names_in(number)),
        )

    def _literal(self, whole: str, fraction: str) -> str:
        if len(whole) > INTEGER_DIGITS or len(fraction) > WIDEST // 2:
            _too_wide()
        digits = f"{whole}.{fraction or 0}"  # without a point it would be an integer
        return f"({digits})" if digits.startswith("-") else digits

    def from_text(self, text: str) -> str:
        _too_wide()

    def from_plain(self, text: str, digits: int, places: int) -> str:
        return self._sized(f"CAST({text} AS DECIMAL(38, {places}))", Size(digits, places))

    def from_integer(self, integer: str) -> str:
        return self._sized(f"CAST({integer} AS DECIMAL(38, 0))", Size(INTEGER_DIGITS, 0))

    def text(self, number: str) -> str:
        if not self._size(number).places:
            return f"CAST({number} AS text)"
        return rf"regexp_replace(CAST({number} AS text), '\.0*$|(\.\d*?)0+$', '\1')"

    def fixed(self, number: str, places: int) -> str | None:
        if self._size(number).digits + places > WIDEST:
            _too_wide()
        return f"CAST(CAST({number} AS DECIMAL(38, {places})) AS text)"

    def magnitude(self, number: str) -> str:
        _too_wide()

    def shifted(self, number: str, places: str | int) -> str:
        if not isinstance(places, int):
            _too_wide()
        return self.product(number, self.literal(Decimal(10) ** places))

    def truncated(self, number: str, places: str | int) -> str:
        if not isinstance(places, int) or abs(places) >= WIDEST // 2:
            _too_wide()
        return self.rounded(number, places, ROUND_DOWN)

    def product(self, left: str, right: str) -> str:
        """One side must have all 38 digits, or DuckDB would work with 18."""
        left, right = self.let(left), self.let(right)
        a, b = self._size(left), self._size(right)
        wide = left if left in self._wide else f"CAST({left} AS DECIMAL(38, {a.places}))"
        return self._sized(f"{wide} * {right}", Size(a.digits + b.digits, a.places + b.places))

    def division(self, dividend: str, divisor: str) -> tuple[str, str]:
        """On whole numbers of the smallest unit."""
        a, b = self._size(dividend := self.let(dividend)), self._size(divisor := self.let(divisor))
        scale = self.literal(10 ** max(a.places, b.places))
        top, bottom = (f"CAST({self.product(n, scale)} AS HUGEINT)" for n in (dividend, divisor))
        whole = f"CAST({top} // nullif({bottom}, 0) AS DECIMAL(38, 0))"
        whole = self._sized(whole, Size(a.digits + b.places, 0))
        return whole, self.let(f"{dividend} - {self.product(whole, divisor)}", "rest")

    def limited(self, number: str) -> str:
        return self.let(number)


def _too_wide() -> NoReturn:
    raise InexactError("a number too wide for DECIMAL")
