"""`synth enumerate`."""

import json
from itertools import islice
from typing import Annotated

from typer import Option

from synth.api import Grammar
from synth.api.choices import DEFAULT_MAX_BITS
from synth.cli import options as o

DEFAULT_LIMIT = 100


def enumerate_(
    grammar: o.GrammarName = "auto",
    columns: o.Columns = None,
    limit: Annotated[
        int | None,
        Option(metavar="N", min=0, help=f"[default: {DEFAULT_LIMIT}, or all within a limit given]"),
    ] = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    as_json: o.Json = False,
    operators: o.Operators = None,
) -> None:
    """List a grammar's programs in order of description length."""
    if limit is None and max_size is None and max_bits == DEFAULT_MAX_BITS:
        limit = DEFAULT_LIMIT
    loaded = Grammar.load(grammar, operators)
    programs = loaded.programs(max_size, max_bits, columns=o.column_types(columns))
    for program in islice(programs, limit):
        if as_json:
            figures = {"bits": program.bits, "code": program.code, "size": program.size}
            print(json.dumps({"program": program.text, **figures}))
        else:
            print(f"{program.bits:4} bits  {program.text}")
