"""Runs the strategies side by side, advancing the one that has had the least of its share."""

import heapq
from collections.abc import Iterator, Sequence
from math import inf

from synth.language.program import Program
from synth.operators.semantics import SURPRISES
from synth.search.problem import Problem

HEAD_START = 25_000  # the work, for each unit of their shares, that others get over a late starter
TURN = 5  # the least work that one turn counts for
LATE_START = 4_000  # of work, for an unlikely problem's strategies: loading one takes time

Found = tuple[Problem, Program] | None
Shares = dict[int, float]  # by the runs' numbers


class Portfolio:
    """Stride scheduling. A run's *time* is the work that it has had, divided by its share."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = problems
        weighed = [(p, s, p.share * s.share * s.suits(p)) for p in problems for s in p.strategies]
        self._runs = [run for run in weighed if run[2]]
        self._streams: dict[int, Iterator[Program | None]] = {}
        self._seen: set[tuple[Problem, Program]] = set()
        starts = (
            HEAD_START if strategy.starts_late(p) else (LATE_START if p.share < 1 else 1) / share
            for p, strategy, share in self._runs
        )
        self._queue = sorted((start, number) for number, start in enumerate(starts))

    @property
    def time(self) -> float:
        """That of the run which is furthest behind; infinite once all have ended."""
        return self._queue[0][0] if self._queue else inf

    @property
    def shares(self) -> Shares:
        """Of the runs that go on."""
        return {number: self._runs[number][2] for _, number in self._queue}

    @property
    def randomised(self) -> set[int]:
        return {number for number, run in enumerate(self._runs) if run[1].is_randomised}

    def keep(self, shares: Shares) -> None:
        """Go on with these runs alone, at these shares."""
        self._queue = sorted(entry for entry in self._queue if entry[1] in shares)
        for number, share in shares.items():
            self._runs[number] = (*self._runs[number][:2], share)

    def until(self, end: float) -> Iterator[Found]:
        """The outcome of each turn, until every run has reached this time or ended."""
        while self.time < end:
            spent, number = heapq.heappop(self._queue)
            problem, strategy, share = self._runs[number]
            before = problem.budget.work
            problem.budget.spend(TURN)
            if number not in self._streams:
                if strategy.starts_late(problem) and not strategy.suits(problem):
                    continue
                self._streams[number] = strategy.start(problem)
            try:
                program = next(self._streams[number])
            except StopIteration:
                del self._streams[number]
                continue
            except SURPRISES:  # a user's operators may only have seemed to suit it
                if not problem.is_custom:
                    raise
                continue
            yield program and self.offer(problem, program)
            heapq.heappush(self._queue, (spent + (problem.budget.work - before) / share, number))

    def offer(self, problem: Problem, program: Program, misses: list[int] | None = None) -> Found:
        """Nothing, unless it is new and within the limits. The cheapest is the problem's best."""
        if (problem, program) in self._seen or not within_limits(problem, program):
            return None
        self._seen.add((problem, program))
        problem.consider(program, misses)
        return problem, program


def candidates(problems: Sequence[Problem]) -> Iterator[Found]:
    """Each new program within its problem's limits, and None while there is none to give.

    The problems share a budget. The stream ends when every strategy has.
    """
    return Portfolio(problems).until(inf)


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
