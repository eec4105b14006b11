"""Workbooks whose cells look otherwise than they are stored, from reading to the filled file."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from openpyxl import Workbook, load_workbook
from support import each, read_csv
from xlsx_files import write_parts

import synth
from synth.tables import open_table
from synth.tables.workbook.number_formats import adds_text, shown


@pytest.fixture
def book(tmp_path):
    def save(rows, merges=(), **formats):
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        for letter, code in formats.items():
            for cell in workbook.active[letter][1:]:
                cell.number_format = code if cell.value is not None else "General"
        for cells in merges:
            workbook.active.merge_cells(cells)
        workbook.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return save


def cells(path):
    return [row for _, row in open_table(path).rows()]


def fill(path, text):
    return open_table(path).fill(path, ["out"], each(lambda row: (text or row[0], "")))


def test_padded_numbers_serve_as_text_and_as_numbers(book):
    codes = [("TX", 75104), ("OH", 43017), ("CA", 94110)]
    rows = [["state", "zip", "line", "next"], *([s, z, f"{s} {z}", z + 1] for s, z in codes)]
    path = book([*rows, ["MA", 2139]], B="00000")
    model = synth.learn(path, target="line", ignore="next", grammar="text")
    assert model.predict(path)[-1] == "MA 02139"
    model = synth.learn(path, target="next", ignore=["line", "state"], grammar="integer")
    assert model.predict(path)[-1] == "2140"


def test_a_percentage_serves_as_a_number(book):
    rows = [["price", "off", "cut"], [200, 0.15, 30], [80, 0.05, 4], [50, 0.3, 15], [10, 0.2]]
    path = book(rows, B="0%")
    session = synth.Session(path, grammar="arithmetic")
    assert session.inputs == ("price", "off")
    assert session.learn().predict(path)[-1] == "2"


@pytest.mark.parametrize(
    ("code", "numbers", "texts"),
    [
        ("0%", [0.15, 0.05, 0.3, 0.125], ["15%", "5%", "30%", "13%"]),
        (
            "000-0000",
            [1234567, 9876543, 5550012, 2003],
            ["123-4567", "987-6543", "555-0012", "000-2003"],
        ),
    ],
)
def test_the_shown_text_serves_where_the_examples_use_it(book, tmp_path, code, numbers, texts):
    typed = [[number, f"is {text}"] for number, text in zip(numbers, texts[:3], strict=False)]
    path = book([["x", "out"], *typed, numbers[-1:]], A=code)
    model = synth.learn(path, grammar="text")
    assert model.predict(path)[-1] == model(numbers[-1]) == f"is {texts[-1]}"
    (saved := tmp_path / "saved.csv").write_text(f"x\n{texts[-1]}\n")
    model.fill(saved, saved, status=True)
    assert read_csv(saved)[1][:2] == [texts[-1], f"is {texts[-1]}"]


def test_a_sample_that_may_earn_a_bound_gets_no_column_from_its_labels(book):
    rows = [["x", "out"], *([n / 100, f"is {n}%"] for n in range(40))]
    assert synth.Session(book(rows, A="0%")).inputs == ("x",)
    assert synth.Session(book(rows[:5], A="0%"), sample="random").inputs == ("x",)
    assert synth.Session(book(rows[:5], A="0%")).inputs == ("x", "x shown as 0%")


@pytest.mark.parametrize(
    ("code", "number", "text"),
    [
        ("0.0%", "0.1255", "12.6%"),
        ("0%", "-0.001", "0%"),
        ('"$"#,##0.00', "-1234.5", "-$1,234.50"),
        ("[$€-407]#,##0.00;[Red]\\([$€-407]#,##0.00\\)", "-7", "(€7.00)"),
        (
            '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
            "1234567",
            "$1,234,567.00",
        ),
        ('0.0,,"M"', "2450000", "2.5M"),
        ('#.## "kg"', "0.5", ".5 kg"),
        ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "5550100", "555-0100"),
        ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "2125550100", "(212) 555-0100"),
        ('"ID"0000', "42", "ID0042"),
    ],
)
def test_number_formats(code, number, text):
    assert adds_text(code)
    assert shown(Decimal(number), code) == text


@pytest.mark.parametrize(
    "code", ["General", "#,##0.00", "0.00E+00", "# ?/?", "d-mmm", "00000", "@"]
)
def test_formats_that_add_no_text(code):
    assert not adds_text(code)


def test_a_merged_cell_gives_its_value_to_every_row(book):
    rows = [
        ["region", "item", "note"],
        ["East", "cup"],
        [None, "mug"],
        [None, "pad"],
        ["West", "wide"],
    ]
    expected = [("East", "cup", ""), ("East", "mug", ""), ("East", "pad", ""), ("West", "wide", "")]
    assert cells(book(rows, ["A2:A4", "B5:C5"])) == expected


def test_no_value_is_hidden_under_a_merged_output(book, cli):
    path = book([["n", "out"], [3, 6], [7, 14], [12, 24], [5], [6], [9]], ["B5:B6"])
    warned = cli("learn", path, "--fill", path, "--grammar", "integer").err
    assert "a merged cell hides the output on line 6" in warned
    stored = load_workbook(path, read_only=True).active.values
    assert [row[1:] for row in stored][4:] == [(10,), (), (18,)]
    assert json.loads(cli("learn", path, "--json", "--grammar", "integer").out)["misses"] == 0


def test_a_merged_header_of_two_rows(book):
    rows = [["Id", "Name", None], [None, "First", "Last"], ["Ab", "Ada", "Lovelace"]]
    path = book(rows, ["A1:A2", "B1:C1"])
    assert (open_table(path).columns, cells(path)) == (("Id", "First", "Last"), [tuple(rows[2])])
    fill(path, "x")
    assert load_workbook(path).active["D2"].value == "out"


@pytest.mark.parametrize(
    ("code", "stored", "text"),
    [
        ("yyyy-mm-dd hh:mm", "45452", "2024-06-09 00:00:00"),
        (22, "45356.60416666666", "2024-03-05 14:30:00"),
        (14, "45452", "2024-06-09"),
        (31, "45351", "2024-02-29"),
        (57, "45351", "2024-02-29"),
        ('[$-411]ggge"年"m"月"', "45351", "2024-02-29"),
        ("mmm", "59", "1900-02-28"),
        (14, "61", "1900-03-01"),
        (14, "1e20", "100000000000000000000"),
        (32, "0", "00:00:00"),
        ("mm:ss", "0.5", "12:00:00"),
        ("[h]:mm", "1.5", "36:00:00"),
        ('0 "days"', "3", "3"),
        ("[Red]0.0\\h", "2.5", "2.5"),
        ("00000", "926", "00926"),
        ("00000", "-2.5", "-2.5"),
    ],
)
def test_a_format_says_what_a_number_is(tmp_path, code, stored, text):
    sheet = '<row><c t="str"><v>x</v></c></row>' + f'<row><c s="1"><v>{stored}</v></c></row>'
    assert cells(write_parts(tmp_path / "t.xlsx", sheet, formats=[code])) == [(text,)]


def test_dates_from_1904(tmp_path):
    sheet = '<row><c t="str"><v>x</v></c></row><row><c s="1"><v>43889</v></c></row>'
    path = write_parts(tmp_path / "t.xlsx", sheet, "", [14], '<workbookPr date1904="true"/>')
    assert cells(path) == [("2024-02-29",)]


@pytest.mark.parametrize(
    ("example", "code", "text", "stored"),
    [
        (False, "General", "TRUE", True),
        (False, "General", "maybe", "maybe"),
        (time(14, 30), "hh:mm", "07:15:00", time(7, 15)),
        (timedelta(hours=30), "[h]:mm", "26:30:00", timedelta(hours=26.5)),
        (date(2020, 1, 1), "d/m/yy", "1900-02-28", datetime(1900, 2, 28)),
        (datetime(2020, 1, 1, 9), "d/m/yy h:mm", "2024-06-09 00:00:00", datetime(2024, 6, 9)),
        (0.5, "General", "0.123456789012345", 0.123456789012345),
        (0.5, "General", "0.1234567890123456", "0.1234567890123456"),
        (75104, "00000", "02139", 2139),
        (75104, "00000", "2139", "2139"),
    ],
)
def test_a_filled_cell_is_of_the_examples_kind_and_reads_back(book, example, code, text, stored):
    path = book([["a", "out"], ["x", example], ["y"]], B=code)
    fill(path, text)
    value = load_workbook(path).active["B3"].value
    assert (value, type(value), cells(path)[-1][1]) == (stored, type(stored), text)


def test_a_row_of_units_is_no_example_of_how_to_store(book):
    path = book([["n", "out"], ["(kg)", "($)"], [1, 2], [2, 4], [3, 6], [4]])
    fill(path, "8")
    assert [cell.value for cell in load_workbook(path).active["B"]] == ["out", "($)", 2, 4, 6, 8]


def test_escapes_are_read_once_and_written_back(tmp_path):
    items = ["a", "line_x005F_x000D_end", "two_x000D_\r\nlines &amp; _xD83D__xDE00_", "ax005F_b"]
    sheet = "".join(f'<row><c t="s"><v>{n}</v></c></row>' for n in range(4))
    path = write_parts(tmp_path / "t.xlsx", sheet, "".join(f"<si><t>{t}</t></si>" for t in items))
    fill(path, None)
    assert cells(path) == [(t, t) for t in ("line_x000D_end", "two\r\nlines & 😀", "ax005F_b")]


def test_every_cell_that_would_run_as_a_formula_is_counted(book, tmp_path):
    path = book([["@note", "out"], ["ok", "k"], ["-2+3", "k"], ["-5"], ["@SUM(1)"]])
    report = open_table(path).fill(tmp_path / "o.csv", ["out"], each(lambda _: ("y", "")))
    assert (report.formulas, report.first_formula_line) == (3, 1)


@pytest.mark.parametrize(
    "total",
    [["Total", 60], ["all", "=SUM(B2:B4)"], [None, "=SUBTOTAL(109,T[n])"], ["Total for May", 60]],
)
def test_a_row_of_totals_is_not_filled(book, total):
    path = book([["part", "n", "out"], ["a", 10, "k"], ["b", 20], ["c", 30], total])
    assert fill(path, "y").filled == 2
    assert [cell.value for cell in load_workbook(path).active["C"]] == ["out", "k", "y", "y", None]


def test_a_summary_beside_the_table_makes_no_row_a_total(book):
    rows = [["n", "out", "sum"], [1, None, "=SUBTOTAL(9,A2:A9)"], [2], [3]]
    assert fill(book(rows), "y").filled == 3
