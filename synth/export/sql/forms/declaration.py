"""Declaring a form: a function named after its operator, whose annotations say what it takes.

    @form()
    def concat(sql: Sql, left: Text, right: Text) -> Text:
        return f"{left} || {right}"

The SQL must be NULL exactly where the operator fails, and must raise no error on any row.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from synth.export.operands import taken_as
from synth.export.sql.conversions import converted
from synth.export.sql.dialects.base import Sql
from synth.export.sql.operands import (
    Constant,
    Listed,
    Operand,
    Value,
    When,
)
from synth.operators.dates.moment import Moment

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Form:
    function: Callable[..., Any]
    dialect: str | None  # the only one that has it

    def apply(self, sql: Sql, arguments: Sequence[Any], width: int) -> Operand:
        annotations = dict(self.function.__annotations__)
        returns, settings = annotations.pop("return"), {}
        if self.function.__code__.co_kwonlyargcount:
            settings["width"] = width
        wanted, topic = list(annotations.values())[1:], sql.topic
        pairs = zip(arguments, wanted, strict=False)
        taken = [taken_as(*pair, partial(converted, sql), _structure, Operand) for pair in pairs]
        result = self.function(sql, *taken, **settings)
        if isinstance(result, str):
            result = Value(returns.__metadata__[0], result)
        if isinstance(result, Value):
            return Value(result.kind, sql.let(result.sql, topic), result.exponent)
        operand: Operand = result
        return operand


DECLARED: dict[str, Form] = {}


def form(name: str | None = None, dialect: str | None = None) -> Callable[[Function], Function]:
    def declare(function: Function) -> Function:
        DECLARED[name or function.__name__.rstrip("_")] = Form(function, dialect)
        return function

    return declare


def _structure(value: Any) -> Operand | None:
    if isinstance(value, Moment):
        microseconds = (value.at - datetime.min) // timedelta.resolution
        return When(f"CAST({microseconds} AS bigint)", f"'{value.known}'")
    if isinstance(value, tuple):
        return Listed(tuple(map(Constant, value)))
    return None
