"""A backward search through a user's invertible operators, to meet the components in the middle.

Undoing such an operator always succeeds, so it says nothing of whether that was right. Goals are
therefore made a level of cost at a time, as the bank makes programs, and most are dropped on their
first row. The smallest, and the most like the inputs, are then deduced further.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest
from itertools import compress, islice, product
from math import log2
from operator import mod
from typing import NamedTuple

from synth.language.types import Type, Value
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry, Vector
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.fillings import Fillings
from synth.search.deduction.index import PROMOTED_SPACING
from synth.search.deduction.rules.inverses import operands_besides
from synth.search.deduction.specification import FREE
from synth.search.local.closeness import MIXES, Closeness

WORK_PER_EFFORT = 1_500
FILLINGS_PER_EFFORT = 400  # for a question about only some of the rows
BATCH, MOST_REMEMBERED, MOST_LEVELS = 512, 1 << 16, 64
GRADED_PER_EFFORT, GRADED_ROWS, MOST_INPUTS = 8, 3, 4
FARTHEST_MODULUS = 16  # above the largest label
BIT_PRICE, SIZE_PRICE = 0.01, 1.5  # in distance from the inputs: a context's bit, a whole goal


class Step(NamedTuple):
    """An operator with a hole. `undo` takes its result and its other arguments."""

    operation: Operation
    hole: int
    undo: Callable[..., Value]


class Goal(NamedTuple):
    """What the hole of a program must be on each row. FREE where `zip` or the like cut it short."""

    wants: Vector
    slot: str
    cost: int = 0
    origin: "tuple[Step, Pair] | None" = None


Pair = tuple[Goal, tuple[Entry, ...]]  # and the operands that are known
Priced = tuple[int, tuple[Entry, ...]]  # a step's cost with these operands


def is_undone(operation: Operation) -> bool:
    return bool(operation.is_foreign and operation.operator.inverse)


def meet_in_the_middle(question: Question, operation: Operation) -> Steps:
    """One search serves all of a sort's invertible operators: it runs for the first."""
    if operation is not next(filter(is_undone, question.components.operations[question.slot])):
        return
    loose = [row for row, want in question.specification.items() if want != question.wanted[row]]
    if 2 * len(loose) > len(question.rows):  # the plainest value is seldom the one on all of them
        return
    search = Backward(question)
    yield from search.run()
    goals = (goal for cost in range(1, search.level + 1) for goal in search.goals(cost))
    graded = islice(goals, question.width(GRADED_PER_EFFORT) * (question.effort >= 2))
    for effort, goal in fading(1.4 * question.effort, search.most_promising(list(graded))):
        wanted, room = search.wanted(goal), question.bound - goal.cost
        found = yield from question.ask(goal.slot, wanted, effort, room, barred=meet_in_the_middle)
        search.offer(goal, found)


