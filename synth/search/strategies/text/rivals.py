"""The programs for one value, which agree on the examples, ranked by what they do elsewhere."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import Any, NamedTuple

from synth.language.program import Program
from synth.language.types import Row, Value
from synth.operators.columnwise import over_columns
from synth.search.ranking_features import weighed
from synth.search.strategies.text.graph import Derived, Graph, Step

CLOSE_BITS = 5  # programs that cost this much more than the best one scores are not looked at
MOST_TRIES = 300
MOST_TRIES_WHILE_WRONG = 1200
MOST_MARKERS = 6  # of those that match alike
WRONG_BITS = 120  # against a piece that is wrong on every witness


class Witness(NamedTuple):
    """A labelled row that is no example. A piece must give a part of its output."""

    row: Row
    goal: str | None  # None where the program must fail

    def allows(self, piece: Value) -> bool:
        return not self.goal if piece is None else self.goal is not None and piece in self.goal


class Rival(NamedTuple):
    cost: float
    program: Program
    values: tuple[Value, ...]  # on the witnesses, then on the unlabelled rows


class Evaluator:
    """Values on some rows, sharing the work on equal subprograms."""

    def __init__(self, graph: Graph, rows: Sequence[Row]) -> None:
        self.semantics, self.spend, self.rows = graph.problem.semantics, graph.spend, rows
        self._values: dict[Program, tuple[Value, ...]] = {}

    def values(self, program: Program) -> tuple[Value, ...]:
        if (values := self._values.get(program)) is None:
            values = self._values[program] = self._evaluate(program)
        return values

    def _evaluate(self, program: Program) -> tuple[Value, ...]:
        operator = self.semantics.operators[program.production]
        is_plain = operator.strict and not operator.lambdas and program.children
        if not (is_plain and all(isinstance(child, Program) for child in program.children)):
            self.spend(program.size * (3 + len(self.rows) * (4 if operator.lambdas else 0.5)))
            return tuple(map(self.semantics.compile(program), self.rows))
        self.spend(5 + 3 * len(self.rows))
        meaning = over_columns(self.semantics.meaning(program.production), strict=True)
        return meaning(list(map(self.values, program.children)))


class _Stream:
    """A value's programs, found lazily by cost, with one for each behaviour on the other rows."""

    def __init__(self, node: Derived, order: Iterator[int]) -> None:
        self.found: list[Rival] = []
        self.behaviours: set[tuple[Value, ...]] = set()
        self.is_busy = False
        # Each entry: a least cost, its order, a step, and which of its parent's programs to use.
        self.waiting: list[tuple[float, int, Step, int]] = [
            (step.bits + (step.parent.cost if step.parent else 0), next(order), step, 0)
            for step in node.steps
        ]
        heapq.heapify(self.waiting)

    def least_cost(self, rank: int) -> float:
        if rank < len(self.found):
            return self.found[rank].cost
        return self.waiting[0][0] if self.waiting and not self.is_busy else math.inf


