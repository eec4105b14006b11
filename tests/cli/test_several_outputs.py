import json

import pytest

import synth
from synth.errors import NoProgramError
from synth.learning.outputs.sharing import learn_each
from synth.learning.settings import Settings

BOTH = ("--target", "first", "--target", "last", "--grammar", "text")
PEOPLE = "name,first,last\nAda King,Ada,King\nAlan Turing,Alan,Turing\nGrace Hopper,,\n"


@pytest.fixture
def people(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(PEOPLE + "Mary Lee Woods,,\nJean Paul Roy,,\n")
    return tmp_path / "t.csv"


def test_one_model_is_saved_applied_and_checked(cli, people):
    summary = json.loads(cli("learn", people, *BOTH, "--save", "m.json", "--json").out)
    assert summary["targets"] == [output["target"] for output in summary["outputs"]]
    assert (summary["label_next"]["line"], summary["statuses"]["sure"]) == (5, 1)
    assert (summary["delta"], summary["outputs"][0]["delta"]) == (0.05, 0.025)
    assert cli("apply", "m.json", "-", stdin="name\nKen Iverson\n").out.endswith(",Ken,Iverson\n")
    people.write_text("name,first,last\nKen Iverson,Ken,Iverson\nTony Hoare,Tony,H\n")
    checked = json.loads(cli("check", "m.json", people, "--json").out)
    assert [output["misses"] for output in checked["outputs"]] == [0, 1]


def test_an_output_is_never_an_input(cli, people):
    people.write_text("name,first,last\nAda King,zq,zq\nAlan Turing,wx,wx\n")
    session = synth.Session(people, target=["first", "LAST", "last"])
    assert (session.inputs, session.targets) == (("name",), ("first", "last"))


def test_one_question_takes_every_output_of_its_row(cli, people):
    screen = cli("learn", people, *BOTH, "--ask", "--fill", "-", stdin="\nWoods\n")
    assert screen.out.splitlines()[-2:] == ["Mary Lee Woods,Mary,Woods", "Jean Paul Roy,Jean,Roy"]


def test_a_correction_is_learned_from_and_confirms_its_row(cli, people):
    cli("learn", people, *BOTH, "--fill", people, "--status")
    people.write_text(people.read_text().replace(",Lee Woods,", ",Woods,"))
    report = cli("learn", people, *BOTH, "--fill", people).out
    assert "last: 1 cell taken as corrected (line 5)" in report
    corrected, refilled = people.read_text().splitlines()[-2:]
    assert corrected == "Mary Lee Woods,Mary,Woods,"
    assert refilled.startswith("Jean Paul Roy,Jean,Roy,")


def test_a_column_added_after_the_status_is_not_the_default_target(cli, people):
    people.write_text("a,b,status,note\nab,AB,,\ncd,CD,,seen\nef,EF,sure,\ngh,,,\n")
    screen = cli("learn", people, "--grammar", "text", "--fill", "-")
    assert screen.out.splitlines()[-1] == "gh,GH,sure,"
    assert "to fill 'note', give --target" in screen.err


@pytest.mark.parametrize(
    ("rows", "program"),
    [
        ([("7;;a b", "7", "a b"), ("x;y;1", "x", "1")], 'field(x, ";", 2)'),
        ([("b, a", "a", "b"), ("d, 3", "3", "d")], 'field(x, ", ", 0)'),
        ([("ab  1x", "ab  ", "1x"), ("c d e2", "c d ", "e2")], "x[4:]"),
        ([("Oslo     N 1", "Oslo", "N 1"), ("La Paz   B", "La Paz", "B")], "x[9:]"),
        ([("a   bc", "a", "bc"), ("defgh i", "defgh", "i")], "field(x, Space, 1)"),
    ],
)
def test_one_example_shows_a_plain_split(rows, program):
    data = [dict(zip("xab", rows[0], strict=True)), {"x": rows[1][0]}]
    model = synth.learn(data, target=["a", "b"], grammar="text")
    assert (model["b"].program, tuple(model(rows[1][0]).values())) == (program, rows[1][1:])


def test_a_column_that_runs_out_of_time_gets_what_the_others_leave():
    given = []

    def slow(settings):
        given.append(settings.timeout)
        if len(given) == 1:
            raise NoProgramError("none", {"stopped": "timeout"})
        return "slow"

    searches = {"a": slow, "b": lambda _: "quick", "c": lambda _: "quick"}
    assert learn_each(searches, Settings(timeout=1000)) == ["slow", "quick", "quick"]
    assert given == pytest.approx([500, 1000], abs=20)
