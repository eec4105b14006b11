"""A learned program as users hold it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from synth.api.filling import apply_model, columns_read, inputs_picker
from synth.api.grammar import Operators, functions_of
from synth.api.results import Filled, Report
from synth.api.table import File, Table, is_file, opened
from synth.datasets.from_tables import model_dataset, picked_rows
from synth.datasets.python_values import (
    from_cell,
    input_values,
    is_frame,
    is_missing,
    python_rows,
    series_dtype,
    to_cell,
)
from synth.datasets.shown_columns import source_of, with_shown_cells
from synth.errors import InputError
from synth.language.types import Row
from synth.learning.certification.certificate import Certificate
from synth.learning.doubt.verdicts import Status, Verdict
from synth.learning.hypothesis import agrees
from synth.learning.learned import Learned
from synth.learning.lookups.grammar import headers_of, table_columns
from synth.learning.outputs.reviewing import row_verdict
from synth.learning.outputs.sharing import whole_row_certificate
from synth.learning.settings import check_probability
from synth.operators.lookups import Tables
from synth.operators.user import Functions
from synth.reports.outputs import (
    outputs_heading,
    outputs_lines,
    outputs_program,
    outputs_summary,
    outputs_text,
)
from synth.reports.report import aligned, rule_text
from synth.tables.layout import name_key

Inputs = Sequence[Row | None]
"""A row for each output; None where a value that it reads is missing, as it was in no example."""

_MISSING = Verdict(None, Status.FAILED, "a value that the rule reads is missing")


class Model:
    """A program for each target, with a certificate. Get one from `synth.learn` or `synth.load`.

    Predictions have the Python type that the labels had, and are None where the program fails or
    an input that it reads is missing. With several targets, each is a dict by target.
    """

    def __init__(self, *outputs: Learned) -> None:
        self._outputs = outputs
        self._reads_lists = any(learned.evidence.has_lists for learned in outputs)

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(learned.target for learned in self._outputs)

    def __getitem__(self, target: str) -> "Model":
        """The model of one target."""
        return Model(dict(zip(self.targets, self._outputs, strict=True))[target])

    @property
    def program(self) -> str:
        return outputs_program(self._outputs)

    @property
    def rule(self) -> str:
        """As the report shows it: `target = …`, on a line for each."""
        return "\n".join(rule_text(learned.target, learned.hypothesis) for learned in self._outputs)

    @property
    def certificate(self) -> Certificate:
        """With several targets, it bounds the share of rows that have any wrong cell."""
        return whole_row_certificate([learned.certificate for learned in self._outputs])

    @property
    def summary(self) -> dict[str, Any]:
        """The figures that `synth learn --json` prints."""
        return outputs_summary(self._outputs, [learned.summary for learned in self._outputs])

    def with_lookup(self, lookup: Any, beside: Table | None = None) -> "Model":
        """The same programs, reading these tables: any that have the columns which they read."""
        from synth.api.lookups import lookup_tables

        return self._reading(lookup_tables(lookup, beside))

    def __call__(self, /, *values: Any, **cells: Any) -> Any:
        """The output for one row: its inputs in order, by name, or as one dict or Series."""
        return self._prediction(self._inputs(cells or (values[0] if len(values) == 1 else values)))

    def predict(self, rows: Any, **reading: Any) -> Any:
        """A list for a file or for dicts, tuples or values; for pandas, a Series or a DataFrame.

        `reading` holds `synth.learn`'s options for files, such as `encoding`.
        """
        found = list(map(self._prediction, self._rows(rows, reading)))
        if len(self._outputs) == 1 or not _is_pandas(rows):
            return _like(rows, found, self.targets[0])
        import pandas as pd

        return pd.concat([_like(rows, [row[t] for row in found], t) for t in self.targets], axis=1)

    def status(self, rows: Any, **reading: Any) -> Any:
        """As `predict`, giving `sure`, `ambiguous`, `unfamiliar` or `failed` for each row."""
        return _like(rows, [str(v.status) for v in self._verdicts(rows, reading)], "status")

    def why(self, rows: Any, **reading: Any) -> Any:
        """As `predict`, giving the reason that each row is in doubt; empty where it is sure."""
        return _like(rows, [str(v.reason) for v in self._verdicts(rows, reading)], "why")

    def agrees(self, output: str | None, label: str) -> bool:
        """Whether an output counts as right: it is the label, or within the tolerance of it."""
        return agrees(output, label, self._outputs[0].settings.tolerance)

    def fill(
        self,
        file: File,
        destination: str | os.PathLike[str],
        *,
        status: bool = False,
        why: bool = False,
        rename: Mapping[str, str] | None = None,
        jobs: int | None = None,
        formulas: bool = False,
    ) -> Filled:
        """Write the file with the targets added or their blanks filled, as `synth apply` does.

        `rename` gives this file's name for any of the model's columns. Long work is spread over
        `jobs` workers: by default one for each core, or those of `joblib.parallel_config`. With
        `formulas`, the filled cells of an .xlsx hold a formula as well as its value.
        """
        table = copy(opened(file, {}))
        table.rename(_checked_renames(rename or {}, (*self._outputs[0].columns, *self.targets)))
        path = os.fspath(destination)
        filled = apply_model(
            table, path, self._runnable, status=status or why, why=why, jobs=jobs, formulas=formulas
        )
        if self._table_columns:
            from synth.learning.lookups.absence import duplicate_keys

            clashes = (duplicate_keys(o.hypothesis, o.dsl.tables) for o in self._outputs)
            filled.warnings.extend(message for messages in clashes for message in messages)
        return filled

    def fill_files(
        self,
        files: Sequence[str | os.PathLike[str]],
        folder: str | os.PathLike[str],
        *,
        status: bool = False,
        why: bool = False,
        rename: Mapping[str, str] | None = None,
        jobs: int | None = None,
        formulas: bool = False,
        **reading: Any,
    ) -> dict[str, Filled]:
        """`fill` files, or all the tables in folders, into `folder`. The result is by file.

        Each worker takes whole files, so those of a cluster must share this machine's paths.
        """
        from synth.api.many_files import fill_files

        def fill(file: os.PathLike[str], destination: os.PathLike[str]) -> Filled:
            table = Table(file, **reading)
            return self.fill(
                table, destination, status=status, why=why, rename=rename, jobs=1, formulas=formulas
            )

        return dict(fill_files(fill, files, folder, jobs))

    def check(
        self,
        file: File,
        *,
        max_error: float | None = None,
        fresh: bool = False,
        delta: float = 0.05,
        empty: str | None = None,
    ) -> Report:
        """Score the model on a file's labelled rows, as `synth check` does."""
        from synth.learning.certification.checking import check
        from synth.reports.checks import check_report

        check_probability("delta", delta)
        if max_error is not None and not 0 <= max_error <= 1:
            raise InputError(f"--max-error must be from 0 to 1, not {max_error:g}")
        table, checks, share = opened(file, {}), {}, delta / len(self._outputs)
        for learned in self._runnable:
            output = table.index(learned.target)
            rows = model_dataset(table, learned, learned.hypothesis.columns, output, empty)
            is_whole = None not in map(table.find, learned.columns)
            checks[learned.target] = check(learned, rows, share, whole_rows=is_whole, fresh=fresh)
        lines, summary = check_report(checks, delta, learned.settings.tolerance, max_error)
        return Report(aligned(lines), summary)

    def save(self, path: str | os.PathLike[str]) -> None:
        from synth.storage.models import save_model

        save_model(self._outputs, os.fspath(path))

    def export(
        self,
        to: str = "python",
        *,
        dialect: str = "duckdb",
        table: str = "input",
        column: str | None = None,
        cells: Mapping[str, str] | None = None,
        like: File | None = None,
        general: bool = False,
    ) -> str:
        """Code that stands alone: `python`, `excel`, or `sql` for `duckdb` or `postgres`.

        The SQL selects from `table`, and names its output `column`, or else as the target. A
        formula is for row 2, and `cells` moves any column, as in `{"name": "C2"}`. Both read dates
        and amounts as the table of the examples wrote them, or the file `like`; `general` SQL reads
        all that synth does.
        """
        from synth.export import export

        outputs = self._outputs
        if like is not None:
            from synth.api.formulas import tailored

            outputs = tuple(tailored(learned, opened(like, {})) for learned in self._runnable)
        return export(outputs, to, dialect, table, column, cells or {}, general=general)

    def __str__(self) -> str:
        return outputs_text(self._outputs)

    def __repr__(self) -> str:
        rules = (f"{learned.target} = {learned.hypothesis.text}" for learned in self._outputs)
        return f"<synth.Model {'; '.join(rules)}>"

    def _repr_html_(self) -> str:
        import html

        cell = '<td style="text-align: left">{}</td>'.format
        lines = outputs_lines(self._outputs)
        rows = "".join(f"<tr><th>{name}</th>{cell(html.escape(text))}</tr>" for name, text in lines)
        formula = html.escape(outputs_heading(self._outputs))
        return f"<pre>{formula}</pre><table>{rows}</table>"

    def __reduce__(self) -> tuple[Any, ...]:
        dsl = self._outputs[0].dsl
        return _restored, (self._stored(), dsl.functions, dsl.tables)

    def _stored(self) -> dict[str, Any]:
        from synth.storage.models import model_to_json

        return model_to_json(self._outputs)

    def _reading(self, given: Tables) -> "Model":
        from synth.datasets.lookup_tables import assigned

        dsl = self._outputs[0].dsl
        if not (given and (headers := headers_of(dsl.syntax))):
            return self
        tables = assigned(given, headers, self._table_columns)
        return _restored(self._stored(), dsl.functions, tables)

    @cached_property
    def _table_columns(self) -> dict[str, list[str]]:
        return table_columns(learned.hypothesis.program for learned in self._outputs)

    @property
    def _runnable(self) -> Sequence[Learned]:
        """The outputs. Raises where they lack a table to read."""
        for name in self._table_columns:
            if name not in self._outputs[0].dsl.tables:
                raise InputError(
                    f"the model reads the lookup table {name!r}, and stores none: give it "
                    "again with --lookup FILE"
                )
        return self._outputs

    @cached_property
    def _given_and_needed(self) -> tuple[Sequence[str], Sequence[str]]:
        """The columns that a caller gives, and those of them that must be there."""
        columns = self._outputs[0].columns
        given = [name for name in columns if source_of(name, columns) == name]
        return given, [source_of(name, columns) for name in columns_read(self._outputs)]

    def _inputs(self, item: Any) -> Inputs:
        first = self._outputs[0]
        given, needed = self._given_and_needed
        values = input_values(item, given, needed, reads_lists=self._reads_lists)
        row = with_shown_cells(first.columns, tuple(map(to_cell, values)))
        gaps = {name for name, v in zip(given, values, strict=True) if is_missing(v)}
        gaps |= {n for n in first.columns[len(given) :] if source_of(n, given) in gaps}
        return [
            None if gaps.intersection(o.hypothesis.columns).difference(o.gappy_columns) else row
            for o in self._outputs
        ]

    def _prediction(self, inputs: Inputs) -> Any:
        values = [
            from_cell(None if row is None else o.hypothesis.predict(row), o.output_type)
            for o, row in zip(self._runnable, inputs, strict=True)
        ]
        return dict(zip(self.targets, values, strict=True)) if len(values) > 1 else values[0]

    def _rows(self, data: Any, reading: Mapping[str, Any]) -> Iterator[Inputs]:
        if not is_file(data):
            return map(self._inputs, python_rows(data))
        table = opened(data, reading)
        rows = picked_rows(table, inputs_picker(table, self._outputs), with_asides=True)
        return ([row] * len(self._outputs) for row in rows)

    def _verdicts(self, data: Any, reading: Mapping[str, Any]) -> list[Verdict]:
        columns = map(_judged, self._runnable, zip(*self._rows(data, reading), strict=True))
        targets = self.targets
        return [row_verdict(targets, cells) or _MISSING for cells in zip(*columns, strict=True)]


