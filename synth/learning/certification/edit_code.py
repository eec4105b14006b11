"""c(h | g): a prefix-free code for programs, in which those near a given one are short.

A code word is a list of edits, each after a 1, and then a 0. An edit names a node of g and gives
the subtree that replaces it. A subtree is either 0 and the number of one of g's subtrees that fits
the slot, or 1 and the grammar's own word for its top, followed by its children in the same way.
That covers a changed constant, an added clause and a dropped one.

A reader who knows g always knows where a word ends. So the shortest words of all programs satisfy
Kraft's inequality.
"""

from collections.abc import Iterator

from synth.language.codes import index_bits
from synth.language.grammar import Grammar
from synth.language.program import Node, Program
from synth.learning.hypothesis import Hypothesis


def edit_bits(hypothesis: Hypothesis, base: Hypothesis) -> int:
    """The program's edits; then one bit, and the outputs' format if that has changed."""
    code = EditCode(base.semantics.grammar, base.program)
    format_bits = 0 if hypothesis.notation == base.notation else hypothesis.format_bits
    return code.bits(hypothesis.program) + 1 + format_bits


class EditCode:
    def __init__(self, grammar: Grammar, base: Program) -> None:
        self.grammar, self.base = grammar, base
        nodes = list(self._nodes(base, grammar.start))
        self._site_bits = index_bits(len(nodes))
        self._subtrees: dict[str, set[Node]] = {}
        for node, slot in nodes:
            self._subtrees.setdefault(slot, set()).add(node)

    def bits(self, program: Program) -> int:
        return self._edits(program, self.base, self.grammar.start) + 1

    def _edits(self, node: Node, old: Node, slot: str) -> int:
        if node == old:
            return 0
        replaced = 1 + self._site_bits + self._subtree(node, slot)
        if slot in self.grammar.terminals or node.production != old.production:
            return replaced
        slots = self.grammar.choice(slot, node.production).slots
        return min(replaced, sum(map(self._edits, node.children, old.children, slots)))

    def _subtree(self, node: Node, slot: str) -> int:
        if slot in self.grammar.terminals:
            written = self.grammar.bits(node, slot)
        else:
            choice = self.grammar.choice(slot, node.production)
            written = choice.bits + sum(map(self._subtree, node.children, choice.slots))
        known = self._subtrees.get(slot, ())
        return 1 + (min(written, index_bits(len(known))) if node in known else written)

    def _nodes(self, node: Node, slot: str) -> Iterator[tuple[Node, str]]:
        yield node, slot
        if slot not in self.grammar.terminals:
            slots = self.grammar.choice(slot, node.production).slots
            for child, child_slot in zip(node.children, slots, strict=True):
                yield from self._nodes(child, child_slot)
