"""Rules that fix all arguments but one, and work out what that one must be."""

from collections.abc import Callable, Generator, Iterator, Sequence
from heapq import nsmallest
from itertools import islice, product
from math import inf
from operator import xor
from typing import Any

from synth.language.types import Value
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading, share
from synth.search.deduction.rules import arithmetic
from synth.search.deduction.specification import FREE, Want, Within, one_of, options, spans_of
from synth.search.local.closeness import Closeness

IMPOSSIBLE = object()
OPERAND_PART = 1 / 8  # of the effort, that sets how many operands are tried
OPERAND_EFFORT = 2  # with less, an operand's own operands are only looked up
TABLE_PER_EFFORT = 200  # values that an operator is tried on
SATURATED = 6  # entries for each distinct value, from which a row is taken to show every value
FEWEST_KEPT_ROWS = 3
MOST_JOINED = 6
COLLECTIONS = (frozenset, tuple)


def by_inverse(question: Question, operation: Operation) -> Steps:
    """Meet in the middle: look the other operand up for many, and deduce it for the first few."""
    hint = question.hint
    if hint and Role.DIFFERENCE in operation.roles and operation.slots[1] == question.slot:
        ends = _undone(question, _Undoing(question, operation, 0), [hint])
        yield from question.complete(operation, (None, hint), ends or {}, 0.9 * question.effort)
    for hole in range(1 if operation.is_symmetric else len(operation.slots)):
        if operation.slots[hole] in question.components.operations or hole:
            undoing = _Undoing(question, operation, hole)
            possible = yield from _look_up_partners(question, undoing)
            yield from _deduce_partners(question, undoing, possible)


def _look_up_partners(
    question: Question, undoing: "_Undoing"
) -> Generator[None, None, list[tuple[Entry, ...]]]:
    """Offers each pair that the index holds. Gives the first operands that might have a partner."""
    operation, hole = undoing.operation, undoing.hole
    index, possible = question.indexes(operation)[hole], list[tuple[Entry, ...]]()
    within = (1 << index.count_below(question.bound - operation.bits)) - 1
    for number, known in enumerate(operands_besides(question, operation, hole, OPERAND_PART)):
        found, steps = within, 2
        for row in question.rows:
            want, steps = undoing.want(row, *[entry.values[row] for entry in known]), steps + 1
            if want is IMPOSSIBLE or not (
                want is FREE or (found := found & index.meeting(row, want))
            ):
                break
        else:
            for partner in islice(index.each(found), 2):
                question.offer(operation, *known[:hole], partner, *known[hole:])
        question.spend(steps * index.step_work)
        if want is not IMPOSSIBLE and len(possible) < question.width(4):
            possible.append(known)
        if number % 256 == 255:
            yield from question.deducer.pause()
    return possible


def _deduce_partners(
    question: Question, undoing: "_Undoing", possible: Sequence[tuple[Entry, ...]]
) -> Steps:
    """Once the effort has faded, a partner may still be `term * a + b`."""
    operation, hole, rank = undoing.operation, undoing.hole, 0
    if (
        question.is_operand
        and not question.components.is_typed
        and question.effort < 2 * OPERAND_EFFORT
    ):
        return
    damping = 1 if question.components.is_typed or question.components.problem.is_novel else 2.5
    has_product = undoing.is_linear and question.components.playing(question.slot, Role.PRODUCT)
    for known in possible:
        effort, only = share(question.effort, rank) / damping, tuple[Any, ...]()
        if effort < 1 and has_product and known[0].reads:
            effort, only = (
                max(question.effort / 8, question.components.least_effort),
                (arithmetic.affine,),
            )
        elif effort < 1 and rank:
            continue
        if (wants := _undone(question, undoing, known)) and wants != question.specification:
            operands, rank = (*known[:hole], None, *known[hole:]), rank + 1
            yield from question.complete(
                operation, operands, wants, effort, only=only, is_operand=True
            )


