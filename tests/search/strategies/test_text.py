"""Text programs are learned from a few rows, and judged on rows whose outputs were withheld."""

import random
from dataclasses import replace

import pytest

import synth
from synth.operators.registry import built_in_operators
from synth.search import portfolio
from synth.search.budget import SECOND
from synth.search.strategies import dates_and_numbers, text
from synth.search.strategies.text import cuts, repetition
from synth.search.strategies.text.deduction import Deduction
from synth.search.strategies.text.markers import spans_of
from tests.support import pose

# Each kind: how many rows are examples, then rows of inputs and an output, with `|` between cells.
KINDS = {
    "last word": (1, "red brick wall|wall", "old oak|oak", "a very tall glass tower|tower"),
    "name and initial": (
        1,
        "Ada Lovelace|Lovelace, A.",
        "Emmy A Noether|Noether, E.",
        "Li Na|Na, L.",
    ),
    "field of many words": (2, "7;Fen End;x|Fen End", "3;St Ives 2;z|St Ives 2", "12;Ely;y|Ely"),
    "between markers": (1, "a (b, 1) c|b, 1", "door (2nd) left|2nd", "x y (n/a)|n/a"),
    "stem": (2, "/a/b.v2.txt|b.v2", "/usr/lib/libz.so|libz", "/x/y/z/w.1.2.gz|w.1.2"),
    "fixed positions": (1, "4158823907|(415) 882-3907", "2127760154|(212) 776-0154"),
    "padding": (2, "7|bolt|BOL-0007", "312|nut|NUT-0312", "45|washer|WAS-0045"),
    "initial that ends its word too": (1, "Anna Bell|A. Bell", "Otis Reed|O. Reed"),
    "asides": (1, "oak (old) by the gate|oak by the gate", "elm [2]|elm", "a (b) c (d)|a c"),
    "tags": (1, "<em>very</em> tall|very tall", "<p>a <b>b</b> c</p>|a b c", "bare|bare"),
    "masked middle": (2, "KX4471902TT|KX*******TT", "PL88RS|PL**RS", "WW12345EE|WW*****EE"),
    "leading zeros": (3, "00420|420", "017|17", "31500|31500", "9000|9000", "00003|3"),
    "slug": (1, "Tide And Time|tide-and-time", "Far Shore|far-shore", "A B C D|a-b-c-d"),
    "snake case": (1, "maxRetryCount|max_retry_count", "baseUrl|base_url", "id|id"),
    "camel case": (1, "max_retry_count|maxRetryCount", "base_url|baseUrl", "id|id"),
    "each part padded": (1, "10.4.0.25|010.004.000.025", "1.2.3.4|001.002.003.004", "9.80|009.080"),
    "reversed words": (2, "a bb cc|cc bb a", "one two|two one", "w x y z|z y x w"),
    "changed word": (2, "4 Mill Street N|4 Mill St N", "Street 9|St 9", "1 Ash Street|1 Ash St"),
    "accents": (1, "Zoë Brontë|Zoe Bronte", "José Núñez|Jose Nunez", "Ann|Ann"),
    "other scripts": (1, "Иван Жуков|Ж. Иван", "Ἑλένη Ψαρρά|Ψ. Ἑλένη", "Ada King|K. Ada"),
    "first letters of a part": (
        3,
        "Far from the Old Salt Shore, by Ann Lee (1901)|FftOSS",
        "Ash, Elm and the Long Way Home, by Bo de Wit (1987)|AEatLWH",
        "Half-Light, by Cy Ng (2004)|H",
        "A Well-Kept Yard, Still, by Di Roe (1950)|AWYS",
    ),
    "count": (3, "a;b;c|3", "pear|1", "x y;z|2", "p;q;r;s;t|5"),
    "filtered field": (3, "a b,x@y.z,4|x@y.z", "q@r,st|q@r", "1,2,3,m.n@o|m.n@o", "k,l@l,k k|l@l"),
    "marker from a column": (2, "ab-cd+e|-|cd+e", "x-y+z w|+|z w", "1:2-3|:|2-3"),
    "strokes and ligatures": (1, "Zoë Núñez|Zoe Nunez", "Søren Weiß|Soren Weiss", "Łucja|Lucja"),
    "stray spaces": (1, "oak by gate|oak", " elm  tree|elm", "ash pit |ash", "fir cone|fir"),
    "hyphens in names": (1, "Ada King|King", "Bo Lee-Wong|Lee-Wong", "Al O'Neil|O'Neil"),
    "like pieces": (1, "ann|LEE|7|ANN LEE 7", "bo|wit|8|BO WIT 8", "Cy|Ng|9|CY NG 9"),
    "parts of a name": (
        3,
        "Roe, Kim|K. Roe",
        "Dr. Al B. Ng Jr.|A. Ng",
        "Bo Lee|B. Lee",
        "Prof Ada Dam III|A. Dam",
    ),
    "key in a URL": (1, "/a?id=7&tag=oak|oak", "/b?tag=x_1&id=2|x_1", "/?tag=b-2#top|b-2"),
    "key in JSON": (1, '{"id": 1, "town": "Ely"}|Ely', '{"town":"St Ives","by":"Al"}|St Ives'),
    "cells that are not blank": (1, "a|b|c|a, b, c", "d||f|d, f", "|h||h"),
    "chunks": (1, "GB29NWBK601613|GB29 NWBK 6016 13", "DE893704004405320|DE89 3704 0044 0532 0"),
    "each number in place": (2, "v1.20 b3|v001.020 b003", "r7-45|r007-045", "x9 y 10|x009 y 010"),
    "repeats in any case": (2, "Oak,elm,oak|oak, elm", "a, B, c, b, d|a, b, c, d", "X,x,Y|x, y"),
    "labelled value or nothing": (
        3,
        "Id: 4; Owner: Kim Roe; Bay: 7|Kim Roe",
        "Id: 5; Bay: East|",
        "Owner: Al; Bay: 1; Id: 2|Al",
        "Id: 6; Note: late; Owner: J. Poe|J. Poe",
        "Note: lost; Bay: North End|",
        "Owner: Mo Tan|Mo Tan",
    ),
}

