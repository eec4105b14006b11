"""Operators with a lambda: a list and the goal give examples of the body, item by item."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise

from synth.language.types import Value
from synth.operators.list_witnesses import mapped
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry, Reads
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading
from synth.search.deduction.pruned import Pruned, horizon
from synth.search.deduction.rules.witnesses import supersets
from synth.search.deduction.specification import Within, common_values

MOST_THRESHOLDS = 120
FEWEST_ITEMS = 4
BODY_EFFORT = 32  # where few bodies differ, they are enumerated so much further than lists
DECAY = 1.25  # of the effort, with the rank of a source: there are few


def by_items(question: Question, operation: Operation) -> Steps:
    sources = (
        s for s in _sources(question, operation) if s.program[0] != operation.choice.production
    )
    examples, part = (
        _examples(question, operation, sources),
        0.5 if has_unclear_results(operation) else 1,
    )
    for effort, (source, wanted) in fading(part * question.effort, examples, DECAY):
        room = question.room(operation, source)
        effort = min(effort, 2 ** ((room - 6) / 2))
        inner = yield from _inside(question, source, min(horizon(effort), room - 1))
        yield from question.complete(operation, (source, None), wanted, effort, components=inner)


def _sources(question: Question, operation: Operation) -> list[Entry]:
    if question.components.outer:
        return []
    if Role.SELECTION in operation.roles:
        return supersets(question, operation.slots[0])
    if operation.operator.item_witnesses == (mapped,):
        return question.sources(operation.slots[0], lambda a, b: len(a) == len(b))
    sources = question.sources(operation.slots[0], lambda a, b: a or not b, 1 / 4)
    return [source for source in sources if source.reads]


def _inside(question: Question, source: Entry, bits: int) -> Generator[None, None, Pruned]:
    assert isinstance(question.components, Pruned)
    inner = question.components.inside(source)
    yield from inner.grow_to(bits)
    return inner


def _examples(
    question: Question, operation: Operation, sources: Iterable[Entry]
) -> Iterator[tuple[Entry, dict[int, Value]]]:
    for source in sources:
        seen: list[dict[int, Value]] = []
        for witness in operation.operator.item_witnesses:
            found: list[tuple[int, Mapping[int, Value]]] = []
            for row, after in question.longest_first:
                question.spend(1 + len(after) * bool(found) // 2)
                if (results := witness(after, source.values[row])) is None:
                    break
                found.append((row, results))
            else:
                offsets = [0, *accumulate(len(items or ()) for items in source.values)]
                wanted = {offsets[row] + i: v for row, results in found for i, v in results.items()}
                if wanted and wanted not in seen:
                    seen.append(wanted)
                    yield source, wanted


def is_a_users_map(operation: Operation) -> bool:
    return operation.is_foreign and operation.operator.item_witnesses == (mapped,)


def by_bodies(question: Question, operation: Operation) -> Steps:
    """The other way round: a body that takes known items to the wanted ones gives the list."""
    components, wanted = (
        question.components,
        {item for items in question.wanted.values() for item in items},
    )
    if components.outer or not isinstance(components, Pruned) or len(wanted) < FEWEST_ITEMS:
        return
    inner = components.of_every_item(operation.slots[0])
    entries = inner.indexes[operation.slots[1]].entries
    for bits in range(inner.level + 1, horizon(BODY_EFFORT * question.effort) + 1):
        if len(entries) < question.width(40):
            yield from inner.grow_to(bits)
    items, bodies = [row[-1][0] for row in inner.rows], []
    for body in entries:
        question.spend(1 + 0.05 * len(items))
        if body.reads is Reads.ITEM and wanted.issubset(body.values) and list(body.values) != items:
            bodies.append(body)
    for effort, body in fading(1.8 * question.effort, bodies):
        origins = dict(zip(body.values, items, strict=True))
        if len(origins) == len(set(items)):
            lists = {row: tuple(map(origins.__getitem__, w)) for row, w in question.wanted.items()}
            yield from question.complete(operation, (None, body), lists, effort)


def has_unclear_results(operation: Operation) -> bool:
    """Whether the goal may not show what the body gave, as with a sort key."""
    witnesses = operation.operator.item_witnesses
    return Role.ITEMWISE in operation.roles and (not witnesses or len(witnesses) > 2)


def trying_bodies(question: Question, operation: Operation) -> Steps:
    """Try the known bodies on the longest row."""
    row, after = question.longest_first[0]
    sources = (source for source in _sources(question, operation) if source.reads)
    if Role.SELECTION in operation.roles:
        sources = (
            s
            for s in sources
            if all(len(s.values[r]) == len(w) for r, w in question.wanted.items())
        )
    for effort, source in fading(question.effort, sources, DECAY):
        bits = min(horizon(effort), question.room(operation, source) - 1)
        index = (yield from _inside(question, source, bits)).indexes[operation.slots[1]]
        before, start = source.values[row], sum(len(items or ()) for items in source.values[:row])
        for body in index.entries[: index.count_below(bits + 1)]:
            results = body.values[start : start + len(before)]
            if body.reads is Reads.ITEM and None not in results:
                question.spend(5)
                if attempt(operation.meaning, before, _Replay(before, results)) == after:
                    question.offer(operation, source, body)
        yield from question.deducer.pause()


class _Replay:
    """A lambda whose results on one list are known."""

    def __init__(self, items: Sequence[Value], results: Sequence[Value]) -> None:
        self.items, self.results = items, results

    def __call__(self, item: Value, position: int | None = None) -> Value:
        return self.results[self.items.index(item) if position is None else position]


def beyond_a_threshold(question: Question, operation: Operation) -> Steps:
    """A count, sum or test of a list's items above or below some constant."""
    components = question.components
    if components.outer or not isinstance(components, Pruned):
        return
    filters = [
        o
        for o in components.playing(operation.slots[0], Role.SELECTION)
        if o.operator.item_witnesses
    ]
    for taker in [operation] if operation.lambdas else filters[:1]:
        for _, source in fading(question.effort**0.5 / 1.4, question.operands(taker.slots[0])):
            if (taker, source.program) not in components.memo and type(source.values[0]) is tuple:
                least = components.grammar.least_bits(taker.slots[1])
                tests = thresholds((yield from _inside(question, source, least)), taker.slots[1])
                components.memo[taker, source.program] = [
                    components.build(taker, source, t) for t in tests
                ]
            for entry in components.memo.get((taker, source.program), ()):
                question.spend(1)
                if taker is operation:
                    question.check(entry)
                elif all(
                    attempt(operation.meaning, entry.values[r]) == w
                    for r, w in question.wanted.items()
                ):
                    question.offer(operation, entry)


def thresholds(inner: Pruned, sort: str) -> Sequence[Entry]:
    """In a lambda, `item` compared with a constant in each gap between its values."""
    if (thresholds, sort) not in inner.memo:
        tests = inner.memo[thresholds, sort] = []
        relations = [
            o
            for o in inner.playing(sort, Role.RELATION)
            if inner.outcomes(o)[0] != inner.outcomes(o)[2]
        ]
        for relation in {inner.outcomes(o)[0]: o for o in reversed(relations)}.values():
            entries = inner.indexes[relation.slots[0]].entries
            below, at, _ = inner.outcomes(relation)
            for item in islice((entry for entry in entries if entry.reads is Reads.ITEM), 1):
                values = sorted({value for value in item.values if type(value) is int})
                for low, high in islice(pairwise(values), MOST_THRESHOLDS):
                    gap = Within(((low + 1, high) if below == at else (low, high - 1),))
                    literals = filter(
                        None, (inner.constant(relation.slots[1], n) for n in common_values([gap]))
                    )
                    if literal := min(literals, key=lambda entry: entry.cost, default=None):
                        tests.append(inner.build(relation, item, literal))
    found: Sequence[Entry] = inner.memo[thresholds, sort]
    return found
