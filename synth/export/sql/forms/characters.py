"""Folding, tables of characters, and escapes."""

from collections.abc import Mapping

from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.patterns import cut_at_regex
from synth.export.sql.forms.repetition import with_matches_changed
from synth.export.sql.operands import Fixed, Text
from synth.operators.declaration import Items
from synth.operators.text.characters import ENCODED, UMLAUTS, folding


def from_hex(sql: Sql, digits: str) -> str:
    return sql.let(f"CAST({sql.word_from_hex(digits)} AS bigint)", "code")


def character_of(code: str) -> str:
    return f"chr(CAST({code} AS integer))"


def _translated(sql: Sql, text: str, table: Mapping[str, str]) -> str:
    """SQL's `translate` drops the characters beyond the end of its second list."""
    ordered = sorted(table, key=lambda old: not table[old])
    old, new = sql.literal("".join(ordered)), sql.literal("".join(map(table.__getitem__, ordered)))
    return f"translate({text}, {old}, {new})"


@form()
def fold(sql: Sql, text: Text) -> Text:
    table = {chr(point): plain for point, plain in folding().items()}
    for old in [old for old, new in table.items() if len(new) > 1]:
        text = f"replace({text}, {sql.literal(old)}, {sql.literal(table.pop(old))})"
    return _translated(sql, text, table)


@form()
def fold_german(sql: Sql, text: Text) -> Text:
    for old, new in UMLAUTS.items():
        text = f"replace({text}, {sql.literal(old)}, {sql.literal(new)})"
    return fold(sql, text)


@form()
def translate(sql: Sql, text: Text, table: Fixed[Items]) -> Text:
    changes = {old: new for old, new in reversed(table) if len(old) == 1}
    if all(len(new) <= 1 for new in changes.values()):
        return _translated(sql, text, changes)

    def changed(character: str, _position: str) -> str:
        listed = ((f"{character} = {sql.literal(a)}", sql.literal(b)) for a, b in changes.items())
        return cases(listed, character)

    return sql.join(sql.each(sql.characters(text), changed))


@form()
def url_decode(sql: Sql, text: Text) -> Text:
    def decoded(match: str, _position: str) -> str:
        code = from_hex(sql, f"replace({match}, '%', '')")
        tails = [f"{sql.divided(code, 256**n)} % 64 * {64**n}" for n in range(3)]

        def point(size: int) -> str:
            lead = f"{sql.divided(code, 256 ** (size - 1))} % {128 >> size} * {64 ** (size - 1)}"
            return " + ".join([lead, *tails[: size - 1]])

        by_size = ((f"length({match}) = {3 * size}", point(size)) for size in (2, 3, 4))
        return character_of(cases(by_size, code))

    spaced = sql.let(f"replace({text}, '+', ' ')")
    return with_matches_changed(sql, cut_at_regex(sql, spaced, ENCODED), decoded)


@form()
def url_encode(sql: Sql, text: Text) -> Text:
    def encoded(character: str, _position: str) -> str:
        escapes = sql.substitute(f"upper({sql.utf8_hex(character)})", "(..)", r"%\1")
        return when(sql.search(character, "[A-Za-z0-9._~-]"), character, escapes)

    return sql.join(sql.each(sql.characters(text), encoded))
