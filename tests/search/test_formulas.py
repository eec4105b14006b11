import runpy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest
from support import best_formula, pose

from synth.language.printer import Printer
from synth.operators.registry import built_in_operators
from synth.search.budget import SECOND
from synth.search.strategies.formulas import floats
from synth.search.strategies.formulas.formula import apply, column, constant
from synth.search.strategies.formulas.literals import decimals
from synth.search.strategies.formulas.polynomials import Factoriser, Monomial, choice, collected
from synth.search.strategies.formulas.sample import Sample
from synth.search.strategies.formulas.search import formulas
from synth.search.strategies.formulas.subsets import term_values

TASKS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/tasks/formulas.py"))["TASKS"]


def table(name, size, noise=0):
    """With `noise`, every so many labels are wrong: in turn by a digit, and grossly."""
    random = Random(name)
    drawn = [TASKS[name](random) for _ in range(size)]
    rows = [list(row.values()) for row in drawn]
    for count, row in enumerate(rows[3::noise] if noise else ()):
        label = row[-1]
        row[-1] = "7" + label if count % 2 else label[:-1] + str((int(label[-1]) + 1) % 10)
    return list(drawn[0])[:-1], rows


def found(problem):
    return Printer(problem.grammar).text(best_formula(problem))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("fahrenheit_to_celsius", "round((fahrenheit - 32) / 1.8, 1)"),
        ("postage_rounded_up", "ceil(grams * 0.0037 + 1.2, 2)"),
        ("cash_rounding", "round_to(total * 1.077, 0.05)"),
        ("less_rounded_discount", "price - round(price * 0.15, 2)"),
        ("win_rate", "round(won * 100 / (won + lost), 1)"),
        ("card_fee", "max(4.5, round(amount * 0.029 + 0.3, 2))"),
        ("overtime_pay", "round(rate * (hours + max(hours - 40, 0) / 2), 2)"),
        ("wide_invoice", "round(field9 + field3 * field17 * 1.06, 2)"),
        ("three_for_two", "price * (count - count // 3)"),
        ("ean13", "-weighted(code, [1, 3]) % 10"),
        ("luhn", "-luhn_sum(card) % 10"),
        ("mod97", "98 - reference * 3 % 97"),
    ],
)
def test_few_clean_rows_and_many_noisy_ones_give_one_program(name, program):
    assert found(pose("arithmetic", *table(name, 50), noisy=True)) == program
    assert found(pose("arithmetic", *table(name, 300, noise=25), noisy=True)) == program


@pytest.mark.parametrize(
    "name",
    ["five_brackets", "volume_price", "regional_tax", "capped_parking", "code_with_check_digit"],
)
def test_the_misses_are_the_wrong_labels(name):
    problem = pose("arithmetic", *table(name, 300, noise=30), noisy=True)
    assert problem.misses(best_formula(problem)) == list(range(3, 300, 30))


@pytest.mark.parametrize(
    ("rows", "program"),
    [
        ("12,30 301,765 77,196 1043,2649", "round(x * 2.54)"),
        ("2h45,165 11h05,665 07h20,440", "number_in(x, 0) * 60 + number_in(x, 1)"),
        (
            "20,4.50 90,4.50 200,6.10 512.4,15.16 731.99,21.53",
            "max(4.5, round(x * 0.029 + 0.3, 2))",
        ),
    ],
)
def test_typed_examples(rows, program):
    assert found(pose("arithmetic", ["x"], [row.split(",") for row in rows.split()])) == program


def test_measured_values_need_no_rounding():
    random = Random(0)
    rows = [[str(x), f"{x * 9.81 + 2 + random.uniform(-0.04, 0.04):.3f}"] for x in range(1, 60)]
    problem = replace(pose("arithmetic", ["x"], rows, noisy=True), tolerance=Decimal("0.05"))
    assert found(problem) == "x * 9.81 + 2"


