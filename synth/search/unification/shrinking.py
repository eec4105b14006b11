"""Shortening a program: each subtree gives way to a shorter one that keeps the results."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile

from synth.language.program import Program
from synth.search.local.evaluation import Evaluation, Site
from synth.search.probes import bank_on, spread
from synth.search.problem import Problem

PROBES = 8
SMALLEST = 6  # nodes; the bank finds smaller programs by itself
BANK_WORK = 6_000
MOST_WORK = 30_000  # on one program
MOST_SUBSTITUTES = 12  # of the cheapest entries, tried in place of every subtree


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
        rows = [*problem.rows, *problem.unlabelled]
        self.probes = spread(range(len(problem.rows)), PROBES)
        self.rows = list(dict.fromkeys([*self.probes, *range(len(rows))]))
        self.bank = bank_on(problem, self.probes)
        self.evaluation = Evaluation(problem.semantics, rows, problem.budget)
        self._cheapest: dict[str, list[Program]] = {}

    def shrink(self, program: Program) -> Program:
        """The largest parts are tried first."""
        problem, end = self.problem, self.problem.budget.work + MOST_WORK
        shorter: Program | None = program
        while shorter:
            program = shorter
            sites = Site(program, problem.sort).walk(problem.semantics)
            in_time = takewhile(lambda _: problem.budget.work < end, sites)
            shorter = next(filter(None, map(partial(self._shorter, program), in_time)), None)
        return program

    def _shorter(self, program: Program, site: Site) -> Program | None:
        if site.is_inside or type(site.node) is not Program or site.node.size == 1:
            return None
        of, context = self.evaluation.of, self.evaluation.context(site)
        bits = {node: self.grammar.bits(node, site.slot) for node in self._substitutes(site)}
        limit, wanted = self.grammar.bits(site.node, site.slot), of(program)
        live = [
            (node, of(node)) for node in sorted(bits, key=bits.__getitem__) if bits[node] < limit
        ]
        self.problem.budget.spend(4 * len(bits))
        for row in self.rows:
            results = context(row, [values[row] for _, values in live])
            if not (live := [p for p, r in zip(live, results, strict=True) if r == wanted[row]]):
                return None
        return site.replaced(live[0][0])

    def _substitutes(self, site: Site) -> Iterator[Program]:
        """The cheapest entries, the one with the same values, and the node's near descendants."""
        sort, semantics = site.slot, self.problem.semantics
        if sort not in self._cheapest:
            self.bank.grow(sort, BANK_WORK)
            entries = islice(self.bank.entries(sort), MOST_SUBSTITUTES)
            self._cheapest[sort] = [entry.program for entry in entries]
        yield from self._cheapest[sort]
        values = self.evaluation.of(site.node)
        if equal := self.bank.find(sort, tuple([values[row] for row in self.probes])):
            yield equal.program
        for child in site.children(semantics):
            for part in (child, *child.children(semantics)):
                if type(part.node) is Program and self.grammar.offers(sort, part.node.production):
                    yield part.node
