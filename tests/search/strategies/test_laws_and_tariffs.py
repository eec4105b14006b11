import sys
from dataclasses import replace
from decimal import Decimal
from random import Random

import numpy as np
import pytest
from support import best_formula, pose
from tasks import draw_rows

from synth.language.printer import Printer
from synth.search.strategies.formulas.formula import ONE, apply, column, excess
from synth.search.strategies.formulas.sample import Sample
from synth.search.strategies.formulas.search import formulas
from synth.search.strategies.formulas.stepwise import regression, snapping


def problem_of(name, size, wrong=()):
    drawn = draw_rows("engineering", name, size)
    rows = [list(row.values()) for row in drawn]
    for position in wrong:
        rows[position][-1] = rows[position + 1][-1]
    return pose("arithmetic", list(drawn[0])[:-1], rows, noisy=True)


def found(problem):
    return Printer(problem.grammar).text(best_formula(problem))


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("pendulum", "round(sqrt(m / g) * pi * 2, 4)"),
        ("body_surface", "round(pow(kg, 0.425) * pow(cm, 0.725) * 0.007184, 3)"),
        ("half_life", "round(bq * pow(2, -(days / 8.02)), 2)"),
        ("savings_plan", "round(pay * (pow(1 + apr / 1200, n) - 1) * 1200 / apr, 2)"),
        ("tide", "round(sin(h * 0.506) * 1.4 + 2.1, 3)"),
        ("usual_vat", "round(net + net * default(vat, 20) / 100, 2)"),
        ("price_override", "units * default(agreed, list)"),
    ],
)
def test_the_law_is_recovered_despite_wrong_labels(name, program):
    assert found(problem_of(name, 120, wrong=(5, 70))) == program


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("electricity_blocks", "brackets(kwh, {0: 0.112, 300: 0.148, 800: 0.21})"),
        ("roaming", "max(ceil(gb) - 10, 0) * 4"),
    ],
)
def test_a_tariff_misses_only_the_wrong_labels(name, part):
    problem = problem_of(name, 150, wrong=(5, 70))
    program = best_formula(problem)
    assert part in Printer(problem.grammar).text(program)
    assert problem.misses(program) == [5, 70]


def test_one_row_earns_no_cap():
    rows = [[str(x), f"{max(x * 0.12 - 220, x * 0.3 - 7420):.2f}"] for x in range(9001, 99000, 450)]
    rows[-1][-1] = "22100.00"
    assert "min(" not in found(pose("arithmetic", ["x"], rows, noisy=True))


def test_within_a_tolerance_an_endless_result_is_rounded():
    problem = replace(problem_of("cone_volume", 60), tolerance=Decimal("0.05"))
    assert found(problem) == "round(h * r ^ 2 * pi / 3, 2)"


def test_a_law_is_fitted_without_scipy(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    assert found(problem_of("write_down", 40)) == "round(cost * pow(0.82, years), 2)"


def test_noise_within_the_tolerance_is_not_looked_past():
    random = Random(0)
    rows = [
        [str(x), f"{x * 0.0488 - 7.3 + random.gauss(0, 0.045):.2f}"] for x in range(0, 4000, 20)
    ]
    problem = replace(pose("arithmetic", ["x"], rows, noisy=True), tolerance=Decimal("0.1"))
    assert not any(problem.progress.look_on for _ in formulas(problem))
    assert found(problem).count("x") == 1


def test_terms_that_few_rows_show_leave_the_estimates_finite():
    random, x = Random(11), column("x")
    xs = [random.randrange(10**5) for _ in range(200)]
    sample = Sample(
        pose("arithmetic", "x", [(str(n), f"{n * 0.1234:.2f}") for n in xs], noisy=True)
    )
    top = sorted(xs)
    steps = [apply("at_least", x, top[place]) for place in (-4, -2)]
    parts = [x, ONE, excess(x, top[-4]), excess(x, top[-3]), *steps, excess(x, top[-6])]
    terms = tuple(regression.Term((regression.Factor(part),)) for part in parts)
    fits = regression.Regression(sample, regression.IDENTITY, np.arange(200), is_exact=True)
    estimates, _ = snapping._estimates(fits, fits.fit(regression.Structure(terms), np.ones(200)))
    assert estimates[0] == pytest.approx(0.1234) and abs(estimates).max() < 1
