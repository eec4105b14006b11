"""Runs every benchmark: on generated tasks, and on any folders of public tasks that are given.

Writes summary.md, tasks.csv and solved.png to the output folder. Exits with 1 if synth crashes,
hangs or answers wrongly, or if one of the other benchmarks fails.
"""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import catalogue
import summaries
import sygus
import table_solvers
from catalogue import Protocol, SygusTask, Task
from outcomes import Outcome, grouped, has_fault, write_outcomes
from plots import plot_solved
from processes import HERE

from synth.language.library import load_syntax

SCRIPTS = {  # the arguments of each, in a usual run and in a quick one
    "bank": ("", "--nodes 6 --repeats 1"),
    "scale": ("", "--shrink 100 --repeats 1"),
    "doubt": ("", "--timeout 0.5 --labels 3"),
    "exports": ("", "--every 40"),
    "certificates": ("--runs 300", "--runs 5"),
}
PARTS = (*catalogue.GENERATED, "public", *SCRIPTS)
QUICK_EVERY, QUICK_TIMEOUT = 40, 2.0
GROWN_TASKS, GROWTH = 5, 10


def attempt(solver: str, family: str, task: Task, timeout: float) -> Outcome:
    runner = sygus if isinstance(task, SygusTask) else table_solvers
    outcome = runner.attempt(solver, family, task, timeout)
    print(outcome, file=sys.stderr)
    return outcome


def run_family(family: str, tasks: Sequence[Task], timeout: float, peers: bool) -> list[Outcome]:
    outcomes = []
    for task in tasks:
        others = sygus.PEERS if isinstance(task, SygusTask) else table_solvers.installed_peers(task)
        outcomes += [attempt(s, family, task, timeout) for s in ("synth", *others * peers)]
    return outcomes


def measure_growth(outcomes: Sequence[Outcome], timeout: float) -> None:
    """A few of synth's solved tasks, evenly spread, are run again with more rows."""
    solved = [outcome for outcome in outcomes if outcome.solver == "synth" and outcome.is_solved]
    for outcome in solved[:: max(len(solved) // GROWN_TASKS, 1)][:GROWN_TASKS]:
        task = catalogue.generated_task(outcome.family, outcome.task, GROWTH)
        grown = attempt("synth", f"{outcome.family} ×{GROWTH}", task, timeout)
        outcome.grown_verdict = grown.verdict
        outcome.time_growth = round(grown.seconds / outcome.seconds, 2)
        outcome.memory_growth = round(grown.megabytes / outcome.megabytes, 2)


def run_script(name: str, is_quick: bool) -> tuple[str, bool]:
    """Its section of the summary, and whether it failed."""
    arguments = SCRIPTS[name][is_quick].split()
    command = " ".join([f"python benchmarks/{name}.py", *arguments])
    print(command, file=sys.stderr)
    done = subprocess.run(
        [sys.executable, HERE / f"{name}.py", *arguments], capture_output=True, text=True
    )
    output = done.stdout.strip()
    parts = [f"`{command}`", output if output.startswith("|") else f"```text\n{output}\n```"]
    is_too_small = is_quick and name == "bank" and not done.stderr  # to reach its targets
    if failed := bool(done.returncode) and not is_too_small:
        parts.append(f"**Failed.**\n\n```text\n{done.stderr.strip()}\n```")
    return "\n\n".join(parts), failed


def task_sections(outcomes: Sequence[Outcome], sygus_families: list[str], timeout: float) -> dict:
    families = grouped(outcomes, "family")
    return {
        "Tasks": f"{summaries.by_family(outcomes)}\n\n![Tasks solved against time](solved.png)",
        "Families, slowest first": summaries.slowest_first(outcomes),
        "Not solved by synth": summaries.not_solved(outcomes),
        **{f"SyGuS: {name}": sygus.summary(families[name], timeout) for name in sygus_families},
    }


def write_summary(path: Path, sections: dict[str, str], timeout: float, every: int) -> str:
    setting = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python "
        f"{platform.python_version()}. {timeout:g} s a try, "
        f"{'every task' if every == 1 else f'one task in {every}'}."
    )
    parts = ["# Benchmarks", setting, *(f"## {name}\n\n{text}" for name, text in sections.items())]
    path.write_text(summary := "\n\n".join(parts) + "\n", "utf-8")
    return summary


def parse_options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of .csv or .sl tasks")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--quick", action="store_true", help="a smoke run of each part")
    parser.add_argument("--every", type=int, help="take every Nth task of each family")
    parser.add_argument("--timeout", type=float, help="seconds for a try (default: 10)")
    parser.add_argument("--protocol", type=Protocol, choices=Protocol, help="for the CSV folders")
    parser.add_argument("--no-peers", action="store_true", help="run synth alone")
    parser.add_argument("--no-growth", action="store_true", help="skip the runs with more rows")
    parser.add_argument("--out", type=Path, default=Path("results"))
    options = parser.parse_args(arguments)
    options.every = options.every or (QUICK_EVERY if options.quick else 1)
    options.timeout = options.timeout or (QUICK_TIMEOUT if options.quick else 10.0)
    return options


def chosen_families(options: argparse.Namespace) -> dict[str, list[Task]]:
    generated = [name for name in catalogue.GENERATED if name in options.only]
    families = {name: catalogue.generated(name, options.every) for name in generated}
    if "public" in options.only:
        found = catalogue.in_folders(options.folders, options.protocol)
        families |= {name: tasks[:: options.every] for name, tasks in found.items()}
    return families


def main(arguments: list[str] | None = None) -> int:
    options = parse_options(arguments)
    out, timeout, families = options.out, options.timeout, chosen_families(options)
    out.mkdir(parents=True, exist_ok=True)
    load_syntax("auto")  # so that no task pays for writing the grammar cache
    outcomes: list[Outcome] = []
    for family, tasks in families.items():
        own = run_family(family, tasks, timeout, not options.no_peers)
        if family in catalogue.GENERATED and not options.no_growth:
            measure_growth(own, timeout)
        outcomes += own
        write_outcomes(out / "tasks.csv", outcomes)  # kept if the run is cut short
    sections, failed = {}, has_fault(outcomes)
    if outcomes:
        plot_solved(outcomes, timeout, out / "solved.png")
        of_sygus = [name for name, tasks in families.items() if isinstance(tasks[0], SygusTask)]
        sections = task_sections(outcomes, of_sygus, timeout)
    for script in (name for name in SCRIPTS if name in options.only):
        write_summary(out / "summary.md", sections, timeout, options.every)
        sections[script.title()], script_failed = run_script(script, options.quick)
        failed |= script_failed
    print(write_summary(out / "summary.md", sections, timeout, options.every), end="")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
