"""Whole words. A *phrase* is a listed word or run of words, and never matches a part of a word.

Each word of a text is put between two control characters, so that a plain regular expression can
find a phrase in any script, here and in SQL. A text that already holds one of them fails.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from synth.operators.text.patterns import ALNUM, compiled, matched_texts, spans

OPEN, CLOSE = "\x02", "\x03"
WHOLE_WORD = f"[{ALNUM}]+(?:['\u2019][{ALNUM}]+)*"
SPECIAL = r"[\\.^$*+?()\[\]{}|]"

Rule = tuple[str, str | None]
"""A regular expression over marked text, and what replaces its matches. None keeps them."""


def words_of(text: str) -> list[str]:
    """In lower case."""
    return matched_texts(text.lower(), WHOLE_WORD)


def marked(text: str) -> str:
    """The squeezed text, with each word between the two marks."""
    if OPEN in text or CLOSE in text:
        raise ValueError("the text holds a mark")
    text = " ".join(text.split())
    parts, position = [], 0
    for start, end in spans(text, WHOLE_WORD):
        parts += [text[position:start], OPEN, text[start:end], CLOSE]
        position = end
    return "".join(parts) + text[position:]


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def in_any_case(text: str) -> str:
    """A regular expression for the text, without flags, which databases read differently."""
    return "".join(map(_either_case, text))


def _either_case(character: str) -> str:
    cases = {c for c in (character, character.lower(), character.upper()) if len(c) == 1}
    return (
        f"[{''.join(sorted(cases))}]" if len(cases) > 1 else re.sub(SPECIAL, r"\\\g<0>", character)
    )


def phrase_regex(phrase: str) -> str:
    return in_any_case(marked(phrase))


def longest_first(phrases: Iterable[str]) -> list[str]:
    """So that the first to match is also the longest. Blank ones match nothing."""
    return sorted(filter(str.strip, phrases), key=lambda phrase: -len(marked(phrase)))


@lru_cache(maxsize=256)
def any_rule(rules: tuple[Rule, ...]) -> re.Pattern[str]:
    """Its `lastindex` is the number of the rule that matched, from 1."""
    return compiled("|".join(f"({regex})" for regex, _ in rules) or "(?!)")


def rewritten(text: str, rules: tuple[Rule, ...]) -> str:
    """In one pass, so that no rule sees what another wrote."""

    def replacement(found: re.Match[str]) -> str:
        new = rules[(found.lastindex or 0) - 1][1]
        return found[0] if new is None else new

    return " ".join(unmarked(any_rule(rules).sub(replacement, marked(text))).split())
