"""Tables that grow with the examples: `bands` of a number, `keywords`, and `word_lists`.

Any examples can be listed, so `proposing` holds a table back until it explains more than it lists.
"""

from typing import NamedTuple

from synth.operators.roles import Role
from synth.search.problem import Problem, Strategy
from synth.search.sketches import Sketch

ROLES = (Role.BANDS, Role.CLASSES, Role.WORD_LIST)


class Proposal(NamedTuple):
    sketch: Sketch
    confirmations: int  # the examples that an entry explains besides the one it was made for


def _has_tables(problem: Problem) -> bool:
    return any(problem.semantics.playing(problem.sort, role) for role in ROLES)


STRATEGIES: tuple[Strategy, ...] = (Strategy(f"{__name__}.proposing:tables", _has_tables, 0.5),)
