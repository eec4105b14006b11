from itertools import product

import pytest

from synth.operators import check_digits as checks


def test_published_examples():
    assert checks.damm_digit("572") == 4
    assert checks.verhoeff_digit("236") == 3
    assert checks.digits_value(checks.letters_as_digits("WEST 1234 5698 7654 32 GB82")) % 97 == 1
    assert checks.weighted_characters("L898902C3", (7, 3, 1)) % 10 == 6


@pytest.mark.parametrize("scheme", [checks.damm_digit, checks.verhoeff_digit])
def test_every_slip_and_swap_changes_the_digit(scheme):
    for position, a, b in product(range(9), "0123456789", "0123456789"):
        head, tail = "31415926"[:position], "27182818"[position:]
        if a != b:
            assert scheme(head + a + tail) != scheme(head + b + tail)
            assert scheme(head + a + b + tail) != scheme(head + b + a + tail)


def test_a_negative_check_is_not_written():
    assert checks.zero_padded(7, 2) == "07"
    assert checks.zero_padded(-7, 2) is checks.symbol_at(-1, "AB") is None
