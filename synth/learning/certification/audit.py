"""The sequential check: a person labels random rows until the program's error is certified.

Rows are drawn without replacement, in an order fixed before any is seen. Program j spends
δ/(j(j+1)). One learned from typed examples is learned again after a miss. One learned from a
random sample, or from labels that nothing fits, is kept through its misses, as they may be noise.
"""

import hashlib
import heapq
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from synth import bounds
from synth.errors import InputError, NoProgramError
from synth.language.types import Row
from synth.learning import learner
from synth.learning.certification.certificate import Certificate, Claim, with_tolerance
from synth.learning.doubt.evidence import TOLERATED_MISS_RATE, Evidence, gather
from synth.learning.examples import KEPT_UNLABELLED, Dataset, Example, Record
from synth.learning.hypothesis import agrees
from synth.learning.learned import Learned, with_tables
from synth.learning.settings import Sample, Selector
from synth.operators.lookups import Tables

MOST_LABELS = 20_000
LEAST_MISS_RATE, UNEXPLAINED_MISS_RATE = 0.1, 0.4  # the rates to expect, as shares of ε
EXACT_ATTEMPTS = 8  # after this many, a miss is more likely noise than another format
HOPELESS_MISSES, HOPELESS_RATE = 4, 2  # that many misses, at that many times ε


@dataclass
class Progress:
    """What the model stores, so that an audit can be resumed."""

    table: str  # a digest of the rows under audit
    order: str  # the seed of their order
    epsilon: float
    delta: float
    attempt: int = 1
    miss_rate: float | None = None  # expected of a program that is kept through its misses
    rows: int = 0  # labelled in this attempt
    misses: int = 0
    labels: list[str] = field(default_factory=list)  # of the rows drawn so far, in order


