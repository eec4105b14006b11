"""Steps that change a text: keeping, removing, replacing, trimming, padding and case."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from synth.language.grammar import Choice
from synth.language.types import Value
from synth.operators.text.cutting import gaps
from synth.operators.text.phrases import words_of
from synth.search.strategies.text.graph import Derived, Graph, Matches
from synth.search.strategies.text.markers import Spans
from synth.search.strategies.text.targets import TOKENS, UNITS, Target, lowered

CASES = ("upper", "lower", "title", "capitalize", "swap_case", "name_case")
# These are taken only where they give a part of the output.
LAST_STEPS = ("camel_case", "pascal_case", "url_encode", "url_decode")
STRIDES = (2, -1, 3)
MOST_SUBSTITUTIONS = 4
MOST_SEAMS = 16
MOST_DIFFED = 60  # tokens
LEAST_LIKENESS = 0.5

_INNER_CAPITAL = re.compile(r"Mc[A-Z]| I[IV]")  # elsewhere `name_case` is only a rival of `title`


def apply(graph: Graph, node: Derived, choice: Choice, *arguments: Any) -> tuple[Value, ...]:
    """An operator's values on the node's, with the same further arguments on every example."""
    graph.spend(2 + 2 * len(node.values))
    meaning = graph.problem.semantics.meaning(choice.production)
    try:
        return tuple([meaning(value, *arguments) for value in node.values])
    except Exception:  # a meaning fails by raising
        return (None,)


def change_case(graph: Graph, node: Derived) -> None:
    names = CASES if _INNER_CAPITAL.search(" ".join(graph.problem.goal)) else CASES[:-1]
    for choice in filter(None, map(graph.offered.get, names)):
        values = apply(graph, node, choice)
        if graph.is_part(values) and not _could_be_copied(graph, node, values):
            graph.derive(values, node, choice)


def in_the_outputs_case(graph: Graph, node: Derived) -> Iterator[Derived]:
    """An input in the case that every output has, if those have its words in another order."""
    words = [list(map(words_of, texts)) for texts in (node.values, graph.problem.goal)]
    if words[0] == words[1] or list(map(set, words[0])) != list(map(set, words[1])):
        return
    for choice in filter(None, map(graph.offered.get, CASES[:3])):
        change, goals = graph.problem.semantics.meaning(choice.production), graph.problem.goal
        is_theirs = tuple(map(change, goals)) == goals != tuple(map(str.swapcase, goals))
        if is_theirs and (cased := graph.derive(apply(graph, node, choice), node, choice)):
            yield cased


def _could_be_copied(graph: Graph, node: Derived, changed: Sequence[str]) -> bool:
    """Whether a lone example's input already starts a word with each word whose case changes.

    Then the change is a coincidence: the A of "A. Lovelace" is not the last letter of "Ada".
    """
    if len(changed) > 1:
        return False
    words = [word for _, (cell,) in graph.sources for word in TOKENS.findall(cell)]
    new = set(TOKENS.findall(changed[0])) - set(TOKENS.findall(node.values[0]))
    return node.depth > 0 and all(any(w.startswith(part) for w in words) for part in new)


def pad(graph: Graph, node: Derived) -> None:
    """Where an output has a run of one filling character beside the text."""
    for name, direction in (("pad_left", -1), ("pad_right", 1)):
        if choice := graph.offered.get(name):
            pairs = zip(node.values, graph.problem.goal, strict=True)
            found = (
                p for text, goal in pairs for p in _paddings(text[::direction], goal[::direction])
            )
            for width, fill in dict.fromkeys(found):
                values = apply(graph, node, choice, width, fill)
                if None not in values and graph.is_part(values):
                    graph.derive(values, node, choice, width, fill)


def _paddings(text: str, output: str) -> Iterator[tuple[int, str]]:
    """The width and the filling, if the output pads the text on the right."""
    rest = output.partition(text)[2] if text else ""
    fill = rest[:1]
    run = len(rest) - len(rest.lstrip(fill))
    if fill == "0" or run > 1:
        yield len(text) + run, fill


def rewrite_whole(graph: Graph, node: Derived) -> None:
    """Every operator from one text to another, a user's own included."""
    sort, semantics = graph.vocabulary.sort, graph.problem.semantics
    cases = list(map(graph.offered.get, CASES))
    for choice in graph.problem.grammar.sorts[sort]:
        is_unary = choice.slots in ((sort,), (graph.problem.sort,))
        if is_unary and choice not in cases and not semantics.operators[choice.production].lambdas:
            values = apply(graph, node, choice)
            if all(isinstance(value, str) for value in values):
                is_last = choice.production.operator in LAST_STEPS
                if (node.depth <= 1 and not is_last) or graph.is_part_in_any_case(values):
                    graph.derive(values, node, choice)
    if stride := graph.offered.get("stride"):
        for step in STRIDES:
            if graph.is_part_in_any_case(values := apply(graph, node, stride, step)):
                graph.derive(values, node, stride, step)


