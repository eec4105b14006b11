"""Quantities with units, in one part or several: 860g, 72°F, 3'-5 1/2"."""

import re
from decimal import Decimal
from functools import lru_cache

from synth.operators.arithmetic import EXACT, absolute, divide, negate, quotient
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import (
    FRACTION_SPELLINGS,
    QUANTITY,
    SPACING,
    quantity_value,
    rewritten,
    settled,
)
from synth.operators.numerals.units import MINOR_UNITS, Unit, spellings, units
from synth.operators.numerals.writing import format_number, rounded_as

BITS = (("([0-9] ?)b([^A-Za-z]|$)", r"\1bit\2"),)  # the one spelling whose case matters
MEASURE_SPELLINGS = (
    *FRACTION_SPELLINGS,
    ("[0-9]e[-+]?[0-9].*", ""),  # the exponent must not pass for the number
    ("[′’‘]", "'"),
    ("[″”“]|''", '"'),
    ("[µμ]", "u"),
    (r"\^?[2²]( |$)", r"2\1"),
    (r"\^?[3³]( |$)", r"3\1"),
    ("℃", "c"),
    ("℉", "f"),
    ("[°º˚]|deg(?:rees?)?", " "),
    ("square", "sq"),
    ("cubic", "cu"),
    (" per ", "/"),
    ("([a-z'\"])[-.,]", r"\1 "),
    ("([0-9])-([a-z])", r"\1 \2"),
    (" and | [&+] ", " "),
    *SPACING,
)
BARE_QUANTITY = f"^[+]?(-?)({QUANTITY})$"
MOST_PARTS = 4
PACK = "(?:^|[^0-9.,])([0-9]{1,6}) ?[x×*] ?[0-9.]"
PACK_AFTER = "[0-9] ?[a-z]+ ?[x×*] ?([0-9]{1,6})$"

SCALES = {  # the step, and the names
    "KB": (1024, ("B", "KB", "MB", "GB", "TB", "PB")),
    "KiB": (1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")),
    "K of 1024": (1024, ("B", "K", "M", "G", "T", "P")),
    "KB of 1000": (1000, ("B", "KB", "MB", "GB", "TB", "PB")),
    "kB": (1000, ("B", "kB", "MB", "GB", "TB", "PB")),
    "K": (1000, ("", "K", "M", "B", "T")),
    "k M B": (1000, ("", "k", "M", "B", "T")),
    "k m bn": (1000, ("", "k", "m", "bn", "tn")),
    "K M bn": (1000, ("", "K", "M", "bn", "tn")),
    "thousand": (1000, ("", "thousand", "million", "billion", "trillion")),
    "kg": (1000, ("g", "kg")),
    "km": (1000, ("m", "km")),
}


@operator()
def parse_measure(text: str, unit: str) -> Number | None:
    """The first quantity in the text, such as 860g or 5 lb 3 oz, converted to the unit."""
    return parse_measure_from(text, unit, unit)


@operator()
def parse_measure_from(text: str, unit: str, bare: str) -> Number | None:
    """As `parse_measure`, where a number with no unit is in the second one."""
    dimension, plain = units()[unit].dimension, plain_measure(text)
    if alone := re.search(BARE_QUANTITY, plain):
        size = quantity_value(alone[2])
        return convert_unit(negate(size) if alone[1] else size, bare, unit)
    start, part = measure_patterns(dimension)
    if not (first := re.search(start, plain)):
        return None
    parts: list[Unit] = []
    total, rest = Decimal(0), first[2]
    while len(parts) < MOST_PARTS and (match := re.search(part, rest)):
        found = spellings(dimension)[match[2]]
        if parts and not (found.family == parts[-1].family and found.size < parts[-1].size):
            break
        total, rest = EXACT.fma(quantity_value(match[1]), found.size, total), match[3]
        parts.append(found)
    last = parts[-1]
    if last.name in MINOR_UNITS and (tail := re.search(f"^ ?({QUANTITY})$", rest)):
        total = EXACT.fma(quantity_value(tail[1]), units()[MINOR_UNITS[last.name]].size, total)
    return _in_unit(EXACT.add(negate(total) if first[1] else total, last.zero), unit)


@operator()
def convert_unit(number: Number, source: str, unit: str) -> Number | None:
    """A number of one unit, in another of the same dimension."""
    given = units()[source]
    if given.dimension != units()[unit].dimension:
        return None
    return _in_unit(EXACT.fma(number, given.size, given.zero), unit)


@operator()
def pack_count(text: str) -> int:
    """How many a pack holds: 6 for "6 x 330ml" or "330ml x 6", and 1 where it does not say."""
    text = rewritten(text.lower(), SPACING)
    match = re.search(PACK, text) or re.search(PACK_AFTER, text)
    return int(match[1]) if match else 1


@operator()
def format_in_two(number: Number, size: int, separator: str, layout: str) -> str:
    """How many times the size fits, the separator, and the rest by the format: 71 as 5'11."""
    shown = absolute(rounded_as(number, layout))
    count = quotient(shown, size)
    rest = settled(EXACT.subtract(shown, count * size))
    return f"{'-' * (number < 0 < shown)}{count}{separator}{format_number(rest, layout)}"


@operator()
def format_scaled(number: Number, scale: str, gap: str, layout: str, unscaled: str) -> str:
    """In the largest unit of a scale that it reaches: 1.5 MB. The smallest has its own format."""
    step, names = SCALES[scale]
    power = sum(absolute(Decimal(number)) >= step**n for n in range(1, len(names)))
    scaled = settled(divide(number, step**power))
    digits = format_number(scaled, layout if power else unscaled)
    return digits + gap + names[power] if names[power] else digits


@lru_cache(maxsize=1024)
def plain_measure(text: str) -> str:
    """With one spelling for each mark, and in lower case."""
    return rewritten(rewritten(text, BITS).lower(), MEASURE_SPELLINGS)


def measure_patterns(dimension: str) -> tuple[str, str]:
    """Regexes for a quantity's sign and the text from there on; and for a part and what follows."""
    unit, end = "|".join(spellings(dimension)), "(?:[^a-z].*)?"
    return (
        f"(?:^|[^-0-9.,/])(-?)((?:{QUANTITY}) ?(?:{unit}){end})$",
        f"^ ?({QUANTITY}) ?({unit})({end})$",
    )


def _in_unit(size: Decimal, unit: str) -> Number:
    return settled(divide(EXACT.subtract(size, units()[unit].zero), units()[unit].size))
