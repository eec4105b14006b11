"""The literals that the bank starts from: the shortest ones, and those mined from the examples.

Others are solved for, and `constant` writes them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from synth.language.grammar import NEVER, Grammar
from synth.language.program import Node
from synth.language.terminals import Terminal
from synth.language.types import READERS, Row, Type, Value
from synth.operators.semantics import Semantics

LISTED = {Type.TEXT: 1, Type.INT: 128, Type.NUMBER: 64, Type.WORD: 64}  # the shortest, all taken
MOST_FINITE = 4096
MOST_MINED = 16
MOST_TOKENS = 256  # of one output: each is sought in all the inputs
MINED_SURCHARGE = 4
"""A mined literal enters the search this many bits after the shortest. It is charged in full."""
LITERAL_TYPES: dict[Type, tuple[type, ...]] = {
    Type.TEXT: (str,),
    Type.INT: (int,),
    Type.WORD: (int,),
    Type.NUMBER: (int, Decimal),
}

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[\W_]+")


class LiteralPool(NamedTuple):
    by_cost: dict[int, list[Node]]
    complete_below: int  # every literal of fewer bits than this is in the pool


def literal_pool(
    grammar: Grammar, name: str, rows: Sequence[Row], goal: Sequence[Value]
) -> LiteralPool:
    terminal = grammar.terminals[name]
    code = terminal.code
    is_small = code.longest is not None and terminal.type is not Type.WORD
    room = MOST_FINITE if is_small else LISTED[terminal.type]
    costs: dict[Node, int] = {}
    complete_below = NEVER
    for bits in range(
        grammar.least_bits(name), NEVER if code.longest is None else code.longest + 1
    ):
        if len(costs) + code.count(bits) > room:
            complete_below = bits
            break
        costs |= dict.fromkeys(code.values(bits), bits)
    if complete_below < NEVER:
        for value in _mined(terminal, rows, goal):
            try:
                bits = code.bits(value)
            except ValueError:  # not a literal of this terminal
                continue
            costs.setdefault(value, min(bits, grammar.least_bits(name) + MINED_SURCHARGE))
    by_cost: dict[int, list[Node]] = {}
    for value, cost in costs.items():
        by_cost.setdefault(cost, []).append(value)
    return LiteralPool(by_cost, complete_below)


def _mined(terminal: Terminal, rows: Sequence[Row], goal: Sequence[Value]) -> Iterator[Node]:
    """Commonest first: what the outputs hold, and what recurs in the inputs."""
    cells = [cell for row in rows for cell in row if isinstance(cell, str)]
    if terminal.type is Type.TEXT:
        outputs = [value for value in goal if isinstance(value, str)]
        inputs = "\n".join(cells)
        counts = Counter(
            part for text in outputs for part in _parts(text) if part not in inputs
        ) + Counter(mark for text in cells + outputs for mark in dict.fromkeys(_marks(text)))
        counts += Counter({cell: n for cell, n in Counter(cells).items() if n > 1})
    else:
        counts = Counter(value for value in goal if type(value) in (int, Decimal))
        counts += Counter(map(READERS[terminal.type], cells))
    return (value for value, _ in counts.most_common(MOST_MINED) if value is not None)


def _parts(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)[:MOST_TOKENS]
    return list(dict.fromkeys([text, *tokens, *map(str.__add__, tokens, tokens[1:])]))


def _marks(text: str) -> list[str]:
    return re.findall(r"[\W_]", text)


def spells(terminal: Terminal, value: Value) -> bool:
    try:
        terminal.code.bits(value)
    except ValueError:
        return False
    return True


def constant(semantics: Semantics, slot: str, value: Value) -> Node:
    """The shortest literal with this value in a sort or terminal, or None."""
    grammar = semantics.grammar
    return min(
        _constants(semantics, slot, value), key=lambda n: grammar.bits(n, slot), default=None
    )


def _constants(semantics: Semantics, slot: str, value: Value) -> Iterator[Node]:
    if terminal := semantics.grammar.terminals.get(slot):
        is_of_type = type(value) in LITERAL_TYPES.get(terminal.type, ())
        if is_of_type and not terminal.is_column and spells(terminal, value):
            yield value
        return
    for choice in semantics.grammar.sorts[slot]:
        operator = semantics.operators[choice.production]
        if operator.is_identity and choice.slots[0] in semantics.grammar.terminals:
            yield from (choice(node) for node in _constants(semantics, choice.slots[0], value))
        is_nullary = not choice.slots and operator.variable is None
        if is_nullary and semantics.compile(choice())(()) == value:
            yield choice()
