"""Learning from parts of a shuffled random sample, so that the other rows can certify.

A stage's answer and its share of δ must not depend on the rows that it holds out. A stage on a
prefix sees those rows, and the answers of shorter prefixes. The stage on the second half sees only
its own rows. All the rows decide which stages run and which program is kept: the claims allow both.

A search that the clock ends still gives an answer, if its time was settled by shorter prefixes
alone. Once a search has seen more rows, the time left depends on those, and later stages count
only if they finish.
"""

from collections.abc import Sequence
from dataclasses import replace

from synth import bounds
from synth.learning.certification import shares
from synth.learning.certification.certificate import Stage
from synth.learning.certification.contenders import Contenders, Split
from synth.learning.certification.measurement import Measurement, measurement
from synth.learning.examples import Example, Survey
from synth.learning.hypothesis import Hypothesis
from synth.learning.labels import baseline_bits, class_names, compresses, is_listing
from synth.learning.selectors.dispatch import UNLIMITED, select
from synth.learning.selectors.readable import is_classification
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.search.budget import SECOND, Budget, Stopped

STAGE_ROWS = (1024, 2048, 4096, 8192)
"""The most rows in each prefix. Like m/16 … m/2, they depend on no row's content."""
FINAL_ROWS = 16_384  # above ln(2^1024/0.05)/0.05, the sample bound of the default class
CUSTOM_SHARE = 0.3  # of an early stage's work, in a user's language: the last search needs the rest
QUICK_WORK = 0.5 * SECOND  # for an early stage
QUICK_SHARE, EARLY_SHARE = 0.12, 0.5  # of the timeout: for one early stage, and for all
TELLING_BITS, LEAST_PROMISE = 300, 0.1
PROOF_BITS = 40  # labels that say less than this may bear out an answer by chance
CONVINCING_MISSES, CONVINCING_CLASS_MISSES = 0.15, 0.05
AMPLE_ROWS = 100  # of labels that are not classes: more would seldom help a search that is stuck
AMPLE_CLASS_ROWS = 128  # that show no rule for classes: then leave the time to the halves
HALF_WORK_SHARE = 0.2  # of the timeout, for a first half that is not ample
HALF_TIME_SHARE, TWO_THIRDS_TIME_SHARE = 0.4, 0.8  # of the time left


