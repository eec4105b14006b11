"""A guard on the search's reach: the project's own tasks, each within a fixed amount of work."""

import pytest
import renaming
from catalogue import generated_task
from support import pose
from tasks import draw_rows, languages

from synth.operators.user import read_functions
from synth.search import portfolio
from synth.search.budget import SECOND

# Between them these need each general method.
USERS_TASKS = [
    "melody-braid",  # placeholders
    "melody-chain",  # a backward search through inverses
    "residues-horner",  # elimination modulo m
    "sets-rota",  # local search on sets
    "robot-bounce",  # local search
    "cipher-layers",
    "tariff-bands",  # unification
    "tariff-flat",  # solved constants
]
BUILT_IN_TASKS = {
    "lists": ("lists", ["framed", "digit_sums", "between", "drop_smaller_end", "numbered"]),
    "formulas": ("arithmetic", ["taxi_fare", "card_fee", "ean13"]),
}


def misses_on_new_rows(grammar, rows, given, **options):
    cells = [tuple(row.values()) for row in rows]
    columns = list(rows[0])[:-1]
    problem = pose(grammar, columns, cells[:given], **options)
    program = portfolio.solve(problem, 4 * SECOND, polish=0.1 * SECOND)
    assert program
    return len(pose(grammar, columns, cells[given:], **options).misses(program))


@pytest.mark.parametrize("task", USERS_TASKS)
def test_a_users_language(task):
    files, rows = languages.files(task), languages.draw_rows(task, 200)
    operators = read_functions(files["operators"])
    assert misses_on_new_rows(files["grammar"], rows, 100, operators=operators, noisy=True) <= 2


@pytest.mark.parametrize(
    ("family", "task"), [(f, task) for f, (_, tasks) in BUILT_IN_TASKS.items() for task in tasks]
)
def test_a_built_in_language(family, task):
    assert misses_on_new_rows(BUILT_IN_TASKS[family][0], draw_rows(family, task, 160), 60) <= 2


@pytest.mark.parametrize(
    ("family", "task"),
    [
        *(("lists", task) for task in ("replace_third", "scaled", "above_first", "framed")),
        *(
            ("sygus-strings", task)
            for task in renaming.catalogue.sygus.FAMILIES["sygus-strings"][0][:12:4]
        ),
    ],
)
def test_renaming_the_operators_loses_nothing(family, task):
    assert renaming.is_solved(generated_task(family, task), 2 * SECOND, renames=True)
