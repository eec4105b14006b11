"""`synth curve`."""

import json
import re
from typing import Annotated

from typer import Argument, Option

from synth.api import Table, theory
from synth.api.choices import DEFAULT_MAX_BITS, Selector, SrmWeights, cluster
from synth.cli import options as o
from synth.cli.screen import progress
from synth.errors import InputError


def curve(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="A table to sample.")] = None,
    program: Annotated[str | None, Option(metavar="TEXT", help="Or a program to learn.")] = None,
    columns: o.Columns = None,
    target: o.Target = None,
    ignore: o.Ignore = None,
    empty: o.Empty = None,
    grammar: o.GrammarName = "auto",
    operators: o.Operators = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    selector: Annotated[list[Selector] | None, Option(help="May repeat.  [default: erm]")] = None,
    srm_weights: o.Weights = SrmWeights.SQUARE,
    sizes: Annotated[
        str, Option(metavar="N,N,…", help="Of the samples.")
    ] = "5,10,20,50,100,200,500",
    trials: Annotated[int, Option(metavar="N", min=1, help="At each size.")] = 20,
    noise: Annotated[float, Option(metavar="SHARE", help="Of labels made wrong.")] = 0.0,
    delta: o.Delta = 0.05,
    table: Annotated[str | None, Option(metavar="OUT.csv", help="Write the figures.")] = None,
    plot: Annotated[str | None, Option(metavar="OUT.png", help="Draw them.")] = None,
    as_json: o.Json = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For each trial.")] = 10.0,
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
    """Measure true error against the bounds as the sample grows."""
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*(,\s*[0-9]{1,9}\s*)*", sizes):
        raise InputError(f"--sizes must list whole numbers, as 10,100 does, not {sizes!r}")
    selectors, sample_sizes = selector or [Selector.ERM], list(map(int, sizes.split(",")))
    points: list[object] = []
    wanted = len(set(selectors)) * len(set(sample_sizes))
    with cluster(scheduler), progress("Running trials", wanted, lambda: len(points)):
        report = theory.curve(
            file and Table(file, encoding, delimiter, header, sheet, decimal, skip),
            program=program,
            columns=o.column_types(columns),
            target=target,
            ignore=ignore,
            empty=empty,
            grammar=grammar,
            operators=operators,
            max_size=max_size,
            max_bits=max_bits,
            selector=selectors,
            srm_weights=srm_weights,
            sizes=sample_sizes,
            trials=trials,
            noise=noise,
            delta=delta,
            table=table,
            plot=plot,
            timeout=timeout,
            jobs=jobs,
            seed=seed,
            on_point=points.append,
        )
    print(json.dumps(points) if as_json else report)
