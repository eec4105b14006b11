"""`synth learn`."""

import json
import sys
from typing import Annotated

from typer import Option

from synth.api import Model, Session, Table
from synth.api.choices import (
    DEFAULT_MAX_BITS,
    Sample,
    Selector,
    SrmWeights,
    check_formats,
    check_plot,
    cluster,
)
from synth.api.filling import check_formulas_fit
from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.prompts import refuse_standard_input
from synth.cli.screen import progress, tell_of, warn, warn_if_uncompiled
from synth.errors import InputError, NoProgramError


def learn(
    file: o.File,
    target: o.Targets = None,
    ignore: o.Ignore = None,
    lookup: o.Lookups = None,
    empty: o.Empty = None,
    fill: Annotated[str | None, Option(metavar="OUT", help="Write the table, filled.")] = None,
    status: o.Status = False,
    why: o.Why = False,
    formulas: o.Formulas = False,
    filled_by: Annotated[
        str | None, Option(metavar="MODEL.json", help="The model that filled FILE.")
    ] = None,
    refill: Annotated[
        bool, Option("--refill", help="No cell that has a status was corrected.")
    ] = False,
    save: Annotated[str | None, Option(metavar="MODEL.json", help="Store the model.")] = None,
    suspects: Annotated[str | None, Option(metavar="OUT", help="List the rows it misses.")] = None,
    ask: Annotated[bool, Option("--ask", help="Ask for the most telling labels.")] = False,
    top: Annotated[int, Option(metavar="K", min=0, help="List rivals, and shorter rules.")] = 0,
    plot: Annotated[
        str | None, Option(metavar="OUT.png", help="Draw error against length.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show each bound's arithmetic.")] = False,
    as_json: o.Json = False,
    grammar: o.GrammarName = "auto",
    operators: o.Operators = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    sample: Annotated[Sample | None, Option(help="How the labelled rows were chosen.")] = None,
    selector: Annotated[Selector, Option(help="What to minimise.")] = Selector.AUTO,
    srm_weights: o.Weights = SrmWeights.SQUARE,
    tolerance: Annotated[
        str | None, Option(help="Numbers this close count as right: 0.05, or 2%.")
    ] = None,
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
    read = {"the grammar": grammar, "the operators": operators, **o.lookup_files(lookup, file)}
    check_outputs(
        file, {"--save": save, "--suspects": suspects, "--plot": plot}, {"--fill": fill}, read
    )
    check_formats(fill, suspects)
    if formulas:
        check_formulas_fit(fill)
    table = Table(file, encoding, delimiter, header, sheet, decimal, skip)
    if plot:
        check_plot(plot)
    session = Session(
        table,
        target=target,
        ignore=ignore,
        lookup=lookup,
        empty=empty,
        filled_by=filled_by,
        refill=refill,
        grammar=grammar,
        operators=operators,
        max_size=max_size,
        max_bits=max_bits,
        sample=Sample.TYPED if ask else sample,
        selector=selector,
        srm_weights=srm_weights,
        tolerance=tolerance,
        epsilon=epsilon,
        delta=delta,
        timeout=timeout,
        max_memory=o.memory_bytes(max_memory),
        jobs=jobs,
        seed=seed,
        warn=warn,
    )
    warn_if_uncompiled()
    screen = sys.stderr if "-" in (fill, save, suspects) else sys.stdout

    def search() -> Model:
        with progress("Learning", timeout):
            if fill:
                session.check_fillable()
            return session.learn()

    with cluster(scheduler):
        try:
            search()
        except NoProgramError as error:
            if as_json:
                figures = {"program": None, "error_bound": None, **error.details}
                print(json.dumps(figures), file=screen)
            if not target and len(session.inputs) > 1:
                hint = f"The output is the last column, {session.targets[0]!r}"
                error.args = (f"{error}\n{hint}; --target names another.",)
            raise
        if ask:
            from synth.cli.asking import ask_and_learn

            ask_and_learn(session, search, empty)
        if suspects:
            session.write_suspects(suspects)
    if save:
        session.model.save(save)
    if fill:
        with progress("Filling", 1, lambda: table.progress):
            filled = session.fill(fill, status=status, why=why, formulas=formulas)
        tell_of(filled)
    with progress("Weighing doubt", 1, lambda: table.progress):
        report = session.report(top=top, explain=explain)
    print(json.dumps(report.summary) if as_json else report, file=screen)
    if plot:
        session.plot(plot, top=top) if top else session.plot(plot)


def _check_usage(
    file: str, fill: str | None, status: bool, ask: bool, sample: Sample | None
) -> None:
    if status and not fill:
        raise InputError("--status and --why add to the filled table, so each needs --fill OUT")
    if ask:
        refuse_standard_input(file)
        if sample is Sample.RANDOM:
            raise InputError("--ask chooses its rows, so they are not random; see `synth audit`")
