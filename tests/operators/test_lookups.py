"""The indexes against a scan of every row."""

from decimal import Decimal

import pytest
from lookup_cases import HEADER, ROWS, TABLE, lookup_programs

from synth.operators.lookups import BANDS, EQUALITIES, KEYWORDS, LookupTable, quantity


def scanned(rows, column, relation, key):
    def cell(row):
        return row[HEADER.index(column)]

    if relation in BANDS:
        side, is_inclusive = BANDS[relation]
        limits = [quantity(cell(r)) if cell(r).strip() else side * Decimal("inf") for r in rows]
        if quantity(key) is None:
            return []
        gaps = [None if limit is None else side * (limit - quantity(key)) for limit in limits]
        allowed = [g for g in gaps if g is not None and (g > 0 or (g == 0 and is_inclusive))]
        return [r for r, gap in zip(rows, gaps, strict=True) if allowed and gap == min(allowed)]
    normal = EQUALITIES.get(relation) or KEYWORDS[relation][0]
    rows = [r for r in rows if cell(r).strip() and normal(cell(r)) not in (None, "")]
    if relation in EQUALITIES:
        return [r for r in rows if normal(cell(r)) == normal(key)]
    text, winner = normal(key), KEYWORDS[relation][1]
    found = [word for r in rows if (word := normal(cell(r))) in text]
    if winner != "first":
        found.sort(key=len, reverse=True)
    if winner == "earliest":
        found.sort(key=text.index)
    if winner == "start":
        found = list(filter(text.startswith, found))
    return [r for r in rows if [normal(cell(r))] == found[:1]]


def test_every_relation_picks_the_rows_that_a_scan_does():
    for conditions, hypothesis in lookup_programs().items():
        for keys in ROWS:
            rows = TABLE
            for (column, relation), key in zip(conditions, keys, strict=False):
                rows = scanned(rows, column, relation, key)
            values = {row[-1] for row in rows}
            assert hypothesis.predict(keys) == (values.pop() if len(values) == 1 else None)


@pytest.mark.parametrize(
    ("text", "number"),
    [("$1,200.50", "1200.5"), ("50+", 50), ("2024-02-29 10:00", 20240229), ("1,5", None)],
)
def test_quantities(text, number):
    assert quantity(text) == (number and Decimal(number))


@pytest.mark.parametrize("relation", ["is like", "is nearest below", "is the first word of"])
def test_a_table_is_read_once_however_many_keys_are_looked_up(relation):
    class Counted(list):
        reads = 0

        def __getitem__(self, row):
            self.reads += 1
            return super().__getitem__(row)

    keys = Counted(map(str, range(2000)))
    table = LookupTable({"key": keys})
    assert all(table.rows([("key", relation, str(n))]) for n in range(1, 500))
    assert keys.reads <= 2 * len(keys)
