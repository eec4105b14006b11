"""The few functions that exported Python needs beside the operators. Their source is copied."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from synth.operators.lookups import LookupTable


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


def indexed(
    rows: Mapping[str, Iterable[Mapping[str, str]]], columns: Mapping[str, Sequence[str]]
) -> dict[str, LookupTable]:
    """Raises KeyError for a table or a column that is not given."""
    tables = {}
    for name, read in columns.items():
        records = list(rows[name])
        tables[name] = LookupTable({c: [record[c] or "" for record in records] for c in read})
    return tables


def required(value: Any) -> Any:
    """A failure on one item is a failure of the operator that goes through them."""
    if value is None:
        raise ValueError("failed on an item")
    return value