def rewrite_matches(graph: Graph, node: Derived, found: Matches) -> None:
    """Keeping and replacing matches: to give a part of the output, or to clean an input."""
    text, spans, target = node.values[0], found.spans[0], graph.targets[0]
    kept, rest = texts_at(text, spans), texts_at(text, gaps(spans, len(text)))
    graph.spend(4 + (1 + len(graph.separators)) * (3 + 1.5 * min(len(spans), MOST_SEAMS)))
    for separator in ("", *graph.separators):
        is_regrouped = not (separator or node.depth) and target.regroups("".join(kept))
        if is_regrouped or _brings_together(kept, separator, text, target):
            _keep(graph, node, found, separator)
        if _brings_together(rest, separator, text, target):
            _replace(graph, node, found, separator)
    if found.has_literal:
        _trim(graph, node, found)


def _brings_together(texts: Sequence[str], separator: str, whole: str, target: Target) -> bool:
    """Whether joining gives a part of the output, or a seam that only the output has."""
    if (joined := separator.join(texts).casefold()) in target.folded:
        return bool(joined)
    whole = whole.casefold()
    for left, right in pairwise(texts[:MOST_SEAMS]):
        seam = (left[-2:] + separator + right[:2]).casefold()
        if left and right and seam in target.folded and seam not in whole:
            return True
    return False


def _keep(graph: Graph, node: Derived, found: Matches, separator: str) -> None:
    lists = tuple(map(texts_at, node.values, found.spans))
    values = tuple(map(separator.join, lists))
    if not separator and (keep := graph.offered.get("keep")):
        graph.derive(values, node, keep, found.markers)
    elif (join := graph.offered.get("join")) and max(map(len, lists)) > 1:
        matches = graph.vocabulary.by_operator(join.slots[0]).get("matches")
        if matches and (listed := graph.derive(lists, node, matches, found.markers)):
            graph.derive(values, listed, join, separator)


def _replace(graph: Graph, node: Derived, found: Matches, new: str) -> None:
    if choice := graph.offered.get("replace" if new else "remove"):
        pairs = zip(node.values, found.spans, strict=True)
        values = tuple([new.join(texts_at(text, gaps(spans, len(text)))) for text, spans in pairs])
        graph.derive(values, node, choice, found.markers, *([new] if new else []))


def _trim(graph: Graph, node: Derived, found: Matches) -> None:
    pairs = [(text, spans) for text, spans in zip(node.values, found.spans, strict=True) if spans]
    at_an_end = {
        "trim_start": any(spans[0][0] == 0 for _, spans in pairs),
        "trim_end": any(spans[-1][1] == len(text) for text, spans in pairs),
    }
    marker = found.markers[0]
    for name, is_there in at_an_end.items():
        if is_there and (choice := graph.offered.get(name)):
            graph.spend(4 * len(node.values))
            meaning = graph.problem.semantics.meaning(choice.production)
            values = tuple(map(meaning, node.values, marker.patterns))
            graph.derive(values, node, choice, found.markers)


def substitute(graph: Graph, node: Derived) -> None:
    """Where the outputs are the text with some words changed, replace each of those in turn."""
    pairs = zip(node.values, graph.problem.goal, strict=True)
    changes = dict.fromkeys(change for text, goal in pairs for change in _changes(text, goal))
    graph.spend(sum(20 + 3 * len(text) for text in node.values))
    for old, new in list(changes)[:MOST_SUBSTITUTIONS]:
        choice = graph.offered.get("replace" if new else "remove")
        if choice and (markers := graph.finder.literals([old])):
            values = tuple([text.replace(old, new) for text in node.values])
            changed = graph.derive(values, node, choice, markers, *([new] if new else []))
            if changed and len(changed.steps) == 1:
                graph.schedule(substitute, changed, 0)


def _changes(text: str, goal: str) -> Iterator[tuple[str, str]]:
    old, new = UNITS.findall(text), UNITS.findall(goal)
    if lowered(goal) in lowered(text) and goal not in (text[: len(goal)], text[-len(goal) :]):
        return
    shared, total = (Counter(old) & Counter(new)).total(), len(old) + len(new)
    if 2 * shared >= LEAST_LIKENESS * total and total <= MOST_DIFFED:
        from difflib import SequenceMatcher

        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if kind in ("replace", "delete"):
                yield "".join(old[start:end]), "".join(new[new_start:new_end])


def texts_at(text: str, spans: Spans | Sequence[tuple[int, int]]) -> tuple[str, ...]:
    return tuple([text[start:end] for start, end in spans])