# These must also win against numbers and rules, so they are learned with every domain.
AMONG_ALL_DOMAINS = {
    "identifiers stay text": (2, "1E5|K-1E5", "007|K-007", "4-12|K-4-12", "0.50|K-0.50"),
    "copied digits stay text": (1, "415-220|415", "061-907|061", "008-113|008"),
    "initials": (2, "Ivo Marsh|IM", "tess van Dam|TVD", "bo|B", "a b c d|ABCD"),
    "state and code": (
        2,
        "Elk Run, NH 03801|NH 03801",
        "Mt. Ida, AR 71957-1142|AR 71957",
        "Lone Pine Flat, RI 02860-0007|RI 02860",
    ),
    "any layout of a phone number": (
        3,
        "(208) 555-0116|208-555-0116",
        "1.907.642.0152|907-642-0152",
        "6035550188|603-555-0188",
        "+1 (802) 318 0109|802-318-0109",
    ),
    "positions from columns": (2, "harbour|1|4|arb", "windmill|4|6|mi", "lantern|0|5|lante"),
}


def check(kind, grammar):
    given, *lines = kind
    rows = [line.split("|") for line in lines]
    table = [
        {**{f"in{n}": cell for n, cell in enumerate(cells)}, "out": (out or "-") * (at < given)}
        for at, (*cells, out) in enumerate(rows)
    ]
    model = synth.learn(table, grammar=grammar, empty="-", jobs=1, timeout=60)
    assert [model(*row[:-1]) for row in rows] == [row[-1] for row in rows], model.program


def pose_to_text(rows, **options):
    return replace(pose("text", ["x"], rows, **options), strategies=text.STRATEGIES)


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_text(kind):
    check(KINDS[kind], "text")


@pytest.mark.parametrize("kind", AMONG_ALL_DOMAINS)
def test_text_among_all_domains(kind):
    check(AMONG_ALL_DOMAINS[kind], "auto")


def test_a_class_that_one_mark_decides_beats_arithmetic_on_stray_digits():
    typed = [("a7/b76/", "1"), ("c8/d94/", "1"), ("e6/f3/g.html", "0")]
    blank = ["h2/i5/j.html", "k9/l2/", "m3/n88/o.html", "p1/q4/"]
    model = synth.learn([*typed, *((cell, None) for cell in blank)], jobs=1, timeout=60)
    assert model.predict(blank) == ["0", "1", "0", "1"]


@pytest.mark.parametrize(
    ("rows", "is_needed"),
    [
        ([("Ada King", "Dr A. KING"), ("Bo Lee", "Dr B. LEE")], False),
        ([("Ada 7", "Ada")], True),
        ([("XIV", "fourteen"), ("II", "two")], True),
        ([("USD", "$"), ("GBP", "£")], True),
    ],
)
def test_dates_and_numbers_are_left_out_of_plain_copying(rows, is_needed):
    (strategy,) = dates_and_numbers.STRATEGIES
    assert bool(strategy.suits(pose_to_text(rows))) == is_needed


def test_a_letter_is_copied_even_without_blank_rows():
    model = synth.learn([("Ada Lovelace", "A. Lovelace"), ("Alan Turing", "A. Turing")], jobs=1)
    assert model("Grace Hopper") == "G. Hopper"


def test_a_constant_that_could_be_copied_has_a_rival_that_copies_it():
    problem = pose_to_text([("Fiji,fj", "Fiji = fj")], unlabelled=[("Peru,pe",)])
    found = [item[1] for item in portfolio.candidates([problem]) if item]
    assert ("Peru = pe",) in {problem.values(p, problem.unlabelled) for p in found}


