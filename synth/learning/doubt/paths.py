"""A row's path through a program: which branch, clause, limit or table entry gives its output."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from synth.language.printer import Printer
from synth.language.program import Node, Program
from synth.language.types import Row, Type, Value
from synth.learning.hypothesis import Hypothesis
from synth.operators.classifying import entry_below, entry_up_to, keyword_entry, recode_entry
from synth.operators.columnwise import Columnwise, columnwise, over_columns
from synth.operators.roles import Role
from synth.operators.semantics import Semantics, attempt

Step = tuple[int, int]
"""A deciding node's number in preorder, and the operand or table entry that it takes."""
Path = tuple[Step, ...]

VERDICT = -1  # the step that ends a rule, 1 for yes and 0 for no; or a cut that leaves nothing, 0
NUMERIC = (Type.INT, Type.NUMBER)


class Decision(NamedTuple):
    """How an operator chooses among its operands."""

    looks_at: tuple[int, ...]
    takes: Callable[..., int]  # from the values of those
    gives: tuple[int, ...] | None = None  # the operands in its value, if not just the one taken

    def is_given(self, position: int, taken: int | None) -> bool:
        return position == taken if self.gives is None else position in self.gives


def _entry(key: Value, table: tuple[tuple[Value, Value], ...]) -> int:
    return next((n for n, (listed, _) in enumerate(table) if listed == key), -1)


def _by_entry(find: Callable[..., int]) -> Decision:
    """A table of classes. A row that it fails on takes entry -1."""
    return Decision((0, 1), lambda *v: -1 if (n := attempt(find, *v)) is None else n, gives=())


DECISIONS = {
    "or_else": Decision((0,), lambda first: int(first is None)),
    "or": Decision((0,), lambda first: int(not first)),
    "minimum": Decision((0, 1), lambda a, b: int(None not in (a, b) and b < a)),
    "maximum": Decision((0, 1), lambda a, b: int(None not in (a, b) and b > a)),
    "lookup": Decision((0, 1), _entry, gives=()),
    "band_below": _by_entry(entry_below),
    "band_up_to": _by_entry(entry_up_to),
    "by_keyword": _by_entry(keyword_entry),
    "recode": _by_entry(recode_entry),
}
REWRITES = ("replace", "remove", "trim_start", "trim_end")


def _decision(node: Program, semantics: Semantics) -> Decision | None:
    """A rewrite of a word or a number is a branch in disguise: it applies to some rows only."""
    operator = semantics.operators[node.production]
    if Role.CONDITIONAL in operator.roles:
        test, then, otherwise = operator.order or range(3)
        return Decision((test,), lambda holds: then if holds else otherwise)
    if operator.guard:  # a user's function, whatever its name
        return None
    if operator.name in REWRITES and _is_spelled(node.children[1]):
        operands, rewrite = tuple(range(len(node.children))), over_columns(operator.meaning, True)
        return Decision(operands, lambda *v: int(rewrite([*zip(v)])[0] != v[0]), gives=operands)
    return DECISIONS.get(operator.name)


def _is_spelled(pattern: Node) -> bool:
    leaves = (c for n in pattern.walk() for c in n.children) if isinstance(pattern, Program) else ()
    return any(isinstance(leaf, str) and any(map(str.isalnum, leaf)) for leaf in leaves)


class Part:
    """One node of a program, in its place."""

    def __init__(
        self, hypothesis: Hypothesis, node: Program, sort: str, parts: list["Part"], bound: bool
    ) -> None:
        semantics, grammar = hypothesis.semantics, hypothesis.semantics.grammar
        self.node, self.sort, self.number = node, sort, len(parts)
        self.operator = semantics.operators[node.production]
        parts.append(self)
        slots = grammar.choice(sort, node.production).slots
        self.children = {
            n: Part(hypothesis, child, slots[n], parts, bound or n in self.operator.lambdas)
            for n, child in enumerate(node.children)
            if isinstance(child, Program)
        }
        self.bits = grammar.bits(node, sort)
        self.own_bits = self.bits - sum(child.bits for child in self.children.values())
        read = len(list(grammar.columns_read(node)))
        self.columns_read, self.reads_row = read, read > 0
        self.names_column = read > sum(child.columns_read for child in self.children.values())
        filled = zip(map(grammar.terminals.get, slots), node.children, strict=True)
        literals = [(t.code.longest, value) for t, value in filled if t and not t.is_column]
        # A terminal with a longest value lists options, such as "1 hour".
        self.is_option = any(longest for longest, _ in literals)
        self.literals = [value for longest, value in literals if longest is None]
        self.type = Type.ANY if bound else semantics.likely_type(sort)
        self.decision = _decision(node, semantics) if self.reads_row and not bound else None
        roles = set(self.operator.roles if self.reads_row and not bound else ())
        roles = set() if self.operator.guard else roles
        self.has_classes = bool(roles & {Role.BANDS, Role.CLASSES})
        self.is_keyed = Role.KEYED in roles
        is_list = bool(roles & {Role.WORD_LIST, Role.CHARACTER_LIST})
        self.lists_words = is_list or (self.has_classes and self.operator.name == "by_keyword")

    @property
    def takes_whole_cell(self) -> bool:
        """Whether it is a table of classes that looks at a cell as it stands, and at all of it."""
        return (
            self.has_classes
            and self.children[0].names_column
            and self.children[0].type is Type.TEXT
        )


