"""Which way a selector is carried out: over all of H where that is affordable, else by search."""

from collections.abc import Sequence
from dataclasses import replace

from synth.errors import InputError
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.anytime import AnytimeSelector
from synth.learning.selectors.objectives import Candidate, objective, scored, srm_classes
from synth.learning.selectors.pruning import pruned
from synth.learning.selectors.readable import is_classification, readable_first
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.search.budget import SECOND, Budget, OutOfTimeError, Stopped
from synth.search.census import TooLargeError

UNLIMITED = float("inf")
SMALL_CLASS_WORK = 0.3 * SECOND  # MDL goes through a whole class only when that is this quick


def select(
    task: Task,
    examples: Sequence[Example],
    selector: Selector,
    budget: Budget,
    work: float = UNLIMITED,
    seeds: Sequence[Hypothesis] = (),
) -> Selection:
    """The best hypothesis within `work`. The `seeds` are known ones, and win ties."""
    if task.dsl.tables:
        from synth.learning.lookups.search import select_with_lookups

        selection = select_with_lookups(task, examples, selector, budget, work, select)
        return _with_seeds(selection, task, examples, selector, seeds)
    if selector is not Selector.AUTO:
        affordable = min(work, task.settings.timeout * SECOND)
        if selector is Selector.MDL:
            affordable = min(affordable, SMALL_CLASS_WORK)
        try:
            selection = _over_whole_class(task, examples, selector, budget, affordable)
            return _with_seeds(selection, task, examples, selector, seeds)
        except OutOfTimeError:
            return _with_seeds(Selection([], Stopped.TIMEOUT), task, examples, selector, seeds)
        except TooLargeError:
            if selector is Selector.HALVING and work == UNLIMITED:
                raise InputError(
                    "halving votes over every program, and this class is too large for that in "
                    f"{task.settings.timeout:g} s: choose a small --grammar, lower --max-size or "
                    "--max-bits, or raise --timeout"
                ) from None
    selection = AnytimeSelector(task, examples, selector, budget).select(work, seeds)
    labels = [example.label for example in examples]
    if selector is Selector.MDL and selection.best and is_classification(task.settings, labels):
        selection = readable_first(selection, examples, task.settings.limits.max_size)
    else:
        selection.second_opinion = None
    if selector is Selector.SRM:
        selection.details |= srm_classes(task, len(examples), selection.ranked)
    return _with_best_pruned(selection, task, examples, selector)


def _with_best_pruned(
    selection: Selection, task: Task, examples: Sequence[Example], selector: Selector
) -> Selection:
    if not (best := selection.best):
        return selection
    blank = task.unlabelled if selector is Selector.AUTO else ()
    shorter = pruned(best.hypothesis, examples, blank, task.settings.tolerance)
    if shorter == best.hypothesis:
        return selection
    score = objective(selector, task, [example.label for example in examples])
    fit = scored(shorter, examples, score, task).fit._replace(penalty=best.fit.penalty)
    others = [candidate for candidate in selection.ranked if candidate.hypothesis != shorter]
    return replace(selection, ranked=[Candidate(score(fit), fit, shorter), *others])


def _over_whole_class(
    task: Task, examples: Sequence[Example], selector: Selector, budget: Budget, work: float
) -> Selection:
    from synth.learning.selectors.exhaustive import minimise
    from synth.learning.selectors.halving import halve
    from synth.learning.selectors.thresholds import families, halve_thresholds
    from synth.learning.selectors.whole_class import WholeClass

    if selector is Selector.HALVING and families(task):
        return halve_thresholds(task, examples, budget)
    whole = WholeClass(task, examples, budget, work)
    if selector is Selector.HALVING:
        return halve(whole, examples)
    return minimise(whole, examples, selector)


def _with_seeds(
    selection: Selection,
    task: Task,
    examples: Sequence[Example],
    selector: Selector,
    seeds: Sequence[Hypothesis],
) -> Selection:
    score = objective(selector, task, [example.label for example in examples])
    known = [scored(seed, examples, score, task) for seed in seeds]
    others = [candidate for candidate in selection.ranked if candidate.hypothesis not in seeds]
    return replace(selection, ranked=sorted([*known, *others], key=lambda c: c.score))
