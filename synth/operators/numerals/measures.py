"""Quantities with units, in one part or several: 860g, 72°F, 3'-5 1/2"."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import product

from synth.operators.arithmetic import EXACT, absolute, divide, negate, quotient
from synth.operators.cues import Options, cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import (
    FRACTION_SPELLINGS,
    QUANTITY,
    SPACING,
    quantity_value,
    rewritten,
    settled,
)
from synth.operators.numerals.units import DIMENSIONS, MINOR_UNITS, Unit, spellings, units
from synth.operators.numerals.writing import SHORT_LAYOUTS, format_number, rounded_as
from synth.operators.roles import Role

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
AFTER_A_NUMBER = r"[0-9¼-¾⅓-⅞] ?([^0-9\s][^0-9\n]{0,20}(?:[23]\b)?)"
MOST_NAMES = 40  # of units, looked at in one column
MOST_READINGS = 3  # of one dimension
MINOR_COUNTS = {  # how many of the second part make one of the first, by the text between them
    "['′’]|f|y": 12, "lb|p": 16, "st": 14, "[:°º]|h|m": 60, "d": 24, "w": 7,
}  # fmt: skip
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


def units_named(text: str) -> list[Unit]:
    """The units after its numbers, the commonest first, in the dimensions that explain the most."""
    tails = Counter(re.findall(AFTER_A_NUMBER, text)).most_common(MOST_NAMES)
    words = [
        re.findall(r"[a-z/][a-z/23]*|[^\w\s]", plain_measure("1 " + tail)) for tail, _ in tails
    ]
    found = []
    for known in map(spellings, DIMENSIONS if any(words) else ()):
        named = (known.get(" ".join(w[:2])) or known.get(w[0]) for w in words if w)
        found.append(list(filter(None, named)))
    most = max(map(len, found), default=0)
    return list(dict.fromkeys(unit for named in found if len(named) == most for unit in named))


def minor_count(separator: str) -> int | None:
    """The size to give `format_in_two`."""
    word = separator.strip().lower()
    return next((count for mark, count in MINOR_COUNTS.items() if re.match(mark, word)), None)


def _units_shown(cells: str) -> Iterator[Options]:
    """Sizes of files are also counted in bytes."""
    named = units_named(cells)
    for dimension in dict.fromkeys(unit.dimension for unit in named):
        names = [unit.name for unit in named if unit.dimension == dimension]
        names = [name for name in names if not name[0].isdigit()][:MOST_READINGS]
        names += {"data": ["B"], "binary data": ["binary B"]}.get(dimension, [])
        yield from ((name,) for name in dict.fromkeys(names))


def _scales_shown(outputs: str, _number: Number) -> Iterator[Options]:
    written = re.findall(r"\d( ?)([A-Za-z]+)", outputs)
    words, gaps = {word for _, word in written}, dict.fromkeys(gap for gap, _ in written)
    scales = [scale for scale, (_, names) in SCALES.items() if words and words <= set(names)]
    for scale, gap, layout in product(scales, gaps, SHORT_LAYOUTS):
        yield from ((scale, gap, layout, unscaled) for unscaled in dict.fromkeys(("0", layout)))


@operator(role=(Role.READER, Role.QUANTITY), cues=_units_shown)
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


@operator(role=Role.READER, cues=cue(f"(?i){PACK}|{PACK_AFTER}"))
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


@operator(role=Role.WRITER, cues=_scales_shown)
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
