"""Rules for operators that only move items: interleaving, mirroring, tiling, sorting.

Run on placeholders of a guessed shape, such an operator shows where each item of its result came
from. That undoes it for all of its arguments at once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from typing import Any

from synth.language.types import Value
from synth.operators.placeholders import (
    Bindings,
    blanks,
    filled,
    flat_skeleton,
    is_sequence,
    match,
    numbered,
    skeleton,
)
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.rules.concatenation import concatenation

MOST_ADDED = 4  # separators and brackets that an operator may add
MOST_COPIES = FEWEST_ITEMS = 4
MOST_SHAPES, MOST_SHAPED = 12, 400  # tried on a row; values that they are taken from

Split = tuple[tuple[Entry | None, ...], list[dict[int, Value]]]
"""The arguments that are known, and what each of the others must be."""


def rearrangement(question: Question, operation: Operation) -> Steps:
    """Arguments that the index holds come first, and then those that it only shows shapes of."""
    is_plain = not operation.is_foreign  # a built-in is taken apart only beside a known operand
    if is_plain and (question.is_operand or len(question.longest_first[0][1]) < FEWEST_ITEMS):
        return
    splits = list(islice(_splits(question, operation), question.width(2)))
    even = None if is_plain else _even_split(question, operation)
    splits += [even] if even else []
    ranked = []
    for operands, wants in splits:
        known = [
            _known(question, s, w, may_be_longer=(operands, wants) == even) if w else o
            for s, o, w in zip(operation.slots, operands, wants, strict=True)
        ]
        question.spend(20 * len(wants))
        missing = [(s, w) for e, s, w in zip(known, operation.slots, wants, strict=True) if not e]
        if not missing:
            question.offer(operation, *filter(None, known))
        elif all(w != question.wanted for w in wants) and not (is_plain and missing[1:]):
            strange = 0 if is_plain else sum(not _has_known_shape(question, *m) for m in missing)
            size = sum(len(items) for _, w in missing for items in w.values())
            if not (strange and Role.CONCATENATION in operation.roles):
                ranked.append(((len(missing) + strange, size), known, wants))
    ranked.sort(key=lambda split: split[0])
    is_smaller = ranked and ranked[0][0][1] < sum(map(len, question.wanted.values()))
    effort = question.effort * (1.7 if is_smaller else 1.4 if len(operation.slots) > 1 else 0.5)
    for part, (_, known, wants) in fading(effort, ranked):
        for position in (p for p, entry in enumerate(known) if entry is None):
            room = question.room(operation, *filter(None, known))
            known[position] = yield from question.ask(
                operation.slots[position],
                wants[position],
                part / (1 + is_plain),
                room,
                is_operand=is_plain,
            )
            if known[position] is None:
                break
        else:
            question.offer(operation, *filter(None, known))
    yield from question.deducer.pause()


def _has_known_shape(question: Question, slot: str, wants: dict[int, Value]) -> bool:
    """Few wrong splits leave, on every row, a part that is shaped as some entry is."""
    shapes = [(row, skeleton(want)) for row, want in wants.items()]
    models = _shapes(question, slot)
    question.spend(2 * len(shapes) + 0.4 * len(models))
    return any(all(model[row] == shape for row, shape in shapes) for model in models)


def _known(
    question: Question, slot: str, wants: dict[int, Value], *, may_be_longer: bool
) -> Entry | None:
    entries = question.operands(slot) if may_be_longer else []
    for row, want in wants.items():
        question.spend(0.5 * len(entries))
        entries = [
            e
            for e in entries
            if type(e.values[row]) is type(want) and e.values[row][: len(want)] == want
        ]
    return min(
        [*entries[:1], *islice(question.known(slot, wants), 1)], key=lambda e: e.cost, default=None
    )


def _even_split(question: Question, operation: Operation) -> Split | None:
    """Two halves, for an operator that loses what one list has beyond the other's length."""
    wants: list[dict[int, Value]] = [{}, {}]
    for row, goal in question.wanted.items() if len(operation.slots) == 2 else ():
        question.spend(20 + 2 * len(goal))
        numbers, bindings = count(1), dict[str, Value]()
        left, right, more = (
            numbered(flat_skeleton(goal, n), numbers) for n in (*[len(goal) // 2] * 2, 1)
        )
        result = attempt(operation.meaning, left, right)
        if result != attempt(operation.meaning, left + more, right) or not match(
            result, goal, bindings
        ):
            return None
        wants[0][row], wants[1][row] = _filled_in((left, right), bindings)
    return ((None, None), wants) if wants[0] else None


def _splits(question: Question, operation: Operation) -> Iterator[Split]:
    """One argument's shape is worked out. The others' are those of entries."""
    row = question.rows[0]
    moved = [
        bool(i.entries) and is_sequence(i.entries[0].values[row])
        for i in question.indexes(operation)
    ]
    holes = [
        p
        for p, slot in enumerate(operation.slots)
        if moved[p] and slot in question.components.operations
    ]
    seen = set()
    for hole in holes[::-1][:2]:
        pools = [
            [None] if p == hole else _models(question, slot, moved[p])
            for p, slot in enumerate(operation.slots)
        ]
        for models in islice(product(*pools), question.width(6 if operation.is_foreign else 0.5)):
            wants: list[dict[int, Value]] = [{} for _ in models]
            for row, value in question.longest_first:
                given = [model and model.values[row] for model in models]
                if not (arguments := _arguments(question, operation, hole, given, row, value)):
                    break
                for position in holes:
                    wants[position][row] = arguments[position]
            else:
                operands = tuple(None if p in holes else model for p, model in enumerate(models))
                key = (*(o and o.values for o in operands), *(tuple(w.values()) for w in wants))
                if key not in seen and all(any(wants[position].values()) for position in holes):
                    seen.add(key)
                    yield operands, wants


def _models(question: Question, slot: str, is_moved: bool) -> Sequence[Entry]:
    is_shaped = is_moved and slot in question.components.operations
    return list(_shapes(question, slot).values()) if is_shaped else question.operands(slot, 0)


def _shapes(question: Question, slot: str) -> dict[tuple[Any, ...], Entry]:
    """The cheapest entry with each vector of shapes."""
    index = question.components.indexes[slot]
    read, models = question.components.memo.get((_shapes, slot), (0, {}))
    fresh = index.entries[read : question.components.within_reach(slot, question.effort / 4)]
    question.spend(2 * len(fresh) * len(question.components.rows))
    for entry in [*fresh, *index.promoted]:
        if all(map(is_sequence, entry.values)):
            models.setdefault(tuple(map(skeleton, entry.values)), entry)
    question.components.memo[_shapes, slot] = read + len(fresh), models
    return dict(models)


def _arguments(
    question: Question,
    operation: Operation,
    hole: int,
    given: Sequence[Value],
    row: int,
    goal: Value,
) -> list[Value] | None:
    """Arguments that give the goal on one row, shaped as the given ones are."""
    question.spend(6 + 0.3 * len(goal))
    is_open = [slot in question.components.operations for slot in operation.slots]
    shapes = tuple(
        [
            skeleton(v) if free and is_sequence(v) else v
            for v, free in zip(given, is_open, strict=True)
        ]
    )
    key = operation, hole, shapes, skeleton(goal)
    if key not in question.components.memo:
        question.components.memo[key] = list(
            _patterns(question, operation, hole, shapes, row, goal)
        )
    for patterns, result in question.components.memo[key]:
        bindings: Bindings = {}
        if match(result, goal, bindings) and (arguments := attempt(_filled_in, patterns, bindings)):
            return list(arguments)
    return None


def _filled_in(patterns: Sequence[Any], bindings: Bindings) -> list[Value]:
    return [filled(pattern, bindings) if is_sequence(pattern) else pattern for pattern in patterns]


def _patterns(
    question: Question,
    operation: Operation,
    hole: int,
    shapes: Sequence[Any],
    row: int,
    goal: Value,
) -> Iterator[tuple[list[Any], Any]]:
    """Arguments of placeholders whose result is as long as the goal, with that result."""
    others = [shape for shape in shapes if is_sequence(shape)]
    length, items = (
        len(goal) - sum(map(len, others)),
        blanks(skeleton(goal)) - sum(map(blanks, others)),
    )
    seen = islice(question.indexes(operation)[hole].holders(row), MOST_SHAPED)
    memo = question.components.memo
    if (_patterns, operation.slots[hole], row) not in memo:
        memo[_patterns, operation.slots[hole], row] = {
            skeleton(v): None for v in seen if is_sequence(v)
        }
    known = dict.fromkeys([*others, skeleton(goal), *memo[_patterns, operation.slots[hole], row]])
    fitting = [
        s for s in known if (n := blanks(s)) and items % n == 0 and 0 < items // n <= MOST_COPIES
    ]
    lengths = [length - added for added in range(MOST_ADDED + 1)]
    lengths += [(length + odd) // n for n in range(2, MOST_COPIES + 1) for odd in (0, 1)] * (
        not others
    )
    flat = [flat_skeleton(goal, n) for n in dict.fromkeys(lengths) if n >= 0]
    for shape in [*fitting[:MOST_SHAPES], *flat]:
        question.spend(10 + len(goal))
        numbers = count(1)
        patterns = [
            numbered(s, numbers) if is_sequence(s) else s
            for s in (*shapes[:hole], shape, *shapes[hole + 1 :])
        ]
        result = attempt(operation.meaning, *patterns)
        if is_sequence(result) and len(result) == len(goal):
            yield patterns, result


def sorting(question: Question, operation: Operation) -> Steps:
    """If the goal is in order, it may be a known list with some more items, sorted."""
    if any(attempt(operation.meaning, items) != items for items in question.wanted.values()):
        return
    parts = question.sources(operation.slots[0], lambda a, b: set(a) <= set(b), 1 / 16)
    for effort, source in fading(question.effort, (part for part in parts if part.reads)):
        wanted = {}
        for row, items in question.wanted.items():
            before = source.values[row]
            wanted[row] = (*before, *(Counter(items) - Counter(before)).elements())
        yield from question.complete(operation, (None,), wanted, effort, only=(concatenation,))