class Rivals:
    def __init__(self, graph: Graph, witnesses: Sequence[Witness]) -> None:
        self.graph, self.witnesses = graph, witnesses
        self.evaluator = Evaluator(graph, [*(w.row for w in witnesses), *graph.problem.unlabelled])
        self._may_be_empty = any(not witness.goal for witness in witnesses)
        self._order = count()
        self._streams: dict[Derived, _Stream] = {}
        self._penalties: dict[tuple[Derived, tuple[Value, ...]], tuple[float, float]] = {}
        self._ranked: dict[Derived, list[Rival]] = {}

    def refresh(self) -> None:
        """Take account of the steps that the graph has gained."""
        self._streams.clear()
        self._ranked.clear()

    def least_score(self, node: Derived) -> float:
        if node not in self._ranked:
            return node.cost
        return self._ranked[node][0].cost if self._ranked[node] else math.inf

    def is_ranked(self, node: Derived) -> bool:
        return node in self._ranked

    def ranked(self, node: Derived) -> list[Rival]:
        """The best first. Their costs include the bits against them."""
        if node not in self._ranked:
            self._ranked[node] = sorted(self._scored(node), key=lambda rival: rival.cost)
        return self._ranked[node]

    def wrong_bits(self, pieces: Sequence[Value]) -> float:
        """Against a piece with these values on the witnesses."""
        wrong = len(self.witnesses) - sum(map(Witness.allows, self.witnesses, pieces))
        return WRONG_BITS * wrong / len(self.witnesses) if wrong else 0.0

    def _scored(self, node: Derived) -> Iterator[Rival]:
        stream, best, is_wrong, rank = self._stream(node), math.inf, False, 0
        for tries in range(MOST_TRIES_WHILE_WRONG):
            if stream.least_cost(rank) >= best + CLOSE_BITS or (
                tries > MOST_TRIES and not is_wrong
            ):
                return
            if rank == len(stream.found):
                self._advance(stream)
                continue
            cost, program, values = stream.found[rank]
            wrong, odd = self._penalty(node, values)
            if cost + wrong + odd < best:
                best, is_wrong = cost + wrong + odd, wrong > 0 and self._may_be_empty
            yield Rival(cost + wrong + odd, program, values)
            rank += 1

    def _penalty(self, node: Derived, values: tuple[Value, ...]) -> tuple[float, float]:
        if (node, values) not in self._penalties:
            self.graph.spend(20 + 5 * len(values))
            others = values[len(self.witnesses) :]
            expected = self.graph.expected
            odd = weighed(expected.oddness(node.values, others))
            if not self._may_be_empty:
                odd += weighed(expected.against_failing(node.values, others))
            if node.values != self.graph.problem.goal:
                odd += weighed(expected.against_piece(node.values))
            self._penalties[node, values] = self.wrong_bits(values), odd
        return self._penalties[node, values]

    def _stream(self, node: Derived) -> _Stream:
        if node not in self._streams:
            self.graph.spend(3 + len(node.steps))
            self._streams[node] = _Stream(node, self._order)
        return self._streams[node]

    def _advance(self, stream: _Stream) -> None:
        """Take up the cheapest waiting entry, which may or may not add a program."""
        self.graph.spend(8)
        cost, order, step, rank = heapq.heappop(stream.waiting)
        if isinstance(step.choice, Program):
            self._offer(stream, cost, step.choice)
        elif any(isinstance(argument, list) for argument in step.arguments):
            for extra, arguments in _markers_chosen(step.arguments):
                chosen = Step(step.bits + extra, step.parent, step.choice, arguments)
                heapq.heappush(stream.waiting, (cost + extra, next(self._order), chosen, 0))
        elif step.parent:
            parent = self._stream(step.parent)
            stream.is_busy = True  # steps may form a cycle
            if rank == len(parent.found) and parent.least_cost(rank) < math.inf:
                self._advance(parent)
            least = parent.least_cost(rank) + step.bits
            stream.is_busy = False
            if rank < len(parent.found) and least <= cost:
                self._offer(stream, cost, step.choice(parent.found[rank].program, *step.arguments))
                rank += 1
            if least < math.inf:
                heapq.heappush(stream.waiting, (max(cost, least), order, step, rank))

    def _offer(self, stream: _Stream, cost: float, program: Program) -> None:
        if (values := self.evaluator.values(program)) not in stream.behaviours:
            stream.behaviours.add(values)
            stream.found.append(Rival(cost, program, values))


def _markers_chosen(arguments: Sequence[Any]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each way to pick from the lists of markers, with its cost beyond the cheapest."""
    options = [
        [(m.cost - a[0].cost, m.program) for m in a[:MOST_MARKERS]]
        if isinstance(a, list)
        else [(0, a)]
        for a in arguments
    ]
    for chosen in product(*options):
        yield sum(extra for extra, _ in chosen), tuple(node for _, node in chosen)
