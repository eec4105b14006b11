"""A log in which one column decides the label, by no rule: it is learned as a table of its keys.

A table fails on a key that it lacks. So one made from all the rows, if it keeps the entries of one
made from half, is right wherever that one is, and the hold-out bound on that one covers both.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from synth import bounds
from synth.language.grammar import Limits
from synth.language.notation import infer_notations
from synth.language.types import Type
from synth.learning.certification import shares
from synth.learning.certification.certificate import Claim
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.objectives import Candidate, objective, scored
from synth.learning.settings import MOST_BITS, Selector
from synth.learning.sketches import Column, TextWriter
from synth.learning.task import Task

MOST_KEYS = 2_000
PAGE = 50  # entries: a table is a list of pages, which keeps the program shallow
FEWEST_REPEATS = 20  # rows whose key was seen before: only these put a table to the test
MOST_CONFLICTS = 0.02  # of those
CLEARLY_BETTER = 0.03  # of the rows: a rule generalises, so it may miss this many more
LONG_PROGRAM, LISTED = 400, 0.3  # bits, and a share of the keys: it is a table in all but name


class KeyTable(NamedTuple):
    task: Task  # with room for it
    candidate: Candidate
    claim: Claim | None  # about a random sample


def key_table(task: Task, shuffled: Sequence[Example], found: Candidate | None) -> KeyTable | None:
    """The best table, if new rows are likelier to be right by it than by what a search `found`."""
    rows = len(shuffled)
    if rows <= FEWEST_REPEATS or (found and not found.fit.misses and found.fit.bits < LONG_PROGRAM):
        return None
    risks = {c: risk for c in range(len(task.columns)) if (risk := _risk(shuffled, c)) is not None}
    column = min(risks, key=risks.__getitem__, default=None)
    if column is None:
        return None
    entries = _entries(shuffled, column)
    if found and found.fit.misses <= 2 * risks[column] + CLEARLY_BETTER * rows:
        spelled = {child for node in found.hypothesis.program.walk() for child in node.children}
        if found.fit.bits < LONG_PROGRAM or len(spelled & entries.keys()) < LISTED * len(entries):
            return None
    hypothesis = _written(task, shuffled, column, entries)
    if hypothesis is None:
        return None
    if task.settings.limits == Limits():  # nobody chose them
        bits = min(max(hypothesis.bits, task.settings.limits.max_bits), MOST_BITS)
        task = replace(task, settings=replace(task.settings, limits=Limits(None, bits)))
    if not task.grammar.admits(hypothesis.program, task.settings.limits):
        return None
    score = objective(Selector.ERM, task, ())
    claim = _claim(task, shuffled, column, entries)
    return KeyTable(task, scored(hypothesis, shuffled, score, task), claim)


def _entries(examples: Sequence[Example], column: int) -> dict[str, str]:
    """Each key with its commonest label."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for _, row, label in examples:
        votes[row[column]][label] += 1
    return {key: labels.most_common(1)[0][0] for key, labels in votes.items()}


def _risk(examples: Sequence[Example], column: int) -> int | None:
    """The misses to expect on as many new rows: Good and Turing's, for unseen keys, and its own.

    None where the column does not plainly decide the label.
    """
    keys = Counter(example.row[column] for example in examples)
    repeats = len(examples) - len(keys)
    if repeats < FEWEST_REPEATS or not 1 < len(keys) <= MOST_KEYS:
        return None
    entries = _entries(examples, column)
    conflicts = sum(entries[row[column]] != label for _, row, label in examples)
    if conflicts > MOST_CONFLICTS * repeats:
        return None
    return conflicts + sum(count == 1 for count in keys.values())


def _claim(
    task: Task, shuffled: Sequence[Example], column: int, entries: Mapping[str, str]
) -> Claim | None:
    half = len(shuffled) // 2
    earlier, held_out = _entries(shuffled[:half], column), shuffled[half:]
    if not earlier.items() <= entries.items():
        return None
    misses = sum(earlier.get(row[column]) != label for _, row, label in held_out)
    delta = task.settings.delta * shares.KEY_TABLES / len(task.columns)
    bound = bounds.binomial_upper(len(held_out), misses, delta)
    return Claim("hold-out", bound, len(held_out), misses, delta, trained_on=half)


def _written(
    task: Task, examples: Sequence[Example], column: int, entries: Mapping[str, str]
) -> Hypothesis | None:
    listed = sorted(entries.items())
    *pages, table = [_page(listed[start : start + PAGE]) for start in range(0, len(listed), PAGE)]
    for page in reversed(pages):
        table = "concat_lists", page, table
    writer = TextWriter(task.semantics)
    program = writer.text(("lookup", Column(task.columns[column]), table))
    if program is None:
        return None
    rows, labels = [e.row for e in examples], [e.label for e in examples]
    notation = next(iter(infer_notations(Type.TEXT, rows, labels)))
    return Hypothesis(writer.whole(program), notation, task.semantics)


def _page(entries: Sequence[tuple[str, str]]) -> Any:
    page: Any = ("last_entry", *entries[-1])
    for entry in reversed(entries[:-1]):
        page = ("table_entry", *entry, page)
    return page
