"""A caller's numbers as Python's own: NumPy's integers wrap around, and JSON cannot hold them."""

import numbers
from collections.abc import Callable
from decimal import Decimal
from enum import StrEnum
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from synth.errors import InputError

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")
Option = TypeVar("Option", bound=StrEnum)
_PLAIN = frozenset([int, float, bool])


def number(name: str, value: Any) -> int | float:
    if getattr(value, "ndim", None) == 0:
        value = value[()]  # an array of no dimensions
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"{name} must be a number, not {value!r}")
    if isinstance(value, numbers.Integral):
        return int(value)
    return float(str(value) if hasattr(value, "dtype") else value)  # a float32 as it is shown


def whole_number(name: str, value: Any) -> int:
    """A float counts if it is whole, as `4e9` is."""
    plain = number(name, value)
    if isinstance(plain, float) and not plain.is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}")
    return int(plain)


def exact_number(name: str, value: Any) -> Decimal:
    """The digits that were written, which text may also give."""
    try:
        return Decimal(value if isinstance(value, Decimal | str) else repr(number(name, value)))
    except ArithmeticError:
        raise InputError(f"{name} must be a number, not {value!r}") from None


def one_of(options: type[Option], value: str, name: str) -> Option:
    try:
        return options(value)
    except ValueError:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}") from None


def with_plain_numbers(formula: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """For a function whose every argument is a number or a truth value."""
    names = formula.__code__.co_varnames[: formula.__code__.co_argcount]

    def plain(name: str, value: Any) -> Any:
        kind = formula.__annotations__.get(name)
        if kind is bool:
            return bool(value)
        return whole_number(name, value) if kind is int else number(name, value)

    @wraps(formula)
    def checked(*values: Any, **named: Any) -> Value:
        if not _PLAIN.issuperset(map(type, (*values, *named.values()))):
            values = (*map(plain, names, values), *values[len(names) :])
            named = {name: plain(name, value) for name, value in named.items()}
        return formula(*values, **named)

    return checked
