"""Words treated against the program's habit: it keeps `River` on most rows, and drops it here.

A cut by position can look right on every shape of row, and still take a name for a suffix.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from synth.language.types import Row
from synth.learning.doubt.coverage import Fact
from synth.learning.doubt.features import WORD, Aspect, Feature, layout, mask, spelling

SHORTEST_WORD = 3
ENOUGH_SHOWN = 3  # examples of such words, after which position is what counts
KEEPS, DROPS = "keeps", "drops"

Filled = tuple[Row, str]  # a row and its output


def fates(cell: str, column: int, output: str) -> Iterator[Fact]:
    written = output.casefold()
    for token in layout(mask(cell)).spelled:
        if token.kind == WORD and token.end - token.start >= SHORTEST_WORD:
            word = spelling(cell, token).value
            yield column, Feature(Aspect.FATE, word, KEEPS if word in written else DROPS)


def odd_fates(
    examples: Sequence[Filled], blank: Sequence[Filled], columns: Sequence[int]
) -> frozenset[Fact]:
    """Those that no example shows, of words that meet the other fate at least as often."""

    def counted(filled: Sequence[Filled]) -> Counter[Fact]:
        return Counter(f for row, y in filled for c in columns for f in fates(row[c], c, y))

    shown = counted(examples)
    counts = shown + counted(blank)
    odd = {fact for fact, count in counts.items() if counts[_other(fact)] >= max(count, 2)}
    return frozenset(() if len(odd & shown.keys()) >= ENOUGH_SHOWN else odd - shown.keys())


def _other(fact: Fact) -> Fact:
    column, feature = fact
    return column, feature._replace(value=DROPS if feature.value == KEEPS else KEEPS)
