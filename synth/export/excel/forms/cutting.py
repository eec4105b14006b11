"""Taking one part of a text, and testing it. Regexes are for the patterns that are not plain."""

import re

from synth.export.excel.builder import LONGEST_TEXT, Excel, is_reference
from synth.export.excel.conversions import passed_on, value_of
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import (
    ODD_SPACE,
    OPEN,
    all_extracted,
    extracted,
    has_match,
    nth_of,
    plain_regex,
    replaced,
    search,
    sought_text,
)
from synth.export.excel.operands import Number, Operand, Test, Text
from synth.export.operands import Constant, Fixed, Kind, Pattern


def beside(xl: Excel, side: str, text: object, sought: str, nth: int) -> str:
    """TEXTBEFORE or TEXTAFTER. Going backwards, IronCalc overlooks a match at the very start."""
    first = sought[1] if sought.startswith('"') else None
    initials = xl.specimens.initials if xl.specimens and is_reference(str(text)) else first
    if nth >= 0 or (first and first not in (initials or "")):
        return f"TEXT{side}({text},{sought}{f',{nth + (nth > 0)}' * bool(nth)})"
    pad = '"_"' if first and "_" not in sought else "CHAR(5)"
    part = f"TEXT{side}({pad}&{text},{sought},{nth})"
    return part if side == "AFTER" else f'REPLACE({part},1,1,"")'


def _is_one_character(pattern: Pattern) -> bool:
    texts = [p.arguments[0] if p.operator == "literal_pattern" else "  " for p in pattern.pieces]
    return len("".join(texts)) == 1


@form()
def match(xl: Excel, text: Text, pattern: Pattern, nth: Fixed[int]) -> Text:
    if sought := sought_text(xl, pattern):
        return xl.text(f"LEFT({beside(xl, 'AFTER', text, sought, nth)},0)&{sought}")
    if [piece.operator for piece in pattern.pieces] == ["token_pattern"] and not xl.may_hold(
        ODD_SPACE
    ):
        word = nth_of(xl, xl.let(f'TEXTSPLIT({text}," ",,TRUE)', "words"), nth)
        return xl.text(word, "word")
    found = search(xl, text, pattern)
    if nth:
        part = nth_of(xl, all_extracted(xl, found.text, found.regex), nth)
    else:
        part = extracted(xl, found.text, found.regex)
    return xl.text(found.restored(part), "match")


@form()
def field(xl: Excel, text: Text, separator: Pattern, nth: Fixed[int]) -> Text:
    if sought := sought_text(xl, separator):
        if nth not in (0, -1) or (_is_one_character(separator) and not nth):
            return field_between(xl, text.code, sought, nth)
        whole = f"{text}&LEFT({sought},0)" if xl.can_fail(sought) else passed_on(text)
        side = beside(xl, "AFTER" if nth else "BEFORE", text, sought, nth)
        return xl.text(xl.or_else(side, whole))
    found = search(xl, text, separator)
    if not nth:
        return xl.text(replaced(xl, found.text, f"(?s){found.regex}.*"))
    return field_between(xl, replaced(xl, found.text, found.regex, "\x01"), OPEN, nth)


def field_between(xl: Excel, text: str, separator: str, nth: int) -> Text:
    if nth > 0:
        return xl.text(f"INDEX(TEXTSPLIT({text},{separator}),{nth + 1})", "field")
    if nth < 0:
        text = xl.let(
            beside(xl, "AFTER", f"{separator}&{text}", separator, nth), "field", sure=nth == -1
        )
    code = text if nth == -1 else f"TEXTBEFORE({text}&{separator},{separator})"
    return xl.text(code, "field", sure=True)


def _side(xl: Excel, text: Text, pattern: Pattern, nth: int, side: str, *, whole: bool) -> Text:
    """What is BEFORE or AFTER the nth match; `whole` takes the match in."""
    regex, is_before = plain_regex(xl, pattern), side == "BEFORE"
    sought = sought_text(xl, pattern)
    if not sought and regex and not nth and r"\b" not in regex:
        if whole:
            return xl.text(
                extracted(xl, text, f"(?s)^.*?{regex}" if is_before else f"(?s){regex}.*")
            )
        sought = extracted(xl, text, regex)  # no copy of the first match can stand before it
    if sought:
        part = beside(xl, side, text, sought, nth)
        return xl.text((f"{part}&{sought}" if is_before else f"{sought}&{part}") if whole else part)
    found = search(xl, text, pattern)
    marked = replaced(xl, found.text, found.regex, "$0\x03" if is_before == whole else "\x03$0")
    part = f'SUBSTITUTE({beside(xl, side, marked, "CHAR(3)", nth)},CHAR(3),"")'
    return xl.text(found.restored(part))


@form()
def before(xl: Excel, text: Text, pattern: Pattern, nth: Fixed[int]) -> Text:
    return _side(xl, text, pattern, nth, "BEFORE", whole=False)


@form()
def after(xl: Excel, text: Text, pattern: Pattern, nth: Fixed[int]) -> Text:
    return _side(xl, text, pattern, nth, "AFTER", whole=False)


