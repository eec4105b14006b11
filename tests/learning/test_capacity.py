"""VC dimensions, against the sets that small classes really shatter."""

from itertools import combinations, product

import pytest

from synth.language.grammar import Grammar, Limits
from synth.language.library import load_syntax
from synth.language.terminals import Columns
from synth.learning.planning.capacity import vc_dimension
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.search.enumerator import Enumerator


def semantics_of(name, columns):
    syntax = load_syntax(name)
    return Semantics(Grammar(syntax, Columns(tuple("abcde"[:columns]))), Dsl(syntax).operators)


def most_shattered(semantics, rows, max_bits):
    enumerator = Enumerator(semantics.grammar, Limits(None, max_bits))
    start = semantics.grammar.start
    programs = (p for bits in range(max_bits + 1) for p in enumerator.with_bits(start, bits))
    labellings = {tuple(map(semantics.compile(program), rows)) for program in programs}
    size = 0
    while any(
        len({tuple(labels[row] for row in chosen) for labels in labellings}) == 2 ** (size + 1)
        for chosen in combinations(range(len(rows)), size + 1)
    ):
        size += 1
    return size


@pytest.mark.parametrize(
    ("name", "columns", "values", "max_bits", "dimension"),
    [
        ("threshold-grid", 1, ("0.1", "0.5", "0.9"), 10, 1),
        ("threshold-grid", 2, ("0.1", "0.5", "0.9"), 11, 2),
        ("threshold", 1, "0123", 9, 2),
        ("threshold", 2, "012", 10, 3),
        ("interval", 1, "0123", 13, 2),
        ("conjunction", 1, "01", 9, 2),
        ("conjunction", 2, "01", 9, 2),
        ("conjunction", 3, "01", 9, 3),
        ("conjunction", 4, "01", 9, 4),
        ("halfspace", 2, "012", 15, 3),
    ],
)
def test_the_bound_is_what_is_shattered(name, columns, values, max_bits, dimension):
    semantics = semantics_of(name, columns)
    rows = list(product(values, repeat=columns))
    assert vc_dimension(semantics) == most_shattered(semantics, rows, max_bits) == dimension


def test_rectangles_have_two_sides_a_column():
    assert [vc_dimension(semantics_of("rectangle", r)) for r in (1, 2, 5)] == [2, 4, 10]


@pytest.mark.parametrize(
    "name", ["rectangles", "polynomial", "finite-set", "dnf", "counts", "rules", "auto", "text"]
)
def test_unbounded_classes_have_none(name):
    assert vc_dimension(semantics_of(name, 2)) is None
