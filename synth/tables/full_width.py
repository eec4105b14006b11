"""Numbers typed in full-width digits, such as １２．５, as East Asian keyboards give them."""

import re
from collections.abc import Sequence

from synth.language.columnar import Columnar
from synth.language.packed import woven_text
from synth.language.types import NUMBER

_DIGIT = re.compile("[０-９]")
_TO_ASCII = str.maketrans("０１２３４５６７８９．＋－−\u3000", "0123456789.+-- ")


def with_ascii_numbers(cells: Columnar) -> Columnar:
    return Columnar(list(map(_column, cells.columns)), len(cells))


def _column(cells: Sequence[str]) -> Sequence[str]:
    """Only among ordinary numbers. A column all in full width is written so on purpose."""
    text = woven_text([cells], len(cells))
    if text.isascii() or not _DIGIT.search(text):
        return cells
    if 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) < sum(map(bool, cells)):
        return cells
    narrowed = ((cell, cell.translate(_TO_ASCII)) for cell in cells)
    return [narrow if NUMBER.fullmatch(narrow) else cell for cell, narrow in narrowed]
