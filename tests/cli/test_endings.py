"""How the command ends when it is stopped, or given something damaged."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import write_csv

import synth
from synth.search.problem import Strategy

MODEL = Path(__file__).parents[1] / "storage/models/v1/text.json"

INTERRUPTED_IMPORT = """
import sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
from synth.cli import main
main(["grammars"])
"""
SIGNALLED_WRITE = """
import os, signal, sys
from synth.cli import main
os.fsync = lambda _: signal.raise_signal(signal.{})
main(sys.argv[1:])
"""


def python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_ctrl_c_during_start_up_is_quiet():
    run = python(INTERRUPTED_IMPORT)
    assert (run.returncode, run.stderr) == (130, "")


def test_sigterm_during_a_fill_leaves_only_the_old_file(tmp_path):
    columns = json.loads(MODEL.read_text())["columns"]
    table = write_csv(tmp_path / "t.csv", [columns, ["Ada Lovelace"] * len(columns)])
    old = table.read_bytes()
    run = python(SIGNALLED_WRITE.format("SIGTERM"), "apply", MODEL, table, "-o", table)
    assert (run.returncode, run.stderr) == (143, "")
    assert (list(tmp_path.iterdir()), table.read_bytes()) == ([table], old)


def test_the_timeout_ends_a_step_that_counts_no_work(monkeypatch):
    def endless(_strategy, _problem):
        while True:
            pass

    monkeypatch.setattr(Strategy, "start", endless)
    with pytest.raises(synth.NoProgramError, match="the time ran out"):
        synth.learn([("a", "b" * 100_000)], grammar="text", timeout=0.05)


def test_a_missing_file_is_a_usage_error(cli):
    assert "Missing argument" in cli("learn", status=2).err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('"name"', '"nome"'), "is a damaged model: it lacks 'name'."),
        (lambda text: text.replace('"version": 1', '"version": []'), "a part is malformed."),
        (lambda text: "[" * 100_000, "is not a synth model\n"),
        (lambda text: "1" * 5000, "is not a synth model\n"),
    ],
)
def test_a_damaged_model_is_explained_without_internals(cli, tmp_path, damage, message):
    (model := tmp_path / "model.json").write_text(damage(MODEL.read_text()))
    assert message in cli("apply", model, "-", stdin="x\ny\n", status=2).err
