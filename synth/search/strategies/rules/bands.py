"""Classes that are bands of one quantity, as weight classes are of kg/m²."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import median_low

from synth.language.types import Value
from synth.search.strategies.rules.decision_lists import Case, DecisionList
from synth.search.strategies.rules.features import Quantity, Test
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.rowsets import Labelling, Rows, flags_of

QUANTITIES_TRIED = 2


def banded(predicates: Predicates, classes: dict[Value, Rows]) -> Iterator[DecisionList]:
    """Lists that cut the quantities which sort the classes best, from above and from below."""
    cuts: dict[Quantity, list[Test]] = defaultdict(list)
    for test in predicates.tests:
        if test.rough and isinstance(test.feature, Quantity):
            cuts[test.feature].append(test)
    ranked = sorted(cuts, key=lambda quantity: -_purity(quantity, cuts[quantity], classes))
    for quantity in ranked[:QUANTITIES_TRIED]:
        rising = _in_rising_order(quantity, classes)
        yield _cut(quantity, rising[::-1], classes)
        yield _cut(quantity, rising, classes)


def _in_rising_order(quantity: Quantity, classes: dict[Value, Rows]) -> list[Value]:
    """The classes, by the quantity's median in each."""
    quantity.context.spend(0.1 * quantity.context.size * len(classes))

    def middle(label: Value) -> Value:
        flags = flags_of(classes[label] & quantity.present, quantity.context.size)
        return median_low([*compress(quantity.values, flags)] or [0])

    return sorted(classes, key=middle)


def _purity(quantity: Quantity, cuts: Sequence[Test], classes: dict[Value, Rows]) -> int:
    """The rows that are of the commonest class between their two nearest cuts."""
    context, bins = quantity.context, [quantity.present]
    for cut in cuts:
        bins = [part for rows in bins for part in (rows & cut.rows, rows & ~cut.rows) if part]
    context.spend(len(bins) * (len(cuts) + len(classes)) * (0.1 + context.count_work))
    return sum(max((rows & members).bit_count() for members in classes.values()) for rows in bins)


def _cut(quantity: Quantity, order: Sequence[Value], classes: dict[Value, Rows]) -> DecisionList:
    cases, earlier, later = [], 0, sum(classes.values())
    for label in order[:-1]:
        earlier, later = earlier | classes[label], later ^ classes[label]
        labelling = Labelling(earlier, later)
        if test := quantity.context.cheapest(quantity.fit(labelling), labelling):
            cases.append(Case((test,), label))
    return DecisionList(tuple(cases), order[-1])
