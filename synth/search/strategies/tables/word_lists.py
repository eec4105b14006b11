"""Outputs that are a cell with some words or characters changed, each in one way on every row.

An operator's witness gives the entries that one row needs. Rows add them to the list in turn.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from string import punctuation
from typing import Any

from synth.operators.declaration import Items, Operator
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.operators.text.phrases import words_of
from synth.search.sketches import listed
from synth.search.strategies.dates_and_numbers.examples import Evaluated, Examples
from synth.search.strategies.tables import Proposal

MOST_ENTRIES = 40
MOST_MARKS = 3
CASES = ("title", "upper", "lower", "capitalize")


def word_lists(examples: Examples) -> Iterator[Proposal | None]:
    problem, semantics = examples.problem, examples.problem.semantics
    for cells in examples.columns:
        has_words = any(re.search(r"[^\W\d]", cell) for cell in cells.values)
        keeps_words = has_words and 2 * _kept(cells.values, problem.goal, words_of) >= len(
            cells.values
        )
        texts = _prepared(examples, cells) if keeps_words else [cells]
        for role in (Role.WORD_LIST,) * keeps_words + (Role.CHARACTER_LIST,):
            for choice in semantics.playing(problem.sort, role):
                for text in texts:
                    yield _proposal(examples, semantics.operators[choice.production], text)


def _kept(texts: Sequence[str], goals: Sequence[str], split: Callable[[str], list[str]]) -> float:
    """How many outputs keep a word of their text, with a little more for each such word."""
    pairs = zip(map(split, texts), map(split, goals), strict=True)
    return sum(bool(set(old) & set(new)) * (1 + len(set(old) & set(new)) / 9) for old, new in pairs)


def _prepared(examples: Examples, cells: Evaluated) -> list[Evaluated]:
    """The cells with and without what no output has, each in the cases nearest to the outputs."""
    goals, bare = examples.problem.goal, examples.then(cells, "fold")
    bare = bare if bare and bare.values != cells.values and "".join(goals).isascii() else cells
    lost = sorted(set(punctuation).intersection("".join(cells.values)).difference(*goals))
    for mark in lost[:MOST_MARKS]:
        bare = examples.then(bare, "remove", ("literal_pattern", mark)) or bare
    texts = []
    for text in dict.fromkeys([cells, bare]):
        cased = [text, *filter(None, (examples.then(text, case) for case in CASES))]
        kept = [_kept(candidate.values, goals, str.split) for candidate in cased]
        texts += [c for c, share in zip(cased, kept, strict=True) if share == max(kept)][:2]
    return texts


def _proposal(examples: Examples, operator: Operator, text: Evaluated) -> Proposal | None:
    rows = list(zip(text.values, examples.problem.goal, strict=True))
    witness = operator.witnesses[1]
    table: Items = ()
    assert witness
    examples.spend(20)
    for cell, goal in sorted(rows, key=lambda row: len(row[0])):
        examples.spend(20 + 3 * len(cell))
        if (so_far := attempt(operator.meaning, cell, table) if table else cell) != goal:
            table += next(iter(attempt(witness, goal, so_far) or ()), ())
            table = tuple(dict.fromkeys(table))
            if len(table) > MOST_ENTRIES or attempt(operator.meaning, cell, table) != goal:
                return None
    only_removes = all(isinstance(entry, tuple) and not entry[1] for entry in table)
    if only_removes or any(attempt(operator.meaning, cell, table) != goal for cell, goal in rows):
        return None
    uses = _uses(operator, table, text.values)
    others = _uses(operator, table, [cell for cell in examples.elsewhere(text) if cell])
    recurring = sum(uses[key] + others[key] > 1 for key in uses if not key.isdigit())
    is_untouched = sum(cell == goal for cell, goal in rows)
    confirmations = uses.total() - len(table) + is_untouched
    sketch = operator.name, text.sketch, listed(table)
    return Proposal(sketch, confirmations) if 2 * recurring >= len(table) else None


def _uses(operator: Operator, table: Items, texts: Sequence[Any]) -> Counter[str]:
    keys = [entry if isinstance(entry, str) else entry[0] for entry in table]
    if Role.CHARACTER_LIST in operator.roles:
        return Counter(key for text in texts for key in keys if key in text)
    spaced = [f" {' '.join(words_of(text))} " for text in texts]
    phrases = {key: f" {' '.join(words_of(key))} " for key in keys}
    pairs = zip(texts, spaced, strict=True)
    return Counter(
        key
        for text, words in pairs
        for key, p in phrases.items()
        if p in words or (not p.strip() and key in text)
    )
