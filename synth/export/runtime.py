"""The few functions that exported Python needs beside the operators. Their source is copied."""

from collections.abc import Callable
from typing import Any


def strict(meaning: Callable[..., Any]) -> Callable[..., Any]:
    """The operator fails, giving None, if it raises or if an argument failed."""
    run = lenient(meaning)
    return lambda *values, **settings: None if None in values else run(*values, **settings)


def lenient(meaning: Callable[..., Any]) -> Callable[..., Any]:
    """The operator fails, giving None, if it raises."""

    def run(*values: Any, **settings: Any) -> Any:
        try:
            return meaning(*values, **settings)
        except Exception:
            return None

    return run


def required(value: Any) -> Any:
    """A failure on one item is a failure of the operator that goes through them."""
    if value is None:
        raise ValueError("failed on an item")
    return value
