"""Strings, integers and connectives with the meanings of SMT-LIB 2.6. Positions count from 0."""

from synth.operators.declaration import Same, operator
from synth.operators.roles import ENDLESS, Role

LAST_CODE_POINT = 0x2FFFF  # of SMT-LIB's alphabet
_REMAINDER = ("modulo", 0, ("absolute", 1))
_NEGATIVE = range(-ENDLESS, 0)
LONGEST_NUMERAL = 18  # digits that a witness reads


def _indices(character: str, text: str) -> list[int | range]:
    if not character:
        return [_NEGATIVE, range(len(text), ENDLESS)]
    return [i for i, held in enumerate(text) if held == character] if character in text else []


def _spelled_number(text: str) -> list[int | range]:
    number = str_to_int(text[:LONGEST_NUMERAL])
    return [number if text else _NEGATIVE] if str_from_int(number) == text else []


def _spelling(number: int) -> list[str]:
    return [str_from_int(number)] if number >= -1 else []


@operator(kernel="str_len")
def str_len(text: str) -> int:
    """The number of characters."""
    return len(text)


@operator(witnesses=(None, _indices), kernel="str_at")
def str_at(text: str, index: int) -> str:
    """The character at an index; empty outside the text."""
    return text[index] if 0 <= index < len(text) else ""


@operator(role=Role.SUBSTRING, kernel="str_substr")
def str_substr(text: str, start: int, length: int) -> str:
    """At most `length` characters from `start`; empty if either is negative."""
    return text[start : start + length] if start >= 0 and length > 0 else ""


@operator(role=Role.SEARCH, kernel="str_indexof")
def str_indexof(text: str, part: str, start: int) -> int:
    """Where the part first occurs at or after `start`, or -1."""
    return text.find(part, start) if start >= 0 else -1


@operator(role=Role.REPLACEMENT, kernel="str_replace")
def str_replace(text: str, old: str, new: str) -> str:
    """Replaces the first occurrence. Empty text occurs at the start."""
    return text.replace(old, new, 1)


@operator(kernel="str_replace_all")
def str_replace_all(text: str, old: str, new: str) -> str:
    """Replaces every occurrence of a part that is not empty."""
    return text.replace(old, new) if old else text


@operator(role=Role.RELATION, kernel="str_prefixof")
def str_prefixof(part: str, text: str) -> bool:
    """Whether the text starts with the part."""
    return text.startswith(part)


@operator(role=Role.RELATION, kernel="str_suffixof")
def str_suffixof(part: str, text: str) -> bool:
    """Whether the text ends with the part."""
    return text.endswith(part)


@operator(role=Role.RELATION, kernel="str_contains")
def str_contains(text: str, part: str) -> bool:
    """Whether the part occurs in the text."""
    return part in text


@operator(kernel="str_less")
def str_less(left: str, right: str) -> bool:
    """Whether the left comes first, by code points."""
    return left < right


@operator(kernel=("not", ("str_less", 1, 0)))
def str_at_most(left: str, right: str) -> bool:
    """Whether the left comes first, by code points, or is the same."""
    return left <= right


@operator(kernel="str_is_digit")
def str_is_digit(text: str) -> bool:
    """Whether the text is one of 0 to 9."""
    return len(text) == 1 and "0" <= text <= "9"


@operator(witnesses=(_spelled_number,), kernel="str_from_int")
def str_from_int(number: int) -> str:
    """The decimal digits; empty for a negative number."""
    return str(number) if number >= 0 else ""


@operator(witnesses=(_spelling,), kernel="str_to_int")
def str_to_int(text: str) -> int:
    """The number that the digits 0 to 9 spell; -1 for any other text."""
    return int(text) if text.isascii() and text.isdigit() else -1


@operator(kernel="str_from_code")
def str_from_code(point: int) -> str:
    """The character with this code point; empty if there is none."""
    return chr(point) if 0 <= point <= LAST_CODE_POINT else ""


@operator(kernel="str_to_code")
def str_to_code(text: str) -> int:
    """The code point of a single character; -1 for any other text."""
    return ord(text) if len(text) == 1 else -1


@operator(kernel=("exact_divide", ("subtract", 0, _REMAINDER), 1))
def int_div(dividend: int, divisor: int) -> int:
    """The quotient that leaves a remainder of at least 0. Fails on a divisor of 0."""
    return (dividend - dividend % abs(divisor)) // divisor


@operator(kernel=_REMAINDER)
def int_mod(dividend: int, divisor: int) -> int:
    """The remainder, which is never negative. Fails on a divisor of 0."""
    return dividend % abs(divisor)


@operator(kernel="absolute")
def int_abs(number: int) -> int:
    """The integer without its sign."""
    return abs(number)


@operator(role=Role.RELATION, commutative=True, kernel=("not", ("equal", 0, 1)))
def smt_distinct(left: Same, right: Same) -> bool:
    """Whether two values differ."""
    return left != right


@operator(kernel=("or", ("not", 0), 1))
def smt_implies(premise: bool, conclusion: bool) -> bool:
    """False only where the premise holds and the conclusion does not."""
    return conclusion or not premise
