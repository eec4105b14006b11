"""Polynomials modulo m, by Gaussian elimination, for operators that add and multiply residues.

No residue is nearer to the goal than another, so nothing else can lead a search to a long one.
"""

from collections.abc import Iterator
from itertools import chain, combinations_with_replacement, islice, product
from math import gcd, prod

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.search.bank import Entry
from synth.search.deduction.components import Components
from synth.search.probes import probe_rows
from synth.search.problem import Problem
from synth.search.strategies.formulas import RING

MOST_ROWS, SPARE_ROWS = 100, 5  # the spare ones tell a solution from chance
MOST_DEGREE, MOST_CONSTANTS = 12, 60

Powers = tuple[int, ...]  # of variables, by number
Weights = dict[Powers, int]


def polynomial(problem: Problem) -> Iterator[Program | None]:
    probed = problem.narrowed(probe_rows(problem, MOST_ROWS))
    plus, times = (problem.semantics.playing(problem.sort, role)[0] for role in RING)
    modulus = problem.semantics.operators[plus.production].modulus
    components = Components(probed, probed.rows)
    yield from components.grow(0.5, problem.progress.ceiling)
    leaves = [e for e in components.indexes[problem.sort].entries if e.program.size == 1]
    variables = [leaf for leaf in leaves if leaf.reads and {*map(type, leaf.values)} == {int}]
    if not variables or {*map(type, probed.goal)} != {int}:
        return
    basis = Basis(modulus, probed)
    degrees = (combinations_with_replacement(range(len(variables)), n) for n in range(MOST_DEGREE))
    for monomial in islice(chain.from_iterable(degrees), max(len(probed.rows) - SPARE_ROWS, 0)):
        basis.add(
            monomial,
            [prod([variables[v].values[r] for v in monomial]) for r in range(len(probed.rows))],
        )
        rest, weights = basis.reduced(list(probed.goal), {})
        if not any(rest):
            constants = [leaf for leaf in leaves if not leaf.reads]
            writer = Writer(components, plus, times, modulus, variables, constants)
            yield writer.horner({m: -weight % modulus for m, weight in weights.items() if weight})
            return
        yield None


class Basis:
    """Vectors in echelon form, each as a weighted sum of monomials. Only units are pivots."""

    def __init__(self, modulus: int, problem: Problem) -> None:
        self.modulus, self.budget = modulus, problem.budget
        self._pivots: list[tuple[int, list[int], Weights]] = []

    def reduced(self, vector: list[int], weights: Weights) -> tuple[list[int], Weights]:
        m = self.modulus
        self.budget.spend(0.2 * len(vector) * len(self._pivots))
        for row, pivot, own in self._pivots:
            if factor := vector[row] % m:
                vector = [(a - factor * b) % m for a, b in zip(vector, pivot, strict=True)]
                weights = weights | {
                    k: (weights.get(k, 0) - factor * w) % m for k, w in own.items()
                }
        return [a % m for a in vector], weights

    def add(self, monomial: Powers, values: list[int]) -> None:
        vector, weights = self.reduced(values, {monomial: 1})
        if (
            row := next((r for r, a in enumerate(vector) if gcd(a, self.modulus) == 1), None)
        ) is not None:
            unit = pow(vector[row], -1, self.modulus)
            self._pivots.append(
                (row, [a * unit for a in vector], {k: w * unit for k, w in weights.items()})
            )


class Writer:
    def __init__(
        self,
        components: Components,
        plus: Choice,
        times: Choice,
        modulus: int,
        variables: list[Entry],
        constants: list[Entry],
    ) -> None:
        self.components, self.plus, self.times = components, plus, times
        self.modulus, self.variables = modulus, variables
        self._numbers = {entry.values[0]: entry.program for entry in reversed(constants)}

    def horner(self, weights: Weights) -> Program | None:
        """Takes out the commonest variable, again and again. None if a weight cannot be written."""
        used = [variable for monomial in weights for variable in {*monomial}]
        if not used:
            return self._number(weights.get((), 0))
        first = max(sorted({*used}), key=used.count)
        inner = {
            m[: m.index(first)] + m[m.index(first) + 1 :]: w
            for m, w in weights.items()
            if first in m
        }
        rest = {monomial: weight for monomial, weight in weights.items() if first not in monomial}
        term = self.variables[first].program
        if inner != {(): 1}:
            term = (factor := self.horner(inner)) and self.times(term, factor)
        others = self.horner(rest) if rest else None
        return (others and term and self.plus(term, others)) if rest else term

    def _number(self, number: int) -> Program | None:
        """A literal, or else sums and products of them."""
        components, known = self.components, self._numbers
        if literal := components.constant(components.problem.sort, number):
            return Program(*literal.program)
        for _ in range(3):
            if number in known:
                break
            short = list(known.items())[:MOST_CONSTANTS]
            components.budget.spend(3 * len(short) * len(known))
            for (a, left), (b, right) in product(list(known.items())[: 50 * MOST_CONSTANTS], short):
                known.setdefault((a + b) % self.modulus, self.plus(left, right))
                known.setdefault(a * b % self.modulus, self.times(left, right))
        return known.get(number)
