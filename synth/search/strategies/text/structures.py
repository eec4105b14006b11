"""Steps that follow a structure: a value by its key, and the cells of a row that are not blank."""

from collections.abc import Iterator, Sequence
from itertools import product

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.ranking_features import weighed
from synth.search.strategies.text.graph import Derived, Graph
from synth.search.strategies.text.markers import Kind, Marker
from synth.search.strategies.text.targets import USELESS

MOST_KEYS = 40
MOST_JOINED = 8  # columns


def read_keys(graph: Graph, node: Derived) -> None:
    """Each key that the operator's witness finds in the leading example."""
    semantics, text, target = graph.problem.semantics, node.values[0], graph.targets[0]
    for choice in semantics.playing(graph.vocabulary.sort, Role.KEYED):
        operator = semantics.operators[choice.production]
        _, find_keys, *find_rest = operator.witnesses
        graph.spend(4 + len(text) / 8)
        for key in list(dict.fromkeys((find_keys and find_keys("", text)) or ()))[-MOST_KEYS:]:
            for rest in product(*((find and find("", text, key)) or () for find in find_rest)):
                graph.spend(30)
                lead = attempt(operator.meaning, text, key, *rest)
                bits, _ = graph.vocabulary.write(choice.slots[1], key)
                if lead and bits < NEVER and target.delay(lead) < USELESS:
                    cost = bits + round(weighed(graph.expected.for_key(key, bits)))
                    values = tuple(attempt(operator.meaning, t, key, *rest) for t in node.values)
                    graph.derive(values, node, choice, [Marker(cost, key, (), Kind.LITERAL)], *rest)


def filled_cells(graph: Graph) -> Iterator[Program | None]:
    """Runs of the columns in the order that the outputs have them, where one is sometimes blank."""
    problem, join = graph.problem, graph.offered.get("join_filled")
    listing = graph.vocabulary.by_operator(join.slots[0]) if join else {}
    if not (join and {"prepend", "singleton"} <= listing.keys() and len(graph.sources) > 1):
        return
    order = _in_order(graph)[:MOST_JOINED]
    rows = [*problem.rows, *problem.unlabelled]
    gappy = {p for p in order if not all(map(str.strip, problem.values(p, rows)))}
    for start, end in product(range(len(order)), repeat=2):
        if start < end and gappy.intersection(order[start : end + 1]):
            parts = listing["singleton"](order[end])
            for column in reversed(order[start:end]):
                parts = listing["prepend"](column, parts)
            yield from (join(parts, separator) for separator in (*graph.separators, ""))


def _in_order(graph: Graph) -> list[Program]:
    """The columns whose cells the outputs hold. One that is always blank follows its neighbour."""
    order: list[tuple[Program, Sequence[int | None]]] = []
    at = 0
    for column, cells in graph.sources:
        pairs = zip(cells, graph.targets, strict=True)
        places = [t.folded.find(c.strip().casefold()) if c.strip() else None for c, t in pairs]
        if -1 not in places:
            later = [n for n, (_, other) in enumerate(order) if _precedes(places, other)]
            at = min(later, default=at if set(places) == {None} else len(order))
            order.insert(at, (column, places))
            at += 1
    return [column for column, _ in order]


def _precedes(places: Sequence[int | None], others: Sequence[int | None]) -> bool:
    pairs = [(a, b) for a, b in zip(places, others, strict=True) if a is not None and b is not None]
    return bool(pairs) and all(a < b for a, b in pairs)
