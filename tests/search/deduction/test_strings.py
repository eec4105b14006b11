"""Deduction alone, on programs too large to enumerate, judged on rows that it has not seen."""

import random
import string
from dataclasses import replace
from math import inf

import pytest
from support import pose as pose_table

from synth.search import portfolio
from synth.search.bank import Entry
from synth.search.budget import SECOND, Budget
from synth.search.deduction import DEDUCTION
from synth.search.deduction.index import Index
from synth.search.deduction.rules.distances import edits
from synth.search.deduction.specification import Within
from synth.sygus import parse_task, pose
from synth.sygus.terms import write_string

TEXT_OPERATORS = "(str.++ S S) (str.replace S S S) (str.at S I) (str.substr S I I) (str.from_int I)"
NUMBER_OPERATORS = "0 1 2 (+ I I) (- I I) (str.len S) (str.to_int S) (str.indexof S S I)"
TESTS = "(str.prefixof S S) (str.suffixof S S) (not B) (or B B)"
STARTS = {str: ("S", "String"), int: ("I", "Int"), bool: ("B", "Bool")}


def problem_of(function, inputs, constants, *, conditional=False):
    start, sort = STARTS[type(function(inputs[0]))]
    texts = " ".join(map(write_string, constants)) + " (ite B S S)" * conditional
    text = f"""(synth-fun f ((s String)) {sort} ((Start {sort} ({start}))
        (S String (s {texts} {TEXT_OPERATORS})) (I Int ({NUMBER_OPERATORS})) (B Bool ({TESTS}))))"""
    for value in inputs:
        output = function(value)
        written = write_string(output) if sort == "String" else str(output).lower()
        text += f"(constraint (= (f {write_string(value)}) {written}))"
    return replace(pose(parse_task(text), Budget(jobs=1)), strategies=[DEDUCTION])


def inputs_like(template, count=50):
    """`{w}` is a word, `{n}` a number, and `{a|b}` one of its options."""
    generator = random.Random(template)

    def field(name):
        if name == "w":
            return "".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 9)))
        if name == "n":
            return str(generator.randint(1, 10 ** generator.randint(1, 5)))
        return generator.choice(name.split("|"))

    parts = list(string.Formatter().parse(template))
    return ["".join(text + (field(n) if n else "") for text, n, *_ in parts) for _ in range(count)]


CASES = {
    "third field": ("{w};{w};{w};{w}", lambda s: s.split(";")[2], ";"),
    "reordered": ("{w} {w}", lambda s: "{1}, {0[0]}.".format(*s.split()), " ,."),
    "every mark": ("{w}/{w}/{w}/{w}/{w}/{w}", lambda s: s.replace("/", "_"), "/_"),
    "cut out": ("{w}[{w}]{w}", lambda s: s[: s.find("[")] + s[s.find("]") + 1 :], ["", *"[]"]),
    "number inside": ("{w}={n};{w}", lambda s: int(s.split("=")[1].split(";")[0]), "=;"),
    "written position": ("{w}.{w}.{w}.{w}", lambda s: str(s.rfind(".")), "."),
    "several tests": (
        "{a|b|c|d|e}{w}{a|b|c|d|e}",
        lambda s: s[0] in "ab" or s[-1] in "cd",
        "abcde",
    ),
    "spelled test": (
        "{w}{.COM|.ORG|.RAM|}",
        lambda s: s if s.endswith(".COM") else s + ".COM",
        "." + string.ascii_uppercase,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_deduced_program_is_right_on_new_rows(name):
    template, function, constants = CASES[name]
    inputs = inputs_like(template, 130)
    problem = problem_of(function, inputs[:100], constants, conditional=name == "spelled test")
    program = portfolio.solve(problem, 10 * SECOND, polish=0.1 * SECOND)
    assert program
    run = problem.semantics.compile(program)
    assert [run((value,)) for value in inputs] == list(map(function, inputs))


def test_a_rerun_finds_the_same_program_with_the_same_work():
    template, function, constants = CASES["reordered"]
    problems = [problem_of(function, inputs_like(template), constants) for _ in range(2)]
    first, second = (portfolio.solve(problem, 10 * SECOND) for problem in problems)
    assert first == second is not None
    assert problems[0].budget.work == problems[1].budget.work


@pytest.mark.parametrize("seed", range(6))
def test_every_deduced_candidate_fits_the_probes(seed):
    generator = random.Random(seed)
    texts = ["".join(generator.choices("ab 1", k=generator.randint(0, 7))) for _ in range(8)]
    outputs = dict(zip(texts[:4], texts[4:], strict=True))
    function = (outputs.get, lambda s: len(outputs[s]), lambda s: "a" in outputs[s])[seed % 3]
    problem = problem_of(function, list(outputs), ["", "a", " "], conditional=True)
    found = []
    for program in DEDUCTION.start(problem):
        found += [program] if program else []
        if found and problem.budget.work > 0.1 * SECOND:
            break
    assert found
    assert not any(map(problem.misses, found))


def test_a_lark_grammar_gets_the_same_deduction(tmp_path):
    (path := tmp_path / "cut.lark").write_text("""
        ?start: text
        text: TEXT_COLUMN -> column
            | "cut(" text "," number "," number ")" -> str_substr
        number: INT -> literal
            | "find(" text "," STRING "," number ")" -> str_indexof
            | "plus(" number "," number ")" -> add
            | "minus(" number "," number ")" -> subtract
        TEXT_COLUMN: /[a-z]+/
        %import common.INT
        %import common.ESCAPED_STRING -> STRING
    """)
    rows = [(value, value.split(";")[1]) for value in inputs_like("{w};{w};{w}", 12)]
    problem = replace(pose_table(str(path), ["line"], rows), strategies=[DEDUCTION])
    program = portfolio.solve(problem, 10 * SECOND)
    assert problem.values(program, [("abc;defgh;ij",)]) == ("defgh",)


def test_an_index_finds_what_a_scan_does():
    generator = random.Random(0)
    entries = [Entry(n, tuple(generator.choices(range(-9, 9), k=3)), n) for n in range(300)]
    index = Index(Budget(jobs=1))
    for part in (entries[:100], entries[100:]):
        index.extend(part)
        for _ in range(50):
            low, high = sorted(generator.choices(range(-10, 10), k=2))
            goal = {0: Within(((low, high),)), 2: Within(((-inf, low), (high, high)))}
            first = {}
            for entry in index.entries:
                a, _, c = entry.values
                if low <= a <= high and (c <= low or c == high):
                    first.setdefault((a, c), entry)
            assert list(index.distinct(index.matching(goal), [0, 2])) == list(first.values())


def test_edits_agree_with_the_textbook_table():
    generator = random.Random(0)
    for _ in range(200):
        text, goal = ("".join(generator.choices("abc", k=generator.randint(0, 9))) for _ in "tg")
        row = [0] * (len(goal) + 1)
        for character in text:
            above, row = row, [0]
            for j, other in enumerate(goal):
                row.append(above[j] + 1 if character == other else max(above[j + 1], row[j]))
        assert edits(text, goal) == (len(text) - row[-1], len(goal) - row[-1])
