"""Frames and their checksums."""

from synth.export.sql.conversions import MismatchError, word_literal
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.words import bvxor, wrapped
from synth.export.sql.operands import Bytes, Fixed, Ints, Kind, Text, Word
from synth.operators.checksums import (
    FRAME_SEPARATOR,
    NAMED_CRCS,
    crc_table,
    mirrored,
    reflected_crc_table,
)

ADLER_MODULUS = 65521

# Frames


def _from_hex(sql: Sql, digits: str, size: int = 2) -> str:
    groups = sql.matches(digits, "." * size)
    return sql.each(groups, lambda group, _: sql.cast(sql.word_from_hex(group), Kind.INT))


@form()
def hex_bytes(sql: Sql, text: Text) -> Bytes:
    groups = sql.fields(text, FRAME_SEPARATOR)
    digits = sql.join(
        sql.each(groups, lambda group, _: f"repeat('0', length({group}) % 2) || {group}")
    )
    return _from_hex(sql, sql.group(digits, "^([0-9a-fA-F]+)$"))


@form()
def text_bytes(sql: Sql, text: Text) -> Bytes:
    return _from_hex(sql, sql.utf8_hex(text))


@form()
def word_bytes(sql: Sql, word: Word, *, width: int) -> Bytes:
    digits, size = sql.let(sql.word_to_hex(word), "digits"), (width + 7) // 8 * 2
    return _from_hex(sql, when(f"length({digits}) <= {size}", sql.padded(digits, size)))


@form()
def nibbles(sql: Sql, data: Bytes) -> Bytes:
    digits = sql.each(data, lambda byte, _: f"lpad(to_hex({byte}), 2, '0')")
    return _from_hex(sql, sql.join(digits), 1)


def _pairs(sql: Sql, data: str, first: int, second: int) -> str:
    def word(byte: str, i: str) -> str:
        return when(f"{i} % 2 = 1", f"{byte} * {first} + coalesce({data}[{i} + 1], 0) * {second}")

    return sql.present(sql.each(data, word))


@form()
def big_endian_words(sql: Sql, data: Bytes) -> Ints:
    return _pairs(sql, data, 256, 1)


@form()
def little_endian_words(sql: Sql, data: Bytes) -> Ints:
    return _pairs(sql, data, 1, 256)


# Sums


def _sum(sql: Sql, data: str) -> str:
    return sql.let(sql.cast(sql.total(data), Kind.WORD), "sum")


def _sum_of_running_sums(sql: Sql, data: str) -> str:
    size = sql.size(data)
    return _sum(sql, sql.each(data, lambda unit, i: f"CAST({unit} AS bigint) * ({size} + 1 - {i})"))


@form()
def frame_sum(sql: Sql, data: Ints, *, width: int) -> Word:
    return wrapped(sql, _sum(sql, data), width)


@form()
def frame_xor(sql: Sql, data: Ints, *, width: int) -> Word:
    return wrapped(
        sql, sql.cast(sql.fold(data, sql.cast("0", Kind.INT), sql.xor), Kind.WORD), width
    )


@form()
def carry_sum(sql: Sql, data: Ints, size: Fixed[int], *, width: int) -> Word:
    if size < 1:
        raise MismatchError("no bits")
    total, one = _sum(sql, data), word_literal(sql, 1)
    ones = word_literal(sql, (1 << min(size, width)) - 1)
    return when(f"{total} < {one}", total, f"({total} + {ones} - {one}) % {ones} + {one}")


def _two_sums(sql: Sql, running: str, plain: str, modulus: int, width: int) -> str:
    divisor, factor = word_literal(sql, modulus), word_literal(sql, 1 << (modulus - 1).bit_length())
    return wrapped(sql, f"({running}) % {divisor} * {factor} + ({plain}) % {divisor}", width)


@form()
def fletcher(sql: Sql, data: Ints, modulus: Fixed[int], *, width: int) -> Word:
    if not 0 < modulus <= 1 << 32:
        raise MismatchError(f"the modulus {modulus}")
    return _two_sums(sql, _sum_of_running_sums(sql, data), _sum(sql, data), modulus, width)


@form()
def adler32(sql: Sql, data: Bytes, *, width: int) -> Word:
    running = f"{_sum_of_running_sums(sql, data)} + {sql.cast(sql.size(data), Kind.WORD)}"
    plain = f"{_sum(sql, data)} + {word_literal(sql, 1)}"
    return _two_sums(sql, running, plain, ADLER_MODULUS, width)


# CRCs


def _crc(
    sql: Sql, data: str, size: int, polynomial: int, initial: int, width: int, *, reflected: bool
) -> str:
    if not 8 <= size <= width or (polynomial | initial) >> size:
        return sql.cast("NULL", Kind.WORD)
    entries = (reflected_crc_table if reflected else crc_table)(size, polynomial)
    table = sql.let(f"CAST(ARRAY{list(entries)} AS {sql.types[Kind.WORD]}[])", "crc_table")

    def step(register: str, byte: str) -> str:
        if reflected:
            leaving, staying = wrapped(sql, register, 8), sql.word_quotient(register, 256)
        else:
            leaving = sql.word_quotient(register, 1 << size - 8)
            staying = wrapped(sql, f"{register} * {word_literal(sql, 256)}", size)
        place = sql.xor(sql.cast(leaving, Kind.INT), sql.cast(byte, Kind.INT))
        return bvxor(sql, f"{table}[{place} + 1]", staying)

    words = f"CAST({data} AS {sql.types[Kind.WORD]}[])"
    return sql.fold(
        words, word_literal(sql, mirrored(initial, size) if reflected else initial), step
    )


@form()
def crc(
    sql: Sql,
    data: Bytes,
    size: Fixed[int],
    polynomial: Fixed[int],
    initial: Fixed[int],
    *,
    width: int,
) -> Word:
    return _crc(sql, data, size, polynomial, initial, width, reflected=False)


@form()
def reflected_crc(
    sql: Sql,
    data: Bytes,
    size: Fixed[int],
    polynomial: Fixed[int],
    initial: Fixed[int],
    *,
    width: int,
) -> Word:
    return _crc(sql, data, size, polynomial, initial, width, reflected=True)


@form()
def named_crc(sql: Sql, data: Bytes, name: Fixed[str], *, width: int) -> Word:
    if name not in NAMED_CRCS:
        return sql.cast("NULL", Kind.WORD)
    size, polynomial, initial, reflected, final = NAMED_CRCS[name]
    register = _crc(sql, data, size, polynomial, initial, width, reflected=reflected)
    return bvxor(sql, register, word_literal(sql, final))
