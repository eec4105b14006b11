"""The s-expressions of SMT-LIB, and its string literals."""

import re
from itertools import islice
from typing import Any, TypeAlias

from synth.errors import InputError

Term: TypeAlias = Any
"""An atom as it is written, or a tuple of terms."""

DEEPEST = 200  # levels of parentheses
QUOTED_LENGTH = 120  # characters of a term in a message

_TOKEN = re.compile(r'[()]|[^\s()";|]+|"[^"]*(?:""[^"]*)*"|;.*|\|[^|]*\||["|]')
_ESCAPE = re.compile(r"\\u(?:([0-9a-fA-F]{4})|\{([0-2]?[0-9a-fA-F]{1,4})\})")
# |x| is x, unless x alone would be a numeral or a reserved word.
_NEEDLESSLY_QUOTED = re.compile(
    r"\|(?!-?[0-9]|(?:[_!]|as|exists|forall|let|match|par)\|)[-\w~!@$%^&*+=<>.?/]+\|", re.ASCII
)
_NEEDS_ESCAPE = re.compile(r"[^ -~]|\\")


def parse_terms(text: str, deepest: int = DEEPEST) -> list[Term]:
    """The terms at the top level. Raises InputError, naming the line."""
    enclosing: list[list[Term]] = []
    terms: list[Term] = []
    for number, token in enumerate(_TOKEN.findall(text)):
        if token == "(":
            enclosing.append(terms)
            terms = []
            if len(enclosing) > deepest:
                raise _at_token(text, number, f"terms are nested more than {deepest} deep")
        elif token == ")":
            if not enclosing:
                raise _at_token(text, number, "this ) closes nothing")
            finished, terms = tuple(terms), enclosing.pop()
            terms.append(finished)
        elif token in ('"', "|"):
            raise _at_token(text, number, f"this {token} is never closed")
        elif token[0] == "|" and _NEEDLESSLY_QUOTED.fullmatch(token):
            terms.append(token[1:-1])
        elif token[0] != ";":
            terms.append(token)
    if enclosing:
        raise InputError(f"line {line_of_term(text, len(enclosing[0]))}: this ( is never closed")
    return terms


def line_of_term(text: str, position: int) -> int:
    """The line on which a top-level term starts. It is worked out only for messages."""
    depth, starts = 0, []
    for match in _TOKEN.finditer(text):
        if depth == 0 and match[0][0] != ";":
            starts.append(match.start())
        depth += (match[0] == "(") - (match[0] == ")")
    return text.count("\n", 0, starts[position]) + 1


def show(term: Term) -> str:
    return term if isinstance(term, str) else f"({' '.join(map(show, term))})"


def quote(term: Term) -> str:
    """The term, or its beginning, for a message."""
    text = show(term)
    return text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + "..."


def read_string(token: str) -> str:
    text = token[1:-1].replace('""', '"')
    if "\\u" not in text:
        return text
    return _ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), text)


def write_string(text: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text)
    return '"' + escaped.replace('"', '""') + '"'


def _at_token(text: str, number: int, message: str) -> InputError:
    start = next(islice(_TOKEN.finditer(text), number, None)).start()
    line = text.count("\n", 0, start) + 1
    return InputError(f"line {line}: {message}")
