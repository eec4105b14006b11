"""The rule for replacement: one edit of a known text, or a chain that nears the goal by steps."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import TypeAlias

from synth.operators.roles import Role
from synth.search.bank import Entry, Vector
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, share
from synth.search.deduction.index import Index
from synth.search.deduction.rules.distances import character_bits, edits, shared_ends
from synth.search.deduction.rules.slicing import slice_from

Step: TypeAlias = tuple[float, tuple[Entry, Entry, Entry]]
"""An edit's promise, and its text, old part and new part."""

CHAIN_EFFORT = 6  # for each text that a chain keeps at each step
LONGEST_CHAIN = 24
CONTEXT = 4  # characters on each side of a difference
FIXED_EDITS = 3  # for each unit of effort
DELETION = 0.5  # of the price of inserting a character: one edit often deletes several


def replacement(question: Question, operation: Operation) -> Steps:
    index = question.indexes(operation)[0]
    sources = list(islice(index.distinct(index.everything, question.rows), question.width(6)))
    sources.sort(key=lambda entry: _promise(question, operation, entry.cost, entry.values))
    for rank, source in enumerate(sources[: question.width(0.7)]):
        yield from _one_edit(question, operation, source, share(question.effort, rank))
    if question.effort >= CHAIN_EFFORT and operation.slots[0] == question.slot:
        yield from _chain(question, operation, sources)


def _promise(question: Question, operation: Operation, cost: int, values: Vector) -> float:
    """The cost so far, and a guess at that of the edits still to make."""
    distance = 0.0
    for row in question.rows:
        deleted, inserted = edits(values[row], question.wanted[row])
        distance += DELETION * deleted + inserted
    question.spend(2 + 2 * len(question.rows))
    return cost + 2 * character_bits(operation) * distance / len(question.rows)


def _one_edit(question: Question, operation: Operation, source: Entry, effort: float) -> Steps:
    if question.room(operation, source) <= 0:
        return
    _, olds, news = question.indexes(operation)
    rank = 0
    for old in olds.entries[: int(20 + 40 * effort)]:
        question.spend(1)
        if goal := _replacements(question, source.values, old.values):
            yield from question.complete(
                operation, (source, old, None), goal, 2 * share(effort, rank)
            )
            rank += 1
    rank = 0
    for new in news.entries[: int(4 + 4 * effort)]:
        if options := _removals(question, source.values, new.values):
            yield from _solve_old(
                question, operation, (source, new), options, 2 * share(effort, rank)
            )
            rank += 1
    for rank, edit in enumerate(_fixed_edits(question, source.values) if effort >= 1 else ()):
        if rank > FIXED_EDITS * effort:
            break
        old_goal, new_goal = (dict.fromkeys(question.rows, part) for part in edit)
        room = question.room(operation, source)
        if found := (yield from question.ask(operation.slots[1], old_goal, 1, room)):
            yield from question.complete(operation, (source, found, None), new_goal, 1)


def _fixed_edits(question: Question, texts: Vector) -> Iterator[tuple[str, str]]:
    """Constants, old and new, that edit every row rightly: what differs, with some context."""
    pairs = [(texts[row], question.wanted[row]) for row in question.rows]
    for text, want in islice((pair for pair in pairs if pair[0] != pair[1]), 1):
        prefix, suffix = shared_ends(text, want)
        suffix = min(suffix, len(text) - prefix, len(want) - prefix)
        contexts = product(range(min(prefix, CONTEXT) + 1), range(min(suffix, CONTEXT) + 1))
        for before, after in sorted(contexts, key=sum):
            question.spend(4)
            old, new = (t[prefix - before : len(t) - suffix + after] for t in (text, want))
            if all(one.replace(old, new, 1) == other for one, other in pairs):
                yield old, new


def _replacements(question: Question, texts: Vector, olds: Vector) -> dict[int, str] | None:
    """What must replace the old part on each row. None if nothing would do, or it is no edit."""
    goal = {}
    keeps_some = False
    for row in question.rows:
        text, old, want = texts[row], olds[row], question.wanted[row]
        position = text.find(old)
        if position < 0:
            if text != want:
                return None
            keeps_some = True
            continue
        before, after = text[:position], text[position + len(old) :]
        if not (want.startswith(before) and want.endswith(after, position)):
            return None
        goal[row] = want[position : len(want) - len(after)]
        keeps_some |= bool(old and (before or after))
    return goal if keeps_some else None


