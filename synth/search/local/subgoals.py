"""Annealing on what deduction could not solve. Its best programs become components."""

from collections import Counter
from collections.abc import Mapping

from synth.language.types import Value
from synth.search.bank import Entry
from synth.search.deduction.components import Components, Steps
from synth.search.local.annealing import Annealer
from synth.search.local.closeness import Closeness

WORK_SHARE = 0.7  # of what the round of deduction took
LEAST_WORK = 20_000
SCAN_SHARE = 0.3
MOST_PROMOTED = 60  # for each sort

Subgoal = tuple[str, tuple[Value, ...]]


class Subgoals:
    def __init__(self, components: Components) -> None:
        self.components, self.budget = components, components.budget
        self._annealers: dict[Subgoal, Annealer] = {}
        self._runs = Counter[Subgoal]()

    def improve(self, unsolved: Mapping[Subgoal, float], deduction_work: float) -> Steps:
        """Small subgoals that deduction thought likely come first; those that resist, later."""
        sizes = {goal: len(repr(goal[1])) for goal in unsolved if type(goal[1][0]) is not bool}
        promise = {
            goal: unsolved[goal] ** 0.5 / size**2 for goal, size in sizes.items() if unsolved[goal]
        }
        work = WORK_SHARE * deduction_work
        while promise and work >= LEAST_WORK:
            goal = max(promise, key=lambda goal: promise[goal] / (1 + self._runs[goal]))
            self._runs[goal] += 1
            before = self.budget.work
            for _ in self._run(goal, SCAN_SHARE * work):
                work -= self.budget.work - before
                yield
                before = self.budget.work
            if self._annealers[goal].elite[0].values == goal[1]:
                return

    def _run(self, goal: Subgoal, scan_work: float) -> Steps:
        sort, values = goal
        wanted = dict(enumerate(values))
        if goal not in self._annealers:
            self._annealers[goal] = Annealer(
                self.components, sort, self.components.rows, Closeness(wanted)
            )
        annealer = self._annealers[goal]
        yield from annealer.scan(wanted, scan_work)
        yield from (None for _ in annealer.run())
        for slot, entry in annealer.parts(annealer.elite[0].program):
            self._promote(slot, entry)
        yield

    def _promote(self, slot: str, entry: Entry) -> None:
        index = self.components.indexes[slot]
        equal = index.cheapest(index.matching(dict(enumerate(entry.values))))
        rivals = [other for other in index.promoted if other.values == entry.values]
        if (
            None not in entry.values
            and not equal
            and all(entry.cost < other.cost for other in rivals)
        ):
            index.promoted = [entry, *(e for e in index.promoted if e not in rivals)][
                :MOST_PROMOTED
            ]
