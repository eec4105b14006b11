"""Measures of how near a text is to its goal. They only rank what to try first."""

from functools import lru_cache
from os.path import commonprefix

from synth.search.deduction.components import Operation

CACHED_TEXTS = 1 << 16


def character_bits(operation: Operation) -> float:
    """What a character still to be produced is expected to cost: a node and a half."""
    return 1.5 * max(operation.bits, 1)


@lru_cache(CACHED_TEXTS)
def occurrences(text: str, part: str) -> tuple[int, ...]:
    """Every position at which the part starts, overlaps included."""
    found = []
    position = text.find(part)
    while position >= 0:
        found.append(position)
        position = text.find(part, position + 1)
    return tuple(found)


@lru_cache(CACHED_TEXTS)
def shared_ends(text: str, other: str) -> tuple[int, int]:
    """The lengths of the common prefix and of the common suffix. They may overlap."""
    return len(commonprefix([text, other])), len(commonprefix([text[::-1], other[::-1]]))  # noqa: RUF071


def difference(text: str, other: str) -> tuple[str, str]:
    """What is left of each without the start and the end that they share."""
    prefix, suffix = shared_ends(text, other)
    suffix = min(suffix, len(text) - prefix, len(other) - prefix)
    return text[prefix : len(text) - suffix], other[prefix : len(other) - suffix]


@lru_cache(CACHED_TEXTS)
def edits(text: str, goal: str) -> tuple[int, int]:
    """How many characters must be deleted from the text, and inserted, to give the goal.

    The longest common subsequence is found bit-parallel (Hyyrö 2004).
    """
    positions, unmatched = _positions(goal), -1
    for character in text:
        matches = unmatched & positions.get(character, 0)
        unmatched = (unmatched + matches) | (unmatched - matches)
    common = (~unmatched & (1 << len(goal)) - 1).bit_count()
    return len(text) - common, len(goal) - common


@lru_cache(CACHED_TEXTS)
def _positions(text: str) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, character in enumerate(text):
        positions[character] = positions.get(character, 0) | 1 << position
    return positions
