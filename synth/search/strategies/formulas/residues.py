"""Polynomials modulo m, by Gaussian elimination, for operators that add and multiply residues.

No residue is nearer to the goal than another, so nothing else can lead a search to a long one.
"""

from collections.abc import Iterator
from itertools import chain, combinations_with_replacement, islice, product
from math import prod

import numpy as np

from synth.language.program import Program
from synth.search.deduction.components import Components
from synth.search.probes import probe_rows
from synth.search.problem import Problem
from synth.search.strategies.formulas import RING
from synth.search.strategies.formulas.congruences import eliminated

MOST_ROWS, SPARE_ROWS = 100, 5  # the spare ones tell a solution from chance
MOST_DEGREE, MOST_CONSTANTS = 12, 60


def polynomial(problem: Problem) -> Iterator[Program | None]:
    probed = problem.narrowed(probe_rows(problem, MOST_ROWS))
    plus, times = (problem.semantics.playing(problem.sort, role)[0] for role in RING)
    modulus = problem.semantics.operators[plus.production].modulus
    components = Components(probed, probed.rows)
    yield from components.grow(0.5, problem.progress.ceiling)
    leaves = [e for e in components.indexes[problem.sort].entries if e.program.size == 1]
    variables = [leaf for leaf in leaves if leaf.reads and {*map(type, leaf.values)} == {int}]
    known = {leaf.values[0]: leaf.program for leaf in reversed(leaves) if not leaf.reads}
    if not variables or {*map(type, probed.goal)} != {int} or len(probed.rows) <= SPARE_ROWS:
        return

    def number(value: int) -> Program | None:
        """A literal, or else sums and products of them."""
        if literal := components.constant(problem.sort, value):
            return Program(*literal.program)
        for _ in range(3):
            if value in known:
                break
            short = list(known.items())[:MOST_CONSTANTS]
            problem.budget.spend(3 * len(short) * len(known))
            for (a, left), (b, right) in product(list(known.items())[: 50 * MOST_CONSTANTS], short):
                known.setdefault((a + b) % modulus, plus(left, right))
                known.setdefault(a * b % modulus, times(left, right))
        return known.get(value)

    def horner(weights: dict[tuple[int, ...], int]) -> Program | None:
        """Takes out the commonest variable, again and again. None if a weight cannot be written."""
        if not (used := [variable for monomial in weights for variable in {*monomial}]):
            return number(weights.get((), 0))
        first = max(sorted({*used}), key=used.count)
        rest = {monomial: weight for monomial, weight in weights.items() if first not in monomial}
        places = {m: m.index(first) for m in weights if first in m}
        inner = {m[:place] + m[place + 1 :]: weights[m] for m, place in places.items()}
        term = variables[first].program
        if inner != {(): 1}:
            term = (factor := horner(inner)) and times(term, factor)
        return (term and (others := horner(rest)) and plus(term, others)) if rest else term

    degrees = (combinations_with_replacement(range(len(variables)), n) for n in range(MOST_DEGREE))
    monomials = list(islice(chain.from_iterable(degrees), len(probed.rows) - SPARE_ROWS))
    rows = zip(probed.goal, *(variable.values for variable in variables), strict=True)
    table = [[*(prod(row[v] for v in m) for m in monomials), goal] for goal, *row in rows]
    system = (np.array(table, dtype=object) % modulus).astype(int if modulus < 2**24 else object)
    problem.budget.spend(2 * system.size)
    weights = eliminated(system, modulus)
    if not ((system[:, :-1] @ weights - system[:, -1]) % modulus).any():
        yield horner({m: w for m, w in zip(monomials, weights.tolist(), strict=True) if w})
