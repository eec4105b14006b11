"""Learners for classes of rules.

`learner` runs the course. `predicates` holds tests on `features` as `rowsets`, with literals from
`cuts`; `text_parts`, `numbers`, `halfspaces` and `counts` add to it. `conjunctions` joins tests,
and `covering` and `bands` join those into `decision_lists`. `scores` adds up points where no list
is exact, by `logistic` regression. `direct` solves the classes that are a single literal.
"""

from collections import Counter

from synth.language.types import Type
from synth.search.problem import Problem, Strategy

MOST_CLASSES = 32
READABLE_NODES = 60  # the most for a rule that only approximates its labels
CLASSED_SHARE = 0.9  # of the rows, which the commonest classes must account for
MOST_DISTINCT = 0.75  # of a noisy sample's labels; with more, a repeat is mere chance
LEAST_ROWS = 3  # fewer say nothing of classes, and enumeration serves them
SHARE = 20  # the learners end by themselves, soon: they might as well go first
_TESTS = frozenset(("and", "or", "at_least", "at_most", "within", "equal", "member_of"))


def _is_yes_or_no(problem: Problem) -> bool:
    """Of several Boolean domains, only the one with the most kinds of test is for rules."""
    if problem.type is not Type.BOOL or problem.offered.isdisjoint(_TESTS):
        return False
    domains = _boolean_domains(problem)
    richest = max(domains, key=lambda s: len(problem.semantics.offered(s) & _TESTS), default=None)
    return problem.sort == richest or problem.sort not in domains


def _is_choice_of_labels(problem: Problem) -> bool:
    """The grammar only picks among constants, and the outputs recur as classes do."""
    if "if_else" not in problem.offered or not problem.offered <= {"if_else", "leaf"}:
        return False
    counts = [count for _, count in Counter(problem.goal).most_common(MOST_CLASSES)]
    rows = len(problem.goal)
    if len(counts) == 2 and _boolean_domains(problem):
        return False
    most = MOST_DISTINCT * rows if problem.noisy else rows
    return 1 < len(counts) < most and sum(counts) >= CLASSED_SHARE * rows


def _boolean_domains(problem: Problem) -> list[str]:
    sorts = [c.slots[0] for c in problem.semantics.choices(problem.grammar.start, "domain")]
    return [sort for sort in sorts if problem.semantics.likely_type(sort) is Type.BOOL]


def has_classes(problem: Problem) -> bool:
    if problem.may_memorise or len(problem.rows) < LEAST_ROWS:
        return False
    if problem.mirror_of and problem.noisy and problem.offered >= {"and", "or", "not"}:
        return False  # it is given the negations of what the other finds
    return _is_yes_or_no(problem) or _is_choice_of_labels(problem)


STRATEGIES: tuple[Strategy, ...] = (
    Strategy(f"{__name__}.learner:learn_rule", has_classes, SHARE),
    Strategy(f"{__name__}.direct:conjunction", lambda p: "all_hold" in p.offered, SHARE),
    Strategy(f"{__name__}.direct:grid_threshold", lambda p: "reaches" in p.offered, SHARE),
)
