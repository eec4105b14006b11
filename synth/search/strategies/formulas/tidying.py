"""Rewriting joined pieces as a person would write them. No rewrite changes a value."""

from collections.abc import Iterator
from fractions import Fraction

from synth.search.strategies.formulas.formula import (
    CONSTANT,
    ONE,
    ZERO,
    Formula,
    apply,
    constant,
    times,
)
from synth.search.strategies.formulas.writer import Writer

THRESHOLDS = ("at_least", "greater")
LIMITS = ("minimum", "maximum")
NEUTRAL = {"add": ZERO, "subtract": ZERO, "multiply": ONE, "divide": ONE}


def tidied(writer: Writer, formula: Formula) -> Formula:
    """Tiers in one falling chain, with whatever all branches share taken out."""
    if formula.operator not in ("if_else", *LIMITS):
        return formula
    *test, first, second = formula.arguments
    if test and first.operator == "if_else":
        inner, upper, lower = first.arguments
        if _is_tier_above(inner, test[0]):
            rest = apply("if_else", test[0], lower, second)
            return tidied(writer, apply("if_else", inner, upper, rest))
        if lower == second:
            both = apply("if_else", apply("and", test[0], inner), upper, second)
            if writer.bits(both) < writer.bits(formula):
                return tidied(writer, both)
    head = apply(formula.operator, *test)
    return _hoisted(writer, head, tidied(writer, first), tidied(writer, second))


def _is_tier_above(test: Formula, other: Formula) -> bool:
    if test.operator not in THRESHOLDS or other.operator not in THRESHOLDS:
        return False
    (key, limit), (other_key, other_limit) = test.arguments, other.arguments
    are_constants = limit.operator == other_limit.operator == CONSTANT
    return bool(key == other_key and are_constants and limit.arguments > other_limit.arguments)


def _hoisted(writer: Writer, head: Formula, first: Formula, second: Formula) -> Formula:
    """The shortest form of `head` with two more arguments."""
    if first == second:
        return first
    ways = [apply(head.operator, *head.arguments, first, second)]
    # A factor leaves min or max only if it is never negative, which the rows cannot promise.
    for operator in NEUTRAL if head.operator == "if_else" else ("add",):
        for a, b in _operands(first, operator):
            for c, d in _operands(second, operator):
                if a == c != NEUTRAL[operator]:
                    ways.append(_applied(operator, a, _hoisted(writer, head, b, d)))
                elif b == d != NEUTRAL[operator]:
                    ways.append(_applied(operator, _hoisted(writer, head, a, c), b))
    return writer.shortest(ways)


def _applied(operator: str, left: Formula, right: Formula) -> Formula:
    return times(left, right) if operator == "multiply" else apply(operator, left, right)


def _operands(formula: Formula, operator: str) -> Iterator[tuple[Formula, Formula]]:
    """Pairs that the operator turns into this formula."""
    if formula.operator != operator:
        yield formula, NEUTRAL[operator]
        if operator == "multiply" and formula.operator == "divide":
            dividend, divisor = formula.arguments
            for left, right in _operands(dividend, operator):
                if right == ONE and divisor.operator == CONSTANT:
                    yield from ((left, share) for share in _reciprocal(divisor))
        return
    left, right = formula.arguments
    yield left, right
    yield formula, NEUTRAL[operator]
    if operator in ("add", "multiply"):
        yield right, left


def _reciprocal(divisor: Formula) -> Iterator[Formula]:
    """One over a constant, if that is a decimal with an end."""
    if (
        divisor != ZERO
        and (share := constant(1 / Fraction(*divisor.arguments))).operator == CONSTANT
    ):
        yield share
