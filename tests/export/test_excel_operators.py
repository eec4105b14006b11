"""Each operator's formula against its meaning, in workbooks that IronCalc computes."""

import random

import pytest
from excel_checks import check, disagreements
from export_cases import COLUMNS, cells_of, hypotheses_using_each_operator, parsed
from sql_checks import SCALE, SEED
from table_cases import AMOUNT_TABLES, DATE_TABLES, FULL, TIME_TABLES, amounts, decimals, moments

from synth import InputError
from synth.language.notation import NumberNotation
from synth.language.types import Type
from synth.operators.dates.writing import DATE_FIELDS

TEXTS = {"s": Type.TEXT, "t": Type.TEXT, "n": Type.INT}
NUMBERS = {"a": Type.NUMBER, "b": Type.NUMBER, "s": Type.TEXT}
RULES = {"a": Type.NUMBER, "b": Type.NUMBER, "s": Type.TEXT, "t": Type.TEXT, "f": Type.BOOL}
FRAGMENTS = [
    *"aabZXY019  ..,,-_'&()+/:\\%$\"\n\téÉ日’\xa0😀",
    *("Ada", "HTTPReply", "O'Neil", "it's", "USA", "12", "345", "1,234.5", " & ", ". ", "<b>"),
    *(" (a)", "[1]", "3rd"),
]
PLAIN_FRAGMENTS = [*"ab Z9 .,-é", "Ada", "USA", "UK", "12", "x-ray"]
CLASSES = [
    *("Word", "Compound", "Digits", "Number", "Numbers", "Alnum", "Token", "Upper", "Lower"),
    *("Capitalized", "Acronym", "Hump", "Phrase", "Proper", "Initial", "Letter", "Digit"),
    *("Character", "Space", "Symbol", "Gap", "Bracketed", "Tag", "Digits(2)", "Upper(3)"),
]
CUTS = ("match", "field", "before", "after", "through", "onward")
TEXT_PROGRAMS = [
    *(f'replace(s, {pattern}, "|")' for pattern in (*CLASSES, "Upper + Digits")),
    *(
        f'join(matches(s, {pattern}), "|") & keep(s, {pattern})'
        for pattern in ("Digits", "Acronym", "Hump", "Initial", '"." + Digits', '"\\\\"', "t")
    ),
    *(
        f"{cut}(s, {pattern}, {nth})"
        for turn, cut in enumerate(CUTS)
        for place, pattern in enumerate(("Digits", '"."', '". "', "Initial", "Token", "t"))
        for nth in ((0, -1), (1, -2), (0, -1, 1, -2))[(turn + place + SEED) % 2 if SCALE < 2 else 2]
    ),
    *(f"{change}(s)" for change in ("upper", "lower", "title", "capitalize", "trim", "squeeze")),
    *("camel_case(s)", "between(s, Symbol, Space)", "stride(s, 2) & stride(s, -3)", "fold(s)"),
    *("s[:n] & s[n:] & s[n:-1] & s[1:3] & s[-2:] & s[:-2] & s[2:]", 'replace(s, Digit, "$1\\\\")'),
    *("trim_start(s, Letter) & trim_end(s, Symbol)", 'trim_end(s, Digits(2)) & trim_start(s, "a")'),
    *('pad_left(s, n, "é") & pad_right(t, 3, "_")', "unaccent(s)", 'join(chunks(s, 3), "-")'),
    *('join(reverse(unique(split(s, Symbol))), ",")', "reverse(matches(s, Word))[1]"),
    'join(map(split(s, " "), upper(match(item, Letter, 0)) & t), "")',
    'join(map(split(s, ","), join(map(matches(item, Word), item[:n]), "-")), "+")',
    'join(filter(split(s, Gap), len(item) < 3 and not is_blank(item)), "|")',
    'join(filter(split(s, Space), contains(match(item, Word, 0), "a")), "|")',
    'filter(split(s, " "), starts_with(item, "a"))[-1]',
    'if starts_with(s, Word) or ends_with(s, t) then "y" else if is(s, Token) then t else s',
    'if same(s[:1], t) then text(count(s, Digit) - n) else text(len(split(s, "a")))',
    'if ends_with(s, Digits(2)) then text(count(s, "a")) else text(count(s, ". "))',
    'lookup(t, {"a": "1", ".": "2", "a": "3", "A": "4"})',
    *("replace_each(s, Word, item[:1])", 'join_filled([s, match(s, Digits, 1), t], ", ")'),
]
WORDS = [
    *("Acme", "inc", "Inc.", "LLC", "st", "St.", "the", "of", "McKay", "mcdonald's", "iii", "Dr."),
    *("uber", "UBER eats", "-", ",", ":", "usa", "", " ", "é"),
]
WORD_PROGRAMS = [
    *('remove_words(s, ["inc", "llc"])', 'drop_leading(s, ["dr", "the"])', "name_case(s)"),
    *('drop_trailing(s, ["inc", "llc"])', 'respell(s, ["USA", "of", "LLC"])'),
    'replace_words(s, {"st": "Street", "uber eats": "$food", "acme": "A"})',
    'by_keyword(s, {"food": ["uber eats", "mcdonald"], "taxi": ["uber", ""]})',
    'recode(s, {"firm": ["Inc", "llc"], "none": [""]})',
    'translate(s, {"é": "e", "-": ""})',
]
KEYED = [
    "https://a.b/c?x=1&City=New%20York#top",
    "city=&x=2",
    '{"id": 1, "city": "Z\\u00fcrich \\"old\\"", "x": null}',
    "{'city': 12.5, 'x': 'a\\\\nb'}",
    "id=7; city = 'Oslo; N'; x: y z",
    "id=7 city=Rio de Janeiro x=3",
    "",
]
FORMULAS = [
    *(f"a {sign} b" for sign in ("+", "-", "*", "//", "%")),
    *("round(a / b, 2)", "round(-(a ^ 2), 1)", "a - (b - 1) * -a", "round(sqrt(a) + ln(b), 4)"),
    *("min(a, b) - max(a, 2) * abs(b)", "round(a) + floor(b) * 100 + ceil(a) * 10000"),
    *(f"{mode}(a * b, 1) + {mode}(b, 0)" for mode in ("round", "floor", "ceil", "round_even")),
    *(f"{mode}(a, 0.25) + {mode}(b, 10)" for mode in ("round_to", "floor_to", "ceil_to")),
    'if a >= b and s == "1" then 1 else if a > 2 then 2 else if a - 0.2 == b then 3 else b',
    *("trunc(a - b, 1)", "brackets(a, {0: 0.05, 10: 0.08})", "default(a, 1) * 3"),
    "fee_below(a - b, 1, 0.5)",
    *("digit_at(s, -2) - digit_sum(s) % 7", "number_in(s, 0) + number_in(s, -1)"),
]
NUMBER_FORMATS = (
    "0.*", "($#,##0.00)", "#.##0,0#", "#,##,##0", "+000.0", "#.##-", "??0.0??", "0.00E+00",
    "#'##0.*", "0.0%", "£0.##", "0.##", "00.*", "#",
)  # fmt: skip
AMOUNT = "parse_number(s)"
NUMERAL_PROGRAMS = [
    *(f'format_number({AMOUNT}, "{layout}")' for layout in NUMBER_FORMATS),
    *(
        f'format_number({amount}, "0.###")'
        for amount in (
            *(f"trunc_to({AMOUNT}, 0.5)", f"away_to({AMOUNT}, 20)", f"away_to({AMOUNT}, 0.1)"),
            *(f'significant({AMOUNT}, 2, "{mode}")' for mode in ("nearest", "down", "up")),
            *(f'convert_unit({AMOUNT}, "F", "C")', f"round_to_width({AMOUNT}, 3)"),
            *(f"{summary}({AMOUNT}, parse_number(t))" for summary in ("sum", "mean", "min", "max")),
        )
    ),
    *(
        f'format_range({bucket}, "0.##", " to ")'
        for bucket in (
            *(f"inclusive(bucket({AMOUNT}, 10))", f"upper_bucket({AMOUNT}, 2.5)"),
            f"inclusive(bucket({AMOUNT}, 5, 0.25))",
        )
    ),
    *(f'format_number(negate({AMOUNT}) * 1.50 + 0.1, "0.*")', f'abbreviate({AMOUNT}, "0.0")'),
    *(f"ordinal({AMOUNT})", f"to_base({AMOUNT}, 8, 3)", f"to_roman({AMOUNT})"),
    f'format_duration({AMOUNT}, "minutes", "D[d] HH:mm:ss")',
    f'format_in_two({AMOUNT}, 12, "\'", "0.#")',
    f'format_scaled({AMOUNT}, "KB", " ", "0.0", "0")',
    f'band_below({AMOUNT}, {{0: "owed", 2.5: "low"}}, "high")',
    f'band_up_to({AMOUNT}, {{3: "a"}}, "b")',
]
DATE, TIME, OTHER = 'parse_date(s, "D/M/Y")', "parse_time(s)", 'parse_date(t, "D/M/Y")'
EVERY_FIELD = " ".join(field for field in DATE_FIELDS if not field.startswith("S"))
DATE_PROGRAMS = [
    *(
        f'format_date({DATE}, "{layout}")'
        for layout in (EVERY_FIELD, "h:mmA [on] M/D", "HH:mm MM-DD", "mm:ss", "YYYYMMDD[T]HH", "Q")
    ),
    *(
        f"format_date({moved}, {FULL})"
        for moved in (
            *(f'add_time({DATE}, {n}, "{unit}")' for n, unit in ((-13, "months"), (100, "hours"))),
            *(f'add_time({DATE}, parse_number(u), "{unit}")' for unit in ("days", "years")),
            *(f'round_date({DATE}, "{step}", "down")' for step in ("1 week", "6 days", "5 years")),
            f'round_date({DATE}, "15 minutes", "nearest")',
            f'round_date({DATE}, "1 quarter", "up")',
            f"add_workdays({DATE}, parse_number(u))",
            f'roll_date({DATE}, "workday", "back")',
            f'fiscal_date({DATE}, "April", "end")',
            'parse_date(u & "00000000", "unix")',
            'make_date(field(field(s, " ", 0), "/", 2), field(s, "/", 1), field(s, "/", 0))',
        )
    ),
    f'format_date(add_time({DATE}, -20, "hours"), "D MMM")',
    f'format_period(inclusive(period({DATE}, "1 year", "6 months")), {FULL}, "/")',
    f'format_period(period({TIME}, "90 minutes", "15 minutes"), "h:mma", "-")',
    *(
        f'format_number({count}, "0")'
        for count in (
            *(f'time_between({DATE}, {OTHER}, "{unit}")' for unit in ("days", "months", "years")),
            f'time_between({OTHER}, fixed_date(2021, 3, 31), "weeks")',
            f'time_between({TIME}, parse_time("9:30"), "minutes")',
            *(f'workdays_between({DATE}, {OTHER}, "{ends}")' for ends in ("both", "first", "last")),
            f"half_of_year({DATE})",
        )
    ),
]
RULE_PROGRAMS = [
    *("a < b or not f", "a <= 1.5 and f", "a != b", "-1 <= a <= 2.5", "not (a == 3)", 's != "a"'),
    *("a in {1, 2.5}", 's not in {"a", "NA"}', "s is missing", "t is not missing"),
    *('all_of(s, t) == "a"', 'count_true(f, a > 0, contains(s, "a")) >= 2', "same_text(s, t)"),
    *("tally(2 if f, -1 if a > 1) >= 1", "digits_in(t, -1) > 5", "ymd(t) > 20230601"),
    *("weekday(t) >= 4", "month(t) == 2", "hour(t) < 10", "clock_minutes(t) > 100"),
    "day_number(t) > 19500",
]


