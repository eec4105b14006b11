"""What the unlabelled rows say about a program. It only breaks ties: no bound relies on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from synth.language.program import Program
from synth.language.types import Row, Type
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.ranking.branches import Markers
from synth.learning.ranking.formats import for_formats
from synth.operators.semantics import Semantics
from synth.search.plausibility import Expectations
from synth.search.shapes import shape

PARROT_BITS = 20  # against only ever repeating labels that never repeat
CONVERTING_BITS = 12  # against reading as a number what is only copied, such as an identifier
ONE_OFF_BITS = 30  # against a rule that names a cell which only one row holds
COINCIDENCE_BITS = 30  # against a branch that a visible marker could choose, and does not
UNLIKE_BITS = 6  # against numbers, words or lists that are all shaped like no label


class Ranking:
    def __init__(self, examples: Sequence[Example], unlabelled: Sequence[Row]) -> None:
        self.rows = [example.row for example in examples]
        self.labels = [example.label for example in examples]
        self.unlabelled = unlabelled
        self.expected = Expectations(self.rows, unlabelled)
        cells = Counter(chain(*self.rows, *unlabelled) if unlabelled else ())
        self._one_offs = {cell for cell, count in cells.items() if count == 1}
        self.coincidences = cache(Markers(self.rows, unlabelled).coincidences)
        self._converting_bits = CONVERTING_BITS * self.expected.are_copies(self.labels)

    def penalty(self, hypothesis: Hypothesis) -> float:
        """Bits against a program that fails on blank rows, or gives outputs unlike the labels.

        It is negative where a program's length is due to markers that the blank rows bear out.
        """
        outputs = [hypothesis.predict(row) for row in self.unlabelled]
        bits = self.expected.against_failing(self.labels, outputs)
        if 1 < len(set(self.labels)) == len(self.labels) and set() < set(outputs) <= set(
            self.labels
        ):
            bits += PARROT_BITS
        bits += for_formats(hypothesis, self.rows, self.labels, self.unlabelled, outputs)
        bits += COINCIDENCE_BITS * self.coincidences(hypothesis)
        if hypothesis.notation.type is Type.TEXT:
            if not hypothesis.columns and any(self.labels):
                bits += self.expected.against_ignoring()
            return bits + self._for_pieces(hypothesis, outputs) + self._for_literals(hypothesis)
        return bits + self._for_values(outputs) + self._for_named_cells(hypothesis)

    def _for_values(self, outputs: Sequence[str | None]) -> float:
        """For numbers, words, truth values and lists."""
        if not outputs:
            return 0.0
        familiar = set(map(shape, self.labels))
        unlike = sum(shape(output) not in familiar for output in outputs if output is not None)
        bits = UNLIKE_BITS * unlike / len(outputs) + self._converting_bits
        return bits + self.expected.against_ignoring() * (len({*outputs, *self.labels}) == 1)

    def _for_named_cells(self, hypothesis: Hypothesis) -> float:
        children = (child for node in hypothesis.program.walk() for child in node.children)
        return ONE_OFF_BITS * sum(child in self._one_offs for child in children)

    def _for_pieces(self, hypothesis: Hypothesis, outputs: Sequence[str | None]) -> float:
        """A concatenation is judged piece by piece, since each has its own place in the input."""
        semantics = hypothesis.semantics
        pieces = list(_pieces(semantics, hypothesis.program))
        if len(pieces) == 1:
            return self.expected.oddness(self.labels, outputs)
        total = 0.0
        for evaluate in map(semantics.compile, pieces):
            known, values = list(map(evaluate, self.rows)), list(map(evaluate, self.unlabelled))
            is_text = all(isinstance(value, str | None) for value in known + values)
            if is_text and None not in known and len({*known, *values}) > 1:
                total += self.expected.oddness(known, values) + self.expected.against_piece(known)
        return total

    def _for_literals(self, hypothesis: Hypothesis) -> float:
        semantics, total = hypothesis.semantics, 0.0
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
                total += self.expected.against_constant(text)
            else:
                bits = terminal.code.bits(text)
                total += self.expected.marker_bits(text, bits) - bits
        return total


def _pieces(semantics: Semantics, program: Program) -> Iterator[Program]:
    is_joint = semantics.operators[program.production].name in ("domain", "concat")
    if is_joint and all(isinstance(child, Program) for child in program.children):
        for child in program.children:
            yield from _pieces(semantics, child)
    else:
        yield program
