"""The layouts of times of day, alone or beside a date."""

import re
from collections.abc import Sequence
from datetime import time

from synth.export.layouts.dates import FLAGS, Read

# Each is searched for in any case. Its groups are the hour, the minute, the second, the fraction
# of a second, and `a` or `p`.
COLONS = r"(?:^|[^\d+])(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,:](\d+))?)?(?: ?([ap])(?:\.?m|$))?"
HOUR = r"(?:^|[^\d+])(\d\d?)(?:\.(\d\d))?()() ?([ap])\.?m"
BARE = r"^ *(\d\d?)(?:[.h ]?(\d\d)(?:[.m ]?(\d\d)s?)?)?() ?(?:h|hrs|([ap])\.?m?\.?)? *$"
PACKED = r"\d{8}[t_ -]?(\d\d)(\d\d)(\d\d)?()()"
AFTER_DATE = r"\d(?:[t_]|,? +(?:at )?)(\d\d?)[.h]?(\d\d)(?:[.m]?(\d\d))?()() ?(?:z|h|hrs)? *$"


def clock_layouts(texts: Sequence[str], read: Read, *, has_date: bool) -> list[str] | None:
    """The first that is found decides, and a date with none is at midnight.

    None if no layouts agree with the operator.
    """
    offered = (COLONS, HOUR, PACKED, AFTER_DATE) if has_date else (COLONS, HOUR, BARE)
    times = {text: moment.at.time() for text in texts if (moment := read(text))}
    timed = [text for text in times if "T" in getattr(read(text), "known", "")]
    first = {next((r for r in offered if re.search(r, text, FLAGS)), None) for text in timed}
    layouts = [regex for regex in offered if regex in first] or [COLONS]
    otherwise = time() if has_date else None
    expected = times if has_date else dict.fromkeys(texts) | times
    agrees = all(_reading(layouts, text, otherwise) == at for text, at in expected.items())
    return layouts if agrees else None


def _reading(layouts: Sequence[str], text: str, otherwise: time | None) -> time | None:
    if not (found := next(filter(None, (re.search(r, text, FLAGS) for r in layouts)), None)):
        return otherwise
    *numbers, fraction, half = found.groups("")
    hour, minute, second = (int(number or 0) for number in numbers)
    if hour > (12 if half.lower() == "a" else 23) or max(minute, second) > 59:
        return None
    hour = hour % 12 + 12 * (half.lower() == "p") if half and hour <= 12 else hour
    return time(hour, minute, second, int(fraction[:6].ljust(6, "0")))
