"""Run the search on a task, and say what it found."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synth import bounds
from synth.language.grammar import NEVER, Limits
from synth.language.lengths import Lengths
from synth.language.program import Program
from synth.language.types import Type, Value
from synth.learning.settings import Sample, Settings
from synth.search import lanes
from synth.search.budget import DEFAULT_MEMORY, SECOND, Budget, OutOfTimeError, Stopped
from synth.search.deadline import enforced
from synth.search.problem import Problem
from synth.search.strategies import STRATEGIES
from synth.sygus.language import Language
from synth.sygus.task import Task, read_task
from synth.sygus.terms import show

MAX_BITS = 1 << 16  # room for a decision tree with a leaf for each of a thousand examples
DEEPEST_CALLS = 20_000  # such a tree may be one long chain, and programs are walked by recursion
# Work spent looking for a shorter fit after each one. A long fit is likelier to have one, except
# among words, whose strategies give nearly their best at once.
LEAST_PATIENCE, MOST_PATIENCE, PATIENCE_PER_NODE = 0.01 * SECOND, 0.5 * SECOND, 0.0025 * SECOND
SHORTENING_SHARE = 0.85  # of the timeout: an answer in hand is out before the timeout is up

_CELLS: dict[Type, Callable[[Value], str]] = {Type.WORD: hex}


@dataclass(frozen=True)
class Answer:
    definition: str | None  # the define-fun, which fits every example
    stopped: Stopped
    examples: int  # distinct ones
    seconds: float
    bits: int = 0
    size: int = 0
    max_bits: int = MAX_BITS  # the code is prefix-free, so there are at most 2^max_bits programs
    contradiction: str | None = None  # a call that the examples give two results
    is_ruled_out: bool = False  # every term of the grammar was shown to miss an example

    @property
    def is_infeasible(self) -> bool:
        return self.is_ruled_out or self.contradiction is not None

    def why_none(self) -> str:
        if self.contradiction:
            return f"The examples give {self.contradiction} two different results."
        if self.is_ruled_out:
            return f"No program of the grammar fits all {self.examples:,} example(s)."
        reasons = {
            Stopped.TIMEOUT: "before the timeout; a longer --timeout may find one",
            Stopped.MEMORY: "within the memory; a larger --max-memory may find one",
            Stopped.INTERRUPTED: "before the interruption",
        }
        reason = reasons.get(self.stopped, "in the grammar")
        return f"No program that fits all {self.examples:,} example(s) was found {reason}."

    def to_json(self, epsilon: float, delta: float, sample: Sample | None = None) -> dict[str, Any]:
        """Only random examples earn an error bound. By default, a few are taken as typed."""
        from synth.learning.examples import FEWEST_RANDOM

        is_random = sample is Sample.RANDOM if sample else self.examples >= FEWEST_RANDOM
        found = self.definition is not None
        error = bounds.occam_exact(self.bits, self.examples, 0, delta)
        return {
            "program": self.definition,
            "infeasible": self.is_infeasible,
            "bits": self.bits if found else None,
            "size": self.size if found else None,
            "examples": self.examples,
            "misses": 0 if found else None,
            "class_size_log2": self.max_bits,
            "sample_bound": bounds.occam_m(self.max_bits, epsilon, delta),
            "occam_sample_bound": bounds.occam_m(self.bits, epsilon, delta) if found else None,
            "epsilon": epsilon,
            "delta": delta,
            "error_bound": error if found and is_random else None,
            "shortest": self.stopped is Stopped.SHORTEST,
            "stopped": self.stopped.value,
            "seconds": round(self.seconds, 3),
        }


def solve_sygus(
    path: str | Path, timeout: float = 10, jobs: int | None = None, max_memory: int = DEFAULT_MEMORY
) -> Answer:
    """The shortest fit found for a .sl file. At the timeout, or on Ctrl-C, the best so far."""
    settings = Settings(timeout=timeout, jobs=jobs, max_memory=max_memory)
    budget = Budget(settings.timeout, memory=settings.max_memory, jobs=settings.jobs)
    task = read_task(path)
    examples = len(task.examples)
    if task.contradiction:
        return Answer(None, Stopped.EXHAUSTED, examples, 0, contradiction=task.contradiction)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_CALLS))
    try:
        with enforced(budget):
            language = Language(task)
            problem = pose(task, budget, language)
    except OutOfTimeError:
        return Answer(None, Stopped.TIMEOUT, examples, budget.elapsed)
    fit, stopped = _search(problem)
    if fit is None:
        is_ruled_out = not problem.progress.is_open and not language.is_partial
        return Answer(None, stopped, examples, budget.elapsed, is_ruled_out=is_ruled_out)
    body, size = language.write(fit)
    definition = show(("define-fun", task.name, *task.header, body))
    bits, max_bits = problem.bits(fit), problem.limits.max_bits
    return Answer(definition, stopped, examples, budget.elapsed, bits, size, max_bits)


def pose(task: Task, budget: Budget, language: Language | None = None) -> Problem:
    semantics = (language or Language(task)).semantics
    writers = [_CELLS.get(kind, str) for kind in task.parameters.values()]
    rows = [
        tuple([write(value) for write, value in zip(writers, inputs, strict=True)])
        for inputs in task.examples
    ]
    limits = Limits(max_bits=Lengths(semantics.grammar, Limits(max_bits=MAX_BITS)).longest)
    goal, start = tuple(task.examples.values()), semantics.grammar.start
    return Problem(semantics, start, rows, goal, budget, STRATEGIES, limits, may_memorise=True)


def _search(problem: Problem) -> tuple[Program | None, Stopped]:
    budget, grammar = problem.budget, problem.grammar
    if grammar.least_bits(problem.sort) == NEVER:
        problem.progress.rule_out_below(NEVER)
        return None, Stopped.EXHAUSTED
    if not problem.rows:
        return grammar.shortest(problem.sort), Stopped.SHORTEST
    fit, end, timeout = None, float("inf"), budget.seconds
    try:
        with enforced(budget), closing(lanes.candidates([problem])) as stream:
            for found in stream:
                if found and found[1] is problem.progress.best and not problem.misses(found[1]):
                    fit, end = found[1], budget.work + _patience(problem, found[1])
                    budget.seconds = SHORTENING_SHARE * timeout
                    problem.progress.lower_ceiling(problem.bits(fit) - 1)
                if not problem.progress.is_open:
                    break
                if budget.work >= end:
                    return fit, Stopped.SETTLED
    except OutOfTimeError:
        return fit, Stopped.TIMEOUT
    except KeyboardInterrupt:
        return fit, Stopped.INTERRUPTED
    except MemoryError:
        return fit, Stopped.MEMORY
    if not problem.progress.is_open:
        return fit, Stopped.SHORTEST if fit else Stopped.EXHAUSTED
    return fit, Stopped.MEMORY if budget.ran_out_of_memory else Stopped.EXHAUSTED


def _patience(problem: Problem, fit: Program) -> float:
    if problem.type is Type.WORD:
        return min(max(problem.budget.work / 4, LEAST_PATIENCE), MOST_PATIENCE)
    return min(max(PATIENCE_PER_NODE * fit.size, LEAST_PATIENCE), MOST_PATIENCE)
