"""Python values and DataFrames as rows of cells, and predicted cells as Python values."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from synth.datasets.status_columns import (
    default_output,
    only_status,
    own_columns,
    status_in,
    statuses_of,
)
from synth.errors import InputError
from synth.language.notation import write_list, write_number
from synth.language.types import Row, read_list, read_number
from synth.learning.examples import Dataset, Marked, Record

SHOWN_DIGITS = 15  # of a float, in a spreadsheet


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "itertuples")


def frame_rows(frame: Any) -> Iterator[tuple[Any, ...]]:
    """As `itertuples`, which would give a float32 digits that it does not show."""
    columns = (column for _, column in frame.items())
    narrow = ("float16", "float32")
    return zip(*(c.array if str(c.dtype).lower() in narrow else c for c in columns), strict=True)


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas's NA and NaT."""
    if isinstance(value, float | Decimal):
        return value != value
    if hasattr(value, "dtype") and value.dtype.kind in "fM" and not value.ndim:
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def to_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    value = _plain(value)
    if value is None:
        return ""
    if isinstance(value, tuple):
        return write_list(value, ", ")
    return write_number(value) if isinstance(value, Decimal) else str(value)


def _plain(value: Any) -> Any:
    if hasattr(value, "dtype") and value.dtype.kind == "f" and not value.ndim:
        value = float(str(value))  # a float32 keeps the digits that it shows
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]")  # at finer units, `tolist` gives a number
    value = value.tolist() if hasattr(value, "tolist") else value
    if is_missing(value):
        return None
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return Decimal(repr(_as_meant(value))) if isinstance(value, float) else value


def _as_meant(value: float) -> float:
    """Without the dust of binary arithmetic: 3 * 1.1 is 3.3, and 100.1 - 100 is 0.1."""
    if value == _to_digits(value, SHOWN_DIGITS):
        return value
    for looked_at, kept in ((SHOWN_DIGITS, 12), (12, 7)):
        if (short := _to_digits(value, looked_at)) == _to_digits(value, kept):
            return short
    return value


def _to_digits(value: float, digits: int) -> float:
    return value if value.is_integer() else float(f"{value:.{digits}g}")


def output_type(labels: Iterable[Any]) -> str:
    """The name of the Python type that predictions should have, to be like these labels."""
    kinds = {_type_name(label) for label in labels if not is_missing(label) and to_cell(label)}
    if kinds == {"int", "float"}:
        return "float"
    if kinds == {"midnight", "datetime"}:
        return "datetime"
    return kinds.pop() if len(kinds) == 1 else "str"


def _type_name(label: Any) -> str:
    if isinstance(_plain(label), bool):
        return "bool"
    if isinstance(moment := _plain(label), datetime):
        return "midnight" if moment.timetz() == time() and not moment.tzinfo else "datetime"
    kinds = {Decimal: "Decimal", numbers.Integral: "int", numbers.Real: "float", date: "date"}
    name = next((name for kind, name in kinds.items() if isinstance(label, kind)), "str")
    return "list" if isinstance(_plain(label), tuple) else name


def from_cell(cell: str | None, kind: str) -> Any:
    """A prediction as the named type; it stays text if it is not one."""
    if cell is None or kind == "str":
        return cell
    if kind == "bool":
        return {"True": True, "False": False}.get(cell, cell)
    if kind in ("date", "midnight", "datetime"):
        with suppress(ValueError):
            return (date if kind == "date" else datetime).fromisoformat(cell)
        return cell
    value = read_list(cell) if kind == "list" else read_number(cell)
    if value is None:
        return cell
    if isinstance(value, tuple) or kind == "int":
        return _usual(value)
    return Decimal(value) if kind == "Decimal" else float(value)


def _usual(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_usual, value))
    return float(value) if isinstance(value, Decimal) else value


def series_dtype(values: Sequence[Any]) -> str | None:
    """For a Series of these values, where pandas would round whole numbers to hold a gap."""
    if set(map(type, values)) != {int, type(None)}:
        return None
    return "Int64" if all(abs(value or 0) < 2**63 for value in values) else "object"


def python_datasets(
    data: Any, targets: Sequence[str], ignore: Sequence[str], empty: str | None, *, add: bool
) -> tuple[list[Dataset], list[str]]:
    """A dataset for each target, and its output type. With `add`, an absent one is blank."""
    names, rows, is_table = _columns_and_rows(data)
    targets = list(dict.fromkeys(targets))
    if new := [name for name in targets if add and name not in names]:
        names, rows = names + new, [(*row, *[None] * len(new)) for row in rows]
    found = [
        _dataset(names, rows, is_table, t, [*ignore, *(o for o in targets if o != t)], empty)
        for t in (list[str | None](targets) or [None])
    ]
    datasets = [replace(dataset, is_one_of_several=len(found) > 1) for dataset, _ in found]
    return datasets, [kind for _, kind in found]


