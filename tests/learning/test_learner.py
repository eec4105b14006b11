import math
import random

import pytest
from toy_grammars import SUMS, write_grammar

import synth
from synth import bounds
from synth.language.grammar import Limits
from synth.language.library import load_syntax
from synth.learning import learner
from synth.learning.certification import stages
from synth.learning.certification.certificate import Certificate
from synth.learning.diagnosis.cautions import cautions
from synth.learning.examples import Dataset
from synth.learning.settings import Sample, Settings
from synth.operators.dsl import Dsl


@pytest.fixture
def sums(tmp_path):
    return write_grammar(tmp_path, SUMS)


def log(rows, noise=0.0, seed=0):
    rng = random.Random(seed)
    inputs = [(rng.randint(0, 99), rng.randint(0, 99)) for _ in range(rows)]
    return [
        {"a": a, "b": b, "y": rng.randint(-99, -1) if rng.random() < noise else a * b + 1}
        for a, b in inputs
    ]


def test_a_clean_sample_is_certified_by_the_stage_that_confirms_the_first(sums):
    model = synth.learn(log(400), grammar=sums, delta=0.02)
    assert model.certificate.error_bound == pytest.approx(1 - (0.02 * 3 / 8) ** (1 / 350))
    assert [(c.method, c.trained_on) for c in model.certificate.claims] == [
        ("hold-out", 50),
        ("occam", 400),
    ]


def test_wrong_labels_count_against_the_bound(sums):
    rows = log(400, noise=0.04)
    wrong = sum(row["y"] < 0 for row in rows)
    model = synth.learn(rows, grammar=sums, max_size=5)
    assert (model(a=7, b=6), model.summary["misses"]) == (43, wrong)
    assert wrong / 400 < model.certificate.error_bound < 0.1
    charged = model.summary["bits"] + model.summary["format_bits"]
    assert model.certificate.claims[-1].error_bound == pytest.approx(
        bounds.occam_exact(charged, 400, wrong, 0.05 / 40)
    )


def test_a_stage_depends_on_no_row_beyond_its_prefix(sums, monkeypatch):
    calls, select = [], stages.select

    def spy(task, examples, *rest, **options):
        selection = select(task, examples, *rest, **options)
        calls.append(([e.line for e in examples], selection.best.hypothesis.text))
        return selection

    monkeypatch.setattr(stages, "select", spy)
    rows = log(160, noise=0.05)
    synth.learn(rows, grammar=sums, max_size=5)
    honest, calls[:] = calls[:2], []
    prefix = set(honest[-1][0])
    garbled = [row if n in prefix else row | {"y": row["a"]} for n, row in enumerate(rows, 1)]
    synth.learn(garbled, grammar=sums, max_size=5)
    assert [len(lines) for lines, _ in honest] == [10, 20]
    assert calls[:2] == honest


def test_a_program_that_no_stage_found_has_no_hold_out_claim(sums):
    rows = [{"a": 0, "b": n, "y": 1} for n in range(63)]
    for position in range(64):  # somewhere, the one telling row is in no prefix
        told = [*rows[:position], {"a": 5, "b": 0, "y": 6}, *rows[position:]]
        model = synth.learn(told, grammar=sums, max_size=3, selector="erm")
        if "hold-out" not in [claim.method for claim in model.certificate.claims]:
            assert model(a=2, b=0) == 3
            return
    pytest.fail("a hold-out claim was made for a program that its stage cannot have found")


def test_rows_past_the_kept_sample_are_all_counted(sums, monkeypatch):
    monkeypatch.setattr("synth.learning.examples.KEPT_LABELLED", 300)
    monkeypatch.setattr(stages, "STAGE_ROWS", (20, 40, 80, 160))
    rows = log(3000, noise=0.02)
    model = synth.learn(rows, grammar=sums, max_size=5)
    assert model.summary["misses"] == sum(row["y"] < 0 for row in rows)
    assert model.certificate.claims[0].rows == 3000 - 40


def test_typed_examples_earn_no_bound_but_a_plan(sums):
    summary = synth.learn(log(5), grammar=sums, max_size=5).summary
    programs = 3 + 18 + 216
    assert summary["error_bound"] is None
    assert summary["class_size_log2"] == math.log2(programs)
    assert summary["sample_bound"] == math.ceil(math.log(programs / 0.05) / 0.05)


def test_blanks_that_outnumber_labels_make_them_typed(sums):
    rows = log(40) + [row | {"y": None} for row in log(41, seed=1)]
    assert synth.learn(rows, grammar=sums).certificate.error_bound is None
    assert synth.learn(rows, grammar=sums, sample="random").certificate.error_bound < 1


