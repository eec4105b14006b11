"""Finding one conjunction of tests, by beam search."""

from collections.abc import Sequence
from functools import reduce
from math import sqrt
from operator import and_
from typing import NamedTuple, TypeAlias

from synth.language.grammar import NEVER
from synth.search.strategies.rules.features import Context, Test
from synth.search.strategies.rules.rowsets import Labelling, Rows

Conjunction: TypeAlias = tuple[Test, ...]

CONNECTIVE_BITS = 2
BITS_PER_ROW = 14  # generous, as a term that does not pay for itself is pruned later
SHORTLIST = 60  # dear tests that a search keeps, besides the cheapest
CHEAPEST = 400


class Effort(NamedTuple):
    width: int  # of the beam
    depth: int  # the most tests in a term
    caution: float  # how many rows rightly covered make up for one wrongly covered
    plain: bool = False  # derived tests are many, and some fit by chance: leave them out


def covered(term: Sequence[Test], rows: Rows) -> Rows:
    return reduce(and_, [test.rows for test in term], rows)


def find_conjunction(
    context: Context, tests: Sequence[Test], labelling: Labelling, negated: bool, effort: Effort
) -> Conjunction | None:
    """The conjunction that covers the most wanted rows, and few others, for its bits."""
    tests = [test for test in tests if test.bits[negated] < NEVER and test.rows & labelling.holds]
    prior = labelling.holds.bit_count() / (labelling.holds | labelling.fails).bit_count()
    tests = _shortlist(context, tests, labelling, prior)
    masks = [test.rows for test in tests]
    charges = [
        (test.bits[negated] + CONNECTIVE_BITS) / BITS_PER_ROW / context.repeats for test in tests
    ]
    best: Conjunction | None = None
    best_score = 0.0 if context.problem.noisy else -float(effort.caution) / 2
    beam: list[tuple[Conjunction, Labelling, float]] = [((), labelling, 0.0)]
    for _ in range(effort.depth):
        children = []
        for term, (holds, fails), charge in beam:
            context.spend(20 + len(tests) * (0.4 + 2 * context.count_work))
            right = [(holds & mask).bit_count() for mask in masks]
            wrong = [(fails & mask).bit_count() for mask in masks]
            wrong_before, floor = fails.bit_count(), best_score + charge
            useful = [
                (p, n, c, i)
                for i, (p, n, c) in enumerate(zip(right, wrong, charges, strict=True))
                if n < wrong_before and p - c > floor and p
            ]
            if not useful:
                continue
            score, i = max([(p - effort.caution * n - c, -i) for p, n, c, i in useful])
            if score > floor:
                best, best_score = (*term, tests[-i]), score - charge
            promise = [
                ((prior * (p + n) - p + c / 2) / sqrt(p + n), i) for p, n, c, i in useful if n
            ]
            for rank, i in _varied(sorted(promise), tests, effort.width):
                part = Labelling(holds & masks[i], fails & masks[i])
                children.append((rank, (*term, tests[i]), part, charge + charges[i]))
        children.sort(key=lambda child: child[0])
        distinct = {child[2]: child[1:] for child in reversed(children)}
        beam = [distinct[part] for part in dict.fromkeys(c[2] for c in children)][: effort.width]
    return best


def _varied(
    ranked: Sequence[tuple[float, int]], tests: Sequence[Test], most: int
) -> list[tuple[float, int]]:
    """The first few, with only one of the many like thresholds on a quantity."""
    kept: dict[object, tuple[float, int]] = {}
    for entry in ranked:
        test = tests[entry[1]]
        kept.setdefault(id(test.sketches) if test.rough else test, entry)
        if len(kept) == most:
            break
    return list(kept.values())


def _shortlist(
    context: Context, tests: list[Test], labelling: Labelling, prior: float
) -> list[Test]:
    """The tests that came first, which are the plainest, and the most telling of the others."""
    if len(tests) <= CHEAPEST + SHORTLIST:
        return tests
    others = tests[CHEAPEST:]
    context.spend(len(others) * (0.5 + 2 * context.count_work))
    right = [(labelling.holds & test.rows).bit_count() for test in others]
    wrong = [(labelling.fails & test.rows).bit_count() for test in others]
    promise = [
        ((prior * (p + n) - p) / sqrt(p + n), i)
        for i, (p, n) in enumerate(zip(right, wrong, strict=True))
    ]
    return tests[:CHEAPEST] + [others[i] for _, i in _varied(sorted(promise), others, SHORTLIST)]
