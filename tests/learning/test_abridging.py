"""Wide tables and long cells cost the search no more than small ones, and are charged in full."""

import random
from functools import cache

import pytest
from tasks import large

from synth.language.library import load_syntax
from synth.learning.examples import Example
from synth.learning.selectors.abridging import select_abridged
from synth.learning.settings import Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import SECOND, Budget


def selected(rows):
    """From three examples. Each row ends with its output."""
    columns = tuple(f"c{n}" for n in range(len(rows[0]) - 1))
    task = Task(Dsl(load_syntax("auto")), columns, Settings(), [row[:-1] for row in rows[3:]])
    examples = [Example(line, row[:-1], row[-1]) for line, row in enumerate(rows[:3])]
    selection = select_abridged(task, examples, budget := Budget(jobs=1))
    return selection and selection.best.hypothesis, budget.work


@cache
def drawn(draw):
    rng = random.Random(0)
    return [tuple(draw(rng).values()) for _ in range(8)]


def test_a_column_is_found_among_a_thousand_and_each_mention_pays_for_all():
    rows = drawn(large.wide)
    (wide, work), (alone, _) = selected(rows), selected([(*row[484:517], row[-1]) for row in rows])
    assert [wide.predict(row[:-1]) for row in rows] == [row[-1] for row in rows]
    assert work < 0.3 * SECOND
    assert wide.bits - alone.bits == 2 * (10 - 6)  # two mentions, among 1,001 columns and 33


def test_nothing_is_left_out_where_the_labels_are_no_copies():
    rows = [(*row[:40], str(int(row[2]) * int(row[5]))) for row in drawn(large.wide)]
    assert selected(rows) == (None, 0)


@pytest.mark.parametrize(
    "job",
    [
        lambda text: text.upper() + "!",
        lambda text: "> " + text.replace(", ", ";"),
        lambda text: text.partition(", ")[2],
        lambda text: text.partition(", ")[0],
    ],
)
def test_long_cells(job):
    rows = [(text, job(text)) for text, _ in drawn(large.long_cells)]
    found, work = selected(rows)
    assert [found.predict((text,)) for text, _ in rows] == [output for _, output in rows]
    assert work < 0.5 * SECOND


def test_a_long_cell_that_repeats_itself():
    found, _ = selected(
        [(unit * 5000, unit.upper() * 5000 + "!") for unit in ("ab", "x", "c d", "e")]
    )
    assert found.predict(("oak",)) == "OAK!"


def test_a_change_in_the_part_that_was_cut_is_not_overlooked():
    rows = [(f"{t[:5000]}#{t[5000:]}", t) for t, _ in drawn(large.long_cells)]
    found, _ = selected(rows)
    assert found is None or all(found.predict((text,)) == output for text, output in rows)
