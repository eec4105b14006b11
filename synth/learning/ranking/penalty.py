"""A hypothesis's ranking features: mostly, what the unlabelled rows say about it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

from synth.language.types import Row, Type
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.ranking.branches import Markers
from synth.learning.ranking.formats import for_formats
from synth.learning.ranking.habits import Habits, pieces_of
from synth.learning.ranking.tables import for_tables
from synth.search.plausibility import Expectations
from synth.search.ranking_features import Charges, RankingFeature, weighed
from synth.search.shapes import shape


class Ranking:
    def __init__(self, examples: Sequence[Example], unlabelled: Sequence[Row]) -> None:
        self.rows = [example.row for example in examples]
        self.labels = [example.label for example in examples]
        self.unlabelled = unlabelled
        self.expected = Expectations(self.rows, unlabelled)
        cells = Counter(chain(*self.rows, *unlabelled) if unlabelled else ())
        self._one_offs = {cell for cell, count in cells.items() if count == 1}
        self.coincidences = cache(Markers(self.rows, unlabelled).coincidences)
        self.habits = Habits(self.rows, unlabelled)
        self._are_copies = self.expected.are_copies(self.labels)

    def penalty(self, hypothesis: Hypothesis) -> float:
        """The bits to add to its length."""
        return weighed(self.charges(hypothesis))

    def charges(self, hypothesis: Hypothesis) -> Charges:
        outputs = [hypothesis.predict(row) for row in self.unlabelled]
        yield from self.expected.against_failing(self.labels, outputs)
        labels = set(self.labels)
        is_parrot = 1 < len(labels) == len(self.labels) and set() < set(outputs) <= labels
        yield RankingFeature.PARROTING, is_parrot
        yield from for_formats(hypothesis, self.rows, self.labels, self.unlabelled, outputs)
        yield RankingFeature.COINCIDENCE, self.coincidences(hypothesis)
        if hypothesis.notation.type is Type.TEXT:
            if not hypothesis.columns and any(self.labels):
                yield from self.expected.against_ignoring()
            yield from self._for_pieces(hypothesis, outputs)
            yield from self._for_literals(hypothesis)
            yield from for_tables(hypothesis, self.expected, self.rows, self.unlabelled)
            yield from self.habits.charges(hypothesis)
        else:
            yield from self._for_values(outputs)
            children = (child for node in hypothesis.program.walk() for child in node.children)
            yield RankingFeature.ONE_OFF, sum(child in self._one_offs for child in children)

    def _for_values(self, outputs: Sequence[str | None]) -> Charges:
        """For numbers, words, truth values and lists."""
        if not outputs:
            return
        familiar = set(map(shape, self.labels))
        unlike = sum(shape(output) not in familiar for output in outputs if output is not None)
        yield RankingFeature.UNLIKE_VALUE, unlike / len(outputs)
        yield RankingFeature.CONVERTING, self._are_copies
        if len({*outputs, *self.labels}) == 1:
            yield from self.expected.against_ignoring()

    def _for_pieces(self, hypothesis: Hypothesis, outputs: Sequence[str | None]) -> Charges:
        """A concatenation is judged piece by piece, since each has its own place in the input."""
        semantics = hypothesis.semantics
        pieces = pieces_of(semantics, hypothesis.program)
        if len(pieces) == 1:
            yield from self.expected.oddness(self.labels, outputs)
            return
        for evaluate in map(semantics.compile, pieces):
            known, values = list(map(evaluate, self.rows)), list(map(evaluate, self.unlabelled))
            is_text = all(isinstance(value, str | None) for value in known + values)
            if is_text and None not in known and len({*known, *values}) > 1:
                yield from self.expected.oddness(known, values)
                yield from self.expected.against_piece(known)

    def _for_literals(self, hypothesis: Hypothesis) -> Charges:
        semantics = hypothesis.semantics
        for node in hypothesis.program.walk():
            name = semantics.operators[node.production].name
            if name not in ("leaf", "literal_pattern"):
                continue
            terminal = semantics.grammar.terminals.get(node.production.slots[0])
            if terminal is None or terminal.is_column or terminal.type is not Type.TEXT:
                continue
            if terminal.code.longest is not None:  # one of a fixed few, such as "1 hour"
                continue
            (text,) = node.children
            if name == "leaf":
                yield from self.expected.against_constant(text)
            else:
                yield from self.expected.for_marker(text, terminal.code.bits(text))
