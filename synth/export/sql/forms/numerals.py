"""Reading numbers inside text, and writing them by a format."""

from decimal import ROUND_HALF_UP, Decimal

from synth.export.sql.cells import number_written
from synth.export.sql.conversions import MismatchError, converted, exponent_of
from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import (
    Fixed,
    Kind,
    Number,
    Operand,
    Range,
    Text,
    Value,
    Whole,
)
from synth.operators.numerals.reading import (
    CURRENCY_NAME,
    CURRENCY_SIGN,
    MAGNITUDES,
    MORE_DIGITS,
    MOST_DIGITS,
    SPACED_NUMERAL,
)
from synth.operators.numerals.writing import WIDEST_NUMERAL, NumberLayout, _number_layout

OTHER_GROUPS = "['’\u00a0\u202f]"
MINUS = "[-−–]"
CLOSING_BRACKET = "^( ?(?:[%$€£]|[A-Z]{3})?\\) *)\n?$"
JOINING_DASH = r"^- *[\w$€£¥₹(-]"  # as in 10-20, where it is no sign
ENDINGS = {"1": "st", "2": "nd", "3": "rd"}

# Reading


def _first_numeral(sql: Sql, text: str, mark: str) -> tuple[str, str]:
    """The first number, as plain text, and what follows it. Each step takes one of its parts."""
    group, point = (",", r"\.") if mark == "." else ("[. ]", ",")
    sql.give_up(sql.search(text, rf"\d{{{MOST_DIGITS + 1}}}"))
    if mark == ".":
        with_commas = sql.substitute(text, r"(\d) (\d)", r"\1,\2")
        text = sql.let(when(sql.search(text, f"^{SPACED_NUMERAL}$"), with_commas, text), "numeral")
    lead = sql.let(sql.substitute(when(sql.search(text, r"\d"), text), r"\d.*", ""), "lead")
    starts_at_point = sql.let(sql.search(lead, rf"(?:^|[^\w.,]){point}$"), "starts_at_point")
    lead = sql.let(when(starts_at_point, f"left({lead}, -1)", lead), "lead")
    rest = sql.let(f"substr({text}, length({lead}) + 1)", "rest")

    def take(name: str, *options: str) -> str:
        nonlocal rest
        taken = sql.let(f"coalesce({', '.join(options)}, '')", name)
        rest = sql.let(f"substr({rest}, length({taken}) + 1)", "rest")
        return taken

    wholes = (
        rf"[1-9]\d{{0,2}}(?:(?:{group}|{OTHER_GROUPS})\d{{3}}){{1,9}}",
        rf"[1-9]\d?(?:{group}\d\d){{1,9}}{group}\d{{3}}",
        r"\d+",
    )
    whole = take("whole", *(sql.group(rest, rf"^({digits})(?:[^\d]|$)") for digits in wholes))
    fraction = take("fraction", sql.group(rest, rf"^({point}\d+)"))
    signed, bare = (sql.group(rest, rf"^([eE]{sign}\d{{1,3}})(?:[^\d]|$)") for sign in ("[-+]", ""))
    exponent = take("exponent", signed, when(f"{fraction} <> ''", bare))
    is_open = sql.search(lead, rf"^ *{CURRENCY_NAME}\( ?(?:[A-Z]{{3}} )?{MINUS}?{CURRENCY_SIGN}$")
    dash = when(f"NOT {sql.search(rest, JOINING_DASH)}", sql.group(rest, "^(-)"))
    close = take("close", when(is_open, sql.group(rest, CLOSING_BRACKET), dash))
    has_minus = sql.search(lead, rf"(?:^|[^\w%)-]){MINUS}{CURRENCY_SIGN}$")
    sign = when(f"{has_minus} OR {close} <> ''", "'-0'", "'0'")
    digits = sql.substitute(whole, r"[^\d]", "")
    plain = f"{sign} || {digits} || replace({fraction}, ',', '.') || {exponent}"
    is_read_in_part = sql.search(rest, f"^{MORE_DIGITS}")
    return when(f"NOT {is_read_in_part}", plain), rest


@form()
def parse_number(sql: Sql, text: Text) -> Value:
    return number_written(sql, _first_numeral(sql, text, ".")[0])


@form()
def parse_decimal_comma(sql: Sql, text: Text) -> Value:
    return number_written(sql, _first_numeral(sql, text, ",")[0])


@form()
def parse_abbreviated(sql: Sql, text: Text) -> Value:
    plain, rest = _first_numeral(sql, text, ".")
    number = number_written(sql, plain)
    word = sql.let(sql.group(lower_but_for_sigma(sql, rest), "^ ?([a-z]+)"), "word")
    power = sql.let(cases(((f"{word} = '{w}'", str(p)) for w, p in MAGNITUDES.items()), "0"))
    scaled = sql.decimals.limited(sql.decimals.shifted(number.sql, power))
    return Value(Kind.NUMBER, scaled, f"({number.exponent} + {power})")


