"""`synth audit`."""

import json
from contextlib import ExitStack, suppress
from typing import Annotated

import typer
from typer import Option

from synth.cli import options as o
from synth.cli.prompts import HOW_TO_ANSWER, ask_output, cells_text, refuse_standard_input, say
from synth.cli.screen import progress
from synth.datasets.from_tables import model_dataset
from synth.language.types import Row
from synth.learning.certification.audit import Audit
from synth.learning.settings import check_probability
from synth.operators.user import read_functions
from synth.reports.report import report_text
from synth.storage.models import load_model, save_model
from synth.tables import ReadOptions, open_table
from synth.wording import counted, escaped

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
    learned = load_model(model, read_functions(operators) if operators else None)
    last = learned.audit or learned.certificate.to_json()
    epsilon = last["epsilon"] if epsilon is None else epsilon
    delta = last["delta"] if delta is None else delta
    check_probability("epsilon", epsilon)
    check_probability("delta", delta)
    table = open_table(file, ReadOptions(encoding, delimiter, header, sheet, decimal, skip))
    # Learning again may bring in any column that was on offer.
    needed = learned.columns if learned.typed_examples else learned.hypothesis.columns
    check = Audit(learned, model_dataset(table, learned, needed, None, None), epsilon, delta, seed)
    shown_programs: list[str] = []
    between_questions = ExitStack()

    def ask(line: int, row: Row) -> str:
        between_questions.close()
        save_model(check.learned, model)
        hypothesis = check.learned.hypothesis
        if hypothesis.text not in shown_programs[-1:]:
            say(f"\nLearned again: {escaped(hypothesis.text)}" if shown_programs else HOW_TO_ANSWER)
            shown_programs.append(hypothesis.text)
        say(f"({check.needed} to go) line {line}: {cells_text(learned.columns, row)}")
        answer = ask_output(learned.target, hypothesis.predict(row), empty)
        between_questions.enter_context(progress("Learning again"))
        return answer

    with suppress(EOFError, KeyboardInterrupt), between_questions:
        check.run(ask)
    save_model(check.learned, model)
    _report(check, as_json)
    certificate = check.learned.certificate
    is_audited = any(claim.method == "audit" for claim in certificate.claims)
    is_certified = check.next_row() is None and is_audited and certificate.certified
    raise typer.Exit(0 if is_certified else 1)


def _report(check: Audit, as_json: bool) -> None:
    labels, attempt = len(check.progress.labels), check.progress.attempt
    to_go = check.needed if check.next_row() else 0
    if as_json:
        figures = {"labels": labels, "attempt": attempt, "to_go": to_go}
        print(json.dumps(check.learned.summary | {"audit": figures}))
        return
    text = f"{counted(labels, 'row')} labelled"
    text += f"; at least {to_go:,} to go. Run the same command to resume" * bool(to_go)
    text += ".\nIf the program changed, fill the table again" * (attempt > 1)
    print(report_text(check.learned, more=[("Audit", text)]))
