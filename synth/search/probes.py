"""The few rows that a bank is grown on."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from synth.language.program import Program
from synth.search.bank import Bank
from synth.search.problem import UNWRITABLE, Problem

PROBES = 8
SAMPLED_LABELS = 128

T = TypeVar("T")


def probe_rows(problem: Problem, count: int = PROBES) -> list[int]:
    """All the rows if they are so few; otherwise the first distinct ones that can be got right."""
    if len(problem.rows) <= min(count, SAMPLED_LABELS):
        return list(range(len(problem.rows)))
    firsts: dict[object, int] = {}
    for index, (row, goal) in enumerate(zip(problem.rows, problem.goal, strict=True)):
        if goal is not UNWRITABLE:
            firsts.setdefault(row, index)
        if len(firsts) == count:
            break
    return list(firsts.values()) or [0]


def with_misses(problem: Problem, probes: list[int], program: Program, fewest: int) -> list[int]:
    """The probes, and more rows if so few of them show what is wrong with the program."""
    missed = [row for row in problem.misses(program) if problem.goal[row] is not UNWRITABLE]
    fresh = [row for row in missed if row not in probes]
    return probes + spread(fresh, max(fewest - len(missed) + len(fresh), 0))


def spread(rows: Sequence[T], most: int) -> list[T]:
    """At most this many of the rows, evenly spaced."""
    return list(rows) if len(rows) <= most else [rows[i * len(rows) // most] for i in range(most)]


def telling_count(problem: Problem, bits: float, fewest: int, most: int) -> int:
    """How many labels hold this much information."""
    labels = problem.goal[:SAMPLED_LABELS]
    shares = [count / len(labels) for count in Counter(labels).values()]
    entropy = -sum(share * math.log2(share) for share in shares)
    return min(max(math.ceil(bits / entropy) if entropy else 0, fewest), most)


def bank_on(problem: Problem, probes: Sequence[int]) -> Bank:
    """Strategies on the same rows share a bank, for as long as one of them holds it."""
    if list(probes) == list(range(len(problem.rows))):
        return problem.bank
    banks = problem.cache.probe_banks
    return banks.get(tuple(probes)) or banks.setdefault(
        tuple(probes), problem.narrowed(probes).bank
    )
