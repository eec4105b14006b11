"""How believable a text program looks on rows without labels, as ranking features."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from synth.language.types import Row
from synth.search.ranking_features import Charges, RankingFeature
from synth.search.shapes import outline, shape


class Traits(NamedTuple):
    """What an output looks like, and what stands beside it in the input."""

    length: int
    shape: str
    classes: frozenset[str]
    first: str
    last: str
    left: str
    right: str
    cuts_a_word: tuple[bool, bool]


UNLIKE = (  # in the order of the traits
    RankingFeature.UNLIKE_LENGTH,
    RankingFeature.UNLIKE_SHAPE,
    RankingFeature.UNLIKE_CLASSES,
    RankingFeature.UNLIKE_FIRST,
    RankingFeature.UNLIKE_LAST,
    RankingFeature.UNLIKE_LEFT,
    RankingFeature.UNLIKE_RIGHT,
    RankingFeature.UNLIKE_CUT,
)
OWN_TRAITS = Traits._fields.index("left")  # the rest are of its surroundings
LABEL_BITS = 12  # a marker that is longer than this may be a label
RECURRING = 0.25  # the share of rows that makes a marker recur
UBIQUITOUS = 0.9
MOST_OCCURRENCES = 8
EDGE = "\0"  # of a cell

_WORDS = re.compile(r"[^\W\d_]+|\d+")
_INSIDE_NAME = re.compile(r"(?<=[^\W\d_])[-'\u2019][^\W\d_]")


def searchable(row: Row) -> str:
    """A row's cells, or the item of the lambda that it stands in, as one text in lower case."""
    cells = row[-1][:1] if row and isinstance(row[-1], tuple) else row
    return EDGE.join(["", *map(str, cells), ""]).lower()


class Expectations:
    """What some examples lead one to expect on other rows."""

    def __init__(self, examples: Iterable[Row], others: Iterable[Row]) -> None:
        self.examples = list(map(searchable, examples))
        self.others = list(map(searchable, others))
        # Until an example shows otherwise, Smith-Jones and O'Neil are each one word.
        self._joins_names = not any(map(_INSIDE_NAME.search, self.examples))

    def oddness(self, known: Sequence[str], outputs: Sequence[str | None]) -> Charges:
        """How the outputs on the other rows are unlike those on the examples.

        The first odd row counts most: one is enough to show that a program is wrong.
        """
        expected = [_traits(o, text) for o, text in zip(known, self.examples, strict=True) if o]
        pairs = zip(outputs, self.others, strict=True)
        seen = [_traits(o, text, self._joins_names) for o, text in pairs if o]
        features = UNLIKE if all(traits.left for traits in expected) else UNLIKE[:OWN_TRAITS]
        columns = zip(*expected, strict=True), zip(*seen, strict=True)
        for feature, usual, values in zip(features, *columns, strict=False):
            distinct = set(usual)
            if unlike := len(values) - sum(map(values.count, distinct)):
                agreement = min((len(usual) - len(distinct) + 1) / len(distinct), 2)
                yield feature, agreement * math.sqrt(unlike / len(values))

    def against_failing(self, known: Sequence[str], outputs: Sequence[str | None]) -> Charges:
        if missing := outputs.count(None) + outputs.count("") * all(known):
            yield RankingFeature.FAILING, math.sqrt(missing / len(outputs))

    def against_piece(self, known: Sequence[str]) -> Charges:
        ends = ({text[:1] for text in known}, {text[-1:] for text in known})
        yield RankingFeature.LOOSE_END, sum(end <= {" ", ","} for end in ends) + (not all(known))

    def against_constant(self, constant: str) -> Charges:
        yield RankingFeature.COPIED_WORD, sum(map(self._is_copied, _WORDS.findall(constant)))

    def against_ignoring(self) -> Charges:
        if self.others:
            yield RankingFeature.IGNORING, 1 / len(self.examples)

    def are_copies(self, outputs: Sequence[str]) -> bool:
        """Whether each example's output stands as it is among other text in a cell."""
        traits = [_traits(o, text) for o, text in zip(outputs, self.examples, strict=True) if o]
        return all(
            t.left and not any(t.cuts_a_word) and t.left + t.right != 2 * EDGE for t in traits
        )

    def _is_copied(self, word: str) -> bool:
        """Whether every example's input holds the word: inside, at a word's start, as initials."""
        lower = word.lower().lstrip("0") or word
        if len(lower) > 1 and self.share_with(lower) >= UBIQUITOUS:
            return False
        if len(lower) > 2 - word.isdigit() and all(lower in text for text in self.examples):
            return True
        starts = list(lower) if word.isupper() else [lower]
        return all(_has_word_starting(text, start) for text in self.examples for start in starts)

    def for_marker(self, marker: str, bits: int) -> Charges:
        """A label such as `Total: ` is long, but no coincidence when many rows hold it."""
        if bits > LABEL_BITS and self.recurs(marker):
            yield RankingFeature.RECURRING_MARKER, bits - LABEL_BITS

    def for_key(self, key: str, bits: int) -> Charges:
        yield from self.for_marker(key, bits)
        yield RankingFeature.KEYED, self.recurs(key)

    def has_again(self, word: str) -> bool:
        return sum([word.lower() in text for text in (*self.examples, *self.others)]) > 1

    def recurs(self, marker: str) -> bool:
        return self.share_with(marker.lower()) >= RECURRING

    def share_with(self, text: str) -> float:
        return sum([text in other for other in self.others]) / max(len(self.others), 1)


def _has_word_starting(text: str, start: str) -> bool:
    return any(word.startswith(start) for word in _WORDS.findall(text)) if start in text else False


@lru_cache(maxsize=1 << 13)
def _traits(output: str, row: str, joins_names: bool = False) -> Traits:
    form = shape(_INSIDE_NAME.sub("aa", output) if joins_names else output)
    left, right, cuts = _surroundings(output.lower(), row, joins_names)
    return Traits(len(output), form, frozenset(form), form[0], form[-1], left, right, cuts)


def _surroundings(part: str, row: str, joins_names: bool) -> tuple[str, str, tuple[bool, bool]]:
    """The classes on either side of the part's cleanest occurrence, and if it splits a run."""
    best, start = ("", "", (False, False)), 0
    fewest, around = 3, _INSIDE_NAME.sub("aa", row) if joins_names else row
    for _ in range(MOST_OCCURRENCES):
        if not fewest or not 0 < (start := row.find(part, start + 1)) < len(row) - len(part):
            break
        end = start + len(part)
        left, first, last, right = map(outline, (around[start - 1], part[0], part[-1], around[end]))
        cuts = (left == first and left in "a9", right == last and right in "a9")
        if sum(cuts) < fewest:
            best, fewest = (left, right, cuts), sum(cuts)
    return best
