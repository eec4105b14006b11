"""Programs written by operator name, and their realisation in whatever grammar is at hand."""

from collections.abc import Sequence
from decimal import Decimal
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
        sketch = (operator, sketch, *arguments)
    return sketch


class Evaluated(NamedTuple):
    """A sketch with its values on the examples."""

    sketch: Sketch
    values: tuple[Value, ...]

    def then(self, operator: str, *arguments: Any) -> "Evaluated | None":
        """The operator applied to this term, and to other terms or literals; None if it fails."""
        count = len(self.values)
        columns = [a.values if isinstance(a, Evaluated) else (a,) * count for a in arguments]
        try:
            values = tuple(map(DECLARED[operator].meaning, self.values, *columns))
        except Exception:  # a meaning fails by raising
            return None
        sketches = [a.sketch if isinstance(a, Evaluated) else a for a in arguments]
        return None if None in values else Evaluated((operator, self.sketch, *sketches), values)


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
