"""Patterns that look at a match's neighbours, for engines whose regexes cannot look around."""

from synth.export.operands import Pattern, Piece
from synth.operators.text.patterns import ALNUM, DIGIT, LETTER, LOWER, MARK, UPPER

REST_OF_WORD = f"(?:[{LETTER}]['\u2019]?|[{DIGIT}])*"
RUN_MEMBERS = {"sized_digits_pattern": DIGIT, "sized_upper_pattern": UPPER}


def plain_text(pattern: Pattern) -> str | None:
    """Where the pattern is one fixed text."""
    if pattern.pieces and all(piece.operator == "literal_pattern" for piece in pattern.pieces):
        return "".join(piece.arguments[0] for piece in pattern.pieces)
    return None


def looks_around(piece: Piece) -> bool:
    return piece.operator != "literal_pattern" and ("(?!" in piece.regex or "(?<" in piece.regex)


def in_context(pattern: Pattern) -> str | None:
    """A regex with three groups: what is passed over, a match, and what follows it."""
    if len(pattern.pieces) != 1:
        return None
    piece = pattern.pieces[0]
    if members := RUN_MEMBERS.get(piece.operator):
        size = piece.arguments[0]
        return f"([{members}]{{{size + 1},}})|([{members}]{{{size}}})()"
    if piece.operator == "acronym_pattern":
        others = rf"(?:[{ALNUM}]*[{LOWER}\p{{Lo}}{DIGIT}]|[{MARK}])[{ALNUM}]*"
        return f"({others})|([{UPPER}][{UPPER}{MARK}]+)()"
    if piece.operator == "initial_pattern":
        return f"([{DIGIT}]{REST_OF_WORD})|([{LETTER}][{MARK}]*)(['\u2019]?{REST_OF_WORD})"
    return None
