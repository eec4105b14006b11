"""Classes that no exact logic explains."""

import math
from random import Random
from statistics import fmean

import pytest
from support import pose

import synth
from synth.language.library import load_syntax
from synth.language.parser import Parser
from synth.learning.certification import shares
from synth.learning.certification.contenders import Contenders, Split
from synth.learning.examples import Example
from synth.learning.selectors.readable import beats_chance
from synth.learning.settings import Selector, Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.strategies.rules.features import Context
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.scores import Scoring


def patients(count, seed):
    """Six signs add to the odds alike, so that no few tests tell much."""
    r, rows = Random(seed), []
    for _ in range(count):
        signs = {name: r.choice(["none", "some"]) for name in "abc"}
        levels = {name: r.randint(0, 60) for name in "xyz"}
        odds = 2 * ([*signs.values()].count("some") - 1.5) + (sum(levels.values()) - 90) / 16
        rows.append(
            signs | levels | {"ill": "yes" if r.random() < 1 / (1 + math.exp(-odds)) else "no"}
        )
    return rows


@pytest.fixture(scope="module")
def session():
    session = synth.Session(patients(240, 0), grammar="rules", timeout=8, jobs=1)
    session.learn()
    return session


@pytest.mark.slow
def test_a_score_is_chosen_where_it_is_more_accurate(session):
    model, fresh = session.model, patients(1000, 1)
    error = fmean(
        output != row["ill"] for output, row in zip(model.predict(fresh), fresh, strict=True)
    )
    assert error < 0.25 and error <= model.certificate.error_bound < 0.4
    assert "tally(" in model.program and model.summary["size"] <= 60
    assert model.summary["rule_found"]


@pytest.mark.slow
def test_the_trade_of_length_against_error(session, tmp_path):
    trades = session.report(top=4).summary["trade_off"]
    others = [trade for trade in trades if not trade["is_chosen"]]
    assert [t["program"] for t in trades if t["is_chosen"]] == [session.model.program]
    assert 2 <= len(others) <= 4 and others[0]["size"] < 5
    assert [t["error"] for t in others] == sorted({t["error"] for t in others}, reverse=True)
    session.plot(tmp_path / "trade.svg")
    assert (tmp_path / "trade.svg").stat().st_size


def test_scores_name_every_class_and_shrink():
    def grade(row):
        total = row["x"] + row["y"] + 30 * (row["a"] == "some")
        return "high" if total > 95 else "mid" if total > 55 else "low"

    rows = [[*map(str, [*row.values()][:-1]), grade(row)] for row in patients(300, 2)]
    problem = pose("classes", "abcxyz", rows, noisy=True)
    predicates = Predicates(Context(problem))
    list(predicates.read_columns())
    programs = [*filter(None, Scoring(predicates, predicates.context.classes()).programs())]
    assert len(problem.misses(programs[0])) < 15 and len(set(problem.values(programs[0]))) == 3
    assert 60 > programs[0].size > programs[-1].size


def test_two_programs_of_a_stage_divide_its_shares():
    task = Task(Dsl(load_syntax("threshold")), ("x",), Settings())
    sample = [Example(n, (str(n % 20),), "yes" if n % 20 >= 10 else "no") for n in range(80)]
    (domain,) = task.domains(sample)
    worse, better, near = (
        domain.hypothesis(Parser(task.grammar).parse(f"x >= {t}")) for t in (5, 10, 11)
    )
    contenders = Contenders(task, sample, Selector.MDL)
    contenders.claim_either(worse, better, Split(range(40), 0.5))
    assert [stage.share for stage in contenders.stages_about(better)] == [0.25]
    contenders.enter(near)
    assert all(stage.share == shares.EDITS / 2 for stage in contenders.stages_about(near))


def test_outputs_dealt_at_random_seldom_beat_chance():
    r = Random(0)

    def pairs(agreeing):
        labels = r.choices("aaab", k=200)
        return [(y if r.random() < agreeing else r.choice("aab"), y) for y in labels]

    assert sum(beats_chance(pairs(0)) for _ in range(300)) <= 6
    assert all(beats_chance(pairs(0.5)) for _ in range(20))
    assert not beats_chance([("a", label) for label in "aaab" * 50])
