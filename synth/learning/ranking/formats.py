"""What blank rows say about a program's dates and numbers. No bound relies on it."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from synth.language.program import Program
from synth.language.types import Row, Type, Value, hex_digits
from synth.learning.hypothesis import Hypothesis
from synth.operators.dates.moment import WHOLE_DATE
from synth.operators.dates.reading import MONTH_NAME, WEEKDAY_NAME, parse_date
from synth.operators.numerals.reading import parse_decimal_comma, parse_number
from synth.operators.roles import Role
from synth.search.ranking_features import Charges, RankingFeature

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
) -> Charges:
    """The features of a program with these outputs on these blank rows."""
    yield from _against_places(labels, outputs)
    if not rows:
        return
    if any(_calls(hypothesis, "round_significant", "round_to_width")):
        yield RankingFeature.PADDED, _has_padding(outputs) > _has_padding(labels)
    faulty = _faulty_rows(tuple(rows))
    sound = [(row, output) for row, output in zip(rows, outputs, strict=True) if row not in faulty]
    yield RankingFeature.FAILING, _faulty_fills(outputs, [output for _, output in sound])
    yield RankingFeature.SHUFFLING, _shuffles(hypothesis, labels, sound)
    yield RankingFeature.ODD_SHIFT, _shifts_oddly(hypothesis, labels)
    yield RankingFeature.FRAGMENT, _reads_fragments(hypothesis, rows)
    yield RankingFeature.HEEDING, _heeds_more(hypothesis, [*examples, *rows])
    yield from _against_hex(hypothesis, examples, labels, rows)
    yield from _for_reading_dates(hypothesis, [row for row, _ in sound])


def _faulty_fills(outputs: Sequence[str | None], sound: Sequence[str | None]) -> float:
    """Filling a faulty row costs what failing on it does, so that nothing is gained by guessing."""
    as_failed = sound.count(None) + len(outputs) - len(sound)
    more = math.sqrt(as_failed) - math.sqrt(outputs.count(None))
    return more / math.sqrt(len(outputs))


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


def _shuffles(
    hypothesis: Hypothesis, labels: Sequence[str], filled: Sequence[tuple[Row, str | None]]
) -> bool:
    """Such a program neither pads nor carries, and lets 31 February through. Copying is safe."""
    if not all(map(_is_date, labels)) or any(_calls(hypothesis, "parse_date", "make_date")):
        return False
    if re.search("[a-z]{3}", re.sub(f"{MONTH_NAME}|{WEEKDAY_NAME}", "", " ".join(labels).lower())):
        return False
    dated = [(cell, out) for row, out in filled for cell in filter(_is_date, row) if out]
    is_copy = all((out in cell or cell in out) and _is_date(out) for cell, out in dated)
    is_unchanged = all(out == cell for cell, out in dated)
    with_digits = sum(bool(re.search("[0-9]", "".join(row))) for row, _ in filled)
    return 2 * len(dated) > with_digits and (is_unchanged or not is_copy)


def _shifts_oddly(hypothesis: Hypothesis, labels: Sequence[str]) -> bool:
    """Some number of days fits any one example."""
    shifts = [node.children[1:] for node in _calls(hypothesis, "add_time")]
    is_odd = any(
        unit == "days" and isinstance(count, int) and abs(count) not in USUAL_DAYS
        for count, unit in shifts
    )
    return is_odd and len(labels) == 1


def _for_reading_dates(hypothesis: Hypothesis, rows: Sequence[Row]) -> Charges:
    readings = list(_calls(hypothesis, "parse_date", "parse_time"))
    if rows and readings and _reads_every_row(hypothesis, readings[0], rows):
        yield RankingFeature.DATED, 1
        yield RankingFeature.ELAPSED, any(_calls(hypothesis, "time_between"))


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


def _reads_fragments(hypothesis: Hypothesis, rows: Sequence[Row]) -> bool:
    for node in _calls(hypothesis, "nth_number"):
        texts = filter(None, _first_arguments(hypothesis, node, rows))
        numbers = [parse_number(text) for text in texts if re.fullmatch(_ONE_NUMBER, text)]
        if any(number is None or number < 0 for number in numbers):
            return True
    return False


def _heeds_more(hypothesis: Hypothesis, rows: Sequence[Row]) -> bool:
    """Whether a quantity is not the same multiple of its first numeral in every row."""
    semantics = hypothesis.semantics
    for node in hypothesis.program.walk():
        if Role.QUANTITY in semantics.operators[node.production].roles:
            digits = (parse_number(text or "") for text in _first_arguments(hypothesis, node, rows))
            pairs = zip(map(semantics.compile(node), rows), digits, strict=True)
            if len({f"{float(Decimal(value) / n):.9g}" for value, n in pairs if value and n}) > 1:
                return True
    return False


def _against_hex(
    hypothesis: Hypothesis, examples: Sequence[Row], labels: Sequence[str], rows: Sequence[Row]
) -> Charges:
    if hypothesis.notation.type is not Type.WORD and not any(_calls(hypothesis, "parse_hex")):
        return
    columns = [labels, *zip(*examples, strict=True)]
    # One odd blank row, such as 1e999999999, shows nothing.
    columns += (c for c in zip(*rows, strict=True) if sum(not cell.isdigit() for cell in c) > 1)
    if not any(map(hex_digits, columns)):
        yield RankingFeature.UNSHOWN_HEX, 1
        return
    for node in _calls(hypothesis, "to_word"):
        numbers = _first_arguments(hypothesis, node, rows)
        if any(number and number >= 1 << hypothesis.semantics.width for number in numbers):
            yield RankingFeature.OVERFLOW, 1
            return


def _first_arguments(hypothesis: Hypothesis, node: Program, rows: Sequence[Row]) -> Iterator[Value]:
    return map(hypothesis.semantics.argument(node.production, 0, node.children[0]), rows)


def _calls(hypothesis: Hypothesis, *names: str) -> Iterator[Program]:
    operators = hypothesis.semantics.operators
    return (node for node in hypothesis.program.walk() if operators[node.production].name in names)


def _has_padding(texts: Sequence[str | None]) -> bool:
    return any(digits.endswith("0") for digits in _FRACTION.findall("\n".join(filter(None, texts))))


def _against_places(labels: Sequence[str], outputs: Sequence[str | None]) -> Charges:
    fractions = _FRACTION.findall("\n".join(labels))
    if len(set(map(len, fractions))) != 1 or not any(f.endswith("0") for f in fractions):
        return
    written = _FRACTION.findall("\n".join(filter(None, outputs)))
    if any(len(fraction) > len(fractions[0]) for fraction in written):
        yield RankingFeature.RAGGED, 1
    elif all(fraction.endswith("0") for fraction in written):
        yield RankingFeature.COARSE, 1
