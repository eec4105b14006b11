"""Unification, as in EUSolver: terms that are right on some rows, joined by tests that split them.

`forms` finds how the grammar writes one. A `pool` collects terms (from `enumerated`, `groups` and
`tables`) and tests (from `enumerated`, `solved_tests` and `compounds`); `trees` picks the cheapest
tree of them, and `joining` runs the rounds. `shrinking` shortens any strategy's fit.
`circuits` joins tests alone, where the outputs are truth values.
"""

from synth.language.types import Type
from synth.operators.roles import Role
from synth.search.problem import Problem, Strategy, is_few_typed_texts

FEWEST_TEXTS = 10  # distinct outputs of a noisy sample; fewer are classes
SHORT_ENOUGH = 70  # bits: under such a ceiling, typed examples get no conditional


def is_settled(problem: Problem) -> bool:
    has_short_fit = problem.progress.ceiling < min(SHORT_ENOUGH, problem.limits.max_bits)
    return (has_short_fit and bool(problem.unlabelled)) or not problem.progress.is_open


def _may_branch(problem: Problem) -> bool:
    choices = problem.grammar.sorts[problem.sort]
    return len(problem.rows) > 1 and any(len(choice.slots) == 3 for choice in choices)


def _is_left_to_this(problem: Problem) -> bool:
    """Numbers, classes, lists and SMT-LIB's strings have splitting strategies of their own."""
    if problem.may_memorise or problem.type is not Type.TEXT:
        return problem.may_memorise and problem.type is Type.WORD
    has_text = len(problem.columns(Type.NUMBER)) < len(problem.grammar.columns.names)
    return has_text and not (problem.noisy and len(set(problem.goal)) < FEWEST_TEXTS)


def _share(problem: Problem) -> float:
    if not _may_branch(problem) or is_settled(problem):
        return 0
    return 10 if problem.is_novel else 3 if _is_left_to_this(problem) else 1


def _circuits_share(problem: Problem) -> float:
    has_connectives = problem.semantics.playing(problem.sort, Role.CONNECTIVE)
    return 10 * (problem.is_novel and problem.type is Type.BOOL and bool(has_connectives))


def _may_shrink(problem: Problem) -> bool:
    return problem.is_custom or not problem.noisy


STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.joining:branch", _share, starts_late=is_few_typed_texts),
    Strategy(f"{__name__}.circuits:circuits", _circuits_share),
    Strategy(f"{__name__}.shrinking:shrink_best", _may_shrink, 0.1, is_few_typed_texts),
)
