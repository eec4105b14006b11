import datetime
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from support import each

from synth.errors import InputError
from synth.tables import ReadOptions, open_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


def save(path, **sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A1"].font = Font(bold=True)
    workbook.save(path)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replace_xml(path, old, new):
    before = parts(path)
    assert any(old in content for content in before.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in before.items():
            archive.writestr(name, content.replace(old, new))


def test_values_read_as_their_natural_text(path):
    values = [12.0, 0.1 + 0.2, 1e-7, True, datetime.date(2024, 2, 29), datetime.time(9, 5), " 007"]
    save(path, Data=[["Title"], [], [None, *"abcdefg"], [], [None, *values]])
    table = open_table(path)
    assert table.columns == tuple("abcdefg")
    texts = ("12", "0.3", "0.0000001", "TRUE", "2024-02-29", "09:05:00", " 007")
    assert list(table.rows()) == [(5, texts)]


def test_a_note_beside_the_table_is_not_its_header(path):
    save(path, Data=[["a", "b"], ["x", "y"], [], ["u", "v", "note"], ["s", "t"]])
    assert open_table(path).columns == ("a", "b", "column3")


def test_numbers_typed_as_text_with_a_decimal_comma(path):
    save(path, Data=[["a", "b"], ["1.234,5", 1.234]])
    assert list(open_table(path, ReadOptions(decimal="comma")).rows()) == [(2, ("1234.5", "1.234"))]


def test_choice_of_sheet(path):
    save(path, Cover=[["Report"], ["May"]], Data=[["a", "b"], [1, 2]])
    assert open_table(path).columns == ("a", "b")
    for sheet in ("cover", "1"):
        assert open_table(path, ReadOptions(sheet=sheet)).columns == ("Report",)
    with pytest.raises(InputError, match="--sheet can be 'Cover', 'Data'"):
        open_table(path, ReadOptions(sheet="x"))


def test_fill_keeps_formulas_their_results_and_all_other_parts(path):
    save(path, Data=[["a", "out"], ["=1+1", None], ["x", '=""'], ["y", "k"]], Other=[["=2+2"]])
    replace_xml(path, b"<f>1+1</f><v />", b"<f>1+1</f><v>2</v>")
    replace_xml(path, b' fullCalcOnLoad="1"', b"")
    before = parts(path)
    report = open_table(path).fill(
        path, ["out"], each(lambda row: (f"=<{row[0]}&", "sure")), status=True
    )
    assert (report.filled, report.formulas) == (1, 0)
    workbook = load_workbook(path)
    assert list(workbook["Data"].values) == [
        ("a", "out", "status"),
        ("=1+1", "=<2&", "sure"),
        ("x", '=""', None),
        ("y", "k", None),
    ]
    assert workbook["Data"]["B2"].data_type == "s"
    assert workbook["Data"]["A1"].font.bold
    assert next(open_table(path).rows()) == (2, ("2", "=<2&", "sure"))
    changed = {name for name, content in parts(path).items() if content != before[name]}
    assert changed == {"xl/worksheets/sheet1.xml", "xl/workbook.xml"}


@pytest.mark.parametrize(
    ("example", "text", "stored"),
    [
        (1.5, "4.50", 4.5),
        (1.5, "007", "007"),
        ("1", "12", "12"),
        (None, "12", 12),
        (None, "4.50", "4.50"),
        (None, "12345678901234567890", "12345678901234567890"),
        (datetime.date(2020, 1, 1), "2024-02-29", datetime.datetime(2024, 2, 29)),
        (datetime.date(2020, 1, 1), "2023-02-29", "2023-02-29"),
    ],
)
def test_filled_cells_are_of_the_examples_kind(path, example, text, stored):
    save(path, Data=[["a", "out"], ["w"], ["x", example], ["y"]])
    open_table(path).fill(path, ["out"], each(lambda _: (text, "")))
    sheet = load_workbook(path)["Data"]
    assert sheet["B2"].value == sheet["B4"].value == stored


def test_a_long_sheet_is_filled_throughout(path):
    save(path, Data=[["a"], *([f"r{n}"] for n in range(3000))])
    open_table(path).fill(path, ["out"], each(lambda row: (row[0].upper(), "")))
    assert [row for _, row in open_table(path).rows()] == [(f"r{n}", f"R{n}") for n in range(3000)]


def test_a_new_column_never_overwrites_a_distant_note(path):
    save(path, Data=[["a"], *[["x"]] * 1100, ["x", "note"]])
    with pytest.raises(InputError, match="overwrite cell B1102"):
        open_table(path).fill(path, ["out"], each(lambda _: ("y", "")))


def test_standard_output_gets_csv(path, capfd):
    save(path, Data=[["a"], [1]])
    open_table(path).fill("-", ["out"], each(lambda _: ("y", "")))
    assert capfd.readouterr().out == "a,out\r\n1,y\r\n"


def test_a_damaged_workbook(path):
    save(path, Data=[["a"], [1]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=r"not a readable \.xlsx"):
        open_table(path)
