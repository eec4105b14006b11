"""Tests of words, for the unifier: a word, or just its lowest bit, compared with a fixed value."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.language.types import Type
from synth.operators.semantics import Semantics
from synth.search.literals import constant
from synth.search.unification.forms import Conditional

CONNECTIVES = ("bvand", "bvor", "bvxor")


class WordTest(NamedTuple):
    """How to test whether a word of some sort, or just its lowest bit, has a fixed value."""

    sort: str
    value: int
    whole: Callable[[Program], Program]
    whole_bits: int  # besides the word's own
    lowest_bit: Callable[[Program], Program] | None = None
    lowest_bit_bits: int = 0
    connectives: tuple[Choice | None, ...] = ()  # and, or and xor of lowest bits


def word_test(semantics: Semantics, form: Conditional) -> WordTest | None:
    """Where comparing a word with a fixed value is the only kind of test."""
    test = _comparison(semantics, form)
    if test is None or test.value > 1:
        return test
    for mask in semantics.choices(test.sort, "bvand"):
        one = constant(semantics, mask.slots[1], 1)
        if mask.slots[0] == test.sort and one is not None:
            bits = test.whole_bits + mask.bits + semantics.grammar.bits(one, mask.slots[1])
            choices = (semantics.choices(test.sort, name) for name in CONNECTIVES)
            joins = tuple(
                next((c for c in cs if {*c.slots} == {test.sort}), None) for cs in choices
            )
            masked = partial(_masked, test, mask, one)
            return test._replace(lowest_bit=masked, lowest_bit_bits=bits, connectives=joins)
    return test


def _comparison(semantics: Semantics, form: Conditional) -> WordTest | None:
    grammar, sort = semantics.grammar, form.test_sort
    if semantics.likely_type(sort) is Type.WORD and form.trigger is not None:
        return WordTest(sort, form.trigger, lambda word: word, 0)
    comparisons = semantics.choices(sort, "equal")
    if len(comparisons) != 1 or len(grammar.sorts[sort]) != 1:
        return None
    equal = comparisons[0]
    for position, slot in enumerate(equal.slots):
        word_sort, terminal = equal.slots[1 - position], grammar.terminals.get(slot)
        is_fixed = terminal and not terminal.is_column and terminal.code.longest == 0
        if (
            is_fixed
            and word_sort in grammar.sorts
            and semantics.likely_type(word_sort) is Type.WORD
        ):
            value = grammar.shortest(slot)
            whole = partial(equal(value, value).with_child, 1 - position)
            return WordTest(word_sort, value, whole, equal.bits)
    return None


def _masked(test: WordTest, mask: Choice, one: Node, word: Program) -> Program:
    return test.whole(mask(word, one))
