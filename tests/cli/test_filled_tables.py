"""Filling a table, correcting it and learning from it again."""

import json
import random

import openpyxl
import pandas as pd
import pytest
from support import read_csv, write_csv

import synth
from synth.tables import open_table, write_table

FORMATS = ["csv", "xlsx", "jsonl"]
FIRST = ["ada", "alan", "grace", "emmy", "kurt", "john", "mary", "paul"]
LAST = ["post", "turing", "hopper", "noether", "church", "kleene", "rosser"]


def people(count=60):
    """Names and surnames. The first two rows do not show that every fifth has a middle name."""
    rng = random.Random(5)
    names = ([*rng.sample(FIRST, 1 + (n % 5 == 4)), rng.choice(LAST)] for n in range(count))
    return [[str(n), " ".join(name), name[-1]] for n, name in enumerate(names)]


def middle_or_last(count=60):
    """The same with the word that two examples do not suggest: the second."""
    return [[n, name, name.split()[1]] for n, name, _ in people(count)]


def rows_of(path):
    return [list(cells) for _, cells in open_table(path).rows()]


def edit(path, change):
    """Save the table anew, as a spreadsheet would, with `change` made to its rows."""
    columns, rows = open_table(path).columns, rows_of(path)
    change(rows)
    write_table(path, columns, rows)


def put(path, number, value, status=None):
    def change(rows):
        row = next(row for row in rows if row[0] == str(number))
        row[2], row[-1] = value, row[-1] if status is None else status

    edit(path, change)


@pytest.fixture
def learn(cli):
    def run(path, *options):
        return json.loads(cli("learn", path, "--json", "--ignore", "n", *options).out)

    return run


@pytest.fixture
def filled(learn, tmp_path):
    """A table filled from two examples, and its right rows, of which it has every fifth wrong."""

    def make(suffix="csv", count=60):
        source, path = tmp_path / f"t.{suffix}", tmp_path / f"f.{suffix}"
        typed = [[n, name, last * (int(n) < 2)] for n, name, last in people(count)]
        write_table(source, ["n", "name", "word"], typed)
        learn(source, "--fill", path, "--status", "--save", tmp_path / "m.json")
        is_last = rows_of(path)[4][2] == people()[4][2]
        return path, middle_or_last(count) if is_last else people(count)

    return make


def test_untouched_fills_are_no_labels(filled, learn, cli, tmp_path):
    path, _ = filled()
    found = learn(path, "--fill", tmp_path / "again.csv")
    assert (found["examples"], found["corrections"], found["earlier_fills"]) == (2, 0, 58)
    assert found["error_bound"] is None
    assert (tmp_path / "again.csv").read_bytes() == path.read_bytes()
    checked = json.loads(cli("check", tmp_path / "m.json", path, "--json", "--fresh").out)
    assert (checked["rows"], checked["earlier_fills"]) == (2, 58)


@pytest.mark.parametrize("read", [str, pd.read_csv, lambda p: pd.read_csv(p).to_dict("records")])
def test_the_api_tells_corrections_from_fills(filled, read):
    path, right = filled()
    assert synth.learn(read(path), ignore="n").summary["examples"] == 2
    put(path, 4, right[4][2])
    with pytest.warns(synth.SynthWarning, match="1 cell taken as corrected"):
        model = synth.learn(read(path), ignore="n")
    assert (model.summary["examples"], model.certificate.error_bound) == (3, None)
    assert model(right[9][1]) == right[9][2]


@pytest.mark.parametrize("suffix", FORMATS)
def test_corrections_last_through_rounds_in_place_and_sorting(filled, learn, suffix):
    path, right = filled(suffix)
    put(path, 4, right[4][2])
    put(path, 9, right[9][2])
    edit(path, lambda rows: rows.sort(key=lambda row: row[1]))
    found = learn(path, "--fill", path, "--status")
    assert (found["corrections"], found["examples"], found["misses"]) == (2, 4, 0)
    assert open_table(path).columns == ("n", "name", "word", "status")
    rows = sorted(rows_of(path), key=lambda row: int(row[0]))
    assert [row[:3] for row in rows] == right
    assert [row[0] for row in rows if not row[3]] == ["0", "1", "4", "9"]

    edit(path, lambda rows: rows.append(["60", "cher", "", ""]))
    assert learn(path, "--fill", path)["corrections"] == 0
    put(path, 60, "-")
    found = learn(path, "--fill", path, "--empty", "-")
    assert (found["corrections"], found["examples"]) == (1, 5)
    assert rows_of(path)[-1] == ["60", "cher", "-", ""]
    assert sorted(row[:3] for row in rows_of(path)[:-1]) == sorted(right)


