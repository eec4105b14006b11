"""`synth.learn`."""

import os
import warnings
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Any, TypeVar

from synth.api.grammar import Grammar, Operators, dsl_of
from synth.api.model import Model, load
from synth.api.run import Run
from synth.arguments import exact_number
from synth.datasets.from_tables import table_dataset
from synth.datasets.python_values import python_dataset
from synth.errors import InputError, SynthWarning
from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.learning import learner
from synth.learning.settings import Sample, Selector, Settings, SrmWeights
from synth.search.budget import DEFAULT_MEMORY
from synth.tables import ReadOptions, open_table

Option = TypeVar("Option", bound=StrEnum)


def learn(
    data: Any,
    *,
    target: str | None = None,
    ignore: Sequence[str] | None = None,
    grammar: Grammar | str | os.PathLike[str] = "auto",
    operators: Operators = None,
    max_size: int | None = None,
    max_bits: int = DEFAULT_MAX_BITS,
    sample: str | None = None,
    selector: str = "auto",
    srm_weights: str = "square",
    epsilon: float = 0.05,
    delta: float = 0.05,
    tolerance: float | Decimal | None = None,
    empty: str | None = None,
    filled_by: Model | str | os.PathLike[str] | None = None,
    refill: bool = False,
    timeout: float = 10.0,
    max_memory: int = DEFAULT_MEMORY,
    jobs: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
) -> Model:
    """Learn the `target` column, by default the last, from the others.

    `data` is a file's path, a DataFrame, a list of dicts, or a list of tuples that end with the
    output. Rows whose output is missing are unlabelled. The options mean what those of
    `synth learn` do; `max_memory` is in bytes, and those from `encoding` on are for files.

    Raises `InputError` for bad input, and `NoProgramError` where nothing explains the labels.
    The warnings of `synth learn` come as `SynthWarning`.
    """
    settings = Settings(
        limits=Limits(max_size, max_bits),
        selector=_one_of(Selector, selector, "selector"),
        srm_weights=_one_of(SrmWeights, srm_weights, "srm_weights"),
        sample=None if sample is None else _one_of(Sample, sample, "sample"),
        epsilon=epsilon,
        delta=delta,
        tolerance=None if tolerance is None else exact_number("tolerance", tolerance),
        timeout=timeout,
        max_memory=max_memory,
        jobs=jobs,
        seed=seed,
    )
    ignore = [ignore] if isinstance(ignore, str) else ignore or ()
    if isinstance(data, str | os.PathLike):
        table = open_table(
            os.fspath(data), ReadOptions(encoding, delimiter, header, sheet, decimal, skip)
        )
        dataset, output_type = table_dataset(table, target, ignore, empty), "str"
    else:
        dataset, output_type = python_dataset(data, target, ignore, empty)
    dsl = dsl_of(grammar, operators)
    if filled_by is not None and not isinstance(filled_by, Model):
        filled_by = load(filled_by, dsl.functions)
    messages: list[str] = []
    try:
        run = Run(
            dataset,
            lambda examples, settings: learner.learn(examples, dsl, settings),
            settings,
            messages.append,
            filled_by._learned if filled_by else None,
            refill=refill,
            has_target=target is not None,
        )
        model = Model(run.learned(run.search(run.dataset), output_type))
        if run.fills.corrections:
            messages.append(f"in {dataset.name}, {run.account()}")
        return model
    finally:
        for message in messages:
            warnings.warn(message, SynthWarning, stacklevel=2)


def _one_of(options: type[Option], value: str, name: str) -> Option:
    try:
        return options(value)
    except ValueError:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}") from None