def test_rivals_differ_on_the_unlabelled_rows():
    problem = pose_to_text([("Ada King", "King")], unlabelled=[("Mary Ann Evans",)])
    found = [item[1] for item in portfolio.candidates([problem]) if item]
    assert not any(map(problem.misses, found))
    assert {("Ann",), ("Evans",)} <= {problem.values(p, problem.unlabelled) for p in found}


def test_a_goal_of_none_asks_for_failure():
    problem = pose_to_text([("a=1", "1"), ("b=22", "22"), ("c 3", "")])
    problem = problem.posed(problem.sort, ["1", "22", None])
    program = portfolio.solve(problem, SECOND)
    assert problem.values(program, [("d=5",), ("e 6",)]) == ("5", None)


def test_outputs_unrelated_to_the_inputs_are_given_up_at_once():
    problem = pose_to_text([("north", "pig"), ("south", "elk"), ("west", "yak")])
    assert portfolio.solve(problem, 10 * SECOND) is None
    assert problem.budget.work < 0.05 * SECOND


def test_mislabelled_rows_are_left_as_misses():
    rng = random.Random(1)
    words = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "rowan", "yew"]
    names = [rng.sample(words, rng.choice((2, 2, 3))) for _ in range(400)]
    labels = [f"{name[-1].title()}, {name[0][0].upper()}." for name in names]
    noisy = [rng.choice(labels) if rng.random() < 0.03 else label for label in labels]
    problem = pose_to_text(list(zip(map(" ".join, names), noisy, strict=True)), noisy=True)
    portfolio.solve(problem, 0.5 * SECOND)
    assert noisy != labels
    assert list(problem.values(problem.progress.best)) == labels


def test_every_recorded_step_means_what_its_operator_does():
    """The graph computes values from cached matches; the operators are the definition."""
    rows = [
        ("Ann Lee (4), +1 555-0101", "LEE 5550101 A"),
        ("Bo de Wit (12), 555.0199", "WIT 5550199 B"),
    ]
    problem = pose_to_text(rows)
    deduction = Deduction(problem, [], lambda *_: iter(()))
    list(deduction.programs(0.15 * SECOND, lambda: problem.progress.ceiling))
    nodes, used = list(deduction.graph.parts), set()
    for node in nodes:
        for step in node.steps:
            if step.parent:
                arguments = [a[-1].program if isinstance(a, list) else a for a in step.arguments]
                program = step.choice(step.parent.cheapest(), *arguments)
                assert problem.values(program) == node.values
                used.add(step.choice.operator)
                nodes += [step.parent] * (step.parent not in nodes)
    assert {*cuts.TAKES, "between", "keep", "remove", "prefix", "upper"} <= used


@pytest.mark.parametrize("name", repetition.TESTS)
def test_tests_on_cached_matches_agree_with_their_operators(name):
    meaning = built_in_operators()[name].meaning
    for cell in ("", "12", "a1", "1a", "1a2", "a1b", "ab"):
        assert repetition.TESTS[name](cell, spans_of(cell, r"\d+")) == meaning(cell, r"\d+")


SMALL_GRAMMAR = r"""
?start: text
?text: text "+" piece        -> concat  // weight 2
     | piece
?piece: TEXT_COLUMN          -> text_column
     | STRING                -> string
     | piece "[" int ":" "]" -> suffix
     | "(" text ")"
?int: INT_COLUMN             -> int_column
     | INT                   -> integer
     | "len" "(" text ")"    -> length
TEXT_COLUMN: /\$\w+/
INT_COLUMN: /#\w+/
%import common.ESCAPED_STRING -> STRING
%import common (INT, WS)
%ignore WS
"""


def test_a_small_grammar_of_ones_own(tmp_path):
    (path := tmp_path / "small.lark").write_text(SMALL_GRAMMAR)
    rows = [("ab", "seaside", "item aside of ab!"), ("wxyz", "mountain", "item tain of wxyz!")]
    problem = replace(pose(path, ["a", "b"], rows), strategies=text.STRATEGIES)
    program = portfolio.solve(problem, SECOND)
    assert problem.values(program, [("xyz", "harbour")]) == ("item bour of xyz!",)


def test_an_extended_grammar_with_an_operator_of_ones_own(tmp_path):
    (path := tmp_path / "more.lark").write_text(
        "%import text (start, text, piece)\n"
        '%extend piece: "shift" "(" text ")" -> shift\n%ignore " "\n'
    )
    operators = {"shift": lambda word: "".join(chr(ord(letter) + 1) for letter in word)}
    rows = [("code hal 9", "<ibm>"), ("key ammo 12", "<bnnp>")]
    model = synth.learn(rows, grammar=path, operators=operators, jobs=1, timeout=60)
    assert model("pin abc 7") == "<bcd>"
