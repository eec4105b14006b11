"""The SQL of money, units, number names and the office's calendar, against their meanings."""

import random

import pytest
from export_cases import cells_of, date_cells, number_cells, parsed
from sql_checks import SCALE, SEED, check

from synth.language.types import Type

AMOUNT_FRAGMENTS = [
    *"0157,,..--   ()$€£%'/½−x\n",
    *("12", "345", "1,234", "1.234", " 234", ",50", "3/4", "e3", " CR", "Dr.", "k", "bn", "p"),
    *("USD", "eur", "C$", "R$", " bps", "‰"),
]
AMOUNTS = [
    *("($8,171.09)", "2.573,91 €", "€1.779", "$1.259", "$396.34 CR", "5-", "$ -", "£2.5m", "99p"),
    *("Invoice 12: $4.50", "CHF 1'200.-", "2-1/2", "-2½", "15%", "0.15", "1/0", "USD", "000123"),
    *("40°26'46.5\"S", "W 73 15", "-8.5", "1234"),
]
MEASURE_FRAGMENTS = [
    *"  -.,x'\"",
    *("1", "5", "12", "0.5", "1,5", " 1/2", "¾", "3 ft", "4in", "2 m", "80cm", "2 lbs.", "7 oz"),
    *("kg", "°F", " C", "KB", "b", "MiB", " sq ft", "m²", "h", " min", " and ", "e3"),
]
MEASURES = [
    *("3'-5 1/2\"", "5'11", "1 st 4 lb 2 oz", "-40 °C", "300K", "1.5GB", "1b", "6 x 330ml", "7"),
    *("1d 2h 3m 4s 5ms", "20 m²", "1 kg 2 lb", "5-10 kg", "330ml x 6", "1/0 m"),
]
WORD_FRAGMENTS = [
    *(f"{word} " for word in ("one", "Five", "twelve", "twenty", "hundred", "thousand", "and")),
    *("million ", "third ", "dozen ", "minus ", "half ", "cats ", "-", "2 ", "IV", "mix ", "X"),
    *("0b", "10", "1", "z", "AA"),
]
WORDS = ["two hundred and five thousand and one", "Henry VIII", "mcmxciv", "zero", "0b1_01", "é"]
NATURALS = [0, 1, 8, 12, 20, 26, 27, 100, 101, 702, 1001, 1994, 3999, 4000, 55296, 1200345, 10**12]


def as_text(*amounts):
    return [f'format_number({amount}, "0.*")' for amount in amounts]


def agree(database, programs, **columns):
    kinds = dict.fromkeys(columns, Type.TEXT)
    check(database, [parsed(text, columns=kinds) for text in programs], columns)


@pytest.fixture
def rng():
    return random.Random(SEED)


def test_money_and_fractions(database, rng):
    programs = as_text('parse_money(s, "CR")', 'parse_rate(s, "either")', "parse_fraction(s)")
    programs += as_text("parse_degrees(s)")
    programs += ['currency_code(s, "USD")', "currency_sign(s[:3]) or else zero_if_blank(s)"]
    programs += [f'check_digit(s, "{scheme}")' for scheme in ("Luhn", "NHS")]
    agree(database, programs, s=AMOUNTS + cells_of(AMOUNT_FRAGMENTS, rng, 100 * SCALE, longest=5))


@pytest.mark.slow
def test_measures(database, rng):
    programs = as_text(
        *(f'parse_measure(s, "{unit}")' for unit in ("in", "C", "KiB", "m2", "seconds")),
        *('parse_measure(s, "kg", "lb")', "pack_count(s)"),
    )
    agree(database, programs, s=MEASURES + cells_of(MEASURE_FRAGMENTS, rng, 40 * SCALE, longest=5))


def test_writing_quantities(database, rng):
    number = "parse_number(s)"
    programs = [
        *as_text(f'convert_unit({number}, "F", "C")', f"round_to_width({number}, 4)"),
        *as_text(f'significant({number}, 3, "nearest")', f"1 - {number}"),
        f'format_number(at_least({number}, 0), "0.00")',
        f'format_number({number}, "0.0E-0")',
        f"format_fraction({number}, 16)",
        f'format_in_two({number}, 12, " ft ", "0.0")',
        f'format_scaled({number} * 100, "KB", " ", "0.0", "0")',
        f'format_scaled({number}, "thousand", " ", "0.##", "0.*")',
    ]
    agree(database, programs, s=["23.99", *number_cells(rng, 30 * SCALE)])


def test_number_names(database, rng):
    number = "parse_number(t)"
    programs = [
        *as_text("parse_words(s)", "parse_roman(s)", "parse_letters(s)", "character_code(s)"),
        *as_text("parse_base(s, 2)", "parse_base(s, 36)"),
        *(f'to_words({number}, "{style}")' for style in ("UK", "ordinal")),
        *(f"to_{name}({number})" for name in ("roman", "letters", "base36", "character")),
    ]
    cells = WORDS + cells_of(WORD_FRAGMENTS, rng, 100 * SCALE, longest=4)
    numbers = [*map(str, NATURALS), "-1", "1.5", "9" * 19]
    numbers += [str(rng.randrange(10 ** rng.randint(1, 12))) for _ in cells[len(numbers) :]]
    agree(database, programs, s=cells, t=numbers)


def test_summaries(database, rng):
    listed = "parse_number(s), parse_number(t), parse_hex(t)"
    programs = as_text(
        *(f'{name}(amounts_in(split(s, ";")))' for name in ("sum", "median", "min")),
        *(f"{name}({listed})" for name in ("mean", "max")),
    )
    cells = cells_of(["1;", "25;", "-3.5;", "2k;", ";", "x", "7"], rng, 30 * SCALE)
    agree(database, programs, s=cells, t=number_cells(rng, len(cells)))


@pytest.mark.slow
def test_the_office_calendar(database, rng):
    day, unix = 'parse_date(s, "D/M/Y")', 'parse_date(u, "unix")'
    moments = [
        *(f'add_time({unix}, parse_number(n), "{unit}")' for unit in ("hours", "quarters")),
        *(f"add_workdays({unix}, parse_number(n))", f"add_term({unix}, n)"),
        *(f'roll_date({unix}, "workday", "back")', f'fiscal_date({unix}, "April", "end")'),
        *(f'summer_time({unix}, "US")', f'add_workdays(roll_date({day}, "Friday", "forward"), -2)'),
    ]
    programs = [f'format_date({moment}, "YYYY-MM-DD HH:mm:ss")' for moment in moments]
    programs += as_text(
        *(f'workdays_between({unix}, fixed_date(1990, 5, 6), "{c}")' for c in ("both", "last")),
        *(f"half_of_year({unix})", "utc_offset(z)"),
    )
    cells = ["2024-02-29", "0001-01-01", *date_cells(rng, 40 * SCALE)]
    counts = [
        "0",
        "1",
        "-1",
        "7",
        "-12",
        "1.5",
        "",
        "2 weeks",
        "1 year 6 months",
        "1 mo 2 d",
        "1e9",
    ]
    zones = ["+05:30", "9:00-0800", "UTC+2", "1:00Z", "EST", "2020-01-05", "10:00 PM -03", "BEST"]
    agree(
        database,
        programs,
        s=cells,
        u=[str(rng.randrange(10**5, 10**9 * 2)) for _ in cells],
        n=rng.choices(counts, k=len(cells)),
        z=rng.choices(zones, k=len(cells)),
    )
