"""A table as a sketch, with what speaks for it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from synth.search.strategies.dates_and_numbers.sketches import Sketch


class Proposal(NamedTuple):
    sketch: Sketch
    confirmations: int  # the examples that an entry explains besides the one it was made for


def listed(items: Sequence[Any]) -> Sketch:
    """A list of texts, or a table of pairs whose values may be lists."""
    sketch: Sketch = ()
    for item in reversed(items):
        if isinstance(item, tuple):
            entry = item[0], listed(item[1]) if isinstance(item[1], tuple) else item[1]
            sketch = ("table_entry", *entry, sketch) if sketch else ("last_entry", *entry)
        else:
            sketch = ("prepend", item, sketch) if sketch else ("singleton", item)
    return sketch
