"""The numbers in the outputs, and the formats in which they may have been written."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from synth.language.format_codes import NUMBER_FORMATS
from synth.operators.numerals.reading import numeral_pattern, numeral_value
from synth.operators.numerals.writing import format_number
from synth.search.strategies.dates_and_numbers.examples import Examples

LARGEST_POWER = 150  # of ten, so that a product of two fits a float
MOST_NUMERALS = 8  # of one output


class Target(NamedTuple):
    """One numeral in each output."""

    numerals: tuple[re.Match[str], ...]
    mark: str
    values: tuple[Decimal, ...]

    @property
    def places(self) -> list[int]:
        return [len(numeral["fraction"] or "") for numeral in self.numerals]


def targets(examples: Examples) -> list[Target]:
    """The outputs' first numerals, their second, and so on; from the end too, if counts differ."""
    texts = [output.text for output in examples.outputs]
    has_comma = any(re.search(r"\d,\d|\d[. ]\d{3}(?!\d)", text) for text in texts)
    found: dict[object, Target] = {}
    for mark in ".," if has_comma else ".":
        rows = [list(numeral_pattern(mark).finditer(text)) for text in texts]
        count = min(MOST_NUMERALS, *map(len, rows))
        examples.spend(10 * sum(map(len, rows)))
        for index in (*range(count), *range(-count, 0)):
            numerals = tuple(row[index] for row in rows)
            values = tuple(Decimal(numeral_value(numeral)) for numeral in numerals)
            key = values, tuple(numeral.span() for numeral in numerals)
            if all(abs(value.adjusted()) <= LARGEST_POWER for value in values):
                found.setdefault(key, Target(numerals, mark, values))
    return list(found.values())


def formats(examples: Examples, target: Target) -> dict[str, tuple[str, ...]]:
    """Each format that writes the target's numbers as they stand, and the texts that it writes."""
    found = {}
    for frame, whole, fraction in product(_frames(target), _wholes(target), _fractions(target)):
        layout = frame.format(whole + fraction)
        examples.spend(20 + 4 * len(target.values))
        try:
            NUMBER_FORMATS.encode(layout)
            texts = tuple([format_number(value, layout) for value in target.values])
        except (ValueError, ArithmeticError):
            continue
        if examples.are_pieces(texts) and all(map(_covers, texts, target.numerals)):
            found[layout] = texts
    return found


def _covers(text: str, numeral: re.Match[str]) -> bool:
    end = max(numeral.end("whole"), numeral.end("fraction"), numeral.end("exponent"))
    return numeral.string[numeral.start("whole") : end] in text


def _frames(target: Target) -> list[str]:
    first = target.numerals[0]
    if first["exponent"]:
        return [f"{{}}{first['exponent'][0]}{power}" for power in ("+00", "+0", "-0")]
    signs = ["{}"]
    for numeral in target.numerals:
        if numeral["close"]:
            signs.append("({})" if numeral["open"] else "{}-")
        elif numeral.string.endswith("+", 0, numeral.start()):
            signs.append("+{}")
    currencies = [*re.findall("[$€£¥₹]", first[0])[:1], ""]
    return [sign.format(money + "{}") for sign in dict.fromkeys(signs) for money in currencies]


def _wholes(target: Target) -> list[str]:
    digits = [numeral["whole"] for numeral in target.numerals]
    if groups := re.findall(r"[^0-9]", "".join(digits)):
        return [f"#{groups[0]}##0", "#,##,##0"]
    grouped = "#,##0" if target.mark == "." else "#.##0"
    is_short = all(len(whole) <= 3 for whole in digits)
    wholes = [grouped] if _is_money(target) and is_short else ["0"]
    wholes += ["0" * len(whole) if whole else "#" for whole in digits if _is_padded(whole)]
    for numeral in target.numerals:
        before = numeral.string[: numeral.start()]
        spaces, width = (
            len(before) - len(before.rstrip(" ")),
            numeral.end("whole") - numeral.start(),
        )
        if spaces > 1 or before == " ":
            wholes += ["?" * (width + kept - 1) + "0" for kept in (spaces, spaces - 1)]
    return list(dict.fromkeys(wholes))


def _is_padded(whole: str) -> bool:
    """Whether it has leading zeros, or lacks the one before the mark."""
    return whole != "0" and whole[:1] in ("", "0")


def _is_money(target: Target) -> bool:
    return bool(re.search("[$€£¥₹]", target.numerals[0].string))


def _fractions(target: Target) -> list[str]:
    least, most = min(target.places), max(target.places)
    if least == most == 2 and _is_money(target):
        return [target.mark + "00"]
    is_padded = any((numeral["fraction"] or "").endswith("0") for numeral in target.numerals)
    zeros = sorted({least, min(least, 1), 0}, reverse=True) if is_padded else [0]
    digits = [
        "0" * most,
        "*",
        *("0" * n + tail for n in zeros for tail in ("#*", "#" * (most - n))),
    ]
    digits += _spaced_fractions(target.numerals, sorted({min(least, 1), least, 0}, reverse=True))
    return [target.mark + places if places else "" for places in dict.fromkeys(digits)]


def _spaced_fractions(numerals: Sequence[re.Match[str]], zeros: Sequence[int]) -> Iterator[str]:
    """Where spaces stand in for trailing zeros, so that the marks line up."""
    for numeral in numerals:
        after = numeral.string[numeral.end() :]
        spaces = len(after) - len(after.lstrip(" "))
        if spaces > 1 or after == " ":
            width = spaces + (len(numeral["fraction"]) if numeral["fraction"] else -1)
            yield from ("0" * n + "?" * (width - n) for n in zeros)
