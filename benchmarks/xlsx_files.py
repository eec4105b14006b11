"""Workbooks written as XML, as Excel writes them and as other programs do."""

import zipfile
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import ascii_uppercase

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
PARTS = {"worksheet": "worksheets/sheet1", "sharedStrings": "sharedStrings", "styles": "styles"}


def write_parts(
    path: Path, sheet: str, strings: str = "", formats: Sequence[int | str] = (), book: str = ""
) -> Path:
    """`sheet` is a whole part, or else rows. Style 1 has the first of the `formats`, and so on."""
    ids = [code if isinstance(code, int) else 164 + n for n, code in enumerate(formats)]
    own = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{escape(code)}"/>'
        for number, code in zip(ids, formats, strict=True)
        if isinstance(code, str)
    )
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in [0, *ids])
    if "worksheet" not in sheet[:200]:
        sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{sheet}</sheetData></worksheet>'
    types = {"workbook": "sheet.main", **{part: kind for kind, part in PARTS.items()}}
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        + "".join(
            f'<Override PartName="/xl/{part}.xml" ContentType="{TYPE}.{kind}+xml"/>'
            for part, kind in types.items()
        )
        + "</Types>",
        "_rels/.rels": _links({"officeDocument": "xl/workbook"}),
        "xl/_rels/workbook.xml.rels": _links(PARTS),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">{book}<sheets>'
        '<sheet name="Data" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": sheet,
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><numFmts>{own}</numFmts>'
        "<fonts><font/></fonts><fills><fill><patternFill/></fill></fills>"
        f"<borders><border/></borders><cellXfs>{styles}</cellXfs>"
        '<cellStyleXfs><xf/></cellStyleXfs><cellStyles><cellStyle name="Normal" xfId="0"/>'
        "</cellStyles></styleSheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return path


def write_texts(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    """Up to 26 columns of text, in shared strings."""
    strings: dict[str, int] = {}
    sheet = []
    for line, row in enumerate(rows, 1):
        cells = "".join(
            f'<c r="{letter}{line}" t="s"><v>{strings.setdefault(text, len(strings))}</v></c>'
            for letter, text in zip(ascii_uppercase, row, strict=False)
            if text
        )
        sheet.append(f'<row r="{line}" spans="1:{len(row)}">{cells}</row>')
    items = "".join(f"<si><t>{escape(text, quote=False)}</t></si>" for text in strings)
    return write_parts(path, "".join(sheet), items)


def _links(targets: dict[str, str]) -> str:
    links = (
        f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{target}.xml"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(links)}</Relationships>'
