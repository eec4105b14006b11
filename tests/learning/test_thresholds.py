"""Halving on intervals, against halving on every program."""

from decimal import Decimal
from random import Random

import pytest

import synth
from synth.language.codes import DecimalCode, IntegerCode
from synth.language.grammar import Limits
from synth.language.library import load_syntax
from synth.language.rulers import Ruler
from synth.learning.examples import Example
from synth.learning.selectors.halving import halve
from synth.learning.selectors.thresholds import halve_thresholds
from synth.learning.selectors.whole_class import WholeClass
from synth.learning.settings import Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import SECOND, Budget

TOKENS = '%import _tokens (NUMBER_COLUMN, INT, SIGNED_INT, NUMBER)\n%ignore " "\n'
GRAMMARS = [
    '?start: NUMBER_COLUMN ">" INT -> greater | NUMBER_COLUMN "<" SIGNED_INT -> less\n',
    '?start: NUMBER_COLUMN "<=" NUMBER -> at_most\n',
    '?start: NUMBER_COLUMN ">=" GRID -> reaches\nGRID: /[0-9]+\\/40/\n',
]


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("kind", [IntegerCode, DecimalCode])
def test_a_ruler_counts_the_literals_below_a_number(kind, signed):
    code, most = kind(signed=signed), 14
    literals = [(value, bits) for bits in range(most + 1) for value in code.values(bits)]
    plain, weighted = (Ruler(code, most, weighted=w) for w in (False, True))
    assert plain.total == len(literals)
    for number in map(Decimal, ["-1e40", "-20", "-0.3", "0", "1e-9", "0.35", "7", "10", "6e5"]):
        for inclusive in (False, True):
            below = [bits for v, bits in literals if v < number or (inclusive and v == number)]
            assert plain.below(number, inclusive=inclusive) == len(below)
            assert weighted.below(number, inclusive=inclusive) == sum(
                2 ** (most - b) for b in below
            )


@pytest.mark.parametrize("text", [None, *GRAMMARS])
def test_intervals_give_the_figures_of_the_whole_class(tmp_path, text):
    (path := tmp_path / "g.lark").write_text(f"{text}{TOKENS}")
    dsl, r = Dsl(load_syntax(path if text else "threshold")), Random(1)
    task, survived = Task(dsl, ("x", "y"), Settings(Limits(None, 13))), 0
    for _ in range(12):
        scale = r.choice([1, 10])
        cut, values = r.randrange(10) / scale, [r.randrange(-2, 12) / scale for _ in range(6)]
        examples = [
            Example(n, (str(x), r.choice(["", "0.5", "3"])), "hi" if x >= cut else "lo")
            for n, x in enumerate([-1, 13, *values])
        ]
        slow = halve(WholeClass(task, examples, Budget(), 100 * SECOND), examples)
        fast = halve_thresholds(task, examples, Budget())
        assert fast.details == slow.details
        assert not any(c.hypothesis.missed(examples, None) for c in fast.ranked)
        survived += bool(fast.ranked)
    assert survived


def test_halving_over_2_to_the_256_thresholds(tmp_path):
    (path := tmp_path / "g.lark").write_text(GRAMMARS[2].replace("40", "2\\^256") + TOKENS)
    r = Random(0)
    rows = [(f"{x:.6f}", "yes" if x >= 0.37 else "no") for x in (r.random() for _ in range(25))]
    figures = synth.learn(rows, grammar=path, selector="halving").summary["halving"]
    assert figures["version_space_sizes"][0] == 2**256 + 1
    assert figures["mistakes"] <= figures["mistake_bound"] == 256
    low = max(Decimal(x) for x, y in rows if y == "no")
    high = min(Decimal(x) for x, y in rows if y == "yes")
    assert figures["version_space_sizes"][-1] / 2**256 == pytest.approx(float(high - low))