def _dataset(
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    is_table: bool,
    target: str | None,
    ignore: Sequence[str],
    empty: str | None,
) -> tuple[Dataset, str]:
    """A missing label is blank; so is "" except in tuples."""
    for name in (*ignore, *([] if target is None else [target])):
        if str(name) not in names:
            raise InputError(f"the data has no column {name!r}; its columns are {', '.join(names)}")

    def cells() -> Iterator[tuple[int, Row]]:
        return enumerate((tuple(map(to_cell, row)) for row in rows), start=1)

    named = None if target is None else names.index(str(target))
    own = own_columns(names, cells, named)
    offered = [i for i, name in enumerate(names) if name not in map(str, ignore) and i not in own]
    output = default_output(names, cells, offered, own) if named is None else named
    inputs = [i for i in offered if i != output]
    if output not in offered:
        raise InputError(f"the target {names[output]!r} cannot be ignored")
    if not inputs:
        raise InputError("the data needs an input column beside the output")
    kind = output_type(row[output] for row in rows)

    def label(value: Any) -> str | None:
        value = _to_digits(_as_meant(value), SHOWN_DIGITS) if isinstance(value, float) else value
        cell = to_cell(value).removesuffix(" 00:00:00" if kind == "midnight" else "")
        return (
            "" if cell == empty else None if is_missing(value) or (is_table and not cell) else cell
        )

    records: list[Record] = [
        (line, tuple([to_cell(row[i]) for i in inputs]), label(row[output]))
        for line, row in enumerate(rows, start=1)
    ]
    columns = tuple(names[i] for i in inputs)
    later = columns[-1] if named is None and inputs[-1] > output else None
    dataset = Dataset(
        "the data",
        columns,
        names[output],
        records.__iter__,
        passed_over=later,
        places=tuple(inputs),
    )
    statuses = statuses_of(output, names, cells, own, has_empty=empty is not None)
    if statuses := only_status(statuses, names, {names.index(str(n)) for n in ignore}, output):
        marked = [
            Marked(line, row, value, status)
            for (line, row, value), (_, whole) in zip(records, cells(), strict=True)
            if value is not None and (status := status_in(whole, statuses))
        ]
        blanks = dict.fromkeys(cell.line for cell in marked)
        dataset = replace(dataset.with_labels(blanks), marked=marked.__iter__)
    return dataset, kind


def python_cells(data: Any) -> tuple[list[str], Iterator[tuple[int, Row]]]:
    """The columns' names, and each row's number and cells."""
    names, rows, _ = _columns_and_rows(data)
    return names, enumerate((tuple(map(to_cell, row)) for row in rows), start=1)


def _columns_and_rows(data: Any) -> tuple[list[str], list[Sequence[Any]], bool]:
    if is_frame(data):
        names = [str(name) for name in data.columns]
        if len(set(names)) < len(names):
            raise InputError("the DataFrame has two columns of one name")
        return names, list(frame_rows(data)), True
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise InputError("the data must be a path, a DataFrame, or a list of tuples or of dicts")
    items = list(data)
    if not items:
        raise InputError("the data has no rows")
    if all(isinstance(item, Mapping) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        return list(map(str, keys)), [[item.get(key) for key in keys] for item in items], True
    rows = [_flattened(item, number) for number, item in enumerate(items, start=1)]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} values, but row 1 has {len(rows[0])}")
    return [*input_names(len(rows[0]) - 1), "y"], rows, False


def input_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{number}" for number in range(1, count + 1)]


def _flattened(item: Any, number: int) -> Sequence[Any]:
    """`((a, b), out)` is the same as `(a, b, out)`. A list stays one cell."""
    if isinstance(item, str | Mapping) or not isinstance(item, Iterable):
        raise InputError(f"row {number} must be a tuple of the inputs and then the output")
    values = tuple(item)
    return (*values[0], values[1]) if len(values) == 2 and isinstance(values[0], tuple) else values


def python_rows(data: Any) -> Iterable[Any]:
    """The rows to predict; those of a DataFrame come as dicts."""
    if is_frame(data):
        names = [str(name) for name in data.columns]
        return (dict(zip(names, row, strict=True)) for row in frame_rows(data))
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise InputError("give a list of rows; for a single row, call the model itself")
    return list(data)


def input_values(
    item: Any, columns: Sequence[str], needed: Sequence[str], *, reads_lists: bool
) -> Sequence[Any]:
    """A value for each column, from a row with names, a sequence or a single value."""
    if is_frame(item):
        raise InputError("the model itself takes one row; give a DataFrame to `predict`")
    if (named := _named_values(item, columns)) is not None:
        if absent := [name for name in needed if name not in named]:
            raise InputError(f"the program reads column {absent[0]!r}, which is not given")
        return [named.get(name) for name in columns]
    is_single = isinstance(item, str) or not isinstance(item, Iterable)
    values = [item] if is_single else list(item)
    if len(columns) == 1 and reads_lists and not (isinstance(item, tuple) and len(item) == 1):
        return [item]
    if len(values) != len(columns):
        raise InputError(f"a row needs {len(columns)} values ({', '.join(columns)}), not {item!r}")
    return values


def _named_values(item: Any, columns: Sequence[str]) -> dict[str, Any] | None:
    """Those of a dict; or of a Series or named tuple, unless it names none of the columns."""
    fields = item._asdict() if hasattr(item, "_asdict") else item
    if not hasattr(fields, "items"):
        return None
    named = {str(name): value for name, value in fields.items()}
    return named if isinstance(item, Mapping) or named.keys() & columns else None
