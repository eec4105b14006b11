"""The rules for tests."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, islice
from math import inf

from synth.language.types import Value
from synth.operators.placeholders import is_sequence
from synth.operators.semantics import attempt
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, share
from synth.search.deduction.pruned import Pruned
from synth.search.deduction.rules.lambdas import thresholds
from synth.search.deduction.specification import Want, Within

LONGEST_PART = 12  # characters of a constant that a test looks for
TRUTHS = (False, True)


def connective(question: Question, operation: Operation) -> Steps:
    """By its truth table. Of two operands, one settles some rows and the other the rest."""
    meaning, wanted, components = operation.meaning, question.wanted, question.components
    if len(operation.slots) == 1 and meaning(False) and not meaning(True):
        negated = {row: not want for row, want in wanted.items()}
        yield from question.complete(operation, (None,), negated, share(question.effort, 0))
    if len(operation.slots) != 2:
        return
    for settling in (a for a in TRUTHS if meaning(a, False) == meaning(a, True)):
        result, is_straight = meaning(settling, True), meaning(not settling, True)
        harmless = {row: not settling for row, want in wanted.items() if want != result}
        index = question.indexes(operation)[0]
        firsts = list(
            islice(index.distinct(index.matching(harmless), question.rows), question.width(12))
        )
        if isinstance(components, Pruned) and components.outer:
            tests = thresholds(components, operation.slots[0])
            firsts += [t for t in tests if all(t.values[row] != settling for row in harmless)]
        question.spend(len(firsts) * (2 + 0.2 * len(wanted)))
        rests = [
            ({r: w == is_straight for r, w in wanted.items() if f.values[r] != settling}, f)
            for f in firsts
        ]
        useful = [pair for pair in rests if len(pair[0]) < len(wanted)]
        useful.sort(key=lambda p: (operation.bits + p[1].cost) / (len(wanted) - len(p[0])))
        for rank, (rest, first) in enumerate(useful):
            effort = (1 if components.outer else 1.8) * share(question.effort, rank)
            if effort < components.least_effort and components.outer:
                break
            yield from question.complete(operation, (first, None), rest, effort)


def relation(question: Question, operation: Operation) -> Steps:
    """Fix one operand, and ask for another that gives the wanted truths."""
    sides = (
        (0,)
        if operation.is_symmetric or question.components.has_mirror(question.slot, operation)
        else (0, 1)
    )
    for side in sides:
        entries = question.operands(operation.slots[side], 0.5)
        rank = 0
        for known in islice((e for e in entries if e.reads), question.width(4)):
            if question.room(operation, known) <= 0:
                continue
            for wants in _partners(question, operation, known, side):
                operands = (None, known) if side else (known, None)
                effort = (
                    1.5 * share(question.effort, rank) / (8 if question.components.outer else 1)
                )
                yield from question.complete(operation, operands, wants, effort)
                rank += 1


def _partners(
    question: Question, operation: Operation, known: Entry, side: int
) -> Iterator[dict[int, Want]]:
    """Integers are taken to be compared by order. Otherwise the partner is a constant part."""
    question.spend(2 + 0.4 * len(question.rows))
    cases = [(row, known.values[row], want) for row, want in question.wanted.items()]
    holding = [value for _, value, want in cases if want]
    if {*map(type, holding or known.values)} == {int}:
        outcomes = question.components.outcomes(operation)[:: 1 - 2 * side]
        wants = {row: _sides(n, outcomes, want) for row, n, want in cases if type(n) is int}
        yield from [wants] * all(want.spans for want in wants.values())
    elif holding and None not in holding:
        parts = _parts(min(holding, key=lambda value: len(value) if is_sequence(value) else 0))
        for _, value, want in cases:
            question.spend(0.6 * len(parts))
            pairs = ((part, value) if side else (value, part) for part in parts)
            results = [bool(attempt(operation.meaning, *pair)) == want for pair in pairs]
            if not (parts := list(compress(parts, results))):
                return
        yield from (dict.fromkeys(question.rows, part) for part in parts[: question.width(2)])


@lru_cache(1 << 12)
def _sides(number: int, outcomes: tuple[Value, ...], want: bool) -> Within:
    """Of the integers below, at and above a number, those with the wanted outcome."""
    spans = zip(((-inf, number - 1), (number, number), (number + 1, inf)), outcomes, strict=True)
    return Within(tuple([span for span, outcome in spans if outcome == want]))


def _parts(value: Value) -> list[Value]:
    if type(value) is str:
        lengths = range(1, min(len(value), LONGEST_PART) + 1)
        return list(
            dict.fromkeys([*(value[i : i + n] for n in lengths for i in range(len(value))), value])
        )
    return list(dict.fromkeys([*value, value])) if type(value) is tuple else [value]
