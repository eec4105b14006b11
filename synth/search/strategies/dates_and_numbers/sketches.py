"""Programs written by operator name, and their realisation in whatever grammar is at hand."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

from synth.language.types import Row, Type, Value
from synth.operators.declaration import DECLARED
from synth.search.sketches import Leaf, SketchWriter

Sketch: TypeAlias = tuple[Any, ...]
"""An operator's name, then its arguments: sketches, columns and literals."""

Change: TypeAlias = tuple[tuple[Any, ...], ...]
"""Operators to apply in turn, each with its other arguments."""

LITERAL_TYPES = {str: (Type.TEXT,), int: (Type.INT, Type.NUMBER), Decimal: (Type.NUMBER,)}


def column(name: str) -> Sketch:
    return ("", name)


def applied(sketch: Sketch, change: Change) -> Sketch:
    for operator, *arguments in change:
        sketch = (operator, sketch, *map(_sketch_of, arguments))
    return sketch


def _sketch_of(argument: Any) -> Any:
    return argument.sketch if isinstance(argument, Evaluated) else argument


def dividing_last(sketch: Any) -> Any:
    """A quotient with no end is cut short, and a product of it may then just miss a half."""
    if not isinstance(sketch, tuple) or not sketch[0]:
        return sketch
    match (sketch[0], *map(dividing_last, sketch[1:])):
        case ("multiply", ("divide", a, b), c) | ("multiply", c, ("divide", a, b)) if c != 100:
            return "divide", dividing_last(("multiply", a, c)), b
        case ("divide", c, ("divide", b, a)):
            return "divide", dividing_last(("multiply", c, a)), b
        case other:
            return other


def columns_of(sketch: Any) -> frozenset[str]:
    if not isinstance(sketch, tuple):
        return frozenset()
    return frozenset().union(*map(columns_of, sketch[1:])) if sketch[0] else frozenset(sketch[1:])


class Evaluated(NamedTuple):
    """A sketch with its values on the examples."""

    sketch: Any  # or a literal
    values: tuple[Value, ...]

    def then(self, operator: str, *arguments: Any) -> "Evaluated | None":
        """The operator applied to this term, and to other terms or constants; None if it fails."""
        columns = [
            a.values if isinstance(a, Evaluated) else repeat(evaluate(a, (), ())) for a in arguments
        ]
        try:
            values = tuple(map(DECLARED[operator].meaning, self.values, *columns))
        except Exception:  # a meaning fails by raising
            return None
        sketch = operator, self.sketch, *map(_sketch_of, arguments)
        return None if None in values else Evaluated(sketch, values)


def evaluate(sketch: Any, columns: Sequence[str], row: Row) -> Value:
    """A sketch's value on one row, or None."""
    if not isinstance(sketch, tuple):
        return sketch
    operator, *arguments = sketch
    if not operator:
        return row[columns.index(arguments[0])]
    try:
        return DECLARED[operator].meaning(*[evaluate(a, columns, row) for a in arguments])
    except Exception:
        return None


class Writer(SketchWriter[Any]):
    def leaf(self, sketch: Any) -> Leaf | None:
        if isinstance(sketch, tuple):
            return None if sketch[0] else Leaf(sketch[1], True, (Type.TEXT, Type.ANY))
        value = int(sketch) if isinstance(sketch, Decimal) and sketch == int(sketch) else sketch
        return Leaf(value, False, LITERAL_TYPES[type(value)])

    def calls(self, sketch: Sketch) -> list[tuple[str, Sequence[Any]]]:
        return [(sketch[0], sketch[1:])]
