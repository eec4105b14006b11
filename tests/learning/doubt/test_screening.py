"""Rows are screened by column, and must get the verdicts that they get one at a time."""

import json
import random
from pathlib import Path

import pytest

import synth
from synth.learning.doubt.fates import fates
from synth.learning.doubt.features import LONGEST_CELL, layout, mask
from synth.learning.doubt.screening import stand_ins, with_odd_fates
from synth.search.shapes import shape
from synth.storage.models import load_model

MODELS = Path(__file__).parents[2] / "storage/models/v1"
RECORDED = json.loads((MODELS / "recorded.json").read_text())
CHARACTERS = "aaabBZ0019  -.,é\n"


def spoiled(r, row):
    """The row with a character or two changed, added or dropped, or else as it is."""
    cells = list(row)
    for _ in range(r.randrange(3)):
        cell = cells[n := r.randrange(len(cells))]
        at = r.randint(0, len(cell))
        cells[n] = cell[:at] + r.choice([*CHARACTERS, ""]) + cell[at + r.randrange(2) :]
    return tuple(cells)


def check(learned, seeds):
    r, judge = random.Random(4), learned.judge()
    rows = [spoiled(r, r.choice(seeds)) for _ in range(300)]
    programs = [learned.hypothesis, *(rival.hypothesis for rival in judge._rivals)]
    alone = [judge._verdict(row, *(p.predict(row) for p in programs)) for row in rows]
    assert len({verdict.status for verdict in alone}) > 1
    for size in (300, 3):
        batches = (rows[start : start + size] for start in range(0, 300, size))
        assert [verdict for batch in batches for verdict in judge.verdicts(batch)] == alone


@pytest.mark.parametrize("name", RECORDED)
def test_saved_models(name, either_columns):
    (learned,) = load_model(MODELS / f"{name}.json")
    check(learned, [tuple(row[:-1]) for row in RECORDED[name]["rows"]])


def test_a_program_with_rivals_and_odd_fates():
    names = ["Red River", "Blue River", "Old Mill", "River Road", "Long Mill Road", "Mill Lane"]
    rows = [("Ada Lovelace", "Lovelace"), ("Alan Turing", "Turing"), *((n, None) for n in names)]
    (learned,) = synth.learn(rows, grammar="text")._outputs
    assert learned.evidence.odd_fates and learned.evidence.rivals
    check(learned, [row[:1] for row in rows])


@pytest.mark.parametrize("alphabet", [CHARACTERS + "ß٣\u0301", CHARACTERS, CHARACTERS[:-2]])
def test_stand_ins_and_odd_fates(alphabet, either_columns):
    r = random.Random(1)
    cells = ["".join(r.choices(alphabet, k=r.randint(0, 12))) for _ in range(400)]
    cells += ["a" * (LONGEST_CELL + extra) + "-1" for extra in (-2, 0)]
    for cell, short in zip(cells, stand_ins(cells), strict=True):
        assert layout(mask(short)).features.keys() == layout(mask(cell)).features.keys()
        assert shape(short) == shape(cell)
    outputs = [cell[:4] for cell in cells]
    met = [set(fates(cell, 0, output)) for cell, output in zip(cells, outputs, strict=True)]
    odd = set(r.sample(sorted(set().union(*met)), 8)) | met[-1]
    expected = {n for n, own in enumerate(met) if own & odd}
    found = set(with_odd_fates(cells, 0, outputs, odd))
    assert found >= expected
    assert all(not cells[n].isascii() for n in found - expected)
