"""Words treated against the program's habit: it keeps `River` on most rows, and drops it here.

A cut by position can look right on every shape of row, and still take a name for a suffix.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from synth.language.types import Row
from synth.learning.doubt.coverage import Fact
from synth.learning.doubt.features import WORD, Aspect, Feature, layout, mask

SHORTEST_WORD = 3
ENOUGH_SHOWN = 3  # examples of such words, after which position is what counts
KEEPS, DROPS = "keeps", "drops"

Filled = tuple[Row, str]  # a row and its output


def fates(cell: str, column: int, output: str) -> Iterator[Fact]:
    written = output.casefold()
    for place in _word_places(mask(cell)):
        word = cell[place].casefold()
        yield _fate(column, word, word in written)


@lru_cache(maxsize=1 << 12)
def _word_places(masked: str) -> list[slice]:
    words = (token for token in layout(masked).spelled if token.kind == WORD)
    return [slice(start, end) for _, _, start, end in words if end - start >= SHORTEST_WORD]


@lru_cache(maxsize=1 << 12)
def _fate(column: int, word: str, is_kept: bool) -> Fact:
    return column, Feature(Aspect.FATE, word, KEEPS if is_kept else DROPS)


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
