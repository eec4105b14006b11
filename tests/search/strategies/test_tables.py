"""Bands, keywords and lists of words are learned as tables, and doubted entry by entry."""

from dataclasses import replace

import pytest

import synth
from synth.language.printer import Printer
from synth.search import portfolio
from synth.search.strategies import tables
from tests.support import pose


def proposed(examples, blank=("",)):
    """The tables that fit, from rows with `|` between their cells."""
    rows = [line.split("|") for line in examples]
    names = "xyz"[: len(rows[0]) - 1]
    problem = pose("text", names, rows, unlabelled=[tuple(line.split("|")) for line in blank])
    problem = replace(problem, strategies=tables.STRATEGIES)
    found = [item[1] for item in portfolio.candidates([problem]) if item]
    return [Printer(problem.grammar).text(p) for p in found if not problem.misses(p)]


def learned(examples, blank):
    rows = [*(tuple(line.split("|")) for line in examples), *((cell, None) for cell in blank)]
    return synth.learn(rows, grammar="text", jobs=1, timeout=60)


def sure(model, cells):
    return [
        cell for cell, status in zip(cells, model.status(cells), strict=True) if status == "sure"
    ]


@pytest.mark.parametrize(
    ("examples", "program"),
    [
        (
            ["3|low", "41|low", "62|mid", "180|top"],
            'below(parse_number(x), {50: "low", 100: "mid"}',
        ),
        (["10|small", "11|large", "4|small"], 'up_to(parse_number(x), {10: "small"}, "large")'),
        (["3|0-17", "29|18-64", "80|65+"], '(parse_number(x), {18: "0-17", 65: "18-64"}, "65+")'),
        (["0.12|dry", "0.31|dry", "0.58|wet"], '{0.5: "dry"}'),
        (["-4|out", "2|in", "7|in", "13|out"], '{0: "out", 10: "in"}, "out")'),
        (["2|low", "4|low", "|none", "9|high"], '{5: "low"}, "high") or else "none"'),
        (
            [
                "2024-01-05|2024-01-09|quick",
                "2024-03-01|2024-03-28|slow",
                "2023-11-20|2023-12-20|slow",
                "2024-06-28|2024-07-04|quick",
            ],
            'parse_date(y, "Y/M/D"), "days"), {',
        ),
    ],
)
def test_bands_have_round_or_named_cut_offs(examples, program):
    blank = ["|".join(examples[0].split("|")[:-1])]
    assert any(program in text for text in proposed(examples, blank))


def test_no_bands_are_found_in_identifiers_or_in_computed_numbers():
    assert proposed(["R100|low", "R200|low", "R900|high"]) == []
    assert proposed(["1|2.2", "2|4.4", "5|11.0"]) == []


SHOPS = {"ferry": "Travel", "rail": "Travel", "bakery": "Food", "deli": "Food", "hosting": "IT"}
MEMOS = [
    f"{how} {shop} {town}" for shop in SHOPS for how in ("card", "web") for town in ["Ely", "Rye"]
]


def test_a_keyword_is_the_word_that_meets_no_other_class():
    examples = ["card ferry Ely|Travel", "web rail Rye|Travel", "card deli Rye|Food"]
    program = proposed([*examples, "web hosting Ely|IT"], MEMOS)[-1]
    assert all(f'"{word}"' in program for word in ("ferry", "rail", "deli", "hosting"))


def test_a_class_may_be_for_no_match_and_a_keyword_may_override_another():
    examples = ["a rail 1|Travel", "a rail cafe|Food", "b rail|Travel", "a|Other", "b deli|Other"]
    program = 'by_keyword(x, {"Food": ["cafe"], "Travel": ["rail"]}) or else "Other"'
    assert program in proposed(examples, ["b cafe", "rail"])


def test_a_part_of_a_code_is_recoded():
    examples = ["EL-101|Lamps", "FU-230|Chairs", "EL-877|Lamps", "GA-101|Plants"]
    table = '{"Lamps": ["el"], "Chairs": ["fu"], "Plants": ["ga"]})'
    assert f"recode(match(x, Word, 0), {table}" in proposed(examples, ["FU-1", "GA-2"])


@pytest.mark.parametrize(
    ("examples", "blank", "program"),
    [
        (
            ["4 oak street|4 Oak St", "9 ELM AVENUE|9 Elm Ave", "1 ash street|1 Ash St"],
            "2 yew avenue",
            'replace_words(title(x), {"street": "St", "avenue": "Ave"})',
        ),
        (["Oak Ltd|Oak", "Elm Row, Inc.|Elm Row"], "Ash Inc", 'drop_trailing(x, ["ltd", "inc"])'),
        (["lord of ash|Lord of Ash", "of elms|Of Elms"], "oak", 'respell(title(x), ["of"])'),
        (["GATT|CTAA", "CAG|GTC"], "TAG", 'translate(x, {"C": "G", "A": "T", "G": "C", "T": "A"})'),
    ],
)
def test_lists_of_words_grow_with_the_examples(examples, blank, program):
    assert program in proposed(examples, [blank])


def test_only_values_within_a_bands_examples_are_sure():
    ages = {"child": (2, 9, 11), "teen": (14, 16, 17), "adult": (25, 40, 58)}
    examples = [f"{age}|{band}" for band, some in ages.items() for age in some]
    cells = ["5", "12", "13", "15", "19", "33", "70"]
    model = learned(examples, cells)
    assert sure(model, cells) == ["5", "15", "33"]
    assert 'from 20  → "adult"' in str(model)


def test_a_row_with_an_unseen_word_is_never_sure(tmp_path):
    typed = [*MEMOS[::4], *MEMOS[3::4]]
    examples = [f"{memo}|{SHOPS[memo.split()[1]]}" for memo in typed]
    blank = [memo for memo in MEMOS if memo not in typed]
    odd = ["card florist Ely", "web rail cafe Ely", "card deli rail Rye"]
    learned(examples, [*blank, *odd]).save(tmp_path / "model.json")
    model = synth.load(tmp_path / "model.json")
    assert sure(model, [*blank, *odd, "CARD  Deli ely"]) == [*blank, "CARD  Deli ely"]
    assert model.why(odd[1:2]) == ['no example on this branch has "cafe"']


def test_a_word_that_the_list_may_lack_is_not_sure():
    names = ["Birch Row", "Cedar", "Old Rowan Mills"]
    typed = [f"{name} {end}|{name}" for name in names for end in ("Ltd", "Inc")]
    typed += [
        "Birch Row|Birch Row",
        "Old Rowan Mills Pty Ltd|Old Rowan Mills",
        "Cedar Pty|Cedar",
    ]
    cells = ["Birch Row Pty Inc", "Old Rowan Mills", "Birch Row Plc", "Old Rowan Mills Plc"]
    model = learned(typed, cells)
    assert model.program.startswith("drop_trailing")
    assert sure(model, cells) == cells[:2]
