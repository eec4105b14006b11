"""Check digits: the standard schemes, the parts of any other, and how a check is written."""

from itertools import cycle
from typing import NamedTuple

from synth.operators.cues import cue
from synth.operators.declaration import Items, Number, Word, operator
from synth.operators.digits import digits_of, luhn_sum, weighted_digits_from_right
from synth.operators.roles import Role

LONGEST_CODE = 60  # digits
CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Tables of ten columns, row after row.
DAMM = (
    "03175986427092154863420687135917509834266123045978"
    "36742095815869720134894536201794386172052581436790"
)
DIHEDRAL = (
    "01234567891234067895234017895634012895674012395678"
    "59876043216598710432765982104387659321049876543210"
)
VERHOEFF = "01234567891576283094580379614289160435279453126870428657390127938064157046913258"
DIHEDRAL_INVERSES = "0432156789"


class Scheme(NamedTuple):
    weights: tuple[int, ...]  # from the last digit back, repeating; none for Luhn's doubling
    marks: str  # the check for each remainder of the sum; a space where there is none


SCHEMES = {
    "Luhn": Scheme((), "0987654321"),
    "GTIN": Scheme((3, 1), "0987654321"),
    "ISBN-10": Scheme(tuple(range(2, 11)), "0X987654321"),
    "mod 11": Scheme(tuple(range(2, 8)), "00987654321"),
    "NHS": Scheme(tuple(range(2, 11)), "0 987654321"),
    "ABA": Scheme((7, 3, 1), "0987654321"),
}


@operator(role=Role.READER, cues=cue(r"\A.*(\d[- .]?){5}", *SCHEMES))
def check_digit(text: str, scheme: str) -> str | None:
    """The digit that a scheme, such as "Luhn" or "GTIN" (EAN, UPC), puts after a text's digits."""
    weights, marks = SCHEMES[scheme]
    total = weighted_digits_from_right(text, weights) if weights else luhn_sum(text)
    return marks[total % len(marks)].strip() or None


def character_values(text: str) -> list[int]:
    return [CHARACTERS.index(c.upper()) for c in text if c.isascii() and c.isalnum()]


@operator()
def letters_as_digits(text: str) -> str:
    """The text's digits, with 10 for each A up to 35 for each Z. Other characters are dropped."""
    return "".join(map(str, character_values(text)))


@operator()
def digits_value(text: str) -> int | None:
    """The text's digits as one number, of at most 60 digits."""
    digits = digits_of(text)
    return int("".join(map(str, digits))) if len(digits) <= LONGEST_CODE else None


@operator()
def weighted_characters(text: str, weights: Items) -> int:
    """The sum of each digit or letter times its weight, where A is 10. The weights repeat."""
    return sum(value * weight for value, weight in zip(character_values(text), cycle(weights)))


@operator()
def damm_digit(text: str) -> int:
    """Damm's check digit for the text's digits."""
    state = 0
    for digit in digits_of(text):
        state = int(DAMM[10 * state + digit])
    return state


@operator()
def verhoeff_digit(text: str) -> int:
    """Verhoeff's check digit for the text's digits."""
    state = 0
    for position, digit in enumerate(reversed(digits_of(text)), start=1):
        state = int(DIHEDRAL[10 * state + int(VERHOEFF[10 * (position % 8) + digit])])
    return int(DIHEDRAL_INVERSES[state])


@operator()
def zero_padded(number: int, length: int) -> str | None:
    """A number from 0 up, written with at least this many digits, and at most 60."""
    return str(number).zfill(length) if number >= 0 and length <= LONGEST_CODE else None


@operator()
def symbol_at(number: int, alphabet: str) -> str | None:
    """The character that stands for the number; the first stands for 0."""
    return alphabet[number] if number >= 0 else None


@operator()
def word_value(word: Word) -> Number:
    """A word as an unsigned number."""
    return word