class Stages:
    def __init__(self, task: Task, survey: Survey, selector: Selector) -> None:
        self.task, self.selector, self.sample = task, selector, survey.shuffled
        prefixes = list(map(min, bounds.headline_prefixes(survey.labelled), STAGE_ROWS))
        *self.early, self.half = prefixes or [0]
        self.contenders = Contenders(task, self.sample, selector)
        self.half_work = HALF_WORK_SHARE * task.settings.timeout * SECOND
        self.drawn = 0.0  # the part of the fund that an early stage has taken
        self.seeds: list[Hypothesis] = []  # the answers of the prefixes so far
        self.seconds_left = task.settings.timeout  # counts searching alone: scoring reads all rows
        self.latest, self.latest_work = Selection([], Stopped.TIMEOUT), 0
        self.measured: Measurement | None = None

    def select(self) -> tuple[Selection, list[Stage]]:
        """The selection, and what the stages claim about its hypothesis."""
        contenders, is_mdl = self.contenders, self.selector is Selector.MDL
        confirmed_on = self._early_stages()
        early_answers, waiting = list(contenders.entered), self._later_stages()
        if waiting and not confirmed_on and not self._is_finished():
            self._main_stages(waiting)
        if self.measured:
            return self._measured_answer(self.measured)
        # A rough rule of all the rows would have no tight claim, so both halves go before that.
        # In a user's language it is likelier to be unfinished, and local search goes on from it.
        is_custom = self.task.dsl.is_custom
        halves_first = is_mdl and not is_custom
        while halves_first and waiting[1:] and contenders.is_rough and not self._is_finished():
            self._further_stage(waiting.pop(0))
        # More rows rarely improve on an answer that thousands repeat.
        searches_all = not self._is_finished() and not (is_mdl and confirmed_on in STAGE_ROWS)
        if searches_all:
            self._search_all(list(contenders.entered) if is_custom else early_answers)
        selection = self.latest
        if not contenders.entered:
            return selection, []
        if searches_all and is_mdl:
            self._further_stages(waiting)
        winner = contenders.preferred() if is_mdl else contenders.best
        if winner is not contenders.best or (winner.fit.misses and not searches_all):
            selection = replace(selection, details={})  # they are of another choice
        if self.latest.stopped is Stopped.INTERRUPTED:
            selection = replace(selection, stopped=Stopped.INTERRUPTED)
        ranked = [winner, *contenders.runners_up(winner, selection.ranked)]
        return replace(selection, ranked=ranked), contenders.stages_about(winner.hypothesis)

    def _early_stages(self) -> int:
        """Quick looks at short prefixes, of which one at most makes a claim.

        Gives the length of the prefix that repeated an answer, or 0.
        """
        settings = self.task.settings
        for rows in self.early:
            if self.seconds_left < (1 - EARLY_SHARE) * settings.timeout:
                break
            examples = self.sample[:rows]
            if self.seeds and not self.seeds[-1].missed(examples, settings.tolerance):
                answer: Hypothesis | None = self.seeds[-1]
            else:
                selection = self._search(examples, self.seeds, self._quick_work(examples))
                if selection.was_cut_short:
                    self._claim(selection, self._draw(rows, shares.OUT_OF_TIME))
                    break
                answer = self._convincing(selection, examples)
            if answer is None:
                if self._are_ample(examples):
                    break
                continue
            is_telling = baseline_bits(_labels(examples)) >= PROOF_BITS
            is_last = rows == self.early[-1]
            may_claim = is_telling or (is_last and not answer.missed(examples, settings.tolerance))
            if may_claim and answer in self.seeds:
                self.contenders.claim(answer, self._draw(rows, shares.CONFIRMED))
                return rows
            if may_claim and is_last:
                self.contenders.claim(answer, self._draw(rows, shares.UNCONFIRMED))
            self.contenders.enter(answer)
            self.seeds.append(answer)
        return 0

    def _are_ample(self, examples: Sequence[Example]) -> bool:
        """Whether a quick look that has failed on these rows would fail on more of them too."""
        labels = _labels(examples)
        if is_classification(self.task.settings, labels):
            return len(labels) >= AMPLE_CLASS_ROWS
        return self.task.dsl.is_custom and baseline_bits(labels) >= TELLING_BITS

    def _draw(self, rows: int, part: float) -> Split:
        self.drawn = part
        return Split(range(rows), part * shares.FUND)

    def _later_stages(self) -> list[Split]:
        """Either half and two thirds. Their shares are settled here, whichever of them run."""
        half, (first, last) = self.half, shares.after_early_stages(self.drawn)
        if not half or not first:
            return []
        return [
            Split(range(half), first),
            Split(range(half, 2 * half), shares.SECOND_HALF),
            Split(range(4 * half // 3), last),
        ]

    def _main_stages(self, waiting: list[Split]) -> None:
        """The first half; if its search does not settle, then two thirds."""
        half, examples = waiting.pop(0), self.sample[: self.half]
        if self.selector is not Selector.MDL:
            self._prefix_stage(half, self._quick_work(examples))
        elif self.half >= AMPLE_ROWS and not class_names(_labels(examples)):
            self._prefix_stage(half)
        else:
            self._prefix_stage(half, self.half_work, HALF_TIME_SHARE)
            is_unsettled = self.latest.was_cut_short or self.latest_work >= self.half_work
            if is_unsettled and not self._is_finished() and not self.measured:
                self._prefix_stage(waiting.pop(), UNLIMITED, TWO_THIRDS_TIME_SHARE)

    def _prefix_stage(self, split: Split, work: float = UNLIMITED, time_share: float = 1) -> None:
        selection = self._search(self._weighted(split.rows), self.seeds, work, time_share)
        self._claim(selection, split)
        if selection.best:
            self.seeds.append(selection.best.hypothesis)
        if len(split.rows) == self.half and self.selector is Selector.MDL:
            self.measured = measurement(selection, self.sample[: self.half])

    def _measured_answer(self, measured: Measurement) -> tuple[Selection, list[Stage]]:
        """The first half's formula and tolerance. It alone chose them, so the other certifies.

        Its stage is given twice: with the misses of the tolerance, and with those of exact labels.
        """
        settings = replace(self.task.settings, tolerance=measured.tolerance)
        self.task, examples = replace(self.task, settings=settings), self.sample[: self.half]
        stages = [
            Stage(self.half, len(measured.hypothesis.missed(examples, tolerance)), share)
            for tolerance, share in zip(
                (measured.tolerance, None), shares.after_early_stages(self.drawn), strict=True
            )
        ]
        self.contenders = Contenders(self.task, self.sample, self.selector)
        self.contenders.enter(measured.hypothesis)
        return Selection([self.contenders.best], self.latest.stopped), stages

    def _search_all(self, seeds: Sequence[Hypothesis]) -> None:
        """A seed that took long to find would settle the search before it had got as far."""
        if best := self._search(self.sample[:FINAL_ROWS], seeds).best:
            self.contenders.enter(best.hypothesis)

    def _further_stages(self, waiting: Sequence[Split]) -> None:
        """Which of these run depends on all the rows, so none may see another's answer."""
        for split in waiting:
            if not self.latest.was_cut_short and self.contenders.could_gain_from(split):
                self._further_stage(split)

    def _further_stage(self, split: Split) -> None:
        seeds, examples = [] if split.rows.start else self.seeds, self._weighted(split.rows)
        is_brief = len(split.rows) <= self.half and class_names(_labels(examples))
        selection = self._search(examples, seeds, self.half_work if is_brief else UNLIMITED)
        if not selection.was_cut_short:
            self._claim(selection, split)

    def _claim(self, selection: Selection, split: Split) -> None:
        if selection.best is None:
            return
        if selection.stopped is Stopped.INTERRUPTED:  # at a time that no prefix settled
            self.contenders.enter(selection.best.hypothesis)
        elif other := selection.second_opinion:
            self.contenders.claim_either(selection.best.hypothesis, other.hypothesis, split)
        else:
            self.contenders.claim(selection.best.hypothesis, split)

    def _search(
        self,
        examples: Sequence[Example],
        seeds: Sequence[Hypothesis],
        work: float = UNLIMITED,
        time_share: float = 1,
    ) -> Selection:
        settings = self.task.settings
        seconds = time_share * self.seconds_left
        budget = Budget(
            seconds, memory=settings.max_memory, jobs=settings.jobs, timeout=settings.timeout
        )
        known = list(dict.fromkeys(seeds))
        self.latest = select(self.task, examples, self.selector, budget, work, known)
        self.seconds_left -= budget.elapsed
        self.latest_work = budget.work
        return self.latest

    def _is_finished(self) -> bool:
        if self.seconds_left <= 0 or self.latest.stopped is Stopped.INTERRUPTED:
            return True
        return self.selector is Selector.MDL and self.contenders.has_perfect_answer()

    def _weighted(self, rows: range) -> list[Example]:
        """Classes say so little that MDL, given half of them, would drop rules that all bear out.

        So the rows are repeated, until a miss weighs as it would in the whole sample.
        """
        examples = self.sample[rows.start : rows.stop]
        if self.selector is Selector.MDL and class_names(_labels(examples)):
            return (examples * 2)[: 2 * self.half]
        return examples

    def _quick_work(self, examples: Sequence[Example]) -> float:
        """Labels of few bits can bear out only a short program, which is quickly found."""
        promise = min(max(baseline_bits(_labels(examples)) / TELLING_BITS, LEAST_PROMISE), 1.0)
        promise *= CUSTOM_SHARE if self.task.dsl.is_custom else 1
        return promise * min(QUICK_WORK, QUICK_SHARE * self.task.settings.timeout * SECOND)

    def _convincing(self, selection: Selection, examples: Sequence[Example]) -> Hypothesis | None:
        """The best if it explains the prefix; failing that, a short program that fits all of it."""
        labels, best = _labels(examples), selection.best
        is_of_classes = is_classification(self.task.settings, labels)  # more rows, longer rules
        most = CONVINCING_CLASS_MISSES if is_of_classes else CONVINCING_MISSES
        if best and best.fit.misses <= most * len(labels):
            is_explicit = self.selector is not Selector.MDL
            if is_explicit or compresses(labels, best.fit.rule_bits, best.fit.misses):
                return best.hypothesis
        fits = (c for c in selection.ranked if not c.fit.misses)
        return next((c.hypothesis for c in fits if not is_listing(labels, c.fit.rule_bits)), None)


def _labels(examples: Sequence[Example]) -> list[str]:
    return [example.label for example in examples]
