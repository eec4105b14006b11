"""Cutting, testing and rewriting text."""

import re

from synth.export.patterns import plain_text
from synth.export.sql.conversions import FARTHEST_POSITION, MismatchError
from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.lists import backwards, nth_item, position_of_nth
from synth.export.sql.forms.patterns import Cut, cut, plain_regex
from synth.export.sql.operands import Bool, Fixed, Int, Pattern, Text, Texts, Whole
from synth.operators.text.rewriting import WIDEST_PADDING

# Cutting


@form()
def match(sql: Sql, text: Text, pattern: Pattern, nth: Int) -> Text:
    if nth == "0" and (regex := plain_regex(sql, pattern)):
        return sql.first_match(text, regex)
    return nth_item(sql, cut(sql, text, pattern).matches, nth)


@form()
def field(sql: Sql, text: Text, separator: Pattern, nth: Int) -> Text:
    if nth == "0" and (sought := plain_text(separator)):
        return f"split_part({text}, {sql.literal(sought)}, 1)"
    return nth_item(sql, cut(sql, text, separator).fields, nth)


def _span(sql: Sql, text: str, pattern: Pattern, nth: str) -> tuple[str, str]:
    """The number of characters before the nth match, and up to its end."""
    sought = plain_text(pattern)
    if nth == "0" and (sought or plain_regex(sql, pattern)):
        # No copy of the first match can stand before it.
        found = sql.let(sql.literal(sought) if sought else match(sql, text, pattern, nth), "found")
        start = sql.let(f"nullif(strpos({text}, {found}), 0) - 1", "start")
        return start, f"{start} + {len(sought) if sought else f'length({found})'}"
    matches, fields = cut(sql, text, pattern)
    i = position_of_nth(sql, matches, nth)
    end = f"length({sql.join(f'{fields}[1:{i}]')} || {sql.join(f'{matches}[1:{i}]')})"
    end = sql.let(end, "end")
    return f"{end} - length({matches}[{i}])", end


@form()
def before(sql: Sql, text: Text, pattern: Pattern, nth: Int) -> Text:
    return f"left({text}, {_span(sql, text, pattern, nth)[0]})"


@form()
def after(sql: Sql, text: Text, pattern: Pattern, nth: Int) -> Text:
    return f"substr({text}, {_span(sql, text, pattern, nth)[1]} + 1)"


@form()
def through(sql: Sql, text: Text, pattern: Pattern, nth: Int) -> Text:
    return f"left({text}, {_span(sql, text, pattern, nth)[1]})"


@form()
def onward(sql: Sql, text: Text, pattern: Pattern, nth: Int) -> Text:
    return f"substr({text}, {_span(sql, text, pattern, nth)[0]} + 1)"


@form()
def between(sql: Sql, text: Text, opening: Pattern, closing: Pattern) -> Text:
    return field(sql, sql.let(after(sql, text, opening, "0"), "after"), closing, "0")


@form()
def prefix(sql: Sql, text: Text, end: Int) -> Text:
    return f"left({text}, {end})"


@form()
def suffix(sql: Sql, text: Text, start: Int) -> Text:
    if start.startswith("(-"):
        return f"right({text}, {start.strip('(-)')})"
    return f"substr({text}, {_first_place(text, start)})"


@form()
def slice_text(sql: Sql, text: Text, start: Int, end: Int) -> Text:
    return f"substr(left({text}, {end}), {_first_place(text, start)})"


def _first_place(text: str, start: str) -> str:
    return str(int(start) + 1) if start.isdigit() else f"length(left({text}, {start})) + 1"


@form()
def stride(sql: Sql, text: Text, step: Int) -> Text:
    characters = sql.let(sql.characters(text), "characters")
    ordered = cases([(f"{step} > 0", characters), (f"{step} < 0", backwards(sql, characters))])
    kept = sql.each(ordered, lambda c, i: when(f"({i} - 1) % nullif({step}, 0) = 0", c, "''"))
    return sql.join(kept)


# Parts and tests


@form()
def split(sql: Sql, text: Text, separator: Pattern) -> Texts:
    return cut(sql, text, separator).fields


@form()
def matches(sql: Sql, text: Text, pattern: Pattern) -> Texts:
    return cut(sql, text, pattern).matches


@form()
def join(sql: Sql, parts: Texts, separator: Fixed[str]) -> Text:
    return sql.join(parts, sql.literal(separator))


@form()
def count_matches(sql: Sql, text: Text, pattern: Pattern) -> Int:
    return f"{sql.size(cut(sql, text, pattern).fields)} - 1"


@form()
def contains(sql: Sql, text: Text, pattern: Pattern) -> Bool:
    if sought := plain_text(pattern):
        return f"strpos({text}, {sql.literal(sought)}) > 0"
    if regex := plain_regex(sql, pattern):
        return sql.search(text, regex)
    return f"{sql.size(cut(sql, text, pattern).matches)} > 0"


