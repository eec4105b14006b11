"""Lists of words to replace, remove or spell in one way. They match whole words, in any case.

Each of these also squeezes the text. Its witness is the shortest list that one row needs.
"""

from collections.abc import Iterator
from functools import lru_cache

from synth.operators.declaration import Items, operator
from synth.operators.roles import Role
from synth.operators.text.patterns import matched_texts, spans
from synth.operators.text.phrases import (
    WHOLE_WORD,
    Rule,
    longest_first,
    marked,
    phrase_regex,
    rewritten,
    unmarked,
)
from synth.operators.text.rewriting import trim_end, trim_start

CLAUSE = ": "  # a word after it stands first, as in a subtitle
LOOSE = " ,-"  # what goes with a word that is dropped from an end
TOKEN = rf"{WHOLE_WORD}[.]?|\S"
MOST_COMPARED = 80  # tokens of a row


def _changes(text: str, result: str) -> Iterator[tuple[str, str]]:
    """Each changed run of tokens, and what it became; word by word where the two are as long."""
    from difflib import SequenceMatcher

    old, new = spans(text, TOKEN)[:MOST_COMPARED], spans(result, TOKEN)[:MOST_COMPARED]
    tokens = [text[a:b] for a, b in old], [result[a:b] for a, b in new]
    for kind, i, j, k, n in SequenceMatcher(None, *tokens, autojunk=False).get_opcodes():
        if kind == "delete":
            yield from ((token, "") for token in tokens[0][i:j])
        elif kind == "replace" and j - i == n - k:
            yield from zip(tokens[0][i:j], tokens[1][k:n], strict=True)
        elif kind == "replace":
            yield text[old[i][0] : old[j - 1][1]], result[new[k][0] : new[n - 1][1]]


def _bare(token: str) -> str:
    return token.lower().removesuffix(".") or token


def _replaced(result: str, text: str) -> list[Items]:
    changes = _changes(text, result)
    return [tuple((_bare(a) if takes_stop(_bare(a), b) else a.lower(), b) for a, b in changes)]


def _removed(result: str, text: str) -> list[Items]:
    changes = list(_changes(text, result))
    return [] if any(new for _, new in changes) else [tuple(_bare(old) for old, _ in changes)]


def _respelled(result: str, text: str) -> list[Items]:
    if result.lower().split() != text.lower().split():
        return []
    pairs = zip(matched_texts(text, WHOLE_WORD), matched_texts(result, WHOLE_WORD), strict=False)
    return [tuple(new for old, new in pairs if old != new)]


def _dropped(rest: str) -> Items:
    return tuple(_bare(token) for token in matched_texts(rest, TOKEN) if token not in LOOSE)


def _leading(result: str, text: str) -> list[Items]:
    text = " ".join(text.split())
    return [_dropped(text.removesuffix(result))] if text.endswith(result) else []


def _trailing(result: str, text: str) -> list[Items]:
    text = " ".join(text.split())
    return [_dropped(text.removeprefix(result))] if text.startswith(result) else []


def takes_stop(old: str, new: str) -> bool:
    """A full stop after an abbreviation goes with it."""
    return not new or len(old) <= len(new)


@lru_cache(maxsize=256)
def replacing(table: Items) -> tuple[Rule, ...]:
    new = dict(reversed(table))
    return tuple(
        (" ?" * (not new[old]) + phrase_regex(old) + "[.]?" * takes_stop(old, new[old]), new[old])
        for old in longest_first(dict(table))
    )


@lru_cache(maxsize=256)
def respelling(words: Items) -> tuple[Rule, ...]:
    phrases = longest_first(words)
    kept = [(CLAUSE + phrase_regex(phrase), None) for phrase in phrases if phrase.islower()]
    return (*kept, *((phrase_regex(phrase), phrase) for phrase in phrases))


@lru_cache(maxsize=256)
def droppable(words: Items, *, at_end: bool) -> str | None:
    """A listed word with its full stop, and with the separators towards the rest of the text."""
    phrases = longest_first(word.strip().strip(LOOSE) for word in words)
    word = f"(?:{'|'.join(map(phrase_regex, phrases))})[.]?"
    if not phrases:
        return None
    return f"[{LOOSE}]{{0,3}}{word}" if at_end else f"{word}[{LOOSE}]{{0,3}}"


@operator(role=Role.WORD_LIST, witnesses=(None, _replaced))
def replace_words(text: str, table: Items) -> str:
    """Each listed word replaced. A full stop goes with it, unless it is being shortened."""
    return rewritten(text, replacing(table))


@operator(role=Role.WORD_LIST, witnesses=(None, _removed))
def remove_words(text: str, words: Items) -> str:
    """The text without the listed words, and any full stop after one."""
    return replace_words(text, tuple([(word, "") for word in words]))


@operator(role=Role.WORD_LIST, witnesses=(None, _respelled))
def respell(text: str, words: Items) -> str:
    """Each listed word in the case that it is listed in. One in lower case is left alone at the
    start and after a colon."""
    return rewritten(CLAUSE + text, respelling(words))[len(CLAUSE) :]


@operator(role=Role.WORD_LIST, witnesses=(None, _leading))
def drop_leading(text: str, words: Items) -> str | None:
    """The text without the listed words that it starts with, such as `Prof. Dr.`"""
    regex = droppable(words, at_end=False)
    return regex and unmarked(trim_start(marked(text), regex))


@operator(role=Role.WORD_LIST, witnesses=(None, _trailing))
def drop_trailing(text: str, words: Items) -> str | None:
    """The text without the listed words that it ends with, such as `, Pty. Ltd.`"""
    regex = droppable(words, at_end=True)
    return regex and unmarked(trim_end(marked(text), regex))
