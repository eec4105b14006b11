"""Check digits: the schemes that are no weighted sum of digits, and how a check is written."""

from itertools import cycle

from synth.operators.declaration import Items, Number, Word, operator
from synth.operators.digits import digits_of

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