def operands_besides(
    question: Question, operation: Operation, hole: int, part: float
) -> Iterator[tuple[Entry, ...]]:
    pools = [question.operands(s, part) for p, s in enumerate(operation.slots) if p != hole]
    if len(pools) < 2:
        return product(*pools)
    most = max(map(len, pools))
    side = int(4 * most ** (1 / len(pools)))
    mixed = product(*[pool[:side] for pool in pools])
    return iter(nsmallest(4 * most, mixed, key=lambda known: sum(e.cost for e in known)))


class _Undoing:
    """What one argument must be on a row, given the others' values there."""

    def __init__(self, question: Question, operation: Operation, hole: int) -> None:
        self.question, self.operation, self.hole = question, operation, hole
        self.is_linear = Role.SUM in operation.roles or Role.DIFFERENCE in operation.roles
        self._wants: dict[tuple[Value, ...], Want] = {}

    def want(self, *key: Value) -> Want:
        """The key is the row, then the other arguments."""
        if (want := self._wants.get(key)) is None:
            self.question.spend(1.5)
            want = self._wants[key] = self._want(self.question.specification[key[0]], key[1:])
        return want

    def _want(self, result: Want, others: Sequence[Value]) -> Want:
        operation = self.operation
        if result is None:
            return FREE
        if self.is_linear and type(others[0]) is int and (spans := spans_of(result)):
            n = others[0] if Role.DIFFERENCE in operation.roles else -others[0]
            is_subtracted = self.hole and Role.DIFFERENCE in operation.roles
            moved = [(n - b, n - a) if is_subtracted else (a + n, b + n) for a, b in spans]
            return Within(tuple(moved)) if type(result) is Within else moved[0][0]
        if Role.PRODUCT in operation.roles and result == others[0] == 0:
            return FREE
        inverse = operation.operator.inverse
        if inverse is None or None in others:
            return IMPOSSIBLE
        found = [attempt(inverse, self.hole, value, *others) for value in options(result)]
        found = [tuple(v) if type(v) is list else v for v in found if v is not None]
        return one_of(found) if found else IMPOSSIBLE


def _undone(
    question: Question, undoing: _Undoing, known: Sequence[Entry]
) -> dict[int, Want] | None:
    wants = {}
    question.spend(0.5 * len(question.rows))
    for row in question.rows:
        want = undoing.want(row, *[entry.values[row] for entry in known])
        if want is IMPOSSIBLE:
            return None
        if want is not FREE:
            wants[row] = want
    return wants


