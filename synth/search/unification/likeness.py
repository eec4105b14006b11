"""Which rows look alike. Alike rows probably share a branch; only the search relies on it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from synth.language.types import Row, Value
from synth.search.budget import Budget

TOKEN = re.compile(r"[^\W\d_]+|\d+|[\W_]")
LONGEST_CELL = 400  # characters looked at
_PHRASE = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=4096)
def rough_shape(text: str) -> str:
    """`Ada Lovelace-07` and `grace-1906` are both `a-9`."""
    return _DIGITS.sub("9", _PHRASE.sub("a", text))


class Likeness:
    """The first rows are labelled, one for each value of the goal."""

    def __init__(self, rows: Sequence[Row], goal: Sequence[Value], budget: Budget) -> None:
        self.rows, self.goal, self.budget = rows, goal, budget
        self._inputs = [_features(row) for row in rows]
        self._outputs = [_features((str(value),)) for value in goal]
        budget.spend(4 * sum(map(len, self._inputs + self._outputs)))

    def between(self, first: int, second: int) -> float:
        """How alike two labelled rows are, in their inputs and their outputs."""
        self.budget.spend(5)
        return _overlap(self._inputs[first], self._inputs[second]) + _overlap(
            self._outputs[first], self._outputs[second]
        )

    @cached_property
    def followers(self) -> list[int]:
        """For each labelled row, the set of unlabelled rows that look most like it."""
        labelled = range(len(self.goal))
        followers = [0] * len(labelled)
        for row in range(len(labelled), len(self.rows)):
            overlaps = [_overlap(self._inputs[row], self._inputs[other]) for other in labelled]
            for other in labelled:
                followers[other] |= (overlaps[other] == max(overlaps)) << row
        self.budget.spend(3 * len(labelled) * len(self.rows))
        return followers

    def following(self, rows: int) -> int:
        """The unlabelled rows that look most like one of these labelled rows."""
        found = 0
        for row, followers in enumerate(self.followers):
            if rows >> row & 1:
                found |= followers
        return found

    def parted(self, holds: int) -> int:
        """The unlabelled rows that a test parts from every example that they look most like."""
        with_holding, with_others = self.following(holds), self.following(~holds)
        return holds & with_others & ~with_holding | ~holds & with_holding & ~with_others


def _features(row: Row) -> frozenset[tuple[object, ...]]:
    """Each cell's shape, its words, and its kinds of token, alone and in pairs."""
    features: set[tuple[object, ...]] = set()
    for column, cell in enumerate(row):
        text = str(cell)[:LONGEST_CELL]
        tokens = TOKEN.findall(text)
        kinds = ["^^", *map(_kind, tokens), "$$"]
        features.add((column, "shape", rough_shape(text)))
        features.add((column, "kinds", *kinds))
        features.update((column, kind) for kind in kinds)
        features.update((column, "word", token) for token in tokens if token.isalpha())
        features.update((column, *pair) for pair in pairwise(kinds))
        features.update((column, "digits", len(token)) for token in tokens if token.isdigit())
    return frozenset(features)


def _kind(token: str) -> str:
    if token.isalpha():
        return "AA" if token.isupper() else "aa" if token.islower() else "Aa"
    return "99" if token.isdigit() else token


def _overlap(first: frozenset[tuple[object, ...]], second: frozenset[tuple[object, ...]]) -> float:
    shared = len(first & second)
    return shared / max(len(first) + len(second) - shared, 1)
