"""A program on many rows at once, an operator at a time. It spares a call for each node and row."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from operator import add
from typing import Any

from synth.language.columnar import column_of
from synth.language.packed import has_none, pack, woven
from synth.language.program import Program
from synth.language.types import READERS, Row, Type, Value
from synth.operators.guard import AbandonedError, Guard
from synth.operators.number_columns import EXACT_FORMS, read_numbers
from synth.operators.semantics import SURPRISES, Evaluator, Fixed, Semantics
from synth.operators.text.column_forms import COLUMN_FORMS
from synth.operators.text.rewriting import concat

FEWEST_BATCHED = 4  # calls of a user's function, for a batch to pay
REMEMBERED_CELLS = 1 << 15  # of a column, with the numbers that they read as

Columnwise = Callable[[Sequence[Row]], Sequence[Value]]
OverColumns = Callable[[Sequence[Sequence[Value]]], tuple[Value, ...]]


def columnwise(semantics: Semantics, program: Program) -> Columnwise:
    production, operator = program.production, semantics.operators[program.production]
    whole = semantics.compile(program)
    if isinstance(whole, Fixed) or operator.lambdas or not program.children:
        return _row_by_row(whole)
    arguments = [_argument(semantics, program, n) for n in range(len(program.children))]
    if operator.is_identity:
        return arguments[0]
    general = over_columns(semantics.meaning(production), operator.strict)
    if operator.meaning is concat:
        return lambda rows: _joined([argument(rows) for argument in arguments], general)
    if exact := EXACT_FORMS.get(operator.meaning):
        return lambda rows: _exactly(exact, [argument(rows) for argument in arguments], general)
    others = [semantics.argument(production, *child) for child in enumerate(program.children)][1:]
    fixed = [other.value for other in others if isinstance(other, Fixed)]
    form = COLUMN_FORMS.get(operator.meaning)
    if form is None or len(fixed) < len(others) or has_none(fixed):
        return lambda rows: general([argument(rows) for argument in arguments])

    def by_form(rows: Sequence[Row]) -> Sequence[Value]:
        texts = arguments[0](rows)
        with suppress(*SURPRISES, re.error):  # some row failed, or holds no text
            if (found := form(texts, *fixed)) is not None:
                return found
        return general([texts, *(argument(rows) for argument in arguments[1:])])

    return by_form


def _argument(semantics: Semantics, program: Program, position: int) -> Columnwise:
    production, child = program.production, program.children[position]
    terminal = semantics.grammar.terminals.get(production.slots[position])
    if terminal is None:
        return columnwise(semantics, child)
    if not terminal.is_column:
        return _row_by_row(semantics.argument(production, position, child))
    index = semantics.grammar.columns.names.index(child)
    kind = semantics.column_type(production, position)
    if kind is Type.TEXT:
        return lambda rows: column_of(rows, index)
    read = lru_cache(REMEMBERED_CELLS)(READERS[kind])

    def read_column(rows: Sequence[Row]) -> Sequence[Value]:
        cells = column_of(rows, index)
        return (kind is Type.NUMBER and read_numbers(cells)) or list(map(read, cells))

    return read_column


def _exactly(
    form: Callable[..., Value], columns: list[Sequence[Value]], general: OverColumns
) -> Sequence[Value]:
    if any(set(map(type, column)) == {Decimal} for column in columns):
        with suppress(*SURPRISES):
            return list(map(form, *columns))
    return general(columns)


def _joined(columns: list[Sequence[Value]], general: OverColumns) -> Sequence[Value]:
    left, right = map(pack, columns)
    if left and right:
        return woven([left, right], len(left))
    try:
        return list(map(add, *columns))
    except TypeError:
        return general(columns)


def over_columns(meaning: Callable[..., Value], strict: bool) -> OverColumns:
    """A meaning applied on each row of its arguments' columns, failing as `Semantics` has it."""

    def on_one_row(*arguments: Value) -> Value:
        try:
            return None if strict and None in arguments else meaning(*arguments)
        except AbandonedError:
            raise
        except Exception:
            return None

    def row_by_row(columns: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
        try:
            return tuple(map(on_one_row, *columns))
        except AbandonedError:
            return (None,) * len(columns[0])

    def on_every_row(columns: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
        for column in columns if strict else ():
            if has_none(column):
                return row_by_row(columns)
        try:
            return tuple(map(meaning, *columns))
        except Exception:
            return row_by_row(columns)

    def in_a_batch(columns: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
        if len(columns[0]) < FEWEST_BATCHED:
            return on_every_row(columns)
        if not (strict and any(map(has_none, columns))):
            return tuple(guard.calls(columns) or row_by_row(columns))
        kept = [not has_none(arguments) for arguments in zip(*columns, strict=True)]
        values = iter(in_a_batch([list(compress(column, kept)) for column in columns]))
        return tuple([next(values) if is_kept else None for is_kept in kept])

    guard: Any = getattr(meaning, "__self__", None)
    return in_a_batch if isinstance(guard, Guard) else on_every_row


def _row_by_row(evaluate: Evaluator) -> Columnwise:
    if isinstance(evaluate, Fixed):
        return lambda rows: [evaluate.value] * len(rows)
    return lambda rows: list(map(evaluate, rows))