@pytest.fixture
def rng():
    return random.Random(SEED)


def texts(programs, **columns):
    check(
        [
            parsed(text, columns=dict.fromkeys(columns, Type.TEXT), grammar="text")
            for text in programs
        ],
        columns,
    )


@pytest.mark.parametrize("fragments", [FRAGMENTS, PLAIN_FRAGMENTS], ids=["awkward", "plain"])
def test_text(rng, fragments):
    count = 12 * SCALE
    is_awkward = fragments is FRAGMENTS
    known = ["XY12 USA <b> (a) ", "a.b a. c.. \\ .5 Ada 7", "."]
    columns = {"s": known + cells_of(fragments, rng, count, longest=10)}
    columns["t"] = ["a", ".", "a", *rng.choices(["", "a", "A", ".", " ", "é"], k=count)]
    columns["n"] = ["1", "2", "-1", *rng.choices(["0", "1", "-2", "9", "1.5", ""], k=count)]
    chosen = [
        p
        for p in TEXT_PROGRAMS
        if is_awkward
        or {"Initial", "Acronym", "Token"} & {*p.replace(",", " ").replace(")", " ").split()}
    ]
    check([parsed(text, columns=TEXTS, grammar="text") for text in [*chosen, "title(s)"]], columns)


def test_word_lists(rng):
    cells = [" ".join(rng.choices(WORDS, k=rng.randint(1, 4))) for _ in range(40 * SCALE)]
    texts(WORD_PROGRAMS, s=[*cells, "", "llc", "Dr. the Acme, Inc. LLC"])


