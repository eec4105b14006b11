"""Whether `sure` can be trusted, for an analyst who types only the rows that synth asks for.

Each table starts from its first rows. The row to type next then becomes an example, again and
again, until there is no question. Rows are counted after the first run and after the last.
"""

import argparse
import statistics
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from analyst import Table, learn_typed, read_tables
from joblib import Parallel, delayed
from reporting import markdown_table
from tasks import FAMILIES, draw_rows

from synth.learning.doubt.review import Reviewer
from synth.learning.doubt.verdicts import Status

GENERATED_ROWS, MOST_ROWS = 60, 300


class Dialogue(NamedTuple):
    first: Counter[str]
    last: Counter[str]
    labels: int


def one_run(table: Table, given: set[int], timeout: float) -> tuple[Counter[str], int | None]:
    """Counts of the blank rows, and the row that is asked for."""
    blank = [n for n in range(len(table.rows)) if n not in given]
    counts = Counter(rows=len(blank))
    if (learned := learn_typed(table, given, timeout)) is None:
        return counts, None
    rows = [table.rows[n][:-1] for n in blank]
    reviewer = Reviewer(learned.judge(rows))
    for n, verdict in zip(blank, reviewer.judge(blank, rows), strict=True):
        right, sure = (verdict.output or "") == table.rows[n][-1], verdict.status is Status.SURE
        counts.update(right=right, sure=sure, fooled=sure and not right)
    question = reviewer.review().question
    return counts, question and question.line


def dialogue(table: Table, examples: int, labels: int, timeout: float) -> Dialogue:
    table = table._replace(rows=[row for row in table.rows if any(row[:-1])][:MOST_ROWS])
    given = set(range(examples))
    first, asked = last, _ = one_run(table, given, timeout)
    while asked is not None and len(given) < min(labels, len(table.rows) - 1):
        given.add(asked)
        last, asked = one_run(table, given, timeout)
    return Dialogue(first, last, len(given))


def figures(when: str, runs: list[Counter[str]]) -> dict[str, object]:
    total = sum(runs, Counter[str]())
    return {
        "run": when,
        "tasks all right": sum(run["right"] == run["rows"] for run in runs),
        "sure": f"{total['sure'] / max(total['rows'], 1):.0%}",
        "wrong among the sure": f"{total['fooled'] / max(total['sure'], 1):.1%}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="CSV tasks; default: generated ones")
    parser.add_argument("--examples", type=int, default=2, help="typed before the first run")
    parser.add_argument("--labels", type=int, default=15, help="the most that are typed")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    drawn = {name: draw_rows("text", name, GENERATED_ROWS) for name in FAMILIES["text"]}
    tables = [
        Table(n, list(rows[0]), [tuple(r.values()) for r in rows]) for n, rows in drawn.items()
    ]
    tables = read_tables(options.folder) if options.folder else tables
    limits = options.examples, options.labels, options.timeout
    found = Parallel(options.jobs)(delayed(dialogue)(table, *limits) for table in tables)
    first, last, labels = map(list, zip(*found, strict=True))
    print(markdown_table([figures("first", first), figures("last", last)]))
    print(f"\n{statistics.fmean(labels):.1f} labels on average, over {len(tables)} tasks.")


if __name__ == "__main__":
    main()
