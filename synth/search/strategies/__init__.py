"""Every strategy: plain enumeration, the three general methods, and the special mathematics."""

from synth.search import deduction, local, unification
from synth.search.strategies import (
    checksums,
    dates_and_numbers,
    formulas,
    general,
    rules,
    tables,
    text,
    words,
)

STRATEGIES = tuple(
    strategy
    for family in (
        general,
        deduction,
        local,
        text,
        tables,
        dates_and_numbers,
        formulas,
        rules,
        words,
        checksums,
        unification,
    )
    for strategy in family.STRATEGIES
)
