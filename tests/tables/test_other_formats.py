"""Parquet, and the workbooks that are only read."""

import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pyarrow as arrow
import pytest
import xlwt
from openpyxl import load_workbook
from pyarrow import parquet
from support import each

from synth.errors import InputError
from synth.tables import ReadOptions, open_table, write_table

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


@pytest.fixture
def stored(tmp_path):
    def save(**columns):
        parquet.write_table(arrow.table(columns), tmp_path / "t.parquet")
        return tmp_path / "t.parquet"

    return save


def fill(path, text, destination=None, **options):
    open_table(path).fill(destination or path, ["out"], each(lambda _: (text, "sure")), **options)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (12, "12"),
        (0.1, "0.1"),
        (float("nan"), ""),
        (Decimal("4.50"), "4.50"),
        (True, "true"),
        (date(2024, 2, 29), "2024-02-29"),
        (datetime(2024, 2, 29), "2024-02-29 00:00:00"),
        ([1, 2], "[1, 2]"),
        (b"raw", "raw"),
    ],
)
def test_parquet_values_read_as_their_natural_text(stored, value, text):
    rows = open_table(stored(a=[value, None], b=["x", "y"])).rows()
    assert list(rows) == [(1, (text, "x")), (2, ("", "y"))]


def test_filling_parquet_keeps_types_and_blank_rows(stored):
    path = stored(a=[1.5, None, 2.5], out=arrow.array([7, None, None], arrow.int16()))
    fill(path, "12", status=True)
    found = parquet.read_table(path)
    assert found.schema.field("out").type == arrow.int16()
    assert found.to_pydict() == {
        "a": [1.5, None, 2.5],
        "out": [7, None, 12],
        "status": [None, None, "sure"],
    }


def test_an_empty_parquet_column_takes_text(stored):
    fill(path := stored(a=["x"], out=[float("nan")]), "y")
    assert parquet.read_table(path).to_pydict() == {"a": ["x"], "out": ["y"]}


@pytest.mark.parametrize("text", ["x", "007"])
def test_a_value_that_its_column_cannot_hold_is_refused(stored, text):
    before = (path := stored(a=["x", "y"], out=[1, None])).read_bytes()
    with pytest.raises(InputError, match=r"'out' of .* has the type int64"):
        fill(path, text)
    assert path.read_bytes() == before


def test_any_table_converts_to_parquet(tmp_path):
    write_table(source := tmp_path / "t.csv", ["a", "b"], [["007", ""]])
    fill(source, "y", tmp_path / "o.parquet")
    assert parquet.read_table(tmp_path / "o.parquet").to_pylist() == [
        {"a": "007", "b": None, "out": "y"}
    ]


def test_a_damaged_parquet_file(stored):
    (path := stored(a=[1])).write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="not a readable Parquet file"):
        open_table(path)


@pytest.fixture
def open_document(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'  # noqa: E501
        if isinstance(value, date):
            typed = f'"date" office:date-value="{value.isoformat()}"'
        else:
            typed = f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={typed}/>"

    def sheet(name, rows):
        xml = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
        return f'<table:table table:name="{name}">{xml}</table:table>'

    data = [
        ["name", "n", "at"],
        ["007", 1.5, datetime(2024, 2, 29, 9)],
        ["Li", 12, date(2024, 3, 1)],
    ]
    spaces = " ".join(f'xmlns:{n}="{OFFICE}:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{sheet('Cover', [['Report']])}{sheet('Data', data)}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_an_open_document_is_read(open_document):
    assert list(open_table(open_document).rows()) == [
        (2, ("007", "1.5", "2024-02-29 09:00:00")),
        (3, ("Li", "12", "2024-03-01 00:00:00")),
    ]
    assert open_table(open_document, ReadOptions(sheet="cover")).columns == ("Report",)


def test_it_is_filled_into_another_format(open_document, tmp_path):
    fill(open_document, "y", tmp_path / "o.xlsx")
    assert list(load_workbook(tmp_path / "o.xlsx").active.values)[1][:2] == ("007", 1.5)
    with pytest.raises(InputError, match=r"\.ods files are only read"):
        fill(open_document, "y")


def test_an_old_workbook_is_read_with_its_dates_and_merged_cells(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for slot, name in enumerate(["region", "on", "paid"], 1):
        sheet.write(1, slot, name)
    sheet.write_merge(2, 3, 1, 1, "East")
    sheet.write(2, 2, date(2024, 2, 29), xlwt.easyxf(num_format_str="d/m/yy"))
    sheet.write(2, 3, True)
    sheet.write(3, 3, 0.1 + 0.2)
    book.save(tmp_path / "t.xls")
    assert list(open_table(tmp_path / "t.xls").rows()) == [
        (3, ("East", "2024-02-29", "TRUE")),
        (4, ("East", "", "0.3")),
    ]


def test_an_error_in_an_old_workbook_is_not_a_blank(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for line, name in enumerate(["name", "Li"]):
        sheet.write(line, 0, name)
    sheet.write(0, 1, "share")
    sheet.row(1).set_cell_error(1, "#DIV/0!")
    book.save(tmp_path / "t.xls")
    assert list(open_table(tmp_path / "t.xls").rows()) == [(2, ("Li", "#DIV/0!"))]


def test_a_missing_extra_is_named(open_document, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(InputError, match=r'pip install "synth-pbe\[workbooks\]"'):
        open_table(open_document)
