"""The README's and the manual's examples, run as they are written."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(console|pycon|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
OUT_OF_TIME = "; the best found before the time ran out"  # which depends on the machine
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(block):
    """Each `$ command` must print what follows it, on either stream; `...` stands for anything."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(
            ["bash", "-c", f"{{ {command}\n}} 2>&1"],
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        printed = done.stdout if OUT_OF_TIME in expected else done.stdout.replace(OUT_OF_TIME, "")
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), (
            f"$ {command}\n{printed}"
        )


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * page.match("tutorial-*"))
        for page in PAGES
        if FENCE.search(page.read_text("utf-8"))
    ],
)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in FENCE.findall(page.read_text("utf-8")):
        if kind == "console":
            run_console(block)
        elif kind == "python":
            exec(block, names)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_list_of_operators_is_current():
    script = ROOT / "docs" / "list_operators.py"
    listed = subprocess.run([sys.executable, script], capture_output=True, check=True).stdout
    assert listed.decode() == (ROOT / "docs" / "operators.md").read_text("utf-8")
