"""Filling in workers, and filling many files."""

import joblib
import pytest
from support import read_csv, write_csv
from toy_grammars import write_grammar

import synth
from synth.learning import parallel
from synth.tables.delimited import dialect


@pytest.fixture(scope="module")
def model():
    pairs = [("Ada Lovelace", "Lovelace"), ("Alan Turing", "Turing"), ("Li Wei", "Wei")]
    return synth.learn([{"name": name, "last": last} for name, last in pairs], grammar="text")


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model.json")
    return tmp_path / "model.json"


def test_workers_write_what_one_process_does(model, tmp_path, monkeypatch):
    names = [["name"], *([f"Ann{n} Lee" + "-x" * (n % 7 == 0)] for n in range(400))]
    source = write_csv(tmp_path / "t.csv", names)
    model.fill(source, tmp_path / "alone.csv", why=True, jobs=1)
    for name in ("FIRST_BLOCK", "BLOCK"):
        monkeypatch.setattr(dialect, name, 40)
    with joblib.parallel_config("loky", n_jobs=2):
        model.fill(source, tmp_path / "spread.csv", why=True)
    assert (tmp_path / "spread.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


def test_learning_fills_and_reviews_alike_in_workers_and_by_lists(tmp_path, monkeypatch):
    dates = [[f"{n % 12 + 1}/{n % 11 + 1}/2021" + "x" * (n % 7 == 0), ""] for n in range(300)]
    typed = [
        ["3/25/2020", "25 Mar 2020"],
        ["11/14/2019", "14 Nov 2019"],
        ["1/30/2001", "30 Jan 2001"],
    ]
    rows = [["date", "shown"], *typed, *dates, ["25/3/2020", ""]]  # the last casts doubt on all
    session = synth.Session(write_csv(tmp_path / "t.csv", rows), grammar="text")
    session.learn()

    def filled():
        session.fill(tmp_path / "out.csv", why=True)
        return read_csv(tmp_path / "out.csv"), session.review()

    alone = filled()
    assert any("day first" in row[2] for row in alone[0])
    for name in ("FIRST_BLOCK", "BLOCK"):
        monkeypatch.setattr(dialect, name, 40)
    with joblib.parallel_config("loky", n_jobs=2):
        assert filled() == alone
    monkeypatch.setattr("synth.language.packed.IS_COMPILED", False)
    assert filled() == alone


def test_workers_get_a_users_operators_and_lookup_tables(tmp_path, monkeypatch):
    grammar = write_grammar(
        tmp_path, '?start: "back" "(" TEXT_COLUMN ")" -> back\nTEXT_COLUMN: /x/'
    )
    backwards = synth.learn([("ab", "ba")], grammar=grammar, operators={"back": lambda s: s[::-1]})
    cities = [
        {"key": key, "city": city} for key, city in (("ab", "Oslo"), ("cd", "Lima"), ("ef", "Rome"))
    ]
    looking = synth.learn([("ab", "Oslo"), ("cd", "Lima")], grammar="text", lookup=cities)
    source = write_csv(tmp_path / "t.csv", [["x"], *[["ef"]] * 40])
    for name in ("FIRST_BLOCK", "BLOCK"):
        monkeypatch.setattr(dialect, name, 40)
    for model, output in ((backwards, "fe"), (looking, "Rome")):
        with joblib.parallel_config("loky", n_jobs=2):
            model.fill(source, tmp_path / "out.csv", status=True)
        assert [row[1] for row in read_csv(tmp_path / "out.csv")[1:]] == [output] * 40


def test_long_work_turns_to_workers_and_reads_little_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "TRIAL_SECONDS", -1)
    monkeypatch.setattr(parallel, "MOST_IN_TASK", 1)
    read, ahead = [], []
    arguments = ((read.append(n) or -n,) for n in range(40))
    for n, answer in enumerate(parallel.streamed(abs, arguments, jobs=2, progress=lambda: 0)):
        assert answer == n
        ahead.append(len(read) - n)
    assert len(ahead) == 40
    assert 1 < max(ahead) <= 2 * 2 * parallel.TASKS_EACH


def test_a_folder_is_filled_file_by_file(cli, saved, tmp_path):
    (part := tmp_path / "in" / "year=2024").mkdir(parents=True)
    write_csv(part / "a.csv", [["name"], ["Bo Chen"]])
    write_csv(part / "_SUCCESS.csv", [])
    other = write_csv(tmp_path / "b.csv", [["name"], ["Al Khan"]])
    cli("apply", saved, tmp_path / "in", other, "-o", tmp_path / "out")
    written = {p.name: read_csv(p)[1] for p in (tmp_path / "out").rglob("*.csv")}
    assert written == {"a.csv": ["Bo Chen", "Chen"], "b.csv": ["Al Khan", "Khan"]}
    assert (tmp_path / "out" / "year=2024" / "a.csv").exists()


def test_a_bad_file_among_many_is_named_and_spoils_no_other(cli, saved, tmp_path):
    bad = write_csv(tmp_path / "bad.csv", [["other"], ["x"]])
    good = write_csv(tmp_path / "good.csv", [["name"], ["Al Khan"]])
    said = cli("apply", saved, bad, good, "-o", tmp_path / "out", status=2).err
    assert "1 of 2 files were not filled" in said
    assert "bad.csv has no column 'name'" in said
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.csv"]


def test_many_files_need_a_folder_and_names_of_their_own(cli, saved, tmp_path):
    (tmp_path / "sub").mkdir()
    files = [write_csv(tmp_path / name, [["name"]]) for name in ("a.csv", "sub/a.csv")]
    assert "into a folder" in cli("apply", saved, *files, status=2).err
    assert "would both go to" in cli("apply", saved, *files, "-o", tmp_path / "o", status=2).err
