"""Annealing on what deduction could not solve. Its best programs become components."""

from collections import Counter
from collections.abc import Mapping

from synth.language.types import Value
from synth.search.deduction.components import Components, Steps
from synth.search.local.annealing import Annealer

WORK_SHARE = 0.8  # of what deduction takes
FIRST_DEBT, SCAN_WORK = 40_000, 10_000

Subgoal = tuple[str, tuple[Value, ...]]


class Subgoals:
    def __init__(self, components: Components) -> None:
        self.components, self.budget = components, components.budget
        self._annealers: dict[Subgoal, Annealer] = {}
        self._runs = Counter[Subgoal]()
        self._credit: float = -FIRST_DEBT

    def improve(self, unsolved: Mapping[Subgoal, float], deduction_work: float) -> Steps:
        """Small subgoals that deduction thought likely come first; those that resist, later."""
        sizes = {goal: len(repr(goal[1])) for goal in unsolved if type(goal[1][0]) is not bool}
        promise = {
            goal: unsolved[goal] ** 0.5 / size**2 for goal, size in sizes.items() if unsolved[goal]
        }
        self._credit += WORK_SHARE * deduction_work
        while promise and self._credit > 0:
            goal = max(promise, key=lambda goal: promise[goal] / (1 + self._runs[goal]))
            self._runs[goal] += 1
            before = self.budget.work
            for _ in self._run(goal):
                self._credit -= self.budget.work - before
                yield
                before = self.budget.work
            if self._annealers[goal].elite[0].values == goal[1]:
                return

    def _run(self, goal: Subgoal) -> Steps:
        components, (sort, values) = self.components, goal
        if goal not in self._annealers:
            self._annealers[goal] = Annealer(components, sort, components.rows, values)
        annealer = self._annealers[goal]
        yield from annealer.scan(SCAN_WORK)
        yield from (None for _ in annealer.run())
        components.promote(annealer.elite[0].program, sort)
        yield
