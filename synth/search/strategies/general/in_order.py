"""Try every program in order of length: slow, but complete for any grammar and any limits."""

from collections.abc import Iterator

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.search.enumerator import Enumerator
from synth.search.problem import Problem

SCREENING_ROWS = 12


def in_order(problem: Problem) -> Iterator[Program | None]:
    enumerator = Enumerator(problem.grammar, problem.limits)
    screen = problem.narrowed(range(min(len(problem.rows), SCREENING_ROWS)))
    fewest = len(screen.rows)
    for bits in enumerator.lengths.of(problem.sort):
        if bits > problem.progress.ceiling:
            return
        problem.budget.spend(20 * bits)
        for program in enumerator.with_bits(problem.sort, bits):
            problem.budget.spend(25)
            misses = len(screen.wrong(screen.values(program)))
            fewest, is_nearest = min(misses, fewest), misses < fewest
            yield program if is_nearest or misses <= problem.noisy * len(screen.rows) // 4 else None
        problem.progress.rule_out_below(bits + 1)
        yield None
    problem.progress.ruled_out_below = NEVER
