"""Strategies that work for any grammar and any operators."""

from synth.language.types import Type
from synth.operators.roles import Role
from synth.search.bank import Backend, fastest_backend
from synth.search.bank.cells import CELL_BITS
from synth.search.problem import Problem, Strategy

EXTENDED_OPERATORS = 20
RING = (Role.MODULAR_SUM, Role.MODULAR_PRODUCT)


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


def _is_about_lists(problem: Problem) -> bool:
    terminals = map(problem.grammar.terminals.get, problem.grammar.below(problem.sort))
    can_read_lists = any(t and t.is_column and t.type is Type.LIST for t in terminals)
    return can_read_lists and (problem.type is Type.LIST or bool(problem.columns(Type.LIST)))


def is_novel(problem: Problem) -> bool:
    """A user's language, and no mere extension of one that the special strategies serve."""
    built_in = {o.name for o in problem.semantics.operators.values() if not o.guard}
    return problem.is_custom and len(built_in) < EXTENDED_OPERATORS


def _deduction_share(problem: Problem) -> float:
    if _is_about_lists(problem) and not is_novel(problem):
        return 40  # little else is likely to work
    is_plain = problem.type in (Type.TEXT, Type.INT, Type.BOOL)
    slices = (Role.SUBSTRING in o.roles for o in problem.semantics.operators.values())
    if is_plain and (problem.may_memorise or any(slices)):
        return 6
    return (2 if problem.type is Type.BOOL else 10) if is_novel(problem) else problem.is_custom / 2


def _local_share(problem: Problem) -> float:
    if not is_novel(problem):
        return problem.is_custom / 4
    return 10 if problem.type is Type.BOOL else 4


def _circuits_share(problem: Problem) -> float:
    has_connectives = problem.semantics.playing(problem.sort, Role.CONNECTIVE)
    return 10 * (is_novel(problem) and problem.type is Type.BOOL and bool(has_connectives))


def _has_a_ring(problem: Problem) -> bool:
    first = [c for role in RING for c in problem.semantics.playing(problem.sort, role)[:1]]
    moduli = {problem.semantics.operators[choice.production].modulus for choice in first}
    is_closed = [choice.slots for choice in first] == [(problem.sort, problem.sort)] * 2
    return is_closed and len(moduli) == 1 and 0 not in moduli


DEDUCTION = Strategy("synth.search.deduction.rounds:deduce", _deduction_share)
IN_ORDER = Strategy(f"{__name__}.in_order:in_order", lambda problem: True, share=0.05)

BLIND = (
    Strategy(f"{__name__}.bottom_up:bottom_up", lambda problem: True, share=0.5),
    Strategy(f"{__name__}.inversion:invert", _may_invert, share=0.4),
    IN_ORDER,
    Strategy("synth.search.local.whole:local_search", _local_share),
)
"""Those that work upwards, and are slow to reach a long program."""

STRATEGIES: tuple[Strategy, ...] = (
    *BLIND,
    DEDUCTION,
    Strategy(f"{__name__}.circuits:circuits", _circuits_share),
    Strategy(f"{__name__}.residues:polynomial", _has_a_ring, share=20),
)
