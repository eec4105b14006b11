"""The table of ranking features: a linear model beside the code length, as in FlashFill's ranker.

It orders programs that fit the same typed examples, and steers the search towards them. No bound
relies on it. `benchmarks/tune_ranking.py --write` fits the weights.
"""

from collections.abc import Iterable
from enum import Enum


class RankingFeature(Enum):
    """Each has the bits against a program for one unit of it, and what it is."""

    # Outputs on the blank rows. A unit is every row.
    FAILING = 34.4, "fails, or gives nothing where no example does"
    UNLIKE_LENGTH = 1.0, "gives a length that no example has"
    UNLIKE_SHAPE = 1.0, "gives a shape that no example has"
    UNLIKE_CLASSES = 2.8, "gives other classes of character"
    UNLIKE_FIRST = 4.8, "starts with another class of character"
    UNLIKE_LAST = 5.5, "ends with another class of character"
    UNLIKE_LEFT = 6.4, "is cut after another class of character"
    UNLIKE_RIGHT = 5.4, "is cut before another class of character"
    UNLIKE_CUT = 7.4, "splits a word where the examples do not, or the reverse"
    UNLIKE_VALUE = 6.8, "gives numbers, words or lists that are shaped like no label"
    PARROTING = 14.6, "only ever repeats labels that never repeat"
    IGNORING = 35.3, "gives one output for every row; divided by the examples"

    # The program's parts.
    COPIED_WORD = 20.3, "spells out a word that the examples' inputs hold"
    LOOSE_END = 6.5, "has a piece that is sometimes empty, or brings its own separator"
    RECURRING_MARKER = -1.0, "has a long marker that many rows hold; for each bit of its excess"
    ONE_OFF = 30.0, "names a cell that only one row holds"
    COINCIDENCE = 20.1, "has a branch that a visible marker could choose, and does not"
    STRAY_SPACES = 16.2, "is thrown by stray spaces, unlike on the examples"
    STRAY_CASE = 4.0, "gives one case, and yet is thrown by the input's, unlike on the examples"
    UNEVEN = 12.0, "leaves a piece without the case, trimming or folding that another gets"

    # Tables and keys.
    KEYED = -27.2, "reads a value by a key that many rows hold"
    LISTED_KEY = -1.0, "lists a cut-off, or a word that recurs; for each bit of its excess"
    UNLISTED = 30.0, "has a list of words that changes every example, and not the blank rows"

    # Dates and numbers.
    DATED = -7.1, "reads a date or a time from a column that holds one in every row"
    ELAPSED = -24.0, "takes the time between two such columns"
    HEEDING = -12.3, "heeds a unit or a sign in which the rows differ"
    SHUFFLING = 48.0, "makes one date from another by moving its characters about"
    ODD_SHIFT = 12.0, "adds an unusual number of days, given one example"
    CONVERTING = 13.7, "reads as a number what is only copied, such as an identifier"
    RAGGED = 15.6, "writes more decimal places than the labels were padded to"
    PADDED = 3.0, "ends significant digits with a zero, where no label does"
    COARSE = 7.0, "never uses the last of those places"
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
