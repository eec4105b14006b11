"""Sums of terms with exact coefficients, and the shortest way to write each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from synth.search.strategies.formulas.formula import (
    LEAVES,
    ONE,
    TESTS,
    ZERO,
    Formula,
    apply,
    as_decimal,
    as_hinge,
    constant,
    negated,
    over,
    plus,
    times,
)
from synth.search.strategies.formulas.sample import Sample

PER_CENT_AND_MILLE = (Fraction(1, 100), Fraction(1, 1000))  # people divide for these
FEW_TERMS = 4  # up to here, every way of factoring is tried


class Monomial(NamedTuple):
    """A product over a product. A test among the factors counts as 1 where it holds, else 0."""

    factors: tuple[Formula, ...] = ()
    divisors: tuple[Formula, ...] = ()

    @property
    def formula(self) -> Formula:
        """The term without its tests."""
        numbers = (factor for factor in self.factors if factor.operator not in TESTS)
        return over(reduce(times, numbers, ONE), reduce(times, self.divisors, ONE))

    @classmethod
    def of(cls, formulas: Sequence[Formula]) -> "Monomial":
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

    def without(self, factor: Formula) -> "Monomial":
        return Monomial(_without(self.factors, factor), self.divisors)


UNIT = Monomial()
Polynomial: TypeAlias = tuple[tuple[Monomial, Fraction], ...]


def collected(parts: list[tuple[Monomial, Fraction]]) -> Polynomial:
    """Like terms added up, zeros dropped, and the constant last."""
    sums: dict[Monomial, Fraction] = {}
    for term, coefficient in parts:
        sums[term] = sums[term] + coefficient if term in sums else coefficient
    return tuple(sorted(((t, c) for t, c in sums.items() if c), key=lambda part: part[0] == UNIT))


def scaled(polynomial: Polynomial, scale: Fraction) -> Polynomial:
    return tuple((term, coefficient * scale) for term, coefficient in polynomial)


def supposing(polynomial: Polynomial, test: Formula) -> Polynomial:
    """As if the test always held."""
    return collected([(term.without(test), coefficient) for term, coefficient in polynomial])


class Factoriser:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._written: dict[tuple[Polynomial, bool], Formula] = {}

    def formula(self, polynomial: Polynomial, *, may_scale: bool = True) -> Formula:
        found = self._written.get((polynomial, may_scale))
        if found is None:
            self._sample.spend(22 * len(polynomial))
            found = self._sample.writer.shortest(self._ways(polynomial, may_scale))
            self._written[polynomial, may_scale] = found
        return found

    def _ways(self, polynomial: Polynomial, may_scale: bool) -> Iterator[Formula]:
        tests = [f for term, _ in polynomial for f in term.factors if f.operator in TESTS]
        for test in (
            t for t in tests if t.operator == "at_least" and t.arguments[0].operator not in LEAVES
        ):
            fee = -dict(polynomial).get(Monomial((test,)), 0)
            if fee > 0 and test.arguments[0] == self.formula(supposing(polynomial, test)):
                yield apply("fee_below", *test.arguments, constant(fee))
                return
        if tests:
            yield from self._by_cases(polynomial, tests[0])
        elif brackets := list(self._by_brackets(polynomial)):  # as they are published
            yield from brackets
            return
        else:
            parts = sorted(polynomial, key=lambda part: part[1] < 0)
            monomials = (self._times(term.formula, coefficient) for term, coefficient in parts)
            yield reduce(plus, monomials, ZERO)
        if len(polynomial) > 1:
            yield from self._by_factor(polynomial)
            hinges = sum(bool(as_hinge(f)) for term, _ in polynomial for f in term.factors)
            if may_scale and hinges < 2:
                yield from self._by_scale(polynomial)

    def _by_cases(self, polynomial: Polynomial, test: Formula) -> Iterator[Formula]:
        """A choice on the test, around everything or only around the terms that it affects."""
        affected = tuple(part for part in polynomial if _asks_about(part[0], test))
        if len(affected) < len(polynomial):
            others = tuple(part for part in polynomial if part not in affected)
            yield plus(self.formula(others), self.formula(affected))
            if any(factor.operator in TESTS for term, _ in others for factor in term.factors):
                return
        holds = [(t.without(test), c) for t, c in polynomial if not _excludes(t, test)]
        fails = [(t, c) for t, c in polynomial if test not in t.factors]
        if all(coefficient < 0 for _, coefficient in polynomial):
            yield negated(self.formula(scaled(polynomial, Fraction(-1))))
        yield apply("if_else", test, self.formula(collected(holds)), self.formula(tuple(fails)))

    def _by_brackets(self, polynomial: Polynomial) -> Iterator[Formula]:
        """Two or more hinges on one amount as marginal rates, with the amount's own rate."""
        hinges: dict[tuple[Formula, Monomial], dict[Fraction, tuple[Monomial, Fraction]]] = {}
        for term, rise in polynomial:
            for factor in term.factors:
                if hinge := as_hinge(factor):
                    hinges.setdefault((hinge[0], term.without(factor)), {})[hinge[1]] = term, rise
        for (amount, rest), tiers in hinges.items():
            if len(tiers) < 2:
                continue
            plain = Monomial.of([rest.formula, amount])
            for term, rate in polynomial:
                is_plain = Monomial.of([over(term.formula, plain.formula)]) == UNIT
                if is_plain and self._sample.levels(amount).min(initial=0) >= 0:
                    tiers[Fraction(0)] = term, rate
            knots = sorted(tiers)
            rates = list(accumulate(tiers[knot][1] for knot in knots))
            sign = 1 if rates[-1] >= 0 else -1
            entries = [(constant(k), constant(sign * r)) for k, r in zip(knots, rates, strict=True)]
            table = apply("last_entry", *entries.pop())
            for entry in reversed(entries):
                table = apply("table_entry", *entry, table)
            charge = times(rest.formula, apply("brackets", amount, table))
            others = tuple(part for part in polynomial if part not in tiers.values())
            if self._sample.writer.bits(charge) < math.inf:
                yield plus(times(charge, constant(sign)), self.formula(others))

    def _by_factor(self, polynomial: Polynomial) -> Iterator[Formula]:
        factors = [f for term, _ in polynomial for f in term.factors if f.operator not in TESTS]
        shared = [f for f in dict.fromkeys(factors) if factors.count(f) > 1]
        shared.sort(key=factors.count, reverse=True)
        for factor in shared[: FEW_TERMS if len(polynomial) <= FEW_TERMS else 1]:
            inside = [(t.without(factor), c) for t, c in polynomial if factor in t.factors]
            others = tuple(part for part in polynomial if factor not in part[0].factors)
            yield plus(times(factor, self.formula(collected(inside))), self.formula(others))
        for divisor in dict.fromkeys(d for term, _ in polynomial for d in term.divisors):
            others = tuple(part for part in polynomial if divisor not in part[0].divisors)
            if len(polynomial) - len(others) > 1:
                inside = [
                    (Monomial(term.factors, _without(term.divisors, divisor)), coefficient)
                    for term, coefficient in polynomial
                    if divisor in term.divisors
                ]
                yield plus(over(self.formula(collected(inside)), divisor), self.formula(others))

    def _by_scale(self, polynomial: Polynomial) -> Iterator[Formula]:
        """A constant taken out of all the terms, or out of those that share it."""
        sizes = [abs(coefficient) for _, coefficient in polynomial]
        scales = sizes[:] if len(polynomial) <= FEW_TERMS else [min(sizes)]
        if any(as_decimal(size) is None for size in sizes):
            scales.append(Fraction(1, math.lcm(*(size.denominator for size in sizes))))
        for scale in dict.fromkeys(scales):
            if scale != 1:
                inside = self.formula(scaled(polynomial, 1 / scale), may_scale=False)
                yield self._times(inside, scale)
        size = max(sizes, key=lambda size: sizes.count(size) * (size != 1))
        if size != 1 and 1 < sizes.count(size) < len(sizes):
            sharing = tuple(part for part in polynomial if abs(part[1]) == size)
            others = tuple(part for part in polynomial if abs(part[1]) != size)
            yield plus(self.formula(sharing), self.formula(others))

    def _times(self, formula: Formula, coefficient: Fraction) -> Formula:
        if coefficient < 0:
            return negated(self._times(formula, -coefficient))
        if formula == ONE or coefficient == 1:
            return times(formula, constant(coefficient))
        if coefficient in PER_CENT_AND_MILLE:
            return over(formula, constant(1 / coefficient))
        ways = [times(formula, constant(coefficient))]
        if as_decimal(1 / coefficient) is not None:
            ways.append(over(formula, constant(1 / coefficient)))
        return self._sample.writer.shortest(ways)


def _without(factors: tuple[Formula, ...], factor: Formula) -> tuple[Formula, ...]:
    if factor not in factors:
        return factors
    position = factors.index(factor)
    return factors[:position] + factors[position + 1 :]


def _asks_about(term: Monomial, test: Formula) -> bool:
    return test in term.factors or _excludes(term, test)


def _excludes(term: Monomial, test: Formula) -> bool:
    """Whether the term is 0 wherever the test holds, as it wants another value of that column."""
    return test.operator == "equal" and any(
        factor.operator == "equal" and factor != test and factor.arguments[0] == test.arguments[0]
        for factor in term.factors
    )
