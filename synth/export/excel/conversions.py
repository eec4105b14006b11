"""Between constants, numbers and texts, and from binary numbers back to decimal ones."""

from dataclasses import replace
from decimal import Decimal

from synth.export.excel.builder import FAILURE, Excel, is_reference
from synth.export.excel.operands import Noise, Operand, Value
from synth.export.operands import Constant, Kind, MismatchError

CLEAN_PLACES = 9  # beyond these, the digits of a sum or a product are taken for binary noise
KINDS = {str: Kind.TEXT, bool: Kind.BOOL, int: Kind.NUMBER, Decimal: Kind.NUMBER}


def value_of(xl: Excel, operand: Operand, kind: Kind | None = None) -> Value:
    if operand == Constant(None):
        return Value(kind or Kind.TEXT, xl.let(FAILURE))
    if isinstance(operand, Constant) and type(operand.value) in KINDS and not operand.is_word:
        constant = operand.value
        operand = Value(KINDS[type(constant)], xl.constant(constant))
        if operand.kind is Kind.NUMBER:
            written = max(0, -int(Decimal(constant).as_tuple().exponent))
            operand = replace(operand, places=places_of(constant), written=str(written))
    if not isinstance(operand, Value):
        raise MismatchError("such an argument")
    if kind not in (None, operand.kind):
        raise MismatchError(operand.kind.value)
    return operand


def alike(xl: Excel, *operands: Operand) -> list[Value]:
    """As values of one kind. A failure fits any."""
    kinds = (value_of(xl, operand).kind for operand in operands if operand != Constant(None))
    kind = next(kinds, None)
    return [value_of(xl, operand, kind) for operand in operands]


def places_of(number: int | Decimal) -> int:
    return len(f"{Decimal(number):f}".partition(".")[2].rstrip("0"))


def passed_on(value: Value) -> str:
    """As a result. A bare reference would give a number, or 0 for an empty cell."""
    return f'{value}&""' if is_reference(value.code) else value.code


def cleaned(xl: Excel, number: Value, least: Noise = Noise.SLIGHT) -> Value:
    """Without binary noise, where it has at least that much."""
    if number.noise < least:
        return number
    places = CLEAN_PLACES if number.places is None else number.places
    return replace(number, code=xl.let(f"ROUND({number},{places})", "number"), noise=Noise.NONE)


def rounded(xl: Excel, number: Value, places: int) -> Value:
    if number.places is not None and number.places <= places:
        return cleaned(xl, number)
    code = f"ROUND({cleaned(xl, number, Noise.CANCELLED)},{places})"
    return xl.number(code, "rounded", places=max(places, 0), written=str(max(places, 0)))


def shown(xl: Excel, number: Value) -> Value:
    """As an output, which has all the digits of a quotient but no noise."""
    return number if number.is_endless else cleaned(xl, number)
