"""synth beside pyoperon, with the same rows and the same time, on a folder of formulas.

Each CSV file has numeric columns and its output last. The folder's index.tsv gives each `task` its
number of `examples` and its `tolerance`; the other rows are held out. A formula is recovered when
99.5% of those are within the tolerance.
"""

import argparse
import csv
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from csv_files import read_rows
from pyoperon.sklearn import SymbolicRegressor

import synth

RECOVERED = 0.995
SYMBOLS = "add,sub,mul,div,square,sqrt,exp,log,sin,cos,constant,variable"
Rows = list[tuple[str, ...]]


def with_synth(examples: Rows, rows: Rows, tolerance: str, seconds: int) -> list[float]:
    pairs = [(row[:-1], row[-1]) for row in examples]
    try:
        model = synth.learn(pairs, sample="random", tolerance=tolerance, timeout=seconds, jobs=1)
    except synth.NoProgramError:
        return [np.nan] * len(rows)
    return [float(model(row[:-1]) or "nan") for row in rows]


def with_operon(examples: Rows, rows: Rows, _tolerance: str, seconds: int) -> list[float]:
    """Genetic programming with Levenberg–Marquardt on the constants, until the time is up."""
    model = SymbolicRegressor(
        allowed_symbols=SYMBOLS,
        optimizer_iterations=10,
        generations=10**6,
        max_evaluations=10**9,
        max_time=seconds,
        epsilon=0,
        n_threads=1,
        random_state=0,
    )
    known, fresh = (np.array(table, dtype=float) for table in (examples, rows))
    model.fit(np.asfortranarray(known[:, :-1]), known[:, -1])
    return list(model.predict(np.asfortranarray(fresh[:, :-1])))


SOLVERS: dict[str, Callable[[Rows, Rows, str, int], list[float]]] = {
    "synth": with_synth,
    "pyoperon": with_operon,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    parser.add_argument("--timeout", type=int, default=10, help="seconds for each solver")
    args = parser.parse_args()
    with (args.folder / "index.tsv").open(encoding="utf-8") as file:
        tasks = list(csv.DictReader(file, delimiter="\t"))[:: args.every]
    recovered, seconds = dict.fromkeys(SOLVERS, 0), dict.fromkeys(SOLVERS, 0.0)
    for task in tasks:
        _, *table = read_rows(args.folder / f"{task['task']}.csv")
        examples, rows = table[: int(task["examples"])], table[int(task["examples"]) :]
        labels = np.array([float(row[-1]) for row in rows])
        for name, solver in SOLVERS.items():
            start = time.process_time()
            outputs = np.array(solver(examples, rows, task["tolerance"], args.timeout))
            seconds[name] += time.process_time() - start
            right = (abs(outputs - labels) <= float(task["tolerance"]) * (1 + 1e-9)).mean()
            recovered[name] += right >= RECOVERED
            print(task["task"], name, f"{right:.1%}", sep="\t", flush=True)
    for name in SOLVERS:
        print(f"{name} recovered {recovered[name]} of {len(tasks)} in {seconds[name]:.0f} CPU s")


if __name__ == "__main__":
    main()
