"""A constant for each key of a column: a rate by currency or region, a term by priority."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from synth.language.types import Type
from synth.search.sketches import listed
from synth.search.strategies.dates_and_numbers import fitted_constants
from synth.search.strategies.dates_and_numbers.calculations import Calculations
from synth.search.strategies.dates_and_numbers.examples import Change, Evaluated, Examples
from synth.search.strategies.dates_and_numbers.shown_numbers import ShownNumbers, digit_count

MOST_KEYS = 16
LONGEST_KEY = 40
SPANS: tuple[tuple[tuple[str, str], tuple[str, ...]], ...] = (  # how to count one, and to add it
    (("time_between", "days"), ("add_amount", "days")),
    (("time_between", "months"), ("add_amount", "months")),
    (("time_between", "hours"), ("add_amount", "hours")),
    (("workdays_between", "last"), ("add_workdays",)),
)


def calculations(
    examples: Examples, found: Calculations, goal: ShownNumbers
) -> Iterator[list[Evaluated]]:
    """A number or a product of two, times its key's constant, over it or plus it; and rivals.

    The constants must have fewer digits than the outputs that they are fitted to.
    """
    for key, term in product(_keys(examples), found.products()):
        examples.spend(30 * len(term.values))
        groups = [[row for row, k in enumerate(key.values) if k == own] for own in key.values]
        fits = [fitted_constants.on_rows(goal, term.values, rows) for rows in groups]
        for name in (name for name in fits[0] if all(name in fit for fit in fits)):
            options = {own: fit[name] for own, fit in zip(key.values, fits, strict=True)}
            best = {own: constants[0] for own, constants in options.items()}
            if sum(digit_count(c) + 1 for c in best.values()) <= goal.digits:
                tables = [best, *(best | {k: c} for k in options for c in options[k][1:])]
                lookups = (_listed(examples, key, [t[own] for own in key.values]) for t in tables)
                pairs = product(found.readings(term), filter(None, lookups))
                yield [t for exact, table in pairs if (t := examples.then(exact, name, table))]
        yield []


def terms(examples: Examples, source: Evaluated) -> Iterator[Change]:
    """The moves from each date to the one that its output is, if that goes by a key."""
    outputs = Evaluated((), examples.problem.goal)
    for key, order in product(_keys(examples), ("M/D/Y", "D/M/Y")):
        due = examples.then(outputs, "parse_date", order)
        for (counter, option), (name, *unit) in SPANS if due else ():
            counts = examples.then(source, counter, due, option)
            if counts and (lookup := _listed(examples, key, counts.values)):
                yield ((name, lookup, *unit),)


def _keys(examples: Examples) -> list[Evaluated]:
    """Texts of which the whole table has few: a column, or the currency that one names."""
    named = (term for cells in examples.columns for term in examples.read(cells, Type.TEXT))
    keys: dict[object, Evaluated] = {}
    for key in (*examples.columns, *(t for t in named if t.sketch[0] == "currency_code")):
        cells = key.values + examples.elsewhere(key)
        is_few = len(set(cells)) <= min(MOST_KEYS, len(cells) / 2)
        if is_few and len(set(key.values)) > 1 and max(map(len, key.values)) <= LONGEST_KEY:
            keys.setdefault(key.values, key)
    return list(keys.values())


def _listed(
    examples: Examples, key: Evaluated, constants: Sequence[int | Decimal]
) -> Evaluated | None:
    """The constants as a lookup; None unless the key decides them, and they differ."""
    entries = dict.fromkeys(zip(key.values, (f"{Decimal(c):f}" for c in constants), strict=True))
    if len(entries) > len(set(key.values)) or len(set(constants)) == 1:
        return None
    return examples.changed(key, (("lookup", listed(list(entries))), ("parse_number",)))
