r"""Patterns: what text is searched for. A pattern's value is the source of a regular expression.

The classes \p{Lu}, \p{Ll}, \p{Lo}, \p{M} and \p{Nd} may stand inside square brackets. Python's
`re` lacks them, so characters beyond ASCII are matched through one stand-in for each class.
"""

import re
import unicodedata
from functools import lru_cache

from synth.operators.declaration import operator

UPPER, LOWER, MARK, DIGIT = r"\p{Lu}", r"\p{Ll}", r"\p{M}", r"\p{Nd}"
LETTER = UPPER + LOWER + r"\p{Lo}" + MARK
ALNUM = LETTER + DIGIT

STAND_INS = {"Lu": "\ue000", "Ll": "\ue001", "Lo": "\ue002", "M": "\ue003", "Nd": "\ue004"}
ASCII_MEMBERS = {"Lu": "A-Z", "Ll": "a-z", "Nd": "0-9"}
CLASS_OF_CATEGORY = {"Lt": "Lu", "Lm": "Lo", "Mn": "M", "Mc": "M", "Me": "M"}
LONGEST_RUN = 1000


@lru_cache(maxsize=4096)
def compiled(pattern: str, for_ascii: bool = False) -> re.Pattern[str]:
    """One for ASCII texts alone has no stand-ins, which are slow to compile."""
    for name, character in STAND_INS.items():
        members = ASCII_MEMBERS.get(name, "") + ("\x80" if for_ascii else character)
        pattern = pattern.replace(rf"\p{{{name}}}", members)
    return re.compile(pattern, re.DOTALL)


@lru_cache(maxsize=65536)
def stand_in(character: str) -> str:
    if character in STAND_INS.values():
        return "\ufffd"
    category = unicodedata.category(character)
    name = CLASS_OF_CATEGORY.get(category, category)
    return character if character.isascii() else STAND_INS.get(name, character)


def spans(text: str, pattern: str) -> list[tuple[int, int]]:
    """Where each match starts and ends, from left to right and without overlaps."""
    if not text.isascii() and r"\p{" in pattern:
        text = "".join([c if c in pattern else stand_in(c) for c in text])
    return [found.span() for found in compiled(pattern, text.isascii()).finditer(text)]


def matched_texts(text: str, pattern: str) -> list[str]:
    if text.isascii() and not (regex := compiled(pattern, True)).groups:
        return regex.findall(text)
    return [text[start:end] for start, end in spans(text, pattern)]


@lru_cache(maxsize=4096)
def escaped(text: str) -> str:
    return re.escape(text)


def exactly(members: str, length: int) -> str | None:
    if not 0 < length <= LONGEST_RUN:
        return None
    return f"(?<![{members}])[{members}]{{{length}}}(?![{members}])"


@operator()
def literal_pattern(text: str) -> str | None:
    """The text itself, which must not be empty."""
    return escaped(text) or None


@operator()
def pattern_sequence(first: str, second: str) -> str:
    """One pattern directly followed by another."""
    return f"(?:{first})(?:{second})"


@operator()
def word_pattern() -> str:
    """A run of letters."""
    return f"[{LETTER}]+"


@operator()
def compound_pattern() -> str:
    """A word, with any hyphens and apostrophes inside it."""
    return f"[{LETTER}]+(?:[-'\u2019][{LETTER}]+)*"


@operator()
def digits_pattern() -> str:
    """A run of digits."""
    return f"[{DIGIT}]+"


@operator()
def number_pattern() -> str:
    """Digits, with any points and commas between them."""
    return f"[{DIGIT}]+(?:[.,][{DIGIT}]+)*"


@operator()
def numbers_pattern() -> str:
    """Groups of digits with spaces, brackets, points, dashes, slashes or colons between them."""
    return f"[+(]?[{DIGIT}]+(?:[-./: ()]{{1,3}}[{DIGIT}]+)*"


@operator()
def alnum_pattern() -> str:
    """A run of letters and digits."""
    return f"[{ALNUM}]+"


@operator()
def token_pattern() -> str:
    """A run of anything but white space."""
    return r"\S+"


@operator()
def upper_pattern() -> str:
    """A run of capital letters."""
    return f"[{UPPER}][{UPPER}{MARK}]*"


@operator()
def lower_pattern() -> str:
    """A run of small letters."""
    return f"[{LOWER}][{LOWER}{MARK}]*"


@operator()
def capitalized_pattern() -> str:
    """A capital letter and the small letters after it, of which there must be one."""
    return f"[{UPPER}][{LOWER}{MARK}]+"


@operator()
def acronym_pattern() -> str:
    """A whole word of two or more capitals."""
    return f"(?<![{ALNUM}])[{UPPER}][{UPPER}{MARK}]+(?![{ALNUM}])"


@operator()
def hump_pattern() -> str:
    """One part of a name in camel case or snake case: `parse`, `HTTP`, `Reply` or `2`."""
    small = f"[{UPPER}]?[{LOWER}{MARK}]+"
    return rf"{small}|[{UPPER}]+(?![{LOWER}])|[\p{{Lo}}{MARK}]+|[{DIGIT}]+"


@operator()
def phrase_pattern() -> str:
    """Words with a space, hyphen, apostrophe or full stop between them."""
    return f"[{LETTER}]+(?:(?:[-'\u2019]|[.]? | & |[.])[{LETTER}]+)*"


@operator()
def name_pattern() -> str:
    """Words that each start with a capital, with a space, hyphen or apostrophe between them."""
    return f"[{UPPER}][{LETTER}]*(?:(?:[-'\u2019]|[.]? )[{UPPER}][{LETTER}]*)*"


@operator()
def initial_pattern() -> str:
    """The first letter of a word."""
    return f"(?<![{ALNUM}])(?<![{LETTER}]['\u2019])[{LETTER}][{MARK}]*"


@operator()
def letter_pattern() -> str:
    """One letter."""
    return f"[{LETTER}][{MARK}]*"


@operator()
def digit_pattern() -> str:
    """One digit."""
    return f"[{DIGIT}]"


@operator()
def character_pattern() -> str:
    """Any one character, with its accents."""
    return f".[{MARK}]*"


@operator()
def space_pattern() -> str:
    """A run of white space."""
    return r"\s+"


@operator()
def symbol_pattern() -> str:
    """One character that is no letter, digit or white space."""
    return rf"[^{ALNUM}\s]"


@operator()
def gap_pattern() -> str:
    """A run of anything but letters and digits."""
    return f"[^{ALNUM}]+"


@operator()
def bracketed_pattern() -> str:
    """An aside in round, square or curly brackets, with the spaces before it."""
    return r" *(?:\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\})"


@operator()
def tag_pattern() -> str:
    """A tag of HTML or XML: anything in angle brackets."""
    return "<[^<>]*>"


@operator()
def sized_digits_pattern(length: int) -> str | None:
    """A run of exactly this many digits."""
    return exactly(DIGIT, length)


@operator()
def sized_upper_pattern(length: int) -> str | None:
    """A run of exactly this many capitals."""
    return exactly(UPPER, length)
