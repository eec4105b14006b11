"""`synth.bound` and `synth.curve`: learning theory for a class, without a table to fill."""

import os
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random
from typing import Any

from synth.api.grammar import ColumnTypes, Grammar, Operators, bound_grammar, dsl_of
from synth.api.results import Report
from synth.api.table import is_file, opened
from synth.arguments import number, one_of, whole_number
from synth.atomic import check_outputs
from synth.datasets.from_tables import table_dataset
from synth.datasets.python_values import input_names, python_cells, python_datasets, to_cell
from synth.errors import InputError, SynthWarning
from synth.language.counting import PATIENT, class_size
from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.language.types import Row
from synth.learning.curves import population
from synth.learning.curves.curve import Point, measure
from synth.learning.curves.trials import Experiment
from synth.learning.examples import KEPT_LABELLED, Example, salted_random, survey
from synth.learning.planning import class_sizes, growth, sample_sizes
from synth.learning.settings import (
    Selector,
    Settings,
    SrmWeights,
    check_probability,
    checked_limits,
)
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.reports.curve_plot import check_plot, plot_curve
from synth.reports.theory import bound_text, curve_cells, curve_text, growth_figures
from synth.search.budget import SECOND
from synth.tables import check_formats, write_table

GrammarLike = Grammar | str | os.PathLike[str]
ASCII = 128
GROWTH_WORK = 5 * SECOND


def bound(
    class_size: int | str | None = None,
    *,
    characters: int | None = None,
    alphabet: int = ASCII,
    vc_dimension: int | None = None,
    grammar: GrammarLike | None = None,
    operators: Operators = None,
    columns: ColumnTypes = None,
    points: Any = None,
    max_size: int | None = None,
    max_bits: int = DEFAULT_MAX_BITS,
    rows: int | None = None,
    misses: int = 0,
    epsilon: float = 0.05,
    delta: float = 0.05,
    warn: Callable[[str], None] | None = None,
) -> Report:
    """How many random examples a class needs, as `synth bound` tells.

    The class is given by its size, which may be text such as `"3^10+1"`; as the programs of up to
    so many `characters`; by its `vc_dimension`; or as a `grammar`. `points` are rows, in any form
    that `synth.learn` takes, on which to find a grammar's growth function and a shattered set.
    With `rows`, the report adds the error bounds after that many examples and `misses`.
    """
    epsilon, delta = number("epsilon", epsilon), number("delta", delta)
    check_probability("epsilon", epsilon)
    check_probability("delta", delta)
    limits = checked_limits(max_size, max_bits)
    ways = sum(way is not None for way in (class_size, characters, grammar))
    if ways > 1 or (not ways and vc_dimension is None):
        raise InputError("give one of --class-size, --characters, --grammar and --vc-dimension")
    if points is not None and grammar is None:
        raise InputError("--points needs the --grammar whose programs label them")
    if misses and rows is None:
        raise InputError("--misses needs the --rows that they were counted on")
    planned = sample_sizes.Class()
    figures: dict[str, Any] = {}
    if grammar is not None:
        dsl = dsl_of(grammar, operators)
        names, cells = _points(points, columns) if points is not None else ((), [])
        language = bound_grammar(dsl, columns or names)
        if not language.columns.names and any(t.is_column for t in language.terminals.values()):
            message = "without --columns, only the programs that read no column are counted"
            warn(message) if warn else warnings.warn(message, SynthWarning, stacklevel=2)
        planned = sample_sizes.class_of(dsl, language, limits)
        if points is not None:
            semantics = Semantics(language, dsl.operators)
            found = growth.shatter(semantics, limits, cells, GROWTH_WORK)
            figures = growth_figures(found, language, cells)
    elif characters is not None:
        lengths = whole_number("characters", characters), whole_number("alphabet", alphabet)
        planned = sample_sizes.Class(class_sizes.texts_up_to(*lengths), is_exact=False)
    elif class_size is not None:
        size = class_size if isinstance(class_size, str) else whole_number("class_size", class_size)
        planned = sample_sizes.Class(class_sizes.evaluated(size))
    if vc_dimension is not None:
        planned = planned._replace(dimension=whole_number("vc_dimension", vc_dimension))
    figures = planned.sample_sizes(epsilon, delta) | figures | {"epsilon": epsilon, "delta": delta}
    if rows is not None:
        counts = whole_number("rows", rows), whole_number("misses", misses)
        figures |= planned.error_bounds(*counts, delta)
    return Report(bound_text(figures), figures)


