"""Steps through lists: split a text, then filter, reorder, map, count, pick from or join it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress

from synth.language.program import Program
from synth.language.types import Row
from synth.operators.text.cutting import gaps
from synth.search.problem import Problem
from synth.search.strategies.text.graph import Derived, Graph, Matches
from synth.search.strategies.text.markers import Kind, Spans, spans_of
from synth.search.strategies.text.positions import count_length, may_count
from synth.search.strategies.text.rewrites import apply, texts_at
from synth.search.strategies.text.targets import TOKENS, USELESS, core

MOST_ITEMS = 60
MOST_FILTERED = 4  # lists of one text
MOST_OTHER_ITEMS = 20
BODY_WORK = 40_000
FEW_ITEMS, ITEM_BITS = 3, 2  # each further item that has its part of the output hastens a map
MAP_DELAY, FILTER_DELAY = 6, 16
REORDERINGS = ("reverse_list", "sort", "unique")

TESTS: dict[str, Callable[[str, Spans], bool]] = {
    "contains": lambda _, spans: bool(spans),
    "starts_with": lambda _, spans: bool(spans) and spans[0][0] == 0,
    "ends_with": lambda text, spans: bool(spans) and spans[-1][1] == len(text),
    "is_match": lambda text, spans: spans == ((0, len(text)),),
}

Lists = Sequence[Sequence[str]]  # one for each example
BodySearch = Callable[[Problem, float], Iterator[Program | None]]


class Repetition:
    def __init__(self, graph: Graph, find_body: BodySearch) -> None:
        self.graph, self.find_body = graph, find_body
        self.sort = graph.vocabulary.slot(0, "join", "index")
        self.offered = graph.vocabulary.by_operator(self.sort)
        self.counts = may_count(graph)
        is_copy = all(target.chunks == (core(target.folded),) for target in graph.targets)
        self._maps = "map" in self.offered and not is_copy
        self._taken_up: set[Derived] = set()

    def split(self, graph: Graph, node: Derived) -> None:
        """The lists of a text's fields and matches. Only an input's fields are filtered."""
        fields = []
        for found in graph.matches(node):
            if max(map(len, found.spans)) > MOST_ITEMS or found.markers[0].kind is Kind.SEQUENCE:
                continue
            name, spans = "matches", list(found.spans)
            if not (found.has_literal or node.depth) and (parts := self._in_place(node, found)):
                graph.schedule(partial(self._replace_each, found, parts), node, MAP_DELAY)
            if found.has_literal:
                name = "split"
                spans = [tuple(gaps(s, len(t))) for s, t in zip(spans, node.values, strict=True)]
            if (choice := self.offered.get(name)) and max(map(len, spans)) > 1:
                lists = tuple(map(texts_at, node.values, spans))
                if listed := graph.derive(lists, node, choice, found.markers):
                    self._take_up(listed)
                    self._reorder(listed)
                    fields += [listed] * (found.has_literal and all(found.spans[:1]))
        for listed in sorted(fields, key=self._promise)[: 0 if node.depth else MOST_FILTERED]:
            graph.schedule(self._filter, listed, FILTER_DELAY)

    def chunk(self, node: Derived) -> None:
        """A text that the output has in runs of one length."""
        graph, choice = self.graph, self.offered.get("chunks")
        for separator in graph.separators if choice else ():
            first, *rest = graph.problem.goal[0].split(separator)
            if choice and first and rest[1:] and graph.targets[0].regroups(node.values[0]):
                lists = apply(graph, node, choice, len(first))
                is_joined = any(graph.is_part_in_any_case(j) for s, j in self._joins(lists) if s)
                if is_joined and (listed := graph.derive(lists, node, choice, len(first))):
                    self._take_up(listed)

    def _in_place(self, node: Derived, found: Matches) -> list[list[str]]:
        """What each match became, if every output keeps all that lies between them."""
        if "replace_each" not in self.graph.offered or max(map(len, found.spans)) < 2:
            return []
        rows = list(zip(node.values, found.spans, self.graph.problem.goal, strict=True))
        kept = [texts_at(text, gaps(spans, len(text))) for text, spans, _ in rows]
        inner, outer = {t for row in kept for t in row[1:-1]}, {row[0] + row[-1] for row in kept}
        if len(inner) < 2 and outer == {""}:
            return []  # joining the matches does as well
        aligned = (_between(texts, goal) for texts, (*_, goal) in zip(kept, rows, strict=True))
        parts = [row for row in aligned if row is not None]
        items = chain(*map(texts_at, node.values, found.spans))
        is_repeated = sum(map(str.__ne__, items, chain(*parts))) > 1
        return parts if len(parts) == len(rows) and is_repeated else []

    def _replace_each(
        self, found: Matches, parts: list[list[str]], graph: Graph, node: Derived
    ) -> Iterator[None]:
        choice, items = graph.offered["replace_each"], map(texts_at, node.values, found.spans)
        for body in self._bodies(choice.slots[2], list(items), parts, ()):
            if body:
                graph.derive(graph.problem.goal, node, choice, found.markers, body)
            yield None

    def _promise(self, listed: Derived) -> tuple[int, int]:
        """Lists with an item that is a part of the output come first."""
        target = self.graph.targets[0]
        whole = [item for item in listed.values[0] if core(item).casefold() in target.folded]
        return -max(map(len, map(core, whole)), default=0), listed.cost

    def _reorder(self, listed: Derived) -> None:
        graph = self.graph
        for choice in filter(None, map(self.offered.get, REORDERINGS)):
            lists = apply(graph, listed, choice)
            is_joined = any(graph.is_part_in_any_case(joined) for _, joined in self._joins(lists))
            if is_joined and (reordered := graph.derive(lists, listed, choice)):
                self._take_up(reordered)

    def _joins(self, lists: Sequence[Sequence[str]]) -> Iterator[tuple[str, tuple[str, ...]]]:
        for separator in ("", *self.graph.separators):
            self.graph.spend(2 + len(lists))
            yield separator, tuple(map(separator.join, lists))

    def _take_up(self, listed: Derived) -> None:
        """What may be done with any list: join it, count it, and map it."""
        graph = self.graph
        if listed in self._taken_up:
            return
        self._taken_up.add(listed)
        if self.counts:
            count_length(graph, listed, self.sort)
        if join := graph.offered.get("join"):
            for separator, joined in self._joins(listed.values):
                if graph.is_part_in_any_case(joined):
                    graph.derive(joined, listed, join, separator)
            if self._maps and any(self._alignments(listed)):
                telling = sum(max(len(items) - FEW_ITEMS, 0) for items in listed.values)
                graph.schedule(self._map, listed, MAP_DELAY - ITEM_BITS * telling)

    def _filter(self, graph: Graph, listed: Derived) -> Iterator[None]:
        if (choice := self.offered.get("filter")) is None or "item" not in graph.offered:
            return
        index = graph.offered.get("index")
        for masks, test in self._tests(listed, choice.slots[1]):
            lists = tuple(map(tuple, map(compress, listed.values, masks)))
            graph.spend(2 + 2 * len(lists))
            if not self.counts and not (all(lists) and self._is_of_use(lists)):
                continue
            if kept := graph.derive(lists, listed, choice, test):
                for nth in (0, -1) if index and all(lists) and len(kept.steps) == 1 else ():
                    assert index is not None
                    graph.derive(tuple([items[nth] for items in lists]), kept, index, nth)
                self._take_up(kept)
            yield None

    def _is_of_use(self, lists: Sequence[Sequence[str]]) -> bool:
        pairs = list(zip(self.graph.targets, lists, strict=True))
        return any(all(t.delay(items[nth]) < USELESS for t, items in pairs) for nth in (0, -1))

    def _tests(self, listed: Derived, sort: str) -> Iterator[tuple[list[list[bool]], Program]]:
        """Each test of an item, with whether it holds of each item on each example."""
        graph = self.graph
        offered, item = graph.vocabulary.by_operator(sort), graph.offered["item"]()
        for marker in graph.markers:
            pairs = zip(listed.values, marker.patterns, strict=True)
            spans = [[spans_of(text, pattern) for text in items] for items, pattern in pairs]
            graph.spend(4 * sum(map(len, spans)))
            for name, holds in TESTS.items():
                masks = [list(map(holds, *row)) for row in zip(listed.values, spans, strict=True)]
                if name in offered and any(map(any, masks)):
                    yield masks, (test := offered[name](item, marker.program))
                    if "not" in offered:
                        yield [[not held for held in mask] for mask in masks], offered["not"](test)

    def _alignments(self, listed: Derived) -> Iterator[tuple[str, list[list[str]]]]:
        """Each separator that divides every output into one part for each item, with the parts."""
        for separator in (*self.graph.separators, ""):
            self.graph.spend(3 * len(listed.values))
            pairs = zip(self.graph.problem.goal, listed.values, strict=True)
            parts = [_divide(goal, separator, items) for goal, items in pairs]
            is_repeated = 2 * sum(len(row) > 1 for row in parts) >= len(parts)
            if all(parts) and is_repeated and tuple(map(tuple, parts)) != listed.values:
                yield separator, parts

    def _map(self, graph: Graph, listed: Derived) -> Iterator[None]:
        choice = self.offered["map"]
        for separator, parts in self._alignments(listed):
            others, lists = self._other_items(listed), tuple(map(tuple, parts))
            for body in self._bodies(choice.slots[1], listed.values, parts, others):
                if body and (mapped := graph.derive(lists, listed, choice, body)):
                    graph.derive(graph.problem.goal, mapped, graph.offered["join"], separator)
                yield None

    def _bodies(
        self, sort: str, items: Lists, parts: Lists, others: Sequence[Row]
    ) -> Iterator[Program | None]:
        """Solve for a lambda's body as a problem of its own, with one example for each item."""
        problem = self.graph.problem
        body = problem.posed(sort, list(chain(*parts)), _item_rows(problem.rows, items))
        body = replace(body, unlabelled=others)
        for program in self.find_body(body, BODY_WORK):
            yield program if program and not body.misses(program) else None

    def _other_items(self, listed: Derived) -> list[Row]:
        """Some items of the unlabelled rows, by the list's cheapest program."""
        problem = self.graph.problem
        lists = problem.values(listed.cheapest(), problem.unlabelled)
        return _item_rows(problem.unlabelled, [items or () for items in lists])[:MOST_OTHER_ITEMS]


