"""A table that is being taught: label some cells, learn, look at the rest, and go round again."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial
from operator import itemgetter
from threading import Event
from typing import Any

from synth.api.filling import fill_and_review
from synth.api.grammar import Grammar, Operators, dsl_of
from synth.api.model import Model, load
from synth.api.outcome import Outcome
from synth.api.results import Filled, FilledRow, Report, Review, Stretch
from synth.api.run import Run, runs_on
from synth.api.table import Table, opened
from synth.arguments import one_of
from synth.datasets.from_tables import earlier_marks, table_datasets
from synth.datasets.python_values import python_datasets
from synth.datasets.shown_columns import with_shown_columns
from synth.errors import InputError, NoProgramError, SynthError, SynthWarning
from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.learning import learner
from synth.learning.curves.trade_off import Trade, trade_off
from synth.learning.diagnosis.rivals import Rival, top_rivals
from synth.learning.examples import Dataset
from synth.learning.learned import Learned
from synth.learning.outputs.sharing import learn_each, share_of
from synth.learning.result import Result
from synth.learning.selectors.proposals import Proposals
from synth.learning.settings import Sample, Selector, Settings, SrmWeights, checked_tolerance
from synth.operators.dsl import Dsl
from synth.reports.findings import learning_report
from synth.search.budget import DEFAULT_MEMORY, Stopped, cancellable


class Session:
    """Learns the `target` column or columns, by default the last, from the others.

    `data` is a file's path, a `Table`, a DataFrame, a list of dicts, or a list of tuples that end
    with the output. Rows whose output is missing are unlabelled. With `add`, a target that the
    data lacks is a new, blank column. `lookup` is a table in any of those forms, a list of them,
    or a dict of them by name. The other options mean what those of `synth learn` do;
    `max_memory` is in bytes, and those from `encoding` on are for files.

    Each warning is given once to `warn`, or else raised as a `SynthWarning`.
    """

    def __init__(
        self,
        data: Any,
        *,
        target: str | Sequence[str] | None = None,
        add: bool = False,
        ignore: Sequence[str] | None = None,
        lookup: Any = None,
        grammar: Grammar | str | os.PathLike[str] = "auto",
        operators: Operators = None,
        max_size: int | None = None,
        max_bits: int = DEFAULT_MAX_BITS,
        sample: str | None = None,
        selector: str = "auto",
        srm_weights: str = "square",
        epsilon: float = 0.05,
        delta: float = 0.05,
        tolerance: float | Decimal | str | None = None,
        empty: str | None = None,
        filled_by: Model | str | os.PathLike[str] | None = None,
        refill: bool = False,
        timeout: float = 10.0,
        max_memory: int = DEFAULT_MEMORY,
        jobs: int | None = None,
        seed: int = 0,
        warn: Callable[[str], None] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        sheet: str | None = None,
        decimal: str | None = None,
        skip: int | None = None,
    ) -> None:
        settings = Settings(
            limits=Limits(max_size, max_bits),
            selector=one_of(Selector, selector, "selector"),
            srm_weights=one_of(SrmWeights, srm_weights, "srm_weights"),
            sample=None if sample is None else one_of(Sample, sample, "sample"),
            epsilon=epsilon,
            delta=delta,
            tolerance=None if tolerance is None else checked_tolerance(tolerance),
            timeout=timeout,
            max_memory=max_memory,
            jobs=jobs,
            seed=seed,
        )
        targets, ignore = _names(target), _names(ignore)
        if isinstance(data, str | os.PathLike):
            data = Table(data, encoding, delimiter, header, sheet, decimal, skip)
        self._file = opened(data, {}) if isinstance(data, Table) else None
        if self._file:
            self._tables = table_datasets(self._file, targets, ignore, empty, add=add)
            if settings.sample is not Sample.RANDOM:
                self._tables = with_shown_columns(self._file, self._tables)
            self._types = ["str"] * len(self._tables)
        else:
            self._tables, self._types = python_datasets(data, targets, ignore, empty, add=add)
        self._settings, self._empty = share_of(settings, len(self._tables)), empty
        self._dsl = dsl_of(grammar, operators)
        if lookup is not None:
            self._dsl = _with_lookups(self._dsl, lookup, data if self._file else None)
        if filled_by is not None and not isinstance(filled_by, Model):
            filled_by = load(filled_by, self._dsl.functions)._reading(self._dsl.tables)
        self._filled_by, self._refill, self._has_target = filled_by, refill, bool(targets)
        self._on_warning, self._warned = warn or _raise_warning, set[str]()
        self._labels: dict[str, dict[int, str | None]] = {t: {} for t in self.targets}
        self._runs: list[Run] = []
        self._splits = _splits(self._tables)
        self._latest: Outcome | None = None

    @property
    def name(self) -> str:
        return self._tables[0].name

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that programs may read."""
        return self._tables[0].columns

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(table.target for table in self._tables)

    def label(self, line: int, output: str | None, target: str | None = None) -> None:
        """Make a cell an example, whatever it held; or with None, make it blank.

        `line` counts as in the file, or from 1 in other data. `target` may be left out where
        there is one. Such examples are chosen, not drawn, so they earn no bound.
        """
        if self._settings.sample is Sample.RANDOM:
            raise InputError("labels that you choose are not random; an audit draws its own")
        labels = self._labels[self._target(target)]
        if line not in self._lines:
            raise InputError(f"{self.name} has no row on line {line}")
        labels[line] = "" if output is not None and output == self._empty else output
        if self._latest:
            self._latest = self._outcome_of(self._latest.outputs, self._latest.results)

    def learn(self, cancel: Event | None = None) -> Model:
        """Learn from the labels as they stand. All else in the session then speaks of this model.

        Another thread may set `cancel`, which is as Ctrl-C: the best program so far is given.
        Raises `NoProgramError` where there is none, and the last model then stays.
        """
        is_chosen = any(self._labels.values())
        settings = replace(self._settings, sample=Sample.TYPED) if is_chosen else self._settings
        try:
            with cancellable(cancel):
                runs = self._begun()
                examples = self._examples()
                self._splits = _splits(examples)
                searches = {
                    r.target: partial(r.search, e) for r, e in zip(runs, examples, strict=True)
                }
                results = learn_each(searches, settings)
        except KeyboardInterrupt:
            if cancel is None or not cancel.is_set():
                raise
            details = {"stopped": Stopped.INTERRUPTED.value}
            raise NoProgramError("The search was cancelled.", details) from None
        self._latest = self._outcome_of(
            list(map(Run.learned, runs, results, examples, self._types)), results
        )
        return self.model

    def use(self, model: Model) -> None:
        """Speak of what an audit has made of the model, without learning again."""
        if model.targets != self.targets:
            raise InputError(f"the model is not one of {', '.join(self.targets)}")
        self._latest = self._outcome_of(model._outputs, self._outcome.results)

    @property
    def model(self) -> Model:
        return Model(*self._outcome.outputs)

    def rows(self) -> Iterator[FilledRow]:
        """Every row in order, lazily: each example as typed, and each other cell as predicted."""
        return self._outcome.rows()

    def stretches(self) -> Iterator[Stretch]:
        """The same by column, some thousands of rows at a time, which is several times quicker."""
        return self._outcome.stretches()

    def review(self) -> Review:
        """The blank rows by status and by kind, and the one to label next."""
        return self._outcome.review()

    def rivals(self, most: int = 3, target: str | None = None) -> list[Rival]:
        """Runners-up that really differ, each with a row that shows it."""
        outcome, output = self._outcome, self.targets.index(self._target(target))
        result = outcome.results[output]
        is_winner = result.hypothesis == outcome.outputs[output].hypothesis
        return top_rivals(result, most) if is_winner else []

    def trade_off(self, most: int = 12, target: str | None = None) -> list[Trade]:
        """Programs that no shorter one matches, with the chosen one. Typed examples have none."""
        return trade_off(self._outcome.results[self.targets.index(self._target(target))], most)

    def corrections(self) -> list[str]:
        """In a table that was filled before, what was made of each output's cells."""
        return [account for run in self._begun() if (account := run.account())]

    def check_fillable(self) -> None:
        """Raises `InputError` where filling could overwrite a correction."""
        for run in self._begun():
            run.check_refillable()

    def fill(
        self,
        destination: str | os.PathLike[str],
        *,
        status: bool = False,
        why: bool = False,
        formulas: bool = False,
    ) -> Filled:
        """Write the file with its labels and predictions, as `learn --fill` does."""
        if self._file is None:
            raise InputError("only a file can be filled; for other data, use the model's `predict`")
        self.check_fillable()
        outcome, status = self._outcome, status or why
        earlier = next(filter(None, (table.status_column for table in self._tables)), None)
        marks = earlier_marks(self._file, self.targets, earlier, status=status)
        corrected = {line for run in self._runs for line in run.fills.corrections}
        filled, outcome.table_review = fill_and_review(
            self._file,
            os.fspath(destination),
            outcome.outputs,
            status=status,
            why=why,
            formulas=formulas,
            jobs=self._settings.jobs,
            marks=marks and marks._replace(corrections=corrected),
            answers=outcome.answers(self._empty or ""),
            retyped=outcome.labels if any(outcome.labels) else (),
            not_data=outcome.not_data,
        )
        outcome.is_filled = True
        return filled

    def write_suspects(self, destination: str | os.PathLike[str]) -> None:
        """List the examples that the model misses, as `learn --suspects` does."""
        from synth.reports.suspects import write_suspects

        write_suspects(os.fspath(destination), self._tables, self._outcome.results)

    def report(self, *, top: int = 0, explain: bool = False) -> Report:
        """As `synth learn` prints it."""
        outcome = self._outcome
        text, summary = learning_report(
            outcome.outputs,
            outcome.results,
            outcome.table_review,
            self.corrections(),
            top=top,
            explain=explain,
            filled=outcome.is_filled,
        )
        return Report(text, summary)

    def plot(self, path: str | os.PathLike[str], *, top: int = 12) -> None:
        """Draw the trade of length against error, for up to `top` programs beside the chosen."""
        from synth.reports.curve_plot import check_plot, plot_trade_off

        check_plot(os.fspath(path))
        trades = {target: self.trade_off(top, target) for target in self.targets}
        if not all(trades.values()):
            raise InputError("--plot needs a random sample: typed examples have no error to trade")
        plot_trade_off(trades, os.fspath(path))

    @cached_property
    def _lines(self) -> set[int]:
        rows = self._file.rows() if self._file else self._tables[0].records()
        return set(map(itemgetter(0), rows))

    @property
    def _outcome(self) -> Outcome:
        if self._latest is None:
            raise SynthError("nothing has been learned yet: call `learn` first")
        return self._latest

    def _outcome_of(self, outputs: Sequence[Learned], results: Sequence[Result]) -> Outcome:
        return Outcome(outputs, results, self._examples(), list(map(dict, self._labels.values())))

    def _examples(self) -> list[Dataset]:
        return [run.dataset.with_labels(dict(self._labels[run.target])) for run in self._begun()]

    def _begun(self) -> list[Run]:
        """Telling corrections from fills may take a search, so it waits until it is needed."""
        self._runs = self._runs or runs_on(
            self._tables,
            self._search,
            self._settings,
            self._warn,
            self._filled_by._runnable if self._filled_by else (),
            refill=self._refill,
            has_target=self._has_target,
        )
        return self._runs

    def _search(self, examples: Dataset, settings: Settings) -> Result:
        return learner.learn(examples, self._dsl, settings, self._splits.get(examples.target))

    def _target(self, name: str | None) -> str:
        if name in self.targets or (name is None and len(self.targets) == 1):
            return name or self.targets[0]
        raise InputError(f"the target must be one of {', '.join(self.targets)}, not {name!r}")

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._on_warning(message)


def _with_lookups(dsl: Dsl, lookup: Any, beside: Table | None) -> Dsl:
    from synth.api.lookups import lookup_tables
    from synth.learning.lookups.grammar import with_lookups

    tables = lookup_tables(lookup, beside)
    return with_lookups(dsl, tables) if tables else dsl


def _splits(outputs: Sequence[Dataset]) -> Mapping[str, Proposals]:
    if len(outputs) < 2:
        return {}
    from synth.learning.outputs.splits import split_sketches

    return split_sketches(outputs)


def _raise_warning(message: str) -> None:
    warnings.warn(message, SynthWarning, stacklevel=2)


def _names(given: Any) -> list[str]:
    """A DataFrame's columns may be named by numbers."""
    if given is None:
        return []
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))
