"""All that a model keeps in order to judge rows, gathered from its examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.doubt.agreement import CloseRival
from synth.learning.doubt.coverage import (
    OUTPUT,
    Coverage,
    Fact,
    Profile,
    Range,
    facts,
    families_that_matter,
    is_marker,
    right_ranges,
)
from synth.learning.doubt.fates import odd_fates
from synth.learning.doubt.features import EDGE, Aspect, Feature, origins
from synth.learning.doubt.listed_words import Shown, WordEvidence, word_readers
from synth.learning.doubt.paths import Path, Tracer
from synth.learning.doubt.support import Traced, Weakness, holds_constant, only_lists, weaknesses
from synth.learning.examples import FEWEST_RANDOM, Example
from synth.learning.hypothesis import Hypothesis, agrees

MOST_EXAMPLES = 4000
FATE_ROWS = 500
REMEMBERED_CELLS = 1 << 10
LONGEST_VALUE = 100  # characters kept of a cell that the program does not read
TOLERATED_MISS_RATE = 0.1  # wrong labels explain this much; more is the program's own fault
PRIOR_ROWS = 10  # a path's miss rate is smoothed by this many rows at the whole table's
TOLERATED_RUN = 3  # of misses in a quantity's order, in a noisy sample


class Branch(NamedTuple):
    """The evidence on one path."""

    coverage: Coverage
    weakness: Weakness | None = None
    examples: int = 0  # that it gets right


@dataclass(frozen=True)
class Evidence:
    branches: dict[Path | None, Branch]  # under None, for rows on any path
    rivals: tuple[CloseRival, ...]
    odd_fates: frozenset[Fact] = frozenset()
    shows_no_rule: bool = False  # the program only lists its examples

    def discredited(self, weakness: Weakness = Weakness.NOISY) -> "Evidence":
        """For a program that has since been found to miss too many rows, or to be no rule."""
        branches = {p: b._replace(weakness=weakness) for p, b in self.branches.items()}
        return replace(self, branches=branches)

    @property
    def has_lists(self) -> bool:
        """Whether some example's input starts with a bracket."""
        seen = (item for branch in self.branches.values() for item in branch.coverage.seen.items())
        return any(column != OUTPUT and f"{EDGE} [" in values for (column, *_), values in seen)


def gather(
    hypothesis: Hypothesis,
    examples: Sequence[Example],
    blank: Sequence[Row],
    rivals: Sequence[CloseRival],
    tolerance: Decimal | None,
) -> Evidence:
    gathering = _Gathering(hypothesis, examples, blank, tolerance)
    branches: dict[Path | None, Branch] = dict(gathering.branches())
    found = {branch.weakness for branch in branches.values()}
    compared = blank[:FATE_ROWS] if len(examples) < FEWEST_RANDOM else ()
    outputs = zip(compared, hypothesis.predict_all(compared), strict=True)
    filled = [(row, output) for row, output in outputs if output is not None]
    typed = [(example.row, example.label) for example in examples] if compared else []
    odd = odd_fates(typed, filled, gathering.read)
    return Evidence(branches, tuple(rivals), odd, only_lists(gathering.tracer, found))


def read_columns(hypothesis: Hypothesis) -> list[int]:
    """The positions of the columns that the program reads; of all, if it reads none."""
    names = hypothesis.semantics.grammar.columns.names
    return [names.index(name) for name in hypothesis.columns or names]


def unread_value(cell: str) -> Feature:
    return Feature(Aspect.VALUE, "", cell[:LONGEST_VALUE])


