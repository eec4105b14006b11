"""The tasks to run, generated or read from folders, each with the way it is to be learned."""

import csv
import sys
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import tasks
from analyst import Table, read_tables
from tasks import sygus

TYPED_ROWS = 100
LIST_EXAMPLES = 8
LOG_EXAMPLES, LOG_CHECKED = 400, 1600
FEWEST_LOG_EXAMPLES = 30
SYGUS_EXAMPLES = 20
ACCURACY, RULE_ACCURACY = 0.995, 0.98  # a sample cannot fix a rule's thresholds exactly
GENERATED = (*tasks.FAMILIES, *sygus.FAMILIES)


class Protocol(StrEnum):
    TYPED = "typed"  # a few examples, and the other rows blank
    LOGS = "logs"  # the first rows as a random sample, and the others unseen


class TableTask(NamedTuple):
    table: Table
    protocol: Protocol
    examples: int | None = None  # None: one, and then each row that is filled wrongly
    accuracy: float = 1.0  # on the other rows, that counts as solved

    @property
    def name(self) -> str:
        return self.table.name


class SygusTask(NamedTuple):
    name: str
    problem: str
    twin: str | None = None  # the same function, with more examples


Task = TableTask | SygusTask


def generated(family: str, every: int = 1) -> list[Task]:
    names = sygus.FAMILIES[family][0] if family in sygus.FAMILIES else list(tasks.FAMILIES[family])
    return [generated_task(family, name) for name in names[::every]]


def generated_task(family: str, name: str, scale: int = 1) -> Task:
    """`scale` multiplies the rows that the solver is given."""

    def table(count: int) -> Table:
        rows = tasks.draw_rows(family, name, count)
        return Table(name, list(rows[0]), [tuple(row.values()) for row in rows])

    if family in sygus.FAMILIES:
        return SygusTask(name, sygus.FAMILIES[family][1](name, SYGUS_EXAMPLES * scale))
    if family in ("text", "lists"):
        examples = LIST_EXAMPLES if family == "lists" else None
        return TableTask(table(TYPED_ROWS * scale).distinct(), Protocol.TYPED, examples)
    examples, accuracy = LOG_EXAMPLES * scale, RULE_ACCURACY if family == "rules" else ACCURACY
    return TableTask(table(examples + LOG_CHECKED), Protocol.LOGS, examples, accuracy)


def in_folders(folders: Iterable[Path], protocol: Protocol | None = None) -> dict[str, list[Task]]:
    """A family for each folder, at any depth, that holds .csv or .sl files."""
    families: dict[Path, list[Task]] = {}
    for folder in map(Path.resolve, folders):
        parts = sorted({folder, *filter(Path.is_dir, folder.rglob("*"))})
        found = {part: [*_table_tasks(part, protocol), *sygus_tasks(part)] for part in parts}
        if not any(found.values()):
            sys.exit(f"no .csv or .sl task in {folder}")
        families |= {part: own for part, own in found.items() if own}
    # The slash tells a folder from the generated family of its name.
    names = Counter(part.name for part in families)
    return {f"{p.name if names[p.name] == 1 else p}/": own for p, own in families.items()}


def sygus_tasks(folder: Path) -> list[SygusTask]:
    problems = {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.sl"))}
    return [
        SygusTask(name, problem, problems.get(f"{name}0") if name.endswith("_100") else None)
        for name, problem in problems.items()
    ]


def _table_tasks(folder: Path, protocol: Protocol | None) -> list[TableTask]:
    index = index_of(folder)
    tables = [table for table in read_tables(folder) if table.header[1:] and table.rows[1:]]
    return [_table_task(table, index.get(table.name, {}), protocol) for table in tables]


def index_of(folder: Path) -> dict[str, dict[str, str]]:
    """An index.tsv may fix each `task`'s `examples` and `accuracy`."""
    if not (path := folder / "index.tsv").exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        return {entry["task"]: entry for entry in csv.DictReader(file, delimiter="\t")}


def _table_task(table: Table, entry: dict[str, str], protocol: Protocol | None) -> TableTask:
    examples = int(entry.get("examples") or 0) or None
    is_long = len(table.rows) >= LOG_EXAMPLES + LOG_CHECKED
    looks_like_log = examples >= FEWEST_LOG_EXAMPLES if examples else is_long
    if protocol is Protocol.LOGS or (protocol is None and looks_like_log):
        examples = examples or min(LOG_EXAMPLES, len(table.rows) // 2)
        return TableTask(table, Protocol.LOGS, examples, float(entry.get("accuracy") or ACCURACY))
    return TableTask(table.distinct(), Protocol.TYPED, examples)
