"""Digits in any base, and the codes of characters."""

import re
from collections.abc import Iterator

from synth.operators.cues import Options, cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.writing import natural
from synth.operators.roles import Role

DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
PREFIXES = {2: "0[bB]", 8: "0[oO]", 16: "0[xX]|#"}
LONGEST_NUMERAL = 64
SURROGATES = range(0xD800, 0xE000)


def _bases_shown(cells: str) -> Iterator[Options]:
    """The least base whose digits spell every cell, and 16 where no letter shows it."""
    lines = re.sub(r"[ _]", "", cells).split()
    bases = [b for b in (2, 8, 16, 36) if all(re.search(base_pattern(b), line) for line in lines)]
    return ((base,) for base in bases if base in (bases[0], 16))


@operator(role=Role.READER, cues=_bases_shown)
def parse_base(text: str, base: int) -> int | None:
    """The text as one number in a base up to 36, after any 0b, 0o or 0x. Spaces are skipped."""
    match = re.search(base_pattern(base), re.sub(r"[\s_]", "", text))
    return int(match[1], base) if match else None


@operator(role=Role.WRITER, cues=cue("[A-Za-z][0-9]|[0-9][A-Za-z]"))
def to_base36(number: Number) -> str | None:
    """A natural number below 2^63 in digits and capital letters."""
    rest, digits = natural(number), ""
    while rest:
        rest, digit = divmod(rest, len(DIGITS))
        digits = DIGITS[digit] + digits
    return (digits or "0") if number < 1 << 63 else None


@operator(role=Role.READER, cues=cue(r"\A\D$"))
def character_code(text: str) -> int | None:
    """The Unicode number of a text's only character."""
    return ord(text) if len(text) == 1 else None


@operator(role=Role.WRITER, cues=cue(r"\A.$"))
def to_character(number: Number) -> str | None:
    """The character with this Unicode number, which is not 0."""
    point = natural(number)
    return chr(point) if point and point not in SURROGATES else None


def base_pattern(base: int) -> str:
    prefix = f"(?:{PREFIXES[base]})?" if base in PREFIXES else ""
    return f"^{prefix}([{DIGITS[:base]}{DIGITS[10:base].lower()}]{{1,{LONGEST_NUMERAL}}})$"