def by_tables(question: Question, operation: Operation) -> Steps:
    """Run the operator on every value that an argument is seen to take on a row.

    That finds a program one step beyond the index. Where the values are few, as remainders or
    states are, it gives all that would do, and deduction goes on from there.
    """
    holes = [p for p, slot in enumerate(operation.slots) if slot in question.components.operations]
    for hole in holes[:1] if operation.is_symmetric else holes:
        slot, index, rank = operation.slots[hole], question.indexes(operation)[hole], 0
        allowance = question.components.within_reach(slot, question.effort)
        if operation.is_foreign:
            allowance = question.width(TABLE_PER_EFFORT)
        distinct = len(index.holders(question.rows[0]))
        is_small = SATURATED * distinct <= len(index.entries)
        for number, known in enumerate(operands_besides(question, operation, hole, OPERAND_PART)):
            most = allowance // (number + 1)
            if most < min(distinct, TABLE_PER_EFFORT // 4) and number:
                break
            if wants := _preimages(question, operation, hole, known, most):
                is_deep = operation.is_foreign and (is_small or not known)
                operands = (*known[:hole], None, *known[hole:])
                effort = (1.6 if len(operation.slots) == 1 else 1) * share(question.effort, rank)
                yield from question.complete(operation, operands, wants, effort * bool(is_deep))
                rank += 1
            yield from question.deducer.pause()


def _preimages(
    question: Question, operation: Operation, hole: int, known: Sequence[Entry], most: int
) -> dict[int, Want] | None:
    """A function of one argument may leave out rows whose value has not been seen."""
    wants, holders = {}, question.indexes(operation)[hole].holders
    spare = 0
    if not known and operation.is_foreign and question.slot not in operation.slots:
        spare = len(question.rows) - max(FEWEST_KEPT_ROWS, len(question.rows) // 2)
    for row, _ in question.longest_first:
        others = tuple([entry.values[row] for entry in known])
        tried, table = question.components.memo.get((operation, hole, row, others), (0, {}))
        values = (
            list(islice(holders(row), tried, most)) if tried < min(most, len(holders(row))) else []
        )
        question.spend(3 + len(values) * (4 if operation.is_foreign else 1.2))
        if values:
            columns = [[other] * len(values) for other in others]
            results = operation.apply([*columns[:hole], values, *columns[hole:]])
            for value, result in zip(values, results, strict=True):
                table.setdefault(result, []).append(value)
            question.components.memo[operation, hole, row, others] = tried + len(values), table
        found = [
            v for result in options(question.specification[row]) for v in table.get(result, ())
        ]
        question.spend(0.2 * len(found))
        if found:
            wants[row] = one_of(found)
        elif (spare := spare - 1) < 0:
            return None
    return wants


def join(question: Question, operation: Operation) -> Steps:
    """An operand must be absorbed by the goal. The other is asked for what such a part leaves."""
    is_part: Callable[[Value, Value], bool] = lambda v, w: attempt(operation.meaning, v, w) == w  # noqa: E731
    parts = question.operands(operation.slots[0], 4 if operation.is_foreign else OPERAND_PART)
    wanted = [(row, value) for row, value in question.longest_first if value is not None]
    for row, value in wanted:
        question.spend(1 + 1.5 * len(parts))
        parts = [part for part in parts if is_part(part.values[row], value)]
    if not parts or not wanted:
        return
    if question.kind is int or (operation.is_foreign and question.kind not in COLLECTIONS):
        rests = ((p, {r: v for r, v in wanted if p.values[r] != v}) for p in parts)
        useful = [(part, rest) for part, rest in rests if 0 < len(rest) < len(wanted)]
        useful.sort(key=lambda pair: (pair[0].cost + 4) / (len(wanted) - len(pair[1])))
        limits = {}  # the other operand must give the rows that this one does not, and spare these
        if question.kind is int and operation.meaning(1, 2) in (1, 2):
            is_upper = operation.meaning(1, 2) == 2
            limits = {r: Within(((-inf, v) if is_upper else (v, inf),)) for r, v in wanted}
        for rank, (part, rest) in enumerate(useful[: question.width(8)]):
            effort = 1.5 * share(question.effort, rank)
            yield from question.complete(operation, (part, None), rest | limits | rest, effort)
    if operation.is_foreign:
        yield from _cover(
            question, operation, parts, Closeness(dict(wanted), question.deducer.budget)
        )


def _cover(
    question: Question, operation: Operation, parts: list[Entry], closeness: Closeness
) -> Steps:
    def distance(entry: Entry) -> float:
        return closeness.distance(entry.values) + entry.cost / 1000

    parts = nsmallest(question.width(8), parts[: question.width(40)], key=distance)
    row, value = question.longest_first[0]
    for effort, whole in fading(question.effort, parts):
        rest = {r: attempt(xor, want, whole.values[r]) for r, want in question.wanted.items()}
        if whole.reads and attempt(operation.meaning, whole.values[row], rest[row]) == value:
            yield from question.complete(operation, (whole, None), rest, effort)  # if disjoint
        others = question.operands(operation.slots[1], 0.5)
        question.spend(2 * len(others))
        for other in others:
            if attempt(operation.meaning, whole.values[row], other.values[row]) == value:
                question.offer(operation, whole, other)
        yield from question.deducer.pause()
        if {*operation.slots} == {question.slot}:
            yield from _cover_greedily(question, operation, whole, parts, distance)


def _cover_greedily(
    question: Question,
    operation: Operation,
    whole: Entry,
    parts: list[Entry],
    distance: Callable[[Entry], float],
) -> Steps:
    """Greedy set cover, for a goal of several parts that overlap."""
    for _ in range(MOST_JOINED):
        larger = min((question.components.build(operation, p, whole) for p in parts), key=distance)
        if question.best or distance(larger) >= distance(whole):
            return
        question.check(whole := larger)
        yield from question.deducer.pause()
