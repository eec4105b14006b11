"""Support: Occam's test, part by part. A part must explain more than it was made for.

A path that computes its outputs must cost fewer bits than listing them would. A path that gives a
constant explains only which rows get it, so the tests must cost fewer bits than that choice.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from enum import StrEnum
from math import lgamma, log, log2
from typing import NamedTuple

from synth.language.codes import gamma_bits
from synth.language.types import Type
from synth.learning.doubt.coverage import Fact, is_marker
from synth.learning.doubt.listed_words import WordReader, word_readers
from synth.learning.doubt.paths import REWRITES, Part, Path, Tracer
from synth.learning.examples import FEWEST_RANDOM, Example
from synth.learning.labels import SHORT_ANYWAY

MARGIN_BITS = 3  # chance alone passes the test of classes once in 2^3 times
CHARACTER_BITS = 8
SHORTEST_COPY = 3  # characters
FLAG_NODES = 2  # a test this small reads a column as yes or no, so only the column was picked
FEW_EXAMPLES = 200  # with more, the tests' whole lengths are easily paid

_TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_NUMERAL = re.compile(r"-?\d[\d,]*(\.\d+)?")


class Weakness(StrEnum):
    """Why no row on a path is sure."""

    UNTRIED = "no example takes its branch of the rule"
    LONE = "its branch of the rule rests on one example"
    GUESS = "one example cannot tell a constant from what is computed"
    CONSTANT = "every example has this output, which shows no rule"
    CHANCE = "the rule's tests may fit the examples by chance"
    COPY = "the rule spells out texts that the examples' inputs hold"
    LISTING = "its part of the rule is longer than the examples that it explains"
    UNEXPLAINED = "the rule misses an example like it"
    OTHER_ROWS = "the examples show a pattern that needs other rows"
    NOISY = "the rule misses too many labelled rows like it"


class Traced(NamedTuple):
    """An example that the program gets right."""

    example: Example
    facts: frozenset[Fact]


def weaknesses(tracer: Tracer, taken: Mapping[Path, Sequence[Traced]]) -> dict[Path, Weakness]:
    """The paths that lack support, given the right examples that take each."""
    steps = Counter(step for path, traced in taken.items() for step in path for _ in traced)
    uses = Counter[Part]()
    for path, traced in taken.items():
        uses.update({part: len(traced) for part, _ in tracer.visits(path)})
    examples = [t.example for traced in taken.values() for t in traced]
    is_by_chance = _class_bits(tracer, taken) < _test_bits(tracer, taken) + MARGIN_BITS
    classes = [traced for path, traced in taken.items() if tracer.is_constant(path)]
    lists_copies = 2 * sum(map(_are_copies, classes)) > max(len(classes), 2)

    def weakness(path: Path) -> Weakness | None:
        if _repeats_its_input(tracer, path, examples):
            return None
        # An entry may rest on one example once the table as a whole is beyond chance.
        if any(steps[step] < 2 for step in (path if is_by_chance else tracer.kin(path))):
            return Weakness.LONE
        if not all(_is_confirmed(reader, examples) for reader in word_readers(tracer, path)):
            return Weakness.LONE
        if len({example.row for example in examples}) == 1 and _spells_out(tracer):
            return Weakness.GUESS
        if tracer.is_constant(path) and len({example.label for example in examples}) == 1:
            return Weakness.CONSTANT if len(examples) < FEWEST_RANDOM else None
        if tracer.is_constant(path) and lists_copies and tracer.kin(path) == path:
            return Weakness.COPY
        if tracer.is_constant(path):
            return Weakness.CHANCE if is_by_chance else None
        # A part that several paths share is paid for by all of their examples.
        parts = (part for part, is_test in tracer.visits(path) if not is_test)
        cost = sum(part.own_bits * len(taken[path]) / uses[part] for part in parts)
        explained = listing_bits(t.example.label for t in taken[path][:FEW_EXAMPLES])
        return Weakness.LISTING if cost > max(explained, SHORT_ANYWAY) else None

    return {path: found for path in taken if (found := weakness(path))}


def _repeats_its_input(tracer: Tracer, path: Path, examples: Sequence[Example]) -> bool:
    """Whether a row on the path is an example again, but for its case and stray spaces."""
    is_recoded = any(part.operator.name == "recode" for part, _ in tracer.visits(path))
    is_whole = len(examples[0].row) == 1 and len(path) == 1 and not tracer.shape_matters(path)
    return is_recoded and is_whole and len({e.label for e in examples}) < len(examples)


def _is_confirmed(reader: WordReader, examples: Sequence[Example]) -> bool:
    """Whether a list of words has served some example that it was not made for."""
    listed = [reader.listed_in(example.row) for example in examples]
    return reader.is_classing or not all(listed) or sum(map(len, listed)) > len(reader.keys)


def only_lists(tracer: Tracer, found: Set[Weakness | None]) -> bool:
    """Whether no path is borne out, and not just for want of examples of a short rule."""
    if not found.isdisjoint([None, Weakness.GUESS, Weakness.UNEXPLAINED, Weakness.NOISY]):
        return False
    is_short = tracer.root.bits <= SHORT_ANYWAY
    lists_nothing = tracer.root.reads_row and not any(part.literals for part in tracer.parts)
    return not (is_short and (found == {Weakness.CHANCE} or lists_nothing))


def _are_copies(traced: Sequence[Traced]) -> bool:
    """Whether each label is a part of its row: one that could have been cut out of it."""
    return all(
        len(label) >= SHORTEST_COPY
        and any(label.lower() in cell.lower() for cell in row if len(cell) > len(label))
        for (_, row, label), _ in traced
    )


def listing_bits(labels: Iterable[str]) -> float:
    """The bits to list them by an adaptive code, in which a token is spelled out only once."""
    bits, seen = 0.0, defaultdict[int, set[str]](set)
    for label in labels:
        for place, token in enumerate(_TOKEN.findall(label)):
            is_new = token not in seen[place]
            bits += _token_bits(token) if is_new else log2(len(seen[place]))
            seen[place].add(token)
    return bits


def _token_bits(token: str) -> float:
    return gamma_bits(len(token)) + len(token) * (log2(10) if token.isdigit() else CHARACTER_BITS)


def _class_bits(tracer: Tracer, taken: Mapping[Path, Sequence[Traced]]) -> float:
    """lg of the ways to deal the examples their classes. Those that are computed are one class."""
    classes: list[str | None] = []
    for path, traced in taken.items():
        is_constant = tracer.is_constant(path)
        classes += (t.example.label if is_constant else None for t in traced)
    return _dealing_bits(classes)


def _table_bits(part: Part, entries: Iterable[Sequence[Traced]]) -> float:
    """A table deals its entries their classes, having picked a cell or a part of one."""
    firsts = [traced[0].example for traced in entries]
    row = firsts[0].row
    is_whole = part.takes_whole_cell and not part.lists_words
    choices = len(row) if is_whole else len(re.findall(r"\w+", " ".join(row)))
    return _dealing_bits(example.label for example in firsts) + log2(max(choices, 1))


def _dealing_bits(labels: Iterable[str | None]) -> float:
    classes = Counter(labels)
    ways = lgamma(classes.total() + 1) - sum(lgamma(count + 1) for count in classes.values())
    return ways / log(2)


def _test_bits(tracer: Tracer, taken: Mapping[Path, Sequence[Traced]]) -> float:
    """A test that splits the examples as a marker or a threshold does is one of few such splits.

    Any other was picked from all that the grammar can say, and costs its whole length.
    """
    sides: dict[int, dict[int, list[Traced]]] = defaultdict(lambda: defaultdict(list))
    for path, traced in taken.items():
        for number, choice in path:
            sides[number][choice] += traced
    bits = 0.0
    for number, by_choice in sides.items():
        part = tracer.parts[number] if number >= 0 else tracer.root
        if part.has_classes:
            bits += _table_bits(part, by_choice.values())
        elif part.operator.name in ("lookup", "or_else", *REWRITES):
            bits += len(by_choice) - 1
        elif len(by_choice) > 1:
            first, second = by_choice.values()
            splits = _visible_splits([*first, *second])
            is_visible = frozenset(t.example.line for t in first) in splits
            test = part.children.get(part.decision.looks_at[0], part) if part.decision else part
            cost = test.bits if test.node.size > FLAG_NODES else 1 + log2(len(first[0].example.row))
            bits += min(cost, log2(len(splits))) if is_visible else cost
    return bits


def _visible_splits(traced: Sequence[Traced]) -> set[frozenset[int]]:
    """The lines on either side of each marker, and of each cut in a column's numbers."""
    if len(traced) > FEW_EXAMPLES:
        return set()
    everything = frozenset(t.example.line for t in traced)
    having: dict[tuple[int, str], set[int]] = defaultdict(set)
    numbers: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for (line, row, _), shown in traced:
        for column, feature in filter(is_marker, shown):
            having[column, feature.value].add(line)
        for column, cell in enumerate(row):
            if numeral := _NUMERAL.search(cell):
                numbers[column].append((float(numeral[0].replace(",", "")), line))
    sides = set(map(frozenset, having.values()))
    for pairs in numbers.values():
        sides.update(frozenset(line for n, line in pairs if n < cut) for cut, _ in pairs)
    return {side for one in sides for side in (one, everything - one)} - {everything, frozenset()}


def _spells_out(tracer: Tracer) -> bool:
    return not tracer.root.reads_row or holds_constant(tracer, tracer.parts, str.isdigit)


def holds_constant(
    tracer: Tracer, parts: Iterable[Part], is_telling: Callable[[str], bool]
) -> bool:
    """Whether one is a number in a formula or a rule, or a text with a telling character."""
    is_text = tracer.hypothesis.notation.type is Type.TEXT
    constants = (value for part in parts if part.operator.is_identity for value in part.literals)
    return any(any(map(is_telling, c)) if isinstance(c, str) else not is_text for c in constants)
