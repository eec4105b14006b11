"""Angles and map coordinates, in degrees, minutes and seconds."""

import re
from decimal import Decimal

from synth.operators.arithmetic import EXACT, divide, negate
from synth.operators.cues import cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import settled
from synth.operators.roles import Role

PART = r"([0-9]{1,3}(?:\.[0-9]{1,12})?)"
ANGLE = (  # what leads up to it; its three parts; a point of the compass after it
    f"^([^0-9]*){PART}(?:[°º˚d: ]+{PART}(?:[′’'m: ]+{PART})?)?"
    "[°º˚′’'″”\"s ]*([NSEW]?)(?:[^0-9.].*)?$"
)
NEGATIVE_LEAD = "(?:[-−]|(?:^|[^A-Za-z])[SW] ?)$"


@operator(
    role=(Role.READER, Role.QUANTITY),
    cues=cue(r"\d ?[°º˚] ?\d|\d[°º˚'\"″]? ?[NSEW]\b|\b[NSEW] ?\d+[°º˚ ]"),
)
def parse_degrees(text: str) -> Number | None:
    """The first angle in the text, such as 40°26'46"N, in degrees. South and west are negative."""
    if not (match := re.search(ANGLE, text.replace("\n", " "))):
        return None
    lead, *parts, point = match.groups("0")
    seconds = Decimal(0)
    for part in parts:
        seconds = EXACT.fma(seconds, 60, Decimal(part))
    is_negative = point in ("S", "W") or re.search(NEGATIVE_LEAD, lead)
    return settled(divide(negate(seconds) if is_negative else seconds, 3600))
