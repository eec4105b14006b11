"""Each general strategy, alone, against running every program in order of length."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from synth.search import portfolio
from synth.search.budget import SECOND
from synth.search.deduction import DEDUCTION
from synth.search.enumerator import Enumerator
from synth.search.problem import RowCache
from synth.search.strategies import general
from tests.support import pose
from tests.toy_grammars import write_grammar

GRAMMAR = """
start: INT_COLUMN -> column  // weight 3
     | "(" start "+" start ")" -> add
     | "(" start "-" start ")" -> subtract
     | "(" start "*" start ")" -> multiply
     | "~" start -> negate
INT_COLUMN: /[xyz]/
"""
STRATEGIES = {strategy.path.partition(":")[2]: strategy for strategy in general.STRATEGIES}


def posed(folder, name, function, count, *, wrong=()):
    draw = random.Random(0)
    inputs = [[draw.randint(2, 99) * draw.choice((1, -1)) for _ in "xyz"] for _ in range(count)]
    rows = [[*map(str, row), str(function(*row) + (n in wrong))] for n, row in enumerate(inputs)]
    problem = pose(write_grammar(folder, GRAMMAR), "xyz", rows, noisy=bool(wrong))
    return replace(problem, strategies=[{**STRATEGIES, "deduce": DEDUCTION}[name]])


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_fit_is_as_short_as_the_first_in_order(tmp_path, name):
    problem, firsts = posed(tmp_path, name, max, 12), {}
    for program in islice(Enumerator(problem.grammar, problem.limits), 1500):
        firsts.setdefault(problem.values(program), program)
    targets = [pair for pair in firsts.items() if len(pair[1].children) == 2]
    for goal, first in random.Random(0).sample(targets, 8):
        asked = replace(problem, goal=goal, cache=RowCache())
        fit = portfolio.solve(asked, 5 * SECOND, polish=0.03 * SECOND)
        assert (asked.values(fit), asked.bits(fit)) == (goal, asked.bits(first))
        assert asked.progress.ruled_out_below <= asked.bits(first)


@pytest.mark.slow
def test_deduction_reaches_further_than_the_bank_alone(tmp_path):
    def function(x, y, z):
        return (x * y * y - z) * (x + z) - y * z * z

    problem = posed(tmp_path, "deduce", function, 30)
    fit = portfolio.solve(problem, 5 * SECOND)
    assert problem.values(fit, [("1000", "-7", "0")]) == (function(1000, -7, 0),)
    assert not portfolio.solve(posed(tmp_path, "bottom_up", function, 30), problem.budget.work)


@pytest.mark.parametrize("name", ["bottom_up", "deduce"])
def test_a_wrong_label_among_the_probes_is_survived(tmp_path, name):
    problem = posed(tmp_path, name, lambda x, y, z: x * y - z, 60, wrong=(1, 40))
    portfolio.solve(problem, 0.1 * SECOND)
    assert problem.misses(problem.progress.best) == [1, 40]
