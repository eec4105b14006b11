"""Runs a changed program a row at a time, from the change up, on the values that the rest has."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from synth.language.program import Node, Production, Program
from synth.language.types import Row, Value
from synth.operators.columnwise import over_columns
from synth.operators.semantics import Semantics
from synth.search.bank import Vector
from synth.search.budget import Budget
from synth.search.local.moves import Site

MOST_KNOWN, MOST_CALLS = 40_000, 200_000

Step = Callable[[int, Value], Value]
"""A node's value on a row, given one child's."""


class Known(NamedTuple):
    node: Node  # held, so that its identity is not reused
    values: Vector
    is_constant: bool


class Evaluation:
    def __init__(
        self, semantics: Semantics, rows: Sequence[Row], budget: Budget, *, remembers: bool
    ) -> None:
        """With `remembers`, no test of a user's is run twice on the same arguments."""
        self.semantics, self.rows, self.budget = semantics, rows, budget
        self.calls = 0
        self._known: dict[int, Known] = {}
        self._operands: dict[tuple[object, ...], Known] = {}
        self._meanings: dict[Production, Callable[..., Value]] = {}
        for production, operator in semantics.operators.items():
            meaning = semantics.meaning(production)
            is_worthwhile = remembers and operator.guard and not operator.lambdas
            self._meanings[production] = (
                lru_cache(MOST_CALLS)(meaning) if is_worthwhile else meaning
            )

    def known(self, node: Program) -> Known:
        if (found := self._known.get(id(node))) is None:
            operands = self._operands_of(node)
            is_constant = all(operand.is_constant for operand in operands)
            strict = self.semantics.operators[node.production].strict
            apply = over_columns(self._meanings[node.production], strict)
            if not operands:
                values = (self.semantics.compile(node)(self.rows[0]),) * len(self.rows)
            elif is_constant:
                values = apply([operand.values[:1] for operand in operands]) * len(self.rows)
            else:
                values = apply([operand.values for operand in operands])
            self.budget.spend(8 + 1.5 * len(self.rows) * (not is_constant))
            if len(self._known) > MOST_KNOWN:
                self._known.clear()
            found = self._known[id(node)] = Known(node, values, is_constant)
        return found

    def changed(self, site: Site, node: Node) -> Callable[[int], Value]:
        """The whole program's value on a row, were this node at the site."""
        while site.parent and (
            site.is_inside or type(node) is not Program or self.known(site.parent.node).is_constant
        ):
            node, site = site.parent.node.with_child(site.position, node), site.parent
        operands, before = self._operands_of(node), self.known(site.node).values
        own, first = None, operands[0].values if operands else ()
        if id(node) in self._known or all(operand.is_constant for operand in operands):
            first = self.known(node).values
        else:
            own = self._step(node, 0)
        path: list[tuple[Step, Vector]] = []
        while site.parent:
            path.append((self._step(site.parent.node, site.position), before))
            before, site = self.known(site.parent.node).values, site.parent

        def evaluate(row: int) -> Value:
            value = own(row, first[row]) if own else first[row]
            for step, below in path:
                if value == below[row]:
                    return before[row]
                value = step(row, value)
                self.calls += 1
            return value

        return evaluate

    def _step(self, node: Program, position: int) -> Step:
        strict = self.semantics.operators[node.production].strict
        columns = [operand.values for operand in self._operands_of(node)]
        return partial(_stepped, self._meanings[node.production], strict, columns, position)

    def _operands_of(self, node: Program) -> list[Known]:
        lambdas = self.semantics.operators[node.production].lambdas
        return [
            self.known(child)
            if type(child) is Program and position not in lambdas
            else self._argument(node.production, position, child)
            for position, child in enumerate(node.children)
        ]

    def _argument(self, production: Production, position: int, child: Node) -> Known:
        """A literal, a column or a lambda."""
        if (key := (production, position, child)) not in self._operands:
            if len(self._operands) > MOST_KNOWN // 8:
                self._operands.clear()
            values = map(self.semantics.argument(production, position, child), self.rows)
            terminal = self.semantics.grammar.terminals.get(production.slots[position])
            is_constant = bool(terminal and not terminal.is_column and type(child) is not tuple)
            self._operands[key] = Known(
                child, tuple(values if terminal else map(cache, values)), is_constant
            )
            self.budget.spend(len(self.rows) * (0.5 if terminal else 8))
        return self._operands[key]


def _stepped(
    meaning: Callable[..., Value],
    strict: bool,
    columns: Sequence[Vector],
    position: int,
    row: int,
    value: Value,
) -> Value:
    arguments = [column[row] for column in columns]
    arguments[position] = value
    try:
        return None if strict and None in arguments else meaning(*arguments)
    except Exception:
        return None
