"""`synth check`."""

import json
from dataclasses import asdict
from decimal import Decimal
from typing import Annotated

import typer
from typer import Option

from synth.cli import options as o
from synth.cli.screen import progress
from synth.datasets.from_tables import model_dataset
from synth.errors import InputError
from synth.learning.certification import checking
from synth.learning.certification.certificate import confidence, percent, with_tolerance
from synth.learning.settings import check_probability
from synth.operators.user import read_functions
from synth.reports.report import Lines, aligned, miss_text
from synth.storage.models import load_model
from synth.tables import ReadOptions, open_table
from synth.wording import counted

ASSUMPTION = "if these rows were drawn at random and synth did not fill them"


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
    operators: o.Operators = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Score a model on labelled rows: its misses, and a hold-out bound."""
    check_probability("delta", delta)
    if max_error is not None and not 0 <= max_error <= 1:
        raise InputError(f"--max-error must be from 0 to 1, not {max_error:g}")
    learned = load_model(model, read_functions(operators) if operators else None)
    table = open_table(file, ReadOptions(encoding, delimiter, header, sheet, decimal, skip))
    output = table.index(learned.target)
    dataset = model_dataset(table, learned, learned.hypothesis.columns, output, empty)
    whole_rows = None not in map(table.find, learned.columns)
    with progress("Checking"):
        found = checking.check(learned, dataset, delta, whole_rows=whole_rows, fresh=fresh)
    bound = found.error_bound
    passed = max_error is None or (bound is not None and bound <= max_error)
    if as_json:
        misses = [miss._asdict() for miss in found.first_misses]
        statement = (
            None if bound is None else with_tolerance(ASSUMPTION, learned.settings.tolerance)
        )
        more = {"first_misses": misses, "passed": passed, "statement": statement}
        print(json.dumps(asdict(found) | more))
    else:
        verdict = [("Verdict", f"{'within' if passed else 'not shown to be within'} {max_error}")]
        lines = _lines(found, learned.settings.tolerance)
        print(aligned(lines + verdict * (max_error is not None)))
    raise typer.Exit(0 if passed else 1)


def _lines(found: checking.Check, tolerance: Decimal | None) -> Lines:
    fits = f"{found.rows - found.misses:,} of {counted(found.rows, 'row')}"
    if found.misses:
        fits += f"; {found.misses:,} missed ({miss_text(**found.first_misses[0]._asdict())})"
    if found.error_bound is None:
        error = "no bound: the program was learned from these rows"
    else:
        error = (
            f"at most {percent(found.error_bound)}, with {confidence(found.delta)} confidence, "
            + with_tolerance(ASSUMPTION, tolerance)
        )
        if found.seen_before:
            error += f"\n{found.seen_before:,} that match training rows count only where wrong"
    lines = [("Fits", fits), ("Bound", error)]
    if found.earlier_fills:
        text = f"{counted(found.earlier_fills, 'cell')} with a status: fills are no labels"
        if found.differing_fills:
            text += f"; the program differs on {found.differing_fills:,}, which may be corrections"
        lines.append(("Left out", text))
    return lines
