"""Currencies, units, Roman numerals, and the summaries of several numbers."""

import re
from dataclasses import replace
from decimal import Decimal

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.conversions import rounded, value_of
from synth.export.excel.forms import arithmetic
from synth.export.excel.forms.arithmetic import constant
from synth.export.excel.forms.declaration import form, taken
from synth.export.excel.forms.logic import first_holding, looked_up
from synth.export.excel.forms.number_reading import settled
from synth.export.excel.forms.number_writing import format_number, natural
from synth.export.excel.forms.patterns import replaced
from synth.export.excel.forms.rewriting import squeeze
from synth.export.excel.operands import Noise, Number, Operand, Text, Value
from synth.export.layouts.amounts import MOST_SKELETONS
from synth.export.operands import Constant, Fixed, Kind, Listed, MismatchError
from synth.operators.numerals.measures import PACK, PACK_AFTER, SCALES
from synth.operators.numerals.money import WRITTEN_SIGNS
from synth.operators.numerals.units import units
from synth.operators.numerals.writing import _number_layout
from synth.operators.semantics import attempt

BESIDE_CURRENCY = r"[-\d\s.,'()]"
USUAL_CURRENCIES = ("$1", "€1", "£1", "USD 1", "EUR 1", "GBP 1")


@form()
def currency_code(xl: Excel, text: Text) -> Text:
    """By what is left of the text without its amount, for the currencies that the table has."""
    codes: dict[str, str | None] = {}
    for own in (*xl.texts, *USUAL_CURRENCIES):
        code = xl.read(own)
        if codes.setdefault(re.sub(BESIDE_CURRENCY, "", own).upper(), code) != code:
            raise MismatchError("currencies in such layouts")
    entries = [xl.literal(part) for mark, code in codes.items() if code for part in (mark, code)]
    if len(entries) > 2 * MOST_SKELETONS:
        raise MismatchError("currencies among other words")
    return xl.text(xl.call("SWITCH", [replaced(xl, text, BESIDE_CURRENCY), *entries], "currency"))


@form()
def currency_sign(xl: Excel, code: Text) -> Text:
    return looked_up(xl, code, list(WRITTEN_SIGNS.items()))


@form()
def convert_unit(xl: Excel, number: Number, source: Fixed[str], unit: Fixed[str]) -> Operand:
    given, wanted = units().get(source), units().get(unit)
    if not (given and wanted and given.dimension == wanted.dimension):
        return Constant(None)
    if given.size != 1:
        number = arithmetic.multiply(xl, number, constant(xl, given.size))
    if given.zero != wanted.zero:
        number = arithmetic.add(xl, number, constant(xl, given.zero - wanted.zero))
    if wanted.size != 1:
        number = arithmetic.divide(xl, number, constant(xl, wanted.size))
    return settled(xl, replace(number, is_endless=False))


@form()
def format_in_two(
    xl: Excel, number: Number, size: Fixed[int], separator: Text, layout: Fixed[str]
) -> Text:
    quantum = getattr(attempt(_number_layout, layout), "quantum", None)
    shown = rounded(xl, number, -quantum.adjusted()) if quantum else number
    whole, step = arithmetic.absolute(xl, shown), constant(xl, size)
    rest = format_number(xl, settled(xl, arithmetic.remainder(xl, whole, step)), layout)
    count = arithmetic.quotient(xl, whole, step)
    return xl.text(f'IF({shown}<0,"-","")&{count}&{separator}&{rest}', "text")


@form()
def format_scaled(
    xl: Excel,
    number: Number,
    scale: Fixed[str],
    gap: Fixed[str],
    layout: Fixed[str],
    unscaled: Fixed[str],
) -> Text:
    step, names = SCALES[scale]
    powers = "+".join(f"N(ABS({number})>={step**n})" for n in range(1, len(names)))
    power = xl.let(powers, "power")
    scaled = settled(xl, xl.number(f"{number}/POWER({step},{power})", "scaled", noise=Noise.SLIGHT))
    large, small = (format_number(xl, scaled, own) for own in (layout, unscaled))
    digits = (
        large.code
        if large == small
        else first_holding(xl, [(f"{power}>0", large.code)], small.code)
    )
    endings = ",".join(xl.literal(name and gap + name) for name in names)
    return xl.text(f"{digits}&CHOOSE({power}+1,{endings})", "text")


@form()
def pack_count(xl: Excel, text: Text) -> Number:
    plain = xl.let(f"LOWER({squeeze(xl, text)})", "text")
    before, after = (
        f"VALUE({replaced(xl, plain, f'^.*?{regex}|.+', '$1')})"
        for regex in (f"{PACK}.*", PACK_AFTER)
    )
    return xl.number(
        f"IFERROR({before},IFERROR({after},1+0*LEN({text})))", "count", places=0, written="0"
    )


@form()
def to_roman(xl: Excel, number: Number) -> Text:
    whole = natural(xl, number)
    return xl.text(f"IF({whole}>0,ROMAN({whole}),{FAILURE})")


# Summaries. A number that is not there is left out.


@form()
def two_amounts(xl: Excel, first: Operand, second: Operand) -> Listed:
    return Listed((first, second))


@form()
def more_amounts(xl: Excel, first: Operand, rest: Operand) -> Listed:
    return Listed((first, *taken(xl, rest, Listed).items))


def _numbers(xl: Excel, amounts: Listed) -> list[Value]:
    return [value_of(xl, amount, Kind.NUMBER) for amount in amounts.items]


@form()
def sum_of(xl: Excel, amounts: Listed) -> Number:
    total = "+".join(xl.or_else(number.code, "0") for number in _numbers(xl, amounts))
    return settled(xl, xl.number(total, "total", noise=Noise.CANCELLED))


@form()
def mean_of(xl: Excel, amounts: Listed) -> Number:
    count = xl.number(f"COUNT({','.join(map(str, _numbers(xl, amounts)))})", "count", places=0)
    return settled(xl, arithmetic.divide(xl, sum_of(xl, amounts), count))


def _declare_extreme(name: str, function: str, beyond: Decimal) -> None:
    @form(name)
    def extreme(xl: Excel, amounts: Listed) -> Number:
        numbers, none = _numbers(xl, amounts), xl.constant(beyond)
        found = xl.call(function, [xl.or_else(number.code, none) for number in numbers], "extreme")
        code = f"IF({found}={none},{FAILURE},{found})"
        return settled(xl, xl.number(code, noise=max(number.noise for number in numbers)))


_declare_extreme("least_of", "MIN", Decimal("1E+299"))
_declare_extreme("greatest_of", "MAX", Decimal("-1E+299"))
