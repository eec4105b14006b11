"""The regexes of `operators.dates.reading`, for SQL.

DuckDB's regexes cannot look around, so these match the characters beside a date as well.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from synth.operators.dates.reading import (
    MONTH_NAME,
)

SPACE = "[\t-\r ]"
START, END = r"(?:^|[^\d])", r"(?:[^\d]|$)"
WORD_START, WORD_END = r"(?:^|[^a-z\d_])", r"(?:[^a-z\d_]|$)"
MONTH = MONTH_NAME.removeprefix("(?<![a-z])").removesuffix("(?![a-z])")
MONTH_START, MONTH_END = "(?:^|[^a-z])", "(?:[^a-z]|$)"
FILLER = "[-\t-\r ,./_']"
GAP, WIDE_GAP, ORDINAL = f"{FILLER}{{0,3}}", f"{FILLER}{{1,3}}", "(?:st|nd|rd|th)"
DAY_AND_MONTH = rf"(\d\d?)(?:{GAP}|{ORDINAL}?{GAP}of |{ORDINAL}{WIDE_GAP}){MONTH}"
YEAR, YEAR_END = r"(\d{4}|\d\d)", r"(?:[^a-su-z\d]|$)"
NO_MORE_DIGITS = "[\t-\r ,]*(?:[^\t-\r ,\\d]|$)"
SEPARATORS = "-/._\\"
CLOCK = r"\d\d?:\d\d?(?::\d\d?(?:[.,:]\d{1,9})?)?"
CLOCK_START, CLOCK_END = r"(?:^|[^\d+])", rf"(?:[^\d:]|:{END}|$)"
HOUR = r"\d\d?(?:\.\d\d)?"


class DateForm(NamedTuple):
    """A regex for three parts of a date, between those for what stands on either side of it."""

    start: str
    parts: str
    end: str


def numbers_form(separators: Sequence[str]) -> DateForm:
    """The same separator stands twice; the middle part has both."""
    escaped = [s.replace("\\", "\\\\").replace(".", r"\.") for s in separators]
    middles = "|".join(rf"{separator}\d\d?{separator}" for separator in escaped)
    parts = rf"(\d{{4}}|\d\d?)({middles})(\d{{4}}|\d\d?)"
    return DateForm(rf"(?:^|[^\d.]|{START}\.)", parts, rf"(?:[^\d.]|\.{END}|$)")


MARKS = [first + second for first, second in product(SEPARATORS, ("", "-", " "))]
NAMED_FORMS = (
    DateForm(START, f"{DAY_AND_MONTH}{GAP}{YEAR}", YEAR_END),
    DateForm(
        MONTH_START, rf"{MONTH}(?:{GAP}|{WIDE_GAP}the )(\d\d?){ORDINAL}?{WIDE_GAP}{YEAR}", YEAR_END
    ),
    DateForm(START, rf"(\d{{4}}){GAP}{MONTH}{GAP}(\d\d?){ORDINAL}?", END),
)
