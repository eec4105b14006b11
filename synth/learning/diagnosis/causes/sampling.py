"""The rows that are scanned for a cause: a case-control sample, since misses are usually rare."""

import random
from collections.abc import Sequence
from decimal import Decimal

from synth.learning.diagnosis.causes.scan import FEWEST_MISSES, Case, Cause, shared_cause
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.scoring import Missed

MISSES_EXAMINED, ROWS_EXAMINED = 1000, 3000


class MissSample:
    """Counts a stream of misses, and keeps a uniform sample of them (reservoir sampling)."""

    def __init__(self) -> None:
        self.count = 0
        self.kept: list[Case] = []
        self._draw = random.Random("synth misses").randrange

    def add(self, missed: Missed) -> None:
        (lines, rows, _), outputs = missed
        for n in range(len(lines)):
            self.count += 1
            is_full = len(self.kept) == MISSES_EXAMINED
            place = self._draw(self.count) if is_full else len(self.kept)
            if place < MISSES_EXAMINED:
                self.kept[place : place + 1] = [Case(lines[n], rows[n], outputs[n])]

    def cause(
        self, hypothesis: Hypothesis, shuffled: Sequence[Example], tolerance: Decimal | None
    ) -> Cause | None:
        """What sets the misses apart from the rows that the hypothesis fits."""
        if self.count < FEWEST_MISSES:
            return None
        examples = shuffled[:ROWS_EXAMINED]
        outputs = hypothesis.predict_all([example.row for example in examples])
        fits = [
            Case(example.line, example.row, output)
            for example, output in zip(examples, outputs, strict=True)
            if agrees(output, example.label, tolerance)
        ]
        return shared_cause(hypothesis.semantics.grammar.columns.names, self.kept, fits)
