"""A program on many rows at once, an operator at a time. It spares a call for each node and row."""

from collections.abc import Callable, Sequence

from synth.language.program import Program
from synth.language.types import Row, Value
from synth.operators.guard import AbandonedError
from synth.operators.semantics import Evaluator, Fixed, Semantics

Columnwise = Callable[[Sequence[Row]], list[Value]]


def columnwise(semantics: Semantics, program: Program) -> Columnwise:
    production, operator = program.production, semantics.operators[program.production]
    whole = semantics.compile(program)
    if isinstance(whole, Fixed) or operator.lambdas or not program.children:
        return _row_by_row(whole)
    arguments = [
        _row_by_row(semantics.argument(production, position, child))
        if production.slots[position] in semantics.grammar.terminals
        else columnwise(semantics, child)
        for position, child in enumerate(program.children)
    ]
    if operator.is_identity:
        return arguments[0]
    return applied_to_columns(semantics.meaning(production), arguments, operator.strict)


def applied_to_columns(
    meaning: Callable[..., Value], arguments: Sequence[Columnwise], strict: bool
) -> Columnwise:
    apply = over_columns(meaning, strict)
    return lambda rows: list(apply([argument(rows) for argument in arguments]))


def over_columns(
    meaning: Callable[..., Value], strict: bool
) -> Callable[[Sequence[Sequence[Value]]], tuple[Value, ...]]:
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
            if None in column:
                return row_by_row(columns)
        try:
            return tuple(map(meaning, *columns))
        except Exception:
            return row_by_row(columns)

    return on_every_row


def _row_by_row(evaluate: Evaluator) -> Columnwise:
    if isinstance(evaluate, Fixed):
        return lambda rows: [evaluate.value] * len(rows)
    return lambda rows: list(map(evaluate, rows))
