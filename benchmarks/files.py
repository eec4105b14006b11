"""What reading and writing cost: each case beside its yardstick, in CPU seconds of whole processes.

Every command runs on one core, in turn with its yardstick, and the least of the repeats counts.
Exits with 1 if any output is wrong.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

from csv_files import read_rows, write_rows
from processes import Run, run_python
from reporting import markdown_table
from scale import EXAMPLES, LIMIT, NOISE, drawn, header_of, synth_or_exit
from tasks import large
from xlsx_files import write_texts

import synth

HAND_WRITTEN = """
import csv, sys
def main(source, destination):
    with open(source, newline="") as old, open(destination, "w", newline="") as new:
        rows, writer = csv.reader(old), csv.writer(new)
        writer.writerow([*next(rows), "short"])
        for row in rows:
            words = row[0].split()
            writer.writerow([*row, f"{words[0][0]}. {words[-1]}"])
main(*sys.argv[1:])
"""
PANDAS = """
import sys, time, pandas
started = time.process_time()
pandas.read_csv(sys.argv[1])
print(time.process_time() - started)
"""
DUCKDB = """
import sys, duckdb
source, query, destination = sys.argv[1:]
duckdb.sql("SET threads = 1")
duckdb.sql(f"CREATE VIEW input AS FROM read_csv('{source}', header = true, all_varchar = true)")
duckdb.sql(open(query).read()).write_csv(destination)
"""
LEARN = """
import sys, time
time.monotonic = time.process_time  # so that the search is timed as the rest is
import synth.cli.learn
started = time.process_time()
try:
    synth.cli.main()
finally:
    print(time.process_time() - started)
"""


class Comparison(NamedTuple):
    case: str
    rows: int
    seconds: float
    megabytes: float
    yardstick: str
    its_seconds: float
    wrong: int = 0  # rows


def quickest(repeats: int, *commands: Callable[[], Run]) -> list[Run]:
    rounds = [[command() for command in commands] for _ in range(repeats)]
    return [min(runs, key=lambda run: run.cpu_seconds) for runs in zip(*rounds, strict=True)]


def command(*arguments: object) -> Callable[[], Run]:
    return lambda: synth_or_exit(*arguments, "--jobs", 1)


def differing(path: Path, rows: Sequence[tuple[str, ...]]) -> int:
    written = (cells[:2] for _, cells in synth.Table(path).rows())
    return sum(row != truth for row, truth in zip_longest(written, rows))


def typed(rows: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [*rows[:EXAMPLES], *((*row[:-1], "") for row in rows[EXAMPLES:])]


def formats(count: int, repeats: int, folder: Path) -> Iterator[Comparison]:
    """Learn from three examples and fill the rest."""
    header, rows = header_of(large.names), list(drawn(large.names, count))
    objects = (dict(zip(header, (name, y or None), strict=True)) for name, y in typed(rows))
    (json_lines := folder / "t.jsonl").write_text("".join(f"{json.dumps(o)}\n" for o in objects))
    files = [
        write_rows(folder / "t.csv", header, typed(rows)),
        write_texts(folder / "t.xlsx", chain([header], typed(rows))),
        json_lines,
    ]
    commands = (command("learn", file, "--fill", file.with_stem("out")) for file in files)
    plain, *others = quickest(repeats, *commands)
    for file, run in zip(files[1:], others, strict=True):
        wrong = differing(file.with_stem("out"), rows)
        case = f"`learn --fill`, {file.suffix}"
        yield Comparison(
            case, count, run.cpu_seconds, run.megabytes, "CSV", plain.cpu_seconds, wrong
        )


def applying(count: int, repeats: int, folder: Path) -> Iterator[Comparison]:
    header, rows = header_of(large.names), list(drawn(large.names, count))
    model, output, by_hand = folder / "model.json", folder / "out.csv", folder / "by_hand.csv"
    synth_or_exit("learn", write_rows(folder / "t.csv", header, typed(rows[:20])), "--save", model)
    names = write_rows(folder / "names.csv", header[:1], (row[:1] for row in rows))
    tenth = write_rows(folder / "tenth.csv", header[:1], (row[:1] for row in rows[: count // 10]))
    synth_or_exit("export", model, "--to", "sql", "-o", query := folder / "query.sql")
    loop, duckdb, plain, judged, short = quickest(
        repeats,
        lambda: run_python("-c", HAND_WRITTEN, names, by_hand, limit=LIMIT),
        lambda: run_python("-c", DUCKDB, names, query, folder / "by_sql.csv", limit=LIMIT),
        command("apply", model, names, "-o", output),
        command("apply", model, names, "-o", folder / "judged.csv", "--status"),
        command("apply", model, tenth, "-o", folder / "short.csv"),
    )
    tables = map(read_rows, (output, by_hand, folder / "by_sql.csv"))
    wrong = sum(len(set(rows)) > 1 for rows in zip_longest(*tables))
    for case, run, size, yardstick, other in [
        ("`apply`", plain, count, "a hand-written loop", loop),
        ("`apply`", plain, count, "DuckDB on the SQL export", duckdb),
        ("`apply --status`", judged, count, "`apply`", plain),
        ("`apply`", short, count // 10, "ten times the rows", plain),
    ]:
        yield Comparison(
            case, size, run.cpu_seconds, run.megabytes, yardstick, other.cpu_seconds, wrong
        )


def log(count: int, repeats: int, folder: Path) -> Iterator[Comparison]:
    """All of `learn` but its start-up and its search, timed inside a process, as pandas is."""
    noise, header, rows = Random(1), header_of(large.formula), list(drawn(large.formula, count))
    noisy = [(*r[:-1], noise.choice(rows)[-1]) if noise.random() < NOISE else r for r in rows]
    whole, options = write_rows(folder / "log.csv", header, noisy), ("--json", "--jobs", 1)
    pandas, ours = [], []
    for _ in range(repeats):
        pandas.append(float(run_python("-c", PANDAS, whole, limit=LIMIT).output))
        run = run_python("-c", LEARN, "learn", whole, *options, "--timeout", 60, limit=LIMIT)
        report, seconds = map(json.loads, run.output.splitlines())
        ours.append(seconds - report["seconds"])
    wrong = abs(report["misses"] - sum(a != b for a, b in zip(noisy, rows, strict=True)))
    case = "`learn` on a log, less start-up and search"
    yield Comparison(case, count, min(ours), run.megabytes, "pandas", min(pandas), wrong)


CASES = {"formats": (formats, 200_000), "apply": (applying, 1_000_000), "log": (log, 1_000_000)}


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args(arguments)
    found: list[Comparison] = []
    with tempfile.TemporaryDirectory() as folder:
        for measure, rows in map(CASES.__getitem__, options.only):
            found += measure(rows // options.shrink, options.repeats, Path(folder))
    lines = [
        {
            "Case": c.case,
            "Rows": f"{c.rows:,}",
            "CPU seconds": f"{c.seconds:.2f}",
            "Peak MB": f"{c.megabytes:.0f}",
            "Against": c.yardstick,
            "Its seconds": f"{c.its_seconds:.2f}",
            "Ratio": f"{c.seconds / c.its_seconds:.2f}",
            "Wrong rows": c.wrong,
        }
        for c in found
    ]
    print(markdown_table(lines))
    return int(any(comparison.wrong for comparison in found))


if __name__ == "__main__":
    sys.exit(main())
