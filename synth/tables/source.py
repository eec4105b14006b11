"""The bytes behind a table, which can be read any number of times."""

import codecs
import io
import json
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from synth.atomic import atomic_write
from synth.errors import InputError

_BOM = "\ufeff"
_HEAD_BYTES = 4096


class Block(NamedTuple):
    """Some whole lines of a text file."""

    line: int  # its first
    text: str
    breaks: int
    end: str  # of its lines, if all have \n or all \r\n

    @classmethod
    def of(cls, line: int, text: str) -> "Block":
        feeds = text.count("\n")
        if "\r" not in text:
            return cls(line, text, feeds, "\n")
        returns, both = text.count("\r"), text.count("\r\n")
        return cls(line, text, feeds + returns - both, "\r\n" * (feeds == returns == both))


class Source:
    """A file, or a copy of standard input or a pipe, and the encoding of its text."""

    def __init__(self, path: str | Path, encoding: str | None) -> None:
        self.path = Path(path)
        self.name = "standard input" if str(path) == "-" else str(path)
        self.suffix = self.path.suffix.lower()
        with self._reading():
            if str(path) == "-":
                self._spool(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._spool(pipe)
            with self.path.open("rb") as file:
                self.head = file.read(_HEAD_BYTES)
            self._size = self.path.stat().st_size
        self.progress = 0.0
        """The share that the latest reading has come through."""
        self.encoding = _exact_codec(encoding or json.detect_encoding(self.head), self.head)
        start = self.head.decode(self.encoding, "replace")
        self._bom = _BOM if start.startswith(_BOM) else ""
        self.start = start.removeprefix(_BOM)

    @contextmanager
    def read_text(self) -> Iterator[TextIO]:
        """The text after any byte-order mark, with its line ends untouched."""
        end = "\n" if "\n" in self.start else ""  # it is quicker to look for one kind of them
        with self._reading(), self.path.open(encoding=self.encoding, newline=end) as file:
            file.read(len(self._bom))
            yield file

    def next_lines(self, file: TextIO, size: int) -> str:
        """Whole lines of `read_text`: `size` characters, and the rest of the last line."""
        text = file.read(size) + file.readline()
        self.progress = file.buffer.tell() / max(self._size, 1)
        return text

    @contextmanager
    def write_text(self, destination: str | Path) -> Iterator[TextIO]:
        """A file with the encoding and byte-order mark of this one."""
        with atomic_text(destination, self.encoding) as file:
            file.write(self._bom)
            yield file

    def _spool(self, stream: BinaryIO) -> None:
        import shutil
        import tempfile

        with tempfile.NamedTemporaryFile(prefix="synth-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror or error}") from error
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.name}, line {self._first_undecodable_line()} is not {self.encoding} text. "
                "Name the file's encoding with --encoding: Excel on Windows saves cp1252 in "
                "western Europe and the Americas, and cp1250, cp1251, cp932 or gbk elsewhere"
            ) from error

    def _first_undecodable_line(self) -> int:
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            return next((number for number, line in enumerate(file, 1) if "\ufffd" in line), 1)


@contextmanager
def atomic_text(destination: str | Path, encoding: str) -> Iterator[TextIO]:
    """`atomic_write` for text, with line ends written as they are given."""
    with atomic_write(destination) as binary:
        file = io.TextIOWrapper(binary, encoding, newline="")
        try:
            yield file
        except UnicodeEncodeError as error:
            raise InputError(
                f"cannot write {destination}: its encoding, {encoding}, has no "
                f"{error.object[error.start]!r}. Save the table as UTF-8 first"
            ) from error
        finally:
            file.detach()  # closing it would close standard output


def _exact_codec(encoding: str, head: bytes) -> str:
    """The codec that leaves a byte-order mark in the text, so that it can be written back."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if head.startswith(_BOM.encode(f"{name}-be")) else "-le")
    return name
