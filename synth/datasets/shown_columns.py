"""Inputs that hold a workbook's numbers as it shows them: `rate shown as 0%` has 15% for 0.15.

The name says all there is to know, so a model can make the column from any table that has `rate`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from synth.language.types import Row, read_number
from synth.learning.examples import FEWEST_RANDOM, Dataset, Marked, Record
from synth.tables import Table
from synth.tables.layout import SAMPLE_ROWS

_JOINT = " shown as "


def source_of(name: str, columns: Sequence[str]) -> str:
    """The one of the columns that this one is made from, or else itself."""
    source, joint, code = name.partition(_JOINT)
    if not joint or source not in columns:
        return name
    from synth.tables.workbook.number_formats import adds_text

    return source if adds_text(code) else name


def shown_codes(columns: Sequence[str]) -> dict[int, str]:
    """By position, the number formats of the columns that are made from others. They come last."""
    made = (n for n, name in enumerate(columns) if source_of(name, columns) != name)
    return {n: columns[n].partition(_JOINT)[2] for n in made}


def shown_cell(code: str, cell: str) -> str:
    """Any cell but a number stays: a CSV file that Excel saved has the shown text already."""
    from synth.tables.workbook.number_formats import shown

    number = read_number(cell)
    return cell if number is None else shown(Decimal(number), code)


def with_shown_columns(table: Table, datasets: list[Dataset]) -> list[Dataset]:
    """Add one for each formatted input whose shown text the typed outputs use.

    This goes by the labels, so it is never done for a sample that may earn a bound.
    """
    inputs = datasets[0].columns
    formats = {table.columns[p]: code for p, code in table.number_formats().items()}
    offered = [(p, formats[name]) for p, name in enumerate(inputs) if name in formats]
    used = [pair for pair in offered if any(_is_used(dataset, *pair) for dataset in datasets)]
    if not used or not all(map(_is_typed, datasets)):
        return datasets

    def widened(row: Row) -> Row:
        return (*row, *[shown_cell(code, row[position]) for position, code in used])

    names = (*inputs, *(f"{inputs[position]}{_JOINT}{code}" for position, code in used))
    return [_with_inputs(dataset, names, widened) for dataset in datasets]


def with_shown_cells(columns: Sequence[str], given: Row) -> Row:
    """A row of all these columns, from the cells of those that are not made from others."""
    if len(given) == len(columns):
        return given
    sources = [given[columns.index(source_of(name, columns))] for name in columns[len(given) :]]
    return (*given, *map(shown_cell, shown_codes(columns).values(), sources))


def _is_used(dataset: Dataset, position: int, code: str) -> bool:
    examples = [(row, y) for _, row, y in islice(dataset.records(), SAMPLE_ROWS) if y]
    shown = [(shown_cell(code, row[position]), y) for row, y in examples if row[position]]
    return 2 * sum(text.casefold() in label.casefold() for text, label in shown) > len(shown)


def _is_typed(dataset: Dataset) -> bool:
    are_blank = [label is None for _, _, label in dataset.records()]
    labelled = are_blank.count(False)
    return labelled < FEWEST_RANDOM or 2 * labelled < len(are_blank)


def _with_inputs(dataset: Dataset, names: Row, widened: Callable[[Row], Row]) -> Dataset:
    def records() -> Iterator[Record]:
        return ((line, widened(row), label) for line, row, label in dataset.records())

    def marked() -> Iterator[Marked]:
        return (cell._replace(row=widened(cell.row)) for cell in dataset.marked_cells())

    return replace(
        dataset, columns=names, records=records, marked=marked if dataset.marked else None
    )
