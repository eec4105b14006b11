"""Dates, times and numbers inside text, as pieces of a text program.

Few of them can be inverted, so the search meets in the middle. It reads the inputs in every
plausible way (`*_sources`), combines them (`calculations`, `keyed_constants`), applies the changes
that the outputs suggest (`*_changes`, `date_schedules`), and infers how the results are written
(`*_formats`, `number_goals`). `dates` and `numbers` drive this, and `pieces` orders it.
"""

import re

from synth.search.problem import Problem, Strategy

WRITERS = frozenset(
    ("format_date", "format_period", "format_duration", "format_number", "format_range")
)
FEW_ROWS = 12
COMPUTED_SHARE = 8
PUNCTUATION = frozenset(" .,;:-_/@'\"()[]<>!?")

_NUMERAL = re.compile(r"\d+(?:\.\d+)?")


def may_compute(problem: Problem) -> bool:
    """Not where examples have no digit, and outputs only their rows' letters and a constant's."""
    rows = [set(str(row).casefold()) for row in problem.rows[:FEW_ROWS]]
    goals = [set(str(goal).casefold()) for goal in problem.goal[:FEW_ROWS]]
    constant = PUNCTUATION.union(set.intersection(*goals) if goals[1:] else ())
    has_digits = any(map(str.isnumeric, set().union(*rows, *goals)))
    return has_digits or any(goal - row - constant for row, goal in zip(rows, goals, strict=True))


def _writes(problem: Problem) -> bool:
    return not WRITERS.isdisjoint(problem.offered) and may_compute(problem)


def _share(problem: Problem) -> float:
    """Typed outputs with a number that is no copy are likely this strategy's, and it soon ends."""
    if problem.noisy or not _writes(problem):
        return _writes(problem)
    pairs = zip(problem.rows[:FEW_ROWS], map(str, problem.goal), strict=False)
    is_computed = any(
        {*_NUMERAL.findall(goal)} - {*_NUMERAL.findall(str(row))} for row, goal in pairs
    )
    return COMPUTED_SHARE if is_computed else 1


PIECES = (Strategy(f"{__name__}.pieces:pieces", _writes),)
"""For the concatenation search: programs whose values are parts of a few exact outputs."""

STRATEGIES: tuple[Strategy, ...] = (Strategy(f"{__name__}.pieces:whole_outputs", _share),)
