"""How a program's values are written as cells. A notation is part of the hypothesis, and charged.

Within one type, the `bits` of all notations satisfy Kraft's inequality.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any, ClassVar, TypeVar

from synth.language.codes import STRINGS, gamma_bits, index_bits
from synth.language.types import (
    READERS,
    TRUTH_WORDS,
    Row,
    Type,
    Value,
    hex_digits,
    read_number,
    read_word,
)

T = TypeVar("T")
DEFAULT_WIDTH = 64
USUAL_LABELS = tuple(
    dict.fromkeys(
        (case(true), case(false))
        for true, false in TRUTH_WORDS
        for case in (str.lower, str.title, str.upper)
    )
)
HEX_PREFIXES = ("0x", "0X", "#x", "#", "")


def write_text(value: Any) -> str:
    return str(value)


def write_number(value: int | Decimal, places: int = 0) -> str:
    """At least `places` decimal places. It never rounds: that is the program's business."""
    whole, _, fraction = f"{Decimal(value) if value else Decimal(0):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(places, "0")
    return f"{whole}.{fraction}" if fraction else whole


def write_word(value: int, digits: int, prefix: str, upper: bool) -> str:
    return prefix + format(value, "X" if upper else "x").zfill(digits)


def write_bool(value: bool, true: str, false: str) -> str:
    return true if value else false


def write_list(value: Any, separator: str) -> str:
    if isinstance(value, tuple):
        return "[" + separator.join(write_list(item, separator) for item in value) + "]"
    return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Notation:
    """Text as it is. Subclasses' fields are the settings that their `writer` takes."""

    type: ClassVar[Type] = Type.TEXT
    writer: ClassVar[Any] = staticmethod(write_text)

    @property
    def bits(self) -> int:
        return 0

    @property
    def word_width(self) -> int:
        """The width in bits at which the program's word operators work."""
        return DEFAULT_WIDTH

    @property
    def settings(self) -> tuple[Any, ...]:
        """The arguments of `writer` after the value."""
        return tuple(vars(self).values())

    def write(self, value: Value) -> str:
        text: str = self.writer(value, *self.settings)
        return text

    def read(self, cell: str) -> Value:
        """The value that is written as exactly this cell, or None."""
        value = READERS[self.type](cell)
        return value if value is not None and self.write(value) == cell else None

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type.value, **asdict(self)}


@dataclass(frozen=True)
class NumberNotation(Notation):
    places: int = 0
    type = Type.NUMBER
    writer = staticmethod(write_number)

    @property
    def bits(self) -> int:
        return gamma_bits(self.places + 1)


@dataclass(frozen=True)
class WordNotation(Notation):
    digits: int  # up to 16
    prefix: str
    upper: bool
    width: int  # a multiple of 4, up to 64
    type = Type.WORD
    writer = staticmethod(write_word)

    @property
    def bits(self) -> int:
        return index_bits(16 * len(HEX_PREFIXES) * 2 * 16)

    @property
    def word_width(self) -> int:
        return self.width

    @property
    def settings(self) -> tuple[Any, ...]:
        return self.digits, self.prefix, self.upper


@dataclass(frozen=True)
class BoolNotation(Notation):
    true: str
    false: str
    type = Type.BOOL
    writer = staticmethod(write_bool)

    @property
    def bits(self) -> int:
        if (self.true, self.false) in USUAL_LABELS:
            return 1 + index_bits(len(USUAL_LABELS))
        return 1 + STRINGS.bits(self.true) + STRINGS.bits(self.false)

    def read(self, cell: str) -> Value:
        return {self.true: True, self.false: False}.get(cell)


@dataclass(frozen=True)
class ListNotation(Notation):
    separator: str  # ", " or ","
    type = Type.LIST
    writer = staticmethod(write_list)

    @property
    def bits(self) -> int:
        return 1


def notation_from_json(data: dict[str, Any]) -> Notation:
    kinds = (Notation, NumberNotation, WordNotation, BoolNotation, ListNotation)
    settings = {key: value for key, value in data.items() if key != "type"}
    return {kind.type.value: kind for kind in kinds}[data["type"]](**settings)


def infer_notations(kind: Type, rows: Sequence[Row], labels: Sequence[str]) -> list[Notation]:
    """The ways that values of this type may have been written as these training labels."""
    if kind is Type.BOOL:
        return _bool_notations(labels)
    candidates: list[Notation]
    if kind in (Type.INT, Type.NUMBER):
        numbers = (label for label in labels if read_number(label) is not None)
        places = _commonest((len(label.partition(".")[2]) for label in numbers), 0)
        candidates = [NumberNotation(n) for n in (0, 1, 2, places)]
    elif kind is Type.WORD:
        candidates = _word_notations(rows, labels)
    elif kind is Type.LIST:
        candidates = [ListNotation(", "), ListNotation(",")]
    else:
        return [Notation()]
    written = {n: sum(n.read(label) is not None for label in labels) for n in candidates}
    best = max(written, key=written.__getitem__, default=None)
    return [best] if best and 2 * written[best] > len(labels) else []


def _commonest(values: Iterable[T], default: T) -> T:
    counts = Counter(values)
    return counts.most_common(1)[0][0] if counts else default


def _bool_notations(labels: Sequence[str]) -> list[Notation]:
    counts = Counter(labels).most_common(2)
    seen = [label for label, _ in counts]
    if 10 * sum(count for _, count in counts) < 9 * len(labels):
        return []
    for pair in USUAL_LABELS:
        if set(seen) <= set(pair):
            return [BoolNotation(*pair)]
    are_classes = len(seen) == 2 and counts[0][1] > 1  # two outputs, once each, are just two texts
    return [BoolNotation(*seen[::-1]), BoolNotation(*seen)] if are_classes else []


def _word_notations(rows: Sequence[Row], labels: Sequence[str]) -> list[Notation]:
    words = [label for label in labels if read_word(label) is not None]
    prefix = _commonest((next(filter(word.startswith, HEX_PREFIXES)) for word in words), "")
    lengths = [len(re.sub("^(0[xX]|#x?)", "", word.strip())) for word in words]
    input_digits = [hex_digits(cells) or 0 for cells in zip(*rows, strict=True)]
    if all(map(str.isalpha, words)) and not any(input_digits):  # such as grades from A to F
        return []
    widest = max([*lengths, *input_digits, 2])
    if len(set(lengths)) > 1:  # unpadded, so the widest value says little about the width
        widest = 1 << index_bits(widest)
    cells = "".join(cell for row in rows for cell in row)
    is_upper = len(re.findall("[A-F]", cells)) > len(re.findall("[a-f]", cells))
    return [
        WordNotation(digits, prefix, upper, 4 * widest)
        for digits in (_commonest(lengths, 1), 1)
        for upper in (is_upper, not is_upper)  # the inputs decide, where no label has a letter
    ]
