"""Checksums that are written in decimal."""

from collections.abc import Iterator
from dataclasses import replace

from synth.language.program import Program
from synth.search.portfolio import candidates
from synth.search.problem import Problem
from synth.search.strategies.checksums import OF_FRAMES


def decimal_checksums(problem: Problem) -> Iterator[Program | None]:
    choice = problem.choices("word_value")[0]
    words = replace(problem, sort=choice.slots[0], strategies=OF_FRAMES)
    for found in candidates([words]):
        yield found and choice(found[1])
