r"""Keywords and lists of words. A word ends at \b, and matches in any case."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from synth.export.excel.builder import Excel
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.logic import first_holding
from synth.export.excel.forms.patterns import has_match, replaced
from synth.export.excel.forms.rewriting import squeeze, substituted
from synth.export.excel.operands import Text
from synth.export.layouts import escaped
from synth.export.operands import Fixed, MismatchError
from synth.operators.classifying import keys_with_classes
from synth.operators.text import word_lists
from synth.operators.text.phrases import CLOSE, OPEN, longest_first, marked

Words = tuple[str, ...]
Groups = tuple[tuple[str, Words], ...]
STAND_INS = {"'": "_q_", "’": "_Q2_"}  # keep an apostrophe inside its word


def _any_of(xl: Excel, phrases: Iterable[str]) -> str:
    """A regex for whole phrases, in text from `_joined`."""
    regexes = []
    for phrase in map(marked, longest_first(phrases)):
        plain = escaped(phrase.replace(OPEN, "").replace(CLOSE, ""))
        for apostrophe in _apostrophes(xl):
            plain = plain.replace(apostrophe, STAND_INS[apostrophe])
        regexes.append((phrase.startswith(OPEN), plain, phrase.endswith(CLOSE)))
    if all(starts and ends for starts, _, ends in regexes):
        options = "|".join(plain for _, plain, _ in regexes)
        return rf"\b(?:{options})\b" if regexes[1:] else rf"\b{options}\b"
    edge = r"\b"
    return "(?:{})".format("|".join(edge * a + plain + edge * b for a, plain, b in regexes))


def _apostrophes(xl: Excel) -> list[str]:
    return list(filter(xl.may_hold, STAND_INS))


def _joined(xl: Excel, text: Text) -> str:
    code = squeeze(xl, text).code
    for apostrophe in _apostrophes(xl):
        code = replaced(xl, code, rf"\b{apostrophe}\b", STAND_INS[apostrophe])
    return code


def _rewritten(xl: Excel, text: Text, rules: Sequence[tuple[str, str]]) -> Text:
    code = _joined(xl, text)
    for regex, template in rules:
        code = replaced(xl, code, f"(?i){regex}", template)
    restored = substituted(xl, code, ((STAND_INS[a], a) for a in _apostrophes(xl)))
    return xl.text(f"TRIM({restored})", "text")


def _template(text: str) -> str:
    if "\\" in text:
        raise MismatchError("a word with a backslash")
    return text.replace("$", "$$")


@form()
def by_keyword(xl: Excel, text: Text, groups: Fixed[Groups]) -> Text:
    words, branches = _joined(xl, text), []
    for name, keys in groups:
        regexes = [_any_of(xl, keys)] * any(map(str.strip, keys))
        regexes += ["^$"] * (not all(map(str.strip, keys)))
        branches.append((has_match(xl, words, "(?i)" + "|".join(regexes)), xl.literal(name)))
    return xl.text(first_holding(xl, branches, None))


@form()
def recode(xl: Excel, text: Text, groups: Fixed[Groups]) -> Text:
    """SWITCH overlooks case, as the operator does."""
    entries = (xl.literal(part) for entry in keys_with_classes(groups) for part in entry)
    return xl.text(xl.call("SWITCH", [squeeze(xl, text).code, *entries], "class"))


@form()
def replace_words(xl: Excel, text: Text, table: Fixed[tuple[tuple[str, str], ...]]) -> Text:
    new = dict(reversed(table))
    olds = longest_first(dict(table))
    for place, old in enumerate(olds):
        later = tuple((word, new[word]) for word in olds[place + 1 :])
        if word_lists.replace_words(new[old], later) != " ".join(new[old].split()):
            raise MismatchError("a table that changes its own words")

    def change(old: str) -> tuple[str, bool]:
        return new[old], word_lists.takes_stop(old, new[old])

    rules = [
        (" ?" * (not word) + _any_of(xl, own) + r"\.?" * stop, _template(word))
        for (word, stop), own in groupby(olds, change)
    ]
    return _rewritten(xl, text, rules)


@form()
def remove_words(xl: Excel, text: Text, words: Fixed[Words]) -> Text:
    return replace_words(xl, text, tuple((word, "") for word in words))


@form()
def respell(xl: Excel, text: Text, words: Fixed[Words]) -> Text:
    rules = [
        (rf"([^:] |[^ ]){_any_of(xl, [word])}", "${1}" + _template(word))
        if word.islower()
        else (_any_of(xl, [word]), _template(word))
        for word in reversed(longest_first(words))
    ]
    return _rewritten(xl, text, rules)


def _dropping(xl: Excel, text: Text, words: Words, regex: Callable[[str], str]) -> Text:
    if not (phrases := longest_first(word.strip().strip(word_lists.LOOSE) for word in words)):
        raise MismatchError("no words")
    return _rewritten(xl, text, [(regex(_any_of(xl, phrases) + r"\.?"), "")])


@form()
def drop_leading(xl: Excel, text: Text, words: Fixed[Words]) -> Text:
    return _dropping(xl, text, words, lambda word: f"^(?:{word}[{word_lists.LOOSE}]{{0,3}})+")


@form()
def drop_trailing(xl: Excel, text: Text, words: Fixed[Words]) -> Text:
    return _dropping(xl, text, words, lambda word: f"(?:[{word_lists.LOOSE}]{{0,3}}{word})+$")
