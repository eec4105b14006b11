"""What blank rows say about a program's dates and numbers. No bound relies on it."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from synth.language.program import Program
from synth.language.types import Row, Type, Value, hex_digits
from synth.learning.hypothesis import Hypothesis
from synth.operators.dates.moment import WHOLE_DATE
from synth.operators.dates.reading import MONTH_NAME, WEEKDAY_NAME, parse_date
from synth.operators.numerals.reading import parse_decimal_comma, parse_number
from synth.search.plausibility import FAILURE_BITS
from synth.search.shapes import row_shape

DATED_BITS = 6  # for reading a date or a time from a column that holds one in every row
MIXED_BITS = 6  # more, if they are written in several ways, since no position finds their parts
ELAPSED_BITS = 24  # more, for the time between two such columns
SHUFFLING_BITS = 48  # against making one date from another by moving its characters about
ODD_SHIFT_BITS = 12  # against a number of days that is likelier to lead to a week's or month's end
RAGGED_BITS = 14  # against more decimal places than the labels were padded to
COARSE_BITS = 6  # against never using the last of those places
FRAGMENT_BITS = 36  # against reading only the digits of a negative or garbled number
DECIMAL_BITS = 48  # against hex, where no column is evidently hex: more than any failures cost
OVERFLOW_BITS = 48  # against a word too narrow for some row's number
LONGEST_CELL = 80  # that is judged as a date or a number
USUAL_DAYS = (1, 7, 14, 30, 60, 90)

_FRACTION = re.compile(r"(?<![\d.])\d+\.(\d+)(?![\d.])")
_ONE_NUMBER = r"\D*\d[\d.,]*\D*"
_NUMERIC_DATE = r"(?<![\d.])(\d{4}|\d\d?)([-/.])\d\d?\2(\d{4}|\d\d?)(?!\.?\d)"


def for_formats(
    hypothesis: Hypothesis,
    examples: Sequence[Row],
    labels: Sequence[str],
    rows: Sequence[Row],
    outputs: Sequence[str | None],
) -> float:
    """Bits against a program with these outputs on these blank rows; negative in its favour."""
    if not rows:
        return _against_places(labels, outputs)
    faulty = _faulty_rows(tuple(rows))
    sound = [(row, output) for row, output in zip(rows, outputs, strict=True) if row not in faulty]
    return (
        _against_places(labels, outputs)
        + _against_filling(outputs, [output for _, output in sound])
        + _against_shuffling(hypothesis, labels, sound)
        + _against_odd_shifts(hypothesis, labels)
        + _against_fragments(hypothesis, rows)
        + _against_hex(hypothesis, examples, labels, rows)
        - _for_reading_dates(hypothesis, [row for row, _ in sound])
    )


def _against_filling(outputs: Sequence[str | None], sound: Sequence[str | None]) -> float:
    """Filling a faulty row costs what failing on it does, so that nothing is gained by guessing."""
    as_failed = sound.count(None) + len(outputs) - len(sound)
    more = math.sqrt(as_failed) - math.sqrt(outputs.count(None))
    return FAILURE_BITS * more / math.sqrt(len(outputs))


@lru_cache(maxsize=4)
def _faulty_rows(rows: tuple[Row, ...]) -> frozenset[Row]:
    """Those with an impossible date among dates, or a garbled number among numbers."""
    faults = [_faulty_cells(column) for column in zip(*rows, strict=True)]
    return frozenset(row for row in rows if any(map(set.__contains__, faults, row)))


def _faulty_cells(column: Sequence[str]) -> set[str]:
    cells = {cell for cell in column if len(cell) <= LONGEST_CELL and re.search("[0-9]", cell)}
    if any(map(_is_date, cells)):
        form = rf"{_NUMERIC_DATE}|\d\W*{MONTH_NAME}\W*\d|{MONTH_NAME}\W*\d+\W+\d"
        return {cell for cell in cells if not _is_date(cell) and re.search(form, cell.lower())}
    alone = [cell for cell in cells if re.fullmatch(_ONE_NUMBER, cell)]
    unread = ({c for c in alone if read(c) is None} for read in (parse_number, parse_decimal_comma))
    return min(unread, key=len)


@lru_cache(maxsize=4096)
def _is_date(text: str) -> bool:
    """Whether it holds a whole date, with the day or the month first."""
    if len(text) > LONGEST_CELL or not re.search("[0-9]{2}", text):
        return False
    for order in ("M/D/Y", "D/M/Y"):
        with suppress(ValueError, OverflowError):
            if (moment := parse_date(text, order)) and moment.known.startswith(WHOLE_DATE):
                return True
    return False


def _against_shuffling(
    hypothesis: Hypothesis, labels: Sequence[str], filled: Sequence[tuple[Row, str | None]]
) -> float:
    """Such a program neither pads nor carries, and lets 31 February through. Copying is safe."""
    if not all(map(_is_date, labels)) or any(_calls(hypothesis, "parse_date", "make_date")):
        return 0.0
    if re.search("[a-z]{3}", re.sub(f"{MONTH_NAME}|{WEEKDAY_NAME}", "", " ".join(labels).lower())):
        return 0.0
    dated = [(cell, out) for row, out in filled for cell in filter(_is_date, row) if out]
    is_copy = all((out in cell or cell in out) and _is_date(out) for cell, out in dated)
    is_unchanged = all(out == cell for cell, out in dated)
    with_digits = sum(bool(re.search("[0-9]", "".join(row))) for row, _ in filled)
    return SHUFFLING_BITS * (2 * len(dated) > with_digits and (is_unchanged or not is_copy))


def _against_odd_shifts(hypothesis: Hypothesis, labels: Sequence[str]) -> float:
    """Some number of days fits any one example."""
    shifts = [node.children[1:] for node in _calls(hypothesis, "add_time")]
    is_odd = any(
        unit == "days" and isinstance(count, int) and abs(count) not in USUAL_DAYS
        for count, unit in shifts
    )
    return ODD_SHIFT_BITS * (is_odd and len(labels) == 1)


def _for_reading_dates(hypothesis: Hypothesis, rows: Sequence[Row]) -> float:
    readings = list(_calls(hypothesis, "parse_date", "parse_time"))
    if not (rows and readings and _reads_every_row(hypothesis, readings[0], rows)):
        return 0.0
    is_mixed = len(set(map(row_shape, rows))) > 1
    is_elapsed = any(_calls(hypothesis, "time_between"))
    return DATED_BITS + MIXED_BITS * is_mixed + ELAPSED_BITS * is_elapsed


def _reads_every_row(hypothesis: Hypothesis, reading: Program, rows: Sequence[Row]) -> bool:
    """Whether each has a whole date, a month's name or a clock time: any number reads as less."""
    semantics = hypothesis.semantics
    texts = _first_arguments(hypothesis, reading, rows)
    if semantics.operators[reading.production].name == "parse_time":
        return all(text and re.search(r"\d:\d\d", text) for text in texts)
    return all(
        moment and (moment.known.startswith(WHOLE_DATE) or re.search(MONTH_NAME, text.lower()))
        for moment, text in zip(map(semantics.compile(reading), rows), texts, strict=True)
    )


