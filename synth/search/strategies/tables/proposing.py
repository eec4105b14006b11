"""The strategy: offer a table that the examples bear out at once, and any other late."""

from collections.abc import Iterator

from synth.language.program import Program
from synth.operators.text.phrases import words_of
from synth.search.budget import SECOND
from synth.search.probes import spread
from synth.search.problem import Problem
from synth.search.strategies.dates_and_numbers import may_compute
from synth.search.strategies.dates_and_numbers.examples import Examples
from synth.search.strategies.tables.keywords import by_keywords, recodings
from synth.search.strategies.tables.word_lists import word_lists

MOST_ROWS = 200
ENOUGH_CONFIRMATIONS = 3
# How long a table is held back, lest it end the search too soon, if it…
UNCONFIRMED_WAIT = 0.6 * SECOND  # has fewer confirmations
COPIES_WAIT = 2.0 * SECOND  # lists outputs that a rule might cut out of the rows
WAITS_IN_TIMEOUT = 6 * SECOND  # under a shorter timeout they shrink in proportion
IDLE_WORK = 500
COPIED_SHARE = 0.8


def tables(problem: Problem) -> Iterator[Program | None]:
    if len(problem.rows) < 2 or not all(isinstance(goal, str) for goal in problem.goal):
        return
    budget, held = problem.budget, []
    started, scale = budget.work, min(1, budget.timeout * SECOND / WAITS_IN_TIMEOUT)
    examples = Examples(problem.narrowed(spread(range(len(problem.rows)), MOST_ROWS)))
    finders = [word_lists, recodings, by_keywords]
    if may_compute(problem):
        from synth.search.strategies.tables.bands import bands

        finders.append(bands)
    for find in finders:
        least = COPIES_WAIT * (find in (recodings, by_keywords) and _are_copies(examples.problem))
        for proposal in find(examples):
            program = proposal and examples.writer.write(problem.sort, proposal.sketch).node
            is_confirmed = not proposal or proposal.confirmations >= ENOUGH_CONFIRMATIONS
            wait = max(least, 0 if is_confirmed else UNCONFIRMED_WAIT)
            if program and wait and problem.unlabelled:
                held.append((started + scale * wait, program))
            yield None if wait else program
    for due, program in sorted(held, key=lambda pair: pair[0]):
        while budget.work < due:
            budget.spend(IDLE_WORK)
            yield None
        yield program


def _are_copies(problem: Problem) -> bool:
    """Whether nearly every output is some of the words of its row."""
    rows = (set(words_of(" ".join(row))) for row in problem.rows)
    copies = sum(
        set(words_of(goal)) < words for goal, words in zip(problem.goal, rows, strict=True)
    )
    return copies > COPIED_SHARE * len(problem.rows)
