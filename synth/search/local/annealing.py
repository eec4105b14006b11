"""Simulated annealing on programs, restarted from the nearest misses.

Each step races some changes against each other: they are run a row at a time, and those that
fall behind are dropped, as in successive halving. So most cost only a few calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from math import inf, log, sqrt
from random import Random
from typing import NamedTuple

from synth.language.program import Node, Program
from synth.search.bank import Vector
from synth.search.deduction.components import Components
from synth.search.local.closeness import MIXES, Closeness
from synth.search.local.evaluation import Evaluation, Site
from synth.search.local.moves import Moves
from synth.search.problem import Problem

COLDEST, HOTTEST, HOTTEST_GRADED = 0.002, 0.012, (0.008, 0.015, 0.05)  # in mean distance
WARMING, COOLING = 1.08, 0.7  # after a step that changes no loss, and after one that does
PRICES = (0.05, 0.3)  # of a bit, as a share of the heat: with less, programs only swell
STALENESS = 0.06  # in mean distance, against a start for each time that it was taken
BIT_PRICE = 0.001  # in mean distance, when the runs' results are compared
PATIENCE = 130  # steps without a new best, before a restart
EDITS = 8  # random changes in a step that is no sweep
SWEEPS, GRADED_SWEEPS = 0.1, 0.7  # their largest share of a run's steps
# The harm that may be chance: so much for the square root of the rows seen, and so much more.
MARGIN, GRADED_MARGIN = (0.45, 0.6), (0.1, 0.1)
CHANGED = 1e-9  # the harm of a changed value, by which an idle change is told
UNCHANGED = 6  # a longer program must change one of the first sixth of the rows
FEW_MISSES = 24
MOST_BITS = 260
SCANNED = 400  # components at a time
MOST_STARTS, MOST_ELITE = 12, 24


class Miss(NamedTuple):
    energy: float
    program: Program
    values: Vector


class State(NamedTuple):
    """Where a run stands."""

    program: Program
    bits: int
    values: Vector
    losses: list[float]
    sites: list[Site]


class Annealer:
    def __init__(self, components: Components, problem: Problem, *, is_graded: bool) -> None:
        """Classes have no order, so they are not graded: a value is just right or wrong."""
        rows, goal = problem.rows, components.core_goal(problem.goal)
        self.sort, self.is_graded = components.core, is_graded
        self.grammar, self.budget = components.grammar, components.budget
        self.random = Random(len(rows))
        self.components, self.moves = components, Moves(components, self.random)
        self._scanned = 0
        self.evaluation = Evaluation(
            components.semantics, rows, self.budget, remembers=not is_graded
        )
        self.measures = [
            Closeness(dict(enumerate(goal)), self.budget, mix)
            for mix in (MIXES if is_graded else [None])
        ]
        self.elite: list[Miss] = []
        """The best of each run so far, best first."""
        self._starts: list[Miss] = []
        self._taken = Counter[Vector]()
        spread, least = GRADED_MARGIN if is_graded else MARGIN
        self._margins = [least + spread * sqrt(seen + 1) for seen in range(len(rows))]

    def scan(self, work: float) -> Iterator[None]:
        """Look among more of the components for starts."""
        components, end = self.components, self.budget.work + work
        entries, goal = components.indexes[self.sort].entries, components.problem.goal
        mix = self.random.choice(MIXES) if self.is_graded else None
        measure = Closeness(dict(enumerate(components.core_goal(goal))), self.budget, mix)
        while self._scanned < len(entries) and self.budget.work < end:
            nearest = entries[self._scanned : self._scanned + SCANNED]
            self._scanned += len(nearest)
            for count, rows in [(SCANNED // 8, range(1))] * self.is_graded + [(4, range(0))]:
                losses = [measure.distance(e.values, rows) + BIT_PRICE * e.cost for e in nearest]
                nearest = [
                    nearest[n] for n in nsmallest(count, range(len(losses)), losses.__getitem__)
                ]
            self._starts += [self._miss(entry.program) for entry in nearest]
            self._starts = nsmallest(MOST_STARTS, self._starts, key=lambda miss: miss.energy)
            yield

    def run(self, start: Program | None = None) -> Iterator[Program | None]:
        """One run. It yields each program that is right on every row and shorter than the last."""
        random, count = self.random, len(self._margins)
        if self.budget.lane:  # it began as a copy of the other lane's generator
            random.seed(random.random() + self.budget.lane)
        measure = random.choice([self.measures[0], *self.measures])
        best, heat, greed = start or self._start(), count * COLDEST, random.uniform(*PRICES)
        hottest = count * (random.choice(HOTTEST_GRADED) if self.is_graded else HOTTEST)
        sweeps = random.random() * (GRADED_SWEEPS if self.is_graded else SWEEPS)
        state, lowest, stale, shortest = self._state(best, measure), inf, 0, MOST_BITS
        while (stale := stale + 1) < PATIENCE:
            if not any(state.losses) and state.bits < shortest:
                shortest = state.bits
                yield state.program
            if (energy := sum(state.losses) + count * BIT_PRICE * state.bits) < lowest - 1e-9:
                best, lowest, stale = state.program, energy, 0
            site, changes = self._changes(state, is_sweep=random.random() < sweeps)
            allowed, before = -heat * log(1 - random.random()), state.losses
            if program := self._race(state, measure, site, changes, allowed, greed * heat):
                state = self._state(program, measure)
            heat *= WARMING if state.losses == before else COOLING
            heat = min(max(heat, count * COLDEST), hottest)
            yield None
        ranked = sorted([*self.elite, self._miss(best)], key=lambda miss: -miss.energy)
        distinct = {miss.values: miss for miss in ranked}.values()
        self.elite = nsmallest(MOST_ELITE, distinct, key=lambda miss: miss.energy)

    def _start(self) -> Program:
        """The best of earlier runs, or of the components, unless it has often led nowhere."""
        pool = self.elite if self.elite and self.random.random() < 0.6 else self._starts
        if not pool:
            return Program(*self.grammar.shortest(self.sort))
        miss = min(pool, key=lambda miss: miss.energy + STALENESS * self._taken[miss.values])
        self._taken[miss.values] += 1
        return miss.program

    def _state(self, program: Program, measure: Closeness) -> State:
        values, bits = self._values(program), self.grammar.bits(program, self.sort)
        sites = list(Site(program, self.sort).walk(self.components.semantics))
        self.budget.spend(4 * len(sites) + 0.3 * len(values))
        losses = [measure.losses[row][value] for row, value in enumerate(values)]
        return State(program, bits, values, losses, sites)

    def _changes(self, state: State, *, is_sweep: bool) -> tuple[Site, dict[Node, int]]:
        """A site and some nodes for it, each with the bits that it adds to the program."""
        bits = self.grammar.bits
        if is_sweep:
            hole, entries = self.moves.sweep(state.sites)
            self.budget.spend(40 + 2 * len(entries))
            base = bits(hole.replaced(hole.node), self.sort) - bits(hole.node, hole.slot)
            return hole, {entry.program: base + entry.cost - state.bits for entry in entries}
        self.budget.spend(22 * EDITS)
        edits = (self.moves.propose(state.sites) for _ in range(EDITS))
        return state.sites[0], {
            site.replaced(node): bits(node, site.slot) - bits(site.node, site.slot)
            for site, node in edits
            if node is not None
        }

    def _race(
        self,
        state: State,
        measure: Closeness,
        site: Site,
        changes: Mapping[Node, int],
        allowed: float,
        price: float,
    ) -> Program | None:
        """The best change, if it adds no more than is allowed to the loss and the bits' price."""
        to_gain = sum(state.losses)
        most = min(MOST_BITS - state.bits, (allowed + to_gain) / price)
        nodes = [n for n, growth in changes.items() if growth < most and n != site.node]
        fillings, context = self.evaluation.fillings(site, nodes), self.evaluation.context(site)
        prices = [price * changes[node] for node in nodes]
        harms, live = dict.fromkeys(range(len(nodes)), 0.0), list(range(len(nodes)))
        for seen, row in enumerate(self._order(state.losses)):
            if not live:
                return None
            self.budget.spend(6 + len(live))
            losses, before, loss = measure.losses[row], state.values[row], state.losses[row]
            results = context(row, [fillings[n][row] for n in live])
            for n, result in zip(live, results, strict=True):
                if result != before:
                    harms[n] += losses[result] - loss + CHANGED
            to_gain -= loss
            limit = allowed + min(to_gain, self._margins[seen])
            live = [n for n in live if harms[n] + prices[n] <= limit]
            if seen == max(len(state.values) // UNCHANGED, 3):
                live = [n for n in live if harms[n] or prices[n] <= 0]
            if self.is_graded and len(live) > (room := 1 + 2 * len(nodes) // (seen + 2) ** 1.3):
                live = sorted(live, key=harms.__getitem__)[: int(room)]
        winner = min(live, key=lambda n: harms[n] + prices[n], default=None)
        return None if winner is None else site.replaced(nodes[winner])

    def _order(self, losses: Sequence[float]) -> list[int]:
        """The rows from a random one on. A few misses go first: they are all there is to gain."""
        cut = self.random.randrange(len(losses))
        rows = [*range(cut, len(losses)), *range(cut)]
        is_near = len(losses) - losses.count(0) <= FEW_MISSES
        return sorted(rows, key=lambda row: not losses[row]) if is_near else rows

    def _values(self, program: Program) -> Vector:
        return tuple(map(self.evaluation.of(program).__getitem__, range(len(self._margins))))

    def _miss(self, program: Program) -> Miss:
        values, bits = self._values(program), self.grammar.bits(program, self.sort)
        return Miss(self.measures[0].distance(values) + BIT_PRICE * bits, program, values)
