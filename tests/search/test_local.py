"""Local search's lazy evaluation, against compiling each whole program."""

from random import Random

import pytest
from support import pose, random_program
from tasks import draw_rows, languages

from synth.operators.user import read_functions
from synth.search.local.evaluation import Evaluation, Site
from synth.search.probes import with_misses


def posed(task):
    if task in languages.TASKS:
        files, rows = languages.files(task), languages.draw_rows(task, 12)
        grammar, operators = files["grammar"], read_functions(files["operators"])
    else:
        grammar, rows, operators = "lists", draw_rows("lists", task, 12), None
    cells = [tuple(row.values()) for row in rows]
    return pose(grammar, list(rows[0])[:-1], cells, operators=operators)


@pytest.mark.parametrize("task", ["tariff-cases", "robot-tour", "scaled"])
def test_a_context_gives_what_the_changed_program_does(task):
    problem, random = posed(task), Random(0)
    evaluation = Evaluation(problem.semantics, problem.rows, problem.budget)
    answered = 0
    for _ in range(25):
        program = random_program(problem.grammar, random, problem.sort, depth=3, literal_bits=4)
        sites = Site(program, problem.sort).walk(problem.semantics)
        site = random.choice([s for s in sites if not (s.parent and s.parent.is_inside)])
        nodes = [random_program(problem.grammar, random, site.slot, 1, 4) for _ in range(3)]
        fillings, context = evaluation.fillings(site, nodes), evaluation.context(site)
        for number, row in enumerate(problem.rows[:4]):
            wanted = [problem.semantics.compile(site.replaced(node))(row) for node in nodes]
            assert context(number, [values[number] for values in fillings]) == wanted
            answered += None not in wanted
    assert answered > 20


def test_missed_rows_join_the_probes_only_until_there_are_enough():
    problem = posed("tariff-flat")
    wrong = problem.grammar.shortest(problem.sort)
    assert len(problem.misses(wrong)) == 12
    assert len({*with_misses(problem, [0, 1], wrong, 5)}) == 5
    assert with_misses(problem, [0, 1, 2], wrong, 3) == [0, 1, 2]
