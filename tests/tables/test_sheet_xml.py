"""Our reading and editing of a sheet's XML, however it is written, against openpyxl's parser."""

import re
from html import escape
from random import Random

import pytest
from openpyxl import load_workbook
from support import each
from xlsx_files import MAIN, write_parts

from synth.errors import InputError
from synth.tables import open_table
from synth.tables.workbook import package

HEADER = ("a", "out", "c")
TEXTS = ["", "", "x", " p q ", "<&>\"'", "é\n語", "</row>", 'r="B2"', "12"]


def cell_xml(r, text, place, strings):
    """One of the ways in which programs write a cell."""
    plain = escape(text, quote=r.random() < 0.5)
    reference = r.choice([f' r="{place}"'] * 4 + [f" r='{place}'", ""])
    strings.append(
        r.choice(["<t>{}</t>", "<r><rPr><b/></rPr><t>{}</t></r><r><t/></r>"]).format(plain)
    )
    ways = [
        ('t="s"', f"<v>{len(strings) - 1}</v>"),
        ('t="inlineStr"', f'<is><t xml:space="preserve">{plain}</t></is>'),
        ('t="inlineStr"', f'\n <is><r><t>{plain}</t></r><rPh sb="0" eb="1"><t>no</t></rPh></is>\n'),
    ]
    if text.isdigit():
        ways += [("", f"<v>{text}</v>"), ('t="n"', f"<v>{text}.0</v>")]
    if text and "<" not in text:
        ways += [('t="str"', f"<f>A1</f><v><![CDATA[{text}]]></v><!-- <c> -->")]
    kind, content = r.choice(ways if text else [('s="0"', None), ("", "")])
    attributes = r.choice([f"{reference} {kind}", f" {kind}{reference}"]).rstrip()
    return f"<c{attributes}/>" if content is None else f"<c{attributes}>{content}</c>"


def random_workbook(r, path):
    rows = [HEADER, *([r.choice(TEXTS) for _ in HEADER] for _ in range(r.randint(1, 12)))]
    strings, sheet = [], ""
    for line, row in enumerate(rows, 1):
        cells = "".join(
            cell_xml(r, t, f"{c}{line}", strings) for c, t in zip("ABC", row, strict=True)
        )
        if r.random() < 0.3:  # blank cells are left out
            placed = zip("ABC", map(escape, row), strict=True)
            inline = '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>'.format
            cells = "".join(inline(c, line, t) for c, t in placed if t)
        attributes = r.choice([f' r="{line}"', f' spans="1:3" r="{line}"', ""])
        sheet += f"<row{attributes}>{cells}</row>" if cells else f'<row r="{line}"/>'
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{sheet}</sheetData></worksheet>'
    if r.random() < 0.3:
        sheet = re.sub(r"<(/?)(?=[a-z])", r"<\1x:", sheet).replace("xmlns=", "xmlns:x=")
    write_parts(path, sheet, "".join(f"<si>{item}</si>" for item in strings))
    return [tuple(row) for row in rows[1:] if any(row)]


def by_openpyxl(path):
    rows = load_workbook(path, data_only=True).active.iter_rows(min_row=2, values_only=True)
    texts = (tuple(f"{v:g}" if isinstance(v, float) else str(v or "") for v in row) for row in rows)
    return [row for row in texts if any(row)]


@pytest.mark.parametrize("seed", range(25))
def test_reading_and_filling_agree_with_openpyxl(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(package, "PIECE", [40, 1 << 18][seed % 2])
    rows = random_workbook(Random(seed), path := tmp_path / "t.xlsx")
    assert [row for _, row in open_table(path).rows()] == rows == by_openpyxl(path)
    open_table(path).fill(path, ["out"], each(lambda _: ("<new>", "sure")), status=True)
    expected = [(a, out or "<new>", c, "" if out else "sure") for a, out, c in rows]
    assert [row for _, row in open_table(path).rows()] == expected == by_openpyxl(path)


@pytest.mark.parametrize(
    "sheet",
    [
        '<row><c t="s"><v>7</v></c></row>',
        "<row><c><v>seven</v></c></row>",
        f'<worksheet xmlns="{MAIN}"><sheetData><row><c><v>1</v></c></row><row><c><v>2',
    ],
)
def test_a_damaged_sheet_is_refused(tmp_path, sheet):
    with pytest.raises(InputError, match=r"not a readable \.xlsx"):
        list(open_table(write_parts(tmp_path / "t.xlsx", sheet)).rows())
