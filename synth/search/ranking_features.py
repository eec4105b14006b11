"""The table of ranking features: a linear model beside the code length, as in FlashFill's ranker.

It orders programs that fit the same typed examples, and steers the search towards them. No bound
relies on it. The weights are set by hand; `benchmarks/tune_ranking.py --write` can fit them.
"""

from collections.abc import Iterable
from enum import Enum


class RankingFeature(Enum):
    """Each has the bits against a program for one unit of it, and what it is."""

    # Outputs on the blank rows. A unit is every row.
    FAILING = 36.0, "fails, or gives nothing where no example does"
    UNLIKE_LENGTH = 1.0, "gives a length that no example has"
    UNLIKE_SHAPE = 1.0, "gives a shape that no example has"
    UNLIKE_CLASSES = 3.0, "gives other classes of character"
    UNLIKE_FIRST = 6.0, "starts with another class of character"
    UNLIKE_LAST = 6.0, "ends with another class of character"
    UNLIKE_LEFT = 5.0, "is cut after another class of character"
    UNLIKE_RIGHT = 5.0, "is cut before another class of character"
    UNLIKE_CUT = 12.0, "splits a word where the examples do not, or the reverse"
    UNLIKE_VALUE = 6.0, "gives numbers, words or lists that are shaped like no label"
    PARROTING = 20.0, "only ever repeats labels that never repeat"
    IGNORING = 30.0, "gives one output for every row; divided by the examples"

    # The program's parts.
    COPIED_WORD = 30.0, "spells out a word that the examples' inputs hold"
    COMPUTED_NUMBER = 8.0, "spells out a number, where a lone example's input has digits"
    LOOSE_END = 7.0, "has a piece that is sometimes empty, or brings its own separator"
    RECURRING_MARKER = -1.0, "has a long marker that many rows hold; for each bit of its excess"
    ONE_OFF = 30.0, "names a cell that only one row holds"
    COINCIDENCE = 30.0, "has a branch that a visible marker could choose, and does not"
    STRAY_SPACES = 16.0, "is thrown by stray spaces, unlike on the examples"
    STRAY_CASE = 4.0, "gives one case, and yet is thrown by the input's, unlike on the examples"
    UNEVEN = 12.0, "leaves a piece without the case, trimming or folding that another gets"

    # Tables and keys.
    KEYED = -16.0, "reads a value by a key that many rows hold"
    LISTED_KEY = -1.0, "lists a cut-off, or a word that recurs; for each bit of its excess"
    UNLISTED = 30.0, "has a list of words that changes every example, and not the blank rows"

    # Dates and numbers.
    DATED = -6.0, "reads a date or a time from a column that holds one in every row"
    MIXED_DATES = -6.0, "does so where they are written in several ways"
    ELAPSED = -24.0, "takes the time between two such columns"
    HEEDING = -14.0, "heeds a unit or a sign in which the rows differ"
    SHUFFLING = 48.0, "makes one date from another by moving its characters about"
    ODD_SHIFT = 12.0, "adds an unusual number of days, given one example"
    CONVERTING = 12.0, "reads as a number what is only copied, such as an identifier"
    RAGGED = 14.0, "writes more decimal places than the labels were padded to"
    PADDED = 3.0, "ends significant digits with a zero, where no label does"
    COARSE = 6.0, "never uses the last of those places"
    FRAGMENT = 36.0, "reads only the digits of a negative or garbled number"
    UNSHOWN_HEX = 48.0, "reads hex, where no column is evidently hex"
    OVERFLOW = 48.0, "uses a word too narrow for some row's number"

    def __init__(self, bits: float, meaning: str) -> None:
        self.bits, self.meaning = bits, meaning


Charges = Iterable[tuple[RankingFeature, float]]
"""Features of a program, each with its amount."""


def weighed(charges: Charges) -> float:
    """The bits against the program; negative in its favour."""
    return sum([feature.bits * amount for feature, amount in charges])
