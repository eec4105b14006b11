"""Whether exported code agrees with the model, on every row of every task that synth solves.

The general SQL runs on DuckDB, where that is installed. Exits with 1 if any row disagrees.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import catalogue
import tasks
from analyst import Predict, Table, learn_from, learn_typed
from catalogue import Protocol, TableTask
from joblib import Parallel, delayed
from protocols import examples_to_solve
from reporting import markdown_table

from synth import InputError, Model
from synth.learning.learned import Learned
from synth.learning.settings import Sample

HAS_DUCKDB = find_spec("duckdb") is not None


class Comparison(NamedTuple):
    task: str
    rows: int
    python: int  # rows that disagree
    sql: int | None = None  # the same; None where no query was run
    refusal: str | None = None  # what the SQL export said instead


def solution(task: TableTask, timeout: float) -> Learned | None:
    learned = None

    def learn(given: Sequence[int]) -> Predict | None:
        nonlocal learned
        if task.protocol is Protocol.LOGS:
            log = task.table._replace(rows=task.table.rows[: len(given)])
            learned = learn_from(log.dataset(given), Sample.RANDOM, timeout)
        else:
            learned = learn_typed(task.table, given, timeout)
        return learned and learned.hypothesis.predict

    return learned if examples_to_solve(task, learn) else None


def python_outputs(source: str, table: Table) -> list[str]:
    module = {"__name__": __name__}
    exec(source, module)
    inputs = (dict(zip(table.header[:-1], row[:-1], strict=True)) for row in table.rows)
    return list(map(module["predict"], inputs))


def sql_outputs(query: str, table: Table) -> list[str | None]:
    """A query that stops with an error gives None, which agrees with no row."""
    import duckdb

    names = ['"' + name.replace('"', '""') + '"' for name in ("row number", *table.header[:-1])]
    *inputs, _ = map(list, zip(*table.rows, strict=True))
    unnested = ", ".join(f"unnest(?) AS {name}" for name in names)
    with duckdb.connect(config={"threads": 1, "memory_limit": "2GB"}) as database:
        try:
            cells = [list(range(len(table.rows))), *inputs]
            database.execute(f"CREATE TABLE input AS SELECT {unnested}", cells)
            return [row[-1] or "" for row in sorted(database.execute(query).fetchall())]
        except duckdb.Error as error:
            print(f"{table.name}: {str(error).splitlines()[0]}", file=sys.stderr)
            return [None] * len(table.rows)


def compare(task: TableTask, timeout: float) -> Comparison | None:
    """None where the task is not solved."""
    if (learned := solution(task, timeout)) is None:
        return None
    model, table = Model(learned), task.table
    expected = [learned.hypothesis.predict(row[:-1]) or "" for row in table.rows]

    def disagreements(outputs: Sequence[str | None]) -> int:
        return sum(ours != theirs for ours, theirs in zip(expected, outputs, strict=True))

    python = disagreements(python_outputs(model.export("python"), table))
    comparison = Comparison(task.name, len(expected), python)
    if not HAS_DUCKDB:
        return comparison
    try:
        query = model.export("sql", dialect="duckdb", general=True)
    except InputError as error:
        return comparison._replace(refusal=str(error).partition(":")[0])
    return comparison._replace(sql=disagreements(sql_outputs(query, table)))


def summary(family: str, results: Sequence[Comparison | None]) -> dict[str, object]:
    solved = [result for result in results if result]
    return {
        "Family": family,
        "Tasks": len(results),
        "Solved": len(solved),
        "Rows": sum(result.rows for result in solved),
        "Python: rows that disagree": sum(result.python for result in solved),
        "SQL: tasks that agree": sum(result.sql == 0 for result in solved),
        "SQL: refused by name": sum(bool(result.refusal) for result in solved),
        "SQL: tasks that disagree": sum(bool(result.sql) for result in solved),
    }


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="CSV tasks; default: generated ones")
    parser.add_argument("--protocol", type=Protocol, choices=Protocol, help="for the folders")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for a try")
    parser.add_argument("--every", type=int, default=1, help="take every Nth task of each family")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args(arguments)
    if options.folders:
        found = catalogue.in_folders(options.folders, options.protocol)
        families = {name: own[:: options.every] for name, own in found.items()}
    else:
        families = {name: catalogue.generated(name, options.every) for name in tasks.FAMILIES}
    results = {}
    for family, own in families.items():
        if tables := [task for task in own if isinstance(task, TableTask)]:
            jobs = (delayed(compare)(task, options.timeout) for task in tables)
            results[family] = Parallel(options.jobs)(jobs)
    every_result = [result for own in results.values() for result in own]
    print(markdown_table([summary(*item) for item in (*results.items(), ("all", every_result))]))
    solved = [result for result in every_result if result]
    if refusals := Counter(result.refusal for result in solved if result.refusal):
        lines = [{"Refusal": text, "Tasks": count} for text, count in refusals.most_common()]
        print(f"\n{markdown_table(lines)}")
    if differing := [result for result in solved if result.python or result.sql]:
        lines = [
            {"Disagrees": r.task, "Rows": r.rows, "In Python": r.python, "In SQL": r.sql or 0}
            for r in differing
        ]
        print(f"\n{markdown_table(lines)}")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