@form()
def starts_with(sql: Sql, text: Text, pattern: Pattern) -> Bool:
    if sought := plain_text(pattern):
        return f"starts_with({text}, {sql.literal(sought)})"
    if regex := plain_regex(sql, pattern):
        return sql.search(text, f"^{regex}")
    fields = cut(sql, text, pattern).fields
    return f"{sql.size(fields)} > 1 AND {fields}[1] = ''"


@form()
def ends_with(sql: Sql, text: Text, pattern: Pattern) -> Bool:
    fields = cut(sql, text, pattern).fields
    return f"{sql.size(fields)} > 1 AND {fields}[{sql.size(fields)}] = ''"


@form()
def is_match(sql: Sql, text: Text, pattern: Pattern) -> Bool:
    if sought := plain_text(pattern):
        return f"{text} = {sql.literal(sought)}"
    if len(pattern.pieces) == 1 and (regex := plain_regex(sql, pattern)):
        return sql.search(text, f"^{regex}$")
    fields = cut(sql, text, pattern).fields
    return f"{sql.size(fields)} = 2 AND {sql.join(fields)} = ''"


# Rewriting


@form()
def concat(sql: Sql, left: Text, right: Text) -> Text:
    return f"{left} || {right}"


@form()
def replace(sql: Sql, text: Text, pattern: Pattern, new: Fixed[str]) -> Text:
    if sought := plain_text(pattern):
        return f"replace({text}, {sql.literal(sought)}, {sql.literal(new)})"
    if regex := plain_regex(sql, pattern):
        return sql.substitute(text, regex, new.replace("\\", "\\\\"))
    return sql.join(cut(sql, text, pattern).fields, sql.literal(new))


@form()
def remove(sql: Sql, text: Text, pattern: Pattern) -> Text:
    return replace(sql, text, pattern, "")


@form()
def keep(sql: Sql, text: Text, pattern: Pattern) -> Text:
    if members := re.fullmatch(r"\[([^\[\]^]+)\]\+?", plain_regex(sql, pattern) or ""):
        return sql.substitute(text, f"[^{members[1]}]", "")
    return sql.join(cut(sql, text, pattern).matches)


@form()
def trim(sql: Sql, text: Text) -> Text:
    return sql.strip(text)


@form()
def squeeze(sql: Sql, text: Text) -> Text:
    return sql.substitute(sql.strip(text), r"\s+", " ")


def _leading_length(sql: Sql, found: Cut) -> str:
    """Of the matches before the first field that is not empty."""
    filled = sql.each(found.fields, lambda text, _: f"{text} <> ''")
    count = f"coalesce(array_position({filled}, true), {sql.size(found.fields)}) - 1"
    return f"length({sql.join(f'{found.matches}[1:{count}]')})"


def without_leading(sql: Sql, text: str, found: Cut) -> str:
    return f"substr({text}, {_leading_length(sql, found)} + 1)"


def without_trailing(sql: Sql, text: str, found: Cut) -> str:
    from_end = Cut(*(backwards(sql, items) for items in found))
    return f"left({text}, length({text}) - {_leading_length(sql, from_end)})"


@form()
def trim_start(sql: Sql, text: Text, pattern: Pattern) -> Text:
    return without_leading(sql, text, cut(sql, text, pattern))


@form()
def trim_end(sql: Sql, text: Text, pattern: Pattern) -> Text:
    return without_trailing(sql, text, cut(sql, text, pattern))


def _padding(sql: Sql, text: str, width: str, fill: str) -> str:
    if not isinstance(fill, str):
        raise MismatchError("such an argument")
    if len(fill) != 1:
        return "CAST(NULL AS text)"
    if not width.isdigit():  # Python cannot even try a width far below 0
        sql.give_up(f"{width} = -{FARTHEST_POSITION}")
    allowed = when(f"{width} <= {WIDEST_PADDING}", width)
    return f"repeat({sql.literal(fill)}, {allowed} - length({text}))"


@form()
def pad_left(sql: Sql, text: Text, width: Int, fill: Fixed[str]) -> Text:
    return f"{_padding(sql, text, width, fill)} || {text}"


@form()
def pad_right(sql: Sql, text: Text, width: Int, fill: Fixed[str]) -> Text:
    return f"{text} || {_padding(sql, text, width, fill)}"


@form(dialect="postgres")
def unaccent(sql: Sql, text: Text) -> Text:
    bare = sql.substitute(f"normalize({text}, NFD)", r"[\u0300-\u036f]", "")
    return f"normalize({bare}, NFC)"


@form()
def int_text(sql: Sql, number: Whole) -> Text:
    return sql.decimals.text(number)
