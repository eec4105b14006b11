"""The backward search through a user's operators, on programs too long for the bank."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from support import pose
from toy_grammars import write_grammar

from synth.search import portfolio
from synth.search.bank import Entry
from synth.search.budget import SECOND, Budget
from synth.search.deduction import DEDUCTION
from synth.search.deduction.components import Components
from synth.search.deduction.fillings import MOST_ALIKE, Fillings
from synth.search.deduction.index import Index

GRAMMAR = """
?start: "show" "(" e ")" -> show
?e: "of" "(" INT_COLUMN ")" -> of  // weight 2
    | "f" "(" e "," e ")" -> f
    | "g" "(" e "," e ")" -> g
INT_COLUMN: /[a-d]/
%ignore " "
"""
PROGRAM = "show(f(f(g(of(a), of(b)), g(of(c), of(d))), g(g(of(a), of(a)), of(d))))"
LANGUAGES = {
    "fractions": {
        "show": lambda q: f"{q.numerator} in {q.denominator}",
        "of": lambda n: Fraction(n, 7),
        "f": lambda p, q: p + q,
        "g": lambda p, q: p / (q + 1),
    },
    "rounded": {
        "show": lambda x: f"{x:.2f} m",
        "of": lambda n: n**0.5,
        "f": lambda x, y: x + y,
        "g": lambda x, y: x * y / (x + 1),
    },
    "matrices": {
        "show": lambda m: "; ".join(" ".join(map(str, row)) for row in m),
        "of": lambda n: ((n, 1), (n % 5, 2)),
        "f": lambda m, n: tuple((r[0] ^ s[0], r[1] ^ s[1]) for r, s in zip(m, n, strict=True)),
        "g": lambda m, n: tuple(
            (r[0] * n[0][0] + r[1] * n[1][0], r[0] * n[0][1] + r[1]) for r in m
        ),
    },
}


def posed(tmp_path, operators):
    random = Random(0)
    rows = [{name: random.randint(2, 60) for name in "abcd"} for _ in range(30)]
    cells = [(*map(str, row.values()), eval(PROGRAM, dict(operators), row)) for row in rows]
    return pose(write_grammar(tmp_path, GRAMMAR), "abcd", cells, operators=operators)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sum_of_three_parts_is_found_under_what_writes_it(tmp_path, language):
    problem = replace(posed(tmp_path, LANGUAGES[language]), strategies=[DEDUCTION])
    assert portfolio.solve(problem, SECOND // 2)


def test_the_parts_of_a_near_miss_are_promoted_with_other_columns_too(tmp_path):
    problem = posed(tmp_path, LANGUAGES["fractions"])
    (show,), choices = problem.grammar.sorts["start"], problem.grammar.sorts["e"]
    of, f, g = sorted(choices, key=lambda choice: "ofg".index(choice.production.operator[0]))
    components = Components(problem, problem.rows)
    components.promote([show(f(of("a"), g(of("b"), of("b"))))])
    promoted = [entry.program for entry in components.indexes["e"].promoted]
    assert promoted[0] == f(of("a"), g(of("b"), of("b")))
    assert f(of("a"), g(of("d"), of("d"))) in promoted


def test_a_sum_of_three_parts_is_found_under_a_remainder(tmp_path):
    grammar = """
    ?start: e "mod" MODULUS -> residue
    ?e: INT_COLUMN -> column
        | "(" e "+" e ")" -> plus
        | "(" e "-" e ")" -> minus
        | "(" e "*" e ")" -> times
        | "digits" "(" e ")" -> digits
    MODULUS: /7|10|11|13/
    INT_COLUMN: /[a-d]/
    %ignore " "
    """
    operators = {
        "residue": lambda n, modulus: n % modulus,
        "plus": lambda m, n: m + n,
        "minus": lambda m, n: m - n,
        "times": lambda m, n: m * n,
        "digits": lambda n: sum(map(int, str(abs(n)))),
    }
    digits, random = operators["digits"], Random(0)
    rows = [[random.randint(10, 999) for _ in "abcd"] for _ in range(80)]
    labels = [(digits(a * b) + c * d - digits(a * d)) % 11 for a, b, c, d in rows]
    cells = [tuple(map(str, (*row, label))) for row, label in zip(rows, labels, strict=True)]
    problem = pose(write_grammar(tmp_path, grammar), "abcd", cells, operators=operators)
    assert portfolio.solve(replace(problem, strategies=[DEDUCTION]), 2 * SECOND)


@pytest.mark.parametrize("modulus", [0, 5])
@pytest.mark.parametrize("is_loose", [False, True])
def test_the_sieves_keep_whatever_a_scan_of_the_entries_finds(modulus, is_loose):
    random, index = Random(modulus), Index(Budget())
    vectors = list(product(range(9), repeat=3))
    index.extend([Entry(1, values, n) for n, values in enumerate(random.sample(vectors, 60))])
    fillings = Fillings(index, range(3), modulus, is_loose=is_loose)
    fillings.update(None)

    def key(values):
        return [value % modulus for value in values] if modulus else values

    for wanted in vectors:
        scanned = [entry for entry in index.entries if key(entry.values) == key(wanted)]
        marks, is_kept = [None], True
        for sieve, value in zip(fillings.sieves, wanted, strict=False):
            marks = fillings.marks(marks, [value])
            is_kept &= marks[0] in sieve
        assert list(fillings.with_values(wanted)) == scanned[:MOST_ALIKE]
        assert is_kept == bool(scanned) or (is_loose and is_kept)
