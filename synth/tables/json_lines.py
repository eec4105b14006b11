"""JSON Lines: one object a line, whose keys are the columns."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from synth.errors import InputError
from synth.tables.filling import Filler, Row
from synth.tables.layout import unique_names
from synth.tables.limits import MAX_CELL_LENGTH, MAX_NESTING, check_column_count
from synth.tables.source import Source
from synth.tables.table import Table


class _Spelled(float):
    """A number that remembers how it was written, so that 4.50 reads as it does from CSV."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


_DECODER = json.JSONDecoder(parse_float=_Spelled)
_encode = json.JSONEncoder(ensure_ascii=False).encode
_PUNCTUATION = re.compile(r"\s*[{,]\s*")


class JsonLinesTable(Table):
    """Filling splices text into each line, so every other character of the file is kept."""

    format = "jsonl"

    def __init__(self, source: Source) -> None:
        self._source = source
        self.name = source.name
        self._examples: dict[str, object] = {}  # for each key, its first value that is not blank
        for line, text, members in self._records():
            if len(text) > MAX_NESTING:
                self._check_limits(line, members)
            for key, value in members.items():
                if self._examples.get(key) in (None, ""):
                    self._examples[key] = value
            check_column_count(self.name, len(self._examples))
        if not self._examples:
            raise InputError(f"{self.name} is empty")
        self.columns = unique_names(self._examples)

    def rows(self) -> Iterator[tuple[int, Row]]:
        return ((line, self._row(members)) for line, _, members in self._records() if members)

    def _row(self, members: dict[str, Any]) -> Row:
        return tuple([_cell_text(members.get(key)) for key in self._examples])

    def _records(self) -> Iterator[tuple[int, str, dict[str, Any]]]:
        with self._source.read_text() as file:
            for line, text in enumerate(file, 1):
                try:
                    members = {} if text.isspace() else _DECODER.decode(text)
                except RecursionError:
                    raise self._too_deep(line) from None
                except ValueError as error:
                    raise self._not_an_object(line, getattr(error, "msg", str(error))) from error
                if not isinstance(members, dict):
                    raise self._not_an_object(line, "it is another kind of value")
                yield line, text, members

    def _not_an_object(self, line: int, reason: str) -> InputError:
        return InputError(
            f"{self.name}, line {line} is not a JSON object ({reason}). JSON Lines has "
            'one whole object on each line, such as {"name": "Ada"}, with no list around them'
        )

    def _too_deep(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line} is nested over the limit of {MAX_NESTING} levels"
        )

    def _check_limits(self, line: int, members: dict[str, Any]) -> None:
        level = list(members.values())
        for _ in range(MAX_NESTING + 1):
            containers = [value for value in level if isinstance(value, list | dict)]
            if not containers:
                break
            level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
        else:
            raise self._too_deep(line)
        if any(len(_cell_text(value)) > MAX_CELL_LENGTH for value in members.values()):
            raise InputError(
                f"{self.name}, line {line}: a value is over the limit of "
                f"{MAX_CELL_LENGTH:,} characters"
            )

    def _rewrite(self, destination: str | Path, filler: Filler) -> None:
        keys = [*self._examples, *filler.added]
        with self._source.write_text(destination) as file:
            for line, text, members in self._records():
                changes = filler.changes(line, self._row(members)) if members else {}
                for position, cell in changes.items():
                    key = keys[position]
                    edit = _replaced if key in members else _appended
                    text = edit(text, key, self._written(key, cell))
                file.write(text)

    def _written(self, key: str, cell: str) -> str:
        as_text = isinstance(self._examples.get(key), str | None)
        return cell if not as_text and _is_json(cell) else _encode(cell or None)


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, _Spelled):
        return value.text
    return "" if value is None else _encode(value)


def _is_json(text: str) -> bool:
    """Whether `text` is a number, a truth value, a list or an object, all on one line."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text, parse_constant=int)  # which refuses NaN and Infinity
        return not isinstance(value, str | None) and text.isprintable()
    return False


def _appended(text: str, key: str, value: str) -> str:
    """The line of an object, with one more member."""
    end = text.rindex("}")
    space = " " * ('": ' in text)
    return f"{text[:end]},{space}{_encode(key)}:{space}{value}{text[end:]}"


def _replaced(text: str, key: str, value: str) -> str:
    """The line of an object, with another value for `key`."""
    end, span = 0, (0, 0)
    while (opening := _PUNCTUATION.match(text, end)) is not None:
        name, end = _DECODER.raw_decode(text, opening.end())
        start = len(text) - len(text[end:].lstrip(": \t"))
        _, end = _DECODER.raw_decode(text, start)
        if name == key:
            span = start, end
    return text[: span[0]] + value + text[span[1] :]