def _points(points: Any, columns: ColumnTypes) -> tuple[Sequence[str], list[Row]]:
    """Of a table, the named columns or else all. A tuple is in the columns' order."""
    wanted = [columns] if isinstance(columns, str) else list(columns or ())
    if is_file(points):
        table = opened(points, {})
        names, found = list(table.columns), table.rows()
    elif isinstance(points, Sequence | range) and points and not isinstance(points[0], dict):
        tuples = [point if isinstance(point, tuple) else (point,) for point in points]
        names = wanted or input_names(len(tuples[0]))
        if any(len(point) != len(names) for point in tuples):
            raise InputError(f"each point needs a value for each of {', '.join(names)}")
        found = enumerate(tuple(map(to_cell, point)) for point in tuples)
    else:
        names, found = python_cells(points)
    if absent := [name for name in wanted if name not in names]:
        raise InputError(f"the points have no column {absent[0]!r}; theirs are {', '.join(names)}")
    positions = [names.index(name) for name in wanted or names]
    kept = islice(found, growth.MOST_POINTS + 1)
    return wanted or names, [tuple(row[at] for at in positions) for _, row in kept]


def curve(
    data: Any = None,
    *,
    program: str | None = None,
    columns: ColumnTypes = None,
    target: str | None = None,
    ignore: Sequence[str] | None = None,
    empty: str | None = None,
    grammar: GrammarLike = "auto",
    operators: Operators = None,
    max_size: int | None = None,
    max_bits: int = DEFAULT_MAX_BITS,
    selector: str | Sequence[str] = "erm",
    srm_weights: str = "square",
    sizes: Sequence[int] = (5, 10, 20, 50, 100, 200, 500),
    trials: int = 20,
    noise: float = 0.0,
    delta: float = 0.05,
    table: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
    seed: int = 0,
    on_point: Callable[[Point], None] = lambda _: None,
) -> Report:
    """True error against the bounds as the sample grows, as `synth curve` measures it.

    Samples are drawn from `data`, or from random rows that the `program` labels. The summary's
    `points` has a dict for each selector and size; `on_point` is given each as it is measured.
    """
    weights = one_of(SrmWeights, srm_weights, "srm_weights")
    limits, rng = Limits(max_size, max_bits), salted_random(seed, "population")
    settings = Settings(
        limits, srm_weights=weights, delta=delta, timeout=timeout, jobs=jobs, seed=seed
    )
    named = dict.fromkeys([selector] if isinstance(selector, str) else selector)
    selectors = [one_of(Selector, name, "selector") for name in named]
    sizes = sorted({whole_number("sizes", size) for size in sizes})
    _check_curve(data, program, noise, selectors, sizes, trials)
    source = opened(data, {}) if is_file(data) else None
    table, plot = (None if path is None else os.fspath(path) for path in (table, plot))
    check_outputs(source.name if source else "-", {"--table": table, "--plot": plot}, in_place={})
    check_formats(table)
    if plot:
        check_plot(plot)
    dsl = dsl_of(grammar, operators)
    if program is not None:
        names, examples = _generated(dsl, program, columns, settings.limits, rng)
    else:
        if source:
            dataset = table_dataset(source, target, ignore or (), empty)
        else:
            (dataset,), _ = python_datasets(
                data, [target] if target else [], ignore or (), empty, add=False
            )
        names, examples = dataset.columns, survey(dataset, seed).shuffled
        if not examples:
            raise InputError(f"{dataset.name} has no labelled rows")
    task = Task(dsl, names, settings)
    experiment = Experiment(
        task,
        population.with_noise(examples, noise, rng),
        class_size(task.grammar, settings.limits, PATIENT).programs,
        sample_sizes.vc_dimension_of(dsl, task.grammar),
        realizable=program is not None and not noise,
    )
    points = []
    for point in measure(experiment, selectors, sizes, trials):
        points.append(point)
        on_point(point)
    if table:
        write_table(table, *curve_cells(points))
    if plot:
        subject = program or dataset.name
        title = f"{subject}: {dsl.syntax.name}, noise {noise:g}, δ = {delta:g}"
        plot_curve(points, title, plot)
    return Report(curve_text(points), {"points": points})


def _check_curve(
    data: Any,
    program: str | None,
    noise: float,
    selectors: list[Selector],
    sizes: list[int],
    trials: int,
) -> None:
    if (data is None) == (program is None):
        raise InputError("give either a FILE to sample, or --program with --columns")
    if not 0 <= number("noise", noise) < 1:
        raise InputError(f"--noise must be from 0 up to 1, not {noise:g}")
    if noise and Selector.HALVING in selectors:
        raise InputError("halving needs a program that is always right, so it cannot take --noise")
    if not sizes or not 1 <= sizes[0] <= sizes[-1] <= KEPT_LABELLED:
        raise InputError(f"--sizes must list numbers from 1 to {KEPT_LABELLED}")
    if whole_number("trials", trials) < 1 or not selectors:
        raise InputError("a curve needs a selector, and a trial or more")


def _generated(
    dsl: Dsl, text: str, columns: ColumnTypes, limits: Limits, rng: Random
) -> tuple[tuple[str, ...], list[Example]]:
    from synth.language.parser import Parser

    grammar = bound_grammar(dsl, columns)
    program = Parser(grammar).parse(text)
    if not grammar.admits(program, limits):
        raise InputError(
            f"the program has {program.size} nodes and {grammar.bits(program)} bits, so it is "
            "outside the class: raise --max-size or --max-bits"
        )
    examples = population.generated(Semantics(grammar, dsl.operators), program, rng)
    return grammar.columns.names, examples
