import threading
from pathlib import Path

import pytest

import synth

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Donald Knuth", "Plato"]


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("name\n" + "\n".join(NAMES) + "\n")
    return path


@pytest.fixture
def taught(people):
    session = synth.Session(people, target=["first", "last"], add=True, grammar="text")
    for line, name in enumerate(NAMES[:2], start=2):
        for target, part in zip(session.targets, name.split(), strict=True):
            session.label(line, part, target)
    session.learn()
    return session


def test_a_table_shows_its_columns_and_rows(people):
    table = synth.Table(people)
    assert (table.columns, next(table.rows())) == (("name",), (2, ("Ada Lovelace",)))


def test_rows_kinds_and_the_question_agree(taught):
    rows, review = list(taught.rows()), taught.review()
    assert [row.cells["last"].output for row in rows[:4]] == [name.split()[1] for name in NAMES[:4]]
    assert [row.status for row in rows[:4]] == ["", "", "sure", "sure"]
    assert rows[4].status != "sure"
    assert rows[4].reason.startswith(("first: ", "last: "))
    assert (review.statuses["sure"], sum(review.statuses.values())) == (2, 3)
    assert sum(kind.rows for kind in review.kinds if kind.target == "last") == 3
    assert (review.question.line, list(review.question.blanks)) == (6, ["first", "last"])


def test_a_fill_holds_the_labels_even_before_learning_again(taught, tmp_path):
    taught.label(6, "Plato", "first")
    taught.label(6, "", "last")
    taught.fill(tmp_path / "out.csv", status=True)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[:2] == ["name,first,last,status", "Ada Lovelace,Ada,Lovelace,"]
    assert lines[4:] == ["Donald Knuth,Donald,Knuth,sure", "Plato,Plato,,"]
    assert taught.review().question is None


def test_a_label_replaces_or_removes_one_in_the_file(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a,b\nab,typo\ncd,wrong\nef,EF\n")
    session = synth.Session(path, grammar="text")
    session.label(2, "AB")
    session.label(3, None)
    session.learn()
    session.fill(path)
    assert path.read_text() == "a,b\nab,AB\ncd,CD\nef,EF\n"


def test_chosen_labels_earn_no_bound():
    rows = [(n, 2 * n) for n in range(60)] + [(99, None)]
    session = synth.Session(rows, grammar="integer")
    assert session.learn().certificate.error_bound
    session.label(61, "198")
    assert session.learn().certificate.error_bound is None
    with pytest.raises(synth.InputError, match="not random"):
        synth.Session(rows, sample="random").label(61, "198")


def test_misuse_is_named(people):
    session = synth.Session(people, target=["a", "b"], add=True)
    with pytest.raises(synth.SynthError, match="call `learn` first"):
        session.review()
    with pytest.raises(synth.InputError, match="one of a, b"):
        session.label(2, "x")
    with pytest.raises(synth.InputError, match="no row on line 1"):
        session.label(1, "x", "a")


def test_another_thread_cancels_the_search():
    cancel, rows = threading.Event(), [(n, hash((n, n)) % 99991) for n in range(200)]
    threading.Timer(0.2, cancel.set).start()
    with pytest.raises(synth.NoProgramError) as raised:
        synth.Session(rows, grammar="integer", timeout=600).learn(cancel)
    assert raised.value.details["stopped"] == "interrupted"


def test_an_audit_goes_row_by_row_and_resumes(taught, people: Path, tmp_path):
    people.write_text("name\n" + "\n".join(NAMES[:4]) + "\n")

    def answer(audit):
        question = audit.question
        return audit.answer(question.inputs["name"].split()[question.target == "last"])

    audit = synth.Audit(taught.model, people)
    assert answer(audit)
    audit.model.save(tmp_path / "m.json")
    resumed = synth.Audit(synth.load(tmp_path / "m.json"), people)
    assert (resumed.question, resumed.certified) == (audit.question, False)
    while resumed.question:
        assert answer(resumed)
    assert (resumed.certified, resumed.model.certificate.error_bound) == (True, 0)
