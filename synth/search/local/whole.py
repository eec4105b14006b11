"""The strategy: anneal whole programs, on enough rows to tell them apart."""

from collections.abc import Iterator
from itertools import count, takewhile

from synth.language.program import Program
from synth.search.deduction.rounds import components_on
from synth.search.local.annealing import Annealer
from synth.search.probes import probe_rows, telling_count, with_misses
from synth.search.problem import Problem

MOST_CLASSES = 4
MOST_SHARED = 4  # near misses, whose parts deduction tries first
GRADED_BITS, FEWEST_ROWS, MOST_GRADED_ROWS, MOST_ROWS = 80, 10, 48, 256
NUMBER_ROWS = 20  # a number says less of what is wrong than a text does
MOST_EFFORT = 40  # of the components: it rises by 1 with each run
FEWEST_MISSED = 6  # of the rows, so that mending the best program pays for its bits
SCAN_WORK = 16_000  # before each run


def local_search(problem: Problem) -> Iterator[Program | None]:
    kind, progress = type(problem.goal[0]), problem.progress
    is_graded = kind is not bool and len({*problem.goal}) > min(
        MOST_CLASSES, len(problem.goal) // 4
    )
    fewest = FEWEST_ROWS if kind in (str, tuple) else NUMBER_ROWS
    telling = telling_count(problem, GRADED_BITS, fewest, MOST_GRADED_ROWS)
    rows = probe_rows(problem, telling if is_graded else MOST_ROWS)
    components = components_on(problem, rows[: 6 if is_graded else 24])
    wrap = components.wrapper or (lambda program: program)
    annealer, shown, start = None, None, None
    try:
        for run in takewhile(lambda _: progress.is_open, count(2)):
            yield from components.grow(min(run, MOST_EFFORT), progress.ceiling + 1)
            components.promote(progress.near_misses if run % 2 else ())  # lest all runs be alike
            annealer = annealer or Annealer(components, problem.narrowed(rows), is_graded=is_graded)
            yield from annealer.scan(SCAN_WORK)
            best = progress.best
            if best and best is not shown and 2 * len(problem.misses(best)) < len(problem.rows):
                start, shown = best.children[0] if components.wrapper else best, best
            yield from (program and wrap(program) for program in annealer.run(start))
            progress.near_misses = [wrap(miss.program) for miss in annealer.elite[:MOST_SHARED]]
            yield (nearest := progress.near_misses[0])
            start, more = None, with_misses(problem, rows, nearest, FEWEST_MISSED)
            if len(rows) < len(more) <= MOST_ROWS:
                rows, start = more, annealer.elite[0].program
                annealer = None
    finally:
        components.release()
