"""The page's server, through the requests that the page makes."""

import io
import json
import random
import socket
from urllib.parse import urlsplit

import pytest
from support import read_csv, write_csv

import synth
from synth.page import sheet
from synth.page.server import Server
from synth.page.workspace import Workspace


class Page:
    def __init__(self, path, targets=(), timeout=20):
        self.workspace = Workspace(sheet.Sheet(path, synth.Table), targets, (), timeout=timeout)
        server = Server(self.workspace)
        self.address, self.client = server.address, server.app.test_client()
        server.close()

    def get(self, path, **query):
        return self.client.get(self.address + path, query_string=query)

    def do(self, action, status=200, **message):
        response = self.client.post(f"{self.address}do/{action}", json=message)
        assert response.status_code == status, response.json
        return response.json

    def type(self, line, output, target="code", **more):
        return self.do("cells", cells=[{"line": line, "target": target, "output": output}], **more)

    def state(self):
        state = self.get("state").json
        while state["phase"] != "done":
            state = self.get("state", after=state["version"]).json
        return state

    def outputs(self, wanted="", column=-1):
        self.state()
        rows = self.get("rows", count=100, filter=wanted).json["rows"]
        return {row["line"]: row["cells"][column] for row in rows}

    def texts(self, column=-1):
        return [cell["text"] for cell in self.outputs(column=column).values()]

    def rule(self):
        return self.state()["model"]["rules"][0]["text"]


@pytest.fixture
def opened():
    pages = []

    def open_(*arguments, **options):
        pages.append(Page(*arguments, **options))
        return pages[-1]

    yield open_
    for page in pages:
        page.workspace.close()


def test_examples_fill_the_column_and_a_doubt_says_why(opened, codes):
    page = opened(codes)
    page.type(2, "M-7")
    page.type(6, "M-385")
    cells, review = page.outputs(), page.state()["review"]
    assert page.rule() == 'code = "M-" & id'
    assert [cells[line]["state"] for line in (2, 3, 5)] == ["typed", "sure", "unfamiliar"]
    assert cells[5]["reason"] == 'no example has "/"'
    assert review["question"]["line"] == 5
    for kind in review["kinds"]:
        assert len(page.outputs(kind["filter"])) == kind["rows"]
    assert list(page.outputs("doubt")) == [5]


def test_a_step_marks_what_it_changed_and_can_be_undone(opened, codes):
    page = opened(codes)
    page.type(2, "M-7")
    before = page.texts()
    page.type(2, "7!")
    assert page.outputs("changed")[3]["was"] == "M-12"
    assert list(page.outputs("changed")) == [3, 4, 5, 6, 7]
    page.do("undo")
    assert page.texts() == before
    page.type(2, None)
    assert page.texts() == [None] * 6


def test_a_step_that_is_sent_twice_is_taken_once(opened, codes):
    page = opened(codes)
    page.type(2, "M-7", id="first")
    page.type(2, "N-7")
    page.type(2, "M-7", id="first")
    assert page.texts()[0] == "N-7"


def test_examples_outlive_a_torn_journal_and_follow_their_rows(opened, codes):
    first = opened(codes)
    first.type(2, "M-7")
    first.type(3, "M-12")
    journal = first.workspace.journal.folder / "steps.jsonl"
    journal.write_text(journal.read_text() + '\n{"kind": "cel')
    write_csv(codes, [["id", "code"], ["5", ""], ["6", ""], ["7", ""]])
    second = opened(codes)
    assert second.outputs("typed") == {4: {"text": "M-7", "state": "typed"}}
    assert '"M-12"' in second.state()["warnings"][-1]
    second.type(2, "M-5")
    assert list(opened(codes).outputs("typed")) == [2, 4]


def test_a_journal_of_version_1_opens_and_a_later_one_is_left_alone(opened, codes):
    folder = opened(codes).workspace.journal.folder
    folder.mkdir(parents=True)
    cell = {"line": 2, "target": "code", "output": "M-7", "inputs": {"id": "7"}}
    steps = [
        {"kind": "targets", "id": "a", "names": ["code"]},
        {"kind": "cells", "id": "b", "cells": [cell]},
        {"kind": "cells", "id": "c", "cells": [cell | {"output": "slip"}]},
        {"kind": "undo", "id": "d", "of": "c"},
    ]

    def stored(version):
        lines = map(json.dumps, [{"format": "synth-page", "version": version}, *steps])
        (folder / "steps.jsonl").write_text("\n".join(lines))
        return codes

    assert opened(stored(1)).texts()[:2] == ["M-7", "M-12"]
    with pytest.raises(synth.InputError, match="a later synth"):
        opened(stored(2))


def test_the_file_changes_only_when_saved_over_and_fills_never_become_labels(opened, codes):
    page, original = opened(codes), codes.read_bytes()
    page.type(2, "M-7")
    page.type(6, "M-385")
    assert page.get("filled").text.splitlines()[1:3] == ["7,M-7", "12,M-12"]
    assert json.load(io.BytesIO(page.get("model").data))["format"]
    assert '"M-"' in page.get("code", language="python").json["code"].replace("'", '"')
    assert codes.read_bytes() == original
    assert page.client.post(page.address + "save").status_code == 200
    assert read_csv(codes)[1:3] == [["7", "M-7", ""], ["12", "M-12", "sure"]]
    for reopened in (page, opened(codes)):
        assert list(reopened.outputs("typed")) == [2, 6]
        assert reopened.state()["model"]["headline"] is None


