"""Formulas beneath a user's operator that ends every program, and only rounds or writes it."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from statistics import median_low

from synth.language.program import Program
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.strategies.formulas.search import formulas
from synth.search.wrappers import unwrapped, wrapper_of


def wrapped_formulas(problem: Problem) -> Iterator[Program | None]:
    """The formula may be off by half a unit in the last place that most labels show."""
    wrapper = wrapper_of(problem)
    assert wrapper
    goal = unwrapped(problem, wrapper, problem.goal)
    places = [int(Decimal(n).as_tuple().exponent) for n in goal if type(n) in (int, Decimal)]
    if not places:
        return
    core = problem.posed(wrapper.slots[0], goal)
    if core.type is not Type.INT and not problem.tolerance:
        core = replace(core, tolerance=Decimal(5).scaleb(median_low(places) - 1))
    for program in formulas(core):
        core.progress.lower_ceiling(problem.progress.ceiling - wrapper.bits)
        yield program and wrapper(program)
