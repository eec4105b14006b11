"""The strategy: anneal whole programs, on enough rows to tell them apart."""

from collections.abc import Iterator

from synth.language.program import Program
from synth.search.deduction.rounds import components_on
from synth.search.local.annealing import Annealer
from synth.search.local.closeness import Closeness
from synth.search.probes import probe_rows, telling_count
from synth.search.problem import Problem

MOST_CLASSES = 4
GRADED_BITS, FEWEST_ROWS, MOST_GRADED_ROWS, MOST_ROWS = 80, 10, 48, 256
NUMBER_ROWS = 20  # a number says less of what is wrong than a text does
MOST_EFFORT, EFFORT_PER_RUN = 40, 1.0
SCAN_WORK = 8_000  # before each run


def local_search(problem: Problem) -> Iterator[Program | None]:
    is_graded = (
        len(set(problem.goal)) > min(MOST_CLASSES, len(problem.goal) // 4)
        and type(problem.goal[0]) is not bool
    )
    fewest = FEWEST_ROWS if type(problem.goal[0]) in (str, tuple) else NUMBER_ROWS
    count = (
        telling_count(problem, GRADED_BITS, fewest, MOST_GRADED_ROWS) if is_graded else MOST_ROWS
    )
    rows = probe_rows(problem, count)
    components = components_on(problem, rows[: 8 if is_graded else 24])
    annealer, effort, shown, start = None, 1.0, None, None
    try:
        while problem.progress.is_open:
            if effort < MOST_EFFORT:
                effort += EFFORT_PER_RUN
                yield from components.grow(effort, problem.progress.ceiling + 1)
            if annealer is None:
                closeness = Closeness(
                    {n: problem.goal[row] for n, row in enumerate(rows)}, is_graded=is_graded
                )
                annealer = Annealer(
                    components, problem.sort, [problem.rows[r] for r in rows], closeness, len(rows)
                )
            yield from annealer.scan(dict(enumerate(components.problem.goal)), SCAN_WORK)
            if (
                problem.progress.best is not shown
                and problem.progress.best
                and 2 * len(problem.misses(problem.progress.best)) < len(problem.rows)
            ):
                start = shown = problem.progress.best
            yield from annealer.run(start)
            yield (nearest := annealer.elite[0]).program
            start, missed = None, problem.misses(nearest.program)
            if missed and not set(missed) & set(rows) and len(rows) < MOST_ROWS:
                rows, annealer, start = [*rows, *missed[:4]], None, nearest.program
    finally:
        components.release()
