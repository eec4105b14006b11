"""Deduce from a few rows, check on all, and add a row that the program misses."""

import random
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from synth.language.program import Program
from synth.search.budget import SECOND
from synth.search.plausibility import searchable
from synth.search.problem import Problem
from synth.search.shapes import shape
from synth.search.strategies.text.deduction import Deduction
from synth.search.strategies.text.rivals import Witness
from synth.search.strategies.text.targets import Target
from synth.search.strategies.text.vocabulary import vocabulary_of

FIRST_ROWS = 4
FIRST_NOISY_ROWS = 2
MOST_ROWS = 10
MOST_WITNESSES = 24
MOST_UNLABELLED = 30
LONGEST_OUTPUT = 2000
EXACT_WORK = 1.0 * SECOND
NOISY_WORK = 0.03 * SECOND  # for the first subset; it doubles after every few
NOISY_SUBSETS = 12
SUBSETS_AT_ONE_WORK = 3


def from_few_rows(problem: Problem) -> Iterator[Program | None]:
    return _noisy(problem) if problem.noisy else _exact(problem, EXACT_WORK)


def _exact(problem: Problem, work: float) -> Iterator[Program | None]:
    usable = _usable(problem)
    if not usable:
        vocabulary = vocabulary_of(problem.semantics, problem.sort)
        yield vocabulary.write(problem.sort, "").node
        return
    rows = _varied(problem, usable)[:FIRST_ROWS]
    while len(rows) <= MOST_ROWS:
        best = yield from _deduce(problem, rows, work)
        missed = [row for row in problem.misses(best) if row in usable] if best else []
        if not missed:
            return
        rows.append(missed[0])


def _noisy(problem: Problem) -> Iterator[Program | None]:
    """Any row may be mislabelled, so a missed row stays only if it leads to a better program."""
    usable, draw = _usable(problem), random.Random(0)
    if not usable:
        return
    is_usable = set(usable)
    for attempt in range(NOISY_SUBSETS):
        work = NOISY_WORK * 2 ** (attempt // SUBSETS_AT_ONE_WORK)
        rows = draw.sample(usable, min(FIRST_NOISY_ROWS, len(usable)))
        best = yield from _deduce(problem, rows, work)
        failures = 0
        while best and failures < SUBSETS_AT_ONE_WORK - 1 and len(rows) < MOST_ROWS:
            if not (missed := [row for row in problem.misses(best) if row in is_usable]):
                return
            more = [*rows, draw.choice(missed)]
            better = yield from _deduce(problem, more, work)
            if better and problem.cost(better) < problem.cost(best):
                rows, best = more, better
            else:
                failures += 1


def _deduce(
    problem: Problem, rows: Sequence[int], work: float
) -> Generator[Program | None, None, Program | None]:
    """Yields programs that fit these rows, and returns the best on all rows.

    It stops early when an exact problem has a row that ought to join them.
    """
    leading = sorted(rows, key=lambda row: _intricacy(problem, row), reverse=True)
    unlabelled = () if problem.noisy else problem.unlabelled[:MOST_UNLABELLED]
    few = replace(problem.narrowed(leading, exact=True), unlabelled=unlabelled)
    deduction = Deduction(few, _witnesses(problem, rows), _exact)
    best = None
    for found in deduction.programs(work, lambda: problem.progress.ceiling):
        program = found and _allowing_for_empty(problem, found)
        yield program
        if program and (best is None or problem.cost(program) < problem.cost(best)):
            best = program
        elif (
            best
            and not found
            and not problem.noisy
            and any(problem.goal[row] for row in problem.misses(best))
        ):
            break
    return best


def _intricacy(problem: Problem, row: int) -> tuple[int, int]:
    """The output made of the most stretches of its input shows the most about the program."""
    goal = problem.goal[row]
    return len(Target([searchable(problem.rows[row])], goal).seeds), len(goal)


def _allowing_for_empty(problem: Problem, program: Program) -> Program:
    """`program or else ""`, if it fails on rows whose output is empty."""
    fallbacks = problem.choices("or_else")
    empty = [problem.rows[row] for row in problem.misses(program) if problem.goal[row] == ""]
    if fallbacks and None in problem.values(program, empty):
        vocabulary = vocabulary_of(problem.semantics, problem.sort)
        if isinstance(nothing := vocabulary.write(fallbacks[0].slots[1], "").node, Program):
            return fallbacks[0](program, nothing)
    return program


def _usable(problem: Problem) -> list[int]:
    """The rows that have an output to deduce from."""
    goals = enumerate(problem.goal)
    return [row for row, goal in goals if isinstance(goal, str) and 0 < len(goal) <= LONGEST_OUTPUT]


def _varied(problem: Problem, rows: Sequence[int]) -> list[int]:
    """The rows, with the first of each shape before the others."""
    if len(rows) <= FIRST_ROWS:
        return list(rows)
    firsts = {shape(f"{problem.rows[row]}{problem.goal[row]}"): row for row in reversed(rows[:100])}
    return list(dict.fromkeys([*sorted(firsts.values()), *rows]))


def _witnesses(problem: Problem, examples: Sequence[int]) -> list[Witness]:
    pairs = enumerate(zip(problem.rows, problem.goal, strict=True))
    others = (Witness(*pair) for row, pair in pairs if row not in examples)
    return [w for w in others if w.goal is None or isinstance(w.goal, str)][:MOST_WITNESSES]
