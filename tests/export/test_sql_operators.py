"""Each operator's SQL against its meaning, on both databases."""

import random
import unicodedata

import pytest
from export_cases import (
    AWKWARD_ROWS,
    COLUMNS,
    NUMERAL_FRAGMENTS,
    TEXT_FRAGMENTS,
    cells_of,
    date_cells,
    hypotheses_using_each_operator,
    number_cells,
    parsed,
    word_cells,
)
from sql_checks import SCALE, SEED, check, disagreements

from synth import InputError
from synth.language.library import built_in_grammars
from synth.language.notation import NumberNotation, WordNotation
from synth.language.types import Type
from synth.operators.dates.writing import DATE_FIELDS

TEXTS = {"s": Type.TEXT, "t": Type.TEXT, "n": Type.INT}
NUMBERS = {"a": Type.NUMBER, "b": Type.NUMBER, "s": Type.TEXT}
WORDS = {"x": Type.WORD, "y": Type.WORD, "n": Type.INT, "s": Type.TEXT}
RULES = {"a": Type.NUMBER, "b": Type.NUMBER, "s": Type.TEXT, "t": Type.TEXT, "f": Type.BOOL}

CLASSES = [
    "Word",
    "Digits",
    "Number",
    "Numbers",
    "Alnum",
    "Token",
    "Upper",
    "Lower",
    "Capitalized",
    "Acronym",
    "Hump",
    "Phrase",
    "Proper",
    "Initial",
    "Letter",
    "Digit",
    "Character",
    "Space",
    "Symbol",
    "Gap",
    "Bracketed",
    "Tag",
    "Digits(2)",
    "Upper(3)",
]
SEQUENCES = ['"." + Digits', 'Word + "("', "Upper + Digits", 'Word + " " + Phrase', '"a" + "."']
TEXT_PROGRAMS = [
    *(
        f'join(matches(s, {pattern}), "|") & "#" & replace(s, {pattern}, "|")'
        for pattern in (*CLASSES, *SEQUENCES, '"\\\\"', '".."', "t")
    ),
    *(
        f'({cut}(s, Alnum, n) or else "?") & ({cut}(s, " ", -1) or else "?") & {cut}(s, Word, 1)'
        for cut in ("match", "field", "before", "after", "through", "onward")
    ),
    *(f"{change}(s)" for change in ("upper", "lower", "title", "capitalize", "trim", "squeeze")),
    *("camel_case(s)", "pascal_case(s)", "between(s, Symbol, Space)", "stride(s, n)"),
    *("s[:n] & s[n:] & s[n:-1] & s[1:n + 1]", "keep(s, Digit) & remove(s, Upper)"),
    *("trim_start(s, Letter) & trim_end(s, Symbol)", 'pad_left(s, n, "é") & pad_right(t, 3, "_")'),
    *('join(reverse(sort(unique(split(s, Symbol)))), ",")', "matches(s, Word)[n]"),
    'join(map(split(s, " "), upper(match(item, Letter, 0)) & t), "")',
    'join(map(split(s, ","), join(map(matches(item, Word), item[:n]), "-")), "+")',
    'join(filter(split(s, Gap), len(item) < 3 and not is_blank(item)), "|")',
    'join(filter(split(s, Space), contains(match(item, Word, 0), "a")), "|")',
    'if starts_with(s, Word) or ends_with(s, t) then "y" else if is(s, Token) then t else s',
    'if same(s[:1], t) then text(count(s, Digit) - n) else text(len(split(s, "a")))',
    'lookup(t, {"a": "1", ".": "2", "a": "3"})',
]
FORMULAS = [
    *(f"a {sign} b" for sign in ("+", "-", "*", "/", "//", "%")),
    *("a / b * b", "a / 3 * 1.5 + 100000", "-(a ^ 2)", "(1 + a % 1000 / 1200) ^ 13", "a ^ 0"),
    *("min(a, b) - max(a, 2) * abs(b)", "round(a) + floor(b) * 100 + ceil(a) * 10000"),
    *(f"{mode}(a, 1) + {mode}(b, 0)" for mode in ("round", "floor", "ceil", "round_even", "trunc")),
    *(f"{mode}(a, 0.25) + {mode}(b, 3)" for mode in ("round_to", "floor_to", "ceil_to")),
    'if a >= b and s == "1" then 1 else if a > 2 then 2 else if a == b then 3 else b',
    *("digit_at(s, -2) - digit_sum(s) % 7", "luhn_sum(s) % 10", "number_in(s, 0)"),
    *("weighted(s, [1, 3]) * 1000 + weighted_from_right(s, [2, 3, 4])", "number_in(s, -1)"),
    *(f"{name}(a)" for name in ("exp", "ln", "log10", "sin", "cos", "tan", "atan", "tanh")),
    *(
        "asin(a / 100) + acos(b % 1) * pi",
        "pow(a, b)",
        "sqrt(a)",
        "pow(1 + a % 10 / 1200, -(b % 400))",
    ),
    *(
        "brackets(a, {0: 0.1, 2.5: 0.3, 100: 0.25})",
        "default(a, 7) * default(b, a)",
        "fee_below(a, 1, 0.5)",
    ),
]
CHECKS = [
    *(
        's & "-" & padded(98 - value(letters_as_digits(s[2:] & s[:2])) % 97, 2)',
        "padded(damm(s), 1)",
    ),
    *('symbol(weighted_characters(s, [7, 3, 1]) % 12 - 1, "0123456789")', "padded(verhoeff(s), 0)"),
]
NUMBER_FORMATS = (
    "0.*", "($#,##0.00)", "#.##0,0#", "#,##,##0", "+000.0", "#.##-", "??0.0??", "0.00E+00",
    "#'##0.*", "0.0%",
)  # fmt: skip
NUMERAL_PROGRAMS = [
    *(f'format_number(parse_number(s), "{layout}")' for layout in NUMBER_FORMATS),
    *(
        f'format_number({amount}, "0.*")'
        for amount in (
            *("parse_decimal_comma(s)", "parse_abbreviated(s)", "parse_hex(s)"),
            *("negate(parse_number(s)) * 1.50 + 0.1", "trunc_to(parse_number(s), 0.5)"),
            "away_to(parse_number(s), 20)",
        )
    ),
    *(
        f'format_number(significant(parse_number(s), 2, "{mode}"), "0.######")'
        for mode in ("nearest", "down", "up")
    ),
    *(
        f'format_range({bucket}, "0.##", " to ")'
        for bucket in (
            *("inclusive(bucket(parse_number(s), 10))", "upper_bucket(parse_number(s), 2.5)"),
            "inclusive(bucket(parse_number(s), 5, 0.25))",
        )
    ),
    *('abbreviate(parse_number(s), "0.0")', "ordinal(parse_number(s))"),
    *("to_base(parse_number(s), 8, 3)", 'to_hex_bytes(parse_number(s), 2, "-")'),
    'format_duration(parse_number(s), "minutes", "D[d] HH:mm:ss")',
]
FULL = '"YYYY-MM-DD HH:mm:ss.SSS"'
TIME = "parse_time(s)"
UNIX = 'parse_date(t, "unix")'
EVERY_FIELD = " ".join(DATE_FIELDS)
DATE_PROGRAMS = [
    *(
        " & ".join(
            f'(format_date(parse_date(s, "{order}"), {layout}) or else "?")'
            for layout in (FULL, '"YYYY"', '"Q"', '"M H:m"', '"D"', '"ddd"')
        )
        for order in ("D/M/Y", "Y/M/D", "M/D/Y or D.M.Y", "M/Y", "M")
    ),
    f'format_date({TIME}, "H:m:s.SSS")',
    f'format_date({UNIX}, "{EVERY_FIELD}")',
    f'format_date(parse_date(t, "excel"), {FULL}) & format_date(parse_date(t, "unix ms"), "X")',
    f"format_date(make_date(field(s, Gap, 2), field(s, Gap, 1), field(s, Gap, 0)), {FULL})",
    *(
        f'format_date(add_time({UNIX}, {count}, "{unit}"), {FULL})'
        for count, unit in ((-13, "months"), (100, "hours"), (8000, "years"))
    ),
    *(
        f'format_date(round_date({UNIX}, "{step}", "{mode}"), {FULL})'
        for step, mode in (("15 minutes", "nearest"), ("1 week", "down"), ("1 quarter", "up"))
    ),
    f'format_period(inclusive(period({UNIX}, "1 year", "6 months")), {FULL}, "/")',
    f'format_date(start(period({TIME}, "2 hours")), "H")',
    f'format_date(end(period({UNIX}, "1 day")), "D")',
    *(
        f'format_number(time_between({start}, {end}, "{unit}"), "0")'
        for start, end, unit in (
            (UNIX, 'parse_date(s, "D/M/Y")', "quarters"),
            (UNIX, 'parse_date("2001-01-31", "Y/M/D")', "days"),
            (TIME, 'parse_time("9:30")', "minutes"),
        )
    ),
    "number(day_number(s))",
    "number(clock_minutes(s))",
    *(f"rule({test})" for test in ("weekday(s) >= 4", "month(s) == 2", "hour(s) < 10")),
    *("rule(ymd(s) >= 20100300)", "rule(digits_in(s, 1) > 5 or digits_in(t, -2) % 3 == 1)"),
]
WORD_PROGRAMS = [
    *(f"x {sign} y" for sign in ("^", "|", "&", "+", "-", "*", "<<", ">>")),
    *("(~x << 3) ^ (-y >> 5) ^ word(n)", "rotl(x, 5) + rotr(y, 16) + rotr(x, 0) + low_bits(y, 9)"),
    *("sar(x, 3) ^ sar(y, 70)", "swap_bytes(x, 32) + reverse_bits(y, 8)"),
    "if(odd(x), popcount(y), if(x < y, parity(x), 0xf))",
    *("sum(bytes(s)) + xor(nibbles(utf8(s)))", "carry_sum(words_be(bytes(s)), 16)"),
    *("fletcher(words_le(drop(bytes(s), 1)), 65535)", "adler32(reverse(drop_last(utf8(s), 2)))"),
    *('crc(bytes(s) ++ word_bytes(x), "CRC-16/MODBUS")', 'crc(utf8(s), "CRC-8/ITU")'),
    "crc(bytes(s), 16, poly=0x1021, init=0x1) ^ reflected_crc(utf8(s), 8, poly=0x7, init=0x3)",
]
RULE_PROGRAMS = [
    *("a < b or not f", "a <= 1.5 and f", "a != b", "-1 <= a <= 2.5", "not (a == 3)", 's != "a"'),
    *("a in {1, 2.5}", 's not in {"a", "NA"}', "s is missing", "t is not missing"),
    *('all_of(s, t) == "a"', 'count_true(f, a > 0, contains(s, "a")) >= 2', "same_text(s, t)"),
    *('tally(3 if f, -2 if a > 0 and s != "a", 1 if b < 1) + 0.5 * b >= 2', "len(s) > 1"),
]


