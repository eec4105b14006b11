"""The standard check digits, as text, so that an identifier keeps its leading zeros."""

from typing import NamedTuple

from synth.operators.cues import cue
from synth.operators.declaration import operator
from synth.operators.digits import luhn_sum, weighted_digits_from_right
from synth.operators.roles import Role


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
