"""Recognising numbers anywhere in a text, with their signs and separators."""

import re
from decimal import Decimal
from functools import cache

from synth.operators.cues import cue
from synth.operators.declaration import Number, operator
from synth.operators.roles import Role

CURRENCY_SIGN = r"(?:[$€£¥₹] ?)?"
CURRENCY_NAME = r"(?:[$€£¥₹] ?|[A-Z]{3} ?)?"
MAGNITUDES = {
    "k": 3, "thousand": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "million": 6,
    "b": 9, "bn": 9, "billion": 9, "t": 12, "tn": 12, "trillion": 12,
}  # fmt: skip
SPACED_NUMERAL = r"[^0-9]*[1-9][0-9]{0,2}(?: [0-9]{3}){1,9}(?:\.[0-9]+)?[^0-9]*"
MORE_DIGITS = r"[.,eE][0-9]"  # after a numeral, they show that it was read only in part
MOST_DIGITS = 60  # in a row; more is an identifier


@operator(role=Role.NUMERAL)
def parse_number(text: str) -> Number | None:
    """The first number in the text. Commas group digits; -5, 5- and (5) are negative.

    It fails on one that is written another way, such as 1,23 or 1.234,5.
    """
    match = _first_numeral(text, ".")
    return numeral_value(match) if match else None


@operator(role=Role.READER, cues=cue(r"\d,\d|\d[. ]\d{3}\b"))
def parse_decimal_comma(text: str) -> Number | None:
    """The first number in the text, where a comma is the decimal mark: 1.234,5 or 1 234,5."""
    match = _first_numeral(text, ",")
    return numeral_value(match) if match else None


@operator(role=Role.NUMERAL)
def numeral_at(text: str, index: int) -> Number:
    """One of the numbers in the text, with its sign, counting from 0, or from -1 at the end."""
    return numeral_value(list(numeral_pattern(".").finditer(text))[index])


@operator(role=(Role.READER, Role.QUANTITY), cues=cue(rf"(?i)\d ?({'|'.join(MAGNITUDES)})\b"))
def parse_abbreviated(text: str) -> Number | None:
    """The first number in the text, scaled by any K, M, B or T after it: 1.2K is 1200."""
    match = _first_numeral(text, ".")
    if not match:
        return None
    word = re.match(r" ?([a-z]*)", match.string[match.end() :].lower())
    sign, digits, exponent = Decimal(numeral_value(match)).as_tuple()
    return Decimal((sign, digits, int(exponent) + MAGNITUDES.get(word[1] if word else "", 0)))


@operator(role=Role.READER, cues=cue(r"(?i)^(0x|#)?[0-9a-f]*[a-f]|^0x"))
def parse_hex(text: str) -> int | None:
    """The text as one hexadecimal number, after any 0x or #."""
    match = re.fullmatch(r"\s*(?:0[xX]|#)?([0-9a-fA-F]{1,32})\s*", text)
    return int(match[1], 16) if match else None


@cache
def numeral_pattern(mark: str) -> re.Pattern[str]:
    """A hyphen after a letter or digit is no sign, and brackets count only around a whole cell."""
    group, point = (",", r"\.") if mark == "." else ("[. ]", ",")
    digits = f"[0-9]{{1,{MOST_DIGITS}}}"
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:(?:{group}|['’\u00a0\u202f])[0-9]{{3}}){{1,9}}"
        rf"|[1-9][0-9]?(?:{group}[0-9]{{2}}){{1,9}}{group}[0-9]{{3}}"
    )
    return re.compile(
        rf"(?P<open>^ *{CURRENCY_NAME}\( ?(?:[A-Z]{{3}} )?)?"
        rf"(?P<minus>(?<![\w%)-])[-−–])?{CURRENCY_SIGN}(?<![0-9])"
        rf"(?P<whole>{grouped}|{digits}|(?<![\w.,])(?={point}[0-9]))(?![0-9])"
        rf"(?:{point}(?P<fraction>{digits}))?"
        r"(?P<exponent>(?(fraction)[eE][-+]?|[eE][-+])[0-9]{1,3}(?![0-9]))?"
        r"(?P<close>(?(open) ?(?:[%$€£]|[A-Z]{3})?\) *$|-(?! *[\w$€£¥₹(-])))?"
    )


def _first_numeral(text: str, mark: str) -> re.Match[str] | None:
    """Plain spaces group digits only where the text holds no other number."""
    if mark == "." and " " in text and re.fullmatch(SPACED_NUMERAL, text):
        text = re.sub(r"(?<=[0-9]) (?=[0-9])", ",", text)
    match = numeral_pattern(mark).search(text)
    if match and match.end() < len(text) and re.match(MORE_DIGITS, text[match.end() :]):
        return None
    return match


def numeral_value(match: re.Match[str]) -> Number:
    """It keeps the decimal places that were written."""
    _, minus, whole, fraction, exponent, close = match.groups()
    digits = whole if whole.isdigit() else "".join(filter(str.isdigit, whole))
    signed = "-" + digits if minus or close else digits
    return (
        Decimal(f"{signed}.{fraction or ''}{exponent or ''}")
        if fraction or exponent
        else int(signed)
    )