def _removals(question: Question, texts: Vector, news: Vector) -> dict[int, list[str]] | None:
    """For each row that must change, the parts whose replacement by the new one gives the goal."""
    options = {}
    for row in question.rows:
        text, new, want = texts[row], news[row], question.wanted[row]
        if text != want:
            length = len(text) - len(want) + len(new)
            prefix, suffix = shared_ends(text, want)
            starts = range(max(len(text) - length - suffix, 0), prefix + 1) if length > 0 else ()
            question.spend(3 + 0.5 * len(starts))
            parts = (text[start : start + length] for start in starts)
            options[row] = [part for part in parts if text.replace(part, new, 1) == want]
            if not options[row]:
                return None
    return options


def _solve_old(
    question: Question,
    operation: Operation,
    known: tuple[Entry, Entry],
    options: dict[int, list[str]],
    effort: float,
) -> Steps:
    source, new = known
    index = question.indexes(operation)[1]
    found = index.everything
    for row, parts in options.items():
        found &= index.any_of(row, parts)
    kept = [(r, source.values[r], new.values[r]) for r in question.rows if r not in options]
    for old in islice(index.distinct(found, question.rows), question.width(4)):
        if all(text.replace(old.values[row], part, 1) == text for row, text, part in kept):
            question.offer(operation, source, old, new)
            break
    for end in (0, -1) if effort >= 1 else ():
        goal = {r: options[r][end] if r in options else new.values[r] for r in question.rows}
        yield from question.complete(operation, (source, None, new), goal, effort)


def _chain(question: Question, operation: Operation, sources: Sequence[Entry]) -> Steps:
    """A beam search forwards. Each text on the way may be finished by one more edit or a slice."""
    deducer, breadth = question.deducer, int(question.effort / CHAIN_EFFORT)
    slices = question.components.playing(question.slot, Role.SUBSTRING)
    beam = sources[:breadth]
    seen = {tuple([entry.values[row] for row in question.rows]) for entry in sources}
    for _ in range(LONGEST_CHAIN):
        steps: list[Step] = []
        for source in beam:
            steps += _nearer(question, operation, source, seen)
            yield from deducer.pause()
        steps.sort(key=lambda step: step[0])
        beam = [question.components.build(operation, *parts) for _, parts in steps[:breadth]]
        for rank, text in enumerate(beam):
            effort = share(question.effort, rank + 1)
            if all(question.wanted[row] == text.values[row] for row in question.rows):
                question.take(text)
            elif all(question.wanted[row] in text.values[row] for row in question.rows):
                for slicing in (c for c in slices if c.slots[0] == question.slot):
                    yield from slice_from(question, slicing, text, effort)
            yield from _one_edit(question, operation, text, effort)


def _nearer(
    question: Question, operation: Operation, source: Entry, seen: set[Vector]
) -> Iterator[Step]:
    """The cheap edits that bring the source nearer to the goal, each with its promise."""
    _, old_index, new_index = question.indexes(operation)
    texts, rows = source.values, question.rows
    olds = [
        old
        for old in old_index.entries[: question.width(8)]
        if any(old.values[row] and old.values[row] in texts[row] for row in rows)
    ]
    distance = _promise(question, operation, 0, texts)
    width = 6 + question.width(0.2)
    cheap = new_index.entries[:width]
    pairs = (
        (old, new)
        for old in olds[:width]
        for new in (*cheap, *islice(_aligned(question, new_index, texts, old.values), width))
    )
    for old, new in pairs:
        question.spend(2 + 0.3 * len(texts))
        if question.room(operation, source, old, new) > 0:
            values = tuple(map(str.replace, texts, old.values, new.values, [1] * len(texts)))
            if (key := tuple([values[row] for row in rows])) not in seen:
                seen.add(key)
                if (left := _promise(question, operation, 0, values)) < distance:
                    yield left + source.cost + old.cost + new.cost, (source, old, new)


def _aligned(question: Question, index: Index, texts: Vector, olds: Vector) -> Iterator[Entry]:
    """Where the texts are right up to the old part: the entries with which the goal goes on."""
    found, rows = index.everything, []
    for row in question.rows:
        position, want = texts[row].find(olds[row]), question.wanted[row]
        if position >= 0 and want.startswith(texts[row][:position]):
            found &= index.at_an_end(row, want[position:], start=True)
            rows.append(row)
    question.spend(2 + len(question.rows))
    return index.distinct(found if rows else 0, rows)
