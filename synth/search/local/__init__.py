"""Local search: improves near misses, whatever the grammar and its operators.

`closeness` grades a wrong value, `moves` proposes a small change to a program, and `annealing`
keeps or undoes it. `whole` does this for the problem, and `subgoals` for what deduction leaves.
"""

from synth.language.types import Type
from synth.search.problem import Problem, Strategy


def _share(problem: Problem) -> float:
    if not problem.is_novel:
        return problem.is_custom / 4
    return 10 if problem.type is Type.BOOL else 7


STRATEGIES = (Strategy(f"{__name__}.whole:local_search", _share),)
