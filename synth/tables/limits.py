"""The sizes past which a table is refused."""

from synth.errors import InputError

MAX_CELL_LENGTH = 131_072  # the csv module's own limit, four times Excel's
MAX_COLUMNS = 16_384  # as in Excel
MAX_NESTING = 100  # of the lists and objects in a JSON value


def check_column_count(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"{name} has {count:,} columns; the limit is {MAX_COLUMNS:,}")
