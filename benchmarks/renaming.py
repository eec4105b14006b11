"""Does the search depend on operators' names? Solve tasks twice: with the built-in operators, and
with the same meanings as a user's plain functions under other names, with no hints declared.
Whether an operator is called on a failed argument is part of its meaning, so that is kept.

The tasks are the generated ones for lists and for SyGuS strings, and any folders of .sl files.
"""

import argparse
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import catalogue
from catalogue import SygusTask, TableTask

from synth import sygus
from synth.language.library import load_syntax
from synth.learning.examples import Example
from synth.learning.settings import Settings
from synth.learning.task import Task, studied
from synth.operators.declaration import Operator
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.operators.user import user_operator
from synth.search import portfolio
from synth.search.budget import SECOND, Budget
from synth.search.problem import Problem, RowCache

POLISH = 0.15 * SECOND


def disguised(operator: Operator, name: str) -> Operator:
    """Only `item`, `position` and bare terminals stay, as a user cannot define those."""
    if operator.is_identity or operator.variable is not None:
        return operator

    def function(*arguments: object) -> object:
        return operator.meaning(*arguments)

    kinds = [Callable if p in operator.lambdas else object for p in range(len(operator.takes))]
    positional = partial(inspect.Parameter, kind=inspect.Parameter.POSITIONAL_ONLY)
    parameters = [positional(f"x{p}", annotation=kind) for p, kind in enumerate(kinds)]
    function.__signature__ = inspect.Signature(parameters)
    return replace(user_operator(name, function, len(kinds)), strict=operator.strict)


def renamed(problem: Problem) -> Problem:
    operators = enumerate(problem.semantics.operators.items())
    own = {production: disguised(operator, f"f{n}") for n, (production, operator) in operators}
    semantics = studied(Semantics(problem.grammar, own), problem.rows, (), problem.budget)
    return replace(
        problem, semantics=semantics, is_custom=True, may_memorise=False, cache=RowCache()
    )


def is_solved(task: TableTask | SygusTask, work: float, *, renames: bool) -> bool:
    """A SyGuS task needs a fit. A list program must be right on the rows that it was not given."""
    if isinstance(task, SygusTask):
        problem, unseen = sygus.pose(sygus.parse_task(task.problem), Budget(jobs=1)), []
    else:
        examples = [Example(n, row[:-1], row[-1]) for n, row in enumerate(task.table.rows)]
        posing = Task(Dsl(load_syntax("lists")), tuple(task.table.header[:-1]), Settings())
        given, unseen = examples[: task.examples], examples[task.examples :]
        problem, domain = next(iter(posing.problems(given, Budget(jobs=1), noisy=False).items()))
    problem = renamed(problem) if renames else problem
    program = portfolio.solve(problem, work, polish=POLISH * bool(unseen))
    if program is None or not unseen:
        return program is not None
    return not domain._replace(semantics=problem.semantics).hypothesis(program).missed(unseen, None)


def lost(tasks: Sequence[TableTask | SygusTask], work: float) -> Iterator[tuple[str, bool]]:
    """Each task that is solved as it stands, and whether renaming loses it."""
    for task in tasks:
        if is_solved(task, work, renames=False):
            yield task.name, not is_solved(task, work, renames=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--work", type=float, default=4, help="millions of units for each search")
    options = parser.parse_args()
    families = {name: catalogue.generated(name) for name in ("lists", "sygus-strings")}
    families |= catalogue.in_folders(options.folders) if options.folders else {}
    for family, tasks in families.items():
        outcomes = dict(lost(tasks[:: options.every], options.work * SECOND))
        names = [name for name, is_lost in outcomes.items() if is_lost]
        kept = len(outcomes) - len(names)
        print(
            f"{family}: {kept} of {len(outcomes)} still solved ({kept / len(outcomes):.0%})",
            *names,
            flush=True,
        )


if __name__ == "__main__":
    main()
