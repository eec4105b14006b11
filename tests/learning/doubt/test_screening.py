"""Rows are screened by column, and must get the verdicts that they get one at a time."""

import json
import random
from pathlib import Path

import pytest

import synth
from synth.learning.doubt.fates import fates
from synth.learning.doubt.features import layout, mask
from synth.learning.doubt.screening import short_masks, usual_fates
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
def test_saved_models(name):
    (learned,) = load_model(MODELS / f"{name}.json")
    check(learned, [tuple(row[:-1]) for row in RECORDED[name]["rows"]])


def test_a_program_with_rivals_and_odd_fates():
    names = ["Red River", "Blue River", "Old Mill", "River Road", "Long Mill Road", "Mill Lane"]
    rows = [("Ada Lovelace", "Lovelace"), ("Alan Turing", "Turing"), *((n, None) for n in names)]
    (learned,) = synth.learn(rows, grammar="text")._outputs
    assert learned.evidence.odd_fates and learned.evidence.rivals
    check(learned, [row[:1] for row in rows])


@pytest.mark.parametrize("alphabet", [CHARACTERS, CHARACTERS[:-1], CHARACTERS[:-2]])
def test_short_masks_and_usual_fates(alphabet):
    r = random.Random(1)
    cells = ["".join(r.choices(alphabet, k=r.randint(0, 12))) for _ in range(400)]
    for cell, short in zip(cells, short_masks(cells), strict=True):
        assert layout(short).features.keys() == layout(mask(cell)).features.keys()
    outputs = [cell[:4] for cell in cells]
    met = [set(fates(cell, 0, output)) for cell, output in zip(cells, outputs, strict=True)]
    odd = set(r.sample(sorted(set().union(*met)), 8))
    passed = [
        own for own, is_usual in zip(met, usual_fates(cells, outputs, odd), strict=True) if is_usual
    ]
    assert all(map(odd.isdisjoint, passed))
    assert passed or "\n" in alphabet