@form()
def through(xl: Excel, text: Text, pattern: Pattern, nth: Fixed[int]) -> Text:
    return _side(xl, text, pattern, nth, "BEFORE", whole=True)


@form()
def onward(xl: Excel, text: Text, pattern: Pattern, nth: Fixed[int]) -> Text:
    return _side(xl, text, pattern, nth, "AFTER", whole=True)


@form()
def between(xl: Excel, text: Text, opening: Pattern, closing: Pattern) -> Text:
    return field(xl, after(xl, text, opening, 0), closing, 0)


# By position


def _fixed(position: Operand) -> int | None:
    if isinstance(position, Constant) and type(position.value) is int:
        return max(-LONGEST_TEXT, min(position.value, LONGEST_TEXT))
    return None


def _count_before(xl: Excel, text: Text, position: Operand) -> str:
    if (fixed := _fixed(position)) is not None:
        return f"MAX(LEN({text}){fixed},0)" if fixed < 0 else str(fixed)
    number = value_of(xl, position, Kind.NUMBER)
    return f"MIN(IF({number}<0,MAX(LEN({text})+{number},0),{number}),LEN({text}))"


@form()
def prefix(xl: Excel, text: Text, end: Operand) -> Text:
    return xl.text(f"LEFT({text},{_count_before(xl, text, end)})", sure=True)


@form()
def suffix(xl: Excel, text: Text, start: Operand) -> Text:
    if (fixed := _fixed(start)) is not None and fixed < 0:
        return xl.text(f"RIGHT({text},{-fixed})", sure=True)
    first = fixed + 1 if fixed is not None else f"{_count_before(xl, text, start)}+1"
    return xl.text(f"MID({text},{first},LEN({text}))", sure=True)


@form()
def slice_text(xl: Excel, text: Text, start: Operand, end: Operand) -> Text:
    first, last = _fixed(start), _fixed(end)
    if first is not None and last is not None and 0 <= first <= last:
        return xl.text(f"MID({text},{first + 1},{last - first})", "slice", sure=True)
    skipped = _count_before(xl, text, start)
    return xl.text(f'REPLACE({prefix(xl, text, end)},1,{skipped},"")', "slice", sure=True)


# Tests


@form()
def count_matches(xl: Excel, text: Text, pattern: Pattern) -> Number:
    if sought := sought_text(xl, pattern):
        code = f'LEN({text})-LEN(SUBSTITUTE({text},{sought},""))'
        code = code if _is_one_character(pattern) else f"({code})/LEN({sought})"
    else:
        found = search(xl, text, pattern)
        code = f"LEN({replaced(xl, found.text, found.regex, '$0.')})-LEN({found.text})"
    return xl.number(xl.let(code, "count", sure=True), places=0, written="0")


@form()
def contains(xl: Excel, text: Text, pattern: Pattern) -> Test:
    if not (sought := sought_text(xl, pattern)):
        return xl.test(has_match(xl, *search(xl, text, pattern)[:2]))
    if xl.can_fail(f"{text}&{sought}"):  # which ISNUMBER would hide
        return xl.test(f"FIND({sought},{text}&CHAR(1)&{sought})<=LEN({text})", sure=True)
    return xl.test(f"ISNUMBER(FIND({sought},{text}))", sure=True)


def _has_at_end(xl: Excel, text: Text, sought: str, side: str) -> Test:
    is_literal = re.fullmatch(r'"[^"\U00010000-\U0010ffff]*"', sought)
    size = len(sought) - 2 if is_literal else f"LEN({sought})"
    return xl.test(f"EXACT({side}({text},{size}),{sought})", sure=True)


@form()
def starts_with(xl: Excel, text: Text, pattern: Pattern) -> Test:
    if sought := sought_text(xl, pattern):
        return _has_at_end(xl, text, sought, "LEFT")
    found = search(xl, text, pattern)
    return xl.test(has_match(xl, found.text, f"^{found.regex}"))


def scanned(xl: Excel, text: Text, pattern: Pattern) -> tuple[str, str]:
    """A text and a regex that find the same matches even when they are anchored at the end."""
    found = search(xl, text, pattern)
    if len(pattern.pieces) > 1 and found.text == text.code:
        return replaced(xl, text, found.regex, "\x01$0\x02"), r"\x01[^\x02]*\x02"
    return found.text, found.regex


@form()
def ends_with(xl: Excel, text: Text, pattern: Pattern) -> Test:
    if sought := sought_text(xl, pattern):
        return _has_at_end(xl, text, sought, "RIGHT")
    marked, regex = scanned(xl, text, pattern)
    return xl.test(has_match(xl, marked, f"{regex}$"))


@form()
def is_match(xl: Excel, text: Text, pattern: Pattern) -> Test:
    if sought := sought_text(xl, pattern):
        return xl.test(f"EXACT({text},{sought})")
    marked, regex = scanned(xl, text, pattern)
    return xl.test(has_match(xl, marked, f"^{regex}$"))
