"""JSON Lines: one object a line, whose keys are the columns."""

import io
import json
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, count, islice, repeat
from operator import contains
from pathlib import Path
from types import NoneType
from typing import Any, Self

from synth.errors import InputError
from synth.language.columnar import Columnar
from synth.language.types import LONGEST_NUMBER
from synth.tables.batch import Batch
from synth.tables.filling import Filler
from synth.tables.json_repeats import repeated_columns
from synth.tables.layout import unique_names
from synth.tables.limits import MAX_CELL_LENGTH, MAX_NESTING, check_column_count
from synth.tables.source import Block, Source
from synth.tables.table import Table


class _Spelled(float):
    """A number that remembers how it was written, so that 4.50 reads as it does from CSV."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def _integer(text: str) -> int | _Spelled:
    """One too long for Python to convert, or with a needless sign, is kept as it is written."""
    return _Spelled(text) if len(text) > LONGEST_NUMBER or text == "-0" else int(text)


_DECODER = json.JSONDecoder(parse_float=_Spelled, parse_int=_integer)
_AS_TEXT = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_string = json.encoder.encode_basestring
_encode = json.JSONEncoder(ensure_ascii=False).encode
BLOCK = 1 << 16  # characters read at a time
_FEW_KEYS = 20
_PUNCTUATION = re.compile(r"\s*[{,]\s*")


@dataclass(kw_only=True)
class _Lines(Batch):
    first_line: int
    text: str
    keys: Sequence[Container[str]]  # of every line; a blank one has none
    is_flat: bool  # each line is an object without lists or objects in it


class JsonLinesTable(Table):
    """Filling splices text into each line, so every other character of the file is kept."""

    format = "jsonl"

    def __init__(self, source: Source) -> None:
        self._source = source
        self.name = source.name
        self._examples: dict[str, object] = {}  # for each key, its first value that is not blank
        for block in self._blocks():
            if self._may_add_to_keys(block):
                self._add_keys(block)
        if not self._examples:
            raise InputError(f"{self.name} is empty")
        self.columns = unique_names(self._examples)

    def _may_add_to_keys(self, block: Block) -> bool:
        """False where a look shows that a block has only known keys, which spares parsing it."""
        text, examples = block.text, self._examples
        if found := _repeated(block):
            unseen = (cells for key, cells in found.items() if examples.get(key) is None)
            return not found.keys() <= examples.keys() or any(map(any, unseen))
        if not 0 < len(self._examples) <= _FEW_KEYS or None in self._examples.values():
            return True
        known = sum(text.count(f"{_string(key)}:") for key in self._examples)
        return known != text.count('":') or any(odd in text for odd in ('\\"', " :", "\t", "\r:"))

    def _add_keys(self, block: Block) -> None:
        objects = _flat_objects(block) or self._objects(block)
        for keys in dict.fromkeys(map(tuple, objects)):
            if not self._examples.keys() >= set(keys):
                order = _merged(list(self._examples), keys)
                check_column_count(self.name, len(order))
                self._examples = dict.fromkeys(order) | self._examples
        for key in dict.fromkeys(chain.from_iterable(objects)):
            if self._examples[key] is None:
                filled = (n for n, o in enumerate(objects) if o.get(key) not in (None, ""))
                for n in islice(filled, 1):
                    self._examples[key] = self._object(block.line + n, _lines(block.text)[n])[key]

    def _read(self) -> Iterator[_Lines]:
        for block in self._blocks():
            keys: Sequence[Container[str]]
            lines: Sequence[int] = range(block.line, block.line + block.breaks)
            if found := _repeated(block):
                keys, is_flat, blank = [found] * len(lines), True, [""] * len(lines)
                columns = [found.get(key, blank) for key in self._examples]
            else:
                flat = _flat_objects(block)
                keys = objects = flat or self._objects(block)
                lines, is_flat = list(compress(count(block.line), objects)), bool(flat)
                rows = list(filter(None, objects))
                columns = [_column(rows, key) for key in self._examples]
            yield _Lines(
                lines=lines,
                cells=Columnar(columns, len(lines)),
                is_ascii=block.text.isascii() and "\\u" not in block.text,
                first_line=block.line,
                text=block.text,
                keys=keys,
                is_flat=is_flat,
            )

    def _blocks(self) -> Iterator[Block]:
        with self._source.read_text() as file:
            line = 1
            while text := self._source.next_lines(file, BLOCK):
                yield (block := Block.of(line, text))
                line += block.breaks

    def _objects(self, block: Block) -> list[dict[str, Any]]:
        return list(map(self._object, count(block.line), _lines(block.text)))

    def _object(self, line: int, text: str) -> dict[str, Any]:
        try:
            members = {} if text.isspace() else _DECODER.decode(text)
        except RecursionError:
            raise self._too_deep(line) from None
        except json.JSONDecodeError as error:
            raise self._not_an_object(line, error.msg) from error
        if not isinstance(members, dict):
            raise self._not_an_object(line, "it is another kind of value")
        if len(text) > MAX_NESTING:
            self._check_limits(line, members)
        return members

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
            for batch, edits in filler.edited(self._tidied(self._read())):
                for position, cells in edits.items():
                    is_new = position >= len(self.columns)
                    olds = [""] * len(cells) if is_new else batch.cells.columns[position]
                    key = keys[position]
                    if not (all(cells) and not any(olds) and self._set_all(batch, key, cells)):
                        self._set(batch, key, zip(batch.lines, cells, olds, strict=True))
                file.write(batch.text)

    def _set_all(self, batch: _Lines, key: str, cells: Sequence[str]) -> bool:
        """Fill a key on every line at once, if all the lines lack it or leave it blank alike."""
        text, name, length = batch.text, _string(key), len(batch.keys)
        if not (batch.is_flat and len(cells) == length):
            return False
        holders = sum(map(contains, batch.keys, repeat(key)))
        if holders == length == text.count(name) and (blank := _blank(name).search(text)):
            mark, before, after = blank[0], blank[0].removesuffix(blank[1]), ""
        elif not holders:
            space = " " * ('": ' in text)
            mark, before, after = "}", f",{space}{name}:{space}", "}"
        else:
            return False
        *parts, last = text.split(mark)
        if len(parts) != length:
            return False
        pieces = zip(parts, repeat(before), map(self._writer(key), cells), repeat(after))
        batch.text = "".join(chain.from_iterable(pieces)) + last
        return True

    def _set(self, batch: _Lines, key: str, cells: Iterable[tuple[int, str | None, str]]) -> None:
        """Give one key its new cell on each line where that is not the old one."""
        texts, name, write = _lines(batch.text), _string(key), self._writer(key)
        find_blank = _blank(name).search
        for line, cell, old in cells:
            if cell is None or cell == old:
                continue
            n = line - batch.first_line
            text, value = texts[n], write(cell) if cell else "null"
            if key not in batch.keys[n]:
                end, space = text.rindex("}"), " " * ('": ' in text)
                texts[n] = f"{text[:end]},{space}{name}:{space}{value}{text[end:]}"
            elif text.count("{") == text.count(name) == 1 and (blank := find_blank(text)):
                texts[n] = text[: blank.start(1)] + value + text[blank.end() :]
            else:
                texts[n] = _replaced(text, key, value)
        batch.text = "".join(texts)

    def _writer(self, key: str) -> Callable[[str], str]:
        if isinstance(self._examples.get(key), str | None):
            return _string
        return lambda cell: cell if _is_json(cell) else _string(cell)


def _merged(known: list[str], keys: Sequence[str]) -> list[str]:
    """A new key goes before the known one that follows it, so the last column stays the last."""
    before: dict[str, list[str]] = {key: [] for key in known}
    new: list[str] = []
    for key in keys:
        if key in before:
            before[key], new = new, []
        else:
            new.append(key)
    return [*(name for key in known for name in (*before[key], key)), *new]


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _blank(name: str) -> re.Pattern[str]:
    return re.compile(rf'{re.escape(name)}\s*:\s*(null|"")')


def _flat_objects(block: Block) -> list[dict[str, Any]] | None:
    """A block's objects in one call, with numbers as text, if each line is one without nesting."""
    _, text, breaks, end = block
    if not end or len(text) > MAX_CELL_LENGTH:
        return None
    lines = breaks + (not text.endswith(end))
    if not lines == text.count("{") == text.count("}" + end) + text.endswith("}"):
        return None
    try:
        objects: list[dict[str, Any]] = _AS_TEXT.decode(
            "[" + text.removesuffix(end).replace("\n", ",") + "]"
        )
    except (ValueError, RecursionError):
        return None
    if len(objects) != lines or set(map(type, objects)) != {dict}:
        return None
    values = chain.from_iterable(map(dict.values, objects))
    return None if "[" in text and list in map(type, values) else objects


def _repeated(block: Block) -> dict[str, Sequence[str]] | None:
    """Each key's cells, without parsing each line, if all differ from the first in values alone."""
    first = block.text[: block.text.find("\n") + 1]
    if not (first and block.end) or len(block.text) > MAX_CELL_LENGTH:
        return None
    keys = [key for members in _flat_objects(Block.of(1, first)) or () for key in members]
    columns = repeated_columns(block.text, first, keys)
    return dict(zip(keys, columns, strict=True)) if columns else None


def _column(objects: list[dict[str, Any]], key: str) -> list[str]:
    values: list[Any] = list(map(dict.get, objects, repeat(key)))
    kinds = set(map(type, values))
    if kinds <= {str, NoneType}:
        return values if kinds == {str} else [value or "" for value in values]
    return list(map(_cell_text, values))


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