class _Gathering:
    def __init__(
        self,
        hypothesis: Hypothesis,
        examples: Sequence[Example],
        blank: Sequence[Row],
        tolerance: Decimal | None,
    ) -> None:
        examples = examples[:MOST_EXAMPLES]
        rows = [example.row for example in examples]
        self.tracer, self.read = Tracer(hypothesis), read_columns(hypothesis)
        self.profile = Profile.of([*rows, *blank], self.read)
        varying = self.profile.varying if blank else range(len(rows[0]))
        self.unread = [column for column in varying if column not in self.read]
        self._cell_facts = lru_cache(REMEMBERED_CELLS)(partial(facts, profile=self.profile))
        self._value_fact = cache(lambda column, cell: (column, unread_value(cell)))
        self.is_noisy = len(examples) >= FEWEST_RANDOM
        self.right: dict[Path, list[Traced]] = defaultdict(list)
        self.missed: dict[Path, list[Traced]] = defaultdict(list)
        for example, output in zip(examples, hypothesis.predict_all(rows), strict=True):
            if output is not None:
                is_right = agrees(output, example.label, tolerance)
                traced = Traced(example, self._facts(example.row, output))
                path = self.tracer.path(example.row, output)
                (self.right if is_right else self.missed)[path].append(traced)
        self.miss_rate = sum(map(len, self.missed.values())) / len(examples)
        shown = [Shown(*t.example[1:]) for traced in self.right.values() for t in traced]
        readers = {r.number: r for path in self.right for r in word_readers(self.tracer, path)}
        self.words = {n: WordEvidence(reader, shown, blank) for n, reader in readers.items()}

    def branches(self) -> Iterator[tuple[Path, Branch]]:
        weak = weaknesses(self.tracer, self.right)
        for path in self.right:
            coverage = self._coverage(path)
            weakness = weak.get(path) or self._unreliability(path, coverage)
            yield path, Branch(coverage, weakness, len(self.right[path]))

    def _facts(self, row: Row, output: str) -> frozenset[Fact]:
        own = [self._cell_facts(row[column], column) for column in self.read]
        moved = [(column, f) for column in self.read for f in origins(row[column], output)]
        values = [self._value_fact(column, row[column]) for column in self.unread]
        return self._cell_facts(output, OUTPUT).union(*own, moved, values)

    def _coverage(self, path: Path) -> Coverage:
        """The entries of one table speak for each other, but for their words and ranges."""
        tracer = self.tracer
        kin = [other for other in self.right if tracer.kin(other) == tracer.kin(path)]
        shown = [traced.facts for other in kin for traced in self.right[other]]
        common = frozenset.intersection(*shown)
        shared = frozenset(filter(is_marker, common))
        others = (t.facts for p, traced in self.right.items() if p not in kin for t in traced)
        own = shared.difference(*others) if len(self.right) > len(kin) else frozenset()
        parts = [part for part, is_test in tracer.visits(path) if not is_test]
        is_constant = tracer.is_constant(path)
        has_constant = is_constant or holds_constant(tracer, parts, str.isalnum)
        seen = families_that_matter(
            frozenset().union(*shown),
            has_constant=has_constant,
            is_default=is_constant and not (own or tracer.finds_nothing(path)),
            rich=self.profile.rich,
        )
        if not has_constant and not any(part.is_option for part in parts):
            # then only a column that was always empty may have been overlooked
            seen = {f: v for f, v in seen.items() if f[1] is not Aspect.VALUE or v == {""}}
        rows = [traced.example.row for traced in self.right[path]]
        for number in (part.number for part, _ in tracer.visits(path) if part.lists_words):
            seen |= self.words[number].families(rows, is_default=(number, -1) in path)
        marks = frozenset(fact for fact in common if fact[1].aspect in (Aspect.MARK, Aspect.SPACE))
        return Coverage(seen, own | marks, self._ranges(path))

    def _ranges(self, path: Path) -> tuple[tuple[Range, ...], ...]:
        right, missed = self.right[path], self.missed.get(path, [])
        rows = [traced.example.row for traced in (*right, *missed)]
        return tuple(
            right_ranges(
                ((x, n < len(right)) for n, x in enumerate(quantity.values(rows)) if x is not None),
                TOLERATED_RUN * self.is_noisy,
            )
            for quantity in self.tracer.quantities(path)
        )

    def _unreliability(self, path: Path, coverage: Coverage) -> Weakness | None:
        """Misses count against a path unless they have something that its right examples lack."""
        alike = [
            traced
            for traced in self.missed.get(path, ())
            if all(coverage.shows(*fact) for fact in traced.facts)
        ]
        if not self.is_noisy:
            return Weakness.UNEXPLAINED if alike else None
        rows = len(self.right[path]) + len(alike)
        rate = (len(alike) + PRIOR_ROWS * self.miss_rate) / (rows + PRIOR_ROWS)
        return Weakness.NOISY if rate > TOLERATED_MISS_RATE else None
