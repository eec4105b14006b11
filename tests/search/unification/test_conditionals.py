import random
from dataclasses import replace

import pytest
from support import pose

import synth
from synth.search import portfolio, unification
from synth.search.budget import SECOND, Budget
from synth.search.unification.forms import conditional
from synth.search.unification.solved_tests import markers
from synth.sygus import pose as pose_sygus
from synth.sygus import read_task

MASK = (1 << 64) - 1
PICKING = """
?start: "pick" "(" start "," start "," start ")" -> pick
      | "double" "(" start ")" -> double
      | "neg" "(" start ")" -> negate
      | INT_COLUMN -> column
INT_COLUMN: /[a-z]/
%ignore " "
"""
WORDS = """
(set-logic BV)
(define-fun half ((a (_ BitVec 64))) (_ BitVec 64) (bvlshr a #x0000000000000001))
(define-fun choose ((a (_ BitVec 64)) (b (_ BitVec 64)) (c (_ BitVec 64))) (_ BitVec 64)
  (ite (= {test} #x0000000000000001) {then} {otherwise}))
(synth-fun f ((x (_ BitVec 64))) (_ BitVec 64) ((S (_ BitVec 64)))
  ((S (_ BitVec 64) (#x0000000000000001 x (bvnot S) (half S) (bvand S S) (bvxor S S) (bvadd S S)
    (choose S S S)))))
"""


def learned(examples, blank, **options):
    rows = [*examples, *((cell, None) for cell in blank)]
    return synth.learn(rows, grammar="text", jobs=1, timeout=60, **options)


def operators_of(problem, program):
    return [problem.semantics.operators[node.production].name for node in program.walk()]


def picking(tmp_path, pick, function, inputs):
    path = tmp_path / "picking.lark"
    path.write_text(PICKING)
    rows = [(str(a), str(b), str(function(a, b))) for a, b in inputs]
    return pose(path, "ab", rows, operators={"pick": pick, "double": lambda n: 2 * n})


@pytest.mark.parametrize("roles", ["abc", "cab"])
@pytest.mark.parametrize("count", [60, 400])
def test_a_word_helper_is_used_as_a_conditional_in_any_argument_order(tmp_path, roles, count):
    def function(x):
        return (x + (x >> 2)) & MASK if (x ^ x >> 3) & 1 else ~(x ^ x >> 1) & MASK

    draw = random.Random(0)
    inputs = [draw.getrandbits(64) for _ in range(count)]
    lines = [f"(constraint (= (f #x{x:016x}) #x{function(x):016x}))" for x in inputs]
    header = WORDS.format(test=roles[0], then=roles[1], otherwise=roles[2])
    (path := tmp_path / "task.sl").write_text("\n".join([header, *lines, "(check-synth)"]))
    problem = pose_sygus(read_task(path), Budget(60, jobs=1))
    problem = replace(problem, strategies=unification.STRATEGIES)
    run = problem.semantics.compile(portfolio.solve(problem, 5 * SECOND, polish=0.1 * SECOND))
    fresh = [draw.getrandbits(64) for _ in range(200)]
    assert [run((hex(x),)) for x in fresh] == list(map(function, fresh))


def test_a_users_operator_is_known_by_its_behaviour(tmp_path):
    def function(a, b):
        return 4 * a if b < 0 else -2 * b

    draw = random.Random(0)
    inputs = [(draw.randint(-99, 99), draw.randint(-99, 99)) for _ in range(24)]
    problem = picking(tmp_path, lambda x, y, test: x if test < 0 else y, function, inputs)
    assert conditional(problem).positions == (2, 0, 1)
    problem = replace(problem, strategies=unification.STRATEGIES)
    run = problem.semantics.compile(portfolio.solve(problem, SECOND, polish=0.02 * SECOND))
    assert [run(("1000", b)) for b in ("-500", "500")] == [4000, -1000]


@pytest.mark.parametrize("pick", [max, min, lambda a, b, c: sorted((a, b, c))[1]])
def test_an_operator_that_merely_returns_an_operand_is_no_conditional(tmp_path, pick):
    problem = picking(tmp_path, lambda a, b, c: pick(a, b, c), max, [(5, 4), (9, 2), (1, 50)])
    assert conditional(problem) is None


def test_a_prefix_is_added_only_where_it_is_missing():
    examples = [("www.oak.org", "www.oak.org"), ("elm.net", "www.elm.net"),
                ("birch.co.uk", "www.birch.co.uk"), ("www.ash.com", "www.ash.com")]  # fmt: skip
    model = learned(examples, ["www.yew.io", "fir.com", "www.pine.co.uk", "larch.ac.uk"])
    assert [model("www.lime.de"), model("beech.com.au")] == ["www.lime.de", "www.beech.com.au"]


def test_a_missing_part_falls_back_to_a_constant():
    examples = [("desk (walnut)", "walnut"), ("floor lamp", "plain"),
                ("long shelf (white ash) x2", "white ash"), ("stool", "plain")]  # fmt: skip
    model = learned(examples, ["bed (pine)", "bar chair", "side table (oak) x4", "rug x3"])
    assert [model("bench (red cedar) x9"), model("tall mirror")] == ["red cedar", "plain"]


def test_repeating_values_are_looked_up_and_unknown_ones_fail():
    names = {"N": "upward", "S": "falling", "E": "dawn", "W": "sunset", "C": "middle"}
    draw = random.Random(0)
    problem = pose("text", ["way"], [(k, names[k]) for k in draw.choices([*names], k=25)])
    program = portfolio.solve(problem, 5 * SECOND, polish=0.1 * SECOND)
    assert operators_of(problem, program)[0] == "recode"
    assert problem.values(program, [("E",), ("X",)]) == ("dawn", None)


def test_wrong_labels_earn_no_branch():
    draw, rows = random.Random(0), []
    for _ in range(300):
        code = f"{draw.randint(100, 999)}-{draw.randint(1000, 9999)}"
        rows.append((f"#{code}", f"{code} (old)") if draw.random() < 0.4 else (code, f"N{code}"))
    noisy = [(row[0], rows[i - 1][1]) if i % 30 == 7 else row for i, row in enumerate(rows)]
    problem = pose("text", ["code"], noisy, noisy=True)
    portfolio.solve(problem, 0.8 * SECOND)
    assert problem.misses(problem.progress.best) == list(range(7, 300, 30))
    assert operators_of(problem, problem.progress.best).count("if_else") <= 1


def test_markers_are_whole_tokens_that_tell_the_examples_apart():
    found = markers(["Total: 12", "Total 7", "net: 30"], labelled=3)
    assert {":", "Total"} <= set(found)
    assert "o" not in found


def test_a_branch_on_two_numbers_in_one_text():
    games = [("Ash", 3, 1, "Yew"), ("Oak", 0, 2, "Fir"), ("Elm", 10, 9, "Box")]
    games += [("Bay", 4, 7, "Lime"), ("Pine", 2, 11, "Teak"), ("Larch", 8, 6, "Palm")]
    rows = [(f"{a} {x} - {y} {b}", a if x > y else b) for a, x, y, b in games]
    model = synth.learn(rows, jobs=1)
    assert [model("Ivy 12 - 30 Fig"), model("Ivy 1 - 0 Fig")] == ["Fig", "Ivy"]
