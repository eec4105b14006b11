import csv
import io
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import each

from synth.errors import InputError
from synth.language import packed
from synth.tables import FillReport, ReadOptions, open_table, write_table
from synth.tables.delimited import dialect

CLEAN = [("name", "fee"), ("Zoë Adler", "1234.5"), ("Li", "7")]


@pytest.fixture
def table(tmp_path):
    def save_and_open(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_table(tmp_path / name, ReadOptions(**options))

    return save_and_open


def grid(table):
    return [table.columns, *(cells for _, cells in table.rows())]


@pytest.mark.parametrize(
    "content",
    [
        "name,fee\nZoë Adler,1234.5\nLi,7\n",
        "\ufeffname,fee\r\nZoë Adler,1234.5\rLi,7",
        "name;fee\nZoë Adler;1.234,5\nLi;7\n",
        "name;fee\nZoë Adler;1\u00a0234,5\nLi;7\n",
        "name|fee\nZoë Adler|1234.5\nLi|7\n",
        "name\tfee\nZoë Adler\t1234,5\nLi\t7\n".encode("utf-16"),
        "sep=;\nname;fee\nZoë Adler;1234,5\nLi;7\n",
        'name, fee\n"Zoë Adler", "1234.5"\nLi, 7\n',
        "name ,fee ,\nZoë Adler,1234.5,\n\n  \n,,\nLi,7,\n",
        "Fees\nname,fee\nZoë Adler,1234.5\nLi,7\n",
        "Fees;\n;\nname;fee\nZoë Adler;1234,5\nLi;7\n",
        "Fees\n\nname;fee\nZoë Adler;1234,5\nLi;7\n",
        "Fees, May\n\nname;fee\nZoë Adler;1234,5\nLi;7\n",
        "Fees, May\n\nname\tfee\nZoë Adler\t1234.5\nLi\t7\n",
    ],
)
def test_saved_forms_read_like_the_clean_file(table, content):
    assert grid(table(content)) == CLEAN


@pytest.mark.parametrize(
    "rows",
    [
        [("in1",), ("a;b",), ("c;d",), ("e;f",)],
        [("in1",), ("a\tb",), ("",), (" ",)],
        [("in1", "out"), ("a;b;c", "x|y"), ("d;e;f", "z|w")],
        [("a|b", "out"), ("c|d", "e")],
        [("in1", "out"), ("12,5", "1,5")],
        [("in1", "out"), (" a", " b"), (" c", " d")],
        [("名前", "結果"), ("山田", "")],
        [("region", "2023", "2024"), ("north", "5", "7")],
    ],
)
def test_clean_files_are_never_second_guessed(table, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    assert grid(table(text.getvalue())) == rows


CELLS = st.text(' ,;|\t"\r\n.1aé=', max_size=5)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.data(), st.integers(1, 3), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), CELLS)
def test_reading_and_filling_agree_with_the_csv_module(
    tmp_path_factory, data, width, quoting, value
):
    path = tmp_path_factory.getbasetemp() / "random.csv"
    header = ("a", "b", "c")[:width]
    rows = data.draw(st.lists(st.tuples(*[CELLS] * width).filter(lambda r: any(r) or width == 1)))
    target = data.draw(st.sampled_from([*header, "new"]))
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=quoting).writerows([header, *rows])
    assert grid(open_table(path)) == [header, *rows]

    open_table(path).fill(path, [target], each(lambda _: (value, "")))
    expected = [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(newline="", encoding="utf-8") as file:
        assert list(csv.DictReader(file)) == [
            e | {target: e.get(target) or value} for e in expected
        ]


def test_line_numbers_count_titles_blanks_and_quoted_breaks(table):
    found = table('Title\n\na,b\n"x\ny",1\n\nz,2\n')
    assert [line for line, _ in found.rows()] == [4, 7]


def test_export_details_above_the_table(table):
    assert grid(table("By,me\nOn,Monday\n\na,b,c\n1,2,3\n")) == [("a", "b", "c"), ("1", "2", "3")]


def test_column_names(table):
    found = table("First  Name,,x,x,x_2\n1,2,3,4,5\n")
    assert found.columns == ("First  Name", "column2", "x", "x_3", "x_2")
    assert (found.find(" first name"), found.find("y")) == (0, None)
    with pytest.raises(InputError, match="no column 'y'; its columns are 'First  Name', 'column2'"):
        found.index("y")


def test_a_first_row_of_values_is_data(table):
    assert grid(table("3,9\n4,16\n")) == [("column1", "column2"), ("3", "9"), ("4", "16")]


@pytest.mark.parametrize(
    ("content", "option", "value", "first_row"),
    [
        ("Li,7\nBo,8\n", "header", False, ("Li", "7")),
        ("0,1\n5,8\n", "header", True, ("5", "8")),
        ("a;b\n1,234;x\n", "decimal", "comma", ("1.234", "x")),
        ("a;b\n1,234;x\n", "decimal", "point", ("1,234", "x")),
        ("a;b, net\nx;1,5\n", "delimiter", ";", ("x", "1.5")),
        ("a,b\nZoë,1\n".encode("cp1252"), "encoding", "cp1252", ("Zoë", "1")),
        ("In,,Out,\na,b,c,d\ne,f,g,h\n", "skip", 1, ("e", "f", "g", "h")),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(table, content, option, value, first_row):
    with pytest.raises(InputError, match=f"--{option}"):
        grid(table(content))
    assert grid(table(content, **{option: value}))[1] == first_row


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff\n \n", "is empty"),
        ("a,b\nx,y,z\nu,v,w\n", "line 2 has 3 cells"),
        ("a,b\nx,y\n\nu,v,w\n", "line 4 has 3 cells"),
        ("a;b\n1;2\n3;4;5\n", "line 3 has 3 cells"),
        ("name\nLi\nAdler, Zoë\n", "line 3 has 2 cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3: a quote is opened"),
        ('a,b\n"x" y,2\n', "line 2: text follows a closing quote"),
        (b"a,b\n1,2\n\xff,3\n", "line 3 is not utf-8"),
        (b"\xd0\xcf\x11\xe0", "has a password, is damaged"),
        pytest.param("a,b\n1," + "x" * 140_000, "limit of 131,072", id="long cell"),
        pytest.param("a," * 17_000 + "a", "limit is 16,384", id="wide"),
    ],
)
def test_bad_files(table, content, message):
    with pytest.raises(InputError, match=message):
        grid(table(content))


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.csv: No such file"):
        open_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("option", ["encoding", "delimiter", "decimal"])
def test_bad_options(option):
    with pytest.raises(InputError, match=f"--{option}"):
        ReadOptions(**{option: "nonsense"})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('T\r\n\r\na,out\r\n"x",k\n,\r\ny,', 'T\r\n\r\na,out\r\n"x",k\n,\r\ny,2.5'),
        ('OUT ,a\n,"x""\n,y"\nk,z\n', 'OUT ,a\n2.5,"x""\n,y"\nk,z\n'),
        ("T;\na;b\n1.000,5;x\n", "T;;\na;b;out\n1.000,5;x;2,5\n"),
        ("a;out\n1,5;1.5\n2,5;\n", "a;out\n1,5;1.5\n2,5;2.5\n"),
        ('"a","out"\n"x",""\n', '"a","out"\n"x","2.5"\n'),
        ('"a","b"\n"x",1\n', '"a","b","out"\n"x",1,2.5\n'),
        ("a, out\nx, k\ny,\nz, \n", "a, out\nx, k\ny, 2.5\nz, 2.5\n"),
        ("a,out,\nx,,\n", "a,out,\nx,2.5,\n"),
        ('a\n""\n\nx\n', 'a,out\n"",2.5\n\nx,2.5\n'),
        ("sep=|\na|b\nx|y\n", "sep=|\na|b|out\nx|y|2.5\n"),
        ("a\tb\nx\ty\n", "a\tb\tout\nx\ty\t2.5\n"),
        ("3,9\n4,16\n", "3,9,2.5\n4,16,2.5\n"),
    ],
)
@pytest.mark.parametrize(
    ("bom", "codec"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")]
)
def test_fill_changes_nothing_else(table, tmp_path, before, after, bom, codec):
    table((bom + before).encode(codec)).fill(
        tmp_path / "t.csv", ["out"], each(lambda _: ("2.5", ""))
    )
    assert (tmp_path / "t.csv").read_bytes() == (bom + after).encode(codec)


def test_report_and_status(table, capfd):
    found = table("a,Status,out\nk,,k\n-3,,\n?,,\n=1,,\n@x,old,\n")
    answers = {"?": (None, "failed")}
    report = found.fill(
        "-", ["out"], each(lambda row: answers.get(row[0], (row[0], "sure"))), status=True
    )
    assert report == FillReport(3, 1, 4, 4, 5, "status_2")
    assert capfd.readouterr().out == (
        "a,Status,out,status_2\nk,,k,\n-3,,-3,sure\n?,,,failed\n=1,,=1,sure\n@x,old,@x,sure\n"
    )


@pytest.mark.parametrize(("tail", "value"), [(b"one,too,many\n", "x"), (b"", "語")])
def test_a_failed_fill_leaves_the_file_whole(table, tmp_path, tail, value):
    content = b"a,out\n" + b"x,\n" * 2000 + tail
    found = table(content, encoding="cp1252")
    with pytest.raises(InputError, match=r"line 2002|cp1252, has no '語'"):
        found.fill(tmp_path / "t.csv", ["out"], each(lambda _: (value, "")))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("name", ["o.tsv", "o.jsonl", "o.xlsx"])
def test_another_extension_converts(table, tmp_path, name):
    table("a;b\n007;1,5\n").fill(tmp_path / name, ["out"], each(lambda _: ('=A1\t"\x0b', "")))
    assert grid(open_table(tmp_path / name)) == [("a", "b", "out"), ("007", "1.5", '=A1\t"\x0b')]


def test_write_table(tmp_path):
    write_table(tmp_path / "new.csv", ["a", "b"], [["x,y", ""]])
    assert (tmp_path / "new.csv").read_bytes() == b'a,b\r\n"x,y",\r\n'


def test_a_pipe_can_be_read_twice():
    reader, writer = os.pipe()
    os.write(writer, b"a;b\nx;y\n")
    os.close(writer)
    found = open_table(f"/dev/fd/{reader}")
    os.close(reader)
    assert grid(found) == grid(found) == [("a", "b"), ("x", "y")]


def test_standard_input_without_openpyxl():
    script = (
        "import sys; from synth.tables import open_table;"
        "open_table('-').fill('-', ['out'], lambda _, rows, w: ([[*map(''.join, rows)]], ())); "
        "assert 'openpyxl' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"a;b\nx;y\n", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"a;b;out\nx;y;xy\n")


def test_several_columns_are_filled_where_each_is_blank(table, capfd):
    def predict(_lines, rows, _wanted):
        outputs = [[row[1] + suffix for row in rows] for suffix in "123"]
        return outputs, [[""] * len(rows), ["sure"] * len(rows)]

    found = table("one,a,two\nk,x,k\n,y,k\n,z,\n")
    found.fill("-", ["one", "two", "three"], predict, status=True)
    assert capfd.readouterr().out == (
        "one,a,two,three,status\nk,x,k,x3,sure\ny1,y,k,y3,sure\nz1,z,z2,z3,sure\n"
    )


@pytest.mark.parametrize(
    "content",
    [
        "name,fee,out\nZoë,12.5,k\nLi,7\nBo,3\nAl,8\n",
        "name;fee;out\nZoë;12,5;k\nLi;7\nBo;3\nAl;8\n",
        "name,fee,out\nZoë,12.5,k,\nLi,7,,,\nBo,3,\nAl,8,\n",
        "name,fee,out\nZoë,１２．５,k\nLi,7,\nBo,3,\nAl,8,\n",
        "Who,What,\nname,fee,out\nZoë,12.5,k\nLi,7,\nBo,3,\nAl,8,\n",
        "name,Paid,\n,fee,out\nZoë,12.5,k\nLi,7,\nBo,3,\nAl,8,\n",
        "name,fee,out\n,$,\nZoë,12.5,k\nLi,7,\nBo,3,\nAl,8,\n",
        "name,fee,out\nZoë,12.5,k\nLi,7,\nBo,3,\nAl,8,\n\nTotal:,30.5,\n",
        "```csv\nname,fee,out\nZoë,12.5,k\nLi,7,\nBo,3,\nAl,8,\n```\n",
    ],
)
def test_typed_forms_read_and_fill_like_the_clean_file(table, tmp_path, content):
    rows = [("Zoë", "12.5", "k"), ("Li", "7", ""), ("Bo", "3", ""), ("Al", "8", "")]
    assert grid(table(content)) == [("name", "fee", "out"), *rows]
    path = tmp_path / "t.csv"
    table(content).fill(path, ["out"], each(lambda _: ("y", "sure")), status=True)
    assert grid(open_table(path))[1:] == [(a, b, c or "y", "" if c else "sure") for a, b, c in rows]
    assert path.read_text().count("y") == 3
    assert path.read_text().count("\n") == content.count("\n")


def test_a_name_under_two_groups_takes_each_groups(table):
    found = table("Billing,,Shipping,\ncity,zip,city,zip\nAsh,1,Elk,2\n")
    assert found.columns == ("Billing city", "Billing zip", "Shipping city", "Shipping zip")


@pytest.mark.parametrize(
    "rows",
    [
        [("x", "out"), ("１２", "12"), ("３", "")],
        [("word", "out"), ("net", "NET"), ("total", "TOTAL")],
        [("sex", "n"), *[("Male", "1"), ("Total", "2")] * 3],
        [("fee", "out"), ("free", ""), ("1", "a"), ("2", "b"), ("3", "c")],
        [("column1", "a", "b"), ("r", "x", "y"), ("s", "u", "v")],
    ],
)
def test_data_is_not_taken_for_something_else(table, rows):
    assert grid(table("\n".join(map(",".join, rows)).replace("column1", ""))) == rows


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["x", "y", ",", ",", '"', '""', "\n", "x,y\n", "x,y\r\n", "\r", " "])),
    st.integers(1, 12),
    st.sampled_from([packed.IS_COMPILED, False]),
)
def test_blocks_of_any_size_give_what_the_csv_module_does(tmp_path_factory, parts, size, compiled):
    text, path = "a,b\n" + "".join(parts), tmp_path_factory.getbasetemp() / "blocks.csv"
    path.write_bytes(text.encode())
    reader, expected, line = csv.reader(io.StringIO(text, newline=""), strict=True), [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[2:])):
                raise csv.Error
            if any(cells) if len(cells) == 2 else any(map(str.strip, cells)):
                expected.append((line, (*cells, "")[:2]))
            line = reader.line_num + 1
    except csv.Error:
        expected = None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dialect, "FIRST_BLOCK", 1)
        patch.setattr(dialect, "BLOCK", size)
        patch.setattr(packed, "IS_COMPILED", compiled)
        try:
            found = list(open_table(path, ReadOptions(None, ",", True, skip=0)).rows())
        except InputError:
            found = None
    assert found == (expected and expected[1:])