@pytest.fixture
def rng():
    return random.Random(SEED)


def test_text(database, rng):
    count = 150 * SCALE
    columns = {
        "s": cells_of(TEXT_FRAGMENTS, rng, count, longest=12),
        "t": rng.choices(["", "a", ".", " ", "é", "\\"], k=count),
        "n": rng.choices(
            ["0", "1", "2", "-1", "-2", "9", "1.0", "1.5", "", "2000", "-1e30"], k=count
        ),
    }
    columns["s"][:3] = "Ada(", "XY12 USA", "a.b a."
    programs = TEXT_PROGRAMS + ["unaccent(s)"] * (database.dialect == "postgres")
    check(database, [parsed(text, columns=TEXTS) for text in programs], columns)


def test_arithmetic(database, rng):
    count = 80 * SCALE
    columns = {name: number_cells(rng, count) for name in "ab"}
    columns["s"] = cells_of(NUMERAL_FRAGMENTS, rng, count)
    hypotheses = [
        parsed(f"number({text})", NumberNotation(1), columns=NUMBERS) for text in FORMULAS
    ]
    check(database, hypotheses, columns)


def test_check_digits(database, rng):
    cells = cells_of(["0", "7", "31", "958", "A", "z", " ", "-", "é"], rng, 80 * SCALE, longest=12)
    hypotheses = [parsed(text, columns={"s": Type.TEXT}, grammar="check-digits") for text in CHECKS]
    check(database, hypotheses, {"s": [*cells, "1" * 61]})


