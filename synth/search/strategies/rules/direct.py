"""Classes whose hypothesis is one literal, which is solved for directly."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, product

from synth.language.program import Program
from synth.language.rule_codes import GridCode
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.strategies.formulas.formula import column, literal
from synth.search.strategies.rules.features import Context, Quantity


def conjunction(problem: Problem) -> Iterator[Program | None]:
    """Valiant's elimination, which is exact for right labels; then signs are changed one by one."""
    context = Context(problem)
    labelling, wanted = context.yes_and_no, context.yes_and_no.holds.bit_count()
    holds = {
        (name, sign): context.values.where(("equal", column(name, Type.BOOL), literal(sign)))
        for name, sign in product(problem.grammar.columns.names, (False, True))
    }

    def cost(signs: frozenset[tuple[str, bool]]) -> float:
        context.spend(10 + len(signs) * context.count_work)
        rows = context.everything
        for sign in signs:
            rows &= holds[sign]
        return len(signs) + context.price(labelling.misses(rows))

    yield context.writer.program(("false",))
    for doubted in (0, wanted // 3)[: 1 + problem.noisy] if wanted else ():
        best = frozenset(s for s in holds if (labelling.holds & ~holds[s]).bit_count() <= doubted)
        signs = None
        while best != signs:
            signs = best
            options = (signs ^ {s} for s in holds if (s[0], not s[1]) not in signs)
            best = min([signs, *options], key=cost)
            yield None
        yield context.writer.program(("all_hold", literal(tuple(s for s in holds if s in best))))


def grid_threshold(problem: Problem) -> Iterator[Program | None]:
    """For each column, the gap with the fewest errors that has a point of the grid in it."""
    context = Context(problem)
    grids = [t.code for t in problem.grammar.terminals.values() if isinstance(t.code, GridCode)]
    for number, grid in product(map(column, problem.grammar.columns.names), grids):
        values, wanted = Quantity(context, number).line(context.yes_and_no)
        ends = [-1, *values, 2]
        misses = list(accumulate((1 if is_wanted else -1 for is_wanted in wanted), initial=0))
        gaps = (ends[at : at + 2] for at in sorted(range(len(misses)), key=misses.__getitem__))
        steps = (halve(Fraction(lo), Fraction(hi), grid.steps) for lo, hi in gaps if lo < hi)
        step = next((step for step in steps if step is not None), 0)
        yield context.writer.program(("reaches", number, literal((step, grid.steps))))


def halve(low: Fraction, high: Fraction, steps: int) -> int | None:
    """A k with low < k/steps ≤ high, if there is one, in at most ⌈lg(steps + 2)⌉ halvings."""
    first, last = 0, steps
    while first <= last:
        middle = (first + last) // 2
        if low * steps < middle <= high * steps:
            return middle
        first, last = (middle + 1, last) if middle <= low * steps else (first, middle - 1)
    return None
