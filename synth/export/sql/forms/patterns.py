"""Finding a pattern's matches, and the fields between them, exactly where Python's `re` would.

DuckDB's regexes choose among matches as Python's do, but cannot look around. PostgreSQL's can, but
take the longest match; for each class alone that is the same one.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from synth.export.layouts import escaped
from synth.export.patterns import in_context, looks_around, plain_text
from synth.export.sql.dialects.base import REGEX_PART, Sql, when
from synth.export.sql.dialects.duckdb import DuckDb
from synth.export.sql.operands import (
    InexactError,
    Pattern,
    Piece,
)
from synth.operators.registry import built_in_operators
from synth.operators.text.patterns import DIGIT, LETTER, LOWER, MARK, UPPER, spans, stand_in

LONGEST_RUN = 255  # that PostgreSQL's regexes can count
LOOKAROUND = re.compile(r"(?:\(\?<!([^()]+)\))(?:\(\?<!([^()]+)\))?([^()]+)(?:\(\?!([^()]+)\))?")
FIXED_LENGTH = ("literal_pattern", "digit_pattern", "symbol_pattern")
ONE_OF_EACH_CLASS = "".join(map(chr, range(128))) + "Éé日\u0301\u0663\u2019\xa0€"
SMALL = f"[{LOWER}{MARK}]"


class Cut(NamedTuple):
    """A text is its first field, its first match, its second field, and so on."""

    matches: str
    fields: str


def class_pattern(name: str) -> Pattern:
    regex = built_in_operators()[name].meaning()
    return Pattern((Piece(name, regex, ()),), regex)


def cut(sql: Sql, text: str, pattern: Pattern) -> Cut:
    pieces = pattern.pieces
    for piece in pieces:
        if piece.operator.startswith("sized") and piece.arguments[0] > LONGEST_RUN:
            raise InexactError(f"{piece.operator} of more than {LONGEST_RUN} characters")
    if pattern.text is not None:
        return _cut_at_text(sql, when(f"{pattern.text} IS NOT NULL", text), pattern.text)
    if sought := plain_text(pattern):
        return _cut_at_text(sql, text, sql.literal(sought))
    if len(pieces) > 1:
        _check_sequence(sql, pieces)
    elif pieces[0].operator == "hump_pattern":
        return _cut_at_humps(sql, text)
    elif not sql.has_lookaround and (parts := LOOKAROUND.fullmatch(pieces[0].regex)):
        found = _cut_in_context(sql, text, *parts.groups())
        return found._replace(matches=_matches_in_context(sql, text, pattern) or found.matches)
    return cut_at_regex(sql, text, "".join(map(_regex, pieces)))


def plain_regex(sql: Sql, pattern: Pattern) -> str | None:
    """Where the pattern is no plain text, and its regex does not look around."""
    pieces = pattern.pieces
    if not pieces or plain_text(pattern) or any(map(looks_around, pieces)):
        return None
    if len(pieces) > 1:
        _check_sequence(sql, pieces)
    return "".join(map(_regex, pieces))


def _matches_in_context(sql: Sql, text: str, pattern: Pattern) -> str | None:
    if not isinstance(sql, DuckDb) or not (regex := in_context(pattern)):
        return None
    return sql.let(sql.second_groups(text, regex), "matches")


def cut_at_regex(sql: Sql, text: str, regex: str) -> Cut:
    matches, fields = sql.matches(text, regex), sql.fields(text, regex)
    return Cut(sql.let(matches, "matches"), sql.let(fields, "fields"))


def _regex(piece: Piece) -> str:
    return escaped(piece.arguments[0]) if piece.operator == "literal_pattern" else piece.regex


def _cut_at_text(sql: Sql, text: str, separator: str) -> Cut:
    fields = sql.let(sql.split(sql.let(text), separator), "fields")
    copies = sql.each(f"{fields}[2:]", lambda _field, _position: separator)
    return Cut(copies, fields)


def _check_sequence(sql: Sql, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        if piece.operator == "literal_pattern":
            # In a sequence, synth takes such a character to be of no class, wherever it stands.
            if any(stand_in(c) != c for c in piece.arguments[0]):
                raise InexactError("pattern_sequence of a class and a letter beyond ASCII")
        elif piece.operator == "hump_pattern" or ("(?<!" in piece.regex and not sql.has_lookaround):
            raise InexactError(f"pattern_sequence of {piece.operator}")
    varying = [i for i, piece in enumerate(pieces) if piece.operator not in FIXED_LENGTH]
    if sql.has_lookaround and varying:
        # The first match is the longest if every run but the last can end in only one place.
        for piece, following in pairwise(pieces[: varying[-1] + 1]):
            if piece.operator not in FIXED_LENGTH and _alphabet(piece) & _alphabet(following):
                raise InexactError(f"pattern_sequence of {piece.operator} and what it could match")


def _alphabet(piece: Piece) -> set[str]:
    """At least the sample characters that a class may match, or that a literal starts with."""
    if piece.operator == "literal_pattern":
        first = piece.arguments[0][0]
        return {first if first in ONE_OF_EACH_CLASS else "\xa0" if first.isspace() else "€"}
    sets = [*REGEX_PART.findall(piece.regex), *set(REGEX_PART.sub("", piece.regex)) & set(" &.")]
    return {c for c in ONE_OF_EACH_CLASS if spans(c, "|".join(sets))}


def _cut_in_context(
    sql: Sql, text: str, behind: str, also_behind: str | None, core: str, ahead: str | None
) -> Cut:
    """Cuts the text into candidates and single characters, and tests each one's neighbours."""
    tokens = sql.let(sql.matches(text, f"{core}|."), "tokens")
    behind = f"(?:{behind}|{also_behind})$" if also_behind else f"{behind}$"

    def is_match(token: str, position: str) -> str:
        before = sql.join(f"{tokens}[greatest({position} - 2, 1):{position} - 1]")
        tests = [sql.search(token, f"^{core}$"), f"NOT {sql.search(before, behind)}"]
        if ahead:
            tests.append(f"{sql.search(f'{tokens}[{position} + 1]', f'^{ahead}')} IS NOT TRUE")
        return when(" AND ".join(tests), position)

    places = sql.let(sql.present(sql.each(tokens, is_match)), "places")
    starts = sql.let(f"[0] || {places}", "starts")
    fields = sql.each(
        f"{places} || [{sql.size(tokens)} + 1]",
        lambda end, i: sql.join(f"{tokens}[{starts}[{i}] + 1:{end} - 1]"),
    )
    return Cut(sql.each(places, lambda place, _: f"{tokens}[{place}]"), fields)