@form()
def parse_hex(sql: Sql, text: Text) -> Whole:
    found = sql.group(text, r"^\s*(?:0[xX]|#)?([0-9a-fA-F]{1,32})\s*$")
    digits, decimals = sql.let(f"lpad({found}, 32, '0')", "digits"), sql.decimals
    high, low = (
        decimals.from_integer(sql.word_from_hex(f"{side}({digits}, 16)"))
        for side in ("left", "right")
    )
    return f"{decimals.product(high, decimals.literal(1 << 64))} + {low}"


# Writing


@form()
def format_number(sql: Sql, number: Operand, layout: Fixed[str]) -> Text:
    try:
        style = _number_layout(layout)
    except ValueError:
        return sql.cast("NULL", Kind.TEXT)
    value, suffix = converted(sql, number, Kind.NUMBER), "''"
    least_places = _least_places(number, style)
    if style.percent:
        value, suffix = sql.decimals.shifted(value, 2), sql.literal(style.percent)
    elif style.exponent:
        value, suffix = _scientific(sql, value, style)
    value = _rounded(sql, value, style)
    is_fixed = style.quantum and style.least_places == -style.quantum.adjusted()
    fixed = sql.decimals.fixed(value, int(least_places)) if is_fixed else None
    is_bare = (style.zeros, style.positive, style.negative, suffix) == (1, "%s", "-%s", "''")
    is_bare &= not (style.group or style.width or style.spaced_places or style.mark == ",")
    if is_bare and (fixed or style.least_places == 0):
        return fixed or sql.decimals.text(value)
    plain = sql.let(f"ltrim({fixed or sql.decimals.text(value)}, '-')", "digits")
    fraction = sql.let(f"split_part({plain}, '.', 2)", "fraction")
    if not fixed:
        padded = f"{fraction} || repeat('0', {least_places} - length({fraction}))"
        fraction = sql.let(padded, "fraction")
    whole = f"split_part({plain}, '.', 1)"
    if style.group:
        whole = _grouped(sql, whole, style)
    elif style.zeros:
        whole = sql.padded(whole, style.zeros)
    else:
        whole = when(f"{fraction} = ''", whole, f"ltrim({whole}, '0')")
    marked = f"{sql.literal(style.mark)} || {fraction}"
    if is_fixed:
        fraction = sql.let(marked if style.least_places else "''", "fraction")
    else:
        fraction = sql.let(when(f"{fraction} = ''", "''", marked), "fraction")
    digits = sql.let(" || ".join(p for p in (whole, fraction, suffix) if p != "''"), "digits")
    negative, positive = (
        " || ".join(part for part in (sql.literal(head), digits, sql.literal(tail)) if part != "''")
        for head, tail in (style.negative.split("%s"), style.positive.split("%s"))
    )
    text = when(f"{value} < 0", negative, positive)
    if style.width:
        text = sql.padded(text, f"{style.width} + length({fraction})", "' '")
    if style.spaced_places:
        text += f" || repeat(' ', {style.spaced_places + 1} - length({fraction}))"
    return text


def _least_places(number: Operand, style: NumberLayout) -> str:
    if style.least_places is not None:
        return str(style.least_places)
    exponent = exponent_of(number)
    if exponent is None or style.exponent:
        raise MismatchError("a computed number with the places that it has (.*)")
    return f"-({exponent}{' + 2' * bool(style.percent)})"


def _rounded(sql: Sql, value: str, style: NumberLayout) -> str:
    if not style.quantum:
        return sql.let(value)
    return sql.let(sql.decimals.rounded(value, -style.quantum.adjusted(), ROUND_HALF_UP), "rounded")


def rounded_as(sql: Sql, number: str, layout: str) -> str:
    try:
        return _rounded(sql, number, _number_layout(layout))
    except ValueError:
        return sql.cast("NULL", Kind.NUMBER)


def _grouped(sql: Sql, digits: str, style: NumberLayout) -> str:
    backwards, group = f"reverse({digits})", style.group
    if style.in_lakhs:
        pairs = sql.substitute(f"substr({backwards}, 2)", r"(\d\d)", rf"\1{group}")
        marked = f"left({backwards}, 1) || {pairs}"
    else:
        marked = sql.substitute(backwards, r"(\d{3})", rf"\1{group}")
    return f"reverse(rtrim({marked}, {sql.literal(group)}))"


def _scientific(sql: Sql, value: str, style: NumberLayout) -> tuple[str, str]:
    decimals = sql.decimals
    power = sql.let(when(f"{value} <> 0", decimals.magnitude(value), "0"), "power")
    shown = decimals.absolute(_rounded(sql, decimals.shifted(value, f"-{power}"), style))
    power = sql.let(when(f"{shown} >= {decimals.literal(10)}", f"{power} + 1", power), "power")
    sign = when(f"{power} < 0", "'-'", "'+'" if "+" in style.exponent else "''")
    digits = sql.padded(f"CAST(abs({power}) AS text)", len(style.exponent) - 2)
    return decimals.shifted(value, f"-{power}"), f"'{style.exponent[0]}' || {sign} || {digits}"


