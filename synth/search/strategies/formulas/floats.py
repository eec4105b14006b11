"""The operators over arrays of floats, where failure is NaN. They steer; they prove nothing."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

SNAP = 1e-7  # a float this near to a whole number or a half is taken to be on it


def floor(units: Array) -> Array:
    return np.asarray(np.floor(units + SNAP))


def ranks(values: Array) -> Array:
    return np.asarray(np.searchsorted(np.sort(values), values))


def _to_places(whole: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    return lambda number, places: whole(number * 10.0 ** places[0]) / 10.0 ** places[0]


def _to_multiple(whole: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    return lambda number, step: whole(number / step) * step


MODES: dict[str, Callable[[Array], Array]] = {
    "floor": floor,
    "ceil": lambda units: np.ceil(units - SNAP),
    "round": lambda units: np.copysign(floor(abs(units) + 0.5), units),
}
ENDLESS: dict[str, Callable[..., Array]] = {
    "divide": np.divide,
    "square_root": np.sqrt,
    "real_power": np.power,
    "exponential": np.exp,
    "natural_log": np.log,
    "common_log": np.log10,
    "sine": np.sin,
    "cosine": np.cos,
    "tangent": np.tan,
    "arcsine": np.arcsin,
    "arccosine": np.arccos,
    "arctangent": np.arctan,
    "hyperbolic_tangent": np.tanh,
}
"""Those whose results seldom have a last digit."""
OPERATORS: dict[str, Callable[..., Array]] = {
    **ENDLESS,
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "negate": np.negative,
    "absolute": np.abs,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "power": np.power,
    "remainder": lambda dividend, divisor: dividend - floor(dividend / divisor) * divisor,
    **{f"{mode}_whole": whole for mode, whole in MODES.items()},
    **{f"{mode}_places": _to_places(whole) for mode, whole in MODES.items()},
    **{f"{mode}_multiple": _to_multiple(whole) for mode, whole in MODES.items()},
    "round_even": _to_places(lambda x: np.rint(np.rint(x / SNAP) / round(1 / SNAP))),
    "truncate_places": _to_places(lambda x: np.copysign(floor(abs(x)), x)),
    "at_least": lambda left, right: left - right >= -(SNAP**2) * abs(right),
    "greater": lambda left, right: left - right > SNAP**2 * abs(right),
    "equal": np.equal,
    "and": np.logical_and,
    "if_else": np.where,
    "fee_below": lambda amount, limit, fee: amount + fee * (amount - limit < -SNAP),
    "or_else": lambda first, second: np.asarray(np.where(np.isnan(first), second, first)),
}
