"""Comparing a program's SQL with its meaning."""

import os

from synth.export.sql import sql_query
from synth.learning.specimens import Specimens

# For a deeper run than CI's: SEED=2 SCALE=10 pytest tests/export
SEED, SCALE = int(os.environ.get("SEED", 1)), int(os.environ.get("SCALE", 1))


def query_for(database, hypothesis, like=None):
    """Tailored to the rows `like`, if they are given."""
    specimens = like and [Specimens.of(hypothesis, like)]
    return sql_query([(hypothesis, "out", "none")], database.dialect, "input", None, specimens)


def outputs(database, hypothesis, like=None):
    query = query_for(database, hypothesis, like)
    return {row[:-1]: row[-1] for row in database.run(query)}


def disagreements(database, hypothesis, rows, like=None):
    found = outputs(database, hypothesis, like)
    expected = {row: hypothesis.predict(row) or None for row in rows}
    return [(row, cell, found[row]) for row, cell in expected.items() if found[row] != cell]


def check(database, hypotheses, columns):
    """Every program must agree on every row, and give more than one output."""
    rows = list(zip(*columns.values(), strict=True))
    database.load(columns, rows)
    wrong = {h.text: disagreements(database, h, rows)[:3] for h in hypotheses}
    assert {text: rows for text, rows in wrong.items() if rows} == {}
    assert [h.text for h in hypotheses if len(set(map(h.predict, rows))) < 2] == []
