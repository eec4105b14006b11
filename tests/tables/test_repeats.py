"""Rows that repeat one template are read by column, and must come out as parsed ones do."""

from random import Random

import pytest
from openpyxl import load_workbook
from support import each
from xlsx_files import write_parts

from synth.errors import InputError
from synth.tables import json_lines, open_table
from synth.tables.workbook import package
from synth.tables.workbook.sheet_xml import SheetXml

pytest.importorskip("synth.language._packed")

STRINGS = ['"x"', '""', '"é語"', r'"\u00e9\n"', '"{a}, [b]"']
BARE = ["12", "-0", "1.50", "1e3", "true", "null"]
ODD = [
    r'"\""',
    r'"a\"',
    '"\t"',
    r'"\x"',
    "01",
    "NaN",
    "1 2",
    "",
    "[1]",
    '1, "c": 2',
    '"x", "a": "y"',
]


def counting_repeats(monkeypatch, owner, name):
    """What each call gives, from now on."""
    found, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: found.append(original(*given)) or found[-1])
    return found


def filled_lines(path):
    try:
        table = open_table(path)
        table.fill(
            out := path.with_stem("out"), ["b"], each(lambda row: ("new", "sure")), status=True
        )
    except InputError as error:
        return str(error)
    return table.columns, list(table.rows()), out.read_bytes()


def test_json_lines(tmp_path, monkeypatch):
    r, path = Random(1), tmp_path / "t.jsonl"
    monkeypatch.setattr(json_lines, "BLOCK", 60)
    found = counting_repeats(monkeypatch, json_lines, "_repeated")
    for _ in range(120):
        kinds = [r.choice([STRINGS, BARE, ["null"]]) for _ in "ab"]
        rows = [[r.choice(ODD if r.random() < 0.04 else own) for own in kinds] for _ in range(8)]
        end = r.choice(["\n", "\r\n"])
        path.write_bytes("".join(f'{{"a": {a},"b":{b}}}{end}' for a, b in rows).encode())
        by_column = filled_lines(path)
        with monkeypatch.context() as parsing:
            parsing.setattr(json_lines, "_repeated", lambda _: None)
            assert by_column == filled_lines(path)
    assert sum(map(bool, found)) > len(found) / 2


CELLS = [
    '<c r="{}" t="s"><v>{n}</v></c>',
    '<c r="{}"><v>{n}.50</v></c>',
    '<c r="{}" t="inlineStr"><is><t>a&amp;{n}</t></is></c>',
    '<c r="{}" t="b"><v>{n}</v></c>',
    '<c r="{}" s="0"/>',
    '<c r="{}"><f>1+1</f><v>2</v></c>',
    "",
]


@pytest.mark.parametrize("output", ["plain", "a<b", "7"])
def test_sheets(tmp_path, monkeypatch, output):
    r, path, out = Random(2), tmp_path / "t.xlsx", tmp_path / "out.xlsx"
    monkeypatch.setattr(package, "PIECE", 400)
    found = counting_repeats(monkeypatch, SheetXml, "_repeated")
    strings = "".join(f"<si><t>{text}</t></si>" for text in "pq")
    for usual in CELLS:
        rows = ['<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row>']
        for line in range(2, 40):
            ways = zip(
                "AB", [CELLS[0], r.choice(CELLS) if r.random() < 0.05 else usual], strict=True
            )
            cells = "".join(way.format(f"{c}{line}", n=r.randrange(2)) for c, way in ways)
            rows.append(f'<row r="{line}">{cells}</row>')
        table = open_table(write_parts(path, "".join(rows), strings))
        by_column = list(table.rows())
        table.fill(out, ["new"], each(lambda _: (output, "sure")), status=True)
        with monkeypatch.context() as parsing:
            parsing.setattr(SheetXml, "_repeated", lambda *_: None)
            assert list(open_table(path).rows()) == by_column
        written = list(load_workbook(out).active.values)[1:]
        assert [row[2:] for row in written] == [(7 if output == "7" else output, "sure")] * 38
    assert sum(map(bool, found)) > len(found) / 4
