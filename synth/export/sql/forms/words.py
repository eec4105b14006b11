"""Bit-vectors. A word is a number below 2^64: as in synth, a cell may be wider than the width."""

from synth.export.sql.conversions import MismatchError, converted, kind_of, word_literal
from synth.export.sql.dialects.base import Sql, holds, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import Bool, Constant, Fixed, Kind, Operand, Whole, Word


def wrapped(sql: Sql, number: str, width: int) -> str:
    return f"(({number}) % {word_literal(sql, 1 << width)})"


def _power_of_two(sql: Sql, exponent: str) -> str:
    """The exponent is a word below 64, or NULL."""
    return sql.word_from_bits(f"'1' || repeat('0', CAST({exponent} AS integer))")


def _bits(sql: Sql, word: str) -> str:
    return sql.let(sql.word_to_bits(word), "bits")


@form()
def to_word(sql: Sql, number: Whole, *, width: int) -> Word:
    rest = sql.decimals.floor_division(number, sql.decimals.literal(1 << width))[1]
    return sql.cast(sql.decimals.text(rest), Kind.WORD)


@form()
def bvnot(sql: Sql, word: Word, *, width: int) -> Word:
    return f"{word_literal(sql, (1 << width) - 1)} - {wrapped(sql, word, width)}"


@form()
def bvneg(sql: Sql, word: Word, *, width: int) -> Word:
    return wrapped(sql, f"{word_literal(sql, 1 << 64)} - {word}", width)


@form()
def bvand(sql: Sql, left: Word, right: Word) -> Word:
    return sql.bitwise("({} & {})".format, left, right)


@form()
def bvor(sql: Sql, left: Word, right: Word) -> Word:
    return sql.bitwise("({} | {})".format, left, right)


@form()
def bvxor(sql: Sql, left: Word, right: Word) -> Word:
    return sql.bitwise(sql.xor, left, right)


@form()
def bvadd(sql: Sql, left: Word, right: Word, *, width: int) -> Word:
    return wrapped(sql, f"{left} + {right}", width)


@form()
def bvsub(sql: Sql, left: Word, right: Word, *, width: int) -> Word:
    return wrapped(sql, f"{left} + {word_literal(sql, 1 << 64)} - {right}", width)


@form()
def bvmul(sql: Sql, left: Word, right: Word, *, width: int) -> Word:
    return wrapped(sql, f"{left} * {right}", width)


def _shift_factor(sql: Sql, distance: Operand, width: int) -> tuple[str, str]:
    """Whether all bits are shifted out, and otherwise 2 to the distance."""
    word = converted(sql, distance, Kind.WORD)
    if isinstance(distance, Constant):
        return str(distance.value >= width).lower(), word_literal(sql, 1 << min(distance.value, 63))
    limit = word_literal(sql, width)
    return f"{word} >= {limit}", sql.let(_power_of_two(sql, when(f"{word} < {limit}", word)))


def _unless(sql: Sql, is_emptied: str, word: str, shifted: str) -> str:
    if is_emptied == "false":
        return shifted
    return when(is_emptied, f"{word} * {word_literal(sql, 0)}", shifted)


@form()
def bvshl(sql: Sql, word: Word, distance: Operand, *, width: int) -> Word:
    is_emptied, factor = _shift_factor(sql, distance, width)
    return _unless(sql, is_emptied, word, wrapped(sql, f"{word} * {factor}", width))


@form()
def bvlshr(sql: Sql, word: Word, distance: Operand, *, width: int) -> Word:
    is_emptied, factor = _shift_factor(sql, distance, width)
    return _unless(sql, is_emptied, word, sql.word_quotient(word, factor))


@form()
def bvashr(sql: Sql, word: Word, distance: Fixed[int], *, width: int) -> Word:
    """As `words._signed` has it, each multiple of the sign bit takes 2^width off the word."""
    distance = min(_natural(distance), width)
    signs = sql.word_quotient(word, 1 << width - 1)
    owed = sql.let(wrapped(sql, f"{signs} * {word_literal(sql, 1 << width - distance)}", width))
    return bvsub(sql, sql.word_quotient(word, 1 << distance), owed, width=width)


def _rotated(sql: Sql, word: str, left: int, width: int) -> str:
    low = sql.let(wrapped(sql, f"{word} * {word_literal(sql, 1 << left)}", width))
    high = sql.let(wrapped(sql, sql.word_quotient(word, 1 << width - left), width))
    return bvor(sql, low, high)


@form()
def rotate_left(sql: Sql, word: Word, distance: Fixed[int], *, width: int) -> Word:
    return _rotated(sql, word, distance % width, width)


@form()
def rotate_right(sql: Sql, word: Word, distance: Fixed[int], *, width: int) -> Word:
    return _rotated(sql, word, width - distance % width, width)


@form()
def low_bits(sql: Sql, word: Word, count: Fixed[int], *, width: int) -> Word:
    return wrapped(sql, word, min(_natural(count), width))


@form()
def swap_bytes(sql: Sql, word: Word, size: Fixed[int], *, width: int) -> Word:
    """It fails on a value that spills beyond the whole bytes of the size."""
    size = min(_natural(size), width)
    low, count = sql.let(wrapped(sql, word, size)), size // 8
    bits = _bits(sql, when(f"{low} < {word_literal(sql, 1 << 8 * count)}", low))
    swapped = [f"substr({bits}, {57 - 8 * place}, 8)" for place in range(count)]
    return sql.word_from_bits(" || ".join(swapped) or f"left({bits}, 1)")


@form()
def reverse_bits(sql: Sql, word: Word, size: Fixed[int], *, width: int) -> Word:
    written = sql.padded(f"ltrim({_bits(sql, word)}, '0')", width)
    return sql.word_from_bits(f"nullif(left(reverse({written}), {min(_natural(size), 64)}), '')")


@form()
def popcount(sql: Sql, word: Word) -> Word:
    return sql.cast(f"length(replace({_bits(sql, word)}, '0', ''))", Kind.WORD)


@form()
def parity(sql: Sql, word: Word) -> Word:
    return wrapped(sql, popcount(sql, word), 1)


@form()
def is_odd(sql: Sql, number: Operand) -> Bool:
    if kind_of(number) is not Kind.WORD:
        raise MismatchError(kind_of(number).value)
    return holds(f"{wrapped(sql, converted(sql, number, Kind.WORD), 1)} = {word_literal(sql, 1)}")


def _natural(count: int) -> int:
    if count < 0:
        raise MismatchError("a negative count")
    return count
