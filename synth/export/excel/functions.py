"""Which Excel has each function, and how a workbook's file spells it."""

import re

from synth.export.expressions import QUOTED

VERSIONS = {  # from the oldest; any other function is in them all
    "Excel 2013 or later": "ARABIC BASE CEILING.MATH DECIMAL FLOOR.MATH ISOWEEKNUM UNICHAR UNICODE",
    "Excel 2019 or later": "IFS SWITCH",
    "Excel 2021 or later": "LET SEQUENCE XLOOKUP",
    "Excel 2024 or Microsoft 365": (
        "CHOOSECOLS DROP LAMBDA MAP REDUCE TEXTAFTER TEXTBEFORE TEXTSPLIT TOROW"
    ),
    "Excel for Microsoft 365": "REGEXEXTRACT REGEXREPLACE REGEXTEST",
}
OLDEST = "Excel 2007 or later"
_NEWER = frozenset(" ".join(VERSIONS.values()).split())
_WORDS = re.compile(rf"{QUOTED}|\b([A-Z][A-Z.0-9]*)(?=\()|\b([a-z]\w*)")  # a function, or a name


def needed_version(formula: str) -> str:
    used = {function for function, _ in _WORDS.findall(formula)}
    return [OLDEST, *(version for version, new in VERSIONS.items() if used & {*new.split()})][-1]


def stored_pieces(formula: str, row: int) -> list[str]:
    """As a workbook stores it, cut at the row's number in each reference.

    It has no sign, and prefixes mark the functions and names that ECMA-376 lacks.
    """

    def marked(word: re.Match[str]) -> str:
        return ("_xlpm." if word[2] else "_xlfn." * (word[1] in _NEWER)) + word[0]

    stored = _WORDS.sub(marked, formula.removeprefix("="))
    references = rf"({QUOTED})|\b([A-Z]{{1,3}}){row}\b"
    return re.sub(references, lambda found: found[1] or found[2] + "\0", stored).split("\0")