def test_keys():
    keyed = (
        "url_value(s, {})",
        "json_value(s, {})",
        'value_of(s, {}, ";")',
        'value_of(s, {}, " ")',
    )
    texts([program.format(key) for program in keyed for key in ('"city"', '"x"')], s=KEYED)


def test_names_and_addresses():
    names = [
        "Dr. Ada M. van Dam Jr.",
        "de la Cruz, Ana María, PhD",
        "Cher",
        "Mr Mrs Li Wu",
        "R2 D2",
        "",
    ]
    parts = ("plain_name", "given_name", "middle_names", "surname", "fold_german")
    texts([f'{part}(s) or else "?"' for part in parts], s=[*names, "a, b, c", "Jörg  O'Neil ,"])
    urls = [
        "HTTPS://me@WWW.Ab.org:80/x/y%20z?q=1",
        "a@b.co",
        "b.co/+%C3%A9%e2%82%ac%F0%9F%98%80%",
        "no",
        "",
    ]
    parts = ("url_host", "url_site", "url_path", "url_decode")
    texts([f'{part}(s) or else "?"' for part in parts], s=urls)


def test_packs_and_check_digits():
    programs = [
        'format_number(pack_count(s), "0")',
        'check_digit(s, "Luhn")',
        'check_digit(s, "NHS")',
    ]
    texts(programs, s=["6 x 330ml", "330ml X 12", "1.5 x 2", "943476591", "", "7992739871", "6"])


