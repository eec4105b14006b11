from decimal import Decimal

import pytest

from synth.operators import transcendental as functions
from synth.operators.arithmetic import brackets
from synth.operators.semantics import attempt


def test_exact_values_come_out_exactly():
    assert functions.common_log(1000) == 3
    assert functions.real_power(8, Decimal(1) / 3) == 2
    assert functions.real_power(Decimal("1.05"), 2) == Decimal("1.1025")
    assert functions.exponential(-500) == 0


@pytest.mark.parametrize("x", [Decimal(x) for x in ("0.001", "0.7", "1.5", "42")])
def test_doubles_agree_with_exact_decimals(x):
    assert abs(functions.exponential(x) / x.exp() - 1) < Decimal("1e-13")
    assert abs(functions.natural_log(x) / x.ln() - 1) < Decimal("1e-13")


def test_failures():
    assert attempt(functions.natural_log, 0) is None
    assert attempt(functions.arcsine, 2) is None
    assert attempt(functions.real_power, -8, Decimal("0.5")) is None
    assert attempt(functions.exponential, 500) is None
    assert attempt(functions.sine, Decimal("1e999")) is None


def test_brackets_charge_each_part_at_its_own_rate():
    rates = ((10, Decimal("0.1")), (100, Decimal("0.5")))
    assert [brackets(amount, rates) for amount in (-5, 10, 60, 100, 104)] == [0, 0, 5, 9, 11]
