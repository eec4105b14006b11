"""What a rule may read in a text: the numbers within it, and the words that recur."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any

from synth.language.types import MISSING
from synth.operators.declaration import DECLARED
from synth.operators.semantics import attempt
from synth.search.strategies.formulas.formula import Formula, Sketch, apply, literal
from synth.search.strategies.rules.features import Context
from synth.search.strategies.rules.rowsets import Rows, rows_where

CELLS_PROBED = 40
FEW_TEXTS = 8  # a column with no more values is tested for those alone
MOST_RUNS = 6
CELLS_MINED, LONGEST_MINED, MOST_WORDS = 400, 200, 30
_WORD = re.compile(r"[^\W\d_]+|\d+")


class Use(Enum):
    CODE = auto()  # it is only compared with constants
    MEASURE = auto()  # arithmetic may be done on it too
    INSTANT = auto()  # it is only compared with another of its kind


def readings(context: Context, text: Formula) -> Iterator[tuple[Formula, Use]]:
    """The numbers that most cells hold, such as a date's month, an octet, or the 12 of "12 kg"."""
    distinct = [cell for cell in dict.fromkeys(context.values[text]) if cell.strip() not in MISSING]
    probes, found = distinct[:CELLS_PROBED], []
    for use, operator, *constants in _candidates(probes, len(distinct)):
        number = apply(operator, text, *map(literal, constants))
        context.spend(3 * len(probes))
        if context.can_test(number) and _is_mostly_read(operator, probes, *constants):
            read = context.values[number]
            if len(set(read)) > 1 and (use is Use.INSTANT or read not in found):
                found += [read] * (use is not Use.INSTANT)
                yield number, use


def _candidates(probes: Sequence[str], distinct: int) -> Iterator[tuple[Any, ...]]:
    """Each is a use, an operator, and its arguments after the text. Of equals the first is kept."""
    for part in ("weekday_of", "month_of", "hour_of", "date_digits", "clock_minutes"):
        yield Use.CODE, part
    yield from ((Use.INSTANT, "day_number"), (Use.INSTANT, "clock_minutes"))
    if distinct <= FEW_TEXTS:
        return
    if _is_mostly_read("day_number", probes) or _is_mostly_read("hour_of", probes):
        yield from ((Use.CODE, "digit_run", index) for index in range(3))
        return
    is_amount = not _is_mostly_read("nth_number", probes, 1)
    if is_amount and not any(cell[0].isalpha() and "-" in cell for cell in probes):
        yield Use.MEASURE, "parse_number"
    else:
        yield from ((Use.MEASURE, "digit_run", index) for index in (*range(MOST_RUNS), -1))
    yield Use.CODE, "length"


def _is_mostly_read(operator: str, cells: Sequence[str], *constants: int) -> bool:
    meaning = DECLARED[operator].meaning
    return 2 * sum(attempt(meaning, cell, *constants) is None for cell in cells) < len(cells)


def recurring_words(context: Context, text: Formula) -> Iterator[tuple[Rows, Sketch]]:
    """Tests for the words, beginnings and endings that recur in free text."""
    cells = context.values[text]
    sample = [cell[:LONGEST_MINED] for cell in cells[:CELLS_MINED]]
    context.spend(12 * len(sample))
    words = [_WORD.findall(cell) or [""] for cell in sample]
    starts = (part for w in words for part in dict.fromkeys((w[0], w[0][:1], w[0][:2])))
    for operator, holds, parts in (
        ("contains", str.__contains__, (part for w in words for part in dict.fromkeys(w))),
        ("starts_with", str.startswith, starts),
        ("ends_with", str.endswith, (w[-1] for w in words)),
    ):
        for part, count in Counter(parts).most_common(MOST_WORDS):
            if part and count > 1:
                context.spend(0.15 * len(cells))
                rows = rows_where(holds(cell, part) for cell in cells)
                yield rows, (operator, text, ("literal_pattern", literal(part)))
