"""The rounding that reports ask for beyond that of formulas: by magnitude, and to digits."""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from synth.operators.declaration import Number, operator
from synth.operators.rounding import ceil_multiple, floor_multiple, to_places

SIGNIFICANT_MODES = {"nearest": ROUND_HALF_UP, "down": ROUND_FLOOR, "up": ROUND_CEILING}


@operator()
def truncate_multiple(number: Number, step: Number) -> Number:
    """Rounded towards zero, to a multiple of the step."""
    return (ceil_multiple if number < 0 else floor_multiple)(Decimal(number), Decimal(step))


@operator()
def away_multiple(number: Number, step: Number) -> Number:
    """Rounded away from zero, to a multiple of the step."""
    return (floor_multiple if number < 0 else ceil_multiple)(Decimal(number), Decimal(step))


@operator()
def round_significant(number: Number, digits: int, mode: str) -> Number:
    """Rounded "down", "up" or to the "nearest" number with this many significant digits."""
    return to_places(number, digits - 1 - Decimal(number).adjusted(), SIGNIFICANT_MODES[mode])


@operator()
def round_to_width(number: Number, digits: int) -> Number:
    """Rounded to show this many digits, as a calculator does. A 0 before the point is one."""
    magnitude = max(0, Decimal(number).adjusted()) if number else 0
    return to_places(number, max(0, digits - 1 - magnitude), ROUND_HALF_UP)
