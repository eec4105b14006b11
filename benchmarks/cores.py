"""Whole runs with `--jobs 1` and `--jobs 2`, on the tasks that need over two seconds.

Folders hold .sl files, or logs with an index.tsv, which may name a `grammar`, `operators` and
`tolerance`. A task that one job cannot finish in time is left out. Exits with 1 if the programs
differ.
"""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from analyst import read_tables
from catalogue import LOG_EXAMPLES, index_of
from csv_files import write_rows
from processes import GRACE, run_synth
from reporting import markdown_table


def commands(folder: Path, scratch: Path) -> Iterator[tuple[str, list[object]]]:
    for path in sorted(folder.glob("*.sl")):
        yield path.stem, ["solve", path]
    index = index_of(folder)
    for table in read_tables(folder):
        entry = {key: value for key, value in index.get(table.name, {}).items() if value}
        rows = table.rows[: int(entry.get("examples", LOG_EXAMPLES))]
        options = [
            f"--{key}={folder / entry[key]}" for key in ("grammar", "operators") if key in entry
        ]
        options += [f"--tolerance={entry['tolerance']}"] if "tolerance" in entry else []
        yield table.name, ["learn", write_rows(scratch / "log.csv", table.header, rows), *options]


def timed(command: list[object], jobs: int, timeout: float) -> tuple[float, str | None]:
    """The seconds and the program; None for one that the clock may have chosen."""
    run = run_synth(*command, "--json", "--jobs", jobs, "--timeout", timeout, limit=timeout + GRACE)
    if run.fault:
        sys.exit(f"synth {command[0]}: {run.fault}\n{run.errors}")
    figures = json.loads(run.output)
    return run.seconds, None if figures["stopped"] == "timeout" else figures["program"]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--least", type=float, default=2, help="seconds with one job")
    options = parser.parse_args(arguments)
    lines, differing = [], 0
    for folder in options.folders:
        ratios = []
        with tempfile.TemporaryDirectory() as scratch:
            for number, (name, command) in enumerate(commands(folder, Path(scratch))):
                if number % options.every:
                    continue
                one, program = timed(command, 1, options.timeout)
                if program and one >= options.least:
                    two, other = timed(command, 2, options.timeout)
                    ratios.append(one / two)
                    differing += other not in (program, None)
                    print(name, f"{one:.2f} s, {two:.2f} s", other == program, file=sys.stderr)
        summaries = {"Median": statistics.median, "Least": min, "Most": max} if ratios else {}
        figures = {name: f"{of(ratios):.2f}" for name, of in summaries.items()}
        lines.append({"Folder": folder.name, "Long tasks": len(ratios), **figures})
    print(markdown_table(lines), f"{differing} differed.", sep="\n\n")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
