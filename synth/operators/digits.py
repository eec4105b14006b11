"""Numbers read out of a cell's text: its digits, leading zeros included, and its parts."""

import re
from datetime import date
from decimal import Decimal
from itertools import cycle

from synth.operators.declaration import Items, Number, operator

UNSIGNED = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,30}(?![0-9])|[0-9]{1,100})(?:\.[0-9]{1,100})?")
CLOCK = re.compile(r"\s*([0-9]{1,4}):([0-5][0-9])\s*")
ISO_DATE = re.compile(r"\s*([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})(?:[T ][0-9][-+:.0-9Z ]*)?\s*")
HOUR = re.compile(r"\s*(?:[-/.0-9]+[T ])?([01]?[0-9]|2[0-3]):[0-5][0-9][-+:.0-9Z ]*")
LONGEST_RUN = 18  # digits: what a 64-bit integer holds
DOUBLED = (0, 2, 4, 6, 8, 1, 3, 5, 7, 9)  # the digit sum of twice each digit


def digits_of(text: str) -> list[int]:
    """Other characters are skipped. Text with no digit fails."""
    digits = [ord(character) - ord("0") for character in text if "0" <= character <= "9"]
    if not digits:
        raise ValueError("no digits")
    return digits


@operator()
def digit_at(text: str, index: int) -> int:
    """One digit of the text, counting from 0, or from -1 at the end."""
    return digits_of(text)[index]


@operator()
def digit_sum(text: str) -> int:
    """The sum of the text's digits."""
    return sum(digits_of(text))


@operator()
def weighted_digits(text: str, weights: Items) -> int:
    """The sum of each digit times its weight. The weights repeat, from the first digit on."""
    return sum(digit * weight for digit, weight in zip(digits_of(text), cycle(weights)))


@operator()
def weighted_digits_from_right(text: str, weights: Items) -> int:
    """The sum of each digit times its weight. The weights repeat, from the last digit back."""
    return weighted_digits(text[::-1], weights)


@operator()
def luhn_sum(text: str) -> int:
    """The digit sum after doubling the last digit and every second one before it."""
    digits = digits_of(text)
    return sum(DOUBLED[digit] for digit in digits[::-2]) + sum(digits[-2::-2])


@operator()
def last_weight(weight: int) -> Items:
    """The end of a list of weights."""
    return (weight,)


@operator()
def more_weights(weight: int, rest: Items) -> Items:
    """A weight, and those after it."""
    return (weight, *rest)


@operator()
def nth_number(text: str, index: int) -> Number:
    """One of the unsigned numbers in the text, such as 1,250.50, counting from 0 or from -1."""
    found = UNSIGNED.findall(text)[index].replace(",", "")
    return Decimal(found) if "." in found else int(found)


@operator()
def digit_run(text: str, index: int) -> int | None:
    """One of the runs of digits in the text, counting from 0 or from -1: 21 in 10.21.0.7 is run 1.

    It fails on a run of more than 18 digits.
    """
    run = re.findall("[0-9]+", text)[index]
    return int(run) if len(run) <= LONGEST_RUN else None


@operator()
def clock_minutes(text: str) -> int | None:
    """The minutes in a time written H:MM."""
    match = CLOCK.fullmatch(text)
    return int(match[1]) * 60 + int(match[2]) if match else None


@operator()
def day_number(text: str) -> int:
    """The days from 1970-01-01 to a date written YYYY-MM-DD. A time may follow it."""
    return (_iso_date(text) - date(1970, 1, 1)).days


@operator()
def date_digits(text: str) -> int:
    """A date written YYYY-MM-DD as the number YYYYMMDD, so that later dates are larger."""
    day = _iso_date(text)
    return day.year * 10_000 + day.month * 100 + day.day


@operator()
def weekday_of(text: str) -> int:
    """Of a date written YYYY-MM-DD: 1 for Monday, up to 7 for Sunday."""
    return _iso_date(text).isoweekday()


@operator()
def month_of(text: str) -> int:
    """Of a date written YYYY-MM-DD: 1 to 12."""
    return _iso_date(text).month


@operator()
def hour_of(text: str) -> int | None:
    """Of a time written H:MM, alone or after a date: 0 to 23."""
    match = HOUR.fullmatch(text)
    return int(match[1]) if match else None


def _iso_date(text: str) -> date:
    match = ISO_DATE.fullmatch(text)
    if not match:
        raise ValueError("not a date")
    return date(*map(int, match.groups()))
