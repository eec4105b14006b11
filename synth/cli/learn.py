"""`synth learn`."""

import json
import sys
from decimal import Decimal
from typing import Annotated

from typer import Option

from synth.api.grammar import dsl_of
from synth.api.run import Run, review_of
from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.asking import answers_to_write, learn_by_asking
from synth.cli.filling import fill_and_review
from synth.cli.findings import Findings
from synth.cli.prompts import refuse_standard_input
from synth.cli.screen import progress, warn, warn_if_uncompiled
from synth.datasets.from_tables import earlier_marks, table_dataset
from synth.errors import InputError, NoProgramError
from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.learning import learner
from synth.learning.diagnosis.rivals import top_rivals
from synth.learning.doubt.review import Review
from synth.learning.examples import Dataset
from synth.learning.learned import Learned
from synth.learning.parallel import cluster
from synth.learning.result import Result
from synth.learning.settings import Sample, Selector, Settings, SrmWeights
from synth.reports.explanation import explanation
from synth.reports.report import report_text
from synth.reports.suspects import write_suspects
from synth.storage.models import load_model, save_model
from synth.tables import ReadOptions, check_formats, open_table


def learn(
    file: o.File,
    target: o.Target = None,
    ignore: o.Ignore = None,
    empty: o.Empty = None,
    fill: Annotated[str | None, Option(metavar="OUT", help="Write the table, filled.")] = None,
    status: o.Status = False,
    why: o.Why = False,
    filled_by: Annotated[
        str | None, Option(metavar="MODEL.json", help="The model that filled FILE.")
    ] = None,
    refill: Annotated[
        bool, Option("--refill", help="No cell that has a status was corrected.")
    ] = False,
    save: Annotated[str | None, Option(metavar="MODEL.json", help="Store the model.")] = None,
    suspects: Annotated[str | None, Option(metavar="OUT", help="List the rows it misses.")] = None,
    ask: Annotated[bool, Option("--ask", help="Ask for the most telling labels.")] = False,
    top: Annotated[int, Option(metavar="K", min=0, help="List rivals that differ.")] = 0,
    explain: Annotated[bool, Option("--explain", help="Show each bound's arithmetic.")] = False,
    as_json: o.Json = False,
    grammar: o.GrammarName = "auto",
    operators: o.Operators = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    sample: Annotated[Sample | None, Option(help="How the labelled rows were chosen.")] = None,
    selector: Annotated[Selector, Option(help="What to minimise.")] = Selector.AUTO,
    srm_weights: o.Weights = SrmWeights.SQUARE,
    tolerance: Annotated[float | None, Option(help="Numbers this close count as right.")] = None,
    epsilon: o.Epsilon = 0.05,
    delta: o.Delta = 0.05,
    timeout: o.Timeout = 10.0,
    max_memory: o.MaxMemory = "4GB",
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    seed: o.Seed = 0,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    header: o.Header = None,
    sheet: o.Sheet = None,
    decimal: o.DecimalMark = None,
    skip: o.Skip = None,
) -> None:
    """Learn the last column from the others. Rows whose output is blank are unlabelled."""
    status = status or why
    _check_usage(file, fill, status, ask, sample)
    read = {"the grammar": grammar, "the operators": operators}
    check_outputs(file, {"--save": save, "--suspects": suspects}, {"--fill": fill}, read)
    check_formats(fill, suspects)
    settings = Settings(
        limits=Limits(max_size, max_bits),
        selector=selector,
        srm_weights=srm_weights,
        sample=Sample.TYPED if ask else sample,
        epsilon=epsilon,
        delta=delta,
        tolerance=None if tolerance is None else Decimal(repr(tolerance)),
        timeout=timeout,
        max_memory=o.memory_bytes(max_memory),
        jobs=jobs,
        seed=seed,
    )
    table = open_table(file, ReadOptions(encoding, delimiter, header, sheet, decimal, skip))
    dataset = table_dataset(table, target, ignore or (), empty)
    dsl = dsl_of(grammar, operators)
    warn_if_uncompiled()
    model = load_model(filled_by, dsl.functions) if filled_by else None
    screen = sys.stderr if "-" in (fill, save, suspects) else sys.stdout

    def search(examples: Dataset, settings: Settings) -> Result:
        with progress("Learning", timeout):
            return learner.learn(examples, dsl, settings)

    answers: dict[int, str] = {}
    with cluster(scheduler):
        run = Run(dataset, search, settings, warn, model, refill=refill, has_target=bool(target))
        if fill:
            run.check_refillable()
        dataset = run.dataset
        try:
            if ask:
                result = learn_by_asking(dataset, run.search, answers, empty)
            else:
                result = run.search(dataset)
        except NoProgramError as error:
            if as_json:
                print(
                    json.dumps({"program": None, "error_bound": None, **error.details}), file=screen
                )
            if target is None and len(dataset.columns) > 1:
                hint = f"The output is the last column, {dataset.target!r}; --target names another."
                error.args = (f"{error}\n{hint}",)
            raise
        if suspects:
            write_suspects(suspects, run.table, result)
    learned = run.learned(result)
    if save:
        save_model(learned, save)
    if fill:
        marks = earlier_marks(table, dataset.target, dataset.status_column, status=status)
        blanks = fill_and_review(
            table,
            fill,
            learned,
            status=status,
            why=why,
            marks=marks and marks._replace(corrections=run.fills.corrections),
            answers=answers_to_write(dataset, answers, empty),
            not_data=result.survey.not_data,
        )
    else:
        with progress("Weighing doubt"):
            blanks = review_of(learned, dataset.with_labels(answers), result.survey)
    findings = _findings(result, learned, blanks, top, explain, bool(fill))
    if account := run.account():
        findings.rows.insert(0, ("Corrected", account))
    summary = learned.summary | findings.json
    print(
        json.dumps(summary) if as_json else report_text(learned, findings.rows, findings.lines),
        file=screen,
    )


def _check_usage(
    file: str, fill: str | None, status: bool, ask: bool, sample: Sample | None
) -> None:
    if status and not fill:
        raise InputError("--status and --why add to the filled table, so each needs --fill OUT")
    if ask:
        refuse_standard_input(file)
        if sample is Sample.RANDOM:
            raise InputError("--ask chooses its rows, so they are not random; see `synth audit`")


def _findings(
    result: Result, learned: Learned, blanks: Review, top: int, explain: bool, filled: bool
) -> Findings:
    findings = Findings()
    if "halving" in result.details:
        findings.add_halving(result.details["halving"])
    if result.survey.blank:
        findings.add_review(blanks, learned.columns, filled=filled)
    if top:
        findings.add_rivals(top_rivals(result, top))
    if explain:
        findings.add_explanation(explanation(result, learned.figures.get("vc_dimension")))
    return findings
