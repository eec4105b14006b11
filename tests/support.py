"""What many tests need: problems to pose, and the command line to run."""

import csv
import subprocess
import sys
from itertools import islice

from synth.language.grammar import NEVER
from synth.language.library import load_syntax
from synth.learning.examples import Example
from synth.learning.settings import Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import SECOND, Budget


def pose(grammar, columns, rows, *, unlabelled=(), noisy=False, operators=None):
    """The first search problem of a table of text cells, each row ending with its output."""
    task = Task(Dsl(load_syntax(grammar), operators), tuple(columns), Settings(), unlabelled)
    examples = [Example(line, tuple(row[:-1]), row[-1]) for line, row in enumerate(rows, 2)]
    return next(iter(task.problems(examples, Budget(60, jobs=1), noisy=noisy)))


def best_formula(problem):
    """As a selector would, this stops listening a while after a program that fits most rows."""
    from synth.search.strategies.formulas.search import formulas

    chosen, end = None, 2 * SECOND
    for program in formulas(problem):
        if program and (not chosen or problem.cost(program) < problem.cost(chosen)):
            chosen = program
            if 10 * len(problem.misses(program)) < len(problem.rows):
                end = problem.budget.work + (0.1 if problem.noisy else 1) * SECOND
        if problem.budget.work > end and not problem.progress.look_on:
            break
    return chosen


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def run_synth(*arguments, stdin=None, cwd=None):
    command = [sys.executable, "-m", "synth", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, cwd=cwd, timeout=120
    )


def random_program(grammar, rng, slot=None, depth=4, literal_bits=10):
    """A random filling of a slot, with every production about as likely as any other."""
    slot = slot or grammar.start
    if slot in grammar.terminals:
        code, least = grammar.terminals[slot].code, grammar.least_bits(slot)
        bits = rng.choice([b for b in range(least, least + literal_bits) if code.count(b)])
        return rng.choice(list(islice(code.values(bits), 200)))
    if depth < 0:
        return grammar.shortest(slot)
    choices = [
        c for c in grammar.sorts[slot] if all(grammar.least_bits(s) < NEVER for s in c.slots)
    ]
    leaves = [c for c in choices if all(s in grammar.terminals for s in c.slots)]
    choice = rng.choice(leaves if leaves and rng.random() > depth / 4 else choices)
    return choice(*(random_program(grammar, rng, s, depth - 1, literal_bits) for s in choice.slots))


def each(predict):
    """A table's `Predict`, from a function of one row that gives its output and its status."""

    def predict_all(_lines, rows, _wanted):
        found = list(map(predict, rows))
        return [[output for output, _ in found]], [[""] * len(found), [s for _, s in found]]

    return predict_all
