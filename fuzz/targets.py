"""What is fuzzed: each target reads some bytes, and checks what must hold of the result."""

from decimal import Decimal
from pathlib import Path

from xlsx_files import write_parts

import synth.tables.json_lines  # these load on demand, and would then not be instrumented
import synth.tables.workbook.table  # noqa: F401
from synth.language.lark_reader import read_lark
from synth.language.library import FOLDER
from synth.language.validation import validate
from synth.sygus import parse_task
from synth.sygus.language import Language
from synth.tables import ReadOptions, open_table
from synth.tables.workbook.number_formats import adds_text, shown

EXAMPLES = Path(__file__).parents[1] / "docs/examples"
FILLED = 'a "new", <cell>'


def _read_and_fill(path: Path, options: ReadOptions) -> None:
    """Filling the last column must change its blank cells, and nothing else."""
    table = open_table(path, options)
    before = {line: dict(zip(table.columns, row, strict=True)) for line, row in table.rows()}
    target = table.columns[-1]
    table.fill(path, [target], lambda _, rows, __: ([[FILLED] * len(rows)], ()))
    filled = open_table(path, options)
    for line, row in filled.rows():
        if old := before.get(line):  # a filled cell may make a row look less like a total
            expected = old | {target: old[target] or FILLED}
            assert sorted(row) == sorted(expected.values()), (line, old, row)


def any_delimited(data: bytes, folder: Path) -> None:
    (path := folder / "t.csv").write_bytes(data)
    table = open_table(path)
    assert all(len(row) == len(table.columns) for _, row in table.rows())
    path.write_bytes(b"a,b,c\n" + data.replace(b" ", b"_"))
    _read_and_fill(path, ReadOptions("utf-8", ",", header=True, skip=0))


def json_lines(data: bytes, folder: Path) -> None:
    (path := folder / "t.jsonl").write_bytes(data)
    _read_and_fill(path, ReadOptions())


def sheet(data: bytes, folder: Path) -> None:
    strings, formats = "<si><t>a</t></si><si><r><t>b</t></r></si>", [14, 22, 46, "000", "0%"]
    path = write_parts(folder / "t.xlsx", data.decode(errors="replace"), strings, formats)
    table = open_table(path)
    table.number_formats()
    table.fill(path, ["new"], lambda _, rows, __: ([[row[0] for row in rows]], ()))
    list(open_table(path).rows())


def number_format(data: bytes, _folder: Path) -> None:
    if adds_text(code := data.decode(errors="replace")):
        for number in ("0", "-1234.567", "1e30", "0.00004"):
            shown(Decimal(number), code)


def sygus(data: bytes, _folder: Path) -> None:
    Language(parse_task(data.decode(errors="replace")))


def grammar(data: bytes, folder: Path) -> None:
    (path := folder / "t.lark").write_bytes(data)
    validate(read_lark(path, "t", [FOLDER]))


SHEET = (
    '<row r="1" spans="1:2"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>b</t></is></c>'
    '</row><row r="2"><c r="A2" s="1"><v>45351.5</v></c><c r="B2" s="4"/></row>'
    '<row><c s="5"><f>SUM(A1:A2)</f><v>1</v></c></row><mergeCell ref="A2:A3"/>'
)
SYGUS = (
    "(define-sort W () (_ BitVec 8))(define-fun h ((a W)) W (let ((b a)) (bvadd b #x01)))"
    "(synth-fun f ((|x| W)) Bool ((B Bool ((= (h x) x (Constant W)) (=> B B)))))"
    "(constraint (f (_ bv3 8)))"
)
TARGETS = {
    "delimited": (any_delimited, ['T\n\na;b\n"x\n""y";1,5\r\nz;\n', "a,b,c\n1,2,\n3\nTotal,4,\n"]),
    "json-lines": (json_lines, ['{"a": 1.50, "b": null}\n{"a": [1, {"b": "\\n"}], "b": ""}\n']),
    "sheet": (sheet, [SHEET]),
    "number-format": (number_format, ['[<=9]"$"#,##0.0?,%;[Red]\\(0_)* ;[$€-1]0']),
    "sygus": (sygus, [(EXAMPLES / "initial.sl").read_text(), SYGUS]),
    "grammar": (grammar, [path.read_text() for path in sorted(EXAMPLES.glob("*.lark"))]),
}
