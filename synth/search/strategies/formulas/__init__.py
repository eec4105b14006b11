"""Formulas on exact decimals, with their constants solved.

Shapes are found in floating point, on a `Sample` of the rows; the driver judges them exactly.
`search` runs the course, and `leader` keeps the best so far.

    libraries ─► subsets ─► constants ─► pieces ─► covering ─► joining
    (terms)    (which few)  (shortest) (+rounding) (several)  (max, min, if)

`stepwise` finds terms that hold constants of their own, as laws and tariffs do.
`congruences` solves check digits and other remainders, which no regression can see, and
`residues` polynomials in a user's modular arithmetic. `wrapped` works beneath a user's rounding.
The sketches of `formula`, and their `writer`, serve rules and checksums too.
"""

from synth.language.types import Type
from synth.operators.roles import Role
from synth.search.problem import Problem, Strategy
from synth.search.wrappers import wrapper_of

RING = (Role.MODULAR_SUM, Role.MODULAR_PRODUCT)


def _is_numeric(problem: Problem) -> bool:
    has_operators = not problem.offered.isdisjoint(("add", "multiply"))
    return has_operators and problem.type in (Type.INT, Type.NUMBER) and _has_scalars(problem)


def _suits_formulas(problem: Problem) -> float:
    """A log of many different numbers is seldom explained by anything else."""
    is_a_log = problem.noisy and len(set(problem.goal[:100])) >= 20
    return _is_numeric(problem) * (4 if is_a_log else 1)


def _is_wrapped(problem: Problem) -> bool:
    wrapper = wrapper_of(problem) if problem.is_custom else None
    core = problem.posed(wrapper.slots[0], ()) if wrapper else None
    return bool(core and core.offered >= {"add", "multiply"} and _is_numeric(core))


def _has_scalars(problem: Problem) -> bool:
    return len(problem.columns(Type.LIST)) < len(problem.grammar.columns.names)


def _has_a_ring(problem: Problem) -> bool:
    first = [c for role in RING for c in problem.semantics.playing(problem.sort, role)[:1]]
    moduli = {problem.semantics.operators[choice.production].modulus for choice in first}
    is_closed = [choice.slots for choice in first] == [(problem.sort, problem.sort)] * 2
    return is_closed and len(moduli) == 1 and 0 not in moduli


STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.search:formulas", _suits_formulas, share=4),
    Strategy(f"{__name__}.wrapped:wrapped_formulas", _is_wrapped, share=10),
    Strategy(f"{__name__}.residues:polynomial", _has_a_ring, share=20),
)
