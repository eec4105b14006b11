"""Many trials at each sample size, summed up as the rows of a table."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any

from synth import bounds
from synth.learning.curves.trials import Experiment, Outcome
from synth.learning.parallel import spread
from synth.learning.settings import Selector

Point = dict[str, Any]


def measure(
    experiment: Experiment, selectors: Sequence[Selector], sizes: Sequence[int], trials: int
) -> Iterator[Point]:
    """For each selector and size: mean errors, each mean bound, and how often it was exceeded."""
    cases = list(product(selectors, sizes))
    work = partial(_point, experiment, trials)
    return spread(work, cases, experiment.task.settings.jobs, is_long=True)


def _point(experiment: Experiment, trials: int, case: tuple[Selector, int]) -> Point:
    outcomes = [o for number in range(trials) if (o := experiment.trial(*case, number))]
    point: Point = {"selector": case[0].value, "rows": case[1], "trials": len(outcomes)}
    return point | _averages(outcomes, experiment.class_size) if outcomes else point


def _averages(outcomes: Sequence[Outcome], class_size: int) -> Point:
    point: Point = {
        "training_error": fmean(outcome.training_error for outcome in outcomes),
        "true_error": fmean(outcome.true_error for outcome in outcomes),
        "worst_error": max(outcome.true_error for outcome in outcomes),
    }
    for name in outcomes[0].bounds:
        point[f"{name}_bound"] = fmean(outcome.bounds[name] for outcome in outcomes)
        point[f"{name}_exceeded"] = sum(o.true_error > o.bounds[name] for o in outcomes)
    if mistakes := [outcome.mistakes for outcome in outcomes if outcome.mistakes is not None]:
        point["mistakes"], point["most_mistakes"] = fmean(mistakes), max(mistakes)
        point["mistake_bound"] = bounds.halving(class_size)
    return point
