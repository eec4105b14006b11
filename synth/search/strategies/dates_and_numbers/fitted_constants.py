"""Constants solved from the outputs: the shortest that lie in every example's interval."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from synth.language.codes import decimal_from, decimal_parts
from synth.operators.arithmetic import remainder
from synth.search.strategies.dates_and_numbers.examples import Change
from synth.search.strategies.dates_and_numbers.shown_numbers import (
    FEWEST_FOR_EVEN_STEPS,
    FITTING_BITS,
    TEN,
    Numbers,
    ShownNumbers,
    digit_count,
    dividing_steps,
)

MODES = ("round_multiple", "floor_multiple", "ceil_multiple", "truncate_multiple", "away_multiple")
PRICE_STEPS = tuple(map(Decimal, ("0.05", "0.1", "0.25", "0.5", "1", "5", "10", "50", "100")))
MOST_STEPS = 4
MOST_DIGITS = 10  # of a constant


def factors(shown: ShownNumbers, numbers: Numbers) -> Iterator[list[Change]]:
    """The shortest factor and divisor within the intervals that rounding allows."""
    for rounding, middles, slack in _final_roundings(shown):
        triples = zip(numbers, middles, slack, strict=True)
        for name, constants in _factors_within(triples).items():
            yield [((name, constant), *rounding) for constant in constants]


def weights(
    shown: ShownNumbers, base: Sequence[float], numbers: Sequence[float], choices: int
) -> Iterator[tuple[str, Decimal]]:
    """The shortest factor and divisor that make the numbers what the base lacks of the goal."""
    low, high = -math.inf, math.inf
    for y, slack, b, x in zip(shown.floats, map(float, shown.slack), base, numbers, strict=True):
        ends = sorted(((y - b - slack) / x, (y - b + slack) / x)) if x else (low, high)
        low, high = max(low, ends[0]), min(high, ends[1])
        if low > high or (not x and abs(y - b) > slack):
            return
    if low * high > 0 and shown.is_varied:
        ends = sorted(abs(end) for end in (low, high))
        for name, (constant, *_) in _factors_between(*map(Decimal, ends)).items():
            if math.log2(choices * 10 ** digit_count(constant)) + FITTING_BITS <= shown.bits:
                yield name, constant if low > 0 else -constant


def on_rows(
    shown: ShownNumbers, numbers: Sequence[float], rows: Sequence[int]
) -> dict[str, Numbers]:
    """For each operation that has one, the shortest constant for these rows, and its rivals."""
    triples = [(Decimal(f"{numbers[r]:.15g}"), shown.goal[r], min(shown.slack)) for r in rows]
    found = _factors_within(triples)
    if len(shifts := {y - x for x, y, _ in triples}) == 1:
        found["add"] = [as_literal(*shifts)]
    return found | {"multiply": [Decimal(0)]} if not any(y for _, y, _ in triples) else found


def fitted_digits(change: Change) -> int:
    return sum(digit_count(c) for _, *options in change for c in options if type(c) is Decimal)


def addition(amount: Decimal) -> tuple[str, Decimal]:
    return "add" if amount > 0 else "subtract", as_literal(abs(amount))


def as_literal(number: Decimal) -> Decimal:
    """As a literal of the grammar has it: with no trailing zeros after the point."""
    return Decimal(decimal_from(*decimal_parts(number)))


def _final_roundings(shown: ShownNumbers) -> Iterator[tuple[Change, Numbers, Numbers]]:
    """Each with the middles and half widths of the intervals that it takes to the goal.

    Outputs of unequal places have lost trailing zeros, or keep so many significant digits.
    Prices go to a step, which may miss zero.
    """
    goal, count = shown.goal, len(shown.goal)
    yield (), goal, [min(shown.slack)] * count
    if len(set(shown.powers)) > 1:
        yield (("round_significant", shown.longest, "nearest"),), goal, shown.last_digits(2)
    steps = (
        dividing_steps([y - goal[0] for y in goal])
        if len(set(goal)) >= FEWEST_FOR_EVEN_STEPS
        else []
    )
    for step in [s for s in steps[:MOST_STEPS] if s in PRICE_STEPS and s > 2 * min(shown.slack)]:
        offset = remainder(goal[0], step)
        for mode, lean in zip(MODES, (0 * step, step / 2, -step / 2), strict=False):
            rounding: Change = ((mode, as_literal(step)), *[addition(offset)] * bool(offset))
            yield rounding, [y - offset + lean for y in goal], [step / 2] * count


def _factors_within(triples: Iterable[tuple[Decimal, Decimal, Decimal]]) -> dict[str, Numbers]:
    """Each is a number, its goal, and how far from that it may end."""
    bounds = [sorted(((y - slack) / x, (y + slack) / x)) for x, y, slack in triples if x]
    lows, highs = [low for low, _ in bounds], [high for _, high in bounds]
    return _factors_between(max(lows), min(highs)) if bounds else {}


def _factors_between(low: Decimal, high: Decimal) -> dict[str, Numbers]:
    intervals = {"multiply": (low, high), "divide": (1 / high, 1 / low)} if 0 < low <= high else {}
    return {name: found for name, ends in intervals.items() if (found := _shortest(*ends))}


def _shortest(low: Decimal, high: Decimal) -> Numbers:
    """The shortest number in an interval. Where chance would give one so short, its ends follow."""
    top = math.floor(math.log10(high))
    for unit in (TEN**power for power in range(top, top - MOST_DIGITS, -1)):
        if low <= (nearest := round((low + high) / 2 / unit) * unit) <= high:
            finer = unit / 10
            ends = math.ceil(low / finer) * finer, math.floor(high / finer) * finer
            is_loose = high - low > 2 * finer and digit_count(nearest) > 1
            return list(dict.fromkeys(map(as_literal, (nearest, *ends * is_loose))))
    return []
