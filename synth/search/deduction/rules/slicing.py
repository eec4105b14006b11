"""The rules for a part of a text, and for the position of one."""

from collections.abc import Iterator
from itertools import islice
from math import inf

from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, share
from synth.search.deduction.rules.distances import occurrences
from synth.search.deduction.specification import Spans, Want, Within, allows, one_of, spans_of


def substring(question: Question, operation: Operation) -> Steps:
    for rank, source in enumerate(islice(_sources(question, operation), question.width(2))):
        yield from slice_from(question, operation, source, 2 * share(question.effort, rank))


def slice_from(question: Question, operation: Operation, source: Entry, effort: float) -> Steps:
    """Try the starts that the index has, and then a deduced one."""
    wanted, index = question.wanted.items(), question.indexes(operation)[1]
    starts = {row: one_of(occurrences(source.values[row], want)) for row, want in wanted if want}
    least = question.components.grammar.least_bits(operation.slots[2])
    known = islice(index.distinct(index.matching(starts), question.rows), int(2 + 4 * effort))
    for rank, start in enumerate(known):
        if question.room(operation, source, start) <= least:
            break
        yield from _solve_length(question, operation, source, start, 2 * share(effort, rank))
    if effort >= 1:
        room = question.room(operation, source) - least
        if deduced := (yield from question.ask(operation.slots[1], starts, effort, room)):
            yield from _solve_length(question, operation, source, deduced, effort)


def _sources(question: Question, operation: Operation) -> Iterator[Entry]:
    """Known texts that hold the goal on every row, cheapest first."""
    seen = set()
    for entry in question.sources(operation.slots[0], str.__contains__, 0.6):
        question.spend(3 + len(question.rows))
        values = tuple([entry.values[row] for row in question.rows])
        if question.room(operation, entry) > 0 and values not in seen:
            seen.add(values)
            yield entry


def _solve_length(
    question: Question, operation: Operation, source: Entry, start: Entry, effort: float
) -> Steps:
    """A length is often an end less the start, so the start is the hint."""
    question.spend(3 + 0.5 * len(question.rows))
    lengths: dict[int, Want] = {}
    for row, want in question.wanted.items():
        text, place = source.values[row], start.values[row]
        if 0 <= place < len(text):
            is_last = place + len(want) == len(text)
            lengths[row] = (
                Within(((len(want) or -inf, inf if is_last else 0),))
                if is_last or not want
                else len(want)
            )
    hint = start if operation.slots[1] == operation.slots[2] else None
    yield from question.complete(operation, (source, start, None), lengths, effort, hint=hint)


def search(question: Question, operation: Operation) -> Steps:
    """Where a part stands at the wanted position, solve for a start after its previous place."""
    texts, parts, _ = question.indexes(operation)
    lowest = {
        row: spans[0][0] for row, w in question.specification.items() if (spans := spans_of(w))
    }
    if len(lowest) < len(question.rows):
        return
    longest = max(lowest, key=lowest.__getitem__)
    sources = (entry for entry in texts.entries if len(entry.values[longest]) > lowest[longest])
    rows, rank = [longest, *(row for row in question.rows if row != longest)], 0
    for text in islice(sources, 1 + question.width(0.25)):
        for part in parts.entries[: 4 + question.width(1)]:
            if question.room(operation, text, part) <= 0:
                break
            starts = {}
            for row in rows:
                question.spend(2)
                if not (
                    spans := _starts(
                        question.specification[row], text.values[row], part.values[row]
                    )
                ):
                    break
                starts[row] = Within(spans)
            else:
                effort = 1.5 * share(question.effort, rank)
                yield from question.complete(operation, (text, part, None), starts, effort)
                rank += 1


def _starts(want: Want, text: str, part: str) -> Spans:
    """The starts from which a search for the part gives a wanted position."""
    if not part:
        return ()
    spans: list[tuple[float, float]] = []
    low = 0
    for position in occurrences(text, part):
        if allows(want, position):
            spans.append((low, position))
        low = position + 1
    return ((-inf, -1), *spans, (low, inf)) if allows(want, -1) else tuple(spans)
