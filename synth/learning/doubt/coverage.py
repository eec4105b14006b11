"""Coverage: what the examples on one path have shown, so that anything else is in doubt.

Features of one aspect and slot are a *family*. A family stops mattering once the program has
been right on enough of its values: three different words in a slot make a fourth no surprise.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.features import WORD, Aspect, Feature, Token, layout, mask, spelling

OUTPUT = -1  # the column number of the output
ENOUGH_VALUES = {
    Aspect.SPELLING: 3,
    Aspect.CASE: 3,
    Aspect.COUNT: 2,
    Aspect.WORDS: 2,
    Aspect.DIGITS: 2,
    Aspect.ZERO: 2,
    Aspect.VALUE: 2,
    Aspect.ORIGIN: 2,
}
"""After how many values a family stops mattering. The other aspects always matter."""
HABITS = (Aspect.DIGITS, Aspect.ZERO)
"""An input's aspects that stop mattering in every slot but decimals, once they do in one."""
RICH_VOCABULARY = 8  # spellings: so many are data, such as cities, and no markers, such as units
MOST_SPELLINGS = 200  # of one slot, where each is to matter
MOST_TOKENS = 40_000  # of a column, to profile: only long cells have so many
ALWAYS_SEEN = (Aspect.BLANK, Aspect.MARK, Aspect.SPACE, Aspect.PAIR, Aspect.ACCENT)

Family = tuple[int, Aspect, str]  # a column, an aspect and a slot
Fact = tuple[int, Feature]  # of a column
Range = tuple[int | Decimal, int | Decimal]


class Profile(NamedTuple):
    """What the whole table, blank rows included, says of its columns."""

    vocabularies: frozenset[tuple[int, str]]  # the slots whose few spellings recur
    rich: frozenset[tuple[int, str]]  # those whose spellings are not so few
    varying: frozenset[int]  # the columns that are not the same throughout

    @classmethod
    def of(cls, rows: Sequence[Row], read: Iterable[int]) -> "Profile":
        """A slot has a vocabulary where Good–Turing expects most rows to repeat a spelling."""
        spellings: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for column in read:
            room = MOST_TOKENS
            for cell, count in Counter(row[column] for row in rows).items():
                tokens = layout(mask(cell)).spelled
                for token in tokens:
                    spellings[column, token.slot][spelling(cell, token).value] += count
                if (room := room - len(tokens)) < 0:
                    break
        closed = (s for s, n in spellings.items() if 2 * list(n.values()).count(1) < n.total())
        columns = enumerate(zip(*rows, strict=True))
        rich = (slot for slot, counts in spellings.items() if len(counts) >= RICH_VOCABULARY)
        varying = (n for n, cells in columns if len(set(cells)) > 1)
        return cls(frozenset(closed), frozenset(rich), frozenset(varying))


class Coverage(NamedTuple):
    seen: dict[Family, frozenset[str]]  # the families that still matter
    shared: frozenset[Fact]  # what every example has, and so a row must
    ranges: tuple[tuple[Range, ...], ...] = ()  # for each quantity, where it was right

    def shows(self, column: int, feature: Feature) -> bool:
        values = self.seen.get((column, feature.aspect, feature.slot))
        return feature.aspect not in ALWAYS_SEEN if values is None else feature.value in values


def facts(cell: str, column: int, profile: Profile) -> frozenset[Fact]:
    by_mask, spelled = _mask_facts(mask(cell), column)
    in_vocabulary = [token for token in spelled if (column, token.slot) in profile.vocabularies]
    return by_mask.union([(column, spelling(cell, token)) for token in in_vocabulary])


@lru_cache(maxsize=1 << 10)
def _mask_facts(masked: str, column: int) -> tuple[frozenset[Fact], tuple[Token, ...]]:
    features, spelled = layout(masked)
    return frozenset((column, feature) for feature in features), spelled


def is_marker(fact: Fact) -> bool:
    """Whether a person would see it as a reason to treat a row otherwise: a mark or a word."""
    column, (aspect, _, value) = fact
    is_word = aspect is Aspect.SPELLING and not value.isdigit()
    is_blank = aspect is Aspect.BLANK and bool(value)
    return column != OUTPUT and (aspect is Aspect.MARK or is_word or is_blank)


def families_that_matter(
    shown: Iterable[Fact],
    *,
    has_constant: bool,
    is_default: bool,
    rich: frozenset[tuple[int, str]] = frozenset(),
) -> dict[Family, frozenset[str]]:
    """A constant may stand for a number that the examples share. A default class, which no
    marker picks, holds only for the words that it was seen with.
    """
    values: dict[Family, set[str]] = defaultdict(set)
    for column, (aspect, slot, value) in shown:
        values[column, aspect, slot].add(value)

    def enough(column: int, aspect: Aspect, slot: str) -> float:
        if aspect is Aspect.SPELLING and slot.split()[1] != WORD:
            return 2 * has_constant
        if aspect is Aspect.SPELLING and is_default:
            return MOST_SPELLINGS
        if aspect is Aspect.SPELLING and (column, slot) in rich:
            return 1 + has_constant
        return ENOUGH_VALUES.get(aspect, inf)

    varied = {family for family, seen in values.items() if len(seen) >= enough(*family)}
    habits = {(column, a) for column, a, _ in varied if a in HABITS and column != OUTPUT}
    varied |= {f for f in values if f[:2] in habits and not f[2].startswith((".", ","))}
    return {family: frozenset(seen) for family, seen in values.items() if family not in varied}


def right_ranges(values: Iterable[tuple[int | Decimal, bool]], tolerated: int) -> tuple[Range, ...]:
    """The spans of the right examples' values, parted wherever more than so many in a row miss."""
    ranges: list[Range] = []
    is_parted = True
    for is_right, run in groupby(sorted(values), key=lambda pair: pair[1]):
        numbers = [number for number, _ in run]
        if is_right:
            ranges.append((numbers[0] if is_parted else ranges.pop()[0], numbers[-1]))
        is_parted = not ranges or len(numbers) > tolerated
    return tuple(ranges)
