"""Money, units and the names of numbers, against hand-worked values and slow, obvious code."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

from synth.operators.numerals.units import units
from synth.operators.registry import built_in_operators
from synth.operators.roles import Role
from synth.operators.semantics import attempt

OPERATORS = built_in_operators()

# An operator with its options, then each text and what it reads as: None where it must fail.
READINGS = {
    ("parse_money", "CR"): {
        "-$5": "-5", "(5)": "-5", "5 CR": "-5", "5 DR": "5", "5-": "-5", "($8,171.09)": "-8171.09",
        "2.573,91 €": "2573.91", "€1.779": "1779", "$1.259": "1.259", "CHF 1'200.-": "1200",
        "£2.5m": "2500000", "99p": "0.99", "$ -": "0", "Invoice 12: $4.50": "4.5",
        "12-15": None, "1e5": None, "n/a": None,
    },
    ("parse_money", "DR"): {"5 CR": "5", "5 Dr.": "-5", "Debit 7.50": "-7.5"},
    ("parse_rate", "fraction"): {"15%": "0.15", "15": "15", "25 bps": "0.0025", "(2%)": "-0.02"},
    ("parse_rate", "either"): {"15": "0.15", "0.15": "0.15", "0.5%": "0.005", "7,5 pct": "0.075"},
    ("parse_measure", "kg"): {
        "860g": "0.86", "1,5 kg": "1.5", "2 lbs.": "0.90718474", "1 lb 8 oz": "0.680388555",
        "7": "7", "6 x 330 g": "0.33", "5 litres": None, "5-10 kg": None,
    },
    ("parse_measure", "in"): {"3'-5 1/2\"": "41.5", "5'11": "71", "2½ ft": "30", "254 mm": "10"},
    ("parse_measure", "C"): {"212°F": "100", "-40 F": "-40", "273.15K": "0", "21 deg C": "21"},
    ("parse_measure", "KiB"): {"1.5 MB": "1536", "8192b": "1", "2048 B": "2"},
    ("parse_measure", "KB"): {"1.5 MB": "1500", "1 KiB": "1.024"},
    ("parse_measure", "minutes"): {"1h30": "90", "1d 2h 3m": "1563", "90 s": "1.5"},
    ("parse_measure_from", "kg", "g"): {"500": "0.5", "2 kg": "2"},
    ("parse_fraction",): {"3/4": "0.75", "-2½": "-2.5", "2-1/2 in": "2.5", "1/0": None},
    ("parse_degrees",): {"40°30'36\"N": "40.51", "W 73 15": "-73.25", "-8.5": "-8.5", "N": None},
    ("parse_words",): {
        "two hundred and five": "205", "Twenty-First": "21", "a dozen eggs": "12",
        "minus six": "-6", "one two": None, "one and a half": None,
    },
    ("parse_roman",): {"Henry VIII": "8", "mcmxciv": "1994", "IIII": None},
    ("parse_letters",): {"A": "1", "aa7": "27", "XFD": "16384"},
    ("parse_base", 2): {"0b1010 0001": "161", "102": None},
    ("pack_count",): {"6 x 330ml": "6", "330ml x 12": "12", "330ml": "1"},
    ("calculate",): {"=(1 + 3) / 2 - 4 x 2": "-6", "(1 + 2": None, "__import__": None},
    ("utc_offset",): {"9:00+05:30": "330", "10:00 EST": "-300", "2020-01-05": None},
}  # fmt: skip
WRITINGS = [
    ("1 3/8", "format_fraction", Decimal("1.37"), 16),
    ("6'0", "format_in_two", Decimal("71.6"), 12, "'", "0"),
    ("-1:05", "format_in_two", -65, 60, ":", "00"),
    ("1.5 MB", "format_scaled", 1572864, "KB", " ", "0.0", "0"),
    ("900 B", "format_scaled", 900, "KB", " ", "0.0", "0"),
    ("1.2E-3", "format_number", Decimal("0.00123"), "0.0E-0"),
    ("1.2E3", "format_number", 1234, "0.0E-0"),
    ("one thousand and five", "to_words", 1005, "UK"),
    ("one hundred twelfth", "to_words", 112, "ordinal"),
    ("3", "check_digit", "07992739871", "Luhn"),
    ("1", "check_digit", "400638133393", "GTIN"),
    ("X", "check_digit", "0-8044-2957", "ISBN-10"),
    ("CAD", "currency_code", "C$4", "USD"),
    ("AUD", "currency_code", "$4", "AUD"),
    ("CHF", "currency_code", "5.00 chf", "USD"),
]


def call(name, *arguments):
    return attempt(OPERATORS[name].meaning, *arguments)


@pytest.mark.parametrize("reader", READINGS, ids=str)
def test_readings(reader):
    name, *options = reader
    expected = {text: number and Decimal(number) for text, number in READINGS[reader].items()}
    assert {text: call(name, text, *options) for text in expected} == expected


@pytest.mark.parametrize("case", WRITINGS, ids=str)
def test_writings(case):
    assert call(*case[1:]) == case[0]


@pytest.mark.parametrize(
    ("writer", "reader", "largest"),
    [
        (("to_roman",), ("parse_roman",), 3999),
        (("to_words", "US"), ("parse_words",), 10**12 - 1),
        (("to_words", "UK"), ("parse_words",), 10**7),
        (("to_words", "ordinal"), ("parse_words",), 2000),
        (("to_letters",), ("parse_letters",), 10**6),
        (("to_base36",), ("parse_base", 36), 10**15),
    ],
    ids=str,
)
def test_names_are_read_back(writer, reader, largest):
    draw = random.Random(0)
    for number in (*range(1, 120), largest, *(draw.randint(1, largest) for _ in range(200))):
        assert call(reader[0], call(writer[0], number, *writer[1:]), *reader[1:]) == number


def test_every_spelling_of_a_unit_is_read_as_that_unit():
    for unit in units().values():
        for spelling in unit.spellings:
            written = "B" if spelling == "b" else spelling  # a small b is a bit
            assert call("parse_measure", f"3 {written}", unit.name) == 3, (unit.name, spelling)


def test_conversions_agree_with_exact_fractions():
    inch, pound = Fraction(254, 10_000), Fraction(45_359_237, 10**8)
    exact = {
        ("mi", "km"): inch * 63_360 / 1000,
        ("acres", "m2"): (inch * 12) ** 2 * 43_560,
        ("gal", "l"): inch**3 * 231 * 1000,
        ("fl oz", "ml"): inch**3 * 231 * 10**6 / 128,
        ("st", "kg"): pound * 14,
        ("g", "oz"): 16 / (pound * 1000),
        ("knots", "m/s"): Fraction(1852, 3600),
    }
    for pair, factor in exact.items():
        assert abs(Fraction(call("convert_unit", 1, *pair)) / factor - 1) < Fraction(1, 10**25)
    assert call("convert_unit", 1, "kg", "m") is None


def test_summaries_leave_out_what_is_missing():
    numbers = call("more_amounts", 4, call("more_amounts", None, call("two_amounts", 1, 10)))
    names = ("sum_of", "mean_of", "median_of", "least_of", "greatest_of")
    assert [call(name, numbers) for name in names] == [15, 5, 4, 1, 10]
    assert [call(name, ()) for name in names] == [0, None, None, None, None]


def test_plain_words_cue_no_reader():
    readers = [operator for operator in OPERATORS.values() if Role.READER in operator.roles]
    assert [r.name for r in readers if list(r.cues("Hugo Brown, jr.\nOlga Smith"))] == []