def test_correcting_every_wrong_cell_is_not_mistaken_for_a_better_filling(filled, learn):
    path, right = filled()
    for number in range(4, 60, 5):
        put(path, number, right[number][2])
    assert learn(path, "--fill", path)["corrections"] == 12
    assert [row[:3] for row in rows_of(path)] == right


def test_old_fills_are_not_learned_from_when_an_example_was_added(filled, cli):
    path, right = filled()
    put(path, 4, right[4][2], status="")
    old = path.read_bytes()
    model = synth.learn(path, ignore="n", refill=True)
    assert model.summary["examples"] == 3
    with pytest.warns(synth.SynthWarning, match="cannot tell|seems to have been filled before"):
        assert synth.learn(path, ignore="n").summary["corrections"] == 0
    assert path.read_bytes() == old
    cli("learn", path, "--ignore", "n", "--fill", path, "--refill")
    assert [row[:3] for row in rows_of(path)] == right


def test_a_note_in_the_status_column_marks_a_correction(filled, learn):
    path, right = filled()
    put(path, 4, right[4][2], status="fixed")
    assert learn(path, "--fill", path)["corrected_lines"] == [6]
    assert rows_of(path)[4] == [*right[4], ""]


def test_a_table_from_apply_needs_its_model(filled, learn, cli, tmp_path):
    _, right = filled()
    model, path = tmp_path / "m.json", tmp_path / "next.csv"
    write_csv(path, [["n", "name"], *(row[:2] for row in right[2:])])
    cli("apply", model, path, "-o", path, "--status")
    assert "filled by synth" in cli("check", model, path, status=2).err
    put(path, 4, right[4][2])
    before = path.read_bytes()
    assert "--filled-by" in cli("learn", path, "--fill", path, status=2).err
    assert path.read_bytes() == before
    found = learn(path, "--fill", path, "--filled-by", model)
    assert (found["corrections"], found["examples"]) == (1, 3)
    assert [row[:3] for row in rows_of(path)] == right[2:]


def test_apply_keeps_one_status_column_and_the_corrections(filled, cli, tmp_path):
    path, right = filled()
    put(path, 4, right[4][2])
    edit(path, lambda rows: rows.append(["60", "emil post", "", ""]))
    before = rows_of(path)
    cli("apply", tmp_path / "m.json", path, "-o", path, "--status")
    assert rows_of(path)[:-1] == before[:-1]
    assert rows_of(path)[-1][2] == "post"
    assert rows_of(path)[-1][3]


def test_a_reason_column_is_no_input_and_is_not_left_stale(filled, cli, tmp_path):
    path, right = filled()
    put(path, 4, right[4][2])
    rows = [[*row[:3], "a reason" * bool(row[3]), row[3]] for row in rows_of(path)]
    write_csv(path, [["n", "name", "word", "why", "status"], *rows])
    cli("learn", path, "--ignore", "n", "--fill", path, "--save", tmp_path / "m.json")
    assert json.loads((tmp_path / "m.json").read_text())["columns"] == ["name"]
    assert read_csv(path)[5] == [*right[4], "", ""]


def test_fills_far_down_are_recognised_and_a_bound_must_be_asked_for(learn, tmp_path):
    rows = [[n, n % 97, (n % 97 + 1) if n < 1100 else ""] for n in range(1200)]
    path = write_csv(tmp_path / "t.csv", [["n", "x", "y"], *rows])
    first = learn(path, "--fill", path, "--status")
    assert "synth did not fill them" in first["certificate"]["statement"]
    assert learn(path)["error_bound"] is None
    again = learn(path, "--sample", "random")
    assert (again["examples"], again["error_bound"]) == (1100, first["error_bound"])


