"""The rule learners, run alone on seeded tables."""

from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from support import pose

import synth
from synth.language.codes import DecimalCode
from synth.language.printer import Printer
from synth.search.strategies import rules
from synth.search.strategies.formulas.formula import column
from synth.search.strategies.rules.cuts import best_gaps, shortest_between
from synth.search.strategies.rules.direct import halve
from synth.search.strategies.rules.features import Category, Context
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.rowsets import Labelling


def table(draw, rule, count, noise=0.0):
    r, rows = Random(7), []
    for _ in range(count):
        cells = draw(r)
        label = rule(*cells)
        if isinstance(label, bool):
            label = "yes" if label != (r.random() < noise) else "no"
        rows.append([*map(str, cells), label])
    return rows


def found(problem):
    suited = [strategy for strategy in rules.STRATEGIES if strategy.suits(problem)]
    return [program for strategy in suited for program in strategy.start(problem) if program]


def learned(grammar, columns, rows, *, noisy=True):
    problem = pose(grammar, columns, rows, noisy=noisy)
    return Printer(problem.grammar).text(min(found(problem), key=problem.cost))


def points(r):
    return r.randint(0, 40), r.randint(0, 40)


def bits(r):
    return [r.randrange(2) for _ in range(6)]


def two_boxes(x, y):
    return (x <= 10 and y <= 20) or (x >= 30 and y >= 10)


CLASSES = [
    ("threshold", "xy", points, lambda x, y: y <= 15, "y <= 15"),
    ("interval", "xy", points, lambda x, y: 10 <= y <= 25, "10 <= y <= 25"),
    ("rectangle", "xy", points, lambda x, y: 5 <= x <= 30 and y >= 10, "5 <= x <= 30 and y >= 10"),
    ("rectangles", "xy", points, two_boxes, "x >= 30 and y >= 10 or x <= 10 and y <= 20"),
    ("halfspace", "xy", points, lambda x, y: 3 * x - 2 * y >= 20, "3 * x - 2 * y >= 20"),
    ("polynomial", "xy", points, lambda x, y: x * x + y * y <= 900, "x * x + y * y <= 900"),
    ("finite-set", "xy", points, lambda x, y: x in (3, 8, 20, 31), "x in {3, 8, 20, 31}"),
    ("conjunction", "abcdef", bits, lambda *v: v[0] > v[2], "a and not c"),
    ("dnf", "abcdef", bits, lambda *v: v[0] > v[2] or all(v[3:]), "a and not c or d and e and f"),
    ("counts", "abcdef", bits, lambda *v: sum(v[:4]) == 2, "count_true(a, b, c, d) == 2"),
    ("counts", "abcdef", bits, lambda *v: v[0] + v[1] > v[2], "count_true(a, b, not c) >= 2"),
    ("rules", "abcdef", bits, lambda *v: sum(v[1:5]) % 2 == 0, "count_true(b, c, d, e) % 2 == 0"),
    ("rules", "xy", points, lambda x, y: abs(x - y) <= 10, "abs(x - y) <= 10"),
    ("rules", "xy", points, lambda x, y: x > y and y % 3 == 0, "x > y and y % 3 == 0"),
]


