"""Classes whose hypothesis is one literal, which is solved for directly."""

from collections.abc import Iterator
from fractions import Fraction

from synth.language.program import Program
from synth.language.rule_codes import GridCode
from synth.language.types import Type, read_bool, read_number
from synth.operators.declaration import Number
from synth.search.problem import Problem
from synth.search.strategies.rules.rowsets import Labelling, Rows, rows_where
from synth.search.strategies.rules.sketches import Writer, column, literal


def conjunction(problem: Problem) -> Iterator[Program | None]:
    """Valiant's elimination, which is exact for right labels; then signs are changed one by one."""
    writer, everything = Writer(problem), (1 << len(problem.rows)) - 1
    labelling = Labelling(
        *(rows_where(goal is side for goal in problem.goal) for side in (True, False))
    )
    holds: dict[tuple[str, bool], Rows] = {}
    for name, cells in zip(
        problem.grammar.columns.names, zip(*problem.rows, strict=True), strict=False
    ):
        problem.budget.spend(0.4 * len(cells))
        flags = list(map(read_bool, cells))
        holds |= {
            (name, sign): rows_where(flag is sign for flag in flags) for sign in (False, True)
        }

    def cost(signs: frozenset[tuple[str, bool]]) -> float:
        problem.budget.spend(10 + len(signs) * (0.1 + len(problem.rows) / 10_000))
        rows = everything
        for sign in signs:
            rows &= holds[sign]
        return len(signs) + problem.price(labelling.misses(rows))

    wanted = labelling.holds.bit_count()
    yield writer.program(("false",))
    for doubted in (0, wanted // 3)[: 1 + problem.noisy] if wanted else ():
        best = frozenset(s for s in holds if (labelling.holds & ~holds[s]).bit_count() <= doubted)
        signs = None
        while best != signs:
            signs = best
            options = (signs ^ {s} for s in holds if (s[0], not s[1]) not in signs)
            best = min([signs, *options], key=cost)
            yield None
        yield writer.program(("all_hold", literal(tuple(s for s in holds if s in best))))


def grid_threshold(problem: Problem) -> Iterator[Program | None]:
    """For each column, the gap with the fewest errors, and a point of the grid in it."""
    writer = Writer(problem)
    grids = [t.code for t in problem.grammar.terminals.values() if isinstance(t.code, GridCode)]
    for name, cells in zip(
        problem.grammar.columns.names, zip(*problem.rows, strict=True), strict=False
    ):
        pairs = zip(map(read_number, cells), problem.goal, strict=True)
        line = sorted((value, goal is True) for value, goal in pairs if value is not None)
        problem.budget.spend(4 * len(cells))
        for grid in grids if line else ():
            step = _best_step(line, grid.steps)
            yield writer.program(
                ("reaches", column(name, Type.NUMBER), literal((step, grid.steps)))
            )


def _best_step(line: list[tuple[Number, bool]], steps: int) -> int:
    """Cuts are tried in order of their errors, until one has a point of the grid in it."""
    misses, cuts = 0, [(0, 0)]
    for below, (_, wanted) in enumerate(line, start=1):
        misses += 1 if wanted else -1
        cuts.append((misses, below))
    for _, below in sorted(cuts):
        low = line[below - 1][0] if below else -1
        high = line[below][0] if below < len(line) else 2
        if low < high and (step := halve(Fraction(low), Fraction(high), steps)) is not None:
            return step
    return 0


def halve(low: Fraction, high: Fraction, steps: int) -> int | None:
    """A k with low < k/steps ≤ high, if there is one, in at most ⌈lg(steps + 2)⌉ halvings."""
    first, last = 0, steps
    while first <= last:
        middle = (first + last) // 2
        if middle <= low * steps:
            first = middle + 1
        elif middle > high * steps:
            last = middle - 1
        else:
            return middle
    return None
