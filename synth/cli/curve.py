"""`synth curve`."""

import json
import random
import re
from typing import Annotated, Any

from typer import Argument, Option

from synth.api.grammar import bound_grammar, dsl_of
from synth.atomic import check_outputs
from synth.cli import options as o
from synth.cli.screen import progress
from synth.datasets.from_tables import table_dataset
from synth.errors import InputError
from synth.language.counting import PATIENT, class_size
from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.learning.curves import population
from synth.learning.curves.curve import Point
from synth.learning.curves.curve import curve as measure
from synth.learning.curves.trials import Experiment
from synth.learning.examples import KEPT_LABELLED, Example, salted_random, survey
from synth.learning.parallel import cluster
from synth.learning.planning.sample_sizes import vc_dimension_of
from synth.learning.settings import Selector, Settings, SrmWeights
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.reports.curve_plot import BOUNDS, check_plot, plot_curve
from synth.tables import ReadOptions, check_formats, open_table, write_table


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
    limits, rng = Limits(max_size, max_bits), salted_random(seed, "population")
    settings = Settings(
        limits, srm_weights=srm_weights, delta=delta, timeout=timeout, jobs=jobs, seed=seed
    )
    selectors, sample_sizes = list(dict.fromkeys(selector or [Selector.ERM])), _sizes(sizes)
    _check_usage(file, program, noise, selectors)
    check_outputs(file or "-", {"--table": table, "--plot": plot}, in_place={})
    check_formats(table)
    if plot:
        check_plot(plot)
    dsl = dsl_of(grammar, operators)
    if file is None:
        names, examples = _generated(dsl, program or "", o.column_types(columns), limits, rng)
    else:
        source = open_table(file, ReadOptions(encoding, delimiter, header, sheet, decimal, skip))
        dataset = table_dataset(source, target, ignore or (), empty)
        names, examples = dataset.columns, survey(dataset, seed).shuffled
        if not examples:
            raise InputError(f"{dataset.name} has no labelled rows")
    task = Task(dsl, names, settings)
    with progress("Counting programs"):
        programs = class_size(task.grammar, limits, PATIENT).programs
    experiment = Experiment(
        task,
        population.with_noise(examples, noise, rng),
        programs,
        vc_dimension_of(dsl, task.grammar),
        realizable=file is None and not noise,
    )
    points: list[Point] = []
    wanted = len(selectors) * len(sample_sizes)
    with cluster(scheduler), progress("Running trials", wanted, lambda: len(points)):
        points.extend(measure(experiment, selectors, sample_sizes, trials))
    if table:
        keys = list(dict.fromkeys(key for point in points for key in point))
        write_table(table, keys, ([_cell(point.get(key)) for key in keys] for point in points))
    if plot:
        plot_curve(points, f"{program or file}: {grammar}, noise {noise:g}, δ = {delta:g}", plot)
    print(json.dumps(points) if as_json else _screen(points))


def _check_usage(
    file: str | None, program: str | None, noise: float, selectors: list[Selector]
) -> None:
    if (file is None) == (program is None):
        raise InputError("give either a FILE to sample, or --program with --columns")
    if not 0 <= noise < 1:
        raise InputError(f"--noise must be from 0 up to 1, not {noise:g}")
    if noise and Selector.HALVING in selectors:
        raise InputError("halving needs a program that is always right, so it cannot take --noise")


def _sizes(text: str) -> list[int]:
    sizes = [int(n) if re.fullmatch(r"\s*[0-9]{1,9}\s*", n) else 0 for n in text.split(",")]
    if not all(1 <= size <= KEPT_LABELLED for size in sizes):
        raise InputError(f"--sizes must list numbers from 1 to {KEPT_LABELLED}, not {text!r}")
    return sorted(set(sizes))


def _generated(
    dsl: Dsl, text: str, columns: dict[str, str], limits: Limits, rng: random.Random
) -> tuple[tuple[str, ...], list[Example]]:
    from synth.language.parser import Parser

    grammar = bound_grammar(dsl, columns)
    program = Parser(grammar).parse(text)
    if not grammar.admits(program, limits):
        raise InputError(
            f"the program has {program.size} nodes and {grammar.bits(program)} bits, so it is "
            "outside the class: raise --max-size or --max-bits"
        )
    return tuple(columns), population.generated(Semantics(grammar, dsl.operators), program, rng)


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)


def _screen(points: list[Point]) -> str:
    lines = [_screen_cells(point) for point in points]
    header = list(dict.fromkeys(name for line in lines for name in line))
    grid = [header, *([line.get(name, "") for name in header] for line in lines)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    table = "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in grid)
    return f"{table}\n\nMeans over the trials. In brackets: how many of them exceeded that bound."


def _screen_cells(point: Point) -> dict[str, str]:
    shown = ("selector", "rows", "trials", "training_error", "true_error")
    cells = {key.replace("_", " "): _cell(point.get(key)) for key in shown}
    for name, title in BOUNDS.items():
        if f"{name}_bound" in point:
            cells[title] = f"{point[f'{name}_bound']:.4f} ({point[f'{name}_exceeded']})"
    if "mistakes" in point:
        cells["mistakes"] = f"{point['mistakes']:.2f}"
        cells["most/lg|H|"] = f"{point['most_mistakes']}/{point['mistake_bound']}"
    return cells
