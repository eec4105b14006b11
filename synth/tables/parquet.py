"""Parquet files, through pyarrow. A row's line is its number, from 1."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from synth.atomic import STANDARD_OUTPUT, atomic_write
from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.tables.batch import Batch, Edits, without_blank_rows
from synth.tables.extras import extra
from synth.tables.filling import Filler
from synth.tables.layout import unique_names
from synth.tables.limits import MAX_CELL_LENGTH, check_column_count
from synth.tables.source import Source
from synth.tables.table import Table
from synth.tables.writing import Format

arrow, compute, parquet = (
    extra(f"pyarrow{module}", "parquet", "Parquet") for module in ("", ".compute", ".parquet")
)

BATCH_ROWS = 4096
BATCHES_IN_GROUP = 32  # of a row group that is written


@dataclass(kw_only=True)
class _Records(Batch):
    records: Any  # as the file has them, with any blank rows
    first_line: int


class ParquetTable(Table):
    """Filling keeps every column's type and every other value."""

    format = "parquet"

    def __init__(self, source: Source) -> None:
        self._source, self.name = source, source.name
        with self._opened() as file:
            self._schema = file.schema_arrow
        check_column_count(self.name, len(self._schema))
        if not len(self._schema):
            raise InputError(f"{self.name} is empty")
        self.columns = unique_names(self._schema.names)

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with parquet.ParquetFile(self._source.path, pre_buffer=False) as file:
                yield file
        except (arrow.ArrowException, OSError) as error:
            raise InputError(f"{self.name} is not a readable Parquet file: {error}") from error

    def _read(self) -> Iterator[_Records]:
        with self._opened() as file:
            line = 1
            for records in file.iter_batches(BATCH_ROWS, use_threads=False):
                self._source.progress = line / max(file.metadata.num_rows, 1)
                texts = Columnar(list(map(self._texts, records.columns)), len(records))
                lines, cells = without_blank_rows(range(line, line + len(records)), texts)
                yield _Records(lines=lines, cells=cells, records=records, first_line=line)
                line += len(records)

    def _texts(self, values: Any) -> list[str]:
        kind, types = values.type, arrow.types
        if types.is_nested(kind) or types.is_duration(kind) or "binary" in str(kind):
            texts = list(map(_text, values.to_pylist()))
        else:
            strings = values.cast(arrow.string())
            if types.is_temporal(kind):
                strings = compute.replace_substring_regex(strings, r"\.0+($|[-+Z])", r"\1")
            elif types.is_floating(kind):  # pandas's blank
                strings = compute.if_else(compute.is_nan(values), "", strings)
            texts = strings.fill_null("").to_pylist()
        if values.nbytes > MAX_CELL_LENGTH and max(map(len, texts)) > MAX_CELL_LENGTH:
            raise InputError(
                f"{self.name}: a value is over the limit of {MAX_CELL_LENGTH:,} characters"
            )
        return texts

    def _numeric_positions(self) -> Container[int]:
        tests = arrow.types.is_integer, arrow.types.is_floating, arrow.types.is_decimal
        return {p for p, kind in enumerate(self._schema.types) if any(t(kind) for t in tests)}

    def _format_at(self, destination: str | Path) -> Format:
        return "csv" if str(destination) in STANDARD_OUTPUT else super()._format_at(destination)

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        schema = self._schema
        for position in (*filler.targets, *filler.notes):
            if position < len(self.columns) and self._is_empty(position):
                schema = schema.set(position, arrow.field(schema.names[position], arrow.string()))
        for name in filler.added:
            schema = schema.append(arrow.field(name, arrow.string()))
        edited = filler.edited(self._tidied(self._read()))
        _write(destination, schema, (self._filled(*pair, schema) for pair in edited))

    def _is_empty(self, position: int) -> bool:
        """A column without values has a type only by accident."""
        return not any(any(batch.cells.columns[position]) for batch in self._read())

    def _filled(self, batch: _Records, edits: Edits, schema: Any) -> Any:
        columns, length = batch.records.columns, len(batch.records)
        for position, texts in sorted(edits.items()):
            field, by_line = schema.field(position), dict(zip(batch.lines, texts, strict=True))
            placed = list(map(by_line.get, range(batch.first_line, batch.first_line + length)))
            new = self._typed([text or None for text in placed], field)
            if position == len(columns):
                columns.append(new)
            elif columns[position].type != field.type:
                columns[position] = new
            else:
                both = arrow.concat_arrays([columns[position], new])
                taken = [n if text is None else length + n for n, text in enumerate(placed)]
                columns[position] = both.take(taken)
        return arrow.RecordBatch.from_arrays(columns, schema=schema)

    def _typed(self, texts: Sequence[str | None], field: Any) -> Any:
        try:
            if arrow.types.is_nested(field.type):
                return arrow.array([text and json.loads(text) for text in texts], field.type)
            strings = arrow.array(texts, arrow.string())
            typed = strings.cast(field.type)
            if arrow.types.is_integer(field.type) and typed.cast(arrow.string()) != strings:
                raise ValueError("a leading zero would be lost")
        except (arrow.ArrowException, ValueError, TypeError) as error:
            raise InputError(
                f"column {field.name!r} of {self.name} has the type {field.type}, which cannot "
                f"hold a filled value ({error}). Write .csv instead"
            ) from error
        return typed


def write_parquet(
    destination: str | Path, columns: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    """A new file, all of whose columns are text. A blank cell is null."""
    schema = arrow.schema([(name, arrow.string()) for name in columns])

    def batches(rows: Iterator[Sequence[str]]) -> Iterator[Any]:
        while some := list(islice(rows, BATCH_ROWS)):
            arrays = [[cell or None for cell in cells] for cells in zip(*some, strict=True)]
            yield arrow.record_batch(arrays, schema=schema)

    _write(destination, schema, batches(iter(rows)))


def _write(destination: str | Path, schema: Any, batches: Iterator[Any]) -> None:
    with atomic_write(destination) as file, parquet.ParquetWriter(file, schema) as writer:
        while group := list(islice(batches, BATCHES_IN_GROUP)):
            writer.write_table(arrow.Table.from_batches(group, schema))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
