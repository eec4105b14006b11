"""Doubt as users meet it, from learning to next month's file."""

import json
import random

import pytest
from analyst import Table
from doubt import dialogue
from support import read_csv, write_csv

import synth
from synth.learning.settings import Sample

PRICES = [["raw", "amount"], ["$77.15", "77.15"], ["$120.99", "120.99"], ["$31.45", ""]]


def test_digits_spelled_out_from_a_lone_example_are_a_guess():
    model = synth.learn([("Ada", "Ada 1815")], grammar="text")
    assert (model("Tim"), model.status(["Tim"])) == ("Tim 1815", ["ambiguous"])


def test_a_formulas_constant_from_a_lone_example_is_a_guess():
    model = synth.learn([("417", "420")], grammar="arithmetic")
    assert model.status(["417", "512"]) == ["ambiguous", "unfamiliar"]


def test_an_option_such_as_30_minutes_is_no_guess():
    model = synth.learn([("9:41", "9:30-10:00")], grammar="text")
    assert "30 minutes" in model.program
    assert model.status(["9:52"]) == ["sure"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_reasons_reach_next_months_file(cli, tmp_path, suffix):
    model, out = tmp_path / "m.json", tmp_path / f"out.{suffix}"
    cli("learn", write_csv(tmp_path / "t.csv", PRICES), "--save", model)
    later = write_csv(tmp_path / "later.csv", [["raw"], ["$12.25"], ["-$55.20"]])
    cli("apply", model, later, "-o", out, "--why")
    cli("apply", model, out, "-o", tmp_path / "back.csv")
    header, sure, doubtful = read_csv(tmp_path / "back.csv")
    assert header == ["raw", "amount", "why", "status"]
    assert (sure[2:], doubtful[2:]) == (["", "sure"], ['no example has "-"', "unfamiliar"])
    assert synth.load(model).why(later) == ["", 'no example has "-"']


def test_reasons_are_refreshed_with_the_fills(cli, tmp_path):
    path = write_csv(tmp_path / "t.csv", [*PRICES, ["$5.25 x", ""], ["$6.75 x", ""]])
    cli("learn", path, "--fill", path, "--why")
    rows = read_csv(path)
    assert rows[-1][2] and rows[-1][3] == "unfamiliar"
    rows[-2][2:] = ["", ""]  # checked by hand
    cli("learn", write_csv(path, rows), "--fill", path, "--refill")
    assert read_csv(path)[-1] == ["$6.75 x", "6.75", "", "sure"]


def test_the_first_screen(cli, tmp_path):
    rows = [["raw", "am\x1b[2Jount"], *PRICES[1:], ["-$55.20", ""], ["$" + "1" * 300 + ".5", ""]]
    screen = cli("learn", write_csv(tmp_path / "t.csv", rows), "--grammar", "text").out
    assert screen.startswith("am\\x1b[2Jount = ") and "\x1b" not in screen
    assert '1  $9.9   "$31.45"' in screen and 'no example has "-"' in screen
    assert "Type next  line " in screen and "2^1024" not in screen
    assert max(map(len, screen.splitlines())) < 130


def test_a_rule_shows_its_outputs():
    rows = [(n, "big" if n >= 20 else "small") for n in range(0, 40, 2)]
    assert (
        str(synth.learn(rows, grammar="rules"))
        .splitlines()[0]
        .endswith(('then "big" else "small"', 'then "small" else "big"'))
    )


def test_a_listing_is_reported_as_no_rule(cli, tmp_path):
    rows = [["x", "y"], ["Peru", "Lima"], ["Chad", "Ndjamena"], ["Mali", "Bamako"], ["Cuba", ""]]
    path = write_csv(tmp_path / "t.csv", [*rows, ["Peru", ""]])
    done = cli("learn", path, "--grammar", "text", "--timeout", "3", "--json")
    summary = json.loads(done.out)
    assert not summary["rule_found"] and not summary["statuses"]["sure"]


def test_an_unexplained_example_does_not_lose_the_column(cli, tmp_path):
    rows = [["x", "y"], *([x, x.upper()] for x in ("ab", "cde", "fg")), ["h-i", "qwerty uiop"]]
    path = write_csv(tmp_path / "t.csv", [*rows, ["jk", ""], ["l-m", ""]])
    options = ["--grammar", "text", "--max-bits", "40", "--timeout", "2"]
    screen = cli("learn", path, *options, "--fill", path, "--status").out
    assert '1 not explained (line 5 has "qwerty uiop"' in screen
    assert read_csv(path)[-2:] == [["jk", "JK", "sure"], ["l-m", "L-M", "unfamiliar"]]


def test_a_branch_follows_a_marker_and_not_a_size():
    typed = [("$12.50", "12.50"), ("$47.25", "47.25"), ("$30.75", "30.75"), ("$8.15", "8.15")]
    typed += [("$710.25 CR", "-710.25"), ("$955.75 CR", "-955.75")]
    blank = ["$820.45", "$15.35 CR", "$640.15", "$22.65 CR", "$19.95"]
    model = synth.learn([*typed, *((cell, None) for cell in blank)], timeout=60)
    assert model.predict(blank) == ["820.45", "-15.35", "640.15", "-22.65", "19.95"]


@pytest.mark.parametrize("odd", ["1e999999999", "n/a"])
def test_an_odd_blank_row_does_not_make_a_checksum(odd):
    model = synth.learn([("1", "2"), ("2", "3"), ("3", "4"), (odd, None)])
    assert model.predict(["9", "41"]) == ["10", "42"]


def test_grades_are_not_hex():
    model = synth.learn(
        [("95", "A"), ("85", "B"), ("75", "C"), ("65", "D"), ("91", "A")], timeout=2
    )
    assert not model.program.startswith("hex")


def test_an_audit_never_saves_a_listing_over_a_rule(cli, tmp_path, monkeypatch):
    from synth.api.grammar import dsl_of
    from synth.learning import learner
    from synth.learning.certification.audit import Audit
    from synth.learning.learned import Learned
    from synth.learning.settings import Settings

    hosts = ["ab.org", "cd.net"]
    rows = [(f"{host}/{n}", host) for n in range(30) for host in hosts]
    table = Table("t", ["url", "host"], rows)
    settings = Settings(sample=Sample.TYPED, timeout=2)
    learned = Learned.of(learner.learn(table.dataset({0, 1}), dsl_of("text", None), settings))
    listing = learner.learn(table.dataset(range(40)), dsl_of("rules", None), settings)
    monkeypatch.setattr(learner, "learn", lambda *_: listing)
    audit = Audit(learned, table.dataset(()), 0.05, 0.05)
    audit.record("something else")
    assert audit.learned.hypothesis == learned.hypothesis


def test_typing_what_is_asked_for_leaves_no_sure_row_wrong():
    draw = random.Random(0)

    def row():
        name = "".join(draw.choices("abcdefgh", k=draw.randint(3, 7)))
        return draw.choice([f"/{name}"] * 6 + [f"/{name}?q=1", f"/{name} "]), name

    rows = [("/home", "home"), ("/cart", "cart"), *(row() for _ in range(60))]
    found = dialogue(Table("t", ["path", "page"], rows), examples=2, labels=15, timeout=30)
    assert not found.first["fooled"] and found.labels < 8
    assert found.last["sure"] == found.last["right"] == found.last["rows"]
