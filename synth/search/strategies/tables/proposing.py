"""The strategy: offer a table that the examples bear out at once, and any other late."""

from collections.abc import Iterator
from itertools import chain

from synth.language.program import Program
from synth.search.budget import SECOND
from synth.search.probes import spread
from synth.search.problem import Problem
from synth.search.strategies.dates_and_numbers.examples import Examples
from synth.search.strategies.tables.bands import bands
from synth.search.strategies.tables.keywords import by_keywords, recodings
from synth.search.strategies.tables.word_lists import word_lists

MOST_ROWS = 200
ENOUGH_CONFIRMATIONS = 3
WAIT = 0.6 * SECOND  # for a table with fewer, lest it end the search too soon
MOST_WAIT = 0.15  # of the timeout
IDLE_WORK = 500


def tables(problem: Problem) -> Iterator[Program | None]:
    if len(problem.rows) < 2 or not all(isinstance(goal, str) for goal in problem.goal):
        return
    budget, held = problem.budget, []
    due = budget.work + min(WAIT, MOST_WAIT * budget.seconds * SECOND)
    examples = Examples(problem.narrowed(spread(range(len(problem.rows)), MOST_ROWS)))
    for proposal in chain(
        *(find(examples) for find in (word_lists, recodings, by_keywords, bands))
    ):
        program = proposal and examples.writer.write(problem.sort, proposal.sketch).node
        is_early = proposal and proposal.confirmations >= ENOUGH_CONFIRMATIONS
        yield program if is_early else None
        held += [program] * bool(program and not is_early and problem.unlabelled)
    while held and budget.work < due:
        budget.spend(IDLE_WORK)
        yield None
    yield from held
