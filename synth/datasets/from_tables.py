"""A table as the learner's dataset: which column is the output, and which cells are labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from synth.datasets.shown_columns import shown_cell, shown_codes, source_of
from synth.datasets.status_columns import (
    default_output,
    only_status,
    own_columns,
    reason_beside,
    statuses_in,
    statuses_of,
    unused_status,
)
from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.language.packed import all_filled, any_filled
from synth.language.types import Row
from synth.learning.examples import Dataset, Marked
from synth.learning.learned import Learned
from synth.learning.record_batches import BatchedRecords, RecordBatch
from synth.tables import Table
from synth.tables.batch import Batch
from synth.tables.filling import Marks

Picker = Callable[[Columnar], Columnar]  # from a table's cells to a model's inputs


def table_datasets(
    table: Table, targets: Sequence[str], ignore: Sequence[str], empty: str | None, *, add: bool
) -> list[Dataset]:
    """One for each target, all with the same inputs. With `add`, an absent one is blank."""
    if not targets:
        return [table_dataset(table, None, ignore, empty)]
    new = [name for name in targets if add and table.find(name) is None]
    names = dict.fromkeys(n if n in new else table.columns[table.index(n)] for n in targets)
    found = []
    for name in names:
        others = [*ignore, *(other for other in names if other != name and other not in new)]
        dataset = (
            _blank(table, name, others)
            if name in new
            else table_dataset(table, name, others, empty)
        )
        found.append(replace(dataset, is_one_of_several=len(names) > 1))
    return found


def _blank(table: Table, target: str, ignore: Sequence[str]) -> Dataset:
    unread = {*map(table.index, ignore), *own_columns(table.columns, table.rows, None)}
    inputs = [i for i in range(len(table.columns)) if i not in unread]
    if not inputs:
        raise InputError(f"{table.name} has no input column beside {target!r}")
    records, _ = _readers(table, _picker(inputs), None, None, ())
    columns = tuple(table.columns[i] for i in inputs)
    places = tuple(map(table.place, inputs))
    return Dataset(table.name, columns, target, records, asides=table.asides, places=places)


def table_dataset(
    table: Table, target: str | None, ignore: Sequence[str], empty: str | None
) -> Dataset:
    """Learn `target`, by default the last column, from all the others that are not ignored."""
    ignored = {table.index(name) for name in ignore}
    named = None if target is None else table.index(target)
    own = own_columns(table.columns, table.rows, named)
    offered = [i for i in range(len(table.columns)) if i not in ignored | own]
    output = default_output(table.columns, table.rows, offered, own) if named is None else named
    inputs = [i for i in offered if i != output]
    if output in ignored:
        raise InputError(f"the target {table.columns[output]!r} cannot be ignored")
    if not inputs:
        hint = "; if it has more, name their separator with --delimiter" * (not ignored)
        raise InputError(f"{table.name} has no input column beside {table.columns[output]!r}{hint}")
    columns = tuple(table.columns[i] for i in inputs)
    statuses = statuses_of(output, table.columns, table.rows, own, has_empty=empty is not None)
    statuses = only_status(statuses, table.columns, ignored, output)
    records, marked = _readers(table, _picker(inputs), output, empty, statuses)
    status = table.columns[statuses[0]] if statuses else None
    target = table.columns[output]
    later = columns[-1] if named is None and inputs[-1] > output else None
    dataset = Dataset(table.name, columns, target, records, marked, status, table.asides)
    return replace(dataset, passed_over=later, places=tuple(map(table.place, inputs)))


def model_dataset(
    table: Table, learned: Learned, needed: Sequence[str], output: int | None, empty: str | None
) -> Dataset:
    """The table's rows as a model's inputs, with the labels in column `output` if there is one."""
    statuses: tuple[int, ...] = ()
    if output is not None:
        own = own_columns(table.columns, table.rows, output)
        statuses = statuses_of(output, table.columns, table.rows, own, has_empty=empty is not None)
    pick = row_picker(table, learned.columns, needed)
    records, marked = _readers(table, pick, output, empty, statuses)
    return Dataset(table.name, learned.columns, learned.target, records, marked)


def earlier_marks(
    table: Table, targets: Sequence[str], status_column: str | None, *, status: bool
) -> Marks | None:
    """Where to refresh an earlier filling's statuses. `status` takes up an emptied column too."""
    output = max((p for p in map(table.find, targets) if p is not None), default=None)
    if output is None:
        return None
    found: tuple[int, ...] = ()
    if status_column is not None:
        found = (table.index(status_column),)
    elif status:
        own = own_columns(table.columns, table.rows, output)
        found = unused_status(table.columns, table.rows, own)
    if not found:
        return None
    reason = reason_beside(found[0], table.columns)
    return Marks(found[0], None if reason == output else reason)


