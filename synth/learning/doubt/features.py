"""The features of a cell: a syntactic profile by tokens, after FlashProfile (Padhi et al. 2018).

A token is a word, a run of digits or one mark. Its *slot* is the kinds of its two neighbours.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import combining

LONGEST_CELL = 1000  # characters looked at
SHORTEST_CUT = 3  # characters: a shorter output is often in its cell by chance
WORD, DIGITS, EDGE = "a", "9", "edge"  # the kinds of token; a mark's kind is itself

_TOKEN = re.compile(r"[AaÉé]+|[09]+|\S")
_INNER_ZERO = re.compile(r"0(?:(?<=[09]0)|(?![09]))")
_ODD_SPACES = {
    "a leading space": re.compile(r"^\s"),
    "a trailing space": re.compile(r"\S\s+\Z"),
    "a double space": re.compile(r"\S  +\S"),
    "a tab, line break or other odd space": re.compile(r"[^\S ]"),
}


class Aspect(StrEnum):
    """What a feature is about, from the most telling to the least."""

    BLANK = "blank"
    MARK = "mark"
    SPACE = "space"
    LISTED = "listed"  # a word that the program's list of words has, or might have
    SPELLING = "spelling"  # of a word or a number
    VALUE = "value"  # the whole cell, in a column that the program does not read
    FATE = "fate"  # of a word: whether the output keeps it
    ORIGIN = "origin"  # of an output that is cut from the cell: whether it starts the cell
    PAIR = "pair"  # of neighbouring tokens
    COUNT = "count"  # of one mark
    WORDS = "words"  # how many stand in a row
    CASE = "case"
    DIGITS = "digits"  # how many
    ZERO = "zero"  # a leading one
    ACCENT = "accent"


class Feature(NamedTuple):
    aspect: Aspect
    slot: str
    value: str


class Token(NamedTuple):
    kind: str
    slot: str
    start: int
    end: int


class Layout(NamedTuple):
    """All that follows from a cell's mask. Each feature comes with a place that shows it."""

    features: dict[Feature, slice]
    spelled: tuple[Token, ...]  # its words and numbers


class _Classes(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        if character.isdigit():
            self[point] = "0" if character == "0" else "9"
        elif character.isalpha() or combining(character):
            self[point] = ("aA" if character.isascii() else "éÉ")[character.isupper()]
        else:
            self[point] = character
        return self[point]


_CLASSES = _Classes()


def mask(cell: str) -> str:
    """Each character's class, as in `Aaé 09-9990`. Many cells share one, so it keys the caches."""
    classes = cell[:LONGEST_CELL].translate(_CLASSES)
    return _INNER_ZERO.sub("9", classes) if "0" in classes else classes


@lru_cache(maxsize=1 << 12)
def layout(masked: str) -> Layout:
    found = list(_TOKEN.finditer(masked))
    kinds = [EDGE, *(_kind(match[0]) for match in found), EDGE]
    tokens = [
        Token(kinds[n], f"{kinds[n - 1]} {kinds[n]} {kinds[n + 1]}", *match.span())
        for n, match in enumerate(found, start=1)
    ]
    spelled = tuple(token for token in tokens if token.kind in (WORD, DIGITS))
    features = [*_of_whole(masked, tokens), *_of_spelled(masked, spelled)]
    return Layout(dict(reversed(features)), spelled)


def spelling(cell: str, token: Token) -> Feature:
    return _spelling(token.slot, cell[token.start : token.end])


@lru_cache(maxsize=1 << 12)
def _spelling(slot: str, text: str) -> Feature:
    return Feature(Aspect.SPELLING, slot, text.casefold())


def origins(cell: str, output: str) -> list[Feature]:
    """One or none. A house number can pass for a postcode in all but this."""
    place = cell.lstrip().rfind(output) if len(output) >= SHORTEST_CUT else -1
    if place < 0:
        return []
    return [Feature(Aspect.ORIGIN, "", "after the start" if place else "at the start")]


def _kind(token: str) -> str:
    return WORD if token[0] in "AaÉé" else DIGITS if token[0] in "09" else token


def _of_whole(masked: str, tokens: list[Token]) -> Iterator[tuple[Feature, slice]]:
    whole = slice(None)
    yield Feature(Aspect.BLANK, "", "" if tokens else "blank"), whole
    if not tokens:
        return
    for name, pattern in _ODD_SPACES.items():
        if pattern.search(masked):
            yield Feature(Aspect.SPACE, "", name), whole
    marks = Counter(token.kind for token in tokens if token.kind not in (WORD, DIGITS))
    for mark, count in marks.items():
        yield Feature(Aspect.MARK, "", mark), whole
        yield Feature(Aspect.COUNT, mark, str(count)), whole
    first, last = tokens[0], tokens[-1]
    if " " in masked[first.end : last.start]:
        yield Feature(Aspect.MARK, "", " "), whole
    yield Feature(Aspect.PAIR, "", f"{EDGE} {first.kind}"), slice(None, first.end)
    yield Feature(Aspect.PAIR, "", f"{last.kind} {EDGE}"), slice(last.start, None)
    for left, right in pairwise(tokens):
        pair = left.kind + " " * (left.end < right.start) + right.kind
        yield Feature(Aspect.PAIR, "", pair), slice(left.start, right.end)
    for kind, run in groupby(tokens, key=lambda token: token.kind):
        if kind == WORD:
            words = list(run)
            slot = f"{words[0].slot.split()[0]} {words[-1].slot.split()[-1]}"
            yield Feature(Aspect.WORDS, slot, str(len(words))), slice(words[0].start, words[-1].end)


def _of_spelled(masked: str, tokens: tuple[Token, ...]) -> Iterator[tuple[Feature, slice]]:
    for kind, slot, start, end in tokens:
        text, place = masked[start:end], slice(start, end)
        if kind == DIGITS:
            yield Feature(Aspect.DIGITS, slot, str(len(text))), place
            if not slot.startswith((".", ",")):  # there it is no leading zero, but a digit
                yield Feature(Aspect.ZERO, slot, "0" * text.startswith("0")), place
            continue
        yield Feature(Aspect.CASE, slot, _case(text)), place
        if not text.isascii():
            yield Feature(Aspect.ACCENT, "", "é"), place


def _case(word: str) -> str:
    if word.islower() or word.isupper():
        return "aa" if word.islower() else "AA"
    return "Aa" if word.istitle() else "aA"