def test_a_grammar_without_rounding_or_fractions():
    rows = [[str(x), str(max(x // 7, 3))] for x in range(0, 400, 3)]
    assert found(pose("integer", ["x"], rows, noisy=True)) == "max(3, x // 7)"


def test_random_labels_are_soon_given_up():
    random = Random(0)
    rows = [[str(random.randrange(1000)) for _ in range(4)] for _ in range(400)]
    problem = pose("arithmetic", ["a", "b", "c"], rows, noisy=True)
    program = best_formula(problem)
    assert program is None or len(problem.misses(program)) > 380
    assert problem.budget.work < 0.25 * SECOND


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_odd_cells_raise_and_warn_of_nothing(seed, recwarn):
    random = Random(seed)
    odd = ["", "NA", "0", "-0.0", "1e300", "1e-300", "9" * 60, "x", "1:05", "2024-13-45"]

    def cell():
        return random.choice(odd) if random.random() < 0.07 else str(random.randint(-3, 9**seed))

    size = random.choice((1, 2, 6, 40))
    rows = [[cell(), cell(), cell() if i else "1"] for i in range(size)] + [["0", "", "5"]] * 2
    problem = pose("arithmetic", ["a", "b"], rows, noisy=size > 2)
    assert all(problem.bits(program) > 0 for program in filter(None, formulas(problem)))
    assert not recwarn.list


def test_the_shortest_decimal_of_an_interval():
    random = Random(0)
    for _ in range(200):
        low = Fraction(random.randint(1, 99999), 1000)
        high = low + Fraction(random.randint(0, 300), 1000)
        steps = (Fraction(10) ** exponent for exponent in range(2, -4, -1))
        coarsest = next(step for step in steps if high // step * step >= low)
        value = next(decimals(float(low), float(high))).value
        assert low <= value <= high
        assert value % coarsest == 0


@pytest.fixture
def sample():
    random = Random(0)
    rows = [[str(random.randint(-400, 400) / 8), str(random.randint(1, 4)), "1"] for _ in range(80)]
    return Sample(pose("arithmetic", ["a", "b"], rows))


def exact(sample, formula):
    return np.array(sample.problem.values(sample.writer.program(formula)), dtype=float)


@pytest.mark.parametrize("operator", sorted(set(floats.OPERATORS) - {"and", "if_else"}))
def test_floats_agree_with_the_meanings(sample, operator):
    a, b = column("a"), column("b")
    if operator in ("at_least", "greater", "equal"):
        formula = apply("if_else", apply(operator, apply("floor_whole", a), b), a, b)
    else:
        arity = len(built_in_operators()[operator].takes)
        formula = apply(operator, *(a, constant(2), constant(3))[:arity])
    with np.errstate(all="ignore"):
        values = np.where(np.isfinite(sample.values(formula)), sample.values(formula), np.nan)
        np.testing.assert_allclose(values, exact(sample, formula))


def test_factoring_keeps_the_value(sample):
    random, a, b = Random(0), column("a"), column("b")
    tests = [*sample.categories[0][:2], *(apply("at_least", a, n) for n in (5, 20))]
    tests.append(apply("greater", a, 5))
    terms = [
        Monomial(),
        Monomial((a,)),
        Monomial((b,)),
        Monomial((a, b)),
        Monomial((a,), (b,)),
        Monomial((), (b,)),
    ]
    terms += [Monomial((*factors, test)) for test in tests for factors in ((), (a,))]
    for _ in range(80):
        parts = [
            (term, Fraction(random.choice((-3, -1, 1, 3, 20)), random.choice((1, 3, 100))))
            for term in random.sample(terms, random.randint(1, 5))
        ]
        total = sum(float(coefficient) * term_values(sample, term) for term, coefficient in parts)
        formula = Factoriser(sample).formula(collected(*parts))
        np.testing.assert_allclose(exact(sample, formula), total, atol=1e-9)


def test_a_fee_on_the_total_so_far_is_written_once(sample):
    a, b = column("a"), column("b")
    total = [(Monomial((a, b)), Fraction(1)), (Monomial((b,)), Fraction(1))]
    reaches = apply("at_least", Factoriser(sample).formula(collected(*total)), constant(60))
    fee = [(Monomial(), Fraction(5)), (Monomial((reaches,)), Fraction(-5))]
    program = sample.writer.program(Factoriser(sample).formula(collected(*total, *fee)))
    assert Printer(sample.problem.grammar).text(program) == "fee_below(a * b + b, 60, 5)"


def test_equal_branches_lose_their_test(sample):
    two = collected((Monomial(), Fraction(2)))
    assert Factoriser(sample).formula(choice(apply("at_least", 1, 3), two, two)) == constant(2)


def test_tiers_are_one_falling_chain_with_the_shared_factor_outside(sample):
    a, b = column("a"), column("b")
    low, middle, high = (collected((Monomial((b,)), Fraction(rate))) for rate in (13, 47, 29))
    tiers = choice(apply("at_least", a, 5), choice(apply("at_least", a, 20), high, middle), low)
    program = sample.writer.program(Factoriser(sample).formula(tiers))
    assert Printer(sample.problem.grammar).text(program) == (
        "b * (if a >= 20 then 29 else if a >= 5 then 47 else 13)"
    )