def test_arithmetic(rng):
    count = 40 * SCALE
    columns = {name: decimals(rng, count) for name in "ab"}
    columns["s"] = rng.choices(["1", "no. 12,345.5 and 7", "0073", "x", "1,2345"], k=count)
    notation = NumberNotation(1)
    check(
        [parsed(text, notation, columns=NUMBERS, grammar="arithmetic") for text in FORMULAS],
        columns,
    )


def test_writing_numbers(rng):
    cells = [*decimals(rng, 30 * SCALE), "1,234,567.891", "11", "22", "3999", "-1", "-0.1", "-0.01"]
    texts(NUMERAL_PROGRAMS, s=cells, t=rng.sample(cells, len(cells)))


@pytest.mark.parametrize(("reader", "layouts"), AMOUNT_TABLES)
def test_reading_amounts(rng, reader, layouts):
    texts([f'format_number({reader}, "0.0000")'], s=amounts(rng, layouts))


def test_decimal_marks_and_currencies():
    cells = ["$1,234.50", "1.234,50 €", "CHF 1'234.50", "£12", "3,5 €", "-€7,25", "USD 0.75", ""]
    programs = ['format_number(parse_money(s, "CR"), "0.*")', 'currency_code(s, "USD")']
    texts([*programs, 'currency_sign(currency_code(s, "CAD"))'], s=cells)
    texts(['format_number(parse_decimal_comma(s), "0.*")'], s=["1.234,50", "7", "1 200,5 kr", "x"])
    texts(
        ['format_number(parse_hex(s) + parse_number(zero_if_blank(s)), "0")'], s=["ff", "0x1A", ""]
    )


