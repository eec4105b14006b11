"""A pattern as plain text to look for, or as a regex that does not look around."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from synth.export.excel.builder import Excel
from synth.export.layouts import escaped
from synth.export.operands import InexactError, Pattern, Piece
from synth.export.patterns import RUN_MEMBERS, in_context, looks_around, plain_text
from synth.operators.text.patterns import DIGIT, LOWER, MARK, UPPER, spans

OPEN, CLOSE = "CHAR(1)", "CHAR(2)"  # marks, which no cell is expected to hold
MARKED = r"\x01[^\x02]*\x02"
SHORTER = (
    (rf"{UPPER}{LOWER}\p{{Lo}}", r"\p{L}"),
    (r"\p{Lo}", r"\p{Lo}\p{Lm}"),
    (DIGIT, r"\d"),
    (r"[\d]", r"\d"),
    (r"[^\d]", r"\D"),
    *((f"[{members}]", members) for members in (UPPER, LOWER, MARK)),
)
UNLIKE_WORDS = "[_²³¹¼-¾\\u0300-\\u1dff\\u2070-\\U0010ffff]"
ODD_SPACE = r"[^\S ]"


class Search(NamedTuple):
    """A text, and a regex whose matches in it are the pattern's."""

    text: str
    regex: str
    restored: Callable[[str], str] = str  # takes any marks out of a part of the text


def sought_text(xl: Excel, pattern: Pattern) -> str | None:
    """Where the pattern is plain text."""
    return xl.literal(text) if (text := plain_text(pattern)) else pattern.text


def regex_literal(xl: Excel, regex: str) -> str:
    for long, short in SHORTER:
        regex = regex.replace(long, short)  # never in users' text, whose brackets are escaped
    return xl.literal("".join(c if c.isprintable() else rf"\x{{{ord(c):x}}}" for c in regex))


def replaced(xl: Excel, text: object, regex: str, template: str = "") -> str:
    """The template is a literal, in which $1 is a group."""
    code = f"REGEXREPLACE({text},{regex_literal(xl, regex)},{xl.literal(template)})"
    return xl.let(code, "text")


def with_groups(template: str) -> str:
    r"""From Python's \1 to Excel's $1."""
    return re.sub(r"\\(\d)", r"$\1", template)


def has_match(xl: Excel, text: object, regex: str) -> str:
    return xl.let(f"REGEXTEST({text},{regex_literal(xl, regex)})", "test")


def extracted(xl: Excel, text: object, regex: str) -> str:
    return xl.let(f"REGEXEXTRACT({text},{regex_literal(xl, regex)})", "found")


def all_extracted(xl: Excel, text: object, regex: str) -> str:
    return xl.let(f"REGEXEXTRACT({text},{regex_literal(xl, regex)},1)", "matches")


def nth_of(xl: Excel, array: str, nth: int) -> str:
    """As Python counts."""
    if nth >= 0:
        return f"INDEX({array},{nth + 1})"
    if nth == -1:
        return f"INDEX({array},COUNTA({array}))"
    return f"INDEX(CHOOSECOLS(TOROW({array}),{nth}),1)"


def plain_regex(xl: Excel, pattern: Pattern) -> str | None:
    """Where the pattern has no need of a match's neighbours."""
    if pattern.text is not None:
        return None
    pieces = pattern.pieces
    sides = zip((None, *pieces), pieces, (*pieces[1:], None), strict=False)
    regexes = [_by_word_ends(xl, own[1]) or _in_sequence(*own) for own in sides]
    return None if None in regexes else "".join(map(str, regexes))


def search(xl: Excel, text: object, pattern: Pattern) -> Search:
    """Where a regex alone cannot find the matches, they are first put between two marks."""
    if (regex := plain_regex(xl, pattern)) is not None:
        return Search(str(text), regex)
    if pattern.text is not None:
        marked = f"SUBSTITUTE({text},{pattern.text},{OPEN}&{pattern.text}&{CLOSE})"
    elif regex := in_context(pattern):
        with_empty = replaced(xl, text, regex, "$1\x01$2\x02$3")
        marked = f'SUBSTITUTE({with_empty},{OPEN}&{CLOSE},"")'
    elif [piece.operator for piece in pattern.pieces] == ["hump_pattern"]:
        parted = replaced(xl, text, f"([{UPPER}])([{UPPER}][{LOWER}])", "$1\x02$2")
        humps = pattern.pieces[0].regex.replace(f"(?![{LOWER}])", "")
        marked = replaced(xl, parted, rf"({humps})\x02?", "\x01$1\x02")
    else:
        names = [p.operator for p in pattern.pieces if looks_around(p)]
        raise InexactError(f"pattern_sequence of {names[0]}")
    return Search(xl.let(marked, "marked"), MARKED, lambda part: replaced(xl, part, r"[\x01\x02]"))


def _by_word_ends(xl: Excel, piece: Piece) -> str | None:
    r"""\b will do, unless the table has what it takes otherwise: `_`, `²` or an apostrophe."""
    if xl.may_hold(UNLIKE_WORDS):
        return None
    if piece.operator == "initial_pattern" and not xl.may_hold("['’]"):
        return r"\b\p{L}"
    return rf"\b{UPPER}{{2,}}\b" if piece.operator == "acronym_pattern" else None


def _in_sequence(before: Piece | None, piece: Piece, after: Piece | None) -> str | None:
    """A run between two texts that cannot lengthen it has no need to look."""
    if piece.operator == "literal_pattern":
        return escaped(piece.arguments[0])
    if piece.operator == "character_pattern":
        return piece.regex.replace(".", "(?s:.)")
    if members := RUN_MEMBERS.get(piece.operator):
        ends: Sequence[tuple[Piece | None, int]] = ((before, -1), (after, 0))
        sides = [p.arguments[0][i] for p, i in ends if p and p.operator == "literal_pattern"]
        if len(sides) == 2 and not spans("".join(sides), f"[{members}]"):
            return f"[{members}]{{{piece.arguments[0]}}}"
    return None if looks_around(piece) else piece.regex
