"""Floats are undone only roughly, and so is rounding. Such values are compared by rough keys."""

from decimal import Decimal
from math import asinh, isfinite

from synth.language.types import Value

STEPS, ITEM_STEPS, FINE_STEPS = 20, 5, 40  # keys for each factor of e; several items need fewer
EVEN_BELOW = 0.25  # the size under which keys are evenly spaced
LARGEST = 10**100


def is_inexact(value: Value) -> bool:
    return any(map(is_inexact, value)) if isinstance(value, tuple) else type(value) is Decimal


def rough(value: Value, steps: int = STEPS) -> Value:
    """Numbers within a thousandth of each other mostly have the same key."""
    if type(value) is Decimal or (type(value) is int and -LARGEST < value < LARGEST):
        scaled = steps * asinh(float(value) / EVEN_BELOW)
        return round(scaled) if isfinite(scaled) else value
    return tuple([rough(v, ITEM_STEPS) for v in value]) if isinstance(value, tuple) else value


def are_alike(guess: Value, value: Value) -> bool:
    if isinstance(guess, tuple) and isinstance(value, tuple) and len(guess) == len(value):
        return all(map(are_alike, guess, value))
    is_near = type(value) is Decimal and rough(guess, FINE_STEPS) == rough(value, FINE_STEPS)
    return bool(is_near or guess == value)
