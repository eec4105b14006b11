"""Formulas in a user's own arithmetic, beneath an operator that rounds or writes them."""

from dataclasses import replace
from decimal import Decimal
from random import Random

import pytest
from support import pose
from toy_grammars import write_grammar

from synth.operators.arithmetic import multiply
from synth.operators.registry import built_in_operators
from synth.search import portfolio
from synth.search.budget import SECOND
from synth.search.strategies import formulas

GRAMMAR = r"""
?start: "show" "(" e ")" -> show
?e: NUMBER_COLUMN -> column
    | NUMBER -> literal
    | "(" e "+" e ")" -> plus
    | "(" e "*" e ")" -> times
    | "(" e "/" e ")" -> over
NUMBER: /[0-9]+(\.[0-9]+)?/
NUMBER_COLUMN: /[a-c]/
%ignore " "
"""


def plus(x: float, y: float) -> float:
    return x + y


def times(x: float, y: float) -> float:
    return x * y


def over(x: float, y: float) -> float:
    return x / y


def rounded(x: float) -> float:
    return round(x, 3)


def written(x: float) -> str:
    return f"{x:.3f} kPa"


@pytest.mark.parametrize("show", [rounded, written])
def test_constants_are_fitted_beneath_the_wrapper(tmp_path, show):
    random = Random(0)
    rows = [[random.randint(100, 900) / 100 for _ in "abc"] for _ in range(60)]
    cells = [tuple(map(str, (a, b, c, show(8.314 * a * b / c + 2.75)))) for a, b, c in rows]
    operators = {"show": show, "plus": plus, "times": times, "over": over}
    problem = pose(write_grammar(tmp_path, GRAMMAR), "abc", cells, operators=operators)
    assert portfolio.solve(replace(problem, strategies=formulas.STRATEGIES), SECOND)


def test_a_product_is_undone_though_the_quotient_has_no_end():
    factor = built_in_operators()["multiply"].inverse(0, Decimal("1.0001"), Decimal("0.3"))
    assert abs(multiply(factor, Decimal("0.3")) - Decimal("1.0001")) < Decimal("1e-30")
