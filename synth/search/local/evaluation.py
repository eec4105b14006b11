"""Runs changed programs lazily, a row at a time, on the values that their unchanged parts have."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from synth.language.program import Node, Production, Program
from synth.language.types import Row, Value
from synth.operators.columnwise import over_columns
from synth.operators.semantics import Semantics
from synth.search.budget import Budget

MOST_KNOWN, MOST_CALLS = 30_000, 200_000


class Site(NamedTuple):
    """A node of a program, and the way up from it."""

    node: Node
    slot: str
    is_inside: bool = False  # a lambda
    parent: "Site | None" = None
    position: int = 0

    def replaced(self, node: Node) -> Program:
        """The whole program with another node here."""
        site = self
        while site.parent:
            node, site = site.parent.node.with_child(site.position, node), site.parent
        program: Program = node
        return program

    def children(self, semantics: Semantics) -> Iterator["Site"]:
        if type(self.node) is Program:
            slots = semantics.grammar.choice(self.slot, self.node.production).slots
            lambdas = semantics.operators[self.node.production].lambdas
            for position, (child, slot) in enumerate(zip(self.node.children, slots, strict=True)):
                yield Site(child, slot, self.is_inside or position in lambdas, self, position)

    def walk(self, semantics: Semantics) -> Iterator["Site"]:
        """It and every site below it, in preorder."""
        yield self
        for child in self.children(semantics):
            yield from child.walk(semantics)


class Values(dict[int, Value]):
    """A node's value on each row, worked out when it is first asked for."""

    __slots__ = ("compute", "is_constant")

    def __init__(self, compute: Callable[[int], Value], is_constant: bool) -> None:
        self.compute, self.is_constant = compute, is_constant

    def __missing__(self, row: int) -> Value:
        value = self[row] = self[0] if row and self.is_constant else self.compute(row)
        return value


class Evaluation:
    def __init__(
        self, semantics: Semantics, rows: Sequence[Row], budget: Budget, *, remembers: bool = False
    ) -> None:
        """With `remembers`, no function of a user's is run twice on the same arguments."""
        self.semantics, self.rows, self.budget = semantics, rows, budget
        self._known: dict[object, Values] = {}
        self._meanings: dict[Production, Callable[..., Value]] = {}
        for production, operator in semantics.operators.items():
            meaning = semantics.meaning(production)
            is_kept = remembers and operator.guard and not operator.lambdas
            self._meanings[production] = lru_cache(MOST_CALLS)(meaning) if is_kept else meaning

    def of(self, program: Program) -> Values:
        if (found := self._known.get(program)) is not None:
            return found
        production, budget = program.production, self.budget
        operands = [self.operand(production, *child) for child in enumerate(program.children)]
        meaning, operator = self._meanings[production], self.semantics.operators[production]

        def compute(row: int) -> Value:
            arguments = [operand[row] for operand in operands]
            budget.work += 2
            try:
                return None if operator.strict and None in arguments else meaning(*arguments)
            except Exception:
                return None

        if len(self._known) > MOST_KNOWN:
            self._known.clear()
        budget.spend(4)
        found = self._known[program] = Values(compute, all(o.is_constant for o in operands))
        return found

    def operand(self, production: Production, position: int, node: Node) -> Values:
        """What an operator receives for a subtree, a literal, a column or a lambda."""
        if type(node) is Program and position not in self.semantics.operators[production].lambdas:
            return self.of(node)
        if (key := (production, position, node)) not in self._known:
            read, rows = self.semantics.argument(production, position, node), self.rows
            if terminal := self.semantics.grammar.terminals.get(production.slots[position]):
                is_constant = not terminal.is_column and type(node) is not tuple
                self._known[key] = Values(lambda row: read(rows[row]), is_constant)
            else:
                self.budget.spend(20 + 10 * node.size)
                self._known[key] = Values(lambda row: cache(read(rows[row])), False)
        return self._known[key]

    def fillings(self, site: Site, nodes: Sequence[Node]) -> list[Values]:
        if site.parent is None:
            return list(map(self.of, nodes))
        return [self.operand(site.parent.node.production, site.position, node) for node in nodes]

    def context(self, site: Site) -> Callable[[int, Sequence[Value]], Sequence[Value]]:
        """The whole program's results on a row, for several values at a site outside lambdas."""
        if site.parent is None:
            return lambda row, values: values
        production, children = site.parent.node
        outer, position = self.context(site.parent), site.position
        others = [self.operand(production, p, c) for p, c in enumerate(children) if p != position]
        apply = over_columns(
            self._meanings[production], self.semantics.operators[production].strict
        )

        def results(row: int, values: Sequence[Value]) -> Sequence[Value]:
            distinct = list(dict.fromkeys(values))
            self.budget.spend(4 + 0.7 * len(distinct))
            columns = [[other[row]] * len(distinct) for other in others]
            made = outer(row, apply([*columns[:position], distinct, *columns[position:]]))
            return list(map(dict(zip(distinct, made, strict=True)).__getitem__, values))

        return results
