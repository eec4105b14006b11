"""`synth bound`."""

import json
from typing import Annotated

from typer import Option

from synth.api import theory
from synth.api.choices import DEFAULT_MAX_BITS
from synth.cli import options as o
from synth.cli.screen import progress, warn


def bound(
    size: Annotated[
        str | None, Option("--class-size", metavar="N", help="Such as 1000, 3^10+1 or 2^256.")
    ] = None,
    characters: Annotated[
        int | None, Option(metavar="N", min=0, help="All programs of up to N characters.")
    ] = None,
    alphabet: Annotated[
        int, Option(metavar="N", min=2, help="How many different characters there are.")
    ] = theory.ASCII,
    vc_dimension: Annotated[
        int | None, Option(metavar="D", min=0, help="A class of this VC dimension.")
    ] = None,
    grammar: Annotated[
        str | None, Option(metavar="NAME|FILE.lark", help="Count its programs.")
    ] = None,
    columns: o.Columns = None,
    points: Annotated[
        str | None,
        Option(metavar="FILE", help="Find the grammar's growth function and a shattered set."),
    ] = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    rows: Annotated[
        int | None, Option(metavar="M", min=0, help="Add the error bounds after M examples.")
    ] = None,
    misses: Annotated[int, Option(metavar="K", min=0, help="Of those examples.")] = 0,
    epsilon: o.Epsilon = 0.05,
    delta: o.Delta = 0.05,
    as_json: o.Json = False,
    operators: o.Operators = None,
) -> None:
    """How many random examples a class of programs needs, without any labels."""
    with progress("Counting programs"):
        report = theory.bound(
            size,
            characters=characters,
            alphabet=alphabet,
            vc_dimension=vc_dimension,
            grammar=grammar,
            operators=operators,
            columns=o.column_types(columns),
            points=points,
            max_size=max_size,
            max_bits=max_bits,
            rows=rows,
            misses=misses,
            epsilon=epsilon,
            delta=delta,
            warn=warn,
        )
    print(json.dumps(report.summary) if as_json else report)
