"""Boolean formulas, for connectives known by their truth tables. Sets of rows are bitsets.

Small formulas are enumerated, one for each set of rows. Larger ones are derived from the top: an
operand of an `and` or an `or` settles some rows, and one of an `xor` is looked up.
"""

from collections.abc import Generator, Iterator
from heapq import nlargest
from itertools import count, product
from typing import NamedTuple

from synth.language.program import Program
from synth.operators.roles import Role
from synth.search.bitsets import bitset
from synth.search.deduction.components import Operation
from synth.search.deduction.deducer import share
from synth.search.deduction.pruned import Pruned
from synth.search.probes import probe_rows
from synth.search.problem import Problem

MOST_ROWS = 512
FIRST_FORMULAS, MOST_FORMULAS, GROWTH = 300, 40_000, 3
FIRST_EFFORT, MOST_EFFORT = 8, 1 << 14
FLIPS_TRIED, SIMPLE_FORMULAS = 400, 40


class Formula(NamedTuple):
    cost: int
    holds: int
    program: Program


Finding = Generator[None, None, Formula | None]


def circuits(problem: Problem) -> Iterator[Program | None]:
    probed = problem.narrowed(probe_rows(problem, MOST_ROWS))
    formulas, holds = Formulas(probed), bitset(goal is True for goal in probed.goal)
    room, effort, bound = FIRST_FORMULAS, FIRST_EFFORT, problem.progress.ceiling + 1
    try:
        while effort <= MOST_EFFORT and problem.progress.is_open:
            yield from formulas.grow(room)
            bound = min(bound, problem.progress.ceiling + 1)
            if found := (yield from formulas.separate(holds, formulas.everything, effort, bound)):
                bound = found.cost
                yield found.program
            room, effort = min(GROWTH * room, MOST_FORMULAS), 2 * effort
    finally:
        formulas.atoms.release()