def _cut_at_humps(sql: Sql, text: str) -> Cut:
    """Runs of capitals end before a capital that starts a word."""
    if sql.has_lookaround:
        caseless = f"(?![{UPPER}{LOWER}{MARK}])[{LETTER}](?:(?![{UPPER}{LOWER}])[{LETTER}])*"
        regex = f"[{UPPER}]?{SMALL}+|[{UPPER}]+(?![{LOWER}])|{caseless}|[{DIGIT}]+"
        return cut_at_regex(sql, text, regex)
    joined = f"[{UPPER}]+(?:[{LOWER}]{SMALL}*)?"
    regex = rf"[{UPPER}]?{SMALL}+|{joined}|[\p{{Lo}}\p{{Lm}}{MARK}]+|[{DIGIT}]+"
    matches, fields = cut_at_regex(sql, text, regex)
    heads = sql.each(matches, lambda m, _: sql.group(m, f"^([{UPPER}]+)[{UPPER}][{LOWER}]"))

    def halves(match: str, i: str) -> str:
        head = f"{heads}[{i}]"
        return when(f"{head} IS NULL", f"[{match}]", f"[{head}, {match}[length({head}) + 1:]]")

    def gaps(field: str, i: str) -> str:
        return when(f"{heads}[{i}] IS NULL", f"[{field}]", f"[{field}, '']")

    return Cut(
        sql.let(f"flatten({sql.each(matches, halves)})", "matches"),
        sql.let(f"flatten({sql.each(fields, gaps)})", "fields"),
    )
