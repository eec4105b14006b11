"""What one lane tells the other: its work, its programs, and the progress that it has made."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from synth.language.program import Program
from synth.search.portfolio import Portfolio
from synth.search.problem import Problem

SIGNALS = ("look_on", "second_opinion", "approximation", "is_measured", "near_misses")
"""The fields of `Progress` that a strategy sets for others. The latest change holds."""


class Find(NamedTuple):
    problem: int
    program: Program
    misses: list[int]
    negation: Program | None


class Standing(NamedTuple):
    """Of one problem."""

    ceiling: int
    ruled_out_below: int
    signals: dict[str, Any]  # those that have changed


class News(NamedTuple):
    time: float  # from the main lane, how far the other may run; from that, how far it has
    work: int  # since the lane's last news
    finds: list[Find]
    standings: list[Standing]
    given_up: dict[int, str]  # the trouble with users' operators, by their guards' positions
    ran_out_of_memory: bool


class Correspondent:
    """One lane's end of the exchange."""

    def __init__(self, portfolio: Portfolio) -> None:
        self.portfolio, self.problems = portfolio, portfolio.problems
        self.budget = self.problems[0].budget
        operators = (o for problem in self.problems for o in problem.semantics.operators.values())
        self._guards = [operator.guard for operator in operators if operator.guard]
        self._known_work = self.budget.work
        self._known = list(map(_signals, self.problems))

    def write(self, time: float, found: Iterable[tuple[Problem, Program]]) -> News:
        finds = [
            Find(
                self.problems.index(p),
                program,
                p.misses(program),
                p.progress.negations.get(program),
            )
            for p, program in found
        ]
        standings = []
        for problem, known in zip(self.problems, self._known, strict=True):
            changed = {name: now for name, now in _signals(problem).items() if now != known[name]}
            known |= changed
            progress = problem.progress
            standings.append(Standing(progress.ceiling, progress.ruled_out_below, changed))
        work, self._known_work = self.budget.work - self._known_work, self.budget.work
        given_up = {n: g.record.trouble for n, g in enumerate(self._guards) if g.has_given_up}
        return News(time, work, finds, standings, given_up, self.budget.ran_out_of_memory)

    def read(self, news: News) -> Iterator[tuple[Problem, Program]]:
        """Gives the programs that are new here. What is ruled out counts only after them."""
        self.budget.work += news.work
        self._known_work += news.work
        self.budget.ran_out_of_memory |= news.ran_out_of_memory
        for position, trouble in news.given_up.items():
            guard = self._guards[position]
            guard.has_given_up, guard.record.trouble = True, guard.record.trouble or trouble
        standings = list(zip(self.problems, news.standings, self._known, strict=True))
        for problem, standing, known in standings:
            vars(problem.progress).update(standing.signals)
            known |= standing.signals
        for position, program, misses, negation in news.finds:
            problem = self.problems[position]
            if negation:
                problem.progress.negations[program] = negation
            if found := self.portfolio.offer(problem, program, misses):
                yield found
        for problem, standing, _ in standings:
            problem.progress.lower_ceiling(standing.ceiling)
            problem.progress.rule_out_below(standing.ruled_out_below)


def _signals(problem: Problem) -> dict[str, Any]:
    return {name: getattr(problem.progress, name) for name in SIGNALS}
