"""Steps that involve whole numbers: positions read from other columns, and counts."""

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import Any

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.language.types import Type
from synth.search.sketches import column
from synth.search.strategies.text.graph import Derived, Graph

MOST_COLUMNS = 4
MOST_MARKERS = 8
LONGEST_COUNT = 3  # digits


def cut_at_columns(graph: Graph, node: Derived) -> Iterator[None]:
    """Slices, fields and matches at positions that the row gives, counted from 0 or from 1."""
    positions = list(_positions(graph))
    markers = [found.markers[0].program for found in graph.matches(node)[:MOST_MARKERS]]
    one = [graph.vocabulary.write(graph.vocabulary.slot(1, "prefix", "suffix"), 0)[1]]
    arguments = {
        "prefix": product(positions),
        "suffix": product(positions),
        "slice_text": permutations(positions + one * bool(positions), 2),
        "field": product(markers, positions),
        "match": product(markers, positions),
    }
    source = node.steps[0].choice
    for name, fillings in arguments.items():
        if choice := graph.offered.get(name):
            for filling in fillings:
                program = choice(source, *filling)
                (lead,) = graph.problem.values(program, graph.problem.rows[:1])
                if lead and lead.casefold() in graph.targets[0].folded:
                    graph.derive(graph.problem.values(program), node, choice, *filling)
            yield None


def _positions(graph: Graph) -> Iterator[Program]:
    sort = graph.vocabulary.slot(1, "prefix", "suffix")
    columns = [column(name, Type.INT) for name in graph.problem.columns(Type.INT)[:MOST_COLUMNS]]
    sums = [("add", *pair) for pair in combinations(columns, 2)]
    shifted = [s for c in columns for s in (("subtract", c, 1), ("add", c, 1), ("subtract", 0, c))]
    sketches = [*columns, *shifted, *sums, *(("subtract", total, 1) for total in sums)]
    return filter(None, (graph.vocabulary.write(sort, sketch).node for sketch in sketches))


def may_count(graph: Graph) -> bool:
    """Whether every output has one short number, which may be a count."""
    digits = ["".join(filter(str.isdigit, goal)) for goal in graph.problem.goal]
    return "int_text" in graph.offered and all(0 < len(d) <= LONGEST_COUNT for d in digits)


def count_in_text(graph: Graph, node: Derived) -> None:
    count_length(graph, node, graph.vocabulary.sort)
    sort = graph.vocabulary.slot(0, "int_text")
    if choice := graph.vocabulary.by_operator(sort).get("count_matches"):
        for found in graph.matches(node):
            _add_count(graph, tuple(map(len, found.spans)), node, choice, found.markers)


def count_length(graph: Graph, node: Derived, sort: str) -> None:
    """The length of a text or a list of this sort."""
    for choice in graph.problem.semantics.choices(graph.vocabulary.slot(0, "int_text"), "length"):
        if choice.slots == (sort,):
            _add_count(graph, tuple(map(len, node.values)), node, choice)


def _add_count(
    graph: Graph, counts: tuple[int, ...], node: Derived, choice: Choice, *arguments: Any
) -> None:
    written = tuple(map(str, counts))
    number = graph.derive(counts, node, choice, *arguments) if graph.is_part(written) else None
    if number and len(number.steps) == 1:
        graph.derive(written, number, graph.offered["int_text"])
