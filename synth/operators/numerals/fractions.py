"""Numbers as people type them: with fractions, and with either decimal mark."""

import math
import re
from decimal import ROUND_HALF_EVEN, Context, Decimal

from synth.operators.arithmetic import add, divide, multiply, negate
from synth.operators.cues import Options, cue
from synth.operators.declaration import Number, operator
from synth.operators.roles import Role
from synth.operators.rounding import round_whole

Rewrites = tuple[tuple[str, str], ...]
"""Regexes, each with its replacement. The SQL export runs the same ones."""

VULGAR_FRACTIONS = {
    "½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5", "⅖": "2/5",
    "⅗": "3/5", "⅘": "4/5", "⅙": "1/6", "⅚": "5/6", "⅛": "1/8", "⅜": "3/8", "⅝": "5/8",
    "⅞": "7/8",
}  # fmt: skip
SPACING = ((r"\s+", " "), ("^ | $", ""))
FRACTION_SPELLINGS = (
    *((sign, " " + spelled) for sign, spelled in VULGAR_FRACTIONS.items()),
    ("⁄", "/"),
    ("[−–]", "-"),
    ("([0-9])-([0-9]+/[0-9])", r"\1 \2"),
    *SPACING,
    ("^- ", "-"),
)
QUANTITY = "(?:[0-9]+ )?[0-9]+/[0-9]+|[0-9]*(?:[.,][0-9]+)+|[0-9]+"
MIXED_NUMBER = "^(?:([0-9]+) )?([0-9]+)/([0-9]+)$"
BEFORE_QUANTITY = (("([A-Za-z])[-.]", r"\1 "), ("^[^0-9]*[^-0-9.]", ""))
FIRST_QUANTITY = f"^(-?)({QUANTITY})(.*)$"
LONGEST_QUANTITY = 40
DENOMINATORS = (2, 3, 4, 8, 10, 12, 16, 24, 32, 64, 100, 120)

# Each layout of digits: its regex, and the marks that group. Any other mark is the decimal one.
POINT_DECIMAL = (r"^[0-9]*\.?[0-9]+$", "'")
COMMA_GROUPS = (r"^[1-9][0-9]{0,2}(?:[,' ][0-9]{2,3})*[,' ][0-9]{3}(?:\.[0-9]+)?$", ",' ")
POINT_GROUPS = (r"^[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+(?:,[0-9]+)?$", ".' ")
COMMA_DECIMAL = ("^[0-9]+,[0-9]+$", "'")
USUAL_LAYOUTS = (POINT_DECIMAL, COMMA_GROUPS, POINT_GROUPS, COMMA_DECIMAL)

SETTLING = Context(28, ROUND_HALF_EVEN)
"""Fewer digits than a quotient has, so that three thirds are one."""


@operator(
    role=(Role.READER, Role.QUANTITY),
    cues=cue(rf"(?<![\d/])\d+[/⁄]\d+(?![\d/])|[{''.join(VULGAR_FRACTIONS)}]"),
)
def parse_fraction(text: str) -> Number | None:
    """The first number in the text, which may have a fraction: 3/4, 2 1/2, 2-1/2 or 2½."""
    match = re.search(FIRST_QUANTITY, rewritten(text, FRACTION_SPELLINGS + BEFORE_QUANTITY))
    if not match or re.match("/[0-9]", match[3]):
        return None
    size = quantity_value(match[2])
    return settled(negate(size) if match[1] else size)


def _denominators_shown(outputs: str, _number: Number) -> list[Options]:
    shown = map(int, re.findall(r"(?<![\d/])\d+/([1-9]\d{0,2})(?![\d/])", outputs))
    common = math.lcm(*shown)
    return [(n,) for n in DENOMINATORS if common > 1 and not n % common]


@operator(
    role=Role.WRITER,
    cues=_denominators_shown,
    witnesses=(lambda text: [parse_fraction(text)], None),
)
def format_fraction(number: Number, denominator: int) -> str:
    """The nearest multiple of one over the denominator, in lowest terms: 2 3/8."""
    count = round_whole(multiply(Decimal(number), Decimal(denominator)))
    whole, rest = divmod(abs(count), denominator)
    common = math.gcd(rest, denominator)
    parts = [str(whole)] * (whole > 0 or not rest)
    parts += [f"{rest // common}/{denominator // common}"] * (rest > 0)
    return "-" * (count < 0) + " ".join(parts)


def rewritten(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def quantity_value(digits: str) -> Decimal:
    """Of a match of QUANTITY."""
    if len(digits) <= LONGEST_QUANTITY and (mixed := re.search(MIXED_NUMBER, digits)):
        return add(Decimal(mixed[1] or 0), Decimal(divide(int(mixed[2]), int(mixed[3]))))
    return digits_value(digits, USUAL_LAYOUTS)


def digits_value(digits: str, layouts: tuple[tuple[str, str], ...]) -> Decimal:
    """By the first layout that they have."""
    for pattern, groups in layouts if len(digits) <= LONGEST_QUANTITY else ():
        if re.search(pattern, digits):
            return Decimal(re.sub(f"[{groups}]", "", digits).replace(",", "."))
    raise ValueError("not a number")


def settled(number: Number) -> Number:
    """To 28 significant digits, with no zeros ending its fraction."""
    nearest = SETTLING.normalize(number)
    return int(nearest) if nearest == int(nearest) else nearest
