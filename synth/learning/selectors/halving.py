"""The halving algorithm: predict by the vote of the version space, then drop who was wrong.

A program votes rightly up to its first miss and is gone after it. So its first miss, and what it
said there, is all that the whole run needs of it, and shards of H can be tallied apart.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate

from synth import bounds
from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.selectors.objectives import Candidate, Fit
from synth.learning.selectors.selection import Selection
from synth.learning.selectors.whole_class import Reading, Shard, WholeClass
from synth.search.budget import OutOfTimeError, Stopped

Fate = tuple[int, str | None]  # the example first missed, or one past the last; the output there
RIVALS_KEPT = 50


@dataclass
class Tally:
    programs: Counter[Fate] = field(default_factory=Counter)
    mass: Counter[Fate] = field(default_factory=Counter)  # Kraft weight × 2^longest: an integer
    survivors: list[Program] = field(default_factory=list)  # the shortest few

    def add(self, other: "Tally") -> None:
        self.programs.update(other.programs)
        self.mass.update(other.mass)
        self.survivors = [*self.survivors, *other.survivors][:RIVALS_KEPT]


def halve(whole: WholeClass, examples: Sequence[Example]) -> Selection:
    """Take the examples in the table's order. The selection is the shortest survivor."""
    examples = sorted(examples)
    longest = max((block.bits for block in whole.blocks), default=0)
    tolerance = whole.task.settings.tolerance
    try:
        for reading in whole.readings:
            tally = Tally()
            for part in whole.filtered(_tally_shard, reading, examples, tolerance, longest):
                tally.add(part)
            if tally.survivors:
                break
    except OutOfTimeError:
        return Selection([], Stopped.TIMEOUT)
    except KeyboardInterrupt:
        return Selection([], Stopped.INTERRUPTED)
    survivors = filter(None, map(reading.hypothesis, tally.survivors))
    return report(tally, list(survivors), len(examples))


def report(tally: Tally, survivors: Sequence[Hypothesis], examples: int) -> Selection:
    """The shortest survivor comes first."""
    ranked = [Candidate((0, h.bits), Fit.of(h, 0, frozenset()), h) for h in survivors]
    shortest, size = ranked[0].fit.bits if ranked else NEVER, tally.programs.total()
    figures = {
        "version_space_sizes": [size, *_surviving(tally.programs, examples)],
        "mistakes": _mistakes(tally.programs, examples),
        "mistake_bound": bounds.halving(max(size, 1)),
        "weighted_mistakes": _mistakes(tally.mass, examples),
        "weighted_mistake_bound": shortest,
    }
    return Selection(ranked, Stopped.EXHAUSTED, shortest, {"whole_class": True, "halving": figures})


def _tally_shard(
    reading: Reading,
    examples: Sequence[Example],
    tolerance: Decimal | None,
    longest: int,
    shard: Shard,
) -> Tally:
    tally = Tally()
    for block in shard:
        for program, members in block.groups():
            fate = _fate(reading.hypothesis(program), examples, tolerance)
            tally.programs[fate] += members
            tally.mass[fate] += members << longest - block.bits
            if fate[0] == len(examples) and len(tally.survivors) < RIVALS_KEPT:
                tally.survivors.append(program)
    return tally


def _fate(
    hypothesis: Hypothesis | None, examples: Sequence[Example], tolerance: Decimal | None
) -> Fate:
    for number, (_, row, label) in enumerate(examples):
        output = hypothesis.predict(row) if hypothesis else None
        if not agrees(output, label, tolerance):
            return number, output
    return len(examples), None


def _surviving(weights: Counter[Fate], examples: int) -> list[int]:
    """The weight of the version space after each example."""
    lost = [0] * (examples + 1)
    for (number, _), weight in weights.items():
        lost[number] += weight
    return list(accumulate(reversed(lost[1:])))[::-1]


def _mistakes(weights: Counter[Fate], examples: int) -> int:
    """How often the heaviest output was wrong. A tie counts as wrong; a failure casts no vote."""
    heaviest_wrong = [0] * (examples + 1)
    for (number, output), weight in weights.items():
        if output is not None:
            heaviest_wrong[number] = max(heaviest_wrong[number], weight)
    right = _surviving(weights, examples)
    return sum(wrong >= votes for votes, wrong in zip(right, heaviest_wrong, strict=False))
