"""Options that several commands share, each with one meaning."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from synth.api.choices import SrmWeights, file_and_sheet
from synth.errors import InputError

File = Annotated[
    str, Argument(metavar="FILE", help="CSV, a workbook, JSON Lines or Parquet; - is stdin.")
]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model saved by `learn --save`.")]

Target = Annotated[
    str | None, Option(metavar="COL", help="The output column.  [default: the last]")
]
Targets = Annotated[
    list[str] | None,
    Option("--target", metavar="COL", help="An output column; may repeat.  [default: the last]"),
]
Ignore = Annotated[list[str] | None, Option(metavar="COL", help="Leave out a column; may repeat.")]
Lookups = Annotated[
    list[str] | None,
    Option("--lookup", metavar="FILE", help="A table to read, or BOOK.xlsx:Sheet; may repeat."),
]
Empty = Annotated[
    str | None, Option(metavar="TOKEN", help="An output equal to this is an example of empty text.")
]
Status = Annotated[
    bool, Option("--status", help="Add a column: sure, ambiguous, unfamiliar or failed.")
]
Why = Annotated[bool, Option("--why", help="Add the status, and the reason for each doubt.")]
Formulas = Annotated[
    bool, Option("--formulas", help="Fill an .xlsx with a formula in each cell, and its value.")
]

GrammarName = Annotated[
    str, Option("--grammar", metavar="NAME|FILE.lark", help="See `synth grammars`.")
]
Operators = Annotated[Path | None, Option(metavar="FILE.py", help="Operators of your own.")]
Columns = Annotated[
    str | None,
    Option(metavar="NAME:TYPE,…", help="The inputs. Types: text, int, number, bool, hex, list."),
]
MaxSize = Annotated[int | None, Option(metavar="NODES", help="The largest program, in nodes.")]
MaxBits = Annotated[int, Option(metavar="BITS", help="The longest program, in bits.")]

Weights = Annotated[SrmWeights, Option("--srm-weights", help="How SRM shares δ among sizes.")]
Epsilon = Annotated[float, Option(metavar="ε", help="The error wanted.")]
Delta = Annotated[float, Option(metavar="δ", help="The chance that a bound fails.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="For all searching together.")]
MaxMemory = Annotated[str, Option(metavar="SIZE", help="For the search, such as 500MB.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Workers.  [default: all cores]")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")
]
Seed = Annotated[int, Option(metavar="N", help="For shuffles.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp1252.  [default: UTF-8]")]
Delimiter = Annotated[str | None, Option(metavar="CHAR", help="The separator, or `tab`.")]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", show_default=False, help="Whether the first row has names."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
DecimalMark = Annotated[str | None, Option("--decimal", metavar="point|comma", help="In numbers.")]
Skip = Annotated[int | None, Option(metavar="N", help="Lines above the table.")]


def lookup_files(lookups: list[str] | None, file: str) -> dict[str, str]:
    """Those that no output may overwrite. One in FILE's own workbook survives filling."""
    paths = (file_and_sheet(lookup)[0] for lookup in lookups or ())
    return {f"the lookup table {path}": path for path in paths if path != file}


def memory_bytes(size: str) -> int:
    """`4GB`, `500M`; a bare number is gigabytes."""
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([KMGT])I?B?)?\s*", size.upper())
    if not match:
        raise InputError(f"--max-memory must be a size such as 4GB or 500MB, not {size!r}")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or "G"))


def column_types(columns: str | None) -> dict[str, str]:
    """`x:int,name:text`; a name alone may be of any type."""
    types: dict[str, str] = {}
    for column in filter(str.strip, (columns or "").split(",")):
        name, kind = map(str.strip, column.rsplit(":", 1) if ":" in column else (column, "any"))
        if not name or name in types:
            raise InputError(f"--columns needs a new name for each column, not {column!r}")
        types[name] = kind
    return types
