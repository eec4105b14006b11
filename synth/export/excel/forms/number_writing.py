"""Writing numbers by a format. ROUND goes first, so that TEXT has nothing left to decide."""

from dataclasses import replace
from decimal import Decimal

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.conversions import cleaned, rounded, shown
from synth.export.excel.forms.arithmetic import constant, multiply
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.logic import first_holding
from synth.export.excel.forms.patterns import replaced
from synth.export.excel.forms.rewriting import substituted
from synth.export.excel.operands import Noise, Number, Range, Text, Value
from synth.export.operands import Fixed, MismatchError
from synth.operators.dates.calculating import UNIT_SECONDS
from synth.operators.dates.durations import DURATION_FIELDS, LETTER_SECONDS
from synth.operators.dates.writing import format_parts
from synth.operators.numerals.writing import NumberLayout, _number_layout
from synth.operators.semantics import attempt

LAKHS = r"(\d)(\d\d,)"
MOST_LAKH_COMMAS = 5  # beside the thousands', for the 15 digits that Excel has


@form()
def format_number(xl: Excel, number: Number, layout: Fixed[str]) -> Text:
    if (style := attempt(_number_layout, layout)) is None:
        return xl.text(FAILURE)
    if style.exponent:
        return _scientific(xl, number, style)
    if style.percent:
        written = number.written and xl.let(f"MAX({number.written}-2,0)", "places")
        number = replace(multiply(xl, number, constant(xl, 100)), written=written)
    most = style.quantum and -style.quantum.adjusted()
    number = shown(xl, number) if most is None else rounded(xl, number, most)
    signs = [template.replace("%s", "%s" + style.percent) for template in style[:2]]
    is_plain = signs == ["%s", "-%s"]
    if style.least_places is not None and style.least_places == most and not style.in_lakhs:
        text = _by_format(xl, number, style, signs)
    elif is_plain:
        text = _digits(xl, number, style)
    else:
        digits = _digits(xl, replace(number, code=xl.let(f"ABS({number})", "size")), style)
        positive, negative = (_around(xl, digits, template) for template in signs)
        text = xl.let(f"IF({number}<0,{negative},{positive})", "text")
    text = _spaced(xl, _with_marks(xl, text, style), style)
    is_bare = is_plain and not (style.group or style.width or style.mark == ",")
    return replace(xl.text(text), number=number if is_bare else None)


def _whole_format(style: NumberLayout) -> str:
    return "#,##0" if style.group and not style.in_lakhs else "0" * style.zeros or "#"


def _by_format(xl: Excel, number: Number, style: NumberLayout, signs: list[str]) -> str:
    """One function does it, where the places are fixed."""
    places, whole = style.least_places or 0, _whole_format(style)
    if signs == ["%s", "-%s"] and (whole in ("0", "#,##0") or (whole, places) == ("#", 0)):
        return _fixed(xl, number, str(places), whole)
    digits = f"{whole}.{'0' * places}" if places else "0" if whole == "#" else whole
    sections = [
        digits.join("".join(c if c in "$()+-" else f"\\{c}" for c in s) for s in t.split("%s"))
        for t in signs
    ]
    return xl.let(f"TEXT({number},{xl.literal(';'.join(sections))})", "text")


def _fixed(xl: Excel, number: Number, places: str, whole: str) -> str:
    return xl.let(f"FIXED({number},{places}{',TRUE' * (',' not in whole)})", "text")


def _digits(xl: Excel, number: Number, style: NumberLayout) -> str:
    """Where the places vary. In a format, # would leave a point after a whole number."""
    whole, least = _whole_format(style), style.least_places
    if least == 0 and whole == "0" and not style.in_lakhs:
        return xl.let(f'{number}+0&""', "text")
    if least is None:
        if number.written is None:
            raise MismatchError("a computed number with the places that it has (.*)")
        places = number.written
    elif number.places == least:
        places = str(least)
    else:
        places = xl.let(f'LEN(TEXTAFTER({number}&"",".",1,0,0,""))', "places")
        places = xl.let(f"MAX({places},{least})", "places") if least else places
    if whole in ("0", "#,##0"):
        text = _fixed(xl, number, places, whole)
    else:
        code = f'IF({places}=0,"{whole.replace("#", "0")}","{whole}."&REPT("0",{places}))'
        text = f'IF({number}<0,"-","")&TEXT(ABS({number}),{code})'
    if style.in_lakhs:
        text = replaced(xl, text, r"^(-?\d+)(\d{3})", "$1,$2")
        for _ in range(MOST_LAKH_COMMAS):
            text = replaced(xl, text, LAKHS, "$1,$2")
    return xl.let(text, "text")


def _around(xl: Excel, digits: str, template: str) -> str:
    head, tail = (xl.literal(part) if part else "" for part in template.split("%s"))
    return "&".join(filter(None, (head, digits, tail)))