def _item_rows(rows: Sequence[Row], lists: Sequence[Sequence[str]]) -> list[Row]:
    pairs = zip(rows, lists, strict=True)
    return [(*row, (item, place)) for row, items in pairs for place, item in enumerate(items)]


def _between(kept: Sequence[str], goal: str) -> list[str] | None:
    """What stands between these texts, if the goal has them all in turn."""
    if not (goal.startswith(kept[0]) and goal.endswith(kept[-1])) or "" in kept[1:-1]:
        return None
    if len(kept) == 1:
        return [] if goal == kept[0] else None
    parts, rest = [], goal.removeprefix(kept[0]).removesuffix(kept[-1])
    for text in kept[1:-1]:
        part, found, rest = rest.partition(text)
        parts.append(part * bool(found))
    return [*parts, rest] if all(parts) and rest else None


def _divide(goal: str, separator: str, items: Sequence[str]) -> list[str]:
    """One part for each item, each plausibly made from it; or none. No separator: equal parts."""
    if separator:
        parts = goal.split(separator)
    else:
        size = max(len(goal) // max(len(items), 1), 1)
        parts = [goal[start : start + size] for start in range(0, len(goal), size)]
    return parts if len(parts) == len(items) and all(map(_may_come_from, parts, items)) else []


def _may_come_from(part: str, item: str) -> bool:
    starts = [word.strip("0")[:1] for word in TOKENS.findall(part.casefold())]
    return any(start in item.casefold() for start in starts)