def searches(question: Question, largest: int | None) -> Iterator["Backward"]:
    """From the goal, and from beneath a remainder by just over the `largest` of all labels."""
    yield Backward(question)
    if question.kind is not int or not largest or largest < 0:
        return
    moduli = range(largest + 1, largest + 2 + min(largest // 8, FARTHEST_MODULUS))
    for operation in question.components.playing(question.slot, Role.REMAINDER):
        dividend, divisor = operation.slots
        if dividend not in question.components.operations:
            continue
        constants = (question.components.constant(divisor, modulus) for modulus in moduli)
        if least := next(filter(None, constants), None):
            yield Backward(question, (operation, least))


class Backward:
    def __init__(self, question: Question, top: tuple[Operation, Entry] | None = None) -> None:
        """With a remainder and its divisor on `top`, it undoes sums, and goes by residues."""
        self.question, self.components = question, question.components
        self.modulus: int = top[1].values[0] if top else 0
        self.rows, self.level = sorted(question.rows), 0
        self._indexing = 0.0  # work on the fillings, which later searches share
        root = Goal(tuple(map(question.wanted.__getitem__, self.rows)), question.slot)
        if top:
            root = Goal(root.wants, top[0].slots[0], 0, (Step(top[0], 0, mod), (root, top[1:])))
        self._levels, self._seen = {0: [root]}, {root[:2]}
        self._steps: dict[str, dict[int, dict[Step, list[tuple[Entry, ...]]]]] = {}
        self._unfiled: dict[str, list[tuple[Step, Iterator[Priced]]]] = {}
        self._filed: dict[str, int] = {}
        self._fillings: dict[str, Fillings] = {}
        self._learn_steps(root.slot)

    def run(self) -> Steps:
        question, budget = self.question, self.components.budget
        work, before = WORK_PER_EFFORT * question.effort, budget.work - self._indexing
        while self.level < min(MOST_LEVELS, question.bound - 1):
            self.level += 1
            for step, pairs in self.batches(self.level):
                self.look_up(step, pairs)
                if (work := work - (budget.work - self._indexing - before)) < 0:
                    return
                yield from question.deducer.pause()
                before = budget.work - self._indexing

    def batches(self, cost: int) -> Iterator[tuple[Step, list[Pair]]]:
        """Each cheaper goal with each step that brings it to this cost."""
        for slot, levels in list(self._steps.items()):
            self._file_steps(slot, cost)
            for own in [own for own in levels if own <= cost]:
                goals = [goal for goal in self.goals(cost - own) if goal.slot == slot]
                for step, operands in levels[own].items() if goals else ():
                    pairs = product(goals, operands)
                    while batch := list(islice(pairs, BATCH)):
                        yield step, batch

    def goals(self, cost: int) -> list[Goal]:
        """They are worked out on every row only once they are to be taken further."""
        if cost not in self._levels:
            level = self._levels[cost] = []
            for step, pairs in self.batches(cost):
                slot = step.operation.slots[step.hole]
                self.question.spend(1.5 * len(pairs))
                for pair, wants in zip(pairs, self._vectors(step, pairs), strict=True):
                    if _says_enough(wants) and (wants, slot) not in self._seen:
                        self._seen.add((wants, slot))
                        level.append(Goal(wants, slot, cost, (step, pair)))
                self._learn_steps(slot)
        return self._levels[cost]

    def look_up(self, step: Step, pairs: list[Pair]) -> None:
        """Most pairs are dropped on their first rows."""
        slot = step.operation.slots[step.hole]
        self._learn_steps(slot)
        index, fillings = self.components.indexes[slot], self._fillings[slot]
        marks: list[Value] = [None] * len(pairs)
        for place, sieve in enumerate(fillings.sieves):
            marks = fillings.marks(marks, self._wants(step, pairs, place))
            kept = list(map(sieve.__contains__, marks))
            if not (pairs := list(compress(pairs, kept))):
                return
            marks = list(compress(marks, kept))
        for pair, wants in zip(pairs, self._vectors(step, pairs), strict=True):
            found = fillings.with_values(wants)
            if id(FREE) in map(id, wants) and _says_enough(wants):
                self.question.spend(6 * index.step_work)
                found = list(islice(self.question.known(slot, self.wanted(Goal(wants, slot))), 1))
            for filling in found:
                self.offer(Goal(wants, slot, 0, (step, pair)), filling)

    def offer(self, goal: Goal, filling: Entry | None) -> None:
        while filling and goal.origin:
            (operation, hole, _), (goal, known) = goal.origin
            if self.question.room(operation, filling, *known) <= 0:
                return
            filling = self.components.build(operation, *known[:hole], filling, *known[hole:])
        self.question.check(filling)

    def wanted(self, goal: Goal) -> dict[int, Value]:
        return {row: w for row, w in zip(self.rows, goal.wants, strict=True) if w is not FREE}

    def most_promising(self, goals: Sequence[Goal]) -> list[Goal]:
        question = self.question

        def estimate(goal: Goal) -> float:
            entries = self.components.indexes[goal.slot].entries[: 4 * MOST_INPUTS]
            inputs = [e for e in entries if e.reads and e.cost == entries[0].cost][:MOST_INPUTS]
            wants = self.wanted(goal)
            rows = [row for row, _ in question.longest_first if row in wants][:GRADED_ROWS]
            question.spend(30 + 20 * len(rows))
            closeness = Closeness({r: wants[r] for r in rows}, question.deducer.budget, MIXES[1])
            nearest = sorted(closeness.distance(entry.values) for entry in inputs)[:2] or [1.0]
            size, whole = (len(repr([each[r] for r in rows])) for each in (wants, question.wanted))
            distance = nearest[0] + sum(nearest) / len(nearest)
            return distance + BIT_PRICE * goal.cost + SIZE_PRICE * size / whole

        return nsmallest(int(question.effort), goals, key=estimate)

    def _wants(self, step: Step, pairs: Sequence[Pair], place: int) -> Iterator[Value]:
        row, positions = self.rows[place], range(len(step.operation.slots) - 1)
        self.question.spend(3 + 0.3 * len(pairs))
        others = ([known[p].values[row] for _, known in pairs] for p in positions)
        return map(step.undo, [goal.wants[place] for goal, _ in pairs], *others)

    def _vectors(self, step: Step, pairs: Sequence[Pair]) -> Iterator[Vector]:
        places = range(len(self.rows) if pairs else 0)
        return zip(*[self._wants(step, pairs, place) for place in places], strict=True)

    def _learn_steps(self, sort: str) -> None:
        if sort in self._steps:
            return
        components = self.components
        self._steps[sort], self._unfiled[sort] = {}, []
        self._fillings[sort] = self._updated_fillings(sort)
        for operation in filter(is_undone, components.operations[sort]):
            if self.modulus and {Role.SUM, Role.DIFFERENCE}.isdisjoint(operation.roles):
                continue
            calls = operation.operator.inverse_calls or (1,) * len(operation.slots)
            for hole in range(1 if operation.is_symmetric else len(operation.slots)):
                if not calls[hole] or operation.slots[hole] not in components.operations:
                    continue
                step = Step(operation, hole, self._undo(operation, hole, calls[hole]))
                self._unfiled[sort].append((step, self._priced(step, calls[hole])))

    def _updated_fillings(self, sort: str) -> Fillings:
        """A question about only some of the rows has its own. The others share theirs."""
        components, question = self.components, self.question
        is_loose = any(_may_cut(o) for offered in components.operations.values() for o in offered)
        fillings = Fillings(components.indexes[sort], self.rows, self.modulus, is_loose=is_loose)
        if len(self.rows) == len(components.rows):
            fillings = components.memo.setdefault((Fillings, sort, self.modulus), fillings)
            work = fillings.update(None)
            self._indexing += work
        else:
            work = fillings.update(int(FILLINGS_PER_EFFORT * question.effort))
        question.spend(work)
        return fillings

    def _priced(self, step: Step, calls: float) -> Iterator[Priced]:
        """Cheapest first. An inverse that takes many calls adds to the cost."""
        operation, hole, _ = step
        promoted = {  # each counts for as much as the entries that are as few
            id(entry): min(entry.cost, index.entries[: (rank + 1) * PROMOTED_SPACING][-1].cost)
            for index in self.question.indexes(operation)
            for rank, entry in enumerate(index.promoted if index.entries else ())
        }
        least = max(operation.bits + int(log2(calls) / 2), 1)
        for known in operands_besides(self.question, operation, hole, 1 / calls):
            self.components.budget.work += 1
            yield least + sum([promoted.get(id(entry), entry.cost) for entry in known]), known

    def _file_steps(self, sort: str, cost: int) -> None:
        """Those up to this cost. Most operands are too dear ever to be reached."""
        if cost <= self._filed.get(sort, 0):
            return
        self._filed[sort], levels = cost, self._steps[sort]
        for step, priced in self._unfiled[sort]:
            for own, known in priced:
                levels.setdefault(own, {}).setdefault(step, []).append(known)
                if own > cost and len(known) == 1 and own >= known[0].cost:  # none promoted
                    break

    def _undo(self, operation: Operation, hole: int, calls: float) -> Callable[..., Value]:
        """It gives None if nothing would do."""
        inverse, budget = operation.operator.inverse, self.components.budget
        may_cut, work, modulus = _may_cut(operation), int(3 * calls), self.modulus
        assert inverse

        def undo(result: Value, *others: Value) -> Value:
            if result is FREE:
                return FREE
            budget.work += work
            value = attempt(inverse, hole, result, *others)
            value = tuple(value) if type(value) is list else value
            if may_cut and type(value) is tuple:
                longer = (*others[:hole], value + (value[-1:] or (0,)), *others[hole:])
                return FREE if attempt(operation.meaning, *longer) == result else value
            return value % modulus if modulus and type(value) is int else value

        memo: dict[object, Callable[..., Value]] = self.components.memo
        return memo.setdefault(
            (Backward, operation, hole, modulus), lru_cache(MOST_REMEMBERED)(undo)
        )


def _may_cut(operation: Operation) -> bool:
    """As `zip` does, so that the end of an argument may be anything."""
    operator = operation.operator
    return operator.inverse_is_partial and operator.takes.count(Type.LIST) > 1


def _says_enough(wants: Vector) -> bool:
    free = [want for want in wants if want is FREE or want is None]
    return None not in free and 4 * len(free) <= 3 * len(wants)