class Visit(NamedTuple):
    part: Part
    is_test: bool  # it only decides, and is no part of the output


class Quantity(NamedTuple):
    """A number that the program takes from the row, and then computes with or compares."""

    name: str
    value: Callable[[Row], int | Decimal | None]
    values: Columnwise  # the same on many rows


class Tracer:
    def __init__(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis
        self.parts: list[Part] = []
        start = hypothesis.semantics.grammar.start
        self.root = Part(hypothesis, hypothesis.program, start, self.parts, bound=False)
        self.is_rule = hypothesis.notation.type is Type.BOOL
        self.has_decisions = self.is_rule or any(part.decision for part in self.parts)
        self._trace = self._tracing(self.root)
        self.visits = cache(self._visits)
        self.quantities = cache(self._quantities)
        self.shape_matters = cache(self._shape_matters)

    def path(self, row: Row, output: str) -> Path:
        steps: list[Step] = []
        if self._trace:
            self._trace(row, steps)
        if self.is_rule:
            steps.append((VERDICT, int(bool(self.hypothesis.notation.read(output)))))
        elif not output and not self.is_constant(tuple(steps)):
            steps.append((VERDICT, 0))
        return tuple(steps)

    def is_constant(self, path: Path) -> bool:
        """Whether every row on the path gets one output: it is a class, and is not computed."""
        outputs = (part for part, is_test in self.visits(path) if not is_test)
        return self.is_rule or not any(part.names_column for part in outputs)

    def kin(self, path: Path) -> Path:
        """What the paths share that differ only in the entries that they take."""
        return tuple((n, k) for n, k in path if k < 0 or n < 0 or not self.parts[n].has_classes)

    def finds_nothing(self, path: Path) -> bool:
        """Whether it is taken for want of a key, or gives nothing for want of a match."""
        visits = self.visits(path)
        given = [part for part, is_test in visits if not is_test]
        is_fallback = any(Role.FALLBACK in part.operator.roles for part in given)
        is_empty = is_fallback and given[-1].literals == [""]
        return is_empty or any(part.is_keyed and is_test for part, is_test in visits)

    def _shape_matters(self, path: Path) -> bool:
        """Not where only a table reads the row, whose words are checked, or only a key does."""
        visits = self.visits(path)
        readers = [part for part, _ in visits if part.names_column]
        whole = (p for p, is_test in visits if p.takes_whole_cell or (p.is_keyed and not is_test))
        return not (readers and {part.children.get(0) for part in whole}.issuperset(readers))

    def text(self, part: Part) -> str:
        return Printer(self.hypothesis.semantics.grammar).text(part.node, part.node.production.rule)

    def _tracing(self, part: Part) -> Callable[[Row, list[Step]], None] | None:
        """A function that adds the steps of a subtree; None where it has no decision."""
        inner = {n: t for n, child in part.children.items() if (t := self._tracing(child))}
        decision, semantics, node = part.decision, self.hypothesis.semantics, part.node
        if not decision and len(inner) < 2:
            return next(iter(inner.values()), None)
        looked_at = decision.looks_at if decision else ()
        operands = [semantics.argument(node.production, n, node.children[n]) for n in looked_at]

        def trace(row: Row, steps: list[Step]) -> None:
            taken = decision.takes(*[operand(row) for operand in operands]) if decision else 0
            if decision:
                steps.append((part.number, taken))
            for position, trace_child in inner.items():
                if not decision or position == taken or position in looked_at:
                    trace_child(row, steps)

        return trace

    def _visits(self, path: Path) -> list[Visit]:
        """The nodes that a row on this path runs, in preorder."""
        taken = dict(path)

        def visit(part: Part, is_test: bool) -> Iterator[Visit]:
            yield Visit(part, is_test)
            decision = part.decision
            for position, child in part.children.items():
                if decision is None or decision.is_given(position, taken.get(part.number)):
                    yield from visit(child, is_test)
                elif position in decision.looks_at and not (decision.gives == () and position):
                    yield from visit(child, True)

        return list(visit(self.root, False))

    def _quantities(self, path: Path) -> list[Quantity]:
        """The numbers as they are read, and both sides of each comparison."""
        found: dict[Program, Part] = {}
        for part, _ in self.visits(path):
            for child in part.children.values():
                is_read = not any(map(_is_number, child.children.values()))
                is_compared = part.type is Type.BOOL or part.has_classes
                is_used = is_compared or (is_read and part.type in NUMERIC)
                if _is_number(child) and is_used:
                    found.setdefault(child.node, child)
        semantics = self.hypothesis.semantics
        return [
            Quantity(self.text(part), semantics.compile(node), columnwise(semantics, node))
            for node, part in found.items()
        ]


def _is_number(part: Part) -> bool:
    return part.type in NUMERIC and part.reads_row
