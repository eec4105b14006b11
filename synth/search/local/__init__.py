"""Local search: improves near misses, whatever the grammar and its operators.

`closeness` grades a wrong value, `moves` proposes a small change to a program, and `annealing`
keeps or undoes it. `whole` is the strategy.
"""

from synth.search.problem import Problem, Strategy


def _share(problem: Problem) -> float:
    return 10 if problem.is_novel else problem.is_custom / 4


STRATEGIES = (Strategy(f"{__name__}.whole:local_search", _share, is_randomised=True),)
