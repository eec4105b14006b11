"""`synth audit`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from synth.api import Audit, Table, load
from synth.cli import options as o
from synth.cli.prompts import HOW_TO_ANSWER, ask_output, cells_text, refuse_standard_input, say
from synth.cli.screen import progress
from synth.wording import escaped

_FROM_MODEL = "[default: the model's]"


def audit(
    model: o.ModelFile,
    file: o.File,
    epsilon: Annotated[
        float | None, Option(metavar="ε", help=f"To certify.  {_FROM_MODEL}")
    ] = None,
    delta: Annotated[float | None, Option(metavar="δ", help=f"Its risk.  {_FROM_MODEL}")] = None,
    seed: o.Seed = 0,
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
    """Ask about random rows until the error is certified.

    MODEL is saved after every answer: stop whenever you like, and run this again to go on.
    Exit 1 while the error is not certified.
    """
    refuse_standard_input(file)
    table = Table(file, encoding, delimiter, header, sheet, decimal, skip)
    loaded = load(model, operators).with_lookup(lookup or [], table)
    check = Audit(loaded, table, epsilon=epsilon, delta=delta, seed=seed)
    with suppress(EOFError, KeyboardInterrupt):
        _ask(check, model, empty)
    check.model.save(model)
    report = check.report()
    print(json.dumps(report.summary) if as_json else report)
    raise typer.Exit(0 if check.certified else 1)


def _ask(check: Audit, path: Path, empty: str | None) -> None:
    shown = None
    while question := check.question:
        model = check.model
        model.save(path)
        if model.program != shown:
            program = escaped(model[question.target].program)
            say(f"\nLearned again: {program}" if shown else HOW_TO_ANSWER)
            shown = model.program
        say(f"({check.to_go} to go) line {question.line}: {cells_text(question.inputs)}")
        answer = ask_output(question.target, question.output, empty)
        with progress("Learning again"):
            check.answer(answer)
