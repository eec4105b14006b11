"""Writing a table with its blanks filled, and warning of what went wrong."""

from collections.abc import Sequence
from itertools import compress

from synth.cli.asking import Answers
from synth.cli.prompts import say
from synth.cli.screen import progress, warn
from synth.datasets.from_tables import earlier_marks, needed_picker, row_picker, status_column_of
from synth.language.types import Row
from synth.learning.doubt.review import Review, Reviewer
from synth.learning.doubt.verdicts import Status, Verdict
from synth.learning.learned import Learned
from synth.learning.memo import remembering
from synth.tables import Table
from synth.tables.filling import Marks, Note, Predict, Predictions, Wanted
from synth.wording import counted


def apply_model(
    table: Table, destination: str, learned: Learned, *, status: bool, why: bool
) -> None:
    """Fill the blanks only. With no status to write, no row is judged, which is quickest."""
    marks = earlier_marks(table, learned.target, status_column_of(table, learned), status=status)
    if status or marks:
        fill_and_review(table, destination, learned, status=True, why=why, marks=marks)
        return
    pick = needed_picker(table, learned.columns, learned.hypothesis.columns)
    outputs = remembering(learned.hypothesis.predict_all)

    def predict(_lines: Sequence[int], cells: Sequence[Row], _wanted: Wanted) -> Predictions:
        return [outputs(list(map(pick, cells)))], ()

    _fill(table, destination, learned, predict, status=False, why=False, marks=None)


def fill_and_review(
    table: Table,
    destination: str,
    learned: Learned,
    *,
    status: bool,
    why: bool,
    marks: Marks | None,
    answers: Answers | None = None,
    not_data: frozenset[int] = frozenset(),
) -> Review:
    """A person's `answers` stand in place of the program's. Lines `not_data` are not reviewed."""
    pick = row_picker(table, learned.columns, learned.hypothesis.columns)
    judge = learned.judge(pick(cells) for _, cells in table.rows())
    reviewer = Reviewer(judge)
    typed, repeats = answers or ({}, {})

    def settled(line: int, row: Row) -> tuple[str | None, Note]:
        if line in typed:
            return typed[line], ("", "")  # an example has no status
        verdict = Verdict(repeats[row], Status.SURE) if row in repeats else judge.verdicts([row])[0]
        return verdict.output, (verdict.reason, verdict.status)

    def predict(lines: Sequence[int], cells: Sequence[Row], _wanted: Wanted) -> Predictions:
        rows = list(map(pick, cells))
        placed = list(zip(lines, rows, strict=True))
        is_open = [row not in repeats and line not in not_data for line, row in placed]
        verdicts = reviewer.judge(list(compress(lines, is_open)), list(compress(rows, is_open)))
        judged = ((output, (reason, status)) for output, status, reason, _ in verdicts)
        found = [next(judged) if o else settled(*p) for o, p in zip(is_open, placed, strict=True)]
        return [[output for output, _ in found]], [note for _, note in found]

    _fill(table, destination, learned, predict, status=status, why=why, marks=marks)
    return reviewer.review()


def _fill(
    table: Table,
    destination: str,
    learned: Learned,
    predict: Predict,
    *,
    status: bool,
    why: bool,
    marks: Marks | None,
) -> None:
    with progress("Filling"):
        report = table.fill(
            destination, [learned.target], predict, status=status, why=why, marks=marks
        )
    if report.changed:
        say(f"synth: {counted(report.changed, 'earlier fill')} changed")
    if report.failed:
        rows, line = counted(report.failed, "row"), report.first_failed_line
        warn(f"the program failed on {rows}, left blank; the first is line {line}")
    if report.formulas:
        warn(
            f"a spreadsheet would run {counted(report.formulas, 'filled cell')} as a formula; the "
            f"first is on line {report.first_formula_line}. Write to .xlsx to keep them text"
        )
    if report.status_column not in (None, "status"):
        warn(f"the table has a column named status, so the new one is {report.status_column}")
