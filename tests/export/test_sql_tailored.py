"""SQL that is tailored to a table: short, right on its rows, and right or NULL on any others."""

import random

import pytest
from export_cases import NUMERAL_FRAGMENTS, cells_of, number_cells, parsed
from sql_checks import SEED, disagreements, query_for
from table_cases import AMOUNT_TABLES, DATE_TABLES, FULL, TIME_TABLES, amounts, decimals, moments

import synth
from synth.language.notation import NumberNotation
from synth.language.types import Type

FORMULAS = [
    *("a * b - 0.0725 * a", "a // 0.25 + a % 3 - b // 7", "a % b", "round(a * b, 2)", "a / 8"),
    *("round_to(a, 0.05) + floor_to(b, 20) + ceil_to(a, 3)", "floor(a) - ceil(b, 1)", "a / b"),
    *("round_even(a, 1) * trunc(b, 1)", "a * a * a * b", "max(a, 1.5) * 100000 * abs(b)"),
    "if a > 2 then 2000000000 + b else 0.5",
]
FORMATS = ("0.00", "0", "0.##", "($#,##0.00)", "0.*", "000.0", "0.0%")
OTHER_DATES = ["3/4/21", "2021-02-30", "3 May 2020 4:05pm", "20200102", "May 2020", "", "soon"]


@pytest.fixture
def rng():
    return random.Random(SEED)


def check(database, hypotheses, rows, others=(), longest=None):
    database.load(hypotheses[0].semantics.grammar.columns.names, [*rows, *others])
    for hypothesis in hypotheses:
        wrong = disagreements(database, hypothesis, [*rows, *others], like=rows)
        assert [w for w in wrong if w[0] in rows or w[2] is not None] == [], hypothesis.text
        assert len(set(map(hypothesis.predict, rows))) > 1
        assert not longest or len(query_for(database, hypothesis, rows)) < longest


def check_text(database, programs, cells, others=(), longest=None):
    hypotheses = [parsed(text, columns={"s": Type.TEXT}, grammar="text") for text in programs]
    check(database, hypotheses, [(c,) for c in cells], [(c,) for c in others], longest)


def test_arithmetic(database, rng):
    columns = dict.fromkeys("ab", Type.NUMBER)
    hypotheses = [
        parsed(f, NumberNotation(2), columns=columns, grammar="arithmetic") for f in FORMULAS
    ]
    rows = list(zip(decimals(rng, 60), decimals(rng, 60), strict=True))
    largest = ["99999999999.999999", "-99999999999.999999"]
    others = zip(
        [*number_cells(rng, 30), *largest], [*number_cells(rng, 30), *largest], strict=True
    )
    check(database, hypotheses, rows, list(others))


def test_writing_numbers(database, rng):
    programs = [f'format_number(parse_number(s), "{layout}")' for layout in FORMATS]
    programs.append('format_range(inclusive(bucket(parse_number(s), 5, 0.25)), "0.##", "-")')
    programs.append('format_number(parse_number(s), "0") or else "none"')
    cells = [*decimals(rng, 40), "-0.001"]
    check_text(database, programs, cells, cells_of(NUMERAL_FRAGMENTS, rng, 60), longest=2500)


@pytest.mark.parametrize(("reader", "layouts"), AMOUNT_TABLES)
def test_amounts(database, rng, reader, layouts):
    check_text(database, [f'format_number({reader}, "0.0000")'], amounts(rng, layouts))


@pytest.mark.parametrize(("order", "layouts"), DATE_TABLES)
def test_dates(database, rng, order, layouts):
    parts = ('"YYYY"', '"D MMM"' if layouts[0] == "{B} {Y}" else FULL)
    programs = [f'format_date(parse_date(s, "{order}"), {part})' for part in parts]
    check_text(database, programs, moments(rng, layouts, 40), OTHER_DATES, longest=5000)


@pytest.mark.parametrize("layouts", TIME_TABLES)
def test_times(database, rng, layouts):
    program = 'format_date(round_date(parse_time(s), "5 minutes", "up"), "h:mm:ssa")'
    check_text(database, [program], moments(rng, layouts, 40), ["10:30:15.5", "24:00", "noon"])


def test_rare_letters_give_null_until_the_table_has_them(database):
    programs = ["upper(s)", "lower(s)", "title(s)", "match(s, Word, -1)", "keep(s, Upper)"]
    usual, rare = ["ßØren Straße İ", "o'neil 日本語 e\u0301"], ["ΟΔΟΣ ﬁn", "ǅa हिन्दी"]
    check_text(database, programs, usual, rare, longest=2500)
    check_text(database, programs, usual + rare)


def test_mixed_dates_are_short_and_general_sql_reads_any_layout(database):
    dates = {"10/20/2023": "2023-10-20", "Jul 3, 2023": "2023-07-03", "28-Jul-23": "2023-07-28"}
    model = synth.learn(list(dates.items()))
    short, general = (
        model.export("sql", dialect=database.dialect, general=g) for g in (False, True)
    )
    database.load(["x"], [("1/2/2020",), ("20200304",)])
    assert sorted(database.run(short)) == [("1/2/2020", "2020-01-02"), ("20200304", None)]
    assert sorted(database.run(general)) == [("1/2/2020", "2020-01-02"), ("20200304", "2020-03-04")]
    assert len(short) < 2000
    assert ("--general" in short, "--general" in general) == (True, False)
