"""Meeting in the middle for words: `contexts` are derived from the goal, and the bank fills them.

A goal may care about only some of its bits. That undoes `and`, `or`, products and shifts as well
as the invertible operators. The loops are in the kernel's descent.c.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import count

from synth.language.program import Program
from synth.language.types import Type
from synth.search.bank import _kernel
from synth.search.bank.blocks import Block
from synth.search.probes import PROBES, bank_on, probe_rows
from synth.search.problem import Problem
from synth.search.strategies.words.contexts import Context, Contexts, Step, filled
from synth.search.strategies.words.goals import Outcome, Pairs
from synth.search.strategies.words.literals import constant_fillers, mended

FIRST_ALLOWANCE, GROWTH = 1_000, 3  # the work for each part of a round, and how it grows
ENTRIES_PER_WORK = 12
MOST_PROBES = 32
FALSE_FITS = 3  # programs that fit only the probes, before a row that they miss joins them
NOISY_SUBSETS, NOISY_PROBES = 4, 6
MOST_NOISE = 0.3  # a program that misses a larger share of the rows has not found the rule
PAIRS_IN_RUN = 1 << 17
CALL_WORK, INDEX_WORK = 8, 0.03  # for a call of the kernel, and for each entry indexed

Stream = Iterator[Program | None]


def descend(problem: Problem) -> Stream:
    """One wrong label spoils a deduction, so noisy rows are tried in several small subsets."""
    subsets = [probe_rows(problem)]
    if problem.noisy:
        rows = probe_rows(problem, max(PROBES, NOISY_SUBSETS * NOISY_PROBES))
        starts = range(0, max(len(rows) - NOISY_PROBES, 0) + 1, NOISY_PROBES)
        subsets = [rows[start : start + NOISY_PROBES] for start in starts]
    searches = [_refined(problem, subset) for subset in subsets]
    spent = dict.fromkeys(range(len(searches)), 0)
    while spent:
        # Labels are often clean, so the first subset has the largest share.
        turn, before = min(spent, key=lambda n: spent[n] * (n + 1)), problem.budget.work
        try:
            program = next(searches[turn])
        except StopIteration:
            del spent[turn]
            continue
        spent[turn] += problem.budget.work - before + 1
        yield program


def _refined(problem: Problem, probes: list[int]) -> Stream:
    while len(probes) <= MOST_PROBES:
        missed = yield from Descent(problem, probes).search()
        if missed is None or missed in probes:
            return
        probes = [*probes, missed]


class Descent:
    """Works in rounds: each grows the bank, and then tries contexts on it, cheapest first."""

    def __init__(self, problem: Problem, probes: Sequence[int]) -> None:
        self.problem, self.budget = problem, problem.budget
        self.bank = bank_on(problem, probes)
        self.contexts = Contexts(problem, self.bank)
        # A last step of one slot is left to the bank, which need only be one node larger.
        self.last_steps = [step for step in self.contexts.forms if step.others]
        costs = (s.choice.bits + problem.grammar.least_bits(*s.others) for s in self.last_steps)
        self.least_step = min(costs, default=0)
        self.indexes: dict[str, _kernel.Index] = {}
        self._was_cut_short = False  # in this round, for want of allowance
        self._shortest = problem.progress.ceiling + 1
        self._solved_below: dict[Step, int] = {}

    @property
    def ceiling(self) -> int:
        return min(self.problem.progress.ceiling, self._shortest - 1)

    def search(self) -> Generator[Program | None, None, int | None]:
        """Returns a row that the probes lack, if programs keep fitting them and no other rows."""
        problem, false_fits = self.problem, set[Program]()
        for program in self._rounds():
            if not program or problem.bits(program) > self.ceiling:
                self.budget.spend(program.size if program else 0)
                yield None
                continue
            yield program
            misses = problem.misses(program)
            if len(misses) <= problem.noisy * MOST_NOISE * len(problem.rows):
                self._shortest = problem.bits(program)
                continue
            false_fits.add(program)
            if len(false_fits) == FALSE_FITS:
                return misses[0]
        return None

    def _rounds(self) -> Stream:
        allowance, has_grown = FIRST_ALLOWANCE, True
        try:
            while self.last_steps and (has_grown or self._was_cut_short):
                has_grown = yield from self._grow_bank(allowance)
                self._was_cut_short = False
                self._index(ENTRIES_PER_WORK * allowance)
                yield from self._outer_constants()
                yield from self._look_up(allowance)
                yield from self._scan(allowance)
                allowance *= GROWTH
        finally:
            for store in self.contexts.stores.values():
                store.clear()

    def _grow_bank(self, allowance: int) -> Generator[None, None, bool]:
        """Until it is as large as the round can use. False if it will never grow again."""
        bank, end = self.bank, self.budget.work + allowance
        slots = (slot for step in self.last_steps for slot in step.choice.slots)
        sorts = [slot for slot in dict.fromkeys(slots) if slot in self.problem.grammar.sorts]
        self.budget.spend(20)
        if not sorts or all(map(bank.is_exhausted, sorts)):
            return False
        while self.budget.work < end:
            sort = min(sorts, key=bank.level)
            if bank.level(sort) >= self.ceiling or bank.engine.is_full:
                return False
            if len(bank.store(sort)) >= ENTRIES_PER_WORK * allowance:
                break
            bank.step(sort)
            yield None
        return True

    def _index(self, most: int) -> None:
        for sort in self.contexts.stores:
            store, had = self.bank.store(sort), len(self.indexes.get(sort, ()))
            size = min(len(store.table), most) if store.type is Type.WORD else 0
            growth = _kernel.index_size(size) - _kernel.index_size(had)
            if size > had and self.contexts.engine.reserve(growth):
                self.budget.spend(CALL_WORK + INDEX_WORK * size)
                self.indexes.pop(sort, None)
                self.indexes[sort] = _kernel.Index(store.table, size, self.problem.semantics.width)

    def _within(self, sort: str, cost: int) -> int:
        """How many indexed entries cost at most this."""
        index = self.indexes.get(sort)
        return min(len(index), self.bank.store(sort).packed_within(cost)) if index else 0

    def _look_up(self, allowance: int) -> Stream:
        """By the cost of the context, each once its parents are kept."""
        end = self.budget.work + allowance
        for cost in count(1):
            if cost > self.ceiling or not (yield from self.contexts.keep(cost - self.least_step)):
                return
            yield None
            for step in self.last_steps:
                for block, _ in self.contexts.blocks(step, cost):
                    if limit := self._within(step.hole, self.ceiling - cost):
                        yield from self._entries(step, block, _kernel.look_up_holes, limit)
                    yield from self._constants(step, block, self.ceiling - cost)
            if self.budget.work > end:
                self._was_cut_short = True
                return

    def _outer_constants(self) -> Stream:
        """A constant applied last, to anything new in the bank: the commonest place for one."""
        if not (yield from self.contexts.keep(0)):
            return
        (root,) = self.contexts.stores[self.problem.sort].levels[0]
        for step in self.last_steps:
            if step.sort == self.problem.sort and step.others[0] in self.contexts.stores:
                costs = range(self._solved_below.get(step, 0), self.bank.level(*step.others) + 1)
                self._solved_below[step] = costs.stop
                for cost in costs:
                    most = self.ceiling - cost - step.choice.bits
                    for operands in self.bank.operands(step.choice, 1 - step.position, cost):
                        block = Block(self.contexts.forms[step], [root, operands])
                        yield from self._constants(step, block, most)

    def _scan(self, allowance: int) -> Stream:
        """By the cost of the whole program, since a scan takes longer the more entries it tries."""
        end, keep = self.budget.work + allowance, self.contexts.keep
        lasts = (self.bank.store(s).entry(len(index) - 1) for s, index in self.indexes.items())
        top = max((entry.cost for entry in lasts), default=0)
        levels = {
            (sort, cost): range(self._within(sort, cost - 1), self._within(sort, cost))
            for sort in self.indexes
            for cost in range(1, top + 1)
        }
        holes = {
            cost: [
                (step, held) for step in self.last_steps if (held := levels.get((step.hole, cost)))
            ]
            for cost in range(top, 0, -1)
        }
        for total in count(top + 1):
            deepest = total - top // 2 - 1 - self.least_step
            if total > self.ceiling or not (yield from keep(min(deepest, total - top - 1))):
                return
            for hole_cost, steps in holes.items():
                for step, held in steps:
                    yield from self._scan_level(step, total - hole_cost, hole_cost, held, top)
                if self.budget.work > end:
                    self._was_cut_short = True
                    return

    def _scan_level(self, step: Step, cost: int, hole_cost: int, held: range, top: int) -> Stream:
        """`held` are the indexed entries of the hole's cost."""
        for block, operand_cost in self.contexts.blocks(step, cost):
            # The hole can be taken as the larger operand, and the bank holds anything small whole.
            is_larger = operand_cost <= hole_cost or len({*step.choice.slots}) > 1
            if is_larger and step.choice.bits + operand_cost + hole_cost >= top:
                yield from self._entries(step, block, _kernel.scan_for_holes, held.start, held.stop)

    def _entries(self, step: Step, block: Block, run: Callable[..., Outcome], *ends: int) -> Stream:
        store, index = self.bank.store(step.hole), self.indexes[step.hole]
        for hit in self._hits(block, lambda pairs: run(pairs, index, *ends)):
            yield hit and filled(hit[0], store.entry(hit[1]).program)

    def _constants(self, step: Step, block: Block, most_bits: int) -> Stream:
        if fillers := constant_fillers(self.problem, step.hole):
            for hit in self._hits(block, _kernel.solve_holes):
                yield hit and mended(
                    self.problem, partial(filled, hit[0]), hit[1], hit[2], fillers, most_bits
                )

    def _hits(
        self, block: Block, run: Callable[[Pairs], Outcome]
    ) -> Iterator[tuple[Context, int, int] | None]:
        start, pairs_of = 0, self.contexts.engine.pairs
        while start < block.size:
            if not (pairs := pairs_of(block, range(start, min(start + PAIRS_IN_RUN, block.size)))):
                return
            hits, start, work = run(pairs)
            self.budget.spend(CALL_WORK + work)
            for position, hole, care in hits:
                yield block.program(block.operands(position)), hole, care
            if work > CALL_WORK:
                yield None