def _with_marks(xl: Excel, text: str, style: NumberLayout) -> str:
    group, mark = style.group or ",", style.mark or "."
    if group == ".":
        return substituted(xl, text, [(",", "\x01"), (".", mark), ("\x01", ".")])
    changes = [(",", group), (".", mark)]
    return substituted(xl, text, ((old, new) for old, new in changes if old != new))


def _spaced(xl: Excel, text: str, style: NumberLayout) -> str:
    """Excel's own ? would differ in the point of a whole number."""
    mark = xl.literal(style.mark or ".")
    fraction = xl.let(f"LEN({text})+1-FIND({mark},{text}&{mark})", "fraction")
    if style.mark and not style.percent and any(not t.endswith("%s") for t in style[:2]):
        fraction = xl.let(
            f"LEN({replaced(xl, text, f'([{style.mark}][0-9]+)|.', '$1')})", "fraction"
        )
    left = f'REPT(" ",MAX({style.width}+{fraction}-LEN({text}),0))&' * bool(style.width)
    right = f'&REPT(" ",MAX({style.spaced_places + 1}-{fraction},0))' * bool(style.spaced_places)
    if style.percent and (left or right):
        raise MismatchError("a percentage padded with spaces")
    return left + text + right


def _scientific(xl: Excel, number: Number, style: NumberLayout) -> Text:
    most = style.quantum and -style.quantum.adjusted()
    if (style.least_places, style.zeros, style.negative) != (most, 1, "-%s") or most is None:
        raise MismatchError("such a scientific format")
    digits = "0." + "0" * most if most else "0"
    number = xl.number(f"IF({number}=0,0,ROUND({number},{most}-INT(LOG10(ABS({number})))))")
    code, zeros = digits + style.exponent.upper(), style.exponent[2:]
    text = xl.let(f'TEXT({number},"{code};-{code}")', "text")
    text = _with_marks(xl, replaced(xl, text, f"E-{zeros}$", f"E+{zeros}"), style)  # for IronCalc
    return xl.text(f"LOWER({text})" if style.exponent[0] == "e" else text)


@form()
def format_range(xl: Excel, span: Range, layout: Fixed[str], separator: Text) -> Text:
    low, high = (format_number(xl, end, layout) for end in (span.low, span.high))
    return xl.text(f"{low}&{separator}&{high}", "range")


@form()
def abbreviate(xl: Excel, number: Number, layout: Fixed[str]) -> Text:
    style = attempt(_number_layout, layout)
    limit = 1000 - (getattr(style, "quantum", None) or Decimal(0)) / 2  # the least shown as 1000
    fits = [(f"ABS({number})<{xl.constant(limit.scaleb(3 * n))}", str(n)) for n in range(4)]
    steps = first_holding(xl, fits, "4")
    scaled = xl.number(f"{number}/POWER(1000,{steps})", "scaled", noise=Noise.SLIGHT)
    return xl.text(f'{format_number(xl, scaled, layout)}&TRIM(MID(" KMBT",{steps}+1,1))')


def natural(xl: Excel, number: Number) -> Number:
    number = cleaned(xl, number)
    test = f"{number}>=0" if number.places == 0 else f"{number}=ABS(INT({number}))"
    return xl.number(f"IF({test},{number},{FAILURE})", "whole", places=0)


def with_ordinal_ending(xl: Excel, whole: Value | str) -> str:
    place = f"IF(INT(MOD({whole},100)/10)=1,9,MIN(2*MOD({whole},10)+1,9))"
    return xl.let(f'{whole}&MID("thstndrdth",{place},2)', "ordinal")


@form()
def ordinal(xl: Excel, number: Number) -> Text:
    return xl.text(with_ordinal_ending(xl, natural(xl, number)))


@form()
def to_base(xl: Excel, number: Number, base: Fixed[int], digits: Fixed[int]) -> Text:
    if base not in (2, 8, 16):
        return xl.text(FAILURE)
    return xl.text(f"BASE({natural(xl, number)},{base},{max(1, min(digits, 255))})")


@form()
def format_duration(xl: Excel, number: Number, unit: Fixed[str], layout: Fixed[str]) -> Text:
    parts, unit = format_parts(layout), unit.removesuffix("s")
    if unit not in UNIT_SECONDS or any(f and f not in DURATION_FIELDS for f, _ in parts):
        return xl.text(FAILURE)
    whole = rounded(xl, multiply(xl, number, constant(xl, UNIT_SECONDS[unit])), 0)
    rest, counts = xl.let(f"ABS({whole})", "seconds"), {}
    sizes = {field: LETTER_SECONDS[DURATION_FIELDS[field]] for field, _ in parts if field}
    for size in sorted(set(sizes.values()), reverse=True):
        counts[size], rest = f"INT({rest}/{size})" if size > 1 else rest, f"MOD({rest},{size})"
    written = [
        f'TEXT({counts[sizes[field]]},"{"0" * len(field)}")' if field else xl.literal(plain)
        for field, plain in parts
    ]
    return xl.text("&".join([f'IF({number}<0,"-","")', *written]), "duration")
