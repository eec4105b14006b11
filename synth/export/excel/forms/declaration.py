"""Declaring a form: a function named after its operator, whose annotations say what it takes.

    @form()
    def upper(xl: Excel, text: Text) -> Text:
        return xl.text(f"UPPER({text})")

The formula must be an error value exactly where the operator fails. It keeps to what Excel and
IronCalc both compute, since the tests run it on IronCalc: so no regex looks around, and arrays are
joined by REDUCE.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from synth.export.excel.builder import Excel
from synth.export.excel.conversions import value_of
from synth.export.excel.operands import Operand, When
from synth.export.operands import Constant, Listed, taken_as
from synth.operators.dates.moment import Moment

Function = TypeVar("Function", bound=Callable[..., Any])
DAY_ZERO = datetime(1899, 12, 30)
FIRST_DAY = datetime(1900, 3, 1)  # before it, Excel counts a 29 February that never was


@dataclass(frozen=True)
class Form:
    function: Callable[..., Operand]

    def apply(self, xl: Excel, arguments: Sequence[Any]) -> Operand:
        wanted = [a for name, a in self.function.__annotations__.items() if name != "return"][1:]
        return self.function(xl, *(taken(xl, *p) for p in zip(arguments, wanted, strict=False)))


DECLARED: dict[str, Form] = {}


def form(*names: str) -> Callable[[Function], Function]:
    def declare(function: Function) -> Function:
        DECLARED.update(dict.fromkeys(names or [function.__name__.rstrip("_")], Form(function)))
        return function

    return declare


def taken(xl: Excel, argument: Any, annotation: Any) -> Any:
    return taken_as(argument, annotation, partial(value_of, xl), partial(_structure, xl), Operand)


def _structure(xl: Excel, value: Any) -> Operand:
    if isinstance(value, Moment) and value.at >= FIRST_DAY:
        at, known = value.at, value.known.removesuffix("T")
        seconds = (at - DAY_ZERO) % timedelta(1) // timedelta(seconds=1)
        day, time = f"DATE({at.year},{at.month},{at.day})", f"+{seconds}/86400" * bool(seconds)
        return When(
            lambda accepts, timed: xl.let(day + time * timed if accepts(known) else "NA()", "date"),
            frozenset([known]),
            bool(seconds),
        )
    return Listed(tuple(map(Constant, value))) if type(value) is tuple else None
