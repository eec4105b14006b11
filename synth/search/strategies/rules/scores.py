"""Scoring systems, for tables that no exact logic explains: points for tests, and weighted columns.

Each class in turn is told from the later ones by a ridge logistic regression. Its terms are chosen
by forward selection, with conjunctions grown as in MARS, and thinned by backward elimination. The
fit is to the likelihood, which overfits far less than a fit to the misses.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.language.types import Value
from synth.search.strategies.formulas.formula import Formula, Sketch, chained, literal, weighted_sum
from synth.search.strategies.rules.conjunctions import Conjunction, covered
from synth.search.strategies.rules.cuts import shortest_between
from synth.search.strategies.rules.features import Quantity, Steps, Test
from synth.search.strategies.rules.logistic import Array, Regression
from synth.search.strategies.rules.predicates import Predicates
from synth.search.strategies.rules.rowsets import Rows, flags_of

MOST_ROWS, MOST_TESTS, MOST_SCORED_CLASSES = 4000, 500, 8
CUTS = 9  # on each quantity
CODED_UP_TO = 4  # a column of more numbers is not tested for each
LONGEST_CONJUNCTION = 4
SHORTLIST = 24  # conjunctions whose gain is worked out in full
LEAST_PRESENT = 0.99  # of the rows, for a column to be weighted: a missing cell fails the sum
TEST_RIDGE, COLUMN_RIDGE = 0.7, 2.5
# The nats that a term must save. The more there are of its kind, the more one saves by chance.
COLUMN_NATS, PLAIN_NATS, CHOSEN_NATS, CONJUNCTION_NATS = 0.3, 0.7, 3.0, 4.5
OVERGROWTH = 1.8  # times the room, before terms are taken out again
TERM_BITS, LINK_NODES = 14, 4  # roughly, beside the tests
ROUNDINGS = ((3, 1), (5, 1), (9, 1), (9, 2), (20, 2))  # the most points, and a weight's digits
ROUNDING_NATS, ROUNDING_SHARE = 0.5, 0.02  # what rounding may add to the loss
CUT_LEEWAY = 0.05  # in log-odds, for a shorter threshold


class Term(NamedTuple):
    """Points where all the `tests` hold, or else a multiple of the `quantity`."""

    tests: Conjunction = ()
    quantity: Quantity | None = None

    @property
    def nats(self) -> float:
        if len(self.tests) != 1:
            return CONJUNCTION_NATS if self.tests else COLUMN_NATS
        is_plain = self.tests[0].sketches[0][0] in ("equal", "is_true", "is_missing")
        return PLAIN_NATS if is_plain else CHOSEN_NATS


class Scoring:
    def __init__(self, predicates: Predicates, classes: dict[Value, Rows]) -> None:
        self.predicates, self.context, self.classes = predicates, predicates.context, classes
        self.most_nodes = self.context.most_nodes
        examples = list(zip(self.context.rows, self.context.goal, strict=True))[:MOST_ROWS]
        counts, places = Counter(examples), {e: row for row, e in enumerate(examples)}
        self.rows = np.array(list(places.values()))
        self.counts = np.array([counts[example] for example in places])
        self.context.spend(2 * len(examples))
        least = LEAST_PRESENT * self.context.size
        measures = (q for q in predicates.measures() if q.levels > 2)
        self.quantities = [q for q in measures if q.present.bit_count() >= least]
        ordered = {q.sketch for q in predicates.quantities if q.levels > CODED_UP_TO}
        tests = [test for test in predicates.plain if test.bits[0] < NEVER and not test.rough]
        tests = [test for test in tests if not test.feature or test.feature.sketch not in ordered]
        tests += [test for quantity in predicates.quantities for test in quantity.round_cuts(CUTS)]
        cheapest = {t.rows: t for t in sorted(tests, key=lambda test: -test.bits[0])}
        self.tests = list(cheapest.values())[::-1][:MOST_TESTS]
        self.opposite = cache(self.context.opposite)
        self.room = cache(self._room)

    def programs(self) -> Iterator[Program | None]:
        """The fullest that is readable, and then ones of about half the size each time."""
        if not self.tests or len(self.classes) > MOST_SCORED_CLASSES:
            return
        links, default = yield from self._links()
        yield from self._grow(links)
        most_nodes, max_bits = self.most_nodes, self.context.problem.limits.max_bits
        while terms := [(link, at) for link in links for at in range(len(link.terms))]:
            worths = np.concatenate([link.surpluses() for link in links])
            rooms = np.array([self.room(link.terms[at]) for link, at in terms])
            if worths.min() > 0 and rooms.sum() * self.most_nodes <= most_nodes:
                program = self.context.writer.program(_decision(links, default))
                if program is None:
                    return
                if program.size <= most_nodes and self.context.problem.bits(program) <= max_bits:
                    yield program
                    most_nodes = program.size * 3 // 5
            link, weakest = terms[int((worths / rooms).argmin())]
            link.drop(weakest)
            yield None

    def flags(self, rows: Rows) -> Array:
        self.context.spend(10 + 0.02 * self.context.size)
        return np.frombuffer(flags_of(rows, self.context.size), np.uint8)[self.rows]

    @cached_property
    def holds(self) -> Array:
        return np.column_stack([self.flags(test.rows) for test in self.tests])

    @cached_property
    def numbers(self) -> Array:
        """A missing one counts as the median."""
        self.context.spend(0.3 * self.context.size * len(self.quantities))
        columns = [
            [q.ascending[len(q.ascending) // 2] if value is None else value for value in q.values]
            for q in self.quantities
        ]
        return np.array(columns, float).reshape(-1, self.context.size).T[self.rows]

    def _room(self, term: Term) -> float:
        """The share that it takes of the nodes or of the bits, whichever is more."""
        nodes = sum(1 + self.context.writer.test(t.sketches[0]).node.size for t in term.tests) or 3
        bits = TERM_BITS + sum(test.bits[0] for test in term.tests)
        return float(max(nodes / self.most_nodes, bits / self.context.problem.limits.max_bits))

    def _links(self) -> Steps[tuple[list["_Link"], Value]]:
        """The class that two terms set apart best goes first."""
        left, links = dict(self.classes), []
        while len(left) > 1:
            rows = sum(left.values())
            options = [_Link(self, label, rows) for label in left][: 1 if len(left) == 2 else None]
            before = [link.loss() for link in options]
            for link in options * 2:
                link.grow()
                yield None
            shares = [link.loss() / loss for link, loss in zip(options, before, strict=True)]
            links.append(options[shares.index(min(shares))])
            del left[links[-1].label]
        return links, next(iter(left))

    def _grow(self, links: Sequence["_Link"]) -> Iterator[None]:
        room = OVERGROWTH - len(links) * LINK_NODES / self.most_nodes
        while sum(self.room(term) for link in links for term in link.terms) < room:
            if not max(links, key=lambda link: link.offer[0]).grow():
                return
            yield None


class _Link:
    """The score that tells one class from the others among some rows."""

    def __init__(self, scoring: Scoring, label: Value, rows: Rows) -> None:
        self.scoring, self.label, self.context = scoring, label, scoring.context
        self.kept = scoring.flags(rows) > 0
        wanted = scoring.flags(scoring.classes[label])[self.kept]
        self.regression = Regression(wanted, scoring.counts[self.kept], self.context.spend)
        self.holds, self.numbers = scoring.holds[self.kept] * 1.0, scoring.numbers[self.kept]
        self.spreads = self.numbers.std(axis=0) if len(wanted) else np.ones(self.numbers.shape[1])
        self.spreads[self.spreads == 0] = 1
        self.standard = (self.numbers - scoring.numbers.mean(axis=0)) / self.spreads
        self.terms: list[Term] = []

    def loss(self) -> float:
        return 1e-9 + self.regression.loss(self.regression.design @ self.regression.weights)

    @cached_property
    def offer(self) -> tuple[float, Term]:
        """The best term to add, and by how much it would pay for its room."""
        scoring, regression, joined = self.scoring, self.regression, self._conjunctions()
        terms = [Term(quantity=q) for q in scoring.quantities]
        terms += [*(Term((self._plainer(test),)) for test in scoring.tests), *joined]
        flags = np.column_stack([self.holds, *map(self._column, joined)])
        gains = [
            *regression.gains(self.standard, COLUMN_RIDGE),
            *regression.gains(flags, TEST_RIDGE),
        ]
        self.context.spend(2 * len(terms))
        offers = (
            (round((gain - term.nats) / scoring.room(term) ** 0.5, 6), term)
            for gain, term in zip(map(float, gains), terms, strict=True)
            if gain > term.nats and term not in self.terms
        )
        return max(offers, key=lambda offer: offer[0], default=(0, Term()))

    def grow(self) -> bool:
        profit, term = self.offer
        if profit:
            self.terms.append(term)
            self.regression.add(self._column(term), TEST_RIDGE if term.tests else COLUMN_RIDGE)
            self.regression.fit()
            del self.offer
        return bool(profit)

    def drop(self, position: int) -> None:
        del self.terms[position]
        self.regression.drop(position)
        self.regression.fit()

    def surpluses(self) -> Array:
        """What each term saves, beyond half of what it had to save when it was chosen."""
        return self.regression.worths() - np.array([term.nats for term in self.terms]) / 2

    def _column(self, term: Term) -> Array:
        if term.quantity:
            return self.standard[:, self.scoring.quantities.index(term.quantity)]
        return self.scoring.flags(covered(term.tests, self.context.everything))[self.kept] * 1.0

    def _plainer(self, test: Test) -> Test:
        """Points for a test are points against its opposite."""
        is_denial = test.sketches[0][0] in ("not", "unequal", "not_member_of", "is_present")
        return self.scoring.opposite(test) if is_denial and test.bits[1] < NEVER else test

    def _conjunctions(self) -> list[Term]:
        """The most promising of those that add a test to a term, or to a part of one."""
        parts = [t.tests for t in self.terms if 0 < len(t.tests) < LONGEST_CONJUNCTION]
        for test in (test for term in self.terms for test in term.tests):
            parts += [(test,), (self.scoring.opposite(test),)]
        everything = self.context.everything
        parts = list({covered(p, everything): p for p in parts if p[0].bits[0] < NEVER}.values())
        if not parts:
            return []
        within = np.array([self._column(Term(part)) for part in parts])
        self.context.spend(self.holds.size * len(parts) * 0.0005)
        residuals, spreads = within * self.regression.residuals, within * self.regression.spreads
        pull, weight = residuals @ self.holds, spreads @ self.holds
        share = weight / (spreads.sum(axis=1, keepdims=True) + 1e-9)
        excess = pull - share * residuals.sum(axis=1, keepdims=True)
        promise = (excess**2 / (weight * (1 - share) + TEST_RIDGE)).round(6)
        best = np.argsort(-promise, axis=None, kind="stable")[:SHORTLIST].tolist()
        pairs = (divmod(index, len(self.scoring.tests)) for index in best)
        return [Term((*parts[part], self.scoring.tests[test])) for part, test in pairs]

    def sketch(self) -> Sketch | None:
        """The test for the class, or None if it holds on no row."""
        if not self.terms:
            return ("true",) if self.regression.weights[0] > 0 else None
        values = np.column_stack([self._values(term) for term in self.terms])
        weights, (constant, slope) = self._rounded(values)
        totals = values @ np.array(weights, float)
        cut, leeway = -constant / slope, CUT_LEEWAY / abs(slope)
        holds = totals >= cut
        if holds.all() or not holds.any():
            return ("true",) if holds.any() else None
        for term, column in zip(self.terms, values.T, strict=True):
            if term.tests and (column == holds).all():
                return self._conjunction(term)
            if len(term.tests) == 1 and (column != holds).all():
                return term.tests[0].sketches[1]
        operator = "at_least"
        if sum(weight < 0 for weight in weights) > len(weights) / 2:
            operator, weights, totals, cut = "less", [-w for w in weights], -totals, -cut
            holds = ~holds
        low, high = cut - leeway, cut + leeway
        if not any(term.quantity for term in self.terms):
            low, high = totals[~holds].max(), totals[holds].min()
        threshold = shortest_between(Decimal(f"{low:.9g}"), Decimal(f"{high:.9g}"), takes_high=True)
        return operator, self._total(weights), literal(threshold)

    def _values(self, term: Term) -> Array:
        if term.quantity:
            return self.numbers[:, self.scoring.quantities.index(term.quantity)]
        return self._column(term)

    def _rounded(self, values: Array) -> tuple[list[Decimal], Array]:
        """The coarsest weights that fit as well, and the line from their total to log-odds."""
        fitted, odds = self.regression.weights[1:], self.regression.design @ self.regression.weights
        spreads = dict(zip(self.scoring.quantities, self.spreads, strict=True))
        ratios = (
            fitted
            / abs(fitted).max()
            / [spreads[t.quantity] if t.quantity else 1 for t in self.terms]
        )
        for most, digits in ROUNDINGS:
            pairs = zip(self.terms, (most * ratios).tolist(), strict=True)
            weights = [Decimal(f"{w:.{digits}g}" if t.quantity else round(w)) for t, w in pairs]
            totals = values @ np.array(weights, float)
            slope, constant = np.polyfit(totals, odds, 1)
            lost = self.regression.loss(constant + slope * totals) - self.loss()
            if lost <= ROUNDING_NATS + ROUNDING_SHARE * self.loss():
                break
        self.context.spend(1000)
        return weights, np.array([constant, slope])

    def _total(self, weights: Sequence[Decimal]) -> Sketch:
        """The tally, with the most points first, and then the weighted columns."""
        used = sorted(zip(weights, self.terms, strict=True), key=lambda pair: -pair[0])
        tally: Sketch | None = None
        for points, term in reversed(used):
            if points and term.tests:
                award = literal(int(points)), self._conjunction(term)
                tally = ("award_and", *award, tally) if tally else ("award", *award)
        parts = {term.quantity.sketch: weight for weight, term in used if term.quantity}
        columns = weighted_sum(list(parts), list(parts.values()))
        return Formula(tally) + columns if tally else columns

    def _conjunction(self, term: Term) -> Sketch:
        sketches = (test.sketches[0] for test in term.tests)
        return chained("and", sorted(sketches, key=self.scoring.predicates.order))


def _decision(links: Sequence[_Link], default: Value) -> Sketch:
    if isinstance(default, bool):
        return links[0].sketch() or ("false",)
    sketch: Sketch = literal(default)
    for link in reversed(links):
        if test := link.sketch():
            label = literal(link.label)
            sketch = label if test == ("true",) else ("if_else", test, label, sketch)
    return sketch
