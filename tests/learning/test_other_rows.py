import pytest

import synth
from synth.learning.diagnosis.other_rows import other_rows
from synth.learning.examples import Dataset

COLUMNS = ("shop", "heading", "in", "out")
ROWS = [
    ("a", "Tools", "10.50", ""),
    ("b", "", "3", "1"),
    ("a", "", "$1,000", "20"),
    ("b", "Toys", "7.25", ""),
    ("a", "", "2", "5"),
    ("b", "", "40", ""),
]


def pattern(*labels):
    records = [(n, row, (*labels, *[None] * 6)[n]) for n, row in enumerate(ROWS)]
    found = other_rows(Dataset("t", COLUMNS, "y", records.__iter__))
    return found and found.name


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (("10.50", "13.50", "1013.50"), "a running total of in"),
        (("110.50", "112.50", "1,092.50"), "a running total of in less out"),
        (("10.5", "3", "1010.5", "10.25"), "a running total of in for each shop"),
        (("1", "1", "2", "2", "3"), "a running count of the rows for each shop"),
        (("1012.50", "50.25"), "a group total: the sum of in for each shop"),
        (("337.50", "16.75"), "a group total: the mean of in for each shop"),
        (
            ("Tools", "Tools", None, "Toys"),
            "a fill-down: a blank heading takes the last one above it",
        ),
        (("", "10.50", "3"), "the in of the row above"),
        (("10.50", "3", "1000"), None),
        (("21", "6", "2000"), None),
        (("Tools", "", ""), None),
    ],
)
def test_patterns(labels, name):
    assert pattern(*labels) == name


@pytest.mark.parametrize(("cells", "is_beyond_chance"), [("1 3 2", False), ("170 340 255", True)])
def test_small_figures_agree_with_a_group_total_by_chance(cells, is_beyond_chance):
    *inputs, mean = cells.split()
    table = Dataset("t", ("a",), "y", [(n, (a,), mean) for n, a in enumerate(inputs)].__iter__)
    assert other_rows(table).name == "a group total: the mean of a"
    assert bool(other_rows(table, has_program=True)) is is_beyond_chance


def test_a_program_that_imitates_a_fill_down_is_sure_of_nothing():
    headings = ["Tools", "", "", "Toys", "", "Food", "", ""]
    labels = ["Tools", "Tools", "Tools", "Toys", *[None] * 4]
    rows = [{"heading": heading, "y": y} for heading, y in zip(headings, labels, strict=True)]
    with pytest.warns(synth.SynthWarning, match="fill-down"):
        model = synth.learn(rows, grammar="text", timeout=2)
    assert "sure" not in model.status(headings)


def test_finding_nothing_names_the_pattern():
    with pytest.raises(synth.NoProgramError, match="a running total of x"):
        synth.learn([(3, 3), (5, 8), (3, 11), (5, 16)], grammar="integer", timeout=1)
