"""Runs the strategies side by side, advancing the one that has had the least of its share."""

import heapq
from collections.abc import Iterator, Sequence

from synth.language.program import Program
from synth.operators.semantics import SURPRISES
from synth.search.problem import Problem

HEAD_START = 25_000  # the work, for each unit of their shares, that others get over a late starter
TURN = 5  # the least work that one turn counts for
LATE_START = 4_000  # of work, for an unlikely problem's strategies: loading one takes time


def candidates(problems: Sequence[Problem]) -> Iterator[tuple[Problem, Program] | None]:
    """Each new program within its problem's limits, and None while there is none to give.

    The problems share a budget. The stream ends when every strategy has.
    """
    weighed = [(p, s, p.share * s.share * s.suits(p)) for p in problems for s in p.strategies]
    runs = [(problem, strategy) for problem, strategy, share in weighed if share]
    shares = [share for _, _, share in weighed if share]
    streams: dict[int, Iterator[Program | None]] = {}
    seen: set[tuple[Problem, Program]] = set()
    starts = (
        HEAD_START if strategy.starts_late(p) else (LATE_START if p.share < 1 else 1) / share
        for (p, strategy), share in zip(runs, shares, strict=True)
    )
    queue = [(start, number) for number, start in enumerate(starts)]
    heapq.heapify(queue)
    while queue:
        spent, number = heapq.heappop(queue)
        problem, strategy = runs[number]
        before = problem.budget.work
        problem.budget.spend(TURN)
        if number not in streams:
            if strategy.starts_late(problem) and not strategy.suits(problem):
                continue
            streams[number] = strategy.start(problem)
        try:
            program = next(streams[number])
        except StopIteration:
            del streams[number]
            continue
        except SURPRISES:  # a user's operators may only have seemed to suit it
            if not problem.is_custom:
                raise
            continue
        if program is None or (problem, program) in seen or not _consider(problem, program):
            yield None
        else:
            seen.add((problem, program))
            yield problem, program
        heapq.heappush(queue, (spent + (problem.budget.work - before) / shares[number], number))


def solve(problem: Problem, work: float, *, polish: float = 0) -> Program | None:
    """The shortest fit found within `work`, looking on for `polish` after each one; or None.

    On noisy labels `problem.progress.best` is worth a look even so.
    """
    end, fit = problem.budget.work + work, None
    last = end
    for found in candidates([problem]):
        if found and found[1] is problem.progress.best and not problem.misses(found[1]):
            fit = found[1]
            problem.progress.lower_ceiling(problem.bits(fit) - 1)
            end = min(last, problem.budget.work + polish)
        if problem.budget.work >= end or (fit and not problem.progress.is_open):
            break
    return fit


def within_limits(problem: Problem, program: Program) -> bool:
    max_size, max_bits = problem.limits
    return problem.bits(program) <= max_bits and (max_size is None or program.size <= max_size)


def _consider(problem: Problem, program: Program) -> bool:
    """Whether the program is within the limits; it becomes the problem's best if it is."""
    if not within_limits(problem, program):
        return False
    if problem.progress.best is None or problem.cost(program) < problem.cost(problem.progress.best):
        problem.progress.best = program
    return True
