"""Top-down deduction, as in FlashMeta and Duet, for any operators with roles or witnesses.

A `specification` says what is wanted on each row. The `deducer` looks it up in an `index` of
short programs, or hands it to the `rules` of the operators, which ask the same of their
arguments. The short programs are the `components`: from the bank or, where there are lambdas,
`pruned`. `rounds` is the strategy.
"""

from synth.language.types import Type
from synth.operators.roles import Role
from synth.search.problem import Problem, Strategy


def _is_about_lists(problem: Problem) -> bool:
    terminals = map(problem.grammar.terminals.get, problem.grammar.below(problem.sort))
    can_read_lists = any(t and t.is_column and t.type is Type.LIST for t in terminals)
    return can_read_lists and (problem.type is Type.LIST or bool(problem.columns(Type.LIST)))


def _share(problem: Problem) -> float:
    if _is_about_lists(problem) and not problem.is_novel:
        return 40  # little else is likely to work
    is_plain = problem.type in (Type.TEXT, Type.INT, Type.BOOL)
    slices = (Role.SUBSTRING in o.roles for o in problem.semantics.operators.values())
    if is_plain and (problem.may_memorise or any(slices)):
        return 6
    if problem.type is Type.WORD and not (problem.has_kernel_words or problem.is_novel):
        return 1
    if not problem.is_novel:
        return problem.is_custom / 2
    tops = [problem.semantics.operators[c.production] for c in problem.grammar.sorts[problem.sort]]
    has_a_way_down = any(o.roles or o.inverse or o.witnesses or o.lambdas for o in tops)
    return 2 if problem.type is Type.BOOL else 10 if has_a_way_down else 3


DEDUCTION = Strategy(f"{__name__}.rounds:deduce", _share)
STRATEGIES = (DEDUCTION,)
