"""A backward search through a user's invertible operators, to meet the components in the middle.

Undoing such an operator always succeeds, so it says nothing of whether that was right. Goals are
therefore visited by cost, as programs are, and those most like the inputs are deduced further.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import NamedTuple

from synth.language.types import Value
from synth.operators.semantics import attempt
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.rules.inverses import operands_besides
from synth.search.local.closeness import MIXES, Closeness

CALLS_PER_EFFORT = 120  # of an inverse, on each row
GRADED_PER_EFFORT, MOST_INPUTS = 8, 4
BIT_PRICE = 0.01  # in distance from the inputs


class Step(NamedTuple):
    cost: int
    operation: Operation
    hole: int
    known: tuple[Entry, ...]


class Context(NamedTuple):
    """A program with one hole, and what that must be."""

    cost: int
    slot: str
    wanted: dict[int, Value]
    outer: "Context | None" = None
    step: Step | None = None


def is_undone(operation: Operation) -> bool:
    operator = operation.operator
    return bool(
        operator.guard
        and operator.inverse
        and (operator.inverse_calls or len(operation.slots) != 2)
    )


def meet_in_the_middle(question: Question, operation: Operation) -> Steps:
    """One search serves all of a sort's invertible operators: it runs for the first."""
    components = question.components
    if operation is not next(filter(is_undone, components.operations[question.slot])):
        return
    contexts = []
    for number, context in enumerate(_contexts(question)):
        if (
            len(context.wanted) == len(components.rows)
            and not components.indexes[context.slot].promoted
        ):
            found = components.find(
                context.slot, tuple([context.wanted[r] for r in range(len(context.wanted))])
            )
        else:
            question.spend(10)
            found = next(question.known(context.slot, context.wanted), None)
        _offer(question, context, found)
        contexts += [context] * (number < question.width(GRADED_PER_EFFORT))
        if number % 64 == 63:
            yield from question.deducer.pause()
    if question.effort >= 2:
        for effort, context in fading(1.4 * question.effort, _most_promising(question, contexts)):
            room = question.bound - context.cost
            _offer(
                question,
                context,
                (
                    yield from question.ask(
                        context.slot, context.wanted, effort, room, barred=meet_in_the_middle
                    )
                ),
            )


def _contexts(question: Question) -> Iterator[Context]:
    """By cost, one for each goal. The queue holds each context's next untried step."""
    steps: dict[str, list[Step]] = {}
    root, order = Context(0, question.slot, dict(question.wanted)), count()
    queue: list[tuple[int, int, Context, int]] = []
    seen, calls = {(root.slot, *root.wanted.values())}, CALLS_PER_EFFORT * question.effort

    def schedule(context: Context, number: int) -> None:
        if context.slot not in steps:
            steps[context.slot] = _steps(question, context.slot)
        if number < len(steps[context.slot]):
            heappush(
                queue,
                (context.cost + steps[context.slot][number].cost, next(order), context, number),
            )

    schedule(root, 0)
    while queue and calls > 0 and queue[0][0] < question.bound:
        cost, _, outer, number = heappop(queue)
        schedule(outer, number + 1)
        step = steps[outer.slot][number]
        each = (step.operation.operator.inverse_calls or (1,) * len(step.operation.slots))[
            step.hole
        ]
        wanted, slot = _undone(step, outer.wanted), step.operation.slots[step.hole]
        calls -= each
        question.spend(10 + 2.5 * each * (len(wanted) or 1))
        if wanted and (key := (slot, *wanted.values())) not in seen:
            seen.add(key)
            yield (context := Context(cost, slot, wanted, outer, step))
            schedule(context, 0)


def _steps(question: Question, sort: str) -> list[Step]:
    steps = []
    for operation in filter(is_undone, question.components.operations[sort]):
        calls = operation.operator.inverse_calls or (1,) * len(operation.slots)
        for hole in range(1 if operation.is_symmetric else len(operation.slots)):
            if calls[hole] and operation.slots[hole] in question.components.operations:
                for known in operands_besides(question, operation, hole, 0.25 / calls[hole]):
                    steps.append(
                        Step(operation.bits + sum([e.cost for e in known]), operation, hole, known)
                    )
    question.spend(2 * len(steps))
    return sorted(steps, key=lambda step: step.cost)


def _undone(step: Step, results: dict[int, Value]) -> dict[int, Value]:
    """Empty if it cannot be done. A row is left out where the result was cut short, as by `zip`."""
    operator, wanted = step.operation.operator, {}
    assert operator.inverse
    for row, result in results.items():
        others = [entry.values[row] for entry in step.known]
        value = attempt(operator.inverse, step.hole, result, *others)
        if value is None:
            return {}
        wanted[row] = value = tuple(value) if type(value) is list else value
        if operator.inverse_is_partial and type(value) is tuple and others:
            longer = (*others[: step.hole], value + (value[-1:] or (0,)), *others[step.hole :])
            if attempt(step.operation.meaning, *longer) == result:
                del wanted[row]
    return wanted if 4 * len(wanted) >= len(results) else {}


def _most_promising(question: Question, contexts: Sequence[Context]) -> list[Context]:
    row = question.longest_first[0][0]

    def estimate(context: Context) -> float:
        entries = question.components.indexes[context.slot].entries[: 4 * MOST_INPUTS]
        inputs = [entry for entry in entries if entry.reads and entry.cost == entries[0].cost][
            :MOST_INPUTS
        ]
        rows = [r for r in dict.fromkeys([row, *context.wanted]) if r in context.wanted][:3]
        question.spend(len(rows) * (15 + 12 * len(inputs)))
        closeness = Closeness({r: context.wanted[r] for r in rows}, mix=MIXES[1])
        distances = sorted(closeness.distance(entry.values) for entry in inputs)[:2] or [1.0]
        return sum(distances) / len(distances) + distances[0] + BIT_PRICE * context.cost

    return nsmallest(int(question.effort), contexts, key=estimate)


def _offer(question: Question, context: Context, filling: Entry | None) -> None:
    while filling and context.step and context.outer:
        _, operation, hole, known = context.step
        filling = question.components.build(operation, *known[:hole], filling, *known[hole:])
        context = context.outer
    question.check(filling)
