"""Check digits, and how they are written."""

from synth.export.sql.conversions import converted
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.digits import listed_digits, weighted_sum
from synth.export.sql.forms.lists import backwards
from synth.export.sql.operands import Constant, Fixed, Int, Kind, Number, Text, Whole, Word
from synth.operators import check_digits as meanings


def _character_values(sql: Sql, text: str) -> str:
    def value(character: str, _position: str) -> str:
        code = f"ascii({character})"
        return sql.cast(when(f"{code} < 65", f"{code} - 48", f"{code} % 32 + 9"), Kind.INT)

    return sql.each(sql.matches(text, "[0-9A-Za-z]"), value)


def _entry(sql: Sql, table: str, row: str, column: str) -> str:
    entries = converted(sql, Constant(tuple(map(int, table))), Kind.INTS)
    return f"{entries}[10 * ({row}) + {column} + 1]"


@form()
def letters_as_digits(sql: Sql, text: Text) -> Text:
    values = sql.cast(_character_values(sql, text), Kind.TEXTS)
    return when(f"{text} IS NOT NULL", f"coalesce({sql.join(values)}, '')")


@form()
def digits_value(sql: Sql, text: Text) -> Whole:
    digits = sql.let(sql.substitute(text, r"[^\d]", ""), "digits")
    is_number = f"length({digits}) BETWEEN 1 AND {meanings.LONGEST_CODE}"
    return sql.decimals.from_text(when(is_number, digits))


@form()
def weighted_characters(sql: Sql, text: Text, weights: Fixed[tuple[int, ...]]) -> Whole:
    return when(f"{text} IS NOT NULL", weighted_sum(sql, _character_values(sql, text), weights))


@form()
def damm_digit(sql: Sql, text: Text) -> Int:
    digits, zero = listed_digits(sql, text), sql.cast("0", Kind.INT)
    state = sql.fold(digits, zero, lambda state, digit: _entry(sql, meanings.DAMM, state, digit))
    return when(f"{digits} IS NOT NULL", state)


@form()
def verhoeff_digit(sql: Sql, text: Text) -> Int:
    digits, zero = listed_digits(sql, text), sql.cast("0", Kind.INT)
    moved = sql.each(
        backwards(sql, digits), lambda digit, i: _entry(sql, meanings.VERHOEFF, f"{i} % 8", digit)
    )
    state = sql.fold(moved, zero, lambda state, digit: _entry(sql, meanings.DIHEDRAL, state, digit))
    return when(f"{digits} IS NOT NULL", _entry(sql, meanings.DIHEDRAL_INVERSES, "0", state))


@form()
def zero_padded(sql: Sql, number: Whole, length: Fixed[int]) -> Text:
    is_written = f"{number} >= 0 AND {length} <= {meanings.LONGEST_CODE}"
    width = min(length, meanings.LONGEST_CODE)
    return when(is_written, sql.padded(sql.decimals.text(number), width))


@form()
def symbol_at(sql: Sql, number: Int, alphabet: Text) -> Text:
    position = when(f"{number} >= 0 AND {number} < length({alphabet})", f"{number} + 1")
    return f"substr({alphabet}, CAST({position} AS integer), 1)"


@form()
def word_value(sql: Sql, word: Word) -> Number:
    return sql.decimals.from_integer(word)