class Formulas:
    def __init__(self, problem: Problem) -> None:
        self.sort, self.budget = problem.sort, problem.budget
        self.atoms = Pruned(problem, problem.rows)
        self.everything = (1 << len(problem.rows)) - 1
        self.connectives = {
            o: [a for a in product((False, True), repeat=len(o.slots)) if o.meaning(*a)]
            for o in self.atoms.playing(self.sort, Role.CONNECTIVE)
            if {*o.slots} == {self.sort}
        }
        self.known: dict[int, Formula] = {}
        self._levels: list[list[Formula]] = []
        self._growth = self._enumerated()
        self._failed: dict[tuple[int, int], tuple[float, int]] = {}

    def grow(self, most: int) -> Iterator[None]:
        end = self.budget.work + 40 * most
        self._failed.clear()
        while len(self.known) < most and self.budget.work < end:
            yield next(self._growth)

    def _enumerated(self) -> Iterator[None]:
        for cost in count():
            yield from self.atoms.grow_to(cost)
            atoms = self.atoms.levels[self.sort].get(cost, [])
            self._levels.append([])
            self.budget.spend(20 + len(atoms) * len(self.atoms.rows) // 8)
            for atom in atoms:
                self._add(Formula(cost, bitset(atom.values), atom.program))
            for operation in self.connectives:
                for number, operands in enumerate(self._operands(operation, cost - operation.bits)):
                    if (holds := self._holds(operation, operands)) not in self.known:
                        self._add(self._joined(operation, *operands, holds=holds))
                    if number % 500 == 0:
                        self.budget.spend(1500)
                        yield
            yield

    def _add(self, formula: Formula) -> None:
        if self.known.setdefault(formula.holds, formula) is formula:
            self._levels[-1].append(formula)

    def _operands(self, operation: Operation, cost: int) -> Iterator[tuple[Formula, ...]]:
        filled = [own for own, level in enumerate(self._levels[:-1]) if level]
        for costs in product(filled, repeat=len(operation.slots)):
            if sum(costs) == cost and not (operation.is_symmetric and costs[0] > costs[1]):
                yield from product(*[self._levels[own] for own in costs])

    def _holds(self, operation: Operation, operands: tuple[Formula, ...]) -> int:
        holds = 0
        for case in self.connectives[operation]:
            rows = self.everything
            for truth, operand in zip(case, operands, strict=True):
                rows &= operand.holds if truth else ~operand.holds
            holds |= rows
        return holds

    def _joined(
        self, operation: Operation, *operands: Formula, holds: int | None = None
    ) -> Formula:
        holds = self._holds(operation, operands) if holds is None else holds
        program = operation.choice(*operation.as_written([o.program for o in operands]))
        return Formula(operation.bits + sum([o.cost for o in operands]), holds, program)

    def separate(
        self, holds: int, cared: int, effort: float, bound: int, among: list[Formula] | None = None
    ) -> Finding:
        """A formula under the bound that, of the rows cared about, holds on just these."""
        among = list(self.known.values()) if among is None else among
        self.budget.spend(10 + 0.25 * len(among))
        distinct = {f.holds & cared: f for f in reversed(among) if f.cost < bound}
        if holds in distinct or effort < 1:
            return distinct.get(holds)
        tried, below = self._failed.get((holds, cared), (0, 0))
        if effort < 2 * tried and bound <= below:
            return None
        self._failed[holds, cared] = effort, bound
        yield None
        best, among = None, sorted(distinct.values(), key=lambda formula: formula.cost)
        steps = []
        for operation in (o for o in self.connectives if len(o.slots) == 2):
            steps += self._steps(operation, holds, cared, among, distinct, effort)
        for rank, (_, operation, first) in enumerate(sorted(steps, key=lambda step: -step[0])):
            room = bound - operation.bits - first.cost
            if (part := 1.6 * share(effort, rank)) < 0.5:
                break
            rest = self._rest(operation, first.holds, holds, cared)
            if room > 0 and (second := (yield from self.separate(*rest, part, room, among))):
                best = self._joined(operation, first, second)
                bound = best.cost
        return best

    def _rest(self, operation: Operation, first: int, holds: int, cared: int) -> tuple[int, int]:
        """Where the second operand must hold, and where that matters."""
        cases, wanted, matters = self.connectives[operation], 0, 0
        for truth, rows in ((True, first & cared), (False, ~first & cared)):
            if ((truth, True) in cases) != ((truth, False) in cases):
                wanted |= rows & (holds if (truth, True) in cases else ~holds)
                matters |= rows
        return wanted, matters

    def _steps(
        self,
        operation: Operation,
        holds: int,
        cared: int,
        among: list[Formula],
        distinct: dict[int, Formula],
        effort: float,
    ) -> list[tuple[float, Operation, Formula]]:
        """First operands, each with its promise."""
        cases = self.connectives[operation]
        self.budget.spend(0.2 * len(among))
        for settling in (a for a in (False, True) if ((a, False) in cases) == ((a, True) in cases)):
            good = holds if (settling, True) in cases else cared & ~holds
            flip, bad, total = 0 if settling else cared, cared & ~good, good.bit_count() or 1
            pure = [f for f in among if not (f.holds ^ flip) & bad and (f.holds ^ flip) & good]
            promises = (
                (((f.holds ^ flip) & good).bit_count() / total * 20 / (f.cost + 12), operation, f)
                for f in pure
            )
            return nlargest(int(effort), promises, key=lambda step: step[0])
        target = self._rest(operation, 0, holds, cared)[0]
        pairs = [
            (f.cost + other.cost, f)
            for f in among
            if (other := distinct.get(f.holds & cared ^ target))
        ]
        if pairs:
            return [(9.0, operation, min(pairs, key=lambda pair: pair[0])[1])]
        return self._flips(operation, target, cared, among) if effort >= 4 else []

    def _flips(
        self, operation: Operation, target: int, cared: int, among: list[Formula]
    ) -> list[tuple[float, Operation, Formula]]:
        """Operands of an `xor` that leave something more like a simple formula than the goal is."""
        half, simple = (
            cared.bit_count() / 2,
            [0, *(f.holds & cared for f in among[:SIMPLE_FORMULAS])],
        )
        self.budget.spend(0.12 * len(simple) * len(among[:FLIPS_TRIED]))

        def bias(rows: int) -> float:
            return max([abs((rows ^ other).bit_count() - half) for other in simple]) / half

        gains = (
            (bias(f.holds & cared ^ target) - f.cost / 100, operation, f)
            for f in among[:FLIPS_TRIED]
        )
        least = bias(target)
        return [step for step in nlargest(3, gains, key=lambda step: step[0]) if step[0] > least]