def _against_fragments(hypothesis: Hypothesis, rows: Sequence[Row]) -> float:
    for node in _calls(hypothesis, "nth_number"):
        texts = filter(None, _first_arguments(hypothesis, node, rows))
        numbers = [parse_number(text) for text in texts if re.fullmatch(_ONE_NUMBER, text)]
        if any(number is None or number < 0 for number in numbers):
            return FRAGMENT_BITS
    return 0.0


def _against_hex(
    hypothesis: Hypothesis, examples: Sequence[Row], labels: Sequence[str], rows: Sequence[Row]
) -> float:
    if hypothesis.notation.type is not Type.WORD:
        return 0.0
    columns = [labels, *zip(*examples, strict=True)]
    # One odd blank row, such as 1e999999999, shows nothing.
    columns += (c for c in zip(*rows, strict=True) if sum(not cell.isdigit() for cell in c) > 1)
    if not any(map(hex_digits, columns)):
        return DECIMAL_BITS
    for node in _calls(hypothesis, "to_word"):
        numbers = _first_arguments(hypothesis, node, rows)
        if any(number and number >= 1 << hypothesis.semantics.width for number in numbers):
            return OVERFLOW_BITS
    return 0.0


def _first_arguments(hypothesis: Hypothesis, node: Program, rows: Sequence[Row]) -> Iterator[Value]:
    return map(hypothesis.semantics.argument(node.production, 0, node.children[0]), rows)


def _calls(hypothesis: Hypothesis, *names: str) -> Iterator[Program]:
    operators = hypothesis.semantics.operators
    return (node for node in hypothesis.program.walk() if operators[node.production].name in names)


def _against_places(labels: Sequence[str], outputs: Sequence[str | None]) -> float:
    fractions = _FRACTION.findall("\n".join(labels))
    if len(set(map(len, fractions))) != 1 or not any(f.endswith("0") for f in fractions):
        return 0.0
    written = _FRACTION.findall("\n".join(filter(None, outputs)))
    if any(len(fraction) > len(fractions[0]) for fraction in written):
        return RAGGED_BITS
    return COARSE_BITS * all(fraction.endswith("0") for fraction in written)
