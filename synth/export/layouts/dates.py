"""The layouts of dates, such as `3/4/21` or `Jan 5th, 2020`.

A digit's role is the part of the date that changes with it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from synth.export.layouts import any_of, escaped, one_of
from synth.operators.dates.moment import Moment
from synth.operators.dates.reading import MONTH_NAME, MONTH_NUMBERS, STAND_IN_YEAR

Read = Callable[[str], Moment | None]

MOST_LAYOUTS = 16
FLAGS = re.ASCII | re.IGNORECASE | re.DOTALL
CENTURIES = {"20": r"([0-4]\d)", "19": r"([5-9]\d)"}
DAYS_AND_MONTHS = (("01", "02"), ("13", "02"), ("02", "13"), ("31", "02"))  # tried in every layout
PUNCTUATION = "[ -/:-@\\[-^`{-~]+"


class Field(NamedTuple):
    role: str  # Year, Quarter, Month, the month's Name, or Day
    start: int
    end: int


class DateLayout(NamedTuple):
    regex: str  # of the whole text, in any case
    year: str  # a template such as 20\3
    month: str
    day: str
    known: str  # as a `Moment` has it, without the time
    roles: str  # of the regex's groups
    separators: str  # where the text starts with the date and only these part its fields

    @property
    def is_named(self) -> bool:
        """Whether the month is the first three letters of its name."""
        return "N" in self.roles

    @property
    def has_letters(self) -> bool:
        """Whether the regex needs a flag to match in any case."""
        return bool(re.search(r"(?<!\\)[a-z]", self.regex))

    def read(self, text: str) -> date | None:
        if not (found := re.search(self.regex, text, FLAGS)):
            return None
        year, month, day = map(found.expand, (self.year, self.month, self.day))
        try:
            number = MONTH_NUMBERS[month.lower()] if self.is_named else int(month)
            return date(int(year), number, int(day))
        except (KeyError, ValueError):
            return None


class _Sketch(NamedTuple):
    """What the texts of one layout have in common."""

    roles: str
    widths: tuple[int, ...]  # 0 for one or two digits
    known: str


def date_layouts(texts: Sequence[str], read: Read, order: str) -> list[DateLayout] | None:
    """The first that gives a real date decides. None if no layouts agree with the operator."""
    texts = list(dict.fromkeys(v for text in texts for v in (text, *_variants(text, read))))
    gaps: dict[_Sketch, list[list[str]]] = defaultdict(list)
    for text in texts:
        if moment := read(text):
            if not (fields := _fields(text, read, moment)):
                return None
            ends = pairwise([Field("", 0, 0), *fields, Field("", len(text), 0)])
            between = [text[left.end : right.start] for left, right in ends]
            gaps[_sketch(fields, between, moment)].append(between)
    preferred = [alternative[::2] for alternative in order.split(" or ")]
    preferred += [roles.replace("Y", "") for roles in preferred]

    def rank(sketch: _Sketch) -> tuple[int, int]:
        return -len(sketch.known), [*preferred, sketch.roles].index(sketch.roles)

    layouts = [layout for s in sorted(gaps, key=rank) for layout in _layouts(s, gaps[s])]
    agrees = all(_reading(layouts, text) == _date_of(read(text)) for text in texts)
    return layouts if agrees and len(layouts) <= MOST_LAYOUTS else None


def _reading(layouts: Sequence[DateLayout], text: str) -> tuple[date, str] | None:
    return next(((day, own.known) for own in layouts if (day := own.read(text))), None)


def _date_of(moment: Moment | None) -> tuple[date, str] | None:
    return moment and (moment.at.date(), moment.known.removesuffix("T"))


def _variants(text: str, read: Read) -> Iterator[str]:
    """The text with other days and months, which show how the operator orders them."""
    fields = _fields(text, read, moment) if (moment := read(text)) else []
    if len(slots := [field for field in fields if field.role in "DM"]) == 2:
        first, second = slots
        for one, other in DAYS_AND_MONTHS:
            middle = text[first.end : second.start]
            yield text[: first.start] + one + middle + other + text[second.end :]


def _fields(text: str, read: Read, moment: Moment) -> list[Field]:
    """Empty where the date is not simply made of its parts."""
    roles = [""] * len(text)
    for run in re.finditer("[0-9]+", text):
        found = {place: _role(text, place, read, moment) for place in range(*run.span())}
        following = ""
        for place, role in reversed(found.items()):
            if role is None:  # no other digit would do: it is in the tens, or the 0 of a 30th
                role = "D" if (found.get(place - 1), text[place - 1]) == ("D", "3") else following
            roles[place] = following = role
    fields = []
    for role, places in groupby(range(len(text)), roles.__getitem__):
        start, *rest = places
        fields += [Field(role, start, start + 1 + len(rest))] * bool(role)
    if "M" in moment.known and "M" not in roles:
        names = re.finditer(MONTH_NAME, text, FLAGS)
        own = (n for n in names if MONTH_NUMBERS[n[0][:3].lower()] == moment.at.month)
        fields += [Field("N", *name.span()) for name in own][:1]
    fields.sort(key=lambda field: field.start)
    parts = sorted(field.role.replace("N", "M") for field in fields)
    expected = set(moment.known) - set("WT") - ({"Q"} if "M" in moment.known else set())
    return fields if parts == sorted(expected) else []


def _role(text: str, place: int, read: Read, moment: Moment) -> str | None:
    """Empty for a digit that is no part of the date. None where no other digit shows which."""
    for digit in "1023456789".replace(text[place], ""):
        if other := read(text[:place] + digit + text[place + 1 :]):
            parts = zip("YMD", moment.at.timetuple(), other.at.timetuple(), strict=False)
            changed = "".join(role for role, old, new in parts if old != new)
            if len(changed) <= 1 and other.known == moment.known:
                return changed if "M" in moment.known else changed.replace("M", "Q")
    return None


def _sketch(fields: Sequence[Field], gaps: Sequence[str], moment: Moment) -> _Sketch:
    roles = "".join(field.role for field in fields)
    is_packed = "N" not in roles and "" in gaps[1:-1]
    widths = ((f.end - f.start) * (is_packed or f.role == "Y") for f in fields)
    return _Sketch(roles, tuple(widths), moment.known.removesuffix("T"))


def _layouts(sketch: _Sketch, found: Sequence[Sequence[str]]) -> Iterator[DateLayout]:
    roles, is_whole = sketch.roles, len(sketch.roles) == 3
    before, *between, after = ([gap.lower() for gap in gaps] for gaps in zip(*found, strict=True))
    name = f"({'|'.join(MONTH_NUMBERS)})" if any(before) else "([a-z]{3})"
    groups = {"N": name + "[a-z]*", "Q": "([1-4])"}
    for role, width in zip(roles, sketch.widths, strict=True):
        groups.setdefault(role, rf"(\d{{{width}}})" if width else r"(\d\d?)")
    gaps = [_gap(own, is_named="N" in roles) for own in between]
    start = _start(before) if is_whole else _context(before)
    end = _end(after, sketch) if is_whole else _context(after)
    place = {role.replace("N", "M"): f"\\{n}" for n, role in enumerate(roles, start=1)}
    centuries = CENTURIES if groups.get("Y") == r"(\d{2})" else {"": groups.get("Y", "")}
    quarters = {str(3 * q - 2): f"({q})" for q in range(1, 5)} if "Q" in roles else {"1": ""}
    separators = "".join(gap for own in between for gap in own) + " " * any(after)
    is_split = is_whole and not any(before) and all(gap[:1] in ("", " ") for gap in after)
    is_split &= all(re.fullmatch(PUNCTUATION, gap) for own in between for gap in own)
    for century, year in centuries.items():
        for month, quarter in quarters.items():
            fields = [(groups | {"Y": year, "Q": quarter})[role] for role in roles]
            yield DateLayout(
                f"^{start}{''.join(map(str.__add__, fields, [*gaps, end]))}$",
                century + place.get("Y", str(STAND_IN_YEAR)),
                place.get("M", month),
                place.get("D", "1"),
                sketch.known,
                roles,
                "".join(sorted(set(separators))) * is_split,
            )


def _gap(gaps: Sequence[str], *, is_named: bool) -> str:
    """Between numbers the marks must stay as they are, since they may decide the order."""
    if not any(gaps) or not all(re.fullmatch(f"(?:{PUNCTUATION})?", gap) for gap in gaps):
        return any_of(list(map(_generalised, gaps)))
    if is_named:
        return r"\W*" if "" in gaps else r"\W+"
    return one_of("".join(gaps)) + "+" * any(gap[1:] for gap in gaps)


def _generalised(text: str) -> str:
    classes = (r"\d+", "[a-z]+", r"\W+")
    tokens = re.finditer(f"([0-9]+)|([a-z]+)|({PUNCTUATION})|.", text, re.DOTALL)
    return "".join(classes[t.lastindex - 1] if t.lastindex else escaped(t[0]) for t in tokens)


def _has_digits(texts: Sequence[str]) -> bool:
    return bool(re.search("[0-9]", "".join(texts)))


def _start(texts: Sequence[str]) -> str:
    return r"(?:.*?\D)??" if _has_digits(texts) else r"\D*" * any(texts)


def _end(texts: Sequence[str], sketch: _Sketch) -> str:
    """Anything may follow a whole date, but for what would make its last number another."""
    if any(text[:1].isdigit() for text in texts):
        return r"(?:\d{4}|\d{6})?(?:\D.*)?"
    if "N" in sketch.roles and sketch.roles.endswith("Y"):
        return r"(?:[^\d:a-su-z].*)?"
    return r"(?:\D.*)?" if sketch.widths[-1] == 4 else r"(?:[^\d:].*)?"


def _context(texts: Sequence[str]) -> str:
    """Beside a part of a date, a number could be the rest of it."""
    return any_of(list(map(_generalised, texts))) if _has_digits(texts) else r"\D*" * any(texts)
