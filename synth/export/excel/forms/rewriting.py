"""Joining, trimming, replacing and padding."""

import re
from collections.abc import Callable, Iterable
from functools import reduce

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.forms.cutting import scanned
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import (
    MARKED,
    ODD_SPACE,
    plain_regex,
    replaced,
    search,
    sought_text,
)
from synth.export.excel.operands import Number, Text
from synth.export.operands import Fixed, MismatchError, Pattern
from synth.export.patterns import in_context
from synth.operators.text import characters, rewriting

LATIN_1 = "".join(map(chr, range(0xC0, 0x100)))
FEW_SUBSTITUTIONS = 6  # are nested; more are looped over


def substituted(xl: Excel, text: object, changes: Iterable[tuple[str, str]]) -> str:
    def changed(code: str, change: tuple[str, str]) -> str:
        return xl.let(f"SUBSTITUTE({code},{','.join(map(xl.literal, change))})", "text")

    return reduce(changed, changes, str(text))


@form()
def concat(xl: Excel, left: Text, right: Text) -> Text:
    return xl.text(f"{left}&{right}", "text")


@form()
def replace(xl: Excel, text: Text, pattern: Pattern, new: Fixed[str]) -> Text:
    if sought := sought_text(xl, pattern):
        return xl.text(f"SUBSTITUTE({text},{sought},{xl.literal(new)})", "text")
    found = search(xl, text, pattern)
    if not set(new) & set("$\\"):  # which a template would read
        return xl.text(replaced(xl, found.text, found.regex, new))
    return xl.text(substituted(xl, replaced(xl, found.text, found.regex, "\x01"), [("\x01", new)]))


@form()
def remove(xl: Excel, text: Text, pattern: Pattern) -> Text:
    return replace(xl, text, pattern, "")


@form()
def keep(xl: Excel, text: Text, pattern: Pattern) -> Text:
    if members := re.fullmatch(r"\[([^\[\]^]+)\]\+?", plain_regex(xl, pattern) or ""):
        return xl.text(replaced(xl, text, f"[^{members[1]}]"))
    if not plain_regex(xl, pattern) and (regex := in_context(pattern)):
        return xl.text(replaced(xl, text, f"(?s){regex}|.", "$2"))
    found = search(xl, text, pattern)
    return xl.text(found.restored(replaced(xl, found.text, f"(?s)({found.regex})|.", "$1")))


@form()
def trim(xl: Excel, text: Text) -> Text:
    """TRIM would also squeeze the spaces inside."""
    return xl.text(replaced(xl, text, rf"^{_space(xl)}+|{_space(xl)}+$"))


@form()
def squeeze(xl: Excel, text: Text) -> Text:
    spaced = replaced(xl, text, _space(xl), " ") if xl.may_hold(ODD_SPACE) else text
    return xl.text(f"TRIM({spaced})", "text")


def _space(xl: Excel) -> str:
    return r"[\s\p{Z}]" if xl.may_hold(r"[^\S\0-\x7f]") else r"\s"


def _trimmed(xl: Excel, text: Text, pattern: Pattern, anchored: str) -> Text:
    marked, regex = scanned(xl, text, pattern)
    marks = r"|[\x01\x02]" * (regex == MARKED)
    return xl.text(replaced(xl, marked, anchored.format(regex) + marks))


@form()
def trim_start(xl: Excel, text: Text, pattern: Pattern) -> Text:
    return _trimmed(xl, text, pattern, "^(?:{})+")


@form()
def trim_end(xl: Excel, text: Text, pattern: Pattern) -> Text:
    return _trimmed(xl, text, pattern, "(?:{})+$")


def _padding(xl: Excel, text: Text, width: Number, fill: str) -> str:
    if len(fill) != 1:
        return FAILURE
    code = f"REPT({xl.literal(fill)},MAX({width}-LEN({text}),0))"
    if width.code.isdigit() and int(width.code) <= rewriting.WIDEST_PADDING:
        return xl.let(code, "padding", sure=True)
    return f"IF({width}<={rewriting.WIDEST_PADDING},{code},{FAILURE})"


@form()
def pad_left(xl: Excel, text: Text, width: Number, fill: Fixed[str]) -> Text:
    return xl.text(f"{_padding(xl, text, width, fill)}&{text}", "padded")


@form()
def pad_right(xl: Excel, text: Text, width: Number, fill: Fixed[str]) -> Text:
    return xl.text(f"{text}&{_padding(xl, text, width, fill)}", "padded")


@form()
def int_text(xl: Excel, number: Number) -> Text:
    return xl.text(f'{number}&""')


# Character by character


def _changing(xl: Excel, text: Text, change: Callable[[str], str]) -> Text:
    """Excel cannot take a letter apart, so this knows Latin-1 and the letters of the table."""
    seen = xl.specimens.characters if xl.specimens else ""
    letters = sorted({c for c in LATIN_1 + seen + seen.swapcase() if change(c) != c})
    return _translated(xl, text, {letter: change(letter) for letter in letters})


def _translated(xl: Excel, text: Text, table: dict[str, str]) -> Text:
    if set("".join(table.values())) & table.keys():
        raise MismatchError("a table that changes its own characters")
    single = {old: new for old, new in table.items() if len(new) == 1}
    if len(single) <= FEW_SUBSTITUTIONS:
        return xl.text(substituted(xl, f'{text}&""', table.items()))
    old, new = xl.literal("".join(single)), xl.literal("".join(single.values()))
    change = xl.function(
        ("text", "place"), lambda t, i: f"SUBSTITUTE({t},MID({old},{i},1),MID({new},{i},1))"
    )
    others = substituted(xl, text, (pair for pair in table.items() if pair[0] not in single))
    return xl.text(f"REDUCE({others},SEQUENCE({len(single)}),{change})", "plain", sure=True)


@form()
def unaccent(xl: Excel, text: Text) -> Text:
    return _changing(xl, text, rewriting.unaccent)


@form()
def fold(xl: Excel, text: Text) -> Text:
    return _changing(xl, text, characters.fold)


@form()
def fold_german(xl: Excel, text: Text) -> Text:
    return _changing(xl, text, characters.fold_german)


@form()
def translate(xl: Excel, text: Text, table: Fixed[tuple[tuple[str, str], ...]]) -> Text:
    return _translated(xl, text, {old: new for old, new in reversed(table) if len(old) == 1})
