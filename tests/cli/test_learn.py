import json
import random

import pytest
from support import read_csv, run_synth, write_csv
from toy_grammars import SUMS, write_grammar

NAMES = [
    ["name", "short"],
    ["Ada Lovelace", "A. Lovelace"],
    ["Grace Hopper", "G. Hopper"],
    ["Alan Turing", ""],
]


@pytest.fixture
def names(tmp_path):
    return write_csv(tmp_path / "names.csv", NAMES)


def log(path, rows=200, label=lambda a, b: a * b + 1, seed=0):
    rng = random.Random(seed)
    inputs = [(rng.randint(0, 99), rng.randint(0, 99)) for _ in range(rows)]
    return write_csv(path, [["a", "b", "y"], *([a, b, label(a, b)] for a, b in inputs)])


def test_json_has_every_promised_key(cli, names):
    summary = json.loads(cli("learn", names, "--json").out)
    promised = "program grammar selector bits size examples misses class_size_log2 sample_bound"
    assert {*promised.split(), "epsilon", "delta", "error_bound", "shortest", "stopped"} <= set(
        summary
    )
    assert (summary["examples"], summary["misses"], summary["error_bound"]) == (2, 0, None)
    assert summary["sample_bound"] == 14256


def test_fill_in_place_with_status(cli, names):
    screen = cli("learn", names, "--fill", names, "--status").out
    assert read_csv(names)[1:] == [
        [*NAMES[1], ""],
        [*NAMES[2], ""],
        ["Alan Turing", "A. Turing", "sure"],
    ]
    assert "1 sure" in screen


def test_a_table_on_standard_output_is_not_mixed_with_the_report(cli, names):
    done = cli("learn", names, "--fill", "-")
    assert done.out.splitlines()[-1] == "Alan Turing,A. Turing"
    assert "short = " in done.err


def test_apply_needs_only_the_columns_read(cli, tmp_path):
    source = log(tmp_path / "log.csv", label=lambda a, b: b * b)
    cli("learn", source, "--save", tmp_path / "m.json")
    fresh = write_csv(tmp_path / "fresh.csv", [["note", " B "], ["x", 12], ["y", "many"]])
    done = cli("apply", tmp_path / "m.json", fresh)
    assert done.out.splitlines() == ["note, B ,y", "x,12,144", "y,many,"]
    assert "failed on 1 row" in done.err and "line 3" in done.err


def test_empty_token_target_and_ignore(cli, tmp_path):
    rows = [["out", "id", "text"], ["b", 1, "a-b"], ["<>", 2, "c-"], ["", 3, "d-e"]]
    options = ["--target", "out", "--ignore", "id", "--empty", "<>", "--fill", tmp_path / "o.csv"]
    summary = json.loads(cli("learn", write_csv(tmp_path / "t.csv", rows), *options, "--json").out)
    assert summary["examples"] == 2
    assert [row[0] for row in read_csv(tmp_path / "o.csv")] == ["out", "b", "<>", "e"]


def test_suspects_name_each_wrong_row(cli, tmp_path):
    rows = read_csv(log(tmp_path / "log.csv"))
    expected = {line: rows[line - 1][2] for line in (5, 77, 150)}
    for line in expected:
        rows[line - 1][2] = "-1"
    options = ["--grammar", write_grammar(tmp_path, SUMS), "--max-size", 5]
    done = cli(
        "learn", write_csv(tmp_path / "log.csv", rows), *options, "--suspects", tmp_path / "s.csv"
    )
    suspects = read_csv(tmp_path / "s.csv")
    assert suspects[0] == ["line", "recorded", "expected", "a", "b"]
    assert [row[:3] for row in suspects[1:]] == [[str(n), "-1", y] for n, y in expected.items()]
    assert "share a cause" not in done.err


def test_misses_in_one_region_are_called_a_missing_rule(cli, tmp_path):
    source = log(tmp_path / "log.csv", label=lambda a, b: -a if b > 92 else a * b)
    done = cli("learn", source, "--grammar", write_grammar(tmp_path, SUMS), "--max-size", 3)
    assert "share a cause" in done.err and "b ≥ 93" in done.err
    assert "all where b ≥ 93" in done.out and "mislabelled" not in done.out


def test_explain_shows_the_headline_arithmetic(cli, tmp_path):
    source = log(tmp_path / "log.csv", rows=400)
    options = ["--grammar", write_grammar(tmp_path, SUMS), "--delta", 0.02]
    screen = cli("learn", source, *options, "--explain").out
    assert "U(0, 350, 0.0075) = 0.013882" in screen
    assert "at most 1.4%" in screen