def test_teaching_goes_on_after_a_save_until_the_file_is_edited(opened, codes):
    page = opened(codes)
    page.type(2, "M-7")
    page.client.post(page.address + "save")
    page.do("undo")
    page.type(3, "N-12")
    page.client.post(page.address + "save")
    assert [row[1] for row in read_csv(codes)[:3]] == ["code", "N-7", "N-12"]
    assert read_csv(codes)[0] == ["id", "code", "status"]
    write_csv(codes, [["id", "code"], ["7", ""], ["12", "P-12"]])
    assert page.texts() == ["P-7", "P-12"]


def test_an_audit_lowers_the_bound_until_another_example_voids_it(opened, tmp_path):
    rows = [["id", "code"], *([str(n), ""] for n in range(100, 400))]
    path = write_csv(tmp_path / "many.csv", rows)
    page = opened(path)
    page.type(2, "M-100")
    page.do("audit", epsilon=0.3)
    bounds = []
    while question := page.state()["audit"]["question"]:
        page.do("answer", cell={**question, "output": f"M-{question['inputs']['id']}"})
        bounds.append(float(page.state()["model"]["headline"].rstrip("%")))
    assert bounds == sorted(set(bounds), reverse=True)
    assert bounds[-1] <= 30 < bounds[-2]
    page.client.post(page.address + "save")
    assert opened(path).state()["audit"]["certified"]
    page.do("undo")
    assert page.state()["audit"]["toGo"] == 1
    page.type(3, "M-101")
    assert (page.state()["audit"], page.state()["model"]["headline"]) == (None, None)


def test_the_rows_show_the_program_that_an_audit_learned_again(opened, tmp_path):
    rows = [["name", "code"], ["AB", ""], *([f"c{letter}", ""] for letter in "defghijklm")]
    page = opened(write_csv(tmp_path / "names.csv", rows))
    page.type(2, "AB")
    page.do("audit", epsilon=0.3)
    question = page.state()["audit"]["question"]
    page.do("answer", cell={**question, "output": question["inputs"]["name"].upper()})
    assert page.rule() == "code = upper(name)"
    assert all(text.isupper() for text in page.texts())


def test_a_log_gets_a_certificate_and_its_misses(opened, tmp_path):
    draw = random.Random(1).randint
    pairs = [(draw(1, 50), draw(1, 50)) for _ in range(200)]
    rows = [[a, b, a * b + 7 * (n == 9)] for n, (a, b) in enumerate(pairs)]
    page = opened(write_csv(tmp_path / "log.csv", [["a", "b", "y"], *rows]), ["y"])
    (log,) = page.state()["review"]["logs"]
    assert log["misses"] == [[11, str(rows[9][2]), str(rows[9][2] - 7)]]
    assert sum(count for *_, count in log["points"]) == 200
    assert [point["error"] for point in log["trades"] if point["is_chosen"]] == [1 / 200]
    assert page.state()["model"]["headline"]


def test_several_outputs_and_a_lookup(opened, tmp_path):
    rows = [["order"], *([f"{key}-{n}"] for n, key in enumerate("pqrsp", 11))]
    page = opened(write_csv(tmp_path / "orders.csv", rows))
    assert page.state()["targets"] == []
    page.do("targets", names=["number", "fruit"])
    page.type(2, "11", "number")
    assert (page.texts(-2)[-1], page.texts(-1)[-1]) == ("15", None)
    fruits = b"key,name\np,fig\nq,lime\nr,date\ns,plum\n"
    page.client.post(f"{page.address}lookup-file?name=fruits.csv", data=fruits)
    page.type(2, "fig", "fruit")
    page.type(3, "lime", "fruit")
    assert page.texts() == ["fig", "lime", "date", "plum", "fig"]


def test_a_new_step_or_stop_ends_a_hopeless_search(opened, tmp_path):
    draw = random.Random(2).getrandbits
    rows = [["x", "code"], *([f"{draw(60):x}", f"{draw(60):x}"] for _ in range(25))]
    page = opened(write_csv(tmp_path / "noise.csv", rows), ["code"], timeout=3600)
    page.do("stop")
    assert page.state()["error"] or not page.state()["model"]["rules"][0]["rule_found"]
    page.type(2, "again")
    page.do("targets", names=["other"])
    assert (page.state()["error"], page.state()["model"]) == ("", None)


def test_bad_steps_are_refused_in_words(opened, codes):
    page = opened(codes)
    assert page.type(99, "x", status=400)["error"] == "line 99 has no output 'code'"
    assert "needs a name" in page.do("targets", 400, names=[" "])["error"]
    assert "no input column" in page.do("targets", 400, names=["id", "code"])["error"]
    assert "no sheet" in page.do("lookup-sheet", 400, name="Rates")["error"]
    assert "no rule yet" in page.get("filled").json["error"]
    assert page.client.post(f"{page.address}lookup-file?name=a.csv", data=b"").status_code == 400
    assert not page.state()["canUndo"]


def test_every_request_needs_the_secret_and_its_own_host_and_origin(opened, codes):
    page = opened(codes)
    root, client = f"http://{urlsplit(page.address).netloc}", page.client
    for path in ("", "main.js", "state", "rows"):
        assert client.get(page.address + path).status_code == 200
        refused = [
            client.get(f"{root}/{path}"),
            client.get(f"{root}/guess-é/{path}"),
            client.get(page.address + path, headers={"Host": "synth.example"}),
            client.get(page.address + path, headers={"Origin": "http://synth.example"}),
        ]
        assert [response.status_code for response in refused] == [403] * 4
    assert client.post(page.address + "save", headers={"Origin": "null"}).status_code == 403
    assert client.get(page.address + "%2e%2e/server.py").status_code == 404


def test_the_command_refuses_what_it_cannot_serve(cli, codes, monkeypatch):
    assert "no-such.csv" in cli("open", "no-such.csv", status=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cli("open", codes, "--port", port, status=2).err
    monkeypatch.setattr(sheet, "MOST_ROWS", 5)
    assert "over 5 rows" in cli("open", codes, status=2).err
