"""Arithmetic and rounding. Binary noise is rounded off before it can decide anything."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.conversions import cleaned, rounded, value_of
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.logic import compared, either, if_else
from synth.export.excel.operands import Noise, Number, Operand, Range, Value
from synth.export.operands import Constant, Fixed, MismatchError

Step = int | Decimal


def _computed(
    xl: Excel, code: str, left: Value, right: Value, noise: Noise, *, is_sum: bool
) -> Number:
    places = written = None
    if left.places is not None and right.places is not None:
        places = max(left.places, right.places) if is_sum else left.places + right.places
    if left.written and right.written:
        both = left.written, right.written
        written = xl.let(("MAX({},{})" if is_sum else "{}+{}").format(*both), "places")
    noise = max(left.noise, right.noise, Noise.NONE if places == 0 else noise)
    is_endless = left.is_endless or right.is_endless
    return xl.number(
        code, "number", places=places, written=written, noise=noise, is_endless=is_endless
    )


@form()
def add(xl: Excel, left: Number, right: Number) -> Number:
    return _computed(xl, f"{left}+{right}", left, right, Noise.CANCELLED, is_sum=True)


@form()
def subtract(xl: Excel, left: Number, right: Number) -> Number:
    return _computed(xl, f"{left}-{right}", left, right, Noise.CANCELLED, is_sum=True)


@form()
def multiply(xl: Excel, left: Number, right: Number) -> Number:
    return _computed(xl, f"{left}*{right}", left, right, Noise.SLIGHT, is_sum=False)


def endless(xl: Excel, code: str, *arguments: Value) -> Number:
    noise = max(Noise.SLIGHT, *(argument.noise for argument in arguments))
    return xl.number(code, "number", noise=noise, is_endless=True)


@form()
def divide(xl: Excel, dividend: Number, divisor: Number) -> Number:
    return endless(xl, f"{dividend}/{cleaned(xl, divisor, Noise.CANCELLED)}", dividend)


@form()
def negate(xl: Excel, number: Number) -> Number:
    return replace(number, code=xl.let(f"-{number}", "number"))


@form()
def absolute(xl: Excel, number: Number) -> Number:
    return replace(number, code=xl.let(f"ABS({number})", "number"))


@form()
def minimum(xl: Excel, left: Number, right: Number) -> Number:
    return either(xl.let(f"MIN({left},{right})"), (left, right))


@form()
def maximum(xl: Excel, left: Number, right: Number) -> Number:
    return either(xl.let(f"MAX({left},{right})"), (left, right))


@form()
def quotient(xl: Excel, dividend: Number, divisor: Number) -> Number:
    ratio = divide(xl, dividend, divisor)
    return floor_whole(
        xl, replace(ratio, noise=Noise.NONE) if _is_exact(dividend, divisor) else ratio
    )


def _is_exact(dividend: Value, divisor: Value) -> bool:
    """Whether a quotient that should be whole is so in binary too."""
    return divisor.places == 0 and dividend.noise is divisor.noise is Noise.NONE


@form()
def remainder(xl: Excel, dividend: Number, divisor: Number) -> Number:
    if not _is_exact(dividend, divisor):
        return subtract(xl, dividend, multiply(xl, quotient(xl, dividend, divisor), divisor))
    code = f"MOD({dividend},{divisor})"
    return _computed(xl, code, dividend, divisor, Noise.CANCELLED, is_sum=True)


@form()
def power(xl: Excel, base: Number, exponent: Number) -> Number:
    code = f"POWER({base},{exponent})"
    if exponent.places != 0:
        code = f"IF({exponent}=INT({exponent}),{code},{FAILURE})"
    return endless(xl, code, base)


@form()
def real_power(xl: Excel, base: Number, exponent: Number) -> Number:
    return endless(xl, f"POWER({base},{exponent})", base)


def _declare_function(name: str, function: str) -> None:
    @form(name)
    def applied(xl: Excel, number: Number) -> Number:
        return endless(xl, f"{function}({number})", number)


FUNCTIONS = {
    "square_root": "SQRT", "exponential": "EXP", "natural_log": "LN", "common_log": "LOG10",
    "sine": "SIN", "cosine": "COS", "tangent": "TAN", "arcsine": "ASIN", "arccosine": "ACOS",
    "arctangent": "ATAN", "hyperbolic_tangent": "TANH",
}  # fmt: skip
for _name, _function in FUNCTIONS.items():
    _declare_function(_name, _function)


@form()
def fee_below(xl: Excel, amount: Number, limit: Number, fee: Number) -> Number:
    return add(xl, amount, if_else(xl, compared(xl, amount, "<", limit), fee, constant(xl, 0)))


@form()
def brackets(xl: Excel, amount: Number, rates: Fixed[tuple[tuple[Step, Step], ...]]) -> Number:
    total, before = None, Decimal(0)
    for threshold, rate in rates:
        above = subtract(xl, amount, constant(xl, threshold))
        part = multiply(xl, maximum(xl, above, constant(xl, 0)), constant(xl, rate - before))
        total, before = add(xl, total, part) if total else part, Decimal(rate)
    return total or constant(xl, 0)


def constant(xl: Excel, number: Step) -> Number:
    return value_of(xl, Constant(number))


# Rounding


def _whole(xl: Excel, template: str, number: Number) -> Number:
    if number.places == 0:
        return number
    return xl.number(template.format(cleaned(xl, number)), "whole", places=0, written="0")


@form()
def floor_whole(xl: Excel, number: Number) -> Number:
    return _whole(xl, "INT({})", number)


@form()
def ceil_whole(xl: Excel, number: Number) -> Number:
    return _whole(xl, "CEILING.MATH({})", number)


@form()
def round_whole(xl: Excel, number: Number) -> Number:
    return rounded(xl, number, 0)


@form()
def round_places(xl: Excel, number: Number, places: Fixed[int]) -> Number:
    return replace(rounded(xl, number, places), written=str(max(places, 0)))


def _to_places(xl: Excel, template: str, number: Number, places: int) -> Number:
    code, kept = template.format(n=cleaned(xl, number), p=places), max(places, 0)
    return xl.number(code, "rounded", places=kept, written=str(kept))


def _declare_rounding(name: str, template: str) -> None:
    @form(name)
    def to_places(xl: Excel, number: Number, places: Fixed[int]) -> Number:
        return _to_places(xl, template, number, places)


DIRECTED = {
    "down": "IF({n}<0,ROUNDUP({n},{p}),ROUNDDOWN({n},{p}))",
    "up": "IF({n}<0,ROUNDDOWN({n},{p}),ROUNDUP({n},{p}))",
    "nearest": "ROUND({n},{p})",
}
_declare_rounding("truncate_places", "ROUNDDOWN({n},{p})")
_declare_rounding("floor_places", DIRECTED["down"])
_declare_rounding("ceil_places", DIRECTED["up"])


@form()
def round_even(xl: Excel, number: Number, places: Fixed[int]) -> Number:
    scale = constant(xl, Decimal(10) ** places)
    units = cleaned(xl, replace(multiply(xl, number, scale), places=None))
    whole = f"IF(MOD({units},1)=0.5,2*ROUND({units}/2,0),ROUND({units},0))"
    kept = max(places, 0)
    return xl.number(f"{whole}/{scale}", "rounded", places=kept, written=str(kept))


def _first_place(xl: Excel, number: Number) -> str:
    return xl.let(f"IF({number}=0,0,INT(LOG10(ABS({number}))))", "magnitude")


@form()
def round_significant(xl: Excel, number: Number, digits: Fixed[int], mode: Fixed[str]) -> Number:
    if mode not in DIRECTED:
        raise MismatchError(f"the mode {mode!r}")
    places = xl.let(f"{digits - 1}-{_first_place(xl, number)}", "places")
    code = DIRECTED[mode].format(n=number, p=places)
    return xl.number(code, "rounded", written=xl.let(f"MAX({places},0)", "places"))


@form()
def round_to_width(xl: Excel, number: Number, digits: Fixed[int]) -> Number:
    places = xl.let(f"MAX({digits - 1}-MAX({_first_place(xl, number)},0),0)", "places")
    return xl.number(f"ROUND({number},{places})", "rounded", written=places)


def _declare_multiple(name: str, to_whole: Callable[[Excel, Number], Number], by_ten: str) -> None:
    """`by_ten` is the function that does it where the step is a power of ten."""

    @form(name)
    def to_multiple(xl: Excel, number: Number, step: Operand) -> Number:
        size = value_of(xl, step)
        exact = Decimal(step.value).normalize().as_tuple() if isinstance(step, Constant) else None
        if by_ten and exact and exact[:2] == (0, (1,)):
            found = _to_places(xl, by_ten + "({n},{p})", number, -int(exact.exponent))
            return replace(found, written=size.written)
        ratio = divide(xl, number, size)
        ratio = replace(ratio, noise=Noise.NONE) if _is_exact(number, size) else ratio
        return multiply(xl, to_whole(xl, ratio), size)


_declare_multiple("round_multiple", round_whole, "ROUND")
_declare_multiple("floor_multiple", floor_whole, "")
_declare_multiple("ceil_multiple", ceil_whole, "")
_declare_multiple("truncate_multiple", lambda xl, n: _whole(xl, "TRUNC({})", n), "ROUNDDOWN")
_declare_multiple("away_multiple", lambda xl, n: _whole(xl, "ROUNDUP({},0)", n), "ROUNDUP")

# Ranges


@form()
def offset_bucket(xl: Excel, number: Number, size: Fixed[Step], start: Fixed[Step]) -> Range:
    step, origin = constant(xl, size), constant(xl, start)
    above = subtract(xl, number, origin) if start else number
    low = multiply(xl, quotient(xl, above, step), step)
    low = add(xl, low, origin) if start else low
    return Range(low, add(xl, low, step), Decimal(size), Decimal(start))


@form()
def bucket(xl: Excel, number: Number, size: Fixed[Step]) -> Range:
    return offset_bucket(xl, number, size, 0)


@form()
def upper_bucket(xl: Excel, number: Number, size: Fixed[Step]) -> Range:
    step = constant(xl, size)
    high = multiply(xl, ceil_whole(xl, divide(xl, number, step)), step)
    return Range(subtract(xl, high, step), high, Decimal(size), Decimal(0))


@form()
def inclusive_bucket(xl: Excel, span: Range) -> Range:
    unit = Decimal(1).scaleb(min(0, *(int(n.as_tuple().exponent) for n in (span.size, span.start))))
    return replace(
        span, high=add(xl, span.low, constant(xl, span.size - unit)), size=span.size - unit
    )
