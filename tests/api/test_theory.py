"""`synth.bound`, `synth.curve` and SRM by VC dimension."""

import json
import math
from random import Random

import pytest
from support import write_csv
from toy_grammars import write_grammar

import synth
from synth import bounds

DIAMOND = [(0, 1), (1, 0), (2, 1), (1, 2), (1, 1)]
LOGIC = """
?start: test
?test: "(" test "xor" test ")" -> unequal
     | BOOL_COLUMN -> is_true
%import _tokens (BOOL_COLUMN)
%ignore " "
"""


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("3^10+1", 3**10 + 1),
        ("2**64 - 1", 2**64 - 1),
        ("(2^3)^2 * 1,000", 64_000),
        ("2^2^3", 256),
        ("52!/47!/5!", math.comb(52, 5)),
        ("1.5e3", 1500),
        ("2^3000", 2**3000),
    ],
)
def test_a_class_size_may_be_an_expression(text, size):
    figures = synth.bound(text).summary
    assert figures["sample_bound"] == bounds.finite_m(size, 0.05, 0.05)
    assert figures["agnostic_sample_bound"] == bounds.agnostic_m(size, 0.05, 0.05)
    assert figures["mistake_bound"] == bounds.halving(size)


def test_a_class_too_large_to_write_out():
    figures = synth.bound("2^1000000000").summary
    assert figures["mistake_bound"] == 10**9
    assert figures["sample_bound"] == math.ceil((1e9 * math.log(2) + math.log(20)) / 0.05)


@pytest.mark.parametrize(
    "text", ["", "1-1", "7/2", "1/0", "2^0.5", "2^", "x", "9^9^9^9", "99999!", "2(3)", "1//1", "e"]
)
def test_other_sizes_are_refused(text):
    with pytest.raises(synth.InputError):
        synth.bound(text)


def test_programs_of_up_to_so_many_characters(cli):
    figures = json.loads(cli("bound", "--characters", 3, "--alphabet", 10, "--json").out)
    assert figures["sample_bound"] == bounds.finite_m(1111, 0.05, 0.05)


def test_bounds_from_a_dimension(cli):
    figures = json.loads(cli("bound", "--vc-dimension", 3, "--rows", 9000, "--json").out)
    assert figures["vc_sample_bound"] == bounds.vc_realizable_m(3, 0.05, 0.05)
    assert figures["vc_error_bound"] == bounds.vc_realizable(3, 9000, 0.05)
    assert "sample_bound" not in figures


@pytest.mark.parametrize(
    ("grammar", "growth", "dimension"),
    [
        ("threshold", lambda m: 2 * m, 2),
        ("interval", lambda m: m * (m + 1) // 2 + 1, 2),
    ],
)
def test_growth_on_a_line_is_the_textbook_s(grammar, growth, dimension):
    figures = synth.bound(grammar=grammar, points=[-3, 0.5, 1, 2, 40, 41]).summary
    assert [step["labellings"] for step in figures["growth"]] == list(map(growth, range(1, 7)))
    assert all(step["exact"] and step["labellings"] <= step["sauer"] for step in figures["growth"])
    assert len(figures["shattered"]) == dimension and figures["shattered_is_largest"]


def test_rectangles_shatter_a_diamond_but_not_its_centre(cli, tmp_path):
    points = write_csv(tmp_path / "p.csv", [("x", "y"), *DIAMOND])
    options = "--grammar", "rectangle", "--points", points, "--max-bits", 80, "--json"
    figures = json.loads(cli("bound", *options).out)
    assert [(int(p["x"]), int(p["y"])) for p in figures["shattered"]] == DIAMOND[:4]
    assert len(figures["witnesses"]) == 16
    for labels, program in figures["witnesses"].items():
        assert "".join(str(int(eval(program, {"x": x, "y": y}))) for x, y in DIAMOND[:4]) == labels


def test_growth_of_a_user_s_grammar_heeds_its_limits(tmp_path):
    cube = [dict(zip("abc", f"{n:03b}", strict=True)) for n in range(8)]
    options = {"grammar": write_grammar(tmp_path, LOGIC), "points": cube}
    whole = synth.bound(**options, max_bits=40).summary
    assert (whole["labellings"], len(whole["shattered"])) == (8, 3)
    assert synth.bound(**options, max_size=3).summary["labellings"] == 7  # all but a xor b xor c


def test_srm_weighs_unions_by_their_dimension():
    r = Random(0)
    rows = [
        (x, "yes" if 20 <= x <= 45 or 70 <= x <= 95 else "no")
        for x in r.choices(range(120), k=1000)
    ]
    model = synth.learn(rows, grammar="intervals", selector="srm", jobs=1)
    figures = model.summary["srm"]
    classes = {each["shapes"]: each for each in figures["classes"]}
    assert [classes[n]["vc_dimension"] for n in (1, 2)] == [2, 4]
    assert classes[2]["bound"] < classes[1]["bound"] and classes[2]["misses"] == 0
    assert model.program.count(" or ") == 1


def test_the_dimension_of_unions_of_rectangles_is_bounded_by_counting():
    figures = synth.bound(grammar="rectangles", columns=["x", "y"], max_bits=30)
    for each in figures.summary["srm_classes"][1:]:
        beyond = each["vc_dimension"] + 1
        assert each["vc_dimension"] >= 4 * each["shapes"]
        assert bounds.sauer(4, beyond) ** each["shapes"] < 2**beyond


def test_a_curve_from_python():
    report = synth.curve(
        program="x >= 370/1000", grammar="threshold-grid", columns={"x": "number"},
        selector="halving", sizes=[5, 200], trials=3, jobs=1,
    )  # fmt: skip
    few, many = report.summary["points"]
    assert many["true_error"] < few["true_error"] and many["most_mistakes"] <= many["mistake_bound"]
