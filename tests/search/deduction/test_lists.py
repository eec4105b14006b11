import json
from dataclasses import replace
from random import Random

import pytest
from support import pose

from synth.language.printer import Printer
from synth.search import portfolio
from synth.search.budget import SECOND
from synth.search.deduction import DEDUCTION
from synth.search.deduction.pruned import Pruned


def table(function, count, seed, largest=99):
    random = Random(seed)
    inputs = [random.choices(range(largest + 1), k=(5 * i + 6) % 11) for i in range(count)]
    return [(json.dumps(xs), json.dumps(function(xs))) for xs in inputs]


def alone(problem):
    return replace(problem, strategies=[DEDUCTION])


def text(problem, program):
    return Printer(problem.grammar).text(program, problem.sort)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda xs: xs[3:4], "[xs[3]]"),
        (lambda xs: xs[2:6], "xs[2:6]"),
        (lambda xs: [71 if i == 2 else x for i, x in enumerate(xs)], "replace(xs, 2, 71)"),
        (lambda xs: [23, 5, *xs[::-1], 98], "[23, 5] ++ reverse(xs) ++ [98]"),
        (lambda xs: [*xs[2:3], 18, *xs[1:2]], "[xs[2], 18, xs[1]]"),
        (lambda xs: [37 * x + 58 for x in xs], "map(xs, item * 37 + 58)"),
        (lambda xs: [x % 13 for x in sorted(xs)], "map(sort(xs), item % 13)"),
        (lambda xs: [min(x, 45) for x in xs], "map(xs, min(item, 45))"),
        (lambda xs: [x for x in xs if x > xs[0]], "filter(xs, item > xs[0])"),
        (lambda xs: sorted(xs, key=lambda x: x % 10), "sort_by(xs, ones(item))"),
        (lambda xs: sorted([*xs, 42]), "sort(xs ++ [42])"),
        (lambda xs: xs if len(xs) % 2 else xs[::-1], "if(even(length(xs)), reverse(xs), xs)"),
        (lambda xs: sum(x for x in xs if x % 2), "sum(filter(xs, odd(item)))"),
    ],
)
def test_learned_from_eight_examples(function, expected):
    problem = alone(pose("lists", ["xs"], table(function, 8, seed=1)))
    assert text(problem, portfolio.solve(problem, 2 * SECOND, polish=0.1 * SECOND)) == expected


def test_a_threshold_is_solved_from_more_rows_than_the_probes():
    rows = table(lambda xs: [x for x in xs if x > 57], 200, seed=2)
    problem = alone(pose("lists", ["xs"], rows))
    assert text(problem, portfolio.solve(problem, SECOND)) == "filter(xs, item > 57)"


def test_wrong_rows_are_survived():
    rows = table(lambda xs: [x + 31 for x in xs[1:]], 60, seed=3)
    for wrong in (0, 40):
        rows[wrong] = (rows[wrong][0], "[1, 2, 3]")
    problem = alone(pose("lists", ["xs"], rows, noisy=True))
    portfolio.solve(problem, 0.5 * SECOND)
    assert problem.misses(problem.progress.best) == [0, 40]


def test_lists_of_text_and_nested_lists():
    cells = [["a", "b", "c"], ["dd", ["e"], 1.5, True], ["f"], [], ["g", None, "h"]]
    rows = [(json.dumps(xs), json.dumps(["top", *xs[::-1]])) for xs in cells]
    problem = alone(pose("lists", ["xs"], rows))
    assert portfolio.solve(problem, 0.3 * SECOND) is None  # the grammar has no text literals
    rows = [(json.dumps(xs), json.dumps(xs[:0:-1])) for xs in cells]
    problem = alone(pose("lists", ["xs"], rows))
    assert not problem.misses(portfolio.solve(problem, SECOND))


def test_a_smaller_grammar_of_a_users(tmp_path):
    path = tmp_path / "mine.lark"
    path.write_text(
        '?start: LIST_COLUMN -> column\n | "skip" "(" start "," INT ")" -> drop\n'
        ' | "set" "(" start "," INT "," INT ")" -> replace_at\n'
        '%import _tokens (LIST_COLUMN, INT)\n%ignore " "\n'
    )
    rows = table(lambda xs: [83 if i == 1 else x for i, x in enumerate(xs[2:])], 8, seed=4)
    problem = alone(pose(path, ["xs"], rows))
    assert text(problem, portfolio.solve(problem, SECOND)) == "set(skip(xs, 2), 1, 83)"


def test_components_have_the_values_and_bits_of_their_programs():
    problem = pose("lists", ["xs"], table(sorted, 6, seed=5, largest=9))
    outer = Pruned(problem, problem.rows)
    list(outer.grow_to(17))
    inner = outer.inside(outer.find(problem.sort, problem.goal))
    list(inner.grow_to(13))
    for each in (outer, inner):
        entries = [
            (sort, entry) for sort in each.operations for entry in each.indexes[sort].entries
        ]
        assert len(entries) > 100
        for sort, entry in entries:
            assert entry.values == problem.values(entry.program, each.rows)
            assert entry.cost == problem.grammar.bits(entry.program, sort)
