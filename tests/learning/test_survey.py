"""The survey goes through batches of columns, and must give what a plain loop over rows would."""

import random
from itertools import groupby

import pytest

from synth.errors import InputError
from synth.learning import examples, record_batches
from synth.learning.examples import Dataset, salted_random, survey, surveyed_batches


@pytest.fixture
def records(monkeypatch):
    monkeypatch.setattr(examples, "KEPT_LABELLED", 20)
    monkeypatch.setattr(examples, "KEPT_UNLABELLED", 5)
    monkeypatch.setattr(record_batches, "BATCH_RECORDS", 7)
    r = random.Random(1)
    records = [(n, (str(n), "x"), r.choice([None, "", "y"])) for n in range(100)]
    records[50] = (50, ("50", ""), "y")
    return records


def dataset(records):
    return Dataset("t", ("a", "b"), "y", lambda: iter(records))


def test_the_sample_is_the_start_of_one_shuffle(records, either_columns):
    draw = salted_random(3, "survey").random
    shuffled = sorted(records, key=lambda _: draw(), reverse=True)
    found = survey(dataset(records), 3)
    assert found.shuffled == [r for r in shuffled if r[2] is not None][:20]
    assert found.unlabelled == [row for _, row, label in shuffled if label is None][:5]
    assert found.runs == len(list(groupby(label is None for _, _, label in records)))
    assert (found.labelled + found.blank, found.gappy) == (100, {1})


def test_appended_rows_are_left_out_and_changed_ones_are_noticed(records, either_columns):
    found = survey(dataset(records), 0)
    longer = surveyed_batches(dataset([*records, (100, ("new", ""), "y")]), found)
    read = [record for batch in longer for record in zip(*batch, strict=True)]
    assert read == [record for record in records if record[2] is not None]
    records[50] = (50, ("50", "changed"), "y")
    with pytest.raises(InputError, match="changed while"):
        list(surveyed_batches(dataset(records), found))


def test_cells_that_hold_the_separator_are_kept_as_they_are(either_columns):
    records = [(1, ("a\0b", ""), "\0"), (2, ("", "c"), "d")]
    assert sorted(survey(dataset(records), 0).shuffled) == records
