"""Exact decimals. Both dialects add, subtract, negate and compare them with the usual signs."""

from abc import ABC, abstractmethod
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from synth.export.operands import InexactError
from synth.export.sql.steps import QuerySteps

MOST_DIGITS = 100  # on either side of the point; the query gives up on a row that needs more


class Decimals(ABC):
    def __init__(self, steps: QuerySteps) -> None:
        self.let, self.give_up = steps.let, steps.give_up

    def literal(self, number: int | Decimal) -> str:
        whole, _, fraction = f"{Decimal(number):f}".partition(".")
        if max(len(whole), len(fraction)) > MOST_DIGITS:
            raise InexactError(f"a constant of more than {MOST_DIGITS} digits")
        return self._literal(whole, fraction.rstrip("0"))

    @abstractmethod
    def _literal(self, whole: str, fraction: str) -> str: ...

    @abstractmethod
    def from_text(self, text: str) -> str:
        """The text must be NULL or a number such as -1.5e3."""

    def from_plain(self, text: str, digits: int, places: int) -> str:
        """The same for a number such as -1.5, with no more digits than these."""
        return self.from_text(text)

    @abstractmethod
    def from_integer(self, integer: str) -> str: ...

    @abstractmethod
    def text(self, number: str) -> str:
        """In plain digits, with no zeros ending the fraction."""

    def fixed(self, number: str, places: int) -> str | None:
        """With just these places, of which it has no more; where there is a short way."""
        return None

    @abstractmethod
    def magnitude(self, number: str) -> str:
        """The power of ten of the first digit, which must exist."""

    @abstractmethod
    def shifted(self, number: str, places: str | int) -> str:
        """Times a power of ten."""

    @abstractmethod
    def truncated(self, number: str, places: str | int) -> str: ...

    @abstractmethod
    def product(self, left: str, right: str) -> str: ...

    @abstractmethod
    def division(self, dividend: str, divisor: str) -> tuple[str, str]:
        """The whole quotient, rounded towards zero, and what is left. NULL for a divisor of 0."""

    def absolute(self, number: str) -> str:
        number = self.let(number)
        return self.let(f"greatest({number}, -{number})", "absolute")

    def to_integer(self, whole: str, largest: int) -> str:
        """As a bigint, held within ± the largest."""
        whole, low, high = self.let(whole), self.literal(-largest), self.literal(largest)
        held = f"CASE WHEN {whole} < {low} THEN {low} WHEN {whole} > {high} THEN {high} "
        return f"CAST({self.text(f'{held}ELSE {whole} END')} AS bigint)"

    def floor_division(self, dividend: str, divisor: str) -> tuple[str, str]:
        """As Python's divmod."""
        divisor = self.let(divisor)
        whole, rest = self.division(dividend, divisor)
        is_over = self.let(f"{rest} <> 0 AND ({rest} < 0) <> ({divisor} < 0)", "rounded_up")
        return (
            f"CASE WHEN {is_over} THEN {whole} - {self.literal(1)} ELSE {whole} END",
            f"CASE WHEN {is_over} THEN {rest} + {divisor} ELSE {rest} END",
        )

    def rounded(self, number: str, places: str | int, mode: str) -> str:
        """By one of the rounding modes of Python's `decimal`."""
        if isinstance(places, int) and abs(places) >= MOST_DIGITS:
            raise InexactError(f"rounding to {places} places")
        number = self.let(number)
        cut = self.let(self.truncated(number, places), "truncated")
        if mode == ROUND_DOWN:
            return cut
        if isinstance(places, int):
            unit = self.literal(Decimal(f"1e{-places}"))
        else:
            unit = self.let(self.shifted(self.literal(1), f"-({places})"), "unit")
        rest = self.absolute(f"{number} - {cut}")
        goes_away = {
            ROUND_FLOOR: f"{number} < {cut}",
            ROUND_CEILING: f"{number} > {cut}",
            ROUND_HALF_UP: f"{rest} + {rest} >= {unit}",
            ROUND_HALF_EVEN: f"{rest} + {rest} > {unit}",
        }[mode]
        if mode == ROUND_HALF_EVEN:
            last = f"right({self.text(self.shifted(cut, places))}, 1)"
            goes_away += f" OR {rest} + {rest} = {unit} AND strpos('13579', {last}) > 0"
        away = f"CASE WHEN {number} < 0 THEN -{unit} ELSE {unit} END"
        return f"CASE WHEN {goes_away} THEN {cut} + {away} ELSE {cut} END"

    def significant(self, number: str, digits: int, mode: str) -> str:
        number = self.let(number)
        first = f"CASE WHEN {number} <> 0 THEN {self.magnitude(number)} ELSE 0 END"
        return self.rounded(number, self.let(f"{digits - 1} - {first}", "places"), mode)

    def quotient(self, dividend: str, divisor: str, digits: int) -> str:
        """To this many significant digits, with halves going to the even digit."""
        top, bottom = self.absolute(dividend), self.absolute(divisor)
        excess = f"{self.magnitude(top)} - {self.magnitude(bottom)}"
        places = self.let(
            f"CASE WHEN {top} > 0 THEN {digits + 1} - ({excess}) ELSE 0 END", "places"
        )
        whole, rest = self.division(
            self.shifted(top, f"greatest({places}, 0)"),
            self.shifted(bottom, f"greatest(-{places}, 0)"),
        )
        # The whole quotient has a digit to spare, so one half can stand for any remainder.
        half = self.literal(Decimal("0.5"))
        sticky = f"CASE WHEN {rest} > 0 THEN {whole} + {half} ELSE {whole} END"
        nearest = self.significant(sticky, digits, ROUND_HALF_EVEN)
        size = self.limited(self.shifted(nearest, f"-{places}"))
        return f"CASE WHEN ({dividend} < 0) = ({divisor} < 0) THEN {size} ELSE -{size} END"

    @abstractmethod
    def limited(self, number: str) -> str:
        """A name for the number, after giving up on rows where it has too many digits."""
