import json
import random

import pytest
from support import read_csv, write_csv
from toy_grammars import SUMS, write_grammar

import synth
from synth import bounds
from synth.learning import learner
from synth.learning.certification.audit import Audit
from synth.learning.examples import Dataset
from synth.storage.models import load_model, save_model


def log(rows, seed):
    rng = random.Random(seed)
    inputs = [(rng.randint(0, 9999), rng.randint(0, 9999)) for _ in range(rows)]
    return [["a", "b", "y"], *([a, b, a + b] for a, b in inputs)]


@pytest.fixture
def model(cli, tmp_path):
    source = write_csv(tmp_path / "train.csv", log(100, 0))
    cli("learn", source, "--grammar", write_grammar(tmp_path, SUMS), "--save", tmp_path / "m.json")
    return tmp_path / "m.json"


def checked(cli, model, rows, *options, status=0):
    table = write_csv(model.with_name("check.csv"), rows)
    return json.loads(cli("check", model, table, "--json", *options, status=status).out)


def test_check_gives_a_hold_out_bound(cli, model):
    rows = log(300, 1)
    for row in rows[1:7]:
        row[2] = 0
    found = checked(cli, model, rows, "--delta", 0.02, "--max-error", 0.05)
    assert (found["misses"], found["error_bound"]) == (6, pytest.approx(0.04423488653))
    assert not checked(cli, model, rows, "--max-error", 0.03, status=1)["passed"]


def test_check_withholds_the_bound_for_training_rows(cli, model):
    header, *rows = log(100, 0)
    assert checked(cli, model, [header, *rows[::-1][:60]])["error_bound"] is None
    checked(cli, model, [header, *rows], "--max-error", 0.9, status=1)
    mixed = checked(cli, model, [header, *rows, *log(50, 2)[1:]])
    assert (mixed["seen_before"], mixed["error_bound"]) == (100, bounds.holdout(50, 0, 0.05))
    assert checked(cli, model, [header, *rows], "--fresh")["error_bound"] == bounds.holdout(
        100, 0, 0.05
    )


@pytest.fixture
def typed(cli, tmp_path):
    """One example that `a + b` explains, in a table whose rule is `a * b`."""
    rows = [["a", "b", "y"], [2, 2, 4], *([a, b, ""] for a, b, _ in log(500, 3)[1:])]
    source, model = write_csv(tmp_path / "t.csv", rows), tmp_path / "typed.json"
    cli("learn", source, "--grammar", write_grammar(tmp_path, SUMS), "--save", model)
    return model, source


def test_audit_certifies_after_a_streak_and_resumes(cli, typed):
    options = [*typed, "--delta", 0.02, "--json"]
    first = json.loads(cli("audit", *options, stdin="\n" * 40, status=1).out)
    assert first["audit"] == {"labels": 40, "attempt": 1, "to_go": 50}
    assert first["error_bound"] == bounds.streak_eps(1, 40, 0.02)
    done = json.loads(cli("audit", *typed, "--json", stdin="\n" * 500).out)
    assert done["audit"]["labels"] == 90
    assert synth.load(typed[0]).certificate.error_bound == pytest.approx(0.04988149268)


def audit_of(model, source, **options):
    records = [(n, tuple(row[:2]), None) for n, row in enumerate(read_csv(source)[1:], 2)]
    return Audit(load_model(model)[0], Dataset("t", ("a", "b"), "y", records.__iter__), **options)


def test_a_miss_is_learned_from_and_lengthens_the_streak(typed):
    audit = audit_of(*typed, epsilon=0.05, delta=0.02)
    audit.run(lambda line, row: str(int(row[0]) * int(row[1])))
    assert audit.learned.hypothesis.predict(("6", "7")) == "42"
    assert (audit.progress.attempt, len(audit.progress.labels)) == (2, 1 + 112)
    assert audit.learned.certificate.certified


def test_other_settings_spend_a_new_share_of_delta(cli, typed):
    cli("audit", *typed, stdin="\n" * 5, status=1)
    again = json.loads(cli("audit", *typed, "--delta", 0.02, "--json", stdin="", status=1).out)
    assert (again["audit"], again["error_bound"]) == (
        {"labels": 0, "attempt": 2, "to_go": 112},
        None,
    )


def test_a_noisy_model_is_kept_through_its_misses(model, tmp_path):
    audit = audit_of(model, write_csv(tmp_path / "new.csv", log(900, 5)), epsilon=0.05, delta=0.02)
    count = iter(range(1000))
    audit.run(lambda line, row: "0" if next(count) in (3, 30) else str(int(row[0]) + int(row[1])))
    assert (audit.progress.attempt, audit.progress.misses) == (1, 2)
    assert audit.progress.rows == bounds.tolerant(1, 2, 0.005, 0.05, 0.02)


def total(line, row):
    return str(int(row[0]) + int(row[1]))


def test_an_audit_withdraws_a_bound_that_its_answers_contradict(model, tmp_path):
    audit = audit_of(model, write_csv(tmp_path / "new.csv", log(900, 5)), epsilon=0.05, delta=0.05)
    learned_with = audit.learned.certificate
    audit.record("-1")
    assert audit.learned.certificate == learned_with
    for _ in range(5):
        audit.record("-1")
    assert str(audit.learned.certificate).startswith("no bound: the audit's misses contradict")


def test_an_audits_bound_does_not_outlive_the_rows_it_was_about(model, tmp_path):
    table = write_csv(tmp_path / "new.csv", log(900, 5))
    audit = audit_of(model, table, epsilon=0.05, delta=0.05)
    audit.run(total)
    save_model([audit.learned], model)
    assert audit_of(model, table, epsilon=0.05, delta=0.05).learned.certificate.certified
    write_csv(table, log(900, 6))
    assert audit_of(model, table, epsilon=0.05, delta=0.05).learned.certificate.error_bound is None


def test_a_program_learned_again_is_not_shown_the_rows_to_come(typed, monkeypatch):
    shown, learn = [], learner.learn

    def spy(dataset, *rest):
        shown.extend((line, row) for line, row, label in dataset.records() if label is None)
        return learn(dataset, *rest)

    monkeypatch.setattr(learner, "learn", spy)
    monkeypatch.setattr("synth.learning.certification.audit.MOST_LABELS", 20)
    audit = audit_of(*typed, epsilon=0.05, delta=0.05)
    _, (a, b) = audit.next_row()
    assert not audit.record(str(int(a) * int(b)))
    assert len(shown) == audit.table_rows - 1
    assert shown[:19] != audit.drawn[1:]


def test_check_knows_the_training_table_after_an_unread_column_changes(cli, tmp_path):
    def exported(day):
        header, *rows = log(100, 0)
        return [["day", *header], *([day, *row] for row in rows)]

    source, model = write_csv(tmp_path / "train.csv", exported(1000)), tmp_path / "m.json"
    cli("learn", source, "--grammar", write_grammar(tmp_path, SUMS), "--save", model)
    assert checked(cli, model, exported(1001))["error_bound"] is None