def test_numbers_in_text(database, rng):
    cells = cells_of(NUMERAL_FRAGMENTS, rng, 200 * SCALE, longest=5) + number_cells(rng, 30)
    hypotheses = [parsed(text, columns={"s": Type.TEXT}) for text in NUMERAL_PROGRAMS]
    check(database, hypotheses, {"s": [*cells, "($1,234.50)", "(5%)", "5-", "10-20", "999950"]})


@pytest.mark.slow
def test_dates(database, rng):
    cells = [*date_cells(rng, 300 * SCALE), "2024-02-29", " 7:05 "]
    seconds = [
        f"{rng.randrange(10 ** rng.randint(4, 12))}{rng.choice(['', '.0005'])}" for _ in cells
    ]
    hypotheses = [parsed(text, columns=dict.fromkeys("st", Type.TEXT)) for text in DATE_PROGRAMS]
    check(database, hypotheses, {"s": cells, "t": seconds})


@pytest.mark.parametrize("width", [20, 64])
def test_words(database, rng, width):
    count = 40 * SCALE
    columns = {"x": word_cells(rng, count), "y": word_cells(rng, count)}
    columns["n"] = number_cells(rng, count)
    columns["s"] = cells_of(["01", "fF", "a", "80", "7e", " ", "0x", ":", "\\x", "é"], rng, count)
    notation = WordNotation(4, "#", True, width)
    hypotheses = [parsed(f"hex({t})", notation, columns=WORDS, width=width) for t in WORD_PROGRAMS]
    check(database, hypotheses, columns)


