"""Strategies that work for any grammar and any operators."""

from synth.language.types import Type
from synth.search.bank import Backend, fastest_backend
from synth.search.bank.cells import CELL_BITS
from synth.search.problem import Problem, Strategy


def has_kernel_words(problem: Problem) -> bool:
    """Whether the deduction for words applies. It undoes more than `invert` can."""
    fits_a_cell = problem.type is Type.WORD and problem.semantics.width <= CELL_BITS
    return fits_a_cell and bool(problem.rows) and fastest_backend() is Backend.KERNEL


def _may_invert(problem: Problem) -> bool:
    operators = problem.semantics.operators
    top = (operators[choice.production] for choice in problem.grammar.sorts[problem.sort])
    return (
        any(o.inverse and not o.guard for o in top)
        and bool(problem.rows)
        and not has_kernel_words(problem)
    )


IN_ORDER = Strategy(f"{__name__}.in_order:in_order", lambda problem: True, share=0.05)

STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.bottom_up:bottom_up", lambda problem: True, share=0.5),
    Strategy(f"{__name__}.inversion:invert", _may_invert, share=0.4),
    IN_ORDER,
)
