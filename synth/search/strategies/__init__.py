"""The strategies, by what they know about. Each is chosen by operators, never by grammar."""

from synth.search.strategies import (
    branching,
    checksums,
    dates_and_numbers,
    formulas,
    general,
    rules,
    text,
    words,
)

STRATEGIES = tuple(
    strategy
    for family in (
        general,
        text,
        dates_and_numbers,
        formulas,
        rules,
        words,
        checksums,
        branching,
    )
    for strategy in family.STRATEGIES
)
