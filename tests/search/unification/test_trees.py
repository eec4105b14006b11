import random
from functools import cache
from math import inf

import pytest

from synth.search.unification import trees
from synth.search.unification.trees import Prices, Term, TreeBuilder

ROWS = 6
ALL = (1 << ROWS) - 1


def build(terms, tests, prices, *, rows=ALL, labelled=ALL, width=50):
    return TreeBuilder(labelled, prices, lambda work: None, width).build(rows, terms, tests)


def cheapest_by_brute_force(terms, tests, prices):
    def leaf(rows, term):
        misses = (rows & ~term.right).bit_count()
        return term.cost + (misses and misses * prices.miss) if rows & term.right else inf

    @cache
    def cheapest(rows, may_split):
        costs = [leaf(rows, term) for term in terms]
        for test in tests if may_split else ():
            sides = rows & test.holds, rows & ~test.holds
            if all(sides):
                costs.append(prices.split + test.cost + sum(map(cheapest, sides, prices.nests)))
        return min(costs)

    return cheapest(ALL, True)


@pytest.mark.parametrize(
    "prices", [Prices(3), Prices(3, nests=(False, True)), Prices(3, nests=(True, False))]
)
def test_a_wide_search_finds_the_cheapest_tree(prices):
    draw, found = random.Random(1), 0
    for _ in range(100):
        terms = [Term(draw.randint(1, 30), draw.randint(1, ALL), None) for _ in range(5)]
        tests = [trees.Test(draw.randint(1, 20), draw.randint(0, ALL), None) for _ in range(8)]
        tree = build(terms, tests, prices)
        assert (tree.cost if tree else inf) == cheapest_by_brute_force(terms, tests, prices)
        if tree:
            found += 1
            assert all(not rows & ~term.right for term, rows in tree.leaves())
            assert sum(rows for _, rows in tree.leaves()) == ALL
    assert found > 30


def test_a_term_that_fails_on_the_other_rows_needs_no_test():
    first, second = Term(10, 0b000111, "first", fails=0b111000), Term(10, 0b111000, "second")
    tree = build([first, second], [trees.Test(5, 0b111, None)], Prices(3, fallback=3))
    assert (tree.term, tree.otherwise.term, tree.cost) == (first, second, 23)


def test_a_dearer_test_wins_if_it_sends_unlabelled_rows_where_they_look_right():
    terms = [Term(10, 0b01, None, doubtful=0b1000), Term(10, 0b10, None, doubtful=0b0100)]
    cheap, sound = trees.Test(5, 0b1101, "cheap"), trees.Test(8, 0b0101, "sound")
    for doubt, expected in [(0, cheap), (6, sound)]:
        tree = build(terms, [cheap, sound], Prices(3, doubt=doubt), rows=0b1111, labelled=0b11)
        assert tree.test == expected


def test_a_lone_wrong_label_earns_no_branch_however_dear_a_miss_is():
    terms = [Term(10, 0b011111, "rule"), Term(1, 0b100000, "wrong label")]
    tree = build(terms, [trees.Test(1, 0b100000, None)], Prices(1, miss=100, support=3))
    assert (tree.term.source, tree.otherwise) == ("rule", None)