def _judged(learned: Learned, rows: Sequence[Row | None]) -> list[Verdict]:
    distinct = [row for row in dict.fromkeys(rows) if row is not None]
    verdicts = learned.judge(distinct).verdicts(distinct)
    found: dict[Row | None, Verdict] = dict(zip(distinct, verdicts, strict=True))
    return [found.get(row, _MISSING) for row in rows]


def _checked_renames(renames: Mapping[str, str], columns: Sequence[str]) -> Mapping[str, str]:
    for old in renames:
        if name_key(old) not in map(name_key, columns):
            known = ", ".join(map(repr, columns))
            raise InputError(f"--rename: the model has no column {old!r}; its columns are {known}")
    return renames


def _is_pandas(data: Any) -> bool:
    return is_frame(data) or hasattr(data, "to_frame")


def _like(data: Any, answers: list[Any], name: str) -> Any:
    """A Series for pandas, and otherwise the list."""
    if not _is_pandas(data):
        return answers
    import pandas as pd

    return pd.Series(answers, data.index, series_dtype(answers), name)


def load(path: str | os.PathLike[str], operators: Operators = None, *, lookup: Any = None) -> Model:
    """Open a saved model. It holds no code and no lookup table, so give those again."""
    from synth.storage.models import load_model

    model = Model(*load_model(os.fspath(path), functions_of(operators)))
    return model if lookup is None else model.with_lookup(lookup)


def _restored(data: dict[str, Any], functions: Functions, tables: Tables | None = None) -> Model:
    from synth.storage.models import model_from_json

    return Model(*model_from_json(data, functions, tables))
