"""Writing dates and times: by TEXT as far as its codes go, and field by field beyond that."""

import re
from collections.abc import Sequence
from itertools import takewhile

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.cells import NUDGE
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.number_writing import with_ordinal_ending
from synth.export.excel.operands import SHIFT_YEARS, Interval, Text, When
from synth.export.operands import Fixed, MismatchError
from synth.operators.dates.writing import DATE_FIELDS, format_parts

Part = tuple[str, str]  # a field, or else plain text

CODES = {
    **{field: field.lower() for field in ("YYYY", "YY", "MMMM", "MMM", "MM", "M", "DD", "D")},
    **{
        field: field.lower()
        for field in ("dddd", "ddd", "HH", "H", "hh", "h", "mm", "m", "ss", "s")
    },
    "A": "AM/PM",
}
ALONE = {  # those that TEXT cannot write, or not without their neighbours
    "Q": "ROUNDUP(MONTH({0})/3,0)",
    "DDDD": 'TEXT(INT({0})-DATE(YEAR({0}),1,0),"000")',
    "DDD": "INT({0})-DATE(YEAR({0}),1,0)",
    "dd": 'LEFT(TEXT({0},"ddd"),2)',
    "E": "WEEKDAY({0},2)",
    "F": "ROUNDUP(DAY({0})/7,0)",
    "GGGG": "YEAR({0}+4-WEEKDAY({0},2))",
    "WW": 'TEXT(ISOWEEKNUM({0}),"00")',
    "W": "ISOWEEKNUM({0})",
    "hh": 'TEXT(MOD(HOUR({0})+11,12)+1,"00")',
    "h": "MOD(HOUR({0})+11,12)+1",
    "mm": 'TEXT(MINUTE({0}),"00")',
    "m": "MINUTE({0})",
    "ss": 'TEXT(SECOND({0}),"00")',
    "s": "SECOND({0})",
    "A": 'IF(HOUR({0})<12,"AM","PM")',
    "a": 'IF(HOUR({0})<12,"am","pm")',
    "P": 'IF(HOUR({0})<12,"A","P")',
    "p": 'IF(HOUR({0})<12,"a","p")',
    "X": "ROUND(({0}-DATE(1970,1,1))*86400,0)",
}
SHIFTED = {  # those that would show the shift of an early date
    "YYYY": f'TEXT(YEAR({{0}})-{SHIFT_YEARS},"0000")',
    "GGGG": f'TEXT({ALONE["GGGG"]}-{SHIFT_YEARS},"0000")',
    "X": ALONE["X"].replace("1970", str(1970 + SHIFT_YEARS)),
}
# In a format, m is the minute only after the hour, and the hour is of 12 only beside AM/PM.
READABLE = re.compile(r"[YMDd]*(?:H(?:ms?)?|h(?:ms?)?A)?[YDd]*")
BARE = " -/:.,()"  # need no backslash


@form()
def format_date(xl: Excel, moment: When, layout: Fixed[str]) -> Text:
    parts = format_parts(layout)
    fields = [field for field, _ in parts if field]
    if not fields:
        return xl.text(FAILURE)
    if any(field.startswith("S") for field in fields):
        raise MismatchError("fractions of a second")
    needed = set("".join(DATE_FIELDS[field][0] for field in fields))
    timed = "T" in needed or "X" in fields
    at = moment.serial((needed - {"T"}).issubset, timed)
    if timed:
        at = xl.let(at + NUDGE, "time")
    pieces: list[str] = []
    shifted = SHIFTED if moment.is_early else {}
    while parts:
        size = _longest_format(list(takewhile(lambda part: part[0] not in shifted, parts)))
        if not parts[0][0]:
            size = len(plain := [text for _, text in takewhile(lambda part: not part[0], parts)])
            pieces.append(xl.literal("".join(plain)))
        elif size:
            pieces.append(_by_text(xl, at, parts[:size]))
        else:
            pieces.append(_alone(xl, at, parts[0][0], shifted))
        parts = parts[size or 1 :]
    is_number = not pieces[1:] and not (ALONE | shifted).get(fields[0], "TEXT").startswith("TEXT")
    return xl.text("&".join(pieces) + '&""' * is_number, "text")


def _longest_format(parts: Sequence[Part]) -> int:
    """How many of the first parts one TEXT can write. It starts and ends with a field."""
    longest, letters, previous = 0, "", ""
    for size, (field, plain) in enumerate(parts, start=1):
        is_run = field and previous[:1].lower() == field[0].lower()  # as in mm and m, or D and ddd
        if is_run or not (field in CODES if field else letters and re.fullmatch("[ -~]", plain)):
            break
        letters, previous = letters + field[:1], field
        if field and READABLE.fullmatch(letters):
            longest = size
    return longest


def _by_text(xl: Excel, at: str, parts: Sequence[Part]) -> str:
    codes = (CODES[f] if f else plain if plain in BARE else f"\\{plain}" for f, plain in parts)
    return f"TEXT({at},{xl.literal(''.join(codes))})"


def _alone(xl: Excel, at: str, field: str, shifted: dict[str, str]) -> str:
    if field == "Do":
        return with_ordinal_ending(xl, f"DAY({at})")
    return xl.let((ALONE | shifted)[field].format(at), "part")


@form()
def format_period(xl: Excel, span: Interval, layout: Fixed[str], separator: Text) -> Text:
    start, end = (format_date(xl, moment, layout) for moment in (span.start, span.end))
    return xl.text(f"{start}&{separator}&{end}", "period")
