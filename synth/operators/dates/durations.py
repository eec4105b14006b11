"""Lengths of time, such as 2h45 or 1:30:15, as numbers of some unit."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from synth.operators.cues import Options, cue
from synth.operators.dates.calculating import UNIT_SECONDS
from synth.operators.dates.writing import format_parts
from synth.operators.declaration import Number, operator
from synth.operators.roles import Role

DURATION_CONTEXT = Context(prec=28, rounding=ROUND_HALF_UP)
LETTER_SECONDS = {unit[0]: seconds for unit, seconds in UNIT_SECONDS.items()}
NEXT_SMALLER = {"w": "d", "d": "h", "h": "m", "m": "s"}
DURATION_FIELDS = {
    "D": "d",
    "DD": "d",
    "H": "h",
    "HH": "h",
    "m": "m",
    "mm": "m",
    "s": "s",
    "ss": "s",
}

CLOCK_DURATION = r"(?<![\d:])(\d{1,9}):([0-5]?\d)(?::([0-5]?\d(?:\.\d{1,9})?))?(?![\d:])"
NAMED_DURATION = (
    r"(?<![\d.])(\d{1,12}(?:\.\d{1,9})?) ?(?=([wdhms]))"
    r"(?:w(?:ks?|eeks?)?|d(?:ays?)?|h(?:rs?|ours?)?|m(?:ins?|inutes?)?|s(?:ecs?|econds?)?)"
    r"(?:(?![a-z])|(?=t\d))(?: ?(\d\d?)\s*$)?"
)
UNREADABLE_DURATION = (  # parts that would otherwise be dropped, or misread
    r"\d ?(?:y|yrs?|years?|mos?|months?|ms|millis\w*)\b|\bp\d+[ym]|\d\.\d+:\d"
    r"|\d[,/]\d+ ?(?:[wdhms](?![a-z])|wk|week|day|hr|hour|min|sec)"
)


@operator(
    role=Role.READER, cues=cue(r"(?i)\d(:\d| ?[wdhms])", "minutes", "hours", "seconds", "days")
)
def parse_duration(text: str, unit: str) -> Number | None:
    """A length of time such as 2h45, 1 day 3 hours or 1:30:15, counted in the unit."""
    amounts, text = [], text.lower()
    if re.search(UNREADABLE_DURATION, text, re.ASCII):
        return None
    for amount, letter, rest in re.findall(NAMED_DURATION, text, re.ASCII):
        amounts += [(amount, letter), (rest, NEXT_SMALLER.get(letter, ""))]
    if clock := re.search(CLOCK_DURATION, text, re.ASCII):
        # Counted in seconds, 3:45 is minutes and seconds; otherwise it is hours and minutes.
        letters = "ms" if clock[3] is None and unit.startswith("second") else "hms"
        amounts += zip(clock.groups(), letters, strict=False)
    seconds = Decimal(0)
    for amount, letter in amounts:
        if amount:
            seconds = DURATION_CONTEXT.fma(Decimal(amount), LETTER_SECONDS[letter], seconds)
    if re.match(r"\s*[-−]\d", text):
        seconds = DURATION_CONTEXT.minus(seconds)
    length = UNIT_SECONDS[unit.removesuffix("s")]
    return DURATION_CONTEXT.divide(seconds, length) if amounts else None


def _clocks_shown(outputs: str, _number: Number) -> list[Options]:
    is_clock = re.match(r"\d+:\d\d:\d\d$", outputs, re.MULTILINE)
    return [("seconds", layout) for layout in ("H:mm:ss", "HH:mm:ss") if is_clock]


@operator(
    role=Role.WRITER,
    cues=_clocks_shown,
    witnesses=(lambda text: [parse_duration(text, "seconds")], None, None),
)
def format_duration(number: Number, unit: str, layout: str) -> str:
    """Writes so many units with the fields D, H, m and s. The largest field has no limit."""
    parts, sizes = _duration_layout(layout)
    seconds = DURATION_CONTEXT.multiply(number, UNIT_SECONDS[unit.removesuffix("s")])
    rest, counts = abs(int(DURATION_CONTEXT.to_integral_value(seconds))), {}
    for size in sizes:
        counts[size], rest = divmod(rest, size)
    written = [str(counts[size]).zfill(len(text)) if size else text for size, text in parts]
    return "-" * (seconds < 0) + "".join(written)


@lru_cache(maxsize=1024)
def _duration_layout(layout: str) -> tuple[list[tuple[int, str]], list[int]]:
    """Each part's seconds (0 for plain text) and text; then the seconds, largest first."""
    parts = [
        (LETTER_SECONDS[DURATION_FIELDS[field]], field) if field else (0, plain)
        for field, plain in format_parts(layout)
    ]
    return parts, sorted({size for size, _ in parts if size}, reverse=True)