@pytest.mark.slow
def test_a_correction_among_noisy_labels_is_kept_and_not_called_mislabelled(cli, tmp_path):
    rows = [[n, n, (2 * n + 7 * (n % 40 == 3)) if n < 100 else ""] for n in range(120)]
    path, suspects = write_csv(tmp_path / "t.csv", [["n", "x", "y"], *rows]), tmp_path / "s.csv"
    options = [
        "--ignore",
        "n",
        "--fill",
        path,
        "--status",
        "--suspects",
        suspects,
        "--grammar",
        "arithmetic",
    ]
    cli("learn", path, *options)
    put(path, 110, "5")
    screen = cli("learn", path, *options, "--sample", "random")
    assert "mislabelled" not in screen.out
    assert "no bound" in screen.out
    assert "1 cell taken as corrected (line 112)" in screen.out
    assert "does not give your correction on line 112" in screen.err
    assert "112" not in [row[0] for row in read_csv(suspects)]
    assert rows_of(path)[110] == ["110", "110", "5", ""]


def test_each_filled_column_has_its_own_statuses(cli, tmp_path):
    rows = [[n, n + 1, 2 * n] if n < 13 else [n, "", ""] for n in range(10, 20)]
    path = write_csv(tmp_path / "t.csv", [["x", "a", "b"], *rows])
    cli("learn", path, "--target", "a", "--ignore", "b", "--fill", path, "--status")
    cli("learn", path, "--target", "b", "--ignore", "a", "--fill", path, "--status")
    assert read_csv(path)[0] == ["x", "a", "b", "status", "status_2"]
    assert "--ignore all but" in cli("learn", path, "--target", "a", status=2).err
    cli("learn", path, "--target", "a", "--ignore", "b", "--ignore", "status_2")


def test_an_answer_is_an_example(cli, tmp_path):
    rows = [["part", "family"], ["AX-200", "200"], ["BQ-310", "310"], ["none", ""], ["C-7", ""]]
    path = write_csv(tmp_path / "t.csv", rows)
    cli("learn", path, "--ask", "--empty", "-", "--fill", path, "--status", stdin="-\n")
    assert ["none", "-", ""] in read_csv(path)


@pytest.mark.parametrize("last", [["Total", 60], ["all", "=SUM(B2:B4)"]])
@pytest.mark.parametrize("fills", [False, True])
def test_a_row_of_totals_is_never_the_question(cli, tmp_path, last, fills):
    path, book = tmp_path / "t.xlsx", openpyxl.Workbook()
    for row in [["part", "sold", "family"], ["AX-200", 10, "200"], ["BQ-310", 20, "310"]]:
        book.active.append(row)
    book.active.append(["CK-750", 30])
    book.active.append(last)
    book.save(path)
    found = json.loads(cli("learn", path, "--json", *["--fill", path] * fills).out)
    assert sum(found["statuses"].values()) == 1
    assert (found["label_next"] or {}).get("line") != 5
    warning, *asked = cli("learn", path, "--ask", stdin="\n\n").err.splitlines()
    assert "line 5 looks like a row of totals" in warning
    assert "line 5" not in "".join(asked)


def test_the_api_warns_as_the_command_does(cli, tmp_path):
    rows = [[n, n + 1 if n < 60 else ""] for n in range(80)]
    path = write_csv(tmp_path / "t.csv", [["x", "y"], *rows])
    with pytest.warns(synth.SynthWarning, match="all at one end") as caught:
        model = synth.learn(path)
    printed = json.loads(cli("learn", path, "--json").out)["warnings"]
    assert [str(w.message) for w in caught] == model.summary["warnings"] == printed
    assert caught[0].filename == __file__


@pytest.mark.parametrize("suffix", FORMATS)
def test_what_is_typed_into_a_failed_row_is_an_example(learn, tmp_path, suffix):
    path = tmp_path / f"t.{suffix}"
    rows = [["0", "AX-200-steel", "200"], ["1", "BQ-310-brass", ""], ["2", "none", ""]]
    write_table(path, ["n", "part", "family"], rows)
    learn(path, "--fill", path, "--status")
    assert rows_of(path)[2] == ["2", "none", "", "failed"]
    put(path, 2, "none")
    found = learn(path, "--fill", path)
    assert (found["corrections"], found["examples"]) == (1, 2)
    assert rows_of(path)[2] == ["2", "none", "none", ""]
