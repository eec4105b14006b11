"""Writing a table with its blanks filled, and saying what went wrong."""

from collections.abc import Callable, Container, Iterator, Sequence

from synth.api.results import Filled
from synth.datasets.from_tables import earlier_marks, needed_picker, row_picker, status_column_of
from synth.language.types import Row
from synth.learning.learned import Learned
from synth.learning.memo import remembering
from synth.learning.outputs.reviewing import Answers, TableReview, TableReviewer, row_verdict
from synth.tables import FillReport, Table
from synth.tables.filling import Marks, Predictions, Wanted
from synth.wording import counted


def apply_model(
    table: Table, destination: str, outputs: Sequence[Learned], *, status: bool, why: bool
) -> Filled:
    """Fill the blanks only. With no status to write, no row is judged, which is quickest."""
    targets = [learned.target for learned in outputs]
    earlier = next(filter(None, (status_column_of(table, learned) for learned in outputs)), None)
    marks = earlier_marks(table, targets, earlier, status=status)
    if status or marks:
        return fill_and_review(table, destination, outputs, status=True, why=why, marks=marks)[0]
    pick = needed_picker(table, outputs[0].columns, columns_read(outputs))
    programs = [remembering(learned.hypothesis.predict_all) for learned in outputs]

    def predict(_lines: Sequence[int], cells: Sequence[Row], _wanted: Wanted) -> Predictions:
        rows = list(map(pick, cells))
        return [program(rows) for program in programs], ()

    return _filled(table.fill(destination, targets, predict))


def fill_and_review(
    table: Table,
    destination: str,
    outputs: Sequence[Learned],
    *,
    status: bool,
    why: bool,
    marks: Marks | None,
    answers: Sequence[Answers] = (),
    retyped: Sequence[Container[int]] = (),
    not_data: frozenset[int] = frozenset(),
) -> tuple[Filled, TableReview]:
    """A person's `answers` stand in place of the program's, and have no status."""
    pick = inputs_picker(table, outputs)
    reviewer = TableReviewer(outputs, lambda: (pick(c) for _, c in table.rows()), answers, not_data)
    targets = reviewer.targets
    typed = [given.typed for given in answers] or [{}] * len(outputs)

    def predict(lines: Sequence[int], cells: Sequence[Row], wanted: Wanted) -> Predictions:
        columns = reviewer.verdicts(lines, list(map(pick, cells)), wanted)
        values = [
            [v.output if v else given.get(line) for line, v in zip(lines, column, strict=True)]
            for given, column in zip(typed, columns, strict=True)
        ]
        worst = (row_verdict(targets, row) for row in zip(*columns, strict=True))
        return values, [(v.reason, v.status) if v else ("", "") for v in worst]

    report = table.fill(
        destination, targets, predict, status=status, why=why, marks=marks, retyped=retyped
    )
    return _filled(report), reviewer.review()


def columns_read(outputs: Sequence[Learned]) -> list[str]:
    return [name for learned in outputs for name in learned.hypothesis.columns]


def inputs_picker(table: Table, outputs: Sequence[Learned]) -> Callable[[Row], Row]:
    return row_picker(table, outputs[0].columns, columns_read(outputs))


def _filled(report: FillReport) -> Filled:
    return Filled(report.filled, report.failed, report.changed, list(_warnings(report)))


def _warnings(report: FillReport) -> Iterator[str]:
    if report.failed:
        rows, line = counted(report.failed, "row"), report.first_failed_line
        yield f"the program failed on {rows}, left blank; the first is line {line}"
    if report.formulas:
        yield (
            f"a spreadsheet would run {counted(report.formulas, 'filled cell')} as a formula; the "
            f"first is on line {report.first_formula_line}. Write to .xlsx to keep them text"
        )
    if report.status_column not in (None, "status"):
        yield f"the table has a column named status, so the new one is {report.status_column}"
