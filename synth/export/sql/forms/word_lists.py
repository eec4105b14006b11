"""Lists of words and tables of classes. Words are marked as `operators.text.phrases` marks them."""

from collections.abc import Sequence
from decimal import Decimal

from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.case import lower, title
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.patterns import cut_at_regex
from synth.export.sql.forms.repetition import with_matches_changed
from synth.export.sql.forms.text import squeeze, without_leading, without_trailing
from synth.export.sql.operands import Fixed, Kind, Number, Text
from synth.operators.classifying import keys_with_classes, marked_keywords
from synth.operators.declaration import Items
from synth.operators.text.case import NAME_RULES
from synth.operators.text.phrases import CLOSE, OPEN, WHOLE_WORD, Rule
from synth.operators.text.word_lists import CLAUSE, droppable, replacing, respelling

MARKS = f"[{OPEN}{CLOSE}]"


def _marked(sql: Sql, text: str) -> str:
    text = sql.let(text)
    squeezed = squeeze(sql, when(f"NOT {sql.search(text, MARKS)}", text))
    return sql.let(sql.substitute(squeezed, f"({WHOLE_WORD})", rf"{OPEN}\1{CLOSE}"), "marked")


def _unmarked(sql: Sql, text: str) -> str:
    return sql.substitute(text, MARKS, "")


def _rewritten(sql: Sql, text: str, rules: Sequence[Rule]) -> str:
    def replacement(match: str, _position: str) -> str:
        return cases(
            (sql.search(match, f"^{regex}$"), match if new is None else sql.literal(new))
            for regex, new in rules
        )

    text = _marked(sql, text)
    if rules:
        found = cut_at_regex(sql, text, "|".join(regex for regex, _ in rules))
        text = with_matches_changed(sql, found, replacement)
    return squeeze(sql, _unmarked(sql, text))


@form()
def replace_words(sql: Sql, text: Text, table: Fixed[Items]) -> Text:
    return _rewritten(sql, text, replacing(table))


@form()
def remove_words(sql: Sql, text: Text, words: Fixed[Items]) -> Text:
    return replace_words(sql, text, tuple((word, "") for word in words))


@form()
def respell(sql: Sql, text: Text, words: Fixed[Items]) -> Text:
    respelled = _rewritten(sql, f"{sql.literal(CLAUSE)} || {text}", respelling(words))
    return f"substr({respelled}, {len(CLAUSE) + 1})"


@form()
def name_case(sql: Sql, text: Text) -> Text:
    return _rewritten(sql, title(sql, text), NAME_RULES)


def _dropped(sql: Sql, text: str, words: Items, *, at_end: bool) -> str:
    if (regex := droppable(words, at_end=at_end)) is None:
        return sql.cast("NULL", Kind.TEXT)
    text, without = _marked(sql, text), without_trailing if at_end else without_leading
    return _unmarked(sql, without(sql, text, cut_at_regex(sql, text, regex)))


@form()
def drop_leading(sql: Sql, text: Text, words: Fixed[Items]) -> Text:
    return _dropped(sql, text, words, at_end=False)


@form()
def drop_trailing(sql: Sql, text: Text, words: Fixed[Items]) -> Text:
    return _dropped(sql, text, words, at_end=True)


@form()
def by_keyword(sql: Sql, text: Text, groups: Fixed[Items]) -> Text:
    words = _marked(sql, lower(sql, text))
    entries = zip(marked_keywords(groups), keys_with_classes(groups), strict=True)
    return cases(
        (f"strpos({words}, {sql.literal(key)}) > 0" if key else f"{words} = ''", sql.literal(name))
        for key, (_, name) in entries
    )


@form()
def recode(sql: Sql, text: Text, groups: Fixed[Items]) -> Text:
    plain, entries = sql.let(squeeze(sql, lower(sql, text)), "plain"), keys_with_classes(groups)
    return cases((f"{plain} = {sql.literal(key)}", sql.literal(name)) for key, name in entries)


def _band(sql: Sql, number: str, sign: str, bands: Items, last: str) -> str:
    tests = [(f"{number} {sign} {sql.decimals.literal(Decimal(cut))}", name) for cut, name in bands]
    tests.append((f"{number} IS NOT NULL", last))
    return cases((test, sql.literal(name)) for test, name in tests)


@form()
def band_below(sql: Sql, number: Number, bands: Fixed[Items], last: Fixed[str]) -> Text:
    return _band(sql, number, "<", bands, last)


@form()
def band_up_to(sql: Sql, number: Number, bands: Fixed[Items], last: Fixed[str]) -> Text:
    return _band(sql, number, "<=", bands, last)
