from dataclasses import replace
from decimal import Decimal

import pytest
from support import best_formula, pose
from tasks import draw_rows

from synth.language.printer import Printer


def problem_of(name, size, wrong=()):
    drawn = draw_rows("engineering", name, size)
    rows = [list(row.values()) for row in drawn]
    for position in wrong:
        rows[position][-1] = rows[position + 1][-1]
    return pose("arithmetic", list(drawn[0])[:-1], rows, noisy=True)


def found(problem):
    return Printer(problem.grammar).text(best_formula(problem))


@pytest.mark.slow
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
