"""Numbers written with a decimal comma, such as 1.234,5."""

import re
from collections.abc import Sequence

from synth.errors import InputError

_GROUP_MARKS = ". \u00a0\u202f"
_COMMA_NUMBER = re.compile(
    rf" *[-+−]?(\d+|[1-9]\d{{0,2}}([{_GROUP_MARKS}]\d{{3}})+)(,\d+)?([eE][-+]?\d+)? *"
)
_POINT_NUMBER = re.compile(r"[-+]?\d+\.\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r" *[-+−]?[1-9]\d{0,2},\d{3} *")  # 1,234 can be read either way


def comma_columns(name: str, columns: Sequence[Sequence[str]], *, certain: bool) -> list[int]:
    """The columns to read with a decimal comma, given a sample of each.

    Once one column shows a decimal comma, or the user is `certain`, that is every column of
    numbers: one that starts with whole numbers may have fractions further down.
    """
    numeric = [index for index, cells in enumerate(columns) if _holds_numbers(cells)]
    with_comma = [
        cell
        for index in numeric
        for cell in columns[index]
        if "," in cell and _COMMA_NUMBER.fullmatch(cell)
    ]
    if certain or not all(_THOUSANDS.fullmatch(cell) for cell in with_comma):
        return numeric
    if with_comma and not any(_POINT_NUMBER.fullmatch(c) for cells in columns for c in cells):
        raise InputError(
            f"{name}: the comma in {with_comma[0]!r} could mark decimals or thousands. Give "
            "--decimal comma, or --decimal point to leave such cells as they are"
        )
    return []


def with_point(cell: str) -> str:
    """`1.234,5` as `1234.5`; anything but a number as it is."""
    if cell.replace(",", "", 1).isdigit() and cell[0] != "," != cell[-1]:
        return cell.replace(",", ".")
    if not _COMMA_NUMBER.fullmatch(cell):
        return cell
    return re.sub(rf"(?<=\d)[{_GROUP_MARKS}](?=\d)", "", cell).replace(",", ".")


def with_comma(cell: str) -> str:
    """`1234.5` as `1234,5`; anything but a number as it is."""
    return cell.replace(".", ",") if _POINT_NUMBER.fullmatch(cell) else cell


def _holds_numbers(cells: Sequence[str]) -> bool:
    """Whether the cells with digits are all numbers. Others, such as `n/a`, may be a minority."""
    filled = [cell for cell in cells if cell]
    with_digits = [cell for cell in filled if re.search(r"\d", cell)]
    return 2 * len(with_digits) >= len(filled) and all(map(_COMMA_NUMBER.fullmatch, with_digits))
