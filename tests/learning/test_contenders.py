from decimal import Decimal

import pytest
from toy_grammars import SUMS, write_grammar

from synth.language.library import load_syntax
from synth.language.parser import Parser
from synth.learning.certification import shares
from synth.learning.certification.contenders import Contenders, Split
from synth.learning.examples import Example
from synth.learning.settings import Selector, Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl

FIRST_HALF = Split(range(250), 0.5)


def contest(folder, telling, wrong, tolerance=None):
    """A stage found a * a + 1. The last `telling` rows need a * b + 1; `wrong` fit neither."""
    settings = Settings(tolerance=tolerance)
    task = Task(Dsl(load_syntax(write_grammar(folder, SUMS))), ("a", "b"), settings)
    pairs = [(n + 1, n + 1 + (n >= 500 - telling)) for n in range(500)]
    sample = [
        Example(n, (str(a), str(b)), str(-a if n < wrong else a * b + 1))
        for n, (a, b) in enumerate(pairs)
    ]
    (domain,) = task.domains(sample)
    staged, best = (
        domain.hypothesis(Parser(task.grammar).parse(text)) for text in ("a * a + 1", "a * b + 1")
    )
    contenders = Contenders(task, sample, Selector.MDL)
    contenders.claim(staged, FIRST_HALF)
    contenders.enter(best)
    return contenders


@pytest.mark.parametrize(
    ("telling", "wrong", "tolerance", "kept"),
    [
        (1, 5, None, "a * a + 1"),  # one row among wrong labels is not clearly better
        (9, 5, None, "a * b + 1"),
        (1, 0, None, "a * b + 1"),  # a perfect fit of exact values is never given up
        (1, 0, Decimal("0.1"), "a * a + 1"),
        (3, 0, Decimal("0.1"), "a * b + 1"),
    ],
)
def test_a_stages_program_is_kept_unless_clearly_worse(tmp_path, telling, wrong, tolerance, kept):
    assert contest(tmp_path, telling, wrong, tolerance).preferred().hypothesis.text == kept


def test_an_edit_is_charged_for_and_tested_on_the_stages_held_out_rows(tmp_path):
    contenders = contest(tmp_path, telling=9, wrong=5)
    (stage,) = contenders.stages_about(contenders.best.hypothesis)
    assert stage[:3] == (250, 5, shares.EDITS)
    assert 2 < stage.edit_bits < contenders.best.fit.charged_bits
    assert contenders.could_gain_from(Split(range(333), 0.5))
    assert not contenders.could_gain_from(Split(range(490), 0.5))
