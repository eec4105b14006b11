"""Boolean formulas over a user's own gates."""

from dataclasses import replace
from random import Random

from support import pose

from synth.search import portfolio, unification
from synth.search.budget import SECOND

GRAMMAR = """
?start: e
?e: BOOL_COLUMN -> column // weight 4
    | "both(" e "," e ")" -> both
    | "either(" e "," e ")" -> either
    | "differ(" e "," e ")" -> differ
BOOL_COLUMN: /[a-z]/
"""
GATES = {"both": lambda a, b: a and b, "either": lambda a, b: a or b, "differ": lambda a, b: a != b}


def test_an_operand_of_xor_is_guessed_where_the_other_is_too_long_to_look_up(tmp_path):
    def rule(p, q, r, s, t, u, v, w):
        return (v != w) != ((p and q) or (r and s) or (t and u) or (p and s and u))

    (grammar := tmp_path / "gates.lark").write_text(GRAMMAR)
    random = Random(0)
    inputs = [[random.random() < 0.5 for _ in range(8)] for _ in range(200)]
    rows = [[str(truth).lower() for truth in (*row, rule(*row))] for row in inputs]
    problem = pose(grammar, "pqrstuvw", rows, operators=GATES)
    assert portfolio.solve(replace(problem, strategies=unification.STRATEGIES), SECOND)
