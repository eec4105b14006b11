"""Counts of tests that hold: at least m of n, exactly m, or an odd number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from math import log2
from operator import xor
from random import Random

from synth.language.grammar import NEVER
from synth.search.bitsets import members
from synth.search.strategies.checksums.polynomials import combination
from synth.search.strategies.formulas.formula import Formula, literal
from synth.search.strategies.rules.features import Category, Context, Quantity, Steps, Test, listed
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.rowsets import Labelling, Rows, flags_of

MOST_COUNTED = 12
MOST_CANDIDATES = 300
IDLE_ADDITIONS = 2  # tests added without gain before a climb ends: exactly m shows late
BITS_WEIGHT = 0.5
PARITY_DRAWS = 30


class Counting:
    """Searches for tests whose count tells the most about a labelling."""

    def __init__(self, predicates: Predicates, labelling: Labelling) -> None:
        self.context: Context = predicates.context
        self.predicates, self.labelling = predicates, labelling
        self.candidates = [t for t in predicates.plain[:MOST_CANDIDATES] if t.bits[0] < NEVER]
        self._spread = [n and n * log2(n) for n in range(self.context.size + 1)]

    def tests(self) -> Steps[list[Test]]:
        """Comparisons of the best count, and of the best parity."""
        if not self.candidates:
            return []
        climbed = []
        for start in self._starts():
            climbed.append((yield from self._climb(start)))
        best = self._sharpened(min(climbed, key=self._cost))
        mirrored = list(map(self.context.opposite, best))
        found = self._comparisons(min(best, mirrored, key=self._cost))
        if odd := self._parity():
            found += self._comparisons(odd)
        return found

    def _starts(self) -> Iterator[list[Test]]:
        """Nothing, and each question that could be asked of several columns alike."""
        yield []
        alike = defaultdict(list)
        for category in self.predicates.categories:
            for value in category.groups:
                alike[value].append(category)
        widest = sorted(alike, key=lambda value: -len(alike[value]))[:3]
        groups = [[category.among([value]) for category in alike[value]] for value in widest]
        for tests in [self.predicates.flags] if len(self.predicates.flags) > 2 else groups:
            if 2 < len(tests) <= 2 * MOST_COUNTED and all(t.bits[0] < NEVER for t in tests):
                yield list(tests)

    def _climb(self, tests: list[Test]) -> Steps[list[Test]]:
        best = tests = yield from self._exchange(tests)
        idle = 0
        while idle <= IDLE_ADDITIONS and len(tests) < MOST_COUNTED:
            tests = [*tests, self._best_addition(tests)]
            if self._cost(tests) < self._cost(best):
                best = tests = yield from self._exchange(tests)
                idle = 0
            else:
                idle += 1
            yield None
        return best

    def _exchange(self, tests: list[Test]) -> Steps[list[Test]]:
        """Drop the least useful test, or else make the best replacement, while that helps."""
        while True:
            rests = [tests[:at] + tests[at + 1 :] for at in range(len(tests))]
            better = min([tests, *rests], key=self._cost)
            for rest in rests if better is tests else ():
                better = min(better, [*rest, self._best_addition(rest)], key=self._cost)
                yield None
            if better is tests:
                return tests
            tests = better

    def _levels(self, tests: Sequence[Test]) -> list[Rows]:
        """The rows on which exactly 0, 1, … of the tests hold."""
        levels = [self.context.everything]
        self.context.spend(3 + len(tests) ** 2 * self.context.count_work)
        for test in tests:
            pairs = zip([*levels, 0], [0, *levels], strict=True)
            levels = [same & ~test.rows | fewer & test.rows for same, fewer in pairs]
        return levels

    def _cost(self, tests: Sequence[Test]) -> float:
        """The entropy of the labelling given the count, and a charge for the tests."""
        spread, cost = self._spread, BITS_WEIGHT * sum(test.bits[0] for test in tests)
        for level in self._levels(tests):
            p, n = (side.bit_count() for side in self.labelling.within(level))
            cost += spread[p + n] - spread[p] - spread[n]
        return round(cost, 6)  # so that the order of the tests cannot seem to matter

    def _best_addition(self, tests: Sequence[Test]) -> Test:
        counted = {test.feature or test for test in tests}
        options = [t for t in self.candidates if (t.feature or t) not in counted] or self.candidates
        masks, spread = [test.rows for test in options], self._spread
        costs = [BITS_WEIGHT * test.bits[0] for test in options]
        risen: list[tuple[int, int]] = [(0, 0)] * len(options)  # from the level below
        for level in [*self._levels(tests), 0]:
            self.context.spend(len(options) * (0.4 + 2 * self.context.count_work))
            holds, fails = self.labelling.within(level)
            p, n = holds.bit_count(), fails.bit_count()
            rising = [((holds & mask).bit_count(), (fails & mask).bit_count()) for mask in masks]
            costs = [
                cost + spread[(a := p - up + come) + (b := n - off + on)] - spread[a] - spread[b]
                for cost, (up, off), (come, on) in zip(costs, rising, risen, strict=True)
            ]
            risen = rising
        return options[costs.index(min(costs))]

    def _sharpened(self, tests: list[Test]) -> list[Test]:
        """Each threshold set exactly, on the rows where its test alone decides."""
        for position in [*range(len(tests))] * 2:
            test, rest = tests[position], tests[:position] + tests[position + 1 :]
            if not isinstance(test.feature, Quantity):
                continue
            says = [self._is_wanted(level) for level in self._levels(tests)]
            holds = fails = 0
            for count, level in enumerate(self._levels(rest)):
                if says[count] != says[count + 1]:
                    up, down = self.labelling.within(level)[:: 1 if says[count + 1] else -1]
                    holds, fails = holds | up, fails | down
            part = Labelling(holds, fails)
            if best := self.context.cheapest(test.feature.fit(part), part):
                tests = [*rest[:position], best, *rest[position:]]
        return [test for test in tests if not test.rough]

    def _is_wanted(self, level: Rows) -> bool:
        holds, fails = self.labelling.within(level)
        return holds.bit_count() > fails.bit_count()

    def _comparisons(self, tests: Sequence[Test]) -> list[Test]:
        if len(tests) < 2:
            return []
        context = self.context
        counted = sorted((test.sketches[0] for test in tests), key=self.predicates.order)
        count = Formula(("count_true", listed(counted)))
        context.spend(context.size * 0.1 * len(tests))
        flags = (flags_of(test.rows, context.size) for test in tests)
        context.values[count] = list(map(sum, zip(*flags, strict=True)))
        quantity = Quantity(context, count)
        found = [*quantity.fit(self.labelling), *quantity.samples(MOST_COUNTED)]
        found += Category(context, count).samples(MOST_COUNTED)
        for parity in (("equal", count % 2, literal(left)) for left in (0, 1)):
            found.append(context.test(context.values.where(parity), parity))
        return found

    def _parity(self) -> list[Test]:
        """Two-valued columns whose parity is the label, by elimination on draws of a few rows."""
        pairs = [c for c in self.predicates.categories if len(c.groups) == 2]
        tests = self.predicates.flags or [c.among([max(c.groups)]) for c in pairs]
        rows = list(members(self.labelling.holds | self.labelling.fails))
        best, fewest, draw = [], len(rows) // 8 + 1, Random(0)
        vectors = [test.rows for test in tests] + [self.context.everything]
        for _ in range(PARITY_DRAWS if len(tests) > 1 else 0):
            self.context.spend(30 + len(vectors) ** 2 * self.context.count_work)
            drawn = sum(1 << row for row in draw.sample(rows, min(len(rows), len(vectors) + 4)))
            used = combination([v & drawn for v in vectors], self.labelling.holds & drawn) or 0
            odd = reduce(xor, map(vectors.__getitem__, members(used)), 0)
            if (misses := self.labelling.misses(odd)) < fewest:
                best, fewest = [t for i, t in enumerate(tests) if used >> i & 1], misses
        return best
