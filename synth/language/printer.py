"""Programs as text, laid out by the grammar: brackets follow from its free alternatives."""

import re
from collections.abc import Sequence
from itertools import pairwise

from synth.language.finite_patterns import finite_matches
from synth.language.grammar import Grammar
from synth.language.program import Node, Production

Layout = Sequence[str | None]


class Printer:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._unspaced = unspaced_rules(grammar)
        self._tokens = {token for p in grammar.syntax.productions for token in p.layout if token}
        self._laid_out: dict[Production, list[str]] = {}
        self._free = [p for p in grammar.syntax.productions if not p.operator]
        self._wrappers: dict[str, dict[str, tuple[str, str]]] = {}

    def text(self, node: Node, slot: str | None = None) -> str:
        """The node as it is written in a slot, which is a rule or a terminal."""
        slot = slot or self.grammar.syntax.start
        if slot in self.grammar.terminals:
            return self.grammar.terminals[slot].spell(node)
        production: Production = node.production
        first, *gaps = self._gaps(production)
        children = map(self.text, node.children, production.slots)
        before, after = self._wrapper(slot)[production.rule]
        return before + first + "".join(map(str.__add__, children, gaps)) + after

    def _wrapper(self, slot: str) -> dict[str, tuple[str, str]]:
        """For each rule that the slot reaches freely, the least punctuation around it."""
        if slot not in self._wrappers:
            found, waiting = {slot: ("", "")}, [slot]
            for rule in waiting:
                for free in (p for p in self._free if p.rule == rule):
                    before, after = self._gaps(free)
                    around, inner = (found[rule][0] + before, after + found[rule][1]), free.slots[0]
                    if inner not in found or len("".join(around)) < len("".join(found[inner])):
                        found[inner] = around
                        waiting.append(inner)
            self._wrappers[slot] = found
        return self._wrappers[slot]

    def _gaps(self, production: Production) -> list[str]:
        """The text before, between and after the slots of a layout."""
        if production not in self._laid_out:
            layout, gaps = production.layout, [""]
            for position, token in enumerate(layout):
                is_spaced = position and production.rule not in self._unspaced
                if (
                    is_spaced
                    and _space_before(layout, position)
                    and not self._hugs(layout, position)
                ):
                    gaps[-1] += " "
                if token is None:
                    gaps.append("")
                else:
                    gaps[-1] += token
            self._laid_out[production] = gaps
        return self._laid_out[production]

    def _hugs(self, layout: Layout, position: int) -> bool:
        """A postfix sign, as in `n!`, or a pair of them, as in `|x|`, unless that could make
        another token."""
        is_pair = len(layout) > 2 and layout[-3] == layout[-1] and position >= len(layout) - 2
        sign = layout[-1]
        if not sign or _is_word(sign) or layout[-2] or not (is_pair or len(layout) == 2):
            return False
        return not any(sign in token and token != sign for token in self._tokens)


def unspaced_rules(grammar: Grammar) -> set[str]:
    """All, unless spaces are ignored. Then those of a notation such as a regular expression's,
    which sets things side by side, and whose every token is one character."""
    productions = grammar.syntax.productions
    if not any(re.fullmatch(pattern, " ") for pattern in grammar.syntax.ignored):
        return {production.rule for production in productions}
    unspaced: set[str] = set()
    for joining in (p for p in productions if p.layout == (None, None)):
        reached = [joining.rule]
        for rule in reached:
            slots = (slot for p in productions if p.rule == rule for slot in p.slots)
            reached += [slot for slot in dict.fromkeys(slots) if slot not in reached]
        tokens = [token for p in productions if p.rule in reached for token in p.layout if token]
        for name in grammar.terminals.keys() & reached:
            is_column = grammar.terminals[name].is_column
            tokens += (not is_column and finite_matches(grammar.syntax.terminals[name])) or [""]
        if all(len(token) == 1 for token in tokens):
            unspaced.update(reached)
    return unspaced


def _space_before(layout: Layout, position: int) -> bool:
    left, right = layout[position - 1], layout[position]
    if left in ("(", "[", "{", ".", "..") or right in (")", "]", "}", ",", ";", ".", "..", ":"):
        return False
    if left == ":":
        return "[" not in layout[:position]
    if right in ("(", "["):  # a call or an index, but not `x in [`
        is_call = _is_word(left) and (position == 1 or layout[position - 2] is not None)
        return not (left is None or is_call)
    if any(_is_word(name) and sign == "=" for name, sign in pairwise(layout[: position + 1][-3:])):
        return False  # a keyword argument
    return not (position == 1 and left is not None and not _is_word(left))  # a prefix sign


def _is_word(token: str | None) -> bool:
    return token is not None and token.isidentifier()
