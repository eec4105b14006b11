"""Offsets from UTC, and summer time. No time zone database is read, so the meanings stay fixed."""

import re
from datetime import datetime, timedelta

from synth.operators.cues import cue
from synth.operators.dates.moment import WHOLE_DATE, Moment
from synth.operators.declaration import operator
from synth.operators.roles import Role

ZONE_MINUTES = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 60, "WEST": 60, "CET": 60, "CEST": 120,
    "EET": 120, "EEST": 180, "SAST": 120, "MSK": 180, "GST": 240, "IST": 330, "SGT": 480,
    "HKT": 480, "AWST": 480, "JST": 540, "KST": 540, "ACST": 570, "AEST": 600, "AEDT": 660,
    "NZST": 720, "NZDT": 780, "BRT": -180, "AST": -240, "ADT": -180, "EST": -300, "EDT": -240,
    "CST": -360, "CDT": -300, "MST": -420, "MDT": -360, "PST": -480, "PDT": -420, "AKST": -540,
    "AKDT": -480, "HST": -600,
}  # fmt: skip
OFFSET = (
    r"(?:^ *|UTC ?|GMT ?|:[0-9][0-9](?:\.[0-9]+)? ?(?:[AP]M ?)?)"
    r"([-+])([01][0-9]|[0-9])(?::?([0-5][0-9]))?(?:[^0-9.:]|$)"
)
ZONE_NAME = f"(?:^|[^A-Za-z])({'|'.join(ZONE_MINUTES)})(?:[^A-Za-z]|$)"
SUMMERS = {  # its start and end: the month, the earliest day for the Sunday, and the hour
    "US": ((3, 8, 2), (11, 1, 1)),
    "EU": ((3, 25, 1), (10, 25, 1)),
}


@operator(role=Role.READER, cues=cue(f"{OFFSET}|{ZONE_NAME}"))
def utc_offset(text: str) -> int | None:
    """The minutes ahead of UTC that a text names: +05:30, -0800, UTC+2, Z or EST."""
    if offset := re.search(OFFSET, text):
        return int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    name = re.search(ZONE_NAME, text)
    return ZONE_MINUTES[name[1]] if name else None


@operator()
def summer_time(moment: Moment, rule: str) -> Moment | None:
    """An hour later in summer, by the rule since 2007: "US" for standard time, "EU" for UTC."""
    if not moment.known.startswith(WHOLE_DATE):
        return None
    days = (datetime(moment.at.year, *change) for change in SUMMERS[rule])
    start, end = (day + timedelta(6 - day.weekday()) for day in days)
    return Moment(moment.at + timedelta(hours=start <= moment.at < end), moment.known)
