"""The programs that the searches returned, scored on the whole sample, and which one to keep.

Any choice among them is valid, since all the certificate's claims hold together.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from synth.learning.certification import shares
from synth.learning.certification.certificate import Stage, headline
from synth.learning.certification.edit_code import edit_bits
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.labels import class_names
from synth.learning.selectors.objectives import Candidate, Fit, objective
from synth.learning.settings import Selector
from synth.learning.task import Task

TIGHTER = 0.9  # times the other bound
DEVIATIONS = 2.5  # in McNemar's test; generous, since the best was fitted to the rows that judge it
BORDERLINE_SHARE, BORDERLINE_ROWS = 0.004, 4  # what a shifted threshold may cost a perfect fit
RUNNER_UP_ROWS = 10_000  # evaluations to spend on scoring runners-up


class Split(NamedTuple):
    """The `rows` of the shuffle that a stage learns from, and its share of δ."""

    rows: range
    share: float


class Contenders:
    def __init__(self, task: Task, sample: Sequence[Example], selector: Selector) -> None:
        self.sample, self.settings = sample, task.settings
        labels = [example.label for example in sample]
        self.classes = class_names(labels)
        self.score = objective(selector, task, labels)
        self.entered: dict[Hypothesis, Candidate] = {}
        self.answers: list[tuple[Hypothesis, Split]] = []
        self._missed: dict[Hypothesis, set[int]] = {}

    def enter(self, hypothesis: Hypothesis) -> None:
        if hypothesis not in self.entered:
            self.entered[hypothesis] = self._scored(hypothesis)

    def claim(self, answer: Hypothesis, split: Split) -> None:
        self.enter(answer)
        self.answers.append((answer, split))

    @property
    def best(self) -> Candidate:
        """By the selector's own score."""
        return min(self.entered.values(), key=lambda candidate: candidate.score)

    def has_perfect_answer(self) -> bool:
        return any(not self._missed[answer] for answer, _ in self.answers)

    def could_gain_from(self, split: Split) -> bool:
        """Whether the bound would be clearly tighter, if this stage found the best program."""
        best = self.best
        at_hand = min(map(self._bound, [best, *self._stand_ins(strictly=True)]))
        return self._bound(best, [self._stage(best.hypothesis, split)]) < TIGHTER * at_hand

    def preferred(self) -> Candidate:
        """The best, unless a stage's program is about as good and has a clearly tighter bound."""
        best, rows = self.best, len(self.sample)
        is_claimed = any(answer == best.hypothesis for answer, _ in self.answers)
        needed = TIGHTER * self._bound(best)
        tighter = [c for c in self._stand_ins(strictly=is_claimed) if self._bound(c) < needed]
        return min(tighter, key=lambda c: self._bound(c) + 2 * c.fit.misses / rows, default=best)

    def stages_about(self, hypothesis: Hypothesis) -> list[Stage]:
        """Those that gave this very hypothesis; failing that, those that it is an edit of."""
        own = [self._stage(hypothesis, s) for answer, s in self.answers if answer == hypothesis]
        return own or [
            self._stage(hypothesis, split)._replace(share=shares.EDITS, edit_bits=bits)
            for answer, split in self.answers
            if (bits := edit_bits(hypothesis, answer)) < hypothesis.charged_bits
        ]

    def runners_up(self, winner: Candidate, found: Sequence[Candidate]) -> list[Candidate]:
        others = dict.fromkeys(c.hypothesis for c in (self.best, *found))
        others.pop(winner.hypothesis, None)
        affordable = list(others)[: max(2, RUNNER_UP_ROWS // len(self.sample))]
        return sorted(map(self._scored, affordable), key=lambda candidate: candidate.score)

    def _stage(self, hypothesis: Hypothesis, split: Split) -> Stage:
        misses = sum(position in split.rows for position in self._missed[hypothesis])
        return Stage(len(split.rows), misses, split.share)

    def _stand_ins(self, *, strictly: bool) -> list[Candidate]:
        """The stages' programs that miss no more rows than the best, or else not clearly more."""
        least = self._missed[self.best.hypothesis]
        return [
            self.entered[answer]
            for answer, _ in self.answers
            if len(missed := self._missed[answer]) - len(least)
            <= (0 if strictly else self._leeway(missed, least))
        ]

    def _leeway(self, missed: set[int], least: set[int]) -> float:
        """The further misses that chance could explain."""
        if least:
            return DEVIATIONS * math.sqrt(len(missed ^ least))
        if self.classes or self.settings.tolerance:
            return min(BORDERLINE_SHARE * len(self.sample), BORDERLINE_ROWS)
        return 0  # an exact value is not matched by luck, as a class or a measurement can be

    def _bound(self, candidate: Candidate, stages: Sequence[Stage] = ()) -> float:
        _, fit, hypothesis = candidate
        stages = stages or self.stages_about(hypothesis)
        found = headline(len(self.sample), fit.misses, fit.charged_bits, stages, self.settings)
        return found.error_bound or 1.0

    def _scored(self, hypothesis: Hypothesis) -> Candidate:
        if hypothesis not in self._missed:
            missed = set(hypothesis.missed(self.sample, self.settings.tolerance))
            self._missed[hypothesis] = {n for n, e in enumerate(self.sample) if e in missed}
        fit = Fit.of(hypothesis, len(self._missed[hypothesis]), self.classes)
        return Candidate(self.score(fit), fit, hypothesis)
