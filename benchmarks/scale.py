"""Wall time and peak memory of the `synth` command, as a whole process, on generated tables.

Each table is run at its full size and at a tenth of it. Exits with 1 if any output is wrong.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

from csv_files import read_rows, write_rows
from processes import Run, run_python, run_synth
from reporting import markdown_table
from tasks import large

import synth

EXAMPLES = 3
START_UP_ROWS = 20
NOISE = 0.03
FRESH_ROWS = 10_000  # on which a program learned from a log is checked
LIMIT = 600  # seconds for a process
Draw = Callable[[Random], dict[str, str]]


class Measured(NamedTuple):
    run: Run
    wrong: int  # rows


def header_of(draw: Draw) -> list[str]:
    return list(draw(Random(0)))


def drawn(draw: Draw, count: int, seed: int = 0) -> Iterator[tuple[str, ...]]:
    random = Random(seed)
    return (tuple(draw(random).values()) for _ in range(count))


def synth_or_exit(*arguments: object) -> Run:
    run = run_synth(*arguments, limit=LIMIT)
    if run.status:
        sys.exit(f"synth {arguments[0]}: {run.fault or 'no program'}\n{run.output}{run.errors}")
    return run


def wrong_rows(path: Path, draw: Draw, count: int) -> int:
    """Lost, added and altered rows count as well as wrong outputs."""
    expected = chain([tuple(header_of(draw))], drawn(draw, count))
    return sum(row != truth for row, truth in zip_longest(read_rows(path), expected))


def typed_table(draw: Draw, blanks: int, folder: Path) -> Path:
    rows = drawn(draw, EXAMPLES + blanks)
    cells = chain(islice(rows, EXAMPLES), ((*row[:-1], "") for row in rows))
    return write_rows(folder / "typed.csv", header_of(draw), cells)


def fill(draw: Draw, count: int, folder: Path) -> Measured:
    run = synth_or_exit("learn", typed_table(draw, count, folder), "--fill", folder / "out.csv")
    return Measured(run, wrong_rows(folder / "out.csv", draw, EXAMPLES + count))


def learn_log(draw: Draw, count: int, folder: Path) -> Measured:
    noise, others = Random(1), drawn(draw, count, seed=2)
    rows = (
        (*row[:-1], next(others)[-1]) if noise.random() < NOISE else row
        for row in drawn(draw, count)
    )
    log = write_rows(folder / "log.csv", header_of(draw), rows)
    run = synth_or_exit("learn", log, "--save", folder / "model.json")
    model = synth.load(folder / "model.json")
    return Measured(run, sum(model(r[:-1]) != r[-1] for r in drawn(draw, FRESH_ROWS, seed=3)))


def apply(draw: Draw, count: int, folder: Path) -> Measured:
    model, output = folder / "model.json", folder / "out.csv"
    synth_or_exit("learn", typed_table(draw, START_UP_ROWS, folder), "--save", model)
    rows = (row[:-1] for row in drawn(draw, count))
    inputs = write_rows(folder / "inputs.csv", header_of(draw)[:-1], rows)
    run = synth_or_exit("apply", model, inputs, "-o", output)
    return Measured(run, wrong_rows(output, draw, count))


CASES = {
    "fill-names": (fill, large.names, 200_000),
    "fill-dates": (fill, large.dates, 200_000),
    "fill-numbers": (fill, large.numbers, 200_000),
    "log-formula": (learn_log, large.formula, 1_000_000),
    "log-rule": (learn_log, large.rule, 1_000_000),
    "apply-names": (apply, large.names, 2_000_000),
    "fill-wide": (fill, large.wide, 2_000),
    "fill-long-cells": (fill, large.long_cells, 1_000),
}


def start_up(repeats: int, folder: Path) -> dict[str, object]:
    ours, numpy = [], []
    for _ in range(repeats):  # in turn, so that a busy spell slows both
        ours.append(fill(large.names, START_UP_ROWS, folder))
        numpy.append(run_python("-c", "import numpy", limit=LIMIT).seconds)
    seconds, baseline = statistics.median(m.run.seconds for m in ours), statistics.median(numpy)
    return {
        "Case": "start-up",
        "Runs": repeats,
        "Median seconds": f"{seconds:.3f}",
        "Peak MB": f"{max(m.run.megabytes for m in ours):.0f}",
        "`import numpy`, seconds": f"{baseline:.3f}",
        "Ratio": f"{seconds / baseline:.1f}",
        "Wrong rows": sum(m.wrong for m in ours),
    }


def growth(case: str, shrink: int, folder: Path) -> dict[str, object]:
    measure, draw, rows = CASES[case]
    rows = max(rows // shrink, 10)
    tenth, full = (measure(draw, count, folder) for count in (rows // 10, rows))
    return {
        "Case": case,
        "Rows": f"{rows:,}",
        "Seconds": f"{full.run.seconds:.2f}",
        "Rows a second": f"{rows / full.run.seconds:,.0f}",
        "Peak MB": f"{full.run.megabytes:.0f}",
        "A tenth: seconds": f"{tenth.run.seconds:.2f}",
        "A tenth: MB": f"{tenth.run.megabytes:.0f}",
        "Time growth": f"×{full.run.seconds / tenth.run.seconds:.1f}",
        "Memory growth": f"×{full.run.megabytes / tenth.run.megabytes:.1f}",
        "Wrong rows": full.wrong + tenth.wrong,
    }


def main(arguments: list[str] | None = None) -> int:
    names = ["start-up", *CASES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this")
    parser.add_argument("--repeats", type=int, default=9, help="runs of start-up")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fill(large.names, START_UP_ROWS, folder)  # the first run writes the grammar cache
        first = [start_up(options.repeats, folder)] if "start-up" in options.only else []
        rest = [growth(case, options.shrink, folder) for case in CASES if case in options.only]
    print("\n\n".join(markdown_table(lines) for lines in (first, rest) if lines))
    return int(any(line["Wrong rows"] for line in first + rest))


if __name__ == "__main__":
    sys.exit(main())