class Audit:
    def __init__(
        self, learned: Learned, dataset: Dataset, epsilon: float, delta: float, seed: int = 0
    ) -> None:
        self.learned, self.dataset = learned, dataset
        digest, self.table_rows = _digest(dataset, learned.dsl.tables)
        self.progress = _resumed(learned, digest, epsilon, delta, seed)
        self.drawn = _draw(dataset, self.progress.order, MOST_LABELS)
        self._store()

    @property
    def needed(self) -> int:
        """How many more right rows would certify the program."""
        p = self.progress
        if p.miss_rate is None:
            rows = bounds.streak(p.attempt, p.epsilon, p.delta)
        else:
            rows = bounds.tolerant(p.attempt, p.misses, p.miss_rate, p.epsilon, p.delta)
        return max(rows - p.rows, 0)

    def next_row(self) -> tuple[int, Row] | None:
        """The line and inputs to label; None once the audit is over. It cannot be skipped."""
        position = len(self.progress.labels)
        return self.drawn[position] if self.needed and position < len(self.drawn) else None

    def known_label(self, row: Row) -> str | None:
        """The label already given for these inputs, where labels are taken to be exact."""
        known = (e.label for e in self._examples() if e.row == row)
        return next(known, None) if self.progress.miss_rate is None else None

    def record(self, label: str) -> bool:
        """Take the label of `next_row`, and say whether the program had it right."""
        progress, learned = self.progress, self.learned
        output = learned.hypothesis.predict(self.drawn[len(progress.labels)][1])
        is_right = agrees(output, label, learned.settings.tolerance)
        progress.labels.append(label)
        progress.rows += 1
        progress.misses += not is_right
        if not is_right and self._is_lost():
            self._start_again()
        self._store()
        return is_right

    def run(self, ask: Callable[[int, Row], str]) -> None:
        """Go on until the end, asking for each label that is not known yet."""
        try:
            while (drawn := self.next_row()) is not None:
                known = self.known_label(drawn[1])
                self.record(ask(*drawn) if known is None else known)
        finally:
            self.learned = self.informed()

    def informed(self) -> Learned:
        """The model, with statuses that take the answers so far into account."""
        return replace(self.learned, evidence=self._evidence())

    def _evidence(self) -> Evidence:
        """The answers are examples too. A model that keeps none can only be refuted by them."""
        learned, p = self.learned, self.progress
        hypothesis, tolerance = learned.hypothesis, learned.settings.tolerance
        if not learned.typed_examples:
            is_refuted = p.misses >= HOPELESS_MISSES and p.misses > TOLERATED_MISS_RATE * p.rows
            return learned.evidence.discredited() if is_refuted else learned.evidence
        examples, blank = self._examples(), [row for _, row in self._unlabelled]
        misses = len(hypothesis.missed(examples, tolerance))
        rivals = learned.evidence.rivals
        standing = [r for r in rivals if len(r.hypothesis.missed(examples, tolerance)) <= misses]
        return gather(hypothesis, examples, blank, standing, tolerance)

    @cached_property
    def _unlabelled(self) -> list[tuple[int, Row]]:
        """Rows to rank rivals by. A draw of their own: a program must not know which come next."""
        return _draw(self.dataset, f"unlabelled {self.progress.order}", KEPT_UNLABELLED)

    def _examples(self) -> list[Example]:
        answers = zip(self.drawn, self.progress.labels, strict=False)
        audited = [Example(line, row, label) for (line, row), label in answers]
        return list(dict.fromkeys([*self.learned.typed_examples, *audited]))

    def _is_lost(self) -> bool:
        """Whether this attempt should end: its streak is broken, or it misses far too often."""
        p = self.progress
        if p.miss_rate is None:
            return p.misses > 0
        is_hopeless = p.misses >= HOPELESS_MISSES and p.misses > HOPELESS_RATE * p.epsilon * p.rows
        return is_hopeless and bool(self.learned.typed_examples)

    def _start_again(self) -> None:
        """Learn from every label so far: exactly if that works, or else allowing for noise.

        A program that only lists the labels never replaces the one in hand.
        """
        progress, examples = self.progress, self._examples()
        progress.attempt, progress.rows, progress.misses = progress.attempt + 1, 0, 0
        progress.miss_rate = UNEXPLAINED_MISS_RATE * progress.epsilon
        answered = set(self.drawn[: len(progress.labels)])
        blanks = [(*drawn, None) for drawn in self._unlabelled if drawn not in answered]
        records: list[Record] = [*examples, *blanks]
        dataset = replace(self.dataset, records=records.__iter__)
        for selector in (Selector.AUTO, Selector.MDL)[progress.attempt > EXACT_ATTEMPTS :]:
            settings = replace(self.learned.settings, sample=Sample.TYPED, selector=selector)
            with suppress(NoProgramError):
                result = learner.learn(dataset, self.learned.dsl, settings)
                learned = Learned.of(result, self.learned.output_type)
                if not learned.evidence.shows_no_rule:
                    self.learned = learned
                    progress.miss_rate = progress.miss_rate if result.misses else None
                    return

    def _store(self) -> None:
        certificate = self._certificate() or self._interim_certificate()
        self.learned = replace(self.learned, certificate=certificate, audit=asdict(self.progress))

    def _certificate(self) -> Certificate | None:
        """The bound that this attempt has earned, if any."""
        p = self.progress
        rows, misses, share = p.rows, p.misses, p.delta / (p.attempt * (p.attempt + 1))
        if len(p.labels) == self.table_rows:  # every row is labelled: nothing is left to chance
            labelled = [Example(*row, y) for row, y in zip(self.drawn, p.labels, strict=True)]
            missed = self.learned.hypothesis.missed(labelled, self.learned.settings.tolerance)
            rows, misses, bound = len(labelled), len(missed), len(missed) / len(labelled)
        elif p.miss_rate is None and rows:
            bound = bounds.streak_eps(p.attempt, rows, p.delta)
        elif not self.needed:
            bound = p.epsilon
        else:
            return None
        # A kept program's claim says nothing of the rows that earlier attempts used up.
        is_partial = p.miss_rate is not None and p.rows < len(p.labels) < self.table_rows
        scope = f"on the rows of {self.dataset.name}" + " that no earlier attempt drew" * is_partial
        scope += ", if the audit's answers are right"
        statement = with_tolerance(scope, self.learned.settings.tolerance)
        claim = Claim("audit", bound, rows, misses, share)
        certificate = Certificate(bound, p.epsilon, p.delta, statement, (claim,))
        return with_tables(certificate, self.learned.dsl)

    def _interim_certificate(self) -> Certificate:
        """A bound from learning stands until the answers contradict it.

        An earlier audit's does not: it names a file, whose rows may since have changed.
        """
        p, held = self.progress, self.learned.certificate
        if self.learned.typed_examples or any(claim.method == "audit" for claim in held.claims):
            return Certificate(None, p.epsilon, p.delta, "the audit is not finished")
        if held.error_bound is not None and p.misses:
            # This is tried after every answer, so the n-th try spends δ/(n(n+1)).
            most_right = bounds.holdout(p.rows, p.rows - p.misses, p.delta / p.rows / (p.rows + 1))
            if 1 - most_right > held.error_bound:
                reason = "the audit's misses contradict the bound from learning"
                return Certificate(None, p.epsilon, p.delta, reason)
        return held


def _draw(dataset: Dataset, seed: str, most: int) -> list[tuple[int, Row]]:
    """The lines and inputs of the first rows of a seeded shuffle."""
    draw = random.Random(seed).random
    keyed = ((draw(), line, row) for line, row, _ in dataset.records())
    return [(line, row) for _, line, row in heapq.nsmallest(most, keyed)]


def _digest(dataset: Dataset, tables: Tables) -> tuple[str, int]:
    digest, rows = hashlib.sha256(), 0
    for table in tables.values():
        digest.update(ascii(table.columns).encode())
    for _, row, _ in dataset.records():
        digest.update(ascii(row).encode())
        rows += 1
    if not rows:
        raise InputError(f"{dataset.name} has no rows to audit")
    return digest.hexdigest(), rows


def _resumed(learned: Learned, digest: str, epsilon: float, delta: float, seed: int) -> Progress:
    """The stored progress if nothing has changed; otherwise a new attempt, with its own share."""
    stored = Progress(**learned.audit) if learned.audit else None
    if stored and (stored.table, stored.epsilon, stored.delta) == (digest, epsilon, delta):
        return stored
    attempt = stored.attempt + bool(stored.rows) if stored else 1
    order = f"{seed} {attempt} {learned.hypothesis.text}"
    progress = Progress(digest, order, epsilon, delta, attempt)
    if not learned.typed_examples:
        rate = learned.figures["misses"] / learned.figures["examples"]
        if rate >= epsilon:
            raise InputError(
                f"the program already misses {rate:.1%} of its examples, so an audit cannot "
                f"certify ε = {epsilon:g}: raise --epsilon"
            )
        progress.miss_rate = max(rate, LEAST_MISS_RATE * epsilon)
    return progress
