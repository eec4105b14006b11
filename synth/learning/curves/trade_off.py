"""The trade of length against error: the rules that no shorter one matches, as in PySR."""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from synth.learning.hypothesis import Hypothesis
from synth.learning.result import Result
from synth.learning.selectors.readable import is_classification
from synth.learning.settings import Sample, Settings
from synth.search.budget import Budget, OutOfTimeError
from synth.search.strategies import rules

SEARCHED_ROWS, SCORED_ROWS = 2000, 4000


class Trade(NamedTuple):
    program: str
    size: int
    bits: int
    error: float  # on the sample, of which a rule was fitted to half or more
    is_chosen: bool


def trade_off(result: Result, most: int) -> list[Trade]:
    """The winner, and up to `most` others, by size. Typed examples are exact, and have none."""
    if result.sample is Sample.TYPED:
        return []
    sample, winner = result.survey.shuffled[:SCORED_ROWS], result.hypothesis
    if result.other_rules is None:
        result.other_rules = _rules_of_each_size(result)
    found = dict.fromkeys([*(c.hypothesis for c in result.ranked), *result.other_rules])
    misses = {h: len(h.missed(sample, result.settings.tolerance)) for h in found}
    front: list[Hypothesis] = []
    for hypothesis in sorted(found, key=lambda h: (h.program.size, misses[h], h is not winner)):
        if misses[hypothesis] < (misses[front[-1]] if front else len(sample)):
            front.append(hypothesis)
    while len(set(front) - {winner}) > most:  # the one that gains least on the one before it goes
        gains = {h: misses[before] - misses[h] for before, h in pairwise(front)}
        front.remove(
            min((h for h in front if h != winner), key=lambda h: gains.get(h, len(sample)))
        )
    return [
        Trade(h.text, h.program.size, h.bits, misses[h] / len(sample), h == winner)
        for h in sorted(dict.fromkeys([*front, winner]), key=lambda h: h.program.size)
    ]


def _rules_of_each_size(result: Result) -> list[Hypothesis]:
    """From the first half of the rows, as a stage of the certificate learns."""
    from synth.search.strategies.rules.learner import learn_rule

    sample, found = result.survey.shuffled, []
    if not is_classification(Settings(), [example.label for example in sample]):
        return []
    half = sample[: min(len(sample) // 2, SEARCHED_ROWS)]
    problems = result.task.problems(half * 2, Budget(result.settings.timeout), noisy=True)
    with suppress(OutOfTimeError):
        for problem, domain in problems.items():
            for body in learn_rule(problem, briefly=True) if rules.has_classes(problem) else ():
                hypothesis = body and domain.hypothesis(body)
                if hypothesis and result.task.grammar.admits(
                    hypothesis.program, result.settings.limits
                ):
                    found.append(hypothesis)
    return found
