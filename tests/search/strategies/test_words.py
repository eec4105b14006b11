"""The deduction for words, alone, against plain Python and against enumeration."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from synth.search import portfolio
from synth.search.bank import Backend, fastest_backend
from synth.search.budget import SECOND
from synth.search.enumerator import Enumerator
from synth.search.problem import RowCache
from synth.search.strategies import words
from synth.search.strategies.words.contexts import MOVES
from tests.support import pose
from tests.toy_grammars import write_grammar

pytestmark = pytest.mark.skipif(fastest_backend() is not Backend.KERNEL, reason="needs the kernel")

FUNCTIONS = {
    "masks": lambda x, y: (x + y) & (x ^ y >> 3) | x,
    "a product": lambda x, y: (x - y) * (x | y) + x,
    "a shifted part": lambda x, y: ((x ^ y) + x << 5) - y,
    "a solved addend": lambda x, y: (x ^ y) + 0x9E3779B97F4A7C15,
    "a solved mask": lambda x, y: x - y & 0x5DEECE66D1234A5B,
    "a solved factor": lambda x, y: x * 0x2545F4914F6CDD1D ^ y,
}


def table(function, width, count, seed=0):
    draw = random.Random(seed)
    inputs = [(draw.getrandbits(width), draw.getrandbits(width)) for _ in range(count)]
    return [
        tuple(f"0x{word % 2**width:0{width // 4}x}" for word in (*pair, function(*pair)))
        for pair in inputs
    ]


def posed(grammar, rows, **options):
    return replace(pose(grammar, "xy", rows, **options), strategies=words.STRATEGIES)


@pytest.mark.parametrize("width", [16, 64])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_recovered_and_right_on_fresh_rows(name, width):
    problem = posed("bitvector", table(FUNCTIONS[name], width, 40))
    fit = portfolio.solve(problem, 10 * SECOND)
    fresh = table(FUNCTIONS[name], width, 200, seed=1)
    assert problem.values(fit, [row[:2] for row in fresh]) == tuple(int(r[2], 16) for r in fresh)


@pytest.mark.parametrize("name", MOVES)
def test_each_move_finds_the_enumerated_functions(tmp_path, name):
    """Under a top that loses bits, the smallest programs are left to `bottom_up`."""
    operands = {"bvnot": "start", "bvneg": "start"}.get(name, "start start")
    if len(MOVES[name]) == 1 and operands != "start":
        operands = "start STEP"
    grammar = f"""
start: HEX_COLUMN -> column  // weight 2
     | "(" start "+" start ")" -> bvadd
     | "f" {operands} -> {name}
HEX_COLUMN: /[xy]/
STEP: "1" | "5"
"""
    problem, firsts = posed(write_grammar(tmp_path, grammar), table(max, 32, 8)), {}
    for program in islice(Enumerator(problem.grammar, problem.limits), 2000):
        firsts.setdefault(problem.values(program), program)
    targets = [pair for pair in firsts.items() if len(pair[1].children) == 2]
    for goal, first in random.Random(0).sample(targets, 5):
        asked = replace(problem, goal=goal, cache=RowCache())
        fit = portfolio.solve(asked, 5 * SECOND, polish=0.02 * SECOND)
        assert asked.values(fit) == goal
        if asked.semantics.operators[first.production].inverse:
            assert asked.bits(fit) == asked.bits(first)


def test_a_wrong_label_among_the_probes_is_survived():
    rows = table(FUNCTIONS["a solved addend"], 32, 60)
    rows[2] = (*rows[2][:2], rows[3][2])
    problem = posed("bitvector", rows, noisy=True)
    portfolio.solve(problem, 0.3 * SECOND)
    assert problem.misses(problem.progress.best) == [2]
