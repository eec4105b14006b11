"""The rule for operators with witnesses: each argument in turn, given those before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from synth.language.types import Value
from synth.operators.list_witnesses import differing
from synth.operators.roles import Role
from synth.operators.semantics import SURPRISES
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.specification import Specification, Want, one_of, options

MOST_OPTIONS = (0, 24, 7)  # tried for an argument, by the number that have witnesses
SOURCE_EFFORT, DEDUCED_EFFORT = 8, 0.25  # the second, of a source's
MOST_CHANGES = 6  # positions, for a list to be taken as the result of a few edits


def by_witnesses(question: Question, operation: Operation) -> Steps:
    is_output = question.slot == question.components.problem.sort
    effort = question.effort * (1 if is_output or len(operation.slots) == 1 else 0.5)
    if len(operation.slots) == 1 and not is_output:
        effort /= 4 if Role.SINGLETON not in operation.roles else 1
    yield from _fill(question, operation, (), effort, _witnessed(question, operation, ()))


def _fill(
    question: Question,
    operation: Operation,
    known: tuple[Entry, ...],
    effort: float,
    wants: Specification | None,
) -> Steps:
    """`wants` is what the next argument's witness says."""
    position, witnesses = len(known), operation.operator.witnesses
    if wants is None or question.room(operation, *known) <= 0:
        return
    slot = operation.slots[position]
    if witnesses[position] is None and position + 1 < len(witnesses):
        for part, (entry, later) in fading(
            SOURCE_EFFORT * 2 * effort, _possible(question, operation, known), 1.25
        ):
            yield from _fill(question, operation, (*known, entry), part / SOURCE_EFFORT, later)
        return
    question.spend(6 + len(wants))
    most = MOST_OPTIONS[min(sum(map(bool, witnesses)), 2)] if len(witnesses) > 1 else 1
    found = list(
        islice(question.known(slot, wants), most if witnesses[position] else question.width(8))
    )
    if not found or effort >= 1:
        room = question.room(operation, *known)
        room = min(room, found[0].cost) if found else room
        is_last = position + 1 == len(witnesses)
        deduced = yield from question.ask(
            slot,
            wants,
            effort * (1 if is_last else 0.5),
            room,
            is_operand=Role.SINGLETON not in operation.roles,
        )
        found[:0] = [deduced] if deduced else []
    for entry in found:
        if position + 1 == len(witnesses):
            question.offer(operation, *known, entry)
        elif question.room(operation, *known, entry) > 0:
            part, following = effort * (entry is found[0]) / 2, (*known, entry)
            yield from _fill(
                question, operation, following, part, _witnessed(question, operation, following)
            )


def _possible(
    question: Question, operation: Operation, known: tuple[Entry, ...]
) -> Iterator[tuple[Entry, Specification]]:
    """The entries that leave the argument after them some value on every row."""
    slot = operation.slots[len(known)]
    is_source = Role.SELECTION in operation.roles and not known and question.kind is tuple
    entries = supersets(question, slot) if is_source else question.operands(slot)
    if question.is_exact and (witness := operation.operator.witnesses[len(known) + 1]):
        row, value = question.longest_first[0]
        earlier = [entry.values[row] for entry in known]
        question.spend(1.2 * len(entries))
        with suppress(*SURPRISES):  # a quick first cut
            entries = [
                e for e in entries if (w := witness(value, *earlier, e.values[row])) or w is None
            ]
    for entry in entries:
        if question.room(operation, *known, entry) > 0:
            later = _witnessed(question, operation, (*known, entry))
            if later is not None:
                yield entry, later


def _witnessed(
    question: Question, operation: Operation, known: Sequence[Entry]
) -> Specification | None:
    witness = operation.operator.witnesses[len(known)]
    wants: dict[int, Want] = {}
    for row, value in question.longest_first if witness else ():
        assert witness
        question.spend(1.5)
        earlier = [entry.values[row] for entry in known]
        try:
            if question.is_exact:
                allowed = witness(value, *earlier)
            else:
                each = [
                    witness(result, *earlier) for result in options(question.specification[row])
                ]
                allowed = None if None in each else [v for values in each for v in values or ()]
            if allowed is not None and not (
                allowed := allowed if type(allowed) is range else list(allowed)
            ):
                return None
        except SURPRISES:  # a value that the operator could not have given, or taken
            return None
        if allowed is not None:
            wants[row] = one_of(allowed)
    return wants


def supersets(question: Question, slot: str) -> list[Entry]:
    """The lists within reach that hold every wanted item."""
    if slot not in question.supersets:
        question.supersets[slot] = question.sources(slot, _holds_all)
    return question.supersets[slot]


def _holds_all(items: Value, wanted: Value) -> bool:
    return len(items) >= len(wanted) and all(map(items.__contains__, wanted))


def after_other_edits(question: Question, operation: Operation) -> Steps:
    """Undo the edit of the last changed position, and ask for the edits before it."""
    row, after = question.longest_first[0]
    for source in question.sources(operation.slots[0], lambda a, b: len(a) == len(b))[:1]:
        before = source.values[row]
        places = differing(before, after)
        if not 1 < len(places) <= MOST_CHANGES:
            return
        place = places[-1]
        origins = (i for i in places if after[i] == before[place])
        is_swap = Role.SELECTION in operation.roles
        literals = (next(origins, None), place) if is_swap else (place, after[place])
        operands = list(map(question.components.constant, operation.slots[1:], literals))
        if None in operands:
            return
        earlier = {}
        for row, items in question.wanted.items():
            undone = literals if is_swap else (place, (source.values[row][place:] or [None])[0])
            earlier[row] = operation.meaning(items, *undone)
        only = (by_witnesses, after_other_edits)
        yield from question.complete(
            operation, (None, *operands), earlier, 0.4 * question.effort, only=only
        )