@pytest.mark.parametrize("noise", [0, pytest.param(0.03, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("grammar", "columns", "draw", "rule", "text"), CLASSES)
def test_each_class_is_learned(grammar, columns, draw, rule, text, noise):
    assert learned(grammar, columns, table(draw, rule, 500, noise)) == text


def test_a_decision_list_has_any_number_of_classes():
    rows = table(bits, lambda a, b, c, *_: "p" if a and b else "q" if c else "r", 200)
    assert learned("decision-list", "abcdef", rows) == (
        'if a and b then "p" else if c then "q" else "r"'
    )


@pytest.mark.slow
def test_bands_come_out_the_same_from_fewer_rows():
    def band(x, _):
        return "top" if x >= 30 else "mid" if x >= 20 else "low" if x >= 10 else "nil"

    rows = table(points, band, 300)
    text = 'if x >= 30 then "top" else if x >= 20 then "mid" else if x >= 10 then "low" else "nil"'
    assert learned("classes", "xy", rows[:80]) == learned("classes", "xy", rows) == text


def test_a_few_typed_examples_get_the_shortest_literal_in_the_gap():
    rows = [("12.5", "no"), ("74.83", "no"), ("75.91", "yes"), ("140", "yes")]
    assert learned("rules", ["total"], rows, noisy=False) == "total >= 75"


def test_a_missing_value_can_be_the_rule():
    def draw(r):
        return r.choice(("", "NA", r.randint(0, 9), r.randint(0, 9))), r.choice("pqrs")

    rows = table(draw, lambda x, y: isinstance(x, str) and y != "p", 200)
    assert learned("rules", "xy", rows) == 'x is missing and y != "p"'


def test_free_text_is_tested_by_its_parts():
    def draw(r):
        return [
            f"{r.choice(('ann', 'bo', 'org'))}{r.randrange(99)}@x.{r.choice(('org', 'com', 'io'))}"
        ]

    rows = table(draw, lambda address: address.endswith(".org"), 120)
    assert learned("rules", ["address"], rows) == 'ends_with(address, "org")'


@pytest.mark.slow
def test_eight_terms_of_three_tests():
    r = Random(3)
    terms = [[(column, r.randrange(2)) for column in r.sample(range(14), 3)] for _ in range(8)]

    def rule(*cells):
        return any(all(cells[column] == sign for column, sign in term) for term in terms)

    rows = table(lambda r: [r.randrange(2) for _ in range(14)], rule, 1500)
    problem = pose("dnf", "abcdefghijklmn", rows[:600], noisy=True)
    evaluate = problem.semantics.compile(min(found(problem), key=problem.cost))
    assert all(evaluate(row[:-1]) == (row[-1] == "yes") for row in rows)


def test_random_labels_give_no_rule():
    labels = Random(1)
    rows = table(points, lambda *_: labels.random() < 0.5, 150)
    assert learned("rules", "xy", rows) in ("true", "false")


def test_outputs_that_are_not_classes_are_left_alone():
    problem = pose("classes", "x", [(str(n), f"id{n}") for n in range(40)], noisy=True)
    assert not found(problem)


def test_each_smaller_number_of_rectangles_is_offered():
    problem = pose("rectangles", "xy", table(points, two_boxes, 300), noisy=True)
    assert {Printer(problem.grammar).text(p).count(" or ") for p in found(problem)} == {0, 1}


def test_a_threshold_of_256_bits():
    cut = 2**256 // 3
    rows = [(f"0.{cut + step}", "yes" if step >= 0 else "no") for step in (-9, -1, 0, 5)]
    assert learned("threshold", "x", rows, noisy=False) == f"x >= 0.{cut}"


def test_a_grid_of_2_to_the_256_steps(tmp_path):
    path = tmp_path / "fine.lark"
    path.write_text(
        '?start: NUMBER_COLUMN ">=" GRID -> reaches\nGRID: /[0-9]+\\/2\\^256/\n'
        '%import _tokens (NUMBER_COLUMN)\n%ignore " "\n'
    )
    step = 2**256 // 7
    rows = [(f"0.{k * 5**256:0256d}", "yes" if k == step else "no") for k in (step - 1, step)]
    assert learned(path, "x", rows, noisy=False) == f"x >= {step}/2^256"


def test_halving_finds_a_grid_point_whenever_there_is_one():
    for low, width, steps in product(range(-2, 14), range(1, 6), (1, 3, 8, 20)):
        ends = Fraction(low, 12), Fraction(low + width, 12)
        inside = [k for k in range(steps + 1) if ends[0] < Fraction(k, steps) <= ends[1]]
        assert halve(*ends, steps) in (inside or [None])


def test_the_literal_in_a_gap_is_the_shortest():
    code, r = DecimalCode(signed=True), Random(5)
    by_length = [(length, list(code.values(length))) for length in range(2, 23)]
    for _ in range(150):
        low = Decimal(r.randint(-150, 150)).scaleb(r.randint(-2, 1))
        high = low + Decimal(r.randint(1, 40)).scaleb(low.as_tuple().exponent)
        for takes_high in (True, False):
            excluded = low if takes_high else high
            cut = shortest_between(low, high, takes_high=takes_high)
            assert low <= cut <= high and cut != excluded
            assert code.bits(cut) == next(
                length
                for length, values in by_length
                if any(low <= value <= high and value != excluded for value in values)
            )


def test_the_best_gap_has_the_fewest_errors():
    r = Random(2)
    for _ in range(100):
        values = sorted([0, 9, *(r.randrange(10) for _ in range(10))])
        wanted = [r.random() < 0.5 for _ in values]
        errors = [
            sum(
                ((value > cut) == rising) != want
                for value, want in zip(values, wanted, strict=True)
            )
            for cut, rising in product(range(9), (True, False))
        ]
        assert best_gaps(values, wanted, 0, 1)[0].misses == min(errors)


def test_every_set_of_rows_is_what_its_test_means():
    def draw(r):
        return (
            r.choice(("", r.randint(-9, 30))),
            r.randint(0, 40) / 4,
            r.choice("pq?"),
            r.choice("yn?"),
        )

    problem = pose("rules", "wxyz", table(draw, lambda *_: True, 70), noisy=True)
    predicates = Predicates(Context(problem))
    for steps in (
        predicates.read_columns(),
        predicates.compare_columns(),
        predicates.take_remainders(),
        predicates.combine_columns([]),
        predicates.combine_three([], [Labelling(2**35 - 1, 2**70 - 2**35)]),
    ):
        list(steps)
    exact = [test for test in predicates.tests if not test.rough]
    labelling = Labelling(exact[0].rows, predicates.context.everything ^ exact[0].rows)
    for feature in {test.feature for test in predicates.tests if test.rough}:
        exact += feature.fit(labelling)
    assert len(exact) > 100
    for test in exact:
        holds, fails = (problem.values(predicates.context.writer.program(s)) for s in test.sketches)
        assert list(holds) == [not v for v in fails] == [test.rows >> i & 1 == 1 for i in range(70)]


def test_a_rule_on_the_weekday_and_the_hour():
    times = [datetime(2024, 1, 1) + timedelta(minutes=7919 * n * n % 500_000) for n in range(300)]
    rows = [(str(t), "yes" if t.weekday() > 4 or t.hour >= 18 else "no") for t in times]
    model = synth.learn(rows, grammar="rules", jobs=1)
    later = ["2030-06-01 09:00:00", "2030-06-03 17:59:00", "2030-06-03 18:00:00"]
    assert model.predict(later) == ["yes", "no", "yes"]


def test_bands_of_a_ratio():
    def band(cm, kg):
        index = Fraction(10_000 * kg, cm * cm)
        return "high" if index >= 30 else "mid" if index >= 20 else "low"

    rows = table(lambda r: (r.randint(150, 200), r.randint(45, 120)), band, 250)
    assert learned("classes", ["cm", "kg"], rows) == (
        'if kg / (cm * cm) >= 0.003 then "high" else if kg / (cm * cm) >= 0.002 then "mid" '
        'else "low"'
    )


def test_a_range_of_an_address_s_octet():
    def draw(r):
        return [".".join(str(r.randrange(most)) for most in (200, 60, 256, 256))]

    rows = table(draw, lambda address: 16 <= int(address.split(".")[1]) <= 31, 300)
    assert learned("rules", ["ip"], rows) == "16 <= digits_in(ip, 1) <= 31"


def test_a_weighted_sum_beside_a_plain_test():
    def draw(r):
        return r.randint(0, 40), r.randint(0, 40), r.randint(0, 40)

    rows = table(draw, lambda x, y, z: x + 2 * y <= 60 and z <= 30, 400)
    assert learned("rules", "xyz", rows) == "x + 2 * y <= 60 and z <= 30"


def test_a_large_set_of_values_is_not_written_out():
    problem = pose("rules", "x", [(str(n), "yes" if n % 5 < 2 else "no") for n in range(600)])
    numbers = Category(Context(problem), column("x"))
    wanted = Context(problem).classes()
    assert numbers.fit(Labelling(wanted[True], wanted[False])) == []


def test_products_beyond_the_range_of_floats():
    rows = [(str(n * 10**60), "yes" if n % 7 < 3 else "no") for n in range(1, 30)]
    assert found(pose("polynomial", "x", rows, noisy=True))


@pytest.mark.parametrize(("label", "is_awaited"), [("{}.50", False), ("zone {}", True)])
def test_a_rule_for_many_amounts_is_not_waited_for(label, is_awaited):
    problem = pose("classes", "x", [(str(n), label.format(n // 5)) for n in range(80)], noisy=True)
    next(rules.STRATEGIES[0].start(problem))
    assert problem.progress.look_on is is_awaited
