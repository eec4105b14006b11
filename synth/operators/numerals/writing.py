"""Writing numbers by a format such as "$#,##0.00", and in other bases."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from synth.operators.cues import Options, cue
from synth.operators.declaration import Number, operator
from synth.operators.roles import Role

WRITING_CONTEXT = Context(prec=200, rounding=ROUND_HALF_UP, Emin=-200, Emax=200)
NUMBER_LAYOUT = (
    r"(?P<sign>[(+]?)(?P<currency>[$€£¥₹]?)(?P<whole>#(?P<group>[,.' ])(?:##,)?##0|\?*0+|#)"
    r"(?:(?P<mark>[.,])(?P<fraction>[0#?*]+))?(?P<exponent>[Ee][-+]0+)?"
    r"(?P<percent>%?)(?P<close>[)-]?)"
)
BASE_LETTERS = {2: "b", 8: "o", 16: "X"}
SHORT_LAYOUTS = ("0.#", "0.0", "0", "0.##", "0.00")  # of a number that is scaled down
WIDEST_NUMERAL = 256  # digits of padding


class NumberLayout(NamedTuple):
    positive: str  # a template for the digits
    negative: str
    group: str
    in_lakhs: bool  # pairs of digits above the thousands
    zeros: int  # the least digits before the mark
    width: int  # the least characters before the mark
    mark: str
    least_places: int | None  # None keeps the places that the number has
    quantum: Decimal | None  # what it is rounded to
    spaced_places: int  # dropped zeros leave spaces, up to this many places
    exponent: str
    percent: str


@operator()
def format_number(number: Number, layout: str) -> str:
    """Writes a number by a format such as "#,##0.00". Halves are rounded away from zero."""
    form, value, suffix = _number_layout(layout), Decimal(number), ""
    if form.percent:
        value, suffix = WRITING_CONTEXT.scaleb(value, 2), form.percent
    elif form.exponent:
        value, suffix = _scientific(value, form)
    if form.quantum:
        value = WRITING_CONTEXT.quantize(value, form.quantum)
    whole, _, fraction = f"{WRITING_CONTEXT.abs(value):f}".partition(".")
    if form.least_places is not None:
        fraction = fraction.rstrip("0").ljust(form.least_places, "0")
    if form.group:
        whole = _grouped(whole, form)
    elif fraction or form.zeros:
        whole = whole.lstrip("0").zfill(form.zeros)
    fraction = form.mark + fraction if fraction else ""
    text = (form.negative if value < 0 else form.positive) % (whole + fraction + suffix)
    if form.width:
        text = text.rjust(form.width + len(fraction))
    return text + " " * (form.spaced_places + 1 - len(fraction)) if form.spaced_places else text


@operator(role=Role.WRITER, cues=cue(r"\d[KMBT]\b", *SHORT_LAYOUTS))
def abbreviate(number: Number, layout: str) -> str:
    """Writes thousands as K, millions as M, billions as B and trillions as T: 1.2K."""
    value, quantum = Decimal(number), _number_layout(layout).quantum
    for suffix in ("", "K", "M", "B", "T"):
        shown = WRITING_CONTEXT.quantize(value, quantum) if quantum else value
        if -1000 < shown < 1000 or suffix == "T":
            break
        value = WRITING_CONTEXT.divide(value, 1000)
    return format_number(value, layout) + suffix


@operator(role=Role.WRITER, cues=cue(r"\d(st|nd|rd|th)"))
def ordinal(number: Number) -> str:
    """A natural number as 1st, 2nd, 3rd, 4th and so on."""
    whole = natural(number)
    ending = "th" if whole % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(whole % 10)
    return f"{whole}{ending or 'th'}"


def _bases_shown(outputs: str, number: Number) -> Iterator[Options]:
    first, *others = outputs.split("\n")
    is_even = set(map(len, others)) == {len(first)}
    for base, letter in BASE_LETTERS.items():
        digits = format(natural(number), letter)
        is_evident = digits != str(number) or re.search("#|0x|%", first)
        if is_evident and (match := re.search(f"0*{digits}", first.upper())):
            widths = (len(match[0]),) * is_even + (1, len(match[0]), 2)
            yield from ((base, width) for width in dict.fromkeys(widths))


def _bytes_shown(outputs: str, number: Number) -> Iterator[Options]:
    first, digits = outputs.partition("\n")[0].upper(), f"{natural(number):X}"
    pairs = re.findall("..", digits.zfill(len(digits) + len(digits) % 2))
    for separator in "-: ":
        if match := re.search(f"(?:00{separator})*{separator.join(pairs)}", first):
            most = match[0].count(separator) + 1
            yield from ((count, separator) for count in range(most, 1, -1))


@operator(role=Role.WRITER, cues=_bases_shown)
def to_base(number: Number, base: int, digits: int) -> str:
    """A natural number in base 2, 8 or 16, with at least this many digits."""
    return format(natural(number), BASE_LETTERS[base]).zfill(min(digits, WIDEST_NUMERAL))


@operator(role=Role.WRITER, cues=_bytes_shown)
def to_hex_bytes(number: Number, count: int, separator: str) -> str:
    """A natural number as this many bytes in hex, with the separator between them: 01-F4."""
    data = natural(number).to_bytes(min(count, WIDEST_NUMERAL))
    return separator.join([f"{byte:02X}" for byte in data])


def rounded_as(number: Number, layout: str) -> Decimal:
    """To the places that a format shows."""
    quantum = _number_layout(layout).quantum
    return WRITING_CONTEXT.quantize(number, quantum) if quantum else Decimal(number)


def natural(number: Number) -> int:
    if not 0 <= number < 1 << WIDEST_NUMERAL or number != int(number):
        raise ValueError("not a natural number")
    return int(number)


def _grouped(digits: str, form: NumberLayout) -> str:
    if form.in_lakhs:
        return re.sub(r"(?<=\d)(?=(?:\d\d)*\d{3}$)", form.group, digits)
    return f"{int(digits):,}".replace(",", form.group)


def _scientific(value: Decimal, form: NumberLayout) -> tuple[Decimal, str]:
    power = value.adjusted() if value else 0
    if form.quantum:  # 9.99 may round up to the next power
        power += (
            WRITING_CONTEXT.quantize(WRITING_CONTEXT.scaleb(value, -power), form.quantum).adjusted()
            > 0
        )
    letter, sign, zeros = re.split("([-+])", form.exponent)  # a minus leaves out the plus
    written = format(power, f"{sign}0{len(zeros) + (sign == '+' or power < 0)}")
    return WRITING_CONTEXT.scaleb(value, -power), letter + written


@lru_cache(maxsize=1024)
def _number_layout(layout: str) -> NumberLayout:
    match = re.fullmatch(NUMBER_LAYOUT, layout)
    if not match or (match["group"] and match["group"] == match["mark"]):
        raise ValueError(f"{layout!r} is not a number format")
    sign, currency, whole, group, mark, fraction, exponent, percent, close = match.groups("")
    return NumberLayout(
        positive=f"{sign.strip('(')}{currency}%s",
        negative=f"{sign.strip('+')}{currency}%s{close}" if close else f"-{currency}%s",
        group=group,
        in_lakhs=whole.count(",") > 1,
        zeros=whole.count("0"),
        width=len(whole) if "?" in whole else 0,
        mark=mark,
        least_places=None if fraction == "*" else fraction.count("0"),
        quantum=None if "*" in fraction else Decimal(f"1E-{len(fraction)}"),
        spaced_places=len(fraction) if "?" in fraction else 0,
        exponent=exponent,
        percent=percent,
    )
