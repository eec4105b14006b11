"""Sums of terms with exact coefficients, and the shortest way to write each."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from synth.search.strategies.formulas.formula import (
    ONE,
    TESTS,
    THRESHOLDS,
    ZERO,
    Formula,
    apply,
    as_decimal,
    product_of,
)
from synth.search.strategies.formulas.sample import Sample

PER_CENT_AND_MILLE = (Fraction(1, 100), Fraction(1, 1000))  # people divide for these
FEW_TERMS = 4  # up to here, every way of factoring is tried


class Monomial(NamedTuple):
    """A product over a product. A test among the factors counts as 1 where it holds, else 0."""

    factors: tuple[Formula, ...] = ()
    divisors: tuple[Formula, ...] = ()

    @property
    def tests(self) -> list[Formula]:
        return [factor for factor in self.factors if factor[0] in TESTS]

    @property
    def formula(self) -> Formula:
        """The term without its tests."""
        numbers = (factor for factor in self.factors if factor[0] not in TESTS)
        return product_of(numbers) / product_of(self.divisors)

    @classmethod
    def of(cls, *formulas: Formula) -> "Monomial":
        """Their product, taken apart and cancelled."""
        powers, waiting = Counter[Formula](), [(formula, 1) for formula in reversed(formulas)]
        while waiting:
            formula, sign = waiting.pop()
            if formula.operator in ("multiply", "divide"):
                left, right = formula.arguments
                waiting += [(right, -sign if formula.operator == "divide" else sign), (left, sign)]
            elif formula != ONE:
                powers[formula] += sign
        return cls(tuple(powers.elements()), tuple((-powers).elements()))

    def without(self, *factors: Formula) -> "Monomial":
        """With one of each taken out."""
        return Monomial(_less(self.factors, factors), self.divisors)


UNIT = Monomial()
Polynomial: TypeAlias = tuple[tuple[Monomial, Fraction], ...]


def collected(*parts: tuple[Monomial, Fraction]) -> Polynomial:
    """Like terms added up, zeros dropped, and the constant last."""
    sums: dict[Monomial, Fraction] = {}
    for term, coefficient in parts:
        sums[term] = sums[term] + coefficient if term in sums else coefficient
    return tuple(sorted(((t, c) for t, c in sums.items() if c), key=lambda part: part[0] == UNIT))


def scaled(polynomial: Polynomial, scale: Fraction | int) -> Polynomial:
    return tuple((term, coefficient * scale) for term, coefficient in polynomial)


def choice(test: Formula, then: Polynomial, otherwise: Polynomial) -> Polynomial:
    change = collected(*then, *scaled(otherwise, -1))
    return collected(
        *otherwise, *((Monomial((*t.factors, test), t.divisors), c) for t, c in change)
    )


def supposing(polynomial: Polynomial, test: Formula, holds: bool = True) -> Polynomial:
    """Where the test holds, or where it fails: without the tests that this settles."""
    parts = []
    for term, coefficient in polynomial:
        verdicts = [(other, _verdict(other, test, holds)) for other in term.tests]
        if all(verdict is not False for _, verdict in verdicts):
            parts.append((term.without(*(t for t, verdict in verdicts if verdict)), coefficient))
    return collected(*parts)


def _verdict(test: Formula, known: Formula, holds: bool) -> bool | None:
    """What one test says of another on the same subject, if anything."""
    if test == known:
        return holds
    if test[1] != known[1] or not test[2][0] == known[2][0] == "literal":
        return None
    if test.operator in THRESHOLDS and known.operator in THRESHOLDS:
        return holds if (_height(test) < _height(known)) == holds else None
    return False if holds and test.operator == known.operator == "equal" else None


def _height(test: Formula) -> tuple[Fraction, bool]:
    is_tier = test.operator in THRESHOLDS and test[2][0] == "literal"
    return Fraction(test[2][1] if is_tier else 0), test.operator == "greater"


def _less(formulas: tuple[Formula, ...], removed: Sequence[Formula]) -> tuple[Formula, ...]:
    left = list(formulas)
    for formula in filter(left.__contains__, removed):
        left.remove(formula)
    return tuple(left)


def _parted(
    polynomial: Polynomial, is_inside: Callable[[Monomial], bool]
) -> tuple[Polynomial, Polynomial]:
    inside = tuple(part for part in polynomial if is_inside(part[0]))
    return inside, tuple(part for part in polynomial if part not in inside)


class Factoriser:
    """Dynamic programming over the ways to take out a test, a factor or a constant."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._written: dict[tuple[Polynomial, bool], Formula] = {}

    def formula(self, polynomial: Polynomial, *, may_scale: bool = True) -> Formula:
        found = self._written.get((polynomial, may_scale))
        if found is None:
            self._sample.spend(22 * len(polynomial))
            found = min(self._ways(polynomial, may_scale), key=self._sample.writer.bits)
            self._written[polynomial, may_scale] = found
        return found

    def _ways(self, polynomial: Polynomial, may_scale: bool) -> Iterator[Formula]:
        tests = [test for term, _ in polynomial for test in term.tests]
        for test in (t for t in tests if t.operator == "at_least" and t[1].arguments):
            fee = -dict(polynomial).get(Monomial((test,)), 0)
            if fee > 0 and test[1] == self.formula(supposing(polynomial, test)):
                yield apply("fee_below", *test.arguments, fee)
                return
        if tests:
            tiers = (test for test in tests if test[1] == tests[0][1])
            yield from self._by_cases(polynomial, max(tiers, key=_height))
        elif brackets := list(self._by_brackets(polynomial)):  # as they are published
            yield from brackets
            return
        else:
            parts = sorted(polynomial, key=lambda part: part[1] < 0)
            yield sum((self._times(term.formula, coefficient) for term, coefficient in parts), ZERO)
        if len(polynomial) > 1:
            yield from self._by_factor(polynomial)
            is_short = len(polynomial) <= FEW_TERMS or not tests
            if may_scale and is_short and sum(map(len, _hinges(polynomial).values())) < 2:
                yield from self._by_scale(polynomial)

    def _by_cases(self, polynomial: Polynomial, test: Formula) -> Iterator[Formula]:
        """A choice on the test, around everything or only around the terms that it affects."""
        affected, others = _parted(polynomial, lambda t: any(x[1] == test[1] for x in t.tests))
        if others:
            yield self.formula(others) + self.formula(affected)
            plain = [term.without(*term.tests) for term, _ in affected]
            alike, unlike = _parted(others, plain.__contains__)
            if alike and unlike:
                yield self.formula(unlike) + self.formula(collected(*alike, *affected))
            if any(term.tests for term, _ in others):
                return
        if all(coefficient < 0 for _, coefficient in polynomial):
            yield -self.formula(scaled(polynomial, -1))
        then, otherwise = (self.formula(supposing(polynomial, test, h)) for h in (True, False))
        yield then if then == otherwise else apply("if_else", test, then, otherwise)
        if then.operator == "if_else" and then[3] == otherwise:
            yield apply("if_else", apply("and", test, then[1]), then[2], otherwise)

    def _by_brackets(self, polynomial: Polynomial) -> Iterator[Formula]:
        """Two or more hinges on one amount as marginal rates, with the amount's own rate."""
        for (amount, rest), tiers in _hinges(polynomial).items():
            if len(tiers) < 2:
                continue
            for term, _ in polynomial:
                is_plain = Monomial.of(term.formula, ONE / rest, ONE / amount) == UNIT
                if is_plain and self._sample.levels(amount).min(initial=0) >= 0:
                    tiers[Fraction(0)] = term
            knots = sorted(tiers)
            rates = list(accumulate(dict(polynomial)[tiers[knot]] for knot in knots))
            sign = 1 if rates[-1] >= 0 else -1
            table = apply("last_entry", knots.pop(), sign * rates.pop())
            while knots:
                table = apply("table_entry", knots.pop(), sign * rates.pop(), table)
            if self._sample.writer.can_write(charge := rest * apply("brackets", amount, table)):
                others = tuple(part for part in polynomial if part[0] not in tiers.values())
                yield charge * sign + self.formula(others)

    def _by_factor(self, polynomial: Polynomial) -> Iterator[Formula]:
        factors = [f for term, _ in polynomial for f in term.factors if f[0] not in TESTS]
        shared = [factor for factor, count in Counter(factors).most_common() if count > 1]
        for factor in shared[: FEW_TERMS if len(polynomial) <= FEW_TERMS else 1]:
            inside = [(t.without(factor), c) for t, c in polynomial if factor in t.factors]
            others = tuple(part for part in polynomial if factor not in part[0].factors)
            yield factor * self.formula(collected(*inside)) + self.formula(others)
        for divisor in dict.fromkeys(d for term, _ in polynomial for d in term.divisors):
            over = [part for part in polynomial if divisor in part[0].divisors]
            if len(over) > 1:
                inside = [(Monomial(t.factors, _less(t.divisors, [divisor])), c) for t, c in over]
                others = tuple(part for part in polynomial if part not in over)
                yield self.formula(collected(*inside)) / divisor + self.formula(others)

    def _by_scale(self, polynomial: Polynomial) -> Iterator[Formula]:
        """A constant taken out of all the terms, or out of those that share it."""
        sizes = [abs(coefficient) for _, coefficient in polynomial]
        scales = sizes[:] if len(polynomial) <= FEW_TERMS else [min(sizes)]
        if any(as_decimal(size) is None for size in sizes):
            scales.append(Fraction(1, math.lcm(*(size.denominator for size in sizes))))
        for scale in (scale for scale in dict.fromkeys(scales) if scale != 1):
            yield self._times(self.formula(scaled(polynomial, 1 / scale), may_scale=False), scale)
        size = max(sizes, key=lambda size: sizes.count(size) * (size != 1))
        if size != 1 and 1 < sizes.count(size) < len(sizes):
            sharing, others = _parted(polynomial, lambda t: abs(dict(polynomial)[t]) == size)
            yield self.formula(sharing) + self.formula(others)

    def _times(self, formula: Formula, coefficient: Fraction) -> Formula:
        if formula == ONE or as_decimal(1 / coefficient) is None:
            return formula * coefficient
        ways = [formula * coefficient] * (abs(coefficient) not in PER_CENT_AND_MILLE)
        return min([*ways, formula / (1 / coefficient)], key=self._sample.writer.bits)


def _hinges(polynomial: Polynomial) -> dict[tuple[Formula, Formula], dict[Fraction, Monomial]]:
    """The terms rest · max(amount − knot, 0): by amount and rest, and then by knot."""
    hinges: dict[tuple[Formula, Formula], dict[Fraction, Monomial]] = {}
    for term, _ in polynomial:
        for factor in term.factors:
            match factor:
                case "maximum", ("subtract", amount, ("literal", knot)), ("literal", 0):
                    tiers = hinges.setdefault((amount, term.without(factor).formula), {})
                    tiers[Fraction(knot)] = term
    return hinges
