"""Reading cells as `language.types` does, and writing them as `language.notation` does."""

from synth.export.sql.conversions import NUMERIC, converted, kind_of
from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.operands import Constant, InexactError, Kind, Operand, Value
from synth.language.notation import BoolNotation, Notation, NumberNotation, WordNotation
from synth.language.types import HEX, LONGEST_NUMBER, NUMBER, TRUTH, Type

PLAIN_NUMBER = NUMBER.pattern.replace(r"\s*", "")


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
    return read_number(sql, cell, kind)


def read_number(sql: Sql, cell: str, kind: Type) -> Value:
    found = sql.group(cell, rf"^\s*({PLAIN_NUMBER})\s*$")
    number = number_written(sql, when(f"length({cell}) <= {LONGEST_NUMBER}", found))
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
        text = sql.let(sql.decimals.text(converted(sql, value, Kind.NUMBER)))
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
