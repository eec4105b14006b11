"""The benchmarks run, and their checks can fail."""

import csv

import catalogue
import cores
import exports
import files
import numpy as np
import pytest
import scale
import suite
import sygus
import table_solvers
import takeaways
import tune_ranking
import tune_text
from analyst import Table
from catalogue import Protocol, TableTask
from csv_files import write_rows
from processes import Run, run_python
from protocols import examples_to_solve
from tasks import large
from xlsx_files import write_texts

WORDS = ("red fox", "blue whale", "grey seal", "barn owl", "sea otter")
LAST_WORDS = Table("last_word", ["name", "kind"], [(name, name.split()[1]) for name in WORDS])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "animals").mkdir()
    write_rows(tmp_path / "animals" / "last_word.csv", LAST_WORDS.header, LAST_WORDS.rows)
    return tmp_path / "animals"


def test_the_suite_writes_tables_and_a_plot(folder, tmp_path):
    out = tmp_path / "results"
    arguments = [str(folder), "--quick", "--timeout", "30", "--no-peers", "--out", str(out)]
    assert suite.main([*arguments, "--only", "public", "sygus-bitvectors"]) == 0
    with (out / "tasks.csv").open() as file:
        rows = [(r["family"], r["verdict"], r["grown_verdict"]) for r in csv.DictReader(file)]
    assert rows == [("sygus-bitvectors", "solved", "solved"), ("animals/", "solved", "")]
    assert "| animals/ | synth | 1 of 1 (100%) |" in (out / "summary.md").read_text()
    assert (out / "solved.png").read_bytes().startswith(b"\x89PNG")


def test_the_tree_learns_a_threshold():
    task = catalogue.generated_task("rules", "frost_warning")
    assert table_solvers.attempt("tree", "rules", task, timeout=60).is_solved


@pytest.mark.parametrize("family", catalogue.GENERATED)
def test_generated_tasks_are_the_same_each_time(family):
    assert catalogue.generated(family, every=50) == catalogue.generated(family, every=50)


def test_an_index_makes_a_task_a_log(folder):
    assert catalogue.in_folders([folder]) == {"animals/": [TableTask(LAST_WORDS, Protocol.TYPED)]}
    (folder / "index.tsv").write_text("task\texamples\taccuracy\nlast_word\t50\t0.9\n")
    assert catalogue.in_folders([folder.parent]) == {
        "animals/": [TableTask(LAST_WORDS, Protocol.LOGS, 50, 0.9)]
    }


@pytest.mark.parametrize("examples", [None, 2])
def test_memorising_solves_nothing(examples):
    def memorise(given):
        return {LAST_WORDS.rows[n][:-1]: LAST_WORDS.rows[n][-1] for n in given}.get

    assert examples_to_solve(TableTask(LAST_WORDS, Protocol.TYPED, examples), memorise) is None


@pytest.mark.parametrize(("body", "verdict"), [("s", "wrong"), ('"?"', "outside grammar")])
def test_a_false_sygus_answer_is_noticed(monkeypatch, body, verdict):
    answer = Run(0, f"(define-fun f ((s String)) String {body})", "", 0.1, 1.0, was_killed=False)
    monkeypatch.setattr(sygus, "solve", lambda *_: answer)
    task = catalogue.generated_task("sygus-strings", "surname")
    assert sygus.attempt("synth", "strings", task, timeout=1).verdict == verdict


def test_peak_memory_is_the_childs_own():
    ballast = b"x" * 200_000_000
    assert run_python("-c", "pass", limit=60).megabytes < 100 < len(ballast) / 1e6
    assert run_python("-c", "b'x' * 150_000_000", limit=60).megabytes > 150


def test_a_program_that_depends_on_the_jobs_is_noticed(folder, monkeypatch):
    assert cores.main([str(folder), "--least", "0"]) == 0
    monkeypatch.setattr(cores, "timed", lambda _, jobs, __: (3.0, f"x + {jobs}"))
    assert cores.main([str(folder)]) == 1


def test_faults_are_named():
    assert run_python("-c", "import time; time.sleep(60)", limit=0.05).fault == "hang"
    assert run_python("-c", "1 / 0", limit=60).fault == "crash"
    assert run_python("-c", "raise SystemExit(1)", limit=60).fault is None


def test_files_are_compared_with_the_truth(tmp_path):
    rows = list(scale.drawn(large.names, 5))
    path = write_texts(tmp_path / "t.xlsx", [("name", "short"), *files.typed(rows)])
    assert files.differing(path, rows) == 2


def test_scale_counts_wrong_and_lost_rows(tmp_path):
    assert scale.apply(large.names, 50, tmp_path).wrong == 0
    first, *rows, _ = scale.drawn(large.names, 50)
    spoiled = write_rows(tmp_path / "x.csv", ["name", "short"], [(first[0], "?"), *rows])
    assert scale.wrong_rows(spoiled, large.names, 50) == 2


def test_formulas_agree_and_a_disagreement_is_noticed(folder, tmp_path, monkeypatch, capsys):
    arguments = [str(folder), "--to=excel", "--to=duckdb", "--timeout=30", f"--models={tmp_path}/m"]
    assert takeaways.main(arguments) == 0
    monkeypatch.setattr(
        takeaways, "excel_outputs", lambda _, table, **__: ["fox"] * len(table.rows)
    )
    assert takeaways.main(arguments) == 1
    assert "rows differ" in capsys.readouterr().out


def test_exports_agree_and_a_disagreement_is_noticed(folder, monkeypatch, capsys):
    arguments = [str(folder), "--jobs", "1", "--timeout", "30"]
    assert exports.main(arguments) == 0
    assert "| all | 1 | 1 | 5 | 0 | 1 | 0 | 0 |" in capsys.readouterr().out
    monkeypatch.setattr(exports, "python_outputs", lambda *_: ["fox"] * 5)
    monkeypatch.setattr(exports, "sql_outputs", lambda *_: ["owl"] * 5)
    assert exports.main(arguments) == 1
    assert "| all | 1 | 1 | 5 | 4 | 0 | 0 | 1 |" in capsys.readouterr().out


def test_the_tuner_reports_each_part_and_counts_uses(folder, capsys):
    tune_text.main([str(folder), "--jobs", "1", "--timeout", "30", "--weights"])
    report = capsys.readouterr().out
    assert "| tuning | 1 of 1" in report
    assert "| held aside | 0 of 0" in report
    assert "| column | 1 |" in report


def test_the_ranking_tuner_raises_the_weight_that_tells_right_from_wrong(tmp_path):
    present = np.array([feature.bits for feature in tune_ranking.FEATURES])
    only_the_wrong_fails = np.zeros((2, len(present)))
    only_the_wrong_fails[0, 0] = 1
    bits = np.array([10, 11 + present[0]])
    contests = [tune_ranking.Contest(bits, only_the_wrong_fails, np.array([False, True]))] * 20
    weights = tune_ranking.fitted(present, contests)
    assert tune_ranking.won(present, contests).startswith("0 of 20")
    assert tune_ranking.won(weights, contests).startswith("20 of 20")
    assert list(weights[1:]) == list(present[1:])
    table = tmp_path / "table.py"
    table.write_text(f'    {tune_ranking.FEATURES[0].name} = 36.0, "fails"')
    tune_ranking.write_weights(table, weights)
    assert f" = {weights[0]}, " in table.read_text()
