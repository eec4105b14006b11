"""Of two programs that fit, the one that behaves on the blank rows is charged less."""

import pytest

import synth
from synth.language.library import load_syntax
from synth.language.parser import Parser
from synth.learning.examples import Example
from synth.learning.ranking.penalty import Ranking
from synth.learning.settings import Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl


@pytest.mark.parametrize(
    ("cell", "label", "blanks", "better", "worse"),
    [
        ("a b c", "c", ["d e"], 'field(x, " ", -1)', 'field(x, " ", 2)'),
        ("Ann Lee", "Ann", ["Boris Day"], "match(x, Word, 0)", "x[:3]"),
        ("Ely, UK", "Ely", ["St Ives, UK"], 'field(x, ",", 0)', "match(x, Word, 0)"),
        ("Ann Lee", "A.", ["Bo Day"], 'x[:1] & "."', '"A."'),
        ("Ann Lee", "Lee!", [], 'x[4:] & "!"', '"Lee!"'),
        ("a, b", "a, !", ["c, d"], 'x[:1] & ", !"', 'x[:3] & "!"'),
    ],
)
def test_the_better_behaved_program_is_charged_less(cell, label, blanks, better, worse):
    rows, examples = [(blank,) for blank in blanks], [Example(2, (cell,), label)]
    task = Task(Dsl(load_syntax("text")), ("x",), Settings(), rows)
    (domain,) = task.domains(examples)
    hypotheses = [domain.hypothesis(Parser(task.grammar).parse(p)) for p in (better, worse)]
    assert [hypothesis.predict((cell,)) for hypothesis in hypotheses] == [label, label]
    first, second = map(Ranking(examples, rows).penalty, hypotheses)
    assert first < second


def test_a_split_that_one_marker_explains_on_every_row_is_no_coincidence():
    examples = [Example(2, ("at 10:15",), "10:15"), Example(3, ("none (off)",), "")]
    blank = [("by 11:30 (late)",), ("shut",)]
    task = Task(Dsl(load_syntax("text")), ("x",), Settings(), blank)
    (domain,), ranking = task.domains(examples), Ranking(examples, blank)
    programs = (
        f'if {test} then x[3:8] else ""' for test in ('contains(x, ":")', 'starts_with(x, "a")')
    )
    hypotheses = [domain.hypothesis(Parser(task.grammar).parse(p)) for p in programs]
    assert [bool(ranking.coincidences(h)) for h in hypotheses] == [False, True]


def test_a_stray_space_in_a_blank_row_needs_no_example():
    typed = [("ada", "lovelace", "ADA.lovelace"), ("alan", "turing", "ALAN.turing")]
    model = synth.learn([*typed, ("grace ", " hopper", None), ("emmy", "noether", None)])
    assert model("grace ", " hopper") == "GRACE.hopper"
