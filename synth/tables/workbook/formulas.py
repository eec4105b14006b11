"""Filled cells that hold a formula as well as its value."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.tables.workbook.xml_text import encoded


class Formula(NamedTuple):
    """As a workbook stores it, in the pieces between which the row's number goes."""

    text: Sequence[str]
    number: Sequence[str]  # the same, for a cell that stores a number
    is_number: bool  # where nothing else says which
    reads: frozenset[int]  # the positions of its columns


class Computed(str):
    """A cell's text, which this formula gives."""

    formula: Formula

    @classmethod
    def by(cls, formula: Formula, text: str) -> "Computed":
        computed = cls(text)
        computed.formula = formula
        return computed


def formula_cell(
    p: str, letters: str, number: str, text: Computed, stored: str | None, style: str
) -> str:
    """`stored` is the number that the cell holds, if it does. `p` is the tags' prefix."""
    pieces = text.formula.text if stored is None else text.formula.number
    kind, value = ("str", encoded(text, number)) if stored is None else ("n", stored)
    style = style and f' s="{style}"'
    code = encoded(number.join(pieces), number)
    return (
        f'<{p}c r="{letters}{number}"{style} t="{kind}"><{p}f>{code}</{p}f>'
        f'<{p}v xml:space="preserve">{value}</{p}v></{p}c>'
    )
