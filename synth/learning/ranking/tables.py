"""Ranking features of tables and keys. No bound relies on them.

A key is picked from the words that the rows hold, so spelling it out overstates how surprising it
is. A list that changes every example should change the other rows too.
"""

from collections.abc import Iterator, Sequence
from math import sqrt

from synth.language.program import Program
from synth.language.rule_codes import CATEGORIES
from synth.language.types import Row, Value
from synth.learning.hypothesis import Hypothesis
from synth.operators.roles import Role
from synth.operators.semantics import Semantics
from synth.search.plausibility import Expectations
from synth.search.ranking_features import Charges, RankingFeature

KEY_BITS = 4  # about what picking a recurring word or a cut-off takes


def for_tables(
    hypothesis: Hypothesis, expected: Expectations, examples: Sequence[Row], blank: Sequence[Row]
) -> Charges:
    semantics = hypothesis.semantics
    for node in hypothesis.program.walk():
        roles = semantics.operators[node.production].roles
        if Role.KEYED in roles:
            bits = semantics.grammar.bits(node.children[1], node.production.slots[1])
            yield from expected.for_key(node.children[1], bits)
        elif not {Role.BANDS, Role.CLASSES, Role.WORD_LIST}.isdisjoint(roles):
            keys = _keys(semantics.compile(node.children[1])(()), roles)
            for key, bits in _literals(semantics, node.children[1]):
                if key in keys and (Role.BANDS in roles or expected.has_again(key)):
                    keys.remove(key)
                    yield RankingFeature.LISTED_KEY, max(bits - KEY_BITS, 0)
        elif Role.FALLBACK in roles and _is_classing(semantics, node.children[0]):
            for text, bits in _literals(semantics, node.children[1]):  # as a class in the table
                yield RankingFeature.LISTED_KEY, max(bits - CATEGORIES.bits(str(text)), 0)
        if Role.WORD_LIST in roles and blank and not _untouched(semantics, node, examples):
            yield RankingFeature.UNLISTED, sqrt(_untouched(semantics, node, blank))


def _is_classing(semantics: Semantics, node: Program) -> bool:
    return not {Role.BANDS, Role.CLASSES}.isdisjoint(semantics.operators[node.production].roles)


def _keys(table: Value, roles: Sequence[Role]) -> list[Value]:
    if Role.CLASSES in roles:
        return [key for _, keys in table for key in keys]
    return [entry if isinstance(entry, str) else entry[0] for entry in table]


def _literals(semantics: Semantics, table: Program) -> Iterator[tuple[Value, int]]:
    terminals = semantics.grammar.terminals
    for node in table.walk():
        for slot, child in zip(node.production.slots, node.children, strict=True):
            if slot in terminals and not terminals[slot].is_column:
                yield child, terminals[slot].code.bits(child)


def _untouched(semantics: Semantics, node: Program, rows: Sequence[Row]) -> float:
    before, after = semantics.compile(node.children[0]), semantics.compile(node)
    return sum(before(row) == after(row) for row in rows) / len(rows)
