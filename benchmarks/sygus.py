"""Runs synth and cvc5 on a folder of .sl files, as whole processes, and checks each answer.

Writes tasks.csv, summary.md and solved.png to the output folder.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import sygus_judge as judge
from catalogue import SygusTask, sygus_tasks
from outcomes import WRONG, Outcome, grouped, has_fault, write_outcomes
from plots import plot_solved
from processes import GRACE, Run, run_python, run_synth
from reporting import markdown_table

from synth.sygus import parse_task
from synth.sygus.terms import parse_terms, show

PEERS = ["cvc5"] if judge.HAS_CVC5 else []
CVC5 = """
import sys, cvc5
solver = cvc5.Solver(cvc5.TermManager())
for option, value in (("sygus", "true"), ("incremental", "false")):
    solver.setOption(option, value)
parser = cvc5.InputParser(solver)
parser.setFileInput(cvc5.InputLanguage.SYGUS_2_1, sys.argv[1])
for command in iter(parser.nextCommand, None):
    if command.isNull():
        break
    print(command.invoke(solver, parser.getSymbolManager()), end="")
"""


def solve(solver: str, problem: str, timeout: float) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.sl")
        if solver == "synth":
            path.write_text(problem, "utf-8")
            return run_synth("solve", path, "--timeout", timeout, limit=timeout + GRACE)
        commands = map(judge.in_version_2, parse_terms(problem))
        path.write_text("\n".join(map(show, commands)), "utf-8")
        return run_python("-c", CVC5, path, limit=timeout)


def attempt(solver: str, family: str, task: SygusTask, timeout: float) -> Outcome:
    sys.setrecursionlimit(10 * judge.DEEPEST_ANSWER)
    run, parsed = solve(solver, task.problem, timeout), parse_task(task.problem)
    is_out_of_time = solver == "cvc5" and run.was_killed  # it is given no timeout of its own
    verdict = run.fault if run.fault and not is_out_of_time else "unsolved"
    seconds, megabytes = round(run.seconds, 3), round(run.megabytes, 1)
    outcome = Outcome(family, task.name, solver, verdict, seconds, megabytes)
    definition = None if run.status else judge.definition_in(run.output, parsed.name)
    if definition:
        outcome.size = judge.size(definition[-1])
        if not judge.in_grammar(parsed, definition[-1]):
            outcome.verdict = "outside grammar"
        elif judge.HAS_CVC5 and not judge.fits(task.problem, definition):
            outcome.verdict = "wrong"
        else:
            outcome.verdict = "solved" if seconds <= timeout else "late"
    if task.twin and judge.HAS_CVC5:
        outcome.right_on_twin = outcome.is_solved and judge.fits(task.twin, definition)
    return outcome


def summary(outcomes: Sequence[Outcome], timeout: float) -> str:
    """A Markdown table for one family. Sizes are compared on the tasks that every solver solved."""
    common = {t for t, own in grouped(outcomes, "task").items() if all(o.is_solved for o in own)}
    lines = []
    for solver, own in grouped(outcomes, "solver").items():
        times = [o.seconds if o.is_solved else timeout for o in own]
        sizes = [o.size or 1 for o in own if o.task in common]
        twins = [o.right_on_twin for o in own if o.right_on_twin is not None]
        lines.append(
            {
                "Solver": solver,
                "Solved": f"{sum(o.is_solved for o in own)} of {len(own)}",
                "Wrong": sum(o.verdict in WRONG for o in own),
                "Total time": f"{sum(times):.1f} s",
                "Median time": f"{statistics.median(times):.2f} s",
                "Peak MB": f"{max(o.megabytes for o in own):.0f}",
                "Mean size": f"{statistics.geometric_mean(sizes):.1f}" if sizes else "-",
                "Right on the twin": f"{sum(twins)} of {len(twins)}" if twins else "-",
            }
        )
    notes = (
        f"An unsolved task counts as {timeout:g} s. Mean size is geometric, in nodes, over the "
        f"{len(common)} tasks solved by all.\nA twin is the `_1000` file of a `_100` task."
    )
    if not judge.HAS_CVC5:
        notes += "\ncvc5 is not installed, so answers were checked only against the grammar."
    return f"{markdown_table(lines)}\n\n{notes}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, help="default: results/ and the folder's name")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each task")
    parser.add_argument("--only", default="", help="a regex on task names")
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--no-cvc5", action="store_true", help="run synth alone")
    options = parser.parse_args()
    tasks = [task for task in sygus_tasks(options.folder) if re.search(options.only, task.name)]
    if not tasks:
        parser.error(f"no .sl file in {options.folder} is selected")
    family = options.folder.resolve().name
    out = options.out or Path("results", family)
    out.mkdir(parents=True, exist_ok=True)
    outcomes = []
    for task in tasks[:: options.every]:
        for solver in ("synth", *([] if options.no_cvc5 else PEERS)):
            outcomes.append(attempt(solver, family, task, options.timeout))
            print(outcomes[-1], file=sys.stderr)
    write_outcomes(out / "tasks.csv", outcomes)
    report = summary(outcomes, options.timeout)
    (out / "summary.md").write_text(report + "\n", "utf-8")
    plot_solved(outcomes, options.timeout, out / "solved.png")
    print(report)
    return has_fault(outcomes)


if __name__ == "__main__":
    sys.exit(main())
