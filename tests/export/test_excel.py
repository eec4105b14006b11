"""Learned models as formulas: exported, and filled into workbooks that IronCalc computes."""

import json
import re
from datetime import date, time
from pathlib import Path

import openpyxl
import pytest
from excel_checks import check, computed, formula_for, recomputed, recomputed_book
from export_cases import parsed
from lookup_cases import HEADER, ROWS, TABLE, lookup_programs
from support import write_csv

import synth
from synth.export.excel import excel_formula
from synth.export.excel.functions import needed_version, stored_pieces
from synth.language.types import Type
from synth.learning.specimens import Specimens

NAMES = [("Ada Lovelace", "Lovelace"), ("Alan M Turing", "Turing"), ("Grace Hopper", None)]


def program(text, grammar="text", kind=Type.TEXT):
    return parsed(text, columns={"s": kind}, grammar=grammar)


def book(path, rows, formats=(), **sheets):
    workbook = openpyxl.Workbook()
    for title, own in {"": rows, **sheets}.items():
        sheet = workbook.create_sheet(title) if title else workbook.active
        for row in own:
            sheet.append(row)
    for letter, code in dict(formats).items():
        for cell in workbook.active[letter][1:]:
            cell.number_format = code
    workbook.save(path)
    return path


def cells(path, letter, *, values):
    return [c.value for c in openpyxl.load_workbook(path, data_only=values).active[letter]]


@pytest.mark.parametrize(
    ("text", "rows", "formula"),
    [
        ('s[:1] & "."', ["Ada"], '=LEFT(A2,1)&"."'),
        ('after(s, "@", 0)', ["a@b"], '=IFERROR(TEXTAFTER(A2,"@"),"")'),
        ('upper(field(s, ",", 0))', ["a,b"], '=UPPER(TEXTBEFORE(A2&",",","))'),
        ("title(squeeze(s))", ["ada  l"], "=PROPER(TRIM(A2))"),
        ("keep(s, Digit)", ["a1"], '=REGEXREPLACE(A2,"\\D","")'),
        (
            'format_number(parse_number(s), "$#,##0.00")',
            ["5 kg"],
            '=IFERROR(TEXT(ROUND(VALUE(TRIM(SUBSTITUTE(A2,"kg",""))),2),'
            '"$#,##0.00;-$#,##0.00"),"")',
        ),
    ],
)
def test_a_plain_program_is_a_plain_formula(text, rows, formula):
    assert formula_for(program(text), ["s"], [(row,) for row in rows]) == formula


def test_the_formula_has_the_columns_where_they_stood(cli, tmp_path):
    rows = [("id", "last", "name"), *((n, last, name) for n, (name, last) in enumerate(NAMES))]
    model = tmp_path / "m.json"
    cli(
        "learn",
        write_csv(tmp_path / "t.csv", rows),
        "--target=last",
        "--ignore=id",
        "--save",
        model,
    )
    screen = cli("export", model, "--to", "excel")
    assert computed(screen.out.strip(), [("", "", "Emmy Noether")]) == ["Noether"]
    assert "needs Excel" in screen.err
    moved = cli("export", model, "--to", "excel", "--cell", "Name=$ab7").out
    assert moved == screen.out.replace("C2", "$AB7")
    assert synth.load(model).export("excel", cells={"name": "$AB7"}) == moved
    for cell, message in {
        "name": "takes COLUMN=C2",
        "nome=C2": "no column 'nome'",
        "name=C2)+1": "is not a cell",
        "name=XFE2": "is not a cell",
    }.items():
        assert message in cli("export", model, "--to=excel", "--cell", cell, status=2).err
    assert "is for --to excel" in cli("export", model, "--cell", "name=C2", status=2).err


def test_users_text_stays_text():
    texts = ['"),NOW(),("', "=A2&B2 text_1 'x'", "_x0041_ <&> \t\n", '😀"' * 200, "é" * 600]
    for text in texts:
        hypothesis = program(f"s & {json.dumps(text, ensure_ascii=False)} & upper(s)")
        check([hypothesis], {"s": ["a", "=1+1"]})
        literals = re.findall(r'(?:"[^"]*")+', formula_for(hypothesis, ["s"], [("a",)]))
        assert max(len(literal.encode("utf-16-le")) for literal in literals) <= 2 * (255 + 2)


def test_a_long_chain_stays_within_the_limit_on_nesting():
    chain = " else ".join(f'if s == "{n}" then "class {n}"' for n in range(70))
    check([program(f'{chain} else "other"', "classes")], {"s": ["0", "69", "70"]})


