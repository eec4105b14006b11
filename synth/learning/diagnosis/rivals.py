"""Runners-up that really differ from the winner, each with a row that shows it."""

import random
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.agreement import distinct
from synth.learning.result import Result

COMPARED_ROWS = 500
FAR_BEHIND = 0.25  # a program that misses this share of the rows more is no rival


class Rival(NamedTuple):
    program: str
    bits: int
    misses: int
    inputs: dict[str, str]  # a row on which it differs from the winner
    output: str | None
    instead_of: str | None


def top_rivals(result: Result, most: int) -> list[Rival]:
    rows, winner = _telling_rows(result), result.hypothesis
    most_misses = result.ranked[0].fit.misses + FAR_BEHIND * len(result.survey.shuffled)
    fits = {c.hypothesis: c.fit for c in result.ranked if c.fit.misses <= most_misses}
    rivals = []
    for rival in distinct(list(fits), rows, most + 1)[1:]:
        row = next(row for row in rows if rival.predict(row) != winner.predict(row))
        inputs = dict(zip(result.task.columns, row, strict=True))
        outputs = rival.predict(row), winner.predict(row)
        rivals.append(Rival(rival.text, rival.bits, fits[rival].misses, inputs, *outputs))
    return rivals


def _telling_rows(result: Result) -> list[Row]:
    """Blank rows, labelled ones, and new rows made by mixing the labelled rows' cells."""
    labelled = [example.row for example in result.survey.shuffled[:COMPARED_ROWS]]
    pick = random.Random(result.settings.seed).choice
    columns = list(zip(*labelled, strict=True))
    mixed = [tuple(map(pick, columns)) for _ in range(COMPARED_ROWS)]
    return list(dict.fromkeys([*result.survey.unlabelled, *labelled, *mixed]))
