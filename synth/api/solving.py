"""Solving a SyGuS problem."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from synth.learning.settings import Sample, check_probability
from synth.search.budget import DEFAULT_MEMORY, Stopped
from synth.sygus import solve_sygus


class Solution(NamedTuple):
    definition: str | None  # the define-fun
    why_none: str  # where there is none
    is_infeasible: bool
    was_interrupted: bool
    summary: Callable[[], dict[str, Any]]  # the figures of `synth solve --json`


def solve(
    file: str,
    *,
    sample: Sample | None = None,
    epsilon: float = 0.05,
    delta: float = 0.05,
    timeout: float = 10.0,
    max_memory: int = DEFAULT_MEMORY,
    jobs: int | None = None,
) -> Solution:
    """The shortest fit found for a .sl file. At the timeout, or on Ctrl-C, the best so far."""
    check_probability("epsilon", epsilon)
    check_probability("delta", delta)
    answer = solve_sygus(file, timeout, jobs, max_memory)
    return Solution(
        answer.definition,
        answer.why_none() if answer.definition is None else "",
        answer.is_infeasible,
        answer.stopped is Stopped.INTERRUPTED,
        partial(answer.to_json, epsilon, delta, sample),
    )
