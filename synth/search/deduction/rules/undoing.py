"""A backward search through a user's invertible operators, to meet the components in the middle.

Undoing such an operator always succeeds, so it says nothing of whether that was right. Goals are
therefore visited by cost, as programs are. The smallest, and the most like the inputs, are then
deduced further.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import NamedTuple

from synth.language.types import Value
from synth.operators.semantics import attempt
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.rules.inverses import FREE, operands_besides
from synth.search.local.closeness import MIXES, Closeness

CALLS_PER_EFFORT = 300  # of an inverse
GRADED_PER_EFFORT, GRADED_ROWS, MOST_INPUTS = 8, 3, 4
BIT_PRICE, SIZE_PRICE = 0.01, 1.5  # in distance from the inputs: a context's bit, a whole goal


class Step(NamedTuple):
    cost: int
    operation: Operation
    hole: int
    known: tuple[Entry, ...]
    calls: float


@dataclass(slots=True)
class Context:
    """A program with one hole. What that must be is worked out a row at a time, as needed."""

    cost: int
    slot: str
    outer: "Context | None" = None
    step: Step | None = None
    undone: dict[int, Value] = field(default_factory=dict)

    def want(self, row: int) -> Value:
        """None if nothing would do. FREE where the result was cut short, as by `zip`."""
        if row in self.undone or not (self.outer and self.step):
            return self.undone[row]
        (_, operation, hole, known, _), value = self.step, self.outer.want(row)
        if value is not None and value is not FREE and (inverse := operation.operator.inverse):
            result, others = value, [entry.values[row] for entry in known]
            value = attempt(inverse, hole, result, *others)
            value = tuple(value) if type(value) is list else value
            if operation.operator.inverse_is_partial and type(value) is tuple and others:
                longer = (*others[:hole], value + (value[-1:] or (0,)), *others[hole:])
                value = FREE if attempt(operation.meaning, *longer) == result else value
        self.undone[row] = value
        return value

    def wanted(self, rows: Sequence[int]) -> dict[int, Value]:
        """Empty if some row cannot be had, or if too few say anything."""
        wanted = {row: value for row in rows if (value := self.want(row)) is not FREE}
        return wanted if 4 * len(wanted) >= len(rows) and None not in wanted.values() else {}


def is_undone(operation: Operation) -> bool:
    operator = operation.operator
    is_blind = operator.inverse_calls or len(operation.slots) != 2
    return bool(operation.is_foreign and operator.inverse and is_blind)


def meet_in_the_middle(question: Question, operation: Operation) -> Steps:
    """One search serves all of a sort's invertible operators: it runs for the first."""
    if operation is not next(filter(is_undone, question.components.operations[question.slot])):
        return
    contexts = []
    for number, context in enumerate(_contexts(question)):
        _offer(question, context, _filling(question, context))
        contexts += [context] * (number < question.width(GRADED_PER_EFFORT))
        if number % 64 == 63:
            yield from question.deducer.pause()
    ranked = _most_promising(question, contexts) if question.effort >= 2 else []
    for effort, context in fading(1.4 * question.effort, ranked):
        wanted, room = context.wanted(question.rows), question.bound - context.cost
        found = yield from question.ask(
            context.slot, wanted, effort, room, barred=meet_in_the_middle
        )
        _offer(question, context, found)


def _contexts(question: Question) -> Iterator[Context]:
    """By cost. The queue holds each context's next step. Of equal goals, one is taken further."""
    steps: dict[str, list[Step]] = {}
    queue: list[tuple[int, int, Context, int]] = []
    order, seen, calls = count(), set[tuple[Value, ...]](), CALLS_PER_EFFORT * question.effort

    def schedule(context: Context, number: int) -> None:
        if context.slot not in steps:
            steps[context.slot] = _steps(question, context.slot)
        if number < len(steps[context.slot]):
            cost = context.cost + steps[context.slot][number].cost
            heappush(queue, (cost, next(order), context, number))

    schedule(Context(0, question.slot, undone=dict(question.wanted)), 0)
    while queue and calls > 0 and queue[0][0] < question.bound:
        cost, _, outer, number = heappop(queue)
        if number == 0:
            question.spend(4 * len(question.rows) * (outer.step.calls if outer.step else 0))
            key, calls = (
                (outer.slot, *outer.wanted(question.rows).values()),
                calls - len(question.rows),
            )
            if len(key) == 1 or key in seen:
                continue
            seen.add(key)
        schedule(outer, number + 1)
        step = steps[outer.slot][number]
        yield (context := Context(cost, step.operation.slots[step.hole], outer, step))
        question.spend(8 + 5 * step.calls * len(context.undone))
        calls -= step.calls * len(context.undone)
        schedule(context, 0)


def _steps(question: Question, sort: str) -> list[Step]:
    steps = []
    for operation in filter(is_undone, question.components.operations[sort]):
        calls = operation.operator.inverse_calls or (1,) * len(operation.slots)
        for hole in range(1 if operation.is_symmetric else len(operation.slots)):
            if calls[hole] and operation.slots[hole] in question.components.operations:
                for known in operands_besides(question, operation, hole, 0.4 / calls[hole]):
                    cost = operation.bits + sum([entry.cost for entry in known])
                    steps.append(Step(cost, operation, hole, known, calls[hole]))
    question.spend(2 * len(steps))
    return sorted(steps, key=lambda step: step.cost)


def _filling(question: Question, context: Context) -> Entry | None:
    index = question.components.indexes[context.slot]
    found, promoted = index.everything, index.promoted
    for row in question.rows:
        if (want := context.want(row)) is not FREE:
            found = found and found & index.meeting(row, want)
            promoted = promoted and [entry for entry in promoted if entry.values[row] == want]
            if want is None or not (found or promoted):
                return None
    return index.cheapest(found) or next(iter(promoted), None)


def _most_promising(question: Question, contexts: Sequence[Context]) -> list[Context]:
    rows = [row for row, _ in question.longest_first]
    distinct = {(c.slot, *w.values()): c for c in reversed(contexts) if (w := c.wanted(rows))}
    distinct.pop((question.slot, *(question.wanted[row] for row in rows)), None)

    def estimate(context: Context) -> float:
        entries = question.components.indexes[context.slot].entries[: 4 * MOST_INPUTS]
        inputs = [e for e in entries if e.reads and e.cost == entries[0].cost][:MOST_INPUTS]
        wanted = dict(list(context.wanted(rows).items())[:GRADED_ROWS])
        question.spend(5 * len(rows) + 20 * len(wanted))
        closeness = Closeness(wanted, question.deducer.budget, MIXES[1])
        nearest = sorted(closeness.distance(entry.values) for entry in inputs)[:2] or [1.0]
        size = len(repr([*wanted.values()])) / len(repr([question.wanted[row] for row in wanted]))
        return (
            nearest[0] + sum(nearest) / len(nearest) + BIT_PRICE * context.cost + SIZE_PRICE * size
        )

    return nsmallest(int(question.effort), distinct.values(), key=estimate)


def _offer(question: Question, context: Context, filling: Entry | None) -> None:
    while filling and context.step and context.outer:
        _, operation, hole, known, _ = context.step
        filling = question.components.build(operation, *known[:hole], filling, *known[hole:])
        context = context.outer
    question.check(filling)
