"""The patterns worth trying on some examples: classes, their punctuation, labels and columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from synth.language.grammar import NEVER
from synth.language.program import Node, Program
from synth.operators.text import patterns
from synth.search.plausibility import Expectations
from synth.search.problem import Problem
from synth.search.ranking_features import weighed
from synth.search.sketches import Sketch, column
from synth.search.strategies.text.targets import PUNCTUATION, TOKENS, Target
from synth.search.strategies.text.vocabulary import Vocabulary

MOST_MARKS = 16
MOST_LABELS = 8
MOST_SEQUENCES = 24
MOST_SIZES = 3
LONGEST_MARK = 4
LONGEST_LABEL = 24
SEQUENCED = ("digits_pattern", "number_pattern", "word_pattern", "upper_pattern")
SIZED = {"sized_digits_pattern": str.isdigit, "sized_upper_pattern": str.isupper}

_LABELS_BEFORE = (re.compile(r"[^\W\d_]+[\W_]*$"), re.compile(r"(?<=\w) [^\W\d_]+ $"))
_LABEL_AFTER = re.compile(r"[\W_]*[^\W\d_]+")

Spans = tuple[tuple[int, int], ...]


class Kind(Enum):
    LITERAL = auto()
    CLASS = auto()
    SEQUENCE = auto()


class Marker(NamedTuple):
    cost: int  # its bits, less any discount for a label
    program: Node
    patterns: tuple[str, ...]  # its value on each example
    kind: Kind


@lru_cache(maxsize=1 << 16)
def spans_of(text: str, pattern: str) -> Spans:
    """Kept across problems, since conditionals pose many on the same cells."""
    return tuple(patterns.spans(text, pattern))


class MarkerFinder:
    def __init__(self, problem: Problem, vocabulary: Vocabulary, expected: Expectations) -> None:
        self.problem, self.vocabulary, self.expected = problem, vocabulary, expected
        self.sort = vocabulary.slot(1, "field", "match", "after", "before", "replace", "remove")
        self.offered = vocabulary.by_operator(self.sort)

    def find(self, inputs: Sequence[Sequence[str]], targets: Sequence[Target]) -> list[Marker]:
        """Cheapest first. `inputs` has the cells of each example."""
        cells = [cell for row in inputs for cell in row]
        marks = self.literals(_marks(cells))
        labels = self.literals(self._labels(inputs, targets))
        plain = (c() for c in self.problem.grammar.sorts.get(self.sort, ()) if not c.slots)
        classes = [*self._markers(plain, Kind.CLASS), *self._sized(inputs[0], targets[0])]
        sequences = self._sequences(classes, marks, inputs[0], targets[0])
        markers = [*marks, *labels, *classes, *sequences, *self._columns(inputs)]
        return sorted(markers, key=lambda marker: marker.cost)

    def literals(self, texts: Sequence[str]) -> list[Marker]:
        markers = []
        for text in texts:
            bits, program = self.vocabulary.write(self.sort, ("literal_pattern", text))
            if program:
                own = self.vocabulary.bits(text, program.production.slots[0])
                cost = bits + round(weighed(self.expected.for_marker(text, own)))
                values = (patterns.escaped(text),) * len(self.problem.rows)
                markers.append(Marker(cost, program, values, Kind.LITERAL))
        return markers

    def _written(self, sketches: Iterable[Sketch], kind: Kind) -> Iterator[Marker]:
        written = (self.vocabulary.write(self.sort, sketch).node for sketch in sketches)
        return self._markers(filter(None, written), kind)

    def _markers(self, programs: Iterable[Program], kind: Kind) -> Iterator[Marker]:
        for program in programs:
            bits = self.vocabulary.bits(program, self.sort)
            if bits < NEVER and all(values := self.problem.values(program)):
                yield Marker(bits, program, values, kind)

    def _sized(self, cells: Sequence[str], target: Target) -> Iterator[Marker]:
        """Runs as long as the output's own."""
        words = [word for word in TOKENS.findall(target.output) if any(word in c for c in cells)]
        for name, test in SIZED.items():
            sizes = list(dict.fromkeys(map(len, filter(test, words))))[:MOST_SIZES]
            yield from self._written(((name, size) for size in sizes), Kind.CLASS)

    def _columns(self, inputs: Sequence[Sequence[str]]) -> Iterator[Marker]:
        """Columns whose cells are found inside other cells."""
        names = self.problem.grammar.columns.names
        for position, name in enumerate(names if len(inputs[0]) == len(names) else ()):
            if any(row[position] in cell != row[position] for row in inputs for cell in row):
                yield from self._written([("literal_pattern", column(name))], Kind.LITERAL)

    def _labels(self, inputs: Sequence[Sequence[str]], targets: Sequence[Target]) -> list[str]:
        """Words that recur in the inputs: those beside a part of the output, then any others."""
        beside: Counter[str] = Counter()
        anywhere: Counter[str] = Counter()
        for cells, target in zip(inputs, targets, strict=True):
            for cell in cells:
                starts, ends = target.anchors(cell, target.strong)
                heads = [cell[max(start - LONGEST_LABEL, 0) : start] for start in sorted(starts)]
                found = [label.search(head) for head in heads for label in _LABELS_BEFORE]
                found += [_LABEL_AFTER.match(cell, end) for end in sorted(ends)]
                beside.update(dict.fromkeys((label[0] for label in found if label), 1))
                anywhere.update(
                    dict.fromkeys((w for w in TOKENS.findall(cell) if w[1:].isalpha()), 1)
                )
        words = [word for word, count in anywhere.most_common(MOST_LABELS) if count > 1]
        labels = [
            label for label, count in beside.most_common() if count > 1 or self._recurs(label)
        ]
        return list(dict.fromkeys([*labels, *filter(self._recurs, words)]))[:MOST_LABELS]

    def _recurs(self, label: str) -> bool:
        return len(TOKENS.findall(label)[0]) > 1 and self.expected.recurs(label)

    def _sequences(
        self,
        classes: Sequence[Marker],
        marks: Sequence[Marker],
        cells: Sequence[str],
        target: Target,
    ) -> list[Marker]:
        """A class beside a mark or another class, where that borders a part of the output."""
        if (sequence := self.offered.get("pattern_sequence")) is None:
            return []
        runs = [marker for marker in classes if marker.program.production.operator in SEQUENCED]
        pairs = [(run, other) for run in runs for other in [*marks, *runs] if other is not run]
        pairs += [(mark, run) for mark in marks for run in runs]
        pairs.sort(key=lambda pair: pair[0].cost + pair[1].cost)
        self.problem.budget.spend(3 * len(pairs) * len(cells))
        borders = [(cell, frozenset.union(*target.anchors(cell, target.strong))) for cell in cells]
        found = [pair for pair in pairs if any(_meet(*pair, *border) for border in borders)]
        programs = [sequence(first.program, second.program) for first, second in found]
        return list(self._markers(programs[:MOST_SEQUENCES], Kind.SEQUENCE))


def _meet(first: Marker, second: Marker, text: str, borders: frozenset[int]) -> bool:
    ends = dict(spans_of(text, second.patterns[0]))
    return any(
        middle in ends and (start in borders or ends[middle] in borders)
        for start, middle in spans_of(text, first.patterns[0])
    )


def _marks(cells: Sequence[str]) -> list[str]:
    """Punctuation, singly and in runs, the most widespread first; and zeros that pad."""
    counts: Counter[str] = Counter()
    for cell in cells:
        runs = PUNCTUATION.findall(cell)
        short = [run for run in runs if len(run) <= LONGEST_MARK]
        pairs = [pair for run in runs if run[2:] for pair in (run[:2], run[-2:])]
        tokens = TOKENS.findall(cell)
        zero = ["0"] * any(token[0] == "0" or token.endswith("00") for token in tokens)
        scripts = [
            token for token in tokens if len(token) == 1 and token.upper() == token.lower() > "9"
        ]
        counts.update(dict.fromkeys([*"".join(runs), *short, *scripts, *pairs, *zero], 1))
    ranked = sorted(counts, key=lambda mark: (len(mark) > 1, -counts[mark]))
    return ranked[:MOST_MARKS]
