"""The bank against the enumerator, on every backend and with any number of threads."""

import random
from itertools import count

import pytest

from synth.language.grammar import Grammar, Limits
from synth.language.library import load_syntax
from synth.language.terminals import Columns
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.search.bank import Backend, Bank, fastest_backend
from synth.search.bank import engine as engine_module
from synth.search.budget import DEFAULT_MEMORY, SECOND, Budget, OutOfTimeError
from synth.search.enumerator import Enumerator

BACKENDS = sorted({Backend.PYTHON, Backend.NUMPY, fastest_backend()})
WORDS = """
start: HEX_COLUMN -> column  // weight 3
     | "~" start -> bvnot
     | "(" start "+" start ")" -> bvadd
     | "(" start "*" start ")" -> bvmul
     | "(" start "-" start ")" -> bvsub
     | "(" start ">>" STEP ")" -> bvlshr
HEX_COLUMN: /[xy]/
STEP: "1" | "4"
"""
NUMBERS = """
start: NUMBER_COLUMN -> column  // weight 3
     | FACTOR -> constant
     | "(" start "*" start ")" -> multiply
     | "(" start "//" start ")" -> quotient
     | "(" start "/" start ")" -> divide
     | "if" test start start -> if_else
test: start "<" start -> less
NUMBER_COLUMN: /[xy]/
FACTOR: "0.5" | "2"
"""
TEXTS = """
start: TEXT_COLUMN -> column
     | "(" start start ")" -> concat
TEXT_COLUMN: /[xy]/
"""
CASES = {
    "words": (WORDS, [("0xfff", "0x2"), ("0x35", "0x801"), ("0x0", "0x7")], 20),
    "missing and wide words": (WORDS, [("0x12345", "?"), ("0x35", "0x801")], 18),
    "numbers": (NUMBERS, [("3", "0"), ("-7", "2"), ("4294967296", "")], 19),
    "texts": (TEXTS, [("a", ""), ("b", "é")], 14),
}


@pytest.fixture(autouse=True)
def numpy_at_once(monkeypatch):
    monkeypatch.setattr(engine_module, "CANDIDATES_BEFORE_NUMPY", 0)


@pytest.fixture
def semantics_of(tmp_path):
    def load(text, width=12):
        (tmp_path / "g.lark").write_text(text)
        syntax = load_syntax(str(tmp_path / "g.lark"))
        return Semantics(Grammar(syntax, Columns(("x", "y"))), Dsl(syntax).operators, width)

    return load


def grown(semantics, rows, level, backend=None, budget=None):
    bank = Bank(semantics, rows, (), budget or Budget(jobs=1), backend)
    while bank.level("start") < level and bank.step("start"):
        pass
    return bank


def random_rows(rows=8):
    generator = random.Random(1)
    return [tuple(hex(generator.getrandbits(64)) for _ in "xy") for _ in range(rows)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("case", CASES)
def test_it_holds_the_shortest_program_for_each_vector(semantics_of, case, backend):
    text, rows, level = CASES[case]
    semantics, shortest = semantics_of(text), {}
    for program in Enumerator(semantics.grammar, Limits(max_bits=level)):
        values = tuple(map(semantics.compile(program), rows))
        shortest.setdefault(values, semantics.grammar.bits(program))
    bank = grown(semantics, rows, level, backend)
    entries = list(bank.entries("start"))
    assert len(entries) == len(shortest) > 30
    for entry in entries:
        assert tuple(map(semantics.compile(entry.program), rows)) == entry.values
        assert semantics.grammar.bits(entry.program) == entry.cost == shortest[entry.values]
        assert bank.find("start", entry.values) == entry


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("rows", "care"), [(5, None), (70, None), (70, 1)])
def test_matches_gives_the_first_entry_for_each_set_of_rows(semantics_of, backend, rows, care):
    generator = random.Random(2)
    table = [(generator.choice("0123?"), generator.choice("0123")) for _ in range(rows)]
    goal = tuple(generator.choices([0, 1, 1, None, object()], k=rows))
    bank = grown(semantics_of(WORDS, 2), table, 15, backend)
    for cost in range(16):
        wanted = {}
        for entry in bank.entries("start", cost):
            cared = [v if v is None or care is None else v & care for v in entry.values]
            right = sum(1 << i for i, v in enumerate(cared) if v is not None and v == goal[i])
            wanted.setdefault(right, entry)
        wanted.pop(0, None)
        found = bank.matches("start", cost, goal, care)
        assert {right: bank.entry("start", cost, i) for right, i in found.items()} == wanted


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_scan_finds_what_the_level_would_hold(semantics_of, backend):
    semantics, rows = semantics_of(WORDS, 64), random_rows()
    bank = grown(semantics, rows, 15, backend)
    assert bank.can_scan("start", 18)
    assert not bank.can_scan("start", 19)
    for entry in list(grown(semantics, rows, 18).entries("start", 18))[::25]:
        assert entry.program in bank.scan("start", 18, entry.values)
    assert not any(bank.scan("start", 18, (5,) * len(rows)))


@pytest.mark.skipif(fastest_backend() is not Backend.KERNEL, reason="threads need the kernel")
def test_any_number_of_jobs_gives_the_same_bank(semantics_of):
    semantics, contents = semantics_of(WORDS, 64), []
    for jobs in (1, 2, 3):
        budget = Budget(jobs=jobs)
        budget.spend(SECOND)
        table = grown(semantics, random_rows(), 29, budget=budget).store("start").table
        origins = list(map(table.origin, range(len(table))))
        contents.append((budget.work, table.read(0, len(table)), origins))
    assert len(contents[0][2]) > 100_000
    assert contents[0] == contents[1] == contents[2]


@pytest.mark.parametrize("backend", BACKENDS)
def test_it_stops_at_the_memory_cap_and_gives_the_memory_back(semantics_of, backend):
    budget = Budget(memory=2 << 20, jobs=1)
    free = budget.free_memory
    bank = grown(semantics_of(WORDS, 64), random_rows(), 100, backend, budget)
    assert budget.ran_out_of_memory
    assert 15 < bank.level("start") < 100
    assert not bank.step("start")
    del bank
    assert budget.free_memory == free < 2 << 20


def test_the_clock_stops_it(semantics_of):
    budget = Budget(jobs=1)
    bank = grown(semantics_of(WORDS, 64), random_rows(), 20, budget=budget)
    budget.seconds = 0
    with pytest.raises(OutOfTimeError):
        for _ in count():
            bank.step("start")
    assert budget.free_memory > DEFAULT_MEMORY // 2
