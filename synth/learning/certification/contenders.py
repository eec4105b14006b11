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
from synth.learning.labels import baseline_bits, class_names
from synth.learning.selectors.objectives import Candidate, Fit, objective
from synth.learning.selectors.readable import beats_chance, is_classification, most_accurate
from synth.learning.settings import Selector
from synth.learning.task import Task

TIGHTER = 0.9  # times the other bound
DEVIATIONS = 2.5  # in McNemar's test; generous, since the best was fitted to the rows that judge it
BORDERLINE_SHARE, BORDERLINE_ROWS = 0.004, 4  # what a shifted threshold may cost a perfect fit
ROUGH_SHARE = 0.03  # of the rows: more misses than wrong labels usually account for
PLAIN_NODES, ROWS_PER_NODE = 20, 0.5  # a longer rule for classes has fitted some rows by chance
SPARE_SHARE, SPARE_MISSES = 0.009, 0.6  # of the rows, and of the best program's misses
RUNNER_UP_ROWS = 10_000  # evaluations to spend on scoring runners-up


class Split(NamedTuple):
    """The `rows` of the shuffle that a stage learns from, and its share of δ."""

    rows: range
    share: float
    programs: int = 1  # that the stage put forward: they divide its shares between them


class Contenders:
    def __init__(self, task: Task, sample: Sequence[Example], selector: Selector) -> None:
        self.sample, self.settings = sample, task.settings
        self._labels = labels = [example.label for example in sample]
        self.classes = class_names(labels)
        self.is_classification = is_classification(task.settings, labels)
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

    def claim_either(self, answer: Hypothesis, other: Hypothesis, split: Split) -> None:
        """Of two programs, the one that misses fewer of the rows held out; `answer` wins a tie."""
        split = split._replace(programs=2)
        misses = [
            self._scored(h).fit.misses - self._stage(h, split).misses for h in (answer, other)
        ]
        self.claim(other if misses[1] < misses[0] else answer, split)

    @property
    def best(self) -> Candidate:
        """By the selector's own score. On classes, it gives way to a more accurate stage."""
        best = min(self.entered.values(), key=lambda candidate: candidate.score)
        if not self.is_classification:
            return best
        return most_accurate(best, (self.entered[a] for a, _ in self.answers), self._labels)

    @property
    def is_rough(self) -> bool:
        """Whether the labels are classes, of which the best program misses more than a few."""
        if not (self.is_classification and self.entered):
            return False
        return self.best.fit.misses > ROUGH_SHARE * len(self.sample)

    def beats_chance(self, hypothesis: Hypothesis) -> bool:
        """Whether it is a stage's program, and tells the classes apart on the rows held out."""
        splits = [split for answer, split in self.answers if answer == hypothesis]
        if not (splits and self.is_classification):
            return False
        held_out = [e for position, e in enumerate(self.sample) if position not in splits[0].rows]
        return beats_chance([(hypothesis.predict(e.row), e.label) for e in held_out])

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
        tighter += self._nearly_as_good(best) if self.is_classification else []
        return min(tighter, key=lambda c: self._bound(c) + 2 * c.fit.misses / rows, default=best)

    def stages_about(self, hypothesis: Hypothesis) -> list[Stage]:
        """Those that gave this very hypothesis; failing that, those that it is an edit of."""
        own = [self._stage(hypothesis, s) for answer, s in self.answers if answer == hypothesis]
        return own or [
            self._stage(hypothesis, split)._replace(
                share=shares.EDITS / split.programs, edit_bits=bits
            )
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
        return Stage(len(split.rows), misses, split.share / split.programs)

    def _stand_ins(self, *, strictly: bool) -> list[Candidate]:
        """The stages' programs that miss no more rows than the best, or else not clearly more."""
        least = self._missed[self.best.hypothesis]
        return [
            self.entered[answer]
            for answer, _ in self.answers
            if len(missed := self._missed[answer]) - len(least)
            <= (self._close(missed, least) if strictly else self._leeway(missed, least))
        ]

    def _nearly_as_good(self, best: Candidate) -> list[Candidate]:
        """Stages' programs that miss a few more rows than an inexact best, at half its bound."""
        spare = min(SPARE_SHARE * len(self.sample), SPARE_MISSES * best.fit.misses)
        claimed = (self.entered[answer] for answer, _ in self.answers)
        near = (c for c in claimed if c.fit.misses <= best.fit.misses + spare)
        return [c for c in near if 2 * self._bound(c) < self._bound(best)]

    def _close(self, missed: set[int], least: set[int]) -> float:
        """No further misses, unless both only approximate classes and miss different rows."""
        return DEVIATIONS * math.sqrt(len(least - missed)) * self.is_classification

    def _leeway(self, missed: set[int], least: set[int]) -> float:
        """The further misses that chance could explain."""
        fit = self.best.fit
        if least or (self.is_classification and 2 * fit.rule_bits > baseline_bits(self._labels)):
            fitted = ROWS_PER_NODE * max(fit.size - PLAIN_NODES, 0) * self.is_classification
            return DEVIATIONS * math.sqrt(len(missed ^ least)) + fitted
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