def test_rules(database, rng):
    columns = {name: number_cells(rng, 100) for name in "ab"}
    columns |= {name: rng.choices(["a", "A", "a ", "", " NA", "?", "ba"], k=100) for name in "st"}
    columns["f"] = rng.choices(["1", "0", " Yes", "OFF", "t", "", "maybe"], k=100)
    hypotheses = [parsed(f"rule({text})", columns=RULES) for text in RULE_PROGRAMS]
    hypotheses.append(parsed("a >= 125/1000", columns=RULES, grammar="threshold-grid"))
    hypotheses.append(parsed("not f", columns=RULES, grammar="conjunction"))
    check(database, hypotheses, columns)


def test_every_character_has_the_same_class_and_cases(database):
    """All that have a case, and the first and last of each run of one category."""
    kinds = [unicodedata.category(chr(point)) for point in range(0x20000)]
    characters = [
        c
        for point, c in enumerate(map(chr, range(1, len(kinds) - 1)), start=1)
        if kinds[point] not in ("Cn", "Cs")
        and (c.swapcase() != c or len(set(kinds[point - 1 : point + 2])) > 1)
    ]
    groups = [characters[start : start + 50] for start in range(0, len(characters), 50)]
    programs = [
        *(f"keep(s, {name})" for name in ("Word", "Upper", "Lower", "Digit", "Space")),
        *("upper(s)", "lower(s)", 'join(map(split(s, " "), capitalize(item)), " ")', "lower(t)"),
    ]
    columns = {
        "s": [" ".join(group) for group in groups],
        "t": [" ".join(f"{c}Σ aΣ{c}a" for c in group) for group in groups],
    }
    check(database, [parsed(p, columns=dict.fromkeys("st", Type.TEXT)) for p in programs], columns)


@pytest.mark.slow
@pytest.mark.parametrize("grammar", built_in_grammars())
def test_random_programs_agree_or_are_refused(database, grammar, rng):
    database.load(COLUMNS, AWKWARD_ROWS)
    wrong = {}
    for hypothesis in hypotheses_using_each_operator(grammar, rng, each=SCALE):
        try:
            if found := disagreements(database, hypothesis, AWKWARD_ROWS):
                wrong[hypothesis.text] = found[:2]
        except InputError as error:
            assert str(error).startswith("cannot export ")
    assert wrong == {}
