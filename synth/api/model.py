"""A learned program as users hold it."""

import html
import os
from collections.abc import Iterator, Mapping
from typing import Any

from synth.api.grammar import Operators, functions_of
from synth.datasets.from_tables import row_picker
from synth.datasets.python_values import (
    from_cell,
    input_values,
    is_frame,
    is_missing,
    python_rows,
    series_dtype,
    to_cell,
)
from synth.language.types import Row
from synth.learning.certification.certificate import Certificate
from synth.learning.doubt.verdicts import Status, Verdict
from synth.learning.learned import Learned
from synth.operators.user import Functions
from synth.reports.report import report_lines, report_text, rule_heading
from synth.storage.models import load_model, model_from_json, model_to_json, save_model
from synth.tables import ReadOptions, open_table

_MISSING = Verdict(None, Status.FAILED, "a value that the rule reads is missing")


class Model:
    """A program with its certificate. Get one from `synth.learn` or `synth.load`.

    Predictions have the Python type that the labels had, and are None where the program fails or
    an input that it reads is missing.
    """

    def __init__(self, learned: Learned) -> None:
        self._learned = learned
        self._reads_lists = learned.evidence.has_lists

    @property
    def program(self) -> str:
        return self._learned.hypothesis.text

    @property
    def certificate(self) -> Certificate:
        return self._learned.certificate

    @property
    def summary(self) -> dict[str, Any]:
        """The figures that `synth learn --json` prints."""
        return self._learned.summary

    def __call__(self, /, *values: Any, **cells: Any) -> Any:
        """The output for one row: its inputs in order, by name, or as one dict or Series."""
        return self._output(self._row(cells or (values[0] if len(values) == 1 else values)))

    def predict(self, rows: Any, **reading: Any) -> Any:
        """A list for a path or for dicts, tuples or values; a Series for a DataFrame or Series.

        `reading` holds `synth.learn`'s options for files, such as `encoding`.
        """
        outputs = [self._output(row) for row in self._rows(rows, reading)]
        return _like(rows, outputs, self._learned.target)

    def status(self, rows: Any, **reading: Any) -> Any:
        """As `predict`, giving `sure`, `ambiguous`, `unfamiliar` or `failed` for each row."""
        return _like(rows, [str(v.status) for v in self._verdicts(rows, reading)], "status")

    def why(self, rows: Any, **reading: Any) -> Any:
        """As `predict`, giving the reason that each row is in doubt; empty where it is sure."""
        return _like(rows, [str(v.reason) for v in self._verdicts(rows, reading)], "why")

    def save(self, path: str | os.PathLike[str]) -> None:
        save_model(self._learned, os.fspath(path))

    def export(
        self,
        to: str = "python",
        *,
        dialect: str = "duckdb",
        table: str = "input",
        column: str | None = None,
    ) -> str:
        """Code that stands alone: `python`, or `sql` for the dialect `duckdb` or `postgres`.

        The SQL selects from `table`, and names its output `column`, or else as the target.
        """
        from synth.export import export

        return export(self._learned, to, dialect, table, column)

    def __str__(self) -> str:
        return report_text(self._learned)

    def __repr__(self) -> str:
        return f"<synth.Model {self._learned.target} = {self.program}>"

    def _repr_html_(self) -> str:
        cell = '<td style="text-align: left">{}</td>'.format
        lines = report_lines(self._learned)
        rows = "".join(f"<tr><th>{name}</th>{cell(html.escape(text))}</tr>" for name, text in lines)
        formula = html.escape(rule_heading(self._learned))
        return f"<pre>{formula}</pre><table>{rows}</table>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (model_to_json(self._learned), self._learned.dsl.functions)

    def _row(self, item: Any) -> Row | None:
        """None where a value that the program reads is missing, as it was in no example."""
        learned, needed = self._learned, self._learned.hypothesis.columns
        values = input_values(item, learned.columns, needed, reads_lists=self._reads_lists)
        gaps = (name for name, v in zip(learned.columns, values, strict=True) if is_missing(v))
        if any(name in needed and name not in learned.gappy_columns for name in gaps):
            return None
        return tuple(map(to_cell, values))

    def _output(self, row: Row | None) -> Any:
        cell = None if row is None else self._learned.hypothesis.predict(row)
        return from_cell(cell, self._learned.output_type)

    def _rows(self, data: Any, reading: Mapping[str, Any]) -> Iterator[Row | None]:
        if not isinstance(data, str | os.PathLike):
            return map(self._row, python_rows(data))
        table = open_table(os.fspath(data), ReadOptions(**reading))
        pick = row_picker(table, self._learned.columns, self._learned.hypothesis.columns)
        return (pick(cells) for _, cells in table.rows())

    def _verdicts(self, data: Any, reading: Mapping[str, Any]) -> list[Verdict]:
        rows = list(self._rows(data, reading))
        distinct = [row for row in dict.fromkeys(rows) if row is not None]
        verdicts = self._learned.judge(distinct).verdicts(distinct)
        found: dict[Row | None, Verdict] = dict(zip(distinct, verdicts, strict=True))
        return [found.get(row, _MISSING) for row in rows]


def _like(data: Any, answers: list[Any], name: str) -> Any:
    """A Series for pandas, and otherwise the list."""
    if not (is_frame(data) or hasattr(data, "to_frame")):
        return answers
    import pandas as pd

    return pd.Series(answers, data.index, series_dtype(answers), name)


def load(path: str | os.PathLike[str], operators: Operators = None) -> Model:
    """Open a saved model. It holds no code, so give any operators of your own again."""
    return Model(load_model(os.fspath(path), functions_of(operators)))


def _restored(data: dict[str, Any], functions: Functions) -> Model:
    return Model(model_from_json(data, functions))
