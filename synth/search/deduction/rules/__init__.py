"""Which rule takes a question apart for which operators. The quickest to answer come first."""

from collections.abc import Callable

from synth.operators.roles import Role
from synth.search.deduction.components import Operation
from synth.search.deduction.deducer import Rule
from synth.search.deduction.rules import (
    arithmetic,
    concatenation,
    conditionals,
    inverses,
    lambdas,
    logic,
    rearranging,
    replacing,
    slicing,
    undoing,
    witnesses,
)

TEXTS, LISTS = frozenset([str]), frozenset([tuple])
INTEGERS, TRUTHS = frozenset([int]), frozenset([bool])


def _plays(*roles: Role) -> Callable[[Operation], bool]:
    return lambda operation: any(role in operation.roles for role in roles)


def _has_one_origin(operation: Operation) -> bool:
    return bool(operation.operator.inverse) and not operation.operator.inverse_is_partial


def _is_arithmetic(operation: Operation) -> bool:
    """Or any other operator whose inverse is declared, and so is cheap and may take ranges."""
    operator = operation.operator
    is_blind = operation.is_foreign and (operator.inverse_calls or len(operation.slots) != 2)
    return not is_blind if operator.inverse else Role.DIFFERENCE in operation.roles


def _is_opaque(operation: Operation) -> bool:
    """Nothing is known that would undo it, so it can only be tried."""
    operator = operation.operator
    if operator.witnesses or _has_one_origin(operation) or operation.lambdas or not operation.slots:
        return False
    if operation.is_foreign and {*operation.roles} <= {
        Role.RELATION,
        Role.JOIN,
        Role.MODULAR_PRODUCT,
    }:
        return True
    return len(operation.slots) == 1 and _plays(Role.SUMMARY, Role.SORT, Role.SELECTION)(operation)


RULES = (
    Rule(witnesses.by_witnesses, lambda operation: operation.operator.witnesses),
    Rule(slicing.substring, _plays(Role.SUBSTRING), TEXTS),
    Rule(inverses.by_tables, _is_opaque),
    Rule(arithmetic.affine, _plays(Role.PRODUCT), INTEGERS),
    Rule(arithmetic.remainder, _plays(Role.REMAINDER), INTEGERS),
    Rule(arithmetic.quotient, _plays(Role.QUOTIENT), INTEGERS),
    Rule(lambdas.by_items, lambda operation: operation.operator.item_witnesses, LISTS, 2),
    Rule(concatenation.concatenation, _plays(Role.CONCATENATION), TEXTS | LISTS, 1),
    Rule(replacing.replacement, _plays(Role.REPLACEMENT), TEXTS, 2),
    Rule(inverses.by_inverse, _is_arithmetic),
    Rule(undoing.meet_in_the_middle, undoing.is_undone, None, 1),
    Rule(slicing.search, _plays(Role.SEARCH), INTEGERS),
    Rule(inverses.join, _plays(Role.JOIN)),
    Rule(
        rearranging.rearrangement,
        lambda o: Role.REARRANGEMENT in o.roles and not _has_one_origin(o),
        TEXTS | LISTS,
        1,
    ),
    Rule(rearranging.sorting, _plays(Role.SORT), LISTS, 1),
    Rule(lambdas.by_bodies, lambdas.is_a_users_map, LISTS, 2),
    Rule(witnesses.after_other_edits, _plays(Role.EDIT), LISTS, 1),
    Rule(lambdas.trying_bodies, lambdas.has_unclear_results, LISTS, 2),
    Rule(lambdas.beyond_a_threshold, _plays(Role.SUMMARY, Role.QUANTIFIER), INTEGERS | TRUTHS, 1),
    Rule(logic.relation, _plays(Role.RELATION), TRUTHS),
    Rule(logic.connective, _plays(Role.CONNECTIVE), TRUTHS, 1),
    Rule(conditionals.conditional, _plays(Role.CONDITIONAL), None, 1),
)
