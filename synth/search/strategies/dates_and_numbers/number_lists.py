"""The same change to every number in a cell, however many there are."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from synth.search.problem import Problem
from synth.search.sketches import Sketch
from synth.search.strategies.dates_and_numbers.examples import Examples

MOST_ITEMS = 8  # given to the search for the change
ITEM = ("item",)


def each_number(
    examples: Examples, solve: Callable[[Problem], Iterator[Sketch | None]]
) -> Iterator[Sketch | None]:
    """The items of the inputs and of the outputs are paired off, and posed as examples."""
    problem, names = examples.problem, examples.problem.grammar.columns.names
    for cells in examples.columns:
        for pattern in (("number_pattern",), ("character_pattern",)):
            found_items = examples.then(cells, "matches", pattern)
            items = list(map(list, found_items.values)) if found_items else [[]]
            counts = list(map(len, items))
            if min(counts) < 1 or len(set(counts)) < 2:  # so many pieces serve a fixed count
                continue
            for written in (r"\d+(?:[.,]\d+)*", r"\w+"):
                results = [re.findall(written, goal) for goal in problem.goal]
                gaps = {g for goal in problem.goal for g in re.split(written, goal)[1:-1]}
                if list(map(len, results)) != counts or results == items:
                    continue
                pairs = list(dict.fromkeys(zip(chain(*items), chain(*results), strict=True)))
                own = [name == cells.sketch[1] for name in names]
                rows = [tuple(item * is_own for is_own in own) for item, _ in pairs[:MOST_ITEMS]]
                goal = [result for _, result in pairs[:MOST_ITEMS]]
                for found in solve(problem.posed(problem.sort, goal, rows)):
                    body = _on_item(found, cells.sketch)
                    yield found and ("replace_each", cells.sketch, pattern, body)
                    if found and len(gaps) == 1:
                        yield "join", ("map", ("matches", cells.sketch, pattern), body), *gaps
                break


def _on_item(sketch: object, cell: Sketch) -> object:
    if isinstance(sketch, tuple):
        return ITEM if sketch == cell else tuple(_on_item(part, cell) for part in sketch)
    return sketch
