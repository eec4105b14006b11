"""Fixed-point arithmetic must give what the one-row definitions do, or nothing."""

import random
from decimal import Decimal

import pytest
from export_cases import parsed

from synth.language import packed
from synth.language.notation import BoolNotation, NumberNotation, write_number
from synth.language.types import Type, read_number
from synth.learning.hypothesis import FEWEST_IN_FIXED_POINT
from synth.operators import fixed_point
from synth.operators.fixed_point import ARITHMETIC, RELATIONS, ROUNDINGS, Scaled
from synth.operators.semantics import attempt

_packed = pytest.importorskip("synth.language._packed")

PLAIN = ["0", "-0", "1", "-1", "2", "007", "0.5", "-.5", "2.50", "-1.25", "3.", "0.005", "-12.345"]
ODD = [
    "",
    "-",
    ".",
    "1.2.3",
    "1e3",
    " 4",
    "+4",
    "٣",
    "9" * 18,
    "-" + "9" * 18,
    "9" * 19,
    "3037000500",
]


def drawn(r, count, odd_share=0.1):
    return [r.choice(ODD if r.random() < odd_share else PLAIN) for _ in range(count)]


@pytest.mark.parametrize("meaning", ARITHMETIC | RELATIONS, ids=lambda meaning: meaning.__name__)
def test_each_form(meaning):
    r, form = random.Random(1), (ARITHMETIC | RELATIONS)[meaning]
    columns = [drawn(r, 600) for _ in range(meaning.__code__.co_argcount)]
    found = form(*(Scaled(*packed.pack(cells).decimals()) for cells in columns))
    written = _packed.write_decimals(*found, 1)
    for cell, *row in zip(written, *columns, strict=True):
        if cell is not None:
            assert cell == write_number(Decimal(attempt(meaning, *map(read_number, row))), 1)
    assert list(written).count(None) < 250


@pytest.mark.parametrize("meaning", ROUNDINGS, ids=lambda meaning: meaning.__name__)
def test_each_rounding_of_a_ratio(meaning):
    pairs = [(a, b) for a in PLAIN for b in PLAIN if Decimal(b)]
    numbers = [Scaled(*packed.pack(cells).decimals()) for cells in zip(*pairs, strict=True)]
    for places in [[]] if meaning.__code__.co_argcount == 1 else [[0], [2]]:
        found = fixed_point._ratio(ROUNDINGS[meaning], sum(places), *numbers)
        expected = [write_number(meaning(Decimal(a) / Decimal(b), *places)) for a, b in pairs]
        assert list(_packed.write_decimals(*found, 0)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "number(a + b * 1.0825)",
        "number(round(a / b, 2) - n)",
        'number(if t == "1" and a > b then a * n else 0.5)',
        'rule(a <= 2.5 or t == "2")',
    ],
)
def test_whole_programs(text):
    columns = {"a": Type.NUMBER, "b": Type.NUMBER, "n": Type.INT, "t": Type.TEXT}
    is_rule = text.startswith("rule")
    hypothesis = parsed(
        text, BoolNotation("y", "n") if is_rule else NumberNotation(2), columns=columns
    )
    r = random.Random(2)
    rows = [tuple(drawn(r, 4)) for _ in range(FEWEST_IN_FIXED_POINT)]
    assert hypothesis.predict_all(rows) == list(map(hypothesis.predict, rows))
    assert list(hypothesis._in_fixed_point(rows)).count(None) < 0.7 * len(rows)
