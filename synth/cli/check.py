"""`synth check`."""

import json
from typing import Annotated

import typer
from typer import Option

from synth.api import Table, load
from synth.cli import options as o
from synth.cli.screen import progress


def check(
    model: o.ModelFile,
    file: o.File,
    max_error: Annotated[
        float | None, Option(metavar="E", help="Exit 1 unless the bound is at most this.")
    ] = None,
    fresh: Annotated[
        bool, Option("--fresh", help="No row is a copy of a training row, though some look alike.")
    ] = False,
    delta: o.Delta = 0.05,
    empty: o.Empty = None,
    as_json: o.Json = False,
    lookup: o.Lookups = None,
    operators: o.Operators = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Score a model on labelled rows: its misses, and a hold-out bound."""
    table = Table(file, encoding, delimiter, header, sheet, decimal, skip)
    loaded = load(model, operators).with_lookup(lookup or [], table)
    with progress("Checking"):
        report = loaded.check(table, max_error=max_error, fresh=fresh, delta=delta, empty=empty)
    print(json.dumps(report.summary) if as_json else report)
    raise typer.Exit(0 if report.summary["passed"] else 1)
