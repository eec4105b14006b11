"""Concatenation, as a shortest path from the start of every output to its end."""

import heapq
import math
import re
from collections.abc import Iterator
from itertools import count, islice
from operator import add
from os.path import commonprefix

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.search.ranking_features import weighed
from synth.search.strategies.text.graph import Derived, Graph
from synth.search.strategies.text.rivals import Rivals

Offsets = tuple[int, ...]
Piece = Derived | str  # a derived value, or a constant

MOST_VISITS = 1500
MOST_RANKED = 40  # pieces whose programs are ranked, in one search for a path
MOST_RIVALS = 3  # for each piece
RIVAL_BITS = 10
MOST_DETOURS = 3


class Paths:
    """The paths through the parts that a graph holds now."""

    def __init__(self, graph: Graph, rivals: Rivals) -> None:
        self.graph, self.rivals, self.vocabulary = graph, rivals, graph.vocabulary
        self.goal: tuple[str, ...] = graph.problem.goal
        self.end = tuple(map(len, self.goal))
        self._starting: dict[int, list[Derived]] = {}  # by offset in the leading output
        self._edges: dict[Offsets, list[tuple[Piece, Offsets]]] = {}
        self._constants: dict[str, float] = {}
        for part in graph.parts:
            graph.spend(3)
            start = self.goal[0].find(part.values[0])
            while start >= 0:
                self._starting.setdefault(start, []).append(part)
                start = self.goal[0].find(part.values[0], start + 1)

    def best(self, copied: range = range(0)) -> Iterator[tuple[float, list[Piece]] | None]:
        """The best path and its score, if there is one, after some Nones.

        No constant covers the `copied` offsets of the leading output. A piece counts for its bits
        until it lies on a shortest path. Only then are its programs ranked, which may make it
        dearer and another path shorter.
        """
        ranked = 0
        while found := self._shortest(copied, only_ranked=ranked >= MOST_RANKED):
            new = [p for p in found[1] if isinstance(p, Derived) and not self.rivals.is_ranked(p)]
            if not new:
                yield found
                return
            for piece in new:
                self.rivals.ranked(piece)
                ranked += 1
                yield None

    def programs(self, path: list[Piece]) -> Iterator[Program]:
        """The path's best program, then those with a close rival in place of one piece."""
        options = [self._options(piece) for piece in path]
        best = [programs[0] for programs in options]
        yield self.vocabulary.concatenate(best)
        for place, programs in enumerate(options):
            for rival in programs[1:]:
                yield self.vocabulary.concatenate([*best[:place], rival, *best[place + 1 :]])

    def detours(self, path: list[Piece]) -> Iterator[Program | None]:
        """For each word or number in the path's constants, the best program that copies it."""
        for word in islice(_spelled_words(path), MOST_DETOURS):
            for found in self.best(word):
                yield found and next(self.programs(found[1]))

    def _options(self, piece: Piece) -> list[Program]:
        if isinstance(piece, str):
            return [self.vocabulary.write(self.vocabulary.sort, piece)[1]]
        ranked = self.rivals.ranked(piece)[: MOST_RIVALS + 1]
        return [rival.program for rival in ranked if rival.cost <= ranked[0].cost + RIVAL_BITS]

    def _shortest(self, copied: range, *, only_ranked: bool) -> tuple[float, list[Piece]] | None:
        concat, order = self.vocabulary.concat, count()
        start = (0,) * len(self.goal)
        waiting: list[tuple[float, int, Offsets, list[Piece]]] = [(0, next(order), start, [])]
        least = {start: 0.0}
        for _ in range(MOST_VISITS):
            if not waiting:
                break
            score, _, offsets, path = heapq.heappop(waiting)
            if offsets == self.end:
                return score, path
            if score > least[offsets] or (path and not concat):
                continue
            score += concat.bits if path and concat else 0
            edges = self._edges_from(offsets)
            self.graph.spend(3 + len(edges))
            for piece, reached in edges:
                if isinstance(piece, str):
                    if offsets[0] < copied.stop and copied.start < reached[0]:
                        continue
                    total = score + self._constant_score(piece)
                elif only_ranked and not self.rivals.is_ranked(piece):
                    continue
                else:
                    total = score + self.rivals.least_score(piece)
                if total < least.get(reached, math.inf):
                    least[reached] = total
                    heapq.heappush(waiting, (total, next(order), reached, [*path, piece]))
        return None

    def _edges_from(self, offsets: Offsets) -> list[tuple[Piece, Offsets]]:
        if offsets not in self._edges:
            parts = self._starting.get(offsets[0], [])
            edges: list[tuple[Piece, Offsets]] = [
                (part, tuple(map(add, offsets, map(len, part.values))))
                for part in parts
                if all(map(str.startswith, self.goal, part.values, offsets))
            ]
            rests = [goal[at:] for goal, at in zip(self.goal, offsets, strict=True)]
            shared = commonprefix(rests)  # noqa: RUF071 - these are texts, not paths
            for size in range(1, len(shared) + 1):
                if offsets[0] + size in self._starting or offsets[0] + size == self.end[0]:
                    edges.append((shared[:size], tuple([offset + size for offset in offsets])))
            self.graph.spend(6 + len(parts) + 2 * len(edges))
            self._edges[offsets] = edges
        return self._edges[offsets]

    def _constant_score(self, constant: str) -> float:
        if constant not in self._constants:
            self.graph.spend(12 + len(constant))
            bits, _ = self.vocabulary.write(self.vocabulary.sort, constant)
            against = weighed(self.graph.expected.against_constant(constant))
            if constant and constant == self.goal[0]:
                against += weighed(self.graph.expected.against_ignoring())
            witnessed = [constant if w.goal else None for w in self.rivals.witnesses]
            against += self.rivals.wrong_bits(witnessed)
            self._constants[constant] = bits + against if bits < NEVER else math.inf
        return self._constants[constant]


def _spelled_words(path: list[Piece]) -> Iterator[range]:
    """Where in the leading output the path's constants spell a word or a number."""
    offset = 0
    for piece in path:
        if isinstance(piece, str):
            for word in re.finditer(r"[^\W_]+", piece):
                yield range(offset + word.start(), offset + word.end())
        offset += len(piece if isinstance(piece, str) else piece.values[0])
