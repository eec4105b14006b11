"""Pieces that hide a part of an input, character by character: `j*****@example.org`."""

from collections.abc import Iterator

from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.search.strategies.text.graph import Graph
from synth.search.strategies.text.repetition import BODY_WORK, BodySearch

MASKED_CLASSES = ("character_pattern", "digit_pattern", "letter_pattern")


def masks(graph: Graph, find_body: BodySearch) -> Iterator[Program | None]:
    """Finding the hidden part is a problem of its own."""
    problem, vocabulary = graph.problem, graph.vocabulary
    if (replace := graph.offered.get("replace")) is None:
        return
    classes = vocabulary.by_operator(replace.slots[1])
    for _, cells in graph.sources:
        hidden, fills = zip(*map(_hidden, cells, problem.goal), strict=True)
        if len(set(fills)) != 1 or len(fills[0]) != 1:
            continue
        bits, fill = vocabulary.write(replace.slots[2], fills[0])
        parts = problem.posed(replace.slots[0], hidden)
        for part in find_body(parts, BODY_WORK) if bits < NEVER else ():
            if part and not parts.misses(part):
                yield from (
                    replace(part, classes[c](), fill) for c in MASKED_CLASSES if c in classes
                )
            yield None


def _hidden(cell: str, output: str) -> tuple[str, str]:
    """From the first changed character to the last, and the characters put in their place."""
    if len(cell) != len(output):
        return "", ""
    changed = [i for i, pair in enumerate(zip(cell, output, strict=True)) if pair[0] != pair[1]]
    if not changed:
        return "", ""
    return cell[changed[0] : changed[-1] + 1], "".join({output[i] for i in changed})
