"""A wrapper is a user's operator that every program ends with. Mostly it writes the value out."""

from synth.language.grammar import Choice
from synth.operators.semantics import attempt
from synth.search.bank import Vector
from synth.search.problem import UNWRITABLE, Problem


def wrapper_of(problem: Problem) -> Choice | None:
    """Only one that can be undone, so that a search can work beneath it."""
    sorts = problem.grammar.sorts
    if [len(top.slots) for top in sorts[problem.sort]] != [1]:
        return None
    (top,) = sorts[problem.sort]
    operator = problem.semantics.operators[top.production]
    is_undone = top.slots[0] in sorts and problem.is_foreign(operator) and operator.inverse
    return top if is_undone else None


def unwrapped(problem: Problem, wrapper: Choice, goal: Vector) -> Vector:
    """What the wrapper's argument must be on each row."""
    inverse = problem.semantics.operators[wrapper.production].inverse
    assert inverse
    wants = (attempt(inverse, 0, want) for want in goal)
    return tuple([UNWRITABLE if w is None else tuple(w) if type(w) is list else w for w in wants])