@form()
def abbreviate(sql: Sql, number: Number, layout: Fixed[str]) -> Text:
    try:
        style = _number_layout(layout)
    except ValueError:
        return sql.cast("NULL", Kind.TEXT)
    decimals = sql.decimals
    # The least size that is shown as 1000.
    limit = 1000 - (style.quantum or Decimal(0)) / 2
    size = decimals.absolute(number)
    fits = ((f"{size} < {decimals.literal(limit.scaleb(3 * n))}", str(n)) for n in range(4))
    steps = sql.let(cases(fits, "4"), "thousands")
    scaled = Value(Kind.NUMBER, decimals.shifted(number, f"-3 * {steps}"))
    return f"{format_number(sql, scaled, layout)} || trim(substr(' KMBT', {steps} + 1, 1))"


def natural(sql: Sql, number: str) -> str:
    decimals = sql.decimals
    fits = f"{number} >= 0 AND {number} < {decimals.literal(1 << WIDEST_NUMERAL)}"
    return sql.let(
        when(f"{fits} AND {number} = {decimals.truncated(number, 0)}", number), "natural"
    )


def with_ordinal_ending(sql: Sql, digits: str) -> str:
    digits = sql.let(digits, "digits")
    endings = [(f"right({digits}, 2) IN ('11', '12', '13')", "'th'")]
    endings += [(f"right({digits}, 1) = '{n}'", f"'{e}'") for n, e in ENDINGS.items()]
    return f"{digits} || {cases(endings, sql.literal('th'))}"


@form()
def ordinal(sql: Sql, number: Number) -> Text:
    return with_ordinal_ending(sql, sql.decimals.text(natural(sql, number)))


def _binary(sql: Sql, number: str) -> str:
    """All the binary digits of a natural number."""
    decimals, rest, words = sql.decimals, natural(sql, number), []
    for _ in range(WIDEST_NUMERAL // 64):
        rest, word = decimals.division(rest, decimals.literal(1 << 64))
        words.append(sql.word_to_bits(sql.cast(decimals.text(word), Kind.WORD)))
    return " || ".join(reversed(words))


def _in_base(sql: Sql, number: str, base: int) -> str:
    """Without leading zeros, so 0 has no digits."""
    size = (base - 1).bit_length()
    bits = f"'{'0' * (-WIDEST_NUMERAL % size)}' || {_binary(sql, number)}"

    def digit(group: str, _position: str) -> str:
        return f"substr('0123456789ABCDEF', CAST({sql.word_from_bits(group)} AS integer) + 1, 1)"

    digits = sql.join(sql.each(sql.matches(bits, f".{{{size}}}"), digit))
    return sql.let(f"ltrim({digits}, '0')", "digits")


@form()
def to_base(sql: Sql, number: Number, base: Fixed[int], digits: Fixed[int]) -> Text:
    if base not in (2, 8, 16):
        return sql.cast("NULL", Kind.TEXT)
    return sql.padded(_in_base(sql, number, base), max(1, min(digits, WIDEST_NUMERAL)))


@form()
def to_hex_bytes(sql: Sql, number: Number, count: Fixed[int], separator: Fixed[str]) -> Text:
    digits, size = _in_base(sql, number, 16), 2 * min(count, WIDEST_NUMERAL)
    fitting = when(f"length({digits}) <= {size}", sql.padded(digits, size))
    return sql.join(sql.matches(fitting, ".."), sql.literal(separator))


# Ranges


@form()
def offset_bucket(
    sql: Sql, number: Number, size: Fixed[int | Decimal], start: Fixed[int | Decimal]
) -> Range:
    decimals = sql.decimals
    step, origin = decimals.literal(size), decimals.literal(start)
    rest = decimals.floor_division(f"{number} - {origin}", step)[1]
    return _range(sql, f"{number} - {rest}", step, size, start)


@form()
def bucket(sql: Sql, number: Number, size: Fixed[int | Decimal]) -> Range:
    return offset_bucket(sql, number, size, 0)


@form()
def upper_bucket(sql: Sql, number: Number, size: Fixed[int | Decimal]) -> Range:
    step = sql.decimals.literal(size)
    missing = sql.decimals.floor_division(f"-{number}", step)[1]
    return _range(sql, f"{number} + {missing} - {step}", step, size)


def _range(sql: Sql, low: str, step: str, *written: int | Decimal) -> Range:
    places = max(0, *(-int(Decimal(number).as_tuple().exponent) for number in written))
    low = sql.let(low, "low")
    return Range(Value(Kind.NUMBER, low), Value(Kind.NUMBER, f"{low} + {step}"), places)


@form()
def inclusive_bucket(sql: Sql, span: Range) -> Range:
    unit = sql.decimals.literal(Decimal(f"1e-{span.places}"))
    return Range(span.low, Value(Kind.NUMBER, f"{span.high.sql} - {unit}"), span.places)


@form()
def format_range(sql: Sql, span: Range, layout: Fixed[str], separator: Text) -> Text:
    low, high = (sql.let(format_number(sql, end, layout)) for end in (span.low, span.high))
    return f"{low} || {separator} || {high}"
