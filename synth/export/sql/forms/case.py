"""Changes of case, by Unicode's full rules: ß becomes SS, and a word's last Σ becomes ς."""

from collections.abc import Callable
from functools import cache

from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.dialects.postgres import UNICODE
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.patterns import class_pattern, cut, cut_at_regex
from synth.export.sql.operands import Text
from synth.operators.text.patterns import ALNUM, LETTER

CASED = r"\p{Lu}\p{Ll}ªºⅠ-ⅿⒶ-ⓩ" "\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189"
CASE_IGNORABLE = (
    r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:"
    "\xb7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
)
FINAL_SIGMA = (
    f"([{CASED}][{CASE_IGNORABLE}]*)Σ([{CASE_IGNORABLE}]*(?:[^{CASED}{CASE_IGNORABLE}]|$))"
)
# Ranges that hold each letter but ß and İ whose case is not simply one other letter.
IRREGULAR = "ŉǄ-ǳ\u0345-\u03ffև\u10d0-\u10ffẖ-ẚ\u1f00-\u1fff\ufb00-\ufb17"
NAME_START = f"[{LETTER}]['\u2019][{LETTER}]{{3}}"  # as in O'Neil, which is two words
WORD_END = f"(?:['\u2019][{LETTER}]+)*"


@form()
def upper(sql: Sql, text: Text) -> Text:
    if sql.name == "postgres":
        return f"upper({text} {UNICODE})"
    if sql.avoids(IRREGULAR):
        return f"upper(replace({text}, 'ß', 'ss'))"

    def capital(character: str, _position: str) -> str:
        return f"coalesce({_irregular(sql, character, str.upper)}, upper({character}))"

    is_ascii = f"strlen({text}) = length({text})"
    one_by_one = sql.each(sql.characters(when(f"NOT {is_ascii}", text)), capital)
    return when(is_ascii, f"upper({text})", sql.join(one_by_one))


@form()
def lower(sql: Sql, text: Text) -> Text:
    if sql.name == "duckdb" and not sql.avoids(IRREGULAR):
        text = sql.substitute(text, FINAL_SIGMA, r"\1ς\2")
    return lower_but_for_sigma(sql, text)


def lower_but_for_sigma(sql: Sql, text: str) -> str:
    if sql.name == "postgres":
        return f"lower({text} {UNICODE})"
    return f"lower(replace({text}, 'İ', 'i' || chr(775)))"


@form()
def capitalize(sql: Sql, text: Text) -> Text:
    first = sql.let(f"left({text}, 1)", "first")
    plain = f"upper({first} {UNICODE})" if sql.name == "postgres" else f"upper({first})"
    if sql.avoids(IRREGULAR):
        capital = when(f"{first} = 'ß'", "'Ss'", plain)
        return f"{capital} || {lower(sql, f'substr({text}, 2)')}"
    rest = f"substr({lower(sql, text)}, length({lower_but_for_sigma(sql, first)}) + 1)"
    return f"coalesce({_irregular(sql, first, str.title)}, {plain}) || {rest}"


@form()
def title(sql: Sql, text: Text) -> Text:
    regex = f"{NAME_START}[{ALNUM}]*{WORD_END}|[{ALNUM}]+{WORD_END}"
    words, gaps = cut_at_regex(sql, text, regex)

    def written(word: str, i: str) -> str:
        split = sql.let(when(sql.search(word, f"^{NAME_START}"), "2", "0"), "split")
        halves = (sql.let(f"left({word}, {split})"), sql.let(f"substr({word}, {split} + 1)"))
        return " || ".join([*(capitalize(sql, half) for half in halves), f"{gaps}[{i} + 1]"])

    return f"{gaps}[1] || {sql.join(sql.each(words, written))}"


@form()
def pascal_case(sql: Sql, text: Text) -> Text:
    humps = cut(sql, text, class_pattern("hump_pattern")).matches
    return sql.join(sql.each(humps, lambda hump, _: capitalize(sql, hump)))


@form()
def camel_case(sql: Sql, text: Text) -> Text:
    joined = sql.let(pascal_case(sql, text), "pascal_case")
    return f"{lower_but_for_sigma(sql, f'left({joined}, 1)')} || substr({joined}, 2)"


def _irregular(sql: Sql, character: str, change: Callable[[str], str]) -> str:
    """What the change makes of a character, where that is not simply its one capital."""
    listed = _irregular_characters(change)
    keys = sql.let(f"({sql.literal(listed)})", "irregular")
    changed = sql.literal(" ".join(map(change, listed)))
    values = sql.let(f"string_to_array({changed}, ' ')", "irregular_capitals")
    return f"{values}[strpos({keys}, nullif({character}, ''))]"


@cache
def _irregular_characters(change: Callable[[str], str]) -> str:
    characters = map(chr, range(0x10000))
    return "".join(c for c in characters if len(c.upper()) > 1 or change(c) != c.upper())
