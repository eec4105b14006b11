"""Programs for a few exact examples: derive values from the inputs, and join those that fit."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.language.types import Type
from synth.operators.declaration import DECLARED
from synth.search.problem import Problem
from synth.search.strategies import dates_and_numbers
from synth.search.strategies.text import cuts, positions, rewrites, structures
from synth.search.strategies.text.graph import Derived, Graph
from synth.search.strategies.text.masks import masks
from synth.search.strategies.text.paths import Paths
from synth.search.strategies.text.repetition import BodySearch, Repetition
from synth.search.strategies.text.rivals import Rivals, Witness
from synth.search.strategies.text.targets import USELESS, can_be_copied

FIRST_ROUND = 15_000  # work; each later round has twice that of all before it
DEEPEST = 4
FINISHED = DEEPEST + 1  # the depth of a piece that is taken as it is
SPLIT_DELAY, SUBSTITUTE_DELAY, COUNT_DELAY = 12, 8, 8
SLICES, SLICE_DELAY = ("prefix", "suffix", "slice_text"), 6
RIVAL_BITS = 4  # how far past the best score the graph is still grown


class Deduction:
    def __init__(
        self, problem: Problem, witnesses: Sequence[Witness], find_body: BodySearch
    ) -> None:
        self.problem = problem
        self.graph = Graph(problem, self._on_text)
        self.rivals = Rivals(self.graph, witnesses)
        is_in_lambda = len(problem.rows[0]) > len(problem.grammar.columns.names)
        self.repetition = None if is_in_lambda else Repetition(self.graph, find_body)
        self.best_score = math.inf
        self.work = 0
        """Its own work. The budget's also counts the strategies that run in between."""
        self._is_copied = can_be_copied(self.graph.targets)
        self._proposers = [] if is_in_lambda else list(self._start_proposers(find_body))

    def programs(self, work: float, ceiling: Callable[[], int]) -> Iterator[Program | None]:
        """Ever better programs with their rivals, until the work is done or none can be better."""
        budget, steps = self.problem.budget, self._rounds(work, ceiling)
        before = budget.work
        for program in steps:
            self.work += budget.work - before
            yield program
            before = budget.work

    def _rounds(self, work: float, ceiling: Callable[[], int]) -> Iterator[Program | None]:
        for program, values in self.graph.sources:
            self.graph.add_program(program, values, depth=0)
        is_growing = True
        while is_growing and self.work < work:
            end = min(self.work + max(FIRST_ROUND, 2 * self.work), work)
            is_growing = yield from self._grow(end, ceiling)
            self.rivals.refresh()
            paths = Paths(self.graph, self.rivals)
            for found in paths.best():
                if found and found[0] <= self.best_score:
                    self.best_score = found[0]
                    yield from filter(self._is_well_formed, paths.programs(found[1]))
                    for rival in paths.detours(found[1]) if self.problem.unlabelled else ():
                        yield rival if rival and self._is_well_formed(rival) else None
                yield None

    def _grow(self, end: float, ceiling: Callable[[], int]) -> Generator[None, None, bool]:
        """Expand and listen to proposers in turn. The result tells whether more may come."""
        proposing = 0
        started = self.work
        while self.work < end:
            if self._proposers and 2 * proposing <= self.work - started:
                before = self.work
                self._listen()
                yield None
                proposing += self.work - before + 1
                continue
            most_bits = min(self.best_score + RIVAL_BITS, ceiling())
            # Where something else has to explain the outputs, only the inputs are taken apart.
            is_shallow = not self._is_copied and not self._proposers
            expansion = self.graph.expand_next(most_bits, 1 if is_shallow else DEEPEST)
            if expansion is None and not self._proposers:
                return False
            if expansion is None:
                proposing = 0
            yield from expansion or ()
            yield None
        return True

    def _listen(self) -> None:
        proposer = self._proposers.pop(0)
        self.problem.budget.spend(2)
        for program in proposer:
            self._proposers.append(proposer)
            if program:
                values = self.problem.values(program)
                if all(isinstance(v, str) for v in values) and self.graph.is_part_in_any_case(
                    values
                ):
                    self.graph.add_program(program, values, FINISHED)
                    self._is_copied = True
            return

    def _start_proposers(self, find_body: BodySearch) -> Iterator[Iterator[Program | None]]:
        """Sources of pieces that are not derived here."""
        for strategy in dates_and_numbers.PIECES:
            if strategy.suits(self.problem):
                yield strategy.start(self.problem)
        yield masks(self.graph, find_body)
        yield structures.filled_cells(self.graph)
        operators = self.problem.semantics.operators.values()
        has_own = any(DECLARED.get(operator.name) is not operator for operator in operators)
        if has_own or not self.graph.markers:
            yield self._bank_pieces()

    def _bank_pieces(self) -> Iterator[Program | None]:
        """For operators that nothing is known about, whatever the bank finds."""
        bank, sort, level = self.problem.bank, self.graph.vocabulary.sort, 0
        while level <= self.best_score and bank.step(sort):
            while level <= bank.level(sort):
                for entry in bank.entries(sort, level):
                    self.graph.spend(1)
                    if isinstance(lead := entry.values[0], str) and lead in self.problem.goal[0]:
                        yield entry.program
                level += 1
            yield None

    def _is_well_formed(self, program: Program) -> bool:
        return self.graph.vocabulary.bits(program, self.problem.sort) < NEVER

    def _on_text(self, graph: Graph, node: Derived) -> None:
        """Finish a new text if it is nearly a part of the output, and plan to take it further."""
        choice = node.steps[0].choice
        operator = self.problem.semantics.operators[choice.production].name
        if operator in (*rewrites.CASES, "int_text"):
            return
        if any(node.values) and graph.is_part_in_any_case(node.values):
            rewrites.change_case(graph, node)
            if not operator.startswith("pad"):
                rewrites.pad(graph, node)
        if self.repetition and node.depth <= 2:
            self.repetition.chunk(node)
        delay = graph.delay(node.values) + SLICE_DELAY * (operator in SLICES)
        if node.depth == 0:
            self._plan_input(node, is_useful=delay < USELESS)
        elif delay < USELESS:
            graph.schedule(_take_apart, node, delay)
            if self.repetition and node.depth == 1:
                is_initials = graph.targets[0].abbreviates(node.values[0])
                graph.schedule(
                    self.repetition.split, node, delay + 2 * SPLIT_DELAY * (not is_initials)
                )

    def _plan_input(self, node: Derived, *, is_useful: bool) -> None:
        graph = self.graph
        counts = positions.may_count(graph)
        if is_useful or any(target.seeds for target in graph.targets[:1]):
            graph.schedule(_take_apart, node, 0)
            graph.schedule(rewrites.substitute, node, SUBSTITUTE_DELAY)
        if is_useful and len(graph.sources) > 1 and self.problem.columns(Type.INT):
            graph.schedule(positions.cut_at_columns, node, COUNT_DELAY)
        if counts:
            graph.schedule(positions.count_in_text, node, COUNT_DELAY)
        if self.repetition and (is_useful or counts):
            graph.schedule(self.repetition.split, node, SPLIT_DELAY)
            for cased in rewrites.in_the_outputs_case(graph, node):  # for `unique` and `sort`
                graph.schedule(self.repetition.split, cased, 0)


def _take_apart(graph: Graph, node: Derived) -> None:
    lead = graph.targets[0]
    is_whole = not node.depth or lead.regroups(node.values[0])
    anchors = lead.anchors(node.values[0], lead.fine_seeds if is_whole else lead.seeds)
    graph.spend(20 + 2 * len(anchors.starts))
    matches = graph.matches(node)
    if not node.depth:
        cuts.cut_between(graph, node, matches, lead.anchors(node.values[0], lead.strong))
    if node.depth <= 1:
        structures.read_keys(graph, node)
    for found in matches:
        cuts.cut_at_matches(graph, node, found, anchors)
        rewrites.rewrite_matches(graph, node, found)
    cuts.cut_at_positions(graph, node, anchors)
    rewrites.rewrite_whole(graph, node)