def status_column_of(table: Table, learned: Learned) -> str | None:
    """The column in which an earlier filling of the model's target left its statuses."""
    output = table.find(learned.target)
    if output is None:
        return None
    own = own_columns(table.columns, table.rows, output) - {*map(table.find, learned.columns)}
    statuses = statuses_of(output, table.columns, table.rows, own, has_empty=False)
    return table.columns[statuses[-1]] if statuses else None


def _readers(
    table: Table, pick: Picker, output: int | None, empty: str | None, statuses: Sequence[int]
) -> tuple[BatchedRecords, Callable[[], Iterator[Marked]] | None]:
    """A blank output is no label, nor is one with a status, or one that a merged cell covers.

    `empty` is a label of no text.
    """

    def labelled(batch: Batch) -> RecordBatch:
        lines, cells = batch.data()
        if output is None:
            return RecordBatch(lines, pick(cells), [None] * len(lines))
        texts = cells.columns[output]
        labels: Sequence[str | None] = texts
        if empty is None and not any_filled(texts):
            labels = [None] * len(texts)
        elif empty is not None or not all_filled(texts):
            labels = ["" if text == empty else text or None for text in texts]
        if (covered := batch.covered.get(output, ())) or statuses:
            rows = zip(lines, statuses_in(cells, statuses), labels, strict=True)
            labels = [None if status or line in covered else y for line, status, y in rows]
        return RecordBatch(lines, pick(cells), labels)

    def marked() -> Iterator[Marked]:
        for lines, cells in map(Batch.data, table.batches()):
            labels = [""] * len(lines) if output is None else cells.columns[output]
            rows = zip(lines, pick(cells), labels, statuses_in(cells, statuses), strict=True)
            for line, inputs, label, status in rows:
                if label and status:
                    yield Marked(line, inputs, "" if label == empty else label, status)

    return BatchedRecords(lambda: map(labelled, table.batches())), marked if statuses else None


def row_picker(table: Table, columns: Sequence[str], needed: Sequence[str]) -> Picker:
    """From the table's cells to rows of these columns. Only the `needed` ones must be there."""
    finders = [table.index if name in needed else table.find for name in columns]
    sources = zip(finders, columns, strict=True)
    return _showing(columns, [find(source_of(name, columns)) for find, name in sources])


def needed_picker(table: Table, columns: Sequence[str], needed: Sequence[str]) -> Picker:
    """The same with the other cells left empty, so that more rows are equal."""
    found = [table.index(source_of(name, columns)) if name in needed else None for name in columns]
    return _showing(columns, found)


def picked_rows(table: Table, pick: Picker, *, with_asides: bool = False) -> Iterator[Row]:
    batches = (batch.cells if with_asides else batch.data()[1] for batch in table.batches())
    return chain.from_iterable(map(pick, batches))


def _showing(columns: Sequence[str], positions: Sequence[int | None]) -> Picker:
    codes = shown_codes(columns)

    def pick(cells: Columnar) -> Columnar:
        picked = list(cells.picked(positions).columns)
        for n, code in codes.items():
            picked[n] = [shown_cell(code, cell) for cell in picked[n]]
        return Columnar(picked, len(cells))

    return pick


def _picker(positions: Sequence[int]) -> Picker:
    return lambda cells: cells.picked(positions)
