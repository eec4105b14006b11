"""Grow the bank on a few probe rows until it holds the goal; a failing row joins the probes."""

import heapq
from collections.abc import Generator, Iterator

from synth.language.program import Program
from synth.search.bank import Bank, Vector
from synth.search.probes import PROBES, SAMPLED_LABELS, bank_on, probe_rows, telling_count
from synth.search.problem import Problem

EXHAUSTION_INTERVAL = 32  # levels between looks at whether a finite grammar has run out

# Where labels may be wrong, the probes must hold this much information for a near fit to stand out.
PROBED_BITS, FEWEST_NOISY_PROBES, MOST_NOISY_PROBES = 64, 12, 128
NEAR_FITS = 3  # tried from each level
FEWEST_BITS, DISTINCT_SHARE = (
    18,
    0.97,
)  # what the fewest probes say; one does, if labels seldom recur


def bottom_up(problem: Problem) -> Iterator[Program | None]:
    if problem.noisy:
        count = telling_count(problem, PROBED_BITS, FEWEST_NOISY_PROBES, MOST_NOISY_PROBES)
        yield from _near_fits(problem, probe_rows(problem, count))
    else:
        yield from _fits(problem, probe_rows(problem))


def on_fewest_rows(problem: Problem) -> Iterator[Program | None]:
    """Where each row costs calls of a user's functions, fewer probes reach longer programs."""
    count = telling_count(problem, FEWEST_BITS, 1, PROBES)
    if count < PROBES:
        labels = problem.goal[:SAMPLED_LABELS]
        are_distinct = len({*labels}) >= DISTINCT_SHARE * len(labels)
        yield from _fits(problem, probe_rows(problem, 1 if are_distinct else count))


def _fits(problem: Problem, probes: list[int]) -> Iterator[Program | None]:
    while program := (yield from _first_fit(problem, probes)):
        yield program
        if not (misses := problem.misses(program)):
            return
        probes = [*probes, misses[0]]


def _first_fit(problem: Problem, probes: list[int]) -> Generator[None, None, Program | None]:
    bank, sort = bank_on(problem, probes), problem.sort
    goal = tuple(problem.goal[i] for i in probes)
    levels = _levels(problem, bank)
    while (entry := bank.find(sort, goal)) is None:
        _rule_out(problem, bank, bank.level(sort) + 1)
        if bank.level(sort) + 1 == problem.progress.ceiling and bank.can_scan(
            sort, problem.progress.ceiling
        ):
            return (yield from _scan(problem, bank, goal))
        if next(levels, None) is None:
            if bank.is_exhausted(sort):
                _rule_out(problem, bank, bank.complete_below)
            return (yield from _scan(problem, bank, goal)) if bank.engine.is_full else None
        yield None
    _rule_out(problem, bank, entry.cost)
    program: Program = entry.program
    return program


def _scan(problem: Problem, bank: Bank, goal: Vector) -> Generator[None, None, Program | None]:
    """The last levels need no storing: nothing will be built from them."""
    cost = bank.level(problem.sort) + 1
    while cost <= problem.progress.ceiling and bank.can_scan(problem.sort, cost):
        for program in bank.scan(problem.sort, cost, goal):
            if program:
                return program
            yield None
        cost += 1
        _rule_out(problem, bank, cost)
    return None


def _near_fits(problem: Problem, probes: list[int]) -> Iterator[Program | None]:
    """From each level, the entries right on the most probes, unless a cheaper one does better."""
    bank, sort = bank_on(problem, probes), problem.sort
    goal = tuple(problem.goal[i] for i in probes)
    cost = most_right = 0
    for level in _levels(problem, bank):
        while cost <= level:
            matches = bank.matches(sort, cost, goal)
            enough = min(most_right + 1, max(most_right, len(probes) // 2 + 1))
            for rows in heapq.nlargest(NEAR_FITS, matches, key=int.bit_count):
                if rows.bit_count() >= enough:
                    yield bank.entry(sort, cost, matches[rows]).program
                most_right = max(most_right, rows.bit_count())
            cost += 1
        fit = bank.find(sort, goal)
        _rule_out(problem, bank, fit.cost if fit else level + 1)
        if fit and fit.cost <= level:  # nothing dearer can do better on these probes
            yield from _from_more_rows(problem, fit.program, probes)
            return
        yield None


def _from_more_rows(problem: Problem, fit: Program, probes: list[int]) -> Iterator[Program | None]:
    """The probes' labels look clean, but they may have shown too little."""
    misses = problem.misses(fit)
    if misses and len(probes) < min(len(problem.rows), MOST_NOISY_PROBES):
        yield from _near_fits(problem, [*probes, *misses[: len(probes) // 4 + 1]])


def _levels(problem: Problem, bank: Bank) -> Iterator[int]:
    """Steps the bank while that can be of use, giving its level after each step."""
    checked = 0
    yield bank.level(problem.sort)
    while bank.level(problem.sort) < problem.progress.ceiling and bank.step(problem.sort):
        yield (level := bank.level(problem.sort))
        if level >= checked + EXHAUSTION_INTERVAL:
            checked = level
            if bank.is_exhausted(problem.sort):
                return


def _rule_out(problem: Problem, bank: Bank, below: int) -> None:
    """No entry cheaper than `below` fits the probes, so no shorter program fits every row."""
    if problem.tolerance is None:
        problem.progress.rule_out_below(min(below, bank.complete_below))
