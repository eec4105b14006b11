"""Values derived from the inputs, merged where they agree on the examples.

Every way to derive a value is kept, since those that agree here may differ on other rows.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, cast

from synth.language.grammar import NEVER, Choice
from synth.language.program import Program
from synth.language.types import Value
from synth.search.plausibility import Expectations
from synth.search.problem import Problem
from synth.search.sketches import column
from synth.search.strategies.text.markers import Kind, Marker, MarkerFinder, Spans, spans_of
from synth.search.strategies.text.targets import ALREADY_A_PART, USELESS, Target, core, separators
from synth.search.strategies.text.vocabulary import vocabulary_of

LONGEST_CELL = 5000  # longer cells are not searched
LEAST_STEP = 7  # about the fewest bits that deriving one value from another takes
STEP_WORK = 3


class Step(NamedTuple):
    """One way to derive a value: `choice(parent, *arguments)`, or a whole program."""

    bits: int  # beyond the parent's
    parent: "Derived | None"
    choice: Choice | Program
    arguments: tuple[Any, ...] = ()  # a list stands for any of its markers, the cheapest first


class Derived:
    __slots__ = ("children", "cost", "depth", "steps", "values")

    def __init__(self, values: tuple[Value, ...], depth: int) -> None:
        self.values, self.depth = values, depth
        self.cost = NEVER
        self.steps: list[Step] = []
        self.children: list[tuple[Derived, int]] = []

    def lower_cost(self, cost: int) -> None:
        if cost < self.cost:
            self.cost = cost
            for child, bits in self.children:
                child.lower_cost(cost + bits)

    def cheapest(self) -> Program:
        step = min(
            self.steps, key=lambda step: step.bits + (step.parent.cost if step.parent else 0)
        )
        if step.parent is None:
            return cast("Program", step.choice)
        arguments = (a[0].program if isinstance(a, list) else a for a in step.arguments)
        return cast("Choice", step.choice)(step.parent.cheapest(), *arguments)


class Matches(NamedTuple):
    """Markers that match alike in one value."""

    markers: list[Marker]
    spans: tuple[Spans, ...]  # on each example

    @property
    def has_literal(self) -> bool:
        return any(marker.kind is Kind.LITERAL for marker in self.markers)


Expansion = Callable[["Graph", Derived], Iterator[None] | None]


class Graph:
    """The first example leads: a step is tried on the others only if it is of use there."""

    def __init__(self, problem: Problem, on_text: Callable[["Graph", Derived], None]) -> None:
        """`on_text` is told of each new text, to schedule what may be derived from it."""
        self.problem, self.spend = problem, problem.budget.spend
        self.vocabulary = vocabulary_of(problem.semantics, problem.sort)
        self.offered = self.vocabulary.offered
        self.expected = Expectations(problem.rows, problem.unlabelled)
        self.sources = list(self._sources())
        inputs = [[values[row] for _, values in self.sources] for row in range(len(problem.rows))]
        self.spend(sum(60 + 4 * len(cell) for row in inputs for cell in row))
        self.targets = list(map(Target, inputs, problem.goal))
        self.separators = separators(problem.goal)
        self.finder = MarkerFinder(problem, self.vocabulary, self.expected)
        self.markers = self.finder.find(inputs, self.targets)
        self.parts: list[Derived] = []
        """The texts that are, on every example, a part of the output."""
        self._on_text = on_text
        self._known: dict[tuple[Value, ...], Derived] = {}
        self._useless: set[tuple[Value, ...]] = set()
        self._agenda: list[tuple[int, int, Expansion, Derived]] = []
        self._order = count()

    def add_program(self, program: Program, values: tuple[Value, ...], depth: int) -> None:
        bits = self.vocabulary.bits(program, self.vocabulary.sort)
        self._add(values, Step(bits, None, program), depth)

    def derive(
        self, values: tuple[Value, ...], parent: Derived, choice: Choice, *arguments: Any
    ) -> Derived | None:
        """Record that an operator gives these values. None if they are of no use.

        Arguments may be programs, literals, or lists of markers.
        """
        self.spend(1 + len(values) / 2)
        if values == parent.values or not (values in self._known or self._is_of_use(values)):
            return None
        bits, filled = choice.bits, []
        for slot, argument in zip(choice.slots[1:], arguments, strict=True):
            node = argument
            if type(argument) is list:
                bits += argument[0].cost
            elif type(argument) is Program:
                bits += self.vocabulary.bits(argument, slot)
            else:
                own, node = self.vocabulary.write(slot, argument)
                bits += own
            filled.append(node)
        return self._add(values, Step(bits, parent, choice, tuple(filled)), parent.depth + 1)

    def _is_of_use(self, values: tuple[Value, ...]) -> bool:
        if type(values[0]) is not str:
            return None not in values
        if values not in self._useless:
            self.spend(2 * STEP_WORK * len(values))
            if None not in values and (self.is_piece(values) or self.delay(values) < USELESS):
                return True
            self._useless.add(values)
        return False

    def delay(self, values: Sequence[str]) -> int:
        """How much later than its cost a text should be taken further."""
        delays = [d for d in map(Target.delay, self.targets, values) if d != ALREADY_A_PART]
        return max(delays) if delays else ALREADY_A_PART if self.is_piece(values) else USELESS

    def is_piece(self, values: Sequence[str]) -> bool:
        """Whether a text is a likely piece of the outputs, in some case. Constants are not."""
        if not all(map(Target.has_between_seams, self.targets, values)):
            return False
        first = values[0]
        is_mark = first.isascii() and not core(first)[:1].isalnum() and len(set(values)) == 1
        return not is_mark or first == self.problem.goal[0]

    def _add(self, values: tuple[Value, ...], step: Step, depth: int) -> Derived | None:
        if step.bits >= NEVER:
            return None
        self.spend(STEP_WORK)
        parent = step.parent
        node = known = self._known.get(values)
        if node is None:
            node = self._known[values] = Derived(values, depth)
        node.steps.append(step)
        node.lower_cost(step.bits + (parent.cost if parent else 0))
        if parent:
            parent.children.append((node, step.bits))
        if known is None and all(type(value) is str for value in values):
            self.spend(2 * STEP_WORK * len(values))
            if any(values) and self.is_part(values):
                self.parts.append(node)
            self._on_text(self, node)
        return node

    def is_part(self, values: Sequence[str]) -> bool:
        return all(map(str.__contains__, self.problem.goal, values))

    def is_part_in_any_case(self, values: Sequence[str]) -> bool:
        pairs = zip(values, self.targets, strict=True)
        return all(value.casefold() in target.folded for value, target in pairs)

    def matches(self, node: Derived) -> list[Matches]:
        """The markers that occur in a text on some example. Sequences serve only near the top."""
        groups: dict[tuple[Spans, ...], list[Marker]] = {}
        markers = [m for m in self.markers if m.kind is not Kind.SEQUENCE or node.depth < 2]
        self.spend(len(markers) * sum(2 + len(text) / 20 for text in node.values))
        for marker in markers:
            groups.setdefault(tuple(map(spans_of, node.values, marker.patterns)), []).append(marker)
        return [Matches(markers, spans) for spans, markers in groups.items() if any(spans)]

    def schedule(self, expansion: Expansion, node: Derived, delay: int) -> None:
        heapq.heappush(self._agenda, (node.cost + delay, next(self._order), expansion, node))

    def expand_next(self, most_bits: float, deepest: float) -> Iterator[None] | None:
        """Start the most promising expansion within the limits; None if there is none left."""
        while self._agenda:
            _, _, expansion, node = heapq.heappop(self._agenda)
            if node.cost + LEAST_STEP <= most_bits and node.depth <= deepest:
                return expansion(self, node) or iter(())
        return None

    def _sources(self) -> Iterator[tuple[Program, tuple[str, ...]]]:
        """The columns; or, inside a lambda, its item."""
        names, vocabulary = self.problem.grammar.columns.names, self.vocabulary
        if len(self.problem.rows[0]) > len(names) and "item" in self.offered:
            programs: list[Program | None] = [self.offered["item"]()]
        else:
            programs = [vocabulary.write(vocabulary.sort, column(name)).node for name in names]
        for program in filter(None, programs):
            values = self.problem.values(program)
            if all(isinstance(value, str) and len(value) <= LONGEST_CELL for value in values):
                yield program, values