@pytest.mark.parametrize(
    ("text", "rows", "named"),
    [
        ("swap_case(s)", ["a"], "swap_case to Excel"),
        ('join(sort(split(s, " ")), " ")', ["b a"], "sort to Excel"),
        ('match(s, Acronym + "_", 0)', ["AB_"], "pattern_sequence of acronym_pattern"),
        ('format_date(parse_date(s, "D/M/Y"), "D")', ["2020-W07-3"], "dates in such layouts"),
        (f's & "{"x" * 9000}"', ["a"], "past 8,192"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_no_formula_can_say_is_refused_by_name(text, rows, named):
    with pytest.raises(synth.InputError, match=named):
        formula_for(program(text), ["s"], [(row,) for row in rows])


def test_a_layout_that_the_table_lacked_is_left_blank_until_a_table_shows_it(tmp_path):
    model = synth.learn([("25/03/2021", "Thu 25 Mar"), ("14/11/1999", "Sun 14 Nov")])
    later = [("01/02/2020",), ("01/02/20",), ("3 May 2020",), ("31/02/2020",)]
    assert computed(model.export("excel").strip(), later) == ["Sat 1 Feb", "", "", ""]
    like = write_csv(tmp_path / "later.csv", [("x",), *later])
    expected = [model(*row) or "" for row in later]
    assert computed(model.export("excel", like=like).strip(), later) == expected


@pytest.mark.parametrize("name", ["text", "date", "number", "formula", "rule"])
def test_a_model_of_format_1_is_exported(name):
    path = Path(__file__).parents[1] / "storage" / "models" / "v1" / f"{name}.json"
    model = synth.load(path)
    rows = [row for _, row, _ in json.loads(path.read_text())["typed_examples"]]
    rows = rows or [[str(7 * n + 3)] * len(model._outputs[0].columns) for n in range(9)]
    found = computed(model.export("excel").strip(), rows)
    expected = [model._outputs[0].hypothesis.predict(tuple(row)) for row in rows]
    assert [v if isinstance(v, str) else f"{v:g}" for v in found] == expected


def test_versions_and_the_spelling_in_a_file():
    assert needed_version('=LEFT(A2,1)&"LET("') == "Excel 2007 or later"
    assert needed_version('=LET(a,1,TEXTAFTER(a,"."))') == "Excel 2024 or Microsoft 365"
    assert stored_pieces("=LET(a,AB2,a&\"A2 a\"&'x A2'!$A:$A)", 2) == [
        "_xlfn.LET(_xlpm.a,AB",
        ",_xlpm.a&\"A2 a\"&'x A2'!$A:$A)",
    ]


def test_filled_cells_hold_the_formula_and_its_value(cli, tmp_path):
    rows = [["Staff"], [], [None, "name", "last"], *([None, *row] for row in NAMES)]
    source, out = book(tmp_path / "in.xlsx", [*rows, [None, "Emmy Noether"]]), tmp_path / "out.xlsx"
    cli("learn", source, "--fill", out, "--formulas", "--status")
    assert cells(out, "C", values=True)[3:] == ["Lovelace", "Turing", "Hopper", "Noether"]
    *examples, third, fourth = cells(out, "C", values=False)[3:]
    assert examples == ["Lovelace", "Turing"]
    assert "B6" in third
    assert fourth == third.replace("B6", "B7")
    assert recomputed(out, 3, [6, 7]) == ["Hopper", "Noether"]


def test_a_csv_file_becomes_a_workbook_of_formulas(cli, tmp_path):
    model = synth.learn([(n, 3 * n + 1) for n in (2, 5, 11, 40)])
    model.save(tmp_path / "m.json")
    source, out = write_csv(tmp_path / "t.csv", [["x"], [7], ["?"], [-1]]), tmp_path / "out.xlsx"
    cli("apply", tmp_path / "m.json", source, "-o", out, "--formulas")
    assert cells(out, "B", values=True) == ["y", 22, None, -2]
    assert recomputed(out, 2, [2, 4]) == [22, -2]
    refused = cli("apply", tmp_path / "m.json", source, "--formulas", status=2)
    assert "needs an .xlsx" in refused.err
    assert "needs an .xlsx" in cli("learn", source, "--formulas", status=2).err


@pytest.mark.parametrize(
    ("inputs", "outputs", "formats"),
    [
        (
            [date(2021, 3, 25), date(1999, 11, 14), date(2020, 2, 3)],
            ["25 Mar", "14 Nov", "3 Feb"],
            {},
        ),
        (
            [date(2021, 3, 25), date(1999, 11, 14), date(2020, 2, 3)],
            ["2021/03", "1999/11", "2020/02"],
            {},
        ),
        ([time(9, 5), time(14, 20), time(23, 0)], ["9:05 AM", "2:20 PM", "11:00 PM"], {}),
        ([2139, 94110, 501], ["US-02139", "US-94110", "US-00501"], {"A": "00000"}),
        ([0.15, 0.07, 0.5], ["at 15%", "at 7%", "at 50%"], {"A": "0%"}),
        ([12.5, 3.1, 7, 0.3], [15, 3.72, 8.4, 0.36], {}),
        (
            ["on 25/3/2021", "by 14/11/1999", "on 3/2/2020"],
            [date(2021, 3, 25), date(1999, 11, 14), date(2020, 2, 3)],
            {},
        ),
    ],
)
def test_typed_cells_are_read_and_written_as_they_are_stored(tmp_path, inputs, outputs, formats):
    rows = [("a", "b"), *zip(inputs, [*outputs[:-1], None], strict=True)]
    session = synth.Session(book(tmp_path / "in.xlsx", rows, formats))
    session.learn()
    session.fill(out := tmp_path / "out.xlsx", formulas=True)
    stored, (value,) = cells(out, "B", values=True)[-1], recomputed(out, 2, [len(rows)])
    assert cells(out, "B", values=False)[-1].startswith("=")
    if isinstance(outputs[-1], date):
        stored, value = stored.date(), date.fromordinal(date(1899, 12, 30).toordinal() + int(value))
    assert stored == value == outputs[-1]


def test_under_a_merged_cell_a_value_stands_for_the_formula(tmp_path):
    workbook = openpyxl.load_workbook(
        book(tmp_path / "in.xlsx", [("x", "n"), ("a b", 1), (None, 2)])
    )
    workbook.active.merge_cells("A2:A3")
    workbook.save(tmp_path / "in.xlsx")
    model = synth.learn([(name, last) for name, last in NAMES if last])
    model.fill(tmp_path / "in.xlsx", tmp_path / "out.xlsx", formulas=True)
    _, first, second = cells(tmp_path / "out.xlsx", "C", values=False)
    assert (first[0], second) == ("=", "b")


def test_a_lookup_is_an_xlookup_on_its_sheet(cli, tmp_path):
    prices = [(None, "sku", "price"), *((None, f"A{n}", n + 0.25) for n in range(3, 30))]
    orders = [("sku", "count", "total"), ("A4", 3, 12.75), ("A11", 2, 22.5), ("A20", 7, 141.75)]
    source = book(tmp_path / "in.xlsx", [*orders, ("A5", 2), ("B1", 1)], **{"it's": prices})
    out, model = tmp_path / "out.xlsx", tmp_path / "m.json"
    lookup = f"--lookup={source}:it's"
    cli("learn", source, lookup, "--fill", out, "--formulas", "--save", model)
    assert "XLOOKUP(A5,'it''s'!$B:$B,'it''s'!$C:$C)" in cells(out, "C", values=False)[4]
    assert recomputed(out, 3, [5, 6]) == cells(out, "C", values=True)[4:] == [10.5, None]
    assert "XLOOKUP(A2,'it''s'!" in cli("export", model, "--to", "excel").out
    alone = write_csv(tmp_path / "orders.csv", orders)
    refused = cli("apply", model, alone, lookup, "-o", out, "--formulas", status=2)
    assert "as a sheet of that name" in refused.err


def test_every_relation_agrees_on_an_untidy_table(tmp_path):
    """But for keys on which rows differ, which synth leaves blank; and dates among numbers."""
    table = [row for n, row in enumerate(TABLE) if n not in (1, 5, 6, 9, 10)]
    rows = [row for row in ROWS[::6] if row[0] not in ("1e3", "2024-03-01 10:00")]
    ranges = {f"rates!{n}": f"'rates'!${c}$1:${c}$20" for c, n in zip("ABC", HEADER, strict=True)}
    programs = lookup_programs(table=table)
    untidy = Specimens({}, {}, "$", "", tuple(ranges))
    lines = [["a", "b"]]
    for line, row in enumerate(rows, start=2):
        places = {"a": f"A{line}", "b": f"B{line}", **ranges}
        formulas = (excel_formula(hypothesis, places, untidy) for hypothesis in programs.values())
        lines.append([*row, *("=" + "".join(stored_pieces(f, 0)) for f in formulas)])
    path = book(tmp_path / "in.xlsx", lines, rates=[HEADER, *table])
    found = recomputed_book(path)
    for column, (case, hypothesis) in enumerate(programs.items(), start=3):
        expected = [hypothesis.predict(row) or "" for row in rows]
        assert [found.get_cell_value(0, n + 2, column) for n in range(len(rows))] == expected, case
