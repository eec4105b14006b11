"""A cell's stored value as the text of a clean CSV file, and text as a value to store."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from typing import NamedTuple

from synth.tables.decimals import with_point
from synth.tables.workbook.number_formats import Kind, kind_of, padded_width
from synth.tables.workbook.package import Package
from synth.tables.workbook.xml_text import decoded

DIGITS = 15  # Excel shows no more; those beyond are binary noise
DAY = 86_400  # seconds
_LEAP_DAY = 60  # of 1900, which Excel counts though there was none
_EPOCHS = {False: datetime(1899, 12, 30), True: datetime(1904, 1, 1)}
_TRUTH = {"TRUE": "1", "FALSE": "0"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{6})?)?", re.ASCII)
_CLOCK = re.compile(r"(-?)(\d{1,8}):([0-5]\d):([0-5]\d(?:\.\d{6})?)", re.ASCII)


class Look(NamedTuple):
    """What a cell's attributes say of its value."""

    type: str  # ST_CellType: n, s, str, inlineStr, b, d or e
    style: str  # its number; empty for the default
    code: str  # of its number format


class Values:
    def __init__(self, package: Package, *, decimal_comma: bool) -> None:
        self._package, self._decimal_comma = package, decimal_comma
        self._epoch = _EPOCHS[package.counts_from_1904]
        self._skips_leap_day = not package.counts_from_1904
        self.reader = lru_cache(maxsize=None)(self._reader)

    def look(self, attributes: str) -> Look:
        given = dict(re.findall(r"""\b([st])\s*=\s*["'](\w*)""", attributes))
        style, formats = int(given.get("s") or 0), self._package.formats
        code = formats[style] if style < len(formats) else "General"
        return Look(given.get("t", "n"), str(style or ""), code)

    def stored(self, text: str, example: Look | None) -> tuple[str, str, bool] | None:
        """`text` as the kind of value that the example is, unless that would lose something.

        It gives the type, the value, and whether only the example's style shows it rightly.
        """
        if example is None:
            is_plain = is_exact_number(text) and number_text(text) == text
            return ("n", text, False) if is_plain else None
        if example.type == "b":
            return ("b", _TRUTH[text], False) if text in _TRUTH else None
        if example.type not in ("n", "d"):
            return None
        kind = kind_of(example.code)
        if kind is Kind.NUMBER:
            return ("n", text, False) if is_exact_number(text) else None
        if kind is Kind.PADDED:
            digits = text.lstrip("0") or "0"
            fits = is_exact_number(digits) and _padded(example.code, digits) == text
            return ("n", digits, True) if fits else None
        serial = self._serial(text, kind)
        return None if serial is None else ("n", repr(serial).removesuffix(".0"), True)

    def text_style(self, texts: Sequence[str], example: Look | None) -> str | None:
        """The example's style, if it is plain to see that none of the texts is `stored`."""
        if example is None:
            return None if any(map(_NUMBER.fullmatch, texts)) else ""
        return None if example.type in ("b", "n", "d") else example.style

    def _reader(self, attributes: str) -> Callable[[str], str]:
        """The function from the content of such a cell's value to its text."""
        look = self.look(attributes)
        kind = kind_of(look.code)
        if look.type == "b":
            return lambda value: "TRUE" if value.strip() in ("1", "true") else "FALSE"
        if look.type == "d":
            return partial(_iso_text, kind)
        if look.type != "n":
            read = self._shared_reader() if look.type == "s" else decoded
            return (lambda value: with_point(read(value))) if self._decimal_comma else read
        if kind is Kind.NUMBER:
            return number_text
        if kind is Kind.PADDED:
            return partial(_padded, look.code)
        return lru_cache(maxsize=1 << 12)(partial(self._serial_text, kind))

    def _shared_reader(self) -> Callable[[str], str]:
        strings = self._package.strings
        return lambda index: strings[int(index)]

    def _serial_text(self, kind: Kind, value: str) -> str:
        """Days since the epoch, to the millisecond. A number that is no date stays a number."""
        try:
            since = timedelta(milliseconds=round(float(value) * DAY * 1000))
            if kind is Kind.DURATION:
                return duration_text(since)
            if since.days == 0 and (kind is not Kind.DATE or self._skips_leap_day):
                return (self._epoch + since).time().isoformat()
            is_early = self._skips_leap_day and 0 < since.days < _LEAP_DAY
            return moment_text(self._epoch + since + timedelta(is_early), kind is not Kind.DATE)
        except OverflowError:
            return number_text(value)

    def _serial(self, text: str, kind: Kind) -> float | None:
        """The number that stands for a date or a time, if `text` is one that a workbook holds."""
        if kind in (Kind.TIME, Kind.DURATION) and (clock := _CLOCK.fullmatch(text)):
            days = (3600 * int(clock[2]) + 60 * int(clock[3]) + float(clock[4])) / DAY
            return days if not clock[1] and (days < 1 or kind is Kind.DURATION) else None
        if _ISO_DATE.fullmatch(text):
            with suppress(ValueError):
                days = (datetime.fromisoformat(text) - self._epoch) / timedelta(1)
                days -= self._skips_leap_day and days < _LEAP_DAY + 1
                return days if days >= 1 else None
        return None


def number_text(value: str) -> str:
    if value.isdigit() and value[0] != "0":
        return value
    text = f"{float(value):.{DIGITS}g}"
    return format(Decimal(text), "f") if "e" in text else text


def moment_text(moment: datetime, has_time: bool) -> str:
    """Midnight is left out unless the cell is known to have a time."""
    text = moment.isoformat(" ")
    return text if has_time else text.removesuffix(" 00:00:00")


def duration_text(duration: timedelta) -> str:
    minutes, seconds = divmod(abs(round(duration.total_seconds())), 60)
    return f"{'-' * (duration.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def is_exact_number(text: str) -> bool:
    """Whether a cell can hold `text` as a number without losing a digit or a leading zero."""
    return bool(_NUMBER.fullmatch(text)) and (
        len(text) <= DIGITS
        or (len(text.replace(".", "").lstrip("-0")) <= DIGITS and len(text) <= 4 * DIGITS)
    )


def _padded(code: str, value: str) -> str:
    text = number_text(value)
    return text.zfill(padded_width(code)) if text.isdigit() else text


def _iso_text(kind: Kind, value: str) -> str:
    with suppress(ValueError):
        return moment_text(datetime.fromisoformat(value.removesuffix("Z")), kind is Kind.MOMENT)
    return value.removeprefix("T").removesuffix("Z")
