import random
from statistics import correlation

import pytest

import synth
from synth.learning.certification.audit import Audit
from synth.learning.examples import Dataset, survey


def drawn_after_seeding(seed, rows=2000):
    draw = random.Random(seed).random
    records = [(line, (f"{draw():.6f}",), "a") for line in range(rows)]
    return Dataset("drawn", ("x",), "y", records.__iter__)


def sortedness(rows):
    return abs(correlation(list(range(len(rows))), [float(x) for (x,) in rows]))


@pytest.mark.parametrize("seed", [0, 1, 42])
def test_the_shuffle_does_not_sort_rows_drawn_with_its_own_seed(seed):
    shuffled = survey(drawn_after_seeding(seed), seed).shuffled
    assert sortedness([example.row for example in shuffled]) < 0.1


def test_nor_does_the_order_of_an_audit():
    learned = synth.learn([("0.1", "a"), ("0.2", "a")])._outputs[0]
    audit = Audit(learned, drawn_after_seeding(0), 0.05, 0.05, seed=0)
    assert sortedness([row for _, row in audit.drawn]) < 0.1