def test_top_lists_rivals_that_differ(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", [["x", "y"], ["ab cd", "cd"], ["e f g", ""]])
    rivals = json.loads(cli("learn", source, "--top", 3, "--json").out)["rivals"]
    assert rivals and all(rival["output"] != rival["instead_of"] for rival in rivals)


def test_ask_learns_from_the_answers(cli, tmp_path):
    rows = [["x", "y"], ["ab cd", "cd"], ["ef gh ij", ""], ["kl mn op", ""]]
    source = write_csv(tmp_path / "t.csv", rows)
    for answer, last in (("gh", "mn"), ("ij", "op")):
        done = cli("learn", source, "--ask", "--fill", tmp_path / "o.csv", stdin=answer + "\n")
        assert "line 3" in done.err
        assert [row[1] for row in read_csv(tmp_path / "o.csv")] == ["y", "cd", answer, last]


def test_operators_come_from_a_file_and_are_not_stored(cli, tmp_path):
    grammar = write_grammar(tmp_path, SUMS.replace("-> multiply", "-> join"))
    (operators := tmp_path / "ops.py").write_text("def join(a, b):\n    return 100 * a + b\n")
    source, model = log(tmp_path / "log.csv", 4, lambda a, b: 100 * a + b), tmp_path / "m.json"
    cli("learn", source, "--grammar", grammar, "--operators", operators, "--save", model)
    grammar.unlink()
    assert "join" in cli("apply", model, source, status=2).err
    fresh = write_csv(tmp_path / "fresh.csv", [["a", "b"], [7, 8]])
    assert cli("apply", model, fresh, "--operators", operators).out.endswith("7,8,708\r\n")


def test_no_program_exits_1_and_writes_nothing(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", [["x", "y"], ["a", "A"], ["b", "B"], ["a", "Z"]])
    done = cli("learn", source, "--fill", tmp_path / "o.csv", "--timeout", 2, status=1)
    assert 'line 2 has "A" and line 4 has "Z"' in done.err and "The nearest misses 1" in done.err
    assert not (tmp_path / "o.csv").exists()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "t.csv"),
        ("", [], "empty"),
        ("a,b\n1,2\n3,4,5\n6,7\n", [], "line 3"),
        ("a,b\n1,\n", [], "no examples"),
        ("a\n1\n", [], "no input column"),
        ("a,b\n1,2\n", ["--target", "c"], "no column 'c'"),
        ("a,b\n1,2\n", ["--epsilon", "0"], "--epsilon"),
        ("a,b\n1,2\n", ["--delta", "1"], "--delta"),
        ("a,b\n1,2\n", ["--delta", "nan"], "--delta"),
        ("a,b\n1,2\n", ["--timeout", "-1"], "--timeout"),
        ("a,b\n1,2\n", ["--max-memory", "lots"], "--max-memory"),
        ("a,b\n1,2\n", ["--grammar", "nope"], "no grammar 'nope'"),
        ("a,b\n1,2\n", ["--operators", "nope.py"], "nope.py"),
        ("a,b\n1,2\n", ["--save", "t.csv"], "would overwrite the input"),
        ("a,b\n1,2\n", ["--fill", "no/where.csv"], "folder does not exist"),
        ("a,b\n1,2\n", ["--status"], "needs --fill"),
    ],
)
def test_bad_input_gets_one_message(cli, tmp_path, monkeypatch, content, options, message):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "t.csv").write_text(content)
    done = cli("learn", "t.csv", *options, status=2)
    assert message in done.err and len(done.err.splitlines()) == 1 and not done.out


def test_the_report_survives_a_narrow_output_encoding(names, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "ln(|H|/δ)/ε" in run_synth("learn", names).stdout


def test_a_half_filled_column_before_the_last_is_pointed_out(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", [[*row, "ok"] for row in NAMES])
    assert "to fill 'short', give --target" in cli("learn", source).err
    assert "--target" not in cli("learn", source, "--target", "ok").err


def test_a_row_of_totals_is_pointed_out(cli, tmp_path):
    rows = [["item", "n", "y"], ["nut", 2, 4], ["bolt", 7, 14], ["Total", 9, 18]]
    warned = cli("learn", write_csv(tmp_path / "t.csv", rows)).err
    assert "line 4 looks like a row of totals" in warned


def test_an_unsupported_destination_is_refused_before_learning(cli, names, tmp_path):
    cli("learn", names, "--fill", tmp_path / "t.xls", "--save", tmp_path / "m.json", status=2)
    assert not (tmp_path / "m.json").exists()


def test_an_output_of_white_space_is_pointed_out(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", [["x", "y"], ["ab", "AB"], ["cd", " "]])
    assert "line 3 is only white space" in cli("learn", source).err


def test_a_table_with_statuses_is_learned_from_again(cli, names):
    cli("learn", names, "--fill", names, "--status")
    assert json.loads(cli("learn", names, "--json").out)["target"] == "short"


def test_no_output_overwrites_the_grammar(cli, tmp_path):
    grammar = write_grammar(tmp_path, SUMS)
    arguments = ["learn", log(tmp_path / "t.csv"), "--grammar", grammar, "--save", grammar]
    assert "would overwrite the grammar" in cli(*arguments, status=2).err


def test_finding_nothing_names_the_column_that_was_assumed(cli, tmp_path):
    options = ["--grammar", write_grammar(tmp_path, SUMS), "--max-size", 1]
    assert "last column, 'y'" in cli("learn", log(tmp_path / "t.csv", 5), *options, status=1).err


def test_no_output_overwrites_the_model(cli, names, tmp_path):
    model = tmp_path / "m.json"
    cli("learn", names, "--save", model)
    for command in (("apply", model, names), ("export", model)):
        run = run_synth(*command, "-o", model)
        assert run.returncode == 2 and "would overwrite the model" in run.stderr


def test_a_model_with_its_labels_swapped_is_refused(cli, tmp_path):
    table, model = (
        log(tmp_path / "t.csv", label=lambda a, b: "yes" if a > b else "no"),
        tmp_path / "m",
    )
    cli("learn", table, "--save", model)
    data = json.loads(model.read_text())
    data["hypothesis"] |= {"true": "no", "false": "yes"}
    model.write_text(json.dumps(data))
    run = run_synth("apply", model, table)
    assert run.returncode == 2 and "was edited" in run.stderr


def test_an_operator_that_always_raises_is_named(tmp_path):
    (tmp_path / "g.lark").write_text('?start: "f" "(" INT_COLUMN ")" -> f\nINT_COLUMN: /\\w+/\n')
    (tmp_path / "f.py").write_text("def f(x):\n    return y\n")
    options = "--grammar", tmp_path / "g.lark", "--operators", tmp_path / "f.py"
    run = run_synth("learn", log(tmp_path / "t.csv", rows=3), *options)
    assert run.returncode == 1 and "f raised on every call: NameError" in run.stderr
