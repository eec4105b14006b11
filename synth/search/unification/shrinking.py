"""Shortening a program: each subtree gives way to a shorter one that keeps the results."""

from collections.abc import Iterator
from itertools import islice, takewhile

from synth.language.program import Program
from synth.search.bank import Vector
from synth.search.local.evaluation import Evaluation, Site
from synth.search.probes import bank_on, probe_rows
from synth.search.problem import Problem

SMALLEST = 6  # nodes; the bank finds smaller programs by itself
BANK_WORK, BANK_ENTRIES = 6_000, 2_000  # a bank that others have grown this far is left as it is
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
        self.rows = [*problem.rows, *problem.unlabelled]
        self.bank = bank_on(problem, probe_rows(problem))
        self.evaluation = Evaluation(problem.semantics, self.bank.rows, problem.budget)
        self._cheapest: dict[str, list[Program]] = {}

    def shrink(self, program: Program) -> Program:
        """The largest parts are tried first."""
        problem, end = self.problem, self.problem.budget.work + MOST_WORK
        results = problem.values(program, self.rows)
        shorter: Program | None = program
        while shorter:
            program = shorter
            sites = Site(program, problem.sort).walk(problem.semantics)
            in_time = takewhile(lambda _: problem.budget.work < end, sites)
            forms = (form for site in in_time for form in self._shorter(program, site))
            shorter = next((form for form in forms if self._gives(form, results)), None)
        return program

    def _gives(self, program: Program, results: Vector) -> bool:
        run = self.problem.semantics.compile(program)
        pairs = enumerate(zip(self.rows, results, strict=True))
        agreed = next((i for i, (row, result) in pairs if run(row) != result), len(results))
        self.problem.budget.spend(program.size * (5 + 0.6 * agreed))
        return agreed == len(results)

    def _shorter(self, program: Program, site: Site) -> Iterator[Program]:
        """The program with a shorter node at the site, and the same results on the probes."""
        if site.is_inside or type(site.node) is not Program or site.node.size == 1:
            return
        of, context = self.evaluation.of, self.evaluation.context(site)
        bits = {n: self.grammar.bits(n, site.slot) for n in (site.node, *self._substitutes(site))}
        live = [(n, of(n)) for n in sorted(bits, key=bits.__getitem__) if bits[n] < bits[site.node]]
        self.problem.budget.spend(4 * len(bits))
        for row in range(len(self.bank.rows)):
            wanted, results = of(program)[row], context(row, [values[row] for _, values in live])
            live = [pair for pair, result in zip(live, results, strict=True) if result == wanted]
            if not live:
                return
        yield from (site.replaced(node) for node, _ in live)

    def _substitutes(self, site: Site) -> Iterator[Program]:
        """The cheapest entries, the one with the same values, and the node's near descendants."""
        sort, semantics = site.slot, self.problem.semantics
        if sort not in self._cheapest:
            if len(self.bank.store(sort)) < BANK_ENTRIES:
                self.bank.grow(sort, BANK_WORK)
            entries = islice(self.bank.entries(sort), MOST_SUBSTITUTES)
            self._cheapest[sort] = [entry.program for entry in entries]
        yield from self._cheapest[sort]
        values = self.evaluation.of(site.node)
        if equal := self.bank.find(
            sort, tuple([values[row] for row in range(len(self.bank.rows))])
        ):
            yield equal.program
        for child in site.children(semantics):
            for part in (child, *child.children(semantics)):
                if type(part.node) is Program and self.grammar.offers(sort, part.node.production):
                    yield part.node
