"""Recognising the rows that a program was learned from, without storing them."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from synth.language.columnar import Columnar
from synth.language.types import Row
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis


def row_hash(row: Row, positions: Sequence[int], label: str) -> int:
    text = "\0".join([*[row[position] for position in positions], label])
    return zlib.crc32(text.encode(errors="surrogatepass"))


class Fingerprint(NamedTuple):
    """A hash of each such row, twice: a table to check may hold only the columns that are read."""

    whole_rows: tuple[int, ...]
    read_columns: tuple[int, ...]

    @classmethod
    def of(cls, hypothesis: Hypothesis, examples: Sequence[Example]) -> "Fingerprint":
        names = hypothesis.semantics.grammar.columns.names
        rows = Columnar.of([example.row for example in examples], len(names))
        labels = [example.label for example in examples]
        views = (range(len(names)), [names.index(name) for name in hypothesis.columns])
        lines = (_hashes([*rows.picked(view).columns, labels]) for view in views)
        return cls(*map(tuple, map(sorted, lines)))


def _hashes(columns: Sequence[Sequence[str]]) -> list[int]:
    """Each row's `row_hash`."""
    texts = map("\0".join, zip(*columns, strict=True))
    return [zlib.crc32(text.encode("utf-8", "surrogatepass")) for text in texts]
