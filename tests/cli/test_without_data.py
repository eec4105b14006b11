"""`enumerate`, `bound` and `grammars`."""

import json
import subprocess
import sys

import pytest
from support import run_synth, write_csv
from toy_grammars import LITERALS, SUMS, write_grammar


def test_enumerate_gives_json_lines_in_order(cli, tmp_path):
    grammar = write_grammar(tmp_path, LITERALS.replace("-> suffix", "-> no_such_operator"))
    out = cli(
        "enumerate", "--grammar", grammar, "--columns", "s:text,n:int", "--limit", 50, "--json"
    ).out
    programs = [json.loads(line) for line in out.splitlines()]
    assert len({p["program"] for p in programs}) == 50
    assert [p["bits"] for p in programs] == sorted(len(p["code"]) for p in programs)
    assert programs[0] == {"program": "$s", "bits": 4, "code": programs[0]["code"], "size": 1}
    assert not any("$n" in p["program"] or "#s" in p["program"] for p in programs)


def test_enumerate_ends_with_the_class(cli, tmp_path):
    options = ["--grammar", write_grammar(tmp_path, SUMS), "--columns", "x:int", "--max-size", 7]
    assert len(cli("enumerate", *options).out.splitlines()) == 714


@pytest.mark.parametrize(
    ("size", "epsilon", "delta", "rows"),
    [("1", 0.05, 0.02, 79), ("1e3", 0.1, 0.05, 100), ("2^2000", 0.05, 0.02, 27805)],
)
def test_bound_of_a_class_size(cli, size, epsilon, delta, rows):
    out = cli("bound", "--class-size", size, "--epsilon", epsilon, "--delta", delta, "--json").out
    assert json.loads(out)["sample_bound"] == rows


def test_bound_of_a_grammar(cli):
    assert "28 programs" in cli("bound", "--grammar", "conjunction", "--columns", "a,b,c").out


@pytest.mark.parametrize(
    "arguments",
    [
        ["bound"],
        ["bound", "--class-size", "0"],
        ["bound", "--class-size", "9^9^99"],
        ["enumerate", "--columns", "x:colour"],
        ["grammars", "nope"],
    ],
)
def test_bad_usage(cli, arguments):
    assert cli(*arguments, status=2).err.startswith("synth: ")


def test_grammars_are_listed_and_printed(cli):
    assert {"auto", "decision-list"} <= {
        line.split()[0] for line in cli("grammars").out.splitlines()
    }
    assert "?start" in cli("grammars", "conjunction").out


def test_help_lists_every_command():
    out = run_synth("--help").stdout
    assert all(name in out for name in ("learn", "apply", "audit", "solve", "enumerate", "curve"))


def test_a_small_text_task_imports_nothing_heavy(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", [["x", "y"], ["ada king", "King"], ["bo li", ""]])
    cli("learn", source)  # fills the cache of grammars
    command = [sys.executable, "-X", "importtime", "-m", "synth", "learn", source]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in modules and not modules & {"numpy", "lark", "joblib", "rich", "pandas"}


def test_a_count_without_columns_says_what_it_leaves_out(cli):
    options = ["bound", "--grammar", "integer", "--max-bits", 12]
    assert "read no column" in cli(*options).err
    assert not cli(*options, "--columns", "x:int").err
