"""A grammar is a code: every program over the given columns has a code word, and so a length."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.language.codes import BitReader, SignsCode, binary
from synth.language.graphs import reachable
from synth.language.program import Node, Production, Program
from synth.language.syntax import Syntax
from synth.language.terminals import Columns, Terminal, make_terminal

NEVER = 1 << 30  # the bits or size of something that has no program
DEFAULT_MAX_BITS = 1024


class Limits(NamedTuple):
    """What makes the class H finite."""

    max_size: int | None = None
    max_bits: int = DEFAULT_MAX_BITS


class Choice(NamedTuple):
    """A production as one sort offers it, with the code word that picks it there."""

    production: Production
    bits: int
    code: str
    slots: tuple[str, ...]  # sorts and terminals

    @property
    def operator(self) -> str:
        return self.production.operator

    def __call__(self, *children: Node) -> Program:
        return Program(self.production, children)


class Grammar:
    """A syntax bound to columns.

    A rule offers every operator reachable through free alternatives. Rules that offer the same
    ones, as precedence levels do, are one *sort*, named after the first of them.
    """

    def __init__(self, syntax: Syntax, columns: Columns | None = None) -> None:
        self.syntax = syntax
        self.columns = columns or Columns()
        keywords = frozenset(token for p in syntax.productions for token in p.layout if token)
        self.terminals: dict[str, Terminal] = {
            name: self.fill_terminal(name, pattern, keywords)
            for name, pattern in syntax.terminals.items()
        }
        offers = offered(syntax)
        names: dict[frozenset[Production], str] = {}
        self._sort_of = {rule: names.setdefault(frozenset(o), rule) for rule, o in offers.items()}
        self.start = self._sort_of[syntax.start]
        self.sorts: dict[str, tuple[Choice, ...]] = {
            sort: self._coded(offers[sort]) for sort in names.values()
        }
        self._choice = {s: {c.production: c for c in choices} for s, choices in self.sorts.items()}
        self._cheapest = self._find_cheapest()

    def __reduce__(self) -> tuple[type["Grammar"], tuple[Syntax, Columns]]:
        return Grammar, (self.syntax, self.columns)

    def fill_terminal(self, name: str, pattern: str, keywords: frozenset[str]) -> Terminal:
        return make_terminal(name, pattern, self.columns, keywords)

    def code_lengths(self, productions: Sequence[Production]) -> dict[Production, int]:
        """Shannon's lengths ⌈lg(total/weight)⌉ for the productions that one sort offers."""
        total = math.fsum(p.weight for p in productions)
        return {p: math.ceil(math.log2(total / p.weight)) for p in productions}

    def sort_of(self, slot: str) -> str:
        """The sort of a rule; a terminal stands for itself."""
        return self._sort_of.get(slot, slot)

    def choice(self, sort: str, production: Production) -> Choice:
        """Raises KeyError if the sort does not offer the production."""
        return self._choice[sort][production]

    def offers(self, sort: str, production: Production) -> bool:
        return production in self._choice[sort]

    def least_bits(self, slot: str) -> int:
        """The bits of the slot's shortest filling, or NEVER."""
        return self._cheapest[slot][0] if slot in self._cheapest else NEVER

    def shortest(self, slot: str) -> Node:
        """The slot's shortest filling. Raises KeyError if it has none."""
        return self._cheapest[slot][1]

    def below(self, sort: str) -> list[str]:
        """The sorts and terminals that a program of this sort can contain, itself first."""
        return reachable(sort, lambda s: (x for c in self.sorts.get(s, ()) for x in c.slots))

    def bits(self, node: Node, slot: str | None = None) -> int:
        """|G(h)|, the length of the node's code word in a slot: the start, by default."""
        slot = slot or self.start
        if slot in self.terminals:
            return self.terminals[slot].code.bits(node)
        choice = self._choice[slot][node.production]
        return choice.bits + sum(map(self.bits, node.children, choice.slots))

    def encode(self, node: Node, slot: str | None = None) -> str:
        """G(h): the choices and literals in preorder."""
        slot = slot or self.start
        if slot in self.terminals:
            return self.terminals[slot].code.encode(node)
        choice = self._choice[slot][node.production]
        return choice.code + "".join(map(self.encode, node.children, choice.slots))

    def decode(self, code: str) -> Program:
        """The program with this code word. Raises ValueError if there is none."""
        reader = BitReader(code)
        try:
            program: Program = self._decode(reader, self.start)
        except IndexError:
            raise ValueError("no program has this code word") from None
        if self.encode(program) != code:
            raise ValueError("no program has this code word")
        return program

    def admits(self, program: Program, limits: Limits, slot: str | None = None) -> bool:
        """Whether the program is in the class H, or may fill a slot within these limits."""
        fits = limits.max_size is None or program.size <= limits.max_size
        try:
            return fits and self.bits(program, slot) <= limits.max_bits
        except KeyError:  # a production where its sort is not wanted
            return False

    def columns_read(self, program: Program) -> Iterator[str]:
        """Every column name in the program."""
        for node in program.walk():
            for slot, child in zip(node.production.slots, node.children, strict=True):
                if slot in self.terminals and self.terminals[slot].is_column:
                    yield child
                elif slot in self.terminals and isinstance(self.terminals[slot].code, SignsCode):
                    yield from (name for name, _ in child)

    def _decode(self, reader: BitReader, slot: str) -> Node:
        if slot in self.terminals:
            return self.terminals[slot].code.decode(reader)
        for choice in self.sorts[slot]:
            if reader.skip(choice.code):
                return choice(*[self._decode(reader, child) for child in choice.slots])
        raise ValueError("no program has this code word")

    def _coded(self, productions: Sequence[Production]) -> tuple[Choice, ...]:
        """The productions with canonical code words."""
        lengths = self.code_lengths(productions)
        choices, word, previous = [], 0, 0
        for production in sorted(productions, key=lengths.__getitem__):
            bits = lengths[production]
            word <<= bits - previous
            if word >> bits:
                raise ValueError(f"the weights of rule {production.rule} give no prefix-free code")
            slots = tuple(map(self.sort_of, production.slots))
            choices.append(Choice(production, bits, binary(word, bits), slots))
            word, previous = word + 1, bits
        return tuple(choices)

    def _find_cheapest(self) -> dict[str, tuple[int, Node]]:
        cheapest: dict[str, tuple[int, Node]] = {}
        for name, terminal in self.terminals.items():
            code = terminal.code
            lengths = range(NEVER if code.longest is None else code.longest + 1)
            if first := next(((b, value) for b in lengths for value in code.values(b)), None):
                cheapest[name] = first
        improved = True
        while improved:
            improved = False
            for sort, choices in reversed(self.sorts.items()):
                for choice in choices:
                    if all(slot in cheapest for slot in choice.slots):
                        bits = choice.bits + sum(cheapest[slot][0] for slot in choice.slots)
                        if sort not in cheapest or bits < cheapest[sort][0]:
                            cheapest[sort] = bits, choice(*(cheapest[s][1] for s in choice.slots))
                            improved = True
        return cheapest


def offered(syntax: Syntax) -> dict[str, list[Production]]:
    """For each rule, the operators that it reaches through free alternatives, once each."""
    rules: dict[str, list[Production]] = {syntax.start: []}
    for production in syntax.productions:
        rules.setdefault(production.rule, []).append(production)
    free = {rule: [p.slots[0] for p in own if not p.operator] for rule, own in rules.items()}
    return {
        rule: [p for name in reachable(rule, free.__getitem__) for p in rules[name] if p.operator]
        for rule in rules
    }
