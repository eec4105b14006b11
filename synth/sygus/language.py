"""A task's grammar in the engine's own terms, and programs written back in the file's.

Helpers and nested productions are spelled out in built-in operators, over rules of one free
choice and terminals of one literal, so that every strategy and the kernel apply to them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from synth.language import codes
from synth.language.grammar import Grammar, offered
from synth.language.notation import DEFAULT_WIDTH
from synth.language.program import Node, Production, Program
from synth.language.syntax import Syntax
from synth.language.terminals import Columns, Terminal
from synth.language.types import READERS, Type
from synth.operators.declaration import DECLARED, Operator
from synth.operators.semantics import Semantics
from synth.sygus.expressions import (
    Call,
    Expression,
    Hole,
    evaluator,
    for_kernel,
    walk,
    without_guessing,
)
from synth.sygus.task import Alternative, Gap, Task
from synth.sygus.terms import Term, show
from synth.sygus.theory import BOOL, INT, TEXT, Literal

PARTIAL_OPERATORS = ("int_div", "int_mod")


class NodeGrammar(Grammar):
    """Every written node costs the same bits, so the shortest program is the smallest term."""

    def __init__(
        self,
        syntax: Syntax,
        columns: Columns,
        terminals: Mapping[str, Terminal],
        nodes: Mapping[Production, int],
    ) -> None:
        self._given, self._nodes = terminals, nodes
        self._node_bits = max(codes.index_bits(max(map(len, offered(syntax).values()))), 1)
        super().__init__(syntax, columns)

    def fill_terminal(self, name: str, pattern: str, keywords: frozenset[str]) -> Terminal:
        return self._given[name]

    def code_lengths(self, productions: Sequence[Production]) -> dict[Production, int]:
        return {p: self._node_bits * self._nodes[p] for p in productions}


class Language:
    def __init__(self, task: Task) -> None:
        self._theory = task.expander.theory
        self._terminals: dict[str, Terminal] = {}
        self._nodes: dict[Production, int] = {}
        self._operators: dict[Production, Operator] = {}
        self._written: dict[Production, tuple[Alternative, Expression]] = {}
        for rule, alternatives in task.rules.items():
            for alternative in alternatives:
                self._add(rule, alternative)
        operators = self._operators
        self.is_partial = any(self._is_partial(a) for rule in task.rules.values() for a in rule)
        """Whether a term may have no value that SMT-LIB fixes."""
        if self.is_partial:
            operators = {p: without_guessing(operator) for p, operator in operators.items()}
        patterns = dict.fromkeys(self._terminals, "")
        syntax = Syntax("sygus", self._usable(), patterns, start=next(iter(task.rules)))
        columns = Columns(tuple(task.parameters), task.parameters)
        grammar = NodeGrammar(syntax, columns, self._terminals, self._nodes)
        self.semantics = Semantics(grammar, operators, self._theory.width or DEFAULT_WIDTH)

    def write(self, program: Program) -> tuple[str, int]:
        """The program as a term of the file's grammar, and that term's number of nodes."""
        alternative, expression = self._written[program.production]
        fillings = dict(_fillings(expression, program))
        parts = [self._write_gap(gap, fillings[n]) for n, gap in enumerate(alternative.gaps)]
        size = _count_nodes(alternative.pattern, lambda hole: parts[hole.number][1])
        return _fill(alternative.pattern, lambda hole: parts[hole.number][0]), size

    def _write_gap(self, gap: Gap, node: Node) -> tuple[str, int]:
        if gap.rule:
            return self.write(node)
        if gap.variables is not None:
            return node, 1
        return self._theory.write_literal(node, gap.type), 1 + (gap.type is INT and node < 0)

    def _usable(self) -> tuple[Production, ...]:
        """The productions, less those that mention a rule with none."""
        productions = tuple(self._nodes)
        while True:
            known = {*self._terminals, *(p.rule for p in productions)}
            kept = tuple(p for p in productions if known.issuperset(p.slots))
            if kept == productions:
                return kept
            productions = kept

    def _is_partial(self, alternative: Alternative) -> bool:
        calls = (part for part in walk(alternative.expression) if isinstance(part, Call))
        return any(call.operator.name in PARTIAL_OPERATORS for call in calls)

    def _add(self, rule: str, alternative: Alternative) -> None:
        pattern, gaps, _ = alternative
        slots = [self._slot(gap) for gap in gaps]
        if isinstance(pattern, Hole) and gaps[0].rule:
            self._nodes[Production("", rule, (None,), (slots[0],))] = 0
            return
        if any(gap.variables == () for gap in gaps):
            return
        name = _fill(pattern, lambda hole: slots[hole.number])
        call = self._as_call(name, alternative)
        production = self._production(rule, name, call, self._arguments(call, slots))
        self._nodes[production] = _count_nodes(pattern, lambda hole: not gaps[hole.number].rule)
        self._written[production] = alternative, call

    def _as_call(self, name: str, alternative: Alternative) -> Call:
        """An expression with an operator on top, in which each hole stands once."""
        pattern, gaps, expression = alternative
        if isinstance(expression, Literal) and expression.type is BOOL and not gaps:
            return Call(DECLARED[str(expression.value).lower()], (), BOOL)
        if isinstance(pattern, Hole) or (isinstance(expression, Literal) and not gaps):
            return Call(DECLARED["leaf"], (expression,), expression.type)
        holes = tuple(Hole(number, gap.type) for number, gap in enumerate(gaps))
        used = sorted(part for part in walk(expression) if isinstance(part, Hole))
        if isinstance(expression, Call) and tuple(used) == holes:
            return expression
        run = evaluator(expression, self._theory.width)
        takes = tuple(hole.type for hole in holes)
        whole = Operator(
            f"defined:{name}",
            lambda *values: run(values),
            takes,
            expression.type,
            strict=False,
            kernel=for_kernel(expression),
        )
        return Call(whole, holes, expression.type)

    def _production(self, rule: str, name: str, call: Call, filled: tuple[str, ...]) -> Production:
        production = Production(call.operator.name, rule, (name, *[None] * len(filled)), filled)
        self._operators[production] = call.operator
        return production

    def _arguments(self, call: Call, slots: Sequence[str]) -> tuple[str, ...]:
        return tuple([self._argument(argument, slots) for argument in call.arguments])

    def _argument(self, expression: Expression, slots: Sequence[str]) -> str:
        """The rule or terminal that stands for a part of a production."""
        if isinstance(expression, Hole):
            return slots[expression.number]
        if isinstance(expression, Literal):
            name = f"literal {self._theory.write_literal(*expression)}"
            return self._terminal(name, expression.type, codes.ChoiceCode([expression.value]))
        inner = self._arguments(expression, slots)
        rule = show((expression.operator.name, *inner))
        self._nodes[self._production(rule, rule, expression, inner)] = 0
        return rule

    def _slot(self, gap: Gap) -> str:
        if gap.rule:
            return gap.rule
        if gap.variables is None:
            return self._terminal(f"any {gap.type}", gap.type, self._constants(gap.type))
        name = f"variable {' '.join(gap.variables)}"
        code = codes.ChoiceCode(gap.variables)
        self._terminals[name] = Terminal(gap.type, code, "", str, str, is_column=True)
        return name

    def _terminal(self, name: str, kind: Type, code: codes.Code) -> str:
        spell = partial(self._theory.write_literal, kind=kind)
        self._terminals[name] = Terminal(kind, code, "", spell, READERS[kind])
        return name

    def _constants(self, kind: Type) -> codes.Code:
        known = {TEXT: codes.TEXTS, INT: codes.INTEGERS, BOOL: codes.ChoiceCode([False, True])}
        return known.get(kind) or _NarrowWords(self._theory.width or DEFAULT_WIDTH)


class _NarrowWords(codes.WordCode):
    """Only the words that fit in a width."""

    def __init__(self, width: int) -> None:
        self.WIDEST = width
        self.longest = codes.gamma_bits(width + 1) + width - 1


def _fillings(expression: Expression, node: Node) -> Iterator[tuple[int, Node]]:
    """What the program has in each hole of the expression that it was built from."""
    if isinstance(expression, Hole):
        yield expression.number, node
    elif isinstance(expression, Call):
        for argument, child in zip(expression.arguments, node.children, strict=True):
            yield from _fillings(argument, child)


def _fill(pattern: Term, filling: Callable[[Hole], str]) -> str:
    if isinstance(pattern, Hole):
        return filling(pattern)
    if isinstance(pattern, str):
        return pattern
    return f"({' '.join([_fill(part, filling) for part in pattern])})"


def _count_nodes(pattern: Term, in_hole: Callable[[Hole], Any]) -> int:
    if isinstance(pattern, Hole):
        return int(in_hole(pattern))
    if isinstance(pattern, str) or pattern[0] == "_":
        return 1
    return 1 + sum(_count_nodes(part, in_hole) for part in pattern[1:])
