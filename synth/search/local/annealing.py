"""Simulated annealing on programs, restarted from the nearest misses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import nsmallest
from itertools import islice
from math import exp, inf, log, sqrt
from random import Random
from typing import NamedTuple

from synth.language.program import Program
from synth.language.types import Row, Value
from synth.search.bank import Entry, Vector
from synth.search.deduction.components import Components
from synth.search.local.closeness import MIXES, Closeness
from synth.search.local.evaluation import Evaluation
from synth.search.local.moves import Moves, Site

HEATS = (0.0015, 0.025)  # in mean distance; each run draws one between these
PRICES = (0.05, 0.3)  # of a bit, as a share of the heat: with less, programs only swell
BIT_PRICE = 0.001  # in mean distance, when the runs' results are compared
PATIENCE = 1_200  # changes without a new best, before a restart
# The harm that may be chance: so much for the square root of the rows seen, and so much more.
MARGIN, GRADED_MARGIN = (0.45, 0.6), (0.1, 0.1)
UNCHANGED = 6  # a longer program must change one of the first sixth of the rows
FEW_MISSES = 24
MOST_BITS = 260
MOST_STARTS, MOST_ELITE = 12, 24
CHANGES_PER_TURN = 64


class Miss(NamedTuple):
    energy: float
    program: Program
    values: Vector


class Annealer:
    def __init__(
        self,
        components: Components,
        sort: str,
        rows: Sequence[Row],
        closeness: Closeness,
        seed: int = 0,
    ) -> None:
        self.components, self.sort, self.rows, self.closeness = components, sort, rows, closeness
        self.semantics, self.grammar, self.budget = (
            components.semantics,
            components.grammar,
            components.budget,
        )
        self.random = Random(seed)
        self.moves = Moves(components, self.random)
        self.elite: list[Miss] = []
        """The best of each run so far, best first."""
        self._starts: list[Miss] = []
        self._scanned = 0
        self.evaluation = Evaluation(
            components.semantics, rows, self.budget, remembers=not closeness.is_graded
        )
        spread, least = GRADED_MARGIN if closeness.is_graded else MARGIN
        self._margins = [least + spread * sqrt(seen + 1) for seen in range(len(rows))]
        self._unchanged = max(len(rows) // UNCHANGED, 3)

    def scan(self, wanted: Mapping[int, Value], work: float) -> Iterator[None]:
        """Look among more of the components for starts. `wanted` is the goal on their rows."""
        entries, end = self.components.indexes[self.sort].entries, self.budget.work + work
        few = dict(islice(wanted.items(), 2 if self.closeness.is_graded else None))
        rough = Closeness(few, is_graded=self.closeness.is_graded)
        while self._scanned < len(entries) and self.budget.work < end:
            batch = entries[self._scanned : self._scanned + 400]
            self._scanned += len(batch)
            rough.remix(self.random)
            graded = rough.graded
            nearest = nsmallest(
                6, batch, key=lambda e: rough.distance(e.values) + BIT_PRICE * e.cost
            )
            self.budget.spend(len(batch) * (1 + 0.5 * len(few)) + 6 * (rough.graded - graded))
            self._starts += [self._miss(entry.program) for entry in nearest]
            self._starts = nsmallest(MOST_STARTS, self._starts, key=lambda miss: miss.energy)
            yield

    def run(self, start: Program | None = None) -> Iterator[Program | None]:
        """One run. It yields each program that is right on every row and shorter than the last."""
        random, count, bits = self.random, len(self.rows), self.grammar.bits
        self.closeness.remix(random)
        pool = self.elite[:4] if self.elite and random.random() < 0.5 else self._starts
        program = start or (
            random.choice(pool).program if pool else self.grammar.shortest(self.sort)
        )
        heat = count * exp(random.uniform(*map(log, HEATS)))
        price = heat * random.uniform(*PRICES)
        best, lowest, stale, shortest = program, inf, 0, MOST_BITS
        while stale < PATIENCE:
            length, values = bits(program, self.sort), self.evaluation.known(program).values
            losses = list(map(self.closeness.on_row, range(count), values))
            sites, order = (
                list(self.moves.sites(Site(program, self.sort, False))),
                self._order(losses),
            )
            self.budget.spend(6 * len(sites) + 0.5 * count)
            if not any(losses) and length < shortest:
                shortest = length
                yield program
            if (energy := sum(losses) + count * BIT_PRICE * length) < lowest - 1e-9:
                best, lowest, stale = program, energy, 0
            while (stale := stale + 1) < PATIENCE:
                if not stale % CHANGES_PER_TURN:
                    yield None
                site, node = self.moves.propose(sites)
                self.budget.spend(12)
                if node is None or node == site.node:
                    continue
                growth = bits(node, site.slot) - bits(site.node, site.slot)
                allowed = -heat * log(1 - random.random()) - price * growth
                if length + growth < MOST_BITS and allowed > -sum(losses):
                    evaluate = self.evaluation.changed(site, node)
                    if self._is_within(
                        evaluate, values, losses, order, allowed, must_change=growth > 0
                    ):
                        program = site.replaced(node)
                        break
        self.closeness.mix = MIXES[0]
        self._keep(self._miss(best))

    def parts(self, program: Program) -> Iterator[tuple[str, Entry]]:
        """Its subtrees outside lambdas, each with its sort."""
        for site in self.moves.sites(Site(program, self.sort, False)):
            if type(site.node) is Program and not site.is_inside:
                bits = self.grammar.bits(site.node, site.slot)
                yield site.slot, Entry(bits, self.evaluation.known(site.node).values, site.node)

    def _order(self, losses: Sequence[float]) -> list[int]:
        """The rows at random; but a few misses go first, as they are all that there is to gain."""
        rows = list(range(len(losses)))
        cut = self.random.randrange(len(rows))
        rows = rows[cut:] + rows[:cut]
        return (
            sorted(rows, key=lambda row: not losses[row])
            if sum(map(bool, losses)) <= FEW_MISSES
            else rows
        )

    def _is_within(
        self,
        evaluate: Callable[[int], Value],
        values: Vector,
        losses: Sequence[float],
        order: list[int],
        allowed: float,
        *,
        must_change: bool,
    ) -> bool:
        """A sequential test of whether a change adds no more than is allowed to the loss."""
        closeness, evaluation = self.closeness, self.evaluation
        harm, to_gain, seen, graded = 0.0, sum(losses), 0, closeness.graded
        for row, margin in zip(order, self._margins, strict=True):
            to_gain -= losses[row]
            if (value := evaluate(row)) != values[row]:
                harm, must_change = harm + closeness.on_row(row, value) - losses[row], False
            if harm > allowed + min(to_gain, margin) or (must_change and seen >= self._unchanged):
                break
            seen += 1
        self.budget.spend(25 + 2 * (seen + evaluation.calls) + 10 * (closeness.graded - graded))
        evaluation.calls = 0
        return seen == len(order) and not must_change

    def _miss(self, program: Program) -> Miss:
        values = self.evaluation.known(program).values
        self.budget.spend(len(values) * (4 if self.closeness.is_graded else 0.3))
        return Miss(
            self.closeness.distance(values) + BIT_PRICE * self.grammar.bits(program, self.sort),
            program,
            values,
        )

    def _keep(self, miss: Miss) -> None:
        ranked = sorted([*self.elite, miss], key=lambda miss: -miss.energy)
        self.elite = sorted({m.values: m for m in ranked}.values(), key=lambda m: m.energy)[
            :MOST_ELITE
        ]
