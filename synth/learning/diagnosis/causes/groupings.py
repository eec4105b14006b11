"""The ways to group a column's cells into regions. They depend on the cells, never on a label."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from synth.language.terminals import quoted
from synth.language.types import Type, column_types, read_int, read_number
from synth.operators.dates.moment import MONTHS, WEEKDAYS
from synth.operators.dates.reading import parse_date
from synth.search.shapes import shape

CELLS_PROBED = 50
LONGEST_PREFIX, LONGEST_SUFFIX = 16, 12
LONGEST_SHOWN = 40
MODULI = (2, 3, 4, 5, 7, 10, 100)
SUBNET_BITS = range(8, 31)
_ADDRESS = re.compile(r"\s*(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\s*", re.ASCII)
_DIGITS = re.compile(r"-?\d[\d,]{0,30}(?:\.\d{1,30})?", re.ASCII)


class Partition(NamedTuple):
    """The cells that have one key are a region. A cell whose key is None is in none."""

    kind: str
    key: Callable[[str], Any]
    describe: Callable[[str], str]  # the region of this cell


class Ordering(NamedTuple):
    """The cells whose keys lie in one interval are a region."""

    kind: str
    key: Callable[[str], Any]
    subject: str
    show: Callable[[str], object] = str.strip

    def describe(self, low: str | None, high: str | None) -> str:
        """From the cells at the ends; None for an end that is open."""
        if low is None:
            return f"{self.subject} ≤ {self.show(high or '')}"
        if high is None:
            return f"{self.subject} ≥ {self.show(low)}"
        if self.key(low) == self.key(high):
            return f"{self.subject} is {self.show(low)}"
        return f"{self.subject} is from {self.show(low)} to {self.show(high)}"


Grouping = Partition | Ordering


def line_groupings() -> Iterator[Grouping]:
    """For cells that hold each row's line number."""
    yield Ordering("lines", int, "the line")
    yield from _remainders("the line")


def column_groupings(name: str, cells: Sequence[str]) -> Iterator[Grouping]:
    """Those that suit the column, the plainest first. The `cells` are its distinct ones."""
    yield Partition("value", str, lambda cell: f"{name} is {_shown(cell)}")
    if len(cells) <= 2:
        return
    probed = cells[:: len(cells) // CELLS_PROBED + 1]
    types = column_types(probed)
    if Type.NUMBER in types:
        yield Ordering("band", read_number, name)
        if Type.INT in types:
            yield from _remainders(name)
    else:
        if 2 * sum(_address(cell) is not None for cell in probed) > len(probed):
            yield from _subnets(name)
        elif dates := list(_periods(name, probed)):
            yield from dates
        else:
            yield Ordering("band", _number_in, f"the number in {name}", _number_in)
        yield from _affixes(name, max(map(len, cells)))
    yield Partition("format", shape, lambda cell: f"{name} looks like {_shown(cell)}")
    yield Ordering("format", len, f"the length of {name}", len)


def _remainders(name: str) -> Iterator[Partition]:
    read = cache(read_int)

    def key(modulus: int, cell: str) -> int | None:
        return None if (number := read(cell)) is None else number % modulus

    def describe(modulus: int, cell: str) -> str:
        return f"{name} % {modulus} is {key(modulus, cell)}"

    return (Partition("remainder", partial(key, m), partial(describe, m)) for m in MODULI)


def _affixes(name: str, longest: int) -> Iterator[Partition]:
    def affix(kind: str, verb: str, part: slice) -> Partition:
        return Partition(kind, lambda c: c[part], lambda c: f"{name} {verb} with {quoted(c[part])}")

    for length in range(1, min(longest, LONGEST_PREFIX + 1)):
        yield affix("prefix", "starts", slice(length))
    for length in range(1, min(longest, LONGEST_SUFFIX + 1)):
        yield affix("suffix", "ends", slice(-length, None))


def _subnets(name: str) -> Iterator[Partition]:
    read = cache(_address)

    def key(bits: int, cell: str) -> int | None:
        return None if (address := read(cell)) is None else address >> 32 - bits << 32 - bits

    def describe(bits: int, cell: str) -> str:
        network = (key(bits, cell) or 0).to_bytes(4)
        return f"{name} is in {'.'.join(map(str, network))}/{bits}"

    whole_bytes_first = sorted(SUBNET_BITS, key=lambda bits: (bits % 8 > 0, -bits))
    return (Partition("subnet", partial(key, b), partial(describe, b)) for b in whole_bytes_first)


def _periods(name: str, probed: Sequence[str]) -> Iterator[Grouping]:
    """Nothing, unless most of the cells are dates."""
    readable = {o: sum(parse_date(c, o) is not None for c in probed) for o in ("D/M/Y", "M/D/Y")}
    order = max(readable, key=readable.__getitem__)
    if 2 * readable[order] <= len(probed):
        return
    read = cache(lambda cell: parse_date(cell, order))

    def part(known: str, of: Callable[[Any], Any]) -> Callable[[str], Any]:
        return lambda cell: of(m.at) if (m := read(cell)) and known in m.known else None

    weekday = part("W", lambda at: WEEKDAYS[at.weekday()])
    weekend = part("W", lambda at: "at a weekend" if at.weekday() >= 5 else None)
    month = part("M", lambda at: MONTHS[at.month - 1])
    day, hour = part("D", lambda at: at.day), part("T", lambda at: at.hour)
    yield Ordering("period", part("Y", lambda at: at.replace(tzinfo=None)), name)
    yield Partition("period", weekday, lambda cell: f"{name} is a {weekday(cell)}")
    yield Partition("period", weekend, lambda cell: f"{name} is {weekend(cell)}")
    yield Partition("period", month, lambda cell: f"{name} is in {month(cell)}")
    yield Ordering("period", day, f"the day of {name}", day)
    yield Ordering("period", hour, f"the hour of {name}", hour)


def _address(cell: str) -> int | None:
    parts = list(map(int, match.groups())) if (match := _ADDRESS.fullmatch(cell)) else None
    return int.from_bytes(parts) if parts and max(parts) < 256 else None


def _number_in(cell: str) -> Any:
    return read_number(match[0].replace(",", "")) if (match := _DIGITS.search(cell)) else None


def _shown(cell: str) -> str:
    return quoted(cell if len(cell) <= LONGEST_SHOWN else cell[:LONGEST_SHOWN] + "…")
