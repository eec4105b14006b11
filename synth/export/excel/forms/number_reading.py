"""Reading amounts inside text, in the layouts that the table has."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from synth.export.excel.builder import FAILURE, Excel, is_reference, numeral
from synth.export.excel.cells import written_places
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import all_extracted, extracted, has_match, nth_of, replaced
from synth.export.excel.forms.rewriting import substituted
from synth.export.excel.operands import Noise, Number, Text
from synth.export.layouts.amounts import AmountLayouts, Linear, Numerals, amount_layouts
from synth.export.operands import Fixed, MismatchError

USUAL_TEXTS = ("1", "1.5", "-1,000.5", "$1.50", "($1.50)")  # for a model that has no specimens
PLAIN = r" *[-+]?(?:\d+|[1-9]\d?\d?(?:,\d{3})+)(?:\.\d+)? *"
FEW_AFFIXES = 2


@form("parse_number", "parse_decimal_comma")
def first_numeral(xl: Excel, text: Text) -> Number:
    return _amount(xl, text, 0)


@form()
def numeral_at(xl: Excel, text: Text, index: Fixed[int]) -> Number:
    return _amount(xl, text, index)


@form("parse_abbreviated", "parse_duration")
def scaled_amount(xl: Excel, text: Text) -> Number:
    return replace(_amount(xl, text, None), written=None)


@form("parse_money", "parse_rate", "parse_measure", "parse_measure_from", "parse_fraction")
def settled_amount(xl: Excel, text: Text) -> Number:
    return settled(xl, _amount(xl, text, None))


def settled(xl: Excel, number: Number) -> Number:
    """As a number whose fraction is written with no zeros at its end."""
    return replace(number, written=written_places(xl, f'ROUND({number},9)&""'))


def _amount(xl: Excel, text: Text, nth: int | None) -> Number:
    texts = xl.texts or [usual for usual in USUAL_TEXTS if xl.read(usual) is not None]
    if (affixes := _affixes(xl, texts)) is not None:
        plain = xl.let(f"TRIM({substituted(xl, text, ((a, '') for a in affixes))})", "numeral")
        return xl.number(f"VALUE({plain})", "number", written=written_places(xl, plain))
    if not (layouts := amount_layouts(texts, xl.read, nth)):
        raise MismatchError("amounts in such layouts")
    number = _by_layout(xl, text, layouts)
    shares = layouts.skeletons.get("#%")
    if not (shares and is_reference(text.code)) or "#" in set(map(layouts.skeleton, texts)):
        return number
    typed = _times(text.code, 100 * shares.factors[0])  # Excel keeps 15% as 0.15
    code = xl.let(f"IF(ISNUMBER({text}),{typed},{number})", "number")
    return replace(number, code=code, noise=Noise.SLIGHT)


def _affixes(xl: Excel, texts: Sequence[str]) -> list[str] | None:
    """The few units or signs without which VALUE can read every text, if there are such."""
    found = {a for t in texts if xl.read(t) is not None for a in re.findall(r"[^-+\d\s.,]+", t)}
    affixes = sorted(found, key=lambda affix: (-len(affix), affix))
    for text in texts:
        plain = text
        for affix in affixes:
            plain = plain.replace(affix, "")
        value = Decimal(plain.replace(",", "")) if re.fullmatch(PLAIN, plain) else None
        if value != xl.read(text) or (value is None and re.search(r"\d", plain)):
            return None
    return affixes if len(affixes) <= FEW_AFFIXES and "%" not in "".join(affixes) else None


def _plain(xl: Excel, found: str, numerals: Numerals) -> str:
    """A numeral as VALUE reads it."""
    found = xl.let(substituted(xl, found, ((mark, "") for mark in numerals.groups)), "numeral")
    readings = {
        ".": substituted(xl, found, [(",", "")] * ("{2,3}" in numerals.regex)),
        ",": substituted(xl, found, [(".", ""), (",", ".")]),
    }
    if numerals.mark:
        return readings[numerals.mark]
    has_comma = has_match(xl, found, numerals.has_comma)
    return xl.let(f"IF({has_comma},{readings[',']},{readings['.']})", "numeral")


def _by_layout(xl: Excel, text: Text, layouts: AmountLayouts) -> Number:
    regex, skeletons = layouts.numerals.regex, layouts.skeletons
    used = {i for own in skeletons.values() for i, factor in enumerate(own.factors) if factor}
    used = used or {layouts.nth}

    def plain(nth: int) -> str:
        every = all_extracted(xl, text, regex)
        found = extracted(xl, text, regex) if used == {0} else nth_of(xl, every, nth)
        return _plain(xl, xl.let(found, "numeral"), layouts.numerals)

    numbers = {nth: xl.let(f"VALUE({plain(nth)})", "number") for nth in sorted(used)}
    written = written_places(xl, plain(*used)) if len(used) == 1 else None
    if not skeletons:
        return xl.number(numbers[layouts.nth], written=written)
    marked = replaced(xl, text, regex, "#")
    if layouts.idle == " ":
        skeleton = substituted(xl, marked, [(" ", "")])
    else:
        skeleton = replaced(xl, marked, "(?i)" * ("|" in layouts.idle) + layouts.idle)
    is_scaled = used == {0} and all(own.factors and not own.constant for own in skeletons.values())
    arguments = [skeleton]
    for name, own in skeletons.items():
        arguments += [
            xl.literal(name),
            _times("", own.factors[0]) if is_scaled else _sum(own, numbers),
        ]
    code = xl.call("SWITCH", arguments, "factor" if is_scaled else "amount")
    factors = {abs(factor) for own in skeletons.values() for factor in own.factors}
    if is_scaled:
        code = f"{numbers[0]}*{code}"
    if len(used) == 1 and factors <= {0, 1} and not any(own.constant for own in skeletons.values()):
        return xl.number(code, "amount", written=written)
    return xl.number(code, "amount", noise=Noise.SLIGHT if is_scaled else Noise.CANCELLED)


def _times(code: str, factor: Fraction) -> str:
    """A factor such as 1/60 stays a fraction. With no code, it is just the factor."""
    decimal = Decimal(factor.numerator) / factor.denominator
    if len(decimal.as_tuple().digits) > 15:
        return f"{_times(code, Fraction(factor.numerator))}/{factor.denominator}"
    if not code:
        return numeral(decimal)
    return "-" * (factor < 0) + code if abs(factor) == 1 else f"{numeral(decimal)}*{code}"


def _sum(linear: Linear, numbers: dict[int, str]) -> str:
    terms = [_times(numbers[i], factor) for i, factor in enumerate(linear.factors) if factor]
    terms += [_times("", linear.constant)] * bool(linear.constant or not terms)
    return "+".join(terms).replace("+-", "-")


@form()
def nth_number(xl: Excel, text: Text, index: Fixed[int]) -> Number:
    """A comma that groups no digits is first made a space, since the regex cannot look ahead."""
    parted = replaced(xl, text, r",(\d{4})", " $1") if xl.may_hold(",") else text
    regex = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
    found = (
        nth_of(xl, all_extracted(xl, parted, regex), index)
        if index
        else extracted(xl, parted, regex)
    )
    found = xl.let(found, "numeral")
    return xl.number(f"VALUE({found})", "number", written=written_places(xl, found))


@form()
def zero_if_blank(xl: Excel, text: Text) -> Text:
    return xl.text(f'IF({has_match(xl, text, "[0-9]")},{text}&"","0")', "text")


@form()
def parse_hex(xl: Excel, text: Text) -> Number:
    return _in_base(xl, replaced(xl, f"TRIM({text})", "^(?:0[xX]|#)"), 16)


def _in_base(xl: Excel, digits: str, base: int) -> Number:
    code = f'IF({digits}="",{FAILURE},DECIMAL({digits},{base}))'
    return xl.number(code, "number", places=0, written="0")