@pytest.mark.parametrize("labels", [("yes", "no"), range(1000)])
def test_random_labels_give_no_formula(labels):
    rng = random.Random(3)
    rows = [row | {"y": rng.choice(labels)} for row in log(120)]
    with pytest.raises(synth.NoProgramError, match="No formula found"):
        synth.learn(rows, timeout=1.5)


def test_no_program_names_the_nearest_and_the_contradictions(sums):
    with pytest.raises(synth.NoProgramError) as failure:
        synth.learn([(1, 2), (2, 3), (5, 6), (2, 9)], grammar=sums, max_size=5)
    assert failure.value.details["contradictions"] == [[2, 4]]
    assert failure.value.details["missed_lines"] == [4]
    assert "ruled out every program" in str(failure.value)


def test_an_interrupt_returns_the_best_so_far(sums):
    calls = iter(range(10**9))

    def multiply(a, b):
        if next(calls) > 3000:
            raise KeyboardInterrupt
        return a * b

    rows = [(n, n + 1) for n in range(9)] + [(50, 0)]
    model = synth.learn(rows, grammar=sums, operators={"multiply": multiply}, selector="erm")
    assert (model(20), model.summary["stopped"]) == (21, "interrupted")


def test_a_timeout_returns_the_best_so_far(sums):
    rows = [(n, n + 1) for n in range(4)] + [(50, -1)]
    summary = synth.learn(rows, grammar=sums, selector="erm", timeout=0.5).summary
    assert (summary["misses"], summary["stopped"], summary["shortest"]) == (1, "timeout", False)


def test_a_tolerance_is_part_of_the_loss(sums):
    rows = [row | {"y": row["y"] + (-1) ** n * 0.25} for n, row in enumerate(log(60))]
    model = synth.learn(rows, grammar=sums, max_size=5, tolerance=0.3)
    assert (model(a=3, b=4), model.summary["misses"]) == (13, 0)
    assert str(model.certificate).count("numbers within 0.3 count as right") == 1


@pytest.mark.parametrize(
    ("delta", "printed"), [(0.05, "95%"), (0.1, "90%"), (0.001, "99.9%"), (1e-13, "99.99999999%")]
)
def test_confidence_is_never_rounded_up(delta, printed):
    assert f"with {printed} confidence" in str(Certificate(0.01, 0.05, delta, ""))


@pytest.fixture
def streamed(monkeypatch):
    """A hundred rows are kept in memory, so that a few hundred are read twice."""
    monkeypatch.setattr("synth.learning.examples.KEPT_LABELLED", 100)
    monkeypatch.setattr(stages, "STAGE_ROWS", (10, 20, 40, 80))


def learn_from(grammar, *readings, **settings):
    """Learn from a table that holds the next of these lists of rows each time it is read."""
    tables = iter(readings)

    def records():
        for line, row in enumerate(next(tables), 2):
            yield line, (str(row["a"]), str(row["b"])), None if row["y"] is None else str(row["y"])

    dataset = Dataset("log", ("a", "b"), "y", records)
    return learner.learn(dataset, Dsl(load_syntax(grammar)), Settings(Limits(5), **settings))


@pytest.mark.usefixtures("streamed")
def test_a_table_that_changes_during_the_search_is_not_certified(sums):
    rows = log(600, noise=0.05)
    for rewritten in (rows[:200], log(600)):
        with pytest.raises(synth.InputError, match="log changed while"):
            learn_from(sums, rows, rewritten)
    grown = learn_from(sums, rows, rows + log(50, noise=1))
    assert grown.certificate == learn_from(sums, rows, rows).certificate


@pytest.mark.usefixtures("streamed")
def test_a_model_answers_for_every_gap_that_its_certificate_counted():
    rows = [{"a": f"x{n}", "y": f"x{n}!"} for n in range(3000)] + [{"a": None, "y": "!"}]
    model = synth.learn(rows, grammar="text")
    assert (model.summary["misses"], model(a=None)) == (0, "!")


def test_labels_at_one_end_of_a_table_draw_a_warning(sums):
    rows = log(60) + [row | {"y": None} for row in log(40, seed=1)]
    (warning,) = cautions(learn_from(sums, rows))
    assert "all at one end" in warning
    assert not cautions(learn_from(sums, rows, sample=Sample.RANDOM))
    random.Random(0).shuffle(rows)
    assert not cautions(learn_from(sums, rows))


def test_copied_rows_draw_a_warning_and_natural_repeats_do_not(sums):
    (warning,) = cautions(learn_from(sums, log(12) * 30))
    assert "a multiple of 30 times" in warning
    assert not cautions(learn_from(sums, random.Random(0).choices(log(12), k=360)))
