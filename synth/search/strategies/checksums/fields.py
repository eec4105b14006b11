"""Outputs whose bits are copied from the inputs: packed colours, register fields, reordered bytes.

Each output bit has an origin: a column moved by some distance, or a constant. The origins with the
fewest changes from one bit to the next are a shortest path over the bits.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from operator import itemgetter
from typing import NamedTuple

from synth.language.program import Program
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.strategies.checksums.probes import Probes
from synth.search.strategies.formulas.formula import Formula, apply, column, literal

PROBES = 64
MOST_COLUMNS = 8
CHANGE = 3  # the cost of a change of origin, where a wrong bit of a noisy row costs 1
CONSTANT_ONE = 0.1  # the cost of each bit of a constant that is set


class Origin(NamedTuple):
    column: int | None  # None for a constant
    distance: int  # to the left; for a constant, its bit


def packed_fields(problem: Problem) -> Iterator[Program | None]:
    probes = Probes(problem, PROBES)
    names = problem.columns(Type.WORD)
    words = [column(name, Type.WORD) for name in names]
    numbers = (column(name, Type.INT) for name in problem.columns(Type.INT) if name not in names)
    words += [apply("to_word", number) for number in numbers]
    programs = {word: p for word in words if (p := probes.writer.program(word))}
    columns = list(programs)[:MOST_COLUMNS]
    if not columns or len(set(probes.goal)) < 2:
        return
    values = [[value or 0 for value in problem.values(programs[c], probes.rows)] for c in columns]
    yield None
    masks = Counter[Origin]()
    for bit, origin in enumerate(_origins(probes, values)):
        masks[origin] |= 1 << bit
    fields = [literal(ones)] if (ones := masks[Origin(None, 1)]) else []
    for (index, distance), mask in reversed(masks.items()):
        if index is not None:
            fields.append(_field(probes, columns[index], values[index], distance, mask))
    if fields:
        yield probes.writer.program(reduce(partial(apply, "bvor"), fields))


def _planes(values: Sequence[int], width: int) -> list[int]:
    """For each bit, the rows that have it set."""
    digits = zip(*(f"{value & (1 << width) - 1:0{width}b}" for value in values), strict=True)
    return [int("".join(plane), 2) for plane in digits][::-1]


def _origins(probes: Probes, columns: Sequence[Sequence[int]]) -> list[Origin]:
    """From the lowest bit up; none if some bit has no origin."""
    width, budget = probes.problem.semantics.width, probes.problem.budget
    planes = [_planes(values, width) for values in columns]
    budget.spend(len(columns) * len(probes.rows) * 4)
    paths: dict[Origin, tuple[float, tuple[Origin, ...]]] = {}
    for bit, wanted in enumerate(_planes(probes.goal, width)):
        offers = {Origin(None, 0): 0, Origin(None, 1): (1 << len(probes.rows)) - 1}
        for index, own in enumerate(planes):
            offers |= {Origin(index, bit - source): plane for source, plane in enumerate(own)}
        budget.spend(len(offers))
        cost, path = min(paths.values(), key=itemgetter(0), default=(0, ()))
        longer, changed = {}, (cost + CHANGE, path)
        for origin, plane in offers.items():
            if (wrong := (plane ^ wanted).bit_count()) <= probes.spare // 2:
                before = min(paths.get(origin, changed), changed, key=itemgetter(0))
                price = wrong + CONSTANT_ONE * (origin == Origin(None, 1))
                longer[origin] = before[0] + price, (*before[1], origin)
        if not (paths := longer):
            return []
    return list(min(paths.values(), key=itemgetter(0))[1])


def _field(
    probes: Probes, word: Formula, values: Sequence[int], distance: int, mask: int
) -> Formula:
    """The shortest way to write a column moved and masked."""

    def moved(part: Formula) -> Formula:
        return (
            apply("bvshl" if distance > 0 else "bvlshr", part, abs(distance)) if distance else part
        )

    def masked(part: Formula, kept: int) -> Iterator[Formula]:
        yield apply("bvand", part, kept)
        if not kept & kept + 1:
            yield apply("low_bits", part, kept.bit_length())

    def shift(value: int, by: int) -> int:
        return (value << by if by > 0 else value >> -by) & (1 << probes.problem.semantics.width) - 1

    if not any(shift(value, distance) & ~mask for value in values):
        return moved(word)
    ways = [*masked(moved(word), mask), *map(moved, masked(word, shift(mask, -distance)))]
    return min(ways, key=probes.writer.bits)
