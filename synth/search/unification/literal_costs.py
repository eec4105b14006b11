"""Bits to add to a program's length when choosing among branches: how believable its literals are.

They steer the search only. A program is always charged its true length.
"""

from collections.abc import Iterator, Sequence

from synth.language.program import Program
from synth.language.types import Row, Type
from synth.operators.semantics import Semantics
from synth.search.plausibility import LABEL_BITS, Expectations
from synth.search.ranking_features import weighed

CHANCE_BITS = 10  # against testing for a number, or for a word that few rows have
RARE_MARKER = 0.1  # the least share of the varied blank rows that a unit or a keyword is in


def for_term(
    semantics: Semantics, term: Program, examples: Sequence[Row], unlabelled: Sequence[Row]
) -> float:
    """Against spelling out what the examples' inputs hold; for a marker that many rows have."""
    expected = Expectations(examples, unlabelled)
    return sum(
        weighed(expected.against_constant(text) if is_constant else expected.for_marker(text, bits))
        for text, bits, is_constant in _texts(semantics, term)
    )


def for_test(semantics: Semantics, test: Program, expected: Expectations) -> float:
    """A few examples differ in many words and digits that have nothing to do with their branch."""
    literals = (child for node in test.walk() for child in node.children)
    total = CHANCE_BITS * float(any(type(literal) is int for literal in literals))
    for text, bits, _ in _texts(semantics, test):
        is_word = sum(map(str.isalpha, text)) > 1 and not any(map(str.isdigit, text))
        if is_word and expected.share_with(text.lower()) >= RARE_MARKER:
            total += min(bits, LABEL_BITS) - bits
        elif any(map(str.isalnum, text)):
            total += CHANCE_BITS
    return total


def _texts(semantics: Semantics, program: Program) -> Iterator[tuple[str, int, bool]]:
    """Each text literal, its bits, and whether it stands as a value rather than as a marker."""
    for node in program.walk():
        terminal = len(node.children) == 1 and semantics.grammar.terminals.get(
            node.production.slots[0]
        )
        if terminal and not terminal.is_column and terminal.type is Type.TEXT:
            is_constant = semantics.operators[node.production].is_identity
            yield node.children[0], terminal.code.bits(node.children[0]), is_constant
