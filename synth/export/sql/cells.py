"""Reading cells as `language.types` does, and writing them as `language.notation` does."""

import re
from collections.abc import Iterable

from synth.export.sql.conversions import NUMERIC, converted, exponent_of, kind_of
from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.operands import Constant, InexactError, Kind, Operand, Value
from synth.language.notation import BoolNotation, Notation, NumberNotation, WordNotation
from synth.language.types import HEX, LONGEST_NUMBER, NUMBER, TRUTH, Type

PLAIN_NUMBER = NUMBER.pattern.replace(r"\s*", "")
SHORT_NUMBER = r"[-+]?[0-9]{1,30}(?:\.[0-9]{1,30})?"
USUAL_DIGITS, USUAL_PLACES = 11, 6  # that a query reads at least


def read_cell(sql: Sql, column: str, kind: Type) -> Value:
    cell = sql.cell(column)
    sql.topic = column
    if kind is Type.TEXT:
        return Value(Kind.TEXT, cell)
    if kind is Type.BOOL:
        word = sql.let(f"translate({sql.strip(cell)}, 'AEFLNORSTUY', 'aeflnorstuy')")
        words = {t: ", ".join(f"'{w}'" for w in TRUTH if TRUTH[w] is t) for t in (True, False)}
        truth = cases((f"{word} IN ({listed})", str(t).lower()) for t, listed in words.items())
        return Value(Kind.BOOL, sql.let(truth))
    if kind is Type.WORD:
        return Value(Kind.WORD, sql.let(sql.word_from_hex(sql.group(cell, f"^{HEX.pattern}$"))))
    if kind not in (Type.INT, Type.NUMBER):
        raise InexactError(f"the {kind.value} column {column!r}")
    shapes = sql.specimens.shapes.get(column, ()) if sql.specimens else ()
    numerals = [shape for shape in shapes if NUMBER.fullmatch(shape.replace("a", "e"))]
    if not numerals or not all(re.fullmatch(f" *{SHORT_NUMBER} *", shape) for shape in numerals):
        return read_number(sql, cell, kind)
    number = short_number(sql, cell, numerals)
    if not any("9" in shape for shape in shapes if shape not in numerals):
        unless_unread(sql, cell, number.sql)
    return _as_kind(sql, number, kind)


def short_number(sql: Sql, text: str, numerals: Iterable[str]) -> Value:
    """The value of a plain number with about as many digits as these, or NULL."""
    parts = [numeral.strip(" +-").partition(".") for numeral in numerals]
    digits = max(USUAL_DIGITS, *(len(whole) + 1 for whole, _, _ in parts))
    places = max(USUAL_PLACES, *(len(fraction) + 1 for _, _, fraction in parts))
    regex = f"^ *([-+]?[0-9]{{1,{digits}}}(?:[.][0-9]{{1,{places}}})?) *$"
    plain = sql.let(sql.group(text, regex), "numeral")
    exponent = sql.let(f"-length(split_part({plain}, '.', 2))", "exponent")
    sql.is_tailored = True
    return Value(Kind.NUMBER, sql.let(sql.decimals.from_plain(plain, digits, places)), exponent)


def unless_unread(sql: Sql, text: str, value: str) -> None:
    """Gives up on a layout that the table lacks, where its failure could pick a branch."""
    if sql.has_branches:
        sql.give_up(f"{value} IS NULL AND {sql.search(text, '[0-9]')}")


def read_number(sql: Sql, cell: str, kind: Type) -> Value:
    found = sql.group(cell, rf"^\s*({PLAIN_NUMBER})\s*$")
    number = number_written(sql, when(f"length({cell}) <= {LONGEST_NUMBER}", found))
    return _as_kind(sql, number, kind)


def _as_kind(sql: Sql, number: Value, kind: Type) -> Value:
    if kind is Type.NUMBER:
        return number
    is_whole = f"{number.sql} = {sql.decimals.truncated(number.sql, 0)}"
    return Value(Kind.WHOLE, sql.let(when(is_whole, number.sql)))


def number_written(sql: Sql, text: str) -> Value:
    """The value of a text such as -1.50e3."""
    text = sql.let(text)
    power, fraction = sql.group(text, "[eE](.+)"), sql.group(text, r"\.(\d+)")
    exponent = f"coalesce(CAST({power} AS integer), 0) - coalesce(length({fraction}), 0)"
    return Value(Kind.NUMBER, sql.decimals.from_text(text), sql.let(exponent, "exponent"))


def write_cell(sql: Sql, value: Operand, notation: Notation) -> str:
    sql.topic = "output"
    if isinstance(value, Constant):
        try:
            cell = None if value.value is None else notation.write(value.value)
        except (ArithmeticError, TypeError, ValueError):
            cell = None
        return converted(sql, Constant(cell), Kind.TEXT)
    if isinstance(notation, BoolNotation):
        test = converted(sql, value, Kind.BOOL)
        return cases(
            [(test, sql.literal(notation.true)), (f"NOT {test}", sql.literal(notation.false))]
        )
    if isinstance(notation, WordNotation):
        digits = sql.word_to_hex(converted(sql, value, Kind.WORD))
        digits = f"translate({digits}, 'abcdef', 'ABCDEF')" if notation.upper else digits
        return f"{sql.literal(notation.prefix)} || {sql.padded(digits, notation.digits)}"
    if isinstance(notation, NumberNotation):
        number, exponent = converted(sql, value, Kind.NUMBER), exponent_of(value) or ""
        is_short = (
            re.fullmatch(r"\(?-?[0-9]+\)?", exponent)
            and -int(exponent.strip("()")) <= notation.places
        )
        if is_short and (fixed := sql.decimals.fixed(number, notation.places)):
            return fixed
        text = sql.let(sql.decimals.text(number))
        if not notation.places:
            return text
        fraction = sql.let(f"split_part({text}, '.', 2)", "fraction")
        zeros = f"repeat('0', {notation.places} - length({fraction}))"
        return f"split_part({text}, '.', 1) || '.' || {fraction} || {zeros}"
    if notation.type is not Type.TEXT:
        raise InexactError(f"a {notation.type.value} as the output")
    if kind_of(value) in NUMERIC:
        return sql.decimals.text(converted(sql, value, Kind.WHOLE))
    return converted(sql, value, Kind.TEXT)
