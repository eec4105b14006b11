"""Writing a table with its blanks filled, and saying what went wrong."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import Any

from synth.api.results import Filled
from synth.datasets.from_tables import (
    Picker,
    earlier_marks,
    needed_picker,
    picked_rows,
    row_picker,
    status_column_of,
)
from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.learning.diagnosis.mix_ups import aside_warnings
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.learned import Learned
from synth.learning.outputs.applying import Applier, Judges
from synth.learning.outputs.reviewing import (
    Answers,
    Asked,
    TableReview,
    TableReviewer,
    row_verdicts,
)
from synth.learning.parallel import streamed
from synth.tables import FillReport, Table
from synth.tables.filling import Marks, Predict, Predictions, Wanted
from synth.tables.writing import format_of
from synth.wording import counted, lines_text


def apply_model(
    table: Table,
    destination: str,
    outputs: Sequence[Learned],
    *,
    status: bool,
    why: bool,
    jobs: int | None,
    formulas: bool,
) -> Filled:
    """Fill the blanks only. With no status to write, no row is judged, which is quickest."""
    targets = [learned.target for learned in outputs]
    earlier = next(filter(None, (status_column_of(table, learned) for learned in outputs)), None)
    marks = earlier_marks(table, targets, earlier, status=status)
    if status := status or marks is not None:
        pick = inputs_picker(table, outputs)
        judges = Judges(outputs, lambda: picked_rows(table, pick))
        predict: Predict = partial(_with_notes, judges, targets)
    else:
        pick = needed_picker(table, outputs[0].columns, columns_read(outputs))
        predict = Applier(outputs)
    report = table.fill(
        destination,
        targets,
        _with_formulas(predict, table, destination, outputs) if formulas else predict,
        status=status,
        why=why,
        marks=marks,
        pick=pick,
        spread=starmap if formulas else _in_parallel(table, jobs),
    )
    filled = _filled(report)
    filled.warnings.extend(aside_warnings(table.asides()))
    return filled


def _with_notes(
    judges: Judges, targets: Sequence[str], lines: Sequence[int], rows: Columnar, wanted: Wanted
) -> Predictions:
    columns = judges(lines, rows, wanted)
    return [column.outputs for column in columns], row_verdicts(targets, columns).notes()


def _in_parallel(table: Table, jobs: int | None) -> Callable[..., Iterator[Any]]:
    return partial(streamed, jobs=jobs, progress=lambda: table.progress)


def fill_and_review(
    table: Table,
    destination: str,
    outputs: Sequence[Learned],
    *,
    status: bool,
    why: bool,
    marks: Marks | None,
    jobs: int | None,
    formulas: bool = False,
    answers: Sequence[Answers] = (),
    retyped: Sequence[Container[int]] = (),
    not_data: frozenset[int] = frozenset(),
) -> tuple[Filled, TableReview]:
    """A person's `answers` stand in place of the program's, and have no status."""
    pick = inputs_picker(table, outputs)
    reviewer = TableReviewer(outputs, lambda: picked_rows(table, pick), answers, not_data)
    targets = reviewer.targets
    typed = [given.typed for given in answers] or [{}] * len(outputs)

    def predictions(asked: Asked, columns: Sequence[VerdictColumn]) -> Predictions:
        values = [
            list(map(given.get, asked[0], column.outputs)) if given else column.outputs
            for given, column in zip(typed, columns, strict=True)
        ]
        return values, row_verdicts(targets, columns).notes() if status or marks else ()

    def predict(lines: Sequence[int], rows: Columnar, wanted: Wanted) -> Predictions:
        return predictions(*next(reviewer.verdicts([(lines, rows, wanted)])))

    def spread(_: Predict, asked: Iterable[Asked]) -> Iterator[Predictions]:
        return starmap(predictions, reviewer.verdicts(asked, _in_parallel(table, jobs)))

    report = table.fill(
        destination,
        targets,
        _with_formulas(predict, table, destination, outputs) if formulas else predict,
        status=status,
        why=why,
        marks=marks,
        retyped=retyped,
        pick=pick,
        spread=starmap if formulas else spread,
    )
    return _filled(report), reviewer.review()


def check_formulas_fit(destination: str | None) -> None:
    if not destination or format_of(destination) != "xlsx":
        raise InputError("--formulas writes formulas into a workbook, so it needs an .xlsx to fill")


def _with_formulas(
    predict: Predict, table: Table, destination: str, outputs: Sequence[Learned]
) -> Predict:
    from synth.api.formulas import with_formulas

    check_formulas_fit(destination)
    return with_formulas(predict, table, outputs)


def columns_read(outputs: Sequence[Learned]) -> list[str]:
    return [name for learned in outputs for name in learned.hypothesis.columns]


def inputs_picker(table: Table, outputs: Sequence[Learned]) -> Picker:
    return row_picker(table, outputs[0].columns, columns_read(outputs))


def _filled(report: FillReport) -> Filled:
    return Filled(report.filled, report.failed, report.changed, list(_warnings(report)))


def _warnings(report: FillReport) -> Iterator[str]:
    if report.failed:
        rows, line = counted(report.failed, "row"), report.first_failed_line
        yield f"the program failed on {rows}, left blank; the first is line {line}"
    if report.formulas:
        yield (
            f"a spreadsheet would run {counted(report.formulas, 'cell')} as a formula; the "
            f"first is on line {report.first_formula_line}. Write to .xlsx to keep them text"
        )
    if report.covered:
        lines = lines_text(set(report.covered))
        yield f"a merged cell hides the output on {lines}, left blank; unmerge it and fill again"
    if report.status_column not in (None, "status"):
        yield f"the table has a column named status, so the new one is {report.status_column}"