@pytest.mark.parametrize(("order", "layouts"), DATE_TABLES)
def test_reading_dates(rng, order, layouts):
    parts = (FULL, '"YYYY"', '"Q"', '"D MMM"')
    written = (f'(format_date(parse_date(s, "{order}"), {part}) or else "?")' for part in parts)
    texts(list(written)[layouts[0] == "{B} {Y}" :], s=moments(rng, layouts, 25))


@pytest.mark.parametrize("layouts", TIME_TABLES)
def test_reading_times(rng, layouts):
    texts([f'format_date({TIME}, "H:m:s")'], s=moments(rng, layouts, 30))


@pytest.mark.parametrize("year", ["{Y}", "{old}"])
def test_calculating_with_dates(rng, year):
    days = moments(rng, ["{d}/{m}/" + year + " {H}:{M}"], 15)
    counts = rng.choices(["1", "3", "-2", "10", "17", "0.5"], k=len(days))
    programs = [p for p in DATE_PROGRAMS if year == "{Y}" or "make_date" not in p]
    texts(programs, s=days, t=moments(rng, ["{d}/{m}/{Y}"], 15), u=counts)


def test_rules(rng):
    count = 50 * SCALE
    columns = {name: decimals(rng, count) for name in "ab"}
    columns["s"] = rng.choices(["a", "A", "a ", "", " NA", "?", "ba"], k=count)
    stamps = ["2023-02-07", "2024-11-30 08:15", " 7:05", "0:59", "a", "a", "2023-02-30", ""]
    columns["t"] = rng.choices(stamps, k=count)
    columns["f"] = rng.choices(["1", "0", " Yes", "OFF", "t", "", "maybe"], k=count)
    hypotheses = [parsed(text, columns=RULES, grammar="rules") for text in RULE_PROGRAMS]
    hypotheses.append(parsed("a >= 125/1000", columns=RULES, grammar="threshold-grid"))
    hypotheses.append(parsed("not f", columns=RULES, grammar="conjunction"))
    check(hypotheses, columns)


ORDINARY_ROWS = [
    ("Ada Lovelace, 12.5 kg", "2024-02-29 13:05:09", "7", "12.50", "0x1f", "yes", "[3, 1]"),
    ('o\'neil-"x" \\ 50%', "3/4/2021", "0", "-0.25", "0xff", "0", "[]"),
    ("($1,234.50) camelCase", "May 7, 1999 6:25 PM", "-3", "2.5", "0x00", "true", "[5]"),
    ("", "", "", "", "", "", ""),
]


@pytest.mark.slow
@pytest.mark.parametrize("grammar", ["text", "classes"])
def test_random_programs_agree_or_are_refused(grammar, rng):
    wrong = {}
    for hypothesis in hypotheses_using_each_operator(grammar, rng, each=SCALE):
        try:
            if found := disagreements(hypothesis, COLUMNS, ORDINARY_ROWS):
                wrong[hypothesis.text] = found[:2]
        except InputError as error:
            assert str(error).startswith("cannot export ")
    assert wrong == {}
