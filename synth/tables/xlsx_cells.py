"""The values of a workbook's cells as text, and text as a workbook can hold it."""

import datetime
import re

from synth.errors import InputError

MAX_SHEET_ROWS = 1_048_576
_MAX_TEXT_LENGTH = 32_767
_DIGITS = 15  # Excel shows no more; those beyond are binary noise

# XML cannot hold control characters, so Excel writes them as _x000B_.
_NEEDS_ESCAPE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
_ESCAPE = r"_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_"


def cell_text(value: object) -> str:
    """A cell's value as a clean CSV file would hold it."""
    match value:
        case None:
            return ""
        case str():
            return re.sub(_ESCAPE, lambda m: chr(int(m[1], 16)), value) if "_x" in value else value
        case bool():
            return str(value).upper()
        case float():
            from decimal import Decimal

            return format(Decimal(f"{value:.{_DIGITS}g}"), "f")
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.timedelta():
            minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def is_exact_number(text: str) -> bool:
    """Whether a cell can hold `text` as a number without losing a digit or a leading zero."""
    return bool(re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", text)) and (
        sum(map(str.isdigit, text)) <= _DIGITS
    )


def escape_text(text: str, line: int) -> str:
    """`text` as a cell stores it."""
    escaped = re.sub(_NEEDS_ESCAPE, lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(escaped) > _MAX_TEXT_LENGTH:
        raise InputError(
            f"row {line}: a cell of {len(escaped):,} characters is over the limit of "
            f"{_MAX_TEXT_LENGTH:,} for .xlsx; write .csv instead"
        )
    return escaped
