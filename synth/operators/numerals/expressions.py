"""Arithmetic that is written out in a cell."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from synth.operators.arithmetic import add, divide, multiply, negate, subtract
from synth.operators.cues import cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import settled
from synth.operators.roles import Role

LEVELS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {"+": add, "-": subtract, "−": subtract},
    {"*": multiply, "x": multiply, "×": multiply, "/": divide, "÷": divide},
)
LONGEST_EXPRESSION = 200


@operator(role=Role.READER, cues=cue(r"^=|[\d)] ?[+*×÷] ?[\d(]"))
def calculate(text: str) -> Number | None:
    """The value of a text such as (1 + 3) / 2 or =12 x 4, by recursive descent."""
    if len(text) > LONGEST_EXPRESSION:
        return None
    tokens = re.findall(r"[0-9]*\.?[0-9]+|\S", text.lower().strip().strip("="))[::-1]
    value = _operand(tokens, 0)
    return None if tokens else settled(value)


def _operand(tokens: list[str], level: int) -> Any:
    """Takes its tokens off the end of the list."""
    if level < len(LEVELS):
        value = _operand(tokens, level + 1)
        while tokens and tokens[-1] in LEVELS[level]:
            value = LEVELS[level][tokens.pop()](value, _operand(tokens, level + 1))
        return value
    token = tokens.pop()
    if token == "-":
        return negate(_operand(tokens, level))
    if token != "(":
        return Decimal(token)
    value = _operand(tokens, 0)
    if tokens.pop() != ")":
        raise ValueError("a bracket is left open")
    return value
