"""From one kind of operand to another, where Python would treat the two alike."""

from decimal import Decimal
from typing import Any

from synth.export.operands import MismatchError as MismatchError
from synth.export.sql.dialects.base import Sql, integer
from synth.export.sql.operands import (
    Constant,
    InexactError,
    Kind,
    Operand,
    Value,
)

NUMERIC = (Kind.INT, Kind.WHOLE, Kind.NUMBER)  # each may stand for those after it
FARTHEST_POSITION = 10**9  # beyond the end of any text


def kind_of(operand: Operand) -> Kind:
    kind = operand.kind if isinstance(operand, Value | Constant) else None
    if kind is None:
        raise MismatchError("such an argument")
    return kind


def common_kind(*operands: Operand) -> Kind:
    """The narrowest kind that holds them all. A failure fits any."""
    kinds = {kind_of(operand) for operand in operands if operand != Constant(None)} or {Kind.INT}
    for wider in (Kind.WORD, Kind.NUMBER, Kind.WHOLE, Kind.INTS, Kind.BYTES):
        if wider in kinds:
            return wider
    return min(kinds, key=lambda kind: kind.name)


def converted(sql: Sql, operand: Operand, kind: Kind) -> str:
    """A name or a literal for the operand, as this kind."""
    if isinstance(operand, Constant):
        return _literal(sql, operand, kind)
    found = kind_of(operand)
    assert isinstance(operand, Value)
    if found is kind or (found, kind) in ((Kind.WHOLE, Kind.NUMBER), (Kind.BYTES, Kind.INTS)):
        return sql.let(operand.sql)
    if found is Kind.INT and kind in NUMERIC:
        return sql.let(sql.decimals.from_integer(operand.sql), "number")
    if (found, kind) == (Kind.WHOLE, Kind.INT):
        return sql.let(sql.cast(sql.decimals.to_integer(operand.sql, FARTHEST_POSITION), kind))
    raise MismatchError(found.value)


def exponent_of(operand: Operand) -> str | None:
    if isinstance(operand, Constant) and isinstance(operand.value, Decimal):
        return integer(int(operand.value.as_tuple().exponent))
    if kind_of(operand) in (Kind.INT, Kind.WHOLE):
        return "0"
    return operand.exponent if isinstance(operand, Value) else None


def word_literal(sql: Sql, word: int) -> str:
    if not 0 <= word <= 1 << 64:
        raise InexactError(f"the constant {word} as a word")
    return sql.cast(str(word), Kind.WORD)


def _literal(sql: Sql, constant: Constant, kind: Kind) -> str:
    value: Any = constant.value
    if value is None:
        return sql.cast("NULL", kind)
    found = kind_of(constant)
    if type(value) is int and kind is Kind.WORD and value < 1 << 64:
        return word_literal(sql, value)
    if type(value) is int and kind is Kind.INT:
        return integer(max(-FARTHEST_POSITION, min(value, FARTHEST_POSITION)))
    if found in NUMERIC and kind in NUMERIC[NUMERIC.index(found) :]:
        return sql.decimals.literal(value)
    if found is kind is Kind.TEXT:
        return sql.literal(value)
    if found is kind is Kind.BOOL:
        return str(value).lower()
    if found is kind is Kind.TEXTS:
        return sql.let(sql.array([sql.literal(item) for item in value], kind), "list")
    is_frame = value == () or found is Kind.BYTES or found is kind
    if is_frame and kind in (Kind.BYTES, Kind.INTS):
        return sql.let(sql.cast(sql.array(list(map(str, value)), kind), kind), "list")
    raise MismatchError(found.value)
