"""The pieces found so far, and which of them are worth offering."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from synth.language.codes import TEXTS
from synth.language.grammar import NEVER
from synth.search.sketches import Sketch
from synth.search.strategies.dates_and_numbers.examples import (
    Change,
    Evaluated,
    Examples,
    Texts,
    applied,
)

RIVAL_BITS = 3  # how much dearer than the best a piece with the same texts may be
MOST_RIVALS = 6
MOST_TEXTS = 16  # offered at one time


class Proposal(NamedTuple):
    cost: float  # its bits, and those against it
    sketch: Sketch


class Proposals:
    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self._fresh: dict[Texts, list[Proposal]] = {}
        self._least: dict[Texts, float] = {}
        self.telling: list[str] = []
        self.explains_all = False
        """Whether one telling piece accounts for every digit of the first output."""

    def is_promising(self, texts: Texts, least_bits: float) -> bool:
        return least_bits <= self._least.get(texts, NEVER) + RIVAL_BITS

    def is_inside_another(self, texts: Texts) -> bool:
        return any(texts[0] in other and texts[0] != other for other in self.telling)

    def add(
        self, texts: Texts, sketch: Sketch, against: float = 0, *, is_telling: bool = False
    ) -> None:
        """A piece is telling if it explains too much to be a coincidence."""
        if self.examples.bits(exact := _dividing_last(sketch)) < NEVER:
            sketch = exact
        bits = self.examples.bits(sketch)
        cost = bits + against
        if bits < NEVER and self.is_promising(texts, cost):
            self._least[texts] = min(cost, self._least.get(texts, NEVER))
            self._fresh.setdefault(texts, []).append(Proposal(cost, sketch))
            if is_telling:
                self.telling.append(texts[0])
                self.explains_all |= _digits(texts[0]) == _digits(self.examples.outputs[0].text)

    def add_each(self, readings: Sequence[Evaluated], change: Change, texts: Texts) -> None:
        """The change to each reading that differs on other rows. All but the numerals at other
        places are kept as if they were as short as the first, so that they cast doubt.
        """
        plain = self.examples.bits(applied(readings[0].sketch, change))
        for reading in self.examples.distinct(readings) if self.is_promising(texts, plain) else ():
            sketch = applied(reading.sketch, change)
            is_kept = reading.sketch[0] not in ("parse_number", "numeral_at")
            self.add(texts, sketch, min(0, plain - self.examples.bits(sketch)) if is_kept else 0)

    def try_piece(self, readings: Sequence[Evaluated], change: Change) -> None:
        written = self.examples.changed(readings[0], change)
        if written and self.examples.are_pieces(written.values):
            self.add_each(readings, change, written.values)

    def take(self) -> Iterator[Sketch]:
        """The new ones, starting with those that save most over spelling their texts out."""
        fresh, self._fresh = self._fresh, {}
        savings = {texts: sum(map(TEXTS.bits, texts)) - self._least[texts] for texts in fresh}
        for texts in sorted(fresh, key=lambda texts: -savings[texts])[:MOST_TEXTS]:
            rivals = sorted(dict.fromkeys(fresh[texts]), key=lambda proposal: proposal.cost)
            yield from (p.sketch for p in rivals[:MOST_RIVALS] if self.is_promising(texts, p.cost))


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _dividing_last(sketch: Any) -> Any:
    """A quotient with no end is cut short, and a product of it may then just miss a half."""
    if not isinstance(sketch, tuple) or not sketch[0]:
        return sketch
    match (sketch[0], *map(_dividing_last, sketch[1:])):
        case ("multiply", ("divide", a, b), c) | ("multiply", c, ("divide", a, b)) if c != 100:
            return "divide", _dividing_last(("multiply", a, c)), b
        case ("divide", c, ("divide", b, a)):
            return "divide", _dividing_last(("multiply", c, a)), b
        case other:
            return other
