"""How long the Excel formula and the SQL of each solved task are, and whether they agree with it.

IronCalc computes the formula in a workbook, once with every cell as text and once with numbers and
ISO dates stored as Excel would. Exits with 1 if any row disagrees.
"""

import argparse
import re
import statistics
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import NamedTuple

import catalogue
import ironcalc
import openpyxl
from analyst import Table
from catalogue import Protocol, TableTask
from databases import Database, duckdb_connection, postgres_connection
from exports import solution
from reporting import markdown_table

import synth
from synth.export.excel.functions import stored_pieces
from synth.tables.workbook.values import is_exact_number, number_text

LANGUAGES = ("excel", "duckdb", "postgres")


class Export(NamedTuple):
    task: str
    language: str
    length: int | None  # None where it is refused
    wrong_rows: int = 0
    refusal: str = ""


def model_of(task: TableTask, timeout: float, kept: Path | None) -> synth.Model | None:
    """An empty file in the folder of kept models stands for a task that is not solved."""
    path = kept and kept / f"{task.name}.json"
    if path and path.exists():
        return synth.load(path) if path.stat().st_size else None
    learned = solution(task, timeout)
    if path:
        synth.Model(learned).save(path) if learned else path.touch()
    return learned and synth.Model(learned)


def typed(cell: str) -> object:
    if is_exact_number(cell) and number_text(cell) == cell:
        return float(cell)
    if re.fullmatch(r"(19[1-9]|2\d\d)\d-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])", cell):
        return date.fromisoformat(cell)
    return cell


def excel_outputs(formula: str, table: Table, *, is_typed: bool) -> list[object]:
    workbook, pieces = openpyxl.Workbook(), stored_pieces(formula.strip(), 2)
    sheet, width = workbook.active, len(table.header)
    for line, row in enumerate(table.rows, start=2):
        for column, text in enumerate(row[:-1], start=1):
            cell = sheet.cell(line, column, (typed(text) if is_typed else text) if text else None)
            cell.data_type = "s" if cell.data_type in ("f", "e") else cell.data_type
        sheet.cell(line, width, "=" + str(line).join(pieces))
    with tempfile.TemporaryDirectory() as folder:
        workbook.save(path := Path(folder, "book.xlsx"))
        book = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
    book.evaluate()
    return [book.get_cell_value(0, line + 2, width) for line in range(len(table.rows))]


def sql_outputs(database: Database, query: str, table: Table) -> list[object]:
    rows = [(f"{line:09}", *row[:-1]) for line, row in enumerate(table.rows)]
    database.load(["row number", *table.header[:-1]], rows)
    return [row[-1] or "" for row in sorted(database.run(query))]


def is_same(value: object, cell: str) -> bool:
    return value == (float(cell) if isinstance(value, float) and cell else cell)


def exported(model: synth.Model, table: Table, language: str, database: Database | None) -> Export:
    try:
        code = model.export("sql", dialect=language) if database else model.export("excel")
    except synth.InputError as error:
        return Export(table.name, language, None, refusal=str(error).partition(":")[0])
    if database:
        runs = [sql_outputs(database, code, table)]
    else:
        has_typed = any(typed(cell) != cell for row in table.rows for cell in row[:-1])
        runs = [excel_outputs(code, table, is_typed=own) for own in {False, has_typed}]
    expected = [model(dict(zip(table.header, row, strict=True))) or "" for row in table.rows]
    rows = zip(expected, *runs, strict=True)
    wrong = sum(not all(is_same(value, cell) for value in values) for cell, *values in rows)
    return Export(table.name, language, len(code.strip()), wrong)


def summary(language: str, results: Sequence[Export]) -> dict[str, object]:
    lengths = sorted(result.length for result in results if result.length)
    return {
        "Export": language,
        "Solved": len(results),
        "Exported": len(lengths),
        "Tasks that disagree": sum(bool(result.wrong_rows) for result in results),
        "Median length": round(statistics.median(lengths or [0])),
        "Longest": max(lengths, default=0),
    }


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="CSV tasks")
    parser.add_argument("--to", action="append", choices=LANGUAGES, help="default: all")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for a try")
    parser.add_argument("--only", default="", help="a regex for the tasks' names")
    parser.add_argument("--models", type=Path, help="a folder in which to keep them for a rerun")
    options = parser.parse_args(arguments)
    if options.models:
        options.models.mkdir(parents=True, exist_ok=True)
    families = catalogue.in_folders(options.folders, Protocol.TYPED).values()
    tasks = [t for own in families for t in own if re.search(options.only, t.name)]
    results: dict[str, list[Export]] = {language: [] for language in options.to or LANGUAGES}
    connections = {"duckdb": duckdb_connection, "postgres": postgres_connection}
    with ExitStack() as stack:
        used = (name for name in connections if name in results)
        databases = {
            name: Database(name, stack.enter_context(connections[name]())) for name in used
        }
        for task in tasks:
            if model := model_of(task, options.timeout, options.models):
                for language, own in results.items():
                    own.append(exported(model, task.table, language, databases.get(language)))
    print(markdown_table([summary(*item) for item in results.items()]))
    faults = [e for own in results.values() for e in own if e.refusal or e.wrong_rows]
    lines = [
        {"Task": e.task, "Export": e.language, "Fault": e.refusal or f"{e.wrong_rows} rows differ"}
        for e in faults
    ]
    if lines:
        print(f"\n{markdown_table(lines)}")
    return int(any(fault.wrong_rows for fault in faults))


if __name__ == "__main__":
    sys.exit(main())
