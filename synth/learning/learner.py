"""The learner from end to end: survey the table, select a hypothesis, count its misses, certify."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from math import inf

from synth.errors import InputError, NoProgramError
from synth.language.counting import class_size
from synth.learning.certification.certificate import (
    NOT_RANDOM,
    Certificate,
    Stage,
    headline,
    of_measurements,
)
from synth.learning.diagnosis.causes.sampling import MissSample
from synth.learning.diagnosis.causes.scan import Cause
from synth.learning.diagnosis.failure import no_program
from synth.learning.doubt.evidence import gather
from synth.learning.examples import (
    KEPT_LABELLED,
    Dataset,
    Survey,
    contradictions,
    survey,
    surveyed_batches,
)
from synth.learning.hypothesis import Hypothesis
from synth.learning.labels import compresses
from synth.learning.record_batches import BatchedRecords
from synth.learning.result import MISSES_KEPT, Miss, Result
from synth.learning.scoring import missed_records
from synth.learning.selectors.abridging import select_abridged
from synth.learning.selectors.dispatch import select
from synth.learning.selectors.key_tables import key_table
from synth.learning.selectors.proposals import Proposals, select_proposed
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Sample, Selector, Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import SECOND, Budget, Stopped

EXACT_SHARE = 0.92  # of the timeout; the rest finds the nearest program, should none fit
MOSTLY = 3  # a program is mostly right with more than this many examples for each miss
NEARLY_CONSTANT = 0.1  # labels with at most this share of exceptions are explained by a constant


def learn(
    dataset: Dataset, dsl: Dsl, settings: Settings, proposals: Proposals | None = None
) -> Result:
    """Raises NoProgramError where nothing explains the labels.

    `proposals` are likely programs. They may come from the labels, so only typed ones heed them.
    """
    table = survey(dataset, settings.seed)
    sample = settings.sample or table.likely_sample
    _check(dataset, table, sample)
    task = Task(dsl, dataset.columns, settings, table.varied_unlabelled())
    selector = settings.selector
    if selector is Selector.AUTO and sample is Sample.RANDOM:
        selector = Selector.MDL
    dsl.operators  # noqa: B018 - an unknown operator is reported before the clock starts
    budget = Budget(settings.timeout, memory=settings.max_memory, jobs=settings.jobs)
    selection, stages, failure = Selection([], Stopped.EXHAUSTED), list[Stage](), None
    try:
        if sample is Sample.TYPED:
            selection = _select_typed(task, table, selector, budget, proposals)
        else:
            task, selection, stages = _select_random(task, table, selector, budget)
    except NoProgramError as error:
        failure = error
    keyed = (
        key_table(task, table.shuffled, selection.best)
        if settings.selector is Selector.AUTO
        else None
    )
    if keyed:
        task, selection, stages = keyed.task, Selection([keyed.candidate], Stopped.SETTLED), []
    elif failure:
        raise failure
    seconds = budget.elapsed
    hypothesis = selection.ranked[0].hypothesis
    misses, first_misses, cause = _count_misses(dataset, table, hypothesis, task.settings.tolerance)
    certificate = Certificate(None, settings.epsilon, settings.delta, NOT_RANDOM)
    if task.settings.tolerance != settings.tolerance:
        counts = misses, _count_misses(dataset, table, hypothesis, None)[0]
        certificate = of_measurements(table.labelled, counts, stages, task.settings)
    elif sample is Sample.RANDOM:
        certificate = headline(table.labelled, misses, hypothesis.charged_bits, stages, settings)
        certificate = certificate.with_claim(keyed.claim) if keyed and keyed.claim else certificate
    return Result(
        task=task,
        target=dataset.target,
        hypothesis=hypothesis,
        certificate=certificate,
        sample=sample,
        selector=selector,
        misses=misses,
        first_misses=first_misses,
        class_size=class_size(task.grammar, task.settings.limits),
        shortest=not misses and selection.ruled_out_below >= hypothesis.bits,
        stopped=selection.stopped,
        seconds=seconds,
        survey=table,
        ranked=selection.ranked,
        details=selection.details,
        cause=cause,
    )


def _check(dataset: Dataset, table: Survey, sample: Sample) -> None:
    if not table.labelled:
        raise InputError(
            f"{dataset.name} has no examples: fill in column {dataset.target!r} on a row or more"
        )
    if sample is Sample.TYPED and table.labelled > KEPT_LABELLED:
        raise InputError(
            f"{dataset.name} has {table.labelled:,} examples, and at most {KEPT_LABELLED:,} can be "
            "treated as typed: use --sample random"
        )


def _select_typed(
    task: Task, table: Survey, selector: Selector, budget: Budget, proposals: Proposals | None
) -> Selection:
    examples = sorted(table.shuffled)
    proposals = proposals if selector is Selector.AUTO else None
    if proposals and (proposed := select_proposed(task, examples, proposals, budget)):
        return proposed
    if selector is Selector.AUTO and (abridged := select_abridged(task, examples, budget)):
        return abridged
    must_fit = selector in (Selector.AUTO, Selector.HALVING)
    budget.seconds *= EXACT_SHARE if must_fit else 1
    if selector is Selector.AUTO and task.settings.tolerance is None and contradictions(examples):
        selection = select(task, examples, Selector.ERM, budget, SECOND)
    else:
        selection = select(task, examples, selector, budget)
    if selection.best and not (must_fit and selection.best.fit.misses):
        return selection
    budget.seconds = task.settings.timeout
    nearest = selection
    if selection.stopped not in (Stopped.INTERRUPTED, Stopped.SETTLED):
        seeds = [candidate.hypothesis for candidate in selection.ranked[:1]]
        nearest = select(task, examples, Selector.ERM, budget, SECOND, seeds)
        if nearest.best and not nearest.best.fit.misses and selector is Selector.AUTO:
            return nearest
    if selector is Selector.AUTO:
        searches = [selection, nearest]
        for partial in sorted(searches, key=lambda s: s.best.fit.misses if s.best else inf):
            if _explains_a_kind(task, table, partial):
                return partial
    best = nearest.best or selection.best
    title = f"No program fits all {len(examples):,} examples."
    raise no_program(title, task, examples, selection, best and best.hypothesis, budget)


def _explains_a_kind(task: Task, table: Survey, selection: Selection) -> bool:
    """Whether a program that misses some typed examples is worth filling the blank rows with.

    It must be borne out on one kind of row, or be right on most of the examples.
    """
    if not (table.blank and selection.best):
        return False
    examples, (_, fit, hypothesis) = table.shuffled, selection.best
    evidence = gather(hypothesis, examples, table.unlabelled, (), task.settings.tolerance)
    has_sure_kind = any(branch.weakness is None for branch in evidence.branches.values())
    is_mostly_right = len(examples) > MOSTLY * fit.misses and not evidence.shows_no_rule
    return len(examples) - fit.misses > 1 and (has_sure_kind or is_mostly_right)


def _select_random(
    task: Task, table: Survey, selector: Selector, budget: Budget
) -> tuple[Task, Selection, list[Stage]]:
    """The task comes back with a tolerance, if the labels turned out to be measurements."""
    from synth.learning.certification.stages import Stages

    staged = Stages(task, table, selector)
    selection, stages = staged.select()
    if selection.best and staged.contenders.beats_chance(selection.best.hypothesis):
        return staged.task, selection, stages
    best = min(selection.ranked, key=lambda candidate: candidate.score, default=None)
    labels = [example.label for example in table.shuffled]
    if selector is Selector.MDL:
        title = f"No formula found: nothing tried explains the {table.labelled:,} labels."
        is_answer = best and _explains(labels, best.fit.rule_bits, best.fit.misses)
    else:
        title = f"No program fits all {table.labelled:,} examples."
        is_answer = best and not (selector is Selector.HALVING and best.fit.misses)
    if is_answer:
        return staged.task, selection, stages
    raise no_program(title, task, table.shuffled, selection, best and best.hypothesis, budget)


def _explains(labels: list[str], bits: int, misses: int) -> bool:
    exceptions = len(labels) - max(Counter(labels).values())
    if misses <= exceptions <= NEARLY_CONSTANT * len(labels):
        return True
    return 2 * misses <= len(labels) and compresses(labels, bits, misses)


def _count_misses(
    dataset: Dataset, table: Survey, hypothesis: Hypothesis, tolerance: Decimal | None
) -> tuple[int, list[Miss], Cause | None]:
    """Counted afresh on every row, from the written cells: the certificate trusts no search."""
    surveyed = replace(dataset, records=BatchedRecords(lambda: surveyed_batches(dataset, table)))
    misses, first = MissSample(), list[Miss]()
    for missed in missed_records(surveyed, hypothesis, tolerance):
        misses.add(missed)
        first += islice(missed.misses(), MISSES_KEPT - len(first))
    return misses.count, first, misses.cause(hypothesis, table.shuffled, tolerance)
