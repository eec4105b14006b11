"""A window on the rows, as the grid draws it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from synth.errors import InputError
from synth.page.round import Column, Phase, Round

DOUBTS = ("ambiguous", "unfamiliar", "failed")


def column_names(round_: Round) -> list[str]:
    own = round_.sheet.columns
    return [*own, *(target for target in round_.lesson.targets if target not in own)]


def positions(round_: Round, wanted: str) -> Sequence[int]:
    """The rows that a filter lets through. One on verdicts waits until all are known."""
    if not wanted:
        return range(len(round_.sheet.rows))
    return _filtered(round_, wanted) if round_.phase is Phase.DONE else ()


@lru_cache(maxsize=8)
def _filtered(round_: Round, wanted: str) -> list[int]:
    found: set[int] = set()
    for target, column in round_.columns.items():
        found.update(filter(_test(round_, wanted, target, column), range(len(column.cells))))
    return sorted(found)


def _test(round_: Round, wanted: str, target: str, column: Column) -> Callable[[int], bool]:
    """A kind is written `LINE TARGET`, by its first row."""
    cells = column.cells
    line, _, named = wanted.partition(" ")
    if line.isdecimal():
        return lambda n: named == target and cells[n].kind == int(line)
    tests: dict[str, Callable[[int], bool]] = {
        "typed": lambda n: not cells[n].status,
        "sure": lambda n: cells[n].status == "sure",
        "doubt": lambda n: cells[n].status in DOUBTS,
        "missed": column.missed.__contains__,
        "changed": lambda n: (
            _is_changed(round_, target, n, cells[n].output) and n not in column.predicted
        ),
    }
    if wanted not in tests:
        raise InputError(f"there is no filter {wanted!r}")
    return tests[wanted]


def _is_changed(round_: Round, target: str, position: int, output: str | None) -> bool:
    before = round_.before.get(target, ())
    return position < len(before) and before[position] != output


def rows_view(round_: Round, shown: Sequence[int]) -> list[dict[str, Any]]:
    """An input is its text. An output also has a state, and what there is to say of it."""
    rows = []
    for position in shown:
        line, named = round_.sheet.rows[position][0], round_.sheet.named(position)
        outputs = {t: _output(round_, t, position, named) for t in round_.lesson.targets}
        rows.append({"line": line, "cells": list((named | outputs).values())})
    return rows


def _output(round_: Round, target: str, position: int, named: dict[str, str]) -> dict[str, Any]:
    column = round_.columns.get(target)
    if column and position < len(column.cells):
        output, status, reason, _ = column.cells[position]
        if position in column.missed:
            return {"text": output, "state": "missed", "instead": column.predicted[position]}
        if not status:
            return {"text": output, "state": "typed"}
        found = {"text": output, "state": status, "reason": reason}
        if _is_changed(round_, target, position, output):
            found["was"] = round_.before[target][position] or ""
        return found
    label = round_.labels.get((round_.sheet.rows[position][0], target), named.get(target) or None)
    if label is not None:
        return {"text": label, "state": "typed"}
    if round_.phase is Phase.JUDGING and round_.model and target in round_.model.targets:
        return {"text": round_.model[target](named), "state": "unjudged"}
    before = round_.before.get(target, ()) if round_.phase is Phase.LEARNING else ()
    if position < len(before):
        return {"text": before[position], "state": "stale"}
    return {"text": None, "state": "blank"}
