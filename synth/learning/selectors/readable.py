"""The most accurate rule that stays readable, for classes that no exact logic explains.

MDL is slow to be convinced: where a fifth of the labels are out of any rule's reach, a miss is
worth two bits, and hardly a test pays for its spelling. So a search of classes gives a second
opinion, a scoring system, and rows that neither was fitted to decide between the two.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from synth.learning.examples import Example
from synth.learning.labels import baseline_bits, class_names, miss_bits
from synth.learning.selectors.objectives import Candidate
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector, Settings
from synth.search.corrections import correction_bits
from synth.search.strategies.rules import MOST_CLASSES, READABLE_NODES

LONG_RULE_SHARE = 0.02  # of the rows: an unreadable rule must gain these, and halve the misses
FIRM_SHARE = 0.5  # of the labels' own bits: a fit that is shorter needs no second opinion
FITTED_PER_NODE, FITTED_PER_MISS = 0.7, 0.3  # the rows that a rule may have gained by chance
FEWER_MISSES, NODE_BITS = 2, 0.2  # what a longer rule must gain, in rows and in corrections
DEVIATIONS = 2.5  # of agreement with the labels, above that of outputs dealt at random


def is_classification(settings: Settings, labels: Sequence[str]) -> bool:
    """Whether the selector is the default one, and the labels are a few classes."""
    return settings.selector is Selector.AUTO and 1 < len(class_names(labels)) <= MOST_CLASSES


def readable_first(
    selection: Selection, examples: Sequence[Example], max_size: int | None
) -> Selection:
    """With a readable best, and a second opinion only if it might prove the better of the two."""
    best, other = selection.ranked[0], selection.second_opinion
    readable = next(
        (c for c in selection.ranked if c.fit.size <= (max_size or READABLE_NODES)), best
    )
    gained = readable.fit.misses - best.fit.misses
    if best.fit.misses and gained <= max(LONG_RULE_SHARE * len(examples), best.fit.misses):
        best = readable
    if other and not _is_a_match(other, best, examples):
        other = None
    ranked = sorted(selection.ranked, key=lambda candidate: candidate is not best)
    return replace(selection, ranked=ranked, second_opinion=other)


def _is_a_match(other: Candidate, best: Candidate, examples: Sequence[Example]) -> bool:
    fit = best.fit
    if other.fit.misses > (1 + FITTED_PER_MISS) * fit.misses + FITTED_PER_NODE * fit.size:
        return False
    if fit.rule_bits > FIRM_SHARE * baseline_bits([example.label for example in examples]):
        return other.hypothesis != best.hypothesis
    # Wrong labels are missed by any rule. Misses that another puts right are no mere noise.
    put_right = fit.misses - len(
        other.hypothesis.missed(best.hypothesis.missed(examples, None), None)
    )
    return put_right > 1


def most_accurate(
    shortest: Candidate, others: Iterable[Candidate], labels: Sequence[str]
) -> Candidate:
    """The one of least description length, unless another misses clearly fewer rows."""
    price = miss_bits(labels)

    def cost(candidate: Candidate) -> float:
        misses = candidate.fit.misses + FEWER_MISSES * (candidate is not shortest)
        return correction_bits(len(labels), misses, price) + NODE_BITS * candidate.fit.size

    fewer = (other for other in others if other.fit.misses < shortest.fit.misses)
    return min([shortest, *fewer], key=cost)


def beats_chance(pairs: Sequence[tuple[str | None, str]]) -> bool:
    """Whether outputs agree with their labels more than shuffled ones would: Cohen's kappa test."""
    rows = len(pairs)
    outputs, labels = Counter(output for output, _ in pairs), Counter(label for _, label in pairs)
    shares = [(outputs[label] / rows, count / rows) for label, count in labels.items()]
    chance = sum(p * q for p, q in shares)
    variance = chance + chance**2 - sum(p * q * (p + q) for p, q in shares)
    excess = sum(output == label for output, label in pairs) - rows * chance
    return excess > 1 and excess**2 > DEVIATIONS**2 * rows * variance
