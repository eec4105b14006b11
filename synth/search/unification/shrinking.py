"""Shortening a program: each subtree gives way to a shorter one that keeps the results."""

from collections.abc import Callable, Iterator
from itertools import islice
from operator import itemgetter

from synth.language.program import Program
from synth.language.types import Value
from synth.operators.semantics import applied
from synth.search.bank import Entry
from synth.search.probes import spread
from synth.search.problem import Problem

PROBES = 8
SMALLEST = 6  # nodes; the bank finds smaller programs by itself
BANK_WORK = 6_000
MOST_WORK = 30_000  # on one program
MOST_SUBSTITUTES = 12  # of the cheapest entries, tried in place of every subtree

Context = Callable[[int, Value], Value]
"""The whole program's value on a probe row, given one subtree's."""


def shrink_best(problem: Problem) -> Iterator[Program | None]:
    """Watches for fits from any strategy, for as long as a shorter one may exist."""
    seen, shrinker = None, None
    while problem.progress.is_open:
        best = problem.progress.best
        if best and best is not seen and best.size >= SMALLEST and not problem.misses(best):
            shrinker = shrinker or Shrinker(problem)
            best = shrinker.shrink(best)
            yield best
        seen = best
        yield None


class Shrinker:
    """The results on unlabelled rows are kept too, since a program may be chosen for them."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.grammar = problem, problem.grammar
        self.rows = [*problem.rows, *problem.unlabelled]
        is_small = len(problem.rows) <= PROBES
        self.probed = (
            problem if is_small else problem.narrowed(spread(range(len(problem.rows)), PROBES))
        )
        self._cheapest: dict[str, list[Entry]] = {}

    def shrink(self, program: Program) -> Program:
        budget = self.problem.budget
        results, wanted = self.problem.values(program, self.rows), self.probed.values(program)
        end = budget.work + MOST_WORK
        has_shrunk = True
        while has_shrunk:
            has_shrunk = False
            for shorter in self._shorter(program, self.problem.sort, lambda _, v: v, wanted):
                if budget.work > end:
                    return program
                if shorter and self._gives(shorter, results):
                    program, has_shrunk = shorter, True
                    break
        return program

    def _gives(self, program: Program, results: tuple[Value, ...]) -> bool:
        run, size = self.problem.semantics.compile(program), program.size
        pairs = enumerate(zip(self.rows, results, strict=True))
        agreed = next((i for i, (row, result) in pairs if run(row) != result), len(results))
        self.problem.budget.spend(size * (5 + 0.6 * agreed))
        return agreed == len(results)

    def _shorter(
        self, node: Program, sort: str, context: Context, wanted: tuple[Value, ...]
    ) -> Iterator[Program | None]:
        """Shorter forms of the subtree that keep the results on the probes, largest parts first."""
        bits = self.grammar.bits(node, sort)
        for substitute, values in self._substitutes(node, sort):
            self.problem.budget.spend(8)
            is_kept = all(context(row, value) == wanted[row] for row, value in enumerate(values))
            yield substitute if is_kept and self.grammar.bits(substitute, sort) < bits else None
        lambdas = self.problem.semantics.operators[node.production].lambdas
        for position, slot in enumerate(self.grammar.choice(sort, node.production).slots):
            child = node.children[position]
            if position not in lambdas and isinstance(child, Program) and child.size > 1:
                inner = self._context(node, position, context)
                for shorter in self._shorter(child, slot, inner, wanted):
                    yield shorter and node.with_child(position, shorter)

    def _substitutes(self, node: Program, sort: str) -> Iterator[tuple[Program, tuple[Value, ...]]]:
        """The cheapest entries, the one with the same values, and the node's near descendants."""
        bank = self.probed.bank
        if sort not in self._cheapest:
            bank.grow(sort, BANK_WORK)
            self._cheapest[sort] = list(islice(bank.entries(sort), MOST_SUBSTITUTES))
        equal = bank.find(sort, self.probed.values(node))
        for entry in [*self._cheapest[sort], *([equal] if equal else [])]:
            yield entry.program, entry.values
        for child in _subtrees(node):
            for descendant in (*_subtrees(child), child):
                if self.grammar.offers(sort, descendant.production):
                    yield descendant, self.probed.values(descendant)

    def _context(self, node: Program, position: int, outer: Context) -> Context:
        semantics, rows = self.problem.semantics, self.probed.rows
        self.problem.budget.spend(node.size * (4 + 0.6 * len(rows)))
        operands = [semantics.argument(node.production, *slot) for slot in enumerate(node.children)]
        arguments = [[operand(row) for operand in operands] for row in rows]
        strict = semantics.operators[node.production].strict
        slots = [itemgetter(slot) for slot in range(len(operands))]
        apply = applied(semantics.meaning(node.production), slots, strict)

        def context(row: int, value: Value) -> Value:
            arguments[row][position] = value
            return outer(row, apply(tuple(arguments[row])))

        return context


def _subtrees(node: Program) -> list[Program]:
    return [child for child in node.children if isinstance(child, Program)]
