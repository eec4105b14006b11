"""The blank rows by kind, each with a sample result, and the row to type next."""

from collections.abc import Mapping, Sequence
from typing import Any

from synth.learning.doubt.review import Kind, Question, Review
from synth.learning.doubt.verdicts import Status
from synth.wording import cell_text, counted, escaped, shortened

SURE_SHOWN, DOUBTFUL_SHOWN = 3, 5  # kinds
KINDS_LISTED = 50  # in the JSON
SHAPE_WIDTH, CELLS_WIDTH = 14, 28


def statuses_text(statuses: Mapping[Status, int]) -> str:
    counts = ", ".join(f"{n:,} {status}" for status, n in statuses.items() if n)
    return f"{counted(sum(statuses.values()), 'row')}: {counts}" if counts else "no rows"


def profile_text(review: Review) -> str:
    total, sure = sum(review.statuses.values()), review.statuses[Status.SURE]
    groups = (
        ([k for k in review.kinds if k.first.verdict.status is Status.SURE], SURE_SHOWN, sure),
        ([k for k in review.kinds if k.first.verdict.reason], DOUBTFUL_SHOWN, total - sure),
    )
    table = [("rows", "kind", "for example", "gives", "")]
    for (kinds, most, rows), verdict in zip(groups, ("sure", "in doubt"), strict=True):
        shown = kinds[: most + (len(kinds) == most + 1)]
        table += map(_kind_cells, shown)
        if others := rows - sum(kind.rows for kind in shown):
            table.append((f"{others:,}", "others", "", "", verdict))
    return "\n".join([statuses_text(review.statuses), *(_aligned(table) if total else ())])


def question_text(question: Question) -> str:
    place = f"line {question.line}, {_cells_text(question.cells)}"
    outputs = " or ".join(map(cell_text, question.outputs[:3]))
    if question.verdict.status is Status.FAILED:
        return f"{place}: the program fails" + f"; is it {outputs}?" * bool(outputs)
    return f"{place}: is it {outputs}?"


def review_json(review: Review, columns: Sequence[str]) -> dict[str, Any]:
    def row_json(line: int, row: Sequence[str], status: Status, reason: str) -> dict[str, Any]:
        inputs = dict(zip(columns, row, strict=True))
        return {"line": line, "inputs": inputs, "status": status, "reason": reason}

    kinds = [
        {"rows": rows, "shape": shape, "output": verdict.output}
        | row_json(line, row, verdict.status, verdict.reason)
        for rows, shape, (line, row, verdict), _ in review.kinds[:KINDS_LISTED]
    ]
    asked = None
    if q := review.question:
        asked = row_json(q.line, q.row, q.verdict.status, q.verdict.reason) | {"outputs": q.outputs}
    return {"statuses": review.statuses, "kinds": kinds, "label_next": asked}


def _kind_cells(kind: Kind) -> tuple[str, str, str, str, str]:
    verdict = kind.first.verdict
    output = "" if verdict.output is None else cell_text(verdict.output, CELLS_WIDTH)
    shape = escaped(shortened(kind.shape, SHAPE_WIDTH))
    example = shortened(_cells_text(kind.cells), CELLS_WIDTH)
    return f"{kind.rows:,}", shape, example, output, verdict.reason or verdict.status


def _cells_text(cells: Sequence[str]) -> str:
    return shortened(", ".join(map(cell_text, cells)), 100)


def _aligned(table: Sequence[tuple[str, ...]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return [
        "  ".join([rows.rjust(first), *map(str.ljust, cells, widths)]).rstrip()
        for rows, *cells in table
    ]
