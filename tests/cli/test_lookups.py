import json

import pytest
from openpyxl import Workbook

STAFF = "id,team\nE1,Sales\nE2,Legal\nE3,Audit\nE4,Press\nE5,Sales\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text(STAFF)
    (tmp_path / "t.csv").write_text("who,team\nE1,Sales\nE2,Legal\nE3,Audit\nE4,\nE9,\n")
    return tmp_path


def learn(cli, *options, lookup="staff.csv", status=0):
    return cli("learn", "t.csv", "--grammar", "text", "--lookup", lookup, *options, status=status)


def test_a_model_reads_next_months_table_and_a_renamed_column(cli, folder):
    filled = learn(cli, "--save", "m.json", "--fill", "-", "--why").out
    assert filled.splitlines()[-2:] == ["E4,Press,,sure", "E9,,its key is not in staff,failed"]
    assert "Press" not in (folder / "m.json").read_text()
    (folder / "june.csv").write_text("Team;room;ID\nBoard;7;E9\n")
    (folder / "new.csv").write_text("employee\nE9\nE1\n")
    apply = ("apply", "m.json", "new.csv", "--rename", "who=employee")
    assert cli(*apply, "--lookup", "june.csv").out == "employee,team\nE9,Board\nE1,\n"
    assert "give it again with --lookup" in cli(*apply, status=2).err
    assert "lacks column 'id'," in cli(*apply, "--lookup", "t.csv", status=2).err
    assert "no column 'how'" in cli(*apply, "--rename", "how=x", status=2).err
    assert "OLD=NEW" in cli(*apply, "--rename", "who", status=2).err
    checked = cli("check", "m.json", "t.csv", "--lookup", "staff.csv", "--json").out
    assert json.loads(checked)["misses"] == 0


def test_a_sheet_is_named_after_a_colon(cli, folder):
    book = Workbook()
    book.active.append(["other", "things"])
    sheet = book.create_sheet("Staff list")
    for line in STAFF.splitlines():
        sheet.append(line.split(","))
    book.save("book.xlsx")
    assert 'in "Staff list"' in learn(cli, lookup="book.xlsx:Staff list").out
    assert "Nope" in learn(cli, lookup="book.xlsx:Nope", status=2).err


def test_duplicate_keys_are_named_with_their_lines(cli, folder):
    (folder / "staff.csv").write_text(STAFF + "E1,Sales\nE4,Board\n")
    screen = learn(cli, "--fill", "-", "--status")
    assert (
        'key "E4" is a duplicate: its team is "Press" on line 5 and "Board" on line 8' in screen.err
    )
    assert "E4,,failed" in screen.out
    (folder / "staff.csv").write_text(STAFF + "E2,Board\n")
    assert 'key "E2" is a duplicate' in learn(cli, status=2).err


@pytest.mark.parametrize(
    ("content", "message"), [("id,team\n", "no rows"), ("id\nE1\n", "a key and a value")]
)
def test_a_table_with_nothing_to_look_up_is_refused(cli, folder, content, message):
    (folder / "staff.csv").write_text(content)
    assert message in learn(cli, status=2).err


def test_no_output_overwrites_a_lookup_table(cli, folder):
    assert "lookup table" in learn(cli, "--fill", "staff.csv", status=2).err
    assert (folder / "staff.csv").read_text() == STAFF
