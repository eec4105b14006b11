"""Writing cells in the style of the file that they go into."""

import re
from collections.abc import Sequence

from synth.language.packed import woven_text
from synth.tables.decimals import with_comma
from synth.tables.delimited.dialect import Dialect

_PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


class Spelling:
    """Follows the quoting and padding of the records `models`."""

    def __init__(self, dialect: Dialect, models: Sequence[str]) -> None:
        self._delimiter, self._padding = dialect.delimiter, " " * dialect.spaced
        self._special = (dialect.delimiter, '"', "\n", "\r")
        self._quotes_text = self._quotes_numbers = False
        if any('"' in model for model in models):
            written = [c.strip() for m in models for c in dialect.cell_texts(m.rstrip("\r\n"))]
            bare = [cell for cell in written if cell and cell[0] != '"']
            needless = re.compile(rf'"[^"\r\n{re.escape(dialect.delimiter)}]+"')
            if any(map(needless.fullmatch, written)) and all(map(_PLAIN_NUMBER.fullmatch, bare)):
                self._quotes_text, self._quotes_numbers = True, not bare

    def column(self, cells: Sequence[str], *, decimal_comma: bool = False) -> Sequence[str]:
        if decimal_comma:
            cells = list(map(with_comma, cells))
        if self._padding or self._quotes_text:
            return list(map(self._cell, cells))
        text, delimiter = woven_text([cells], len(cells)), self._delimiter
        if '"' in text or "\n" in text or "\r" in text:
            return list(map(self._cell, cells))
        return [f'"{c}"' if delimiter in c else c for c in cells] if delimiter in text else cells

    def _cell(self, cell: str) -> str:
        if (
            self._quotes_numbers
            or (self._quotes_text and not _PLAIN_NUMBER.fullmatch(cell))
            or any(map(cell.__contains__, self._special))
            or (self._padding and cell[:1] == " ")
        ):
            cell = '"' + cell.replace('"', '""') + '"'
        return self._padding + cell
