"""ERM, Occam, SRM and MDL, exactly: the least score over all of a small class."""

from bisect import bisect_left
from collections.abc import Sequence

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis, agrees
from synth.learning.labels import class_names
from synth.learning.planning.capacity import union_size
from synth.learning.selectors.objectives import Candidate, Fit, Objective, objective
from synth.learning.selectors.selection import Selection
from synth.learning.selectors.whole_class import Reading, Shard, WholeClass
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.search.budget import OutOfTimeError, Stopped

Score = tuple[float, float]
WORST: Score = (float("inf"), float("inf"))


def minimise(whole: WholeClass, examples: Sequence[Example], selector: Selector) -> Selection:
    """Ties go to the first in the class's order, however the shards were spread."""
    ranked: list[Candidate] = []
    stopped = Stopped.EXHAUSTED
    try:
        for reading in whole.readings:
            for found in whole.filtered(_best_in_shard, whole.task, reading, examples, selector):
                if found and (hypothesis := reading.hypothesis(found[2])):
                    ranked.append(Candidate(found[0], found[1], hypothesis))
    except OutOfTimeError:
        stopped = Stopped.TIMEOUT
    except KeyboardInterrupt:
        stopped = Stopped.INTERRUPTED
    ranked.sort(key=lambda candidate: candidate.score)
    if stopped is not Stopped.EXHAUSTED:
        return Selection(ranked, stopped)
    return Selection(ranked, stopped, _ruled_out_below(ranked, selector), {"whole_class": True})


def _ruled_out_below(ranked: Sequence[Candidate], selector: Selector) -> int:
    """What the winner proves about perfect fits."""
    if ranked and ranked[0].fit.misses:
        return NEVER if selector is Selector.ERM else 0
    is_by_bits = selector in (Selector.ERM, Selector.OCCAM) or (
        selector is Selector.MDL and len({c.fit.rule_bits - c.fit.bits for c in ranked}) == 1
    )
    return ranked[0].fit.bits if ranked and is_by_bits else 0


def _best_in_shard(
    task: Task, reading: Reading, examples: Sequence[Example], selector: Selector, shard: Shard
) -> tuple[Score, Fit, Program] | None:
    labels = [example.label for example in examples]
    score = objective(selector, task, labels)
    classes = class_names(labels) if selector is Selector.MDL else frozenset()
    best: tuple[Score, Fit, Program] | None = None
    too_many: dict[Fit, int] = {}  # for programs of each length, until the best changes
    for block in shard:
        for program, _ in block.groups():
            if (hypothesis := reading.hypothesis(program)) is None:
                break
            naming = hypothesis.naming_bits(classes) if classes else 0
            shapes = union_size(hypothesis.semantics, program)
            perfect = Fit(0, block.bits, hypothesis.format_bits, block.size, 0, naming, shapes)
            if perfect not in too_many:
                to_beat = best[0] if best else WORST
                too_many[perfect] = _losing_misses(score, perfect, to_beat, len(examples))
            misses = _misses_up_to(hypothesis, examples, too_many[perfect], task)
            if misses < too_many[perfect]:
                fit = perfect._replace(misses=misses)
                best, too_many = (score(fit), fit, program), {}
    return best


def _losing_misses(score: Objective, perfect: Fit, to_beat: Score, rows: int) -> int:
    """The fewest misses at which a program like this one no longer wins."""
    return bisect_left(range(rows + 1), to_beat, key=lambda k: score(perfect._replace(misses=k)))


def _misses_up_to(
    hypothesis: Hypothesis, examples: Sequence[Example], most: int, task: Task
) -> int:
    misses = 0
    for _, row, label in examples:
        if misses >= most:
            break
        misses += not agrees(hypothesis.predict(row), label, task.settings.tolerance)
    return misses
