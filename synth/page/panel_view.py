"""All that the page shows beside the rows."""

import time
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

from synth.api import Model
from synth.page.grid_view import column_names, positions
from synth.page.round import Column, Phase, Round
from synth.page.workspace import Workspace
from synth.wording import cell_text, counted

MOST_KINDS = 40
MOST_POINTS = 600  # of each colour
MOST_MISSES = 8
FILTERS = ("typed", "sure", "doubt", "changed", "missed")


def state_view(workspace: Workspace) -> dict[str, Any]:
    version, round_ = workspace.version, workspace.round
    sheet, lesson, phase = round_.sheet, round_.lesson, round_.phase
    judged = min((len(column.cells) for column in round_.columns.values()), default=0)
    return {
        "version": version,
        "file": sheet.path.name,
        "filledFile": sheet.filled_name,
        "sheet": sheet.table.sheet,
        "sheets": [name for name in sheet.table.sheets if name != sheet.table.sheet],
        "rows": len(sheet.rows),
        "columns": column_names(round_),
        "targets": lesson.targets,
        "lookups": [Path(name).name for name in lesson.lookups],
        "canUndo": bool(sheet.journal.undoable),
        "phase": phase,
        "seconds": time.monotonic() - round_.started,
        "timeout": round_.options["timeout"],
        "judged": judged,
        "error": round_.error,
        "warnings": round_.warnings + _strays(lesson.strays),
        "model": round_.model and _model(round_, round_.model),
        "audit": _audit(round_),
        "review": _review(round_) if phase is Phase.DONE and round_.review else None,
    }


def _strays(outputs: list[str]) -> list[str]:
    listed = ", ".join(map(cell_text, outputs[:MOST_MISSES]))
    text = f"the file no longer has the rows of {counted(len(outputs), 'example')}: {listed}"
    return [text] * bool(outputs)


def _model(round_: Round, model: Model) -> dict[str, Any]:
    certificate = model.certificate
    rules = [
        {"target": target, "text": model[target].rule, "isLog": _is_log(model[target])}
        | {key: model[target].summary[key] for key in ("rule_found", "bits", "examples", "stopped")}
        for target in model.targets
    ]
    return {"rules": rules, "headline": certificate.percent, "certificate": str(certificate)}


def _is_log(model: Model) -> bool:
    return bool(model.summary["sample"] == "random")


def _audit(round_: Round) -> dict[str, Any] | None:
    begun, progress = round_.lesson.audit, round_.progress
    if not begun:
        return None
    found = {"epsilon": begun["epsilon"], "answered": len(round_.lesson.answers)}
    if not progress:
        return found
    question = progress.question and progress.question._asdict()
    return found | {"question": question, "toGo": progress.to_go, "certified": progress.certified}


@lru_cache(maxsize=1)
def _review(round_: Round) -> dict[str, Any]:
    assert round_.review and round_.model
    statuses, kinds, question = round_.review
    largest = sorted(kinds, key=lambda kind: (kind.cell.status == "sure", -kind.rows))
    logs = [target for target in round_.columns if _is_log(round_.model[target])]
    return {
        "statuses": statuses,
        "counts": {name: len(positions(round_, name)) for name in FILTERS},
        "kinds": [
            {"filter": f"{kind.line} {kind.target}", "rows": kind.rows, "target": kind.target}
            | {"shape": kind.shape, "status": kind.cell.status, "reason": kind.cell.reason}
            for kind in largest[:MOST_KINDS]
        ],
        "moreKinds": len(largest[MOST_KINDS:]),
        "question": question and question._asdict() | {"cell": question.cell._asdict()},
        "rivals": {t: [rival._asdict() for rival in found] for t, found in round_.rivals.items()},
        "logs": [_log(round_, target, round_.columns[target]) for target in logs],
    }


def _log(round_: Round, target: str, column: Column) -> dict[str, Any]:
    """Each pair of a recorded and a predicted output, with whether it is a miss, and its count."""
    assert round_.model
    pairs = Counter(
        (column.cells[n].output, y, n in column.missed) for n, y in column.predicted.items()
    )
    points = []
    for is_miss in (False, True):
        found = [[*pair, count] for pair, count in pairs.items() if pair[2] == is_miss]
        points += found[:: len(found) // MOST_POINTS + 1]
    misses = [
        [round_.sheet.rows[n][0], column.cells[n].output, column.predicted[n]]
        for n in sorted(column.missed)[:MOST_MISSES]
    ]
    summary = round_.model[target].summary
    return {
        "target": target,
        "rows": len(column.predicted),
        "missed": len(column.missed),
        "misses": misses,
        "cause": (summary["shared_cause"] or {}).get("where"),
        "points": points,
        "trades": [trade._asdict() for trade in round_.trades[target]],
    }
