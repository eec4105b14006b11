"""Reduced-error pruning: a branch, limit or clause that no row needs is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from synth.language.program import Program
from synth.language.types import Row, Type
from synth.learning.doubt.paths import Part, Tracer
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis, agrees


def pruned(
    hypothesis: Hypothesis,
    examples: Sequence[Example],
    blank: Sequence[Row],
    tolerance: Decimal | None,
) -> Hypothesis:
    """It is still right wherever it was, and gives the same on the blank rows that it filled."""
    if next(_shorter(hypothesis), None) is None:
        return hypothesis
    missed = set(hypothesis.missed(examples, tolerance))
    needed = [(e.row, e.label, tolerance) for e in examples if e not in missed]
    needed += [(row, y, None) for row in blank if (y := hypothesis.predict(row)) is not None]

    def is_harmless(other: Hypothesis) -> bool:
        for position, (row, output, within) in enumerate(needed):
            if not agrees(other.predict(row), output, within):
                needed.insert(0, needed.pop(position))  # a row that needs one clause tests others
                return False
        return other.bits < hypothesis.bits

    while shorter := next(filter(is_harmless, _shorter(hypothesis)), None):
        hypothesis = shorter
    return hypothesis


def _shorter(hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """Each with one decision or connective replaced by one of its operands."""
    grammar = hypothesis.semantics.grammar

    def without_a_clause(part: Part) -> Iterator[Program]:
        if part.decision or part.type is Type.BOOL:
            operands = (child.node for child in part.children.values())
            yield from (node for node in operands if grammar.offers(part.sort, node.production))
        for position, child in part.children.items():
            yield from (part.node.with_child(position, node) for node in without_a_clause(child))

    return (replace(hypothesis, program=p) for p in without_a_clause(Tracer(hypothesis).root))
